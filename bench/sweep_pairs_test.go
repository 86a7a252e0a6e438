package bench_test

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// A feature is something that a game adds to two blended clips. It changes the model, the scene or both.
type feature struct {
	name   string
	model  func(*skeleton.Model)
	option sinew.RigOption
	scene  func(*scene)
}

func forEach(change func(*scene, sinew.Character)) func(*scene) {
	return func(s *scene) {
		for _, character := range s.characters {
			change(s, character)
		}
	}
}

var features = []feature{
	{name: "layers", scene: func(s *scene) { s.layered(1, false) }},
	{name: "masks", scene: func(s *scene) { s.layered(1, true) }},
	{name: "model-space", scene: func(s *scene) {
		layer := must(s.rig.AddLayer("aim", sinew.ModelSpace))
		forEach(func(s *scene, c sinew.Character) { c.SetMask(layer, s.rig.Branch(2)) })(s.blending(1, sinew.On(layer)))
	}},
	{name: "mirrored", scene: func(s *scene) {
		for _, c := range s.characters {
			c.Blend(must(s.rig.Clips()[s.random.IntN(2)].Mirrored()), 0.5, sinew.At(s.random.Float64()))
		}
	}},
	{name: "inertialization", scene: forEach(func(s *scene, c sinew.Character) {
		c.Stop(sinew.Inertialize(longChange))
		s.blend(c, s.rig.Clips(), 2)
	})},
	{name: "time-scales", scene: forEach(func(s *scene, c sinew.Character) { c.SetTimeScale(0.5 + s.random.Float64()) })},
	{name: "additive", scene: func(s *scene) { s.blending(1, sinew.On(must(s.rig.AddLayer("added", sinew.Additive)))) }},
	{name: "shapes", scene: forEach(func(s *scene, c sinew.Character) { c.SetShape(bodyShape(s.random.IntN(8))) })},
	{name: "overrides", scene: func(s *scene) { s.overriding(16) }},
	{name: "morphs", model: func(m *skeleton.Model) { withFace(m, 128) }},
	{name: "dual-quaternions", model: func(m *skeleton.Model) { m.Meshes[0].DualQuaternions = 1 }},
	{name: "attachments", scene: func(s *scene) {
		prop := must(s.svc.Add(sweepModel(1)))
		for _, character := range s.characters {
			must(s.svc.Spawn(prop)).Attach(character, 11, mgl32.Ident4())
		}
	}},
	{name: "motion-vectors", scene: func(s *scene) { succeed(s.svc.SetOutput(sinew.Output{SkinInShader: true, MotionVectors: true})) }},
	{name: "views", scene: func(s *scene) { s.viewed(3) }},
	{name: "levels", option: sinew.Levels(sinew.Level{MinSize: 10}, sinew.Level{Still: []string{"12", "36"}}), scene: func(s *scene) { s.viewed(1) }},
	{name: "rates", scene: forEach(func(_ *scene, c sinew.Character) { c.SetRate(2) })},
	{name: "constraints", scene: func(s *scene) {
		legs := []animator.Limb{{Upper: 56, Lower: 57, Tip: 59}, {Upper: 60, Lower: 61, Tip: 63}}
		s.constrained(func() []animator.Constraint { return []animator.Constraint{feetOnSlope(0, legs), lookAt(4, 5)} })
	}},
	{name: "stairs-chains-ragdolls", scene: func(s *scene) {
		legs := []animator.Limb{{Upper: 56, Lower: 57, Tip: 59}, {Upper: 60, Lower: 61, Tip: 63}}
		s.constrained(func() []animator.Constraint {
			feet := feetOnSlope(0, legs)
			feet.Smoothing = 0.12
			return []animator.Constraint{
				feet, &animator.Chain{Joints: []int{8, 9, 10, 11}, Target: animator.Target{Point: mgl32.Vec3{0.4, 1.5, 0.2}}, Weight: 1},
				&animator.Ragdoll{Joints: []int{32}, Bodies: []animator.RagdollBody{{Rotation: mgl32.QuatIdent()}}, Weight: 0.5},
			}
		})
	}},
	{name: "springs", scene: func(s *scene) { s.swinging(2, false) }},
	{name: "expressions", model: func(m *skeleton.Model) {
		m.Expressions = []skeleton.Expression{{Name: "aa", Binds: []skeleton.MorphBind{{Morph: addMorph(m.Skeleton), Weight: 1}}}}
	}, scene: func(s *scene) {
		s.constrained(func() []animator.Constraint {
			return []animator.Constraint{&animator.Face{Expressions: map[string]float32{"aa": 0.5}}}
		})
	}},
	{name: "queries", scene: func(s *scene) { s.querying(4) }},
	{name: "velocities", scene: forEach(func(_ *scene, c sinew.Character) { c.TrackVelocities(true) })},
}

// layered adds layers that each play a clip at part of their weight, on the whole body or on its upper half.
func (s *scene) layered(count int, masked bool) *scene {
	for i := range count {
		layer, mask := must(s.rig.AddLayer(fmt.Sprint(i, masked), sinew.Override)), s.rig.Branch(2)
		s.blending(1, sinew.On(layer))
		for _, character := range s.characters {
			character.SetLayerWeight(layer, 0.7)
			if masked {
				character.SetMask(layer, mask)
			}
		}
	}
	return s
}

// viewed adds views, which each see the whole crowd.
func (s *scene) viewed(count int) *scene {
	view := sinew.View{ViewProjection: mgl32.Perspective(1, 1, 0.1, 100).Mul4(mgl32.Translate3D(0, 0, -20))}
	s.svc.SetViews(slices.Repeat([]sinew.View{view}, count)...)
	return s
}

func sceneWith(chosen ...feature) *scene {
	model := sweepModel(joints)
	var options []sinew.RigOption
	for _, f := range chosen {
		options = append(options, f.option)
		if f.model != nil {
			f.model(model)
		}
	}
	s := newSceneWith(posesOnly, options, sweepCrowd, model).blending(2)
	for _, f := range chosen {
		if f.scene != nil {
			f.scene(s)
		}
	}
	return s
}

// sweepPairs holds each pair of features to its parts: the plain scene, and what each feature adds to that alone.
func sweepPairs() (cliffs []string) {
	plain, alone := sceneWith(), make([]*scene, len(features))
	fmt.Print("features, in ns a character:")
	for i, f := range features {
		alone[i] = sceneWith(f)
		times := bestTimes(5, plain, alone[i])
		fmt.Printf(" %s=%.0f%+.0f", f.name, times[0], times[1]-times[0])
	}
	fmt.Println()
	parts := func(times []float64) float64 { return times[1] + times[2] - times[3] }
	for i, a := range features {
		for j, b := range features[:i] {
			pair := sceneWith(b, a)
			times, found := confirmedTimes(func(times []float64) bool { return times[0] > cliff*parts(times) }, pair, alone[i], alone[j], plain)
			if found {
				cliffs = append(cliffs, fmt.Sprintf("%s with %s takes %.0f ns, and its parts %.0f: %.2f times", b.name, a.name, times[0], parts(times), times[0]/parts(times)))
			}
			closeAll(pair)
		}
	}
	closeAll(append(alone, plain)...)
	return cliffs
}
