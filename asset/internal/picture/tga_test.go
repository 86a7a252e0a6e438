package picture

import (
	"bytes"
	"image"
	"slices"
	"testing"
)

// tga returns a file of 2 by 2 pixels.
func tga(kind, bits, descriptor byte, pixels ...byte) []byte {
	return append([]byte{0: 1, 2: kind, 12: 2, 14: 2, 16: bits, 17: descriptor, 18: 'i'}, pixels...)
}

func TestTGA(t *testing.T) {
	red, green, blue, grey := []byte{255, 0, 0, 255}, []byte{0, 255, 0, 255}, []byte{0, 0, 255, 255}, []byte{9, 9, 9, 255}
	paletted := tga(tgaPaletted, 8, tgaTopDown, 0, 0, 255, 255, 0, 0, 5, 6, 6, 5)
	paletted[1], paletted[3], paletted[5], paletted[7] = 1, 5, 2, 24
	for name, c := range map[string]struct{ file, want []byte }{
		"from the bottom up": {tga(tgaColor, 24, 0, 0, 0, 255, 0, 255, 0, 255, 0, 0, 9, 9, 9), slices.Concat(blue, grey, red, green)},
		"from the right":     {tga(tgaColor, 16, tgaTopDown|tgaRightToLeft, 0, 0x7c, 0xe0, 3, 31, 0, 31, 0), slices.Concat(green, red, blue, blue)},
		"a run across rows":  {tga(tgaColor|tgaRunLength, 32, tgaTopDown|8, 0x82, 0, 0, 255, 255, 0, 1, 2, 3, 4), slices.Concat(red, red, red, []byte{3, 2, 1, 4})},
		"an unused alpha":    {tga(tgaColor|tgaRunLength, 32, 0, 0x83, 255, 0, 0, 0), bytes.Repeat(blue, 4)},
		"grey":               {tga(tgaGrey, 8, 0, 9, 9, 9, 9), bytes.Repeat(grey, 4)},
		"paletted":           {paletted, slices.Concat(red, blue, blue, red)},
	} {
		decoded, err := decodeTGA(bytes.NewReader(c.file))
		if err != nil || !isTGA(c.file) {
			t.Fatalf("%s: %v", name, err)
		}
		if got := decoded.(*image.NRGBA).Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		for size := range len(c.file) {
			if _, err := decodeTGA(bytes.NewReader(c.file[:size])); err == nil {
				t.Errorf("%s: %d bytes were enough", name, size)
			}
		}
	}
}
