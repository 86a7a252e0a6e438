package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// skinDual takes one vertex in each quarter of a vector, as skin does. A DualJob starts with a SkinJob.
func (m *machine) skinDual(variant int) {
	s := m.newSkinner()
	output, positions, normals, matrices := load64(m.skinField("Output")), load64(m.skinField("Positions")), load64(m.skinField("Normals")), load64(m.skinField("Matrices"))
	m.repeat(load64(m.skinField("Count")), m.quarters(), func() {
		columns := s.blendMatrices(matrices)
		position, first := m.add(m.turn(columns, m.load(s.in(positions))), columns[3]), columns[0]
		var tangent value
		if variant&kernel.WithTangents != 0 {
			tangent = m.turn(columns, m.load(s.in(load64(m.skinField("Tangents")))))
		}
		even := variant&kernel.WithNormalMatrices == 0
		if !even {
			columns = s.blendMatrices(load64(m.skinField("NormalMatrices")))
			first = columns[3]
		}
		normal := m.turn(columns, m.load(s.in(normals)))
		if !even {
			columns = []value{first, m.swizzle(first, -2, 1, -4, 0), m.swizzle(first, -3, 4, 1, 0)}
		}
		divide := m.divisionBy(columns)
		if variant&kernel.WithTangents != 0 {
			side := m.keep(m.load(s.in(load64(m.skinField("Tangents")))), 3)
			m.store(s.in(load64(m.skinField("OutputTangents"))), m.apply(build.VORPS, side, m.keep(divide(tangent), 0, 1, 2)))
		}
		m.storeTriples(output, divide(position), divide(normal))
		advance(output, 24*m.quarters())
		advance(s.offset, m.bytes())
	})
}

// divisionBy returns a function that gives the vector part of a quaternion divided by q, given q times i, j and k.
// Those have the vector parts of i, j and k times the conjugate of q, and so are three of the product's four columns.
func (m *machine) divisionBy(axes []value) func(value) value {
	first := axes[0]
	square := m.mul(first, first)
	square = m.add(square, m.swizzle(square, 2, 1, 4, 3))
	square = m.add(square, m.swizzle(square, 3, 4, 1, 2))
	inverse := m.div(m.load(m.number(1)), m.addTimes(m.load(m.number(kernel.LeastSquare)), square, field[kernel.DualJob](m.job, "Shrink")))
	conjugate := m.swizzle(first, 4, 3, -2, 0)
	return func(d value) value {
		return m.mul(m.addProduct(m.turn(axes, d), m.spread(d, 3), conjugate), inverse)
	}
}

// swizzle fills each quarter with its own numbers, which are counted from 1 and may be negated. With 0 any will do.
func (m *machine) swizzle(v value, numbers ...int) value {
	var order uint8
	var signs [4]uint32
	for i, number := range numbers {
		order |= uint8(max(number, -number, 1)-1) << (2 * i)
		if number < 0 {
			signs[i] = 1 << 31
		}
	}
	shuffled := m.apply(build.VSHUFPS, operand.U8(order), v, v)
	if signs == [4]uint32{} {
		return shuffled
	}
	return m.flip(shuffled, m.pattern(signs))
}

// mix has only the narrower width, of which every count is a multiple.
func (m *machine) mix() {
	job := func(name string) operand.Mem { return field[kernel.MixJob](m.job, name) }
	from, to, share := load64(job("From")), load64(job("To")), m.splat(job("Share"))
	m.repeat(load64(job("Count")), m.width, func() {
		before := m.load(m.row(to, 0))
		m.store(m.row(to, 0), m.addProduct(before, share, m.sub(m.load(m.row(from, 0)), before)))
		advance(from, m.bytes())
		advance(to, m.bytes())
	})
}
