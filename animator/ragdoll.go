package animator

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// Ragdoll gives some joints the places in the world that the game's physics has for them. Other joints
// keep their poses, and go with their parents. [Ragdoll.Capture] hands over to the physics, and [Ragdoll.Fit] helps to get up.
type Ragdoll struct {
	Joints []int         // In any order.
	Bodies []RagdollBody // One for each joint.
	// Weight is from 0, which changes nothing, to 1. In between, each joint is blended
	// in its parent's space with the pose that came before, so limbs stay whole.
	Weight float32
}

// A RagdollBody is a joint in the world, as a physics library sees it. It has no scale.
type RagdollBody struct {
	Position mgl32.Vec3
	// Rotation has the joint's Y and Z axes. The X axis of a mirrored joint is the opposite of its own.
	Rotation       mgl32.Quat
	sinew.Velocity // Of the joint's origin. Only Capture uses it.
}

// Capture sets Bodies to the joints as they were last drawn, with their velocities. For those,
// [sinew.Character.TrackVelocities] must have been on for a frame. It allocates only if Bodies has no room.
func (c *Ragdoll) Capture(character sinew.Character) error {
	if err := c.checkJoints(character); err != nil {
		return fmt.Errorf("animator: Capture: %w", err)
	}
	c.Bodies = slices.Grow(c.Bodies[:0], len(c.Joints))[:len(c.Joints)]
	var velocity [1]sinew.Velocity
	for i, joint := range c.Joints {
		c.Bodies[i] = bodyOf(character.Joint(joint))
		c.Bodies[i].Velocity = character.Velocities(velocity[:0], c.Joints[i:i+1])[0]
	}
	return nil
}

func bodyOf(matrix mgl32.Mat4) RagdollBody {
	m := posemath.FromMat4(&matrix)
	rotation, ok := rotationOf(m.Y, m.Z)
	if !ok {
		rotation = posemath.Quat{W: 1}
	}
	return RagdollBody{Position: m.Origin.Array(), Rotation: rotation.Unit().Quat()}
}

func (c *Ragdoll) checkJoints(character sinew.Character) error {
	switch {
	case c == nil:
		return errNil
	case !character.Alive():
		return fmt.Errorf("the character: %w", sinew.ErrStale)
	}
	count := len(character.Rig().Model().Skeleton.Joints)
	for i, joint := range c.Joints {
		if uint(joint) >= uint(count) {
			return noJoint(joint)
		}
		if slices.Contains(c.Joints[:i], joint) {
			return fmt.Errorf("joint %d is listed twice", joint)
		}
	}
	return nil
}

func (c *Ragdoll) checkBodies() error {
	if len(c.Bodies) != len(c.Joints) {
		return fmt.Errorf("there are %d Joints and %d Bodies", len(c.Joints), len(c.Bodies))
	}
	for i := range c.Bodies {
		if body := &c.Bodies[i]; !posemath.FromVec3(body.Position).Finite() || !isRotation(body.Rotation) {
			return fmt.Errorf("body %d has a number that is not finite, or a rotation that is all zeros", i)
		}
	}
	return nil
}

func isRotation(rotation mgl32.Quat) bool {
	q := posemath.FromQuat(rotation)
	return q.Dot(q) > 1e-30 && q.Dot(q) < 1e30
}

// A ragdollJoint is one of a ragdoll's, with the transform that it had before.
type ragdollJoint struct {
	joint, body int
	before      posemath.Transform
}

func (c *Ragdoll) solve(p *Pose) error {
	if c == nil {
		return errNil
	}
	if err := checkWeight(c.Weight); err != nil || c.Weight == 0 {
		return err
	}
	if err := errors.Join(c.checkJoints(p.Character()), c.checkBodies()); err != nil {
		return err
	}
	p.ragdoll = p.ragdoll[:0]
	for i, joint := range c.Joints {
		p.ragdoll = append(p.ragdoll, ragdollJoint{joint, i, p.load(joint).local})
	}
	slices.SortFunc(p.ragdoll, func(a, b ragdollJoint) int { return a.joint - b.joint }) // Parents come first.
	for i := range p.ragdoll {
		c.Bodies[p.ragdoll[i].body].place(p, p.ragdoll[i].joint)
	}
	for i := 0; c.Weight < 1 && i < len(p.ragdoll); i++ {
		before, local := &p.ragdoll[i].before, &p.edit(p.ragdoll[i].joint).local
		local.Translation, local.Rotation = before.Translation.Lerp(local.Translation, c.Weight), partly(before.Rotation, local.Rotation, c.Weight)
	}
	return nil
}

