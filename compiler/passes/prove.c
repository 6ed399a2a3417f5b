#include "compiler/analysis/intervals.h"
#include "compiler/passes/passes.h"

typedef struct Proofs {
    Inst *truths[2];
    Inst *counts[31], *masks[31]; /* For dividing an int by each power of two. */
} Proofs;

static Inst *new_constant(Function *function, Type type, Bits value) {
    Inst *constant = ir_new_inst(function, OP_CONST, type, NULL, 0);
    constant->imm = value;
    return constant;
}

static void reduce_division(Prover *p, Inst *inst, const Proofs *proofs) {
    const Inst *divisor = ir_resolve(inst->args[1]);
    if (divisor->op != OP_CONST || (int64_t)divisor->imm <= 0 ||
        divisor->imm & (divisor->imm - 1) || range_of(p, inst->args[0]).low < 0)
        return;
    inst->args[1] =
        (inst->op == OP_DIV ? proofs->counts : proofs->masks)[__builtin_ctzll(divisor->imm)];
    inst->op = inst->op == OP_DIV ? OP_SHR : OP_AND;
}

/* An index that has its bound added, so that it can wrap around, seldom does. */
static bool drop_needless_wrap(Prover *p, Inst *inst) {
    Range x = range_of(p, inst->args[0]), divisor = range_of(p, inst->args[1]);
    if (x.low >= 0 && x.high < divisor.low)
        inst->replacement = inst->args[0];
    else if (divisor.low > 0 && x.low >= divisor.high && x.high < 2 * divisor.low)
        inst->op = OP_SUB;
    return inst->replacement || inst->op == OP_SUB;
}

static void drop_needless_bound(Prover *p, Inst *inst) {
    Range x = range_of(p, inst->args[0]), y = range_of(p, inst->args[1]);
    if (x.high <= y.low || y.high <= x.low)
        inst->replacement = inst->args[(x.high <= y.low) != (inst->op == OP_MIN)];
}

/* Such as the loop over what is left of a length that proves to be whole. */
static void drop_empty_loop(Prover *p, Inst *loop, const Proofs *proofs) {
    if (loop->is_parallel || loop->is_descending ||
        range_of(p, loop->args[FOR_FROM]).low < range_of(p, loop->args[FOR_TO]).high)
        return;
    loop->replacement = proofs->truths[false];
    for (int i = 0; i < ir_jump_arity(loop); i++)
        loop->construct->results.items[i]->replacement = loop->args[FOR_INITS + i];
}

/* Only truths are folded. Putting sizes into the code would give each size its own kernel. */
static void prove(Prover *p, Inst *inst, void *context) {
    const Proofs *proofs = context;
    if (inst->lanes > 1)
        return;
    if (inst->op == OP_CHECK_INDEX && proves_in_bounds(p, inst->args[0], inst->args[1])) {
        inst->replacement = inst->args[0];
    } else if (inst->op == OP_FOR) {
        drop_empty_loop(p, inst, proofs);
    } else if (inst->op == OP_CHECK_DIVISOR) {
        Range divisor = range_of(p, inst->args[0]);
        inst->replacement = divisor.low > 0 || divisor.high < 0 ? inst->args[0] : NULL;
    } else if (inst->type == TYPE_BOOL && op_is(inst->op, OP_PURE)) {
        Range truth = range_of(p, inst);
        inst->replacement = truth.low == truth.high ? proofs->truths[truth.low] : NULL;
    } else if ((inst->op == OP_MIN || inst->op == OP_MAX) && type_is_integer(inst->type)) {
        drop_needless_bound(p, inst);
    } else if ((inst->op == OP_DIV || inst->op == OP_REM) && inst->type == TYPE_I32) {
        if (inst->op == OP_DIV || !drop_needless_wrap(p, inst))
            reduce_division(p, inst, proofs);
    } else if (inst->op == OP_ABS && type_is_integer(inst->type)) {
        inst->replacement = range_of(p, inst->args[0]).low >= 0 ? inst->args[0] : NULL;
    }
}

Function *pass_prove(Compilation *c, Function *function) {
    Proofs proofs;
    for (int i = 0; i < 2; i++)
        proofs.truths[i] = new_constant(function, TYPE_BOOL, (Bits)i);
    for (int i = 0; i < 31; i++) {
        proofs.counts[i] = new_constant(function, TYPE_I32, (Bits)i);
        proofs.masks[i] = new_constant(function, TYPE_I32, (1U << i) - 1);
    }
    walk_with_ranges(function, prove, &proofs);
    return pass_simplify(c, function);
}

static void mark_tame(Prover *p, Inst *inst, void *unused) {
    (void)unused;
    Op op = inst->op;
    if (op != OP_FOR && (!type_is_integer(inst->type) || inst->lanes > 1))
        return;
    if (op == OP_FOR || op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_NEG)
        inst->is_tame = proves_no_overflow(p, inst);
    else if (op == OP_DIV || op == OP_REM)
        inst->is_tame = range_of(p, inst->args[1]).low >= 0 || range_of(p, inst->args[1]).high < -1;
    else if (op == OP_SHL || op == OP_SHR || op == OP_USHR)
        inst->is_tame =
            range_within(range_of(p, inst->args[1]), (Range){0, 8 * type_size(inst->type) - 1});
}

Function *pass_mark_tame(Compilation *c, Function *function) {
    (void)c;
    walk_with_ranges(function, mark_tame, NULL);
    return function;
}
