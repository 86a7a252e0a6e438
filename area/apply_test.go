package area_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

func TestCreateWaitsForApply(t *testing.T) {
	s := newScene(t, nil)
	s.apply() // With no previews, the request lapses.
	e := s.made(s.areas.Draw(square(0, 0, 2), none))
	s.frame()
	s.expectMarks(e, "Temp")
	s.expect(get[area.Geometry](s, e).Surface == 4, "a preview's geometry", get[area.Geometry](s, e))
	s.expectAt(1, 1)
	s.apply()
	s.expectMarks(e, "Applied Created Updated")
	s.expectAt(1, 1, e)
	s.frame()
	s.expectMarks(e, "")
}

func TestUpdateCopiesToTheOriginal(t *testing.T) {
	s := newScene(t, nil)
	original, nodes := s.build(square(0, 0, 2), none), outline(10, 10, 14, 10, 10, 14)
	preview := s.edit(original, nodes)
	s.frame()
	s.expectMarks(original, "Hidden")
	s.expectNodes(original, square(0, 0, 2))
	kept := get[area.Area](s, preview).Nodes
	s.apply()
	clear(kept)
	s.expectMarks(original, "Updated")
	s.expectMarks(preview, "Temp Deleted")
	s.expectNodes(original, nodes)
	s.expect(get[area.Geometry](s, original).Surface == 8, "the geometry", get[area.Geometry](s, original))
	s.expectAt(1, 1)
	s.expectAt(11, 11, original)
}

func TestUpdateMatchesTheLocalCache(t *testing.T) {
	for _, had := range []bool{false, true} {
		for _, has := range []bool{false, true} {
			s := newScene(t, nil)
			original := s.build(square(0, 0, 2), none)
			preview, cached := s.made(s.areas.Edit(original)), square(5, 5, 2)
			if had {
				with(s, original, area.LocalNodes{Nodes: outline(1, 1)})
			}
			if has {
				with(s, preview, area.LocalNodes{Nodes: cached})
			}
			s.apply()
			clear(cached)
			got := get[area.LocalNodes](s, original)
			s.expect(!has && got == nil || has && slices.Equal(got.Nodes, square(5, 5, 2)), "the cache", got)
		}
	}
}

func TestToolKeepsTheCacheInTheOwnersSpace(t *testing.T) {
	s := newScene(t, nil)
	owner := with(s, none, ecs.WorldMatrix{Mat4: mgl32.Translate3D(10, 0, 0).Mul4(mgl32.Scale3D(2, 2, 2))})
	e := s.build(square(10, 0, 2), owner)
	s.expect(slices.Equal(get[area.LocalNodes](s, e).Nodes, square(0, 0, 1)), "drawn", get[area.LocalNodes](s, e))
	s.edit(e, square(12, 0, 4))
	s.apply()
	s.expect(slices.Equal(get[area.LocalNodes](s, e).Nodes, square(1, 0, 2)), "reshaped", get[area.LocalNodes](s, e))
}

func TestDeleteAlwaysGoesThrough(t *testing.T) {
	s := newScene(t, nil)
	owner := s.world.NewEntity()
	original, gone := s.build(square(0, 0, 2), owner), s.build(square(0, 0, 2), owner)
	previews := []ark.Entity{
		s.made(s.areas.Erase(s.edit(original, bowTie()))),
		s.made(s.areas.Erase(gone)),
		s.made(s.areas.Erase(s.made(s.areas.Draw(nil, owner)))),
	}
	s.world.RemoveEntity(gone)
	s.apply()
	for _, preview := range previews {
		s.expectMarks(preview, "Temp Updated Deleted")
	}
	s.expectMarks(original, "Hidden Deleted")
	s.expectAt(1, 1)
	s.expect(s.world.Stats().Entities.Used == 1, "entities left", s.world.Stats().Entities)
}

func TestCancel(t *testing.T) {
	s := newScene(t, nil)
	edited, erased := s.build(square(0, 0, 2), none), s.build(square(5, 0, 2), none)
	notAnArea := with(s, none, ecs.Temp{})
	s.made(s.areas.Draw(bowTie(), none))
	s.apply() // It gets an error icon, which must go with it.
	s.edit(edited, square(0, 0, 9))
	s.made(s.areas.Erase(erased))
	s.areas.Apply()
	s.areas.Cancel()
	s.frame()
	s.expectMarks(edited, "")
	s.expectMarks(erased, "")
	s.expectNodes(edited, square(0, 0, 2))
	s.expect(s.world.Alive(notAnArea) && s.world.Stats().Entities.Used == 3, "entities left", s.world.Stats().Entities)
}

