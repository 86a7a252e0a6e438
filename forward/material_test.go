package forward_test

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/skeleton"
)

// sunlight is what docs/rendering.md gives for a white surface that faces the sun.
var sunlight = mgl64.Vec3{0.95, 0.89, 0.79}

// brdf is that of appendix B of the glTF specification.
func brdf(base, metallic, roughness float64, n, l, v mgl64.Vec3) float64 {
	h, a2 := l.Add(v).Normalize(), math.Pow(roughness, 4)
	distribution := a2 / (math.Pi * math.Pow(n.Dot(h)*n.Dot(h)*(a2-1)+1, 2))
	masking := func(cos float64) float64 { return 1 / (cos + math.Sqrt(a2+(1-a2)*cos*cos)) }
	specular := distribution * masking(n.Dot(l)) * masking(n.Dot(v))
	fresnel := func(f0 float64) float64 { return f0 + (1-f0)*math.Pow(1-v.Dot(h), 5) }
	dielectric := (1-fresnel(0.04))*base/math.Pi + fresnel(0.04)*specular
	return (1-metallic)*dielectric + metallic*fresnel(base)*specular
}

// neutral follows the specification of the Khronos PBR Neutral tone mapper.
func neutral(c mgl64.Vec3) mgl64.Vec3 {
	const f90, ks, kd = 0.04, 0.76, 0.15
	ones, offset := mgl64.Vec3{1, 1, 1}, f90
	if x := slices.Min(c[:]); x <= 2*f90 {
		offset = x - x*x/(4*f90)
	}
	c = c.Sub(ones.Mul(offset))
	p := slices.Max(c[:])
	if p <= ks {
		return c
	}
	pn := 1 - (1-ks)*(1-ks)/(p+1-2*ks)
	g := 1 / (kd*(p-pn) + 1)
	return c.Mul(pn / p * g).Add(ones.Mul(pn * (1 - g)))
}

func encoded(c mgl64.Vec3) color.RGBA {
	code := func(light float64) uint8 {
		if light <= 0.0031308 {
			return uint8(math.Round(255 * 12.92 * light))
		}
		return uint8(math.Round(255 * (1.055*math.Pow(light, 1/2.4) - 0.055)))
	}
	return color.RGBA{code(c[0]), code(c[1]), code(c[2]), 255}
}

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

func mapOf(texels ...color.NRGBA) skeleton.TextureMap {
	return skeleton.TextureMap{Texture: textured(skeleton.WrapRepeat, texels...).Texture}
}

var (
	black   = color.NRGBA{A: 255}
	orange  = mgl64.Vec3{0.6, 0.3, 0.1}
	towards = mgl64.Vec3{0, 0, 1}
)

// sunOnly is orange, and so occluded that only the sun lights it.
func sunOnly() skeleton.Material {
	return skeleton.Material{Color: narrow(orange).Vec4(1), OcclusionMap: mapOf(black)}
}

// inSun returns the colour of such a material, seen along -Z.
func inSun(metallic, roughness float64, normal, sun mgl64.Vec3) color.RGBA {
	var light mgl64.Vec3
	for c := range light {
		light[c] = math.Pi * sunlight[c] * normal.Dot(sun) * brdf(orange[c], metallic, roughness, normal, sun, towards)
	}
	return encoded(neutral(light))
}

// middle returns the colour in the middle of a card, with nothing else in the picture.
func (s *studio) middle(model *skeleton.Model, placement mgl32.Mat4) color.RGBA {
	s.Helper()
	s.scene.Transparent = true
	defer s.spawn(model, placement).Rig().Remove()
	centre := placement.Mul4x1(mgl32.Vec4{1, 0, 0, 1})
	return at(s.picture(), centre.X(), centre.Y())
}

func (s *studio) near(what any, got, want color.RGBA) {
	s.Helper()
	if difference(got, want) > 2 || max(got.A, want.A)-min(got.A, want.A) > 2 {
		s.Errorf("%v: got %v, want %v", what, got, want)
	}
}

