package forward

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/texels"
	"github.com/sinew/sinew/skeleton"
)

// materials keeps what the last picture used on the device.
type materials struct {
	layout   driver.Layout
	bindings map[*skeleton.Material]*kept[binding]
	textures map[textureKey]*kept[texture]
}

// A textureKey tells apart two uses of one image, since an opaque material reads the colour of clear texels too.
type textureKey struct {
	*skeleton.Texture
	opaque bool
}

type kept[T any] struct {
	value T
	used  bool
}

// A materialUniform is the twin of Material in character.wgsl.
type materialUniform struct {
	Color                          mgl32.Vec4
	Cutoff, Opaque, DoubleSided, _ float32
}

var (
	whiteTexture  = &skeleton.Texture{Image: &image.Gray{Pix: []uint8{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}}
	whiteMaterial = &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}}

	wraps = map[skeleton.Wrap]driver.Wrap{
		skeleton.WrapRepeat: driver.Repeat,
		skeleton.WrapClamp:  driver.Clamp,
		skeleton.WrapMirror: driver.Mirror,
	}
)

func materialOf(p *skeleton.Primitive) *skeleton.Material {
	if p.Material == nil {
		return whiteMaterial
	}
	return p.Material
}

// keepMaterial makes a material's binding, or keeps it for one more picture.
func (r *Renderer) keepMaterial(m *skeleton.Material) error {
	source := textureKey{m.Texture, m.Alpha == skeleton.AlphaOpaque}
	if source.Texture == nil || source.Image == nil || source.Image.Bounds().Empty() {
		source = textureKey{whiteTexture, true}
	}
	if r.materials.textures[source] == nil {
		uploaded, err := uploadImage(r.device, texels.Of(source.Image, source.opaque), r.largest)
		if err != nil {
			return err
		}
		r.materials.textures[source] = &kept[texture]{value: uploaded}
	}
	r.materials.textures[source].used = true
	if r.materials.bindings[m] == nil {
		b, err := r.bindMaterial(m, source)
		if err != nil {
			return err
		}
		r.materials.bindings[m] = &kept[binding]{value: b}
	}
	r.materials.bindings[m].used = true
	return nil
}

func (r *Renderer) bindMaterial(m *skeleton.Material, source textureKey) (binding, error) {
	sampler, err := r.device.NewSampler(driver.SamplerSpec{WrapU: wraps[source.WrapU], WrapV: wraps[source.WrapV], Nearest: source.Nearest})
	if err != nil {
		return binding{}, err
	}
	defer sampler.Release()

	u := materialUniform{Color: m.Color, Opaque: 1}
	switch m.Alpha {
	case skeleton.AlphaMask:
		u.Cutoff = m.AlphaCutoff
	case skeleton.AlphaBlend:
		u.Opaque = 0
	}
	if m.DoubleSided {
		u.DoubleSided = 1
	}
	return newBinding(r.device, r.materials.layout, frame.Cast[byte]([]materialUniform{u}), r.materials.textures[source].value.view, sampler)
}

// sweep releases what was not kept since the last sweep. Hidden and culled meshes have batches, and so stay.
func (m *materials) sweep() {
	sweep(m.bindings, func(b *binding) { b.release() })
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
