package animator

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/posemath"
)

// Feet fits clips that were made on a level floor, at a height of 0 in model
// space, to the game's ground. Each foot keeps its height above what is under
// it and tilts with that, and the pelvis moves as far as the legs need.
type Feet struct {
	Pelvis int
	Legs   []Limb // Each hangs from the pelvis, and has an ankle as its Tip.

	// Toes, unless nil, has for each leg the joint at the ball of its foot. While
	// the clips have that on the floor it is pinned to its place in the world, which
	// takes out the sliding and sinking that blends leave. A foot with no such joint may give its ankle.
	// A [sinew.Character.Teleport] lets the pins go.
	Toes []int
	// ContactsFrom, unless nil, is the character's animator. While that matches motion,
	// its data says when the toes are on the floor; see [Animator.NewFeet].
	ContactsFrom *Animator

	// Ground returns the height and the normal of the ground at or near a point of
	// the world, or false if there is none. The stacks of a crowd call it at the same time.
	Ground func(point mgl32.Vec3) (height float32, normal mgl32.Vec3, ok bool)

	// MaxStep is how far up or down a foot follows the ground, in model space. 0 means half the leg's length.
	MaxStep float32
	// MaxTilt is how far it tilts, in radians. 0 means 45 degrees.
	MaxTilt float32
	Weight  float32 // From 0, which changes nothing, to 1.

	// Smoothing, for stairs and broken ground, is about how many seconds a foot takes over a step up or down: 0.12 suits
	// a person. The pelvis takes twice that, also if the character's placement jumps, and a swinging foot looks that
	// far ahead to clear the next step. Slopes and lifts are followed with no lag. With 0, every foot is on the ground at once.
	Smoothing float32
}

const defaultTilt = math.Pi / 4

// A foothold is where an ankle should be, in model space.
type foothold struct {
	ankle  posemath.Affine
	length float32 // The leg's.
	rise   float32 // The ground's, over the clips' floor.
	limit  float32 // The most that the pelvis can rise with the ankle still in reach.
}

func (c *Feet) checkNumbers() error {
	switch {
	case c == nil:
		return errNil
	case c.Ground == nil || len(c.Legs) == 0:
		return errors.New("it needs a Ground function and at least one leg")
	case !(c.MaxStep >= 0 && c.MaxTilt >= 0):
		return errors.New("MaxStep and MaxTilt must be numbers from 0")
	case !(c.Smoothing == 0 || c.Smoothing >= 1e-6 && c.Smoothing <= 1e6):
		return fmt.Errorf("the smoothing is %v, but must be a time in seconds, or 0", c.Smoothing)
	case c.Toes != nil && len(c.Toes) != len(c.Legs):
		return errors.New("it needs one of Toes for each of Legs, or none")
	}
	for i := range c.Legs {
		if err := checkVectors(&c.Legs[i].Hinge, &c.Legs[i].Hinge); err != nil {
			return err
		}
	}
	return checkWeight(c.Weight)
}

func (c *Feet) check(p *Pose) error {
	err := c.checkNumbers()
	for i := 0; err == nil && i < len(c.Legs); i++ {
		leg := &c.Legs[i]
		err = checkChain(p.input.Skeleton, c.Pelvis, leg.Upper, leg.Lower, leg.Tip)
		if err == nil && c.Toes != nil && c.Toes[i] != leg.Tip { // A foot with no toe is pinned by its ankle.
			err = checkChain(p.input.Skeleton, leg.Tip, c.Toes[i])
		}
	}
	return err
}

func (c *Feet) solve(p *Pose) error {
	if err := c.check(p); err != nil || c.Weight == 0 {
		return err
	}
	p.Take(c.Pelvis)
	for i := range c.Legs {
		p.Take(c.Legs[i].Upper, c.Legs[i].Lower, c.Legs[i].Tip)
	}
	if c.Smoothing > 0 {
		if err := c.findFootings(p, func(joint int) posemath.Vec3 { return p.matrix(joint).Origin }); err != nil {
			return err
		}
	}
	p.footholds = p.footholds[:0]
	pelvis := newPelvisRange()
	for i := range c.Legs {
		p.footholds = append(p.footholds, foothold{})
		hold := &p.footholds[i]
		if err := c.place(p, i, hold); err != nil {
			return err
		}
		pelvis.add(hold.rise, hold.limit)
	}
	rise := pelvis.rise()
	if c.Smoothing > 0 {
		rise = c.smoothPelvis(p, p.matrix(c.Pelvis).Origin, pelvis.limit)
	}
	raise(p, c.Pelvis, rise)
	for i := range c.Legs {
		ankle := &p.footholds[i].ankle
		if c.Smoothing > 0 {
			ankle.Origin.Y = rise + p.footings[i].ankleHeight(ankle.Origin.Y, rise, p.footholds[i].limit)
		}
		c.Legs[i].reach(p, ankle.Origin.Array(), mgl32.Vec3{}, 1)
		orient(p, c.Legs[i].Tip, ankle)
	}
	return nil
}

// A pelvisRange gathers what the feet need of the pelvis.
type pelvisRange struct{ lowest, highest, limit float32 }

func newPelvisRange() pelvisRange {
	return pelvisRange{math.MaxFloat32, -math.MaxFloat32, math.MaxFloat32}
}

func (r *pelvisRange) add(rise, limit float32) {
	r.lowest, r.highest, r.limit = min(r.lowest, rise), max(r.highest, rise), min(r.limit, limit)
}

