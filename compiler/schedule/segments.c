/* For short rows that lie end to end, as a sparse matrix's do. A group takes several rows, which
 * make one range. All its threads compute that range's terms into local memory, and one thread a
 * row folds them in order. If the rows are out of order or a check fails, the loop runs as written.
 */
#include "compiler/schedule/nest.h"

enum {
    THREADS = 256,
    CHUNK_BYTES = 16 << 10,
    MOST_TERM_BYTES = 16,
    FEWEST_ROWS = 16,
    MAX_DEPTH = 6,
    LOAD_UNROLL = 4,
    GROUPS_A_UNIT = 8,
};
enum { FLAG_OUT_OF_ORDER, FLAG_CHECK_FAILED, FLAG_COUNT };

typedef struct Segments {
    Nest *n;
    Inst *loop;
    bool *is_shared; /* By id: any thread can compute it from the loop's index. */
    bool *is_term;   /* By id: shared, and read from memory or made of what is. */
    Array **copies;  /* By id: where a term that the fold uses is kept. */
    int rows, chunk; /* Of a group; and the terms that it holds at a time. */
    Array *flags;
    Inst *thread, *is_owner;
    Rewriter r;
} Segments;

static bool is_input_load(const Nest *n, const Inst *inst) {
    return inst->op == OP_LOAD && is_global_access(inst) && !reads_own_writes(n, inst);
}

static bool is_same_in_all_rows(const Nest *n, const Inst *value, int depth) {
    if (!ir_is_inside(value, n->innermost))
        return true;
    bool is_same = depth > 0 && (op_is(value->op, OP_PURE) || is_input_load(n, value));
    for (int i = 0; is_same && i < value->arg_count; i++)
        is_same = is_same_in_all_rows(n, value->args[i], depth - 1);
    return is_same;
}

static bool starts_where_last_ended(Nest *n, const Inst *loop) {
    Inst *from = loop->args[FOR_FROM], *to = loop->args[FOR_TO];
    if (!can_stage(n, from) || !can_stage(n, to) || from->array != to->array ||
        reads_own_writes(n, from))
        return false;
    const Polynomial *a = polynomial_of(&n->polynomials, from->args[0]);
    const Polynomial *b = polynomial_of(&n->polynomials, to->args[0]);
    return polynomial_stride(a, ir_param(n->innermost, 0), n->axes[0].varying) == 1 &&
           polynomial_same_terms(a, b) && b->constant == a->constant + 1;
}

/* Returns the length of an array that the loop walks, or -1. */
static int64_t find_terms(Segments *s) {
    Nest *n = s->n;
    const Inst *index = ir_param(s->loop, 0);
    int64_t length = -1;
    s->is_shared[index->id] = true;
    FOR_EACH_INST (inst, ir_region(s->loop, 0)) {
        bool is_shared = inst->type != TYPE_BOOL &&
                         (op_is(inst->op, OP_PURE) || ir_is_check(inst) || is_input_load(n, inst));
        bool is_term = inst->op == OP_LOAD;
        for (int i = 0; i < ir_operand_count(inst); i++) {
            const Inst *arg = inst->args[i];
            is_shared &= ir_is_inside(arg, s->loop) ? s->is_shared[arg->id]
                                                    : is_same_in_all_rows(n, arg, MAX_DEPTH);
            is_term |= s->is_term[arg->id];
        }
        s->is_shared[inst->id] = is_shared;
        s->is_term[inst->id] = is_shared && is_term;
        if (is_shared && inst->op == OP_LOAD && ir_index(inst) == index)
            length = known_length(n->c, inst->array);
    }
    return length;
}

static InstList terms_that_are_folded(const Segments *s, int *bytes) {
    InstList terms = {0};
    bool *seen = NEW_ARRAY(s->n->c->arena, bool, s->n->source->value_count);
    FOR_EACH_NESTED (inst, ir_region(s->loop, 0)) {
        for (int i = 0; !s->is_shared[inst->id] && i < inst->arg_count; i++) {
            Inst *arg = inst->args[i];
            if (!s->is_term[arg->id] || seen[arg->id])
                continue;
            seen[arg->id] = true;
            *bytes += type_size(arg->type);
            PUSH(s->n->c->arena, terms, arg);
        }
    }
    return terms;
}

