package main

import (
	"bytes"
	"image"
	"image/png"
	"os"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
)

// A row of this picture is a multiple of 256 bytes, as a copy from a texture needs.
var pictureSize = image.Pt(960, 540)

func playOffScreen(path string) {
	instance := newInstance()
	defer instance.Release()
	g := newGame(instance, nil)
	defer g.close()
	for range 2 * 60 {
		g.world.update(g.world.towardsStranger(), 1.0/60)
	}
	var file bytes.Buffer
	check(png.Encode(&file, g.picture()))
	check(os.WriteFile(path, file.Bytes(), 0o666))
}

// picture draws the last frame into a texture, and reads that back.
func (g *game) picture() *image.RGBA {
	const format = webgpu.TextureFormat_RGBA8UnormSrgb
	texture := newTarget(g.device, pictureSize, format, webgpu.TextureUsage_CopySrc)
	defer texture.Release()
	view := must(texture.CreateView(nil))
	defer view.Release()
	p := newPainter(g.gpu, format)
	defer p.close()
	p.draw(view, pictureSize)

	picture := image.NewRGBA(image.Rectangle{Max: pictureSize})
	buffer := must(g.device.CreateBuffer(&webgpu.BufferDescriptor{
		Size: uint64(len(picture.Pix)), Usage: webgpu.BufferUsage_CopyDst | webgpu.BufferUsage_CopySrc,
	}))
	defer buffer.Release()
	check(g.gpu.Submit(func(encoder *webgpu.CommandEncoder) error {
		layout := webgpu.TextureDataLayout{BytesPerRow: uint32(picture.Stride), RowsPerImage: uint32(pictureSize.Y)}
		return encoder.CopyTextureToBuffer(texture.AsImageCopy(), &webgpu.ImageCopyBuffer{Buffer: buffer, Layout: layout}, new(extent(pictureSize)))
	}))
	picture.Pix = must(g.gpu.ReadBuffer(buffer, 0, len(picture.Pix)))
	return picture
}
