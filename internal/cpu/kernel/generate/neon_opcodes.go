package main

import "fmt"

// The vector instructions. {0} is the result, and {1} and {2} are the operands in Arm's order.
var (
	fadd    = encoded("fadd", 0x4e20d400)
	fsub    = encoded("fsub", 0x4ea0d400)
	fmul    = encoded("fmul", 0x6e20dc00)
	fdiv    = encoded("fdiv", 0x6e20fc00)
	fmin    = encoded("fmin", 0x4ea0f400)
	fmax    = encoded("fmax", 0x4e20f400)
	fcmgt   = encoded("fcmgt", 0x6ea0e400)
	fcmge   = encoded("fcmge", 0x6e20e400)
	frsqrts = encoded("frsqrts", 0x4ea0fc00)
	mla     = encoded("mla", 0x4ea09400)

	fsqrt    = opcode{"fsqrt v{0}.4s, v{1}.4s", 0x6ea1f800}
	frsqrte  = opcode{"frsqrte v{0}.4s, v{1}.4s", 0x6ea1d800}
	scvtf    = opcode{"scvtf v{0}.4s, v{1}.4s", 0x4e21d800}
	negative = opcode{"cmlt v{0}.4s, v{1}.4s, #0", 0x4ea0a800}
	mvn      = opcode{"mvn v{0}.16b, v{1}.16b", 0x6e205800}

	smull  = opcode{"smull v{0}.4s, v{1}.4h, v{2}.4h", 0x0e60c000}
	smlal  = opcode{"smlal v{0}.4s, v{1}.4h, v{2}.4h", 0x0e608000}
	smull2 = opcode{"smull2 v{0}.4s, v{1}.8h, v{2}.8h", 0x4e60c000}
	smlal2 = opcode{"smlal2 v{0}.4s, v{1}.8h, v{2}.8h", 0x4e608000}

	fmla = spelled("VFMLA", "S4")
	fmls = spelled("VFMLS", "S4")
	addp = spelled("VADDP", "S4")
	and  = spelled("VAND", "B16")
	orr  = spelled("VORR", "B16")
	eor  = spelled("VEOR", "B16")
	bsl  = spelled("VBSL", "B16")

	lookUp    = opcode{text: "VTBL V{2}.B16, [V{1}.B16], V{0}.B16"}
	lookUpTwo = opcode{text: "VTBL V{3}.B16, [V{1}.B16, V{2}.B16], V{0}.B16"}
)

// neonOperations are those that take one instruction for each quarter.
var neonOperations = map[operation]opcode{
	opAdd: fadd, opSub: fsub, opMul: fmul, opDiv: fdiv, opSqrt: fsqrt, opAddProduct: fmla, opSubProduct: fmls,
	opMin: fmin, opMax: fmax, opAnd: and, opOr: orr, opXor: eor, opConvert: scvtf,
	opZipLow: spelled("VZIP1", "S4"), opZipHigh: spelled("VZIP2", "S4"), opZipLowPairs: spelled("VZIP1", "D2"), opZipHighPairs: spelled("VZIP2", "D2"),
}

// byLane has the multiplications that can take one lane of their last operand.
var byLane = map[operation]opcode{opMul: {"fmul", 0x4f809000}, opAddProduct: {"fmla", 0x4f801000}, opSubProduct: {"fmls", 0x4f805000}}

func (o opcode) ofLane(lane int) opcode {
	return opcode{fmt.Sprintf("%s v{0}.4s, v{1}.4s, v{2}.s[%d]", o.text, lane), o.encoding | uint32(lane&1<<21|lane>>1<<11)}
}

func encoded(mnemonic string, encoding uint32) opcode {
	return opcode{mnemonic + " v{0}.4s, v{1}.4s, v{2}.4s", encoding}
}

func spelled(mnemonic, lanes string) opcode {
	return opcode{text: fmt.Sprintf("%s V{2}.%s, V{1}.%[2]s, V{0}.%[2]s", mnemonic, lanes)}
}
