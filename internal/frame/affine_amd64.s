#include "textflag.h"

// ROWS turns the columns X0 to X3 of a matrix into its first three rows: X4, X5 and X0.
#define ROWS \
	MOVAPS   X0, X4; \
	MOVAPS   X2, X5; \
	UNPCKLPS X1, X4; \
	UNPCKLPS X3, X5; \
	UNPCKHPS X1, X0; \
	UNPCKHPS X3, X2; \
	MOVAPS   X4, X6; \
	MOVLHPS  X5, X4; \
	MOVHLPS  X6, X5; \
	MOVLHPS  X2, X0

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

	ROWS
	MOVUPS X4, (DI)
	MOVUPS X5, 16(DI)
	MOVUPS X0, 32(DI)

	ADDQ $64, SI
	ADDQ $48, DI
	INCQ AX
	JMP  next

done:
	MOVQ AX, ret+48(FP)
	RET

// The twin of changingInGo. A crowd's placements and matrices mostly lie in order, so it asks for what follows each.
TEXT ·changing(SB), NOSPLIT, $0-32
	MOVQ moves_base+0(FP), BX
	MOVQ moves_len+8(FP), R8
	XORQ AX, AX
	XORQ CX, CX

next:
	CMPQ       CX, R8
	JEQ        done
	MOVQ       (BX), DI
	MOVQ       8(BX), SI
	PREFETCHT0 4096(SI)
	PREFETCHT0 3072(DI)
	MOVUPS     (SI), X0
	MOVUPS     16(SI), X1
	MOVUPS     32(SI), X2
	MOVUPS     48(SI), X3
	ROWS
	MOVUPS     (DI), X1
	MOVUPS     16(DI), X2
	MOVUPS     32(DI), X3
	CMPPS      X1, X4, $4
	CMPPS      X2, X5, $4
	CMPPS      X3, X0, $4
	ORPS       X4, X0
	ORPS       X5, X0
	MOVMSKPS   X0, DX

	// Adding 15 carries into the fifth bit if any of the four is set.
	ADDL $15, DX
	SHRL $4, DX
	SHLQ CX, DX
	ORQ  DX, AX

	ADDQ $16, BX
	INCQ CX
	JMP  next

done:
	MOVQ AX, ret+24(FP)
	RET

// SPREAD stores each number of a plane four times over.
#define SPREAD(plane) \
	MOVUPS (16*plane)(BX), X0;    \
	PSHUFD $0x00, X0, X1;         \
	PSHUFD $0x55, X0, X2;         \
	PSHUFD $0xaa, X0, X3;         \
	PSHUFD $0xff, X0, X0;         \
	MOVUPS X1, (64*plane)(SP);    \
	MOVUPS X2, (64*plane+16)(SP); \
	MOVUPS X3, (64*plane+32)(SP); \
	MOVUPS X0, (64*plane+48)(SP)

// ROW takes one row of four placements. It adds the squares of their first three numbers to X11, and puts the fourth in last.
#define ROW(row, last) \
	MOVUPS  (16*row)(SI), X0;     \
	MOVUPS  (16*row+48)(SI), X1;  \
	MOVUPS  (16*row+96)(SI), X2;  \
	MOVUPS  (16*row+144)(SI), X3; \
	ROWS;                         \
	MOVUPS  (16*row)(SI), last;   \
	UNPCKHPS X1, last;            \
	SHUFPS  $0xee, X2, last;      \
	MULPS   X4, X4;               \
	MULPS   X5, X5;               \
	MULPS   X0, X0;               \
	ADDPS   X5, X4;               \
	ADDPS   X0, X4;               \
	ADDPS   X4, X11

// SIGN collects in X7 the signs of the distances from a plane, for points in X8 to X10 that reach as far as X11.
#define SIGN(plane) \
	MOVUPS (64*plane)(SP), X0;    \
	MOVUPS (64*plane+16)(SP), X1; \
	MOVUPS (64*plane+32)(SP), X2; \
	MOVUPS (64*plane+48)(SP), X3; \
	MULPS  X8, X0;                \
	MULPS  X9, X1;                \
	MULPS  X10, X2;               \
	ADDPS  X11, X3;               \
	ADDPS  X1, X0;                \
	ADDPS  X3, X2;                \
	ADDPS  X2, X0;                \
	ORPS   X0, X7

// The twin of outsideInGo, with four placements in lanes.
TEXT ·outside(SB), NOSPLIT, $384-64
	MOVQ planes+0(FP), BX
	MOVQ placements_base+8(FP), SI
	MOVQ placements_len+16(FP), R8
	MOVQ radii_base+32(FP), DI
	SPREAD(0)
	SPREAD(1)
	SPREAD(2)
	SPREAD(3)
	SPREAD(4)
	SPREAD(5)
	MOVSS  $1.5, X12
	MOVSS  $1e18, X13 // unbounded
	SHUFPS $0, X12, X12
	SHUFPS $0, X13, X13
	XORQ   AX, AX
	XORQ   CX, CX

next:
	CMPQ       CX, R8
	JEQ        done
	PREFETCHT0 3072(SI)
	PREFETCHT0 3136(SI)
	PREFETCHT0 3200(SI)
	XORPS      X11, X11
	ROW(0, X8)
	ROW(1, X9)
	ROW(2, X10)
	SQRTPS     X11, X0
	MOVUPS     (DI)(CX*4), X11
	MULPS      X12, X11
	MULPS      X0, X11

	XORPS    X7, X7
	SIGN(0)
	SIGN(1)
	SIGN(2)
	SIGN(3)
	SIGN(4)
	SIGN(5)
	CMPPS    X13, X11, $1
	ANDPS    X11, X7
	MOVMSKPS X7, DX
	SHLQ     CX, DX
	ORQ      DX, AX

	ADDQ $192, SI
	ADDQ $4, CX
	JMP  next

done:
	MOVQ AX, ret+56(FP)
	RET
