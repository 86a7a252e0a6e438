package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/pack"
)

func (m *machine) blendField(name string) operand.Mem { return field[kernel.BlendJob](m.job, name) }

// A sampler holds what every op of one play uses.
type sampler struct {
	*machine
	words  [4]reg.Register // Both words of this row's first column, then of the next row's.
	ahead  reg.Register    // From those to the same words of the row to prefetch.
	weight func() value
	series [2][3]func() value
}

func (m *machine) sample() {
	program := load64(m.blendField("Program"))
	s := sampler{machine: m, weight: m.invariant(m.blendField("Weight")), ahead: load64(m.blendField("Ahead"))}
	build.SUBQ(m.blendField("Row"), s.ahead)
	for i := range s.words {
		s.words[i] = load64(m.blendField("Row"))
		if i&1 != 0 {
			build.ADDQ(field[kernel.Program](program, "SecondBytes"), s.words[i])
		}
		if i&2 != 0 {
			build.ADDQ(field[kernel.Program](program, "RowBytes"), s.words[i])
		}
	}
	for i := range 6 {
		s.series[i/3][i%3] = m.invariant(m.blendField("Series").Offset(4 * i))
	}
	each[kernel.Op](m, field[kernel.Program](program, "Rotations"), 1, s.rotations)
	each[kernel.Op](m, field[kernel.Program](program, "Vectors"), 1, s.vectors)
}

// keys returns the op's four words, each moved to its joint's lane.
func (s *sampler) keys(op, lanes reg.Register) (words [4]value) {
	column, order := load32(field[kernel.Op](op, "Column")), s.load(s.row(lanes, kernel.LaneColumn))
	for i, base := range s.words {
		words[i] = s.apply(build.VPERMD, operand.Mem{Base: base, Index: column, Scale: 1}, order)
	}
	build.ADDQ(s.ahead, column)
	for _, base := range s.words {
		build.PREFETCHT0(operand.Mem{Base: base, Index: column, Scale: 1})
	}
	return words
}

func (s *sampler) laneWeights(op, lanes reg.Register) value {
	mask := plus(s.blendField("Mask"), field[kernel.Op](op, "Joint"))
	return s.mul(s.mul(s.weight(), s.row(lanes, kernel.LaneKeyed)), s.row(mask, 0))
}

func (m *machine) read(word value) value { return m.apply(build.VCVTDQ2PS, word) }

func (m *machine) shiftLeft(word value, bits uint8) value {
	return m.apply(build.VPSLLD, operand.U8(bits), word)
}

func (s *sampler) rotations(op reg.Register) {
	lanes := load64(field[kernel.Op](op, "Lanes"))
	var numbers []value
	for _, word := range s.keys(op, lanes) {
		numbers = append(numbers, s.read(word), s.read(s.shiftLeft(word, 16)))
	}
	keys := [2][]value{numbers[:4], numbers[4:]}
	gap := s.subProduct(s.load(s.number(1)), s.dot(keys[0], keys[1]), s.number(pack.RotationScale*pack.RotationScale))
	var shares [2]value
	for k, series := range s.series {
		slerp := s.addProduct(series[0](), gap, s.addProduct(series[1](), gap, series[2]()))
		shares[k] = s.mul(slerp, s.row(lanes, kernel.LaneScale))
	}
	q := make([]value, 4)
	for c := range q {
		q[c] = s.load(s.row(lanes, kernel.LaneBias+c))
		s.addProduct(s.addProduct(q[c], shares[0], keys[0][c]), shares[1], keys[1][c])
	}

	sums := plus(s.blendField("Sums"), field[kernel.Op](op, "Target"))
	weight, sum := s.laneWeights(op, lanes), s.loadAll(s.rows(sums, 0, 4))
	s.store(s.row(sums, 4), s.add(weight, s.row(sums, 4)))
	weight = s.flip(weight, s.signOf(s.dot(sum, q)))
	for c := range q {
		s.store(s.row(sums, c), s.addProduct(sum[c], weight, q[c]))
	}
}

func (s *sampler) vectors(op reg.Register) {
	const shift = 32 - pack.LowBits
	lanes := load64(field[kernel.Op](op, "Lanes"))
	words := s.keys(op, lanes)
	v := s.loadAll(s.rows(lanes, kernel.LaneBias, 3))
	for k, series := range s.series {
		x, y := words[2*k], words[2*k+1]
		z := s.apply(build.VORPS, s.shiftLeft(x, shift), s.apply(build.VPSRLD, operand.U8(pack.LowBits), s.shiftLeft(y, shift)))
		share := s.mul(series[0](), s.row(lanes, kernel.LaneScale))
		for c, word := range []value{x, y, z} {
			s.addProduct(v[c], share, s.read(word))
		}
	}
	target := field[kernel.Op](op, "Target")
	weight, pose, below := s.laneWeights(op, lanes), plus(s.blendField("Pose"), target), plus(s.blendField("Below"), target)
	for c := range v {
		s.store(s.row(pose, c), s.addProduct(s.load(s.row(pose, c)), weight, s.sub(v[c], s.row(below, c))))
	}
}

