package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// A formula is straight-line arithmetic with more values than there are registers.
// No instruction set spills, so this records the operations first and then assigns registers itself.
type formula struct {
	*machine
	steps  []*scalar
	stores []func()
}

// A scalar is one number of a formula, in every lane. A condition holds where its sign bit is set.
type scalar struct {
	f        *formula
	emit     func(result value, operands []value) // Nil for an input.
	operands []*scalar                            // The last may stay in memory.
	memory   *operand.Mem                         // Where it can be loaded from, if anywhere.
	register value
	inPlace  bool  // It does best in the register of its first operand.
	uses     []int // The steps that are yet to read it.
}

func (f *formula) input(from operand.Mem) *scalar { return &scalar{f: f, memory: &from} }
func (f *formula) literal(x float64) *scalar      { return f.input(f.number(float32(x))) }

// broadcast returns one float of memory in every lane.
func (f *formula) broadcast(from operand.Mem) *scalar {
	return f.step(func(r value, _ []value) { f.compute(opSplat, r, from) })
}

func (f *formula) step(emit func(value, []value), operands ...*scalar) *scalar {
	s := &scalar{f: f, emit: emit, operands: operands}
	f.steps = append(f.steps, s)
	return s
}

// output stores a result once all are worked out, so that it may take the place of an input.
func (f *formula) output(to operand.Mem, s *scalar) {
	f.last(s, func(r value) { f.store(to, r) })
}

func (f *formula) last(s *scalar, use func(register value)) {
	f.stores = append(f.stores, func() { f.step(func(_ value, v []value) { use(v[0]) }, s, s) })
}

// compile writes the instructions. When no register is free, the value that is needed last gives its own up.
func (f *formula) compile(scratch operand.Mem, slots int) {
	for _, store := range f.stores {
		store()
	}
	for i, s := range f.steps {
		for _, o := range s.operands {
			o.uses = append(o.uses, i)
		}
	}
	a := allocator{free: f.registers()}
	for slot := range slots {
		a.slots = append(a.slots, scratch.Offset(slot*f.bytes()))
	}
	for _, s := range f.steps {
		operands := make([]value, len(s.operands))
		for i, o := range s.operands {
			if o.register == nil && i < len(s.operands)-1 {
				a.assign(o, s)
				f.compute(opLoad, o.register, *o.memory)
			}
			operands[i] = o.place()
		}
		if s.inPlace && len(s.operands[0].uses) == 1 {
			a.handOver(s.operands[0], s)
		} else {
			a.assign(s, s)
		}
		s.emit(s.register, operands)
		for _, o := range s.operands {
			o.uses = o.uses[1:]
		}
		a.releaseUnused()
	}
}

func (s *scalar) place() value {
	if s.register != nil {
		return s.register
	}
	return *s.memory
}

type allocator struct {
	free    []value
	live    []*scalar // Those in registers.
	slots   []operand.Mem
	inSlots []*scalar
}

// assign gives a value a register, which is not that of any operand of a step.
func (a *allocator) assign(s, step *scalar) {
	if len(a.free) == 0 {
		candidates := slices.DeleteFunc(slices.Clone(a.live), func(v *scalar) bool { return slices.Contains(step.operands, v) })
		a.spill(slices.MaxFunc(candidates, func(x, y *scalar) int { return x.uses[0] - y.uses[0] }))
	}
	s.register, a.free, a.live = a.free[0], a.free[1:], append(a.live, s)
}

// handOver gives the register of a value that is needed no more to another.
func (a *allocator) handOver(from, to *scalar) {
	a.live[slices.Index(a.live, from)], to.register = to, from.register
}

func (a *allocator) spill(s *scalar) {
	if s.memory == nil {
		s.memory, a.slots, a.inSlots = new(a.slots[0]), a.slots[1:], append(a.inSlots, s)
		s.f.store(*s.memory, s.register)
	}
	a.free, s.register = append(a.free, s.register), nil
	a.live = slices.DeleteFunc(a.live, func(v *scalar) bool { return v == s })
}

func (a *allocator) releaseUnused() {
	a.live = slices.DeleteFunc(a.live, func(s *scalar) bool {
		if len(s.uses) == 0 {
			a.free = append(a.free, s.register)
		}
		return len(s.uses) == 0
	})
	a.inSlots = slices.DeleteFunc(a.inSlots, func(s *scalar) bool {
		if len(s.uses) == 0 {
			a.slots = append([]operand.Mem{*s.memory}, a.slots...)
		}
		return len(s.uses) == 0
	})
}

