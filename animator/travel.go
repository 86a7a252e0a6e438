package animator

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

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
	a.rootMotion = mode
}

// RootMotion returns what is done with root motion.
func (a *Animator) RootMotion() RootMotion { return a.rootMotion }

// Travel returns the root motion of the last update, with the character's stride allowed for.
func (a *Animator) Travel() skeleton.Travel { return a.travel }

// A twist is a travel as a steady velocity and rate of turn, times its duration.
// Travels are weighed in this form, in which an arc's halves add up to the arc.
type twist struct{ x, y, z, yaw float64 }

func twistOf(t skeleton.Travel) twist {
	w := twist{float64(t.Translation[0]), float64(t.Translation[1]), float64(t.Translation[2]), float64(t.Yaw)}
	if along, across, ok := chord(w.yaw); ok {
		size := along*along + across*across
		w.x, w.z = (along*w.x-across*w.z)/size, (along*w.z+across*w.x)/size
	}
	return w
}

func (w twist) travel() skeleton.Travel {
	if along, across, ok := chord(w.yaw); ok {
		w.x, w.z = along*w.x+across*w.z, along*w.z-across*w.x
	}
	return skeleton.Travel{Translation: mgl32.Vec3{float32(w.x), float32(w.y), float32(w.z)}, Yaw: float32(w.yaw)}
}

// chord returns where an arc of length 1 that turns by yaw ends. It reports
// false for no turn, and for one so near a full circle that the chord says nothing.
func chord(yaw float64) (along, across float64, ok bool) {
	if yaw == 0 || math.Abs(yaw) > 1.5*math.Pi {
		return 0, 0, false
	}
	sin, cos := math.Sincos(yaw / 2)
	return 2 * sin * cos / yaw, 2 * sin * sin / yaw, true
}

func (w twist) plus(other twist, position, rotation float32) twist {
	k := float64(position)
	return twist{w.x + k*other.x, w.y + k*other.y, w.z + k*other.z, w.yaw + float64(rotation)*other.yaw}
}

// A blend weighs the travel of a layer's tracks over one slice.
type blend struct {
	sum                twist
	alone              skeleton.Travel // Of a track that has all the weight, which needs no twist.
	position, rotation float32         // The weight of the tracks that key each.
}

func (b *blend) add(p *part, from, to float64, weight float32) {
	if p.keysPosition {
		b.position += weight
	}
	if p.keysRotation {
		b.rotation += weight
	}
	switch {
	case p.motion == nil:
	case weight == 1:
		b.alone = p.travel(from, to)
	default:
		b.sum = b.sum.plus(twistOf(p.travel(from, to)), weight, weight)
	}
}

// add appends a slice to the step.
func (s *step) add(b *blend, seconds float64) {
	travel := b.alone
	if travel == (skeleton.Travel{}) {
		travel = b.sum.travel()
	}
	if s.travel != (skeleton.Travel{}) {
		travel = s.travel.Then(travel)
	}
	s.travel = travel
	if seconds >= s.dt {
		s.positionShare, s.rotationShare = b.position, b.rotation
	} else {
		s.positionShare += b.position * float32(seconds/s.dt)
		s.rotationShare += b.rotation * float32(seconds/s.dt)
	}
}

// over lays the step's travel over that of the layers below, as the pose is.
func (s *step) over(below skeleton.Travel, additive bool) skeleton.Travel {
	position, rotation := 1-s.rootShare*s.positionShare, 1-s.rootShare*s.rotationShare
	if additive {
		position, rotation = 1, 1
	}
	switch {
	case s.rootShare == 1 && (below == skeleton.Travel{} || position < 1e-6 && (rotation < 1e-6 || below.Yaw == 0)):
		return s.travel
	case s.travel == skeleton.Travel{} && position == 1 && rotation == 1:
		return below
	}
	return twist{}.plus(twistOf(below), position, rotation).plus(twistOf(s.travel), s.rootShare, s.rootShare).travel()
}

// carry returns a placement after some travel. It turns in float64, since the
// same rounded turn, made in every frame, would slowly scale the character.
func carry(placement mgl32.Mat4, t skeleton.Travel) mgl32.Mat4 {
	placement.SetCol(3, placement.Mul4x1(t.Translation.Vec4(1)))
	if t.Yaw != 0 {
		sin, cos := math.Sincos(float64(t.Yaw))
		for row := range 3 {
			x, z := float64(placement[row]), float64(placement[8+row])
			placement[row], placement[8+row] = float32(cos*x-sin*z), float32(sin*x+cos*z)
		}
	}
	return placement
}
