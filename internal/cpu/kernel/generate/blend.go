package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

func (m *machine) blendField(name string) operand.Mem { return field[kernel.BlendJob](m.job, name) }

// layer sums a layer's samples, and stores what finish makes of each group's rotations.
func (m *machine) layer(finish func(sum []value, total, mask value, pose, below reg.Register) []value) {
	m.samples(true)
	sums, totals, mask := m.load64(m.blendField("Sums")), m.load64(m.blendField("Totals")), m.load64(m.blendField("Mask"))
	pose, below := m.load64(m.blendField("Pose")), m.load64(m.blendField("BelowRotations"))
	m.repeat(m.load64(m.blendField("Groups")), 1, func() {
		for c, v := range finish(m.loadAll(m.rows(sums, 0, 4)), m.load(m.row(totals, 0)), m.load(m.row(mask, 0)), pose, below) {
			m.store(m.row(pose, c), v)
		}
		for _, rotations := range []reg.Register{sums, pose, below} {
			m.advance(rotations, kernel.RotationRows*m.bytes())
		}
		m.advance(totals, m.bytes())
		m.advance(mask, m.bytes())
	})
}

// endLayer tops the masked sum up with the rotation from below.
func (m *machine) endLayer(sum []value, total, mask value, _, below reg.Register) []value {
	q := m.loadAll(m.rows(below, 0, 4))
	rest := m.flip(m.subProduct(m.load(m.number(1)), total, mask), m.signOf(m.dot4(sum, q)))
	rest = m.mul(rest, m.overLength(q))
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

func (m *machine) overLength(q []value) value {
	square := m.dot4(q, q)
	k := m.apply(opOverRoot, square)
	// One step of Newton's method makes the estimate as good as a division.
	return m.mul(k, m.subProduct(m.load(m.number(1.5)), m.mul(square, m.number(0.5)), m.mul(k, k)))
}

func (m *machine) shape() {
	job := func(name string) operand.Mem { return field[kernel.ShapeJob](m.job, name) }
	stride := m.load64(job("PlaneBytes"))
	// plane returns the place of a later array's vector for the same group.
	plane := func(first reg.Register, later int) value {
		offset := m.integer()
		m.setMultiple(offset, stride, operand.U8(later))
		return operand.Mem{Base: first, Index: offset, Scale: 1}
	}
	over := func(vectors, groups string, change func(v value, planes reg.Register, axis int) value) {
		pose, planes := m.load64(job(vectors)), m.load64(job("Planes"))
		m.repeat(m.load64(job(groups)), 1, func() {
			for a := range kernel.VectorRows {
				m.store(m.row(pose, a), change(m.load(m.row(pose, a)), planes, a))
			}
			m.advance(pose, kernel.VectorRows*m.bytes())
			m.advance(planes, m.bytes())
		})
	}
	over("Translations", "Moved", func(v value, planes reg.Register, a int) value {
		return m.addProduct(m.load(plane(planes, 1+a)), v, m.row(planes, 0))
	})
	over("Scales", "Scaled", func(v value, planes reg.Register, a int) value { return m.mul(v, plane(planes, 4+a)) })
}
