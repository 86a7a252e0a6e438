package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A value is a vector, in a register or in memory.
type value = operand.Op

// An operation works on vectors. Its operands are a, b and c, and the last may be in memory.
type operation int

const (
	opLoad         operation = iota // a, from anywhere.
	opCopy                          // a, from a register.
	opSplat                         // The float at a, in every lane.
	opSplatQuarter                  // The four floats at a, in every quarter.
	opJoin                          // The four floats at a, and then those at b.

	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opOverRoot   // 1 over the square root, to 11 bits or more.
	opAddProduct // The result's register, plus a × b with one rounding.
	opSubProduct // Likewise, less.

	opMin // With a NaN, these two give either operand.
	opMax
	opAtMost // These two give b.
	opAtLeast
	opNotAbove // All ones where !(a > b). AVX-512 lacks it.
	opChoose   // c where the sign bit of a is set, and b elsewhere.

	opAnd
	opOr
	opXor
	opShiftLeft // By the constant b.
	opShiftRight
	opConvert // From signed integers.

	// These interleave half of each quarter of a with that of b, by ones or by twos.
	opZipLow
	opZipHigh
	opZipLowPairs
	opZipHighPairs
)

// An integerOperation changes a 64-bit register by a constant, a register or memory.
type integerOperation int

const (
	intLoad integerOperation = iota
	intLoad32
	intAdd
	intOr
	intXor
	intShiftLeft
	intShiftRight
)

// instructions are all that the kernels need of an instruction set at one width. Places in memory
// and integer registers are avo's on every set, and registers are allocated when a kernel is whole.
type instructions interface {
	// kernel writes a function whose one argument is a pointer to its job.
	kernel(name string, body func(job reg.Register))
	// narrow returns the same set with vectors of one quarter.
	narrow() instructions

	label(name string)
	jump(label string)
	jumpIfZero(r reg.Register, label string)
	jumpUnless(number operand.Mem, is int, label string)
	// countDown takes step from count, and jumps unless that leaves 0.
	countDown(count reg.Register, step int, label string)

	integer() reg.Register
	update(op integerOperation, r reg.Register, by operand.Op)
	setMultiple(r reg.Register, of operand.Op, factor operand.Constant)
	prefetch(line operand.Mem)

	vector() value
	// registers returns as many vectors as a formula may hold at once.
	registers() []value
	// pattern returns the place of a vector that has the same words in each quarter.
	pattern(words [4]uint32) operand.Mem
	compute(op operation, result value, operands ...value)
	// productPlus returns a × b + c, and may overwrite a.
	productPlus(a, b, c value) value
	// dotShorts returns each lane's dot product of four 16-bit integers with four others, two to a word.
	dotShorts(a, b [2]value) value

	// shuffle fills each quarter with its own numbers, in some order.
	shuffle(v value, order [4]int) value
	// permuter returns a function that loads a vector, and gives each lane the one that order names.
	permuter(order value) func(operand.Mem) value
	// transposeQuarters returns vectors of which the nth holds the nth quarter of each one given.
	transposeQuarters(v []value) []value

	store(to, v value)
	storeAligned(to, v value)
	storeQuarter(to operand.Mem, v value, quarter int)
	// orSigns sets a bit of a word for each lane whose sign bit is set. AVX-512 lacks it.
	orSigns(word operand.Mem, v value)
	// storeAtMost stores a word with a bit for each of 16 lanes that is no more than limit.
	storeAtMost(word operand.Mem, lanes []value, limit value)
}
