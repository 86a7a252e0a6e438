package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// A spring is the formula of one op of a spring kernel.
type spring struct {
	*formula
	base, op reg.Register
	pointers map[string]reg.Register // By the op's field.
}

// springOps are in the order of kernel.SpringKind.
var springOps = []struct {
	name string
	body func(*spring)
}{
	{"Compose", (*spring).compose}, {"Prepare", (*spring).prepare}, {"Anchor", (*spring).anchor}, {"Center", (*spring).center},
	{"Line", (*spring).line}, {"Floor", (*spring).floor}, {"Integrate", (*spring).integrate}, {"Sphere", (*spring).sphere},
	{"Capsule", (*spring).capsule}, {"Plane", (*spring).plane}, {"Limit", (*spring).limit}, {"Finish", (*spring).finish},
	{"Seed", (*spring).seed}, {"Swing", (*spring).swing}, {"Show", (*spring).show},
}

func (m *machine) springKernels() {
	for _, k := range springOps {
		m.function("spring"+k.name, func() {
			base := m.load64(field[kernel.SpringJob](m.job, "Rows"))
			each[kernel.SpringOp](m, field[kernel.SpringJob](m.job, "Ops"), 1, func(op reg.Register) {
				s := &spring{formula: &formula{machine: m}, base: base, op: op, pointers: map[string]reg.Register{}}
				k.body(s)
				s.compile(s.frame("Scratch").row(0), len(kernel.SpringFrame{}.Scratch))
			})
		})
	}
	m.function("springLoad", func() { m.springSquares(true) })
	m.function("springStore", func() { m.springSquares(false) })
}

// springSquares transposes between rows and the lanes' arrays, a square at a time.
func (m *machine) springSquares(toRows bool) {
	rows, offset := m.load64(field[kernel.SpringJob](m.job, "First")), m.integer()
	m.update(intXor, offset, offset)
	from := func(lane int) operand.Mem {
		return operand.Mem{Base: m.load64(field[kernel.SpringJob](m.job, "Arrays").Offset(8 * lane)), Index: offset, Scale: 1}
	}
	to := func(index int) operand.Mem { return m.row(rows, index) }
	if !toRows {
		from, to = to, from
	}
	m.repeat(m.load64(field[kernel.SpringJob](m.job, "Count")), m.width, func() {
		m.transpose(func(first int) (v [4]value) {
			for i := range v {
				v[i] = m.load(from(first + i))
			}
			return v
		}, func(column int, v value) { m.store(to(column), v) })
		m.advance(rows, m.width*m.bytes())
		m.advance(offset, m.bytes())
	})
}

// springRows are consecutive rows.
type springRows struct {
	*spring
	first operand.Mem
}

func (r springRows) row(index int) operand.Mem { return r.first.Offset(index * r.bytes()) }
func (r springRows) scalar() *scalar           { return r.input(r.first) }
func (r springRows) vec() vec                  { return r.column(0) }
func (r springRows) quat() quat                { return quat{r.vec(), r.input(r.row(3))} }
func (r springRows) matrix() matrix {
	return matrix{r.column(0), r.column(1), r.column(2), r.column(3)}
}

func (r springRows) column(index int) vec {
	return vec{}.each(func(a int) *scalar { return r.input(r.row(3*index + a)) })
}

func (r springRows) set(numbers ...*scalar) {
	for i, number := range numbers {
		r.output(r.row(i), number)
	}
}

func (r springRows) setVec(v vec)   { r.set(v[:]...) }
func (r springRows) setQuat(q quat) { r.set(q.v[0], q.v[1], q.v[2], q.w) }

func (r springRows) setMatrix(m matrix) {
	for c, column := range m {
		springRows{r.spring, r.row(3 * c)}.setVec(column)
	}
}

// at returns the rows that a field of the op points to.
func (s *spring) at(name string) springRows {
	if s.pointers[name] == nil {
		pointer := s.load32(field[kernel.SpringOp](s.op, name))
		s.update(intShiftLeft, pointer, operand.U8(bits.TrailingZeros(uint(s.bytes()))))
		s.update(intAdd, pointer, s.base)
		s.pointers[name] = pointer
	}
	return springRows{s, operand.Mem{Base: s.pointers[name]}}
}

// part returns the rows of one field, of rows that are laid out as a T.
func part[T any](r springRows, name string) springRows {
	return springRows{r.spring, r.row(field[T](nil, name).Disp / sizeOf[float32]())}
}

