package forward

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/gpu/driver"
)

// A Scene is all that a picture has beside the service's characters.
type Scene struct {
	Camera Camera
	// Bounds hold whatever casts a shadow. The tighter they are, the sharper the shadows.
	Bounds sinew.Box
	// Ground is the height of the ground plane. It hides nothing that is below it.
	Ground float32
	// Scale is about a character's height. It sets the ground's grid and the shadows' softness. 0 means 2.
	Scale float32
	// Sun points towards the light. Zero means from above, and from the left of a camera at +Z.
	Sun mgl32.Vec3
	// SunkenTint is painted over the parts of characters that are below the ground, and shows through
	// everything. Unless it is clear, as the zero value is, characters are drawn once more.
	SunkenTint color.NRGBA
	// Transparent leaves out the sky and the ground, with its shadows. The picture's alpha is premultiplied.
	Transparent bool

	Overlay Overlay // Characters hide it, and are hidden by it.
	OnTop   Overlay // It shows through everything.
}

// NewScene returns a scene that shows a box standing on the ground, from the front and a little to one side.
func NewScene(bounds sinew.Box, aspect float32) *Scene {
	centre, half := measure(bounds)
	return &Scene{
		Camera: Camera{Yaw: 0.45, Pitch: 0.22}.Framing(bounds, aspect),
		Bounds: bounds,
		Ground: centre.Y() - half.Y(),
		Scale:  max(2*half.Y(), half.Len()/20),
	}
}

// Views returns the camera and the shadow maps of a picture of the scene, for [sinew.Service.SetViews]. A picture that is
// drawn after the next Update, with the same scene and size, then has the shadows of characters that are out of its view.
func (s *Scene) Views(width, height int) []sinew.View {
	v := newView(s, driver.Target{Width: max(width, 1), Height: max(height, 1)})
	views := append(make([]sinew.View, 0, 1+shadowMaps), sinew.View{ViewProjection: v.Clip})
	for i, matrix := range v.Shadows {
		if v.Radii[i] != 0 {
			views = append(views, sinew.View{ViewProjection: matrix, Shadow: true})
		}
	}
	return views
}

// An Overlay is unlit shapes in the world. They cast no shadows. Triangles are
// drawn in order, from both sides, and then lines.
type Overlay struct {
	Lines     []Line
	Triangles []Triangle
}

// A Line has round ends, so one of no length is a dot.
type Line struct {
	From, To mgl32.Vec3
	Color    color.NRGBA
	Width    float32 // In pixels, and at least 1.
}

// A Triangle blends the colours of its corners.
type Triangle [3]Corner

// A Corner is one of a triangle's.
type Corner struct {
	Position mgl32.Vec3
	Color    color.NRGBA
}

// Clear empties the overlay and keeps its memory.
func (o *Overlay) Clear() { o.Lines, o.Triangles = o.Lines[:0], o.Triangles[:0] }

// AddLine adds a line.
func (o *Overlay) AddLine(from, to mgl32.Vec3, c color.NRGBA, width float32) {
	o.Lines = append(o.Lines, Line{from, to, c, width})
}

// AddTriangle adds a triangle of one colour.
func (o *Overlay) AddTriangle(a, b, c mgl32.Vec3, fill color.NRGBA) {
	o.Triangles = append(o.Triangles, Triangle{{a, fill}, {b, fill}, {c, fill}})
}

// AddBox adds the twelve edges of a box.
func (o *Overlay) AddBox(box sinew.Box, c color.NRGBA, width float32) {
	ends := [2]mgl32.Vec3{box.Min, box.Max}
	corner := func(i int) mgl32.Vec3 { return mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]} }
	for i := range 8 {
		for _, axis := range [...]int{1, 2, 4} {
			if i&axis == 0 {
				o.AddLine(corner(i), corner(i|axis), c, width)
			}
		}
	}
}

// Tint returns a number for [sinew.Character.SetValue] that recolours a character. The
// dye multiplies its whites and greys, such as plain clothes. Shade, from 0 to 1, darkens
// its other colours, such as skin. White and 0 give the value 0, which changes nothing.
func Tint(dye color.Color, shade float32) uint32 {
	c := color.NRGBAModel.Convert(dye).(color.NRGBA)
	return uint32(^c.R) | uint32(^c.G)<<8 | uint32(^c.B)<<16 | uint32(mgl32.Clamp(shade, 0, 1)*math.MaxUint8)<<24
}
