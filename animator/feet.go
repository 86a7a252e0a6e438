package animator

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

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
	// takes out the sliding and sinking that blends leave. Only this depends on earlier frames.
	Toes []int

	// Ground returns the height and the normal of the ground at or near a point of
	// the world, or false if there is none. The stacks of a crowd call it at the same time.
	Ground func(point mgl32.Vec3) (height float32, normal mgl32.Vec3, ok bool)

	// MaxStep is how far up or down a foot follows the ground, in model space. 0 means half the leg's length.
	MaxStep float32
	// MaxTilt is how far it tilts, in radians. 0 means 45 degrees.
	MaxTilt float32
	Weight  float32 // From 0, which changes nothing, to 1.
}

// A foothold is where an ankle should be, in model space.
type foothold struct {
	ankle  posemath.Affine
	length float32 // The leg's.
	rise   float32 // The ground's, over the clips' floor.
	limit  float32 // The most that the pelvis can rise with the ankle still in reach.
}

func (c *Feet) check(p *Pose) error {
	switch {
	case c == nil:
		return errNil
	case c.Ground == nil || len(c.Legs) == 0:
		return errors.New("it needs a Ground function and at least one leg")
	case !(c.MaxStep >= 0 && c.MaxTilt >= 0):
		return errors.New("MaxStep and MaxTilt must be numbers from 0")
	case c.Toes != nil && len(c.Toes) != len(c.Legs):
		return errors.New("it needs one of Toes for each of Legs, or none")
	}
	err := checkWeight(c.Weight)
	for i := range c.Legs {
		err = cmp.Or(err, p.checkChain(c.Pelvis, c.Legs[i].Upper), c.Legs[i].check(p))
		if c.Toes != nil {
			err = cmp.Or(err, p.checkChain(c.Legs[i].Tip, c.Toes[i]))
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
	p.footholds = p.footholds[:0]
	lowest, highest, limit := float32(math.MaxFloat32), float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for i := range c.Legs {
		p.footholds = append(p.footholds, foothold{})
		hold := &p.footholds[i]
		if err := c.place(p, i, hold); err != nil {
			return err
		}
		lowest, highest, limit = min(lowest, hold.rise), max(highest, hold.rise), min(limit, hold.limit)
	}
	// The pelvis stays where the game put it, unless all the feet are above that floor or all below it.
	raise(p, c.Pelvis, min(mgl32.Clamp(0, lowest, highest), limit))
	for i := range c.Legs {
		ankle := &p.footholds[i].ankle
		c.Legs[i].reach(p, ankle.Origin.Array(), mgl32.Vec3{}, 1)
		orient(p, c.Legs[i].Tip, ankle)
	}
	return nil
}

// place finds one leg's foothold, with its toe pinned if there are Toes.
func (c *Feet) place(p *Pose, leg int, hold *foothold) error {
	err := c.fit(p, &c.Legs[leg], posemath.Vec3{}, hold)
	if err != nil || c.Toes == nil {
		return err
	}
	shift := pinShift(p, c.Legs[leg].Tip, c.Toes[leg], hold)
	if shift == (posemath.Vec3{}) {
		return nil
	}
	return c.fit(p, &c.Legs[leg], shift.Times(c.Weight), hold)
}

// fit fits a foot to the ground, after a shift.
func (c *Feet) fit(p *Pose, leg *Limb, shift posemath.Vec3, hold *foothold) error {
	*hold = foothold{ankle: *p.matrix(leg.Tip)}
	hip, knee, ankle := p.matrix(leg.Upper).Origin, p.matrix(leg.Lower).Origin, hold.ankle.Origin
	hold.length = knee.Sub(hip).Len() + ankle.Sub(knee).Len()
	// A knee that is pulled quite straight snaps, so it straightens that far only where the clip has it so.
	const straightest = 0.98
	reach := max(straightest*hold.length, ankle.Sub(hip).Len())
	ankle = ankle.Add(shift)
	hold.ankle.Origin = ankle
	under := p.input.Placement.Point(posemath.Vec3{X: ankle.X, Z: ankle.Z})
	if height, normal, ok := c.Ground(under.Array()); ok {
		under.Y = height
		if !under.Add(posemath.FromVec3(normal)).Finite() {
			return errors.New("the Ground function gave a number that is NaN or infinite")
		}
		step := cmp.Or(c.MaxStep, hold.length/2)
		hold.rise = c.Weight * mgl32.Clamp(p.fromWorld(under).Y, -step, step)
		// Turning about the ground under the ankle, not the ankle, keeps a rolling heel and toe in their places.
		ground := posemath.Transform{
			Translation: posemath.Vec3{X: ankle.X, Y: hold.rise, Z: ankle.Z},
			Rotation:    c.tilt(p.input.Placement.Transposed(posemath.FromVec3(normal))), Scale: posemath.Vec3{X: 1, Y: 1, Z: 1},
		}
		hold.ankle.Origin = posemath.Vec3{Y: ankle.Y}
		tilted := ground.Matrix()
		hold.ankle = tilted.Mul(&hold.ankle)
	}
	span := hold.ankle.Origin.Sub(hip)
	hold.limit = span.Y + posemath.Sqrt(max(0, reach*reach-span.X*span.X-span.Z*span.Z))
	return nil
}

// tilt returns the turn from up towards a normal in model space, at any length.
func (c *Feet) tilt(normal posemath.Vec3) posemath.Quat {
	size, lean := normal.Len(), posemath.Sqrt(normal.X*normal.X+normal.Z*normal.Z)
	if !(lean > 1e-6*size) {
		return posemath.Quat{W: 1}
	}
	most := cmp.Or(c.MaxTilt, math.Pi/4)
	if c.Weight == 1 && normal.Y > 0 && lean <= most*normal.Y { // An angle is less than its tangent.
		return posemath.Quat{X: normal.Z / size, Z: -normal.X / size, W: 1 + normal.Y/size}
	}
	angle := min(math.Atan2(float64(lean), float64(normal.Y)), float64(most))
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
