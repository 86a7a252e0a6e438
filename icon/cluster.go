package icon

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
)

// A View is a camera and the size of its picture.
type View struct {
	// ViewProjection takes world space to clip space. Only X, Y and W matter.
	ViewProjection mgl32.Mat4
	// Width and Height are in pixels.
	Width, Height int
	// Margin keeps icons whose centres are up to this many pixels off screen.
	Margin float32
}

// A Cluster is one thing to draw: an icon, and how many it stands for.
type Cluster struct {
	// Entity, Icon and Animation are those of the member with the highest priority.
	Entity    ark.Entity
	Icon      Icon
	Animation Animation
	// Screen is that member's place, in pixels from the top left.
	Screen mgl32.Vec2
	// Count is the number of members, 1 for an icon on its own.
	Count int
}

// Clusters appends what a view shows to dst, highest priority first. Each icon
// joins the nearest cluster of its layer within the layer's radius, or starts
// one. Resolving icons rank below all others, and ties go to the lower entity
// ID, so a still scene keeps its clusters. Hidden and deleted icons are left out.
//
// It reads [Icon] and [Animation], and may be called from one goroutine at a time.
func (s *System) Clusters(dst []Cluster, view View) []Cluster {
	config, c := s.config.Get(), &s.clusterer
	if config == nil || view.Width <= 0 || view.Height <= 0 {
		return dst
	}
	c.project(view)
	c.rank()
	c.grids = resized(c.grids, len(config.Layers))
	for layer := range c.grids {
		c.grids[layer].reset(view, config.Layers[layer].ClusterRadius)
	}
	for _, r := range c.order.items {
		seen := &c.seen[r.index]
		if layer := int(seen.icon.Layer); layer < len(c.grids) && seen.icon.Flags&NoCluster == 0 {
			if cluster, found := c.grids[layer].nearestOrAdd(seen.screen, len(dst)); found {
				dst[cluster].Count++
				continue
			}
		}
		dst = append(dst, Cluster{seen.entity, *seen.icon, *seen.animation, seen.screen, 1})
	}
	return dst
}

type clusterer struct {
	visible *ark.Filter2[Icon, Animation]
	seen    []sighting
	order   ranking
	grids   []grid // By layer.
}

type sighting struct {
	entity    ark.Entity
	icon      *Icon
	animation *Animation
	screen    mgl32.Vec2
}

func (c *clusterer) project(view View) {
	width, height := float32(view.Width), float32(view.Height)
	c.seen = c.seen[:0]
	query := c.visible.Query()
	for query.Next() {
		icon, animation := query.Get()
		clip := view.ViewProjection.Mul4x1(icon.Location.Vec4(1))
		x, y := (1+clip[0]/clip[3])*width/2, (1-clip[1]/clip[3])*height/2
		if icon.Flags&Unplaced == 0 && clip[3] > 0 &&
			x >= -view.Margin && x <= width+view.Margin && y >= -view.Margin && y <= height+view.Margin {
			c.seen = append(c.seen, sighting{query.Entity(), icon, animation, mgl32.Vec2{x, y}})
		}
	}
}

// rank does not leave ties to the query's order, which changes whenever an icon is marked.
func (c *clusterer) rank() {
	c.order.reset()
	for i := range c.seen {
		c.order.add(c.seen[i].entity.ID(), i)
	}
	c.order.sort()
	for i := range c.order.items {
		r := &c.order.items[i]
		r.key = uint32(math.MaxUint8 - c.seen[r.index].icon.Priority)
		if c.seen[r.index].animation.Stage == Resolving {
			r.key += math.MaxUint8 + 1
		}
	}
	c.order.sort()
}

// A grid finds the clusters of one layer near a pixel. Cells are no smaller
// than the radius, so nine of them hold every candidate.
type grid struct {
	radius, cellSize float32
	columns, rows    int
	cells            []int32 // Each starts a chain of centres, counted from 1.
	centres          []centre
}

type centre struct {
	screen  mgl32.Vec2
	cluster int
	next    int32
}

func (g *grid) reset(view View, radius float32) {
	const mostCellsAcross = 256
	g.radius = radius
	if !(radius > 0) {
		return
	}
	g.cellSize = max(radius, float32(max(view.Width, view.Height))/mostCellsAcross)
	g.columns, g.rows = int(float32(view.Width)/g.cellSize)+1, int(float32(view.Height)/g.cellSize)+1
	g.cells = resized(g.cells, g.columns*g.rows)
	clear(g.cells)
	g.centres = g.centres[:0]
}

// nearestOrAdd returns the nearest cluster within the radius. If there is none,
// it records screen as the centre of the cluster numbered fresh.
func (g *grid) nearestOrAdd(screen mgl32.Vec2, fresh int) (cluster int, found bool) {
	if !(g.radius > 0) {
		return 0, false
	}
	column := int(mgl32.Clamp(screen[0]/g.cellSize, 0, float32(g.columns-1)))
	row := int(mgl32.Clamp(screen[1]/g.cellSize, 0, float32(g.rows-1)))
	nearest := g.radius * g.radius
	for y := max(row-1, 0); y < min(row+2, g.rows); y++ {
		for x := max(column-1, 0); x < min(column+2, g.columns); x++ {
			for at := g.cells[y*g.columns+x]; at != 0; at = g.centres[at-1].next {
				c := &g.centres[at-1]
				dx, dy := c.screen[0]-screen[0], c.screen[1]-screen[1]
				if distance := dx*dx + dy*dy; distance <= nearest {
					cluster, found, nearest = c.cluster, true, distance
				}
			}
		}
	}
	if !found {
		cell := &g.cells[row*g.columns+column]
		g.centres = append(g.centres, centre{screen, fresh, *cell})
		*cell = int32(len(g.centres))
	}
	return cluster, found
}
