package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// A neon writes vector instructions for arm64. A vector of 8 lanes is two registers, which
// load and store as one. So data lies as it does for AVX2, and every chain of steps has a twin to overlap with.
type neon struct {
	*arm64
	count int // Of quarters in a vector.
}

// A neonVector has a register for each quarter, or one for all if they are the same.
type neonVector struct {
	quarters []quarter
	block    int          // In which it was made.
	constant *operand.Mem // Where it came from, while it is still a pattern.
}

// A quarter is a register or, since multiplications can read that directly, one of its lanes four times.
type quarter struct {
	*register
	lane int
}

const allLanes = -1

func (*neonVector) Asm() string { return "a NEON vector" }

func (v *neonVector) quarter(index int) *quarter { return &v.quarters[index%len(v.quarters)] }

func (n neon) narrow() instructions { return neon{n.arm64, 1} }
func (n neon) vector() value        { return new(neonVector) }

// registers leaves two for an operand that comes from memory, and two for the steps within an operation.
func (n neon) registers() []value {
	return mapped(make([]value, (32-4)/n.count), func(value) value { return n.vector() })
}

func (n neon) of(registers ...*register) *neonVector {
	v := &neonVector{block: n.block}
	for _, r := range registers {
		v.quarters = append(v.quarters, quarter{r, allLanes})
	}
	return v
}

// run runs an instruction into a new register.
func (n neon) run(op opcode, operands ...*register) *register {
	return n.change(&register{vector: true}, op, operands...)
}

func (n neon) change(r *register, op opcode, operands ...*register) *register {
	n.emit(op, append([]*register{r}, operands...)...)
	return r
}

// whole returns a register that has a quarter.
func (n neon) whole(v *neonVector, index int) *register {
	q := v.quarter(index)
	if q.lane == allLanes {
		return q.register
	}
	r := n.run(opcode{text: fmt.Sprintf("VDUP V{1}.S[%d], V{0}.S4", q.lane)}, q.register)
	if v.block == n.block {
		*q = quarter{r, allLanes}
	}
	return r
}

func (n neon) loadQuarter(from operand.Mem) *register {
	r := &register{vector: true}
	n.access("FMOVQ %s, F{0}", 16, from, r)
	return r
}

// accessPair loads or stores two registers. The instruction has %s for the place.
func (n neon) accessPair(instruction string, place operand.Mem, low, high *register) {
	base, offset := n.address(place, func(offset int) bool { return offset%16 == 0 && offset < 1024 })
	n.emitText(fmt.Sprintf(instruction, fmt.Sprintf("%d(R{2})", offset)), low, high, base)
}

const loadPair, storePair = "FLDPQ %s, (F{0}, F{1})", "FSTPQ (F{0}, F{1}), %s"

// held returns a value in registers.
func (n neon) held(v value) *neonVector {
	from, inMemory := v.(operand.Mem)
	switch {
	case !inMemory:
		return v.(*neonVector)
	case from.Base == n.table:
		pattern := n.of(n.loadQuarter(from))
		pattern.constant = &from
		return pattern
	case n.count == 1:
		return n.of(n.loadQuarter(from))
	}
	low, high := &register{vector: true}, &register{vector: true}
	n.accessPair(loadPair, from, low, high)
	return n.of(low, high)
}

// operands returns some values in registers, and how many quarters of theirs differ.
func (n neon) operands(values ...value) (held []*neonVector, distinct int) {
	for _, v := range values {
		if from, inMemory := v.(operand.Mem); inMemory && from.Base == n.table {
			if n.latest == nil || n.latest.block != n.block || *n.latest.constant != from {
				n.latest = n.held(from)
			}
			v = n.latest
		}
		held = append(held, n.held(v))
		distinct = max(distinct, len(held[len(held)-1].quarters))
	}
	return held, distinct
}

// byQuarter returns the vector of what f makes of each quarter of some values.
func (n neon) byQuarter(f func(r []*register) *register, values ...value) *neonVector {
	held, distinct := n.operands(values...)
	results := make([]*register, distinct)
	for q := range results {
		var registers []*register
		for _, v := range held {
			registers = append(registers, n.whole(v, q))
		}
		results[q] = f(registers)
	}
	return n.of(results...)
}