// A normal map leans right by 0.4 and up by 0.2, whose way in the world is the image's.
func testNormalMaps(s *studio) {
	sun := mgl64.Vec3{0.6, 0.3, 0.7}.Normalize()
	s.scene.Sun = narrow(sun)
	right, up := mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}
	left, down := right.Mul(-1), up.Mul(-1)
	for name, c := range map[string]struct {
		placement  mgl32.Mat4
		uvs        mgl32.Mat2 // From the card's own.
		tangent    mgl32.Vec4
		right, up  mgl64.Vec3
		joint, own float32 // The joint's scale in X, and the map's transform's.
	}{
		"plain":            {still, mgl32.Ident2(), mgl32.Vec4{1, 0, 0, 1}, right, up, 1, 1},
		"mirrored":         {mirrored, mgl32.Ident2(), mgl32.Vec4{1, 0, 0, 1}, left, up, 1, 1},
		"mirrored joint":   {mgl32.Translate3D(0.5, 0, 0), mgl32.Ident2(), mgl32.Vec4{1, 0, 0, 1}, left, up, -1, 1},
		"mirrored UVs":     {still, mgl32.Mat2{-1, 0, 0, 1}, mgl32.Vec4{-1, 0, 0, -1}, left, up, 1, 1},
		"both mirrored":    {mirrored, mgl32.Mat2{-1, 0, 0, 1}, mgl32.Vec4{-1, 0, 0, -1}, right, up, 1, 1},
		"turned UVs":       {still, mgl32.Mat2{0, -1, 1, 0}, mgl32.Vec4{0, -1, 0, 1}, down, right, 1, 1},
		"mirrored map":     {still, mgl32.Ident2(), mgl32.Vec4{-1, 0, 0, -1}, left, up, 1, -1},
		"from behind":      {turned, mgl32.Ident2(), mgl32.Vec4{1, 0, 0, 1}, right, down, 1, 1}, // A bump is a dent there.
		"tiny UVs":         {still, mgl32.Ident2().Mul(1e-4), mgl32.Vec4{1, 0, 0, 1}, right, up, 1, 1},
		"UVs with no area": {still, mgl32.Mat2{}, mgl32.Vec4{}, mgl64.Vec3{}, mgl64.Vec3{}, 1, 1},
	} {
		for _, has := range []string{"tangents", "normals", "neither"} {
			material := sunOnly()
			material.DoubleSided, material.NormalMap = true, mapOf(color.NRGBA{153, 140, 255, 255})
			material.NormalMap.Strength, material.NormalMap.Transform = 2, mgl32.Scale2D(c.own, 1)
			model := card(material)
			p := model.Meshes[0].Primitives[0]
			for v := range p.UVs {
				p.UVs[v] = c.uvs.Mul2x1(p.UVs[v])
			}
			model.Skeleton.Joints[0].Rest.Scale[0], model.Skeleton.Joints[0].Rest.Translation[0] = c.joint, 1-c.joint
			switch has {
			case "tangents":
				p.Tangents = slices.Repeat([]mgl32.Vec4{c.tangent}, 4)
			case "neither":
				p.Normals = nil
			}
			normal := towards.Add(c.right.Mul(2 * (153/127.5 - 1))).Add(c.up.Mul(2 * (140/127.5 - 1))).Normalize()
			s.near(name+" with "+has, s.middle(model, c.placement), inSun(0, 1, normal, sun))
		}
	}
}

