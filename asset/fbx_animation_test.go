package asset_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/skeleton"
)

// slider returns a scene in which node "a" has a curve for its X, in a take of 4 s.
func slider(all []key) (s *scene, curve *record) {
	s = newScene()
	layer, _ := s.take("move", 0, 4)
	return s, s.animate(layer, s.node("a", nil, 0, 7, 0), "Lcl Translation", all)
}

func expectX(t *testing.T, model *skeleton.Model, tolerance float64, want map[float64]float64) {
	t.Helper()
	for time, x := range want {
		if got := float64(matrixOf(t, model, "a", time)[12]); math.Abs(got-x) > tolerance {
			t.Errorf("at %v s, x is %v, want %v", time, got, x)
		}
	}
}

func TestFBXKeys(t *testing.T) {
	halves := math.Float32frombits(5000<<16 | 5000)
	type values = map[float64]float64
	for name, c := range map[string]struct {
		keys []key
		want values
	}{
		"linear, held outside its keys": {keys(linear, 1, 2, 3, 6), values{0: 2, 1.55: 3.1, 4: 6}},
		"a peak between frames":         {keys(linear, 0, 0, 0.13, 5, 0.2, 0), values{0.13: 5}},
		"constant, between frames too":  {keys(constant, 0, 1, 0.25, 2, 1, 3), values{0.249: 1, 0.25: 2, 0.251: 2, 0.999: 2, 1: 3}},
		"constant next":                 {keys(constantNext, 0, 1, 1, 2, 2, 3), values{0: 1, 0.001: 2, 1: 2, 1.001: 3}},
		"constant, then linear":         {append(keys(constant, 0, 0), keys(linear, 0.55, 5, 1.55, 6)...), values{0.549: 0, 0.55: 5, 1.05: 5.5}},
		"two keys at one time":          {keys(linear, 0, 0, 1, 1, 1, 5, 2, 6), values{0.999: 0.999, 1: 5, 1.5: 5.5}},
		// Halfway, a Hermite curve is the mean of its ends, plus an eighth of its span times the difference of its slopes.
		"user tangents":           {[]key{{0, 0, cubicUser, [4]float32{4, -4}}, {2, 0, cubicUser, [4]float32{}}}, values{1: 2}},
		"auto, time independent":  {keys(cubicAuto|0x2000, 0, 0, 1, 3, 3, 3), values{0.5: 1.5 + (3-1)/8.0}},
		"auto":                    {keys(cubicAuto, 0, 0, 1, 3, 3, 3), values{0.5: 1.5 + (3-1.5)/8}},
		"auto, clamped":           {keys(cubicAuto|0x3000, 0, 0, 1, 3, 3, 3), values{0.5: 1.5 + 3/8.0, 2: 3}},
		"auto, with no overshoot": {keys(cubicAuto|0x6000, 0, 0, 1, 8, 2, 9), values{0.5: 4 - 3/8.0}},
		"TCB at full tension":     {[]key{{0, 0, cubicTCB, [4]float32{1}}, {1, 1, cubicTCB, [4]float32{1}}}, values{0.2: 0.104}},
		// With both handles reaching halfway, a parameter of 0.2 is a time of 0.248 of the span.
		"weighted": {[]key{{0, 0, cubicUser | 0x3000000, [4]float32{2: halves}}, {1 / 0.248, 1, cubicUser, [4]float32{}}}, values{1: 0.104}},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := slider(c.keys)
			model := s.load(t)
			expectX(t, model, 1e-5, c.want)
			equal(t, matrixOf(t, model, "a", 1)[13], 7)
		})
	}
}

func TestFBXTracksAreAsSimpleAsTheirCurves(t *testing.T) {
	s, _ := slider(keys(constant, 0, 1, 1, 1, 2, 5))
	equal(t, s.load(t).Clips[0].Tracks, []skeleton.Track{{Interpolation: skeleton.Step, Times: []float32{0, 2}, Values: []float32{1, 7, 0, 5, 7, 0}}})
	s, _ = slider(keys(cubicAuto, 0, 3, 1, 3))
	equal(t, s.load(t).Clips[0].Tracks, []skeleton.Track{{Times: []float32{0}, Values: []float32{3, 7, 0}}})
}

func TestFBXCubicKeysBendBetweenFrames(t *testing.T) {
	s, _ := slider(keys(cubicUser, 0, 0, 0.3, 1))
	want := map[float64]float64{}
	for u := 0.0; u < 1; u += 0.07 {
		want[0.3*u] = u * u * (3 - 2*u)
	}
	expectX(t, s.load(t), 6e-3, want)
}

