package triangles

import (
	"image"
	"maps"
	"weak"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/texels"
	"github.com/sinew/sinew/skeleton"
)

// images keeps an engine's image of each texture, and numbers those that one Build uses.
type images[Image any] struct {
	upload func(image.Image) Image
	known  map[imageKey]*knownImage[Image]
	used   []Image
	build  uint64
}

// An imageKey tells apart two uses of one texture, since an opaque material reads the colour of clear texels too.
type imageKey struct {
	texture weak.Pointer[skeleton.Texture]
	opaque  bool
}

type knownImage[Image any] struct {
	image  Image
	size   mgl32.Vec2
	usedIn uint64 // The last build that had it,
	number uint32 // and its index in that build's.
}

// white is 3 pixels wide, so that an engine's filter finds only white about the middle.
var white = &skeleton.Texture{Image: &image.Gray{Pix: []uint8{255, 255, 255, 255, 255, 255, 255, 255, 255}, Stride: 3, Rect: image.Rect(0, 0, 3, 3)}}

func (s *images[Image]) begin() {
	if s.known == nil {
		s.known = map[imageKey]*knownImage[Image]{}
	}
	clear(s.used)
	s.used = s.used[:0]
	s.build++
}

// use returns the index in used of a texture's image, and its size.
func (s *images[Image]) use(texture *skeleton.Texture, opaque bool) (number uint32, size mgl32.Vec2) {
	key := imageKey{weak.Make(texture), opaque || texture == white}
	known := s.known[key]
	if known == nil {
		maps.DeleteFunc(s.known, func(old imageKey, _ *knownImage[Image]) bool { return old.texture.Value() == nil })
		pixels := texels.Of(texture.Image, opaque)
		known = &knownImage[Image]{size: mgl32.Vec2{float32(pixels.Rect.Dx()), float32(pixels.Rect.Dy())}}
		known.image, s.known[key] = s.upload(pixels), known
	}
	if known.usedIn != s.build {
		known.usedIn, known.number = s.build, uint32(len(s.used))
		s.used = append(s.used, known.image)
	}
	return known.number, known.size
}
