package skeleton

import (
	"cmp"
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
	case m.Shading > ShadingToon:
		return fmt.Errorf("there is no shading %d", m.Shading)
	case !finite(m.Metallic, m.Smoothness) || !finite(m.Emissive[:]...):
		return errors.New("its Metallic, Smoothness or Emissive is not finite")
	case !finite(m.Toon.Shift, m.Toon.Sharpness) || !finite(m.Toon.Shade[:]...):
		return errors.New("its Toon is not finite")
	}
	return cmp.Or(
		m.Texture.validate(),
		m.MetallicRoughnessMap.validate("MetallicRoughnessMap"),
		m.NormalMap.validate("NormalMap"),
		m.OcclusionMap.validate("OcclusionMap"),
		m.EmissiveMap.validate("EmissiveMap"),
		m.Toon.ShadeMap.validate("ShadeMap"),
	)
}

func (m *TextureMap) validate(name string) error {
	if !finite(m.Transform[:]...) || !finite(m.Strength) {
		return fmt.Errorf("%s: its transform or strength is not finite", name)
	}
	if err := m.Texture.validate(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (t *Texture) validate() error {
	switch {
	case t == nil:
		return nil
	case t.WrapU > WrapMirror || t.WrapV > WrapMirror:
		return fmt.Errorf("its texture has the wrap modes %d and %d, and the last is %d", t.WrapU, t.WrapV, WrapMirror)
	case t.Image == nil:
		return nil
	}
	return validateImage(t.Image)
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
