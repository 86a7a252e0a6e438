package fbx

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// A surface is a material, and what its primitives need to know of it. The zero value is plain white.
type surface struct {
	object   *object
	material *skeleton.Material
	textured bool
	painted  bool // It has a texture other than for metalness or roughness.
	mapping  uvMapping

	severalSets bool // Some mesh that has it has more than one set of UVs.

	wrapU, wrapV  skeleton.Wrap
	base, opacity *picture.Picture // Nil where the material names none.

	normal, emissive, occlusion, metallic, roughness *texture // Likewise. They are read last.
}

// The names of a material's properties, best first: those of Maya's Stingray and
// Standard Surface shaders, those of 3ds Max's Physical and PBR materials, and FBX's own.
var (
	colorNames     = []string{"Maya|base_color", "Maya|baseColor", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"}
	metallicNames  = []string{"Maya|metallic", "Maya|metalness", "3dsMax|Parameters|metalness", "3dsMax|main|metalness"}
	roughnessNames = []string{"Maya|roughness", "Maya|specularRoughness", "3dsMax|Parameters|roughness", "3dsMax|main|roughness"}

	baseMapNames = mapNames(`(?i)diffuse_?(tex|map)|albedo|base_?colou?r`,
		"Maya|TEX_color_map", "Maya|baseColor", "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map", "DiffuseColor")
	opacityMapNames  = mapNames(`(?i)opacity_?(tex|map)`, "Maya|opacity", "3dsMax|Parameters|cutout_map", "TransparentColor", "TransparencyFactor")
	normalMapNames   = mapNames(`(?i)normal_?(tex|map)`, "Maya|normalCamera", "3dsMax|main|norm_map", "NormalMap")
	emissiveMapNames = mapNames(`(?i)emissive_?(tex|map)|emit_color_map`, "Maya|emissionColor", "EmissiveColor")
	ambientMapNames  = mapNames(`(?i)[|_]ao_map`)

	metallicMapNames         = mapNames(`(?i)metal(lic|ness)_?(tex|map)`, "Maya|metalness")
	roughnessMapNames        = mapNames(`(?i)\|(tex_)?roughness_?(tex|map)`, "Maya|specularRoughness")
	blenderMetallicMapNames  = mapNames(`^ReflectionFactor$`)
	blenderRoughnessMapNames = mapNames(`^ShininessExponent$`)
)

// mapNames returns a function that picks a map's property from those that have a texture:
// the first of some names, or else one that fits a pattern, as those of a studio's own shader do.
func mapNames(pattern string, names ...string) func(properties []string) string {
	otherwise := regexp.MustCompile(pattern)
	return func(properties []string) string {
		for _, name := range names {
			if slices.Contains(properties, name) {
				return name
			}
		}
		if found := slices.IndexFunc(properties, otherwise.MatchString); found >= 0 {
			return properties[found]
		}
		return ""
	}
}

func (r *reader) surface(source *object) (*surface, error) {
	if s := r.surfaceOf[source]; s != nil {
		return s, nil
	}
	p := r.properties(source)
	s := &surface{object: source, material: &skeleton.Material{Name: r.nameOf(source), AlphaCutoff: 0.5, DoubleSided: true}}
	s.material.Color = clampColor(baseColor(p)).Vec4(opacity(p))
	if s.material.Color[3] < 1 {
		s.material.Alpha = skeleton.AlphaBlend
	}
	r.readFinish(s.material, source, p)
	r.surfaceOf[source], r.surfaces = s, append(r.surfaces, s)
	return s, r.check(source, r.readMaps(s))
}

// fraction clamps a number to the range from 0 to 1. NaN is 0.
func fraction(number float64) float32 {
	if number > 0 {
		return float32(min(number, 1))
	}
	return 0
}

func clampColor(c mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{fraction(c[0]), fraction(c[1]), fraction(c[2])}
}

func baseColor(p *properties) mgl64.Vec3 {
	if found := slices.IndexFunc(colorNames, p.hasOwn); found >= 0 {
		return p.vector(colorNames[found], ones)
	}
	color := p.vector("DiffuseColor", p.vector("Diffuse", mgl64.Vec3{0.8, 0.8, 0.8}))
	if factor := p.number("DiffuseFactor", 1); factor > 0 {
		return color.Mul(factor)
	}
	return color
}

// opacity trusts the old property Opacity most, since exporters disagree on what the two newer ones mean.
// Several write them so that everything would be invisible, which nobody intends.
func opacity(p *properties) float32 {
	if p.hasOwn("Opacity") {
		return fraction(p.number("Opacity", 1))
	}
	clear := p.vector("TransparentColor", zeros).Dot(ones) / 3 * p.number("TransparencyFactor", 0)
	if !(clear < 1) {
		return 1
	}
	return fraction(1 - clear)
}

func (r *reader) readFinish(m *skeleton.Material, source *object, p *properties) {
	m.Emissive = clampColor(p.vector("EmissiveColor", zeros).Mul(p.number("EmissiveFactor", 1)))
	shininess := p.number("ShininessExponent", p.number("Shininess", 20))
	isPhong := strings.EqualFold(string(source.Child("ShadingModel").Bytes()), "phong")
	switch {
	case r.fromBlender: // This undoes what its exporter does.
		m.Metallic, m.Smoothness = fraction(p.number("ReflectionFactor", 0)), 1-fraction(1-math.Sqrt(shininess)/10)
	case isPhong && p.vector("SpecularColor", ones).Mul(p.number("SpecularFactor", 1)) != zeros:
		m.Smoothness = 1 - fraction(math.Pow(2/(shininess+2), 0.25)) // The microfacet lobe that is as wide as Phong's.
	}
	if found := slices.IndexFunc(metallicNames, p.hasOwn); found >= 0 {
		m.Metallic = fraction(p.number(metallicNames[found], 0))
	}
	if found := slices.IndexFunc(roughnessNames, p.hasOwn); found >= 0 {
		m.Smoothness = 1 - fraction(p.number(roughnessNames[found], 1))
	}
}

// readMaps reads the textures that are connected to a material's properties.
func (r *reader) readMaps(s *surface) error {
	textures, err := r.texturesOf(s.object)
	if err != nil {
		return err
	}
	properties, used := slices.Sorted(maps.Keys(textures)), map[string]bool{}
	take := func(pick func([]string) string) *texture {
		t := textures[pick(properties)]
		if t == nil {
			return nil
		}
		if !s.textured { // All maps share the UVs of the first.
			s.textured, s.mapping, s.wrapU, s.wrapV = true, t.mapping, t.wrapU, t.wrapV
		}
		used[t.name] = true
		return t
	}
	s.base, err = r.picture(take(baseMapNames))
	if err != nil {
		return err
	}
	s.opacity, err = r.picture(take(opacityMapNames))
	if err != nil {
		return err
	}
	m, metallicMap, roughnessMap := s.material, metallicMapNames, roughnessMapNames
	if r.fromBlender {
		metallicMap, roughnessMap = blenderMetallicMapNames, blenderRoughnessMapNames
	}
	s.normal, s.emissive, s.occlusion = take(normalMapNames), take(emissiveMapNames), take(ambientMapNames)
	s.painted = s.textured
	s.metallic, s.roughness = take(metallicMap), take(roughnessMap)
	if s.emissive != nil { // A texture takes its colour's place.
		m.Emissive = clampColor(ones.Mul(r.properties(s.object).number("EmissiveFactor", 1)))
	}
	unused := slices.DeleteFunc(properties, func(property string) bool { return used[textures[property].name] })
	if len(unused) > 0 {
		r.warnOnWriting("%s: the textures of %.200s are left out", r.describe(s.object), strings.Join(unused, ", "))
	}
	return nil
}
