package main

import (
	"fmt"
	"math"
	"reflect"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A machine writes vector arithmetic for one instruction set. Its methods return new
// registers; where one takes a value that may be in memory, that is its last.
type machine struct {
	instructions
	name   string
	width  int
	job    reg.Register
	labels int

	// Skinning jumps over joints with no weight. That pays where a matrix takes four loads.
	skipsJoints bool
}

func (m *machine) bytes() int { return 4 * m.width }
func (m *machine) wide() bool { return m.width == 16 }

// function writes a kernel, whose one argument is a pointer to its job.
func (m *machine) function(name string, body func()) {
	m.kernel(name+m.name, func(job reg.Register) {
		m.job, m.labels = job, 0
		body()
	})
}

// field returns the place of a field of the struct T that base points to.
func field[T any](base reg.Register, name string) operand.Mem {
	f, ok := reflect.TypeFor[T]().FieldByName(name)
	if !ok {
		panic("no field " + name)
	}
	return operand.Mem{Base: base, Disp: int(f.Offset)}
}

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

func (m *machine) load64(from operand.Op) reg.Register {
	r := m.integer()
	m.update(intLoad, r, from)
	return r
}

func (m *machine) load32(from operand.Mem) reg.Register {
	r := m.integer()
	m.update(intLoad32, r, from)
	return r
}

// plus returns a pointer plus a 32-bit offset.
func (m *machine) plus(pointer operand.Op, offset operand.Mem) reg.Register {
	r := m.load32(offset)
	m.update(intAdd, r, pointer)
	return r
}

func (m *machine) advance(pointer reg.Register, bytes int) {
	m.update(intAdd, pointer, operand.U32(bytes))
}

// repeat runs body count times, which may be none, taking step from count each time.
func (m *machine) repeat(count reg.Register, step int, body func()) {
	m.unlessZero(count, func() {
		again := fmt.Sprint("again", m.labels)
		m.label(again)
		body()
		m.countDown(count, step, again)
	})
}

func (m *machine) unlessZero(r reg.Register, body func()) {
	m.labels++
	done := fmt.Sprint("done", m.labels)
	m.jumpIfZero(r, done)
	body()
	m.label(done)
}

// choose runs the branch that a 32-bit number in memory picks. The last takes every greater number too.
func (m *machine) choose(number operand.Mem, branches ...func()) {
	m.labels++
	done := fmt.Sprint("chosen", m.labels)
	for i, branch := range branches[:len(branches)-1] {
		other := fmt.Sprint(done, "not", i)
		m.jumpUnless(number, i, other)
		branch()
		m.jump(done)
		m.label(other)
	}
	branches[len(branches)-1]()
	m.label(done)
}

// each runs body with a pointer to each element of a slice of T, or to every step-th.
func each[T any](m *machine, slice operand.Mem, step int, body func(element reg.Register)) {
	element := m.load64(slice)
	m.repeat(m.load64(slice.Offset(8)), step, func() {
		body(element)
		m.advance(element, step*sizeOf[T]())
	})
}

// row returns the place of a vector, counted from base.
func (m *machine) row(base reg.Register, index int) operand.Mem {
	return operand.Mem{Base: base, Disp: index * m.bytes()}
}

// rows returns the places of count vectors.
func (m *machine) rows(base reg.Register, first, count int) []value {
	places := make([]value, count)
	for i := range places {
		places[i] = m.row(base, first+i)
	}
	return places
}

// apply runs an operation into a new register.
func (m *machine) apply(op operation, operands ...value) value {
	result := m.vector()
	m.compute(op, result, operands...)
	return result
}

func (m *machine) load(v value) value   { return m.apply(opLoad, v) }
func (m *machine) splat(v value) value  { return m.apply(opSplat, v) }
func (m *machine) add(a, b value) value { return m.apply(opAdd, a, b) }
func (m *machine) sub(a, b value) value { return m.apply(opSub, a, b) }
func (m *machine) mul(a, b value) value { return m.apply(opMul, a, b) }
func (m *machine) div(a, b value) value { return m.apply(opDiv, a, b) }
func (m *machine) or(a, b value) value  { return m.apply(opOr, a, b) }

func (m *machine) loadAll(places []value) []value {
	return mapped(places, func(v value) value { return m.load(v) })
}

func mapped(values []value, f func(value) value) []value {
	results := make([]value, len(values))
	for i, v := range values {
		results[i] = f(v)
	}
	return results
}

// addProduct adds a × b to sum, in place. A sum that is nil starts with that.
func (m *machine) addProduct(sum, a, b value) value {
	if sum == nil {
		return m.mul(a, b)
	}
	m.compute(opAddProduct, sum, a, b)
	return sum
}

// subProduct takes a × b from sum, in place.
func (m *machine) subProduct(sum, a, b value) value {
	m.compute(opSubProduct, sum, a, b)
	return sum
}

func (m *machine) dot(a, b []value) value {
	sum := m.mul(a[0], b[0])
	for i := 1; i < len(a); i++ {
		m.addProduct(sum, a[i], b[i])
	}
	return sum
}

// dot4 is the dot product of two quaternions, in two halves that do not wait for each other.
func (m *machine) dot4(a, b []value) value { return m.add(m.dot(a[:2], b[:2]), m.dot(a[2:], b[2:])) }

// signOf returns the sign bits of v, and flip negates the lanes in which they are set.
func (m *machine) signOf(v value) value      { return m.apply(opAnd, v, m.bits(1<<31)) }
func (m *machine) flip(v, signs value) value { return m.apply(opXor, v, signs) }

// times multiplies by one float in memory, and addTimes adds that product to sum in place.
func (m *machine) times(v value, scalar operand.Mem) value {
	if m.wide() {
		return avx512.times(v, scalar)
	}
	return m.mul(v, m.splat(scalar))
}

func (m *machine) addTimes(sum, v value, scalar operand.Mem) value {
	if m.wide() {
		return avx512.addTimes(sum, v, scalar)
	}
	return m.addProduct(sum, v, m.splat(scalar))
}

func (m *machine) bits(word uint32) operand.Mem { return m.pattern([4]uint32{word, word, word, word}) }
func (m *machine) number(x float32) operand.Mem { return m.bits(math.Float32bits(x)) }
