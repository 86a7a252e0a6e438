package fbx

import (
	"image"
	"image/color"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// A cutout is a base colour with an opacity map in its alpha, where glTF wants it.
type cutout struct {
	picture *picture.Picture
	mode    skeleton.AlphaMode
}

// finishSurfaces decodes the pictures, and gives the materials their textures.
func (r *reader) finishSurfaces() error {
	for _, s := range r.surfaces {
		r.admitMaps(s)
	}
	picture.Decode(slices.Collect(maps.Values(r.pictures))...)
	cutouts := map[[2]*picture.Picture]cutout{}
	for _, s := range r.surfaces {
		base, opacity, m := r.usable(s, s.base, "base colour"), s.opacity, s.material
		if opacity == s.base {
			opacity = base
		} else {
			opacity = r.usable(s, opacity, "opacity")
		}
		// A texture takes its colour's place. 3ds Max leaves that black, which is no stand-in for a missing one.
		if base != nil || s.base != nil && m.Color.Vec3() == (mgl32.Vec3{}) {
			m.Color[0], m.Color[1], m.Color[2] = 1, 1, 1
		}
		if s.opacity != nil { // And likewise its opacity's, which is then often 0.
			m.Color[3], m.Alpha = 1, skeleton.AlphaOpaque
		}
		if opacity != nil {
			pair := [2]*picture.Picture{base, opacity}
			if _, done := cutouts[pair]; !done {
				made, err := r.newCutout(base, opacity)
				if err != nil {
					return r.check(s.object, err)
				}
				cutouts[pair] = made
			}
			base, m.Alpha = cutouts[pair].picture, cutouts[pair].mode
		}
		if base != nil {
			m.Texture = r.textureOf(base, s.wrapU, s.wrapV)
		}
	}
	for _, s := range r.surfaces {
		r.finishMaps(s)
	}
	return nil
}

func (r *reader) usable(s *surface, p *picture.Picture, role string) *picture.Picture {
	if p != nil && p.Err != nil {
		r.Warnf("%s has no %s texture: %v", r.describe(s.object), role, p.Err)
		return nil
	}
	return p
}

// newCutout takes opacity from a picture's alpha or, if that says nothing and the picture is not the base too, from its brightness.
// Base may be nil.
func (r *reader) newCutout(base, opacity *picture.Picture) (cutout, error) {
	size := opacity.Image.Bounds().Size()
	if base != nil {
		size = base.Image.Bounds().Size()
	}
	opaque, _ := opacity.Image.(interface{ Opaque() bool })
	hasAlpha := opaque == nil || !opaque.Opaque()
	if base == opacity && !hasAlpha {
		return cutout{base, skeleton.AlphaOpaque}, nil
	}
	if err := r.Reserve(size.Y, 4*size.X); err != nil {
		return cutout{}, err
	}
	merged := image.NewNRGBA(image.Rectangle{Max: size})
	var clear, partial int
	for y := range size.Y {
		for x := range size.X {
			c := color.NRGBA{0xff, 0xff, 0xff, 0xff}
			if base != nil {
				c = texel(base.Image, x, y, size)
			}
			mask := texel(opacity.Image, x, y, size)
			c.A = mask.A
			if !hasAlpha {
				c.A = uint8((int(mask.R) + int(mask.G) + int(mask.B)) / 3)
			}
			merged.SetNRGBA(x, y, c)
			if c.A < 0x10 {
				clear++
			} else if c.A < 0xf0 {
				partial++
			}
		}
	}
	made := cutout{&picture.Picture{Image: merged}, skeleton.AlphaBlend}
	if base == opacity || clear+partial == 0 {
		made.picture = base
	}
	// Blending needs sorting, so it is kept for what is more than the soft edges of a shape.
	if clear+partial == 0 {
		made.mode = skeleton.AlphaOpaque
	} else if solid := size.X*size.Y - clear - partial; clear > 0 && 4*partial < solid {
		made.mode = skeleton.AlphaMask
	}
	return made, nil
}

// texel reads an image as if it had another size.
func texel(source image.Image, x, y int, size image.Point) color.NRGBA {
	bounds := source.Bounds()
	x, y = bounds.Min.X+x*bounds.Dx()/size.X, bounds.Min.Y+y*bounds.Dy()/size.Y
	if direct, ok := source.(*image.NRGBA); ok {
		return direct.NRGBAAt(x, y)
	}
	return color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA)
}
