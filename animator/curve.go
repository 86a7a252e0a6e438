package animator

import (
	"slices"

	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// Curve returns the value of the clips' curves of a name, as of the last update. They are weighed as the pose is,
// through blends, fades and layers, but with no masks. A clip that lacks the curve lets the layers below show, and beneath them all is 0.
// A name that no clip of the graph has is a bad call.
func (a *Animator) Curve(name string) float32 {
	if !slices.Contains(a.graph.curveNames, name) {
		a.report("Curve", names.Missing("curve", name, a.graph.curveNames))
		return 0
	}
	var value float32
	for i := range a.machines {
		m := &a.machines[i]
		sum := curveSum{name: name, additive: m.layer.additive, behind: a.behind()}
		if sum.behind > 0 {
			change, _ := m.changeIn(sum.behind)
			sum.phase = m.state.style.limit(m.phase + change)
		}
		for j := range m.fades() {
			sum.add(m.history.fades[j].tracks, m.history.fades[j].Held(0))
		}
		sum.add(m.tracks, 1-m.held(0))
		value = m.sentWeight*sum.value + (1-m.sentWeight*sum.weight)*value
	}
	return value
}

// A curveSum is one layer's part in a curve.
type curveSum struct {
	name          string
	additive      bool
	behind, phase float64 // The seconds that the animator has skipped, and with any the phase after them.
	value, weight float32 // The weight is what it takes from the layers below.
}

func (c *curveSum) position(t *track) float64 {
	switch {
	case c.behind == 0:
		return t.position
	case t.stateClip.free:
		return t.stateClip.limit(t.position + t.rate*c.behind)
	}
	return t.stateClip.positionAt(c.phase)
}

func (c *curveSum) add(tracks []track, share float32) {
	for i := range tracks {
		p, weight := tracks[i].stateClip, share*tracks[i].weight
		value, found := sampleCurve(p.curves, c.name, p.time(c.position(&tracks[i])))
		switch {
		case !found:
		case !c.additive:
			c.value, c.weight = c.value+weight*value, c.weight+weight
		case p.reference == nil:
			first, _ := sampleCurve(p.curves, c.name, 0)
			c.value += weight * (value - first)
		default:
			neutral, _ := sampleCurve(p.referenceCurves, c.name, p.referenceTime)
			c.value += weight * (value - neutral)
		}
	}
}

func sampleCurve(curves []skeleton.Curve, name string, time float64) (value float32, found bool) {
	for i := range curves {
		if curves[i].Name == name {
			return curves[i].Sample(time), true
		}
	}
	return 0, false
}
