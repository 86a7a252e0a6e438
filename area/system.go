package area

import (
	"errors"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
	"github.com/tidwall/rtree"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
	"github.com/sinew/sinew/internal/worldreset"
)

// grain is the number of areas that a worker takes at a time.
const grain = 128

// System keeps a world's areas. Add it to [ecs.PreRender], before the icon system.
type System struct {
	world     *ark.World
	barrier   *ecs.Barrier
	icons     *icon.System
	faultKind icon.Kind
	requested atomic.Int32
	queue     command.Queue[queuedCommand]
	reset     *worldreset.Watch
	records   []record   // By entity ID.
	spares    []Geometry // The memory of destroyed areas, for new ones.
	index     rtree.RTreeGN[float32, ark.Entity]

	areas      ecs.Lookup[Area]
	geometries ecs.Lookup[Geometry]
	caches     ecs.Lookup[LocalNodes]
	faults     ecs.Lookup[Fault]
	lists      ecs.Lookup[SubAreas]
	owners     ecs.Lookup[ecs.Owner]
	temps      ecs.Lookup[ecs.Temp]
	deleted    ecs.Lookup[ecs.Deleted]
	hidden     ecs.Lookup[ecs.Hidden]
	edits      ecs.Lookup[edited]
	changes    ecs.Lookup[ecs.Updated]
	matrices   ecs.Lookup[ecs.WorldMatrix]
	iconLists  ecs.Lookup[icon.List]

	addList     *ark.Map[SubAreas]
	addGeometry *ark.Map[Geometry]
	addDeleted  *ark.Map[ecs.Deleted]
	addCache    *ark.Map[LocalNodes]
	addOwner    *ark.Map[ecs.Owner]
	addEdited   *ark.Map[edited]
	unhideAll   *ark.Exchange1[ecs.Updated]
	hide        *ark.Map2[ecs.Hidden, edited]
	newArea     *ark.Map2[Area, ecs.Temp]

	withoutGeometry, updated, previews, validPreviews, hiddenOriginals *ark.Filter1[Area]

	// Scratch for an update. The functions are bound once, so that a frame allocates nothing.
	work               []ark.Entity
	outdated           []ark.Entity // Those of work whose geometry is yet to be built.
	outlines           []*outline   // By worker.
	markUnbuilt        func(ark.Entity)
	iconBuffer         icon.Buffer
	applyJob, buildJob func(worker, from, to int)
}

// NewSystem returns the area system of a world, which should have only one. It
// puts the icons of areas at their interior, and marks faults with icons of
// faultKind. With nil icons, a fault shows only as a [Fault].
func NewSystem(world *ark.World, icons *icon.System, faultKind icon.Kind) *System {
	live := func() *ark.Filter1[Area] { return ark.NewFilter1[Area](world).Without(ark.C[ecs.Deleted]()) }
	s := &System{
		world:           world,
		barrier:         ecs.NewBarrier(world),
		icons:           icons,
		faultKind:       faultKind,
		areas:           ecs.NewLookup[Area](world),
		geometries:      ecs.NewLookup[Geometry](world),
		caches:          ecs.NewLookup[LocalNodes](world),
		faults:          ecs.NewLookup[Fault](world),
		lists:           ecs.NewLookup[SubAreas](world),
		owners:          ecs.NewLookup[ecs.Owner](world),
		temps:           ecs.NewLookup[ecs.Temp](world),
		deleted:         ecs.NewLookup[ecs.Deleted](world),
		hidden:          ecs.NewLookup[ecs.Hidden](world),
		edits:           ecs.NewLookup[edited](world),
		changes:         ecs.NewLookup[ecs.Updated](world),
		matrices:        ecs.NewLookup[ecs.WorldMatrix](world),
		iconLists:       ecs.NewLookup[icon.List](world),
		addList:         ark.NewMap[SubAreas](world),
		addGeometry:     ark.NewMap[Geometry](world),
		addDeleted:      ark.NewMap[ecs.Deleted](world),
		addCache:        ark.NewMap[LocalNodes](world),
		addOwner:        ark.NewMap[ecs.Owner](world),
		addEdited:       ark.NewMap[edited](world),
		unhideAll:       ark.NewExchange1[ecs.Updated](world).Removes(ark.C[ecs.Hidden](), ark.C[edited]()),
		hide:            ark.NewMap2[ecs.Hidden, edited](world),
		newArea:         ark.NewMap2[Area, ecs.Temp](world),
		withoutGeometry: live().Without(ark.C[Geometry]()),
		updated:         live().With(ark.C[Geometry](), ark.C[ecs.Updated]()),
		validPreviews:   live().With(ark.C[ecs.Temp]()).Without(ark.C[Fault]()),
		hiddenOriginals: live().With(ark.C[edited](), ark.C[ecs.Hidden]()).Without(ark.C[ecs.Updated]()),
		previews:        live().With(ark.C[ecs.Temp]()),
	}
	s.markUnbuilt = func(area ark.Entity) { s.record(area).built = false }
	s.applyJob, s.buildJob = s.applyRange, s.buildRange
	s.reset = worldreset.NewWatch(world, s.observe)
	if icons != nil {
		icons.AddResolver(s.interior)
	}
	return s
}

