package area

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/worldreset"
	"github.com/sinew/sinew/skeleton"
)

// Draw returns the preview of a new area, with a copy of the nodes. The owner
// may be zero; if it has an [ecs.WorldMatrix], the area gets [LocalNodes].
//
// Draw, Edit, Erase and Reshape change the world at once, so call them between
// frames or from an exclusive system. Elsewhere, use a [Buffer].
func (s *System) Draw(nodes []mgl32.Vec3, owner ark.Entity) (preview ark.Entity, err error) {
	if err := s.prepare(); err != nil {
		return ark.Entity{}, err
	}
	if !owner.IsZero() && !worldreset.Alive(s.world, owner) {
		return ark.Entity{}, fmt.Errorf("area: cannot draw for entity %d, which is dead", owner.ID())
	}
	preview = s.newPreview(nodes, owner, ark.Entity{})
	if s.matrices.Has(owner) {
		s.addCache.AddFn(preview, nil)
		s.refreshCache(preview)
	}
	return preview, nil
}

// Edit hides an applied area and returns its preview: a copy, or the one that
// an earlier Edit or Erase made. Only Apply and Cancel show the area again.
func (s *System) Edit(original ark.Entity) (preview ark.Entity, err error) {
	if err := s.prepare(); err != nil {
		return ark.Entity{}, err
	}
	if s.isPreview(original) {
		return ark.Entity{}, fmt.Errorf("area: entity %d is a preview already; Reshape changes it", original.ID())
	}
	if !s.isApplied(original) {
		return ark.Entity{}, fmt.Errorf("area: entity %d is dead, deleted or not an area", original.ID())
	}
	preview = s.record(original).preview
	if temp := s.temps.Get(preview); temp != nil && !s.deleted.Has(preview) {
		temp.Delete = false
		return preview, nil
	}
	var owner ark.Entity
	if o := s.owners.Get(original); o != nil {
		owner = o.Entity
	}
	preview = s.newPreview(s.areas.Get(original).Nodes, owner, original)
	if cache := s.caches.Get(original); cache != nil {
		s.addCache.Add(preview, &LocalNodes{slices.Clone(cache.Nodes)})
	}
	s.record(original).preview = preview
	if s.hidden.Has(original) || s.edits.Has(original) {
		ensure[ecs.Hidden](s.world, original)
	} else {
		s.hide.AddFn(original, nil)
	}
	return preview, nil
}

// Erase returns a preview whose application deletes the area. Given a preview,
// it turns that one into a deletion.
func (s *System) Erase(area ark.Entity) (preview ark.Entity, err error) {
	if err := s.prepare(); err != nil {
		return ark.Entity{}, err
	}
	preview = area
	if !s.isPreview(area) {
		preview, err = s.Edit(area)
		if err != nil {
			return ark.Entity{}, err
		}
	}
	s.temps.Get(preview).Delete = true
	ensure[ecs.Updated](s.world, preview)
	return preview, nil
}

// Reshape gives a preview a copy of the nodes, and keeps its [LocalNodes] in
// step. Any outline is accepted: it is judged when it is applied.
func (s *System) Reshape(preview ark.Entity, nodes []mgl32.Vec3) error {
	if err := s.prepare(); err != nil {
		return err
	}
	if !s.isPreview(preview) {
		return fmt.Errorf("area: entity %d is not a preview; Edit makes one", preview.ID())
	}
	area := s.areas.Get(preview)
	area.Nodes = append(area.Nodes[:0], nodes...)
	s.refreshCache(preview)
	ensure[ecs.Updated](s.world, preview)
	return nil
}

func (s *System) isPreview(area ark.Entity) bool {
	return s.areas.Has(area) && s.temps.Has(area) && !s.deleted.Has(area)
}

func (s *System) newPreview(nodes []mgl32.Vec3, owner, original ark.Entity) ark.Entity {
	preview := s.newArea.NewEntity(&Area{slices.Clone(nodes)}, &ecs.Temp{Original: original})
	if !owner.IsZero() {
		s.addOwner.Add(preview, &ecs.Owner{Entity: owner})
		s.relist(preview)
	}
	return preview
}

// refreshCache drops the cache if the owner no longer has a space to keep it in.
func (s *System) refreshCache(preview ark.Entity) {
	cache := s.caches.Get(preview)
	if cache == nil {
		return
	}
	toOwner, ok := s.toOwner(preview)
	if !ok {
		s.addCache.Remove(preview)
		return
	}
	cache.Nodes = cache.Nodes[:0]
	for _, node := range s.areas.Get(preview).Nodes {
		cache.Nodes = append(cache.Nodes, toOwner.Mul4x1(node.Vec4(1)).Vec3())
	}
}

func (s *System) toOwner(area ark.Entity) (mgl32.Mat4, bool) {
	if owner := s.owners.Get(area); owner != nil && s.matrices.Has(owner.Entity) {
		return skeleton.Inverse(s.matrices.Get(owner.Entity).Mat4)
	}
	return mgl32.Mat4{}, false
}

func ensure[Mark any](world *ark.World, entity ark.Entity) {
	if id := ark.ComponentID[Mark](world); !world.Unsafe().Has(entity, id) {
		world.Unsafe().Add(entity, id)
	}
}
