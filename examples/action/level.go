package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
)

type vec = mgl32.Vec3

// The level runs along Z: a yard, a wall, and stairs up to a platform.
var (
	wall     = sinew.Box{Min: vec{-2, 0, 5.8}, Max: vec{2, 0.9, 6.2}}
	platform = sinew.Box{Min: vec{-1.2, 0, 12.5}, Max: vec{1.2, 1.1, 14.5}}
	blocks   = append(stairs(), wall, platform)
)

func stairs() (steps []sinew.Box) {
	const count, rise, tread = 10, 0.1, 0.35
	for i := range count {
		step := platform
		step.Max[1], step.Max[2] = rise*float32(i+1), platform.Min[2]-tread*float32(count-1-i)
		step.Min[2] = step.Max[2] - tread
		steps = append(steps, step)
	}
	return steps
}

// heightAt returns that of the ground at a point's X and Z.
func heightAt(at vec) (height float32) {
	for _, b := range blocks {
		if at[0] >= b.Min[0] && at[0] <= b.Max[0] && at[2] >= b.Min[2] && at[2] <= b.Max[2] {
			height = max(height, b.Max[1])
		}
	}
	return height
}

func ground(at vec) (height float32, normal vec, ok bool) { return heightAt(at), vec{0, 1, 0}, true }

// keepClear pushes a point sideways, until it is some way from every block that is taller than a height.
func keepClear(at vec, radius, height float32) vec {
	for _, b := range blocks {
		if b.Max[1] <= height {
			continue
		}
		depths := [4]float32{at[0] - b.Min[0], at[2] - b.Min[2], b.Max[0] - at[0], b.Max[2] - at[2]}
		nearest := 0
		for side := range depths {
			if depths[side] < depths[nearest] {
				nearest = side
			}
		}
		at = at.Add([4]vec{{-1, 0, 0}, {0, 0, -1}, {1, 0, 0}, {0, 0, 1}}[nearest].Mul(max(0, depths[nearest]+radius)))
	}
	return at
}

// level returns a vector without its Y.
func level(v vec) vec { return vec{v[0], 0, v[2]} }
