/* NVIDIA's matrix instructions, which one subgroup of 32 lanes runs together.
 *
 * With g = lane / 4 and t = lane % 4, and counting a row's elements in 32-bit words:
 *   a 16-row left operand    words t and t + 4 of the rows g and g + 8, the row changing first
 *   an 8-column right one    words t and t + 4 of the column g
 *   a 16 x 8 accumulator     columns 2t and 2t + 1 of the rows g and g + 8 */
#pragma once

#include "compiler/ir/ir.h"

enum { LEFT_WORDS = 4, RIGHT_WORDS = 2, SUM_COUNT = 4, MMA_OPERANDS = 10 };
/* What each lane names in a LOAD_MATRIX, and the most that one COPY moves. */
enum { MATRIX_ROW_BYTES = 16 };
enum { FIRST_WITH_DP4A = 61, FIRST_WITH_MATRICES = 80, FIRST_WITH_FP8 = 89 };

/* The `imm` of an MMA. */
typedef enum { MATRIX_F16, MATRIX_BF16, MATRIX_E4M3, MATRIX_E5M2, MATRIX_S8 } MatrixFormat;

typedef struct MatrixInfo {
    const char *name; /* In PTX. */
    int element_bits;
    Type sum;
    int first_architecture;
    int kept_bits; /* An addition may be off by its larger operand, shifted right so far. */
} MatrixInfo;

extern const MatrixInfo matrix_info[MATRIX_S8 + 1];

/* The PTX opcode of an MMA, a LOAD_MATRIX or a COPY. */
const char *matrix_opcode(Arena *arena, const Inst *inst);
