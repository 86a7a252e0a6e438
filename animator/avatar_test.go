package animator_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// faceModel is a head with two eyes, and a morph for each of its expressions. Its clip does nothing.
func faceModel() *skeleton.Model {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{joint("head", -1, vec{0, 1, 0}), joint("left", 0, vec{0.03, 0, 0}), joint("right", 0, vec{-0.03, 0, 0})}}
	model := &skeleton.Model{Skeleton: s, Clips: []*skeleton.Clip{{Name: "still", Skeleton: s, Duration: 1}}}
	for m, e := range []skeleton.Expression{
		{Name: "aa"}, {Name: "blink", Binary: true}, {Name: "happy", Mouth: skeleton.ExpressionOverrideBlend}, {Name: "sad", Blink: skeleton.ExpressionOverrideBlock}, {Name: "lookLeft"},
	} {
		e.Binds = []skeleton.MorphBind{{Morph: m, Weight: 0.5}}
		s.Morphs, model.Expressions = append(s.Morphs, skeleton.Morph{Name: e.Name}), append(model.Expressions, e)
	}
	quarter := func(output float32) skeleton.GazeRange { return skeleton.GazeRange{Input: math.Pi / 2, Output: output} }
	model.LookAt = &skeleton.LookAt{LeftEye: 1, RightEye: 2, Inner: quarter(0.2), Outer: quarter(0.4), Down: quarter(0.6), Up: quarter(0.8)}
	return model
}

func (r *rope) expectWeights(what string, want ...float32) {
	r.Helper()
	for m, got := range must(r.hero.Read()).Weights {
		if mgl32.Abs(got-want[m]) > 1e-5 {
			r.Errorf("%s: morph %d has the weight %v, want %v", what, m, got, want[m])
		}
	}
}

func TestAHeadIsAimedByTheModelsFront(t *testing.T) {
	for _, front := range []vec{{0, 0, 1}, {0, 0, -1}} {
		model, rest := testModel(), mgl32.QuatRotate(1, vec{0, 0.6, 0.8})
		model.Front, model.Skeleton.Joints[dial].Rest.Rotation = front, rest
		s := sceneOf(t, newService(t), model, machine(playing("zero")))
		s.step(0)
		way := vec{0.6, 0.8, 0}
		target := animator.Target{Point: s.hero.Joint(dial).Col(3).Vec3().Add(way)}
		avatar := animator.NewAvatar(s.hero, &animator.Aim{Chain: []int{dial}, Target: target, Forward: model.Forward(dial), Weight: 1})
		if err := avatar.Update(0); err != nil {
			t.Fatal(err)
		}
		s.step(0)
		s.nearPoint("the face", s.hero.Joint(dial).Mat3().Mul3x1(rest.Inverse().Rotate(front)), way, mm)
	}
}

func TestExpressionsOverrideEachOtherAndAreSaved(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		r := ropeOf(t, start(sinew.Config{}), faceModel())
		r.hero.SetShape(&skeleton.Shape{Morphs: map[string]float32{"aa": 0.1}})
		r.Face.Expressions = map[string]float32{"aa": 7, "blink": 0.6, "happy": 0.25}
		first := []float32{0.1 + 0.5*0.75, 0.5, 0.125, 0, 0}
		r.run(1, tick).expectWeights("clamped, binary and blended", first...)
		var checkpoint sinew.Checkpoint
		r.check(r.hero.Save(&checkpoint))
		snapshot := must(r.hero.Snapshot())

		r.Face.Expressions["sad"] = 0.1
		r.run(1, tick).expectWeights("blocked", first[0], 0, 0.125, 0.05, 0)
		r.check(r.hero.Load(&checkpoint))
		r.run(1, tick).expectWeights("loaded", first...)
		r.Release()
		r.check(r.svc.Update(tick))
		r.expectWeights("released", 0.1, 0, 0, 0, 0)
		r.check(r.hero.Restore(snapshot))
		r.check(r.svc.Update(0))
		r.expectWeights("restored", first...)

		r.Face.Expressions["hapy"] = 1
		if err := r.Update(tick); err == nil || !strings.Contains(err.Error(), `"happy"`) {
			t.Errorf("a misspelt expression gives %v", err)
		}
	})
}

