package sinew_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

func TestTenBodiesShareOneLibrary(t *testing.T) {
	r := newRandom(2)
	library := r.model(40, 3)
	onEachPath(t, func(t *testing.T, start starter) {
		svc := start(sinew.Config{})
		for range 10 {
			model := &skeleton.Model{Skeleton: r.shuffled(library.Skeleton)}
			rig := must(svc.Add(model, sinew.EveryJoint()))
			if mismatch := must(rig.AddClips(library.Clips...)); !slices.Equal(mismatch.Joints, []string{"j39"}) {
				t.Fatalf("the mismatch is %v, want only j39", mismatch)
			}
			hero := must(svc.Spawn(rig))
			hero.Play(must(rig.Clip("c1")))
			update(t, svc, 0.4)
			pose := skeleton.NewPose(model, 0)
			bound, _ := library.Clips[1].Bind(model.Skeleton)
			pose.Sample(bound, 0.4)
			matchesPose(t, hero, pose)
		}
		if count := svc.Stats().Animation.Count; count != 3 {
			t.Errorf("there are %d packed clips, want 3", count)
		}
		_, err := must(svc.Add(newArm())).AddClips(library.Clips[0])
		wantError(t, err, "needs retargeting")
	})
}

func TestClothesFromAnotherFileFollowThePose(t *testing.T) {
	coat := newArm()
	coat.Skeleton.Joints = []skeleton.Joint{{Name: "hand", Parent: -1, Rest: skeleton.Identity()}, {Name: "cuff", Rest: skeleton.Identity()}}
	coat.Skeleton.Joints[1].Rest.Translation[2] = 2
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("x3"))
		update(s, s.svc, 0)
		drawn := must(s.hero.Read())
		near(s, "the coat", drawn.Vertices(1, 0).Surface[0].Position, mgl32.Vec3{3, 0, 2}, 1e-6)
	}, func(m *skeleton.Model) {
		worn, _ := m.Wear(coat)
		*m = *worn
	})
}

func TestPropsChooseVariantsAndFollowInTheSameFrame(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		umbrella := s.svc.PropID("umbrella")
		if other := s.svc.PropID("cane"); umbrella != 1 || other != 2 || s.svc.PropID("umbrella") != 1 {
			s.Fatalf("the IDs are %d and %d", umbrella, other)
		}
		model := newStage(s.T, s.svc)
		if err := errors.Join(s.clip("slide").SetVariant(umbrella, s.clip("far")), s.rig.SetPropModel(umbrella, model.rig, hand, mgl32.Translate3D(100, 0, 0))); err != nil {
			s.Fatal(err)
		}
		s.hero.Play(s.clip("slide"))
		s.step(0.25, 0.25)
		s.hero.SetProp(umbrella, sinew.Fade(0.5))
		_, held := s.hero.Prop()
		held.Play(model.clip("x1"))
		s.step(0, 0.25)
		s.step(0.25, 0.5+5)
		s.step(0.25, 10.75)
		s.expect(held, 111.75)
		s.hero.SetProp(sinew.NoProp)
		s.step(0, 0.75)
		if held.Alive() {
			s.Error("the prop's model outlives the prop")
		}
	}, func(m *skeleton.Model) { addClip(m, "far", slide(10, 11)) })
}

func TestAttachmentsChain(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		last, middle := must(s.svc.Spawn(s.rig)), must(s.svc.Spawn(s.rig))
		last.Attach(middle, hand, mgl32.Ident4()) // Before its parent is attached, and so first in line.
		middle.Attach(s.hero, hand, mgl32.Ident4())
		middle.Play(s.clip("x2"))
		s.hero.Play(s.clip("slide"))
		s.step(0.5, 0.5)
		s.expect(last, 2.5)
		s.hero.Attach(last, hand, mgl32.Ident4())
		s.refuses("nor one that follows it")
		middle.Remove()
		s.step(0.25, 0.75)
		s.expect(last, 2.5)
	})
}

func TestReplaceKeepsStateByName(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		slideClip, gone, follower := s.clip("slide"), s.clip("x4"), must(s.svc.Spawn(s.rig))
		follower.Attach(s.hero, hand, mgl32.Ident4())
		s.hero.Play(slideClip)
		s.hero.Play(s.clip("x10"), sinew.On(sinew.Face))
		s.hero.SetMask(sinew.Face, skeleton.Mask{0, 0.5})
		s.hero.Show(0, false)
		s.step(0.5, 5.25)

		next := newArm()
		next.Skeleton.Joints = slices.Insert(next.Skeleton.Joints, 1, skeleton.Joint{Name: "elbow", Rest: skeleton.Identity()})
		next.Skeleton.Joints[2].Parent = 1
		next.Meshes = []*skeleton.Mesh{{Name: "sleeve"}, next.Meshes[0]}
		addClip(next, "x10", slide(20, 20)).Tracks[0].Target = 2
		longer := addClip(next, "slide", slide(0, 4))
		longer.Duration, longer.Tracks[0].Target, longer.Tracks[0].Times = 2, 2, []float32{0, 2}
		wantError(s, s.rig.Replace(&skeleton.Model{}), "no skeleton")
		s.step(0, 5.25)
		if err := s.rig.Replace(next); err != nil {
			s.Fatal(err)
		}
		s.step(0.25, (1.5+20)/2)
		s.expect(follower, (1.5+20)/2)
		if !s.hero.Shows(0) || s.hero.Shows(1) || slideClip != s.clip("slide") {
			s.Error("the hidden mesh or the clip's handle was not kept")
		}
		s.hero.Play(gone)
		s.refuses("stale")

		old := newArm()
		must(slideClip.Replace(addClip(old, "other", slide(0, 8))))
		s.step(0, (6+20)/2)
		slideClip.Remove()
		s.step(0, 10)
		s.rig.Remove()
		if s.hero.Alive() || follower.Alive() {
			s.Error("characters outlive their rig")
		}
		wantEmpty(s, s.svc)
	})
}

