package asset_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/skeleton"
)

func near(t *testing.T, got mgl32.Mat4, want mgl64.Mat4) {
	t.Helper()
	for i := range got {
		if mgl64.Abs(float64(got[i])-want[i]) > 1e-4*max(1, mgl64.Abs(want[i])) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
	}
}

// euler turns about some axes, the first one first.
func euler(order string, degrees mgl64.Vec3) mgl64.Mat4 {
	m := mgl64.Ident4()
	for _, letter := range order {
		var axis mgl64.Vec3
		axis[letter-'X'] = 1
		m = mgl64.HomogRotate3D(mgl64.DegToRad(degrees[letter-'X']), axis).Mul4(m)
	}
	return m
}

var eulerOrders = []string{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}

// randomTerm gives a node a property that either rests at a random value, or is keyed to reach it after a second.
func randomTerm(s *scene, random *rand.Rand, layer, node *record, name string, low, high float64) (v mgl64.Vec3) {
	for axis := range v {
		v[axis] = float64(float32(low + (high-low)*random.Float64()))
	}
	if random.IntN(2) == 0 {
		node.set(name, v[0], v[1], v[2])
	} else {
		s.animate(layer, node, name, keys(linear, 0, 1, 1, v[0]), keys(linear, 0, 1, 1, v[1]), keys(linear, 0, 1, 1, v[2]))
	}
	return v
}

func TestFBXPivotsAndRotationOrders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		s := newScene()
		layer, _ := s.take("move", 0, 1)
		node := s.object("Model", "a", "Null", nil).set("RotationOrder", i%6)
		shift := func(name string) mgl64.Mat4 {
			return mgl64.Translate3D(randomTerm(s, random, layer, node, name, -2, 2).Elem())
		}
		turn := func(name, order string) mgl64.Mat4 {
			return euler(order, randomTerm(s, random, layer, node, name, -200, 200))
		}
		rotationPivot, scalingPivot := shift("RotationPivot"), shift("ScalingPivot")
		want := mgl64.Ident4()
		for _, factor := range []mgl64.Mat4{
			shift("Lcl Translation"), shift("RotationOffset"), rotationPivot,
			turn("PreRotation", "XYZ"), turn("Lcl Rotation", eulerOrders[i%6]), turn("PostRotation", "XYZ").Inv(), rotationPivot.Inv(),
			shift("ScalingOffset"), scalingPivot, mgl64.Scale3D(randomTerm(s, random, layer, node, "Lcl Scaling", -2, 2).Elem()), scalingPivot.Inv(),
		} {
			want = want.Mul4(factor)
		}
		near(t, matrixOf(t, s.load(t), "a", 1), want)
	}
}

func TestFBXTemplatesAndInactiveRotation(t *testing.T) {
	s := newScene()
	s.child("Definitions").add("ObjectType", "Model").add("PropertyTemplate", "FbxNode").set("RotationActive", 0).set("PreRotation", 0.0, 0.0, 90.0)
	s.node("off", nil, 0, 0, 0)
	s.node("on", nil, 0, 0, 0).set("RotationActive", 1)
	model := s.load(t)
	near(t, matrixOf(t, model, "off", 0), mgl64.Ident4())
	near(t, matrixOf(t, model, "on", 0), euler("Z", mgl64.Vec3{2: 90}))
}

func TestFBXInheritTypes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for inherit := range 3 {
		for range 8 {
			s := newScene()
			layer, _ := s.take("move", 0, 1)
			parent := s.node("parent", nil, 0, 0, 0)
			child := s.node("child", parent, 1, 2, 3).set("InheritType", inherit)
			var r, sc [2]mgl64.Mat4
			for i, node := range []*record{parent, child} {
				r[i] = euler("XYZ", randomTerm(s, random, layer, node, "Lcl Rotation", -180, 180))
				sc[i] = mgl64.Scale3D(randomTerm(s, random, layer, node, "Lcl Scaling", 0.5, 2).Elem())
			}
			// The SDK's names for these are RrSs, RSrs and Rrs, with capitals for the parent.
			want := []mgl64.Mat4{r[0].Mul4(r[1]).Mul4(sc[0]), r[0].Mul4(sc[0]).Mul4(r[1]), r[0].Mul4(r[1])}[inherit].Mul4(sc[1])
			want.SetCol(3, r[0].Mul4(sc[0]).Mul4x1(mgl64.Vec4{1, 2, 3, 1}))
			near(t, matrixOf(t, s.load(t), "child", 1), want)
		}
	}
}

