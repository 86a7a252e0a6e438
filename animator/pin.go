package animator

import (
	"math"
	"slices"

	"github.com/sinew/sinew/internal/posemath"
)

// A pin holds the ball of a foot to a place in the world.
type pin struct {
	toe        int
	restHeight float32       // The toe's, when standing.
	lastSolve  int           // In which it was used.
	shift      posemath.Vec3 // From where the clips have the foot, in model space.
	anchor     posemath.Vec3 // In the world.
	planted    bool
	stepped    float32 // How far it has been lifted over to where the clips have it, from 0 to 1; see lockShift.
}

// These distances are shares of the leg's length.
const (
	plantedBelow = 0.01 // A toe that is less far above its standing height is planted.
	mostShift    = 0.25 // Beyond this the pin is dragged along,
	lostShift    = 1    // and beyond this the character has been teleported.

	releaseSeconds = 0.08 // In which a lifted foot gives up most of its shift.
)

// goesOn reports whether the pin was used in the last frame, and the character has not been teleported since.
func (p *pin) goesOn(pose *Pose) bool {
	return p.lastSolve == pose.stack.solves-1 && !pose.input.Jumped
}

// pinShift returns the shift that keeps a toe where it was planted, and out of the floor,
// given where the clips have it, where it is once its foot fits the ground, and the leg's length.
func pinShift(pose *Pose, contacts *Animator, toe int, inClip, fitted posemath.Vec3, length float32) posemath.Vec3 {
	s := pose.stack
	p := s.pinOf(toe)
	if !p.goesOn(pose) {
		p.shift, p.planted, p.stepped = posemath.Vec3{}, false, 0
	}
	if c, known := contacts.contact(toe); known {
		p.lastSolve = s.solves
		return lockShift(pose, p, c, inClip, fitted, length)
	} else if p.stepped > 0 { // Matching has ended in the middle of a step.
		p.shift, p.planted, p.stepped = p.shown(), false, 0
	}
	wasPlanted := p.planted
	p.lastSolve, p.planted = s.solves, inClip.Y-p.restHeight < plantedBelow*length
	if wasPlanted {
		p.shift = pose.fromWorld(p.anchor).Sub(fitted)
		p.shift.Y = 0
	}
	size := p.shift.Len() / length
	switch {
	case !(size < lostShift):
		p.shift = posemath.Vec3{}
	case size > mostShift:
		p.shift = p.shift.Times(mostShift / size)
	case !p.planted && size < 1e-5:
		p.shift = posemath.Vec3{}
	case !p.planted:
		p.shift = p.shift.Times(float32(math.Exp(-pose.Delta() / releaseSeconds)))
	}
	if !wasPlanted || !(size <= mostShift) {
		p.anchor = pose.input.Placement.Point(fitted.Add(p.shift))
	}
	return p.shift.Add(posemath.Vec3{Y: max(0, min(p.restHeight-inClip.Y, mostShift*length))})
}

// lastShift returns the shift that a toe had in the last frame.
func lastShift(pose *Pose, toe int) posemath.Vec3 {
	if p := pose.stack.pinOf(toe); p.goesOn(pose) {
		return p.shown()
	}
	return posemath.Vec3{}
}

func (s *Stack) pinOf(toe int) *pin {
	if i := slices.IndexFunc(s.pins, func(p pin) bool { return p.toe == toe }); i >= 0 {
		return &s.pins[i]
	}
	joints := s.version.Skeleton.Joints
	var rest posemath.Vec3
	for j := toe; j >= 0; j = joints[j].Parent {
		rest = posemath.FromVec3(joints[j].Rest.Matrix().Mul4x1(rest.Array().Vec4(1)).Vec3())
	}
	s.pins = append(s.pins, pin{toe: toe, restHeight: rest.Y, lastSolve: -1})
	return &s.pins[len(s.pins)-1]
}
