package bake

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

const noRole humanoid.Role = -1

// A body is a humanoid as a tree of bones, which is the same whatever its
// joints' own hierarchy, axes and units. A bone's turn is its rotation away
// from the neutral pose, in model space.
type body struct {
	rig     humanoid.Rig
	neutral *skeleton.Pose
	frame   mgl32.Quat // From body space, where +X is left and +Y is up, to model space.
	leg     float32    // The length of a thigh and a shin.

	bones       []bone // Parents first.
	boneOf      []int  // For each joint, or -1.
	spine, neck []int  // Their bones.
}

type bone struct {
	joint, parent int
	role          humanoid.Role
	aim           []int      // The joints in whose middle it ends, if it is in a limb or a finger.
	toT           mgl32.Quat // Its turn in the T pose.
	loose         bool       // Its joint does not hang from its parent's, and has to be carried along.
}

var errNotUpright = errors.New("it has arms and legs, but does not stand upright")

// newBody fails unless the rig is a whole humanoid that is upright in the neutral pose.
func newBody(neutral *skeleton.Pose, rig humanoid.Rig) (*body, error) {
	s := neutral.Model().Skeleton
	if missing := rig.Missing(); len(missing) > 0 {
		return nil, fmt.Errorf("no joint was matched to %s", strings.Join(missing, ", "))
	}
	if err := rig.Clash(s); err != nil {
		return nil, err
	}
	b := &body{rig: rig, neutral: neutral, boneOf: slices.Repeat([]int{-1}, len(s.Joints))}
	for _, side := range humanoid.Sides {
		knee := b.at(neutral, side.Of(humanoid.LowerLeg))
		b.leg += (knee.Sub(b.at(neutral, side.Of(humanoid.UpperLeg))).Len() + knee.Sub(b.at(neutral, side.Of(humanoid.Foot))).Len()) / 2
	}
	pelvis := b.middle(neutral, humanoid.UpperLeg)
	trunk, legs := b.middle(neutral, humanoid.UpperArm).Sub(pelvis), pelvis.Sub(b.middle(neutral, humanoid.Foot))
	if !(trunk.Normalize().Dot(legs.Normalize()) > 0.35) {
		return nil, errNotUpright
	}
	up := nearestAxis(trunk.Add(legs))
	across := b.across(neutral, humanoid.UpperLeg).Add(b.across(neutral, humanoid.UpperArm))
	if across = across.Sub(up.Mul(across.Dot(up))); across.LenSqr() == 0 {
		return nil, errors.New("its left and right limbs are in the same place")
	}
	left := nearestAxis(across)
	b.frame = mgl32.Mat4ToQuat(mgl32.Mat3FromCols(left, up, left.Cross(up)).Mat4())
	b.addBones()
	const square = 0.985 // The cosine of 10°. A body that is off by less is just not quite symmetrical.
	if across.Normalize().Dot(left) > square {
		across = left
	}
	b.straighten(space.Swing(across, left))
	return b, nil
}

func nearestAxis(v mgl32.Vec3) (axis mgl32.Vec3) {
	longest := 0
	for a := range v {
		if mgl32.Abs(v[a]) > mgl32.Abs(v[longest]) {
			longest = a
		}
	}
	axis[longest] = float32(math.Copysign(1, float64(v[longest])))
	return axis
}

func (b *body) at(pose *skeleton.Pose, role humanoid.Role) mgl32.Vec3 {
	return space.Position(pose.Matrices[b.rig[role]])
}

func (b *body) middle(pose *skeleton.Pose, part humanoid.Part) mgl32.Vec3 {
	return b.at(pose, humanoid.Left.Of(part)).Add(b.at(pose, humanoid.Right.Of(part))).Mul(0.5)
}

func (b *body) across(pose *skeleton.Pose, part humanoid.Part) mgl32.Vec3 {
	return b.at(pose, humanoid.Left.Of(part)).Sub(b.at(pose, humanoid.Right.Of(part)))
}

// bone returns the index of a role's bone, or -1.
func (b *body) bone(role humanoid.Role) int {
	if role == noRole || b.rig[role] < 0 {
		return -1
	}
	return b.boneOf[b.rig[role]]
}

