package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// near writes the kernel for points, which have one row for each number of the query, or for boxes, which have two.
func (m *machine) near(boxes bool) {
	job := func(name string) operand.Mem { return field[kernel.SearchJob](m.job, name) }
	rows, parts := m.load64(job("Rows")), kernel.SearchLanes/m.width
	costs := m.loadAll(m.rows(rows, 0, parts))
	add := func(number reg.Register) {
		x := m.splat(operand.Mem{Base: number})
		for part, cost := range costs {
			var nearest value = m.row(rows, parts+part)
			if boxes {
				nearest = m.apply(opMin, m.apply(opMax, x, nearest), m.row(rows, 2*parts+part))
			}
			gap := m.sub(x, nearest)
			m.compute(opAdd, cost, cost, m.mul(gap, gap))
		}
		if boxes {
			m.advance(rows, 2*parts*m.bytes())
		} else {
			m.advance(rows, parts*m.bytes())
		}
	}
	each[float32](m, job("First"), 1, add)
	emphasis := m.splat(job("Emphasis"))
	for _, cost := range costs {
		m.compute(opMul, cost, cost, emphasis)
	}
	each[float32](m, job("Second"), 1, add)
	limit := m.splat(job("Limit"))
	for part, cost := range costs {
		m.store(job("Costs").Offset(part*m.bytes()), cost)
	}
	m.storeAtMost(job("Within"), costs, limit)
}