func (s *spring) frame(name string) springRows {
	return part[kernel.SpringFrame](springRows{s, operand.Mem{Base: s.base}}, name)
}
func (s *spring) local(name string) springRows { return part[kernel.SpringLocal](s.at("Local"), name) }
func (s *spring) bone(name string) springRows  { return part[kernel.SpringBone](s.at("Bone"), name) }
func (s *spring) motion(name string) springRows {
	return part[kernel.SpringMotion](s.at("Motion"), name)
}
func (s *spring) shape(at, name string) springRows { return part[kernel.SpringShape](s.at(at), name) }

// setting returns a number of the op in every lane, and settings a vector.
func (s *spring) setting(name string) *scalar { return s.broadcast(field[kernel.SpringOp](s.op, name)) }
func (s *spring) settings(name string) vec {
	return vec{}.each(func(a int) *scalar { return s.broadcast(field[kernel.SpringOp](s.op, name).Offset(4 * a)) })
}

// over returns 1 over a vector's length, which is finite even for zero.
func (s *spring) over(v vec) *scalar {
	return v.dot(v).atLeast(s.literal(kernel.SpringTiny)).sqrt().inverse()
}

func (s *spring) direction(v vec) vec { return v.times(s.over(v)) }

// commit changes a vector in the lanes that take the step.
func (s *spring) commit(to springRows, v vec) {
	to.setVec(s.frame("Steps").scalar().chooseVec(v, to.vec()))
}

// turnTo returns the shortest rotation from the bone as posed to a direction, at any length.
func (s *spring) turnTo(to vec) quat {
	from := s.bone("Axis").vec()
	sum := from.add(to)
	return quat{from.cross(to), sum.dot(sum).times(0.5).atLeast(s.literal(1e-12))}
}

func (s *spring) place(rotation quat) {
	local := transform(s.local("Translation").vec(), rotation, s.local("Scale").vec())
	s.at("To").setMatrix(s.at("From").matrix().after(local))
}

func (s *spring) compose() { s.place(s.local("Rotation").quat()) }

func (s *spring) swing() {
	s.place(s.turnTo(s.motion("Direction").vec()).after(s.local("Rotation").quat()))
}

func (s *spring) prepare() {
	rotation, point, scale := s.local("Rotation").quat().unit(), s.settings("Point").add(s.at("Other").vec()), s.local("Scale").vec()
	tail := rotation.rotate(point.each(func(a int) *scalar { return point[a].mul(scale[a]) }))
	s.local("Rotation").setQuat(rotation)
	s.bone("Tail").setVec(tail)
	s.bone("Axis").setVec(s.direction(tail))
}

func (s *spring) anchor() {
	now, sampled := s.at("From").matrix(), s.at("Other").matrix()
	carried := s.frame("Carry").matrix().after(sampled)
	var atStep, kept matrix
	for c := range now {
		atStep[c] = now[c].plus(carried[c].sub(now[c]), s.frame("Back").scalar())
		kept[c] = s.frame("Last").scalar().chooseVec(now[c], s.frame("Steps").scalar().chooseVec(carried[c], sampled[c]))
	}
	s.at("To").setMatrix(atStep)
	s.at("Other").setMatrix(kept)
}

func (s *spring) center() {
	center, old := s.at("From").matrix(), s.at("Other").matrix()
	s.at("To").setMatrix(center.after(old))
	inverse := center.inverse()
	for c := range inverse {
		inverse[c] = s.frame("Steps").scalar().chooseVec(inverse[c], old[c])
	}
	s.at("Other").setMatrix(inverse)
}

func (s *spring) line() {
	m, point := s.at("From").matrix(), s.settings("Point")
	along := m.direction(s.settings("End").sub(point))
	s.shape("To", "Start").setVec(m.point(point))
	s.shape("To", "Along").setVec(along)
	s.shape("To", "OverSquare").set(along.dot(along).atLeast(s.literal(kernel.SpringTiny)).inverse())
}

func (s *spring) floor() {
	m := s.at("From").matrix()
	cofactors, determinant := m.cofactors()
	normal := cofactors.direction(s.settings("End"))
	s.shape("To", "Start").setVec(m.point(s.settings("Point")))
	s.shape("To", "Along").setVec(normal.times(s.over(normal).withSign(determinant)))
}

