package area

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// dartsPerCell is the number of random points tried for each square of the spacing. It
	// fills about nine tenths of the places that endless tries would.
	dartsPerCell = 32
	mostCells    = 1 << 20
)

// Scatter appends evenly spaced points on the area to dst. Seen from above, no
// two are nearer than spacing, and a wide area gets 0.6 to 0.7 per spacing squared.
// The same outline, spacing and seed give the same points. They come in random
// order, so the first few of them are spread over the whole area too.
func (g *Geometry) Scatter(dst []mgl32.Vec3, spacing float32, seed uint64) ([]mgl32.Vec3, error) {
	if !(spacing > 0) {
		return dst, fmt.Errorf("area: the spacing of a scatter must be positive, not %v", spacing)
	}
	if g == nil {
		return dst, errors.New("area: there is no geometry; the system's Update adds it")
	}
	if len(g.Indices)%3 != 0 || len(g.Indices) > 0 && int64(slices.Max(g.Indices)) >= int64(len(g.Vertices)) {
		return dst, fmt.Errorf("area: the geometry's %d indices are not triangles of its %d vertices", len(g.Indices), len(g.Vertices))
	}
	if len(g.Indices) == 0 {
		return dst, nil
	}
	// The diagonal stands in for the surface of an area narrower than the spacing.
	step := float64(spacing)
	low, high := flat(g.Min), flat(g.Max)
	cells := float64(g.Surface)/(step*step) + math.Hypot(high.u-low.u, high.v-low.v)/step + 1
	if !(cells <= mostCells) {
		return dst, fmt.Errorf("area: a spacing of %v m is too fine for %v square metres: the limit is %d squares of the spacing",
			spacing, g.Surface, mostCells)
	}

	upTo, total := make([]float64, len(g.Indices)/3), 0.0
	for i := range upTo {
		total += g.triangle(i).surface()
		upTo[i] = total
	}
	random := rand.New(rand.NewPCG(seed, 0))
	grid := pointGrid{origin: low, spacing: step, cells: make(map[[2]int32]point, int(cells))}
	for range int(cells * dartsPerCell) {
		i, _ := slices.BinarySearch(upTo, random.Float64()*total)
		toB, toC := random.Float64(), random.Float64()
		if toB+toC > 1 {
			toB, toC = 1-toB, 1-toC
		}
		// Rounding to float32 can put a point on the edge just outside.
		if dart := g.triangle(i).at(toB, toC); grid.free(flat(dart)) && g.Contains(dart) {
			grid.cells[grid.cell(flat(dart))] = flat(dart)
			dst = append(dst, dart)
		}
	}
	return dst, nil
}

// A pointGrid is a sparse grid whose cells are too small to hold two points.
type pointGrid struct {
	origin  point
	spacing float64
	cells   map[[2]int32]point
}

func (g *pointGrid) cell(p point) [2]int32 {
	size := g.spacing / math.Sqrt2
	return [2]int32{int32((p.u - g.origin.u) / size), int32((p.v - g.origin.v) / size)}
}

func (g *pointGrid) free(p point) bool {
	cell := g.cell(p)
	nearestFirst := [...]int32{0, -1, 1, -2, 2}
	for _, du := range nearestFirst {
		for _, dv := range nearestFirst {
			if q, ok := g.cells[[2]int32{cell[0] + du, cell[1] + dv}]; ok && math.Hypot(p.u-q.u, p.v-q.v) < g.spacing {
				return false
			}
		}
	}
	return true
}
