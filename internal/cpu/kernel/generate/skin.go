package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

// morph takes a cache line of four vertices at a time, and asks for the same line of the next term.
// The deltas' fourth numbers are 0, so the vertices' own come through.
func (m *machine) morph() {
	const line = 64
	job := func(name string) operand.Mem { return field[kernel.MorphJob](m.job, name) }
	from, to := m.load64(job("From")), m.load64(job("To"))
	each[kernel.MorphTerm](m, job("Terms"), 1, func(term reg.Register) {
		place := field[kernel.MorphTerm](term, "Deltas")
		deltas, next := m.plus(job("Geometry"), place), m.plus(job("Geometry"), place.Offset(sizeOf[kernel.MorphTerm]()))
		weight, offset := m.splat(field[kernel.MorphTerm](term, "Weight")), m.load64(operand.U32(0))
		in := func(array reg.Register, bytes int) operand.Mem {
			return operand.Mem{Base: array, Index: offset, Scale: 1, Disp: bytes}
		}
		m.repeat(m.load64(job("Count")), line/16, func() {
			m.prefetch(in(next, 0))
			for bytes := 0; bytes < line; bytes += m.bytes() {
				m.store(in(to, bytes), m.addProduct(m.load(in(from, bytes)), weight, in(deltas, bytes)))
			}
			m.advance(offset, line)
		})
		m.update(intLoad, from, to)
	})
}

func (m *machine) skinField(name string) operand.Mem { return field[kernel.SkinJob](m.job, name) }

// A skinner holds the pointers of a job. Each array is indexed by offset.
type skinner struct {
	*machine
	offset, joints, weights reg.Register
	ahead                   int // Bytes beyond the offset.
}

func (m *machine) newSkinner() skinner {
	s := skinner{m, m.load64(operand.U32(0)), m.load64(m.skinField("Influences")), m.load64(m.skinField("ArrayBytes")), 0}
	m.update(intAdd, s.weights, s.joints)
	return s
}

// skin takes one vertex in each quarter of a vector.
func (m *machine) skin(variant int) {
	s := m.newSkinner()
	output, positions, normals, matrices := m.load64(m.skinField("Output")), m.load64(m.skinField("Positions")), m.load64(m.skinField("Normals")), m.load64(m.skinField("Matrices"))
	m.repeat(m.load64(m.skinField("Count")), m.quarters(), func() {
		columns := s.blendMatrices(matrices)
		position := m.add(m.turn(columns, m.load(s.in(positions))), columns[3])
		if variant&kernel.WithTangents != 0 {
			// The matrices' fourth row is 0 but for their last number, the side that they turn the bitangent to.
			tangent := m.load(s.in(m.load64(m.skinField("Tangents"))))
			side := m.keep(m.flip(tangent, m.signOf(columns[3])), 3)
			m.store(s.in(m.load64(m.skinField("OutputTangents"))), m.or(m.keep(m.turn(columns, tangent), 0, 1, 2), side))
		}
		if variant&kernel.WithNormalMatrices != 0 {
			columns = s.blendMatrices(m.load64(m.skinField("NormalMatrices")))
		}
		m.storeTriples(output, position, m.turn(columns, m.load(s.in(normals))))
		m.advance(output, 24*m.quarters())
		m.advance(s.offset, m.bytes())
	})
}

func (s skinner) in(array reg.Register) operand.Mem {
	return operand.Mem{Base: array, Index: s.offset, Scale: 1, Disp: s.ahead}
}

// blendMatrices returns the four columns of each vertex's weighted sum of matrices.
func (s skinner) blendMatrices(matrices reg.Register) []value { return s.blendFrom(matrices, 0) }

// blendFrom leaves out the columns before some bytes, which are a whole number of vectors.
func (s skinner) blendFrom(matrices reg.Register, bytes int) []value {
	m := s.machine
	sums := make([][]value, (sizeOf[kernel.Columns]()-bytes)/m.bytes()) // By piece of the matrix, then by vertex.
	addSet := func(joints, weights reg.Register) {
		// Loads limit the speed, so a vertex's weights take one, and shuffles do the rest.
		fours := make([]value, m.quarters())
		for v := range fours {
			fours[v] = m.apply(opSplatQuarter, s.in(weights).Offset(16*v))
		}
		addJoint := func(i int) {
			for v, four := range fours {
				joint, weight := s.load32(s.in(joints).Offset(16*v+4*i)), m.spread(four, i)
				for p := range sums {
					piece := operand.Mem{Base: matrices, Index: joint, Scale: uint8(sizeOf[kernel.Columns]() / frame.JointStep), Disp: bytes + p*m.bytes()}
					if v == len(sums[p]) {
						sums[p] = append(sums[p], m.mul(weight, piece))
					} else {
						m.addProduct(sums[p][v], weight, piece)
					}
				}
			}
		}
		addJoint(0)
		addJoint(1)
		s.ifWeighted(weights, func() {
			addJoint(2)
			addJoint(3)
		})
	}
	addSet(s.joints, s.weights)
	more, weights := s.load64(m.skinField("MoreSets")), s.load64(s.weights)
	m.repeat(more, 1, func() {
		joints := s.load64(m.skinField("ArrayBytes"))
		m.update(intAdd, joints, weights)
		m.update(intLoad, weights, joints)
		m.update(intAdd, weights, m.skinField("ArrayBytes"))
		addSet(joints, weights)
	})
	var columns []value
	for _, piece := range sums {
		columns = append(columns, m.transposeQuarters(piece)...)
	}
	return columns
}

// ifWeighted runs body, unless the machine skips joints and no vertex of the vector has a third or a fourth.
func (s skinner) ifWeighted(weights reg.Register, body func()) {
	if !s.skipsJoints {
		body()
		return
	}
	either := s.load64(s.in(weights).Offset(8))
	for v := 1; v < s.quarters(); v++ {
		s.update(intOr, either, s.in(weights).Offset(16*v+8))
	}
	s.unlessZero(either, body)
}

// turn multiplies the first three numbers of each quarter by that quarter's first three columns.
func (m *machine) turn(columns []value, v value) value {
	return m.dot([]value{m.spread(v, 0), m.spread(v, 1), m.spread(v, 2)}, columns)
}

// spread fills each quarter with one of its numbers.
func (m *machine) spread(v value, number int) value {
	return m.shuffle(v, [4]int{number, number, number, number})
}

// keep clears all but some numbers of each quarter.
func (m *machine) keep(v value, numbers ...int) value {
	var mask [4]uint32
	for _, n := range numbers {
		mask[n] = 1<<32 - 1
	}
	return m.apply(opAnd, v, m.pattern(mask))
}

// storeTriples stores the first three numbers of each quarter of a, each followed by those of b.
func (m *machine) storeTriples(output reg.Register, a, b value) {
	if m.wide() {
		avx512.storeTriples(output, a, b)
		return
	}
	// Each store of four floats overwrites the spare one of the store before.
	for q := range m.quarters() {
		m.storeQuarter(operand.Mem{Base: output, Disp: 24 * q}, a, q)
		m.storeQuarter(operand.Mem{Base: output, Disp: 24*q + 12}, b, q)
	}
}
