/* A check in a loop keeps the device's compiler from unrolling it and from issuing its loads early.
 * Where every index in a loop moves evenly, a test of its two ends chooses a copy with no checks.
 */
#include "compiler/analysis/evaluate.h"
#include "compiler/analysis/polynomial.h"
#include "compiler/passes/passes.h"
#include <stdlib.h>

enum {
    MAX_COPIED_SIZE = 300,
    MAX_EXPRESSION_DEPTH = 12,
    /* No term of an index may move further, so that all of them together cannot wrap around. */
    MAX_TRAVEL = 1 << 27,
};

_Static_assert((int64_t)MAX_TERMS *MAX_TRAVEL <= INT32_MAX, "an index could wrap around");

typedef struct Guard {
    Polynomials polynomials;
    Inst *loop;        /* The one being copied, or NULL. */
    bool drops_checks; /* In that copy. */
} Guard;

static bool is_counter(const Inst *value, const Inst *loop) {
    return value->op == OP_ARG && value->imm == 0 && value->target->op == OP_FOR &&
           ir_is_inside(value, loop);
}

/* Whether it can be computed ahead of the loop, given values for the counters if those may occur.
 */
static bool can_precede(const Inst *value, const Inst *loop, bool with_counters, int depth) {
    if (!ir_is_inside(value, loop) || (with_counters && is_counter(value, loop)))
        return true;
    bool can_move = depth < MAX_EXPRESSION_DEPTH && ir_can_speculate(value);
    for (int i = 0; can_move && i < value->arg_count; i++)
        can_move = can_precede(value->args[i], loop, with_counters, depth + 1);
    return can_move;
}

static bool is_fixed(const Inst *value, const Inst *loop) {
    return can_precede(value, loop, false, 0);
}

static bool climbs_evenly(const Inst *counted, const Inst *loop) {
    Bits step;
    return !counted->is_descending && is_fixed(counted->args[FOR_FROM], loop) &&
           is_fixed(counted->args[FOR_TO], loop) && is_fixed(counted->args[FOR_STEP], loop) &&
           evaluate_at_launch(counted->args[FOR_STEP], false, &step) == KNOWN && (int64_t)step > 0;
}

static bool moves_evenly(const Term *term, const Inst *loop) {
    if (is_counter(term->atoms[0], loop))
        return !term->atoms[1] && llabs(term->factor) <= MAX_TRAVEL &&
               climbs_evenly(term->atoms[0]->target, loop);
    for (int k = 0; k < MAX_DEGREE && term->atoms[k]; k++)
        if (!is_fixed(term->atoms[k], loop))
            return false;
    return true;
}

static bool can_test_ahead(Guard *g, const Inst *check, const Inst *loop) {
    if (check->op != OP_CHECK_INDEX || check->lanes > 1 || !is_fixed(check->args[1], loop) ||
        !can_precede(check->args[0], loop, true, 0))
        return false;
    const Polynomial *index = polynomial_of(&g->polynomials, check->args[0]);
    for (int i = 0; i < index->count; i++)
        if (!moves_evenly(&index->terms[i], loop))
            return false;
    return true;
}

static bool is_worth_guarding(Guard *g, Inst *loop) {
    if (loop->op != OP_FOR || !ir_find(loop, ir_is_check) || ir_find(loop, ir_is_collective) ||
        ir_size(loop) > MAX_COPIED_SIZE)
        return false;
    FOR_EACH_NESTED (inst, ir_region(loop, 0))
        if (ir_can_fault(inst) && !can_test_ahead(g, inst, loop))
            return false;
    return true;
}

