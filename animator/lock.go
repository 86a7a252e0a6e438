package animator

import (
	"math"

	"github.com/sinew/sinew/internal/posemath"
)

// A toeContact is what motion matching's data says of a toe.
type toeContact struct {
	planted bool
	floor   float32 // The toe's height when it is.
}

// These distances are shares of the leg's length.
const (
	lockedBelow = 0.04 // A toe that is still on its way down after a jump is not locked yet.
	strained    = 0.15 // A foot that is held so far from the clip's takes a step there,
	stepHeight  = 0.07 // which lifts it this far,
	mostLocked  = 0.3  // and it is dragged along only beyond this.

	stepSeconds = 0.28
)

// lockShift is pinShift for a toe whose contacts are known. Jumps and turns can take the clip's foot far
// from where it was planted, so it does not slide back: it is lifted over, as it leaves the floor or in a step of its own.
func lockShift(pose *Pose, p *pin, c toeContact, inClip, fitted posemath.Vec3, length float32) posemath.Vec3 {
	p.planted = p.planted && c.planted
	if p.planted {
		p.shift = pose.fromWorld(p.anchor).Sub(fitted)
		p.shift.Y = 0
	}
	size := p.shift.Len() / length
	if !(size < lostShift) {
		p.shift, p.planted, size = posemath.Vec3{}, false, 0
	} else if size > mostLocked {
		p.shift = p.shift.Times(mostLocked / size)
	}
	if p.stepped > 0 || !p.planted || size > strained {
		p.stepped += float32(pose.Delta()/stepSeconds) * max(1, min(size, mostLocked)/strained*0.75) // A long way is hurried.
	}
	const unseen = 0.002
	if p.stepped >= 1 || !p.planted && size < unseen {
		p.shift, p.stepped, p.planted, size = posemath.Vec3{}, 0, false, 0
	}
	shift := p.shown()
	// A short way back is over before the foot comes down again, or is given up then.
	if !p.planted && c.planted && inClip.Y-c.floor < lockedBelow*length && shift.Len() < strained/3*length {
		p.shift, p.anchor, p.planted, p.stepped = shift, pose.input.Placement.Point(fitted.Add(shift)), true, 0
	}
	lift := float32(math.Sin(math.Pi*float64(p.stepped))) * stepHeight * min(size/strained, 1) * length
	shift.Y = max(0, min(c.floor+lift-inClip.Y, mostShift*length), lift/2)
	return shift
}

// shown returns what is left of a pin's shift. A step moves the foot most while it is highest.
func (p *pin) shown() posemath.Vec3 {
	u := p.stepped
	return p.shift.Times(1 - u*u*u*(10-u*(15-6*u)))
}
