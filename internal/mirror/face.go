package mirror

import (
	"maps"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// pairFace goes by a VRM's expressions, whose names have sides even where those of its morphs and joints have none.
func (m *Mirror) pairFace(r *skeleton.Rigging) {
	for _, e := range r.Expressions {
		other, err := r.Expression(Name(e.Name))
		if err != nil || speech.MatchString(e.Name) || len(r.Expressions[other].Binds) != len(e.Binds) {
			continue
		}
		for i, bind := range e.Binds {
			if a, b := bind.Morph, r.Expressions[other].Binds[i].Morph; m.Morphs[a] == a && m.Morphs[b] == b && !binds(e, b) {
				m.Morphs[a], m.Morphs[b] = b, a
			}
		}
	}
	// The translation of such a joint is a weight, which changes sides and not its sign.
	for _, joint := range r.ExpressionJoints {
		other := m.Joints[joint]
		m.Joints[joint], m.Joints[other], m.maps[joint], m.maps[other] = joint, other, unchanged, unchanged
	}
	for _, name := range slices.Sorted(maps.Keys(r.ExpressionJoints)) {
		a := r.ExpressionJoints[name]
		if b, ok := r.ExpressionJoints[Name(name)]; ok && m.Joints[a] == a && m.Joints[b] == b {
			m.Joints[a], m.Joints[b] = b, a
		}
	}
}

func binds(e skeleton.Expression, morph int) bool {
	return slices.ContainsFunc(e.Binds, func(bind skeleton.MorphBind) bool { return bind.Morph == morph })
}
