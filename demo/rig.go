package demo

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// The joints down the middle. Those of the left side follow, then those of the right.
const (
	root = iota
	hips
	spine
	chest
	upperChest
	neck
	head
	middleJoints
)

// The joints of one side, numbered as the left's.
const (
	shoulder = middleJoints + iota
	upperArm
	upperArmTwist
	forearm
	forearmTwist
	hand
	prop
	thigh
	shin
	foot
	toes
	thumb // Each of the five digits has three joints.

	sideJoints = thumb + 5*3 - shoulder
	jointCount = middleJoints + 2*sideJoints
)

// Lengths in metres.
const (
	hipsHeight     = 0.97
	upperArmLength = 0.285
	forearmLength  = 0.25
	legSpread      = 0.093
	ankleHeight    = 0.085
	heelBack       = 0.062 // From the ankle to where the sole's heel ends.
	ballAhead      = 0.125 // From the ankle to the toes' joint,
	ballHeight     = 0.02  // which is this high.
)

// A side turns what is written for the left of the body into its own.
type side int

const (
	left side = iota
	right
)

var sides = [...]side{left, right}

func (s side) sign() float32 { return 1 - 2*float32(s) }

func (s side) joint(joint int) int {
	if joint < middleJoints {
		return joint
	}
	return joint + int(s)*sideJoints
}

func (s side) point(v vec) vec { return vec{s.sign() * v[0], v[1], v[2]} }

func (s side) turn(q quat) quat {
	return quat{W: q.W, V: vec{q.V[0], s.sign() * q.V[1], s.sign() * q.V[2]}}
}

// A digit is a thumb or a finger, in the space of a left hand that hangs with its palm to the thigh.
type digit struct {
	name   string
	base   vec
	aim    quat
	bones  [3]float32
	radius float32
}

var digits = [...]digit{
	{"thumb", vec{-0.006, -0.026, 0.018}, pitch(-42).Mul(roll(-18)).Mul(yaw(-50)), [3]float32{0.036, 0.029, 0.027}, 0.0125},
	{"index", vec{0, -0.094, 0.033}, pitch(-7), [3]float32{0.038, 0.025, 0.023}, 0.0104},
	{"middle", vec{0, -0.097, 0.011}, pitch(-1), [3]float32{0.041, 0.027, 0.024}, 0.0106},
	{"ring", vec{0, -0.094, -0.011}, pitch(5), [3]float32{0.038, 0.025, 0.023}, 0.0102},
	{"little", vec{0, -0.088, -0.032}, pitch(12), [3]float32{0.031, 0.02, 0.02}, 0.0094},
}

// A rig is the skeleton and its rest pose, which is also the bind pose.
type rig struct {
	skeleton *skeleton.Skeleton
	rest     []mgl32.Mat4 // In model space.
}

func newRig() *rig {
	joints := make([]skeleton.Joint, jointCount)
	straight := mgl32.QuatIdent()
	add := func(joint int, name string, parent int, at vec, rotation quat) {
		for _, s := range sides {
			j := &joints[s.joint(joint)]
			*j = skeleton.Joint{Name: name, Parent: s.joint(parent), Node: s.joint(joint), Rest: skeleton.Identity()}
			j.Rest.Translation, j.Rest.Rotation = s.point(at), s.turn(rotation)
			if joint < middleJoints {
				return
			}
			j.Name += [...]string{".l", ".r"}[s]
		}
	}
	add(root, "root", -1, vec{}, straight)
	add(hips, "hips", root, vec{0, hipsHeight, 0}, straight)
	add(spine, "spine", hips, vec{0, 0.08, -0.005}, straight)
	add(chest, "chest", spine, vec{0, 0.13, 0}, straight)
	add(upperChest, "upper_chest", chest, vec{0, 0.14, -0.005}, straight)
	add(neck, "neck", upperChest, vec{0, 0.165, -0.008}, straight)
	add(head, "head", neck, vec{0, 0.085, 0.012}, straight)

	// Limbs lie along their own -Y, so an arm with no rotation hangs straight down.
	add(shoulder, "shoulder", upperChest, vec{0.03, 0.11, 0}, straight)
	add(upperArm, "upper_arm", shoulder, vec{0.143, -0.036, -0.005}, roll(48))
	add(upperArmTwist, "upper_arm_twist", upperArm, vec{}, straight)
	add(forearm, "forearm", upperArm, vec{0, -upperArmLength, 0}, pitch(-10))
	add(forearmTwist, "forearm_twist", forearm, vec{0, -forearmLength / 2, 0}, straight)
	add(hand, "hand", forearm, vec{0, -forearmLength, 0}, straight)
	add(prop, "prop", hand, vec{-0.03, -0.08, 0}, straight)
	for d, digit := range digits {
		first := thumb + 3*d
		add(first, digit.name+"1", hand, digit.base, digit.aim)
		for bone := 1; bone < 3; bone++ {
			add(first+bone, digit.name+strconv.Itoa(bone+1), first+bone-1, vec{0, -digit.bones[bone-1], 0}, straight)
		}
	}
	add(thigh, "thigh", hips, vec{legSpread, 0.915 - hipsHeight, 0}, straight)
	add(shin, "shin", thigh, vec{0, 0.5 - 0.915, 0.012}, straight)
	add(foot, "foot", shin, vec{0, ankleHeight - 0.5, -0.012}, straight)
	add(toes, "toes", foot, vec{0, ballHeight - ankleHeight, ballAhead}, straight)

	s := &skeleton.Skeleton{Joints: joints}
	for _, name := range [...]string{blinkMorph: "blink", smileMorph: "smile", jawMorph: "jaw"} {
		s.Morphs = append(s.Morphs, skeleton.Morph{Name: name, Joint: head})
	}
	return &rig{s, skeleton.NewPose(&skeleton.Model{Skeleton: s}, 0).Matrices}
}

// skin returns a skin of the given joints.
func (r *rig) skin(joints ...int) *skeleton.Skin {
	skin := &skeleton.Skin{Joints: joints}
	for _, joint := range joints {
		skin.InverseBinds = append(skin.InverseBinds, r.rest[joint].Inv())
	}
	return skin
}
