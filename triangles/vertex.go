package triangles

import (
	_ "embed"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A Vertex is ebiten.Vertex, or any struct with the same fields:
//
//   - DstX and DstY are in pixels, within [Scene].Screen.
//   - SrcX and SrcY are in the pixels of the batch's image, and may lie outside it.
//   - The colour is lit, in sRGB with straight alpha, and multiplies the image's.
//   - Custom0, Custom1 and Custom2 are SrcX/w, SrcY/w and 1/w, from which a shader gets the place in the image with perspective.
//   - Custom3 tells [Kage] how to read the image. A later release may change its meaning.
type Vertex interface {
	~struct {
		DstX, DstY, SrcX, SrcY             float32
		ColorR, ColorG, ColorB, ColorA     float32
		Custom0, Custom1, Custom2, Custom3 float32
	}
}

// A point is a [Vertex] before it has the engine's type.
type point struct {
	DstX, DstY, SrcX, SrcY             float32
	ColorR, ColorG, ColorB, ColorA     float32
	Custom0, Custom1, Custom2, Custom3 float32
}

//go:embed shader.kage
var kage string

// Kage returns the source of a shader, for ebiten.NewShader. It takes a batch's image as its first, and has no uniforms.
// It gives textures their perspective, wrap modes and filter, and cuts masked materials out. DrawTriangles32 does none of that.
func Kage() []byte { return []byte(kage) }

// sampling packs how a material's texture is read into a whole number, which shader.kage takes apart.
func sampling(m *skeleton.Material) float32 {
	var code int
	if t := m.Texture; t != nil {
		code = int(t.WrapU) + 4*int(t.WrapV)
		if t.Nearest {
			code += 16
		}
	}
	if isMasked(m) {
		code += 32 * int(math.Ceil(255*float64(mgl32.Clamp(m.AlphaCutoff, 0, 2))))
	}
	return float32(code)
}

func isMasked(m *skeleton.Material) bool { return m.Alpha == skeleton.AlphaMask && m.AlphaCutoff > 0 }
