package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// blockRowBytes is the size of a row of a block of offsets, whatever the machine's width.
const blockRowBytes = 4 * frame.Lanes

func (m *machine) settle() {
	job := func(name string) operand.Mem { return field[kernel.SettleJob](m.job, name) }
	start, slope, next := m.splat(job("Start")), m.splat(job("Slope")), m.load64(job("Next"))
	// over runs body on each group of a channel, with the group's offsets at this moment.
	over := func(channel skeleton.Channel, poseRows, rows int, body func(pose, offsets []value)) {
		part := func(name string) operand.Mem {
			return field[kernel.SettleChannel](m.job, name).Offset(job("Channels").Disp + int(channel)*sizeOf[kernel.SettleChannel]())
		}
		pose, blocks := m.load64(part("Pose")), m.load64(part("Offsets"))
		toNextGroup := m.blockWalker(blocks, 2*rows)
		m.repeat(m.load64(part("Groups")), 1, func() {
			offsets := make([]value, rows)
			for r := range offsets {
				row := operand.Mem{Base: blocks, Disp: r * blockRowBytes}
				offsets[r] = m.addProduct(m.mul(start, row), slope, row.Offset(rows*blockRowBytes))
			}
			body(m.rows(pose, 0, poseRows), offsets)
			m.advance(pose, poseRows*m.bytes())
			toNextGroup()
		})
	}
	shift := func(pose, offsets []value) {
		for r := range pose {
			m.store(pose[r], m.add(offsets[r], pose[r]))
		}
	}
	over(skeleton.Translation, kernel.VectorRows, kernel.VectorRows, shift)
	over(skeleton.Rotation, kernel.RotationRows, kernel.VectorRows, func(pose, r []value) {
		for line := 0; line < frame.DecayRows*m.bytes(); line += 64 {
			m.prefetch(operand.Mem{Base: next, Disp: line})
		}
		m.advance(next, frame.DecayRows*m.bytes())
		w := m.load(m.number(1))
		for c := range r {
			m.subProduct(w, r[c], r[c])
			r[c] = m.add(r[c], r[c])
		}
		for c, v := range m.multiply(append(r, w), m.loadAll(pose), false) {
			m.store(pose[c], v)
		}
	})
	over(skeleton.Scale, kernel.VectorRows, kernel.VectorRows, shift)
	over(skeleton.MorphWeight, 1, 1, shift)
}

// blockWalker returns what moves a pointer on by a group, through blocks of some rows.
func (m *machine) blockWalker(blocks reg.Register, rows int) func() {
	if m.width == frame.Lanes {
		return func() { m.advance(blocks, rows*blockRowBytes) }
	}
	// A group is half of a block, so the steps are short and long by turns.
	short, long := m.bytes(), rows*blockRowBytes-m.bytes()
	step := m.load64(operand.U32(short))
	return func() {
		m.update(intAdd, blocks, step)
		m.update(intXor, step, operand.U32(short^long))
	}
}
