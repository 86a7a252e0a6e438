package icon_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
	"github.com/sinew/sinew/skeleton"
)

func TestLocations(t *testing.T) {
	type vec = mgl32.Vec3
	s := newScene(t, nil)
	placed := func(m mgl32.Mat4) ark.Entity {
		return with(s, none, ecs.WorldMatrix{Mat4: mgl32.Translate3D(1, 10, 3).Mul4(m)})
	}
	house := func(m mgl32.Mat4) ark.Entity {
		return with(s, placed(m), icon.Bounds{Min: vec{-5, 0, -1}, Max: vec{2, 8, 1}})
	}
	upright := mgl32.Ident4()
	a, b, dead := s.ownerAt(1, 0, 0), s.ownerAt(2, 0, 0), s.world.NewEntity()
	linking := func(links icon.Links) ark.Entity { return with(s, s.ownerAt(9, 9, 9), links) }
	cycle, loop, circular := s.ownerAt(3, 0, 0), s.ownerAt(4, 0, 0), s.world.NewEntity()
	with(s, cycle, icon.Links{Vehicle: with(s, s.ownerAt(5, 0, 0), icon.Links{Building: cycle})})
	with(s, loop, icon.Links{Connected: loop})
	s.world.RemoveEntity(dead)

	for _, c := range []struct {
		name  string
		owner ark.Entity
		want  vec
	}{
		{"position", a, vec{1, 0, 0}},
		{"transform", placed(upright), vec{1, 10, 3}},
		{"top of bounds", house(upright), vec{1, 18, 3}},
		{"scaled", house(mgl32.Scale3D(1, 0.5, 1)), vec{1, 14, 3}},
		{"on its side", house(mgl32.HomogRotate3DZ(-math.Pi / 2)), vec{1, 15, 3}},
		{"destroyed", with(s, house(upright), icon.Destroyed{}), vec{1, 12, 3}},
		{"cleared", with(s, house(upright), icon.Destroyed{Cleared: true}), vec{1, 10, 3}},
		{"node", with(s, none, icon.Node{Position: vec{1, 2, 3}, Surface: 0.5}), vec{1, 2.5, 3}},
		{"curve", with(s, none, icon.Curve{Points: [4]vec{{0, 0, 0}, {0, 0, 8}, {8, 0, 8}, {8, 8, 0}}, Surface: 0.5}), vec{4, 1.5, 6}},
		{"route", with(s, none, icon.Route{Waypoints: []ark.Entity{dead, b, a}}), vec{2, 0, 0}},
		{"linked waypoint", with(s, none, icon.Route{Waypoints: []ark.Entity{linking(icon.Links{Connected: a})}}), vec{1, 0, 0}},
		{"route through itself", with(s, circular, icon.Route{Waypoints: []ark.Entity{circular, a}}), vec{1, 0, 0}},
		{"connected first", linking(icon.Links{Connected: a, Building: b}), vec{1, 0, 0}},
		{"then building", linking(icon.Links{Connected: dead, Building: a, Transport: b}), vec{1, 0, 0}},
		{"then transport", linking(icon.Links{Transport: a, Vehicle: b}), vec{1, 0, 0}},
		{"chain", linking(icon.Links{Transport: linking(icon.Links{Vehicle: linking(icon.Links{Building: house(upright)})})}), vec{1, 18, 3}},
		{"link to nowhere", linking(icon.Links{Vehicle: s.world.NewEntity()}), vec{9, 9, 9}},
		{"link to NaN", linking(icon.Links{Vehicle: s.ownerAt(float32(math.NaN()), 0, 0)}), vec{9, 9, 9}},
		{"cycle", cycle, vec{5, 0, 0}},
		{"link to itself", loop, vec{4, 0, 0}},
	} {
		got := s.add(c.owner, icon.Icon{})
		s.expect(got.Location.Sub(c.want).Len() < 1e-5 && got.Flags == 0, c.name, got.Icon)
	}
}