// add returns the new bone or, if there is no such joint, its parent.
func (b *body) add(joint, parent int) int {
	if joint < 0 || b.boneOf[joint] >= 0 {
		return parent
	}
	b.boneOf[joint] = len(b.bones)
	b.bones = append(b.bones, bone{joint: joint, parent: parent, role: humanoid.Role(slices.Index(b.rig[:], joint)), toT: mgl32.QuatIdent()})
	return len(b.bones) - 1
}

func (b *body) addBones() {
	s := b.neutral.Model().Skeleton
	b.add(b.rig[humanoid.Root], -1)
	hips := b.add(b.rig[humanoid.Hips], -1)
	spine, neck := b.rig.Trunk(s)
	chest := hips
	for _, j := range spine {
		chest = b.add(j, chest)
		b.spine = append(b.spine, chest)
	}
	top := chest
	for _, j := range neck {
		top = b.add(j, top)
		b.neck = append(b.neck, top)
	}
	b.add(b.rig[humanoid.Head], top)
	for _, side := range humanoid.Sides {
		b.addLimb(side, hips, humanoid.UpperLeg, humanoid.LowerLeg, humanoid.Foot)
		b.add(b.rig[side.Of(humanoid.Toes)], b.bone(side.Of(humanoid.Foot)))
		shoulder := b.add(b.rig[side.Of(humanoid.Shoulder)], chest)
		hand := b.addLimb(side, shoulder, humanoid.UpperArm, humanoid.LowerArm, humanoid.Hand)
		if knuckle := b.rig[side.Of(humanoid.Finger(2, 0))]; knuckle >= 0 && hand == b.bone(side.Of(humanoid.Hand)) {
			b.bones[hand].aim = []int{knuckle}
		}
		for finger := range humanoid.Fingers {
			last := b.addLimb(side, hand, humanoid.Finger(finger, 0), humanoid.Finger(finger, 1), humanoid.Finger(finger, 2))
			if last != hand {
				b.bones[last].aim = b.children(b.bones[last].joint)
			}
		}
	}
	for i, bone := range b.bones {
		above := s.Joints[bone.joint].Parent
		for above >= 0 && b.boneOf[above] < 0 {
			above = s.Joints[above].Parent
		}
		b.bones[i].loose = bone.parent < 0 || above != b.bones[bone.parent].joint
	}
}

// addLimb adds those of three parts that exist, each aimed at the next, and returns the last.
func (b *body) addLimb(side humanoid.Side, parent int, parts ...humanoid.Part) int {
	for i, part := range parts {
		joint := b.rig[side.Of(part)]
		if parent = b.add(joint, parent); joint < 0 || i == len(parts)-1 {
			continue
		}
		if b.bones[parent].aim = []int{b.rig[side.Of(parts[i+1])]}; b.bones[parent].aim[0] < 0 {
			b.bones[parent].aim = b.children(joint)
		}
	}
	return parent
}

// children returns a joint's children, but not its props.
func (b *body) children(parent int) (children []int) {
	model := b.neutral.Model()
	for j, joint := range model.Skeleton.Joints {
		if joint.Parent == parent && !slices.ContainsFunc(model.Meshes, func(mesh *skeleton.Mesh) bool { return mesh.Joint == j }) {
			children = append(children, j)
		}
	}
	return children
}

// direction returns the way that a bone points in a pose, or zero if that is unknown.
func (b *body) direction(pose *skeleton.Pose, bone int) (sum mgl32.Vec3) {
	for _, j := range b.bones[bone].aim {
		sum = sum.Add(space.Position(pose.Matrices[j]).Sub(space.Position(pose.Matrices[b.bones[bone].joint])))
	}
	if sum.Len() < 1e-3*b.leg {
		return mgl32.Vec3{}
	}
	return sum
}

