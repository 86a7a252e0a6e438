package asset_test

import (
	"image/color"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// finished has a material, and two textures whose images are 1 and 64 pixels wide.
func finished(material string) *document {
	d := textured(pngImage(1)).set("materials.0", material).set("textures.1.source", 1)
	d.set(attributes+"TEXCOORD_0", d.accessor("VEC2", []float32{0, 0, 1, 0, 0, 1}))
	d.set(attributes+"TEXCOORD_1", d.accessor("VEC2", []float32{1, 1, 1, 1, 1, 1}))
	return d.set("images.1", object{"bufferView": d.view(pngImage(64)), "mimeType": "image/png"})
}

const everyMap = `{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0.5, "roughnessFactor": 0.25, "metallicRoughnessTexture": {"index": 1}},
	"normalTexture": {"index": 1, "scale": -2}, "occlusionTexture": {"index": 1, "strength": 0.5},
	"emissiveTexture": {"index": 1, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1, "scale": [2, -3]}}},
	"emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}`

var white = mgl32.Vec4{1, 1, 1, 1}

func TestFinishes(t *testing.T) {
	model := open(t, finished(everyMap).glb())
	base, other := firstPrimitive(model).Material.Texture, firstPrimitive(model).Material.NormalMap.Texture
	equal(t, other.Image.Bounds().Dx(), 64)
	sin, cos := float32(math.Sin(1)), float32(math.Cos(1))
	const toon0 = `{"materialProperties": [{"shader": "VRM/MToon", "floatProperties": {"_ShadeShift": -0.2, "_ShadeToony": 0.5},
		"vectorProperties": {"_Color": [1, 0.5, 1, 1], "_ShadeColor": [0.5, 0, 1, 1]}, "textureProperties": {"_ShadeTexture": 1}}]}`
	const unlit = `{"normalTexture": {"index": 1}, "emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_unlit": {}}}`
	for name, c := range map[string]struct {
		document *document
		want     skeleton.Material
	}{
		"glTF's defaults": {finished(`{}`), skeleton.Material{Color: white, Metallic: 1}},
		"every map": {finished(everyMap), skeleton.Material{
			Color: white, Texture: base, Metallic: 0.5, Smoothness: 0.75, Emissive: mgl32.Vec3{4, 2, 0},
			MetallicRoughnessMap: skeleton.TextureMap{Texture: other}, NormalMap: skeleton.TextureMap{Texture: other, Strength: -2}, OcclusionMap: skeleton.TextureMap{Texture: other, Strength: 0.5},
			EmissiveMap: skeleton.TextureMap{Texture: other, Transform: mgl32.Mat3{2 * cos, -2 * sin, 0, -3 * sin, -3 * cos, 0, 0.5, 0, 1}},
		}},
		"maps with no effect": {finished(`{"normalTexture": {"index": 1, "scale": 0}, "emissiveTexture": {"index": 1}}`), skeleton.Material{Color: white, Metallic: 1}},
		"unlit":               {finished(unlit), skeleton.Material{Color: white, Shading: skeleton.ShadingUnlit}},
		"toon": {
			finished(`{"extensions": {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": {"shadeColorFactor": [0.5, 0, 1], "shadeMultiplyTexture": {"index": 1}, "shadingShiftFactor": 0.1}}}`),
			skeleton.Material{Color: white, Shading: skeleton.ShadingToon, Toon: skeleton.Toon{Shade: mgl32.Vec3{0.5, 0, 1}, ShadeMap: skeleton.TextureMap{Texture: other}, Shift: 0.1, Sharpness: 0.9}},
		},
		// The shade gives way between the cosines -0.2 and 0.4. The light of the sRGB value 0.5 is 0.21404.
		"toon of VRM 0.x": {finished(`{"extensions": {"KHR_materials_unlit": {}}}`).set("extensions.VRM", toon0), skeleton.Material{
			Color: mgl32.Vec4{1, 0.214041, 1, 1}, Shading: skeleton.ShadingToon,
			Toon: skeleton.Toon{Shade: mgl32.Vec3{0.214041, 0, 1}, ShadeMap: skeleton.TextureMap{Texture: other}, Shift: -0.1, Sharpness: 0.7},
		}},
		"unlit of VRM 0.x": {finished(`{}`).set("extensions.VRM", `{"materialProperties": [{"shader": "VRM/UnlitCutout"}]}`), skeleton.Material{Color: white, Shading: skeleton.ShadingUnlit}},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.AlphaCutoff = 0.5
			file, path := open(t, c.document.glb()), filepath.Join(t.TempDir(), "a.glb")
			equal(t, firstPrimitive(file).Material, &c.want)
			for _, through := range []*asset.File{file, {}} {
				if warnings, err := through.Save(path, file.Model); err != nil || len(warnings) > 0 {
					t.Fatal(warnings, err)
				}
				equal(t, firstPrimitive(openPath(t, path)).Material, &c.want)
			}
		})
	}
}

