package simplify

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

func widen(v mgl32.Vec3) vec { return vec{float64(v[0]), float64(v[1]), float64(v[2])} }

// unit leaves a vector with no length as it is.
func unit(v vec) vec {
	if size := v.Len(); size > 0 {
		return v.Mul(1 / size)
	}
	return v
}

// A quadric is a weighted sum of squared distances to planes.
type quadric struct {
	xx, yy, zz, xy, xz, yz float64
	x, y, z, constant      float64
}

// addPlane adds (n·p + d)², with a weight.
func (q *quadric) addPlane(n vec, d, weight float64) {
	x, y, z := n[0]*weight, n[1]*weight, n[2]*weight
	q.add(&quadric{x * n[0], y * n[1], z * n[2], x * n[1], x * n[2], y * n[2], x * d, y * d, z * d, weight * d * d})
}

func (q *quadric) add(o *quadric) {
	q.xx, q.yy, q.zz, q.xy, q.xz, q.yz = q.xx+o.xx, q.yy+o.yy, q.zz+o.zz, q.xy+o.xy, q.xz+o.xz, q.yz+o.yz
	q.x, q.y, q.z, q.constant = q.x+o.x, q.y+o.y, q.z+o.z, q.constant+o.constant
}

func (q *quadric) at(p *vec) float64 {
	x, y, z := p[0], p[1], p[2]
	return x*(q.xx*x+2*(q.xy*y+q.xz*z+q.x)) + y*(q.yy*y+2*(q.yz*z+q.y)) + z*(q.zz*z+2*q.z) + q.constant
}

// descent returns the step from p towards the least error. Damping keeps it short in the directions that hardly matter.
func (q *quadric) descent(p vec, damping float64) vec {
	trace := q.xx + q.yy + q.zz
	if trace == 0 {
		return vec{}
	}
	a := mgl64.Mat3{q.xx, q.xy, q.xz, q.xy, q.yy, q.yz, q.xz, q.yz, q.zz}.Mul(1 / trace)
	slope := a.Mul3x1(p).Add(vec{q.x, q.y, q.z}.Mul(1 / trace))
	return a.Add(mgl64.Ident3().Mul(damping)).Inv().Mul3x1(slope).Mul(-1)
}

// attributes are a UV, a normal and a colour, each scaled to the distance that a like error would be.
type attributes [9]float64

// An attributeQuadric sums the squared differences between given attributes and those that triangles have at a position.
type attributeQuadric struct {
	quadric
	ramps  [len(attributes{})][4]float64 // The weighted sums of each attribute's gradient and offset.
	weight float64
}

// addTriangle adds a triangle whose attributes have some gradients, and some values at p.
func (q *attributeQuadric) addTriangle(gradients *[len(attributes{})]vec, values *attributes, p vec, weight float64) {
	for i, g := range gradients {
		offset := values[i] - g.Dot(p)
		q.addPlane(g, offset, weight)
		for c, x := range [4]float64{g[0], g[1], g[2], offset} {
			q.ramps[i][c] += weight * x
		}
	}
	q.weight += weight
}

func (q *attributeQuadric) add(o *attributeQuadric) {
	q.quadric.add(&o.quadric)
	for i := range q.ramps {
		for c := range 4 {
			q.ramps[i][c] += o.ramps[i][c]
		}
	}
	q.weight += o.weight
}

func (q *attributeQuadric) at(p *vec, values *attributes) float64 {
	sum := q.quadric.at(p)
	for i := range q.ramps {
		r := &q.ramps[i]
		sum += values[i] * (q.weight*values[i] - 2*(r[0]*p[0]+r[1]*p[1]+r[2]*p[2]+r[3]))
	}
	return sum
}
