package triangles_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/skeleton"
)

func TestAVertexIsProjectedAndLit(t *testing.T) {
	material := painted(color.NRGBA{A: 255})
	material.Color, material.Alpha = mgl32.Vec4{1, 0.5, 1, 0.5}, skeleton.AlphaBlend
	p := card(0, material)
	p.Colors = slices.Repeat([]mgl32.Vec4{{1, 1, 0, 0.5}}, 4)
	scene := ahead
	scene.Screen = image.Rect(200, 10, 300, 110)
	scene.Sun, scene.Sunlight, scene.Ambient = mgl32.Vec3{0, 4, 3}, mgl32.Vec3{0.5, 0.5, 0.5}, mgl32.Vec3{0.2, 0.2, 0.2}

	got := build(t, scene, rigid(p), mgl32.Translate3D(0.5, 0, -2))[0].Vertices[1]
	// The light is 0.2 + 0.5 × 3/5. In sRGB, 0.5 is 0.7354 and 0.25 is 0.5371.
	want := []float32{287.5, 85, 8, 4, 0.7354, 0.5371, 0, 0.25, 4, 2, 0.5}
	all := []float32{got.DstX, got.DstY, got.SrcX, got.SrcY, got.ColorR, got.ColorG, got.ColorB, got.ColorA, got.Custom0, got.Custom1, got.Custom2}
	if !slices.EqualFunc(all, want, func(a, b float32) bool { return near(a, b, 1e-3) }) {
		t.Errorf("the bottom right corner is %v, want %v", all, want)
	}
}

func TestShadings(t *testing.T) {
	scene := ahead
	scene.Ambient = mgl32.Vec3{0.5, 0.5, 0.5}
	for shading, want := range map[skeleton.Shading]float32{skeleton.ShadingLit: 0.7354, skeleton.ShadingUnlit: 0.7354, skeleton.ShadingToon: 0.8808} {
		// Lit is 0.5 × 0.5 + 0.25, unlit is 0.5, and a toon has no vertex colour: 0.5 + 0.25.
		p := card(-2, &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, Shading: shading, Emissive: mgl32.Vec3{0.25, 0, 0}})
		p.Colors = slices.Repeat([]mgl32.Vec4{{0.5, 1, 1, 1}}, 4)
		got := build(t, scene, rigid(p), mgl32.Ident4())[0].Vertices[0]
		if !near(got.ColorR, want, 1e-3) || (got.ColorG == 1) != (shading == skeleton.ShadingUnlit) {
			t.Errorf("shading %d gives %v and %v, want a red of %v", shading, got.ColorR, got.ColorG, want)
		}
	}
}

func TestNormalsFollowAnUnevenPlacement(t *testing.T) {
	p := card(-2, nil)
	p.Normals = slices.Repeat([]mgl32.Vec3{{1, 1, 0}}, 4)
	scene := ahead
	scene.Sun, scene.Sunlight, scene.Ambient = mgl32.Vec3{1, 0, 0}, mgl32.Vec3{1, 1, 1}, mgl32.Vec3{}
	// The normal becomes (0.4472, 0.8944, 0), and 0.4472 is 0.6994 in sRGB.
	if got := build(t, scene, rigid(p), mgl32.Scale3D(2, 1, 1))[0].Vertices[0].ColorR; !near(got, 0.6994, 1e-3) {
		t.Errorf("the light is %v", got)
	}
}

// Whatever mirrors, a surface is seen from its front alone, and the side that is seen is the side that is lit.
func TestFrontsAndBacks(t *testing.T) {
	for bits := range 1 << 7 {
		is := func(bit int) bool { return bits>>bit&1 == 1 }
		sign := func(bit int) float32 { return float32(1 - 2*(bits>>bit&1)) }
		turned, double, flat, skinned := is(3), is(4), is(5), is(6)

		p := card(0, &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, DoubleSided: double})
		model := rigid(p)
		model.Skeleton.Joints = append(model.Skeleton.Joints, model.Skeleton.Joints[0])
		model.Skeleton.Joints[1].Rest.Scale[0], model.Meshes[0].Joint = sign(0), 1
		if flat {
			p.Normals = nil
		}
		if skinned {
			p.Influences, p.Joints, p.Weights = 2, slices.Repeat([]uint16{0, 1}, 4), slices.Repeat([]float32{0, 1}, 4)
			model.Meshes[0].Skin = &skeleton.Skin{Joints: []int{0, 1}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}}
		}
		placement := mgl32.Translate3D(0, 0, -2).Mul4(mgl32.Scale3D(sign(1)*sign(3), 1, sign(3)))
		scene := ahead
		scene.ViewProjection = mgl32.Scale3D(1, sign(2), 1).Mul4(scene.ViewProjection)
		scene.Sun, scene.Sunlight, scene.Ambient = mgl32.Vec3{0, 0, 1}, mgl32.Vec3{1, 1, 1}, mgl32.Vec3{}

		batches, want := build(t, scene, model, placement), 2
		if turned && !double {
			want = 0
		}
		if got := count(batches); got != want || got > 0 && batches[0].Vertices[0].ColorR != 1 {
			t.Errorf("case %07b gives %v, want %d triangles in full light", bits, batches, want)
		}
	}
}

