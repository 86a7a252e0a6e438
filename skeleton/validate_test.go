package skeleton_test

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func TestValidateLooksAtMaterials(t *testing.T) {
	nan, square := float32(math.NaN()), image.Rect(0, 0, 2, 2)
	textured := func(picture image.Image) *skeleton.Material {
		return &skeleton.Material{Texture: &skeleton.Texture{Image: picture}}
	}
	for _, c := range []struct {
		material *skeleton.Material
		says     string // Empty if it is valid.
	}{
		{&skeleton.Material{}, ""},
		{textured(nil), ""},
		{textured(&image.RGBA{}), ""},
		{textured(image.NewGray(square)), ""},
		{textured(image.White), "for one colour, use Color"},
		{textured((*image.RGBA)(nil)), "*image.RGBA cannot be read"},
		{textured(&image.RGBA{Rect: square, Stride: 8, Pix: make([]byte, 8)}), "cannot be read"},
		{textured(image.NewPaletted(square, nil)), "cannot be read"},
		{&skeleton.Material{Color: mgl32.Vec4{nan}}, "not finite"},
		{&skeleton.Material{AlphaCutoff: nan}, "not finite"},
		{&skeleton.Material{Name: "skin", Alpha: 3}, `primitive 0: material "skin": there is no alpha mode 3`},
		{&skeleton.Material{Texture: &skeleton.Texture{WrapV: 3}}, "wrap modes 0 and 3"},
		{&skeleton.Material{Shading: 3}, "there is no shading 3"},
		{&skeleton.Material{Smoothness: nan}, "not finite"},
		{&skeleton.Material{Toon: skeleton.Toon{Shift: nan}}, "not finite"},
		{&skeleton.Material{NormalMap: skeleton.TextureMap{Strength: nan}}, "NormalMap: its transform or strength"},
		{&skeleton.Material{EmissiveMap: skeleton.TextureMap{Texture: textured(image.White).Texture}}, "EmissiveMap: its texture's"},
	} {
		model := reacher()
		model.Meshes[1].Primitives = []*skeleton.Primitive{{Material: c.material}}
		if err := model.Validate(); (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("the error is %v, want one that says %q", err, c.says)
		}
	}
}

func TestNilZeroAndShortValuesAreErrors(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	model := demo.Character()
	short, bare := skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
	short.Locals, bare.Matrices = short.Locals[:2], nil
	for says, err := range map[string]error{
		"the model is nil":     errorOf((*skeleton.Model)(nil).Clip("walk")),
		"clip 0 is nil":        errorOf((&skeleton.Model{Clips: []*skeleton.Clip{nil}}).Clip("walk")),
		"there is no skeleton": errorOf((*skeleton.Skeleton)(nil).Find("hips")),
		"its parent is 7":      errorOf(newTree("hand", 7).Find("arm/hand")),
		"it has no joints":     new(skeleton.Shape).Validate(nil),
		"the pose is nil":      (*skeleton.Pose)(nil).SetShape(nil),
		"make it with NewPose": new(skeleton.Pose).SetShape(nil),
		"the pose's model":     new(skeleton.Pose).Validate(),
		"but 2 locals":         short.SetShape(nil),
		" 0 matrices":          bare.Validate(),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, want one that says %q", err, says)
		}
	}
	if err := (*skeleton.Shape)(nil).Validate(model.Skeleton); err != nil {
		t.Errorf("no shape at all gives %v", err)
	}
}
