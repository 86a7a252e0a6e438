package kernel

import (
	"unsafe"

	"github.com/sinew/sinew/internal/posemath"
)

// PortableSprings are the spring kernels in plain Go.
var PortableSprings = SpringSet{
	Width: 1,
	Run: [...]func(*SpringJob){
		eachOp(springOp.compose), eachOp(springOp.prepare), eachOp(springOp.anchor), eachOp(springOp.center), eachOp(springOp.line),
		eachOp(springOp.floor), eachOp(springOp.integrate), eachOp(springOp.sphere), eachOp(springOp.capsule), eachOp(springOp.plane),
		eachOp(springOp.limit), eachOp(springOp.finish), eachOp(springOp.seed), eachOp(springOp.swing), eachOp(springOp.show),
	},
	Load:  func(job *SpringJob) { copy(unsafe.Slice(job.First, job.Count), unsafe.Slice(job.Arrays[0], job.Count)) },
	Store: func(job *SpringJob) { copy(unsafe.Slice(job.Arrays[0], job.Count), unsafe.Slice(job.First, job.Count)) },
}

// A springOp is an op with the rows that it works on.
type springOp struct {
	*SpringOp
	frame *SpringFrame
}

func eachOp(run func(springOp)) func(*SpringJob) {
	return func(job *SpringJob) {
		for i := range job.Ops {
			run(springOp{&job.Ops[i], at[SpringFrame](job.Rows, 0)})
		}
	}
}

func (o springOp) matrix(row int32) *posemath.Affine { return at[posemath.Affine](o.frame, 4*row) }
func (o springOp) shape(row int32) *SpringShape      { return at[SpringShape](o.frame, 4*row) }
func (o springOp) local() *SpringLocal               { return at[SpringLocal](o.frame, 4*o.Local) }
func (o springOp) bone() *SpringBone                 { return at[SpringBone](o.frame, 4*o.Bone) }
func (o springOp) motion() *SpringMotion             { return at[SpringMotion](o.frame, 4*o.Motion) }

// direction returns a vector at unit length, or zero for zero.
func direction(v posemath.Vec3) posemath.Vec3 {
	return v.Times(1 / posemath.Sqrt(max(v.Dot(v), SpringTiny)))
}

// cofactors returns the rows of a matrix's inverse times its determinant, as columns, and that determinant.
func cofactors(m *posemath.Affine) (_ posemath.Affine, determinant float32) {
	c := posemath.Affine{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
	return c, m.X.Dot(c.X)
}

// between returns the shortest rotation from one unit vector to another, at any length.
func between(from, to posemath.Vec3) posemath.Quat {
	axis, sum := from.Cross(to), from.Add(to)
	return posemath.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: max(sum.Dot(sum)/2, 1e-12)}
}

func (o springOp) place(rotation posemath.Quat) {
	l := o.local()
	o.matrix(o.To).Compose(o.matrix(o.From), &posemath.Transform{Translation: l.Translation, Rotation: rotation, Scale: l.Scale})
}

func (o springOp) compose() { o.place(o.local().Rotation) }

func (o springOp) swing() {
	o.place(between(o.bone().Axis, o.motion().Direction).Mul(o.local().Rotation))
}

func (o springOp) prepare() {
	l, b := o.local(), o.bone()
	l.Rotation = l.Rotation.Unit()
	b.Tail = l.Rotation.Rotate(at[posemath.Vec3](o.frame, 4*o.Other).Add(o.Point).Scaled(l.Scale))
	b.Axis = direction(b.Tail)
}

func (o springOp) anchor() {
	now, sampled := o.matrix(o.From), o.matrix(o.Other)
	carried := o.frame.Carry.Mul(sampled)
	*o.matrix(o.To) = now.Lerp(carried, o.frame.Back)
	if o.frame.Last < 0 {
		*sampled = *now
	} else if o.frame.Steps < 0 {
		*sampled = carried
	}
}

func (o springOp) center() {
	center, inverse := o.matrix(o.From), o.matrix(o.Other)
	*o.matrix(o.To) = center.Mul(inverse)
	if o.frame.Steps < 0 {
		*inverse, _ = center.Inverse()
	}
}

