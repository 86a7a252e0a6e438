// Package picture encodes what the viewer has drawn: as a PNG, an animated GIF or a contact sheet.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// A Frame is one picture of a series, all of one size.
type Frame struct {
	Image *image.RGBA
	Label string
}

// PNG returns a picture's file.
func PNG(picture image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := png.Encode(&data, picture)
	return data.Bytes(), err
}

var (
	paper = image.NewUniform(color.RGBA{26, 29, 36, 255})
	ink   = image.NewUniform(color.RGBA{204, 210, 222, 255})
)

// Stamp writes a label in a picture's bottom left corner, large enough to read in a video of it.
func Stamp(picture *image.RGBA, label string) {
	pen := font.Drawer{Src: ink, Face: basicfont.Face7x13, Dot: fixed.P(gap, caption-gap-2)}
	plate := image.NewRGBA(image.Rect(0, 0, pen.MeasureString(label).Ceil()+2*gap, caption))
	draw.Draw(plate, plate.Rect, paper, image.Point{}, draw.Src)
	pen.Dst = plate
	pen.DrawString(label)
	size := plate.Rect.Max.Mul(max(picture.Rect.Dy()/360, 1))
	draw.NearestNeighbor.Scale(picture, image.Rect(0, picture.Rect.Dy()-size.Y, size.X, picture.Rect.Dy()), plate, plate.Rect, draw.Src, nil)
}

// The margins of a sheet, in pixels.
const (
	gap     = 4
	caption = 20
)

// Cell returns the size of each picture on a sheet.
func Cell(sheet image.Point, columns, rows int) image.Point {
	return image.Pt(max((sheet.X-gap)/columns-gap, 1), max((sheet.Y-gap)/rows-gap-caption, 1))
}

// Sheet lays frames out in rows, each over its label.
func Sheet(frames []Frame, size image.Point, columns int) *image.RGBA {
	sheet := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(sheet, sheet.Rect, paper, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: sheet, Src: ink, Face: basicfont.Face7x13}
	for i, frame := range frames {
		cell := frame.Image.Rect
		cell = cell.Add(image.Pt(gap+i%columns*(cell.Dx()+gap), gap+i/columns*(cell.Dy()+gap+caption)))
		draw.Draw(sheet, cell, frame.Image, image.Point{}, draw.Src)
		pen.Dot = fixed.P(cell.Min.X+gap, cell.Max.Y+caption-gap)
		pen.DrawString(frame.Label)
	}
	return sheet
}