func TestEyesFollowATargetWhicheverWayTheModelFaces(t *testing.T) {
	for _, ahead := range []float32{1, -1} {
		model := faceModel()
		model.Front = vec{0, 0, ahead}
		r := ropeOf(t, newService(t), model)
		r.Face.LookWeight = 1
		for _, c := range []struct {
			target      vec // Left, up and ahead.
			left, right vec // Where each eye looks, likewise.
		}{
			{vec{1, 1, 1}, vec{float32(math.Tan(0.2)), 0, 1}, vec{float32(math.Tan(0.1)), 0, 1}},
			{vec{0, 0, 1}, vec{0, -float32(math.Tan(0.3)), 1}, vec{0, -float32(math.Tan(0.3)), 1}},
		} {
			inModel := func(v vec) vec { return vec{ahead * v[0], v[1], ahead * v[2]} }
			r.Face.LookAt.Point = inModel(c.target)
			r.run(1, tick)
			for eye, want := range []vec{c.left, c.right} {
				if got := r.hero.Joint(1 + eye).Mat3().Mul3x1(model.Front); got.Sub(inModel(want).Normalize()).Len() > 1e-4 {
					t.Errorf("facing %v, eye %d looks along %v, want %v", model.Front, eye, got, inModel(want).Normalize())
				}
			}
		}
	}
	model := faceModel()
	model.LookAt.LeftEye, model.LookAt.RightEye = -1, -1
	r := ropeOf(t, newService(t), model)
	r.Face.LookAt.Point, r.Face.LookWeight = vec{1, 1, 1}, 1
	r.run(1, tick).expectWeights("by expressions", 0, 0, 0, 0, 0.5*0.2)
}

func TestJointConstraintsFollowTheirSource(t *testing.T) {
	const source, target = 1, 2
	roll, bend := mgl32.QuatRotate(1, vec{0, 1, 0}), mgl32.QuatRotate(0.5, vec{1, 0, 0})
	for _, c := range []struct {
		skeleton.JointConstraint
		want mgl32.Quat
	}{
		{skeleton.JointConstraint{Kind: skeleton.ConstraintRotation, Weight: 1}, bend.Mul(roll)},
		{skeleton.JointConstraint{Kind: skeleton.ConstraintRoll, Axis: vec{0, 1, 0}, Weight: 0.5}, mgl32.QuatRotate(0.5, vec{0, 1, 0})},
		{skeleton.JointConstraint{Kind: skeleton.ConstraintAim, Axis: vec{0, 0, 1}, Weight: 1}, mgl32.QuatRotate(math.Pi/2, vec{0, 1, 0})},
	} {
		model := faceModel()
		c.Joint, c.Source = target, source
		model.Constraints = []skeleton.JointConstraint{c.JointConstraint}
		r, local := ropeOf(t, newService(t), model), model.Skeleton.Joints[source].Rest
		local.Rotation = bend.Mul(roll)
		r.hero.Override(skeleton.Override{Joint: source, Local: local, Weight: 1})
		if got := mgl32.Mat4ToQuat(r.run(1, tick).hero.Joint(target)); got.Sub(c.want).Len() > 1e-5 {
			t.Errorf("kind %d gives %v, want %v", c.Kind, got, c.want)
		}
	}
}

func TestAnAvatarOfAPlainModelAllocatesNothing(t *testing.T) {
	r := ropeOf(t, newService(t), testModel()).run(1, tick)
	r.Face = animator.Face{LookWeight: 1}
	if count := testpath.Allocations(t, 5, func() { r.run(1, tick) }); count != 0 {
		t.Errorf("a frame allocates %v times", count)
	}
}

func TestAFaceIsUndoneWithTheConstraintThatAppliedIt(t *testing.T) {
	r := ropeOf(t, newService(t), faceModel())
	r.Face.Expressions["happy"] = 1
	r.Constraints = append(r.Constraints, &animator.Custom{Solve: func(p *animator.Pose) error {
		return errors.Join(p.Apply(&animator.Face{Expressions: map[string]float32{"sad": 1}}), errors.New("no mood"))
	}})
	if err := r.Update(tick); err == nil {
		t.Error("there is no error")
	}
	r.check(r.svc.Update(tick))
	r.expectWeights("the first face alone", 0, 0, 0.5, 0, 0)
}
