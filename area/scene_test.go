package area_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

const faultKind icon.Kind = 1

var none ark.Entity

// outline makes level nodes from pairs of X and Z.
func outline(xz ...float32) (nodes []mgl32.Vec3) {
	for pair := range slices.Chunk(xz, 2) {
		nodes = append(nodes, mgl32.Vec3{pair[0], 0, pair[1]})
	}
	return nodes
}

func square(x, z, side float32) []mgl32.Vec3 {
	return outline(x, z, x+side, z, x+side, z+side, x, z+side)
}

func bowTie() []mgl32.Vec3 { return outline(0, 0, 4, 4, 4, 0, 0, 4) }

// A scene is a world with areas and icons.
type scene struct {
	*testing.T
	world     *ark.World
	areas     *area.System
	icons     *icon.System
	scheduler *ecs.Scheduler
	marks     map[ark.Entity]string // Of each area, as the last render phase saw them.
}

func newScene(t *testing.T, pool *command.Pool) *scene {
	world := ark.NewWorld()
	ark.AddResource(&world, &icon.Config{Kinds: make([]icon.Template, 2), Layers: []icon.Style{{Appear: 1, Resolve: 1}}})
	s := &scene{T: t, world: &world, icons: icon.NewSystem(&world), scheduler: ecs.NewScheduler(&world, pool)}
	s.areas = area.NewSystem(&world, s.icons, faultKind)
	s.must(s.scheduler.Add(ecs.PreRender, s.areas, s.icons))
	s.must(s.scheduler.Add(ecs.Render, ecs.Func(ecs.Access{Exclusive: true}, func(ecs.Frame) error {
		s.noteMarks()
		s.checkLists()
		return nil
	})))
	return s
}

func (s *scene) noteMarks() {
	s.marks = map[ark.Entity]string{}
	for _, mark := range []ark.Comp{
		ark.C[ecs.Temp](), ark.C[ecs.Hidden](), ark.C[ecs.Applied](), ark.C[ecs.Created](), ark.C[ecs.Updated](), ark.C[ecs.Deleted](),
	} {
		for query := ark.NewFilter1[area.Area](s.world).With(mark).Query(); query.Next(); {
			if s.marks[query.Entity()] != "" {
				s.marks[query.Entity()] += " "
			}
			s.marks[query.Entity()] += mark.Type().Name()
		}
	}
}

// checkLists checks that owners' lists and their members agree.
func (s *scene) checkLists() {
	areas, owners, listed := ecs.NewLookup[area.Area](s.world), ecs.NewLookup[ecs.Owner](s.world), map[ark.Entity]bool{}
	for lists := ark.NewFilter1[area.SubAreas](s.world).Query(); lists.Next(); {
		for _, e := range lists.Get().All() {
			if !areas.Has(e) || !owners.Has(e) || owners.Get(e).Entity != lists.Entity() || listed[e] {
				s.Fatalf("%v lists %v, which is dead, another's or listed twice", lists.Entity(), e)
			}
			listed[e] = true
		}
	}
	for members := ark.NewFilter2[area.Area, ecs.Owner](s.world).Query(); members.Next(); {
		if _, owner := members.Get(); s.world.Alive(owner.Entity) && !listed[members.Entity()] {
			s.Fatalf("%v is not in its owner's list", members.Entity())
		}
	}
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) made(preview ark.Entity, err error) ark.Entity {
	s.Helper()
	s.must(err)
	return preview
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

func (s *scene) frame() {
	s.Helper()
	s.must(s.scheduler.Update(0.1))
	s.checkLists()
}

func (s *scene) apply() {
	s.Helper()
	s.areas.Apply()
	s.frame()
}

// build draws and applies an area.
func (s *scene) build(nodes []mgl32.Vec3, owner ark.Entity) ark.Entity {
	s.Helper()
	e := s.made(s.areas.Draw(nodes, owner))
	s.apply()
	return e
}

// edit previews new nodes for an area.
func (s *scene) edit(original ark.Entity, nodes []mgl32.Vec3) ark.Entity {
	s.Helper()
	preview := s.made(s.areas.Edit(original))
	s.must(s.areas.Reshape(preview, nodes))
	return preview
}

func (s *scene) expect(ok bool, what string, got any) {
	s.Helper()
	if !ok {
		s.Errorf("%s: got %+v", what, got)
	}
}

func (s *scene) expectMarks(e ark.Entity, want string) {
	s.Helper()
	s.expect(s.marks[e] == want, "want the marks "+want, s.marks[e])
}

func (s *scene) expectNodes(e ark.Entity, want []mgl32.Vec3) {
	s.Helper()
	got := get[area.Area](s, e)
	s.expect(got != nil && slices.Equal(got.Nodes, want), "the nodes", got)
}

func (s *scene) expectAt(x, z float32, want ...ark.Entity) {
	s.Helper()
	got := s.areas.At(nil, mgl32.Vec3{x, 0, z})
	s.expect(slices.Equal(got, want), "the areas at a point", got)
}

func (s *scene) iconsOf(owner ark.Entity) (icons []icon.Icon) {
	for _, e := range get[icon.List](s, owner).All() {
		icons = append(icons, *get[icon.Icon](s, e))
	}
	return icons
}
