package icon_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

const (
	fire icon.Kind = iota
	flood
	hunger
	lifted // Its template lifts it by 3 and sets NoCluster.
	kinds

	plainLayer icon.Layer = 2 // No animations.

	step    = 0.25 // Seconds in a frame.
	appear  = 2 * step
	resolve = 3 * step
	payment = 4 * step
)

var none ark.Entity

// A scene is a world with an icon system, and what the last frame rendered.
type scene struct {
	*testing.T
	world     *ark.World
	config    *icon.Config
	icons     *icon.System
	scheduler *ecs.Scheduler
	rendered  map[ark.Entity][]shown // By owner.
}

// shown is an icon as the render phase sees it.
type shown struct {
	icon.Icon
	icon.Animation
	temp, hidden, created, updated, deleted bool
	entity                                  ark.Entity
}

func newScene(t *testing.T, pool *command.Pool) *scene {
	world := ark.NewWorld()
	s := &scene{T: t, world: &world, icons: icon.NewSystem(&world), scheduler: ecs.NewScheduler(&world, pool)}
	s.config = &icon.Config{
		Kinds: make([]icon.Template, kinds),
		Layers: []icon.Style{
			icon.DefaultLayer:     {Appear: appear, Resolve: resolve, ClusterRadius: 10},
			icon.TransactionLayer: {Appear: payment},
			plainLayer:            {ClusterRadius: 10},
		},
	}
	s.config.Kinds[lifted] = icon.Template{Lift: 3, Flags: icon.NoCluster}
	ark.AddResource(&world, s.config)
	s.must(s.scheduler.Add(ecs.PreRender, s.icons))
	s.must(s.scheduler.Add(ecs.Render, ecs.Func(ecs.Access{Exclusive: true}, func(ecs.Frame) error {
		s.rendered = s.survey()
		return nil
	})))
	return s
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func get[T any](s *scene, e ark.Entity) *T { return ecs.NewLookup[T](s.world).Get(e) }

// with gives an entity a component, making the entity if it is zero.
func with[T any](s *scene, e ark.Entity, component T) ark.Entity {
	if e.IsZero() {
		e = s.world.NewEntity()
	}
	ark.NewMap[T](s.world).Add(e, &component)
	return e
}

func (s *scene) ownerAt(x, y, z float32) ark.Entity {
	return with(s, none, icon.Position{Vec3: mgl32.Vec3{x, y, z}})
}

// survey reads every list, and checks that lists and their members agree.
func (s *scene) survey() map[ark.Entity][]shown {
	icons, animations := ecs.NewLookup[icon.Icon](s.world), ecs.NewLookup[icon.Animation](s.world)
	owners, temps, hidden := ecs.NewLookup[ecs.Owner](s.world), ecs.NewLookup[ecs.Temp](s.world), ecs.NewLookup[ecs.Hidden](s.world)
	created, updated := ecs.NewLookup[ecs.Created](s.world), ecs.NewLookup[ecs.Updated](s.world)
	deleted := ecs.NewLookup[ecs.Deleted](s.world)
	all, listed := map[ark.Entity][]shown{}, map[ark.Entity]bool{}
	for lists := ark.NewFilter1[icon.List](s.world).Query(); lists.Next(); {
		owner := lists.Entity()
		for _, e := range lists.Get().All() {
			if !icons.Has(e) || owners.Get(e).Entity != owner || listed[e] {
				s.Fatalf("%v lists %v, which is dead, another's or listed twice", owner, e)
			}
			listed[e] = true
			all[owner] = append(all[owner], shown{*icons.Get(e), *animations.Get(e),
				temps.Has(e), hidden.Has(e), created.Has(e), updated.Has(e), deleted.Has(e), e})
		}
	}
	for members := ark.NewFilter2[icon.Icon, ecs.Owner](s.world).Query(); members.Next(); {
		if _, owner := members.Get(); !listed[members.Entity()] && s.world.Alive(owner.Entity) {
			s.Fatalf("%v is not in its owner's list", members.Entity())
		}
	}
	return all
}

// frame runs a frame, with a buffer for each writer.
func (s *scene) frame(writers ...func(icon.Buffer)) {
	s.Helper()
	for key, write := range writers {
		buffer := s.icons.Open(uint64(key))
		write(buffer)
		buffer.Close()
	}
	s.must(s.scheduler.Update(step))
	s.survey()
}

// add runs a frame that adds one icon, and returns the owner's last.
func (s *scene) add(owner ark.Entity, request icon.Icon) shown {
	s.Helper()
	s.frame(func(b icon.Buffer) { b.Add(owner, request) })
	if len(s.rendered[owner]) == 0 {
		s.Fatal("the owner has no icon")
	}
	return s.rendered[owner][len(s.rendered[owner])-1]
}

func (s *scene) only(owner ark.Entity) shown {
	s.Helper()
	if len(s.rendered[owner]) != 1 {
		s.Fatalf("want one icon, have %+v", s.rendered[owner])
	}
	return s.rendered[owner][0]
}

func (s *scene) expect(ok bool, what string, got any) {
	s.Helper()
	if !ok {
		s.Errorf("%s: got %+v", what, got)
	}
}

func (s *scene) expectStages(owner ark.Entity, want ...icon.Stage) {
	s.Helper()
	var got []icon.Stage
	for _, i := range s.rendered[owner] {
		got = append(got, i.Stage)
	}
	if !slices.Equal(got, want) {
		s.Errorf("stages are %v, want %v", got, want)
	}
}

// settle lets every animation end.
func (s *scene) settle() {
	for range 5 {
		s.frame()
	}
}
