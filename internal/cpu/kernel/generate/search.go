package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// near writes the kernel for points, which have one row for each number of the query, or for boxes, which have two.
func (m *machine) near(boxes bool) {
	job := func(name string) operand.Mem { return field[kernel.SearchJob](m.job, name) }
	rows, parts := load64(job("Rows")), kernel.SearchLanes/m.width
	costs := m.loadAll(m.rows(rows, 0, parts))
	add := func(number reg.Register) {
		x := m.splat(operand.Mem{Base: number})
		for part, cost := range costs {
			var nearest value = m.row(rows, parts+part)
			if boxes {
				nearest = m.apply(build.VMINPS, m.row(rows, 2*parts+part), m.apply(build.VMAXPS, nearest, x))
			}
			gap := m.sub(x, nearest)
			build.VADDPS(m.mul(gap, gap), cost, cost)
		}
		if boxes {
			advance(rows, 2*parts*m.bytes())
		} else {
			advance(rows, parts*m.bytes())
		}
	}
	each[float32](m, job("First"), 1, add)
	emphasis := m.splat(job("Emphasis"))
	for _, cost := range costs {
		build.VMULPS(emphasis, cost, cost)
	}
	each[float32](m, job("Second"), 1, add)
	const lessOrEqual = operand.U8(2)
	limit := m.splat(job("Limit"))
	for part, cost := range costs {
		m.store(job("Costs").Offset(part*m.bytes()), cost)
	}
	within := build.GP32()
	if m.wide() {
		mask := build.K()
		build.VCMPPS(lessOrEqual, limit, costs[0], mask)
		build.KMOVW(mask, within)
	} else {
		upper := build.GP32()
		build.VMOVMSKPS(m.apply(build.VCMPPS, lessOrEqual, limit, costs[0]), within)
		build.VMOVMSKPS(m.apply(build.VCMPPS, lessOrEqual, limit, costs[1]), upper)
		build.SHLL(operand.U8(m.width), upper)
		build.ORL(upper, within)
	}
	build.MOVL(within, job("Within"))
}
