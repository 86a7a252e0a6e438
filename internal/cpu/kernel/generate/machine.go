package main

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A value is a vector, in a register or in memory.
type value = operand.Op

// A machine writes vector arithmetic for one width. Its methods return new
// registers, which avo then allocates; where one takes a value that may be in
// memory, that is its last.
type machine struct {
	name   string
	width  int
	job    reg.Register
	labels int
}

func (m *machine) bytes() int { return 4 * m.width }
func (m *machine) wide() bool { return m.width == 16 }

// function writes a kernel, whose one argument is a pointer to its job.
func (m *machine) function(name string, body func()) {
	build.TEXT(name+m.name, build.NOSPLIT, "func(job *byte)")
	m.job, m.labels = build.Load(build.Param("job"), build.GP64()), 0
	body()
	build.VZEROUPPER()
	build.RET()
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

func load64(from operand.Op) reg.GPVirtual {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}

func load32(from operand.Mem) reg.GPVirtual {
	r := build.GP64()
	build.MOVL(from, r.As32())
	return r
}

// plus returns a pointer plus a 32-bit offset.
func plus(pointer operand.Op, offset operand.Mem) reg.GPVirtual {
	r := load32(offset)
	build.ADDQ(pointer, r)
	return r
}

func advance(pointer reg.Register, bytes int) { build.ADDQ(operand.U32(bytes), pointer) }

// repeat runs body count times, which may be none, taking step from count each time.
func (m *machine) repeat(count reg.Register, step int, body func()) {
	m.unlessZero(count, func() {
		again := fmt.Sprint("again", m.labels)
		build.Label(again)
		body()
		build.SUBQ(operand.U8(step), count)
		build.JNZ(operand.LabelRef(again))
	})
}

func (m *machine) unlessZero(r reg.Register, body func()) {
	m.labels++
	done := fmt.Sprint("done", m.labels)
	build.TESTQ(r, r)
	build.JZ(operand.LabelRef(done))
	body()
	build.Label(done)
}

// choose runs the branch that a 32-bit number in memory picks. The last takes every greater number too.
func (m *machine) choose(number operand.Mem, branches ...func()) {
	m.labels++
	done := fmt.Sprint("chosen", m.labels)
	for i, branch := range branches[:len(branches)-1] {
		other := fmt.Sprint(done, "not", i)
		build.CMPL(number, operand.U8(i))
		build.JNE(operand.LabelRef(other))
		branch()
		build.JMP(operand.LabelRef(done))
		build.Label(other)
	}
	branches[len(branches)-1]()
	build.Label(done)
}

// each runs body with a pointer to each element of a slice of T, or to every step-th.
func each[T any](m *machine, slice operand.Mem, step int, body func(element reg.Register)) {
	element := load64(slice)
	m.repeat(load64(slice.Offset(8)), step, func() {
		body(element)
		advance(element, step*sizeOf[T]())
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

func (m *machine) vector() reg.VecVirtual {
	switch m.width {
	case 16:
		return build.ZMM()
	case 8:
		return build.YMM()
	}
	return build.XMM()
}

// apply runs an instruction into a new register.
func (m *machine) apply(instruction func(...operand.Op), operands ...operand.Op) reg.VecVirtual {
	result := m.vector()
	instruction(append(operands, result)...)
	return result
}

func (m *machine) load(v value) reg.VecVirtual  { return m.apply(build.VMOVUPS, v) }
func (m *machine) splat(v value) reg.VecVirtual { return m.apply(build.VBROADCASTSS, v) }
func (m *machine) add(a, b value) value         { return m.apply(build.VADDPS, b, a) }
func (m *machine) sub(a, b value) value         { return m.apply(build.VSUBPS, b, a) }
func (m *machine) mul(a, b value) value         { return m.apply(build.VMULPS, b, a) }
func (m *machine) div(a, b value) value         { return m.apply(build.VDIVPS, b, a) }
func (m *machine) store(to, v value)            { build.VMOVUPS(v, to) }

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
	build.VFMADD231PS(b, a, sum)
	return sum
}

// subProduct takes a × b from sum, in place.
func (m *machine) subProduct(sum, a, b value) value {
	build.VFNMADD231PS(b, a, sum)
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
func (m *machine) signOf(v value) value      { return m.apply(build.VANDPS, m.bits(1<<31), v) }
func (m *machine) flip(v, signs value) value { return m.apply(build.VXORPS, signs, v) }

// times multiplies by one float in memory, and addTimes adds that product to sum in place.
// AVX-512 can broadcast it within the instruction.
func (m *machine) times(v value, scalar operand.Mem) value {
	if m.wide() {
		return m.apply(build.VMULPS_BCST, scalar, v)
	}
	return m.mul(v, m.splat(scalar))
}

func (m *machine) addTimes(sum, v value, scalar operand.Mem) value {
	if !m.wide() {
		return m.addProduct(sum, v, m.splat(scalar))
	}
	build.VFMADD231PS_BCST(scalar, v, sum)
	return sum
}

var constants = map[[16]uint32]operand.Mem{}

// constant returns the place of a vector.
func (m *machine) constant(words [16]uint32) operand.Mem {
	if _, made := constants[words]; !made {
		constants[words] = build.GLOBL(fmt.Sprint("constant", len(constants)), build.RODATA|build.NOPTR)
		for i := range 8 {
			build.DATA(8*i, operand.U64(uint64(words[2*i])|uint64(words[2*i+1])<<32))
		}
	}
	return constants[words]
}

// pattern returns the place of a vector that has the same words in each quarter.
func (m *machine) pattern(words [4]uint32) operand.Mem {
	return m.constant([16]uint32(slices.Repeat(words[:], 4)))
}

func (m *machine) bits(word uint32) operand.Mem { return m.pattern([4]uint32{word, word, word, word}) }
func (m *machine) number(x float32) operand.Mem { return m.bits(math.Float32bits(x)) }
