package picture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
	"slices"
)

type tgaHeader struct {
	IDLength, HasPalette, Type uint8
	PaletteStart, PaletteSize  uint16
	PaletteBits                uint8
	Left, Bottom               uint16
	Width, Height              uint16
	Bits, Descriptor           uint8
}

// The types of image, and the flag that goes with any of them.
const (
	tgaPaletted  = 1
	tgaColor     = 2
	tgaGrey      = 3
	tgaRunLength = 8
)

// The fields of the descriptor.
const (
	tgaAlphaBits   = 0x0f
	tgaRightToLeft = 0x10
	tgaTopDown     = 0x20
)

func (h *tgaHeader) kind() uint8 { return h.Type &^ tgaRunLength }

func readTGAHeader(r io.Reader) (h tgaHeader, err error) {
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return h, err
	}
	isColor := func(bits uint8) bool { return slices.Contains([]uint8{15, 16, 24, 32}, bits) }
	switch small := h.Bits == 8 || h.Bits == 16; {
	case h.HasPalette > 1, h.HasPalette == 1 && !isColor(h.PaletteBits):
	case h.kind() == tgaPaletted && small && h.HasPalette == 1, h.kind() == tgaColor && isColor(h.Bits), h.kind() == tgaGrey && small:
		return h, nil
	}
	return h, errors.New("it has no TGA header")
}

func isTGA(data []byte) bool {
	_, err := readTGAHeader(bytes.NewReader(data))
	return err == nil
}

func decodeTGAConfig(r io.Reader) (image.Config, error) {
	h, err := readTGAHeader(r)
	return image.Config{ColorModel: color.NRGBAModel, Width: int(h.Width), Height: int(h.Height)}, err
}

func decodeTGA(source io.Reader) (image.Image, error) {
	r := bufio.NewReader(source)
	h, err := readTGAHeader(r)
	if err != nil {
		return nil, err
	}
	entrySize := int(h.PaletteBits+7) / 8
	palette := make([]byte, int(h.IDLength)+int(h.HasPalette)*int(h.PaletteSize)*entrySize)
	if _, err := io.ReadFull(r, palette); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	palette = palette[h.IDLength:]

	width, height, size := int(h.Width), int(h.Height), int(h.Bits+7)/8
	stored := make([]byte, width*height*size)
	if h.Type&tgaRunLength != 0 {
		err = expandRuns(stored, r, size)
	} else {
		_, err = io.ReadFull(r, stored)
	}
	if err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	decoded := image.NewNRGBA(image.Rect(0, 0, width, height))
	anyAlpha := false
	for row := range height {
		for column := range width {
			c, err := h.color(stored[(row*width+column)*size:][:size], palette)
			if err != nil {
				return nil, err
			}
			x, y := column, height-1-row
			if h.Descriptor&tgaRightToLeft != 0 {
				x = width - 1 - column
			}
			if h.Descriptor&tgaTopDown != 0 {
				y = row
			}
			decoded.SetNRGBA(x, y, c)
			anyAlpha = anyAlpha || c.A != 0
		}
	}
	for i := 3; !anyAlpha && i < len(decoded.Pix); i += 4 { // Many programs leave a fourth byte that they do not use at 0.
		decoded.Pix[i] = 0xff
	}
	return decoded, nil
}

// expandRuns fills dst from packets, each of which repeats one pixel or lists several. A packet may cross rows.
func expandRuns(dst []byte, r *bufio.Reader, pixelSize int) error {
	for len(dst) > 0 {
		head, err := r.ReadByte()
		if err != nil {
			return err
		}
		packet := dst[:min(len(dst), (int(head&0x7f)+1)*pixelSize)]
		listed := len(packet)
		if head&0x80 != 0 {
			listed = pixelSize
		}
		if _, err := io.ReadFull(r, packet[:listed]); err != nil {
			return err
		}
		for listed < len(packet) {
			listed += copy(packet[listed:], packet[:listed])
		}
		dst = dst[len(packet):]
	}
	return nil
}

func (h *tgaHeader) color(pixel, palette []byte) (color.NRGBA, error) {
	switch h.kind() {
	case tgaGrey:
		c := color.NRGBA{pixel[0], pixel[0], pixel[0], 0xff}
		if len(pixel) == 2 {
			c.A = pixel[1]
		}
		return c, nil
	case tgaPaletted:
		index, size := int(pixel[0])-int(h.PaletteStart), int(h.PaletteBits+7)/8
		if len(pixel) == 2 {
			index += int(pixel[1]) << 8
		}
		if index < 0 || index >= int(h.PaletteSize) {
			return color.NRGBA{}, errors.New("a pixel is outside the palette")
		}
		pixel = palette[index*size:][:size]
	}
	switch len(pixel) {
	case 2:
		bits := binary.LittleEndian.Uint16(pixel)
		level := func(shift int) uint8 { return uint8((bits >> shift & 31) * 255 / 31) }
		c := color.NRGBA{level(10), level(5), level(0), 0xff}
		if h.Descriptor&tgaAlphaBits != 0 && bits>>15 == 0 {
			c.A = 0
		}
		return c, nil
	case 3:
		return color.NRGBA{pixel[2], pixel[1], pixel[0], 0xff}, nil
	}
	return color.NRGBA{pixel[2], pixel[1], pixel[0], pixel[3]}, nil
}
