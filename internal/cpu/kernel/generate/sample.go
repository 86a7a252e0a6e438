package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/pack"
)

// A sampler is one sample, with all that its ops have in common in registers.
type sampler struct {
	*machine
	sample      reg.Register
	words       [4]reg.Register // Both words of this row's first column, then of the next row's.
	transparent bool            // What is below shows where a joint is masked or not keyed.
}

// samples adds up the job's samples one after another, so that a sample's groups need not wait for each other.
func (m *machine) samples(transparent bool) {
	each[kernel.Sample](m, m.blendField("Samples"), 1, func(sample reg.Register) {
		ahead := m.load64(sample)
		m.advance(ahead, kernel.LookAhead*sizeOf[kernel.Sample]())
		m.fetch(ahead)

		s := sampler{machine: m, sample: sample, transparent: transparent}
		program := m.load64(s.field("Program"))
		s.words[0] = m.plus(m.blendField("Keys"), s.field("Row"))
		s.words[2] = m.plus(s.words[0], field[kernel.Program](program, "RowBytes"))
		s.words[1], s.words[3] = m.plus(s.words[0], field[kernel.Program](program, "SecondBytes")), m.plus(s.words[2], field[kernel.Program](program, "SecondBytes"))

		m.choose(s.field("Later"), func() {
			if !transparent {
				s.startGroups(kernel.RotationRows, "Moved", kernel.VectorRows)
				s.startGroups(kernel.RotationRows+kernel.VectorRows, "Scaled", kernel.VectorRows)
				s.startGroups(kernel.RotationRows+2*kernel.VectorRows, "Morphs", 1)
			}
			s.rotations(true)
		}, func() { s.rotations(false) })
		s.vectors()
		s.morphs()
	})
}

// fetch prefetches a sample's two rows, and the lanes of its first vector: with a large library, all else is shared or near.
func (m *machine) fetch(sample reg.Register) {
	const line, burst = 64, 4
	program := m.load64(field[kernel.Sample](sample, "Program"))
	row := m.plus(m.blendField("Keys"), field[kernel.Sample](sample, "Row"))
	bytes := m.load32(field[kernel.Program](program, "RowBytes"))
	m.prefetch(operand.Mem{Base: row, Index: bytes, Scale: 2})
	m.prefetch(operand.Mem{Base: row, Index: bytes, Scale: 2, Disp: -line})
	m.advance(bytes, line*(burst-1)/2)
	m.update(intShiftRight, bytes, operand.U8(7)) // The bursts in two rows. The two lines above make up for rounding down.
	m.repeat(bytes, 1, func() {
		for i := range burst {
			m.prefetch(operand.Mem{Base: row, Disp: i * line})
		}
		m.advance(row, burst*line)
	})
	lanes := m.load64(field[kernel.Program](program, "Lanes"))
	for at := 0; at < (kernel.LaneBias+kernel.VectorRows)*m.bytes(); at += line {
		m.prefetch(operand.Mem{Base: lanes, Disp: at})
	}
}

func (s sampler) field(name string) operand.Mem { return field[kernel.Sample](s.sample, name) }

func (s sampler) ops(name string) reg.Register {
	return s.load64(field[kernel.Program](s.load64(s.field("Program")), name))
}

func (s sampler) pose() reg.Register { return s.plus(s.blendField("Pose"), s.field("Pose")) }

// fractions returns the weights of this row's key and of the next's.
func (s sampler) fractions() [2]value {
	next := s.splat(s.field("Fraction"))
	return [2]value{s.sub(s.load(s.number(1)), next), next}
}

// byKind runs the body for an op's kind.
func (s sampler) byKind(op reg.Register, body func(kernel.OpKind)) {
	var branches []func()
	for kind := range kernel.Stepped + 1 {
		branches = append(branches, func() { body(kind) })
	}
	s.choose(field[kernel.Op](op, "Kind"), branches...)
}

// keys returns an op's words from some rows, each in its joint's lane.
func (s sampler) keys(op, lanes reg.Register, kind kernel.OpKind, rows ...reg.Register) (words []value) {
	column := s.load32(field[kernel.Op](op, "Column"))
	fetch := func(place operand.Mem) value { return s.load(place) }
	if kind != kernel.Dense {
		fetch = s.permuter(s.load(s.row(lanes, kernel.LaneColumn)))
	}
	for _, row := range rows {
		words = append(words, fetch(operand.Mem{Base: row, Index: column, Scale: 1}))
	}
	return words
}

func (m *machine) read(word value) value { return m.apply(opConvert, word) }

func (m *machine) shiftLeft(word value, bits uint8) value {
	return m.apply(opShiftLeft, word, operand.U8(bits))
}

// series returns [pack.SlerpSeries] for both keys, times a scale.
func (s sampler) series(scale value) (series [2][3]value) {
	for k, t := range s.fractions() {
		square, constant := s.mul(t, t), s.mul(t, scale)
		linear := s.mul(constant, s.subProduct(s.load(s.number(1.0/3)), square, s.number(1.0/3)))
		series[k] = [3]value{constant, linear, s.mul(linear, s.subProduct(s.load(s.number(0.4)), square, s.number(0.1)))}
	}
	return series
}

