package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

func (m *machine) skinField(name string) operand.Mem { return field[kernel.SkinJob](m.job, name) }

// skin takes one vertex in each quarter of a vector.
func (m *machine) skin(variant int) {
	output, offset := load64(m.skinField("Output")), load64(operand.U32(0))
	source := func(name string) operand.Mem {
		return operand.Mem{Base: load64(m.skinField(name)), Index: offset, Scale: 1}
	}
	m.repeat(load64(m.skinField("Count")), m.quarters(), func() {
		columns := m.blendMatrices("Matrices", offset)
		position := m.add(m.turn(columns, m.load(source("Positions"))), columns[3])
		if variant&kernel.WithTangents != 0 {
			// The matrices' fourth row is 0 but for their last number, the side that they turn the bitangent to.
			tangent := m.load(source("Tangents"))
			side := m.apply(build.VANDPS, m.pattern([4]uint32{3: 1<<32 - 1}), m.flip(tangent, m.signOf(columns[3])))
			turned := m.apply(build.VANDPS, m.pattern([4]uint32{1<<32 - 1, 1<<32 - 1, 1<<32 - 1}), m.turn(columns, tangent))
			m.store(source("OutputTangents"), m.apply(build.VORPS, side, turned))
		}
		if variant&kernel.WithNormalMatrices != 0 {
			columns = m.blendMatrices("NormalMatrices", offset)
		}
		normal := m.turn(columns, m.load(source("Normals")))
		// Each store of four floats overwrites the spare one of the store before.
		for q := range m.quarters() {
			m.storeQuarter(operand.Mem{Base: output, Disp: 24 * q}, position, q)
			m.storeQuarter(operand.Mem{Base: output, Disp: 24*q + 12}, normal, q)
		}
		advance(output, 24*m.quarters())
		advance(offset, m.bytes())
	})
}

// blendMatrices returns the four columns of each vertex's weighted sum of matrices.
func (m *machine) blendMatrices(table string, offset reg.Register) []value {
	matrices, joints, arrayBytes := load64(m.skinField(table)), load64(m.skinField("Influences")), load64(m.skinField("ArrayBytes"))
	build.ADDQ(offset, joints)
	pieces := sizeOf[kernel.Columns]() / m.bytes()
	sums := make([][]value, pieces) // By piece of the matrix, then by vertex.
	addSet := func() {
		for v := range m.quarters() {
			for i := range 4 {
				matrix := load32(operand.Mem{Base: joints, Disp: 16*v + 4*i})
				build.SHLQ(operand.U8(6), matrix)
				weight := m.splat(operand.Mem{Base: joints, Index: arrayBytes, Scale: 1, Disp: 16*v + 4*i})
				for p := range sums {
					piece := operand.Mem{Base: matrices, Index: matrix, Scale: 1, Disp: p * m.bytes()}
					if v == len(sums[p]) {
						sums[p] = append(sums[p], m.mul(weight, piece))
					} else {
						m.addProduct(sums[p][v], weight, piece)
					}
				}
			}
		}
	}
	addSet()
	more := load64(m.skinField("Sets"))
	build.DECQ(more)
	m.repeat(more, 1, func() {
		build.LEAQ(operand.Mem{Base: joints, Index: arrayBytes, Scale: 2}, joints)
		addSet()
	})
	var columns []value
	for _, piece := range sums {
		columns = append(columns, m.transposeQuarters(piece)...)
	}
	return columns
}

// turn multiplies the first three numbers of each quarter by that quarter's first three columns.
func (m *machine) turn(columns []value, v value) value {
	axes := make([]value, 3)
	for a := range axes {
		axes[a] = m.apply(build.VSHUFPS, operand.U8(0x55*a), v, v)
	}
	return m.dot(axes, columns)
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
