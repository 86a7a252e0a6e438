package bake

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// ToOrigin returns a clip of a model moved as a whole, so that it starts at the origin, faces +Z and is on the floor.
// A clip that keeps its heading does so on average, and goes straight along an axis if it nearly does.
// A model with another [skeleton.Rigging.Front], as a VRM 0.x has, faces that.
func ToOrigin(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).atOrigin)
}

func (e *editor) atOrigin(clip *skeleton.Clip) (*skeleton.Clip, error) {
	const least = 1e-4 // Of the leg's length, and in radians.
	if !slices.ContainsFunc(clip.Tracks, movesJoint) {
		return clip, nil
	}
	b, chain := e.body(), chainOf(clip, e.body().hips)
	p := tracePath(chain.times(clip.Duration), chain.at)
	yaw := -e.heading(clip, p)
	if e.isHumanoid() { // Another's heading is measured from its rest pose already.
		yaw = float32(math.Remainder(float64(yaw+space.About(space.Up, space.Front, e.model.Facing())), 2*math.Pi))
	}
	start := space.Level(p.at[0]).Sub(mgl32.Rotate3DY(-yaw).Mul3x1(e.hipsOffset()))

	// The highest joint that travels takes the move. A root that keeps still stays at the origin.
	parent := e.model.Skeleton.Joints[b.top].Parent
	body := slices.DeleteFunc(e.children(parent), func(j int) bool { return !e.isOfBody(j) })
	movers := body
	if i := slices.IndexFunc(chain[:slices.Index(b.chain, b.top)], jointKeys.moves); i >= 0 {
		movers = []int{b.chain[i]}
		if own := space.Level(space.Position(chain[:i+1].at(0))); own.Sub(start).Len() < b.leg/2 {
			start = own
		}
	}
	result := clip
	move := func(joints []int, by mgl32.Mat4) {
		for _, j := range joints {
			above := chainOf(result, e.model.Skeleton.Joints[j].Parent).at(0)
			result = withTracks(result, keysOf(result, j).moved(inSpace(above, by))...)
		}
	}
	if start.Len() > least*b.leg || mgl32.Abs(yaw) > least {
		move(movers, yawMatrix(start, yaw, mgl32.Vec3{}))
	}
	if floor := e.floorOf(clip); mgl32.Abs(floor) > 10*least*b.leg && !anatomy.Swims(clip) {
		move(body, mgl32.Translate3D(0, -floor, 0))
	}
	return result, nil
}

// isOfBody reports whether a sibling of the hips goes where they do, as an IK foot does and a mesh's node or a camera does not.
func (e *editor) isOfBody(joint int) bool {
	return joint == e.body().top || e.body().root >= 0 && !slices.ContainsFunc(e.model.Meshes, func(mesh *skeleton.Mesh) bool { return mesh.Skin != nil && mesh.Joint == joint }) ||
		slices.ContainsFunc(e.model.Meshes, func(mesh *skeleton.Mesh) bool { return mesh.Skin != nil && slices.Contains(mesh.Skin.Joints, joint) }) ||
		len(e.model.Meshes) == 0 && slices.ContainsFunc(e.model.Clips, func(clip *skeleton.Clip) bool { return keysOf(clip, joint).moves() })
}

// heading returns the yaw that a clip starts with, given the path of its hips. The sway of a stride is left out.
func (e *editor) heading(clip *skeleton.Clip, p path) float32 {
	const steady, nearly = 0.6, 12 * space.Degree // Radians.
	pose, hips := e.levers().rest.Clone(0), e.body().hips
	front := func(time float32) float32 {
		pose.Sample(clip, float64(time))
		left := space.Rotation(pose.Matrices[hips]).Mul(space.Rotation(e.levers().rest.Matrices[hips]).Conjugate()).Rotate(space.Left)
		if e.isHumanoid() {
			at := func(side humanoid.Side) mgl32.Vec3 {
				return space.Position(pose.Matrices[e.roles().Rig[side.Of(humanoid.UpperLeg)]])
			}
			left = at(humanoid.Left).Sub(at(humanoid.Right))
		}
		return space.About(space.Up, space.Left, left)
	}
	heading := front(0)
	if _, yaw := p.roams(); yaw > steady {
		return heading
	}
	const samples = 32
	var sum float32
	for i := range samples {
		sum += float32(math.Remainder(float64(front(float32(clip.Duration)*(float32(i)+0.5)/samples)-heading), 2*math.Pi))
	}
	heading += sum / samples
	if travel := space.Level(p.at[len(p.at)-1].Sub(p.at[0])); travel.Len() > e.body().leg/2 {
		if aside := float32(math.Remainder(float64(space.About(space.Up, space.Front, travel)-heading), math.Pi/2)); mgl32.Abs(aside) < nearly {
			heading += aside
		}
	}
	return float32(math.Remainder(float64(heading), 2*math.Pi))
}

// floorOf returns the height that a clip keeps coming down to.
func (e *editor) floorOf(clip *skeleton.Clip) float32 {
	const rate, mostSteps, sole = 30, 2000, 0.02 // The last is how far a bare toe joint is above the floor, in legs.
	b, pose := e.body(), e.levers().rest.Clone(0)
	skin, body := anatomy.NewSkin(e.model), e.model.Skeleton.NewMask().SetBranch(e.model.Skeleton, b.hips, 1)
	steps := int(mgl32.Clamp(float32(clip.Duration*rate), 1, mostSteps))
	heights := make([]float32, steps+1)
	for i := range heights {
		pose.Sample(clip, clip.Duration*float64(i)/float64(steps))
		height, joint := skin.Lowest(pose)
		if legs := e.legs(); joint < 0 || legs != nil && !legs.Standing { // It has no mesh, or only a face.
			height = anatomy.Far
			for j, inside := range body {
				if inside > 0 && !space.IsStray(e.model.Skeleton, j) {
					height = min(height, pose.Matrices[j][13]-sole*b.leg)
				}
			}
		}
		heights[i] = height
	}
	return anatomy.LowLevel(heights, b.leg)
}
