package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

func (m *machine) blockField(name string) operand.Mem { return field[kernel.BlockJob](m.job, name) }

func (m *machine) gather() {
	poses, stride := m.load64(m.blockField("Poses")), m.load64(m.blockField("PoseBytes"))
	locals := m.integer()
	m.setMultiple(locals, m.blockField("FirstRow"), operand.U8(m.bytes()))
	m.update(intAdd, locals, m.blockField("Locals"))
	m.repeat(m.load64(m.blockField("Rows")), 1, func() {
		character := m.load64(poses)
		m.transpose(func(int) (four [4]value) {
			for i := range four {
				four[i] = m.load(m.row(character, 0))
				m.update(intAdd, character, stride)
			}
			return four
		}, func(joint int, v value) {
			m.store(m.row(locals, joint*kernel.LocalRows), v)
		})
		m.advance(poses, m.bytes())
		m.advance(locals, m.bytes())
	})
}

func (m *machine) compose(variant int) {
	locals, worlds := m.load64(m.blockField("Locals")), m.load64(m.blockField("Worlds"))
	// The divisions go first, by themselves, so that no step waits for its own.
	each[kernel.Step](m, m.blockField("Steps"), 1, func(step reg.Register) {
		local := m.plus(locals, field[kernel.Step](step, "Local"))
		m.store(m.row(local, kernel.LocalFactor), m.factor(m.loadAll(m.rows(local, kernel.LocalRotation, 4))))
	})
	each[kernel.Step](m, m.blockField("Steps"), 1, func(step reg.Register) {
		local := m.plus(locals, field[kernel.Step](step, "Local"))
		parent, world := m.plus(worlds, field[kernel.Step](step, "Parent")), m.plus(worlds, field[kernel.Step](step, "World"))

		columns := m.rotationMatrix(m.loadAll(m.rows(local, kernel.LocalRotation, 4)), m.load(m.row(local, kernel.LocalFactor)))
		if variant == kernel.ComposeScales {
			m.scale(columns, m.rows(local, kernel.LocalScale, 3))
		}
		for r := range 3 {
			row := m.loadAll(m.rows(parent, 4*r, 3))
			for c, column := range columns {
				m.store(m.row(world, 4*r+c), m.dot(row, column))
			}
			moved := m.load(m.row(parent, 4*r+3))
			for a := range row {
				if variant == kernel.ComposeRotations {
					m.addTimes(moved, row[a], field[kernel.Step](step, "Translation").Offset(4*a))
				} else {
					m.addProduct(moved, row[a], m.row(local, kernel.LocalTranslation+a))
				}
			}
			m.store(m.row(world, 4*r+3), moved)
		}
	})
}

// factor returns 2 over a quaternion's squared length. That is the blend's normalisation, with no square root.
func (m *machine) factor(q []value) value { return m.div(m.load(m.number(2)), m.dot4(q, q)) }

func (m *machine) scale(columns [3][]value, scales []value) {
	for c := range columns {
		scale := m.load(scales[c])
		copy(columns[c], mapped(columns[c], func(v value) value { return m.mul(v, scale) }))
	}
}

// rotationMatrix returns the columns of the matrix of a quaternion, whose factor is k.
func (m *machine) rotationMatrix(q []value, k value) [3][]value {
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

// emit works each row out as the transpose needs it, so that the multiplications and the shuffles overlap.
// Its stores are plain: streaming ones take up to 2.6 times as long when palettes lie a power of two apart.
func (m *machine) emit(rows func(world []value, inverseBind operand.Mem) [][4]value) {
	worlds, palettes, offset := m.load64(m.blockField("Worlds")), m.load64(m.blockField("Palettes")), m.load64(m.blockField("Offset"))
	each[kernel.Entry](m, m.blockField("Entries"), frame.EntryQuad, func(quad reg.Register) {
		for square := range frame.EntryQuad * kernel.MatrixRows / m.width {
			var ready [][4]value
			m.transpose(func(first int) (row [4]value) {
				if len(ready) == 0 {
					at := square*m.width + first
					entry, from := at/kernel.MatrixRows*sizeOf[kernel.Entry](), at%kernel.MatrixRows
					world := m.plus(worlds, field[kernel.Entry](quad, "World").Offset(entry))
					ready = rows(m.rows(world, from, min(kernel.MatrixRows-from, m.width-first)), field[kernel.Entry](quad, "InverseBind").Offset(entry))
				}
				row, ready = ready[0], ready[1:]
				return row
			}, func(lane int, v value) {
				m.storeAligned(operand.Mem{Base: m.load64(operand.Mem{Base: palettes, Disp: 8 * lane}), Index: offset, Scale: 1, Disp: square * m.bytes()}, v)
			})
		}
		m.advance(offset, frame.EntryQuad*kernel.MatrixRows*4)
	})
}

func (m *machine) loadRows(world []value, _ operand.Mem) (rows [][4]value) {
	for row := range slices.Chunk(world, 4) {
		rows = append(rows, [4]value(m.loadAll(row)))
	}
	return rows
}

// bindRows returns some rows of a world matrix times an inverse bind, which is
// the same in every lane. The rows share its loads, which are what limits the speed.
func (m *machine) bindRows(world []value, inverseBind operand.Mem) [][4]value {
	products := make([][4]value, len(world)/4)
	for r := range products {
		products[r][3] = m.load(world[4*r+3])
	}
	for k := range 3 {
		factors := make([]value, len(products))
		for r := range factors {
			factors[r] = m.load(world[4*r+k])
		}
		for c := range 4 {
			number := m.splat(inverseBind.Offset(4 * (4*k + c)))
			for r, factor := range factors {
				products[r][c] = m.addProduct(products[r][c], factor, number)
			}
		}
	}
	return products
}
