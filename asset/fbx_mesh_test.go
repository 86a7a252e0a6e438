package asset_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// expectCover fails unless the triangles of an anticlockwise polygon all face one way, and add up to its area.
func expectCover(t *testing.T, outline ...float64) {
	t.Helper()
	var points []float64
	var want, got float64
	for i := 0; i < len(outline); i += 2 {
		next := outline[(i+2)%len(outline):]
		points, want = append(points, outline[i], 0, outline[i+1]), want+(outline[i]*next[1]-next[0]*outline[i+1])/2
	}
	s := newScene()
	s.mesh(s.node("a", nil, 0, 0, 0), points)
	p := open(t, s.binary()).Model.Meshes[0].Primitives[0]
	for v := range slices.Chunk(p.Indices, 3) {
		twice := -p.Positions[v[1]].Sub(p.Positions[v[0]]).Cross(p.Positions[v[2]].Sub(p.Positions[v[0]])).Y()
		if twice < -1e-6 {
			t.Fatalf("the triangle %v is flipped", v)
		}
		got += float64(twice) / 2
	}
	if math.Abs(got-want) > 1e-5*want || len(p.Indices) != 3*(len(outline)/2-2) {
		t.Errorf("%d triangles cover %v of %v", len(p.Indices)/3, got, want)
	}
}

func TestConcavePolygons(t *testing.T) {
	dart := []float64{0, 0, 1, 5, 0, 4.5, -1, 5}
	for start := range 4 {
		expectCover(t, slices.Concat(dart[2*start:], dart[:2*start])...)
	}
	expectCover(t, 0, 0, 1, 0, 2, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1) // With a seam to a hole.
	comb := []float64{6000, -1, 6000, 0}
	for x := 5998.0; x >= 0; x -= 2 {
		comb = append(comb, x+1, 0, x+1, 9, x, 9, x, 0)
	}
	expectCover(t, append(comb, 0, -1)...)
	random := rand.New(rand.NewPCG(5, 6))
	for corners := 5; corners < 200; corners += 7 {
		var star []float64
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			radius := 0.1 + random.Float64()
			star = append(star, radius*cos, radius*sin)
		}
		expectCover(t, star...)
	}
}

func TestFBXAttributesSplitVertices(t *testing.T) {
	s := newScene()
	node := s.node("a", nil, 0, 0, 0)
	s.object("Material", "red", "", node).set("DiffuseColor", 1.0, 0.0, 0.0).set("DiffuseFactor", 0.5).set("Opacity", 0.25)
	s.object("Material", "plain", "", node).set("TransparentColor", 1.0, 1.0, 1.0).set("TransparencyFactor", 1.0)
	geometry := s.mesh(node, append(triangle[:9:9], 1, 2, 0), []int32{0, 1, 2}, []int32{2, 1, 3}, []int32{0, 2, 1}, []int32{1, 2, 3}, []int32{0, 3})
	geometry.add("LayerElementNormal").with("MappingInformationType", "ByPolygon").with("Normals", []float64{0, 0, 2, 0, 0, 1, 0, 0, -1, 0, 0, -1})
	geometry.add("LayerElementUV").with("MappingInformationType", "ByVertice").with("UV", []float64{0, 0, 1, 0, 0, 1, 1, 1})
	geometry.add("LayerElementColor").with("MappingInformationType", "AllSame").with("Colors", []float64{0.5, 1, 0, 1})
	geometry.add("LayerElementMaterial").with("MappingInformationType", "ByPolygon").with("Materials", []int32{0, 0, 0, 1, 1})
	parts := s.load(t).Meshes[0].Primitives
	equal(t, [][]uint32{parts[0].Indices, parts[1].Indices}, [][]uint32{{0, 1, 2, 2, 1, 3, 4, 5, 6}, {0, 1, 2}})
	equal(t, parts[0].Normals[3:5], []mgl32.Vec3{{0, 0, 1}, {0, 0, -1}})
	equal(t, parts[1].UVs, []mgl32.Vec2{{1, 1}, {0, 0}, {1, 0}})
	equal(t, parts[1].Colors[0], mgl32.Vec4{0.214041, 1, 0, 1})
	equal(t, parts[0].Material, &skeleton.Material{Name: "red", Color: mgl32.Vec4{0.5, 0, 0, 0.25}, Alpha: skeleton.AlphaBlend, AlphaCutoff: 0.5, DoubleSided: true})
	equal(t, parts[1].Material.Alpha, skeleton.AlphaOpaque)
}

