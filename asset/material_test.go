package asset_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

const baseTexture = "materials.0.pbrMetallicRoughness.baseColorTexture."

func orange(side int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{255, 128, 0, 255}), image.Point{}, draw.Src)
	return picture
}

func pngImage(side int) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, orange(side))
	return data.Bytes()
}

func textured(picture []byte) *document {
	d := arm().set(primitive+"material", 0).set(baseTexture+"index", 0).set("textures.0.source", 0)
	return d.set("images.0", object{"bufferView": d.view(picture), "mimeType": "image/png"})
}

func TestImageKindComesFromContent(t *testing.T) {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, orange(4), nil)
	documents := map[string]*document{"PNG": textured(pngImage(4)), "JPEG": textured(photo.Bytes())}
	for _, name := range []string{"lossless", "lossy", "lossy-alpha"} {
		webp, err := os.ReadFile("testdata/" + name + ".webp")
		if err != nil {
			t.Fatal(err)
		}
		documents[name] = textured(webp).set("textures.0", `{"extensions": {"EXT_texture_webp": {"source": 0}}}`).set("extensionsRequired", `["EXT_texture_webp"]`)
	}
	for name, d := range documents {
		picture := firstPrimitive(open(t, d.glb())).Material.Texture.Image
		got := color.NRGBAModel.Convert(picture.At(1, 1)).(color.NRGBA)
		if picture.Bounds().Dx() != 4 || got.R < 251 || got.G < 124 || got.G > 132 || got.B > 4 || (got.A < 255) != (name == "lossy-alpha") {
			t.Errorf("%s: got %v of %v, want 4×4 of orange", name, picture.Bounds(), got)
		}
	}
}

func TestUnusableTexturesOnlyWarn(t *testing.T) {
	whole := pngImage(4)
	for warning, d := range map[string]*document{
		"not PNG, JPEG or WebP":   textured([]byte("«KTX 20»")),
		"image 0: it is damaged":  textured(whole[:len(whole)-20]),
		"never followed":          textured(whole).set("images.0", `{"uri": "C:\\art\\skin.png"}`),
		"has no PNG, JPEG or Web": textured(whole).set("textures.0", `{"extensions": {"KHR_texture_basisu": {"source": 0}}}`),
		"there is no texture 3":   textured(whole).set(baseTexture+"index", 3),
	} {
		equal(t, firstPrimitive(open(t, d.text(), warning)).Material, &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, AlphaCutoff: 0.5, Metallic: 1})
	}
}

func TestMaterial(t *testing.T) {
	d := textured(pngImage(1)).set("textures.0.sampler", 0).set("samplers.0", `{"wrapS": 33648, "wrapT": 33071, "magFilter": 9728}`)
	d.set("materials.0", `{"name": "leaf", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
		"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 1, 0, 0.5], "glossinessFactor": 0.75, "diffuseTexture": {"index": 0}}}}`)
	got := firstPrimitive(open(t, d.text())).Material
	got.Texture.Image = nil
	equal(t, got, &skeleton.Material{
		Name: "leaf", Color: mgl32.Vec4{0, 1, 0, 0.5}, Alpha: skeleton.AlphaMask, AlphaCutoff: 0.25, DoubleSided: true, Smoothness: 0.75,
		Texture: &skeleton.Texture{WrapU: skeleton.WrapMirror, WrapV: skeleton.WrapClamp, Nearest: true},
	})
}

// These numbers put the unit square on the picture's lower left quarter, turned by a right angle.
func TestTextureTransformIsBakedIntoItsUVSet(t *testing.T) {
	d := textured(pngImage(1))
	d.set(attributes+"TEXCOORD_0", d.accessor("VEC2", make([]float32, 6)))
	d.set(attributes+"TEXCOORD_1", d.accessor("VEC2", []float32{0, 0, 1, 0, 0, 1}))
	d.set(baseTexture+"extensions.KHR_texture_transform", `{"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5], "texCoord": 1}`)
	equal(t, firstPrimitive(open(t, d.text())).UVs, []mgl32.Vec2{{0, 1}, {0, 0.5}, {0.5, 1}})
}
