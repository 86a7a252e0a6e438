package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/pack"
)

func (m *machine) blendField(name string) operand.Mem { return field[kernel.BlendJob](m.job, name) }

// layer sums each group's rotations over the samples, in registers, and stores
// what finish makes of them. Then it adds the samples' translations and scales.
func (m *machine) layer(finish func(sum []value, total, mask value, pose, below reg.Register) []value) {
	group := load64(operand.U32(0))
	// place returns this group's part of an array that has some bytes for each.
	place := func(array operand.Op, bytes int) reg.Register {
		r := build.GP64()
		build.IMUL3Q(operand.U32(bytes), group, r)
		build.ADDQ(array, r)
		return r
	}
	m.repeat(load64(m.blendField("Groups")), 1, func() {
		sum, total := []value{m.zero(), m.zero(), m.zero(), m.zero()}, m.zero()
		each[kernel.Sample](m, m.blendField("Samples"), 1, func(sample reg.Register) {
			op := place(field[kernel.Sample](sample, "Rotations"), sizeOf[kernel.Op]())
			s := sampler{m, sample, op, load64(field[kernel.Op](op, "Lanes"))}
			m.unlessZero(s.lanes, func() { s.addRotations(sum, total) })
		})
		pose, below := place(m.blendField("Pose"), kernel.RotationRows*m.bytes()), place(m.blendField("BelowRotations"), kernel.RotationRows*m.bytes())
		for c, v := range finish(sum, total, m.load(m.row(place(m.blendField("Mask"), m.bytes()), 0)), pose, below) {
			m.store(m.row(pose, c), v)
		}
		build.INCQ(group)
	})
	each[kernel.Sample](m, m.blendField("Samples"), 1, func(sample reg.Register) {
		each[kernel.Op](m, field[kernel.Sample](sample, "Vectors"), 1, func(op reg.Register) {
			sampler{m, sample, op, load64(field[kernel.Op](op, "Lanes"))}.addVectors()
		})
	})
}

// A sampler is one op of one sample.
type sampler struct {
	*machine
	sample, op, lanes reg.Register
}

func (s sampler) field(name string) operand.Mem { return field[kernel.Sample](s.sample, name) }

// series returns the place of one term of the slerp series of one key.
func (s sampler) series(key, term int) operand.Mem {
	return s.field("Series").Offset(4 * (3*key + term))
}

// keys returns both words of this row's columns, then of the next row's, each moved to its joint's lane.
func (s sampler) keys() (words []value) {
	column := plus(s.blendField("Keys"), field[kernel.Op](s.op, "Column"))
	second, next := load32(s.field("SecondBytes")), load32(s.field("RowBytes"))
	places := func(row operand.Mem) []operand.Mem {
		here, after := plus(column, row), build.GP64()
		build.LEAQ(operand.Mem{Base: here, Index: next, Scale: 1}, after)
		return []operand.Mem{{Base: here}, {Base: here, Index: second, Scale: 1}, {Base: after}, {Base: after, Index: second, Scale: 1}}
	}
	order := s.load(s.row(s.lanes, kernel.LaneColumn))
	for _, place := range places(s.field("Row")) {
		words = append(words, s.apply(build.VPERMD, place, order))
	}
	for _, place := range places(s.field("Row").Offset(kernel.LookAhead * sizeOf[kernel.Sample]())) {
		build.PREFETCHT0(place)
	}
	return words
}

func (m *machine) read(word value) value { return m.apply(build.VCVTDQ2PS, word) }

func (m *machine) shiftLeft(word value, bits uint8) value {
	return m.apply(build.VPSLLD, operand.U8(bits), word)
}

func (s sampler) addRotations(sum []value, total value) {
	words := s.keys()
	// The keys' dot product is taken from their 16-bit halves, so that it need not wait for the conversions.
	const unit = pack.RotationScale * (1 << 16)
	dot := s.apply(build.VPADDD, s.apply(build.VPMADDWD, words[0], words[2]), s.apply(build.VPMADDWD, words[1], words[3]))
	gap := s.subProduct(s.load(s.number(1)), s.read(dot), s.number(unit*unit))
	var shares [2]value
	for k := range shares {
		slerp := s.addProduct(s.splat(s.series(k, 0)), gap, s.addTimes(s.splat(s.series(k, 1)), gap, s.series(k, 2)))
		shares[k] = s.mul(slerp, s.row(s.lanes, kernel.LaneScale))
	}
	q := make([]value, 4)
	for c := range q {
		q[c] = s.load(s.row(s.lanes, kernel.LaneBias+c))
		for k, share := range shares {
			word := words[2*k+c/2]
			if c%2 == 1 {
				word = s.shiftLeft(word, 16)
			}
			s.addProduct(q[c], share, s.read(word))
		}
	}
	weight := s.mul(s.splat(s.field("Weight")), s.row(s.lanes, kernel.LaneKeyed))
	build.VADDPS(weight, total, total)
	weight = s.flip(weight, s.signOf(s.dot4(sum, q)))
	for c := range q {
		s.addProduct(sum[c], weight, q[c])
	}
}

func (s sampler) addVectors() {
	const shift = 32 - pack.LowBits
	words := s.keys()
	v := s.loadAll(s.rows(s.lanes, kernel.LaneBias, 3))
	scale := s.load(s.row(s.lanes, kernel.LaneScale))
	for k := range 2 {
		x, y := words[2*k], words[2*k+1]
		z := s.apply(build.VORPS, s.shiftLeft(x, shift), s.apply(build.VPSRLD, operand.U8(pack.LowBits), s.shiftLeft(y, shift)))
		share := s.times(scale, s.series(k, 0))
		for c, word := range []value{x, y, z} {
			s.addProduct(v[c], share, s.read(word))
		}
	}
	mask, target := plus(s.blendField("Mask"), field[kernel.Op](s.op, "Joint")), field[kernel.Op](s.op, "Target")
	weight := s.mul(s.mul(s.splat(s.field("Weight")), s.row(s.lanes, kernel.LaneKeyed)), s.row(mask, 0))
	pose, below := plus(s.blendField("Pose"), target), plus(s.blendField("Below"), target)
	for c := range v {
		s.store(s.row(pose, c), s.addProduct(s.load(s.row(pose, c)), weight, s.sub(v[c], s.row(below, c))))
	}
}

// settle tops the masked sum up with the rotation from below.
func (m *machine) settle(sum []value, total, mask value, _, below reg.Register) []value {
	q := m.loadAll(m.rows(below, 0, 4))
	rest := m.flip(m.subProduct(m.load(m.number(1)), total, mask), m.signOf(m.dot4(sum, q)))
	for c := range q {
		q[c] = m.addProduct(m.mul(sum[c], mask), rest, q[c])
	}
	return q
}

// addDifference turns the pose by the masked difference between the sum and the reference below.
func (m *machine) addDifference(sum []value, total, mask value, pose, below reg.Register) []value {
	rest := m.subProduct(m.load(m.number(1)), total, mask)
	difference := m.multiply(m.loadAll(m.rows(below, 0, 4)), sum, true)
	mask = m.flip(mask, m.signOf(difference[3]))
	turn := mapped(difference, func(v value) value { return m.mul(v, mask) })
	turn[3] = m.add(turn[3], rest)
	return m.multiply(m.loadAll(m.rows(pose, 0, 4)), turn, false)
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
		square := m.dot4(q, q)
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