func TestFBXSkins(t *testing.T) {
	s := newScene()
	skin := s.object("Deformer", "", "Skin", s.mesh(s.node("body", nil, 0, 0, 9), triangle)).with("SkinningType", "DualQuaternion")
	for i := range 6 { // Each bone is now at x = i, and was bound at the origin's height or above.
		s.cluster(skin, s.node(fmt.Sprint(i), nil, float64(i), float64(i), 0), float64(i), []int32{0, 99}, []float64{float64(i + 1), 1})
	}
	twice := s.node("twice", nil, 0, 0, 0)
	s.cluster(skin, twice, 1, []int32{1}, []float64{0.25})
	s.cluster(skin, twice, 3, []int32{1}, []float64{0.25})
	model := s.load(t)
	equal(t, model.Meshes[0].DualQuaternions, 1)                   // No bone turns, so they agree with linear skinning.
	want := []mgl32.Vec3{{70.0 / 21, 0, 0}, {1, -2, 0}, {0, 2, 9}} // The last has no weight, and follows its node.
	equal(t, verticesOf(model, 0, 0), want)
	equal(t, model.Meshes[0].Primitives[0].Weights[:6], []float32{6, 5, 4, 3, 2, 1})

	path := filepath.Join(t.TempDir(), "a.glb")
	_, err := asset.Save(path, model)
	saved, loadErr := asset.Load(path)
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	equal(t, verticesOf(saved, 0, 0), want)
	equal(t, saved.Meshes[0].DualQuaternions, 1)
	for _, joint := range saved.Meshes[0].Skin.Joints { // glTF wants them under one root.
		equal(t, saved.Skeleton.Chain(nil, joint)[0], 0)
	}
}

func TestASkinWithNoBindPoseIsBoundAsItStands(t *testing.T) {
	s := newScene()
	skin := s.object("Deformer", "", "Skin", s.mesh(s.node("body", nil, 0, 0, 9), triangle))
	s.connect(s.node("bone", nil, 5, 5, 5), s.object("Deformer", "", "Cluster", skin).with("Indexes", []int32{0}).with("Weights", []float64{1}))
	equal(t, verticesOf(s.load(t, "no bind pose"), 0, 0)[0], mgl32.Vec3{0, 0, 9})
}

// painted returns a triangle whose material has textures, given as properties and relative paths.
func painted(maps ...string) (s *scene, last *record) {
	s = newScene()
	node := s.node("a", nil, 0, 0, 0)
	s.mesh(node, triangle).add("LayerElementUV").with("MappingInformationType", "AllSame").with("UV", []float64{0.25, 0.25})
	material := s.object("Material", "paint", "", node).set("DiffuseColor", 0.0, 0.0, 0.0)
	for pair := range slices.Chunk(maps, 2) {
		last = s.object("Texture", "", "", material, pair[0]).with("RelativeFilename", pair[1])
	}
	return s, last
}

func materialOf(file *asset.File) *skeleton.Material {
	return file.Model.Meshes[0].Primitives[0].Material
}

