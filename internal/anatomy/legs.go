package anatomy

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/hanging"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Legs are what a model stands on, however many they are. Up is +Y.
type Legs struct {
	Feet     []int   // Each foot's highest joint, the ankle, in the skeleton's order.
	Hips     int     // The lowest joint that all the feet hang from.
	Top      int     // The joint that the longest leg hangs from.
	Length   float32 // From the top of a leg to its lowest joint, in model space.
	Points   []FootPoint
	Standing bool // A mesh stands on the ground at rest. Without one, only its clips tell where that is.

	body *Body // Of a humanoid with no mesh.
}

// A FootPoint is a joint of a foot, or a corner of its sole.
type FootPoint struct {
	Joint, Foot int
	Local       mgl32.Vec3 // In the joint's space.
	Height      float32    // When the model stands.
}

// At returns where the point is in a pose. Its Y is the height above where it is when the model stands.
func (p FootPoint) At(pose *skeleton.Pose) mgl32.Vec3 {
	at := pose.Matrices[p.Joint].Mul4x1(p.Local.Vec4(1))
	return mgl32.Vec3{at[0], at[1] - p.Height, at[2]}
}

// FindLegs returns a model's legs, if it has two or more. A foot lies low and hangs from far above.
func FindLegs(model *skeleton.Model) (*Legs, bool) {
	rest := space.RestPose(model)
	legs, ok := legsIn(rest, nil)
	if ok && legs.Standing {
		return legs, true
	}
	if ok {
		if whole, found := legsIn(rest, looseFeet(rest, legs)); found && whole.Standing {
			return whole, true
		}
	}
	// A clip file may rest in mid-stride, and a capture in a heap.
	b, err := NewBody(model, FindRoles(model).Rig, Hints{})
	if err != nil || b.Skinned || b.frame.Rotate(space.Up)[1] < 0.5 {
		return legs, ok
	}
	legs, ok = legsIn(b.Neutral, nil)
	if ok {
		legs.body = b
	}
	return legs, ok
}

// FloorOf returns the height of the ground under a clip of a model that has no mesh, given the height of the lowest
// of its feet's points in some frames. It returns false if nothing is stood on, as by a swimmer.
func (l *Legs) FloorOf(clip *skeleton.Clip, lowest []float32) (float32, bool) {
	level := LowLevel(lowest, l.Length)
	if l.body == nil {
		return level, true
	}
	const near = 0.1 // Of the leg's length.
	floor := l.body.FloorOf(clip)
	return level, floor.Solid && mgl32.Abs(level-floor.Height) < near*l.Length
}

// looseFeet returns the joints that move the skin on the ground below some legs, but are no part of them. A rig made
// for IK often has its feet hang from the root, and its legs end at the knees.
func looseFeet(stands *skeleton.Pose, legs *Legs) (feet []int) {
	s := stands.Model().Skeleton
	inLegs, above := s.NewMask().SetBranch(s, legs.Hips, 1), s.Chain(nil, legs.Hips)
	space.EachVertex(stands, func(v *space.Vertex) {
		j := v.MainJoint()
		if mgl32.Abs(v.At[1]) < legs.Length/10 && inLegs[j] == 0 && s.Joints[j].Parent >= 0 && !slices.Contains(above, j) && !slices.Contains(feet, j) {
			feet = append(feet, j)
		}
	})
	if len(feet) < len(legs.Feet) {
		return nil
	}
	return feet
}

