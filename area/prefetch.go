package area

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/prefetch"
)

// ahead is how many areas early a loop prefetches their memory, which is scattered over the heap.
const ahead = 3

// prefetchRecord starts loading the record that a loop at index i of s.work will soon need.
func (s *System) prefetchRecord(i int) {
	i += 4 * ahead
	if i < len(s.work) {
		prefetch.Value(s.record(s.work[i]))
	}
}

// prefetchUpdates takes the previews that a loop has left. It starts loading an
// original's components first, and a few steps later the slices that they point to.
func (s *System) prefetchUpdates(previews []ark.Entity) {
	if len(previews) > 2*ahead {
		if original := s.original(previews[2*ahead]); int(original.ID()) < len(s.records) {
			prefetch.Value(&s.records[original.ID()])
			prefetch.Value(s.areas.Get(original))
			prefetch.Value(s.geometries.Get(original))
		}
	}
	if len(previews) > ahead {
		preview := previews[ahead]
		s.prefetchSlices(preview)
		// Any other original may be in the hands of another worker.
		if original := s.original(preview); int(original.ID()) < len(s.records) && s.records[original.ID()].preview == preview {
			s.prefetchSlices(original)
		}
	}
}

func (s *System) prefetchSlices(area ark.Entity) {
	if a := s.areas.Get(area); a != nil {
		prefetch.Slice(a.Nodes)
	}
	if g := s.geometries.Get(area); g != nil {
		prefetch.Slice(g.Vertices[:cap(g.Vertices)])
		prefetch.Slice(g.Indices[:cap(g.Indices)])
	}
}

func (s *System) original(preview ark.Entity) ark.Entity {
	if temp := s.temps.Get(preview); temp != nil && !temp.Delete {
		return temp.Original
	}
	return ark.Entity{}
}
