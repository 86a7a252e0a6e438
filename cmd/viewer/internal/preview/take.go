package preview

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/crowd"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/skeleton"
)

// Takes are the one or two characters that follow the timeline.
type Takes struct {
	*state.State
	*service
	timeline *timeline.Timeline
	animator *Animator
	all      [2]*Take
}

// A Take is a character that follows the timeline.
type Take struct {
	sinew.Character
	Index int // 0, or 1 for the second take.
	stack *animator.Stack
	pose  *skeleton.Pose
	drawn bool // The pose is as the service drew it. Otherwise it is exact.
	known bool // The pose is this frame's.
}

// Active returns those that there are.
func (ts *Takes) Active() []*Take {
	return slices.DeleteFunc(slices.Clone(ts.all[:]), func(t *Take) bool { return t == nil })
}

func (ts *Takes) dropTake(i int) {
	if ts.all[i] != nil {
		ts.all[i].Remove()
		ts.all[i] = nil
	}
}

func (ts *Takes) newTake(i int) (*Take, error) {
	c, err := ts.svc.Spawn(ts.cast.rig)
	if err != nil {
		return nil, err
	}
	return &Take{Character: c, Index: i, stack: animator.NewStack(c), pose: skeleton.NewPose(ts.Library.Model, c.Slot())}, nil
}

// refit readies the takes for the new model that their rig has.
func (ts *Takes) refit() {
	for _, t := range ts.Active() {
		t.stack.Release()
		t.stack.Constraints, t.pose, t.known = nil, skeleton.NewPose(ts.Library.Model, t.Slot()), false
	}
}

func (ts *Takes) update(dt float64) (err error) {
	if ts.Graph == "" {
		ts.animator.StopGraph()
	}
	for i, wanted := range []bool{true, ts.Library.Clip(ts.Compare) >= 0 && !ts.animator.Running()} {
		if !wanted {
			ts.dropTake(i)
			continue
		}
		if ts.all[i] == nil {
			if ts.all[i], err = ts.newTake(i); err != nil {
				return err
			}
		}
		err = errors.Join(err, ts.drive(ts.all[i], dt))
	}
	return err
}

func (ts *Takes) drive(t *Take, dt float64) error {
	shape := ts.Shape()
	t.SetShape(shape)
	showMeshes(ts.State, t.Character)
	t.stack.Constraints, t.known = nil, false
	if t.Index == 0 && ts.Pose != scene.Bind {
		t.stack.Constraints = ts.constraints()
	}
	if ts.Pose != scene.Bind {
		t.stack.Constraints = append(t.stack.Constraints, ts.rigging(t)...)
	}
	t.drawn = ts.animator.Running() || len(t.stack.Constraints) > 0
	if t.Index == 0 && len(ts.Offsets) > 0 {
		t.stack.Constraints = slices.Insert(t.stack.Constraints, 0, ts.offsetter())
	}
	err := t.pose.SetShape(shape)
	if ts.animator.Running() {
		ts.animator.steer(t)
		return errors.Join(err, ts.animator.update(dt), t.stack.Update(dt))
	}

	if t.Index == 1 {
		t.Place(mgl32.Translate3D(ts.beside().Elem()))
	}
	layers := ts.blend(t.Index, ts.Time, ts.InPlace)
	if ts.Pose == scene.Bind || !ts.resident(layers) {
		// No clip gives the bind pose, and one that is still being packed should show at once.
		ts.Sample(t.pose, t.Index, ts.Time, ts.InPlace)
		ts.svc.Upload(t.pose)
		t.drawn = false
		return err
	}
	dt, leadErr := ts.leadIn(t, dt)
	return errors.Join(err, leadErr, ts.play(t, layers), t.stack.Update(dt))
}

// beside returns the second take's place: to the right of the first, along the axis that best suits the camera.
func (ts *Takes) beside() mgl32.Vec3 {
	const quarter = math.Pi / 2
	sin, cos := math.Sincos(quarter * math.Round(float64(ts.Camera.Yaw)/quarter))
	return mgl32.Vec3{float32(cos), 0, float32(-sin)}.Mul(crowd.Spacing(ts.Library.Box))
}