// legsIn takes some loose joints to hang from the top of the legs, and some markers to be no feet.
func legsIn(stands *skeleton.Pose, loose []int, markers ...int) (*Legs, bool) {
	model := stands.Model()
	joints := model.Skeleton.Joints
	parents, heights := make([]int, len(joints)), make([]float32, len(joints))
	for j, joint := range joints {
		parents[j], heights[j] = joint.Parent, stands.Matrices[j][13]
	}
	tops := hanging.Tops(parents, heights)
	for _, mesh := range model.Meshes {
		if mesh.Skin == nil && !slices.ContainsFunc(model.Clips, turns(mesh.Joint)) {
			tops[mesh.Joint] = mesh.Joint // A prop's origin may be anywhere.
		}
	}
	for _, j := range markers {
		tops[j] = j
	}
	hangs, lowest := hanging.Joints(tops, heights)
	if lowest < 0 {
		return nil, false
	}
	if len(loose) > 0 {
		for _, j := range loose {
			tops[j] = tops[lowest]
		}
		hangs, lowest = hanging.Joints(tops, heights)
	}
	const ankleHeight, soleHeight = 0.27, 0.15 // The most, as shares of the leg's length.
	l := &Legs{Top: tops[lowest], Length: heights[tops[lowest]] - heights[lowest]}
	reaches := make([]bool, len(joints)) // Whether it, or a joint below it, is down at the sole. Long arms are not.
	for j, joint := range slices.Backward(joints) {
		reaches[j] = reaches[j] || hangs[j] && heights[j]-heights[lowest] < soleHeight*l.Length
		if reaches[j] && joint.Parent >= 0 {
			reaches[joint.Parent] = true
		}
	}
	footOf := slices.Repeat([]int{-1}, len(joints))
	for j, joint := range joints {
		if !reaches[j] || !hangs[j] || heights[j]-heights[lowest] > ankleHeight*l.Length {
			continue
		}
		footOf[j] = footOf[joint.Parent]
		if footOf[j] < 0 {
			footOf[j], l.Feet = len(l.Feet), append(l.Feet, j)
		}
		l.Points = append(l.Points, FootPoint{Joint: j, Foot: footOf[j], Height: heights[j]})
	}
	if len(l.Feet) < 2 {
		return nil, false
	}
	// Beside whole legs, a lone joint straight under the hips only marks the ground, as the Footsteps of a 3ds Max Biped do.
	lone := slices.DeleteFunc(slices.Clone(l.Feet), func(j int) bool { return parents[j] != tops[j] || slices.Contains(parents, j) })
	if len(markers) == 0 && len(lone) > 0 && len(l.Feet)-len(lone) >= 2 {
		return legsIn(stands, loose, lone...)
	}
	l.Hips = commonAncestor(joints, l.Feet)
	joined := len(l.Points)
	l.addSoles(stands, footOf)
	l.Standing = len(l.Points) > joined && (mgl32.Abs(heights[lowest]) < ankleHeight*l.Length || slices.Contains(loose, lowest))
	return l, l.Hips >= 0
}

// addSoles adds the corners of each sole. A foot that is long for its leg stands
// on its heel or its tip while its joints are well off the ground.
func (l *Legs) addSoles(stands *skeleton.Pose, footOf []int) {
	const thickness = 0.05 // Of the leg's length.
	vertices, floor := make([][]mgl32.Vec3, len(footOf)), float32(math.MaxFloat32)
	space.EachVertex(stands, func(v *space.Vertex) {
		if j := v.MainJoint(); footOf[j] >= 0 {
			vertices[j], floor = append(vertices[j], v.At), min(floor, v.At[1])
		}
	})
	for j, sole := range vertices {
		sole = slices.DeleteFunc(sole, func(at mgl32.Vec3) bool { return at[1] > floor+thickness*l.Length })
		toJoint, ok := skeleton.Inverse(stands.Matrices[j])
		if !ok || len(sole) == 0 {
			continue
		}
		for _, way := range []mgl32.Vec3{{1, -1, 0}, {-1, -1, 0}, {0, -1, 1}, {0, -1, -1}} {
			corner := slices.MaxFunc(sole, func(a, b mgl32.Vec3) int { return int(math.Copysign(1, float64(a.Sub(b).Dot(way)))) })
			l.Points = append(l.Points, FootPoint{j, footOf[j], mgl32.TransformCoordinate(corner, toJoint), floor})
		}
	}
}

func turns(joint int) func(*skeleton.Clip) bool {
	return func(clip *skeleton.Clip) bool {
		return slices.ContainsFunc(clip.Tracks, func(t skeleton.Track) bool { return t.Target == joint && t.Channel == skeleton.Rotation })
	}
}

func commonAncestor(joints []skeleton.Joint, of []int) int {
	common := of[0]
	for _, j := range of {
		for j != common {
			j, common = min(j, common), joints[max(j, common)].Parent
		}
	}
	return common
}
