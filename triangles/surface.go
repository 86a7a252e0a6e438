package triangles

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A surface is one primitive of one character.
type surface struct {
	source   *skeleton.Primitive
	vertices []sinew.Vertex
	entries  []int // In the palette, for each joint of its skin.
	skinned  bool

	material *skeleton.Material
	texture  *skeleton.Texture
	opaque   bool
	glow     posemath.Vec3
	sampling float32
	image    uint32
	size     mgl32.Vec2 // Of the image.
}

var plain = &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}}

func newSurface(source *skeleton.Primitive, vertices []sinew.Vertex, entries []int, skinned bool) surface {
	m := source.Material
	if m == nil {
		m = plain
	}
	s := surface{
		source: source, vertices: vertices, entries: entries, skinned: skinned,
		material: m, texture: m.Texture, opaque: m.Alpha != skeleton.AlphaBlend && !isMasked(m), sampling: sampling(m),
	}
	if s.texture == nil || s.texture.Image == nil || s.texture.Image.Bounds().Empty() {
		s.texture = white
		if m.EmissiveMap.Texture == nil { // A vertex can only multiply a texture, so only a plain surface glows.
			s.glow = posemath.FromVec3(m.Emissive)
		}
	}
	return s
}

// entryOf returns the palette entry that says whether a vertex is mirrored: that of its first joint with weight, as on the GPU.
func (s *surface) entryOf(vertex uint32) int {
	if !s.skinned {
		return s.entries[0]
	}
	first := int(vertex) * s.source.Influences
	for i, weight := range s.source.Weights[first:][:s.source.Influences] {
		if weight > 0 {
			return s.entries[s.source.Joints[first+i]]
		}
	}
	return s.entries[s.source.Joints[first]]
}

// texelOf returns a vertex's place in the image.
func (s *surface) texelOf(vertex uint32) (x, y float32) {
	switch {
	case s.texture == white:
		return s.size[0] / 2, s.size[1] / 2
	case len(s.source.UVs) == 0:
		return 0, 0
	}
	uv := &s.source.UVs[vertex]
	return uv[0] * s.size[0], uv[1] * s.size[1]
}

// colorOf returns a vertex's colour times the material's, in linear RGBA.
func (s *surface) colorOf(vertex uint32) (r, g, b, a float32) {
	m := &s.material.Color
	r, g, b, a = m[0], m[1], m[2], m[3]
	if len(s.source.Colors) > 0 && s.material.Shading != skeleton.ShadingToon {
		c := &s.source.Colors[vertex]
		r, g, b, a = r*c[0], g*c[1], b*c[2], a*c[3]
	}
	if s.opaque {
		return r, g, b, 1
	}
	return r, g, b, mgl32.Clamp(a, 0, 1)
}
