#include "textflag.h"

// WEIGH adds to X7 the sums in four 32-bit lanes, each times its weight in the output.
#define WEIGH(sums, at) \
	CVTPL2PS sums, sums \
	MOVUPS   at(DX), X5 \
	MULPS    X5, sums   \
	ADDPS    sums, X7

// WEIGH8 does that for eight 16-bit lanes, once the offset in X6 is taken off and the negative ones are dropped.
#define WEIGH8(sums, low, high) \
	PSUBUSW   X6, sums \
	MOVO      sums, X4 \
	PUNPCKLWL X8, sums \
	PUNPCKHWL X8, X4   \
	WEIGH(sums, low)   \
	WEIGH(X4, high)

// func weighRows(weights, output Network, rows []uint16) (sum float32, fits bool)
TEXT ·weighRows(SB), NOSPLIT, $0-61
	MOVQ weights_base+0(FP), SI
	MOVQ weights_len+8(FP), R8
	MOVQ output_base+16(FP), DX
	MOVQ rows_base+32(FP), DI
	MOVQ rows_len+40(FP), CX
	ANDQ $-32, R8
	MOVB $0, fits+60(FP)

	// Each weight is stored plus 128.
	MOVQ    CX, AX
	SHLQ    $7, AX
	MOVQ    AX, X6
	PSHUFLW $0, X6, X6
	PSHUFD  $0, X6, X6

	// X0 to X3 hold the 32 sums.
	PXOR  X0, X0
	PXOR  X1, X1
	PXOR  X2, X2
	PXOR  X3, X3
	PXOR  X7, X7
	PXOR  X8, X8
	TESTQ CX, CX
	JZ    weigh

row:
	MOVWQZX   (DI), AX
	SHLQ      $5, AX
	CMPQ      AX, R8
	JAE       done
	MOVOU     (SI)(AX*1), X4
	MOVOU     16(SI)(AX*1), X9
	MOVO      X4, X5
	MOVO      X9, X10
	PUNPCKLBW X8, X4
	PUNPCKHBW X8, X5
	PUNPCKLBW X8, X9
	PUNPCKHBW X8, X10
	PADDW     X4, X0
	PADDW     X5, X1
	PADDW     X9, X2
	PADDW     X10, X3
	ADDQ      $2, DI
	DECQ      CX
	JNZ       row

weigh:
	WEIGH8(X0, 0, 16)
	WEIGH8(X1, 32, 48)
	WEIGH8(X2, 64, 80)
	WEIGH8(X3, 96, 112)
	PSHUFD $0x4E, X7, X5
	ADDPS  X5, X7
	PSHUFD $0xB1, X7, X5
	ADDSS  X5, X7
	MOVB   $1, fits+60(FP)

done:
	MOVSS X7, sum+56(FP)
	RET
