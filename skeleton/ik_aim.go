package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// AimIK turns a chain of joints, such as a chest, a neck and a head, so that the
// last looks at a target. Each turns about Up and then tips towards or away
// from it, so a level head stays level.
type AimIK struct {
	Target  mgl32.Vec3 // A point in model space.
	Up      mgl32.Vec3 // In model space. Zero means +Y.
	Forward mgl32.Vec3 // The direction of sight, in the last joint's space. Zero means +Z.
	Offset  mgl32.Vec3 // Where sight starts, in the last joint's space: an eye, or a muzzle.

	// Limits holds the most that each joint may turn from its pose, in radians.
	// Joints share the turn in proportion to their limits. One past the end of
	// the list has the limit π, so with no list they share evenly and freely.
	Limits []float32

	Weight float32 // From 0, which changes nothing, to 1.
}

// Solve appends to dst a new local rotation for each joint of the chain, which
// runs from ancestor to descendant and may skip joints. If dst has room, it
// allocates nothing.
//
// A target that is no further from the first joint than the eye is cannot be
// looked at. The weight fades to 0 over the last tenth of that distance.
func (ik AimIK) Solve(dst []mgl32.Quat, chain []IKJoint) []mgl32.Quat {
	if len(chain) == 0 {
		return dst
	}
	if ik.Forward == (mgl32.Vec3{}) {
		ik.Forward = mgl32.Vec3{0, 0, 1}
	}
	up, ok := widen(ik.Up).direction(0)
	if !ok {
		up = vector{y: 1}
	}
	last := &chain[len(chain)-1].Matrix
	eye := widen(last.Mul4x1(ik.Offset.Vec4(1)).Vec3())
	sight, _ := widen(last.Mat3().Mul3x1(ik.Forward)).direction(0)

	target, base := widen(ik.Target), chain[0].position()
	weight := ik.Weight * float32(min(1, 10*(target.sub(base).length()/eye.sub(base).length()-1)))

	// Rather than carry the chain along after each joint, carry the target and up back.
	for i := range chain {
		joint := &chain[i]
		pivot := joint.position()
		from, ok := pointOnSight(eye.sub(pivot), sight, target.sub(pivot).length())
		if !ok || !(weight > 0 && ik.limit(i) > 0) {
			dst = append(dst, joint.Local.Rotation)
			continue
		}
		var left float64
		for j := i; j < len(chain); j++ {
			left += ik.limit(j)
		}
		by := levelTurn(from, target.sub(pivot), up, ik.limit(i)/left, ik.limit(i))
		dst = append(dst, joint.turned(by, weight))
		target, up = pivot.add(by.inverse().apply(target.sub(pivot))), by.inverse().apply(up)
	}
	return dst
}

func (ik AimIK) limit(joint int) float64 { return limitOf(ik.Limits, joint) }

func limitOf(limits []float32, joint int) float64 {
	if joint >= len(limits) {
		return math.Pi
	}
	return max(0, min(float64(limits[joint]), math.Pi))
}

// pointOnSight returns the point ahead of the eye that is at a distance from the origin.
func pointOnSight(eye, sight vector, distance float64) (vector, bool) {
	along := eye.dot(sight)
	ahead := math.Sqrt(along*along-eye.dot(eye)+distance*distance) - along
	return eye.add(sight.times(ahead)), ahead > 1e-5*(1+eye.length())
}

// levelTurn returns a share of the turn from one direction to another, made of
// a pitch and a yaw about up, and of no more than limit radians.
func levelTurn(from, to, up vector, share, limit float64) turn {
	// Straight up or down has no bearing, so it borrows the other's.
	fromBearing, toBearing := squareTo(up, from, to), squareTo(up, to, from)
	sin := fromBearing.cross(toBearing).dot(up)
	if cos := fromBearing.dot(toBearing); cos < 0 && math.Abs(sin) < 1e-5 {
		sin = 0 // Straight behind, rounding must not choose the shoulder.
	}
	yaw := math.Atan2(sin, fromBearing.dot(toBearing))
	pitch := math.Atan2(to.dot(up), to.dot(toBearing)) - math.Atan2(from.dot(up), from.dot(fromBearing))
	share = min(share, limit/math.Hypot(yaw, pitch))
	return turnAbout(up, share*yaw).after(turnAbout(fromBearing.cross(up), share*pitch))
}