// rise leaves the pelvis where the game put it, unless all the feet are above that floor or all below it, or one is out of reach.
func (r *pelvisRange) rise() float32 { return min(mgl32.Clamp(0, r.lowest, r.highest), r.limit) }

// place finds one leg's foothold, with its toe pinned if there are Toes.
func (c *Feet) place(p *Pose, leg int, hold *foothold) error {
	err := c.fit(p, leg, posemath.Vec3{}, hold)
	if err != nil || c.Toes == nil {
		return err
	}
	toAnkle, ok := p.matrix(c.Legs[leg].Tip).Inverse()
	if !ok {
		return nil
	}
	inClip := p.matrix(c.Toes[leg]).Origin
	shift := pinShift(p, c.ContactsFrom, c.Toes[leg], inClip, hold.ankle.Point(toAnkle.Point(inClip)), hold.length)
	if shift == (posemath.Vec3{}) {
		return nil
	}
	return c.fit(p, leg, shift.Times(c.Weight), hold)
}

// groundUnder returns the ground for a leg's ankle at a point, as probe does. With Smoothing, its footing must have been found.
func (c *Feet) groundUnder(p *Pose, leg int, point posemath.Vec3) (rise float32, normal posemath.Vec3, err error) {
	if c.Smoothing > 0 {
		ground := &p.footings[leg].ground
		return ground.heightAt(point), ground.normal, nil
	}
	rise, normal, _, err = c.probe(p, point)
	return rise, normal, err
}

// probe returns the height and the normal of the ground under a point, all in model space. Where there is none, it is the clips' floor.
func (c *Feet) probe(p *Pose, point posemath.Vec3) (rise float32, normal posemath.Vec3, found bool, err error) {
	placement := &p.input.Placement
	under := placement.Point(posemath.Vec3{X: point.X, Z: point.Z})
	height, up, ok := c.Ground(under.Array())
	under.Y, normal = height, posemath.FromVec3(up)
	switch {
	case !ok:
		return 0, posemath.Vec3{Y: 1}, false, nil
	case !under.Add(normal).Finite():
		return 0, normal, false, errors.New("the Ground function gave a number that is NaN or infinite")
	}
	return p.fromWorld(under).Y, placement.Transposed(normal), true, nil
}

// fit fits a foot to the ground, after a shift.
func (c *Feet) fit(p *Pose, index int, shift posemath.Vec3, hold *foothold) error {
	leg := &c.Legs[index]
	foot := *p.matrix(leg.Tip)
	hip, knee, ankle := p.matrix(leg.Upper).Origin, p.matrix(leg.Lower).Origin, foot.Origin
	hold.length = knee.Sub(hip).Len() + ankle.Sub(knee).Len()
	reach := max(kernel.Straightest*hold.length, ankle.Sub(hip).Len()) // The clip may have it straighter.
	ankle = ankle.Add(shift)
	rise, normal, err := c.groundUnder(p, index, ankle)
	step := cmp.Or(c.MaxStep, hold.length/2)
	hold.rise = c.Weight * mgl32.Clamp(rise, -step, step)
	// Turning about the ground under the ankle, not the ankle, keeps a rolling heel and toe in their places.
	ground := posemath.Transform{Translation: posemath.Vec3{X: ankle.X, Y: hold.rise, Z: ankle.Z}, Rotation: c.tilt(normal), Scale: posemath.Vec3{X: 1, Y: 1, Z: 1}}
	foot.Origin = posemath.Vec3{Y: ankle.Y}
	tilted := ground.Matrix()
	hold.ankle = tilted.Mul(&foot)
	span := hold.ankle.Origin.Sub(hip)
	hold.limit = span.Y + posemath.Sqrt(max(0, reach*reach-span.X*span.X-span.Z*span.Z))
	return err
}

// tilt returns the turn from up towards a normal in model space.
func (c *Feet) tilt(normal posemath.Vec3) posemath.Quat {
	lean := posemath.Sqrt(normal.X*normal.X + normal.Z*normal.Z)
	if lean == 0 {
		return posemath.Quat{W: 1}
	}
	angle := min(math.Atan2(float64(lean), float64(normal.Y)), float64(cmp.Or(c.MaxTilt, defaultTilt)))
	sin, cos := math.Sincos(float64(c.Weight) * angle / 2)
	return posemath.Quat{X: float32(sin) * normal.Z / lean, Z: -float32(sin) * normal.X / lean, W: float32(cos)}
}

// raise moves a joint up in model space.
func raise(p *Pose, joint int, by float32) {
	if toParent, ok := p.parentMatrix(joint).Inverse(); ok {
		local := p.Local(joint)
		local.Translation = local.Translation.Add(toParent.Y.Times(by).Array())
		p.SetLocal(joint, local)
	}
}

// orient turns a joint so that it has the axes of a matrix in model space.
func orient(p *Pose, joint int, axes *posemath.Affine) {
	toParent, ok := p.parentMatrix(joint).Inverse()
	if !ok {
		return
	}
	scale := p.Local(joint).Scale
	rotation := posemath.Rotation(toParent.Direction(axes.X.Times(scale[0])), toParent.Direction(axes.Y.Times(scale[1])), toParent.Direction(axes.Z.Times(scale[2])))
	if rotation.Dot(rotation) > 0 { // It is NaN for a joint of no size.
		p.SetRotation(joint, rotation.Quat())
	}
}