func TestPatchingReferences(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(s *scene, preview, tempOwner, original ark.Entity)
		passes bool
	}{
		{"a new area passes", func(*scene, ark.Entity, ark.Entity, ark.Entity) {}, true},
		{"even if it is refused", func(s *scene, p, _, _ ark.Entity) { s.must(s.areas.Reshape(p, bowTie())) }, true},
		{"not if it is a deletion", func(s *scene, p, _, _ ark.Entity) { get[ecs.Temp](s, p).Delete = true }, false},
		{"not if it has an original", func(s *scene, p, _, o ark.Entity) { get[ecs.Temp](s, p).Original = o }, false},
		{"not from a replacement", func(s *scene, _, o, _ ark.Entity) { get[ecs.Temp](s, o).Replace = true }, false},
		{"not from a new owner", func(s *scene, _, o, _ ark.Entity) { get[ecs.Temp](s, o).Original = none }, false},
		{"not to a dead original", func(s *scene, _, _, o ark.Entity) { s.world.RemoveEntity(o) }, false},
	} {
		s := newScene(t, nil)
		original := s.world.NewEntity()
		tempOwner := with(s, none, ecs.Temp{Original: original})
		preview := s.made(s.areas.Draw(square(0, 0, 2), tempOwner))
		c.change(s, preview, tempOwner, original)
		for range 2 {
			s.areas.Apply()
			_, err := s.areas.Update(ecs.Frame{}) // With no clean-up, so that deleted areas can be seen.
			s.must(err)
			s.checkLists()
			want := map[bool]ark.Entity{true: original, false: tempOwner}[c.passes]
			got := get[area.SubAreas](s, want).All()
			s.expect(slices.Equal(got, []ark.Entity{preview}), c.name, got)
		}
	}
}

func TestFaultyOutlinesStayPreviews(t *testing.T) {
	nan := float32(math.NaN())
	sloped := bowTie()
	for i := range sloped {
		sloped[i][1] = sloped[i][0]
	}
	for _, c := range []struct {
		name  string
		nodes []mgl32.Vec3
		want  area.Fault
	}{
		{"empty", nil, area.Fault{Reason: area.TooFewNodes}},
		{"two nodes", outline(1, 1, 2, 3), area.Fault{Reason: area.TooFewNodes, At: mgl32.Vec3{2, 0, 3}}},
		{"NaN", outline(0, 0, 1, 0, nan, 1), area.Fault{Reason: area.NotFinite, At: mgl32.Vec3{1, 0, 0}}},
		{"NaN first", outline(nan, 0, 1, 0, 1, 1), area.Fault{Reason: area.NotFinite, At: mgl32.Vec3{1, 0, 0}}},
		{"one place", outline(1, 1, 1, 1, 1, 1), area.Fault{Reason: area.NoArea, At: mgl32.Vec3{1, 0, 1}}},
		{"a line", outline(1, 1, 2, 2, 4, 4, 3, 3), area.Fault{Reason: area.NoArea, At: mgl32.Vec3{1, 0, 1}}},
		{"a rounded line", outline(1000, 1000, 1000.1, 1000.3, 1000.7, 1002.1), area.Fault{Reason: area.NoArea, At: mgl32.Vec3{1000, 0, 1000}}},
		{"a wall", []mgl32.Vec3{{}, {1, 0, 0}, {1, 5, 0}}, area.Fault{Reason: area.NoArea}},
		{"a bow tie", sloped, area.Fault{Reason: area.Crossing, At: mgl32.Vec3{2, 2, 2}}},
		{"the closing edge", outline(0, 0, 4, 0, 0, 4, 4, 4), area.Fault{Reason: area.Crossing, At: mgl32.Vec3{2, 0, 2}}},
		{"a node on an edge", outline(0, 0, 4, 0, 4, 4, 1, 0, 0, 4), area.Fault{Reason: area.Crossing, At: mgl32.Vec3{1, 0, 0}}},
		{"twice round", outline(4, 0, 0, 4, -4, 0, 0, -4, 4, 0, 0, 2, -2, 0, 0, -2), area.Fault{Reason: area.Crossing, At: mgl32.Vec3{4, 0, 0}}},
		{"a spike", outline(0, 0, 6, 0, 4, 0, 4, 4), area.Fault{Reason: area.Crossing, At: mgl32.Vec3{4, 0, 0}}},
	} {
		s := newScene(t, nil)
		original := s.build(square(0, 0, 2), none)
		previews := []ark.Entity{s.edit(original, c.nodes), s.made(s.areas.Draw(c.nodes, none))}
		s.apply()
		s.apply()
		for _, preview := range previews {
			s.expectMarks(preview, "Temp")
			fault, icons := get[area.Fault](s, preview), s.iconsOf(preview)
			s.expect(fault != nil && *fault == c.want && len(get[area.Area](s, preview).Nodes) == len(c.nodes), c.name, fault)
			s.expect(len(icons) == 1 && icons[0].Kind == faultKind && icons[0].Priority == icon.Error &&
				icons[0].Location == c.want.At, c.name+"'s icon", icons)
		}
		s.expectMarks(original, "Hidden")
		s.expectNodes(original, square(0, 0, 2))
	}
}

