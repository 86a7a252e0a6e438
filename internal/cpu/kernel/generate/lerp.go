package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/pack"
)

// startGroups copies some groups of one channel from Below. The channel comes after a number of rows for each group of joints.
func (s sampler) startGroups(after int, groups string, rows int) {
	count := s.load64(s.blendField(groups))
	s.unlessZero(count, func() {
		offset, pose, below := s.integer(), s.pose(), s.load64(s.blendField("Below"))
		s.setMultiple(offset, s.blendField("Groups"), operand.U32(after*s.bytes()))
		s.repeat(count, 1, func() {
			for c := range rows {
				row := func(base reg.Register) value {
					return operand.Mem{Base: base, Index: offset, Scale: 1, Disp: c * s.bytes()}
				}
				s.store(row(pose), s.load(row(below)))
			}
			s.advance(offset, rows*s.bytes())
		})
	})
}

// A lerped is a channel whose keys are interpolated linearly.
type lerped struct {
	ops     string         // The field of its program.
	rows    int            // Of a group in the pose.
	words   []reg.Register // Those of this row's key, then of the next's.
	numbers func(key []value) []value
	mask    func(joint value) value
}

func (s sampler) vectors() {
	const shift = 32 - pack.LowBits
	s.lerp(s.load32(s.field("Vectors")), lerped{
		ops: "Vectors", rows: kernel.VectorRows, words: s.words[:],
		numbers: func(key []value) []value {
			x, y := key[0], key[1]
			high, low := s.shiftLeft(x, shift), s.apply(opShiftRight, s.shiftLeft(y, shift), operand.U8(pack.LowBits))
			z := s.or(low, high)
			return mapped([]value{x, y, z}, s.read)
		},
		mask: func(first value) value { return first },
	})
}

func (s sampler) morphs() {
	count := s.load32(field[kernel.Program](s.load64(s.field("Program")), "MorphOps"))
	s.unlessZero(count, func() {
		s.lerp(count, lerped{
			ops: "Morphs", rows: 1, words: []reg.Register{s.words[0], s.words[2]},
			numbers: func(key []value) []value { return key },
			mask:    s.splat,
		})
	})
}

// lerp runs some ops of a channel: each adds its weighted difference from Below to the pose.
func (s sampler) lerp(count reg.Register, channel lerped) {
	op, poses, fractions, weight := s.ops(channel.ops), s.pose(), s.fractions(), s.splat(s.field("Weight"))
	s.repeat(count, 1, func() {
		lanes := s.load64(field[kernel.Op](op, "Lanes"))
		v := s.loadAll(s.rows(lanes, kernel.LaneBias, channel.rows))
		s.byKind(op, func(kind kernel.OpKind) {
			if kind == kernel.Constant {
				return
			}
			shares := [2]value{s.mul(fractions[0], s.row(lanes, kernel.LaneScale)), s.mul(fractions[1], s.row(lanes, kernel.LaneScale))}
			if kind == kernel.Stepped {
				shares = s.hold(shares, s.load(s.row(lanes, kernel.LaneStep)))
			}
			words := s.keys(op, lanes, kind, channel.words...)
			for k, share := range shares {
				for c, number := range channel.numbers(words[k*len(words)/2:][:len(words)/2]) {
					s.addProduct(v[c], share, number)
				}
			}
		})
		share := s.mul(weight, s.row(lanes, kernel.LaneKeyed))
		if s.transparent {
			share = s.mul(share, channel.mask(s.row(s.plus(s.blendField("Mask"), field[kernel.Op](op, "Joint")), 0)))
		}
		pose, below := s.plus(poses, field[kernel.Op](op, "Target")), s.plus(s.blendField("Below"), field[kernel.Op](op, "Target"))
		for c := range v {
			s.store(s.row(pose, c), s.addProduct(s.load(s.row(pose, c)), share, s.sub(v[c], s.row(below, c))))
		}
		s.advance(op, sizeOf[kernel.Op]())
	})
}
