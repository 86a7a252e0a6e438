package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// An IKJoint is one joint of the pose that a solver starts from. Take it from
// this frame's clips, never from the last solution, and no error can build up.
//
// What lies above the joint may be turned, evenly scaled and mirrored. Under
// uneven scale the result is finite, but misses.
type IKJoint struct {
	Matrix mgl32.Mat4 // In model space.
	Local  Transform  // In the parent's space.
}

func (j *IKJoint) position() vector {
	return vector{float64(j.Matrix[12]), float64(j.Matrix[13]), float64(j.Matrix[14])}
}

// axes returns the joint's axes in model space, before its own scale.
func (j *IKJoint) axes() (axes mgl32.Mat3) {
	for a, scale := range j.Local.Scale {
		axes[3*a], axes[3*a+1], axes[3*a+2] = j.Matrix[4*a]/scale, j.Matrix[4*a+1]/scale, j.Matrix[4*a+2]/scale
	}
	return axes
}

// turned returns the local rotation after a share of a turn in model space. A
// scale of 0, or a target that is not finite, leaves the rotation as it was.
func (j *IKJoint) turned(by turn, weight float32) mgl32.Quat {
	size := float32(by.v.length())
	if size == 0 {
		return j.Local.Rotation
	}
	local := mgl32.Quat{W: float32(by.w), V: localAxis(j.axes(), by.v.times(1/by.v.length()).narrow()).Mul(size)}
	if !finite(local.W, local.V[0], local.V[1], local.V[2]) {
		return j.Local.Rotation
	}
	if weight < 1 {
		local = Slerp(mgl32.QuatIdent(), local, weight)
	}
	return unit(j.Local.Rotation.Mul(local))
}

// A turn is a unit quaternion in the precision that a nearly straight limb needs.
type turn struct {
	v vector
	w float64
}

func turnAbout(axis vector, angle float64) turn {
	sin, cos := math.Sincos(angle / 2)
	return turn{axis.times(sin), cos}
}

// turnBetween returns the shortest turn from one unit vector to another.
// Between opposites it turns about an axis, which is square to them.
func turnBetween(from, to, axis vector) turn {
	halfway, ok := from.add(to).direction(1e-6)
	if !ok {
		return turn{v: axis}
	}
	return turn{from.cross(halfway), from.dot(halfway)}
}

// after returns the turn that does first, and then t.
func (t turn) after(first turn) turn {
	return turn{t.v.cross(first.v).add(t.v.times(first.w)).add(first.v.times(t.w)), t.w*first.w - t.v.dot(first.v)}
}

func (t turn) inverse() turn { return turn{t.v.times(-1), t.w} }

func (t turn) apply(v vector) vector {
	twice := t.v.cross(v).times(2)
	return v.add(twice.times(t.w)).add(t.v.cross(twice))
}

// direction returns v at unit length, if it is longer than least.
func (v vector) direction(least float64) (vector, bool) {
	size := v.length()
	return v.times(1 / size), size > least
}

// across returns the part of v that is square to a unit axis.
func (v vector) across(axis vector) vector { return v.sub(axis.times(v.dot(axis))) }

// squareTo returns the direction of the first candidate that is not in line
// with a unit axis, or else some direction square to it.
func squareTo(axis vector, candidates ...vector) vector {
	for _, candidate := range candidates {
		if side, ok := candidate.across(axis).direction(1e-3 * candidate.length()); ok {
			return side
		}
	}
	side, ok := vector{x: 1}.across(axis).direction(0.5)
	if !ok {
		side, _ = vector{z: 1}.across(axis).direction(0)
	}
	return side
}
