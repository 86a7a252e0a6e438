package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// A quarter is four floats: the unit that most shuffles cannot cross.
func (m *machine) quarters() int { return m.width / 4 }

// transpose gives put each column of the square whose rows get returns, four at a time.
func (m *machine) transpose(get func(first int) [4]value, put func(column int, v value)) {
	byQuarter := make([][]value, 4)
	for first := 0; first < m.width; first += 4 {
		for c, v := range m.transposeWithinQuarters(get(first)) {
			byQuarter[c] = append(byQuarter[c], v)
		}
	}
	for c, vectors := range byQuarter {
		for q, v := range m.transposeQuarters(vectors) {
			put(4*q+c, v)
		}
	}
}

// transposeWithinQuarters transposes each 4×4 square that the same quarter of four vectors makes.
func (m *machine) transposeWithinQuarters(v [4]value) [4]value {
	a, b, c, d := v[0], v[1], v[2], v[3]
	lowAB, highAB := m.apply(build.VUNPCKLPS, b, a), m.apply(build.VUNPCKHPS, b, a)
	lowCD, highCD := m.apply(build.VUNPCKLPS, d, c), m.apply(build.VUNPCKHPS, d, c)
	return [4]value{
		m.apply(build.VUNPCKLPD, lowCD, lowAB), m.apply(build.VUNPCKHPD, lowCD, lowAB),
		m.apply(build.VUNPCKLPD, highCD, highAB), m.apply(build.VUNPCKHPD, highCD, highAB),
	}
}

// transposeQuarters returns vectors of which the nth holds the nth quarter of each one given.
func (m *machine) transposeQuarters(v []value) []value {
	if !m.wide() {
		halves := func(ops ...value) { build.VPERM2F128(ops[0], ops[1], ops[2], ops[3]) }
		return []value{m.apply(halves, operand.U8(0x20), v[1], v[0]), m.apply(halves, operand.U8(0x31), v[1], v[0])}
	}
	even := func(a, b value) value { return m.apply(build.VSHUFF32X4, operand.U8(0x88), b, a) }
	odd := func(a, b value) value { return m.apply(build.VSHUFF32X4, operand.U8(0xdd), b, a) }
	a, b, c, d := even(v[0], v[1]), odd(v[0], v[1]), even(v[2], v[3]), odd(v[2], v[3])
	first, third := even(a, c), odd(a, c)
	return []value{first, even(b, d), third, odd(b, d)}
}
