package icon

import (
	"fmt"
	"slices"
	"sync/atomic"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
)

// System keeps a world's icons. Add it to [ecs.PreRender], after the transform
// system and after systems whose commands should show in the same frame.
type System struct {
	world   *ark.World
	config  ark.Resource[Config]
	barrier *ecs.Barrier
	queue   command.Queue[order]
	buffers atomic.Uint32
	locator *locator

	icons      ecs.Lookup[Icon]
	animations ecs.Lookup[Animation]
	owners     ecs.Lookup[ecs.Owner]
	lists      ecs.Lookup[List]
	temps      ecs.Lookup[ecs.Temp]
	hidden     ecs.Lookup[ecs.Hidden]
	deleted    ecs.Lookup[ecs.Deleted]
	addList    *ark.Map[List]
	animated   *ark.Filter1[Animation]
	doomed     *ark.Filter1[List]
	orphans    []ark.Entity

	// This frame's playback.
	orders  []order
	byOwner ranking
	starts  []int // Where each owner's runs start in byOwner, and where the last end.
	players []*player
	playJob func(worker, from, to int)
	enlist  func(ark.Entity)

	clusterer clusterer
}

// NewSystem returns the icon system of a world. A world should have only one.
func NewSystem(world *ark.World) *System {
	s := &System{
		world:      world,
		config:     ark.NewResource[Config](world),
		barrier:    ecs.NewBarrier(world),
		locator:    newLocator(world),
		icons:      ecs.NewLookup[Icon](world),
		animations: ecs.NewLookup[Animation](world),
		owners:     ecs.NewLookup[ecs.Owner](world),
		lists:      ecs.NewLookup[List](world),
		temps:      ecs.NewLookup[ecs.Temp](world),
		hidden:     ecs.NewLookup[ecs.Hidden](world),
		deleted:    ecs.NewLookup[ecs.Deleted](world),
		addList:    ark.NewMap[List](world),
		animated:   ark.NewFilter1[Animation](world).Without(ark.C[ecs.Deleted]()),
		doomed:     ark.NewFilter1[List](world).With(ark.C[ecs.Deleted]()),
	}
	s.clusterer.visible = ark.NewFilter2[Icon, Animation](world).Without(ark.C[ecs.Hidden](), ark.C[ecs.Deleted]())
	s.playJob, s.enlist = s.playPiece, s.onCreated
	// Observers keep the lists right however an icon or an owner is destroyed.
	ark.Observe(ark.OnRemoveEntity).For(ark.C[Icon](), ark.C[ecs.Owner]()).Do(s.onIconDestroyed).Register(world)
	ark.Observe(ark.OnRemoveEntity).For(ark.C[List]()).Do(s.onOwnerDestroyed).Register(world)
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
	s.orders, s.byOwner, s.starts, s.players = nil, ranking{}, nil, nil
}

// Access is exclusive: locations may come from any component.
func (*System) Access() ecs.Access { return ecs.Access{Exclusive: true} }

// Update waits for the open buffers, advances the animations and plays the
// commands. With no [Config] it drops the commands and does nothing further.
// A faulty command is skipped, and the first is reported.
func (s *System) Update(frame ecs.Frame) (command.Dependency, error) {
	s.orders = s.queue.Drain()
	if !s.config.Has() {
		return command.Dependency{}, nil
	}
	commands := s.barrier.Open(0)
	s.animate(commands, float32(frame.Delta))
	s.deleteOrphans(commands)
	commands.Close()
	s.barrier.Play()
	if len(s.orders) == 0 {
		return command.Dependency{}, nil
	}

	const grain = 128 // Owners.
	err := s.sortByOwner()
	for len(s.players) < frame.Pool.Workers() {
		s.players = append(s.players, &player{System: s, walker: walker{locator: s.locator}})
	}
	frame.Pool.For(len(s.starts)-1, grain, s.playJob)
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
		if a.Elapsed += dt; a.Elapsed < a.Duration {
			continue
		}
		if a.Stage == Appearing {
			*a = Animation{}
		} else {
			ecs.Set(commands.Edit(0, query.Entity()), ecs.Deleted{})
		}
	}
}

func (s *System) deleteOrphans(commands ecs.Commands) {
	query := s.doomed.Query()
	for query.Next() {
		s.orphans = append(s.orphans, query.Get().icons...)
	}
	for _, icon := range s.orphans {
		ecs.Set(commands.Edit(0, icon), ecs.Deleted{})
	}
	s.orphans = s.orphans[:0]
}

// sortByOwner ranks each run of orders for one live owner, and strikes out faulty
// orders. Among live entities, an ID is unique.
func (s *System) sortByOwner() (err error) {
	kinds := s.config.Get().Kinds
	s.byOwner.reset()
	var previous ark.Entity
	for i := range s.orders {
		o := &s.orders[i]
		if o.owner != previous && s.world.Alive(o.owner) {
			s.byOwner.add(o.owner.ID(), i)
		}
		previous = o.owner
		if o.verb != add && o.verb != remove {
			continue
		}
		if int(o.icon.Kind) >= len(kinds) {
			err = o.strike(err, "the configuration has no template for it")
		} else if o.icon.Flags |= kinds[o.icon.Kind].Flags; o.icon.Flags&CustomLocation != 0 && !finite(o.icon.Location) {
			err = o.strike(err, "its custom location is not finite")
		}
	}
	s.byOwner.sort()
	s.starts = s.starts[:0]
	for i, r := range s.byOwner.items {
		if i == 0 || r.key != s.byOwner.items[i-1].key {
			s.starts = append(s.starts, i)
		}
	}
	s.starts = append(s.starts, len(s.byOwner.items))
	return err
}

// strike cancels an order, and returns the frame's first error.
func (o *order) strike(earlier error, cause string) error {
	o.verb = struck
	if earlier != nil {
		return earlier
	}
	return fmt.Errorf("icon: kind %d on entity %d: %s", o.icon.Kind, o.owner.ID(), cause)
}

func (s *System) playPiece(worker, from, to int) {
	p := s.players[worker]
	// A buffer for each piece spares the workers a shared lock, and the barrier a sort.
	p.settings, p.commands = s.config.Get(), s.barrier.Open(uint64(from))
	defer p.commands.Close()
	p.playOwners(from, to)
}

func (s *System) onCreated(icon ark.Entity) {
	owner := s.owners.Get(icon).Entity
	if !s.world.Alive(owner) { // A template's Init or an observer has destroyed it.
		s.world.RemoveEntity(icon)
		return
	}
	if !s.lists.Has(owner) {
		s.addList.AddFn(owner, nil)
	}
	list := s.lists.Get(owner)
	list.icons = append(list.icons, icon)
	if init := s.config.Get().Kinds[s.icons.Get(icon).Kind].Init; init != nil {
		init(icon)
	}
}

func (s *System) onIconDestroyed(icon ark.Entity) {
	list := s.lists.Get(s.owners.Get(icon).Entity)
	if i := slices.Index(list.All(), icon); i >= 0 {
		list.icons = slices.Delete(list.icons, i, i+1)
	}
}

func (s *System) onOwnerDestroyed(owner ark.Entity) {
	s.orphans = append(s.orphans, s.lists.Get(owner).icons...)
}