func TestCompensationHoldsBetweenFramesAndAtZero(t *testing.T) {
	s := newScene()
	layer, _ := s.take("vanish", 0, 0.1)
	parent := s.node("parent", nil, 0, 0, 0)
	s.node("child", parent, 0, 1, 0).set("InheritType", 2)
	shrink := keys(linear, 0, 1, 0.1, 0)
	s.animate(layer, parent, "Lcl Scaling", shrink, shrink, shrink)
	model := s.load(t)
	equal(t, len(model.Skeleton.Joints), 2) // An even scale needs no joint between.
	for step := range 101 {
		if size := matrixOf(t, model, "child", float64(step)/1000).Col(0).Len(); mgl32.Abs(size-1) > 0.03 {
			t.Errorf("at %d ms the child's scale is %v", step, size)
		}
	}
}

func TestFBXUnitsAndAxes(t *testing.T) {
	for name, c := range map[string]struct {
		centimetres, topScale float64
		frontSign             int
		want                  mgl32.Vec3
		wantScale             float32
	}{
		"inches":                    {2.54, 1, -1, mgl32.Vec3{0.0254, 0.0762, -0.0508}, 1},
		"Blender's scale of 100":    {1, 100, -1, mgl32.Vec3{1, 3, -2}, 1},
		"a scale that means itself": {1, 2, -1, mgl32.Vec3{0.02, 0.06, -0.04}, 2},
		"left-handed":               {100, 1, 1, mgl32.Vec3{1, 3, 2}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			s.settings.set("UnitScaleFactor", c.centimetres).set("UpAxis", 2).set("FrontAxis", 1).set("FrontAxisSign", c.frontSign)
			top := s.node("top", nil, 0, 0, 0).set("Lcl Scaling", c.topScale, c.topScale, c.topScale)
			s.node("tip", top, 1, 2, 3)
			s.mesh(top, []float64{1, 2, 3, 0, 0, 0, 1, 0, 0})
			model := s.load(t)
			equal(t, []mgl32.Vec3{matrixOf(t, model, "tip", 0).Col(3).Vec3(), verticesOf(model, 0, 0)[0]}, []mgl32.Vec3{c.want, c.want})
			// The top node's own transform is the file's, whatever stands above it.
			equal(t, model.Skeleton.Joints[1].Rest, skeleton.Transform{Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{c.wantScale, c.wantScale, c.wantScale}})
		})
	}
}

func TestGeometricTransformsMoveOnlyTheMesh(t *testing.T) {
	s := newScene()
	plain, twin := s.node("plain", nil, 0, 0, 0), s.node("twin", nil, 0, 0, 0)
	moved := s.node("moved", nil, 0, 0, 0).set("GeometricTranslation", 0.0, 0.0, 5.0).set("GeometricScaling", -1.0, 1.0, 1.0)
	s.node("child", moved, 0, 0, 0)
	s.object("Model", "Producer Top", "Camera", nil)
	geometry := s.mesh(plain, triangle)
	s.connect(geometry, twin)
	s.connect(geometry, moved)
	model := s.load(t)
	equal(t, len(model.Skeleton.Joints), 4)
	near(t, matrixOf(t, model, "child", 0), mgl64.Ident4())
	equal(t, verticesOf(model, 2, 0), []mgl32.Vec3{{0, 0, 5}, {-1, 0, 5}, {0, 2, 5}})
	equal(t, model.Meshes[2].Primitives[0].Indices, []uint32{2, 1, 0}) // It still faces +Z.
	equal(t, model.Meshes[0].Primitives[0] == model.Meshes[1].Primitives[0], true)
}
