package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Zone is a polygon on the ground, and the characters that fill it.
type Zone struct {
	Nodes   []mgl32.Vec3 `json:"nodes"`
	Model   string       `json:"model,omitempty"` // Empty for the open character.
	Clips   []string     `json:"clips,omitempty"` // None means all.
	Density float32      `json:"density"`         // At 1, each has just room to move.
	Seed    uint32       `json:"seed,omitempty"`
}

// MinDensity is the least that a zone may have.
const MinDensity = 0.02

// Clone returns a copy that shares no memory.
func (z *Zone) Clone() *Zone {
	c := *z
	c.Nodes, c.Clips = slices.Clone(z.Nodes), slices.Clone(z.Clips)
	return &c
}

// A Draft is the zone that is being previewed. Its fields other than Nodes may be changed at will.
type Draft struct {
	Zone    `json:"zone"`
	ID      int  `json:"replaces,omitempty"` // In a file, a place among the zones from 1, or 0 for a new zone.
	Drawing bool `json:"drawing,omitempty"`  // Each click adds a corner.
}

// Midpoints returns the handles that split an edge of a closed outline.
func (d *Draft) Midpoints() (points []mgl32.Vec3) {
	for i := 0; i < len(d.Nodes) && !d.Drawing; i++ {
		points = append(points, d.Nodes[i].Add(d.Nodes[(i+1)%len(d.Nodes)]).Mul(0.5))
	}
	return points
}