func TestAtTargetFallsBackToTheOwner(t *testing.T) {
	s := newScene(t, nil)
	owner, target := s.ownerAt(1, 0, 0), s.ownerAt(2, 0, 0)
	got := s.add(owner, icon.Icon{Target: target, Flags: icon.AtTarget})
	s.expect(got.Location[0] == 2, "at the target", got)
	s.world.RemoveEntity(target)
	s.frame(func(b icon.Buffer) { b.Update(owner) })
	s.expect(s.only(owner).Location[0] == 1, "with the target dead", s.only(owner))
}

func TestIconWithNoLocationIsUnplacedUntilFound(t *testing.T) {
	s := newScene(t, nil)
	owner := s.world.NewEntity()
	got := s.add(owner, icon.Icon{})
	s.expect(got.Flags == icon.Unplaced && len(s.icons.Clusters(nil, screen)) == 0, "with no location", got)
	with(s, owner, icon.Position{})
	s.frame(func(b icon.Buffer) { b.Update(owner) })
	s.expect(s.only(owner).Flags == 0 && len(s.icons.Clusters(nil, screen)) == 1, "with one", s.only(owner))
}

func TestResolversComeFirstLastAddedFirst(t *testing.T) {
	s := newScene(t, nil)
	both, older, neither := s.ownerAt(0, 0, 0), s.ownerAt(0, 0, 0), s.ownerAt(0, 0, 0)
	s.icons.AddResolver(func(e ark.Entity) (mgl32.Vec3, bool) { return mgl32.Vec3{1, 0, 0}, e == both || e == older })
	s.icons.AddResolver(func(e ark.Entity) (mgl32.Vec3, bool) { return mgl32.Vec3{2, 0, 0}, e == both })
	rider := with(s, none, icon.Links{Vehicle: both})
	for owner, want := range map[ark.Entity]float32{both: 2, older: 1, neither: 0, rider: 2} {
		got := s.add(owner, icon.Icon{})
		s.expect(got.Location[0] == want, "resolved", got)
	}
}

func TestIconFollowsAnAnimatedJoint(t *testing.T) {
	s := newScene(t, nil)
	// The joint is 2 m up, and goes along X at 1 m/s.
	rest := skeleton.Identity()
	bones := &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "head", Parent: -1, Rest: rest}}}
	slide := &skeleton.Clip{Name: "slide", Skeleton: bones, Duration: 4, Tracks: []skeleton.Track{
		{Channel: skeleton.Translation, Times: []float32{0, 4}, Values: []float32{0, 2, 0, 4, 2, 0}},
	}}
	svc, err := sinew.New(sinew.Config{})
	s.must(err)
	defer svc.Close()
	rig, err := svc.Add(&skeleton.Model{Skeleton: bones, Clips: []*skeleton.Clip{slide}})
	s.must(err)
	character, err := svc.Spawn(rig)
	s.must(err)
	character.Play(rig.Clips()[0])
	s.must(s.scheduler.Add(ecs.LateUpdate, ecs.NewCharacterSystem(s.world, svc)))

	owner := with(s, with(s, with(s, none, ecs.WorldMatrix{Mat4: mgl32.Translate3D(0, 0, 7)}), character), icon.Joint{Offset: mgl32.Vec3{0, 0.5, 0}})
	near := func(want mgl32.Vec3, what string) {
		t.Helper()
		s.expect(s.only(owner).Location.Sub(want).Len() < 1e-3, what, s.only(owner))
	}
	s.add(owner, icon.Icon{})
	near(mgl32.Vec3{step, 2.5, 7}, "in the first frame")
	s.frame(func(b icon.Buffer) { b.Update(owner) })
	near(mgl32.Vec3{2 * step, 2.5, 7}, "in the second")
	get[icon.Joint](s, owner).Index = 1
	s.frame(func(b icon.Buffer) { b.Update(owner) })
	near(mgl32.Vec3{0, 0, 7}, "with no such joint")
}
