package forward

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// materials keeps what the last picture used on the device.
type materials struct {
	plainLayout, mappedLayout driver.Layout
	bindings                  map[*skeleton.Material]*kept[look]
	textures                  map[textureKey]*kept[texture]
}

// A look is a material on the device.
type look struct {
	plain  binding // With only the base colour's texture.
	mapped binding // With every map. It is empty for a material that the plain shader can draw.
}

func (l *look) release() {
	l.plain.release()
	l.mapped.release()
}

// A textureKey tells apart the uses of one image.
type textureKey struct {
	*skeleton.Texture
	content content
}

type kept[T any] struct {
	value T
	used  bool
}

// The maps, in the order of maps.wgsl.
const (
	surfaceMap = iota
	normalMap
	occlusionMap
	emissiveMap
	mapCount
)

// A materialUniform is the twin of Material in character.wgsl.
type materialUniform struct {
	Color               mgl32.Vec4
	Cutoff              float32 // Alpha below it is not drawn.
	Opaque, DoubleSided float32
	Shading             uint32
	Emissive            mgl32.Vec3
	Metallic            float32
	Shade               mgl32.Vec3
	Roughness           float32
	Ramp                mgl32.Vec2 // The scale and the offset from the cosine of the sun's angle to how lit a toon is.
	NormalScale         float32
	OcclusionStrength   float32
	Transforms          [mapCount][2]mgl32.Vec4 // The first two rows of each.
}

var (
	whiteTexture  = &skeleton.Texture{Image: &image.Gray{Pix: []uint8{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}}
	whiteMaterial = &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}}

	wraps = map[skeleton.Wrap]driver.Wrap{
		skeleton.WrapRepeat: driver.WrapRepeat,
		skeleton.WrapClamp:  driver.WrapClamp,
		skeleton.WrapMirror: driver.WrapMirror,
	}
)

func materialOf(p *skeleton.Primitive) *skeleton.Material {
	if p.Material == nil {
		return whiteMaterial
	}
	return p.Material
}

// mapsOf returns the maps that count under a material's shading.
func mapsOf(m *skeleton.Material) (maps [mapCount]skeleton.TextureMap) {
	switch m.Shading {
	case skeleton.ShadingLit:
		maps = [...]skeleton.TextureMap{surfaceMap: m.MetallicRoughnessMap, normalMap: m.NormalMap, occlusionMap: m.OcclusionMap, emissiveMap: m.EmissiveMap}
	case skeleton.ShadingToon:
		maps = [...]skeleton.TextureMap{surfaceMap: m.Toon.ShadeMap, normalMap: m.NormalMap, emissiveMap: m.EmissiveMap}
	}
	return maps
}

var whiteKey = textureKey{whiteTexture, opaqueColors}

// texturesOf returns the base colour's texture and then each map's, with white for those that are missing.
func texturesOf(m *skeleton.Material) (keys [1 + mapCount]textureKey) {
	keys[0] = textureKey{m.Texture, colors}
	if m.Alpha == skeleton.AlphaOpaque {
		keys[0].content = opaqueColors
	}
	for i, source := range mapsOf(m) {
		keys[1+i] = textureKey{source.Texture, numbers}
		if i == emissiveMap || i == surfaceMap && m.Shading == skeleton.ShadingToon {
			keys[1+i].content = opaqueColors
		}
	}
	for i, key := range keys {
		if key.Texture == nil || key.Image == nil || key.Image.Bounds().Empty() {
			keys[i] = whiteKey
		}
	}
	return keys
}

// keepMaterial makes a material's look, or keeps it for one more picture.
func (r *Renderer) keepMaterial(m *skeleton.Material) error {
	keys := texturesOf(m)
	for _, key := range keys {
		if r.materials.textures[key] == nil {
			uploaded, err := uploadImage(r.device, key.Image, key.content, r.largest)
			if err != nil {
				return err
			}
			r.materials.textures[key] = &kept[texture]{value: uploaded}
		}
		r.materials.textures[key].used = true
	}
	if r.materials.bindings[m] == nil {
		l, err := r.newLook(m, keys[:])
		if err != nil {
			return err
		}
		r.materials.bindings[m] = &kept[look]{value: l}
	}
	r.materials.bindings[m].used = true
	return nil
}

func (r *Renderer) newLook(m *skeleton.Material, keys []textureKey) (l look, err error) {
	u := newMaterialUniform(m)
	if keys[1+normalMap] == whiteKey {
		u.NormalScale = 0
	}
	if l.plain, err = r.bindMaterial(r.materials.plainLayout, u, keys[:1]); err != nil {
		return look{}, err
	}
	if m.Shading == skeleton.ShadingLit && !slices.ContainsFunc(keys[1:], func(key textureKey) bool { return key != whiteKey }) {
		return l, nil
	}
	if l.mapped, err = r.bindMaterial(r.materials.mappedLayout, u, keys); err != nil {
		l.release()
	}
	return l, err
}

func (r *Renderer) bindMaterial(layout driver.Layout, u materialUniform, keys []textureKey) (binding, error) {
	var resources []driver.Binding
	for _, key := range keys {
		sampler, err := r.device.NewSampler(driver.SamplerSpec{WrapU: wraps[key.WrapU], WrapV: wraps[key.WrapV], Nearest: key.Nearest})
		if err != nil {
			return binding{}, err
		}
		defer sampler.Release()
		resources = append(resources, driver.Binding{View: r.materials.textures[key].value.view}, driver.Binding{Sampler: sampler})
	}
	return newBinding(r.device, layout, frame.Cast[byte]([]materialUniform{u}), resources...)
}

func newMaterialUniform(m *skeleton.Material) materialUniform {
	u := materialUniform{
		Color: m.Color, Opaque: 1, Shading: uint32(m.Shading), Emissive: m.Emissive, Shade: m.Toon.Shade,
		Metallic: mgl32.Clamp(m.Metallic, 0, 1), Roughness: 1 - mgl32.Clamp(m.Smoothness, 0, 1),
		NormalScale: cmp.Or(m.NormalMap.Strength, 1), OcclusionStrength: mgl32.Clamp(cmp.Or(m.OcclusionMap.Strength, 1), 0, 1),
	}
	switch m.Alpha {
	case skeleton.AlphaMask:
		u.Cutoff = m.AlphaCutoff
	case skeleton.AlphaBlend:
		u.Opaque, u.Cutoff = 0, 0.5/math.MaxUint8 // What is quite clear then takes up no layer.
	}
	if m.DoubleSided {
		u.DoubleSided = 1
	}
	width := max(2*(1-m.Toon.Sharpness), 0.01) // A hard edge would be jagged.
	u.Ramp = mgl32.Vec2{1 / width, 0.5 + m.Toon.Shift/width}
	for i, source := range mapsOf(m) {
		t := cmp.Or(source.Transform, mgl32.Ident3())
		u.Transforms[i] = [2]mgl32.Vec4{t.Row(0).Vec4(0), t.Row(1).Vec4(0)}
	}
	return u
}

// sweep releases what was not kept since the last sweep. Hidden and culled meshes have batches, and so stay.
func (m *materials) sweep() {
	sweep(m.bindings, (*look).release)
	sweep(m.textures, (*texture).release)
}

func sweep[K comparable, T any](cache map[K]*kept[T], release func(*T)) {
	for key, k := range cache {
		if !k.used {
			release(&k.value)
			delete(cache, key)
		}
		k.used = false
	}
}
