#include "compiler/ir/matrices.h"

/* A tensor core cuts the terms of a sum off where the largest one ends: after 24 bits or, with
 * 8-bit floats on some GPUs, after 13. `kept_bits` allows for all the terms of one product. */
/* clang-format off */
const MatrixInfo matrix_info[] = {
    [MATRIX_F16]  = {"f16",  16, TYPE_F32, FIRST_WITH_MATRICES, 18},
    [MATRIX_BF16] = {"bf16", 16, TYPE_F32, FIRST_WITH_MATRICES, 18},
    [MATRIX_E4M3] = {"e4m3",  8, TYPE_F32, FIRST_WITH_FP8,       8},
    [MATRIX_E5M2] = {"e5m2",  8, TYPE_F32, FIRST_WITH_FP8,       8},
    [MATRIX_S8]   = {"s8",    8, TYPE_I32, FIRST_WITH_MATRICES,  0},
};
/* clang-format on */

const char *matrix_opcode(Arena *arena, const Inst *inst) {
    if (inst->op == OP_LOAD_MATRIX)
        return arena_printf(arena, "ldmatrix.sync.aligned.m8n8.x%d%s.shared.b16", inst->lanes,
                            inst->imm ? ".trans" : "");
    /* Only the widest copy can go past the first-level cache. */
    if (inst->op == OP_COPY)
        return 4 * inst->lanes == MATRIX_ROW_BYTES ? "cp.async.cg.shared.global"
                                                   : "cp.async.ca.shared.global";
    const MatrixInfo *info = &matrix_info[inst->imm];
    const char *sum = info->sum == TYPE_F32 ? "f32" : "s32";
    return arena_printf(arena, "mma.sync.aligned.m16n8k%d.row.col.%s.%s.%s.%s",
                        2 * 8 * MATRIX_ROW_BYTES / info->element_bits, sum, info->name, info->name,
                        sum);
}
