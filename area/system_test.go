package area_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

func TestGeometryAndListsFollowUpdated(t *testing.T) {
	s := newScene(t, nil)
	first, second := s.world.NewEntity(), s.world.NewEntity()
	e := with(s, with(s, none, area.Area{Nodes: square(0, 0, 2)}), ecs.Owner{Entity: first}) // As from a saved game.
	s.frame()
	get[area.Area](s, e).Nodes = square(10, 10, 2)
	s.frame()
	s.expectAt(1, 1, e)

	get[ecs.Owner](s, e).Entity = second
	with(s, e, ecs.Updated{})
	s.frame()
	s.expectAt(1, 1)
	s.expectAt(11, 11, e)

	get[area.Area](s, e).Nodes = bowTie()
	with(s, e, ecs.Updated{})
	s.frame()
	s.expectAt(11, 11)
	s.expectAt(0.5, 2)
	s.expect(get[area.Geometry](s, e).Surface == 0, "a faulty outline's geometry", get[area.Geometry](s, e))
}

func TestIconsStayInsideTheirArea(t *testing.T) {
	s := newScene(t, nil)
	e := s.build(square(0, 0, 6), none)
	buffer := s.icons.Open(0)
	buffer.Add(e, icon.Icon{})
	buffer.Close()
	s.frame()
	s.expect(s.iconsOf(e)[0].Location.Sub(mgl32.Vec3{3, 0, 3}).Len() < 1e-5, "at first", s.iconsOf(e))
	s.edit(e, square(10, 0, 6))
	s.apply()
	s.expect(s.iconsOf(e)[0].Location.Sub(mgl32.Vec3{13, 0, 3}).Len() < 1e-5, "after an edit", s.iconsOf(e))
}

func TestIdleFrameAllocatesNothing(t *testing.T) {
	s := newScene(t, nil)
	s.build(square(0, 0, 2), s.world.NewEntity())
	s.build(bowTie(), none)
	scheduler := ecs.NewScheduler(s.world, nil)
	s.must(scheduler.Add(ecs.PreRender, s.areas, s.icons))
	var found []ark.Entity
	n := testing.AllocsPerRun(20, func() {
		s.must(scheduler.Update(0.1))
		found = s.areas.At(found[:0], mgl32.Vec3{1, 0, 1})
	})
	s.expect(n == 0 && len(found) == 1, "allocations", n)
}

// A plot is the model of an area and of its preview: squares, or else a bow tie.
type plot struct {
	entity, preview ark.Entity
	shape, next     []mgl32.Vec3 // shape is nil until it is applied.
	erasing         bool
}

func (p *plot) settle(apply bool) {
	switch {
	case p.preview.IsZero() || apply && !p.erasing && slices.Equal(p.next, bowTie()):
	case apply && p.erasing || !apply && p.shape == nil:
		*p = plot{}
	case apply:
		*p = plot{entity: p.entity, shape: p.next}
	default:
		*p = plot{entity: p.entity, shape: p.shape}
	}
}

func (p *plot) act(s *scene, random *rand.Rand, owner ark.Entity) {
	nodes := square(float32(random.IntN(100)), float32(random.IntN(100)), float32(1+random.IntN(20)))
	if roll := random.IntN(8); roll == 0 {
		nodes = bowTie()
	} else if roll < 4 && p.shape != nil { // A nudge, which the index's slack may cover.
		nodes = square(p.shape[0][0]+1, p.shape[0][2], p.shape[1][0]-p.shape[0][0])
	}
	switch roll := random.IntN(8); {
	case p.entity.IsZero():
		p.entity = s.made(s.areas.Draw(nodes, owner))
		p.preview, p.next = p.entity, nodes
	case roll == 0:
		p.preview, p.erasing = s.made(s.areas.Erase(p.entity)), true
	case roll < 5 && p.shape != nil:
		p.preview, p.next, p.erasing = s.edit(p.entity, nodes), nodes, false
	case roll < 5:
		s.must(s.areas.Reshape(p.preview, nodes))
		p.next = nodes
	}
}

