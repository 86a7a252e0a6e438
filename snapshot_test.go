package sinew_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

func reverseClips(m *skeleton.Model) { slices.Reverse(m.Clips) }

func TestSnapshotGoesOnInAnotherService(t *testing.T) {
	source := newStage(t, must(sinew.New(sinew.Config{})))
	defer source.svc.Close()
	h := source.hero
	h.Place(mgl32.Translate3D(100, 0, 0))
	h.Play(source.clip("x4"))
	h.Play(source.clip("slide"), sinew.EasedFade(1), sinew.PingPong(), sinew.Speed(3))
	h.Blend(must(source.clip("x2").InPlace(hand, skeleton.AxisX)), 0.5)
	h.Play(source.clip("x3"), sinew.On(must(source.rig.AddLayer("add", sinew.Additive))), sinew.Reference(source.clip("x1"), 0), sinew.Fade(2))
	h.SetMask(1, skeleton.Mask{0, 0.5})
	h.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"shoulder": {Length: 2}}})
	h.Override(skeleton.Override{Joint: hand, Local: skeleton.Identity(), Weight: 0.25})
	h.SetProp(source.svc.PropID("cane"))
	h.Show(0, false)
	update(t, source.svc, 0.4)
	snapshot := must(h.Snapshot())
	snapshot.Extras["mood"] = json.RawMessage(`"calm"`)
	saved := must(json.Marshal(*snapshot))
	var path []float32
	for range 8 {
		path = append(path, h.Joint(hand)[12])
		update(t, source.svc, 0.25)
	}

	onEachStage(t, sinew.Config{}, func(s *stage) {
		var loaded sinew.Snapshot
		if err := json.Unmarshal(saved, &loaded); err != nil {
			s.Fatal(err)
		}
		s.hero.Play(s.clip("x9"))
		wantError(s, s.hero.Restore(&loaded), `no layer is named "add"`)
		s.step(5, 9)
		must(s.rig.AddLayer("other", sinew.Override))
		must(s.rig.AddLayer("add", sinew.Additive))
		s.svc.PropID("umbrella")
		if err := s.hero.Restore(&loaded); err != nil {
			s.Fatal(err)
		}
		for i, want := range path {
			s.step(0.25*float64(min(i, 1)), want)
		}
		if prop, _ := s.hero.Prop(); prop != s.svc.PropID("cane") || s.hero.Shows(0) || string(loaded.Extras["mood"]) != `"calm"` {
			s.Errorf("the prop, the hidden mesh or the extras were lost from %s", saved)
		}
	}, reverseClips)
}

func FuzzSnapshot(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/snapshot-v1.json")))
	f.Add(must(os.ReadFile("testdata/snapshot-v2.json")))
	f.Add(must(os.ReadFile("testdata/snapshot-v2.stopped.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		var snapshot sinew.Snapshot
		if snapshot.UnmarshalJSON(data) != nil {
			return
		}
		s := newStage(t, must(sinew.New(sinew.Config{Workers: 1})), addSecondX2)
		defer s.svc.Close()
		if s.hero.Restore(&snapshot) == nil {
			update(t, s.svc, 0.1)
			must(s.hero.Snapshot())
		}
		s.rig.Remove()
		wantEmpty(t, s.svc)
	})
}

func TestSnapshotTellsJointsOfOneNameApart(t *testing.T) {
	model := &skeleton.Model{Skeleton: &skeleton.Skeleton{}}
	var overrides []skeleton.Override
	for j, name := range []string{"arm", "tip", "leg", "tip", "", "toe"} {
		model.Skeleton.Joints = append(model.Skeleton.Joints, skeleton.Joint{Name: name, Parent: j - 1, Rest: skeleton.Identity()})
		overrides = append(overrides, skeleton.Override{Joint: j, Local: skeleton.Identity(), Weight: 1})
		overrides[j].Local.Translation[0] = float32(j)
	}
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(model))
	_, err := rig.Joint("tip")
	wantError(t, err, `"arm/tip", "leg/tip"`)
	saved, restored := must(svc.Spawn(rig)), must(svc.Spawn(rig))
	saved.Override(overrides...)
	if err := restored.Restore(must(saved.Snapshot())); err != nil {
		t.Fatal(err)
	}
	update(t, svc, 0)
	for j := range overrides {
		near(t, "a joint", restored.Joint(j).Col(3).Vec3(), mgl32.Vec3{float32(j * (j + 1) / 2), 0, 0}, 1e-5)
	}
}

func TestARestoredCharacterKeepsItsTurn(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		const rate, dt = 3, 0.01
		for wait := range rate {
			s.hero.Play(s.clip("slide"), sinew.At(0))
			s.hero.SetRate(1)
			s.hero.SetRate(rate)
			s.step(dt, dt)
			frame := 1
			next := func() {
				update(s, s.svc, dt)
				frame++
			}
			for s.hero.Joint(hand)[12] < 1.5*dt {
				next()
			}
			due := frame
			for range wait {
				next()
			}
			var snapshot sinew.Snapshot
			if err := json.Unmarshal(must(json.Marshal(must(s.hero.Snapshot()))), &snapshot); err != nil {
				s.Fatal(err)
			}
			crowd := []sinew.Character{s.hero, must(s.svc.Spawn(s.rig)), must(s.svc.Spawn(s.rig))}
			for _, h := range crowd {
				h.TrackVelocities(true)
				if err := errors.Join(h.Restore(&snapshot), h.Restore(must(h.Snapshot()))); err != nil {
					s.Fatal(err)
				}
			}
			for update(s, s.svc, 0); frame < due+3*rate; next() {
				for _, h := range crowd {
					s.expect(h, dt*float32(frame-(frame-due)%rate))
					if frame >= due+rate {
						near(s, "the velocity", h.Velocities(nil, []int{hand})[0].Linear, mgl32.Vec3{1, 0, 0}, 0.02)
					}
				}
			}
			if evaluated := s.svc.Stats().Frame.Evaluated; evaluated != len(crowd) {
				s.Errorf("%d characters were evaluated, want %d", evaluated, len(crowd))
			}
			crowd[1].Remove()
			crowd[2].Remove()
		}
	})
}
