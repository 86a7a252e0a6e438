package main

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// skinDual takes one vertex in each quarter of a vector, as skin does. A DualJob starts with a SkinJob.
func (m *machine) skinDual(variant int) {
	s := m.newSkinner()
	output, positions, normals, matrices := m.load64(m.skinField("Output")), m.load64(m.skinField("Positions")), m.load64(m.skinField("Normals")), m.load64(m.skinField("Matrices"))
	store := func(s skinner, divide func(value) value, position, normal, tangent value) {
		if variant&kernel.WithTangents != 0 {
			side := m.keep(m.load(s.in(m.load64(m.skinField("Tangents")))), 3)
			m.store(s.in(m.load64(m.skinField("OutputTangents"))), m.or(m.keep(divide(tangent), 0, 1, 2), side))
		}
		m.storeTriples(output, divide(position), divide(normal))
		m.advance(output, 24*m.quarters())
	}
	turn := func(s skinner, columns []value) (position, tangent value) {
		position = m.add(m.turn(columns, m.load(s.in(positions))), columns[3])
		if variant&kernel.WithTangents != 0 {
			tangent = m.turn(columns, m.load(s.in(m.load64(m.skinField("Tangents")))))
		}
		return position, tangent
	}
	if variant&kernel.WithNormalMatrices != 0 {
		m.repeat(m.load64(m.skinField("Count")), m.quarters(), func() {
			position, tangent := turn(s, s.blendMatrices(matrices))
			columns := s.blendMatrices(m.load64(m.skinField("NormalMatrices")))
			normal, first := m.turn(columns, m.load(s.in(normals))), columns[3]
			axes := []value{first, m.swizzle(first, -2, 1, -4, 0), m.swizzle(first, -3, 4, 1, 0)}
			store(s, m.divisionBy(axes, m.inverseSquare(first)), position, normal, tangent)
			m.advance(s.offset, m.bytes())
		})
		return
	}
	// Four vertices are blended before any is finished, since the wait for the division would otherwise set the pace.
	const together = 4
	m.repeat(m.load64(m.skinField("Count")), together, func() {
		var finishes []func()
		for s := s; s.ahead < 16*together; s.ahead += m.bytes() {
			columns := s.blendFrom(matrices, sizeOf[kernel.Columns]()-m.bytes())
			inverse := m.inverseSquare(columns[0])
			finishes = append(finishes, func() {
				if !m.wide() { // The first two columns have the numbers of the third, so they were not loaded.
					columns = append([]value{m.swizzle(columns[0], 3, -4, -1, 2), m.swizzle(columns[0], 4, 3, -2, -1)}, columns...)
				}
				position, tangent := turn(s, columns)
				store(s, m.divisionBy(columns, inverse), position, m.turn(columns, m.load(s.in(normals))), tangent)
			})
		}
		for _, finish := range finishes {
			finish()
		}
		m.advance(s.offset, 16*together)
	})
}

// inverseSquare returns one over a quaternion's squared length, allowing for the job's scale.
func (m *machine) inverseSquare(q value) value {
	square := m.mul(q, q)
	square = m.add(square, m.swizzle(square, 2, 1, 4, 3))
	square = m.add(square, m.swizzle(square, 3, 4, 1, 2))
	return m.div(m.load(m.number(1)), m.addTimes(m.load(m.number(kernel.LeastSquare)), square, field[kernel.DualJob](m.job, "Shrink")))
}

// divisionBy returns a function that gives the vector part of a quaternion divided by q, given q times i, j and k, and its inverseSquare.
// Those have the vector parts of i, j and k times the conjugate of q, and so are three of the product's four columns.
func (m *machine) divisionBy(axes []value, inverse value) func(value) value {
	conjugate := m.swizzle(axes[0], 4, 3, -2, 0)
	return func(d value) value {
		return m.mul(m.addProduct(m.turn(axes, d), m.spread(d, 3), conjugate), inverse)
	}
}

// swizzle fills each quarter with its own numbers, which are counted from 1 and may be negated. With 0 any will do.
func (m *machine) swizzle(v value, numbers ...int) value {
	var order [4]int
	var signs [4]uint32
	for i, number := range numbers {
		order[i] = max(number, -number, 1) - 1
		if number < 0 {
			signs[i] = 1 << 31
		}
	}
	shuffled := m.shuffle(v, order)
	if signs == [4]uint32{} {
		return shuffled
	}
	return m.flip(shuffled, m.pattern(signs))
}

// mix has only the narrower width, of which every count is a multiple.
func (m *machine) mix() {
	job := func(name string) operand.Mem { return field[kernel.MixJob](m.job, name) }
	from, to, share := m.load64(job("From")), m.load64(job("To")), m.splat(job("Share"))
	m.repeat(m.load64(job("Count")), m.width, func() {
		before := m.load(m.row(to, 0))
		m.store(m.row(to, 0), m.addProduct(before, share, m.sub(m.load(m.row(from, 0)), before)))
		m.advance(from, m.bytes())
		m.advance(to, m.bytes())
	})
}
