#include "compiler/analysis/evaluate.h"
#include "compiler/analysis/ranges.h"
#include "compiler/passes/passes.h"
#include <stdlib.h>

enum {
    MAX_UNROLLED_ROUNDS = 16,
    MAX_UNROLLED_SIZE = 700,
    /* An array of fragments is a choice among all its numbers, until its loops are unrolled. */
    MAX_SIZE_WITH_MATRICES = 20000,
    /* Unrolling by the task's numbers gives each value its own kernel, which small runs never
       repay. */
    ROUNDS_WORTH_A_KERNEL = 1 << 16,
    LONGEST_WINDOW = 15,        /* A longer loop is one that the schedules can tile. */
    LONGEST_NESTED_WINDOW = 32, /* They cannot tile one inside another. */
    LONGEST_SLIDING_WINDOW = 128,
    SHORT_BODY = 24,
    EARLY_EXIT_UNROLL = 8,
};

/* The size once the loops inside are unrolled; large if one of them stays. `rounds` holds, by id,
 * 1 + the length of each loop that may be. */
static int64_t unrolled_size(const Inst *inst, const int *rounds) {
    int64_t size = 1;
    for (int r = 0; r < ir_region_count(inst); r++) {
        FOR_EACH_INST (inner, ir_region(inst, r)) {
            size += unrolled_size(inner, rounds);
            size = MIN(size, INT32_MAX);
        }
    }
    /* A loop that asks to stay stands for one instruction of another device. */
    if (!ir_is_loop(inst) || inst->unroll == 1)
        return inst->op == OP_BARRIER ? INT32_MAX : size;
    return rounds[inst->id] == 0 ? INT32_MAX : (rounds[inst->id] - 1) * size;
}

static bool unroll(Rewriter *r, Inst *loop, const int *rounds, int largest) {
    if (rounds[loop->id] == 0 || unrolled_size(loop, rounds) > largest)
        return false;
    Inst **carried = mapped_all(r, loop->args + FOR_INITS, ir_jump_arity(loop));
    Bits known;
    Inst *from = evaluate_at_launch(loop->args[FOR_FROM], false, &known) == KNOWN
                     ? ir_const(r->b, TYPE_I32, known)
                     : mapped(r, loop->args[FOR_FROM]);
    for (int round = 0; round < rounds[loop->id] - 1; round++)
        rewrite_iteration(r, loop, ir_scale_add(r->b, mapped(r, loop->args[FOR_STEP]), round, from),
                          carried);
    for (int i = 0; i < ir_jump_arity(loop); i++)
        map_value(r, loop->construct->results.items[i], carried[i]);
    return true;
}

static bool visit(Rewriter *r, Inst *loop) {
    return unroll(r, loop, r->context, MAX_UNROLLED_SIZE);
}

static bool visit_with_matrices(Rewriter *r, Inst *loop) {
    return unroll(r, loop, r->context, MAX_SIZE_WITH_MATRICES);
}

static bool note_rounds(int *rounds, const Inst *loop, int64_t count, int most) {
    bool is_short = count >= 0 && count <= most && !loop->is_parallel && loop->unroll != 1;
    rounds[loop->id] = is_short ? (int)count + 1 : 0;
    return is_short;
}

Function *pass_unroll(Compilation *c, Function *function) {
    int *rounds = NEW_ARRAY(c->arena, int, function->value_count);
    bool found = false;
    FOR_EACH_NESTED (inst, function->body)
        if (inst->op == OP_FOR && inst->args[FOR_FROM]->op == OP_CONST &&
            inst->args[FOR_TO]->op == OP_CONST && inst->args[FOR_STEP]->op == OP_CONST)
            found |= note_rounds(rounds, inst, known_trip_count(inst), MAX_UNROLLED_ROUNDS);
    return found
               ? rewrite_function(function, c->uses_matrices ? visit_with_matrices : visit, rounds)
               : function;
}

typedef struct Windows {
    Compilation *c;
    Polynomials polynomials;
    int *rounds;
    int *moving_lengths; /* By id: of a loop whose bounds move together; else 0. */
    bool found;
} Windows;

static bool is_in_nest(const Inst *inst) {
    return inst && (ir_is_parallel_loop(inst) || is_in_nest(ir_parent(inst)));
}

static bool is_run_often(const Inst *loop) {
    int64_t rounds = 1;
    for (const Inst *at = ir_parent(loop); at && rounds < ROUNDS_WORTH_A_KERNEL; at = ir_parent(at))
        rounds *= at->op == OP_FOR ? MAX(known_trip_count(at), 1) : 1;
    return rounds >= ROUNDS_WORTH_A_KERNEL && is_in_nest(loop);
}

/* Neighbouring rounds of the nest read the same elements, a round of this loop apart. */
static bool slides(Windows *w, const Inst *loop) {
    FOR_EACH_INST (inst, ir_region(loop, 0)) {
        if (inst->op != OP_LOAD)
            continue;
        const Polynomial *index = polynomial_of(&w->polynomials, inst->args[0]);
        const Polynomial *from = polynomial_of(&w->polynomials, loop->args[FOR_FROM]);
        int64_t stride = polynomial_factor(index, ir_param(loop, 0));
        for (const Inst *at = ir_parent(loop); at && ir_is_parallel_loop(at); at = ir_parent(at)) {
            int64_t along = polynomial_factor(index, ir_param(at, 0)) +
                            stride * polynomial_factor(from, ir_param(at, 0));
            if (stride != 0 && llabs(along) == llabs(stride))
                return true;
        }
    }
    return false;
}