func TestFaultFollowsTheMending(t *testing.T) {
	s := newScene(t, nil)
	e := s.build(bowTie(), none)
	s.must(s.areas.Reshape(e, outline(7, 7)))
	s.frame()
	s.expect(get[area.Fault](s, e).Reason == area.TooFewNodes && s.iconsOf(e)[0].Location == mgl32.Vec3{7, 0, 7}, "moved", s.iconsOf(e))
	s.must(s.areas.Reshape(e, square(0, 0, 1)))
	s.frame()
	s.expect(get[area.Fault](s, e) == nil && s.iconsOf(e) == nil, "mended", s.iconsOf(e))

	e = s.build(bowTie(), none)
	get[area.Area](s, e).Nodes = square(5, 5, 1)
	s.apply()
	s.expectMarks(e, "Applied Created Updated")
	s.expect(get[area.Fault](s, e) == nil && s.iconsOf(e) == nil, "mended and applied at once", s.iconsOf(e))
}

func TestUpdateOfAnOriginalThatHasGone(t *testing.T) {
	for name, lose := range map[string]func(s *scene, original, preview ark.Entity){
		"destroyed":         func(s *scene, o, _ ark.Entity) { s.world.RemoveEntity(o) },
		"deleted":           func(s *scene, o, _ ark.Entity) { with(s, o, ecs.Deleted{}) },
		"no longer an area": func(s *scene, o, _ ark.Entity) { ark.NewMap[area.Area](s.world).Remove(o) },
		"itself":            func(s *scene, _, p ark.Entity) { get[ecs.Temp](s, p).Original = p },
		"deleted by the same apply": func(s *scene, o, _ ark.Entity) {
			with(s, with(s, none, area.Area{}), ecs.Temp{Original: o, Delete: true})
		},
	} {
		s := newScene(t, nil)
		original := s.build(square(0, 0, 2), s.world.NewEntity())
		preview := s.edit(original, square(3, 3, 2))
		lose(s, original, preview)
		s.apply()
		fault := get[area.Fault](s, preview)
		s.expect(fault != nil && fault.Reason == area.OriginalGone && len(s.iconsOf(preview)) == 1, name, fault)
		s.expectNodes(preview, square(3, 3, 2))
	}
}

func TestEditReturnsTheOpenPreview(t *testing.T) {
	s := newScene(t, nil)
	original := s.build(square(0, 0, 2), none)
	preview := s.edit(original, square(0, 0, 3))
	s.expect(s.made(s.areas.Erase(original)) == preview && s.made(s.areas.Edit(original)) == preview, "the preview", "another")
	s.apply()
	s.expectNodes(original, square(0, 0, 3))
}

func TestToolRefusesTheWrongEntity(t *testing.T) {
	s := newScene(t, nil)
	applied := s.build(square(0, 0, 1), none)
	preview, dead := s.made(s.areas.Draw(nil, none)), s.world.NewEntity()
	s.world.RemoveEntity(dead)
	failure := func(_ ark.Entity, err error) error { return err }
	for want, err := range map[string]error{
		"which is dead":             failure(s.areas.Draw(nil, dead)),
		"3 is a preview already":    failure(s.areas.Edit(preview)),
		"0 is dead, deleted or not": failure(s.areas.Erase(none)),
		"2 is not a preview":        s.areas.Reshape(applied, nil),
	} {
		s.expect(err != nil && strings.Contains(err.Error(), want), want, err)
	}
}

func TestOnlySoundPreviewsReleaseTheirOriginals(t *testing.T) {
	s := newScene(t, nil)
	var sound, refused, marked, shown, idle ark.Entity
	for _, original := range []*ark.Entity{&sound, &refused, &marked, &shown, &idle} {
		*original = s.build(square(0, 0, 2), none)
	}
	with(s, idle, ecs.Hidden{})
	for _, original := range []ark.Entity{sound, marked, shown} {
		s.edit(original, square(5, 5, 3))
	}
	preview := s.edit(refused, bowTie())
	with(s, marked, ecs.Updated{})
	ark.NewMap[ecs.Hidden](s.world).Remove(shown)
	s.apply()
	s.expectMarks(refused, "Hidden")
	s.expectMarks(idle, "Hidden")
	for _, original := range []ark.Entity{sound, marked, shown} {
		s.expectMarks(original, "Updated")
	}
	s.expectAt(6, 6, sound, marked, shown)

	s.must(s.areas.Reshape(preview, square(10, 10, 3)))
	s.apply()
	s.expectMarks(refused, "Updated")
	s.expectAt(11, 11, refused)
}

// Every other original has a preview from Edit as well, which another worker may be applying.
func TestPreviewsMadeByHand(t *testing.T) {
	pool := command.NewPool(4)
	defer pool.Close()
	s, originals := newScene(t, pool), make([]ark.Entity, 600)
	for i := range originals {
		originals[i] = with(s, s.made(s.areas.Draw(square(0, 0, 2), none)), area.LocalNodes{Nodes: outline(1, 1)})
	}
	s.apply()
	for i, original := range originals {
		if i%2 == 0 {
			s.edit(original, square(20, 20, 1))
		}
		with(s, with(s, none, area.Area{Nodes: square(5, 5, 3)}), ecs.Temp{Original: original})
	}
	s.apply()
	for _, original := range originals {
		s.expectMarks(original, "Updated")
		s.expectNodes(original, square(5, 5, 3))
		s.expect(get[area.LocalNodes](s, original) == nil, "the cache", get[area.LocalNodes](s, original))
	}
	s.expectAt(6, 6, originals...)
}
