package icon

import (
	"errors"
	"sync/atomic"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/worldreset"
)

// System keeps a world's icons. Add it to [ecs.PreRender], after the transform
// system and after systems whose commands should show in the same frame.
type System struct {
	world   *ark.World
	config  ark.Resource[Config]
	barrier *ecs.Barrier
	queue   command.Queue[queuedCommand]
	buffers atomic.Uint32
	locator *locator
	reset   *worldreset.Watch

	icons         ecs.Lookup[Icon]
	animations    ecs.Lookup[Animation]
	owners        ecs.Lookup[ecs.Owner]
	lists         ecs.Lookup[List]
	deleted       ecs.Lookup[ecs.Deleted]
	temps         ecs.Lookup[ecs.Temp]
	addList       *ark.Map[List]
	animated      *ark.Filter1[Animation]
	deletedOwners *ark.Filter1[List]
	previews      *ark.Filter3[Icon, ecs.Owner, ecs.Temp]
	orphans       []ark.Entity // The icons of removed owners, which the next update deletes.

	// This frame's playback.
	byOwner      ownerSorter
	states       stateTable
	workers      []*worker
	playJob      func(thread, from, to int)
	onCreatedJob func(ark.Entity)

	clusterer clusterer
}

// NewSystem returns the icon system of a world. A world should have only one.
func NewSystem(world *ark.World) *System {
	s := &System{
		world:         world,
		config:        ark.NewResource[Config](world),
		barrier:       ecs.NewBarrier(world),
		locator:       newLocator(world),
		icons:         ecs.NewLookup[Icon](world),
		animations:    ecs.NewLookup[Animation](world),
		owners:        ecs.NewLookup[ecs.Owner](world),
		lists:         ecs.NewLookup[List](world),
		states:        newStateTable(world),
		deleted:       ecs.NewLookup[ecs.Deleted](world),
		temps:         ecs.NewLookup[ecs.Temp](world),
		previews:      ark.NewFilter3[Icon, ecs.Owner, ecs.Temp](world),
		addList:       ark.NewMap[List](world),
		animated:      ark.NewFilter1[Animation](world).Without(ark.C[ecs.Deleted]()),
		deletedOwners: ark.NewFilter1[List](world).With(ark.C[ecs.Deleted]()),
	}
	s.clusterer.visible = ark.NewFilter2[Icon, Animation](world).Without(ark.C[ecs.Hidden](), ark.C[ecs.Deleted]())
	s.playJob, s.onCreatedJob = s.playRange, s.onCreated
	s.reset = worldreset.NewWatch(world, s.observe)
	return s
}

// Open returns a buffer and registers it as a writer, which the caller must
// close. It may be called from any goroutine. An owner's commands are played in
// the order of their buffers' keys, so give each caller its own.
func (s *System) Open(key uint64) Buffer {
	return Buffer{writer: s.queue.Open(key), serial: s.buffers.Add(1)}
}

// Stop waits for the open buffers, drops their commands and frees the queues.
// The icons stay, and the system can be used again.
func (s *System) Stop() {
	s.queue.Reset()
	s.byOwner, s.workers = ownerSorter{}, nil
}

// Access is exclusive: locations may come from any component.
func (*System) Access() ecs.Access { return ecs.Access{Exclusive: true} }

// Update waits for the open buffers, advances the animations and plays the
// commands. With no [Config] it drops the commands and does nothing further.
// A faulty command is skipped, and the first is reported.
func (s *System) Update(frame ecs.Frame) (command.Dependency, error) {
	switch {
	case s == nil || s.world == nil:
		return command.Dependency{}, errors.New("icon: the System was not made by NewSystem")
	case s.world.IsLocked():
		return command.Dependency{}, errors.New("icon: the world is locked by an open query")
	}
	queued := s.queue.Drain()
	if s.reset.Happened() {
		s.orphans = s.orphans[:0]
	}
	if !s.config.Has() {
		return command.Dependency{}, nil
	}
	commands := s.barrier.Open(0)
	s.states.reset()
	s.animate(commands, float32(frame.Delta))
	s.deleteOrphans(commands)
	commands.Close()
	s.barrier.Play()
	defer s.linkPreviews()
	if len(queued) == 0 {
		return command.Dependency{}, nil
	}

	const grain = 128 // Owners.
	s.states.readMarks()
	err := s.byOwner.build(s.world, queued, s.config.Get().Kinds)
	for len(s.workers) < frame.Pool.Workers() {
		s.workers = append(s.workers, &worker{System: s, walker: walker{locator: s.locator}})
	}
	frame.Pool.For(len(s.byOwner.groups), grain, s.playJob)
	commands = s.barrier.Open(0)
	s.states.markUpdated(commands)
	commands.Close()
	s.barrier.Play()
	return command.Dependency{}, err
}

func (s *System) animate(commands ecs.Commands, dt float32) {
	if !(dt > 0) {
		dt = 0
	}
	query := s.animated.Query()
	for query.Next() {
		a := query.Get()
		if a.Stage == Steady {
			continue
		}
		if a.Stage == Resolving {
			s.states.add(query.Entity(), resolving)
		}
		a.Elapsed += dt
		if a.Elapsed < a.Duration {
			continue
		}
		if a.Stage == Appearing {
			*a = Animation{}
		} else {
			ecs.Set(commands.Edit(0, query.Entity()), ecs.Deleted{})
		}
	}
}

func (s *System) playRange(thread, from, to int) {
	w := s.workers[thread]
	// A buffer for each range spares the workers a shared lock, and the barrier a sort.
	w.settings, w.commands = s.config.Get(), s.barrier.Open(uint64(from))
	defer w.commands.Close()
	w.playGroups(s.byOwner.groups[from:to])
}
