// Package picture decodes the images of a model's textures, within its limits.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"github.com/sinew/sinew/asset/internal/intake"
)

// A Format is a kind of image file.
type Format struct {
	name   string
	is     func(data []byte) bool
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
}

// The formats are listed here, and not looked up in package image, so that a game's other decoders never see a model's bytes.
var (
	// Web are those that glTF allows.
	Web = []Format{
		{"PNG", startsWith("\x89PNG"), png.DecodeConfig, png.Decode},
		{"JPEG", startsWith("\xff\xd8"), jpeg.DecodeConfig, jpeg.Decode},
		{"WebP", startsWith("RIFF"), webp.DecodeConfig, decodeWebP},
	}
	// All are those that an artist's tools may name. TGA is last, since it has no magic.
	All = slices.Concat(Web, []Format{
		{"BMP", startsWith("BM"), bmp.DecodeConfig, bmp.Decode},
		{"TIFF", startsWith("II*\x00", "MM\x00*"), tiff.DecodeConfig, tiff.Decode},
		{"TGA", isTGA, decodeTGAConfig, decodeTGA},
	})
)

func startsWith(magics ...string) func([]byte) bool {
	return func(data []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) })
	}
}

// A Picture is an image file that is within the limits. It is decoded once the rest of the model has proved sound.
type Picture struct {
	Data  []byte
	Image image.Image // Set by [Decode], unless Err is.
	Err   error       // Why there is no image.

	format Format
}

// Admit finds a file's format, and holds its size to the limits. Only a limit is an error,
// since a model can do without a texture. Any other fault, readErr among them, becomes the picture's Err.
func Admit(load *intake.Load, data []byte, readErr error, formats []Format) (*Picture, error) {
	p := &Picture{Data: data, Err: readErr}
	if p.Err == nil {
		p.Err = p.admit(load, formats)
	}
	if errors.Is(p.Err, intake.ErrLimit) {
		return nil, p.Err
	}
	return p, nil
}

func (p *Picture) admit(load *intake.Load, formats []Format) error {
	found := slices.IndexFunc(formats, func(f Format) bool { return f.is(p.Data) })
	if found < 0 {
		var names []string
		for _, format := range formats {
			names = append(names, format.name)
		}
		return fmt.Errorf("it is not %s or %s", strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
	}
	p.format = formats[found]
	if err := load.Reserve(len(p.Data), 1); err != nil { // Many images may name the same bytes.
		return err
	}
	config, err := p.format.config(bytes.NewReader(p.Data))
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	if config.Width <= 0 || config.Height <= 0 {
		return errors.New("it has no pixels")
	}
	if err := intake.Within(max(config.Width, config.Height), load.Limits.ImageSize, "pixels on a side", "ImageSize"); err != nil {
		return err
	}
	pixelSize := 4
	if config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model {
		pixelSize = 8
	}
	return load.Reserve(config.Height, config.Width*pixelSize)
}

// Portable reports whether the file can go into any glTF as it is.
func (p *Picture) Portable() bool { return p.format.name == "PNG" || p.format.name == "JPEG" }

// Decode decodes some pictures in parallel.
func Decode(pictures ...*Picture) {
	var group sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, p := range pictures {
		if p.Err == nil {
			turns <- struct{}{}
			group.Go(func() {
				p.decode()
				<-turns
			})
		}
	}
	group.Wait()
}

func (p *Picture) decode() {
	decoded, err := p.format.decode(bytes.NewReader(p.Data))
	if err != nil {
		p.Err = fmt.Errorf("it is damaged: %w", err)
		return
	}
	p.Image = decoded
}
