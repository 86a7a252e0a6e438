package triangles

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// A face is a triangle that is to be drawn.
type face struct {
	points [3]uint32
	depth  float32
	image  uint32
}

// A projector collects the faces of a scene, in no order.
type projector struct {
	points []point
	faces  []face

	// The scene.
	views          frame.Views
	viewProjection mgl32.Mat4
	depthAxis      mgl32.Vec4
	cameraMirrors  bool
	centre, half   mgl32.Vec2 // Of the screen.
	light          light

	// The character.
	toClip        mgl32.Mat4
	toDepth       mgl32.Vec4
	toNormal      posemath.Affine
	mirrored      bool   // By the camera or the placement.
	mirroredJoint []bool // For each entry of the palette. It is empty if none is.

	// The surface.
	projected []projected
	clipper   clipper
}

// A projected vertex is lit, and becomes a point, only when a face needs it.
type projected struct {
	clip
	depth       float32
	outside     planeSet
	front, back uint32 // Its points, counted from 1.
}

func (p *projector) begin(scene *Scene) error {
	if err := scene.validate(); err != nil {
		return err
	}
	p.points, p.faces = p.points[:0], p.faces[:0]
	p.views.ViewCount = 0
	p.views.Add(scene.ViewProjection, 0)
	p.viewProjection, p.light = scene.ViewProjection, scene.light()
	p.depthAxis, p.cameraMirrors = scene.depthAxis()
	p.half = mgl32.Vec2{float32(scene.Screen.Dx()) / 2, float32(scene.Screen.Dy()) / 2}
	p.centre = p.half.Add(mgl32.Vec2{float32(scene.Screen.Min.X), float32(scene.Screen.Min.Y)})
	return nil
}

// place turns to another character.
func (p *projector) place(drawn *sinew.Drawn) {
	p.toClip, p.toDepth = p.viewProjection.Mul4(drawn.Placement), drawn.Placement.Transpose().Mul4x1(p.depthAxis)

	// Cofactors stand in for the inverse transpose, which a scale of 0 does not have.
	m := posemath.FromMat4(&drawn.Placement)
	mirrors := isMirror(&m)
	size := 1 / (m.X.Dot(m.X) + m.Y.Dot(m.Y) + m.Z.Dot(m.Z))
	if mirrors {
		size = -size
	}
	p.toNormal = posemath.Affine{X: m.Y.Cross(m.Z).Times(size), Y: m.Z.Cross(m.X).Times(size), Z: m.X.Cross(m.Y).Times(size)}
	p.mirrored = mirrors != p.cameraMirrors

	p.mirroredJoint = p.mirroredJoint[:0]
	for entry := range drawn.Palette {
		if joint := (*frame.Affine)(&drawn.Palette[entry]).Columns(); isMirror(&joint) {
			if len(p.mirroredJoint) == 0 {
				p.mirroredJoint = resized(p.mirroredJoint, len(drawn.Palette))
				clear(p.mirroredJoint)
			}
			p.mirroredJoint[entry] = true
		}
	}
}

func isMirror(m *posemath.Affine) bool { return m.X.Dot(m.Y.Cross(m.Z)) < 0 }

// project turns to another surface, and reports whether any of it may be in view.
func (p *projector) project(vertices []sinew.Vertex) bool {
	p.projected = resized(p.projected, len(vertices))
	m, d, all := &p.toClip, &p.toDepth, allPlanes
	for i := range vertices {
		x, y, z := vertices[i].Position[0], vertices[i].Position[1], vertices[i].Position[2]
		c := clip{
			m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13],
			m[2]*x + m[6]*y + m[10]*z + m[14], m[3]*x + m[7]*y + m[11]*z + m[15],
		}
		v := &p.projected[i]
		v.clip, v.depth, v.outside, v.front, v.back = c, d[0]*x+d[1]*y+d[2]*z+d[3], c.outside(), 0, 0
		all &= v.outside
	}
	return all == 0
}

