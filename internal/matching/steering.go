package matching

import (
	"math"
	"math/cmplx"
)

// A Goal is what a game wants of a character, in the world.
type Goal struct {
	Velocity complex128
	Facing   complex128 // Zero is the way that it goes.

	// Path, unless empty, stands in for the direction of Velocity. Its first point is the last that has been passed.
	Path []complex128
}

// A Spring is a velocity that eases towards a goal's, critically damped.
type Spring struct{ Velocity, Acceleration complex128 }

// Stiffness returns that of a spring which takes some seconds to get half-way.
func Stiffness(halfLife float64) float64 {
	const halfWay = 1.6783469900166608 // The x at which (1 + x) / e^x is a half.
	return halfWay / halfLife
}

func times(v complex128, k float64) complex128 { return complex(real(v)*k, imag(v)*k) }
func dot(a, b complex128) float64              { return real(a)*real(b) + imag(a)*imag(b) }
func length(v complex128) float64              { return math.Sqrt(dot(v, v)) }

// unit returns a direction, or another if it has none.
func unit(v, otherwise complex128) complex128 {
	if size := length(v); size > 1e-9 {
		return times(v, 1/size)
	}
	return otherwise
}

// After returns the spring some seconds on, and how far it has gone by then. It is exact, so the frame rate makes no difference.
func (s Spring) After(seconds float64, target complex128, stiffness float64) (_ Spring, moved complex128) {
	offset := s.Velocity - target
	slope, decay := s.Acceleration+times(offset, stiffness), math.Exp(-stiffness*seconds)
	if decay < 1e-30 || dot(offset, offset)+dot(slope, slope) < 1e-60 { // Denormal numbers are slow.
		decay = 0
	}
	moved = times(target, seconds) + times(offset, (1-decay)/stiffness) + times(slope, (1-decay*(1+stiffness*seconds))/(stiffness*stiffness))
	return Spring{target + times(offset+times(slope, seconds), decay), times(s.Acceleration-times(slope, stiffness*seconds), decay)}, moved
}

// A Body is a character as steering sees it.
type Body struct {
	At complex128 // In the world.
	// X and Z are the world's axes in the clips' space, which undoes the character's turn, scale and stride.
	X, Z complex128
	Turn float64 // Its rate, in radians a second.
}

// FromWorld takes a direction of the world to the clips' space.
func (b *Body) FromWorld(v complex128) complex128 { return times(b.Z, real(v)) + times(b.X, imag(v)) }

// ToWorld is the reverse. For a body of no size it gives 0.
func (b *Body) ToWorld(v complex128) complex128 {
	area := real(b.Z)*imag(b.X) - imag(b.Z)*real(b.X)
	if area == 0 {
		return 0
	}
	return complex((real(v)*imag(b.X)-imag(v)*real(b.X))/area, (imag(v)*real(b.Z)-real(v)*imag(b.Z))/area)
}

// Advance drops the part of the path that a body has passed, and points the velocity along
// what is left. Within some distance of the end it drops the rest, and the goal is to stand.
func (g *Goal) Advance(at complex128, near float64) {
	if len(g.Path) == 0 {
		return
	}
	// Only what lies just ahead counts, so that a path may cross itself or double back.
	var passed float64
	nearest := length(g.Path[0] - at)
	for ahead := near / 8; ahead < 4*near; ahead += near / 8 {
		point, _ := g.along(ahead)
		if distance := length(point - at); distance < nearest {
			passed, nearest = ahead, distance
		}
	}
	point, segment := g.along(passed)
	g.Path = append(g.Path[:0], g.Path[segment:]...)
	g.Path[0] = point
	next, segment := g.along(near / 2)
	if segment == len(g.Path)-1 && (length(next-at) < near/2 || dot(next-at, g.Velocity) < 0 && length(next-at) < 2*near) {
		g.Path, g.Velocity = g.Path[:0], 0
		return
	}
	next, _ = g.along(near)
	g.Velocity = times(unit(next-at, 1), length(g.Velocity))
}

// along returns the point at a distance along the path, or else its end, and the index of the point before it.
func (g *Goal) along(distance float64) (point complex128, segment int) {
	for ; segment+1 < len(g.Path); segment++ {
		line := g.Path[segment+1] - g.Path[segment]
		size := length(line)
		if distance < size {
			return g.Path[segment] + times(line, distance/size), segment
		}
		distance -= size
	}
	return g.Path[segment], segment
}

// Predict gives the trajectory that a goal asks of a body.
func (d *Database) Predict(to *Trajectory, g *Goal, s Spring, b *Body, stiffness float64) {
	speed := Spring{Velocity: complex(length(s.Velocity), 0)}
	for h, ahead := range d.Horizons {
		_, moved := s.After(ahead, g.Velocity, stiffness)
		facing := g.Velocity
		if len(g.Path) > 0 {
			_, far := speed.After(ahead, complex(length(g.Velocity), 0), stiffness)
			point, _ := g.along(real(far))
			before, _ := g.along(real(far) * 0.75)
			moved, facing = point-b.At, unit(point-before, g.Velocity)
		}
		if g.Facing != 0 {
			facing = g.Facing
		}
		yaw := cmplx.Phase(unit(b.FromWorld(facing), d.Front) * cmplx.Conj(d.Front))
		if math.Abs(yaw) > aboutTurn && yaw*b.Turn < 0 { // Either way round will do, so keep to the one that has begun.
			yaw -= math.Copysign(2*math.Pi, yaw)
		}
		yaw += (-yaw + (b.Turn-yaw*stiffness)*ahead) * math.Exp(-stiffness*ahead)
		to.Places[h], to.Headings[h] = b.FromWorld(moved), cmplx.Rect(1, yaw)
	}
}

const aboutTurn = 170 * math.Pi / 180

// A Miss is how a trajectory of the data differs from a wanted one.
type Miss struct {
	Turn float64 // In radians, towards the wanted one.
	Pace float64 // The factor on its speed that would match that.
	// WrongSpeed says that they end at speeds so far apart as those of two gaits.
	WrongSpeed bool
}

// Miss compares two trajectories. It goes by the last leg of each, where the body is to be going once it has turned.
// On a path the turn aims at the middle horizon instead, since the body must pass through that, and not just end up going the same way.
func (d *Database) Miss(wanted, matched *Trajectory, onPath bool) Miss {
	last := len(d.Horizons) - 1
	want, have, seconds := wanted.Places[last], matched.Places[last], d.Horizons[last]
	if last > 0 {
		want, have, seconds = want-wanted.Places[last-1], have-matched.Places[last-1], seconds-d.Horizons[last-1]
	}
	slow, least, most := movingSpeed*d.Leg*seconds, min(length(want), length(have)), max(length(want), length(have))
	// At a walk the way that it goes decides. Nearly at rest, its heading does.
	way := want * cmplx.Conj(have)
	if onPath {
		way = wanted.Places[last/2] * cmplx.Conj(matched.Places[last/2])
	}
	if least < slow { // The direction of a sway means nothing.
		way = 0
	}
	turn := way + times(wanted.Headings[last]*cmplx.Conj(matched.Headings[last]), slow*slow)
	miss := Miss{Turn: cmplx.Phase(turn), Pace: 1, WrongSpeed: most > slow+1.3*least}
	if least > slow {
		miss.Pace = length(wanted.Places[0]) / max(length(matched.Places[0]), 1e-9) // Only its start is sure to be played.
	}
	return miss
}
