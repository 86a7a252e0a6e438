package icon_test

import (
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

func TestOrderIsKeyThenIndex(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	late, early := s.icons.Open(2), s.icons.Open(1)
	late.At(1).Add(owner, icon.Icon{Value: 3})
	late.At(0).Add(owner, icon.Icon{Value: 2})
	early.At(9).Add(owner, icon.Icon{Value: 1})
	late.Close()
	early.Close()
	late.At(2).Add(owner, icon.Icon{Value: 4})
	s.frame()
	s.expect(s.only(owner).Value == 3, "the last command", s.only(owner))
}

func TestUpdateAndStopWaitForWriters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, nil)
		owner := s.ownerAt(0, 0, 0)
		addSlowly := func(kind icon.Kind) {
			buffer := s.icons.Open(0)
			buffer.CloseAfter(command.Go(func() {
				time.Sleep(time.Second)
				buffer.Add(owner, icon.Icon{Kind: kind})
			}))
		}
		addSlowly(fire)
		start := time.Now()
		s.icons.Stop()
		s.expect(time.Since(start) == time.Second, "Stop's wait", time.Since(start))
		addSlowly(flood)
		s.frame()
		s.expect(s.only(owner).Kind == flood, "after Stop", s.only(owner))
	})
}

func TestNoConfigurationDropsCommands(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	s.add(owner, icon.Icon{Kind: fire})
	config := ark.NewResource[icon.Config](s.world)
	config.Remove()
	s.frame(func(b icon.Buffer) { b.Add(owner, icon.Icon{Kind: flood}) })
	s.expect(s.only(owner).Elapsed == 0, "with no configuration", s.only(owner))
	s.expect(s.icons.Clusters(nil, screen) == nil, "clusters", "some")
	config.Add(s.config)
	s.frame()
	s.expect(s.only(owner).Kind == fire, "once it is back", s.only(owner))
}

func TestFaultyCommandIsReportedAndSkipped(t *testing.T) {
	for want, faulty := range map[string]icon.Icon{
		"kind 99 on entity 2: Config.Kinds has no template": {Kind: 99},
		"not finite": {Flags: icon.CustomLocation, Location: mgl32.Vec3{0, float32(math.Inf(1)), 0}},
	} {
		s := newScene(t, nil)
		owner := s.ownerAt(0, 0, 0)
		buffer := s.icons.Open(0)
		buffer.Add(owner, faulty)
		buffer.Add(owner, icon.Icon{Kind: flood})
		buffer.Close()
		err := s.scheduler.Update(step)
		s.expect(err != nil && strings.Contains(err.Error(), want) && s.only(owner).Kind == flood, want, err)
	}
}

func TestIconsOfADeadOwnerGo(t *testing.T) {
	for name, kill := range map[string]func(*scene, ark.Entity){
		"destroyed": func(s *scene, owner ark.Entity) { s.world.RemoveEntity(owner) },
		"deleted":   func(s *scene, owner ark.Entity) { with(s, owner, ecs.Deleted{}) },
	} {
		s := newScene(t, nil)
		owner := s.ownerAt(0, 0, 0)
		s.add(owner, icon.Icon{})
		kill(s, owner)
		heir := s.ownerAt(0, 0, 0) // It may reuse the owner's ID.
		s.frame(func(b icon.Buffer) {
			b.Add(owner, icon.Icon{Kind: fire})
			b.Add(heir, icon.Icon{Kind: flood})
			b.Add(owner, icon.Icon{Kind: hunger})
			b.Add(none, icon.Icon{})
		})
		s.expect(s.only(heir).Kind == flood && s.world.Stats().Entities.Used == 2, name, s.world.Stats().Entities)
	}
}

func TestIconThatTheGameDestroysLeavesTheList(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	s.world.RemoveEntity(s.add(owner, icon.Icon{}).entity)
	s.expect(len(get[icon.List](s, owner).All()) == 0, "the list", get[icon.List](s, owner))
}

func TestIconThatTheGameTakesApartLeavesTheList(t *testing.T) {
	for _, part := range []ark.Comp{ark.C[icon.Icon](), ark.C[icon.Animation](), ark.C[ecs.Owner]()} {
		s := newScene(t, nil)
		owner := s.ownerAt(0, 0, 0)
		s.world.Unsafe().Remove(s.add(owner, icon.Icon{}).entity, ark.TypeID(s.world, part.Type()))
		s.expect(len(get[icon.List](s, owner).All()) == 0, "the list with no "+part.Type().Name(), get[icon.List](s, owner))
	}
}

func TestIdleAndRestatingFramesAllocateNothing(t *testing.T) {
	s := newScene(t, nil)
	owner := s.ownerAt(0, 0, 0)
	s.add(owner, icon.Icon{})
	scheduler := ecs.NewScheduler(s.world, nil)
	s.must(scheduler.Add(ecs.PreRender, s.icons))
	var clusters []icon.Cluster
	idle := func() {
		s.must(scheduler.Update(step))
		clusters = s.icons.Clusters(clusters[:0], screen)
	}
	restating := func() {
		buffer := s.icons.Open(0)
		buffer.Add(owner, icon.Icon{})
		buffer.RemoveAll(owner, icon.Info)
		buffer.Close()
		idle()
	}
	for name, frame := range map[string]func(){"idle": idle, "restating": restating} {
		n := testing.AllocsPerRun(20, frame)
		s.expect(n == 0 && len(clusters) == 1, name+" allocations", n)
	}
}

func TestIconsGoOnAfterAReset(t *testing.T) {
	s := newScene(t, nil)
	gone := s.ownerAt(0, 0, 0)
	s.add(gone, icon.Icon{Kind: fire})
	s.world.NewEntities(5, nil)
	old := s.world.NewEntity()
	s.world.RemoveEntity(gone) // Its icon is to be deleted, and the next entity but one will have that icon's ID.
	s.world.Reset()
	ark.AddResource(s.world, s.config)

	first, second := s.ownerAt(1, 0, 0), s.ownerAt(2, 0, 0)
	s.frame(func(b icon.Buffer) {
		b.Add(old, icon.Icon{Kind: fire})
		b.Add(first, icon.Icon{Kind: fire, Target: old, Flags: icon.AtTarget})
		b.Add(second, icon.Icon{Kind: flood})
	})
	a, b := s.only(first), s.only(second)
	s.expect(a.Location[0] == 1 && len(s.rendered) == 2, "icons on the new owners alone", s.rendered)
	s.world.RemoveEntity(a.entity)
	s.world.RemoveEntity(second)
	s.frame()
	s.expect(len(s.rendered) == 0 && !s.world.Alive(b.entity), "no icon left", s.rendered)
}
