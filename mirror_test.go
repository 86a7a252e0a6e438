package sinew_test

import (
	"encoding/json"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// wantMirrored expects two characters at the origin to be each other's reflection in X.
func wantMirrored(t *testing.T, a, b sinew.Character) {
	t.Helper()
	rig, drawn := a.Rig(), must(b.Read())
	for _, pair := range [][2]string{{"hand.l", "hand.r"}, {"hand.r", "hand.l"}, {"toes.l", "toes.r"}, {"head", "head"}} {
		want := a.Joint(must(rig.Joint(pair[0]))).Col(3)
		got, _ := drawn.Joint(must(rig.Joint(pair[1])))
		near(t, pair[1], got.Col(3).Vec3(), mgl32.Vec3{-want[0], want[1], want[2]}, 1e-3)
	}
}

func TestMirroredPlays(t *testing.T) {
	full := demo.Character()
	walk, wave := must(full.Clip("walk")), must(full.Clip("wave"))
	model := &skeleton.Model{Skeleton: full.Skeleton, Clips: []*skeleton.Clip{walk}}
	onEachPath(t, func(t *testing.T, start starter) {
		svc := start(sinew.Config{})
		rig := must(svc.Add(model, sinew.EveryJoint()))
		stream := must(rig.AddStream(&sinew.Stream{Name: "wave", Duration: wave.Duration, Load: func() (*skeleton.Clip, error) { return wave, nil }}))
		clip, root := rig.Clips()[0], must(rig.Joint("root"))
		inPlace := must(clip.InPlace(root, skeleton.GroundAxes))
		both := must(inPlace.Mirrored())
		if must(both.Mirrored()) != inPlace || must(must(clip.Mirrored()).InPlace(root, skeleton.GroundAxes)) != both || len(rig.Clips()) != 2 {
			t.Error("the same changes in another order give another clip")
		}

		plain, mirrored := must(svc.Spawn(rig)), must(svc.Spawn(rig))
		plain.Play(inPlace)
		mirrored.Play(both)
		step := func() {
			t.Helper()
			svc.WaitForClips()
			update(t, svc, 0.3)
			wantMirrored(t, plain, mirrored)
		}
		step()
		var snapshot sinew.Snapshot
		must(0, json.Unmarshal(must(json.Marshal(must(mirrored.Snapshot()))), &snapshot))
		mirrored = must(svc.Spawn(rig))
		must(0, mirrored.Restore(&snapshot))
		step()
		must(0, rig.Replace(&skeleton.Model{Skeleton: full.Skeleton, Clips: model.Clips}))
		step()

		flag := svc.PropID("flag")
		must(0, clip.SetVariant(flag, stream))
		plain.SetProp(flag)
		mirrored.SetProp(flag)
		step()

		must(0, svc.ReleaseKeys())
		plain.SetProp(sinew.NoProp)
		mirrored.SetProp(sinew.NoProp)
		plain.Play(must(clip.InPlace(root, skeleton.AxisZ)), sinew.At(0))
		mirrored.Play(must(both.InPlace(root, skeleton.AxisZ)), sinew.At(0))
		step()
		rig.Remove()
		wantEmpty(t, svc)
	})
}
