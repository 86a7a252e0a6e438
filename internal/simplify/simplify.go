// Package simplify makes a model's levels of detail.
//
// It collapses edges in the order of Garland and Heckbert's quadric error ("Surface
// Simplification Using Quadric Error Metrics", 1997), summed over several poses as in
// Mohr and Gleicher's "Deformation Sensitive Decimation" (2003), with Hoppe's terms for
// attributes ("New Quadric Metric for Simplifying Meshes with Appearance Attributes", 1999).
// An edge collapses onto one of its ends, so every vertex that remains has the
// weights and morph deltas of one that the artist made.
package simplify

import (
	"math"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// ViewHeight is the height in pixels of the view for which sizes are chosen.
const ViewHeight = 1080

// A Report describes one level. Errors are the furthest that any of the
// model's vertices lies from the level's surface, as a share of the model's extent.
type Report struct {
	Triangles int
	RestError float64
	Error     float64        // In the worst pose that was tried.
	Clip      *skeleton.Clip // That pose's, or nil if it is from no clip.
	Time      float64
}

// Levels returns a valid model with itself as level 0, and a further level for each of
// some falling shares of its triangles. Each is used from the size at which its
// error is some pixels. There is a report for every level.
func Levels(model *skeleton.Model, shares []float64, pixels float64) (*skeleton.Model, []Report) {
	result := model.AtLevel(0)
	fine := result.AtLevel(0)
	moments := distinctMoments(fine, measuredMoments)
	s := newSurface(fine, moments)
	reports := []Report{{Triangles: Triangles(fine)}}
	for _, mesh := range result.Meshes {
		mesh.Levels = [][]*skeleton.Primitive{mesh.Primitives}
	}
	var gauges []*gauge
	c := newCollapser(s)
	for _, share := range shares {
		c.reduceTo(int(share * float64(reports[0].Triangles)))
		level, g := s.extract()
		for i, mesh := range result.Meshes {
			mesh.Levels = append(mesh.Levels, level[i])
		}
		g.model = result.AtLevel(len(reports))
		gauges, reports = append(gauges, g), append(reports, Report{Triangles: Triangles(g.model)})
	}
	s.measure(gauges, moments, reports[1:])

	result.Levels = make([]skeleton.Level, len(reports))
	var size float64
	for l, report := range slices.Backward(reports[1:]) {
		const largest = 16 // For a level with no error.
		size = max(size, min(pixels/ViewHeight/report.Error, largest))
		result.Levels[l].MinSize = float32(roundTo3Digits(size))
	}
	return result, reports
}

// Triangles counts those that a model shows.
func Triangles(model *skeleton.Model) (count int) {
	for _, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			count += len(p.Indices) / 3
		}
	}
	return count
}

func roundTo3Digits(x float64) float64 {
	scale := math.Pow(10, 2-math.Floor(math.Log10(x)))
	return math.Round(x*scale) / scale
}
