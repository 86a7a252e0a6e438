package forward

import (
	"image"
	"math"
	"sync"

	"github.com/sinew/sinew/gpu/driver"
)

// A texture is a texture and a view of all of it.
type texture struct {
	driver.Texture
	view driver.View
}

// newTexture takes a count of 0 as 1.
func newTexture(device driver.Graphics, s driver.TextureSpec) (t texture, err error) {
	s.Layers, s.Levels, s.Samples = max(s.Layers, 1), max(s.Levels, 1), max(s.Samples, 1)
	if t.Texture, err = device.NewTexture(s); err != nil {
		return texture{}, err
	}
	if t.view, err = device.NewView(t.Texture, driver.WholeTexture); err != nil {
		t.Release()
		return texture{}, err
	}
	return t, nil
}

func (t *texture) release() {
	if t.Texture != nil {
		t.view.Release()
		t.Release()
	}
	*t = texture{}
}

// uploadImage makes a texture with mipmaps, leaving out those that are over the device's limit.
func uploadImage(device driver.Graphics, level *image.NRGBA, limit int) (texture, error) {
	var levels []*image.NRGBA
	for ; ; level = halve(level) {
		longest := max(level.Rect.Dx(), level.Rect.Dy())
		if longest <= limit {
			levels = append(levels, level)
		}
		if longest == 1 {
			break
		}
	}
	t, err := newTexture(device, driver.TextureSpec{
		Width: levels[0].Rect.Dx(), Height: levels[0].Rect.Dy(), Levels: len(levels), Format: driver.RGBA8SRGB, Usage: driver.Sampled | driver.Writable,
	})
	for i := 0; i < len(levels) && err == nil; i++ {
		err = device.WriteTexture(t.Texture, i, levels[i].Rect.Dx(), levels[i].Rect.Dy(), levels[i].Pix)
	}
	if err != nil {
		t.release()
	}
	return t, err
}

// srgbTables convert between sRGB bytes and 14-bit linear light.
type srgbTables struct {
	decode [256]uint32
	encode [1 << 14]uint8
}

var srgb = sync.OnceValue(func() *srgbTables {
	t := new(srgbTables)
	for i := range t.decode {
		c := float64(i) / 255
		light := c / 12.92
		if c > 0.04045 {
			light = math.Pow((c+0.055)/1.055, 2.4)
		}
		t.decode[i] = uint32(math.Round(light * float64(len(t.encode)-1)))
	}
	code := 0
	for light := range t.encode {
		for code < 255 && 2*uint32(light) > t.decode[code]+t.decode[code+1] {
			code++
		}
		t.encode[light] = uint8(code)
	}
	return t
})

// halve averages light, not sRGB codes, and by alpha, so that the colour of clear texels does not bleed.
func halve(from *image.NRGBA) *image.NRGBA {
	t, width, height := srgb(), from.Rect.Dx(), from.Rect.Dy()
	to := image.NewNRGBA(image.Rect(0, 0, max(width/2, 1), max(height/2, 1)))
	for y := range to.Rect.Dy() {
		for x := range to.Rect.Dx() {
			var sum [4]uint32
			for i := range 4 {
				texel := from.Pix[from.PixOffset(min(2*x+i&1, width-1), min(2*y+i>>1, height-1)):]
				weight := uint32(texel[3]) + 1
				sum = [4]uint32{sum[0] + weight*t.decode[texel[0]], sum[1] + weight*t.decode[texel[1]], sum[2] + weight*t.decode[texel[2]], sum[3] + weight}
			}
			texel := to.Pix[to.PixOffset(x, y):]
			texel[0], texel[1], texel[2], texel[3] = t.encode[sum[0]/sum[3]], t.encode[sum[1]/sum[3]], t.encode[sum[2]/sum[3]], uint8((sum[3]-2)/4)
		}
	}
	return to
}
