package forward_test

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

const side = 96 // Of every picture.

// A studio looks along -Z, with no perspective, at the square from -2 to 2.
type studio struct {
	*testing.T
	gpu      *gpu.GPU
	renderer *forward.Renderer
	svc      *sinew.Service
	scene    *forward.Scene
}

func (s *studio) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// start gives the studio an empty service.
func (s *studio) start(t *testing.T, config sinew.Config) {
	s.T, s.svc = t, must(sinew.New(config))
	t.Cleanup(s.svc.Close)
	box := sinew.Box{Min: mgl32.Vec3{-2, -2, -2}, Max: mgl32.Vec3{2, 2, 2}}
	s.scene = &forward.Scene{Camera: forward.Camera{Distance: 2, FieldOfView: mgl32.DegToRad(90), Orthographic: true}, Bounds: box, Ground: -9, Sun: mgl32.Vec3{0, 0, 1}}
}

func (s *studio) spawn(model *skeleton.Model, placement mgl32.Mat4) sinew.Character {
	c := must(s.svc.Spawn(must(s.svc.Add(model))))
	c.Place(placement)
	return c
}

func (s *studio) picture() *image.RGBA {
	s.Helper()
	s.check(s.svc.Update(0))
	picture, err := s.renderer.Image(s.scene, side, side)
	s.check(err)
	return picture
}

func at(picture *image.RGBA, x, y float32) color.RGBA {
	return picture.RGBAAt(int((x+2)/4*side), int((2-y)/4*side))
}

// hue names a colour. The backdrop is a dull blue.
func hue(c color.RGBA) string {
	r, g, b := int(c.R), int(c.G), int(c.B)
	switch {
	case r > 2*g && r > 2*b:
		return "red"
	case g > 2*r && g > 2*b:
		return "green"
	case min(r, g, b) > 200:
		return "white"
	case b > g && g > r && b < 2*r:
		return "backdrop"
	}
	return "other"
}

// expect checks the hues at X = -1.5, -0.5, 0.5 and 1.5.
func (s *studio) expect(want string) *image.RGBA {
	s.Helper()
	picture, got := s.picture(), []string{}
	for x := float32(-1.5); x < 2; x++ {
		got = append(got, hue(at(picture, x, 0.1)))
	}
	if strings.Join(got, " ") != want {
		s.Errorf("the picture has %v, want %s", got, want)
	}
	return picture
}

var red = mgl32.Vec4{1, 0, 0, 1}

// card is a rigid rectangle that faces +Z, from X = 0 to 2 and with U the same.
func card(material skeleton.Material) *skeleton.Model {
	return &skeleton.Model{
		Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}},
		Meshes: []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{{
			Positions: []mgl32.Vec3{{0, -1, 0}, {2, -1, 0}, {2, 1, 0}, {0, 1, 0}},
			Normals:   []mgl32.Vec3{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
			UVs:       []mgl32.Vec2{{0, 1}, {2, 1}, {2, 0}, {0, 0}},
			Indices:   []uint32{0, 1, 2, 0, 2, 3},
			Material:  &material,
		}}}},
	}
}

func textured(wrap skeleton.Wrap, texels ...color.NRGBA) skeleton.Material {
	picture := image.NewNRGBA(image.Rect(0, 0, len(texels), 1))
	for x, texel := range texels {
		picture.SetNRGBA(x, 0, texel)
	}
	return skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, Texture: &skeleton.Texture{Image: picture, WrapU: wrap, Nearest: true}}
}

var (
	still    = mgl32.Ident4()
	mirrored = mgl32.Scale3D(-1, 1, 1)
	turned   = mgl32.Scale3D(-1, 1, -1)
	wide     = mgl32.Translate3D(-2, 0, 0).Mul4(mgl32.Scale3D(2, 1, 1))

	redTexel, greenTexel = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}
)