func TestReplaceDropsWhatIsGoneAndCarriesAnUploadedPose(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		sword, pose := s.svc.PropID("sword"), skeleton.NewPose(s.rig.Model(), s.hero.Slot())
		if err := s.rig.SetPropModel(sword, must(s.svc.Add(newArm())), shoulder, mgl32.Ident4()); err != nil {
			s.Fatal(err)
		}
		s.hero.SetProp(sword)
		s.hero.SetShape(&skeleton.Shape{Morphs: map[string]float32{"reach": 1}})
		pose.Matrices[hand] = mgl32.Translate3D(5, 0, 0)
		s.svc.Upload(pose)
		next := newArm()
		next.Skeleton.Joints[0].Name, next.Skeleton.Joints[1].Name, next.Skeleton.Morphs[0].Name = "hand", "finger", "grasp"
		if err := s.rig.Replace(next); err != nil {
			s.Fatal(err)
		}
		s.step(0, 5)
		if _, held := s.hero.Prop(); held.Alive() {
			s.Error("the sword outlives its joint")
		}
		if err := s.hero.Restore(must(s.hero.Snapshot())); err != nil {
			s.Errorf("its own snapshot no longer suits it: %v", err)
		}
	})
}

func TestInPlaceFindsTheRootOfALibraryAmongNamesakes(t *testing.T) {
	namesake := skeleton.Joint{Name: "hand", Parent: -1, Rest: skeleton.Identity()}
	library := newArm()
	library.Skeleton.Joints = slices.Insert(library.Skeleton.Joints, 1, namesake)
	travel := addClip(library, "travel", slide(0, 1))
	onEachStage(t, sinew.Config{}, func(s *stage) {
		must(s.rig.AddClips(travel))
		s.hero.Play(must(s.clip("travel").InPlace(2, skeleton.AxisX)))
		update(s, s.svc, 0.5)
		nearMatrix(s, "the root", s.hero.Joint(2), mgl32.Ident4(), 1e-6)
	}, func(m *skeleton.Model) { m.Skeleton.Joints = append(m.Skeleton.Joints, namesake) })
}

func wantEmpty(t testing.TB, svc *sinew.Service) {
	t.Helper()
	for range 4 {
		update(t, svc, 0)
	}
	stats := svc.Stats()
	for _, heap := range []sinew.HeapStats{stats.Bones, stats.Animation, stats.Indices, stats.Records, stats.Plays, stats.Meshes, stats.Output} {
		if heap.Bytes != 0 || heap.Count != 0 || heap.BufferBytes > 4096 || stats.ResidentClips != 0 {
			t.Fatalf("the heaps are not empty and small: %+v", stats)
		}
	}
}

func TestInPlaceFollowsVariantsAndReplacement(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		form, prop := must(s.clip("slide").InPlace(hand, skeleton.AxisX)), s.svc.PropID("cane")
		if again := must(s.clip("slide").InPlace(hand, skeleton.AxisX)); again != form || len(s.rig.Clips()) != 14 {
			s.Error("the form was made twice, or is listed")
		}
		s.hero.Play(form)
		s.step(0.5, 0)
		must(form.Replace(addClip(newArm(), "slide", slide(3, 9))))
		s.step(0, 3)
		if err := s.clip("slide").SetVariant(prop, s.clip("far")); err != nil {
			s.Fatal(err)
		}
		s.hero.SetProp(prop)
		s.step(0, 10)
	}, func(m *skeleton.Model) { addClip(m, "far", slide(10, 11)) })
}

func TestRecordTableShrinksAndReleasesAreDeferred(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		var crowd []sinew.Character
		for range 1000 {
			crowd = append(crowd, must(s.svc.Spawn(s.rig)))
		}
		s.hero.Play(s.clip("x3"), sinew.Speed(0))
		s.step(0, 3)
		for _, h := range crowd {
			h.Remove()
		}
		for frame, want := range []int{1001, 1001, 1} {
			s.step(0, 3)
			if s.svc.Stats().Records.Count != want {
				s.Errorf("%d frames on, %d records are taken, want %d", frame+1, s.svc.Stats().Records.Count, want)
			}
		}
		s.step(0, 3)
		if s.svc.Stats().Records.BufferBytes > 4096 {
			s.Errorf("the table still has %d bytes", s.svc.Stats().Records.BufferBytes)
		}
	})
}

func TestResetAndClose(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		clip := s.clip("x1")
		s.hero.Play(clip)
		s.step(0, 1)
		w, _ := s.svc.Writer(0)
		queued := w.Spawn(s.rig)
		w.Close()
		if err := s.svc.Reset(); err != nil {
			s.Fatal(err)
		}
		wantEmpty(s, s.svc)
		fresh := newStage(s.T, s.svc)
		must(s.svc.Spawn(fresh.rig))
		if _, err := s.svc.Spawn(s.rig); !errors.Is(err, sinew.ErrStale) || s.hero.Alive() || queued.Alive() || clip.Resident() {
			s.Errorf("a handle survived the reset: %v", err)
		}
		fresh.step(0, 0)
		s.svc.Close()
		fresh.hero.Play(clip)
		if _, err := s.svc.Add(newArm()); !errors.Is(err, sinew.ErrClosed) || !errors.Is(s.svc.Update(0), sinew.ErrClosed) {
			s.Errorf("after Close, Add gives %v", err)
		}
	})
}
