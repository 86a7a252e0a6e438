// Package zones is the polygons on the ground that fill with characters, and the icons that stand in the same world.
package zones

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/cmd/viewer/internal/history"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
)

// Zones are the applied zones, and the one that is being previewed.
type Zones struct {
	*state.State
	view    *viewport.View
	history *history.History
	board   *board
	shown   *scene.Draft // The draft as Changed last found it.
}

// New returns no zones.
func New(s *state.State, view *viewport.View, h *history.History) (*Zones, error) {
	b, err := newBoard(nil, nil)
	return &Zones{State: s, view: view, history: h, board: b}, err
}

// Prepare checks a file's zones and its preview, and returns the function that puts them in place of all others.
func (z *Zones) Prepare(f scene.File) (commit func(), err error) {
	b, err := newBoard(f.Zones, f.Preview)
	return func() { z.board, z.Stale = b, true }, err
}

// Stored returns copies of the zones and of the draft, which may be nil, as a file has them.
func (z *Zones) Stored() ([]scene.Zone, *scene.Draft) { return z.board.list(), z.board.fileDraft() }

// MarkSaved notes which zones a file has.
func (z *Zones) MarkSaved(zones []scene.Zone) { z.board.saved = zones }

// Changed reports whether the draft differs from what the last call found.
func (z *Zones) Changed() bool {
	before := z.shown
	z.shown = z.board.fileDraft()
	return !reflect.DeepEqual(before, z.shown)
}

// An Area is a zone with its triangles.
type Area struct {
	ID       int
	Zone     *scene.Zone // An applied zone's is replaced when it changes.
	Geometry *area.Geometry
}

// Areas returns the applied zones, oldest first. They hold until the next change.
func (z *Zones) Areas() (areas []Area) {
	for _, id := range z.board.ids() {
		areas = append(areas, Area{id, z.board.zones[id], z.board.geometry.Get(z.board.entities[id])})
	}
	return areas
}

// DraftArea returns the draft's, of which there must be one.
func (z *Zones) DraftArea() Area {
	return Area{z.Draft().ID, &z.Draft().Zone, z.board.geometry.Get(z.board.draftArea)}
}