static bool plan(Segments *s) {
    Nest *n = s->n;
    Compilation *c = n->c;
    Inst *loop = s->loop;
    if (loop->op != OP_FOR || loop->is_descending || !ir_is_const(loop->args[FOR_STEP], 1) ||
        !can_jam(ir_region(loop, 0)) || ir_find(loop, ir_writes) ||
        !starts_where_last_ended(n, loop))
        return false;
    s->is_shared = NEW_ARRAY(c->arena, bool, n->source->value_count);
    s->is_term = NEW_ARRAY(c->arena, bool, n->source->value_count);
    int bytes = 0;
    int64_t length = find_terms(s);
    InstList terms = terms_that_are_folded(s, &bytes);
    if (length < 0 || bytes == 0 || bytes > MOST_TERM_BYTES ||
        c->target->local_memory_bytes < 2L * CHUNK_BYTES)
        return false;
    s->chunk = CHUNK_BYTES / bytes / THREADS * THREADS;
    s->rows = THREADS;
    while (s->rows >= FEWEST_ROWS && (s->rows * (length / n->rounds) > s->chunk ||
                                      n->rounds < (int64_t)s->rows * c->target->compute_units))
        s->rows /= 2;
    if (s->rows < FEWEST_ROWS)
        return false;
    s->copies = NEW_ARRAY(c->arena, Array *, n->source->value_count);
    for (int i = 0; i < terms.count; i++)
        s->copies[terms.items[i]->id] =
            new_array(c, "terms", terms.items[i]->type, SPACE_LOCAL, s->chunk);
    s->flags = new_array(c, "gave_up", TYPE_I32, SPACE_LOCAL, FLAG_COUNT);
    return true;
}

static void raise_flag_if(const Segments *s, int flag, Inst *condition) {
    Builder *b = s->n->b;
    Inst *branch = ir_begin_if(b, condition);
    ir_store(b, s->flags, ir_int(b, flag), ir_int(b, 1));
    ir_end(b, branch);
}

/* Jumps out of `attempt`, all threads together, if the flag is up. */
static void give_up_if(const Segments *s, int flag, Inst *attempt) {
    Builder *b = s->n->b;
    ir_barrier(b, false);
    Inst *branch =
        ir_begin_if(b, ir_binary_int(b, OP_NE, ir_load(b, s->flags, ir_int(b, flag)), 0));
    jump_with_nothing(b, attempt);
    ir_end(b, branch);
}

/* A check that fails here is only counted, and gives a stand-in. */
static void compute_terms(const Segments *s, Inst *first, Inst *count) {
    Builder *b = s->n->b;
    Rewriter r = rewriter_fork(&s->r);
    Inst *failures = ir_int(b, 0);
    Inst *loop = ir_begin_for(b, s->thread, count, ir_int(b, THREADS), &failures, 1);
    loop->unroll = LOAD_UNROLL;
    failures = ir_param(loop, 1);
    map_value(&r, ir_param(s->loop, 0), ir_binary(b, OP_ADD, first, ir_param(loop, 0)));
    FOR_EACH_INST (inst, ir_region(s->loop, 0)) {
        if (s->is_shared[inst->id] && ir_is_check(inst)) {
            Inst **args = mapped_all(&r, inst->args, ir_operand_count(inst));
            Inst *fails = ir_check_fails(b, inst->op, args);
            failures = ir_select(b, fails, ir_int(b, 1), failures);
            map_value(&r, inst, ir_checked_or_harmless(b, inst->op, fails, args[0]));
        } else if (s->is_shared[inst->id]) {
            rewrite_copy(&r, inst);
        }
        if (s->copies[inst->id])
            ir_store(b, s->copies[inst->id], ir_param(loop, 0), mapped(&r, inst));
    }
    ir_jump(b, loop, &failures, 1);
    ir_end(b, loop);
    raise_flag_if(s, FLAG_CHECK_FAILED, ir_binary_int(b, OP_NE, ir_result(loop, 0), 0));
}

static Inst *fold_terms(Segments *s, Inst *first, Inst *count, Inst *const *carried) {
    Builder *b = s->n->b;
    Rewriter r = rewriter_fork(&s->r);
    int arity = ir_jump_arity(s->loop);
    Inst *from = ir_binary(b, OP_SUB, mapped(&r, s->loop->args[FOR_FROM]), first);
    Inst *to = ir_binary(b, OP_SUB, mapped(&r, s->loop->args[FOR_TO]), first);
    to = ir_select(b, s->is_owner, ir_binary(b, OP_MIN, to, count), ir_int(b, 0));
    Inst *loop = r.map[s->loop->id] =
        ir_begin_for(b, ir_binary_int(b, OP_MAX, from, 0), to, ir_int(b, 1), carried, arity);
    map_value(&r, ir_param(s->loop, 0), ir_binary(b, OP_ADD, first, ir_param(loop, 0)));
    for (int i = 1; i <= arity; i++)
        map_value(&r, ir_param(s->loop, i), ir_param(loop, i));
    FOR_EACH_INST (inst, ir_region(s->loop, 0)) {
        if (s->copies[inst->id])
            map_value(&r, inst, ir_load(b, s->copies[inst->id], ir_param(loop, 0)));
        else if (s->is_shared[inst->id] && ir_is_check(inst) && !s->is_term[inst->id])
            map_value(&r, inst, mapped(&r, inst->args[0]));
        else if (!s->is_term[inst->id])
            rewrite_range(&r, inst, inst->next);
    }
    ir_end(b, loop);
    return loop;
}

static Inst *bound_of_row(const Segments *s, int bound, Inst *row) {
    Rewriter r = rewriter_fork(&s->n->r);
    map_value(&r, ir_param(s->n->innermost, 0), row);
    return recompute(&r, s->n->innermost, s->loop->args[bound]);
}

