package picture

import (
	"image"
	"io"

	"golang.org/x/image/webp"
)

// decodeWebP widens lossy WebP's video range to the full range that image.YCbCr assumes, without which colours are washed out.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	lossy, _ := decoded.(*image.YCbCr)
	if translucent, ok := decoded.(*image.NYCbCrA); ok {
		lossy = &translucent.YCbCr
	}
	if lossy != nil {
		widen(lossy.Y, 16, 0, 219)
		widen(lossy.Cb, 128, 128, 224)
		widen(lossy.Cr, 128, 128, 224)
	}
	return decoded, err
}

// widen moves the level from to the level to, and stretches a span of levels about it to 255.
func widen(plane []uint8, from, to, span float64) {
	var levels [256]uint8
	for level := range levels {
		levels[level] = uint8(min(max((float64(level)-from)*255/span+to+0.5, 0), 255))
	}
	for i, level := range plane {
		plane[i] = levels[level]
	}
}
