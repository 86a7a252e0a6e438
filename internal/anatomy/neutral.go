package anatomy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Evidence is where a body's neutral pose came from.
type Evidence string

// The kinds of evidence, from the strongest.
const (
	FromReference Evidence = "reference"
	FromBind      Evidence = "bind pose"
	FromRest      Evidence = "rest pose"
	FromMotion    Evidence = "motion"
)

// ErrNotUpright is the error for a rig with every needed role, but no pose in which it stands as a person does.
var ErrNotUpright = errors.New("it has arms and legs, but does not stand upright")

// leastUpright is the cosine of the greatest angle between the trunk and the legs of a body that stands.
const leastUpright = 0.35

// Hints are what a caller knows about a body, beyond its model.
type Hints struct {
	Reference *skeleton.Pose   // A pose of the model that stands upright, or nil.
	Clips     []*skeleton.Clip // All that there are for its skeleton. Nil means the model's.
}

// NewBody fails unless the rig is a whole humanoid.
//
// No pose of a file is trusted for what it is called. A bind pose counts if a mesh covers
// the legs, and a rest pose if it is upright and symmetrical. Otherwise the clips tell.
func NewBody(model *skeleton.Model, rig humanoid.Rig, hints Hints) (*Body, error) {
	if missing := rig.Missing(); len(missing) > 0 {
		return nil, fmt.Errorf("no joint was matched to %s", strings.Join(missing, ", "))
	}
	if err := rig.Clash(model.Skeleton); err != nil {
		return nil, err
	}
	rest := figure{space.RestPose(model), &rig}
	if !(rest.legLength() > 0) {
		return nil, errors.New("its legs have no length")
	}
	if hints.Clips == nil {
		hints.Clips = model.Clips
	}
	skinned := coversLegs(model, rig)
	var b *Body
	var err error
	switch {
	case hints.Reference != nil:
		b, err = fromReference(figure{hints.Reference, &rig}, skinned, hints.Clips)
	case skinned:
		b, err = fromBind(rest)
	default:
		b, err = fromRestOrMotion(rest, hints.Clips)
	}
	if err != nil {
		return nil, err
	}
	b.Skinned = skinned
	b.straighten([4]mgl32.Vec3{})
	b.straighten(b.bentHinges())
	b.addSurface(rest.Pose)
	return b, nil
}

// coversLegs reports whether both shins move vertices. A clip file may carry only a face.
func coversLegs(model *skeleton.Model, rig humanoid.Rig) bool {
	covered := space.Deformers(model)
	for j, joint := range slices.Backward(model.Skeleton.Joints) {
		if covered[j] && joint.Parent >= 0 {
			covered[joint.Parent] = true
		}
	}
	return covered[rig[humanoid.Left.Of(humanoid.LowerLeg)]] && covered[rig[humanoid.Right.Of(humanoid.LowerLeg)]]
}

// frame returns the axes nearest to those that an upright figure stands in.
func (f figure) frame() (mgl32.Quat, error) {
	if !(f.upright() > leastUpright) {
		return mgl32.Quat{}, ErrNotUpright
	}
	up := space.NearestAxis(f.middle(humanoid.UpperArm).Sub(f.middle(humanoid.Foot)))
	across := space.Reject(f.across(humanoid.UpperLeg).Add(f.across(humanoid.UpperArm)), up)
	if across.LenSqr() == 0 {
		return mgl32.Quat{}, errors.New("its left and right limbs are in the same place")
	}
	return space.Basis(space.NearestAxis(across), up), nil
}

func fromBind(rest figure) (*Body, error) {
	stands, evidence := figure{BindPose(rest.Model()), rest.rig}, FromBind
	frame, err := stands.frame()
	// Inverse binds in another space than the scene's lay the body on its back or its head.
	restFrame, restErr := rest.frame()
	if restErr == nil && (err != nil || frame.Rotate(space.Up)[1] < 0.5 && restFrame.Rotate(space.Up)[1] > 0.5) {
		if err == nil {
			stands.Pose = onPose(stands.Pose, *rest.rig, frame).restood(restFrame, rest.middle(humanoid.UpperLeg))
		} else {
			stands, evidence = rest, FromRest
		}
		frame, err = restFrame, nil
	}
	if err != nil {
		return nil, err
	}
	b := onPose(stands.Pose, *rest.rig, frame)
	b.Evidence = evidence
	if evidence == FromRest {
		b.doubt("does not stand upright in its bind pose, so its rest pose is taken for the neutral one")
	}
	return b, nil
}

func fromReference(reference figure, skinned bool, clips []*skeleton.Clip) (*Body, error) {
	frame, err := reference.frame()
	if err != nil {
		return nil, fmt.Errorf("in the reference pose, %w", err)
	}
	b := onPose(reference.Pose, *reference.rig, frame)
	// A frame of a clip may be anywhere, and face any way. The file's own front and floor are kept.
	own := figure{space.RestPose(reference.Model()), reference.rig}
	ownFrame, err := own.frame()
	if err != nil || !skinned && !own.isNeutral() {
		ownFrame = mgl32.QuatIdent()
	}
	if !skinned {
		ownFrame = sampleMotion(own, clips).upend(ownFrame)
	}
	p := b.Standing()
	b.Rotate(p, b.Bone(humanoid.Hips), b.facing(p))
	b = b.stood(p, ownFrame)
	b.Evidence = FromReference
	return b, nil
}

func fromRestOrMotion(rest figure, clips []*skeleton.Clip) (*Body, error) {
	if !rest.isNeutral() {
		return sampleMotion(rest, clips).guessBody()
	}
	frame, err := rest.frame()
	if err != nil {
		return nil, err
	}
	b := onPose(rest.Pose, *rest.rig, frame)
	if ankles := b.Ankles(b.Standing())[1]; mgl32.Abs(ankles) > b.Leg/2 || frame.Rotate(space.Up)[1] < 0.5 {
		b = sampleMotion(rest, clips).correct(b) // A capture's zero pose hangs from the origin, and says little of its feet and its up.
	}
	b.Evidence = FromRest
	return b, nil
}