// rotationScale returns the factor of a rotation's keys. The first sample needs no sign, so its weight can go into that.
func (s sampler) rotationScale(first bool) value {
	if first {
		return s.times(s.load(s.number(pack.RotationScale)), s.field("Weight"))
	}
	return s.number(pack.RotationScale)
}

// hold adds each lane's step to the share of the key that is held.
func (s sampler) hold(shares [2]value, steps value) [2]value {
	next := s.times(steps, s.field("Held"))
	return [2]value{s.add(shares[0], s.sub(steps, next)), s.add(shares[1], next)}
}

// rotations starts each group's sum, or adds to it.
func (s sampler) rotations(first bool) {
	series, op := s.series(s.rotationScale(first)), s.ops("Rotations")
	var sums, totals reg.Register
	if s.transparent {
		sums, totals = s.load64(s.blendField("Sums")), s.load64(s.blendField("Totals"))
	} else {
		sums = s.pose()
	}
	s.repeat(s.load64(s.blendField("Groups")), 1, func() {
		s.byKind(op, func(kind kernel.OpKind) { s.rotationOp(op, kind, first, series, sums, totals) })
		s.advance(op, sizeOf[kernel.Op]())
		s.advance(sums, kernel.RotationRows*s.bytes())
		if s.transparent {
			s.advance(totals, s.bytes())
		}
	})
}

func (s sampler) rotationOp(op reg.Register, kind kernel.OpKind, first bool, series [2][3]value, sums, totals reg.Register) {
	var lanes reg.Register
	if kind != kernel.Dense {
		lanes = s.load64(field[kernel.Op](op, "Lanes"))
	}
	// A later sample's bias starts its sum. The first's needs the weight, so it comes last, when registers are free.
	q := make([]value, 4)
	if lanes != nil && !first {
		q = s.rows(lanes, kernel.LaneBias, 4)
	}
	if kind != kernel.Constant {
		words := s.keys(op, lanes, kind, s.words[:]...)
		shares := s.slerpShares(words, series, lanes)
		if kind == kernel.Stepped {
			shares = s.hold(shares, s.mul(s.load(s.row(lanes, kernel.LaneStep)), s.rotationScale(first)))
		}
		s.addKeys(q, words, shares)
	} else if !first {
		q = s.loadAll(q)
	}
	var weight value
	if s.transparent && lanes != nil {
		weight = s.times(s.load(s.row(lanes, kernel.LaneKeyed)), s.field("Weight"))
	} else if s.transparent || lanes != nil || !first {
		weight = s.splat(s.field("Weight"))
	}
	switch {
	case !first:
		q = s.align(s.loadAll(s.rows(sums, 0, 4)), q, weight)
	case lanes != nil:
		for c := range q {
			q[c] = s.addProduct(q[c], weight, s.row(lanes, kernel.LaneBias+c))
		}
	}
	for c := range q {
		s.store(s.row(sums, c), q[c])
	}
	if s.transparent {
		if !first {
			weight = s.add(weight, s.row(totals, 0))
		}
		s.store(s.row(totals, 0), weight)
	}
}

// align adds a weighted rotation to a sum, negated where it points away from that.
func (m *machine) align(sum, q []value, weight value) []value {
	signed := m.flip(weight, m.signOf(m.dot(sum, q)))
	for c := range sum {
		m.addProduct(sum[c], signed, q[c])
	}
	return sum
}

// addKeys adds shares of two keys to q, whose numbers are in memory or nil.
func (s sampler) addKeys(q, words []value, shares [2]value) {
	for half := range 2 {
		for k, share := range shares {
			for c := 2 * half; c < 2*half+2; c++ {
				word := words[2*k+half]
				if c%2 == 1 {
					word = s.shiftLeft(word, 16)
				}
				number := s.read(word)
				if bias, isBias := q[c].(operand.Mem); isBias {
					q[c] = s.productPlus(number, share, bias)
				} else {
					q[c] = s.addProduct(q[c], share, number)
				}
			}
		}
	}
}

// slerpShares returns how much of each key a slerp takes.
func (s sampler) slerpShares(words []value, series [2][3]value, lanes reg.Register) (shares [2]value) {
	// The keys' dot product is taken from their 16-bit halves, so that it need not wait for the conversions.
	const unit = pack.RotationScale * (1 << 16)
	dot := s.dotShorts([2]value(words), [2]value(words[2:]))
	gap := s.subProduct(s.load(s.number(1)), s.read(dot), s.number(unit*unit))
	for k, terms := range series {
		shares[k] = s.productPlus(s.addProduct(s.load(terms[1]), gap, terms[2]), gap, terms[0])
		if lanes != nil {
			shares[k] = s.mul(shares[k], s.row(lanes, kernel.LaneScale))
		}
	}
	return shares
}
