package anatomy

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// NoRole is the role of a bone that lies between two that have one.
const NoRole humanoid.Role = -1

// A Body is a humanoid as a tree of bones, which is the same whatever its joints'
// own hierarchy, axes and units. It is measured in body space, which has the model's
// units: +X is its left, +Y is up, +Z is its front, and the floor is at 0.
// One goroutine uses it at a time, unless it has no mesh.
type Body struct {
	Rig      humanoid.Rig
	Neutral  *skeleton.Pose // It stands upright in this, with its feet flat on the floor.
	Evidence Evidence       // Where that pose came from.
	Doubts   []string       // What had to be guessed, each as what follows "it" in a sentence.
	Skinned  bool           // A mesh covers its legs, so its surface is known.

	Leg, Arm float32 // From hip to ankle and from shoulder to wrist, along the bones.
	Stature  float32 // A person's leg is about this long. A squat figure's is shorter.

	Bones       []Bone // Parents first.
	BoneOf      []int  // For each joint, or -1.
	Spine, Neck []int  // Their bones.
	Limbs       [4]Limb

	frame   mgl32.Quat // From body space to model space.
	floor   float32    // Its height in model space, along the body's up.
	surface *Surface
}

// A Bone is a joint of a body.
type Bone struct {
	Joint, Parent int
	Role          humanoid.Role
	At            mgl32.Vec3 // In the neutral pose.
	Direction     mgl32.Vec3 // The way that it points then, if it is in a limb or a finger; else zero.
	ToT           mgl32.Quat // Its turn in the T pose.
	Loose         bool       // Its joint does not hang from its parent's, and has to be carried along.

	aim   []int      // The joints in whose middle it ends.
	axes  mgl32.Quat // From its joint's space to body space, in the neutral pose.
	read  int        // The joint whose turn it has. That may be one below its own.
	below []int      // Itself and its descendants.
}

// The limbs, in the order of [Body.Limbs].
const (
	LeftLeg = iota
	RightLeg
	LeftArm
	RightArm
)

// A Limb is a leg or an arm.
type Limb struct {
	Upper, Lower, End int        // Bones. An arm may have no end, which is -1.
	Hinge             mgl32.Vec3 // A positive turn about this bends it, in the neutral pose.
	Heel, Ball        mgl32.Vec3 // The points that a foot or a hand pivots on, from its joint, in the neutral pose.
}

// onPose returns the bones of a pose that stands in some frame. It has no T pose and no surface yet.
func onPose(neutral *skeleton.Pose, rig humanoid.Rig, frame mgl32.Quat) *Body {
	b := &Body{Rig: rig, Neutral: neutral, frame: frame, BoneOf: slices.Repeat([]int{-1}, len(neutral.Locals))}
	f := figure{neutral, &rig}
	b.Leg = f.legLength()
	b.Stature = (b.Leg + f.trunk().Len()) / 1.6
	b.addBones()
	for _, arm := range b.Limbs[LeftArm:] {
		upper, lower := b.Bones[arm.Upper].Direction.Len(), b.Bones[arm.Lower].Direction.Len()
		b.Arm += (upper + cmp.Or(lower, upper)) / 2
	}
	return b
}

// Bone returns the index of a role's bone, or -1.
func (b *Body) Bone(role humanoid.Role) int {
	if role == NoRole || b.Rig[role] < 0 {
		return -1
	}
	return b.BoneOf[b.Rig[role]]
}

// Add makes a joint a bone, and returns it or, if there is no such joint, its parent.
// Postures that were made before do not fit the body afterwards.
func (b *Body) Add(joint, parent int) int {
	if joint < 0 || b.BoneOf[joint] >= 0 {
		return parent
	}
	bone := Bone{Joint: joint, Parent: parent, Role: humanoid.Role(slices.Index(b.Rig[:], joint)), ToT: mgl32.QuatIdent(), read: joint}
	bone.At, bone.axes = b.place(b.Neutral, joint), b.axesOf(b.Neutral, joint)
	if parent >= 0 {
		bone.ToT = b.Bones[parent].ToT
	}
	added := len(b.Bones)
	b.BoneOf[joint], b.Bones = added, append(b.Bones, bone)
	for i := added; i >= 0; i = b.Bones[i].Parent {
		b.Bones[i].below = append(b.Bones[i].below, added)
	}
	return added
}

func (b *Body) place(pose *skeleton.Pose, joint int) mgl32.Vec3 {
	return b.frame.Conjugate().Rotate(space.Position(pose.Matrices[joint])).Sub(mgl32.Vec3{0, b.floor, 0})
}

func (b *Body) axesOf(pose *skeleton.Pose, joint int) mgl32.Quat {
	return b.frame.Conjugate().Mul(space.Rotation(pose.Matrices[joint]))
}

