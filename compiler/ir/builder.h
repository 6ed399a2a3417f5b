/* Appends to a function, folding constants and reusing values as it goes. */
#pragma once

#include "compiler/ir/ir.h"

typedef struct Available Available;

typedef struct Builder {
    Function *function;
    Arena *arena;
    Block *block;
    const Position *position;
    /* The thread's indices, which new checks and faults carry for their reports. */
    Inst *iteration[3];
    int iteration_count;
    bool is_discovering; /* Arrays' `is_written` is not final yet. */
    int memory_version;
    int dead_depth; /* How many of the open constructs are unreachable. */
    Available **buckets;
    int bucket_count, available_count;
} Builder;

/* A builder at the start of a new function. */
Builder *ir_new_builder(Arena *arena, const char *name);
/* An instruction in no block. */
Inst *ir_new_inst(Function *function, Op op, Type type, Inst *const *args, int arg_count);
/* Adds a copy of `pattern`, or returns a value that is known to equal it. */
Inst *ir_emit(Builder *b, const Inst *pattern);
/* Nothing can reach the builder's position. What is added there is dropped. */
bool ir_is_unreachable(const Builder *b);
/* Something simpler that equals a pure op or a check, or NULL. May reorder the operands. */
Inst *ir_fold(Builder *b, Inst *pattern);

Inst *ir_const(Builder *b, Type type, Bits bits);
Inst *ir_int(Builder *b, int64_t value);
Inst *ir_bool(Builder *b, bool value);
/* Any op whose result type follows from its signature. */
Inst *ir_op(Builder *b, Op op, Inst *const *args, int arg_count);
Inst *ir_unary(Builder *b, Op op, Inst *x);
Inst *ir_binary(Builder *b, Op op, Inst *x, Inst *y);
/* With a constant of x's integer type on the right. */
Inst *ir_binary_int(Builder *b, Op op, Inst *x, int64_t y);
/* x * factor + addend */
Inst *ir_scale_add(Builder *b, Inst *x, int64_t factor, Inst *addend);
/* x / unit, rounded up, without overflow; 0 where x is below 0. */
Inst *ir_ceil_div(Builder *b, Inst *x, int64_t unit);
/* Whether a CHECK_INDEX or a CHECK_DIVISOR of these operands fails. */
Inst *ir_check_fails(Builder *b, Op op, Inst *const *args);
/* What a thread goes on with after a check: if that failed, index 0 or divisor 1. */
Inst *ir_checked_or_harmless(Builder *b, Op op, Inst *fails, Inst *value);
Inst *ir_select(Builder *b, Inst *condition, Inst *if_true, Inst *if_false);
/* CONVERT or BITCAST. */
Inst *ir_cast(Builder *b, Op op, Type type, Inst *x);
Inst *ir_thread(Builder *b, Op op, int axis);
Inst *ir_pack(Builder *b, Inst *const *scalars, int lanes);
Inst *ir_extract(Builder *b, Inst *vector, int lane);
/* A memory op or NEW_ARRAY. */
Inst *ir_access(Builder *b, Op op, Array *array, Inst *const *args, int arg_count);
Inst *ir_load(Builder *b, Array *array, Inst *index);
void ir_store(Builder *b, Array *array, Inst *index, Inst *value);
void ir_barrier(Builder *b, bool orders_global_memory);
void ir_return(Builder *b);

/* Each `begin` adds a construct and enters its first region. */
Inst *ir_begin(Builder *b, Op op, Inst *const *args, int arg_count);
Inst *ir_begin_block(Builder *b);
Inst *ir_begin_if(Builder *b, Inst *condition);
void ir_begin_else(Builder *b, Inst *branch);
Inst *ir_begin_for(Builder *b, Inst *from, Inst *to, Inst *step, Inst *const *inits, int count);
/* Leaves the construct. A region left open gets a jump to it with no arguments. The construct may
 * dissolve, so read its results with `ir_result`. */
void ir_end(Builder *b, Inst *construct);
/* A result of a BLOCK or an IF, or a param of a loop, with the type and lanes of `like`. */
Inst *ir_add_result(Function *function, Inst *construct, const Inst *like);
Inst *ir_add_param(Function *function, Inst *loop, const Inst *like);
Inst *ir_result(const Inst *construct, int index);
Inst *ir_jump(Builder *b, Inst *target, Inst *const *args, int arg_count);
/* Replaces a BLOCK by its content if it is only left at its end. */
bool ir_dissolve_block(Inst *block);
/* Gives a value a Java name, unless it has one. */
void ir_name(Inst *value, const char *name);
