package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An avx writes AVX2 or AVX-512 through avo. It is the number of lanes.
type avx int

const (
	avx2   avx = 8
	avx512 avx = 16
)

func (avx) kernel(name string, body func(job reg.Register)) {
	build.TEXT(name, build.NOSPLIT, "func(job *byte)")
	body(build.Load(build.Param("job"), build.GP64()))
	build.VZEROUPPER()
	build.RET()
}

func (avx) narrow() instructions { return avx(4) }

func (avx) label(name string) { build.Label(name) }
func (avx) jump(label string) { build.JMP(operand.LabelRef(label)) }

func (avx) jumpIfZero(r reg.Register, label string) {
	build.TESTQ(r, r)
	build.JZ(operand.LabelRef(label))
}

func (avx) jumpUnless(number operand.Mem, is int, label string) {
	build.CMPL(number, operand.U8(is))
	build.JNE(operand.LabelRef(label))
}

func (avx) countDown(count reg.Register, step int, label string) {
	build.SUBQ(operand.U8(step), count)
	build.JNZ(operand.LabelRef(label))
}

func (avx) integer() reg.Register     { return build.GP64() }
func (avx) prefetch(line operand.Mem) { build.PREFETCHT0(line) }

func (avx) update(op integerOperation, r reg.Register, by operand.Op) {
	switch op {
	case intLoad:
		build.MOVQ(by, r)
	case intLoad32:
		build.MOVL(by, r.(reg.GP).As32())
	case intAdd:
		build.ADDQ(by, r)
	case intOr:
		build.ORQ(by, r)
	case intXor:
		build.XORQ(by, r)
	case intShiftLeft:
		build.SHLQ(by, r)
	case intShiftRight:
		build.SHRQ(by, r)
	}
}

func (avx) setMultiple(r reg.Register, of operand.Op, factor operand.Constant) {
	build.IMUL3Q(factor, of, r)
}

func (x avx) vector() value {
	switch x {
	case avx512:
		return build.ZMM()
	case avx2:
		return build.YMM()
	}
	return build.XMM()
}

func (x avx) registers() (all []value) {
	for _, r := range reg.Vector.Registers() {
		if avx(r.Size()) == 4*x && avx(r.PhysicalIndex()) < 2*x {
			all = append(all, r)
		}
	}
	return all
}

var avxConstants = map[[16]uint32]operand.Mem{}

// constant returns the place of a vector.
func (avx) constant(words [16]uint32) operand.Mem {
	if _, made := avxConstants[words]; !made {
		avxConstants[words] = build.GLOBL(fmt.Sprint("constant", len(avxConstants)), build.RODATA|build.NOPTR)
		for i := range 8 {
			build.DATA(8*i, operand.U64(uint64(words[2*i])|uint64(words[2*i+1])<<32))
		}
	}
	return avxConstants[words]
}

func (x avx) pattern(words [4]uint32) operand.Mem {
	return x.constant([16]uint32(slices.Repeat(words[:], 4)))
}

// avxOperations are those that take one instruction, which has their operands backwards.
var avxOperations = map[operation]func(...operand.Op){
	opLoad: build.VMOVUPS, opCopy: build.VMOVAPS, opSplat: build.VBROADCASTSS, opSplatQuarter: build.VBROADCASTF32X4,
	opAdd: build.VADDPS, opSub: build.VSUBPS, opMul: build.VMULPS, opDiv: build.VDIVPS, opSqrt: build.VSQRTPS, opOverRoot: build.VRSQRT14PS,
	opAddProduct: build.VFMADD231PS, opSubProduct: build.VFNMADD231PS,
	opMin: build.VMINPS, opMax: build.VMAXPS, opAtMost: build.VMINPS, opAtLeast: build.VMAXPS,
	opAnd: build.VANDPS, opOr: build.VORPS, opXor: build.VXORPS, opShiftLeft: build.VPSLLD, opShiftRight: build.VPSRLD, opConvert: build.VCVTDQ2PS,
	opZipLow: build.VUNPCKLPS, opZipHigh: build.VUNPCKHPS, opZipLowPairs: build.VUNPCKLPD, opZipHighPairs: build.VUNPCKHPD,
}

func (x avx) compute(op operation, result value, v ...value) {
	const notGreater = operand.U8(0x1a)
	switch {
	case op == opJoin:
		build.VMOVUPS(v[0], result.(reg.Vec).AsX())
		build.VINSERTF128(operand.U8(1), v[1], result, result)
	case op == opNotAbove:
		build.VCMPPS(notGreater, v[1], v[0], result)
	case op == opChoose && x == avx512:
		build.VPMOVD2M(v[0], reg.K1)
		build.VBLENDMPS(v[2], v[1], reg.K1, result)
	case op == opChoose:
		build.VBLENDVPS(v[0], v[2], v[1], result)
	case op == opSplatQuarter && x == avx2:
		build.VBROADCASTF128(v[0], result)
	case op == opOverRoot && x == avx2:
		build.VRSQRTPS(v[0], result)
	default:
		backwards := append([]value{result}, v...)
		slices.Reverse(backwards)
		avxOperations[op](backwards...)
	}
}

