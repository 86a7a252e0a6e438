package animator_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

func vaultScene(t *testing.T, clip string) *scene {
	return sceneOfJSON(t, fmt.Sprintf(`"states": [{"name": "walk", "clip": "ahead"}, {"name": "vault", "clip": %q, "mode": "once"}],
		"transitions": [{"from": "walk", "to": "vault", "when": ["go"], "duration": 0.5}]`, clip),
		fmt.Sprintf(`"events": [{"clip": %q, "name": "over", "time": 0.25, "length": 0.5}]`, clip))
}

func TestAWarpEndsAtItsPlaceAndHeading(t *testing.T) {
	place, facing := vec{4, 0.5, -1}, vec{-3, 0, 4}
	for _, clip := range []string{"fast", "bend", "ramp"} {
		for _, start := range []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(1, 0, 2).Mul4(mgl32.HomogRotate3DY(2)).Mul4(mgl32.Scale3D(-2, 2, 2))} {
			inSplits(t, func(t *testing.T, steps int) {
				s := vaultScene(t, clip)
				s.hero.Place(start)
				s.Warp("over", place, facing)
				s.Fire(s.handle("go"))
				s.run(0.75, steps)
				s.nearPoint(clip+": the place", s.place(), place, mm)
				s.nearPoint(clip+": the heading", s.hero.Placement().Col(2).Vec3().Normalize(), facing.Normalize(), mm)
				// The target is forgotten, so the next time the clip goes its own way.
				s.Enter(sinew.Body, "vault", 0)
				s.travel = skeleton.Travel{}
				s.run(1, steps)
				s.nearPoint(clip+": the next travel", s.travel.Translation, map[string]vec{"fast": {0, 0, 3}, "bend": arc(math.Pi/2, 1)}[clip], mm)
			})
		}
	}
}

func TestAWarpTurnsTheModelsFront(t *testing.T) {
	for _, front := range []vec{{0, 0, -1}, {1, 0, 0}} {
		model, facing := testModel(), vec{-0.6, 0, 0.8}
		model.Front, must(model.Clip("fast")).Events = front, []skeleton.Event{{Name: "over", Length: 0.5}}
		s := sceneOf(t, newService(t), model, machine(playing("fast")))
		s.Warp("over", vec{4, 0, -1}, facing)
		s.run(0.5, 10)
		s.nearPoint("the place", s.place(), vec{4, 0, -1}, mm)
		s.nearPoint("the front", s.hero.Placement().Mat3().Mul3x1(front), facing, mm)
	}
}

func TestAWarpGoesStraightWhileItTurns(t *testing.T) {
	s := vaultScene(t, "fast")
	s.Enter(sinew.Body, "vault", 0)
	s.run(0.25, 1)
	from, to := vec{0, 0, 0.75}, vec{2, 1, 3}
	for step := 1; step <= 20; step++ {
		s.Warp("over", to, vec{1, 0, 0})
		s.step(0.5 / 20)
		s.nearPoint("the place", s.place(), from.Add(to.Sub(from).Mul(float32(step)/20)), mm)
		s.near("the yaw", float64(s.Travel().Yaw), math.Pi/2/20, 1e-4)
	}
}

func TestAWarpDoesNotSlideWhileTheClipStands(t *testing.T) {
	model := testModel()
	track := &must(model.Clip("fast")).Tracks[0]
	track.Times, track.Values = []float32{0, 0.5, 1}, []float32{0, 0, 0, 0, 0, 0, 0, 0, 3}
	must(model.Clip("fast")).Events = []skeleton.Event{{Name: "over", Length: 1}}
	s := sceneOf(t, newService(t), model, machine(playing("fast")))
	s.Warp("over", vec{0, 0, 5}, vec{})
	s.run(0.5, 10)
	s.nearPoint("the place half-way", s.place(), vec{}, 2*mm)
	s.run(0.25, 10)
	s.CancelWarp("over")
	s.run(0.25, 10)
	s.nearPoint("the place", s.place(), vec{0, 0, 2.5 + 1.5}, 2*mm)
}