// Each of these runs on both back ends, and in both skinning modes.
var characterTests = map[string]func(*studio){
	"mirrored placement": func(s *studio) {
		s.spawn(card(skeleton.Material{Color: red}), still)
		s.spawn(card(skeleton.Material{Color: red}), mirrored)
		s.expectEven(s.expect("red red red red"))
	},
	"opaque with clear texels": func(s *studio) {
		clear, bounds := color.NRGBA{R: 255}, image.Rect(0, 0, 1, 1)
		deep := image.NewNRGBA64(bounds)
		deep.SetNRGBA64(0, 0, color.NRGBA64{R: 0xffff})
		for i, picture := range []image.Image{image.NewPaletted(bounds, color.Palette{clear}), deep} {
			s.spawn(card(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, Texture: &skeleton.Texture{Image: picture}}), []mgl32.Mat4{still, mirrored}[i])
		}
		s.expect("red red red red")
	},
	"mirrored joint": func(s *studio) {
		model := card(skeleton.Material{Color: red})
		model.Skeleton.Joints[0].Rest.Scale[0] = -1
		s.spawn(model, still)
		s.spawn(model, mirrored)
		s.expectEven(s.expect("red red red red"))
	},
	"back of one side": func(s *studio) {
		s.spawn(card(skeleton.Material{Color: red}), turned)
		s.spawn(card(skeleton.Material{Color: red}), mgl32.Scale3D(1, 1, -1))
		s.expect("backdrop backdrop backdrop backdrop")
	},
	"back of two sides": func(s *studio) {
		s.spawn(card(skeleton.Material{Color: red}), still)
		s.spawn(card(skeleton.Material{Color: red, DoubleSided: true}), turned)
		s.expectEven(s.expect("red red red red"))
	},
	"no normals": func(s *studio) {
		flat := card(skeleton.Material{Color: red})
		flat.Meshes[0].Primitives[0].Normals = nil
		s.spawn(card(skeleton.Material{Color: red}), still)
		s.spawn(flat, mirrored)
		s.expectEven(s.expect("red red red red"))
	},
	"hidden mesh": func(s *studio) {
		c := s.spawn(card(skeleton.Material{Color: red}), still)
		must(s.svc.Spawn(c.Rig())).Place(mirrored)
		c.Show(0, false)
		s.expect("red red backdrop backdrop")
		c.Show(0, true)
		s.expect("red red red red")
	},
	"culling": func(s *studio) {
		s.spawn(card(skeleton.Material{Color: red}), still)
		s.spawn(card(skeleton.Material{Color: red}), mirrored)
		narrow := s.scene.Camera
		narrow.Target[0] = 1
		s.svc.SetView(narrow.ViewProjection(0.25))
		s.expect("backdrop backdrop red red")
		s.svc.ClearView()
		s.expect("red red red red")
	},
	"vertex colours and tint": func(s *studio) {
		model := card(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}})
		model.Meshes[0].Primitives[0].Colors = []mgl32.Vec4{red, red, red, red}
		s.spawn(model, still).SetValue(forward.Tint(greenTexel, 0))
		white := s.spawn(card(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}}), mirrored)
		s.expect("white white red red")
		white.SetValue(forward.Tint(greenTexel, 0))
		s.expect("green green red red")
	},
}

// expectEven checks that both halves of the picture are lit alike.
func (s *studio) expectEven(picture *image.RGBA) {
	s.Helper()
	if left, right := at(picture, -1, 0), at(picture, 1, 0); difference(left, right) > 2 || left.R < 200 {
		s.Errorf("the left is %v and the right %v, want both fully lit", left, right)
	}
}

func difference(a, b color.RGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B))
}

