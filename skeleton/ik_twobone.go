package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// TwoBoneIK bends an arm or a leg so that its tip reaches a target. Bones keep
// their lengths: short of a target out of reach, the limb points at it.
type TwoBoneIK struct {
	Target mgl32.Vec3 // A point in model space.

	// Pole is the direction, in model space, that the knee or elbow should
	// point in. For a pole that is a point, subtract the upper joint's position.
	// If it is zero, or in line with the target, the limb keeps the side it has.
	Pole mgl32.Vec3

	// Hinge is the axis, in the lower joint's space, about which a positive turn
	// bends the limb. If it is zero, the bend in the pose gives the axis; set it
	// for a limb that clips lock straight or bend a little backwards.
	Hinge mgl32.Vec3

	Weight float32 // From 0, which changes nothing, to 1.
}

// Solve returns new local rotations for the upper and lower joints, such as a
// thigh and a shin, given the position of the tip in model space. There may be
// other joints between the three. It allocates nothing.
func (ik TwoBoneIK) Solve(upper, lower IKJoint, tip mgl32.Vec3) (upperRotation, lowerRotation mgl32.Quat) {
	root, pole := upper.position(), widen(ik.Pole)
	first, second := lower.position().sub(root), widen(tip).sub(lower.position())
	a, b := first.length(), second.length()
	if !(ik.Weight > 0 && a+b > 0 && finite(ik.Target[:]...)) {
		return upper.Local.Rotation, lower.Local.Rotation
	}
	// A bone of no length lies along the other.
	tiny := 1e-5 * (a + b)
	upperBone, ok := first.direction(tiny)
	if !ok {
		upperBone, _ = second.direction(0)
	}
	lowerBone, ok := second.direction(tiny)
	if !ok {
		lowerBone = upperBone
	}
	line, ok := first.add(second).direction(tiny)
	if !ok {
		line = upperBone
	}
	hinge := ik.hinge(&lower, upperBone, lowerBone)

	toTarget := widen(ik.Target).sub(root)
	newLine, ok := toTarget.direction(tiny)
	if !ok {
		newLine = line
	}
	side := squareTo(newLine, pole, turnBetween(line, newLine, hinge).apply(line.cross(hinge)))
	newHinge := side.cross(newLine)

	// The law of cosines gives how far along the line the lower joint lies.
	reach := max(math.Abs(a-b), tiny, min(toTarget.length(), a+b))
	along := max(-a, min((reach*reach+a*a-b*b)/(2*reach), a))
	joint := newLine.times(along).add(side.times(math.Sqrt(a*a - along*along)))
	newUpperBone, ok := joint.direction(tiny)
	if !ok {
		newUpperBone = newLine
	}
	newLowerBone, ok := newLine.times(reach).sub(joint).direction(tiny)
	if !ok {
		newLowerBone = newUpperBone
	}

	swing := turnBetween(upperBone, newUpperBone, hinge)
	upperTurn := turnBetween(swing.apply(hinge), newHinge, newUpperBone).after(swing)
	lowerTurn := turnBetween(lowerBone, upperTurn.inverse().apply(newLowerBone), squareTo(lowerBone, hinge))
	return upper.turned(upperTurn, ik.Weight), lower.turned(lowerTurn, ik.Weight)
}

// hinge returns the axis of the bend in model space, square to the upper bone.
func (ik TwoBoneIK) hinge(lower *IKJoint, upperBone, lowerBone vector) vector {
	var given vector
	if ik.Hinge != (mgl32.Vec3{}) {
		axes := lower.axes()
		given = widen(axes.Mul3x1(ik.Hinge))
		if axes.Det() < 0 {
			given = given.times(-1)
		}
	}
	bend := upperBone.cross(lowerBone)
	if bend.length() < 1e-3 { // So slight a bend is rounding.
		bend = vector{}
	}
	return squareTo(upperBone, given, bend, widen(ik.Pole).cross(upperBone))
}
