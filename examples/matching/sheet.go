package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"

	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

// A sheet has a row for each leg of the course, with a picture of every tenth frame from its start.
const columns, framesApart, cellWidth, cellHeight = 10, 10, 160, 200

func writeSheet(gpu *wgpu.GPU, model *skeleton.Model, path string) error {
	sheet, err := drawSheet(gpu, model, course)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, sheet); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

func drawSheet(gpu *wgpu.GPU, model *skeleton.Model, course []leg) (*image.RGBA, error) {
	g, err := newGame(gpu, model)
	if err != nil {
		return nil, err
	}
	defer g.close()
	sheet := image.NewRGBA(image.Rect(0, 0, columns*cellWidth, len(course)*cellHeight))
	for row, l := range course {
		for frame := range l.frames() {
			shown := frame%framesApart == 0 && frame/framesApart < columns
			g.SetVisible(shown) // Skinning the others would take a software adapter minutes.
			if err := g.step(l.velocity(), dt); err != nil {
				return nil, err
			}
			if !shown {
				continue
			}
			picture, err := g.renderer.Image(g.scene(4.4), cellWidth, cellHeight)
			if err != nil {
				return nil, err
			}
			corner := image.Pt(frame/framesApart*cellWidth, row*cellHeight)
			draw.Draw(sheet, picture.Bounds().Add(corner), picture, image.Point{}, draw.Src)
		}
	}
	return sheet, nil
}
