// Package sprite lays out a sprite sheet and its atlas: the cameras that look at a character from all round,
// one cell that holds it in every picture, and the file that tells a 2D game where those are.
package sprite

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/forward"
)

// The defaults, and the limits.
const (
	DefaultDirections = 8
	DefaultHeight     = 128
	DefaultPitch      = 30 // It suits tiles that are twice as wide as they are high.
	DefaultRate       = 12

	MostDirections = 64
	LeastHeight    = 4
	MostHeight     = 2048

	widestRow    = 4096 // Every GPU takes a texture so wide.
	largestSheet = 16384
	margin       = 2 // Clear pixels about a picture, so that filtering never reaches the next.
)

// Oversampling is how many times larger a picture is drawn than its cell, each way.
const Oversampling = 2

// Options say how a character is shown. Angles are in degrees.
type Options struct {
	Directions int
	Heading    float64 // The first direction. At 0 the character faces the viewer, and at 90 the right.
	Pitch      float64 // How far the camera looks down.

	Height int         // The pixels to the character's height. 0 fills Cell, or without that means DefaultHeight.
	Cell   image.Point // Zero means the smallest that holds every picture.
}

// A Layout places a clip's pictures. Include each pose, call Fit, and then Put each picture.
type Layout struct {
	Options
	frames        int
	front, height float32
	low, high     mgl32.Vec2 // Of all that was included, about the pivot, as the cameras see it.

	scale   float32     // Pixels to a metre.
	pivot   image.Point // In a cell.
	columns int
	sheet   *image.NRGBA
}

// New returns the layout of some frames of a character, which has a height and faces some radians about +Y from +Z.
func New(o Options, frames int, front, height float32) *Layout {
	far := float32(math.Inf(1))
	return &Layout{Options: o, frames: frames, front: front, height: height, low: mgl32.Vec2{far, far}, high: mgl32.Vec2{-far, -far}}
}

// angle returns the way that the character faces in one of the directions.
func (l *Layout) angle(direction int) float64 {
	return math.Mod(l.Heading+360*float64(direction)/float64(l.Directions), 360)
}

func (l *Layout) angles(direction int) forward.Camera {
	return forward.Camera{Yaw: l.front - mgl32.DegToRad(float32(l.angle(direction))), Pitch: mgl32.DegToRad(float32(l.Pitch))}
}

// Include makes room for some points of a pose, whose pivot is given.
func (l *Layout) Include(points []mgl32.Vec3, pivot mgl32.Vec3) {
	for direction := range l.Directions {
		right, up, _ := l.angles(direction).Axes()
		for _, point := range points {
			x, y := point.Sub(pivot).Dot(right), -point.Sub(pivot).Dot(up)
			l.low, l.high = mgl32.Vec2{min(l.low[0], x), min(l.low[1], y)}, mgl32.Vec2{max(l.high[0], x), max(l.high[1], y)}
		}
	}
}

// Fit chooses the scale and the cell. The pivot is a corner of four pixels, in the middle from left to right, so that a game can flip a sprite.
func (l *Layout) Fit() error {
	side, tall := max(l.high[0], -l.low[0]), l.high[1]-l.low[1]
	if !(side+tall > 0) {
		return errors.New("there is nothing to draw: sprites need a mesh that is not hidden")
	}
	l.scale = float32(cmp.Or(l.Height, DefaultHeight)) / l.height
	if l.Height == 0 && l.Cell != (image.Point{}) {
		l.scale = min(float32(l.Cell.X/2-margin)/side, float32(l.Cell.Y-2*margin-1)/tall) * 0.9999 // Rounding must not cost a pixel.
	}
	pixels := func(metres float32) int {
		return int(math.Ceil(float64(mgl32.Clamp(metres*l.scale, -largestSheet, largestSheet)))) + margin
	}
	above, below := pixels(-l.low[1]), pixels(l.high[1])
	needed := image.Pt(2*pixels(side), above+below)
	switch l.Cell = cmp.Or(l.Cell, needed); {
	case l.scale <= 0:
		return fmt.Errorf("a cell of %dx%d has no room inside its margins", l.Cell.X, l.Cell.Y)
	case needed.X > l.Cell.X || needed.Y > l.Cell.Y:
		return fmt.Errorf("at that height the sprites need a cell of %dx%d, and it is %dx%d", needed.X, needed.Y, l.Cell.X, l.Cell.Y)
	}
	l.pivot = image.Pt(l.Cell.X/2, l.Cell.Y-below)

	rows := ceilDiv(l.frames, max(widestRow/l.Cell.X, 1))
	l.columns = ceilDiv(l.frames, rows)
	size := image.Pt(l.columns*l.Cell.X, l.Directions*rows*l.Cell.Y)
	if size.Y > largestSheet || Oversampling*max(l.Cell.X, l.Cell.Y) > largestSheet/2 {
		return fmt.Errorf("%d sprites of %dx%d are too much for one sheet: choose fewer directions or frames, a shorter range, or a smaller height",
			l.Directions*l.frames, l.Cell.X, l.Cell.Y)
	}
	l.sheet = image.NewNRGBA(image.Rectangle{Max: size})
	return nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Camera returns one that fills a cell, and has a point of the world at its pivot.
func (l *Layout) Camera(direction int, pivot mgl32.Vec3) forward.Camera {
	c := l.angles(direction)
	right, up, _ := c.Axes()
	x, y := float32(l.Cell.X)/2-float32(l.pivot.X), float32(l.pivot.Y)-float32(l.Cell.Y)/2
	c.Target = pivot.Add(right.Mul(x / l.scale)).Add(up.Mul(y / l.scale))
	c.Orthographic, c.FieldOfView, c.Distance = true, math.Pi/2, float32(l.Cell.Y)/2/l.scale
	return c
}

// cell returns a picture's place on the sheet. Each direction starts a row.
func (l *Layout) cell(direction, frame int) image.Rectangle {
	row := direction*ceilDiv(l.frames, l.columns) + frame/l.columns
	return image.Rectangle{Max: l.Cell}.Add(image.Pt(frame%l.columns*l.Cell.X, row*l.Cell.Y))
}

// Put puts a picture on the sheet. It is [Oversampling] times the size of a cell.
func (l *Layout) Put(direction, frame int, picture *image.RGBA) {
	cell := l.sheet.SubImage(l.cell(direction, frame)).(*image.NRGBA)
	shrink(cell, picture)
	bleed(cell)
}

// Sheet returns all the pictures that were put.
func (l *Layout) Sheet() *image.NRGBA { return l.sheet }
