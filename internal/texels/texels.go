// Package texels reads the image of a texture for a renderer.
package texels

import (
	"image"
	"image/color"
)

// Of returns an image with straight alpha, or with none. Package draw would premultiply, which turns clear texels black.
func Of(source image.Image, opaque bool) *image.NRGBA {
	bounds := source.Bounds()
	result := image.NewNRGBA(image.Rectangle{Max: bounds.Size()})
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			c := straight(source, bounds.Min.X+x, bounds.Min.Y+y)
			if opaque {
				c.A = 0xff
			}
			result.SetNRGBA(x, y, c)
		}
	}
	return result
}

func straight(source image.Image, x, y int) color.NRGBA {
	switch source := source.(type) {
	case *image.NRGBA:
		return source.NRGBAAt(x, y)
	case *image.NRGBA64:
		c := source.NRGBA64At(x, y)
		return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: uint8(c.A >> 8)}
	case *image.NYCbCrA:
		c := source.NYCbCrAAt(x, y)
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return color.NRGBA{R: r, G: g, B: b, A: c.A}
	case *image.Paletted: // Its entries may be straight already.
	case image.RGBA64Image: // Unlike At, this allocates nothing.
		if c := source.RGBA64At(x, y); c.A == 0xffff {
			return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: 0xff}
		}
	}
	return color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA)
}