func openPath(t *testing.T, path string, options ...asset.Option) *asset.File {
	t.Helper()
	file, err := asset.Open(path, options...)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// redTGA is one pixel.
var redTGA = []byte{2: 2, 12: 1, 14: 1, 16: 24, 20: 255}

func TestFBXTexturesAreFound(t *testing.T) {
	for place, named := range map[string]string{
		"art/maps/skin.tga":        `..\art\maps\skin.tga`,
		"models/Skin 100%.TGA":     `D:\work\skin 100%.tga`,
		"models/hero.fbm/skin.tga": `gone\skin.tga`,
		"textures/skin.tga":        "/home/artist/skin.tga",
	} {
		folder := t.TempDir()
		s, _ := painted("DiffuseColor", named)
		path, texture := write(t, filepath.Join(folder, "models", "hero.fbx"), s.binary()), write(t, filepath.Join(folder, place), redTGA)
		file := openPath(t, path)
		if m := materialOf(file); m.Texture == nil || m.Texture.Image.At(0, 0) != (color.NRGBA{R: 255, A: 255}) || m.Color != (mgl32.Vec4{1, 1, 1, 1}) {
			t.Fatalf("%s: got %+v and %q", place, m, file.Warnings)
		}
		if !slices.ContainsFunc(file.Dependencies, func(name string) bool { return strings.EqualFold(name, texture) }) {
			t.Errorf("%s is not among %q", place, file.Dependencies)
		}
		equal(t, materialOf(openPath(t, path, asset.Confined())).Texture != nil, strings.HasPrefix(place, "models/"))
	}
}

func TestFBXNeverFollowsAnAbsolutePath(t *testing.T) {
	s, _ := painted("DiffuseColor", write(t, filepath.Join(t.TempDir(), "skin.tga"), redTGA))
	file := openPath(t, write(t, filepath.Join(t.TempDir(), "hero.fbx"), s.binary()))
	equal(t, file.Warnings, []string{`Material "paint" has no base colour texture: cannot read "skin.tga": file does not exist`})
	equal(t, materialOf(file).Color, mgl32.Vec4{1, 1, 1, 1})
}

func encodePNG(texels ...color.NRGBA) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, len(texels), 1))
	for x, texel := range texels {
		picture.SetNRGBA(x, 0, texel)
	}
	var data bytes.Buffer
	_ = png.Encode(&data, picture)
	return data.Bytes()
}

func TestFBXOpacityMaps(t *testing.T) {
	red, clear, grey := color.NRGBA{R: 255, A: 255}, color.NRGBA{R: 255}, color.NRGBA{102, 102, 102, 255}
	for name, c := range map[string]struct {
		base    []byte
		opacity []string
		mode    skeleton.AlphaMode
		want    color.NRGBA
	}{
		"none, whatever the alpha":  {encodePNG(clear, red), nil, skeleton.AlphaOpaque, clear},
		"the base, which is solid":  {encodePNG(red, red), []string{"TransparentColor", "base.png"}, skeleton.AlphaOpaque, red},
		"the base, which has holes": {encodePNG(clear, red), []string{"TransparentColor", "base.png"}, skeleton.AlphaMask, clear},
		"a grey picture":            {encodePNG(red, red), []string{"TransparencyFactor", "grey.png"}, skeleton.AlphaBlend, color.NRGBA{R: 255, A: 102}},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := painted(append([]string{"DiffuseColor", "base.png"}, c.opacity...)...)
			// Content may lie on any video with the file's name.
			s.object("Video", "", "Clip", nil).with("RelativeFilename", "base.png").with("Content", c.base)
			s.object("Video", "", "Clip", nil).with("RelativeFilename", "grey.png").with("Content", encodePNG(grey))
			m := s.load(t).Meshes[0].Primitives[0].Material
			equal(t, m.Alpha, c.mode)
			equal(t, color.NRGBAModel.Convert(m.Texture.Image.At(0, 0)), color.Color(c.want))
		})
	}
}

func TestSavingAnFBXKeepsItsMaps(t *testing.T) {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 8, 8)), nil)
	folder := t.TempDir()
	s, base := painted("NormalMap", "bumps.tga", "SpecularColor", "shine.png", "Shader|g_AlbedoMap", "photo.jpg")
	base.set("Scaling", 2.0, 2.0, 1.0).set("Translation", 0.1, 0.0, 0.0).set("WrapModeU", 1)
	write(t, filepath.Join(folder, "photo.jpg"), photo.Bytes())
	write(t, filepath.Join(folder, "bumps.tga"), redTGA)
	file, out := openPath(t, write(t, filepath.Join(folder, "a.fbx"), s.binary())), filepath.Join(folder, "a.glb")
	warnings, err := file.Save(out, file.Model)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, warnings, []string{`Material "paint": the textures of SpecularColor are left out`})
	data, _ := os.ReadFile(out)
	for _, part := range []string{photo.String(), `"normalTexture"`, "\x89PNG"} {
		if !bytes.Contains(data, []byte(part)) {
			t.Errorf("the GLB lacks %.20q", part)
		}
	}
	saved := openPath(t, out)
	equal(t, saved.Model.Meshes[0].Primitives[0].UVs[0], mgl32.Vec2{0.6, 0.5})
	equal(t, materialOf(saved).Texture.WrapU, skeleton.WrapClamp)
}
