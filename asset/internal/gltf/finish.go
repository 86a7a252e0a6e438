package gltf

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

const (
	unlitExtension     = "KHR_materials_unlit"
	emissiveExtension  = "KHR_materials_emissive_strength"
	transformExtension = "KHR_texture_transform"
	toonExtension      = "VRMC_materials_mtoon"
)

// A mapUse is a texture that one of a material's maps is to have.
type mapUse struct {
	role string // For warnings.
	info *mapInfo
	to   *skeleton.TextureMap
}

// use asks for a map, if the file gives one. One of no strength has no effect.
func (s *surface) use(role string, info *mapInfo, to *skeleton.TextureMap) {
	if info == nil || !info.Index.set() {
		return
	}
	strength := valueOr(info.Scale, valueOr(info.Strength, 1))
	if strength == 0 {
		return
	}
	if strength != 1 {
		to.Strength = strength
	}
	s.maps = append(s.maps, mapUse{role, info, to})
}

func valueOr(value *float32, otherwise float32) float32 {
	if value == nil {
		return otherwise
	}
	return *value
}

func fraction(value float32) float32 { return mgl32.Clamp(value, 0, 1) }

// readFinish reads all of a material but its base colour and alpha. Base is that colour's texture, or nil.
func (r *reader) readFinish(s *surface, index int, source *material, base *textureInfo) {
	var f finish
	if err := json.Unmarshal(source.text, &f); err != nil {
		r.Warnf("%s is matte, with only its base colour: %v", s.place, describeMismatch(err))
		return
	}
	m := s.material
	switch toon := f.Extensions.Toon; {
	case toon != nil:
		m.Shading, m.Toon.Shift, m.Toon.Sharpness = skeleton.ShadingToon, toon.ShadingShiftFactor, fraction(valueOr(toon.ShadingToonyFactor, 0.9))
		copy(m.Toon.Shade[:], toon.ShadeColorFactor)
		s.use("shade", toon.ShadeMultiplyTexture, &m.Toon.ShadeMap)
	case r.readShading0(s, index, base):
	case f.Extensions.Unlit != nil:
		m.Shading = skeleton.ShadingUnlit
	}
	if m.Shading == skeleton.ShadingUnlit {
		return
	}
	s.use("normal", f.NormalTexture, &m.NormalMap)
	if m.Shading == skeleton.ShadingLit {
		s.readReflection(&f, source)
		s.use("occlusion", f.OcclusionTexture, &m.OcclusionMap)
	}
	copy(m.Emissive[:], f.EmissiveFactor)
	for c, level := range m.Emissive {
		m.Emissive[c] = fraction(level) * max(valueOr(f.Extensions.Emissive.EmissiveStrength, 1), 0)
	}
	if m.Emissive != (mgl32.Vec3{}) {
		s.use("emissive", f.EmissiveTexture, &m.EmissiveMap)
	}
}

func (s *surface) readReflection(f *finish, source *material) {
	m, pbr := s.material, &f.PBRMetallicRoughness
	if glossy := f.Extensions.Glossy; glossy != nil && source.PBRMetallicRoughness.BaseColorTexture == nil {
		if glossy.SpecularGlossinessTexture == nil { // Beside a texture, the factor is only the most that it can be.
			m.Smoothness = fraction(valueOr(glossy.GlossinessFactor, 1))
		}
		return
	}
	m.Metallic, m.Smoothness = fraction(valueOr(pbr.MetallicFactor, 1)), 1-fraction(valueOr(pbr.RoughnessFactor, 1))
	s.use("metallic-roughness", pbr.MetallicRoughnessTexture, &m.MetallicRoughnessMap)
}

// readMaps gives a material's maps their textures. One that cannot be had is left out, even if a limit is why.
func (r *reader) readMaps(s *surface) {
	if r.WithoutMaps {
		return
	}
	for _, use := range s.maps {
		if set := use.info.set(); set != s.uvSet {
			r.Warnf("%s: its %s map is not shown, since it uses %s, and a model has only %s", s.place, use.role, set, s.uvSet)
			continue
		}
		var err error
		if use.to.Transform, err = MapTransform(s.uvTransform, use.info.transform()); err == nil {
			use.to.Texture, err = once(r.textures, r.doc.Textures, use.info.Index, "texture", r.readTexture)
		}
		if err != nil {
			r.Warnf("%s has no %s map: %v", s.place, use.role, err)
		}
	}
}
