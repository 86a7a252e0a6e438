package session

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/crowd"
	"github.com/sinew/sinew/skeleton"
)

// A take is a character that follows the timeline.
type take struct {
	sinew.Character
	index int
	stack *animator.Stack
	pose  *skeleton.Pose
	drawn bool // The pose is as the service drew it. Otherwise it is exact.
	known bool // The pose is this frame's.
}

func (s *Session) activeTakes() []*take {
	return slices.DeleteFunc(slices.Clone(s.takes[:]), func(t *take) bool { return t == nil })
}

func (s *Session) dropTake(i int) {
	if s.takes[i] != nil {
		s.takes[i].Remove()
		s.takes[i] = nil
	}
}

func (s *Session) newTake(i int) (*take, error) {
	c, err := s.svc.Spawn(s.cast.rig)
	if err != nil {
		return nil, err
	}
	return &take{Character: c, index: i, stack: animator.NewStack(c), pose: skeleton.NewPose(s.Library.Model, c.Slot())}, nil
}

func (s *Session) driveTakes(dt float64) (err error) {
	for i, wanted := range []bool{true, s.Library.Clip(s.Compare) >= 0 && s.graph == nil} {
		if !wanted {
			s.dropTake(i)
			continue
		}
		if s.takes[i] == nil {
			if s.takes[i], err = s.newTake(i); err != nil {
				return err
			}
		}
		err = errors.Join(err, s.drive(s.takes[i], dt))
	}
	return err
}

func (s *Session) drive(t *take, dt float64) error {
	shape := s.shape()
	t.SetShape(shape)
	s.showMeshes(t.Character)
	t.stack.Constraints, t.known = nil, false
	if t.index == 0 && s.Pose != Bind {
		t.stack.Constraints = s.constraints()
	}
	if s.Pose != Bind {
		t.stack.Constraints = append(t.stack.Constraints, s.rigging(t)...)
	}
	t.drawn = s.graph != nil || len(t.stack.Constraints) > 0
	err := t.pose.SetShape(shape)
	if s.graph != nil {
		s.steer(t)
		return errors.Join(err, s.driveGraph(dt), t.stack.Update(dt))
	}

	if t.index == 1 {
		t.Place(mgl32.Translate3D(s.beside().Elem()))
	}
	layers := s.blend(t.index, s.Time, s.InPlace)
	if s.Pose == Bind || !s.resident(layers) {
		// No clip gives the bind pose, and one that is still being packed should show at once.
		s.sample(t.pose, t.index, s.Time, s.InPlace)
		s.svc.Upload(t.pose)
		t.drawn = false
		return err
	}
	dt, leadErr := s.leadIn(t, dt)
	return errors.Join(err, leadErr, s.play(t, layers), t.stack.Update(dt))
}

// beside returns the second take's place: to the right of the first, along the axis that best suits the camera.
func (s *Session) beside() mgl32.Vec3 {
	const quarter = math.Pi / 2
	sin, cos := math.Sincos(quarter * math.Round(float64(s.Camera.Yaw)/quarter))
	return mgl32.Vec3{float32(cos), 0, float32(-sin)}.Mul(crowd.Spacing(s.Library.Box))
}

func (s *Session) resident(layers []skeleton.Layer) bool {
	resident := true
	for _, layer := range layers {
		for _, play := range layer.Plays {
			s.svc.Want(s.cast.packed[play.Clip], 1)
			resident = resident && s.cast.packed[play.Clip].Resident()
		}
	}
	s.waiting = s.waiting || !resident
	return resident
}

// play gives the service a blend, held at its times.
func (s *Session) play(t *take, layers []skeleton.Layer) (err error) {
	for i, id := range s.cast.layers {
		t.Stop(sinew.On(id))
		if i >= len(layers) {
			continue
		}
		mode := sinew.Override
		if layers[i].Additive {
			mode = sinew.Additive
		}
		err = errors.Join(err, s.cast.rig.SetLayerMode(id, mode))
		t.SetMask(id, layers[i].Mask)
		t.SetLayerWeight(id, layers[i].Weight)
		for n, p := range layers[i].Plays {
			t.Blend(s.cast.packed[p.Clip], p.Weight, sinew.On(id), sinew.Instance(uint8(n)), sinew.Once(), sinew.Speed(0), sinew.At(p.Time))
		}
	}
	return err
}

func (s *Session) showMeshes(c sinew.Character) {
	for mesh, name := range s.Library.MeshNames {
		c.Show(mesh, !slices.Contains(s.Hidden, name))
	}
}

// poseOf returns the pose that a take shows, in model space.
func (s *Session) poseOf(t *take) *skeleton.Pose {
	pose := t.pose
	switch {
	case t.known:
	case !t.drawn:
		s.sample(pose, t.index, s.Time, s.InPlace)
	default:
		s.Report(t.CopyPose(pose))
	}
	t.known = true
	return pose
}

// ShownPose returns the first take's pose, which holds until the next Update, and its place in the world.
func (s *Session) ShownPose() (*skeleton.Pose, mgl32.Mat4) {
	if s.takes[0] == nil {
		return skeleton.NewPose(s.Library.Model, 0), mgl32.Ident4()
	}
	return s.poseOf(s.takes[0]), s.takes[0].Placement()
}

// JointPosition returns where one of the first take's joints is in the world.
func (s *Session) JointPosition(joint int) mgl32.Vec3 {
	pose, placement := s.ShownPose()
	return placement.Mul4x1(pose.Matrices[joint].Col(3)).Vec3()
}

// Selected returns the index of the selected joint, or -1.
func (s *Session) Selected() int { return s.Library.Joint(s.Joint) }
