package anatomy

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Roles are a model's humanoid roles, as far as they can be told.
type Roles struct {
	humanoid.Rig
	Clue    humanoid.Clue
	Swapped bool // Its names have left and right the wrong way round.
}

// FindRoles goes by a VRM's table, else by names, else by the skeleton's shape. Sides are checked against the way that the body faces.
func FindRoles(model *skeleton.Model) Roles {
	poses := sync.OnceValue(func() []*skeleton.Pose { return typicalPoses(model) })
	var r Roles
	r.Rig, r.Clue = humanoid.Find(model, poses)
	if r.Clue == humanoid.ByTable || len(r.Missing()) > 0 {
		return r
	}
	var toes, knees, agree float32
	for _, pose := range poses() {
		f := figure{pose, &r.Rig}
		front := space.Unit(f.across(humanoid.UpperLeg).Cross(f.trunk()))
		agree += space.Unit(f.across(humanoid.UpperLeg)).Dot(space.Unit(f.across(humanoid.UpperArm)))
		for _, side := range humanoid.Sides {
			toes, knees = toes+f.toesAhead(side, front), knees+f.kneeward(side).Dot(front)
		}
	}
	// Knees are the weaker sign, since a bird's bend the other way.
	const plainToes, plainKnees = 0.2, 0.03
	count := float32(2 * len(poses()))
	legs := toes < -plainToes*count || toes < plainToes*count && knees < -plainKnees*count
	arms := legs != (agree < 0)
	if legs {
		r.SwapSides(true)
	}
	if arms {
		r.SwapSides(false)
	}
	r.Swapped = (legs || arms) && r.Clue == humanoid.ByNames
	return r
}

// typicalPoses returns the bind pose of a model with meshes, and else some frames, since its rest pose may be a heap.
func typicalPoses(model *skeleton.Model) (poses []*skeleton.Pose) {
	const clips, frames = 4, 4
	for _, clip := range model.Clips[:min(len(model.Clips), clips)] {
		for i := 0; i < frames && len(model.Meshes) == 0; i++ {
			pose := skeleton.NewPose(model, 0)
			pose.Sample(clip, clip.Duration*float64(i)/(frames-1))
			poses = append(poses, pose)
		}
	}
	if len(poses) == 0 {
		return []*skeleton.Pose{BindPose(model)}
	}
	return poses
}

// A figure is a pose of a rig that has every needed role. It measures in model space.
type figure struct {
	*skeleton.Pose
	rig *humanoid.Rig
}

func (f figure) at(role humanoid.Role) mgl32.Vec3 { return space.Position(f.Matrices[f.rig[role]]) }

func (f figure) middle(part humanoid.Part) mgl32.Vec3 {
	return f.at(humanoid.Left.Of(part)).Add(f.at(humanoid.Right.Of(part))).Mul(0.5)
}

func (f figure) across(part humanoid.Part) mgl32.Vec3 {
	return f.at(humanoid.Left.Of(part)).Sub(f.at(humanoid.Right.Of(part)))
}

func (f figure) bone(side humanoid.Side, from, to humanoid.Part) mgl32.Vec3 {
	return f.at(side.Of(to)).Sub(f.at(side.Of(from)))
}

// trunk leads from between the hips to between the shoulders.
func (f figure) trunk() mgl32.Vec3 {
	return f.middle(humanoid.UpperArm).Sub(f.middle(humanoid.UpperLeg))
}

// upright is the cosine of the angle between the trunk and the legs.
func (f figure) upright() float32 {
	return space.Unit(f.trunk()).Dot(space.Unit(f.middle(humanoid.UpperLeg).Sub(f.middle(humanoid.Foot))))
}

func (f figure) legLength() (length float32) {
	for _, side := range humanoid.Sides {
		length += (f.bone(side, humanoid.UpperLeg, humanoid.LowerLeg).Len() + f.bone(side, humanoid.LowerLeg, humanoid.Foot).Len()) / 2
	}
	return length
}

// toe returns the joint at the front of a foot, or -1.
func (f figure) toe(side humanoid.Side) int {
	if toes := f.rig[side.Of(humanoid.Toes)]; toes >= 0 {
		return toes
	}
	if ends := children(f.Model(), f.rig[side.Of(humanoid.Foot)]); len(ends) == 1 {
		return ends[0]
	}
	return -1
}

// toeward returns the way that a foot points, or zero.
func (f figure) toeward(side humanoid.Side) mgl32.Vec3 {
	toe := f.toe(side)
	if toe < 0 {
		return mgl32.Vec3{}
	}
	return space.Unit(space.Position(f.Matrices[toe]).Sub(f.at(side.Of(humanoid.Foot))))
}

// toesAhead returns how far a foot points along a direction, from -1 to 1. With no joint at its front it goes by the foot's vertices.
func (f figure) toesAhead(side humanoid.Side, direction mgl32.Vec3) float32 {
	if f.toe(side) >= 0 {
		return f.toeward(side).Dot(direction)
	}
	s, foot := f.Model().Skeleton, side.Of(humanoid.Foot)
	inFoot, ankle := s.NewMask().SetBranch(s, f.rig[foot], 1), f.at(foot)
	var ahead, behind float32
	space.EachVertex(f.Pose, func(v *space.Vertex) {
		if inFoot[v.MainJoint()] > 0 {
			along := v.At.Sub(ankle).Dot(direction)
			ahead, behind = max(ahead, along), max(behind, -along)
		}
	})
	const least = 0.1 // Of the leg's length. A shorter foot is a peg or a hoof, and says less.
	return (ahead - behind) / max(ahead+behind, least*f.legLength(), mgl32.MinNormal)
}

// kneeward returns the knee's offset from the line of the leg, in leg lengths.
func (f figure) kneeward(side humanoid.Side) mgl32.Vec3 {
	line := space.Unit(f.bone(side, humanoid.UpperLeg, humanoid.Foot))
	return space.Reject(f.bone(side, humanoid.UpperLeg, humanoid.LowerLeg), line).Mul(1 / max(f.legLength(), mgl32.MinNormal))
}

// children returns a joint's children, but not its props, nor end joints that have lost their place.
func children(model *skeleton.Model, parent int) (children []int) {
	for j, joint := range model.Skeleton.Joints {
		if joint.Parent == parent && !space.IsStray(model.Skeleton, j) &&
			!slices.ContainsFunc(model.Meshes, func(mesh *skeleton.Mesh) bool { return mesh.Joint == j }) {
			children = append(children, j)
		}
	}
	return children
}