static int longest_window(Windows *w, const Inst *loop) {
    if (!w->c->target->is_cpu && slides(w, loop))
        return LONGEST_SLIDING_WINDOW;
    return ir_is_loop(ir_parent(loop)) && !ir_is_parallel_loop(ir_parent(loop))
               ? LONGEST_NESTED_WINDOW
               : LONGEST_WINDOW;
}

/* A window such as `for (y = row - r; y <= row + r; y++)` moves, but its length is fixed. */
static void find_window(Prover *p, Inst *loop, void *context) {
    Windows *w = context;
    if (loop->op != OP_FOR || loop->is_parallel || loop->is_descending ||
        !ir_is_const(loop->args[FOR_STEP], 1))
        return;
    const Polynomial *from = polynomial_of(&w->polynomials, loop->args[FOR_FROM]);
    Polynomial length = *polynomial_of(&w->polynomials, loop->args[FOR_TO]);
    if (!polynomial_add(&length, from, -1) || length.count > 0 || length.constant < 0 ||
        length.constant > INT32_MAX ||
        range_of(p, loop->args[FOR_FROM]).high + length.constant > INT32_MAX)
        return;
    w->moving_lengths[loop->id] = from->count > 0 ? (int)length.constant : 0;
    w->found |= w->moving_lengths[loop->id] > 0;
    if (is_run_often(loop))
        w->found |= note_rounds(w->rounds, loop, length.constant, longest_window(w, loop));
}

/* Counted from 0, a moving window is the same loop in every round of the nest. */
static bool visit_window(Rewriter *r, Inst *loop) {
    const Windows *w = r->context;
    if (unroll(r, loop, w->rounds, MAX_UNROLLED_SIZE))
        return true;
    if (w->moving_lengths[loop->id] == 0)
        return false;
    Builder *b = r->b;
    int count = ir_jump_arity(loop);
    Inst **carried = mapped_all(r, loop->args + FOR_INITS, count);
    Inst *from = mapped(r, loop->args[FOR_FROM]);
    Inst *copy =
        ir_begin_for(b, ir_int(b, 0), launch_constant(w->c, b, w->moving_lengths[loop->id]),
                     ir_int(b, 1), carried, count);
    for (int i = 0; i < count; i++)
        map_value(r, ir_param(loop, i + 1), ir_param(copy, i + 1));
    map_value(r, ir_param(loop, 0), ir_binary(b, OP_ADD, from, ir_param(copy, 0)));
    r->map[loop->id] = copy;
    rewrite_block(r, ir_region(loop, 0));
    ir_end(b, copy);
    for (int i = 0; i < count; i++)
        map_value(r, loop->construct->results.items[i], ir_result(copy, i));
    return true;
}

Function *pass_unroll_windows(Compilation *c, Function *function) {
    Windows w = {c, polynomials_for(function), NEW_ARRAY(c->arena, int, function->value_count),
                 NEW_ARRAY(c->arena, int, function->value_count), false};
    walk_with_ranges(function, find_window, &w);
    return w.found ? pass_prove(c, pass_tidy(c, rewrite_function(function, visit_window, &w)))
                   : function;
}

static int rounds_at_once(const Inst *loop) {
    if (loop->op != OP_FOR || loop->unroll > 0 || !ir_is_const(loop->args[FOR_STEP], 1) ||
        ir_size(loop) > SHORT_BODY || !ir_find_exit(loop) ||
        ir_find_in(ir_region(loop, 0), ir_is_loop))
        return 1;
    int64_t rounds = known_trip_count(loop);
    int factor = EARLY_EXIT_UNROLL;
    while (factor > 1 && (rounds < 4L * factor || rounds % factor != 0))
        factor /= 2;
    return factor;
}

static bool unroll_search(Rewriter *r, Inst *loop) {
    int factor = rounds_at_once(loop), count = factor > 1 ? ir_jump_arity(loop) : 0;
    if (factor == 1)
        return false;
    Builder *b = r->b;
    Inst **args = mapped_all(r, loop->args, loop->arg_count), **carried = args + FOR_INITS;
    Inst *copy = ir_begin_for(b, args[FOR_FROM], args[FOR_TO], ir_int(b, factor), carried, count);
    copy->unroll = 1;
    for (int i = 0; i < count; i++)
        ir_name(carried[i] = ir_param(copy, i + 1), ir_param(loop, i + 1)->name);
    for (int round = 0; round < factor; round++)
        rewrite_iteration(r, loop, ir_binary_int(b, OP_ADD, ir_param(copy, 0), round), carried);
    ir_jump(b, copy, carried, count);
    ir_end(b, copy);
    for (int i = 0; i < count; i++)
        map_value(r, loop->construct->results.items[i], ir_result(copy, i));
    return true;
}

/* NVIDIA's OpenCL leaves a loop with an early exit rolled, and its counting then rivals its work.
 */
Function *pass_unroll_searches(Compilation *c, Function *function) {
    FOR_EACH_NESTED (inst, function->body)
        if (!c->target->is_cpu && rounds_at_once(inst) > 1)
            return rewrite_function(function, unroll_search, NULL);
    return function;
}