// Access is exclusive: the system changes areas and their owners.
func (*System) Access() ecs.Access { return ecs.Access{Exclusive: true} }

// Update waits for the open buffers and plays their commands, and then any call of
// [System.Apply] or [System.Cancel]. Last it brings owners' lists, geometry and
// the index up to date with new and updated areas. A command that fails is
// skipped, and the first is reported. What is wrong with a preview is its [Fault].
func (s *System) Update(frame ecs.Frame) (command.Dependency, error) {
	if err := s.prepare(); err != nil {
		return command.Dependency{}, err
	}
	commands := s.queue.Drain()
	if s.icons != nil {
		s.iconBuffer = s.icons.Open(iconBufferKey)
		defer s.iconBuffer.Close()
	}
	for len(s.outlines) < frame.Pool.Workers() {
		s.outlines = append(s.outlines, new(outline))
	}
	err := s.play(commands, frame.Pool)
	switch s.requested.Swap(requestNone) {
	case requestApply:
		s.apply(frame.Pool)
	case requestCancel:
		s.cancel()
	}
	s.updateDerived(frame.Pool)
	return command.Dependency{}, err
}

// prepare starts every call that changes the world.
func (s *System) prepare() error {
	switch {
	case s == nil || s.world == nil:
		return errors.New("area: the System was not made by NewSystem")
	case s.world.IsLocked():
		return errors.New("area: the world is locked by an open query; queue commands in a Buffer")
	case s.reset.Happened(): // New entities will have the IDs of the old.
		clear(s.records)
		s.index.Clear()
	}
	return nil
}

// gather fills work with the areas that pass the filters.
func (s *System) gather(filters ...*ark.Filter1[Area]) {
	s.work = s.work[:0]
	for _, filter := range filters {
		query := filter.Query()
		for query.Next() {
			s.work = append(s.work, query.Entity())
		}
	}
}

// updateDerived brings lists, geometry, the index and icons up to date with new and updated areas.
func (s *System) updateDerived(pool *command.Pool) {
	s.gather(s.updated, s.withoutGeometry)
	if len(s.work) == 0 {
		return
	}
	s.addGeometry.AddBatchFn(s.withoutGeometry.Batch(), s.takeSpare)
	s.outdated = s.outdated[:0]
	for i, area := range s.work {
		s.prefetchRecord(i)
		s.relist(area)
		if r := s.record(area); r.built {
			r.built = false
		} else {
			s.outdated = append(s.outdated, area)
		}
	}
	pool.For(len(s.outdated), grain, s.buildJob)
	for i, area := range s.work {
		s.prefetchRecord(i)
		s.reindex(area)
		if s.iconLists.Has(area) {
			s.iconBuffer.At(int(area.ID())).Update(area)
		}
	}
	s.barrier.Play()
}

func (s *System) buildRange(worker, from, to int) {
	o, commands := s.outlines[worker], s.barrier.Open(uint64(from))
	defer commands.Close()
	for i := from; i < to; i++ {
		if i+ahead < to {
			s.prefetchSlices(s.outdated[i+ahead])
		}
		area := s.outdated[i]
		g, fault := s.geometries.Get(area), o.load(s.areas.Get(area).Nodes)
		if fault.Reason == noFault {
			g.build(o)
		} else {
			*g = Geometry{Vertices: append(g.Vertices[:0], o.nodes...), Indices: g.Indices[:0]}
		}
		if s.faults.Has(area) {
			s.setFault(commands, area, s.previewFault(area, fault))
		}
	}
}

// iconBufferKey is the key of the system's icon buffer: last, after the game's.
const iconBufferKey = 1<<64 - 1

// setFault gives a preview its fault and error icon, or takes them away.
func (s *System) setFault(commands ecs.Commands, preview ark.Entity, fault Fault) {
	iconBuffer := s.iconBuffer.At(int(preview.ID()))
	if fault.Reason != noFault {
		ecs.Set(commands.Edit(0, preview), fault)
		iconBuffer.Add(preview, icon.Icon{
			Kind:     s.faultKind,
			Priority: icon.Error,
			Location: fault.At,
			Flags:    icon.CustomLocation | icon.AsTemp,
		})
	} else if s.faults.Has(preview) {
		ecs.Remove[Fault](commands.Edit(0, preview))
		iconBuffer.Remove(preview, s.faultKind, ark.Entity{})
	}
}

func (s *System) interior(entity ark.Entity) (mgl32.Vec3, bool) {
	if g := s.geometries.Get(entity); g != nil {
		return g.Interior()
	}
	return mgl32.Vec3{}, false
}
