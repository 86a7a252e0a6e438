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
	c.sortByPriority()
	c.grids = resized(c.grids, len(config.Layers))
	for layer := range c.grids {
		c.grids[layer].reset(view, config.Layers[layer].ClusterRadius)
	}
	for _, r := range c.sorter.items {
		p := &c.projected[r.index]
		if layer := int(p.icon.Layer); layer < len(c.grids) && p.icon.Flags&NoCluster == 0 {
			if cluster, found := c.grids[layer].nearestOrAdd(p.screen, len(dst)); found {
				dst[cluster].Count++
				continue
			}
		}
		dst = append(dst, Cluster{p.entity, *p.icon, *p.animation, p.screen, 1})
	}
	return dst
}

type clusterer struct {
	visible   *ark.Filter2[Icon, Animation]
	projected []projectedIcon
	sorter    radixSorter
	grids     []grid // By layer.
}

type projectedIcon struct {
	entity    ark.Entity
	icon      *Icon
	animation *Animation
	screen    mgl32.Vec2
}

func (c *clusterer) project(view View) {
	width, height := float32(view.Width), float32(view.Height)
	c.projected = c.projected[:0]
	query := c.visible.Query()
	for query.Next() {
		icon, animation := query.Get()
		clip := view.ViewProjection.Mul4x1(icon.Location.Vec4(1))
		x, y := (1+clip[0]/clip[3])*width/2, (1-clip[1]/clip[3])*height/2
		if icon.Flags&Unplaced == 0 && clip[3] > 0 &&
			x >= -view.Margin && x <= width+view.Margin && y >= -view.Margin && y <= height+view.Margin {
			c.projected = append(c.projected, projectedIcon{query.Entity(), icon, animation, mgl32.Vec2{x, y}})
		}
	}
}

// sortByPriority breaks ties by entity ID, since the query's order changes whenever an icon is marked.
func (c *clusterer) sortByPriority() {
	c.sorter.reset()
	for i := range c.projected {
		c.sorter.add(c.projected[i].entity.ID(), i)
	}
	c.sorter.sort()
	for i := range c.sorter.items {
		r := &c.sorter.items[i]
		r.key = uint32(math.MaxUint8 - c.projected[r.index].icon.Priority)
		if c.projected[r.index].animation.Stage == Resolving {
			r.key += math.MaxUint8 + 1
		}
	}
	c.sorter.sort()
}

// A grid finds the clusters of one layer near a pixel. Cells are no smaller
// than the radius, so nine of them hold every candidate.
type grid struct {
	radius, cellSize float32
	columns, rows    int
	cells            []int32 // Each heads a linked list of centres: an index plus 1, or 0 for none.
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
// it records screen as the centre of the cluster numbered newCluster.
func (g *grid) nearestOrAdd(screen mgl32.Vec2, newCluster int) (cluster int, found bool) {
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
		g.centres = append(g.centres, centre{screen, newCluster, *cell})
		*cell = int32(len(g.centres))
	}
	return cluster, found
}
