#include "textflag.h"

// The twin of setAffinesInGo, in the SSE that every amd64 has. It is what lets a crowd move at the speed of a copy.
TEXT ·setAffines(SB), NOSPLIT, $0-56
	MOVQ  to_base+0(FP), DI
	MOVQ  from_base+24(FP), SI
	MOVQ  from_len+32(FP), CX
	XORQ  AX, AX
	XORPS X7, X7

next:
	CMPQ       AX, CX
	JEQ        done
	PREFETCHT0 2048(SI)
	PREFETCHT0 1536(DI)
	MOVUPS     (SI), X0
	MOVUPS     16(SI), X1
	MOVUPS     32(SI), X2
	MOVUPS     48(SI), X3

	// A number times 0 is NaN unless it is finite.
	MOVAPS   X0, X4
	MULPS    X7, X4
	MULPS    X1, X4
	MULPS    X2, X4
	MULPS    X3, X4
	CMPPS    X4, X4, $3
	MOVMSKPS X4, DX
	TESTL    DX, DX
	JNE      done

	MOVAPS   X0, X4
	MOVAPS   X2, X5
	UNPCKLPS X1, X4
	UNPCKLPS X3, X5
	UNPCKHPS X1, X0
	UNPCKHPS X3, X2
	MOVAPS   X4, X6
	MOVLHPS  X5, X4
	MOVHLPS  X6, X5
	MOVLHPS  X2, X0
	MOVUPS   X4, (DI)
	MOVUPS   X5, 16(DI)
	MOVUPS   X0, 32(DI)

	ADDQ $64, SI
	ADDQ $48, DI
	INCQ AX
	JMP  next

done:
	MOVQ AX, ret+48(FP)
	RET
