package main

import (
	"github.com/mmcloughlin/avo/build"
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
	from, to := load64(job("From")), load64(job("To"))
	each[kernel.MorphTerm](m, job("Terms"), 1, func(term reg.Register) {
		place := field[kernel.MorphTerm](term, "Deltas")
		deltas, next := plus(job("Geometry"), place), plus(job("Geometry"), place.Offset(sizeOf[kernel.MorphTerm]()))
		weight, offset := m.splat(field[kernel.MorphTerm](term, "Weight")), load64(operand.U32(0))
		in := func(array reg.Register, bytes int) operand.Mem {
			return operand.Mem{Base: array, Index: offset, Scale: 1, Disp: bytes}
		}
		m.repeat(load64(job("Count")), line/16, func() {
			build.PREFETCHT0(in(next, 0))
			for bytes := 0; bytes < line; bytes += m.bytes() {
				m.store(in(to, bytes), m.addProduct(m.load(in(from, bytes)), weight, in(deltas, bytes)))
			}
			advance(offset, line)
		})
		build.MOVQ(to, from)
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
	s := skinner{m, load64(operand.U32(0)), load64(m.skinField("Influences")), load64(m.skinField("ArrayBytes")), 0}
	build.ADDQ(s.joints, s.weights)
	return s
}

// skin takes one vertex in each quarter of a vector.
func (m *machine) skin(variant int) {
	s := m.newSkinner()
	output, positions, normals, matrices := load64(m.skinField("Output")), load64(m.skinField("Positions")), load64(m.skinField("Normals")), load64(m.skinField("Matrices"))
	m.repeat(load64(m.skinField("Count")), m.quarters(), func() {
		columns := s.blendMatrices(matrices)
		position := m.add(m.turn(columns, m.load(s.in(positions))), columns[3])
		if variant&kernel.WithTangents != 0 {
			// The matrices' fourth row is 0 but for their last number, the side that they turn the bitangent to.
			tangent := m.load(s.in(load64(m.skinField("Tangents"))))
			side := m.keep(m.flip(tangent, m.signOf(columns[3])), 3)
			m.store(s.in(load64(m.skinField("OutputTangents"))), m.apply(build.VORPS, side, m.keep(m.turn(columns, tangent), 0, 1, 2)))
		}
		if variant&kernel.WithNormalMatrices != 0 {
			columns = s.blendMatrices(load64(m.skinField("NormalMatrices")))
		}
		m.storeTriples(output, position, m.turn(columns, m.load(s.in(normals))))
		advance(output, 24*m.quarters())
		advance(s.offset, m.bytes())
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
			fours[v] = m.splatQuarter(s.in(weights).Offset(16 * v))
		}
		for i := range 4 {
			for v, four := range fours {
				joint, weight := load32(s.in(joints).Offset(16*v+4*i)), m.spread(four, i)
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
	}
	addSet(s.joints, s.weights)
	more, weights := load64(m.skinField("MoreSets")), load64(s.weights)
	m.repeat(more, 1, func() {
		joints := load64(m.skinField("ArrayBytes"))
		build.ADDQ(weights, joints)
		build.MOVQ(joints, weights)
		build.ADDQ(m.skinField("ArrayBytes"), weights)
		addSet(joints, weights)
	})
	var columns []value
	for _, piece := range sums {
		columns = append(columns, m.transposeQuarters(piece)...)
	}
	return columns
}

// turn multiplies the first three numbers of each quarter by that quarter's first three columns.
func (m *machine) turn(columns []value, v value) value {
	return m.dot([]value{m.spread(v, 0), m.spread(v, 1), m.spread(v, 2)}, columns)
}

// splatQuarter fills each quarter with the same four numbers.
func (m *machine) splatQuarter(four operand.Mem) value {
	if m.wide() {
		return m.apply(build.VBROADCASTF32X4, four)
	}
	v := m.vector()
	build.VBROADCASTF128(four, v)
	return v
}

// spread fills each quarter with one of its numbers.
func (m *machine) spread(v value, number int) value {
	return m.apply(build.VSHUFPS, operand.U8(0x55*number), v, v)
}

// keep clears all but some numbers of each quarter.
func (m *machine) keep(v value, numbers ...int) value {
	var mask [4]uint32
	for _, n := range numbers {
		mask[n] = 1<<32 - 1
	}
	return m.apply(build.VANDPS, m.pattern(mask), v)
}

// storeTriples stores the first three numbers of each quarter of a, each followed by those of b.
func (m *machine) storeTriples(output reg.Register, a, b value) {
	if !m.wide() {
		// Each store of four floats overwrites the spare one of the store before.
		for q := range m.quarters() {
			m.storeQuarter(operand.Mem{Base: output, Disp: 24 * q}, a, q)
			m.storeQuarter(operand.Mem{Base: output, Disp: 24*q + 12}, b, q)
		}
		return
	}
	var order [2][16]uint32
	for i := range 24 {
		order[i/16][i%16] = uint32(i%6/3*16 + i/6*4 + i%3)
	}
	for i, sources := range order {
		picked := m.load(m.constant(sources))
		build.VPERMI2PS(b, a, picked)
		m.store(m.row(output, i), []value{picked, picked.AsY()}[i])
	}
}

func (m *machine) storeQuarter(to operand.Mem, v value, quarter int) {
	switch {
	case quarter == 0:
		build.VMOVUPS(v.(reg.VecVirtual).AsX(), to)
	case m.wide():
		build.VEXTRACTF32X4(operand.U8(quarter), v, to)
	default:
		build.VEXTRACTF128(operand.U8(quarter), v, to)
	}
}
