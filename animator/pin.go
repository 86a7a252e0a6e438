package animator

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A pin holds the ball of a foot to a place in the world.
type pin struct {
	toe     int
	rest    float32    // The toe's height when standing.
	frame   int        // The last in which it was used.
	shift   mgl32.Vec3 // From where the clips have the foot, in model space.
	anchor  mgl32.Vec3 // In the world.
	planted bool
}

// These distances are shares of the leg's length.
const (
	plantedBelow = 0.01 // A toe that is less far above its standing height is planted.
	mostShift    = 0.25 // Beyond this the pin is dragged along,
	lostShift    = 1    // and beyond this the character has been teleported.

	releaseSeconds = 0.08 // In which a lifted foot gives up most of its shift.
)

// pin returns the shift that keeps a foot's toe where it was planted, and out of the floor.
func (s *Stack) pin(ankle, toe int, hold *foothold) mgl32.Vec3 {
	toAnkle, ok := skeleton.Inverse(s.joint(ankle).Matrix)
	if !ok {
		return mgl32.Vec3{}
	}
	p, inClip := s.pinOf(toe), s.position(toe)
	fitted := hold.ankle.Add(hold.axes.Mat3().Mul3x1(toAnkle.Mul4x1(inClip.Vec4(1)).Vec3()))
	if p.frame != s.frame-1 {
		p.shift, p.planted = mgl32.Vec3{}, false
	}
	wasPlanted := p.planted
	p.frame, p.planted = s.frame, inClip[1]-p.rest < plantedBelow*hold.length
	if wasPlanted {
		p.shift = s.toModel.Mul4x1(p.anchor.Vec4(1)).Vec3().Sub(fitted)
		p.shift[1] = 0
	}
	size := p.shift.Len() / hold.length
	switch {
	case !(size < lostShift):
		p.shift = mgl32.Vec3{}
	case size > mostShift:
		p.shift = p.shift.Mul(mostShift / size)
	case !p.planted && size < 1e-5:
		p.shift = mgl32.Vec3{}
	case !p.planted:
		p.shift = p.shift.Mul(float32(math.Exp(-s.dt / releaseSeconds)))
	}
	if !wasPlanted || !(size <= mostShift) {
		p.anchor = s.world.Mul4x1(fitted.Add(p.shift).Vec4(1)).Vec3()
	}
	return p.shift.Add(mgl32.Vec3{0, mgl32.Clamp(p.rest-inClip[1], 0, mostShift*hold.length), 0})
}

func (s *Stack) pinOf(toe int) *pin {
	if i := slices.IndexFunc(s.pins, func(p pin) bool { return p.toe == toe }); i >= 0 {
		return &s.pins[i]
	}
	rest := mgl32.Vec4{3: 1}
	for j := toe; j >= 0; j = s.skeleton.Joints[j].Parent {
		rest = s.skeleton.Joints[j].Rest.Matrix().Mul4x1(rest)
	}
	s.pins = append(s.pins, pin{toe: toe, rest: rest[1]})
	return &s.pins[len(s.pins)-1]
}
