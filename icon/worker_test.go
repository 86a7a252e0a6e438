package icon_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

func TestAddCreatesFromTheTemplateAndAppears(t *testing.T) {
	type sprite struct{ name string }
	s := newScene(t, nil)
	s.config.Kinds[lifted].Init = func(e ark.Entity) { with(s, e, sprite{"flag"}) }
	owner := s.ownerAt(1, 2, 3)
	got := s.add(owner, icon.Icon{Kind: lifted, Priority: icon.Warning})
	want := icon.Icon{Kind: lifted, Priority: icon.Warning, Flags: icon.NoCluster, Location: mgl32.Vec3{1, 5, 3}}
	s.expect(got.Icon == want && got.created && got.updated, "a new icon", got)
	s.expect(get[sprite](s, got.entity) != nil, "the template's component", nil)
	for i, stage := range []icon.Stage{icon.Appearing, icon.Appearing, icon.Steady} {
		got = s.only(owner)
		s.expect(got.Stage == stage && got.Progress() == float32(i)/2, "the appear animation", got)
		s.frame()
	}
}

func TestAddUpdatesTheMatchingIcon(t *testing.T) {
	s := newScene(t, nil)
	owner, target := s.ownerAt(0, 0, 0), s.world.NewEntity()
	first := s.add(owner, icon.Icon{Kind: fire})
	got := s.add(owner, icon.Icon{Kind: fire, Priority: icon.Error, Target: target, Flags: icon.AsTemp | icon.AsHidden})
	s.expect(got.entity == first.entity && got.Priority == icon.Error && got.Target == target &&
		got.temp && got.hidden && got.updated && !got.created, "after a second Add", got)
	got = s.add(owner, icon.Icon{Kind: fire})
	s.expect(got.entity == first.entity && got.Icon == first.Icon && !got.temp && !got.hidden, "after a third", got)
	got = s.add(owner, icon.Icon{Kind: fire})
	s.expect(!got.updated, "after an Add that changes nothing", got)
}

func TestPerTargetIconsAreApart(t *testing.T) {
	s := newScene(t, nil)
	owner, a, b := s.ownerAt(0, 0, 0), s.world.NewEntity(), s.world.NewEntity()
	for _, target := range []ark.Entity{a, b, a} {
		s.add(owner, icon.Icon{Kind: fire, Target: target, Flags: icon.PerTarget})
	}
	s.settle()
	s.frame(func(buffer icon.Buffer) { buffer.Remove(owner, fire, b) })
	s.expectStages(owner, icon.Steady, icon.Resolving)
}

func TestAddRevives(t *testing.T) {
	for name, kill := range map[string]func(s *scene, owner, e ark.Entity){
		"resolving": func(s *scene, owner, _ ark.Entity) { s.frame(func(b icon.Buffer) { b.Remove(owner, fire, none) }) },
		"deleted":   func(s *scene, _, e ark.Entity) { with(s, e, ecs.Deleted{}) },
		"in the frame that it ends": func(s *scene, owner, _ ark.Entity) {
			s.frame(func(b icon.Buffer) { b.Remove(owner, fire, none) })
			s.frame()
			s.frame()
		},
	} {
		s := newScene(t, nil)
		owner := s.ownerAt(0, 0, 0)
		first := s.add(owner, icon.Icon{})
		kill(s, owner, first.entity)
		got := s.add(owner, icon.Icon{})
		s.expect(got.entity == first.entity && got.Stage == icon.Steady && !got.deleted && got.updated, name, got)
		s.settle()
		s.only(owner)
	}
}

func TestRemoveResolves(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	s.add(owner, icon.Icon{})
	for i := range 4 { // Removing it again does not restart the animation.
		s.frame(func(b icon.Buffer) { b.Remove(owner, fire, none) })
		got := s.only(owner)
		s.expect(got.Stage == icon.Resolving && got.Elapsed == step*float32(i) &&
			got.updated == (i == 0) && got.deleted == (i == 3), "while resolving", got)
	}
	s.expect(!s.world.Alive(s.only(owner).entity), "after the animation", "a live icon")
}

func TestTempAndUnanimatedIconsComeAndGoAtOnce(t *testing.T) {
	for _, request := range []icon.Icon{{Flags: icon.AsTemp}, {Layer: plainLayer}, {Layer: 200}} {
		s := newScene(t, nil)
		owner := s.ownerAt(0, 0, 0)
		got := s.add(owner, request)
		s.expect(got.Stage == icon.Steady, "when added", got)
		s.frame(func(b icon.Buffer) { b.Remove(owner, fire, none) })
		s.expect(s.only(owner).deleted && !s.world.Alive(got.entity), "when removed", s.only(owner))

		s.frame(func(b icon.Buffer) { b.Add(owner, request); b.Remove(owner, fire, none) })
		s.expectStages(owner)
	}
}

func TestTransactionsPlayOnce(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	s.frame(func(b icon.Buffer) {
		b.Add(owner, icon.Icon{Layer: icon.TransactionLayer, Value: 50})
		b.Add(owner, icon.Icon{Layer: icon.TransactionLayer, Value: 50})
	})
	s.expect(s.rendered[owner][1].Value == 50, "the value", s.rendered[owner])
	s.frame(func(b icon.Buffer) { b.Remove(owner, fire, none); b.RemoveAll(owner, icon.Info) })
	s.add(owner, icon.Icon{})
	s.frame()
	s.expectStages(owner, icon.Transacting, icon.Transacting, icon.Appearing)
	s.frame()
	s.frame()
	s.expectStages(owner, icon.Steady)
}

func TestRemoveAllSparesWhatItsBufferAdds(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	problem := func(kind icon.Kind) icon.Icon { return icon.Icon{Kind: kind, Priority: icon.Problem} }
	for _, request := range []icon.Icon{problem(fire), problem(flood), problem(hunger), {Kind: lifted}} {
		s.add(owner, request)
	}
	s.settle()
	s.frame(
		func(b icon.Buffer) { b.Add(owner, problem(hunger)) },
		func(b icon.Buffer) {
			b.Add(owner, problem(fire))
			b.RemoveAll(owner, icon.Problem)
			b.Add(owner, problem(flood))
		})
	s.expectStages(owner, icon.Steady, icon.Steady, icon.Resolving, icon.Steady)
}

func TestRestatingDoesNotFlicker(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	for i, stage := range []icon.Stage{icon.Appearing, icon.Appearing, icon.Steady, icon.Steady} {
		s.frame(func(b icon.Buffer) { b.RemoveAll(owner, icon.Info); b.Add(owner, icon.Icon{}) })
		got := s.only(owner)
		s.expect(got.Stage == stage && got.updated == (i == 0), "restated", got)
	}
}

func TestUpdateWritesOnlyWhatMoved(t *testing.T) {
	s := newScene(t, nil)
	owner, custom := s.ownerAt(0, 0, 0), mgl32.Vec3{7, 7, 7}
	s.add(owner, icon.Icon{Kind: fire})
	s.add(owner, icon.Icon{Kind: flood, Flags: icon.CustomLocation, Location: custom})
	get[icon.Position](s, owner).Vec3[0] = 4
	for _, moved := range []bool{true, false} {
		s.frame(func(b icon.Buffer) { b.Update(owner) })
		got := s.rendered[owner]
		s.expect(got[0].Location == mgl32.Vec3{4, 0, 0} && got[0].updated == moved, "a found location", got[0])
		s.expect(got[1].Location == custom && !got[1].updated, "a custom location", got[1])
	}
}