func (n neon) compute(op operation, result value, v ...value) {
	to := result.(*neonVector)
	if op == opAddProduct || op == opSubProduct || result == v[0] {
		n.arithmetic(op, to, v)
	} else {
		*to = *n.newVector(op, v)
	}
}

func (n neon) newVector(op operation, v []value) *neonVector {
	from, inMemory := v[0].(operand.Mem)
	each := func(f func(r []*register) *register) *neonVector { return n.byQuarter(f, v...) }
	switch op {
	case opLoad, opCopy:
		if inMemory {
			return n.held(from)
		}
		return each(func(r []*register) *register { return n.run(copyVector, r[0]) })
	case opSplat:
		r := &register{vector: true}
		n.access("FMOVS %s, F{0}", 4, from, r)
		return &neonVector{quarters: []quarter{{r, 0}}, block: n.block}
	case opSplatQuarter:
		return n.of(n.loadQuarter(from))
	case opJoin:
		return n.of(n.loadQuarter(from), n.loadQuarter(v[1].(operand.Mem)))
	case opOverRoot: // The estimate has 8 bits, which a step of Newton's method doubles.
		return each(func(r []*register) *register {
			k := n.run(frsqrte, r[0])
			return n.run(fmul, k, n.run(frsqrts, r[0], n.run(fmul, k, k)))
		})
	case opAtMost:
		return each(func(r []*register) *register { return n.change(n.run(fcmgt, r[1], r[0]), bsl, r[0], r[1]) })
	case opAtLeast:
		return each(func(r []*register) *register { return n.change(n.run(fcmgt, r[0], r[1]), bsl, r[0], r[1]) })
	case opNotAbove:
		return each(func(r []*register) *register { return n.run(mvn, n.run(fcmgt, r[0], r[1])) })
	case opChoose:
		return each(func(r []*register) *register { return n.change(n.run(negative, r[0]), bsl, r[2], r[1]) })
	case opShiftLeft, opShiftRight:
		mnemonic := map[operation]string{opShiftLeft: "VSHL", opShiftRight: "VUSHR"}[op]
		shift := opcode{text: fmt.Sprintf("%s $%d, V{1}.S4, V{0}.S4", mnemonic, v[1])}
		return n.byQuarter(func(r []*register) *register { return n.run(shift, r[0]) }, v[0])
	}
	result := n.of()
	n.arithmetic(op, result, v)
	return result
}

// arithmetic runs one of neonOperations into the result's registers, or into new ones if it has none.
func (n neon) arithmetic(op operation, result *neonVector, values []value) {
	v, distinct := n.operands(values...)
	n.own(result, distinct)
	lanewise, takesLane := byLane[op]
	if takesLane && v[0].quarter(0).lane != allLanes {
		slices.Reverse(v)
	}
	for q, to := range result.quarters {
		switch last := v[len(v)-1]; {
		case takesLane && last.quarter(q).lane != allLanes && last != v[0]:
			n.change(to.register, lanewise.ofLane(last.quarter(q).lane), n.whole(v[0], q), last.quarter(q).register)
		case len(v) == 2:
			n.change(to.register, neonOperations[op], n.whole(v[0], q), n.whole(v[1], q))
		default:
			n.change(to.register, neonOperations[op], n.whole(v[0], q))
		}
	}
}

// own readies a vector to be changed in place: it gives it whole registers, and at least some number of them.
func (n neon) own(v *neonVector, count int) {
	before := slices.Clone(v.quarters)
	for q := range max(count, len(before)) {
		switch {
		case q < len(before):
			v.quarters[q] = quarter{n.whole(v, q), allLanes}
		case len(before) == 0:
			v.quarters = append(v.quarters, quarter{&register{vector: true}, allLanes})
		case v.constant != nil:
			v.quarters = append(v.quarters, quarter{n.loadQuarter(*v.constant), allLanes})
		default:
			v.quarters = append(v.quarters, quarter{n.run(copyVector, v.quarters[0].register), allLanes})
		}
	}
	if v.constant = nil; v.block != n.block && !slices.Equal(v.quarters, before) {
		panic(n.name + " moves a vector to other registers within a branch or a loop")
	}
}

func (n neon) productPlus(a, b, c value) value {
	sum := n.newVector(opLoad, []value{c})
	n.compute(opAddProduct, sum, a, b)
	return sum
}