// Models returns the paths of the other models that the zones and the draft use.
func (z *Zones) Models() (paths []string) {
	for _, zone := range z.board.zones {
		paths = append(paths, zone.Model)
	}
	if d := z.Draft(); d != nil {
		paths = append(paths, d.Model)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Draft returns the zone that is being previewed, or nil.
func (z *Zones) Draft() *scene.Draft { return z.board.draft }

// AppliedZones returns the zones' numbers, oldest first, and the zones.
func (z *Zones) AppliedZones() ([]int, []scene.Zone) { return z.board.ids(), z.board.list() }

// Unsaved reports whether there are zones, or changes to them, that no file has.
func (z *Zones) Unsaved() bool {
	return z.draftDiffers() || !reflect.DeepEqual(z.board.list(), z.board.saved)
}

func (z *Zones) draftDiffers() bool {
	d := z.Draft()
	return d != nil && len(d.Nodes) > 0 && !reflect.DeepEqual(&d.Zone, z.board.zones[d.ID])
}

// DrawZone starts a new zone, of the open character and its clip.
func (z *Zones) DrawZone() error {
	zone := scene.Zone{Density: 0.6, Seed: uint32(z.board.lastID + 1)}
	if z.Library.Keys(z.Clip) != nil {
		zone.Clips = []string{z.Clip}
	}
	return z.startDraft(&scene.Draft{Zone: zone, Drawing: true})
}

// EditZone starts a preview of an applied zone.
func (z *Zones) EditZone(id int) error {
	if z.board.zones[id] == nil {
		return fmt.Errorf("there is no zone %d", id)
	}
	return z.startDraft(&scene.Draft{Zone: *z.board.zones[id].Clone(), ID: id})
}

func (z *Zones) startDraft(d *scene.Draft) error {
	if z.draftDiffers() {
		return errors.New("apply or cancel the zone that is being edited first")
	}
	return z.board.startDraft(d)
}

// reshape shows the draft's nodes in its preview.
func (z *Zones) reshape() {
	d := z.Draft()
	z.Report(errors.Join(z.board.areas.Reshape(z.board.draftArea, d.Nodes), z.board.scheduler.Update(0)))
}

// AddCorner adds one, or on the first corner closes the outline.
func (z *Zones) AddCorner(at mgl32.Vec2) {
	d := z.Draft()
	if len(d.Nodes) >= 3 && z.view.IsNear(d.Nodes[0], at) {
		d.Drawing = false
	} else if point, ok := z.view.PointOnGround(at); ok {
		d.Nodes = append(d.Nodes, point)
		z.reshape()
	}
}

// Grab returns what a drag from a place does to the draft, or nil.
func (z *Zones) Grab(at mgl32.Vec2) func(from, to mgl32.Vec2) {
	d := z.Draft()
	if d == nil {
		return nil
	}
	corner := slices.IndexFunc(d.Nodes, func(node mgl32.Vec3) bool { return z.view.IsNear(node, at) })
	edge := slices.IndexFunc(d.Midpoints(), func(middle mgl32.Vec3) bool { return z.view.IsNear(middle, at) })
	point, onGround := z.view.PointOnGround(at)
	if inside := onGround && !d.Drawing && z.board.geometry.Get(z.board.draftArea).Contains(point); corner < 0 && edge < 0 && !inside {
		return nil
	}
	return func(from, to mgl32.Vec2) {
		start, _ := z.view.PointOnGround(from)
		end, ok := z.view.PointOnGround(to)
		if !ok || z.Draft() != d || corner >= len(d.Nodes) {
			return
		}
		if corner < 0 && edge >= 0 {
			corner = edge + 1
			d.Nodes = slices.Insert(d.Nodes, corner, end)
		}
		for i := range d.Nodes {
			if i == corner {
				d.Nodes[i] = end
			} else if corner < 0 {
				d.Nodes[i] = d.Nodes[i].Add(end.Sub(start))
			}
		}
		z.reshape()
	}
}

// At returns the newest applied zone that is under a place in the viewport.
func (z *Zones) At(at mgl32.Vec2) (id int, found bool) {
	point, ok := z.view.PointOnGround(at)
	here := z.board.areas.At(nil, point)
	for _, candidate := range z.board.ids() {
		if ok && slices.Contains(here, z.board.entities[candidate]) {
			id, found = candidate, true
		}
	}
	return id, found
}

// ApplyZone applies the draft, if there is one. One with a fault stays, and gets an icon there.
func (z *Zones) ApplyZone() error {
	b, d := z.board, z.Draft()
	if d == nil {
		return nil
	}
	if len(d.Nodes) > 0 && !z.draftDiffers() {
		return b.cancel()
	}
	before, after := b.zones[d.ID], d.Clone()
	if err := b.apply(d.ID, after, b.draftArea); err != nil {
		return fmt.Errorf("the zone cannot be applied: %w", err)
	}
	b.draft = nil
	z.record("Apply the zone", d.ID, before, after)
	z.Tell("")
	return nil
}

// CancelZone drops the draft, if there is one.
func (z *Zones) CancelZone() error { return z.board.cancel() }

// DeleteZone deletes the zone that is being edited.
func (z *Zones) DeleteZone() error {
	b, d := z.board, z.Draft()
	if err := b.cancel(); err != nil || d == nil || b.zones[d.ID] == nil {
		return err
	}
	z.record("Delete the zone", d.ID, b.zones[d.ID], nil)
	return b.perform(d.ID, nil)
}

// RenameClip makes the zones of the open character play a clip under its new name. It is no change of its own in the history.
func (z *Zones) RenameClip(from, to string) {
	rename := func(zone *scene.Zone) bool {
		i := slices.Index(zone.Clips, from)
		if i < 0 || zone.Model != "" {
			return false
		}
		zone.Clips[i] = to
		return true
	}
	for _, id := range z.board.ids() {
		if zone := z.board.zones[id].Clone(); rename(zone) {
			z.board.zones[id], z.Stale = zone, true
		}
	}
	if d := z.Draft(); d != nil {
		rename(&d.Zone)
	}
}

// record adds to the history a change of one zone. Nil is no zone.
func (z *Zones) record(name string, id int, before, after *scene.Zone) {
	z.Stale = true
	z.history.Push(history.Change{
		Name:    name,
		Lasting: true,
		Undo:    func() error { return z.board.perform(id, before) },
		Redo:    func() error { return z.board.perform(id, after) },
	})
}

// UndoDraft takes back the last corner that was drawn, or else the whole draft, of which there must be one.
func (z *Zones) UndoDraft() error {
	d := z.Draft()
	if !d.Drawing || len(d.Nodes) == 0 {
		return z.board.cancel()
	}
	d.Nodes = d.Nodes[:len(d.Nodes)-1]
	z.reshape()
	return nil
}
