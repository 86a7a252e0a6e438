package bake_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

func only(id string) (options bake.CheckOptions) {
	for _, rule := range bake.Rules() {
		if rule.ID != id {
			options.Ignore = append(options.Ignore, rule.ID)
		}
	}
	return options
}

// twist turns some keys of a joint's rotation.
func twist(clip *skeleton.Clip, name string, by func(time float32) float32) {
	t := track(clip, name, skeleton.Rotation)
	for key, time := range t.Times {
		value := t.Values[4*key:][:4]
		q := mgl32.Quat{V: mgl32.Vec3(value), W: value[3]}.Mul(turn(by(time), 1, 0, 0))
		copy(value, append(q.V[:], q.W))
	}
}

func travel(clip *skeleton.Clip, times float32) {
	values := track(clip, "root", skeleton.Translation).Values
	for i := range values {
		values[i] *= times
	}
}

func lift(clip *skeleton.Clip, by float32) {
	for value := range slices.Chunk(track(clip, "hips", skeleton.Translation).Values, 3) {
		value[1] += by
	}
}

func between(from, to, degrees float32) func(float32) float32 {
	return func(time float32) float32 {
		if time >= from && time < to {
			return degrees
		}
		return 0
	}
}

func TestSoundModelsHaveNoFindings(t *testing.T) {
	model := demo.Character()
	if found := must(bake.Check(model, bake.CheckOptions{Against: demo.Character()})); len(found) > 0 {
		t.Errorf("%+v", found)
	}
	travel(model.Clips[1], 0)
	travel(model.Clips[2], 0)
	if found := must(bake.Check(model, only("foot-slide"))); len(found) > 0 {
		t.Errorf("in place: %+v", found)
	}
}

