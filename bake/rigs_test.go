package bake_test

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// These make the built-in character into the kinds of file that people have.

// recorded returns a clip that keys every joint 30 times a second, as a function poses it.
func recorded(s *skeleton.Skeleton, name string, duration float64, locals func(time float64) []skeleton.Transform) *skeleton.Clip {
	clip := &skeleton.Clip{Name: name, Skeleton: s, Duration: duration}
	for j := range s.Joints {
		clip.Tracks = append(clip.Tracks, skeleton.Track{Target: j, Channel: skeleton.Translation}, skeleton.Track{Target: j, Channel: skeleton.Rotation})
	}
	steps := int(30*duration + 0.5)
	for step := range steps + 1 {
		time := duration * float64(step) / float64(steps)
		for j, local := range locals(time) {
			moves, turns := &clip.Tracks[2*j], &clip.Tracks[2*j+1]
			moves.Times, moves.Values = append(moves.Times, float32(time)), append(moves.Values, local.Translation[:]...)
			turns.Times, turns.Values = moves.Times, append(append(turns.Values, local.Rotation.V[:]...), local.Rotation.W)
		}
	}
	return clip
}

// clipFile returns some of the built-in character's clips with no mesh. Each joint's axes are turned as axes says.
func clipFile(axes func(joint int) mgl32.Quat, clips ...string) *skeleton.Model {
	original := demo.Character()
	s := &skeleton.Skeleton{Joints: slices.Clone(original.Skeleton.Joints)}
	turned := func(locals []skeleton.Transform) []skeleton.Transform {
		for j, joint := range s.Joints {
			locals[j].Rotation = locals[j].Rotation.Mul(axes(j))
			if joint.Parent >= 0 {
				undo := axes(joint.Parent).Conjugate()
				locals[j].Rotation, locals[j].Translation = undo.Mul(locals[j].Rotation), undo.Rotate(locals[j].Translation)
			}
		}
		return locals
	}
	for j, local := range turned(sample(original, nil, 0).Locals) {
		s.Joints[j].Rest = local
	}
	model := &skeleton.Model{Skeleton: s}
	for _, name := range clips {
		clip := must(original.Clip(name))
		model.Clips = append(model.Clips, recorded(s, name, clip.Duration, func(time float64) []skeleton.Transform {
			return turned(sample(original, clip, time).Locals)
		}))
	}
	return model
}

func ownAxes(int) mgl32.Quat { return mgl32.QuatIdent() }

// alongX lays every bone along X, as capture software does.
func alongX(joint int) mgl32.Quat {
	joints := demoSkeleton().Joints
	child := slices.IndexFunc(joints, func(j skeleton.Joint) bool { return j.Parent == joint && j.Rest.Translation.Len() > 0.01 })
	if joint == 0 || child < 0 {
		return mgl32.QuatIdent()
	}
	return mgl32.QuatBetweenVectors(mgl32.Vec3{1, 0, 0}, joints[child].Rest.Translation)
}

var demoSkeleton = sync.OnceValue(func() *skeleton.Skeleton { return demo.Character().Skeleton })

// heaped zeroes the rest rotations, as in a BVH.
func heaped(model *skeleton.Model) *skeleton.Model {
	for j := 1; j < len(model.Skeleton.Joints); j++ {
		model.Skeleton.Joints[j].Rest.Rotation = mgl32.QuatIdent()
	}
	return model
}

// restingAt makes a frame of the first clip the rest pose.
func restingAt(model *skeleton.Model, time float64) *skeleton.Model {
	for j, local := range sample(model, model.Clips[0], time).Locals {
		model.Skeleton.Joints[j].Rest = local
	}
	return model
}

func renamed(model *skeleton.Model, name func(joint int, old string) string) *skeleton.Model {
	for j, joint := range model.Skeleton.Joints {
		model.Skeleton.Joints[j].Name = name(j, joint.Name)
	}
	return model
}

// proportioned returns the built-in character with some bones of both sides lengthened, and no clips.
func proportioned(lengths map[string]float32) *skeleton.Model {
	model, shape := demo.Character(), &skeleton.Shape{Proportions: map[string]skeleton.Proportion{}}
	model.Clips = nil
	for name, length := range lengths {
		for _, name := range []string{name, name + ".l", name + ".r"} {
			if _, err := model.Skeleton.Find(name); err == nil {
				shape.Proportions[name] = skeleton.Proportion{Length: length}
			}
		}
	}
	return must(bake.Rest(sample(model, nil, 0), shape))
}

// bend turns a joint of a pose about an axis of model space.
func bend(pose *skeleton.Pose, name string, by mgl32.Quat) {
	j := joint(pose.Model(), name)
	parent := skeleton.Decompose(pose.Matrices[pose.Model().Skeleton.Joints[j].Parent]).Rotation
	pose.Locals[j].Rotation = parent.Conjugate().Mul(by).Mul(parent).Mul(pose.Locals[j].Rotation)
	pose.Compose()
}

// lowest returns the height of a pose's lowest vertex, of those that are within some distance of some joints at rest. With no joints, all count.
func lowest(pose *skeleton.Pose, within float32, joints ...string) float32 {
	rest, low := sample(pose.Model(), nil, 0), float32(1e9)
	atRest := vertices(rest).Positions
	for v, position := range vertices(pose).Positions {
		if position[1] < low && (len(joints) == 0 || slices.ContainsFunc(joints, func(name string) bool { return atRest[v].Sub(at(rest, name)).Len() < within })) {
			low = position[1]
		}
	}
	return low
}

// holding returns the built-in character with one clip, in which it holds a pose with its lowest vertex on the floor.
func holding(pose func(*skeleton.Pose)) *skeleton.Model {
	model := demo.Character()
	held := sample(model, nil, 0)
	pose(held)
	held.Locals[joint(model, "hips")].Translation[1] -= lowest(held, 0)
	model.Clips = []*skeleton.Clip{recorded(model.Skeleton, "hold", 0.2, func(float64) []skeleton.Transform { return held.Locals })}
	return model
}