func TestFBXExtrapolation(t *testing.T) {
	for letter, want := range map[byte]map[float64]float64{
		'C': {0.3: 1, 3.3: 2},
		'R': {0.3: 1.3, 1.99: 1.99, 2: 1, 3.3: 1.3},
		'A': {0.3: 0.3, 3.3: 3.3},
		'M': {0.3: 1.7, 2.3: 1.7, 3.3: 1.3},
		'K': {0.3: 0.3, 3.3: 3.3},
	} {
		s, curve := slider(keys(linear, 1, 1, 2, 2))
		curve.add("Pre-Extrapolation").with("Type", int(letter))
		curve.add("Post-Extrapolation").with("Type", int(letter)).with("Repetition", -1)
		expectX(t, s.load(t), 1e-5, want)
	}
}

func TestFBXRotationsKeepTheirTurns(t *testing.T) {
	for name, c := range map[string]struct {
		keys []key
		want map[float64]float64
	}{
		"two turns between two keys":   {keys(linear, 0, 0, 2, 720), map[float64]float64{0.25: 90, 1.25: 450}},
		"a turn in each frame":         {keys(linear, 0, 0, 2, 7200), map[float64]float64{0.025: 90, 0.16: 576}},
		"a baked angle that wraps":     {keys(linear, 0, 170, 0.1, -170), map[float64]float64{0.05: 180}},
		"keys denser than the frames ": {keys(linear, 0, 0, 0.05, 90, 0.1, 0), map[float64]float64{0.05: 90}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			layer, _ := s.take("spin", 0, 2)
			s.animate(layer, s.node("a", nil, 0, 0, 0), "Lcl Rotation", c.keys)
			model := s.load(t)
			for time, degrees := range c.want {
				near(t, matrixOf(t, model, "a", time), euler("X", mgl64.Vec3{degrees}))
			}
		})
	}
}

func TestFBXTakesRunFromStartToStop(t *testing.T) {
	s := newScene()
	layer, _ := s.take("late", 2.03, 3.03)
	s.animate(layer, s.node("a", nil, 0, 0, 0), "Lcl Translation", keys(linear, 0, 0, 10, 10))
	model := s.load(t)
	equal(t, model.Clips[0].Duration, 1)
	expectX(t, model, 1e-5, map[float64]float64{0: 2.03, 1: 3.03})

	s = newScene()
	layer = s.object("AnimationLayer", "", "", s.object("AnimationStack", "bare", "", nil))
	s.animate(layer, s.node("a", nil, 0, 0, 0), "Lcl Translation", keys(linear, 1, 0, 4, 10))
	equal(t, s.load(t, "has no start and stop").Clips[0].Duration, 3)
	s.add("Takes").add("Take", "bare").with("LocalTime", int64(0), int64(2*second))
	equal(t, s.load(t).Clips[0].Duration, 2)
}

func TestFBXLayers(t *testing.T) {
	one := func(value float64) []key { return keys(linear, 0, value) }
	for name, c := range map[string]struct {
		set      func(s *scene, layer *record)
		x, scale float64
		turn     mgl64.Mat4
	}{
		"added": {func(*scene, *record) {}, 6, 18, euler("YX", mgl64.Vec3{90, 40})},
		"added by half": {
			func(_ *scene, l *record) { l.set("Weight", 50.0) }, 4, 6, euler("YX", mgl64.Vec3{90, 20}),
		},
		"with a keyed weight": {
			func(s *scene, l *record) { s.animate(l, l, "Weight", keys(linear, 0, 0, 2, 100)) }, 4, 6, euler("YX", mgl64.Vec3{90, 20}),
		},
		"added by channel": {
			func(_ *scene, l *record) { l.set("RotationAccumulationMode", 1).set("ScaleAccumulationMode", 1) }, 6, 11, euler("XY", mgl64.Vec3{90, 40}),
		},
		"mixed by channel": {
			func(_ *scene, l *record) {
				l.set("BlendMode", 2).set("Weight", 50.0).set("RotationAccumulationMode", 1)
			}, 3, math.Sqrt(18), euler("XY", mgl64.Vec3{45, 20}),
		},
		"overriding": {func(_ *scene, l *record) { l.set("BlendMode", 1) }, 4, 9, euler("Y", mgl64.Vec3{1: 40})},
		"muted":      {func(_ *scene, l *record) { l.set("Mute", 1) }, 2, 2, euler("X", mgl64.Vec3{90})},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			node := s.node("a", nil, 0, 0, 0)
			base, stack := s.take("mix", 0, 2)
			over := s.object("AnimationLayer", "", "", stack)
			c.set(s, over)
			s.animate(base, node, "Lcl Translation", keys(linear, 0, 0, 2, 4))
			s.animate(base, node, "Lcl Rotation", one(90))
			s.animate(base, node, "Lcl Scaling", one(2), one(2), one(2))
			s.animate(over, node, "Lcl Translation", one(4))
			s.animate(over, node, "Lcl Rotation", nil, one(40))
			s.animate(over, node, "Lcl Scaling", one(9), one(9), one(9))
			near(t, matrixOf(t, s.load(t), "a", 1), mgl64.Translate3D(c.x, 0, 0).Mul4(c.turn).Mul4(mgl64.Scale3D(c.scale, c.scale, c.scale)))
		})
	}
}