func TestEachFaultIsFound(t *testing.T) {
	const idle, walk, wave = 0, 1, 3
	type model = *skeleton.Model
	weights := func(m model) []float32 {
		return m.Meshes[0].Primitives[0].Weights[:m.Meshes[0].Primitives[0].Influences]
	}
	rest := func(m model, name string) *skeleton.Joint { return &m.Skeleton.Joints[joint(m, name)] }
	for _, c := range []struct {
		id, joint, message string
		clip               int
		time               float64
		spoil              func(m, character model)
	}{
		{"loop-seam", "thigh.l", "it ends 10.0° from where it starts", walk, 1, func(m, _ model) {
			twist(m.Clips[walk], "thigh.l", func(time float32) float32 { return 10 * time })
		}},
		{"loop-seam", "forearm.r", "it ends 8.0° from where it starts", wave, 2.4, func(m, _ model) {
			twist(m.Clips[wave], "forearm.r", func(time float32) float32 { return 8 * time / 2.4 })
		}},
		{"pop", "forearm.l", "", idle, 2, func(m, _ model) { twist(m.Clips[idle], "forearm.l", between(2.01, 9, 40)) }},
		{"pop", "upper_arm.l", "", walk, 0.5, func(m, _ model) { twist(m.Clips[walk], "upper_arm.l", between(0.51, 0.52, 30)) }},
		{"foot-slide", "foot.l", "", walk, 0, func(m, _ model) { travel(m.Clips[walk], 1.6) }},
		{"through-floor", "", "", idle, -1, func(m, _ model) { lift(m.Clips[idle], -0.1) }},
		{"floating", "", "", walk, -1, func(m, _ model) { lift(m.Clips[walk], 0.1) }},
		{"constant-track", "head", "tracks that never change hold 24 kB of needless keys", -1, 0, func(m, _ model) {
			m.Clips = m.Clips[:1]
			m.Clips[idle].Tracks = append(m.Clips[idle].Tracks[:1], skeleton.Track{
				Target: joint(m, "head"), Channel: skeleton.Scale, Times: make([]float32, 2002), Values: slices.Repeat([]float32{1}, 3*2002)})
		}},
		{"unweighted-vertex", "root", `the mesh "body" has vertices with no weights, from vertex 0 of primitive 0`, -1, 0, func(m, _ model) { clear(weights(m)) }},
		{"weight-sum", "", `the weights of vertex 0 of primitive 0 of "body" add up to 0.8`, -1, 0, func(m, _ model) { clear(weights(m)); weights(m)[0] = 0.8 }},
		{"rest-not-bind", "shin.r", "it rests 20.0° from its bind pose", -1, 0, func(m, _ model) {
			rest(m, "shin.r").Rest.Rotation = rest(m, "shin.r").Rest.Rotation.Mul(turn(20, 1, 0, 0))
		}},
		{"missing-joint", "toes.l", "", -1, 0, func(_, c model) { rest(c, "toes.l").Name = "toe.l" }},
		{"missing-morph", "head", `the character has no morph named "jaw"`, -1, 0, func(_, c model) { c.Skeleton.Morphs[2].Name = "mouth" }},
		{"other-parent", "foot.l", "", -1, 0, func(_, c model) { rest(c, "foot.l").Parent = 0 }},
		{"other-scale", "root", "in their own units, the character's bones are 100 times as long", -1, 0, func(_, c model) { scaled(c, 100) }},
		{"other-rest", "upper_arm.l", "it rests 45.0° from where it does in the character", -1, 0, func(_, c model) {
			rest(c, "upper_arm.l").Rest.Rotation = rest(c, "upper_arm.l").Rest.Rotation.Mul(turn(45, 0, 0, 1))
		}},
	} {
		t.Run(c.id, func(t *testing.T) {
			m, options := demo.Character(), only(c.id)
			options.Against = demo.Character()
			c.spoil(m, options.Against)
			found := must(bake.Check(m, options))
			if !slices.ContainsFunc(found, func(f bake.Finding) bool {
				return f.ID == c.id && f.Clip == c.clip && (c.joint == "" || f.Joint == joint(m, c.joint)) &&
					(c.time < 0 || math.Abs(f.Time-c.time) < 0.05) && (c.message == "" || strings.HasPrefix(f.Message, c.message))
			}) || len(found) > 1 && c.id != "foot-slide" {
				t.Fatalf("got %+v", found)
			}
			options.Thresholds = map[string]float64{c.id: 1000}
			if found := must(bake.Check(m, options)); len(found) > 0 {
				t.Errorf("over the threshold: %+v", found)
			}
		})
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []bake.CheckOptions{{Ignore: []string{"pops"}}, {Thresholds: map[string]float64{"pop": math.NaN()}}} {
		if _, err := bake.Check(arm(), options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}

func TestCorpusAgreesWithItself(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		model := c.Load(t)
		for _, f := range must(bake.Check(model, bake.CheckOptions{Against: model})) {
			if f.Severity == bake.Error || f.ID == "other-rest" || math.IsNaN(f.Size) {
				t.Errorf("%+v", f)
			}
		}
	})
}

func TestClipFilesDoNotSeemToSlide(t *testing.T) {
	uphill := heaped(clipFile(alongX, "walk", "run"))
	for _, clip := range uphill.Clips { // A capture's floor is seldom level.
		for value := range slices.Chunk(track(clip, "root", skeleton.Translation).Values, 3) {
			value[1] += 0.02 * value[2]
		}
	}
	for name, model := range map[string]*skeleton.Model{"in mid-stride": restingAt(clipFile(ownAxes, "run", "walk"), 0.2), "a heap, uphill": uphill} {
		if found := must(bake.Check(model, only("foot-slide"))); len(found) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
		travel(model.Clips[0], 1.6)
		travel(model.Clips[1], 1.6)
		if found := must(bake.Check(model, only("foot-slide"))); len(found) == 0 {
			t.Errorf("%s: a true slide is missed", name)
		}
	}
}

func TestConstantTracksThatCostNothingPass(t *testing.T) {
	model := demo.Character()
	model.Clips = nil
	for range 100 {
		clip := &skeleton.Clip{Skeleton: model.Skeleton, Duration: 1}
		for j := range model.Skeleton.Joints {
			clip.Tracks = append(clip.Tracks, skeleton.Track{Target: j, Channel: skeleton.Scale, Times: []float32{0, 1}, Values: slices.Repeat([]float32{1}, 6)})
		}
		model.Clips = append(model.Clips, clip)
	}
	if found := must(bake.Check(model, only("constant-track"))); len(found) > 0 {
		t.Errorf("%+v", found)
	}
}
