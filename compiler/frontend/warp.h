/* What the 32 lanes of a subgroup do together with matrices. Each function gives NVIDIA's
 * instruction where the device has it, and otherwise plain code with the same meaning. */
#pragma once

#include "compiler/frontend/frontend.h"
#include "compiler/ir/matrices.h"

/* Whether the device runs what came with this NVIDIA architecture. */
bool has_instructions_of(const Target *target, int architecture);
Inst *subgroup_lane(Frontend *f);

void push_fragment(Frontend *f, const Shape *shape, Inst *const *numbers);
/* The first `count` fields of a value whose alternatives are null, which faults, or objects with
 * such fields. Each number is chosen, so that no lane takes its own way. False if all are null. */
bool choose_numbers(Frontend *f, Value value, Inst **numbers, int count);

/* Reads `count` matrices of 8 x 8 halves into a word each. Lane 8m + r gives `row`, the index at
 * which row r of matrix m starts. */
void warp_load(Frontend *f, Array *tile, Inst *row, bool transposes, Inst **words, int count);
/* `operands` are the left words, the right words and the sums, which are replaced. */
void warp_multiply(Frontend *f, MatrixFormat format, Inst **operands);
/* Starts to copy a word of `source`, whose elements are at the indices `from`, into `tile`. */
void start_copy(Frontend *f, Array *tile, Inst *to, Array *source, Inst *const *from);
/* COMMIT_COPIES or AWAIT_COPIES. */
void order_copies(Frontend *f, Op op, Bits imm);
