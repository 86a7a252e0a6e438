package fbx

import (
	"cmp"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// admitMaps comes last, so that maps take only the memory that the rest of the model has left. One past a limit is left out.
func (r *reader) admitMaps(s *surface) {
	for _, t := range []*texture{s.normal, s.emissive, s.occlusion, s.metallic, s.roughness} {
		if t == nil || r.WithoutMaps {
			continue
		}
		var err error
		if t.picture, err = r.picture(t); err != nil {
			t.picture = &picture.Picture{Err: err}
		}
	}
}

// finishMaps gives a material the maps that could be decoded.
func (r *reader) finishMaps(s *surface) {
	m := s.material
	m.NormalMap = r.mapOf(s, s.normal, r.decoded(s, s.normal, "normal"))
	m.OcclusionMap = r.mapOf(s, s.occlusion, r.decoded(s, s.occlusion, "occlusion"))
	m.EmissiveMap = r.mapOf(s, s.emissive, r.decoded(s, s.emissive, "emissive"))
	if s.emissive != nil && m.EmissiveMap.Texture == nil {
		gltf.DropMap(m, &m.EmissiveMap)
	}

	metallic, roughness := r.decoded(s, s.metallic, "metalness"), r.decoded(s, s.roughness, "roughness")
	m.MetallicRoughnessMap = r.mapOf(s, cmp.Or(s.roughness, s.metallic), r.pack(s, metallic, roughness))
	if m.MetallicRoughnessMap.Texture == nil {
		return
	}
	if metallic != nil { // A texture takes its number's place.
		m.Metallic = 1
	}
	if roughness != nil {
		m.Smoothness = 0
	}
}

// decoded returns a map's picture, or nil.
func (r *reader) decoded(s *surface, t *texture, role string) *picture.Picture {
	if t == nil {
		return nil
	}
	p := r.usable(s, t.picture, role)
	if p != nil && t.mapping.set != s.mapping.set && s.severalSets {
		r.Warnf("%s: its %s texture names the UV set %.40q, and is read with %.40q, since a model has only one", r.describe(s.object), role, t.mapping.set, s.mapping.set)
	}
	return p
}

// mapOf returns a map that reads a picture in the way that t does, or none for a nil picture.
func (r *reader) mapOf(s *surface, t *texture, p *picture.Picture) skeleton.TextureMap {
	if p == nil {
		return skeleton.TextureMap{}
	}
	transform, err := gltf.MapTransform(s.mapping.downwards(), t.mapping.downwards())
	if err != nil {
		r.Warnf("%s: the texture %.200q is left out: %v", r.describe(s.object), t.name, err)
		return skeleton.TextureMap{}
	}
	return skeleton.TextureMap{Texture: r.textureOf(p, t.wrapU, t.wrapV), Transform: transform}
}

// downwards returns the transform for UVs whose V points down.
func (m uvMapping) downwards() (transform mgl32.Mat3) {
	flip := mgl64.Translate2D(0, 1).Mul3(mgl64.Scale2D(1, -1))
	for i, value := range flip.Mul3(cmp.Or(m.transform, mgl64.Ident3())).Mul3(flip) {
		transform[i] = float32(value)
	}
	return transform
}

type textureKey struct {
	picture      *picture.Picture
	wrapU, wrapV skeleton.Wrap
}

// textureOf returns one texture for all that read a picture in one way.
func (r *reader) textureOf(p *picture.Picture, wrapU, wrapV skeleton.Wrap) *skeleton.Texture {
	key := textureKey{p, wrapU, wrapV}
	if r.textures[key] == nil {
		r.textures[key] = &skeleton.Texture{Image: p.Image, WrapU: wrapU, WrapV: wrapV}
		r.details.Pictures[r.textures[key]] = p
	}
	return r.textures[key]
}

// pack joins two grey pictures, either of which may be nil, as glTF has them: metalness in blue, and roughness in green.
func (r *reader) pack(s *surface, metallic, roughness *picture.Picture) *picture.Picture {
	pair := [2]*picture.Picture{metallic, roughness}
	if metallic == roughness { // Neither is there, or an importer of glTF has left them packed.
		return metallic
	}
	if r.packed[pair] != nil {
		return r.packed[pair]
	}
	size := cmp.Or(roughness, metallic).Image.Bounds().Size()
	if err := r.Reserve(size.Y, 4*size.X); err != nil {
		return r.usable(s, &picture.Picture{Err: err}, "metalness or roughness")
	}
	packed := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			c := color.NRGBA{0xff, 0xff, 0xff, 0xff}
			if metallic != nil {
				c.B = texel(metallic.Image, x, y, size).B
			}
			if roughness != nil {
				c.G = texel(roughness.Image, x, y, size).G
			}
			packed.SetNRGBA(x, y, c)
		}
	}
	r.packed[pair] = &picture.Picture{Image: packed}
	return r.packed[pair]
}