// addFaces adds what can be seen of the surface that was last projected.
func (p *projector) addFaces(s *surface) {
	for rest := s.source.Indices; len(rest) >= 3; rest = rest[3:] {
		indices := (*[3]uint32)(rest)
		a, b, c := &p.projected[indices[0]], &p.projected[indices[1]], &p.projected[indices[2]]
		if a.outside&b.outside&c.outside != 0 {
			continue
		}
		turn, jointMirrors := winding(&a.clip, &b.clip, &c.clip), len(p.mirroredJoint) > 0 && p.mirroredJoint[s.entryOf(indices[0])]
		if p.mirrored != jointMirrors {
			turn = -turn
		}
		back := turn < 0
		if !(turn > 0 || back && s.material.DoubleSided) {
			continue
		}
		flat, crossing := len(s.source.Normals) == 0, a.outside|b.outside|c.outside
		if !flat && crossing == 0 {
			points := [3]uint32{p.shared(s, indices[0], back), p.shared(s, indices[1], back), p.shared(s, indices[2], back)}
			p.faces = append(p.faces, face{points, a.depth + b.depth + c.depth, s.image})
			continue
		}
		var corners [3]corner
		for i, vertex := range indices {
			if flat {
				p.setCorner(&corners[i], s, vertex, s.facet(indices), back != jointMirrors)
			} else {
				p.setCorner(&corners[i], s, vertex, posemath.FromVec3(s.vertices[vertex].Normal), back)
			}
		}
		p.addClipped(s, &corners, crossing, a.depth+b.depth+c.depth)
	}
}

// facet returns the normal, in model space, of the side from which a triangle runs anticlockwise.
func (s *surface) facet(indices *[3]uint32) posemath.Vec3 {
	at := func(corner int) posemath.Vec3 { return posemath.FromVec3(s.vertices[indices[corner]].Position) }
	return at(1).Sub(at(0)).Cross(at(2).Sub(at(0)))
}

// shared returns the point that a vertex has for all its faces that show one side.
func (p *projector) shared(s *surface, vertex uint32, back bool) uint32 {
	made := &p.projected[vertex].front
	if back {
		made = &p.projected[vertex].back
	}
	if *made == 0 {
		var c corner
		p.setCorner(&c, s, vertex, posemath.FromVec3(s.vertices[vertex].Normal), back)
		*made = p.addPoint(s, &c) + 1
	}
	return *made - 1
}

// setCorner lights a vertex, with a normal in model space or with its opposite.
func (p *projector) setCorner(c *corner, s *surface, vertex uint32, normal posemath.Vec3, opposite bool) {
	if opposite {
		normal = normal.Times(-1)
	}
	r, g, b, a := s.colorOf(vertex)
	c.clip, c.color, c.alpha = p.projected[vertex].clip, p.light.shade(s, posemath.Vec3{X: r, Y: g, Z: b}, p.toNormal.Direction(normal)), a
	c.u, c.v = s.texelOf(vertex)
}

func (p *projector) addPoint(s *surface, c *corner) uint32 {
	near := 1 / c.w
	p.points = append(p.points, point{
		p.centre[0] + p.half[0]*onScreen(c.x*near), p.centre[1] - p.half[1]*onScreen(c.y*near), c.u, c.v,
		c.color.X, c.color.Y, c.color.Z, c.alpha,
		c.u * near, c.v * near, near, s.sampling,
	})
	return uint32(len(p.points) - 1)
}

// onScreen keeps from -1 to 1 what rounding or overflow has taken outside, even NaN.
func onScreen(x float32) float32 {
	switch {
	case x > 1:
		return 1
	case x >= -1:
		return x
	}
	return -1
}

// addClipped adds the part of a triangle that is within some planes, as a fan.
func (p *projector) addClipped(s *surface, corners *[3]corner, planes planeSet, depth float32) {
	polygon := corners[:]
	if planes != 0 {
		polygon = p.clipper.clip(corners, planes)
	}
	if len(polygon) < 3 {
		return
	}
	first := uint32(len(p.points))
	for i := range polygon {
		if last := p.addPoint(s, &polygon[i]); i >= 2 {
			p.faces = append(p.faces, face{[3]uint32{first, last - 1, last}, depth, s.image})
		}
	}
}
