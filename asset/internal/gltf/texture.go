package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/image/webp"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// A picture is an image that is within the limits, and is decoded once the rest of the file has proved sound.
type picture struct {
	data     []byte
	decode   func(io.Reader) (image.Image, error)
	textures []*skeleton.Texture
	err      error
}

// imageFormats are listed here, and not looked up in package image, so that a game's other decoders never see a model's bytes.
var imageFormats = []struct {
	magic  string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
}{
	{"\x89PNG", png.DecodeConfig, png.Decode},
	{"\xff\xd8", jpeg.DecodeConfig, jpeg.Decode},
	{"RIFF", webp.DecodeConfig, decodeWebP},
}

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

const nearestFilter = 9728

var wraps = map[natural]skeleton.Wrap{33071: skeleton.WrapClamp, 33648: skeleton.WrapMirror}

func (r *reader) readTexture(_ int, source *texture) (*skeleton.Texture, error) {
	at := cmp.Or(source.Source, source.Extensions.WebP.Source)
	if !at.set() {
		return nil, errors.New("it has no PNG, JPEG or WebP image")
	}
	p, err := once(r.pictures, r.doc.Images, at, "image", r.readPicture)
	if err != nil {
		return nil, err
	}
	t := &skeleton.Texture{}
	if sampler, err := item(r.doc.Samplers, source.Sampler, "sampler"); err == nil {
		t.WrapU, t.WrapV, t.Nearest = wraps[sampler.WrapS], wraps[sampler.WrapT], sampler.MagFilter == nearestFilter
	}
	p.textures = append(p.textures, t)
	return t, nil
}

func (r *reader) readPicture(_ int, source *imageEntry) (*picture, error) {
	p := &picture{}
	if source.BufferView.set() || source.URI == "" {
		p.data, _, p.err = r.view(source.BufferView)
	} else {
		p.data, p.err = r.ReadURI(source.URI)
	}
	if p.err == nil {
		p.err = r.admit(p)
	}
	if errors.Is(p.err, intake.ErrLimit) {
		return nil, p.err
	}
	return p, nil
}

// admit finds a picture's format, and holds its size to the limits.
func (r *reader) admit(p *picture) error {
	for _, format := range imageFormats {
		if !bytes.HasPrefix(p.data, []byte(format.magic)) {
			continue
		}
		if err := r.Reserve(len(p.data), 1); err != nil { // Many images may name the same bytes.
			return err
		}
		config, err := format.config(bytes.NewReader(p.data))
		if err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
		if config.Width == 0 || config.Height == 0 {
			return errors.New("it has no pixels")
		}
		if err := intake.Within(max(config.Width, config.Height), r.Limits.ImageSize, "pixels on a side", "ImageSize"); err != nil {
			return err
		}
		pixelSize := 4
		if config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model {
			pixelSize = 8
		}
		p.decode = format.decode
		return r.Reserve(config.Height, config.Width*pixelSize)
	}
	return errors.New("it is not PNG, JPEG or WebP")
}

// decodePictures gives each texture its image, and takes from the materials those that have none.
func (r *reader) decodePictures() {
	var group sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, p := range r.pictures {
		if p.err == nil {
			turns <- struct{}{}
			group.Go(func() {
				p.decodeImage()
				<-turns
			})
		}
	}
	group.Wait()
	for _, index := range slices.Sorted(maps.Keys(r.pictures)) {
		if err := r.pictures[index].err; err != nil {
			r.Warnf("image %d: %v; its materials have no texture", index, err)
		}
	}
	for _, s := range r.materials {
		if s.material.Texture != nil && s.material.Texture.Image == nil {
			s.material.Texture = nil
		}
	}
}

func (p *picture) decodeImage() {
	decoded, err := p.decode(bytes.NewReader(p.data))
	if err != nil {
		p.err = fmt.Errorf("it is damaged: %w", err)
		return
	}
	for _, t := range p.textures {
		t.Image = decoded
	}
}

// keepTextures notes the materials' textures in the source, so that a writer can tell a change without decoding them again.
func (r *reader) keepTextures() {
	r.source.textures = map[int]skeleton.Texture{}
	for index, s := range r.materials {
		if s.material.Texture != nil {
			r.source.textures[index] = *s.material.Texture
		}
	}
}

// restoreTextures stands in for decodePictures, where a source is read a second time.
func (r *reader) restoreTextures() {
	for index, s := range r.materials {
		s.material.Texture = nil
		if kept, ok := r.source.textures[index]; ok {
			s.material.Texture = &kept
		}
	}
}