func (s *scalar) apply(op operation, others ...*scalar) *scalar {
	return s.f.step(func(r value, v []value) { s.f.compute(op, r, v...) }, append([]*scalar{s}, others...)...)
}

func (s *scalar) add(t *scalar) *scalar     { return s.apply(opAdd, t) }
func (s *scalar) sub(t *scalar) *scalar     { return s.apply(opSub, t) }
func (s *scalar) mul(t *scalar) *scalar     { return s.apply(opMul, t) }
func (s *scalar) div(t *scalar) *scalar     { return s.apply(opDiv, t) }
func (s *scalar) atMost(t *scalar) *scalar  { return s.apply(opAtMost, t) } // It is t if either is NaN.
func (s *scalar) atLeast(t *scalar) *scalar { return s.apply(opAtLeast, t) }
func (s *scalar) and(t *scalar) *scalar     { return s.apply(opAnd, t) }
func (s *scalar) or(t *scalar) *scalar      { return s.apply(opOr, t) }
func (s *scalar) times(k float64) *scalar   { return s.mul(s.f.literal(k)) }
func (s *scalar) abs() *scalar              { return s.and(s.f.input(s.f.bits(1<<31 - 1))) }
func (s *scalar) neg() *scalar              { return s.apply(opXor, s.f.input(s.f.bits(1<<31))) }
func (s *scalar) inverse() *scalar          { return s.f.literal(1).div(s) }

// withSign negates s where sign is negative.
func (s *scalar) withSign(sign *scalar) *scalar {
	return s.apply(opXor, sign.and(s.f.input(s.f.bits(1<<31))))
}

func (s *scalar) sqrt() *scalar { return s.apply(opSqrt) }

// plusProduct returns s + a × b, and lessProduct s - a × b.
func (s *scalar) plusProduct(a, b *scalar) *scalar { return s.fused(opAddProduct, a, b) }
func (s *scalar) lessProduct(a, b *scalar) *scalar { return s.fused(opSubProduct, a, b) }

func (s *scalar) fused(op operation, a, b *scalar) *scalar {
	sum := s.f.step(func(r value, v []value) {
		if v[0] != r {
			s.f.compute(opCopy, r, v[0])
		}
		s.f.compute(op, r, v[1], v[2])
	}, s, a, b)
	sum.inPlace = true
	return sum
}

// notAbove is the condition !(s > t), which also holds for NaN. It is not for AVX-512.
func (s *scalar) notAbove(t *scalar) *scalar { return s.apply(opNotAbove, t) }

// choose returns then where the condition s holds, and otherwise elsewhere.
func (s *scalar) choose(then, otherwise *scalar) *scalar { return s.apply(opChoose, otherwise, then) }

// polynomial returns the sum of each coefficient times a power of s, from the power 0 up.
// It pairs the terms by Estrin's scheme, which waits for fewer steps than Horner's.
func (s *scalar) polynomial(coefficients ...float64) *scalar {
	var terms []*scalar
	for _, c := range coefficients {
		terms = append(terms, s.f.literal(c))
	}
	for power := s; len(terms) > 1; {
		var sums []*scalar
		for pair := range slices.Chunk(terms, 2) {
			sum := pair[0]
			if len(pair) == 2 {
				sum = sum.plusProduct(power, pair[1])
			}
			sums = append(sums, sum)
		}
		if terms = sums; len(terms) > 1 {
			power = power.mul(power)
		}
	}
	return terms[0]
}

// atan2 is within 2e-7, by formula 4.4.49 of Abramowitz and Stegun.
func atan2(y, x *scalar) *scalar {
	f, across, along := y.f, y.abs(), x.abs()
	t := across.atMost(along).div(across.atLeast(along).atLeast(f.literal(1e-30)))
	angle := t.mul(t.mul(t).polynomial(1, -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393, -0.0752896400, 0.0429096138, -0.0161657367, 0.0028662257))
	angle = along.sub(across).choose(f.literal(math.Pi/2).sub(angle), angle)
	return x.choose(f.literal(math.Pi).sub(angle), angle).withSign(y)
}

// sincos takes an angle of at most a quarter turn either way, for which Taylor's series is within 1e-7.
func sincos(angle *scalar) (sin, cos *scalar) {
	square := angle.mul(angle)
	return angle.mul(square.polynomial(1, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800)),
		square.polynomial(1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800, 1.0/479001600)
}
