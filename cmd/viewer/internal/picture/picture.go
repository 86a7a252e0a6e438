// Package picture encodes what the viewer has drawn: as a PNG, an animated GIF or a contact sheet.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"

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
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.RGBA{26, 29, 36, 255}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: sheet, Src: image.NewUniform(color.RGBA{204, 210, 222, 255}), Face: basicfont.Face7x13}
	for i, frame := range frames {
		cell := frame.Image.Rect
		cell = cell.Add(image.Pt(gap+i%columns*(cell.Dx()+gap), gap+i/columns*(cell.Dy()+gap+caption)))
		draw.Draw(sheet, cell, frame.Image, image.Point{}, draw.Src)
		pen.Dot = fixed.P(cell.Min.X+gap, cell.Max.Y+caption-gap)
		pen.DrawString(frame.Label)
	}
	return sheet
}