// finishGroups stores, as each group's rotation, what finish makes of that group's places. It clears the sums.
func (m *machine) finishGroups(finish func(pose, below, sums []value) []value) {
	pose, below, sums := load64(m.blendField("Pose")), load64(m.blendField("Below")), load64(m.blendField("Sums"))
	zero := m.zero()
	m.repeat(load64(m.blendField("Groups")), 1, func() {
		places := m.rows(sums, 0, kernel.SumRows)
		for c, v := range finish(m.rows(pose, 0, 4), m.rows(below, 0, 4), places) {
			m.store(m.row(pose, c), v)
		}
		for _, place := range places {
			m.store(place, zero)
		}
		advance(pose, kernel.RotationRows*m.bytes())
		advance(below, kernel.RotationRows*m.bytes())
		advance(sums, kernel.SumRows*m.bytes())
	})
}

func (m *machine) settle() {
	m.finishGroups(func(_, below, sums []value) []value {
		below, sum := m.loadAll(below), m.loadAll(sums[:4])
		rest := m.flip(m.sub(m.load(m.number(1)), sums[4]), m.signOf(m.dot(sum, below)))
		for c := range sum {
			m.addProduct(sum[c], rest, below[c])
		}
		return sum
	})
}

func (m *machine) addDifference() {
	m.finishGroups(func(pose, below, sums []value) []value {
		difference := m.multiply(m.loadAll(below), m.loadAll(sums[:4]), true)
		signs := m.signOf(difference[3])
		turn := mapped(difference, func(v value) value { return m.flip(v, signs) })
		turn[3] = m.add(m.sub(turn[3], sums[4]), m.number(1))
		return m.multiply(m.loadAll(pose), turn, false)
	})
}

// multiply returns the product of two quaternions, or of the first's conjugate and the second.
func (m *machine) multiply(a, b []value, conjugate bool) []value {
	plus, minus := m.addProduct, m.subProduct
	if conjugate {
		plus, minus = minus, plus
	}
	product := mapped(b, func(v value) value { return m.mul(a[3], v) })
	for c := range 3 {
		next, last := (c+1)%3, (c+2)%3
		minus(plus(plus(product[c], a[c], b[3]), a[next], b[last]), a[last], b[next])
		minus(product[3], a[c], b[c])
	}
	return product
}

func (m *machine) normalize() {
	estimate := func(ops ...value) { build.VRSQRTPS(ops[0], ops[1]) }
	if m.wide() {
		estimate = build.VRSQRT14PS
	}
	pose := load64(m.blendField("Pose"))
	m.repeat(load64(m.blendField("Groups")), 1, func() {
		q := m.loadAll(m.rows(pose, 0, 4))
		square := m.dot(q, q)
		k := m.apply(estimate, square)
		// One step of Newton's method makes the estimate as good as a division.
		refined := m.mul(k, m.subProduct(m.load(m.number(1.5)), m.mul(square, m.number(0.5)), m.mul(k, k)))
		for c := range q {
			m.store(m.row(pose, c), m.mul(q[c], refined))
		}
		advance(pose, kernel.RotationRows*m.bytes())
	})
}

func (m *machine) shape() {
	job := func(name string) operand.Mem { return field[kernel.ShapeJob](m.job, name) }
	stride := load64(job("PlaneBytes"))
	// plane returns the place of a later array's vector for the same group.
	plane := func(first reg.Register, later int) value {
		offset := build.GP64()
		build.IMUL3Q(operand.U8(later), stride, offset)
		return operand.Mem{Base: first, Index: offset, Scale: 1}
	}
	over := func(vectors, groups string, change func(v value, planes reg.Register, axis int) value) {
		pose, planes := load64(job(vectors)), load64(job("Planes"))
		m.repeat(load64(job(groups)), 1, func() {
			for a := range kernel.VectorRows {
				m.store(m.row(pose, a), change(m.load(m.row(pose, a)), planes, a))
			}
			advance(pose, kernel.VectorRows*m.bytes())
			advance(planes, m.bytes())
		})
	}
	over("Translations", "Moved", func(v value, planes reg.Register, a int) value {
		return m.addProduct(m.load(plane(planes, 1+a)), v, m.row(planes, 0))
	})
	over("Scales", "Scaled", func(v value, planes reg.Register, a int) value { return m.mul(v, plane(planes, 4+a)) })
}
