package skeleton

import (
	"errors"
	"fmt"
	"image"
)

// mostPixels is 4 GiB of RGBA, past any device's limit. An image.Uniform claims far more.
const mostPixels = 1 << 30

func (m *Material) validate() error {
	switch {
	case m == nil:
		return nil
	case !finite(m.Color[:]...) || !finite(m.AlphaCutoff):
		return errors.New("its colour or alpha cutoff is not finite")
	case m.Alpha > AlphaBlend:
		return fmt.Errorf("there is no alpha mode %d", m.Alpha)
	case m.Texture == nil:
		return nil
	case m.Texture.WrapU > WrapMirror || m.Texture.WrapV > WrapMirror:
		return fmt.Errorf("its texture has the wrap modes %d and %d, and the last is %d", m.Texture.WrapU, m.Texture.WrapV, WrapMirror)
	case m.Texture.Image == nil:
		return nil
	}
	return validateImage(m.Texture.Image)
}

// validateImage reads the last pixel, since any type may be an image, and only
// trying tells of a nil pointer or of pixels that are missing.
func validateImage(picture image.Image) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its texture's %T cannot be read: %v", picture, cause)
		}
	}()
	bounds := picture.Bounds()
	if bounds.Empty() {
		return nil
	}
	if width, height := bounds.Dx(), bounds.Dy(); width < 0 || height < 0 || float64(width)*float64(height) > mostPixels {
		return fmt.Errorf("its texture's %T covers %v, and the limit is %d pixels; for one colour, use Color", picture, bounds, mostPixels)
	}
	picture.At(bounds.Max.X-1, bounds.Max.Y-1).RGBA()
	return nil
}