// place leaves a joint as it is if that, or one above it, has no size.
func (body *RagdollBody) place(p *Pose, joint int) {
	toParent, ok := p.parentMatrix(joint).Inverse()
	q := posemath.FromQuat(body.Rotation).Unit()
	y, z := p.toModel.Direction(q.Rotate(posemath.Vec3{Y: 1})), p.toModel.Direction(q.Rotate(posemath.Vec3{Z: 1}))
	translation := toParent.Point(p.fromWorld(posemath.FromVec3(body.Position)))
	if rotation, sized := localRotation(&toParent, p.load(joint).local.Scale, y, z); ok && sized && translation.Finite() {
		local := &p.edit(joint).local
		local.Translation, local.Rotation = translation, rotation.Unit()
	}
}

// Fit returns the placement at which the first frame of a clip, such as one of getting up, lies most like the Bodies.
// It is the character's own, turned about Y and moved, with its origin at the height of the floor.
//
// The misfit is about how far each body then is from its joint, in the world's units: of several
// clips, as from the back and from the front, choose that with the least.
func (c *Ragdoll) Fit(character sinew.Character, clip *sinew.Clip, floor float32) (placement mgl32.Mat4, misfit float32, err error) {
	posed, err := c.bodiesIn(character, clip)
	if err == nil && !finite(floor) {
		err = errNotFinite
	}
	if err != nil {
		return mgl32.Ident4(), 0, fmt.Errorf("animator: Fit: %w", err)
	}
	from, fromCentre, size := spread(posed, 0)
	to, toCentre, _ := spread(c.Bodies, size)
	// This is the least-squares turn about one axis.
	var sin, cos float64
	for i, a := range from {
		sin, cos = sin+float64(a[2]*to[i][0]-a[0]*to[i][2]), cos+float64(a[0]*to[i][0]+a[2]*to[i][2])
	}
	turn := mgl32.Rotate3DY(float32(math.Atan2(sin, cos)))
	origin := toCentre.Sub(turn.Mul3x1(fromCentre))
	above := origin[1] - floor
	for i, a := range from {
		misfit += turn.Mul3x1(a).Sub(to[i]).LenSqr() / float32(len(from))
	}
	placement = turn.Mul3(character.Placement().Mat3()).Mat4()
	placement.SetCol(3, mgl32.Vec4{origin[0], floor, origin[2], 1})
	return placement, posemath.Sqrt(misfit + above*above), nil
}

// bodiesIn returns the bodies of a clip's first frame, on the character as it is turned and scaled, but at the origin.
func (c *Ragdoll) bodiesIn(character sinew.Character, clip *sinew.Clip) ([]RagdollBody, error) {
	if err := c.checkJoints(character); err != nil {
		return nil, err
	}
	if len(c.Joints) == 0 {
		return nil, errors.New("the ragdoll has no joints")
	}
	keys, err := clip.Source()
	if err = errors.Join(err, c.checkBodies()); err != nil {
		return nil, err
	}
	pose, axes := skeleton.NewPose(character.Rig().Model(), 0), character.Placement().Mat3().Mat4()
	pose.Sample(keys, 0)
	bodies := make([]RagdollBody, len(c.Joints))
	for i, joint := range c.Joints {
		bodies[i] = bodyOf(axes.Mul4(pose.Matrices[joint]))
	}
	return bodies, nil
}

// spread returns each body's place from the centre of them all, and two of its axes, which tell a back
// from a front. The axes have a length or, with 0, half that of the places, which it returns.
func spread(bodies []RagdollBody, length float32) (vectors []mgl32.Vec3, centre mgl32.Vec3, _ float32) {
	share := 1 / float32(len(bodies))
	for _, body := range bodies {
		centre = centre.Add(body.Position.Mul(share))
	}
	var square float32
	for _, body := range bodies {
		vectors = append(vectors, body.Position.Sub(centre))
		square += vectors[len(vectors)-1].LenSqr() * share
	}
	if length == 0 {
		length = max(posemath.Sqrt(square)/2, 1e-3)
	}
	for _, body := range bodies {
		q := body.Rotation.Normalize()
		vectors = append(vectors, q.Rotate(mgl32.Vec3{1: length}), q.Rotate(mgl32.Vec3{2: length}))
	}
	return vectors, centre, length
}
