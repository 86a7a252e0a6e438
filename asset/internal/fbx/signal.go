package fbx

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// A signal is one property in one take, with the take's layers merged. A plain number is its first component.
type signal struct {
	rest  mgl64.Vec3
	term  term       // Rotations and scales blend in their own ways. Anything else blends as a translation does.
	order eulerOrder // For a rotation.
	parts []part     // From the bottom layer up.
}

// A part is what one layer says of a property.
type part struct {
	layer  *layer
	curves [3]*curve
	values mgl64.Vec3 // For the components that have no curve.
}

// The values of a layer's BlendMode.
const (
	blendAdd      = 0
	blendOverride = 1
	blendMix      = 2 // It overrides as far as its weight says.
)

// A layer says how its parts go over those below.
type layer struct {
	mode      int64
	weight    *signal // In percent.
	addAngles bool    // Rotations blend angle by angle, not as wholes.
	addScales bool    // Scales add, and do not multiply.
}

func (s *signal) at(at instant) mgl64.Vec3 {
	value := s.rest
	for i := range s.parts {
		p := &s.parts[i]
		own := p.values
		for axis, c := range p.curves {
			if c != nil {
				own[axis] = c.at(at)
			}
		}
		if p.layer.mode == blendOverride {
			value = own
		} else {
			value = s.blend(p.layer, value, own, mgl64.Clamp(p.layer.weight.at(at)[0]/100, 0, 1))
		}
	}
	return value
}

func (s *signal) blend(l *layer, below, own mgl64.Vec3, weight float64) mgl64.Vec3 {
	kept := 1.0
	if l.mode == blendMix {
		kept = 1 - weight
	}
	switch {
	case s.term == rotation && !l.addAngles && l.mode == blendMix:
		return s.order.angles(slerp(s.order.quat(below), s.order.quat(own), weight))
	case s.term == rotation && !l.addAngles:
		return s.order.angles(multiply(s.order.quat(below), slerp(mgl64.QuatIdent(), s.order.quat(own), weight)))
	case s.term == scaling && !l.addScales:
		return times(power(below, kept), power(own, weight))
	}
	return below.Mul(kept).Add(own.Mul(weight))
}

// power raises each component's size, and keeps its sign.
func power(v mgl64.Vec3, exponent float64) mgl64.Vec3 {
	if exponent == 0 {
		return ones
	}
	for axis := range v {
		v[axis] = math.Copysign(math.Pow(math.Abs(v[axis]), exponent), v[axis])
	}
	return v
}

// hasKeys reports whether any layer has a curve for the property, and not just a value.
func (s *signal) hasKeys() bool {
	for _, p := range s.parts {
		if p.curves != [3]*curve{} {
			return true
		}
	}
	return false
}

// appendMovingCurves appends the curves that make the signal change.
func (s *signal) appendMovingCurves(dst []*curve) []*curve {
	for _, p := range s.parts {
		for _, c := range p.curves {
			if c != nil && c.timeline != nil {
				dst = append(dst, c)
			}
		}
		if p.layer.mode != blendOverride {
			dst = p.layer.weight.appendMovingCurves(dst)
		}
	}
	return dst
}
