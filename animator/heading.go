package animator

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// A heading is the way that a clip's in-place root faces: its yaw from the rest
// pose, as a quaternion's W and Y. A blend turns the body to the mean of its
// clips' headings, so their travel must turn with it, or a walk north and a walk
// east would blend to 0.7 of their speed. The zero value turns nothing.
type heading complex128

const restHeading heading = 1

// plus adds a weighted heading as a blend adds a rotation: aligned to the running sum.
func (h heading) plus(other heading, weight float32) heading {
	k := float64(weight)
	if real(h)*real(other)+imag(h)*imag(other) < 0 {
		k = -k
	}
	return h + heading(complex(k*real(other), k*imag(other)))
}

func (h heading) inverse() heading { return heading(complex(real(h), -imag(h))) }

// turn returns a travel turned about +Y by the heading, which may have any length.
func (h heading) turn(t travel) travel {
	w, y := real(h), imag(h)
	if y == 0 {
		return t
	}
	k := 1 / (w*w + y*y)
	sin, cos := 2*w*y*k, (w*w-y*y)*k
	t.x, t.z = cos*t.x+sin*t.z, cos*t.z-sin*t.x
	return t
}

// measureHeadings gives a heading to each clip that keys the root's rotation.
// It gives none if all face as the rest pose does, which spares blends the work,
// or if travel is taken along only one of X and Z, and so cannot be turned.
func (c *compiler) measureHeadings() {
	const level = skeleton.AxisX | skeleton.AxisZ
	oneAxis := func(p *stateClip) bool { return p.motion != nil && p.axes&level != 0 && p.axes&level != level }
	if c.root < 0 || slices.ContainsFunc(c.stateClips, oneAxis) {
		return
	}
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: c.skeleton}, 0)
	pose.Sample(nil, 0)
	fromRest, _ := skeleton.Inverse(pose.Matrices[c.root])
	yaws := make([]float64, len(c.stateClips))
	for i, p := range c.stateClips {
		pose.Sample(c.sources[p.clip], 0)
		m := pose.Matrices[c.root].Mul4(fromRest)
		if m.At(1, 1) > -m.Col(1).Len()/2 { // Upside down, a body faces no way.
			yaws[i] = math.Atan2(float64(m.At(0, 2)-m.At(2, 0)), float64(m.At(0, 0)+m.At(2, 2)))
		}
	}
	if !slices.ContainsFunc(yaws, func(yaw float64) bool { return math.Abs(yaw) > 1e-4 }) {
		return
	}
	for i, p := range c.stateClips {
		if p.keysRotation {
			p.heading = heading(cmplx.Rect(1, yaws[i]/2))
		}
	}
}

// turnTogether turns the step's travel, and that of the layers below, to the
// heading of their blended pose. It returns the travel below and that heading.
func (s *step) turnTogether(below travel, facing heading) (travel, heading) {
	own := s.heading.plus(restHeading, 1-s.rotationShare)
	blended := heading(0).plus(s.heading, s.rootShare).plus(facing, 1-s.rootShare*s.rotationShare)
	s.travel = (blended * own.inverse()).turn(s.travel)
	length := math.Sqrt(real(blended)*real(blended) + imag(blended)*imag(blended))
	return (blended * facing.inverse()).turn(below), heading(complex(real(blended)/length, imag(blended)/length))
}
