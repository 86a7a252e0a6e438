package area

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/worldreset"
)

// A record is what the system remembers of an area. It lies outside the world,
// so that marking an area does not move it.
type record struct {
	listedBy ark.Entity // The owner whose list has the area, at slot.
	slot     int
	preview  ark.Entity // The last that Edit made of it.

	low, high [2]float32 // Its box in the index.
	indexed   bool
	built     bool // Apply has just built its geometry.
}

// record returns an area's record, which is good until the next call.
func (s *System) record(area ark.Entity) *record {
	if id := int(area.ID()); id >= len(s.records) {
		s.records = append(s.records, make([]record, id+1-len(s.records))...)
	}
	return &s.records[area.ID()]
}

// relist moves an area to the list of the owner that it names now.
func (s *System) relist(area ark.Entity) {
	var owner ark.Entity
	if o := s.owners.Get(area); o != nil && worldreset.Alive(s.world, o.Entity) {
		owner = o.Entity
	}
	if s.record(area).listedBy == owner {
		return
	}
	s.unlist(area)
	if owner.IsZero() {
		return
	}
	if !s.lists.Has(owner) {
		s.addList.AddFn(owner, nil)
	}
	list, r := s.lists.Get(owner), s.record(area)
	r.listedBy, r.slot = owner, len(list.areas)
	list.areas = append(list.areas, area)
}

func (s *System) unlist(area ark.Entity) {
	r := s.record(area)
	if list := s.lists.Get(r.listedBy); r.slot < len(list.All()) && list.areas[r.slot] == area {
		last := len(list.areas) - 1
		s.records[list.areas[last].ID()].slot = r.slot
		list.areas[r.slot] = list.areas[last]
		list.areas = list.areas[:last]
	}
	r.listedBy = ark.Entity{}
}

// observe registers the observers that drop the record of an area that is removed.
func (s *System) observe() {
	ark.Observe(ark.OnRemoveEntity).For(ark.C[Area]()).Do(s.forget).Register(s.world)
	ark.Observe(ark.OnRemoveComponents).For(ark.C[Area]()).Do(s.forget).Register(s.world)
	ark.Observe1[Geometry](ark.OnRemoveEntity).Do(s.keepSpare).Register(s.world)
}

// forget is called for whatever stops being an area.
func (s *System) forget(area ark.Entity) {
	s.unlist(area)
	s.unindex(area)
	*s.record(area) = record{}
}

func (s *System) keepSpare(_ ark.Entity, g *Geometry) {
	if len(s.spares) < len(s.records) { // More could never be in use at once.
		s.spares = append(s.spares, Geometry{Vertices: g.Vertices[:0], Indices: g.Indices[:0]})
	}
}

func (s *System) takeSpare(_ ark.Entity, g *Geometry) {
	if last := len(s.spares) - 1; last >= 0 {
		*g, s.spares[last] = s.spares[last], Geometry{}
		s.spares = s.spares[:last]
	}
}