func (s *spring) integrate() {
	parent, carry, tail := s.at("From").matrix(), s.at("Other").matrix(), s.motion("Tail").vec()
	posed, head := parent.direction(s.bone("Tail").vec()), parent.point(s.local("Translation").vec())
	over, carried := s.over(posed), carry.point(tail)
	line := carried.sub(head).plus(carry.direction(tail.sub(s.motion("LastTail").vec())), s.setting("Inertia"))
	world := s.frame("World").matrix()
	world[3] = line.add(s.frame("Wind").vec())
	unit := posed.times(over)
	s.bone("Head").setVec(head)
	s.bone("Length").set(posed.dot(posed).mul(over))
	s.bone("Posed").setVec(unit)
	s.bone("Carried").setVec(carried)
	s.bone("Direction").setVec(s.direction(world.point(s.settings("Gravity")).plus(unit, s.setting("Stiffness"))))
}

func (s *spring) fromShape() vec {
	return s.bone("Head").vec().sub(s.shape("Other", "Start").vec()).plus(s.bone("Direction").vec(), s.bone("Length").scalar())
}

// push moves the tail back by a multiple of a vector where a condition holds, and then to its length again.
func (s *spring) push(touches *scalar, along vec, times *scalar) {
	old := s.bone("Direction").vec()
	s.bone("Direction").setVec(touches.chooseVec(s.direction(old.times(s.bone("Length").scalar()).less(along, times)), old))
}

func (s *spring) pushFrom(line vec) {
	share := s.literal(1).lessProduct(s.setting("Radius"), s.over(line))
	s.push(share.mul(s.setting("Side")), line, share)
}

func (s *spring) sphere() { s.pushFrom(s.fromShape()) }

func (s *spring) capsule() {
	line, along := s.fromShape(), s.shape("Other", "Along").vec()
	s.pushFrom(line.less(along, line.dot(along).mul(s.shape("Other", "OverSquare").scalar()).atLeast(s.literal(0)).atMost(s.literal(1))))
}

func (s *spring) plane() {
	normal := s.shape("Other", "Along").vec()
	distance := s.fromShape().dot(normal).sub(s.setting("Radius"))
	s.push(distance, normal, distance)
}

func (s *spring) limit() {
	direction, posed, least := s.bone("Direction").vec(), s.bone("Posed").vec(), s.setting("Cos")
	cos := direction.dot(posed)
	limited := posed.times(least).plus(s.direction(direction.less(posed, cos)), s.setting("Sin"))
	s.bone("Direction").setVec(cos.sub(least).chooseVec(limited, direction))
}

func (s *spring) finish() {
	direction, flush := s.bone("Direction").vec(), s.literal(kernel.SpringFlush)
	cofactors, determinant := s.at("From").matrix().cofactors()
	local := direction.each(func(a int) *scalar { return direction.dot(cofactors[a]) })
	tail := s.bone("Head").vec().plus(direction, s.bone("Length").scalar())
	s.commit(s.motion("Tail"), tail.each(func(a int) *scalar { return tail[a].add(flush).sub(flush) }))
	s.commit(s.motion("LastTail"), s.bone("Carried").vec())
	s.commit(s.motion("LastDirection"), s.motion("Direction").vec())
	s.commit(s.motion("Direction"), local.times(s.over(local).withSign(determinant)))
}

func (s *spring) seed() {
	direction := s.motion("Direction").vec()
	direction = direction.dot(direction).sub(s.literal(0.5)).chooseVec(s.bone("Axis").vec(), direction)
	tail := s.at("From").matrix().point(s.local("Translation").vec().plus(direction, s.bone("Tail").vec().length()))
	s.commit(s.motion("LastTail"), tail.sub(s.motion("Tail").vec().sub(s.motion("LastTail").vec())))
	s.commit(s.motion("Tail"), tail)
	s.commit(s.motion("Direction"), direction)
	s.commit(s.motion("LastDirection"), direction)
}

func (s *spring) show() {
	direction, weight := s.motion("Direction").vec(), s.frame("Weight").scalar()
	turn := s.turnTo(s.direction(direction.plus(s.motion("LastDirection").vec().sub(direction), s.frame("Ahead").scalar())))
	// Scaling the identity's share to the turn's length spares a division.
	turn = quat{turn.v.times(weight), turn.w.mul(weight).plusProduct(turn.square().sqrt(), s.literal(1).sub(weight))}
	rotation := turn.after(s.local("Rotation").quat()).unit()
	s.local("Rotation").setQuat(rotation)
	s.frame("Check").set(rotation.w.add(s.frame("Check").scalar()))
}
