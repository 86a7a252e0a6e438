package area

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
)

// At appends to dst the areas that hold a point, seen from above, by entity ID.
// Previews and deleted areas are left out, and hidden ones are not. It reads
// [Geometry], and may be called from several goroutines at once.
func (s *System) At(dst []ark.Entity, position mgl32.Vec3) []ark.Entity {
	first, p := len(dst), ground(position)
	s.index.Search(p, p, func(_, _ [2]float32, area ark.Entity) bool {
		if g := s.geometries.Get(area); g != nil && !s.deleted.Has(area) && g.Contains(position) {
			dst = append(dst, area)
		}
		return true
	})
	slices.SortFunc(dst[first:], func(a, b ark.Entity) int { return cmp.Compare(a.ID(), b.ID()) })
	return dst
}

func ground(v mgl32.Vec3) [2]float32 { return [2]float32{v[0], v[2]} }

// slack is the part of its size by which an area's box in the index is too
// large on each side, so that dragging a node seldom has to move it.
const slack = 1.0 / 8

func (s *System) reindex(area ark.Entity) {
	g, r := s.geometries.Get(area), &s.records[area.ID()]
	if len(g.Indices) == 0 || s.temps.Has(area) {
		s.unindex(area)
		return
	}
	low, high, fits := ground(g.Min), ground(g.Max), r.indexed
	for axis := range low {
		margin := high[axis]*slack - low[axis]*slack
		below, above := low[axis]-r.low[axis], r.high[axis]-high[axis]
		fits = fits && below >= 0 && above >= 0 && below+above <= 4*margin
		low[axis], high[axis] = low[axis]-margin, high[axis]+margin
	}
	if !fits {
		s.unindex(area)
		r.low, r.high, r.indexed = low, high, true
		s.index.Insert(low, high, area)
	}
}

func (s *System) unindex(area ark.Entity) {
	if r := &s.records[area.ID()]; r.indexed {
		s.index.Delete(r.low, r.high, area)
		r.indexed = false
	}
}