func (ts *Takes) resident(layers []skeleton.Layer) bool {
	resident := true
	for _, layer := range layers {
		for _, play := range layer.Plays {
			ts.svc.Want(ts.cast.packed[play.Clip], 1)
			resident = resident && ts.cast.packed[play.Clip].Resident()
		}
	}
	ts.waiting = ts.waiting || !resident
	return resident
}

// play gives the service a blend, held at its times.
func (ts *Takes) play(t *Take, layers []skeleton.Layer) (err error) {
	for i, id := range ts.cast.layers {
		t.Stop(sinew.On(id))
		if i >= len(layers) {
			continue
		}
		mode := sinew.Override
		if layers[i].Additive {
			mode = sinew.Additive
		}
		err = errors.Join(err, ts.cast.rig.SetLayerMode(id, mode))
		t.SetMask(id, layers[i].Mask)
		t.SetLayerWeight(id, layers[i].Weight)
		for n, p := range layers[i].Plays {
			t.Blend(ts.cast.packed[p.Clip], p.Weight, sinew.On(id), sinew.Instance(uint8(n)), sinew.Once(), sinew.Speed(0), sinew.At(p.Time))
		}
	}
	return err
}

// PoseOf returns the pose that a take shows, in model space.
func (ts *Takes) PoseOf(t *Take) *skeleton.Pose {
	pose := t.pose
	switch {
	case t.known:
	case !t.drawn:
		ts.Sample(pose, t.Index, ts.Time, ts.InPlace)
	default:
		ts.Report(t.CopyPose(pose))
	}
	t.known = true
	return pose
}

// ShownPose returns the first take's pose, which holds until the next Update, and its place in the world.
func (ts *Takes) ShownPose() (*skeleton.Pose, mgl32.Mat4) {
	if ts.all[0] == nil {
		return skeleton.NewPose(ts.Library.Model, 0), mgl32.Ident4()
	}
	return ts.PoseOf(ts.all[0]), ts.all[0].Placement()
}

// JointPosition returns where one of the first take's joints is in the world.
func (ts *Takes) JointPosition(joint int) mgl32.Vec3 {
	pose, placement := ts.ShownPose()
	return placement.Mul4x1(pose.Matrices[joint].Col(3)).Vec3()
}

// BoxOf returns the box about a take as it is now.
func (ts *Takes) BoxOf(t *Take) sinew.Box {
	if box := t.Bounds(); box.Min.X() <= box.Max.X() {
		return box
	}
	return moved(ts.Library.BoneBox(ts.PoseOf(t)), t.Placement().Col(3).Vec3(), 0.05*ts.Library.Scale)
}

// moved returns a box at an offset, with a margin.
func moved(box sinew.Box, offset mgl32.Vec3, margin float32) sinew.Box {
	extra := mgl32.Vec3{margin, margin, margin}
	return sinew.Box{Min: box.Min.Add(offset).Sub(extra), Max: box.Max.Add(offset).Add(extra)}
}

func showMeshes(s *state.State, c sinew.Character) {
	for mesh, name := range s.Library.MeshNames {
		c.Show(mesh, !slices.Contains(s.Hidden, name))
	}
}

// PoseToBake returns a copy of the pose on show. Where the sliders alone have shaped that, they are
// returned apart from it: baked as a shape, they hold under every clip too.
func (ts *Takes) PoseToBake() (*skeleton.Pose, *skeleton.Shape) {
	if t := ts.all[0]; t != nil && !t.drawn && ts.Pose != scene.Bind {
		pose := skeleton.NewPose(ts.Library.Model, 0)
		ts.Sample(pose, 0, ts.Time, ts.InPlace)
		return pose, ts.Shape()
	}
	shown, _ := ts.ShownPose()
	return shown.Clone(0), nil
}