var sceneTests = map[string]func(*studio){
	"wrap modes": func(s *studio) {
		for wrap, want := range map[skeleton.Wrap]string{
			skeleton.WrapRepeat: "red green red green", skeleton.WrapClamp: "red green green green", skeleton.WrapMirror: "red green green red",
		} {
			c := s.spawn(card(textured(wrap, redTexel, greenTexel)), wide)
			s.expect(want)
			c.Rig().Remove()
		}
	},
	"mipmaps average light": func(s *studio) {
		var stripes []color.NRGBA
		for range 512 {
			stripes = append(stripes, color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255})
		}
		s.spawn(card(textured(skeleton.WrapRepeat, stripes...)), still)
		s.spawn(card(skeleton.Material{Color: mgl32.Vec4{0.5, 0.5, 0.5, 1}}), mirrored)
		s.expectEven(s.picture())
	},
	"alpha": func(s *studio) {
		material := textured(skeleton.WrapRepeat, redTexel, color.NRGBA{0, 255, 0, 100})
		material.AlphaCutoff = 0.5
		for mode, want := range map[skeleton.AlphaMode]string{
			skeleton.AlphaOpaque: "red green red green", skeleton.AlphaMask: "red backdrop red backdrop", skeleton.AlphaBlend: "red other red other",
		} {
			material.Alpha = mode
			c := s.spawn(card(material), wide)
			s.expect(want)
			c.Rig().Remove()
		}
	},
	"shadows at any scale": func(s *studio) {
		for _, scale := range []float32{0.001, 1, 1000} {
			// The card lies 1 above the ground from X = 0 to 2, so a sun at 45 degrees shades -1 to 1.
			c := s.spawn(card(skeleton.Material{Color: red}), mgl32.Scale3D(scale, scale, scale).Mul4(mgl32.Translate3D(0, 1, 0)).Mul4(mgl32.HomogRotate3DX(mgl32.DegToRad(-90))))
			s.check(s.svc.Update(0))
			s.scene.Bounds, s.scene.Ground, s.scene.Scale, s.scene.Sun = c.Bounds(), 0, 2*scale, mgl32.Vec3{1, 1, 0}
			s.scene.Camera.Pitch, s.scene.Camera.Distance = mgl32.DegToRad(90), 2*scale
			picture := s.expect("backdrop backdrop red red")
			if lit, shaded := at(picture, -1.5, 0.5), at(picture, -0.5, 0.5); shaded.R > lit.R-20 || difference(lit, at(picture, -0.5, 1.5)) > 3 {
				s.Errorf("at scale %v the ground is %v in the sun and %v in the shade", scale, lit, shaded)
			}
			c.Rig().Remove()
		}
	},
	"shadows from out of view": func(s *studio) {
		// The card lies 10 above the ground from X = 9 to 11, so a sun at 45 degrees shades -1 to 1.
		s.spawn(card(skeleton.Material{Color: red}), mgl32.Translate3D(9, 10, 0).Mul4(mgl32.HomogRotate3DX(mgl32.DegToRad(-90))))
		s.scene.Bounds, s.scene.Ground, s.scene.Sun = sinew.Box{Min: mgl32.Vec3{-2, 0, -2}, Max: mgl32.Vec3{11, 10, 2}}, 0, mgl32.Vec3{1, 1, 0}
		s.scene.Camera.Pitch = mgl32.DegToRad(90)
		s.svc.SetViews(s.scene.Views(side, side)...)
		picture := s.picture()
		if lit, shaded := at(picture, -1.5, 0.5), at(picture, -0.5, 0.5); shaded.R > lit.R-20 || must(s.gpu.Triangles(0)) != 0 {
			s.Errorf("the ground is %v in the sun and %v in the shade, and the camera draws %d triangles", lit, shaded, must(s.gpu.Triangles(0)))
		}
	},
	"overlays": func(s *studio) {
		s.spawn(card(skeleton.Material{Color: red}), still)
		s.scene.Overlay.AddLine(mgl32.Vec3{-1, 0.1, -1}, mgl32.Vec3{2, 0.1, -1}, greenTexel, 5)
		s.expect("backdrop green red red")
		s.scene.OnTop.AddTriangle(mgl32.Vec3{1, -1, -1}, mgl32.Vec3{1, 1, -1}, mgl32.Vec3{3, 0, -1}, color.NRGBA{220, 230, 240, 255})
		if got := at(s.expect("backdrop green red white"), 1.5, 0); difference(got, color.RGBA{220, 230, 240, 255}) > 1 {
			s.Errorf("the triangle is %v, which is not the colour given", got)
		}
	},
	"line through the near plane": func(s *studio) {
		s.scene.Camera.Orthographic = false
		s.scene.OnTop.AddLine(mgl32.Vec3{1, 0, 0}, mgl32.Vec3{1, 0, 5}, greenTexel, 9)
		s.expect("backdrop backdrop backdrop green")
	},
	"bad targets": func(s *studio) {
		for _, size := range []int{0, -1, 1 << 20} {
			if _, err := s.renderer.Image(s.scene, size, 1); err == nil || !strings.Contains(err.Error(), "pixels each way") {
				s.Errorf("a width of %d gave %v", size, err)
			}
		}
		if s.renderer.Draw(s.scene, driver.Target{Format: driver.FormatRGBA8, Width: 1, Height: 1}) == nil || s.renderer.Draw(nil, driver.Target{}) == nil {
			s.Error("a target with no view, or no scene, was accepted")
		}
	},
	"sRGB target": func(s *studio) {
		s.spawn(card(skeleton.Material{Color: mgl32.Vec4{0.4, 0.2, 0.1, 1}}), wide)
		want, device := at(s.picture(), 0, 0), s.gpu.Device().(driver.Graphics)
		texture := must(device.NewTexture(driver.TextureSpec{
			Width: 64, Height: 1, Layers: 1, Levels: 1, Samples: 1, Format: driver.FormatBGRA8SRGB, Usage: driver.TextureAttachment | driver.TextureCopySource,
		}))
		s.scene.Camera.Distance = 0.02
		s.check(s.renderer.Draw(s.scene, driver.Target{View: must(device.NewTextureView(texture, 0)), Format: driver.FormatBGRA8SRGB, Width: 64, Height: 1}))
		texels := make([]byte, 256)
		s.check(device.ReadTexture(texture, 64, 1, texels))
		if p := texels[128:132]; difference(color.RGBA{p[2], p[1], p[0], p[3]}, want) > 2 {
			s.Errorf("got BGRA %v, want %v", p, want)
		}
	},
}

