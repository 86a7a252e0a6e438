package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

const shotWidth, shotHeight = 880, 560

var (
	white        = color.NRGBA{255, 255, 255, 255}
	previewColor = color.NRGBA{90, 170, 255, 255}
	parkColor    = color.NRGBA{90, 190, 90, 255}
	warningColor = color.NRGBA{255, 170, 20, 255}
	solvedColor  = color.NRGBA{30, 200, 170, 255}
)

// An album is pictures of the town, side by side. Areas and icons draw nothing themselves.
type album struct {
	renderer *render.Renderer
	shots    []*image.RGBA
}

func newAlbum(gpu *wgpu.GPU) (*album, error) {
	renderer, err := render.New(gpu)
	return &album{renderer: renderer}, err
}

func (a *album) close() { a.renderer.Close() }

func (a *album) shoot(t *town) error {
	scene := &render.Scene{
		Camera: render.Camera{Target: mgl32.Vec3{-0.4, 0.3, 0.6}, Distance: 23, Yaw: 0.3, Pitch: 0.55},
		Bounds: sinew.Box{Min: mgl32.Vec3{-8, 0, -7}, Max: mgl32.Vec3{8, 2, 7}},
	}
	previews, areas := ecs.NewLookup[ecs.Temp](&t.world), ark.NewFilter1[area.Geometry](&t.world).Without(ark.C[ecs.Hidden]()).Query()
	for areas.Next() {
		addArea(&scene.Overlay, areas.Get(), previews.Has(areas.Entity()))
	}
	view := icon.View{ViewProjection: scene.Camera.ViewProjection(float32(shotWidth) / shotHeight), Width: shotWidth, Height: shotHeight}
	for _, cluster := range t.icons.Clusters(nil, view) {
		addIcon(&scene.OnTop, cluster, scene.Camera)
	}
	shot, err := a.renderer.Image(scene, shotWidth, shotHeight)
	a.shots = append(a.shots, shot)
	return err
}

func addArea(overlay *render.Overlay, g *area.Geometry, preview bool) {
	edge := parkColor
	if preview {
		edge = previewColor
	}
	fill := edge
	fill.A = 90
	corner := func(i uint32) mgl32.Vec3 { return g.Vertices[i].Add(mgl32.Vec3{0, 0.01, 0}) }
	for i := 0; i < len(g.Indices); i += 3 {
		overlay.AddTriangle(corner(g.Indices[i]), corner(g.Indices[i+1]), corner(g.Indices[i+2]), fill)
	}
	count := uint32(len(g.Vertices))
	for i := range count {
		overlay.AddLine(corner(i), corner((i+1)%count), edge, 3)
	}
	for i := uint32(0); preview && i < count; i++ { // The tool's handles.
		overlay.AddLine(corner(i), corner(i), white, 11)
	}
}

// addIcon draws a disc with an exclamation mark for each member, or with a tick while it resolves.
func addIcon(overlay *render.Overlay, cluster icon.Cluster, camera render.Camera) {
	right, up, _ := camera.Axes()
	size, fill, progress := float32(1), warningColor, cluster.Animation.Progress()
	switch cluster.Animation.Stage {
	case icon.Appearing:
		size = progress
	case icon.Resolving:
		size, fill = 1-progress*progress*progress, solvedColor
	}
	stroke := func(x0, y0, x1, y1 float32, c color.NRGBA, width float32) {
		at := func(x, y float32) mgl32.Vec3 {
			return cluster.Icon.Location.Add(right.Mul(x * size)).Add(up.Mul(y * size))
		}
		overlay.AddLine(at(x0, y0), at(x1, y1), c, width*size)
	}
	if cluster.Animation.Stage == icon.Resolving {
		stroke(0, 0, 0, 0, fill, 24)
		stroke(-0.11, 0, -0.03, -0.09, white, 3)
		stroke(-0.03, -0.09, 0.12, 0.1, white, 3)
		return
	}
	const spacing = 0.14
	half := spacing * float32(cluster.Count-1) / 2
	stroke(-half, 0, half, 0, fill, 24)
	for i := range cluster.Count {
		x := spacing*float32(i) - half
		stroke(x, 0.13, x, -0.02, white, 3.5)
		stroke(x, -0.13, x, -0.13, white, 3.5)
	}
}

func (a *album) save(path string) error {
	picture := image.NewRGBA(image.Rect(0, 0, len(a.shots)*shotWidth, shotHeight))
	for i, shot := range a.shots {
		draw.Draw(picture, shot.Bounds().Add(image.Pt(i*shotWidth, 0)), shot, image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
