package forward

import (
	"image"
	"math"
	"sync"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/texels"
)

// A texture is a texture and a view of all of it.
type texture struct {
	driver.Texture
	view driver.TextureView
}

// newTexture takes a count of 0 as 1.
func newTexture(device driver.Graphics, s driver.TextureSpec) (t texture, err error) {
	s.Layers, s.Levels, s.Samples = max(s.Layers, 1), max(s.Levels, 1), max(s.Samples, 1)
	if t.Texture, err = device.NewTexture(s); err != nil {
		return texture{}, err
	}
	if t.view, err = device.NewTextureView(t.Texture, driver.WholeTexture); err != nil {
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

// A content says what an image's texels are.
type content uint8

const (
	colors       content = iota // sRGB, with alpha.
	opaqueColors                // The colour of clear texels counts too.
	numbers                     // Linear, such as a normal map's.
)

// uploadImage makes a texture with mipmaps, leaving out those that are over the device's limit.
func uploadImage(device driver.Graphics, source image.Image, c content, limit int) (texture, error) {
	format, tables := driver.FormatRGBA8SRGB, srgb()
	if c == numbers {
		format, tables = driver.FormatRGBA8, linear()
	}
	var levels []*image.NRGBA
	for level := texels.Of(source, c != colors); ; level = halve(level, tables) {
		longest := max(level.Rect.Dx(), level.Rect.Dy())
		if longest <= limit {
			levels = append(levels, level)
		}
		if longest == 1 {
			break
		}
	}
	t, err := newTexture(device, driver.TextureSpec{
		Width: levels[0].Rect.Dx(), Height: levels[0].Rect.Dy(), Levels: len(levels), Format: format, Usage: driver.TextureSampled | driver.TextureCopyDestination,
	})
	for i := 0; i < len(levels) && err == nil; i++ {
		err = device.WriteTexture(t.Texture, i, levels[i].Rect.Dx(), levels[i].Rect.Dy(), levels[i].Pix)
	}
	if err != nil {
		t.release()
	}
	return t, err
}

// codeTables convert between bytes and the 14-bit linear values that they stand for.
type codeTables struct {
	decode [256]uint32
	encode [1 << 14]uint8
}

var (
	srgb   = sync.OnceValue(func() *codeTables { return newCodeTables(decodeSRGB) })
	linear = sync.OnceValue(func() *codeTables { return newCodeTables(func(c float64) float64 { return c }) })
)

func decodeSRGB(c float64) float64 {
	if c > 0.04045 {
		return math.Pow((c+0.055)/1.055, 2.4)
	}
	return c / 12.92
}

func newCodeTables(decode func(float64) float64) *codeTables {
	t := new(codeTables)
	for i := range t.decode {
		t.decode[i] = uint32(math.Round(decode(float64(i)/255) * float64(len(t.encode)-1)))
	}
	code := 0
	for light := range t.encode {
		for code < 255 && 2*uint32(light) > t.decode[code]+t.decode[code+1] {
			code++
		}
		t.encode[light] = uint8(code)
	}
	return t
}

// halve averages light, not sRGB codes, and by alpha, so that the colour of clear texels does not bleed.
func halve(from *image.NRGBA, t *codeTables) *image.NRGBA {
	width, height := from.Rect.Dx(), from.Rect.Dy()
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
