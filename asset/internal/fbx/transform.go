package fbx

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/skeleton"
)

// A motion is a node in one take, or at rest. Its methods give the transform of the node's joint, in glTF's terms.
//
// In the file, that is T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹,
// where the offsets and the pivots (Rp, Sp) are translations.
type motion struct {
	*node
	signals [termCount]*signal // Nil for a term that the take leaves alone.

	all    []motion // Of every node, in the same take.
	metres float64  // In one of the file's units.
}

func (r *reader) newMotions() []motion {
	all := make([]motion, len(r.nodes))
	for i, n := range r.nodes {
		all[i] = motion{node: n, all: all, metres: r.metres}
	}
	return all
}

func (m *motion) term(t term, at instant) mgl64.Vec3 {
	if m.signals[t] == nil {
		return m.rest[t]
	}
	return m.signals[t].at(at)
}

// isZero reports whether some terms are 0 throughout.
func (m *motion) isZero(terms ...term) bool {
	for _, t := range terms {
		if m.signals[t] != nil || m.rest[t] != zeros {
			return false
		}
	}
	return true
}

func (m *motion) transform(at instant) skeleton.Transform {
	q := m.rotator()(at)
	return skeleton.Transform{
		Translation: narrow(m.translator()(at)),
		Rotation:    mgl32.Quat{W: float32(q.W), V: narrow(q.V)},
		Scale:       narrow(m.scale(at)),
	}
}

// rotator returns Rpre · R · Rpost⁻¹ as a function of time, with what does not move worked out once.
func (m *motion) rotator() func(instant) mgl64.Quat {
	own := func(at instant) mgl64.Quat { return m.order.quat(m.term(rotation, at)) }
	if m.plainEuler || m.isZero(preRotation, postRotation) {
		return own
	}
	xyz := eulerOrders[0]
	if m.signals[preRotation] != nil || m.signals[postRotation] != nil {
		return func(at instant) mgl64.Quat {
			return multiply(multiply(xyz.quat(m.term(preRotation, at)), own(at)), xyz.quat(m.term(postRotation, at)).Conjugate())
		}
	}
	pre, post := xyz.quat(m.rest[preRotation]), xyz.quat(m.rest[postRotation]).Conjugate()
	return func(at instant) mgl64.Quat { return multiply(multiply(pre, own(at)), post) }
}

func (m *motion) hasPivots() bool {
	return !m.isZero(rotationOffset, rotationPivot, scalingOffset, scalingPivot)
}

func (m *motion) translator() func(instant) mgl64.Vec3 {
	inFile := func(at instant) mgl64.Vec3 { return m.term(translation, at) }
	if m.hasPivots() {
		rotate := m.rotator()
		inFile = func(at instant) mgl64.Vec3 {
			turnAbout, scaleAbout := m.term(rotationPivot, at), m.term(scalingPivot, at)
			origin := m.term(scalingOffset, at).Add(scaleAbout).Sub(times(m.term(scaling, at), scaleAbout))
			return m.term(translation, at).Add(m.term(rotationOffset, at)).Add(turnAbout).Add(rotate(at).Rotate(origin.Sub(turnAbout)))
		}
	}
	unit := m.unit
	if m.parent == nil {
		unit = m.metres
	}
	return func(at instant) mgl64.Vec3 { return inFile(at).Mul(unit) }
}

// leastDivisor stands in for a scale of 0 that a child does not inherit, and so must undo.
const leastDivisor = 1e-4

func (m *motion) ownScale(at instant) mgl64.Vec3 {
	s := m.term(scaling, at)
	for axis := 0; m.scaleDivisor && axis < 3; axis++ {
		s[axis] = math.Copysign(max(math.Abs(s[axis]), leastDivisor), s[axis])
	}
	return s
}

// gatheredScale is the node's scale, with those that multiply it along its own axes.
func (m *motion) gatheredScale(at instant) mgl64.Vec3 {
	s := ones
	for n := m.node; n != nil; n = n.scaleSource {
		s = times(s, m.all[n.index].ownScale(at))
	}
	return s
}

// compensation is the scale of the node's compensator, which leaves a space with no scale of the parent's.
func (m *motion) compensation(at instant) mgl64.Vec3 {
	return inverse(m.all[m.parent.index].gatheredScale(at))
}

func (m *motion) scale(at instant) mgl64.Vec3 {
	switch {
	case m.parent == nil:
		return m.ownScale(at).Mul(m.metres / m.unit)
	case m.needsCompensator():
		return m.gatheredScale(at)
	case m.inherit == inheritNoScale:
		return times(m.ownScale(at), inverse(m.all[m.parent.index].ownScale(at)))
	}
	return m.ownScale(at)
}

// The signals that each part of the transform depends on. Some may be nil.

func (m *motion) rotationInputs() []*signal {
	return []*signal{m.signals[rotation], m.signals[preRotation], m.signals[postRotation]}
}

func (m *motion) translationInputs() []*signal {
	if m.hasPivots() {
		return m.signals[:]
	}
	return m.signals[translation : translation+1]
}

func (m *motion) gatheredScaleInputs() (inputs []*signal) {
	for n := m.node; n != nil; n = n.scaleSource {
		inputs = append(inputs, m.all[n.index].signals[scaling])
	}
	return inputs
}

func (m *motion) scaleInputs() []*signal {
	switch {
	case m.needsCompensator():
		return m.gatheredScaleInputs()
	case m.inherit == inheritNoScale:
		return []*signal{m.signals[scaling], m.all[m.parent.index].signals[scaling]}
	}
	return m.signals[scaling : scaling+1]
}
