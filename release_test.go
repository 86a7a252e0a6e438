package sinew_test

import (
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func releaseKeys(t *testing.T, svc *sinew.Service) {
	t.Helper()
	if err := svc.ReleaseKeys(); err != nil {
		t.Fatal(err)
	}
}

func TestReleasedKeysAreFreed(t *testing.T) {
	svc, r := must(sinew.New(sinew.Config{})), newRandom(1)
	defer svc.Close()
	model := r.model(9, 2)
	shared := r.clip("shared", r.shuffled(model.Skeleton))
	var keys []weak.Pointer[skeleton.Track]
	for _, clip := range append([]*skeleton.Clip{shared}, model.Clips...) {
		keys = append(keys, weak.Make(&clip.Tracks[0]))
	}
	for range 2 {
		rig := must(svc.Add(model))
		must(rig.AddClips(shared))
		must(rig.Clips()[0].InPlace(0, skeleton.GroundAxes))
		must(svc.Spawn(rig)).Play(rig.Clips()[0])
	}
	update(t, svc, 0.1)
	releaseKeys(t, svc)
	runtime.GC()
	for i, pointer := range keys {
		if pointer.Value() != nil {
			t.Errorf("the tracks of clip %d are still alive", i)
		}
	}
}

func TestReleasedKeysAreUnpacked(t *testing.T) {
	svc, r := must(sinew.New(sinew.Config{})), newRandom(2)
	defer svc.Close()
	model := r.model(20, 3)
	model.Clips[0].Events = []skeleton.Event{{Name: "step", Time: 0.25}}
	clips := append(slices.Clone(model.Clips), r.clip("shared", r.shuffled(model.Skeleton)))
	rig := must(svc.Add(model))
	must(rig.AddClips(clips[3]))
	releaseKeys(t, svc)
	got, want := skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
	for i, clip := range rig.Clips() {
		source := must(clip.Source())
		original, _ := clips[i].Bind(model.Skeleton)
		if err := source.Validate(); err != nil || len(source.Tracks) != len(original.Tracks) || !slices.Equal(source.Events, original.Events) {
			t.Fatalf("clip %d has %d tracks and the events %v (%v), want %d and %v", i, len(source.Tracks), source.Events, err, len(original.Tracks), original.Events)
		}
		for time := 0.0; time <= source.Duration; time += 1.0 / 32 {
			got.Sample(source, time)
			want.Sample(original, time)
			for j := range want.Matrices {
				nearMatrix(t, "an unpacked joint", got.Matrices[j], want.Matrices[j], 3e-3)
			}
			if !slices.EqualFunc(got.Weights, want.Weights, func(a, b float32) bool { return max(a-b, b-a) <= 1e-3 }) {
				t.Fatalf("the weights are %v, want %v", got.Weights, want.Weights)
			}
		}
	}
}

func TestClipsStillChangeAfterTheirKeysAreReleased(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		must(s.rig.AddClips(addClip(newArm(), "added", slide(4, 6))))
		early := must(s.clip("slide").InPlace(hand, skeleton.AxisX))
		s.hero.Play(s.clip("slide"))
		s.step(0.25, 0.25)
		resident := s.svc.Stats().ResidentClips
		releaseKeys(s.T, s.svc)
		releaseKeys(s.T, s.svc)
		s.step(0.25, 0.5)
		if must(s.clip("slide").InPlace(hand, skeleton.AxisX)) != early || s.svc.Stats().ResidentClips != resident {
			s.Error("a form was packed again")
		}

		s.hero.Play(must(s.clip("added").InPlace(hand, skeleton.AxisX)))
		s.step(0.25, 4)
		if err := s.rig.Replace(newStageModel()); err != nil {
			s.Fatal(err)
		}
		s.step(0.25, 4)
		s.hero.Play(s.clip("added"))
		s.step(0.5, 5)
		must(s.clip("added").Replace(addClip(newArm(), "added", slide(7, 9))))
		s.step(0, 8)
		s.rig.Remove()
		wantEmpty(s.T, s.svc)
	})
}

func TestGraphsCompileBeforeAndAfterKeysAreReleased(t *testing.T) {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	keys := weak.Make(&must(rig.Model().Clip("walk")).Tracks[0])
	definition := &animator.Definition{Layers: []animator.Layer{{States: []animator.State{{Name: "move", Clip: "walk"}}}}}
	before := must(animator.Compile(definition, rig))
	releaseKeys(t, svc)
	runtime.GC()
	if keys.Value() != nil {
		t.Error("the graph keeps the tracks alive")
	}
	for _, graph := range []*animator.Graph{before, must(animator.Compile(definition, rig))} {
		hero := must(svc.Spawn(rig))
		if err := must(animator.New(graph, hero)).Update(1); err != nil {
			t.Fatal(err)
		}
		near(t, "the walker", hero.Placement().Col(3).Vec3(), mgl32.Vec3{0, 0, 1.35}, 0.01)
	}
}

func TestKeysCannotBeReleasedUnderABudget(t *testing.T) {
	svc := must(sinew.New(sinew.Config{ClipBudget: 1 << 20}))
	s := newStage(t, svc)
	wantError(t, svc.ReleaseKeys(), "under a clip budget")
	s.hero.Play(s.clip("x3"))
	svc.WaitForClips()
	s.step(0, 3)
	svc.Close()
	wantError(t, svc.ReleaseKeys(), sinew.ErrClosed.Error())
}