var materialTests = map[string]func(*studio){
	"normal maps": testNormalMaps,
	"the BRDF": func(s *studio) {
		for _, c := range [][3]float64{{0, 1, 0.8}, {0, 0.3, 0.1}, {1, 1, 0.3}, {1, 0.5, 0.6}, {0.5, 0.4, 0.2}, {1, 0.3, 0}} {
			metallic, roughness, sun := c[0], c[1], mgl64.Vec3{math.Sin(c[2]), 0, math.Cos(c[2])}
			material := sunOnly()
			material.Metallic, material.Smoothness, s.scene.Sun = float32(metallic), float32(1-roughness), narrow(sun)
			s.near(c, s.middle(card(material), still), inSun(metallic, roughness, towards, sun))
		}
	},
	"a map's numbers are linear, in mipmaps too": func(s *studio) {
		sun, material := mgl64.Vec3{0.6, 0, 0.8}, sunOnly()
		material.Metallic, material.Smoothness, s.scene.Sun = 0.8, 0.2, narrow(sun)
		material.MetallicRoughnessMap = mapOf(slices.Repeat([]color.NRGBA{{0, 51, 255, 0}, {0, 255, 51, 255}}, 256)...)
		s.near("the mean", s.middle(card(material), still), inSun(0.8*0.6, 0.8*0.6, towards, sun))
	},
	"emission is tone mapped": func(s *studio) {
		s.scene.Sun = mgl32.Vec3{0, 0, -1}
		for _, glow := range []mgl64.Vec3{{0.2, 0.5, 0.7}, {0.03, 0.1, 0.05}, {8, 2, 0.5}} {
			material := sunOnly()
			material.Emissive, material.EmissiveMap = narrow(glow), mapOf(black, color.NRGBA{255, 188, 255, 0})
			material.EmissiveMap.Transform = mgl32.Translate2D(0.75, 0).Mul3(mgl32.Scale2D(0.1, 1))
			glow[1] *= 0.503 // The light of the sRGB code 188.
			s.near(glow, s.middle(card(material), still), encoded(neutral(glow)))
		}
	},
	"occlusion scales the surroundings": func(s *studio) {
		s.scene.Sun = mgl32.Vec3{0, 0, -1}
		colorOf := func(m skeleton.Material) color.RGBA {
			m.Color = mgl32.Vec4{0.8, 0.8, 0.8, 1}
			return s.middle(card(m), still)
		}
		open, half := colorOf(skeleton.Material{}), colorOf(skeleton.Material{OcclusionMap: mapOf(color.NRGBA{R: 128})})
		s.near("a white map", colorOf(skeleton.Material{OcclusionMap: mapOf(redTexel)}), open)
		s.near("half strength", colorOf(skeleton.Material{OcclusionMap: skeleton.TextureMap{Texture: mapOf(black).Texture, Strength: 0.5}}), half)
		if half.G < 60 || half.G > open.G-30 {
			s.Errorf("the shaded side is %v, and %v when half occluded", open, half)
		}
	},
	"a mirror shows the sky above and the floor below": func(s *studio) {
		s.scene.Sun = mgl32.Vec3{1, 0, 0}
		mirror := card(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, Metallic: 1, Smoothness: 1})
		sky, floor := s.middle(mirror, mgl32.HomogRotate3DX(-0.2)), s.middle(mirror, mgl32.HomogRotate3DX(0.2))
		if floor.G < 60 || sky.G < floor.G+40 || sky.B <= sky.R {
			s.Errorf("tilted up it is %v, and tilted down %v", sky, floor)
		}
	},
	"unlit": func(s *studio) {
		material := sunOnly()
		material.Shading, material.Emissive, material.Color[2] = skeleton.ShadingUnlit, mgl32.Vec3{1, 1, 1}, 1
		s.near("its colour", s.middle(card(material), still), encoded(mgl64.Vec3{0.6, 0.3, 1}))
	},
	"toon": func(s *studio) {
		const shift, sharpness = -0.2, 0.6
		material := sunOnly()
		material.Shading = skeleton.ShadingToon
		material.Toon = skeleton.Toon{Shade: mgl32.Vec3{0.2, 0.5, 0.4}, ShadeMap: mapOf(color.NRGBA{255, 188, 255, 255}), Shift: shift, Sharpness: sharpness}
		model := card(material)
		model.Meshes[0].Primitives[0].Colors = []mgl32.Vec4{red, red, red, red}
		for _, cos := range []float64{-0.5, 0, 0.4, 0.9} {
			s.scene.Sun = narrow(mgl64.Vec3{math.Sqrt(1 - cos*cos), 0, cos})
			lit := mgl64.Clamp((cos+shift-(sharpness-1))/(2*(1-sharpness)), 0, 1)
			s.near(cos, s.middle(model, still), encoded(orange.Mul(lit).Add(mgl64.Vec3{0.2, 0.5 * 0.503, 0.4}.Mul(1-lit))))
		}
	},
	"blended surfaces are sorted within a draw and between draws": func(s *studio) {
		s.scene.Transparent = true
		glass := card(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 0.5}, Alpha: skeleton.AlphaBlend, Shading: skeleton.ShadingUnlit})
		first := s.spawn(glass, mgl32.Translate3D(0, 0, 0.9))
		first.SetValue(forward.Tint(redTexel, 0))
		// This one passes through the next, and is in front of it on the right.
		s.spawn(card(skeleton.Material{Color: mgl32.Vec4{0, 0, 1, 0.5}, Alpha: skeleton.AlphaBlend, Shading: skeleton.ShadingUnlit}),
			mgl32.Mat4{1, 0, 0.5, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -0.5, 1})
		for _, z := range []float32{0, -0.9} {
			c := must(s.svc.Spawn(first.Rig()))
			c.Place(mgl32.Translate3D(0, 0, z))
			c.SetValue(forward.Tint(map[bool]color.NRGBA{true: greenTexel, false: black}[z == 0], 0))
		}
		picture := s.picture()
		s.near("on the left", at(picture, 0.5, 0), color.RGBA{128, 64, 32, 239})
		s.near("on the right", at(picture, 1.5, 0), color.RGBA{128, 32, 64, 239})
	},
	"each of many blended surfaces is drawn once": func(s *studio) {
		s.scene.Transparent, s.scene.Camera.Orthographic = true, false
		glass := must(s.svc.Add(card(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 0.2}, Alpha: skeleton.AlphaBlend})))
		for _, z := range []float32{0, 0, -0.1, -0.5, -0.3, -0.4, -0.2} {
			must(s.svc.Spawn(glass)).Place(mgl32.Translate3D(0, 0, z))
		}
		picture, want := s.picture(), 255*(1-math.Pow(0.8, 7))
		for x := float32(0.1); x < 1.5; x += 0.04 { // This crosses the edge between each card's triangles.
			if got := at(picture, x, 0.2).A; math.Abs(float64(got)-want) > 2 {
				s.Fatalf("at X = %v the alpha is %d, want %.0f", x, got, want)
			}
		}
	},
	"a transparent picture has only the characters": func(s *studio) {
		s.scene.Transparent, s.scene.Ground = true, -1
		s.spawn(card(skeleton.Material{Color: red, Shading: skeleton.ShadingUnlit}), mgl32.Translate3D(-1, 0, 0).Mul4(mgl32.HomogRotate3DZ(0.2)))
		picture, edges := s.picture(), 0
		for p := range slices.Chunk(picture.Pix, 4) {
			if p[0] != p[3] || p[1] != 0 || p[2] != 0 {
				s.Fatalf("a pixel is %v, which is no part of red", p)
			}
			if p[3] != 0 && p[3] != 255 {
				edges++
			}
		}
		if picture.Pix[3] != 0 || edges < 50 {
			s.Errorf("the corner's alpha is %d, and %d pixels are partly covered", picture.Pix[3], edges)
		}
	},
	"what has sunk shows through what has not": func(s *studio) {
		for _, scale := range []float32{0.001, 1, 1000} {
			for _, orthographic := range []bool{true, false} {
				sized := mgl32.Scale3D(scale, scale, scale)
				c := s.spawn(card(skeleton.Material{Color: red}), sized.Mul4(turned))
				must(s.svc.Spawn(c.Rig())).Place(sized)
				// This one stands on the ground, between the camera and the others.
				must(s.svc.Spawn(c.Rig())).Place(sized.Mul4(mgl32.Translate3D(-2, 0, 0.1)).Mul4(mgl32.HomogRotate3DX(-math.Pi / 2)))
				s.scene.Ground, s.scene.Scale, s.scene.SunkenTint = 0, 2*scale, greenTexel
				s.scene.Camera.Distance, s.scene.Camera.Pitch, s.scene.Camera.Orthographic = 2*scale, 0.6, orthographic
				picture := s.picture()
				hues := []string{hue(at(picture, 0.5, 0.1)), hue(at(picture, 0.5, -0.1)), hue(at(picture, -0.5, 0.1)), hue(at(picture, -0.5, -0.1))}
				if want := []string{"red", "green", "red", "green"}; !slices.Equal(hues, want) {
					s.Errorf("at scale %v, above and below the ground are %v, want %v", scale, hues, want)
				}
				c.Rig().Remove()
			}
		}
	},
}
