package animator

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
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
	ankle  mgl32.Vec3
	axes   mgl32.Mat4
	length float32 // The leg's.
	rise   float32 // The ground's, over the clips' floor.
	limit  float32 // The most that the pelvis can rise with the ankle still in reach.
}

func (c *Feet) check(s *Stack) error {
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
		err = cmp.Or(err, s.checkChain(c.Pelvis, c.Legs[i].Upper), c.Legs[i].check(s))
		if c.Toes != nil {
			err = cmp.Or(err, s.checkChain(c.Legs[i].Tip, c.Toes[i]))
		}
	}
	return err
}

func (c *Feet) solve(s *Stack) error {
	if err := c.check(s); err != nil || c.Weight == 0 {
		return err
	}
	s.footholds = s.footholds[:0]
	lowest, highest, limit := float32(math.MaxFloat32), float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for i := range c.Legs {
		hold, err := c.foothold(s, &c.Legs[i], mgl32.Vec3{})
		if err == nil && c.Toes != nil {
			if shift := s.pin(c.Legs[i].Tip, c.Toes[i], &hold); shift != (mgl32.Vec3{}) {
				hold, err = c.foothold(s, &c.Legs[i], shift.Mul(c.Weight))
			}
		}
		if err != nil {
			return err
		}
		s.footholds = append(s.footholds, hold)
		lowest, highest, limit = min(lowest, hold.rise), max(highest, hold.rise), min(limit, hold.limit)
	}
	// The pelvis stays where the game put it, unless all the feet are above that floor or all below it.
	s.raise(c.Pelvis, min(mgl32.Clamp(0, lowest, highest), limit))
	for i := range c.Legs {
		c.Legs[i].reach(s, s.footholds[i].ankle, mgl32.Vec3{}, 1)
		s.orient(c.Legs[i].Tip, s.footholds[i].axes)
	}
	return nil
}

// foothold fits a foot to the ground, after a shift.
func (c *Feet) foothold(s *Stack, leg *Limb, shift mgl32.Vec3) (foothold, error) {
	hip, knee, ankle := s.position(leg.Upper), s.position(leg.Lower), s.position(leg.Tip)
	length, up := knee.Sub(hip).Len()+ankle.Sub(knee).Len(), mgl32.Vec3{0, 1, 0}
	// A knee that is pulled quite straight snaps, so it straightens that far only where the clip has it so.
	const straightest = 0.98
	reach := max(straightest*length, ankle.Sub(hip).Len())
	ankle = ankle.Add(shift)
	hold := foothold{ankle: ankle, axes: s.joint(leg.Tip).Matrix, length: length}
	under := s.world.Mul4x1(mgl32.Vec4{ankle[0], 0, ankle[2], 1})
	if height, normal, ok := c.Ground(under.Vec3()); ok {
		if !finite(height, normal[0], normal[1], normal[2]) {
			return hold, errors.New("the Ground function gave a number that is NaN or infinite")
		}
		under[1] = height
		step := cmp.Or(c.MaxStep, length/2)
		hold.rise = c.Weight * mgl32.Clamp(s.toModel.Mul4x1(under)[1], -step, step)
		// Turning about the ground under the ankle, not the ankle, keeps a rolling heel and toe in their places.
		tilt := c.tilt(s.world.Mat3().Transpose().Mul3x1(normal))
		hold.ankle = mgl32.Vec3{ankle[0], hold.rise, ankle[2]}.Add(tilt.Rotate(up.Mul(ankle[1])))
		hold.axes = tilt.Mat4().Mul4(hold.axes)
	}
	span := hold.ankle.Sub(hip)
	hold.limit = span[1] + float32(math.Sqrt(float64(max(0, reach*reach-span[0]*span[0]-span[2]*span[2]))))
	return hold, nil
}

// tilt returns the turn from up towards a normal in model space.
func (c *Feet) tilt(normal mgl32.Vec3) mgl32.Quat {
	lean := float32(math.Hypot(float64(normal[0]), float64(normal[2])))
	if !(lean > 1e-6*normal.Len()) {
		return mgl32.QuatIdent()
	}
	angle := min(float32(math.Atan2(float64(lean), float64(normal[1]))), cmp.Or(c.MaxTilt, math.Pi/4))
	return mgl32.QuatRotate(c.Weight*angle, mgl32.Vec3{normal[2] / lean, 0, -normal[0] / lean})
}

// toParent returns the matrix from model space to that of a joint's parent, if there is one.
func (s *Stack) toParent(joint int) (mgl32.Mat4, bool) {
	if parent := s.skeleton.Joints[joint].Parent; parent >= 0 {
		return skeleton.Inverse(s.joint(parent).Matrix)
	}
	return mgl32.Ident4(), true
}

// raise moves a joint up in model space.
func (s *Stack) raise(joint int, by float32) {
	if toParent, ok := s.toParent(joint); ok {
		local := s.edit(joint)
		local.Translation = local.Translation.Add(toParent.Col(1).Vec3().Mul(by))
	}
}

// orient turns a joint so that it has the axes of a matrix in model space.
func (s *Stack) orient(joint int, axes mgl32.Mat4) {
	if toParent, ok := s.toParent(joint); ok {
		scale := s.joint(joint).Local.Scale
		unscaled := toParent.Mul4(axes).Mul4(mgl32.Scale3D(1/scale[0], 1/scale[1], 1/scale[2]))
		if finite(unscaled[:]...) {
			s.edit(joint).Rotation = skeleton.Decompose(unscaled).Rotation
		}
	}
}
