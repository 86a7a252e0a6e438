package gltf

import (
	"math"
	"strings"

	"github.com/sinew/sinew/skeleton"
)

// A material0 is a Unity material, as VRM 0.x stores it beside each of glTF's.
type material0 struct {
	Shader          string
	FloatProperties struct {
		Shift float32  `json:"_ShadeShift"`
		Toony *float32 `json:"_ShadeToony"`
	}
	VectorProperties struct {
		Color []float32 `json:"_Color"`
		Shade []float32 `json:"_ShadeColor"`
	}
	TextureProperties struct {
		Shade ref `json:"_ShadeTexture"`
	}
}

// readMaterials0 comes before the meshes, which read the materials.
func (r *reader) readMaterials0() error {
	var vrm struct{ MaterialProperties []material0 }
	if r.decode(vrm0, "materials", &vrm) {
		r.materials0 = vrm.MaterialProperties
	}
	return nil
}

// readShading0 reads a VRM 0.x's toon or unlit material, and reports whether it is either.
func (r *reader) readShading0(s *surface, index int, base *textureInfo) bool {
	if index >= len(r.materials0) {
		return false
	}
	m, source := s.material, &r.materials0[index]
	if strings.HasPrefix(source.Shader, "VRM/Unlit") {
		m.Shading = skeleton.ShadingUnlit
		return true
	}
	if source.Shader != "VRM/MToon" {
		return false
	}
	m.Shading = skeleton.ShadingToon
	// Early exporters left glTF's own factor in sRGB, so it would not go with the shade.
	decodeSRGB(m.Color[:3], source.VectorProperties.Color)
	decodeSRGB(m.Toon.Shade[:], []float32{0.97, 0.81, 0.86}) // The shader's default.
	decodeSRGB(m.Toon.Shade[:], source.VectorProperties.Shade)

	// In 0.x the shade gives way between these two cosines.
	start := min(max(source.FloatProperties.Shift, -1), 1)
	end := 1 + (start-1)*fraction(valueOr(source.FloatProperties.Toony, 0.9))
	m.Toon.Shift, m.Toon.Sharpness = -(start+end)/2, 1-(end-start)/2

	var shade mapInfo
	if base != nil { // All textures are read where the base colour's is.
		shade.textureInfo = *base
	}
	shade.Index = source.TextureProperties.Shade
	s.use("shade", &shade, &m.Toon.ShadeMap)
	return true
}

// decodeSRGB fills as much of dst as there are codes for.
func decodeSRGB(dst, codes []float32) {
	for c, code := range codes[:min(len(codes), len(dst))] {
		code = fraction(code)
		dst[c] = code / 12.92
		if code > 0.04045 {
			dst[c] = float32(math.Pow((float64(code)+0.055)/1.055, 2.4))
		}
	}
}
