package zones

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

// A board is the world of areas and icons.
type board struct {
	world     *ark.World
	scheduler *ecs.Scheduler
	areas     *area.System
	icons     *icon.System
	geometry  ecs.Lookup[area.Geometry]
	faults    ecs.Lookup[area.Fault]

	zones          map[int]*scene.Zone // By a number that lasts through undo and redo. Each is replaced, never changed.
	entities       map[int]ark.Entity
	lastID         int
	draft          *scene.Draft
	draftArea      ark.Entity // The draft's preview.
	saved          []scene.Zone
	findingOwners  map[int32]ark.Entity // By the value of their icon.
	iconAnimations *ark.Filter1[icon.Animation]
	animating      bool
}

// newBoard applies some zones, and previews a draft, which may be nil.
func newBoard(zones []scene.Zone, draft *scene.Draft) (*board, error) {
	world := ark.NewWorld()
	ark.AddResource(&world, &icon.Config{
		Kinds:  make([]icon.Template, iconKinds),
		Layers: []icon.Style{icon.DefaultLayer: {Appear: 0.18, Resolve: 0.18, ClusterRadius: 26}},
	})
	b := &board{
		world: &world, scheduler: ecs.NewScheduler(&world, nil), icons: icon.NewSystem(&world),
		geometry: ecs.NewLookup[area.Geometry](&world), faults: ecs.NewLookup[area.Fault](&world), iconAnimations: ark.NewFilter1[icon.Animation](&world),
		zones: map[int]*scene.Zone{}, entities: map[int]ark.Entity{}, findingOwners: map[int32]ark.Entity{},
	}
	b.areas = area.NewSystem(&world, b.icons, FaultIcon)
	if err := b.scheduler.Add(ecs.PreRender, b.areas, b.icons); err != nil {
		return nil, err
	}
	for i := range zones {
		b.lastID++
		if err := b.perform(b.lastID, zones[i].Clone()); err != nil {
			return nil, fmt.Errorf("zones[%d]: %w", i, err)
		}
	}
	b.saved = b.list()
	if draft != nil {
		if err := b.startDraft(draft); err != nil {
			return nil, fmt.Errorf("preview: %w", err)
		}
	}
	return b, nil
}

func (b *board) ids() []int { return slices.Sorted(maps.Keys(b.zones)) }

func (b *board) list() (zones []scene.Zone) {
	for _, id := range b.ids() {
		zones = append(zones, *b.zones[id])
	}
	return zones
}

// preview makes the temp that would take a zone to a state.
func (b *board) preview(id int, to *scene.Zone) (ark.Entity, error) {
	original, exists := b.entities[id]
	switch {
	case to == nil:
		return b.areas.Erase(original)
	case !exists:
		return b.areas.Draw(to.Nodes, ark.Entity{})
	}
	preview, err := b.areas.Edit(original)
	if err == nil {
		err = b.areas.Reshape(preview, to.Nodes)
	}
	return preview, err
}

// apply applies the preview of a zone's new state. One that is refused stays a preview.
func (b *board) apply(id int, to *scene.Zone, preview ark.Entity) error {
	b.areas.Apply()
	if err := b.scheduler.Update(0); err != nil {
		return err
	}
	if fault := b.faults.Get(preview); fault != nil {
		return errors.New(fault.Reason.String())
	}
	if to == nil {
		delete(b.zones, id)
		delete(b.entities, id)
		return nil
	}
	if b.zones[id] == nil {
		b.entities[id] = preview
	}
	b.zones[id] = to
	return nil
}

// perform previews a state and applies it.
func (b *board) perform(id int, to *scene.Zone) error {
	preview, err := b.preview(id, to)
	if err != nil {
		return err
	}
	return b.apply(id, to, preview)
}

// startDraft previews a draft in place of any other. One with no number gets the next.
func (b *board) startDraft(d *scene.Draft) (err error) {
	if d.ID == 0 {
		b.lastID++
		d.ID = b.lastID
	}
	if err = b.cancel(); err == nil {
		b.draftArea, err = b.preview(d.ID, &d.Zone)
	}
	if err != nil {
		return err
	}
	b.draft = d
	return b.scheduler.Update(0)
}

// fileDraft returns a copy of the draft as a file has it, or nil.
func (b *board) fileDraft() *scene.Draft {
	if b.draft == nil {
		return nil
	}
	return &scene.Draft{Zone: *b.draft.Clone(), ID: slices.Index(b.ids(), b.draft.ID) + 1, Drawing: b.draft.Drawing}
}

func (b *board) cancel() error {
	b.draft = nil
	b.areas.Cancel()
	return b.scheduler.Update(0)
}