// straighten works out the T pose, given the turn that faces the body forwards:
// legs straight down, arms straight out, palms down, and feet and trunk as they are.
func (b *body) straighten(face mgl32.Quat) {
	wanted := map[int]mgl32.Vec3{}
	for _, side := range humanoid.Sides {
		for _, part := range []humanoid.Part{humanoid.UpperArm, humanoid.LowerArm, humanoid.Hand} {
			wanted[b.bone(side.Of(part))] = b.frame.Rotate(mgl32.Vec3{1 - 2*float32(side), 0, 0})
		}
		for _, part := range []humanoid.Part{humanoid.UpperLeg, humanoid.LowerLeg} {
			wanted[b.bone(side.Of(part))] = b.frame.Rotate(space.Up.Mul(-1))
		}
	}
	for i := range b.bones {
		bone, turn := &b.bones[i], face
		if bone.parent >= 0 {
			turn = b.bones[bone.parent].toT
		}
		turn = space.Swing(turn.Rotate(b.direction(b.neutral, i)), wanted[i]).Mul(turn)
		for _, side := range humanoid.Sides {
			switch bone.role {
			case side.Of(humanoid.LowerArm):
				turn = b.palmDown(side, turn).Mul(turn)
			case side.Of(humanoid.Foot):
				if b.standing() {
					turn = face
				}
			}
		}
		if bone.role != humanoid.Root {
			bone.toT = turn
		}
	}
}

// palmDown returns the twist of an outstretched forearm that brings the index finger's knuckle to the front.
func (b *body) palmDown(side humanoid.Side, turn mgl32.Quat) mgl32.Quat {
	const natural = 20 * math.Pi / 180 // Knuckles are not level even on a flat hand.
	index, little := side.Of(humanoid.Finger(1, 0)), side.Of(humanoid.Finger(4, 0))
	if b.rig[index] < 0 || b.rig[little] < 0 {
		return mgl32.QuatIdent()
	}
	knuckles := b.frame.Conjugate().Mul(turn).Rotate(b.at(b.neutral, index).Sub(b.at(b.neutral, little)))
	angle := math.Atan2(float64(knuckles[1]), float64(knuckles[2]))
	if math.Abs(angle) < natural || knuckles.Len() < 0.01*b.leg {
		return mgl32.QuatIdent()
	}
	return mgl32.QuatRotate(float32(angle), b.frame.Rotate(mgl32.Vec3{1, 0, 0}))
}

// standing reports whether the neutral pose has its feet flat on the ground. A capture's dangle below the origin.
func (b *body) standing() bool {
	height := b.middle(b.neutral, humanoid.Foot).Dot(b.frame.Rotate(space.Up))
	return len(b.neutral.Model().Meshes) > 0 || mgl32.Abs(height) < b.leg/2
}

// arrange returns each bone's matrix, given its turn. The root and the hips stay where they are.
func (b *body) arrange(dst []mgl32.Mat4, turns []mgl32.Quat) []mgl32.Mat4 {
	dst = dst[:0]
	for i, bone := range b.bones {
		neutral := b.neutral.Matrices[bone.joint]
		at := space.Position(neutral)
		if bone.parent >= 0 {
			offset := at.Sub(space.Position(b.neutral.Matrices[b.bones[bone.parent].joint]))
			at = space.Position(dst[bone.parent]).Add(turns[bone.parent].Rotate(offset))
		}
		matrix := turns[i].Mat4().Mul4(neutral)
		matrix.SetCol(3, at.Vec4(1))
		dst = append(dst, matrix)
	}
	return dst
}

// shift moves all of an arrangement but its root.
func (b *body) shift(matrices []mgl32.Mat4, by mgl32.Vec3) {
	for i := range matrices {
		if b.bones[i].role != humanoid.Root {
			matrices[i].SetCol(3, space.Position(matrices[i]).Add(by).Vec4(1))
		}
	}
}

// apply sets a pose to an arrangement. Bones keep their lengths and scales.
func (b *body) apply(pose *skeleton.Pose, matrices []mgl32.Mat4) {
	for j, local := range b.neutral.Locals {
		parent := space.ParentMatrix(pose, j)
		if i := b.boneOf[j]; i >= 0 {
			wanted := space.LocalFor(parent, matrices[i], local)
			if local.Rotation = wanted.Rotation; b.bones[i].loose {
				local.Translation = wanted.Translation
			}
		}
		pose.Locals[j], pose.Matrices[j] = local, parent.Mul4(local.Matrix())
	}
}
