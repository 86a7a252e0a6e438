package overlay

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

var (
	springColor   = color.NRGBA{255, 222, 89, 255}
	colliderColor = color.NRGBA{226, 120, 255, 255}
)

// paintSprings draws each chain with a circle of its radius about every tail, and the outlines of the colliders.
func (p *painter) paintSprings() {
	springs := p.Library.Model.Springs
	if springs == nil || !p.shows(scene.Springs) {
		return
	}
	for i := range springs.Colliders {
		p.collider(&springs.Colliders[i])
	}
	right, up, _ := p.picture.Camera.Axes()
	for _, chain := range springs.Chains {
		for i, j := range chain.Swinging() {
			head, tail := p.joint(p.pose, j.Joint), p.onJoint(j.Joint, chain.Tip)
			if i+1 < len(chain.Joints) {
				tail = p.joint(p.pose, chain.Joints[i+1].Joint)
			}
			p.picture.OnTop.AddLine(head, tail, faded(inkColor, 0.45), 4)
			p.picture.OnTop.AddLine(head, tail, springColor, 2)
			p.arc(tail, right.Mul(j.Radius), up.Mul(j.Radius), 1, faded(springColor, 0.6))
			p.dot(head, springColor, 4)
		}
	}
}

func (p *painter) onJoint(joint int, point mgl32.Vec3) mgl32.Vec3 {
	return p.world(mgl32.TransformCoordinate(point, p.pose.Matrices[joint]))
}

// collider draws a plane as a disc with its normal. A sphere is a capsule of no length.
func (p *painter) collider(c *skeleton.Collider) {
	line := func(from, to mgl32.Vec3) { p.picture.OnTop.AddLine(from, to, colliderColor, 1.25) }
	start := p.onJoint(c.Joint, c.Offset)
	if c.Shape == skeleton.ColliderPlane {
		toJoint, _ := skeleton.Inverse(p.place.Mul4(p.pose.Matrices[c.Joint]))
		normal := toJoint.Mat3().Transpose().Mul3x1(c.Normal)
		if normal.Len() == 0 {
			return
		}
		axes := mgl32.QuatBetweenVectors(mgl32.Vec3{0, 0, 1}, normal).Mat4().Mat3().Mul(0.15 * p.Library.Scale)
		p.arc(start, axes.Col(0), axes.Col(1), 1, colliderColor)
		line(start, start.Add(axes.Col(2).Mul(0.4)))
		return
	}
	end := start
	if c.Shape == skeleton.ColliderCapsule {
		end = p.onJoint(c.Joint, c.Tail)
	}
	side, _, _ := p.picture.Camera.Axes()
	if across := end.Sub(start).Cross(p.back); across.Len() > 1e-3*c.Radius {
		side = across.Normalize()
	}
	side = side.Mul(c.Radius)
	along := p.back.Cross(side)
	p.arc(end, side, along, 0.5, colliderColor)
	p.arc(start, side, along.Mul(-1), 0.5, colliderColor)
	if end != start {
		line(start.Add(side), end.Add(side))
		line(start.Sub(side), end.Sub(side))
	}
}

// arc draws some turns about a centre, from one radius towards another.
func (p *painter) arc(centre, from, towards mgl32.Vec3, turns float64, c color.NRGBA) {
	const perTurn = 32
	last := centre.Add(from)
	for i := range int(turns * perTurn) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i+1) / perTurn)
		next := centre.Add(from.Mul(float32(cos))).Add(towards.Mul(float32(sin)))
		p.picture.OnTop.AddLine(last, next, c, 1.25)
		last = next
	}
}
