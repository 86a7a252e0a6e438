package animator

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/internal/posemath"
)

func init() { bridge.Matches = func(a any) bool { return a.(*Animator).steering != nil } }

// A steering is what an animator has if its graph matches motion. Places and velocities are the world's.
type steering struct {
	matching.Goal
	matching.Spring
	NewPath bool // The path is to start wherever the character is at the next update.

	Leg              float64   // Its length in the world, at the last search.
	UntilSearch      float64   // Seconds.
	Pace             float64   // The factor on the clip's rate.
	Turn, WantedTurn float64   // What is added to its own, in radians a second.
	Stuck            float64   // The seconds for which the clips have been heading for quite another speed than is wanted.
	Played           [4]played // What the last jumps left.
	Jumps            int
	JumpCosts        [matching.MostParts]float32 // The last one's, by feature. They are only for show, and are in no snapshot.

	Contacts uint8                      // A bit for each foot that the data has planted,
	Lifted   [matching.MostFeet]float32 // and the seconds for which each has not been.

	Following bool // The next update is to end Within some distance of Followed.
	Followed  complex128
	Within    float64
	Gap       complex128 // What the last left of the way there.
}

// played are frames that are not to be jumped to for some seconds. Going back would replay the start of a move for ever.
type played struct {
	Frames [2]matching.Span
	Left   float64
}

// stiffness returns that of the trajectory's spring. A large change takes longer than a small one, as it does a body.
func (s *steering) stiffness(m *matcher) float64 {
	const brisk = 4 // Leg lengths a second.
	change := s.Goal.Velocity - s.Spring.Velocity
	if size := math.Sqrt(real(change)*real(change) + imag(change)*imag(change)); size > brisk*s.Leg && s.Leg > 0 {
		return m.stiffness * math.Sqrt(brisk*s.Leg/size)
	}
	return m.stiffness
}

func (s *steering) copyFrom(from *steering) {
	path := s.Path
	*s = *from
	s.Path = copyOf(path, from.Path)
}

var errNoMatching = errors.New("the graph has no matching state")

// canSteer reports a call that the graph has no use for, or whose numbers are bad.
func (a *Animator) canSteer(call string, size float32, vectors ...mgl32.Vec3) bool {
	var err error
	for _, v := range vectors {
		if !(posemath.FromVec3(v).Len() <= largest) {
			err = fmt.Errorf("%v must be finite, and within %v", v, largest)
		}
	}
	if a.steering == nil {
		err = errNoMatching
	} else if !(size >= 0 && size <= largest) {
		err = fmt.Errorf("%v is not a number from 0 to %v", size, largest)
	}
	a.report(call, err)
	return err == nil
}

func level(v mgl32.Vec3) complex128 { return centering.Level(posemath.FromVec3(v)) }

// Steer tells matching states which way to go and how fast, and which way to face, until the next call. Both
// are in the world, and their heights are ignored. A zero facing is the way that the character goes.
func (a *Animator) Steer(velocity, facing mgl32.Vec3) {
	if a.canSteer("Steer", 0, velocity, facing) {
		a.steering.Goal = matching.Goal{Velocity: level(velocity), Facing: level(facing), Path: a.steering.Path[:0]}
	}
}

// SteerAlong is like [Animator.Steer], along straight lines from the character through some points of the
// world, which it copies. The character sees the corners coming and cuts them, and stops at the last point.
func (a *Animator) SteerAlong(path []mgl32.Vec3, speed float32, facing mgl32.Vec3) {
	if !a.canSteer("SteerAlong", speed, path...) || !a.canSteer("SteerAlong", 0, facing) {
		return
	}
	g := &a.steering.Goal
	g.Velocity, g.Facing, g.Path = 0, level(facing), g.Path[:0]
	if len(path) > 0 && speed > 0 {
		g.Velocity, g.Path, a.steering.NewPath = complex(float64(speed), 0), append(g.Path, level(path[0])), true
		for _, point := range path {
			g.Path = append(g.Path, level(point))
		}
	}
}

// startPath joins a new path to the character. That waits for an update, since a game may place it after steering it.
func (a *Animator) startPath() {
	st := a.steering
	if st.NewPath && len(st.Path) > 1 {
		st.Path[0] = level(a.character.Placement().Col(3).Vec3())
		st.Goal.Velocity = cmplx.Rect(cmplx.Abs(st.Goal.Velocity), cmplx.Phase(st.Path[1]-st.Path[0]))
	}
	st.NewPath = false
}

// Follow is for a game that moves the character itself, as by a capsule. The next update's travel ends within some distance
// of a place in the world, whatever its height, and closes the gap further while the feet move. Call it before every update.
func (a *Animator) Follow(place mgl32.Vec3, within float32) {
	if a.canSteer("Follow", within, place) {
		a.steering.Following, a.steering.Followed, a.steering.Within = true, level(place), float64(within)
		a.pace.Wake()
	}
}

// follow returns an update's travel, bent towards the game's place if there is one.
func (a *Animator) follow(t travel, dt float64) travel {
	const (
		closing = 0.3  // The seconds in which most of the gap is closed,
		unseen  = 0.35 // and the share of the clips' own travel by which it may be.
	)
	st := a.steering
	if st.Gap = 0; !st.Following || a.inPose {
		st.Following = false
		return t
	}
	b, own := a.body(travel{}), complex(t.z, t.x)
	moved := b.ToWorld(own)
	gap := st.Followed - b.At - moved
	if size := cmplx.Abs(gap); size > 0 {
		pull := max(min(size*(1-math.Exp(-dt/closing)), unseen*cmplx.Abs(moved)), size-st.Within)
		own, st.Gap = own+b.FromWorld(gap*complex(pull/size, 0)), gap*complex(1-pull/size, 0)
	}
	st.Following, t.x, t.z = false, imag(own), real(own)
	return t
}

// matchingMachine returns the machine that shows a matching state, or nil.
func (a *Animator) matchingMachine() *machine {
	for i := range a.machines {
		if m := &a.machines[i]; m.state.matcher != nil && len(m.tracks) > 0 {
			return m
		}
	}
	return nil
}

// NewFeet returns a constraint for the character's [Stack] that locks its feet while a matching state has them planted, so that jumps
// and turns do not slide them. Its ground is level with the character; for other ground, set its Ground. It is nil if the graph has no such state.
func (a *Animator) NewFeet() *Feet {
	if !a.canSteer("NewFeet", 0) {
		return nil
	}
	feet := &Feet{Ground: levelGround, Weight: 1, ContactsFrom: a}
	for _, s := range a.graph.matchingLayer.states {
		if s.matcher == nil || feet.Legs != nil {
			continue
		}
		feet.Pelvis = s.matcher.hips
		for _, leg := range s.matcher.legs {
			feet.Legs, feet.Toes = append(feet.Legs, leg.Limb), append(feet.Toes, leg.toe)
		}
	}
	return feet
}

func levelGround(point mgl32.Vec3) (float32, mgl32.Vec3, bool) {
	return point[1], mgl32.Vec3{0, 1, 0}, true
}

// contact returns what a matching state says of a toe, if one shows that knows the toe. The animator may be nil.
func (a *Animator) contact(toe int) (_ toeContact, known bool) {
	if a == nil {
		return toeContact{}, false
	}
	m := a.matchingMachine()
	for i := 0; m != nil && i < len(m.state.matcher.legs); i++ {
		if mr := m.state.matcher; mr.legs[i].toe == toe {
			return toeContact{a.steering.Contacts>>i&1 != 0, mr.Floors[i]}, true
		}
	}
	return toeContact{}, false
}
