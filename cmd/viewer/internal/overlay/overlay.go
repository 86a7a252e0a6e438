package overlay

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// AxisColors are those of X, Y, Z and W.
var AxisColors = [4]color.NRGBA{{240, 98, 98, 255}, {126, 208, 104, 255}, {98, 156, 250, 255}, {214, 214, 222, 255}}

var (
	boneColor     = color.NRGBA{120, 226, 240, 255}
	selectedColor = color.NRGBA{255, 176, 64, 255}
	pastColor     = color.NRGBA{96, 170, 255, 255}
	futureColor   = color.NRGBA{255, 128, 104, 255}
	zoneColor     = color.NRGBA{96, 214, 168, 255}
	sunkenColor   = color.NRGBA{255, 40, 110, 110}
	inkColor      = color.NRGBA{16, 20, 28, 255}
	paperColor    = color.NRGBA{240, 244, 250, 255}
)

// scratch is memory that is kept between frames, until the library changes.
type scratch struct {
	library    *library.Library
	pose       *skeleton.Pose
	now, other skeleton.Vertices
	colors     []color.NRGBA
	influences []skeleton.Influence
	edges      map[*skeleton.Primitive][][2]uint32
}

func faded(c color.NRGBA, opacity float32) color.NRGBA {
	c.A = uint8(float32(c.A) * opacity)
	return c
}

// lit shades a colour as if by a lamp at the camera.
func lit(c color.NRGBA, facing float32) color.NRGBA {
	light := 0.55 + 0.45*min(mgl32.Abs(facing), 1)
	return color.NRGBA{uint8(float32(c.R) * light), uint8(float32(c.G) * light), uint8(float32(c.B) * light), c.A}
}

// A painter draws one take's overlays.
type painter struct {
	*Picture
	Library  *library.Library // The take's, or the source's.
	take     *preview.Take
	pose     *skeleton.Pose
	place    mgl32.Mat4
	selected int
	back     mgl32.Vec3 // Towards the camera.
	eye      mgl32.Vec3
}

func (p *painter) world(point mgl32.Vec3) mgl32.Vec3 { return p.place.Mul4x1(point.Vec4(1)).Vec3() }

// nearer moves a point a share of the way to the camera, and leaves it at its place in the picture.
func (p *painter) nearer(point mgl32.Vec3, share float32) mgl32.Vec3 {
	if p.Camera.Orthographic {
		return point.Add(p.back.Mul(share * p.Camera.Distance))
	}
	return point.Add(p.eye.Sub(point).Mul(share))
}

func (p *painter) joint(pose *skeleton.Pose, joint int) mgl32.Vec3 {
	return p.world(pose.Matrices[joint].Col(3).Vec3())
}

// Scene returns what to draw for the last frame. It holds until the next call.
func (pic *Picture) Scene() *render.Scene {
	if pic.scratch.library != pic.Library {
		pic.scratch = scratch{library: pic.Library}
	}
	drawn := &pic.picture
	pic.stage.Set(drawn)
	drawn.SunkenTint = color.NRGBA{}
	if !pic.NoSunkenTint && pic.stage.Crowds.Population() <= len(pic.takes.Active()) { // A crowd would be drawn twice.
		drawn.SunkenTint = sunkenColor
	}
	drawn.Overlay.Clear()
	drawn.OnTop.Clear()
	pic.paintZones()
	_, _, back := drawn.Camera.Axes()
	for _, t := range pic.takes.Active() {
		p := painter{pic, pic.Library, t, pic.takes.PoseOf(t), t.Placement(), pic.Selected(), back, drawn.Camera.Eye()}
		if p.shows(scene.Bounds) {
			drawn.Overlay.AddBox(pic.takes.BoxOf(t), faded(selectedColor, 0.8), 1)
		}
		p.paintSurfaces()
		p.paintSkeleton()
		p.paintSprings()
		p.paintTrajectories()
		if !pic.stage.Animator.Running() && pic.Pose == scene.Animated {
			p.paintTime()
		}
	}
	pic.paintSource(back, drawn.Camera.Eye())
	pic.paintTargets()
	for _, lines := range [][]render.Line{drawn.Overlay.Lines, drawn.OnTop.Lines} {
		for i := range lines {
			lines[i].Width *= pic.PixelScale
		}
	}
	return drawn
}

func (pic *Picture) shows(overlay string) bool { return slices.Contains(pic.Overlays, overlay) }

// dot draws a disc with a dark rim, over everything.
func (pic *Picture) dot(at mgl32.Vec3, c color.NRGBA, size float32) {
	pic.picture.OnTop.AddLine(at, at, faded(inkColor, 0.7), size+2)
	pic.picture.OnTop.AddLine(at, at, c, size)
}

// bones calls a function for each joint's bone to each of its children.
func (p *painter) bones(pose *skeleton.Pose, each func(joint int, from, to mgl32.Vec3)) {
	for i, joint := range p.Library.Model.Skeleton.Joints {
		if joint.Parent >= 0 && p.Library.Bones[i] && p.Library.Bones[joint.Parent] {
			each(joint.Parent, p.joint(pose, joint.Parent), p.joint(pose, i))
		}
	}
}

