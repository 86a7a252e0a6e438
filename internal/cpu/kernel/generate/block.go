package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

func (m *machine) blockField(name string) operand.Mem { return field[kernel.BlockJob](m.job, name) }

func (m *machine) gather() {
	poses, stride, locals := load64(m.blockField("Poses")), load64(m.blockField("PoseBytes")), build.GP64()
	build.IMUL3Q(operand.U8(m.bytes()), m.blockField("FirstRow"), locals)
	build.ADDQ(m.blockField("Locals"), locals)
	m.repeat(load64(m.blockField("Rows")), 1, func() {
		character := load64(poses)
		m.transpose(func(int) value {
			v := m.load(m.row(character, 0))
			build.ADDQ(stride, character)
			return v
		}, func(joint int, v value) {
			m.store(m.row(locals, joint*kernel.LocalRows), v)
		})
		advance(poses, m.bytes())
		advance(locals, m.bytes())
	})
}

func (m *machine) compose(variant int) {
	locals, worlds := load64(m.blockField("Locals")), load64(m.blockField("Worlds"))
	each[kernel.Step](m, m.blockField("Steps"), 1, func(step reg.Register) {
		local := plus(locals, field[kernel.Step](step, "Local"))
		parent, world := plus(worlds, field[kernel.Step](step, "Parent")), plus(worlds, field[kernel.Step](step, "World"))

		translation := make([]value, 3)
		for a := range translation {
			if variant == kernel.ComposeRotations {
				translation[a] = m.splat(field[kernel.Step](step, "Translation").Offset(4 * a))
			} else {
				translation[a] = m.load(m.row(local, kernel.LocalTranslation+a))
			}
		}
		for r := range 3 {
			sum := m.load(m.row(parent, 4*r+3))
			for a, t := range translation {
				m.addProduct(sum, t, m.row(parent, 4*r+a))
			}
			m.store(m.row(world, 4*r+3), sum)
		}

		columns := m.rotationMatrix(m.loadAll(m.rows(local, kernel.LocalRotation, 4)))
		for r := range 3 {
			row := m.loadAll(m.rows(parent, 4*r, 3))
			for c, column := range columns {
				product := m.dot(row, column)
				if variant == kernel.ComposeScales {
					product = m.mul(product, m.row(local, kernel.LocalScale+c))
				}
				m.store(m.row(world, 4*r+c), product)
			}
		}
	})
}

// rotationMatrix returns the columns of a quaternion's matrix. Dividing by the
// squared length here is the blend's normalisation, with no square root.
func (m *machine) rotationMatrix(q []value) [3][]value {
	k := m.div(m.load(m.number(2)), m.dot(q, q))
	scaled := mapped(q[:3], func(v value) value { return m.mul(v, k) })
	columns := [3][]value{make([]value, 3), make([]value, 3), make([]value, 3)}
	for a := range 3 {
		next, last := (a+1)%3, (a+2)%3
		cross, twist := m.mul(q[a], scaled[next]), m.mul(q[3], scaled[last])
		columns[a][next], columns[next][a] = m.add(cross, twist), m.sub(cross, twist)
	}
	xx, yy, zz := m.mul(q[0], scaled[0]), m.mul(q[1], scaled[1]), m.mul(q[2], scaled[2])
	one := m.load(m.number(1))
	columns[0][0] = m.sub(m.sub(one, yy), zz)
	lessXX := m.sub(one, xx)
	columns[1][1], columns[2][2] = m.sub(lessXX, zz), m.sub(lessXX, yy)
	return columns
}

func (m *machine) emit(store func(...operand.Op)) {
	worlds, scratch, offset := load64(m.blockField("Worlds")), load64(m.blockField("Scratch")), load64(m.blockField("Offset"))
	each[kernel.Entry](m, m.blockField("Entries"), kernel.EntryQuad, func(quad reg.Register) {
		for e := range kernel.EntryQuad {
			entry := func(name string) operand.Mem {
				return field[kernel.Entry](quad, name).Offset(e * sizeOf[kernel.Entry]())
			}
			m.bind(m.rows(scratch, e*kernel.MatrixRows, kernel.MatrixRows), plus(worlds, entry("World")), entry("InverseBind"))
		}
		square := load64(scratch)
		m.repeat(load64(operand.U32(kernel.EntryQuad*kernel.MatrixRows/m.width)), 1, func() {
			m.transpose(func(row int) value { return m.load(m.row(square, row)) }, func(lane int, v value) {
				store(v, operand.Mem{Base: load64(m.blockField("Palettes").Offset(8 * lane)), Index: offset, Scale: 1})
			})
			advance(square, m.width*m.bytes())
			advance(offset, m.bytes())
		})
	})
}

// bind stores a world matrix times an inverse bind, which is the same in every lane.
func (m *machine) bind(product []value, world reg.Register, inverseBind operand.Mem) {
	var rows [3][]value
	for r := range rows {
		rows[r] = m.loadAll(m.rows(world, 4*r, 3))
	}
	for c := range 4 {
		column := make([]value, 3)
		for k := range column {
			column[k] = m.splat(inverseBind.Offset(4 * (4*k + c)))
		}
		for r, row := range rows {
			sum := m.dot(row, column)
			if c == 3 {
				sum = m.add(sum, m.row(world, 4*r+3))
			}
			m.store(product[4*r+c], sum)
		}
	}
}