func (n neon) dotShorts(a, b [2]value) value {
	return n.byQuarter(func(r []*register) *register {
		low, high := n.run(smull, r[0], r[1]), n.run(smull2, r[0], r[1])
		return n.run(addp, n.change(low, smlal, r[2], r[3]), n.change(high, smlal2, r[2], r[3]))
	}, a[0], b[0], a[1], b[1])
}

// The bytes of a lane are numbered its own number times byteStride, plus firstBytes.
const byteStride, firstBytes = 0x04040404, 0x03020100

func (n neon) shuffle(v value, order [4]int) value {
	if lane := order[0]; order == [4]int{lane, lane, lane, lane} {
		spread := n.byQuarter(func(r []*register) *register { return r[0] }, v)
		for q := range spread.quarters {
			spread.quarters[q].lane = lane
		}
		return spread
	}
	var bytes [4]uint32
	for i, lane := range order {
		bytes[i] = uint32(lane)*byteStride + firstBytes
	}
	return n.byQuarter(func(r []*register) *register { return n.run(lookUp, r...) }, v, n.pattern(bytes))
}

func (n neon) permuter(order value) func(operand.Mem) value {
	bytes := n.byQuarter(func(r []*register) *register {
		return n.change(n.loadQuarter(n.pattern([4]uint32{firstBytes, firstBytes, firstBytes, firstBytes})), mla, r...)
	}, order, n.pattern([4]uint32{byteStride, byteStride, byteStride, byteStride}))
	// A table's registers must be neighbours.
	low, high := &register{vector: true, fixed: true, number: 30}, &register{vector: true, fixed: true, number: 31}
	return func(from operand.Mem) value {
		n.accessPair(loadPair, from, low, high)
		return n.byQuarter(func(r []*register) *register { return n.run(lookUpTwo, low, high, r[0]) }, bytes)
	}
}

// transposeQuarters takes no instruction, and its results share the registers of what it is given.
func (n neon) transposeQuarters(v []value) (results []value) {
	held, _ := n.operands(v...)
	for q := range n.count {
		results = append(results, n.of(n.whole(held[0], q), n.whole(held[1], q)))
	}
	return results
}

func (n neon) storeAligned(to, v value) { n.store(to, v) }

func (n neon) store(to, v value) {
	if n.count == 1 {
		n.storeQuarter(to.(operand.Mem), v, 0)
		return
	}
	held := n.held(v)
	n.accessPair(storePair, to.(operand.Mem), n.whole(held, 0), n.whole(held, 1))
}

func (n neon) storeQuarter(to operand.Mem, v value, quarter int) {
	n.access("FMOVQ F{0}, %s", 16, to, n.whole(n.held(v), quarter))
}

// bitsOf returns an integer with a bit for each lane of some masks, which are all ones or none.
func (n neon) bitsOf(masks ...*neonVector) *register {
	var all *register
	for q := range n.count * len(masks) {
		bit := uint32(1) << (4 * q)
		bits := n.run(and, n.whole(masks[q/n.count], q%n.count), n.loadQuarter(n.pattern([4]uint32{bit, 2 * bit, 4 * bit, 8 * bit})))
		if all != nil {
			bits = n.run(orr, all, bits)
		}
		all = bits
	}
	return n.change(new(register), opcode{text: "VMOV V{1}.S[0], R{0}"}, n.run(opcode{text: "VADDV V{1}.S4, V{0}"}, all))
}

func (n neon) orSigns(word operand.Mem, v value) {
	signs, before := n.bitsOf(n.byQuarter(func(r []*register) *register { return n.run(negative, r...) }, v)), new(register)
	n.access("MOVWU %s, R{0}", 4, word, before)
	n.emitText("ORR R{1}, R{0}", signs, before)
	n.access("MOVW R{0}, %s", 4, word, signs)
}

func (n neon) storeAtMost(word operand.Mem, lanes []value, limit value) {
	var masks []*neonVector
	for _, v := range lanes {
		masks = append(masks, n.byQuarter(func(r []*register) *register { return n.run(fcmge, r...) }, limit, v))
	}
	n.access("MOVW R{0}, %s", 4, word, n.bitsOf(masks...))
}