// Owner returns the bone that a joint is, or hangs from, or -1.
func (b *Body) Owner(joint int) int {
	for ; joint >= 0; joint = b.Neutral.Model().Skeleton.Joints[joint].Parent {
		if b.BoneOf[joint] >= 0 {
			return b.BoneOf[joint]
		}
	}
	return -1
}

func (b *Body) addBones() {
	s := b.Neutral.Model().Skeleton
	b.Add(b.Rig[humanoid.Root], -1)
	hips := b.Add(b.Rig[humanoid.Hips], -1)
	spine, neck := b.Rig.Trunk(s)
	chest := hips
	for _, j := range spine {
		chest = b.Add(j, chest)
		b.Spine = append(b.Spine, chest)
	}
	top := chest
	for _, j := range neck {
		top = b.Add(j, top)
		b.Neck = append(b.Neck, top)
	}
	b.Add(b.Rig[humanoid.Head], top)
	for _, side := range humanoid.Sides {
		foot := b.addChain(side, hips, humanoid.UpperLeg, humanoid.LowerLeg, humanoid.Foot)
		b.Add(b.Rig[side.Of(humanoid.Toes)], foot)
		shoulder := b.Add(b.Rig[side.Of(humanoid.Shoulder)], chest)
		b.addHand(side, b.addChain(side, shoulder, humanoid.UpperArm, humanoid.LowerArm, humanoid.Hand))
		of := func(part humanoid.Part) int { return b.Bone(side.Of(part)) }
		b.Limbs[LeftLeg+side] = Limb{Upper: of(humanoid.UpperLeg), Lower: of(humanoid.LowerLeg), End: foot}
		b.Limbs[LeftArm+side] = Limb{Upper: of(humanoid.UpperArm), Lower: of(humanoid.LowerArm), End: of(humanoid.Hand)}
	}
	for i, bone := range b.Bones {
		b.Bones[i].Loose = bone.Parent < 0 || b.Owner(s.Joints[bone.Joint].Parent) != bone.Parent
		b.Bones[i].Direction = b.Direction(b.Neutral, i)
	}
}

// addChain adds those of three parts that exist, each aimed at the next, and returns the last.
func (b *Body) addChain(side humanoid.Side, parent int, parts ...humanoid.Part) int {
	for i, part := range parts {
		joint := b.Rig[side.Of(part)]
		parent = b.Add(joint, parent)
		if joint < 0 || i == len(parts)-1 {
			continue
		}
		b.Bones[parent].aim = []int{b.Rig[side.Of(parts[i+1])]}
		if b.Bones[parent].aim[0] < 0 {
			b.Bones[parent].aim = children(b.Neutral.Model(), joint)
		}
	}
	return parent
}

// addHand adds the fingers to the last bone of an arm.
func (b *Body) addHand(side humanoid.Side, hand int) {
	model := b.Neutral.Model()
	for finger := range humanoid.Fingers {
		last := b.addChain(side, hand, humanoid.Finger(finger, 0), humanoid.Finger(finger, 1), humanoid.Finger(finger, 2))
		if last != hand {
			b.Bones[last].aim = children(model, b.Bones[last].Joint)
		}
	}
	if hand != b.Bone(side.Of(humanoid.Hand)) {
		return
	}
	if knuckle := b.Rig[side.Of(humanoid.Finger(2, 0))]; knuckle >= 0 {
		b.Bones[hand].aim = []int{knuckle}
	}
	// Where a wrist carries one joint that is the hand, the two bend as one.
	if below := children(model, b.Bones[hand].Joint); len(below) == 1 && b.BoneOf[below[0]] < 0 && humanoid.IsHand(model.Skeleton.Joints[below[0]].Name) {
		b.Bones[hand].read = below[0]
	}
}

// Direction returns the way that a bone points in a pose, or zero if that is unknown.
func (b *Body) Direction(pose *skeleton.Pose, bone int) (sum mgl32.Vec3) {
	aim := b.Bones[bone].aim
	for _, j := range aim {
		sum = sum.Add(space.Position(pose.Matrices[j]).Sub(space.Position(pose.Matrices[b.Bones[bone].Joint])))
	}
	if sum.Len() < 1e-3*b.Leg || len(aim) == 0 {
		return mgl32.Vec3{}
	}
	return b.frame.Conjugate().Rotate(sum.Mul(1 / float32(len(aim))))
}

// Reads returns the last joint that a bone takes its turn from. All above that count towards it.
func (b *Body) Reads(bone int) int { return b.Bones[bone].read }

// Frame returns the matrix from body space to model space.
func (b *Body) Frame() mgl32.Mat4 { return b.frame.Mat4().Mul4(mgl32.Translate3D(0, b.floor, 0)) }
