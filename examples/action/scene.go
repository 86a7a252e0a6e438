package main

import (
	"image/color"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/render"
)

// camera looks across the level, so that it runs from left to right.
var camera = render.Camera{Distance: 9, Yaw: -1.9, Pitch: 0.3}

// scene returns the last frame, seen from some distance.
func (g *game) scene(distance float32) *render.Scene {
	hero := g.hero.Character()
	s := &render.Scene{Camera: camera, Bounds: hero.Bounds(), Sun: vec{-0.6, 1, -0.4}}
	s.Camera.Target, s.Camera.Distance = hero.Joint(g.feet.Pelvis).Col(3).Vec3().Add(vec{0, 2 * g.cast.torso, 0}), distance
	if level(partnerAt.Sub(g.place)).Len() < 6 { // The partner's shadow may be in view.
		other := g.partner.Character().Bounds()
		for axis := range 3 {
			s.Bounds.Min[axis], s.Bounds.Max[axis] = min(s.Bounds.Min[axis], other.Min[axis]), max(s.Bounds.Max[axis], other.Max[axis])
		}
	}
	for _, block := range blocks {
		addBlock(&s.Overlay, block)
	}
	if hilt, tip := g.blade(); g.cast.drawsBlade {
		steel := color.NRGBA{215, 225, 235, 255}
		if g.hero.InEvent("blade") {
			steel = color.NRGBA{255, 190, 60, 255}
		}
		s.Overlay.AddLine(hilt, tip, steel, 3)
	}
	return s
}

// addBlock adds the top of a box, and the two sides that face the camera.
func addBlock(overlay *render.Overlay, b sinew.Box) {
	corner := vec{b.Min[0], b.Max[1], b.Min[2]}
	edges := [3]vec{{b.Max[0] - b.Min[0], 0, 0}, {0, b.Min[1] - b.Max[1], 0}, {0, 0, b.Max[2] - b.Min[2]}}
	for i, shade := range [3]color.NRGBA{{120, 110, 98, 255}, {146, 134, 118, 255}, {182, 170, 150, 255}} {
		u, v := edges[i], edges[(i+1)%3]
		overlay.AddTriangle(corner, corner.Add(u), corner.Add(u).Add(v), shade)
		overlay.AddTriangle(corner, corner.Add(u).Add(v), corner.Add(v), shade)
	}
}