func TestFBXLayersComposeInEveryOrder(t *testing.T) {
	for i, order := range eulerOrders {
		for _, below := range []mgl64.Vec3{{20, 50, -110}, {90, 90, 90}} {
			s := newScene()
			node := s.node("a", nil, 0, 0, 0).set("RotationOrder", i).set("Lcl Rotation", below[0], below[1], below[2])
			_, stack := s.take("mix", 0, 1)
			s.animate(s.object("AnimationLayer", "", "", stack), node, "Lcl Rotation", keys(linear, 0, 0, 1, 30))
			model := s.load(t)
			near(t, matrixOf(t, model, "a", 0), euler(order, below))
			near(t, matrixOf(t, model, "a", 1), euler(order, below).Mul4(euler("X", mgl64.Vec3{30})))
		}
	}
}

func TestFBXInBetweens(t *testing.T) {
	s := newScene()
	geometry := s.mesh(s.node("face", nil, 0, 0, 0), triangle)
	channel := s.object("Deformer", "smile", "BlendShapeChannel", s.object("Deformer", "", "BlendShape", geometry))
	channel.with("FullWeights", []float64{25, 100}).set("DeformPercent", 25.0)
	s.object("Geometry", "", "Shape", channel).with("Indexes", []int32{0}).with("Vertices", []float64{0, 3, 0})
	s.object("Geometry", "", "Shape", channel).with("Indexes", []int32{0}).with("Vertices", []float64{0, 0, 6})
	equal(t, s.load(t).Skeleton.Morphs, []skeleton.Morph{{Name: "smile@25", Rest: 1}, {Name: "smile"}})

	layer, _ := s.take("grin", 0, 3)
	s.animate(layer, channel, "DeformPercent", keys(linear, 0, -100, 3, 200))
	model := s.load(t)
	for time, want := range map[float64]mgl32.Vec3{0: {0, -12, 0}, 1: {}, 1.25: {0, 3, 0}, 1.5: {0, 2, 2}, 2: {0, 0, 6}, 2.75: {0, -3, 12}} {
		equal(t, verticesOf(model, 0, time)[0], want)
	}
}

func TestBlendersFullWeightsScaleEachVertex(t *testing.T) {
	s := newScene()
	s.child("FBXHeaderExtension").with("Creator", "Blender (stable FBX IO)")
	geometry := s.mesh(s.node("face", nil, 0, 0, 0), triangle)
	channel := s.object("Deformer", "smile", "BlendShapeChannel", s.object("Deformer", "", "BlendShape", geometry))
	channel.with("FullWeights", []float64{50, 100}).with("DeformPercent", 100.0)
	s.object("Geometry", "", "Shape", channel).with("Indexes", []int32{0, 1}).with("Vertices", []float64{0, 0, 2, 0, 0, 2})
	equal(t, verticesOf(s.load(t), 0, 0), []mgl32.Vec3{{0, 0, 1}, {1, 0, 2}, {0, 2, 0}})
}

func TestShapesOfVersion71LieInTheirGeometry(t *testing.T) {
	s := newScene()
	geometry := s.mesh(s.node("face", nil, 0, 0, 0), triangle).set("smile", 30.0)
	geometry.add("Shape", "smile").with("Indexes", []int32{0}).with("Vertices", []float64{0, 0, 2})
	layer, _ := s.take("grin", 0, 1)
	s.animate(layer, geometry, "smile", keys(linear, 0, 0, 1, 100))
	model := s.load(t)
	equal(t, model.Skeleton.Morphs, []skeleton.Morph{{Name: "smile", Rest: 0.3}})
	equal(t, verticesOf(model, 0, 0.5)[0], mgl32.Vec3{0, 0, 1})
}
