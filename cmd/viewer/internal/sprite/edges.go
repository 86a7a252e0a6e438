package sprite

import (
	"image"
	"image/color"
)

// shrink averages a premultiplied picture into one with straight alpha, so that an edge keeps its colour.
func shrink(to *image.NRGBA, from *image.RGBA) {
	const samples = Oversampling * Oversampling
	for y := range to.Rect.Dy() {
		for x := range to.Rect.Dx() {
			var r, g, b, a int
			for i := range samples {
				c := from.RGBAAt(Oversampling*x+i%Oversampling, Oversampling*y+i/Oversampling)
				r, g, b, a = r+int(c.R), g+int(c.G), b+int(c.B), a+int(c.A)
			}
			if alpha := (a + samples/2) / samples; alpha > 0 {
				straight := func(sum int) uint8 { return uint8(min((0xff*sum+a/2)/a, 0xff)) }
				to.SetNRGBA(to.Rect.Min.X+x, to.Rect.Min.Y+y, color.NRGBA{straight(r), straight(g), straight(b), uint8(alpha)})
			}
		}
	}
}

// bleed gives each clear pixel the colour of its neighbours. A game that filters straight alpha would otherwise draw a dark fringe.
func bleed(picture *image.NRGBA) {
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if picture.NRGBAAt(x, y).A > 0 {
				continue
			}
			var r, g, b, weight int
			for i := range 9 {
				c := picture.NRGBAAt(x+i%3-1, y+i/3-1)
				a := int(c.A)
				r, g, b, weight = r+a*int(c.R), g+a*int(c.G), b+a*int(c.B), weight+a
			}
			if weight > 0 {
				picture.SetNRGBA(x, y, color.NRGBA{R: uint8(r / weight), G: uint8(g / weight), B: uint8(b / weight)})
			}
		}
	}
}