/* The counter's first and last values. Returns whether they are that, and close enough together. */
static Inst *emit_ends(Rewriter *r, const Inst *loop, const Term *term, Inst **ends) {
    Builder *b = r->b;
    Inst **bounds = term->atoms[0]->target->args;
    Inst *from = recompute(r, loop, bounds[FOR_FROM]), *to = recompute(r, loop, bounds[FOR_TO]);
    Inst *step = recompute(r, loop, bounds[FOR_STEP]);
    Inst *span = ir_binary_int(b, OP_SUB, ir_binary(b, OP_SUB, to, from), 1);
    ends[0] = from;
    ends[1] =
        ir_binary(b, OP_ADD, from, ir_binary(b, OP_SUB, span, ir_binary(b, OP_REM, span, step)));
    /* A power of two, so that kernels for similar sizes have one source. */
    int64_t longest = MAX_TRAVEL;
    while (longest * llabs(term->factor) > MAX_TRAVEL)
        longest /= 2;
    Inst *stops = ir_binary(b, OP_LT, ends[1], ir_binary(b, OP_ADD, ends[1], step));
    return ir_binary(b, OP_AND, ir_binary(b, OP_AND, ir_binary(b, OP_LT, from, to), stops),
                     ir_binary_int(b, OP_BELOW, span, longest));
}

/* Whether the check passes where its index is least, or greatest. */
static Inst *passes_at_end(const Rewriter *r, const Inst *check, bool at_greatest) {
    Guard *g = r->context;
    Rewriter end = rewriter_fork(r);
    Builder *b = r->b;
    /* A counter that cancels out of the index may have any value. */
    for (const Inst *at = ir_parent(check); at != ir_parent(g->loop); at = ir_parent(at))
        if (at->op == OP_FOR)
            end.map[ir_param(at, 0)->id] = ir_int(b, 0);
    Inst *passes = ir_bool(b, true);
    const Polynomial *index = polynomial_of(&g->polynomials, check->args[0]);
    for (const Term *term = index->terms; term < index->terms + index->count; term++) {
        if (!is_counter(term->atoms[0], g->loop))
            continue;
        Inst *ends[2];
        passes = ir_binary(b, OP_AND, passes, emit_ends(&end, g->loop, term, ends));
        end.map[term->atoms[0]->id] = ends[(term->factor > 0) == at_greatest];
    }
    Inst *value = recompute(&end, g->loop, check->args[0]);
    Inst *length = recompute(&end, g->loop, check->args[1]);
    return ir_binary(b, OP_AND, passes, ir_binary(b, OP_BELOW, value, length));
}

static void emit_copy(Rewriter *r, Inst *branch, bool drops_checks) {
    Guard *g = r->context;
    const InstList *results = &g->loop->construct->results;
    g->drops_checks = drops_checks;
    rewrite_copy(r, g->loop);
    ir_jump(r->b, branch, mapped_all(r, results->items, results->count), results->count);
}

static void emit_guarded(Rewriter *r, Inst *loop) {
    Builder *b = r->b;
    Inst *all_pass = ir_bool(b, true);
    FOR_EACH_NESTED (inst, ir_region(loop, 0))
        for (int at_greatest = 0; ir_is_check(inst) && at_greatest < 2; at_greatest++)
            all_pass = ir_binary(b, OP_AND, all_pass, passes_at_end(r, inst, at_greatest));
    const InstList *results = &loop->construct->results;
    Inst *branch = ir_begin_if(b, all_pass);
    for (int i = 0; i < results->count; i++)
        ir_add_result(b->function, branch, results->items[i]);
    emit_copy(r, branch, true);
    ir_begin_else(b, branch);
    emit_copy(r, branch, false);
    ir_end(b, branch);
    for (int i = 0; i < results->count; i++)
        map_value(r, results->items[i], ir_result(branch, i));
}

static bool is_in_kernel(const Inst *inst) {
    return inst && (inst->op == OP_KERNEL || is_in_kernel(ir_parent(inst)));
}

static bool visit(Rewriter *r, Inst *inst) {
    Guard *g = r->context;
    if (g->loop && g->drops_checks && ir_is_check(inst)) {
        map_value(r, inst, mapped(r, inst->args[0]));
        return true;
    }
    if (g->loop || !is_worth_guarding(g, inst) || !is_in_kernel(inst))
        return false;
    g->loop = inst;
    emit_guarded(r, inst);
    g->loop = NULL;
    return true;
}

Function *pass_guard_loops(Compilation *c, Function *function) {
    if (c->target->is_cpu || c->target->is_fpga || !c->uses_threads ||
        !ir_find_in(function->body, ir_is_check))
        return function;
    return rewrite_function(function, visit, &(Guard){.polynomials = polynomials_for(function)});
}