func (o springOp) line() {
	m := o.matrix(o.From)
	along := m.Direction(o.End.Sub(o.Point))
	*o.shape(o.To) = SpringShape{m.Point(o.Point), along, 1 / max(along.Dot(along), SpringTiny)}
}

func (o springOp) floor() {
	m := o.matrix(o.From)
	c, determinant := cofactors(m)
	*o.shape(o.To) = SpringShape{Start: m.Point(o.Point), Along: direction(c.Direction(o.End)).Times(posemath.WithSign(1, determinant))}
}

func (o springOp) integrate() {
	parent, carry, b, m := o.matrix(o.From), o.matrix(o.Other), o.bone(), o.motion()
	posed := parent.Direction(b.Tail)
	b.Head, b.Length, b.Posed, b.Carried = parent.Point(o.local().Translation), posed.Len(), direction(posed), carry.Point(m.Tail)
	line := b.Carried.Sub(b.Head).Add(carry.Direction(m.Tail.Sub(m.LastTail)).Times(o.Inertia))
	b.Direction = direction(line.Add(b.Posed.Times(o.Stiffness)).Add(o.frame.World.Direction(o.Gravity)).Add(o.frame.Wind))
}

// fromShape returns the line from a collider's start to the tail.
func (o springOp) fromShape() posemath.Vec3 {
	b := o.bone()
	return b.Head.Sub(o.shape(o.Other).Start).Add(b.Direction.Times(b.Length))
}

// push moves the tail back along a direction, and then to its length again.
func (o springOp) push(along posemath.Vec3, distance float32) {
	b := o.bone()
	b.Direction = direction(b.Direction.Times(b.Length).Sub(along.Times(distance)))
}

func (o springOp) pushFrom(line posemath.Vec3) {
	if distance := line.Len() - o.Radius; distance*o.Side < 0 {
		o.push(direction(line), distance)
	}
}

func (o springOp) sphere() { o.pushFrom(o.fromShape()) }

func (o springOp) capsule() {
	s, line := o.shape(o.Other), o.fromShape()
	o.pushFrom(line.Sub(s.Along.Times(min(max(line.Dot(s.Along)*s.OverSquare, 0), 1))))
}

func (o springOp) plane() {
	normal := o.shape(o.Other).Along
	if distance := o.fromShape().Dot(normal) - o.Radius; distance < 0 {
		o.push(normal, distance)
	}
}

func (o springOp) limit() {
	b := o.bone()
	if cos := b.Direction.Dot(b.Posed); cos < o.Cos {
		b.Direction = b.Posed.Times(o.Cos).Add(direction(b.Direction.Sub(b.Posed.Times(cos))).Times(o.Sin))
	}
}

func (o springOp) finish() {
	if o.frame.Steps >= 0 {
		return
	}
	b, m, flush := o.bone(), o.motion(), posemath.Vec3{X: SpringFlush, Y: SpringFlush, Z: SpringFlush}
	c, determinant := cofactors(o.matrix(o.From))
	m.Tail, m.LastTail = b.Head.Add(b.Direction.Times(b.Length)).Add(flush).Sub(flush), b.Carried
	m.Direction, m.LastDirection = direction(c.Transposed(b.Direction)).Times(posemath.WithSign(1, determinant)), m.Direction
}

func (o springOp) seed() {
	if o.frame.Steps >= 0 {
		return
	}
	b, m := o.bone(), o.motion()
	if m.Direction.Dot(m.Direction) < 0.5 {
		m.Direction = b.Axis
	}
	tail := o.matrix(o.From).Point(o.local().Translation.Add(m.Direction.Times(b.Tail.Len())))
	m.Tail, m.LastTail, m.LastDirection = tail, tail.Sub(m.Tail.Sub(m.LastTail)), m.Direction
}

func (o springOp) show() {
	l, m, f := o.local(), o.motion(), o.frame
	turn := between(o.bone().Axis, direction(m.Direction.Lerp(m.LastDirection, f.Ahead))).Unit().Times(f.Weight)
	turn.W += 1 - f.Weight
	l.Rotation = turn.Mul(l.Rotation).Unit()
	f.Check += l.Rotation.W
}
