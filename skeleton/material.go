package skeleton

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// A Material is a surface's look, in the terms of glTF's metallic-roughness model.
// With only a colour, it is matte.
type Material struct {
	Name        string
	Color       mgl32.Vec4 // Linear RGBA, which multiplies the texture.
	Texture     *Texture   // Optional.
	Alpha       AlphaMode
	AlphaCutoff float32 // For AlphaMask.
	DoubleSided bool

	Shading    Shading
	Metallic   float32    // From 0 to 1.
	Smoothness float32    // From 0 to 1. It is 1 less glTF's roughness.
	Emissive   mgl32.Vec3 // The linear light that it gives off, which may be over 1.

	MetallicRoughnessMap TextureMap // Blue multiplies Metallic, and green the roughness.
	NormalMap            TextureMap // In tangent space: red is to the image's right, and green to its top.
	OcclusionMap         TextureMap // Red is the share of the surroundings' light that arrives.
	EmissiveMap          TextureMap // It multiplies Emissive.

	Toon Toon // For ShadingToon.
}

// A Shading says how light acts on a material.
type Shading uint8

// The kinds of shading.
const (
	ShadingLit   Shading = iota
	ShadingUnlit         // The colour is shown as it is, and no map counts.
	ShadingToon          // VRM's MToon. The metal, smoothness, occlusion and vertex colours do not count.
)

// A Toon is the side of a toon material that is away from the light, in the terms of MToon 1.0.
type Toon struct {
	Shade    mgl32.Vec3 // Linear RGB.
	ShadeMap TextureMap // It multiplies Shade.
	// Shift is added to the cosine of the light's angle. As that sum goes
	// from Sharpness-1 to 1-Sharpness, the shade gives way to the material's colour.
	Shift, Sharpness float32
}

// A TextureMap is a texture other than the base colour's. The zero value is none.
type TextureMap struct {
	Texture *Texture
	// Transform takes a primitive's UVs, as (u, v, 1), to where the map is read. Zero means the identity.
	Transform mgl32.Mat3
	// Strength scales a normal map's red and green, or an occlusion map's effect. 0 means 1.
	Strength float32
}

// An AlphaMode says what a material's alpha does.
type AlphaMode uint8

// The alpha modes of glTF.
const (
	AlphaOpaque AlphaMode = iota // Alpha is ignored.
	AlphaMask                    // What is below the cutoff is not drawn.
	AlphaBlend                   // The surface is see-through.
)

// A Texture is an image and the way to read it. Colours in it are sRGB, and other numbers are linear.
type Texture struct {
	Image        image.Image
	WrapU, WrapV Wrap
	Nearest      bool // Magnify without smoothing.
}

// A Wrap says what lies outside a texture.
type Wrap uint8

// The wrap modes of glTF.
const (
	WrapRepeat Wrap = iota
	WrapClamp
	WrapMirror
)