// isNeutral reports whether a pose was made to be one: upright along an axis, symmetrical, with straight knees and shoulders apart.
func (f figure) isNeutral() bool {
	frame, err := f.frame()
	if err != nil {
		return false
	}
	within := func(a, b mgl32.Vec3, degrees float32) bool { return space.Between(a, b) < degrees*space.Degree }
	left, up := frame.Rotate(space.Left), frame.Rotate(space.Up)
	neutral := within(f.trunk(), up, 20) && within(f.across(humanoid.UpperLeg), left, 6) && within(f.across(humanoid.UpperArm), left, 6)
	for _, bone := range [][2]humanoid.Part{{humanoid.UpperLeg, humanoid.LowerLeg}, {humanoid.LowerLeg, humanoid.Foot}, {humanoid.UpperArm, humanoid.LowerArm}} {
		right := f.bone(humanoid.Right, bone[0], bone[1])
		neutral = neutral && within(f.bone(humanoid.Left, bone[0], bone[1]), right.Sub(left.Mul(2*right.Dot(left))), 5)
	}
	for _, side := range humanoid.Sides {
		thigh := f.bone(side, humanoid.UpperLeg, humanoid.LowerLeg)
		neutral = neutral && within(thigh, up.Mul(-1), 30) && within(thigh, f.bone(side, humanoid.LowerLeg, humanoid.Foot), 25)
		neutral = neutral && f.toeward(side).Dot(up) > -0.9 && f.bone(side, humanoid.UpperArm, humanoid.LowerArm).Dot(up) < 0.1*f.legLength()
		if f.rig[side.Of(humanoid.Shoulder)] >= 0 {
			neutral = neutral && within(f.bone(side, humanoid.Shoulder, humanoid.UpperArm), left.Mul(side.Sign()), 70)
		}
	}
	return neutral
}

// restood returns the neutral pose turned into another frame, with its pelvis at a point of model space.
func (b *Body) restood(frame mgl32.Quat, pelvis mgl32.Vec3) *skeleton.Pose {
	return b.posed(b.Standing(), frame, pelvis)
}

// posed returns a posture as a new pose in some frame, with its pelvis at a point of model space.
func (b *Body) posed(p Posture, frame mgl32.Quat, pelvis mgl32.Vec3) *skeleton.Pose {
	p = slices.Clone(p)
	b.Rotate(p, b.Bone(humanoid.Hips), b.frame.Conjugate().Mul(frame))
	b.Shift(p, b.frame.Conjugate().Rotate(pelvis).Sub(mgl32.Vec3{0, b.floor, 0}).Sub(b.Pelvis(p)))
	pose := b.Neutral.Clone(0)
	b.Apply(pose, p)
	return pose
}

// stood returns the body whose neutral pose is a posture of this one, standing on the origin of some frame.
func (b *Body) stood(p Posture, frame mgl32.Quat) *Body {
	pose := b.posed(p, frame, mgl32.Vec3{})
	dangling := onPose(pose, b.Rig, frame)
	dangling.Skinned = coversLegs(pose.Model(), b.Rig)
	pose = dangling.restood(frame, frame.Rotate(mgl32.Vec3{0, -dangling.soleHeight(), 0}))
	result := onPose(pose, b.Rig, frame)
	result.Doubts = b.Doubts
	return result
}

func (b *Body) doubt(what string) { b.Doubts = append(b.Doubts, what) }

// Adopt returns a model's pose that has the rotations of a pose of another model, if
// the two have the same joints with the same axes. Their sizes may differ.
func Adopt(model *skeleton.Model, rig humanoid.Rig, other *skeleton.Pose) (*skeleton.Pose, bool) {
	if other.Model().Skeleton == model.Skeleton {
		pose := space.RestPose(model)
		copy(pose.Locals, other.Locals)
		pose.Compose()
		return pose, true
	}
	pose, match := space.RestPose(model), model.Skeleton.Match(other.Model().Skeleton).Joints
	var theirs humanoid.Rig
	for role, j := range rig {
		theirs[role] = -1
		if j >= 0 {
			theirs[role] = match[j]
		}
	}
	if len(theirs.Missing()) > 0 {
		return nil, false
	}
	from, to := onPose(other, theirs, mgl32.QuatIdent()), onPose(pose.Clone(0), rig, mgl32.QuatIdent())
	p := to.Standing()
	for i, bone := range to.Bones {
		switch namesake := match[bone.Joint]; {
		case bone.Role == humanoid.Root:
		case namesake >= 0:
			p[i].Turn = from.axesOf(other, namesake).Mul(bone.axes.Conjugate())
		case bone.Parent >= 0:
			p[i].Turn = p[bone.Parent].Turn
		}
	}
	for l, limb := range to.Limbs {
		const sameAxes = 10 * space.Degree
		if space.Between(p[limb.Upper].Turn.Rotate(to.Bones[limb.Upper].Direction), from.Bones[from.Limbs[l].Upper].Direction) > sameAxes {
			return nil, false
		}
	}
	// Joints between the bones, such as CMU's LHipJoint, carry those below them.
	for j, namesake := range match {
		if namesake >= 0 && to.BoneOf[j] < 0 && to.Owner(j) >= to.Bone(humanoid.Hips) {
			to.Neutral.Locals[j].Rotation = other.Locals[namesake].Rotation
		}
	}
	to.Arrange(p)
	to.Apply(pose, p)
	return pose, true
}