/* A BLOCK that gives the loop's results, and then whether they are valid. */
static Inst *attempt_together(Segments *s, Inst *begin, Inst *end) {
    Builder *b = s->n->b;
    int arity = ir_jump_arity(s->loop);
    Inst *length = ir_binary(b, OP_SUB, end, begin), *attempt = ir_begin_block(b);
    for (int i = 0; i < arity; i++)
        ir_add_result(b->function, attempt, s->loop->construct->results.items[i]);
    ir_add_result(b->function, attempt, ir_bool(b, true));
    Inst **bounds = mapped_all(&s->r, s->loop->args, s->loop->arg_count);
    raise_flag_if(s, FLAG_OUT_OF_ORDER,
                  ir_binary(b, OP_OR, ir_binary(b, OP_LT, bounds[FOR_TO], bounds[FOR_FROM]),
                            ir_binary_int(b, OP_LT, length, 0)));
    give_up_if(s, FLAG_OUT_OF_ORDER, attempt);
    Inst *chunks = ir_begin_for(b, ir_int(b, 0), ir_ceil_div(b, length, s->chunk), ir_int(b, 1),
                                bounds + FOR_INITS, arity);
    chunks->unroll = 1;
    Inst *first = ir_scale_add(b, ir_param(chunks, 0), s->chunk, begin);
    Inst *count = ir_binary_int(b, OP_MIN, ir_binary(b, OP_SUB, end, first), s->chunk);
    compute_terms(s, first, count);
    give_up_if(s, FLAG_CHECK_FAILED, attempt);
    const Inst *fold = fold_terms(s, first, count, chunks->construct->params.items + 1);
    ir_barrier(b, false);
    ir_jump(b, chunks, fold->construct->results.items, arity);
    ir_end(b, chunks);
    Inst **results = NEW_ARRAY(b->arena, Inst *, arity + 1);
    for (int i = 0; i <= arity; i++)
        results[i] = i < arity ? ir_result(chunks, i) : ir_bool(b, true);
    ir_jump(b, attempt, results, arity + 1);
    ir_end(b, attempt);
    return attempt;
}

static void finish_row(Segments *s, const Inst *attempt) {
    Builder *b = s->n->b;
    const InstList *results = &s->loop->construct->results;
    Rewriter r = fork_lane(s->n, &s->r, ir_bool(b, true));
    Inst *owns = ir_begin_if(b, s->is_owner),
         *branch = ir_begin_if(b, ir_result(attempt, results->count));
    for (int i = 0; i < results->count; i++)
        ir_add_result(b->function, branch, results->items[i]);
    ir_jump(b, branch, attempt->construct->results.items, results->count);
    ir_begin_else(b, branch);
    rewrite_copy(&r, s->loop);
    r.map[s->loop->id]->unroll = 1;
    ir_jump(b, branch, mapped_all(&r, results->items, results->count), results->count);
    ir_end(b, branch);
    for (int i = 0; i < results->count; i++)
        map_value(&r, results->items[i], ir_result(branch, i));
    rewrite_range(&r, s->loop->next, s->n->body->last);
    ir_end(b, owns);
}

bool schedule_segments(Nest *n) {
    Segments s = {.n = n, .loop = n->body->first};
    while (s.loop && !ir_find(s.loop, ir_is_loop))
        s.loop = s.loop->next;
    if (!n->can_cooperate || n->depth > 1 || n->rounds <= 0 || n->rounds > INT32_MAX / 2 ||
        !s.loop || !plan(&s))
        return false;
    Builder *b = n->b;
    Inst *groups[3] = {ir_ceil_div(b, n->axes[0].count, s.rows)};
    Inst *kernel = begin_kernel(b, groups, (int[]){THREADS, 1, 1},
                                "a group computes the terms of rows that lie end to end");
    kernel->imm = GROUPS_A_UNIT;
    start_partials(n);
    s.thread = ir_thread(b, OP_LOCAL_ID, 0);
    Inst *first = ir_binary_int(b, OP_MUL, ir_thread(b, OP_GROUP_ID, 0), s.rows);
    Inst *last = ir_binary_int(
        b, OP_SUB, ir_binary(b, OP_MIN, ir_binary_int(b, OP_ADD, first, s.rows), n->axes[0].count),
        1);
    Inst *row = ir_binary(b, OP_ADD, first, s.thread);
    Inst *begin = bound_of_row(&s, FOR_FROM, first), *end = bound_of_row(&s, FOR_TO, last);
    s.is_owner = ir_binary(b, OP_LE, row, last);
    s.r = fork_lane(n, &n->r, s.is_owner);
    map_value(&s.r, ir_param(n->innermost, 0), ir_binary(b, OP_MIN, row, last));
    rewrite_range(&s.r, n->body->first, s.loop);
    Inst *clears = ir_begin_if(b, ir_binary_int(b, OP_LT, s.thread, FLAG_COUNT));
    ir_store(b, s.flags, s.thread, ir_int(b, 0));
    ir_end(b, clears);
    ir_barrier(b, false);
    b->position = s.loop->position;
    finish_row(&s, attempt_together(&s, begin, end));
    finish_kernel(n, kernel, ceil_div(n->rounds, s.rows));
    return true;
}