// run runs an instruction into a new register.
func (x avx) run(instruction func(...operand.Op), operands ...operand.Op) value {
	result := x.vector()
	instruction(append(operands, result)...)
	return result
}

// times and addTimes are for AVX-512, which can broadcast a float within an instruction.
func (x avx) times(v value, scalar operand.Mem) value { return x.run(build.VMULPS_BCST, scalar, v) }

func (avx) addTimes(sum, v value, scalar operand.Mem) value {
	build.VFMADD231PS_BCST(scalar, v, sum)
	return sum
}

func (avx) productPlus(a, b, c value) value {
	build.VFMADD213PS(c, b, a)
	return a
}

func (x avx) dotShorts(a, b [2]value) value {
	return x.run(build.VPADDD, x.run(build.VPMADDWD, a[0], b[0]), x.run(build.VPMADDWD, a[1], b[1]))
}

func (x avx) shuffle(v value, order [4]int) value {
	return x.run(build.VSHUFPS, operand.U8(order[0]|order[1]<<2|order[2]<<4|order[3]<<6), v, v)
}

func (x avx) permuter(order value) func(operand.Mem) value {
	return func(from operand.Mem) value { return x.run(build.VPERMD, from, order) }
}

func (x avx) transposeQuarters(v []value) []value {
	if x == avx2 {
		// An insert is never slower than a permutation, and on Zen 1 takes a quarter of the operations.
		lows := func(ops ...value) { build.VINSERTF128(operand.U8(1), ops[0].(reg.Vec).AsX(), ops[1], ops[2]) }
		highs := func(ops ...value) { build.VPERM2F128(operand.U8(0x31), ops[0], ops[1], ops[2]) }
		return []value{x.run(lows, v[1], v[0]), x.run(highs, v[1], v[0])}
	}
	even := func(a, b value) value { return x.run(build.VSHUFF32X4, operand.U8(0x88), b, a) }
	odd := func(a, b value) value { return x.run(build.VSHUFF32X4, operand.U8(0xdd), b, a) }
	a, b, c, d := even(v[0], v[1]), odd(v[0], v[1]), even(v[2], v[3]), odd(v[2], v[3])
	first, third := even(a, c), odd(a, c)
	return []value{first, even(b, d), third, odd(b, d)}
}

func (avx) store(to, v value)        { build.VMOVUPS(v, to) }
func (avx) storeAligned(to, v value) { build.VMOVAPS(v, to) }

func (x avx) storeQuarter(to operand.Mem, v value, quarter int) {
	switch {
	case quarter == 0:
		build.VMOVUPS(v.(reg.Vec).AsX(), to)
	case x == avx512:
		build.VEXTRACTF32X4(operand.U8(quarter), v, to)
	default:
		build.VEXTRACTF128(operand.U8(quarter), v, to)
	}
}

// storeTriples is [machine.storeTriples] for AVX-512, which can pick from two vectors at once.
func (x avx) storeTriples(output reg.Register, a, b value) {
	var order [2][16]uint32
	for i := range 24 {
		order[i/16][i%16] = uint32(i%6/3*16 + i/6*4 + i%3)
	}
	for i, sources := range order {
		picked := x.run(build.VMOVUPS, x.constant(sources))
		build.VPERMI2PS(b, a, picked)
		x.store(operand.Mem{Base: output, Disp: 64 * i}, []value{picked, picked.(reg.Vec).AsY()}[i])
	}
}

func (avx) orSigns(word operand.Mem, v value) {
	signs := build.GP32()
	build.VMOVMSKPS(v, signs)
	build.ORL(signs, word)
}

func (x avx) storeAtMost(word operand.Mem, lanes []value, limit value) {
	const lessOrEqual = operand.U8(2)
	within := build.GP32()
	if x == avx512 {
		mask := build.K()
		build.VCMPPS(lessOrEqual, limit, lanes[0], mask)
		build.KMOVW(mask, within)
	} else {
		upper := build.GP32()
		build.VMOVMSKPS(x.run(build.VCMPPS, lessOrEqual, limit, lanes[0]), within)
		build.VMOVMSKPS(x.run(build.VCMPPS, lessOrEqual, limit, lanes[1]), upper)
		build.SHLL(operand.U8(x), upper)
		build.ORL(upper, within)
	}
	build.MOVL(within, word)
}
