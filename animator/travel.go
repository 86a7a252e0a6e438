package animator

import (
	"fmt"
	"math"

	"github.com/sinew/sinew/skeleton"
)

// A RootMotion says what an animator does with the travel of its clips' root joint.
type RootMotion uint8

// The ways to treat root motion.
const (
	Applied  RootMotion = iota // It leaves the pose, and moves the character. This is the default.
	Reported                   // It leaves the pose, and the game moves the character by [Animator.Travel].
	InPose                     // It stays in the pose, and there is no travel.
)

// SetRootMotion chooses what is done with root motion, from the next update on.
func (a *Animator) SetRootMotion(mode RootMotion) {
	if mode > InPose {
		a.report("SetRootMotion", fmt.Errorf("there is no mode %d", mode))
		return
	}
	if mode != a.rootMotion {
		a.rootMotion = mode
		a.pace.Wake()
	}
}

// RootMotion returns what is done with root motion.
func (a *Animator) RootMotion() RootMotion { return a.rootMotion }

// Travel returns the root motion of the last update, with the character's stride allowed for.
func (a *Animator) Travel() skeleton.Travel {
	if a.pace.Skipping() {
		return skeleton.Travel{}
	}
	return a.travel
}

// A travel is a [skeleton.Travel] in fields, which stay in registers where an array does not.
type travel struct{ x, y, z, yaw float64 }

// narrow goes field by field, since copying a whole struct just after writing its parts stalls the processor.
func (t travel) narrow(to *skeleton.Travel) {
	to.Translation[0], to.Translation[1], to.Translation[2], to.Yaw = float32(t.x), float32(t.y), float32(t.z), float32(t.yaw)
}

func (t travel) scaled(k float64) travel { return travel{k * t.x, k * t.y, k * t.z, t.yaw} }

// turned returns a travel whose translation is turned about +Y.
func (t travel) turned(yaw float64) travel {
	sin, cos := math.Sincos(yaw)
	t.x, t.z = cos*t.x+sin*t.z, cos*t.z-sin*t.x
	return t
}

func (t travel) then(next travel) travel {
	if t.yaw != 0 {
		next = next.turned(t.yaw)
	}
	return travel{t.x + next.x, t.y + next.y, t.z + next.z, t.yaw + next.yaw}
}

// A twist is a travel as a steady velocity and rate of turn, times its duration.
// Travels are weighed in this form, in which an arc's halves add up to the arc.
type twist travel

func (t travel) twist() twist {
	if t.yaw != 0 {
		along, across := chord(t.yaw)
		size := along*along + across*across
		t.x, t.z = (along*t.x-across*t.z)/size, (along*t.z+across*t.x)/size
	}
	return twist(t)
}

func (w twist) travel() travel {
	if w.yaw != 0 {
		along, across := chord(w.yaw)
		w.x, w.z = along*w.x+across*w.z, along*w.z-across*w.x
	}
	return travel(w)
}

// chord returns where an arc of length 1 that turns by yaw ends. Near a full
// circle the chord says nothing of the arc, which is then taken to be straight.
func chord(yaw float64) (along, across float64) {
	if math.Abs(yaw) > 1.5*math.Pi {
		return 1, 0
	}
	sin, cos := math.Sincos(yaw / 2)
	return 2 * sin * cos / yaw, 2 * sin * sin / yaw
}

func (w twist) plus(other twist, position, rotation float32) twist {
	k := float64(position)
	return twist{w.x + k*other.x, w.y + k*other.y, w.z + k*other.z, w.yaw + float64(rotation)*other.yaw}
}

// A blend weighs the travel of a layer's tracks over one slice.
type blend struct {
	sum                twist   // Each track's along its own heading.
	alone              travel  // Of a track that has all the weight, which needs no twist.
	heading            heading // The weighted sum of the tracks'.
	position, rotation float32 // The weight of the tracks that key each.
}

func (b *blend) add(p *stateClip, from, to float64, weight float32) {
	if p.keysPosition {
		b.position += weight
	}
	if p.keysRotation {
		b.rotation += weight
	}
	if p.heading != 0 {
		b.heading = b.heading.plus(p.heading, weight)
	}
	switch {
	case p.motion == nil:
	case weight == 1:
		b.alone = p.travel(from, to)
	default:
		b.sum = b.sum.plus(p.heading.inverse().turn(p.travel(from, to)).twist(), weight, weight)
	}
}

func (b *blend) travel() travel {
	blended := b.sum.travel()
	if b.heading != 0 {
		blended = b.heading.plus(restHeading, 1-b.rotation).turn(blended)
	}
	return blended.then(b.alone)
}

// add appends a slice to the step.
func (s *step) add(b *blend, seconds float64) {
	s.travel = s.travel.then(b.travel())
	if seconds >= s.dt {
		s.positionShare, s.rotationShare, s.heading = b.position, b.rotation, b.heading
	} else {
		s.heading = s.heading.plus(b.heading, float32(seconds/s.dt))
		s.positionShare += b.position * float32(seconds/s.dt)
		s.rotationShare += b.rotation * float32(seconds/s.dt)
	}
}

// A layeredTravel is that of the layers so far, and the way that their pose faces.
type layeredTravel struct {
	travel travel
	facing heading
}

func (sum *layeredTravel) add(s *step, l *layer) {
	if s.heading != 0 && !l.additive {
		sum.travel, sum.facing = s.turnTogether(sum.travel, sum.facing)
	}
	sum.travel = s.over(sum.travel, l.additive)
}

// over lays the step's travel over that of the layers below, as the pose is.
func (s *step) over(below travel, additive bool) travel {
	position, rotation := 1-s.rootShare*s.positionShare, 1-s.rootShare*s.rotationShare
	if additive {
		position, rotation = 1, 1
	}
	switch {
	case s.rootShare == 1 && (below == travel{} || position < 1e-6 && (rotation < 1e-6 || below.yaw == 0)):
		return s.travel
	case s.travel == travel{} && position == 1 && rotation == 1:
		return below
	}
	return twist{}.plus(below.twist(), position, rotation).plus(s.travel.twist(), s.rootShare, s.rootShare).travel()
}
