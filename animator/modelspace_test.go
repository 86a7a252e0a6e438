package animator_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func TestTheKnightStabsAheadWhileHeStrafes(t *testing.T) {
	model := must(asset.Load(corpus.Shared(t, "KayKit-Knight/Knight.glb")))
	stab, sword := must(model.Clip("1H_Melee_Attack_Stab")), must(model.Skeleton.Find("1H_Sword"))
	strafe := line("Running_Strafe_Left", "Running_A", "Running_Strafe_Right", "Walking_Backwards")
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		svc := start(sinew.Config{Output: sinew.Output{SkinInShader: true}})
		rig := must(svc.Add(&skeleton.Model{Skeleton: model.Skeleton}, sinew.EveryJoint()))
		must(rig.AddClips(stab))
		for _, point := range strafe.Points {
			must(rig.AddClips(must(model.Clip(point.Clip))))
		}
		// worstAim returns the most degrees by which the blade is off, as the hero goes through all his strafes.
		worstAim := func(modelSpace bool) (worst float64) {
			d := machine([]animator.State{strafe})
			d.Layers = append(d.Layers, animator.Layer{Name: "arms", ModelSpace: modelSpace, Mask: map[string]float32{"spine": 1}, States: playing(stab.Name)})
			s, alone := join(t, svc, rig, d), skeleton.NewPose(model, 0)
			for frame := range 31 {
				s.set("x", float64(frame)/10)
				s.step(0.1)
				alone.Sample(stab, math.Mod(float64(frame+1)*0.1, stab.Duration))
				drawn := must(s.hero.Read())
				matrix, _ := drawn.Joint(sword)
				got, want := matrix.Col(1).Vec3(), alone.Matrices[sword].Col(1).Vec3()
				worst = max(worst, math.Atan2(float64(got.Cross(want).Len()), float64(got.Dot(want))))
			}
			return float64(mgl32.RadToDeg(float32(worst)))
		}
		local, inModel := worstAim(false), worstAim(true)
		t.Logf("the blade is up to %.3f degrees off, and %.0f in local space", inModel, local)
		if !(inModel < 3 && local > 30) {
			t.Fail()
		}
	})
}
