package forward

import (
	"fmt"
	"image"

	"github.com/sinew/sinew/gpu/driver"
)

// Image draws a picture off screen, and waits for it. It needs no display.
func (r *Renderer) Image(scene *Scene, width, height int) (*image.RGBA, error) {
	picture, err := r.image(scene, width, height)
	if err != nil {
		return nil, fmt.Errorf("forward: %w", err)
	}
	return picture, nil
}

func (r *Renderer) image(scene *Scene, width, height int) (*image.RGBA, error) {
	r.gpu.Lock()
	defer r.gpu.Unlock()
	if err := r.check(scene, width, height); err != nil {
		return nil, err
	}
	t, err := newTexture(r.device, driver.TextureSpec{Width: width, Height: height, Format: driver.FormatRGBA8, Usage: driver.TextureAttachment | driver.TextureCopySource})
	if err != nil {
		return nil, err
	}
	defer t.release()
	if err := r.draw(scene, driver.Target{View: t.view, Format: driver.FormatRGBA8, Width: width, Height: height}); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	return picture, r.device.ReadTexture(t.Texture, width, height, picture.Pix)
}
