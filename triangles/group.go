package triangles

import (
	"math"
	"slices"

	"github.com/sinew/sinew/internal/posemath"
)

// A group is so many consecutive faces with one image.
type group struct{ image, faces uint32 }

// A grouper brings sorted faces of one image together, without changing the picture. A face
// need only come after those that it overlaps, so it joins the first group of its image that does.
type grouper struct {
	groups  []group
	byImage [][]uint32 // The indices of each image's groups, rising.
	grid    grid
	groupOf []uint32 // For each face, as they are sorted.
	starts  []uint32
	grouped []face
}

// group takes faces from far to near, and returns them in the order to draw them in.
func (g *grouper) group(sorted []face, points []point, images int) ([]face, []group) {
	g.groups = g.groups[:0]
	switch {
	case len(sorted) == 0:
		return nil, nil
	case images == 1:
		g.groups = append(g.groups, group{0, uint32(len(sorted))})
		return sorted, g.groups
	}
	g.byImage, g.groupOf = resized(g.byImage, images), resized(g.groupOf, len(sorted))
	for image := range g.byImage {
		g.byImage[image] = g.byImage[image][:0]
	}
	g.grid.cover(points, len(sorted))
	for i := range sorted {
		f := &sorted[i]
		under := g.grid.under(f)
		g.groupOf[i] = g.join(f.image, g.grid.latest(under))
		g.grid.set(under, g.groupOf[i])
	}

	g.starts, g.grouped = resized(g.starts, len(g.groups)), resized(g.grouped, len(sorted))
	for i := range g.groups {
		g.starts[i] = g.groups[i].faces
	}
	toStarts(g.starts)
	for i, group := range g.groupOf {
		g.grouped[g.starts[group]] = sorted[i]
		g.starts[group]++
	}
	return g.grouped, g.groups
}

// join adds a face to the first group of an image that is not before a given one, and returns it.
func (g *grouper) join(image, earliest uint32) uint32 {
	at, _ := slices.BinarySearch(g.byImage[image], earliest)
	if at == len(g.byImage[image]) {
		g.byImage[image] = append(g.byImage[image], uint32(len(g.groups)))
		g.groups = append(g.groups, group{image: image})
	}
	joined := g.byImage[image][at]
	g.groups[joined].faces++
	return joined
}

// A grid has, for each cell of the picture, the last group that draws in it.
type grid struct {
	cells   []uint32
	columns int
	cellOf  []cell // For each point. It is far smaller than the points, which would not stay in the cache.
}

type cell struct{ x, y uint16 }

// A span is a rectangle of cells, with both ends included.
type span struct{ left, top, right, bottom int }

// cover clears the grid and lays it over some points, in about so many cells.
func (g *grid) cover(points []point, cells int) {
	left, top, right, bottom := float32(math.MaxFloat32), float32(math.MaxFloat32), float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	for i := range points {
		p := &points[i]
		left, top, right, bottom = min(left, p.DstX), min(top, p.DstY), max(right, p.DstX), max(bottom, p.DstY)
	}
	width, height := right-left+1, bottom-top+1
	perPixel := min(1, posemath.Sqrt(float32(cells)/(width*height)), math.MaxInt16/max(width, height))
	g.columns = int(width*perPixel) + 1
	g.cells, g.cellOf = resized(g.cells, g.columns*(int(height*perPixel)+1)), resized(g.cellOf, len(points))
	clear(g.cells)
	for i := range points {
		g.cellOf[i] = cell{uint16((points[i].DstX - left) * perPixel), uint16((points[i].DstY - top) * perPixel)}
	}
}

func (g *grid) under(f *face) span {
	a, b, c := g.cellOf[f.points[0]], g.cellOf[f.points[1]], g.cellOf[f.points[2]]
	return span{int(min(a.x, b.x, c.x)), int(min(a.y, b.y, c.y)), int(max(a.x, b.x, c.x)), int(max(a.y, b.y, c.y))}
}

func (g *grid) row(s span, y int) []uint32 { return g.cells[y*g.columns:][s.left : s.right+1] }

func (g *grid) latest(s span) (group uint32) {
	for y := s.top; y <= s.bottom; y++ {
		for _, drawn := range g.row(s, y) {
			group = max(group, drawn)
		}
	}
	return group
}

func (g *grid) set(s span, group uint32) {
	for y := s.top; y <= s.bottom; y++ {
		row := g.row(s, y)
		for x := range row {
			row[x] = group
		}
	}
}
