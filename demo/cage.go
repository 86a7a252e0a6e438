package demo

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A cage is a coarse closed surface. Subdividing it smooths its shape and its weights alike.
type cage struct {
	points []point
	faces  []face
}

type point struct {
	at      vec
	weights [jointCount]float32
}

type face struct {
	corners []int // Anticlockwise.
	color   mgl32.Vec4
}

func (p *point) add(other *point, share float32) {
	p.at = p.at.Add(other.at.Mul(share))
	for j, weight := range &other.weights {
		p.weights[j] += weight * share
	}
}

// subdivided returns the cage after one step of Catmull and Clark's subdivision.
func (c *cage) subdivided() *cage {
	// The new points are the old ones moved, one for each face, and one for each edge.
	firstFace := len(c.points)
	points := make([]point, firstFace+len(c.faces), 4*len(c.points)+len(c.faces))
	valence := make([]float32, len(c.points))
	edges := make(map[[2]int]int, 2*len(c.faces))
	edge := func(a, b int) int {
		key := [2]int{min(a, b), max(a, b)}
		if edges[key] == 0 {
			edges[key] = len(points)
			points = append(points, point{})
		}
		return edges[key]
	}
	faces := make([]face, 0, 4*len(c.faces))
	for f, old := range c.faces {
		centre, count := firstFace+f, len(old.corners)
		for _, corner := range old.corners {
			points[centre].add(&c.points[corner], 1/float32(count))
		}
		for i, corner := range old.corners {
			next := old.corners[(i+1)%count]
			ahead, behind := edge(corner, next), edge(corner, old.corners[(i+count-1)%count])
			for _, neighbour := range [...]*point{&points[centre], &c.points[next]} {
				points[ahead].add(neighbour, 0.25)
				points[corner].add(neighbour, 1)
			}
			valence[corner]++
			faces = append(faces, face{[]int{corner, ahead, centre, behind}, old.color})
		}
	}
	for i, n := range valence {
		if neighbours := points[i]; n > 0 {
			points[i] = point{}
			points[i].add(&neighbours, 1/(n*n))
			points[i].add(&c.points[i], (n-2)/n)
		}
	}
	return &cage{points, faces}
}

// primitive returns a cage of quads as triangles. Where colours meet, a point
// becomes a vertex for each, alike in all else, so the edge is sharp and never opens.
func (c *cage) primitive() *skeleton.Primitive {
	normals := make([]vec, len(c.points))
	for _, f := range c.faces {
		at := func(corner int) vec { return c.points[f.corners[corner]].at }
		normal := at(2).Sub(at(0)).Cross(at(3).Sub(at(1))).Normalize()
		for _, corner := range f.corners {
			normals[corner] = normals[corner].Add(normal)
		}
	}
	p := &skeleton.Primitive{Influences: 4}
	vertices := make([][]uint32, len(c.points))
	for _, f := range c.faces {
		var quad [4]uint32
		for i, corner := range f.corners {
			made := slices.IndexFunc(vertices[corner], func(v uint32) bool { return p.Colors[v] == f.color })
			if made < 0 {
				made = len(vertices[corner])
				vertices[corner] = append(vertices[corner], uint32(len(p.Positions)))
				p.Positions = append(p.Positions, c.points[corner].at)
				p.Normals = append(p.Normals, normals[corner].Normalize())
				p.Colors = append(p.Colors, f.color)
				appendStrongest(p, c.points[corner].weights)
			}
			quad[i] = vertices[corner][made]
		}
		p.Indices = append(p.Indices, quad[0], quad[1], quad[2], quad[0], quad[2], quad[3])
	}
	return p
}

// appendStrongest gives a primitive's next vertex the greatest of the weights, rescaled to sum to 1.
func appendStrongest(p *skeleton.Primitive, weights [jointCount]float32) {
	first := len(p.Weights)
	var sum float32
	for range p.Influences {
		strongest := 0
		for joint, weight := range &weights {
			if weight > weights[strongest] {
				strongest = joint
			}
		}
		p.Joints, p.Weights = append(p.Joints, uint16(strongest)), append(p.Weights, weights[strongest])
		sum += weights[strongest]
		weights[strongest] = 0
	}
	for i := first; i < len(p.Weights); i++ {
		p.Weights[i] /= sum
	}
}