func (p *painter) paintSkeleton() {
	p.bones(p.pose, func(joint int, from, to mgl32.Vec3) {
		c := boneColor
		if joint == p.selected {
			c = selectedColor
		}
		if p.Library.Bare() {
			p.solidBone(from, to, c)
		} else if p.shows(scene.Skeleton) || joint == p.selected {
			p.picture.OnTop.AddLine(from, to, faded(inkColor, 0.45), 3.5)
			p.picture.OnTop.AddLine(from, to, c, 1.5)
		}
	})
	for joint, isBone := range p.Library.Bones {
		if isBone && (p.shows(scene.Skeleton) || p.Library.Bare()) {
			p.dot(p.joint(p.pose, joint), paperColor, 3.5)
		}
		if isBone && p.shows(scene.Axes) {
			p.axes(joint, 0.025, 1.25)
		}
	}
	if p.selected >= 0 {
		p.axes(p.selected, 0.08, 2)
		p.dot(p.joint(p.pose, p.selected), selectedColor, 8)
	}
}

// axes draws a joint's own, at a share of the character's height.
func (p *painter) axes(joint int, length, width float32) {
	m := p.place.Mul4(p.pose.Matrices[joint])
	for i := range 3 {
		if origin, axis := m.Col(3).Vec3(), m.Col(i).Vec3(); axis.Len() > 0 {
			p.picture.OnTop.AddLine(origin, origin.Add(axis.Mul(length*p.Picture.Library.Scale/axis.Len())), AxisColors[i], width)
		}
	}
}

// solidBone draws an octahedron, and its shadow from a lamp overhead.
func (p *painter) solidBone(from, to mgl32.Vec3, c color.NRGBA) {
	along := to.Sub(from)
	if along.Len() == 0 {
		return
	}
	turn, girth := mgl32.QuatBetweenVectors(mgl32.Vec3{0, 1, 0}, along), min(0.12*along.Len(), 0.02*p.Picture.Library.Scale)
	waist := func(corner int) mgl32.Vec3 {
		sin, cos := math.Sincos(float64(corner) * math.Pi / 2)
		return from.Add(along.Mul(0.18)).Add(turn.Rotate(mgl32.Vec3{float32(cos), 0, float32(sin)}).Mul(girth))
	}
	for corner := range 4 {
		a, b := waist(corner), waist(corner+1)
		for _, tip := range []mgl32.Vec3{from, to} {
			p.picture.Overlay.AddTriangle(a, b, tip, lit(c, a.Sub(tip).Cross(b.Sub(tip)).Normalize().Dot(p.back)))
		}
	}
	from[1], to[1] = p.Picture.Library.Ground, p.Picture.Library.Ground
	p.picture.Overlay.AddLine(from, to, faded(inkColor, 0.3), 3)
}

func (pic *Picture) paintTargets() {
	for _, target := range pic.Targets {
		if joint := pic.Library.Joint(target.Joint); joint >= 0 {
			pic.picture.OnTop.AddLine(pic.takes.JointPosition(joint), target.Position, faded(paperColor, 0.5), 1)
			pic.dot(target.Position, paperColor, 15)
			pic.dot(target.Position, futureColor, 9)
		}
	}
}

func (pic *Picture) paintZones() {
	d := pic.zones.Draft()
	for _, area := range pic.zones.Areas() {
		if d == nil || d.ID != area.ID {
			pic.paintZone(area.Zone.Nodes, area.Geometry.Indices, faded(zoneColor, 0.55))
		}
	}
	if d == nil {
		return
	}
	c, indices := selectedColor, pic.zones.DraftArea().Geometry.Indices
	if len(d.Nodes) >= 3 && len(indices) == 0 {
		c = AxisColors[0]
	}
	pic.paintZone(d.Nodes, indices, c)
	spots, _ := pic.stage.Crowds.DraftSpots() // The panel shows the error.
	for _, spot := range spots {
		pic.picture.Overlay.AddLine(spot, spot, c, 5)
	}
	for _, middle := range d.Midpoints() {
		pic.dot(middle, c, 5)
	}
	for _, node := range d.Nodes {
		pic.dot(node, paperColor, 9)
	}
}

func (pic *Picture) paintZone(nodes []mgl32.Vec3, indices []uint32, c color.NRGBA) {
	below := mgl32.Vec3{0, -0.004 * pic.Library.Scale, 0} // So that it covers no sole.
	for i := range slices.Chunk(indices, 3) {
		pic.picture.Overlay.AddTriangle(nodes[i[0]].Add(below), nodes[i[1]].Add(below), nodes[i[2]].Add(below), faded(c, 0.2))
	}
	for i, node := range nodes {
		pic.picture.Overlay.AddLine(node, nodes[(i+1)%len(nodes)], c, 2)
	}
}
