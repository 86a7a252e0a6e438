package skeleton

import (
	"fmt"
	"slices"
)

// A Level is one of a model's levels of detail. [Mesh.Levels] has its geometry.
type Level struct {
	// MinSize is the smallest size on screen that the level is for: the model's
	// extent as a share of the view's height. It never grows from one level to
	// the next. The last level is also used below its own.
	MinSize float32
}

// AtLevel returns the primitives that the mesh shows at a level of detail,
// which may be none. Level 0 is the finest, and any level beyond the last gives the last.
func (m *Mesh) AtLevel(level int) []*Primitive {
	if len(m.Levels) == 0 {
		return m.Primitives
	}
	return m.Levels[min(max(level, 0), len(m.Levels)-1)]
}

// AtLevel returns a model that always shows one level of detail of this one.
// It shares the skeleton, clips and geometry, and each mesh keeps its index.
func (m *Model) AtLevel(level int) *Model {
	shown := *m
	shown.Levels, shown.Meshes = nil, slices.Clone(m.Meshes)
	for i, mesh := range m.Meshes {
		one := *mesh
		one.Primitives, one.Levels = mesh.AtLevel(level), nil
		shown.Meshes[i] = &one
	}
	return &shown
}

// MapPrimitives returns a copy of the mesh in which each primitive, at every
// level of detail, is replaced by what change returns. It is called once for each.
func (m *Mesh) MapPrimitives(change func(*Primitive) *Primitive) *Mesh {
	done := map[*Primitive]*Primitive{}
	each := func(old []*Primitive) []*Primitive {
		changed := slices.Clone(old)
		for i, p := range old {
			if done[p] == nil {
				done[p] = change(p)
			}
			changed[i] = done[p]
		}
		return changed
	}
	mesh := *m
	mesh.Primitives, mesh.Levels = each(m.Primitives), slices.Clone(m.Levels)
	for i, level := range m.Levels {
		mesh.Levels[i] = each(level)
	}
	return &mesh
}

func validateLevels(levels []Level) error {
	for i, level := range levels {
		switch size := level.MinSize; {
		case size < 0 || !finite(size):
			return fmt.Errorf("level %d: its size is %v, but must be finite and not negative", i, size)
		case i > 0 && size > levels[i-1].MinSize:
			return fmt.Errorf("level %d: its size is %v, but must not be above the %v of the level before", i, size, levels[i-1].MinSize)
		}
	}
	return nil
}
