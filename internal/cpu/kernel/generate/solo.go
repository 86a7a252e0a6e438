package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

const matrixBytes = 4 * kernel.MatrixRows

func (m *machine) soloField(name string) operand.Mem { return field[kernel.SoloJob](m.job, name) }

func (m *machine) solo() {
	m.localMatrices()
	rows, matrices := &machine{instructions: m.narrow(), width: 4}, m.load64(m.soloField("Matrices"))
	each[kernel.Step](m, m.soloField("Steps"), 1, func(step reg.Register) {
		world := operand.Mem{Base: m.plus(matrices, field[kernel.Step](step, "World"))}
		rows.product(world, operand.Mem{Base: m.plus(matrices, field[kernel.Step](step, "Parent"))}, world)
	})
	palette := m.load64(m.soloField("Palette"))
	each[kernel.Entry](m, m.soloField("Entries"), 1, func(entry reg.Register) {
		world := operand.Mem{Base: m.plus(matrices, field[kernel.Entry](entry, "World"))}
		rows.product(operand.Mem{Base: palette}, world, field[kernel.Entry](entry, "InverseBind"))
		m.advance(palette, matrixBytes)
	})
}

// localMatrices works each group's matrices out with joints in lanes, and stores them joint by joint.
func (m *machine) localMatrices() {
	rotations, translations, scales := m.load64(m.soloField("Rotations")), m.load64(m.soloField("Translations")), m.load64(m.soloField("Scales"))
	matrices := m.load64(m.soloField("Matrices"))
	m.repeat(m.load64(m.soloField("Groups")), 1, func() {
		q := m.loadAll(m.rows(rotations, 0, 4))
		columns := m.rotationMatrix(q, m.factor(q))
		m.scale(columns, m.rows(scales, 0, 3))
		for r := range 3 {
			for i, v := range m.transposeWithinQuarters([4]value{columns[0][r], columns[1][r], columns[2][r], m.row(translations, r)}) {
				for quarter := range m.quarters() {
					m.storeQuarter(operand.Mem{Base: matrices, Disp: (1+4*quarter+i)*matrixBytes + 16*r}, v, quarter)
				}
			}
		}
		m.advance(rotations, kernel.RotationRows*m.bytes())
		m.advance(translations, kernel.VectorRows*m.bytes())
		m.advance(scales, kernel.VectorRows*m.bytes())
		m.advance(matrices, m.width*matrixBytes)
	})
}

// product stores a × b, on a machine whose vectors are one row. The result may take the place of b.
func (m *machine) product(result, a, b operand.Mem) {
	rows := m.loadAll([]value{b, b.Offset(16), b.Offset(32)})
	for r := range 3 {
		row := m.load(a.Offset(16 * r))
		sum := m.keep(row, 3)
		for k := range rows {
			m.addProduct(sum, m.spread(row, k), rows[k])
		}
		m.store(result.Offset(16*r), sum)
	}
}