// The floor passes under the camera, out at both sides, and beyond the far plane.
func TestClippingKeepsTheTextureInPlace(t *testing.T) {
	floor := mgl32.Translate3D(0, -1, 0).Mul4(mgl32.HomogRotate3DX(-math.Pi / 2)).Mul4(mgl32.Scale3D(200, 200, 200))
	scene := ahead
	scene.ViewProjection = mgl32.Perspective(mgl32.DegToRad(90), 1, 1.25, 10)
	batches := build(t, scene, rigid(card(0, painted(color.NRGBA{A: 255}))), floor)
	picture := paint(batches)
	for i := range 100 * 100 {
		at := image.Pt(i%100, i/100)
		distance := 50 / (float32(at.Y) + 0.5 - 50)
		got, drawn := picture[at]
		if drawn != (distance > 1.25 && distance < 10) {
			t.Fatalf("pixel %v, at a distance of %v: drawn is %t", at, distance, drawn)
		}
		want := mgl32.Vec2{4 + 4*distance*(float32(at.X)+0.5-50)/50/200, 2 - 2*distance/200}
		if drawn && !(got.texel.Sub(want).Len() < 1e-4) {
			t.Fatalf("pixel %v reads %v, want %v", at, got.texel, want)
		}
	}
}

func TestTheNearestIsLastWithAnyCamera(t *testing.T) {
	red, blue := color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	orbit := forward.Camera{Target: mgl32.Vec3{0, 0, -3}, Distance: 5}
	flat := orbit
	flat.Orthographic = true
	for name, camera := range map[string]mgl32.Mat4{
		"perspective": ahead.ViewProjection, "orthographic": mgl32.Ortho(-2, 2, -2, 2, -10, 10),
		"reversed": orbit.ViewProjection(1), "reversed and orthographic": flat.ViewProjection(1),
	} {
		scene := ahead
		scene.ViewProjection = camera
		// The last two are equally near, and one is a decal on the other.
		model := rigid(card(-4, painted(blue)), card(1, painted(blue)), card(1, painted(red)), card(-3, painted(blue)))
		if name == "perspective" {
			scene.ViewProjection = camera.Mul4(mgl32.Translate3D(0, 0, -2))
		}
		if got := paint(build(t, scene, model, mgl32.Ident4()))[image.Pt(52, 51)].image; got == nil || got.At(0, 0) != red {
			t.Errorf("%s: the red card is not in front", name)
		}
	}
}

// Cards that face the camera can be sorted exactly, so every pixel must have the nearest that covers it.
func TestGroupingKeepsThePicture(t *testing.T) {
	const cards = 300
	random := rand.New(rand.NewPCG(1, 2))
	materials := []*skeleton.Material{painted(color.NRGBA{0, 0, 0, 255}), painted(color.NRGBA{1, 0, 0, 255}), painted(color.NRGBA{2, 0, 0, 255})}
	var all []*skeleton.Primitive
	want := map[image.Point]uint8{}
	for i := range cards {
		distance, material := 50-float32(i)/10, random.IntN(3)
		corner := image.Pt(random.IntN(90), random.IntN(90))
		area := image.Rectangle{corner, corner.Add(image.Pt(1+random.IntN(9), 1+random.IntN(9)))}
		p := card(0, materials[material])
		for v, at := range []image.Point{{area.Min.X, area.Max.Y}, area.Max, {area.Max.X, area.Min.Y}, area.Min} {
			p.Positions[v] = mgl32.Vec3{float32(at.X-50) / 50, float32(50-at.Y) / 50, -1}.Mul(distance)
		}
		for j := range area.Dx() * area.Dy() {
			want[corner.Add(image.Pt(j%area.Dx(), j/area.Dx()))] = uint8(material)
		}
		all = append(all, p)
	}
	random.Shuffle(cards, func(i, j int) { all[i], all[j] = all[j], all[i] })
	batches := build(t, ahead, rigid(all...), mgl32.Ident4())
	picture := paint(batches)
	for at, material := range want {
		if got := picture[at].image; got == nil || got.At(0, 0).(color.NRGBA).R != material {
			t.Fatalf("pixel %v does not have material %d", at, material)
		}
	}
	// In the order of depth alone, the texture would change about 200 times.
	if len(batches) > 50 || count(batches) != 2*cards {
		t.Errorf("there are %d triangles in %d batches", count(batches), len(batches))
	}
}

func TestAFarCharacterKeepsItsFaces(t *testing.T) {
	var counts []int
	for _, distance := range []float32{100, 1000} {
		scene := ahead
		scene.ViewProjection = mgl32.Perspective(1, 1, 1, 1e4).Mul4(mgl32.HomogRotate3DY(0.3))
		counts = append(counts, count(build(t, scene, demo.Character(), mgl32.Translate3D(0, 0, -distance))))
	}
	if !near(float32(counts[1]), float32(counts[0]), 0.02*float32(counts[0])) || counts[0] == 0 {
		t.Errorf("it has %v triangles at 100 m and at 1 km", counts)
	}
}
