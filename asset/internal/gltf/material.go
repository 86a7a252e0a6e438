package gltf

import (
	"errors"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// A surface is a material, and how its primitives find their texture coordinates.
type surface struct {
	material    *skeleton.Material
	place       string // For warnings.
	uvSet       string
	uvTransform mgl32.Mat3
	maps        []mapUse // They are read last.
}

func (s *surface) transformUVs(uvs []mgl32.Vec2) {
	if s.uvTransform == mgl32.Ident3() {
		return
	}
	for v, uv := range uvs {
		uvs[v] = s.uvTransform.Mul3x1(uv.Vec3(1)).Vec2()
	}
}

var alphaModes = map[string]skeleton.AlphaMode{"": skeleton.AlphaOpaque, "OPAQUE": skeleton.AlphaOpaque, "MASK": skeleton.AlphaMask, "BLEND": skeleton.AlphaBlend}

// surface returns a primitive's material. Only a limit is an error, since a model can do without one.
func (r *reader) surface(at ref) (*surface, error) {
	if at.set() {
		s, err := once(r.materials, r.doc.Materials, at, "material", r.readMaterial)
		if err == nil || errors.Is(err, intake.ErrLimit) {
			return s, err
		}
		r.Warnf("%v; plain white is used", err)
	}
	return &surface{uvSet: "TEXCOORD_0", uvTransform: mgl32.Ident3()}, nil
}

func (r *reader) readMaterial(index int, source *material) (*surface, error) {
	place := label("material", index, source.Name)
	m := &skeleton.Material{Name: source.Name, Color: mgl32.Vec4{1, 1, 1, 1}, AlphaCutoff: 0.5, DoubleSided: source.DoubleSided}
	s := &surface{material: m, place: place, uvSet: "TEXCOORD_0", uvTransform: mgl32.Ident3()}
	var known bool
	if m.Alpha, known = alphaModes[source.AlphaMode]; !known {
		r.Warnf("%s: its alpha mode %.20q is unknown, so it is opaque", place, source.AlphaMode)
	}
	if source.AlphaCutoff != nil {
		m.AlphaCutoff = *source.AlphaCutoff
	}
	color, info := source.PBRMetallicRoughness.BaseColorFactor, source.PBRMetallicRoughness.BaseColorTexture
	if glossy := source.Extensions.Glossy; glossy != nil && info == nil {
		color, info = glossy.DiffuseFactor, glossy.DiffuseTexture
	}
	copy(m.Color[:], color)
	r.readFinish(s, index, source, info)
	if info == nil || !info.Index.set() {
		if len(s.maps) > 0 {
			s.uvSet = s.maps[0].info.set()
		}
		return s, nil
	}
	s.uvSet, s.uvTransform = info.set(), info.transform()
	var err error
	if m.Texture, err = once(r.textures, r.doc.Textures, info.Index, "texture", r.readTexture); errors.Is(err, intake.ErrLimit) {
		return nil, err
	} else if err != nil {
		r.Warnf("%s has no texture: %v", place, err)
	}
	return s, nil
}

// set returns the name of the attribute that has a texture's coordinates.
func (info *textureInfo) set() string {
	set := info.TexCoord
	if t := info.Extensions.Transform; t != nil && t.TexCoord != nil {
		set = *t.TexCoord
	}
	return "TEXCOORD_" + strconv.Itoa(int(set))
}

func (info *textureInfo) transform() mgl32.Mat3 {
	t := info.Extensions.Transform
	if t == nil {
		return mgl32.Ident3()
	}
	offset, scale := mgl32.Vec2{}, mgl32.Vec2{1, 1}
	copy(offset[:], t.Offset)
	copy(scale[:], t.Scale)
	return uvTransform(offset, t.Rotation, scale)
}

// uvTransform is KHR_texture_transform's matrix. The angle is anticlockwise in the picture, where V points down.
func uvTransform(offset mgl32.Vec2, angle float32, scale mgl32.Vec2) mgl32.Mat3 {
	return mgl32.Translate2D(offset[0], offset[1]).Mul3(mgl32.HomogRotate2D(-angle)).Mul3(mgl32.Scale2D(scale[0], scale[1]))
}
