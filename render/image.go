package render

import (
	"fmt"
	"image"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
)

// Image draws a picture off screen, and waits for it. It needs no display.
func (r *Renderer) Image(scene *Scene, width, height int) (*image.RGBA, error) {
	stride := (4*width + webgpu.CopyBytesPerRowAlignment - 1) &^ (webgpu.CopyBytesPerRowAlignment - 1)
	pixels, err := r.drawToBuffer(scene, width, height, stride)
	if err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	data, err := r.gpu.ReadBuffer(pixels, 0, stride*height)
	r.gpu.Lock()
	pixels.Release()
	r.gpu.Unlock()
	if err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		copy(picture.Pix[y*picture.Stride:][:picture.Stride], data[y*stride:])
	}
	return picture, nil
}

func (r *Renderer) drawToBuffer(scene *Scene, width, height, stride int) (*webgpu.Buffer, error) {
	r.gpu.Lock()
	defer r.gpu.Unlock()
	if err := r.check(scene, width, height); err != nil {
		return nil, err
	}
	const format = webgpu.TextureFormat_RGBA8Unorm
	t, err := newTexture(r.device, width, height, webgpu.TextureDescriptor{Format: format, Usage: webgpu.TextureUsage_RenderAttachment | webgpu.TextureUsage_CopySrc})
	if err != nil {
		return nil, err
	}
	defer t.release()
	pixels, err := r.device.CreateBuffer(&webgpu.BufferDescriptor{Size: uint64(stride * height), Usage: webgpu.BufferUsage_CopyDst | webgpu.BufferUsage_CopySrc})
	if err != nil {
		return nil, err
	}
	if err := r.gpu.Submit(func(encoder *webgpu.CommandEncoder) error {
		if err := r.record(encoder, scene, Target{t.view, format, width, height}); err != nil {
			return err
		}
		return encoder.CopyTextureToBuffer(t.AsImageCopy(),
			&webgpu.ImageCopyBuffer{Buffer: pixels, Layout: webgpu.TextureDataLayout{BytesPerRow: uint32(stride), RowsPerImage: uint32(height)}},
			&webgpu.Extent3D{Width: uint32(width), Height: uint32(height), DepthOrArrayLayers: 1})
	}); err != nil {
		pixels.Release()
		return nil, err
	}
	return pixels, nil
}