// runAgainstModel returns the entities of every frame.
func runAgainstModel(t *testing.T, workers int) (history []ark.Entity) {
	pool := command.NewPool(workers)
	defer pool.Close()
	s, random := newScene(t, pool), rand.New(rand.NewPCG(1, 2))
	owners := []ark.Entity{none, s.world.NewEntity(), s.world.NewEntity()}
	plots := make([]plot, 600)
	for range 25 {
		for i := range plots {
			plots[i].act(s, random, owners[i%3])
		}
		if roll := random.IntN(5); roll < 4 {
			[]func(){s.areas.Cancel, s.areas.Apply}[min(roll, 1)]()
			for i := range plots {
				plots[i].settle(roll > 0)
			}
		}
		s.frame()
		s.noteMarks()
		live := map[ark.Entity]bool{}
		for _, p := range plots {
			if p.shape != nil {
				s.expectNodes(p.entity, p.shape)
				s.expectMarks(p.entity, map[bool]string{false: "Hidden"}[p.preview.IsZero()])
			}
			if !p.preview.IsZero() {
				s.expectMarks(p.preview, "Temp")
			}
			live[p.entity], live[p.preview] = true, true
			history = append(history, p.entity, p.preview)
		}
		delete(live, none)
		query := ark.NewFilter1[area.Area](s.world).Query()
		s.expect(query.Count() == len(live), "the number of areas", query.Count())
		query.Close()
		for range 100 {
			x, z := float32(random.IntN(120))+0.5, float32(random.IntN(120))+0.5
			var want []ark.Entity
			for _, p := range plots {
				if p.shape != nil && p.shape[0][0] < x && x < p.shape[2][0] && p.shape[0][2] < z && z < p.shape[2][2] {
					want = append(want, p.entity)
				}
			}
			slices.SortFunc(want, func(a, b ark.Entity) int { return cmp.Compare(a.ID(), b.ID()) })
			s.expectAt(x, z, want...)
		}
		if t.Failed() {
			t.FailNow()
		}
	}
	return history
}

func TestRandomEditsMatchAModel(t *testing.T) {
	if !slices.Equal(runAgainstModel(t, 1), runAgainstModel(t, 8)) {
		t.Error("1 worker and 8 made different entities")
	}
}

func TestAreasGoOnAfterAReset(t *testing.T) {
	s := newScene(t, nil)
	for level := range 3 {
		x, owner := float32(level%2*10), s.world.NewEntity()
		park := s.build(square(x, 0, 4), owner) // Each level gets the same entities.
		s.expectAt(x+1, 1, park)
		s.expectAt(11-x, 1)
		s.world.RemoveEntity(s.build(square(20, 0, 4), owner))
		s.frame()
		s.expect(len(get[area.SubAreas](s, owner).All()) == 1, "one area listed", get[area.SubAreas](s, owner))
		preview := s.edit(park, square(x, 0, 5))

		s.world.Reset()
		s.expectAt(x+1, 1)
		_, err := s.areas.Erase(preview)
		s.expect(err != nil, "an error for a preview from before", err)
	}
}

func TestCallsThatCannotReachTheWorldAreErrors(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	s := newScene(t, nil)
	park := s.build(square(0, 0, 4), none)
	query := ark.NewFilter0(s.world).Query()
	defer query.Close()
	for _, areas := range []*area.System{nil, {}, s.areas} {
		for i, err := range []error{
			errorOf(areas.Draw(nil, none)), errorOf(areas.Edit(park)), errorOf(areas.Erase(park)), areas.Reshape(park, nil), errorOf(areas.Update(ecs.Frame{})),
		} {
			s.expect(err != nil, "an error from the call", i)
		}
	}
	for _, icons := range []*icon.System{nil, {}, s.icons} {
		s.expect(errorOf(icons.Update(ecs.Frame{})) != nil, "an error from the icons", icons)
	}
	for _, g := range []*area.Geometry{nil, {Indices: []uint32{0}}, {Indices: []uint32{0, 1, 2}}} {
		s.expect(errorOf(g.Scatter(nil, 1, 0)) != nil, "an error from scattering", g)
	}
}