// The subtests share one renderer, since compiling its pipelines is what takes the time.
func TestPictures(t *testing.T) {
	s := &studio{gpu: testpath.Core(t)}
	s.renderer = must(forward.New(s.gpu))
	defer s.renderer.Close()
	run := func(name string, config sinew.Config, test func(*studio)) {
		t.Run(name, func(t *testing.T) {
			s.start(t, config)
			test(s)
		})
	}
	for _, tests := range []map[string]func(*studio){sceneTests, materialTests} {
		for name, test := range tests {
			run(name, sinew.Config{Backend: s.gpu.OnCPU(1)}, test)
		}
	}

	var first *image.RGBA
	inShader := sinew.Output{SkinInShader: true}
	for path, config := range map[string]sinew.Config{
		"gpu": {Backend: s.gpu}, "gpu, in shader": {Backend: s.gpu, Output: inShader},
		"cpu": {Backend: s.gpu.OnCPU(1)}, "cpu, in shader": {Backend: s.gpu.OnCPU(1), Output: inShader},
	} {
		for name, test := range characterTests {
			run(path+"/"+name, config, test)
		}
		run(path+"/agrees with the others", config, func(s *studio) {
			hero := s.spawn(demo.Character(), still)
			s.check(s.svc.Update(0))
			s.scene = forward.NewScene(hero.Bounds(), 1)
			atRest := s.picture()
			hero.Play(must(hero.Rig().Clip("wave")), sinew.At(1))
			waving := s.picture()
			if first == nil {
				first = waving
			}
			if moved, wrong := differing(waving, atRest), differing(waving, first); moved < 100 || wrong > 5 {
				s.Errorf("waving changed %d pixels, and %d differ from another path's", moved, wrong)
			}
		})
	}

	s.renderer.Close()
	if _, err := s.renderer.Image(s.scene, 1, 1); err == nil {
		t.Error("a closed renderer drew")
	}
}

func differing(a, b *image.RGBA) (count int) {
	for i := range side * side {
		if difference(a.RGBAAt(i%side, i/side), b.RGBAAt(i%side, i/side)) > 8 {
			count++
		}
	}
	return count
}

func TestADriverThatOnlyComputesIsRefused(t *testing.T) {
	backend := must(gpu.New(struct{ driver.Device }{testpath.Core(t).Device()}, gpu.Config{}))
	defer backend.Close()
	if _, err := forward.New(backend); err == nil || !strings.Contains(err.Error(), "only computes") {
		t.Errorf("the error is %v", err)
	}
}
