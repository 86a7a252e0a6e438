package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

// shots are the frames that the strip shows.
var shots = []int{10, 55, 128, 200, 245, 376, 470, 515}

const shotWidth, shotHeight = 240, 400

// A strip is pictures of the hero, side by side.
type strip struct {
	renderer *render.Renderer
	picture  *image.RGBA
}

func newStrip(gpu *wgpu.GPU) (*strip, error) {
	renderer, err := render.New(gpu)
	return &strip{renderer, image.NewRGBA(image.Rect(0, 0, len(shots)*shotWidth, shotHeight))}, err
}

func (s *strip) close() { s.renderer.Close() }

func (s *strip) shoot(h *hero, frame int) error {
	shot := slices.Index(shots, frame)
	if shot < 0 {
		return nil
	}
	at := h.Placement().Col(3).Vec3()
	scene := &render.Scene{
		Camera: render.Camera{Target: at.Add(mgl32.Vec3{0, 1, 0.15}), Distance: 4.8, Yaw: -1.15, Pitch: 0.02},
		Bounds: h.Bounds(), Sun: mgl32.Vec3{-0.6, 1, 0.5},
		Ground: -20, // The renderer's own ground is level, so it lies far below the hill.
	}
	addHill(&scene.Overlay, at.Z())
	if balloon := h.look.Target.Point; h.look.Weight > 0 {
		scene.Overlay.AddLine(balloon, balloon, color.NRGBA{235, 80, 70, 255}, 18)
	}
	picture, err := s.renderer.Image(scene, shotWidth, shotHeight)
	if err != nil {
		return err
	}
	draw.Draw(s.picture, picture.Bounds().Add(image.Pt(shot*shotWidth, 0)), picture, image.Point{}, draw.Src)
	return nil
}

// addHill lays tiles of half a metre around a place on the hill.
func addHill(overlay *render.Overlay, z float32) {
	greens := [2]color.NRGBA{{104, 140, 92, 255}, {116, 152, 102, 255}}
	corner := func(across, along int) mgl32.Vec3 {
		at := mgl32.Vec3{float32(across) / 2, 0, float32(along) / 2}
		at[1], _, _ = ground(at)
		return at
	}
	middle := int(math.Round(2 * float64(z)))
	for along := middle - 8; along < middle+8; along++ {
		for across := -6; across < 2; across++ {
			a, b, c, d := corner(across, along), corner(across+1, along), corner(across+1, along+1), corner(across, along+1)
			overlay.AddTriangle(a, b, c, greens[(across+along)&1])
			overlay.AddTriangle(a, c, d, greens[(across+along)&1])
		}
	}
}

func (s *strip) save(path string) error {
	var file bytes.Buffer
	if err := png.Encode(&file, s.picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