func TestAMapIsReadWhereItsOwnTransformSays(t *testing.T) {
	const transform = "extensions.KHR_texture_transform"
	d := finished(everyMap).set(baseTexture+transform, `{"offset": [0.5, 0.25], "rotation": 0.3, "scale": [4, 2]}`)
	d.set("materials.0.occlusionTexture."+transform, `{"offset": [0, 1], "scale": [3, 3]}`)
	p := firstPrimitive(open(t, d.glb()))
	for v, want := range []mgl32.Vec2{{0, 0}, {1, 0}, {0, 1}} {
		equal(t, p.Material.NormalMap.Transform.Mul3x1(p.UVs[v].Vec3(1)).Vec2(), want)
		equal(t, p.Material.OcclusionMap.Transform.Mul3x1(p.UVs[v].Vec3(1)).Vec2(), want.Mul(3).Add(mgl32.Vec2{0, 1}))
	}
	equal(t, firstPrimitive(open(t, finished(`{"occlusionTexture": {"index": 1, "texCoord": 1}}`).glb())).UVs[0], mgl32.Vec2{1, 1})
}

func TestMapsThatCannotBeHadOnlyWarn(t *testing.T) {
	const glowing = `{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 1}}`
	for warning, d := range map[string]*document{
		"its emissive map is not shown, since it uses TEXCOORD_1": finished(glowing).set("materials.0.emissiveTexture.texCoord", 1),
		"has no emissive map: there is no texture 7":              finished(glowing).set("materials.0.emissiveTexture.index", 7),
		"image 1: cannot read":                                    finished(glowing).set("images.1", `{"uri": "gone.png"}`),
		"cannot be undone":                                        finished(glowing).set(baseTexture+"extensions.KHR_texture_transform.scale", `[0, 0]`),
		`is matte, with only its base colour: the JSON's "emissiveTexture.texCoord" must be`: finished(glowing).set("materials.0.emissiveTexture.texCoord", `[1]`),
	} {
		m := firstPrimitive(open(t, d.glb(), warning)).Material
		if m.Texture == nil || m.EmissiveMap.Texture != nil || m.Emissive != (mgl32.Vec3{}) {
			t.Errorf("%s: got %+v, want a base colour and no glow", warning, m)
		}
	}
}

func TestMapsThatAreNotReadAreStillSaved(t *testing.T) {
	for name, option := range map[string]asset.Option{"": asset.WithoutMaps(), "Limits.ImageSize": asset.WithLimits(asset.Limits{ImageSize: 8})} {
		path := write(t, filepath.Join(t.TempDir(), "a.glb"), finished(everyMap).glb())
		file := openPath(t, path, option)
		m := firstPrimitive(file).Material
		equal(t, m, &skeleton.Material{Color: white, Texture: m.Texture, AlphaCutoff: 0.5, Smoothness: 0.75})
		if warnings := strings.Join(file.Warnings, "\n"); !strings.Contains(warnings, name) || name == "" && warnings != "" {
			t.Errorf("the warnings are %q", warnings)
		}
		if _, err := file.Save(path, file.Model); err != nil {
			t.Fatal(err)
		}
		equal(t, firstPrimitive(openPath(t, path)).Material, firstPrimitive(open(t, finished(everyMap).glb())).Material)
	}
}

func TestSavingAShearedMapWarns(t *testing.T) {
	model := demo.Character()
	p := model.Meshes[0].Primitives[0]
	p.UVs = make([]mgl32.Vec2, len(p.Positions))
	p.Material = &skeleton.Material{NormalMap: skeleton.TextureMap{Texture: &skeleton.Texture{Image: orange(1)}, Transform: mgl32.ShearX2D(0.5)}}
	warnings, err := asset.Save(filepath.Join(t.TempDir(), "a.glb"), model)
	if err != nil || !strings.Contains(strings.Join(warnings, "\n"), "cannot shear") {
		t.Error(warnings, err)
	}
}

func TestFBXMaps(t *testing.T) {
	s, normal := painted("DiffuseColor", "base.png", "Maya|TEX_metallic_map", "metal.png", "Maya|TEX_roughness_map", "rough.png",
		"EmissiveColor", "base.png", "NormalMap", "base.png")
	normal.set("Scaling", 2.0, 4.0, 1.0)
	for name, level := range map[string]uint8{"base.png": 10, "metal.png": 200, "rough.png": 50} {
		s.object("Video", "", "Clip", nil).with("RelativeFilename", name).with("Content", encodePNG(color.NRGBA{level, level, level, 255}))
	}
	file, path := open(t, s.binary()), filepath.Join(t.TempDir(), "a.glb")
	if warnings, err := file.Save(path, file.Model); err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	for _, m := range []*skeleton.Material{materialOf(file), materialOf(openPath(t, path))} {
		equal(t, color.NRGBAModel.Convert(m.MetallicRoughnessMap.Texture.Image.At(0, 0)), color.Color(color.NRGBA{255, 50, 200, 255}))
		equal(t, []any{m.Metallic, m.Smoothness, m.Emissive, m.EmissiveMap.Texture == m.Texture}, []any{float32(1), float32(0), white.Vec3(), true})
		// FBX's V points up, so its 0.25 is 0.75 here, and four times that is 0.
		equal(t, m.NormalMap.Transform.Mul3x1(mgl32.Vec3{0.25, 0.75, 1}), mgl32.Vec3{0.5, 0, 1})
	}
	file, err := asset.OpenBytes(s.binary(), asset.WithoutMaps())
	if err != nil {
		t.Fatal(err)
	}
	equal(t, materialOf(file), &skeleton.Material{Name: "paint", Color: white, Texture: materialOf(file).Texture, AlphaCutoff: 0.5, DoubleSided: true})
}
