package forward

import (
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

const layerCount = 4

// layers sort blended surfaces by depth peeling. The host cannot sort them: one draw has many
// characters, and only the GPU has their triangles. So a pass for each layer finds the depth
// of each pixel's next blended surface, and the picture then draws the layers from the back.
// The last takes all that is behind it too.
type layers struct {
	layout        driver.Layout
	width, height int
	depths        [2]texture // Of the even layers and the odd, since a pass cannot read the texture that it draws.
	targets       [layerCount]driver.TextureView
	peels, draws  [layerCount]binding
}

// fit makes the layers suit a picture.
func (l *layers) fit(device driver.Graphics, width, height int) (err error) {
	if width == l.width && height == l.height {
		return nil
	}
	l.release()
	for i := range l.depths {
		if l.depths[i], err = newTexture(device, driver.TextureSpec{
			Width: width, Height: height, Layers: layerCount / 2, Format: driver.FormatDepth32, Usage: driver.TextureAttachment | driver.TextureSampled,
		}); err != nil {
			return err
		}
	}
	for i := range layerCount {
		if l.targets[i], err = device.NewTextureView(l.depths[i%2].Texture, i/2); err != nil {
			return err
		}
		numbers, other := frame.Cast[byte]([]int32{int32(i), layerCount - 1, 0, 0}), driver.Binding{View: l.depths[1-i%2].view}
		if l.peels[i], err = newBinding(device, l.layout, numbers, other, other); err != nil {
			return err
		}
		if l.draws[i], err = newBinding(device, l.layout, numbers, driver.Binding{View: l.depths[0].view}, driver.Binding{View: l.depths[1].view}); err != nil {
			return err
		}
	}
	l.width, l.height = width, height
	return nil
}

// release keeps the layout.
func (l *layers) release() {
	for i, target := range l.targets {
		l.peels[i].release()
		l.draws[i].release()
		if target != nil {
			target.Release()
		}
	}
	for i := range l.depths {
		l.depths[i].release()
	}
	*l = layers{layout: l.layout}
}
