#include "compiler/schedule/nest.h"

#include "compiler/analysis/evaluate.h"
#include "compiler/analysis/varying.h"
#include <stdlib.h>

/* The first that suits is taken. The first two take every FPGA and CPU; the last suits anything. */
static bool (*const schedules[])(Nest *) = {schedule_pipeline,  schedule_chunks,   schedule_tiles,
                                            schedule_transpose, schedule_segments, schedule_teams,
                                            schedule_map};

bool is_global_access(const Inst *inst) {
    return op_is(inst->op, OP_MEMORY) && inst->op != OP_REDUCE &&
           inst->array->space == SPACE_GLOBAL;
}

bool is_at_least(int64_t rounds, int64_t least) {
    return rounds < 0 || rounds >= least;
}

static int64_t stride_of_atom(Nest *n, Inst *atom, const Inst *index, const bool *varying,
                              int depth);

static int64_t stride_at_depth(Nest *n, Inst *value, const Inst *index, const bool *varying,
                               int depth) {
    const Polynomial *p = polynomial_of(&n->polynomials, value);
    int64_t stride = 0;
    for (const Term *term = p->terms; term < p->terms + p->count; term++) {
        bool varies = false;
        for (int k = 0; k < MAX_DEGREE && term->atoms[k]; k++)
            varies |= varying[term->atoms[k]->id];
        int64_t own = !varies          ? 0
                      : term->atoms[1] ? STRIDE_UNKNOWN
                                       : stride_of_atom(n, term->atoms[0], index, varying, depth);
        if (llabs(own) >= STRIDE_UNKNOWN || (own != 0 && llabs(term->factor) >= STRIDE_UNKNOWN))
            return STRIDE_UNKNOWN;
        stride += own * term->factor;
        if (llabs(stride) >= STRIDE_UNKNOWN)
            return STRIDE_UNKNOWN;
    }
    return stride;
}

static int64_t stride_of_atom(Nest *n, Inst *atom, const Inst *index, const bool *varying,
                              int depth) {
    Op op = atom->op;
    if (atom == index)
        return 1;
    if (op == OP_ARG && atom->target->op == OP_FOR && atom->imm == 0 && depth > 0)
        return stride_at_depth(n, atom->target->args[FOR_FROM], index, varying, depth - 1);
    if (depth == 0 ||
        (op != OP_MIN && op != OP_MAX && op != OP_SELECT && op != OP_REM && op != OP_AND &&
         op != OP_ABS && op != OP_CHECK_INDEX && op != OP_DIV && op != OP_SHR))
        return STRIDE_UNKNOWN;
    int64_t widest = 0;
    for (int i = op == OP_SELECT; i < ir_operand_count(atom); i++) {
        int64_t own = stride_at_depth(n, atom->args[i], index, varying, depth - 1);
        widest = llabs(own) > llabs(widest) ? own : widest;
    }
    return (op == OP_DIV || op == OP_SHR) && llabs(widest) == 1 ? 0 : widest;
}

int64_t typical_stride(Nest *n, Inst *value, const Inst *index, const bool *varying) {
    return stride_at_depth(n, value, index, varying, 4);
}

int64_t stride_along(Nest *n, const Inst *access, int axis) {
    return typical_stride(n, ir_index(access), ir_param(n->axes[axis].loop, 0),
                          n->axes[axis].varying);
}

int64_t aligned_stride(Nest *n, const Inst *access, const Inst *index, const bool *varying) {
    const Polynomial *p = polynomial_of(&n->polynomials, access->args[0]);
    int64_t stride = polynomial_stride(p, index, varying);
    for (const Term *term = p->terms; term < p->terms + p->count; term++)
        if (term->atoms[0] != index && term->factor % 4 != 0)
            return 0;
    bool is_plain =
        access->op == OP_LOAD || (access->op == OP_STORE && (stride > 1 || p->constant % 4 == 0));
    return is_plain && stride != STRIDE_UNKNOWN && !access->array->is_misaligned ? stride : 0;
}

Inst *begin_kernel(Builder *b, Inst *const *groups, const int *group_size, const char *schedule) {
    Inst *args[3];
    for (int axis = 0; axis < 3; axis++)
        args[axis] = groups && groups[axis] ? groups[axis] : ir_int(b, 1);
    Inst *kernel = ir_begin(b, OP_KERNEL, args, 3);
    for (int axis = 0; axis < 3; axis++)
        kernel->construct->group_size[axis] = group_size ? MAX(group_size[axis], 1) : 1;
    kernel->text = schedule;
    return kernel;
}

bool divides(int64_t unit, int64_t rounds) {
    return rounds >= 0 && rounds % unit == 0;
}

Inst *thread_in_group(Builder *b, const Inst *kernel, int *size) {
    Inst *thread = ir_int(b, 0);
    *size = 1;
    for (int axis = 2; axis >= 0; axis--) {
        int extent = kernel->construct->group_size[axis];
        *size *= extent;
        if (extent > 1)
            thread = ir_scale_add(b, thread, extent, ir_thread(b, OP_LOCAL_ID, axis));
    }
    return thread;
}

Inst *begin_counting(Builder *b, Inst *from, Inst *to, int64_t step) {
    return ir_begin_for(b, from, to, ir_int(b, step), NULL, 0);
}

Inst *begin_in_range(Builder *b, const Axis *axis, Inst *index, Inst *count) {
    bool may_wrap = is_at_least(axis->rounds, INT32_MAX / 2);
    return ir_begin_if(b, ir_binary(b, may_wrap ? OP_BELOW : OP_LT, index, count));
}

void map_indices(const Nest *n, Rewriter *r, Inst *const *indices) {
    for (int axis = 0; axis < n->depth; axis++)
        map_value(r, ir_param(n->axes[axis].loop, 0), indices[axis]);
}

void emit_round(Nest *n, Inst *const *indices) {
    map_indices(n, &n->r, indices);
    rewrite_iteration(&n->r, n->innermost, mapped(&n->r, ir_param(n->innermost, 0)), NULL);
}

static int64_t locality(Nest *n, int axis) {
    int64_t score = 0;
    FOR_EACH_NESTED (inst, n->body) {
        if (!is_global_access(inst))
            continue;
        int64_t stride = llabs(stride_along(n, inst, axis));
        int weight = stride == 1   ? 4 + (inst->op != OP_LOAD)
                     : stride == 0 ? 3
                     : stride <= 4 ? 2
                                   : 0;
        for (const Inst *at = ir_parent(inst); at != n->innermost; at = ir_parent(at))
            weight = MIN(weight * (ir_is_loop(at) ? 8 : 1), 1 << 20);
        score += weight;
    }
    return score;
}

static void order_axes(Nest *n) {
    int64_t scores[3];
    for (int axis = 0; n->depth > 1 && axis < n->depth; axis++)
        scores[axis] = locality(n, axis);
    for (int i = 1; i < n->depth; i++) {
        for (int j = i; j > 0 && scores[j] > scores[j - 1]; j--) {
            Axis axis = n->axes[j];
            int64_t score = scores[j];
            n->axes[j] = n->axes[j - 1];
            scores[j] = scores[j - 1];
            n->axes[j - 1] = axis;
            scores[j - 1] = score;
        }
    }
}

typedef struct Lane {
    Nest *nest;
    Inst *is_active;
} Lane;

static bool visit(Rewriter *r, Inst *inst) {
    return rewrite_reduce(r->context, r, inst) || rewrite_tally(r->context, r, inst);
}

static bool visit_lane(Rewriter *r, Inst *inst) {
    const Lane *lane = r->context;
    Builder *b = r->b;
    bool loads = reads_own_writes(lane->nest, inst);
    if (!ir_writes(inst) && !loads)
        return false;
    Inst *branch = ir_is_const(lane->is_active, 1) ? NULL : ir_begin_if(b, lane->is_active);
    if (!rewrite_reduce(lane->nest, r, inst))
        rewrite_copy(r, inst);
    if (branch && loads) {
        Inst *value = mapped(r, inst);
        map_value(r, inst, ir_add_result(b->function, branch, value));
        ir_jump(b, branch, &value, 1);
        ir_begin_else(b, branch);
        jump_with_nothing(b, branch);
    }
    if (branch)
        ir_end(b, branch);
    return true;
}

bool reads_own_writes(const Nest *n, const Inst *inst) {
    return inst->op == OP_LOAD && ir_writes_array(n->innermost, inst->array);
}

Rewriter fork_lane(Nest *n, const Rewriter *from, Inst *is_active) {
    Rewriter lane = rewriter_fork(from);
    lane.visit = visit_lane;
    lane.context = COPY_ARRAY(n->c->arena, (&(Lane){n, is_active}), 1);
    return lane;
}

bool *all_live(const Nest *n) {
    size_t count = (size_t)n->source->value_count;
    return memset(NEW_ARRAY(n->c->arena, bool, count), true, count);
}

static bool is_unmaskable(const Inst *inst) {
    return inst->op == OP_NEW_ARRAY || inst->op == OP_ATOMIC_ADD || inst->op == OP_ATOMIC_CAS ||
           inst->op == OP_PRINT || inst->op == OP_FAULT || inst->op == OP_LOOP;
}

/* A spare round loads zeros from the arrays that the nest writes, which must not make it fault. */
static bool can_cooperate(const Nest *n) {
    const Target *target = n->c->target;
    if (target->is_cpu || n->c->request->options.as_declared || !can_jam(n->body) ||
        ir_find_in(n->body, is_unmaskable) ||
        MIN(target->max_group_size, target->max_group_extent[0]) < 256)
        return false;
    bool has_checks = ir_find_in(n->body, ir_is_check);
    FOR_EACH_NESTED (load, n->body) {
        if (!has_checks || !reads_own_writes(n, load))
            continue;
        const bool *varying = varying_with(n->source, n->body, load);
        FOR_EACH_NESTED (inst, n->body)
            if (ir_is_check(inst) && (varying[inst->id] || is_divergent(varying, inst)))
                return false;
    }
    return true;
}

static bool is_new_array(const Inst *inst) {
    return inst->op == OP_NEW_ARRAY;
}

void schedule_nest(Compilation *c, Rewriter *host, Inst *loop, InstList starts) {
    Nest n = {.c = c, .b = host->b, .source = host->source, .rounds = 1};
    Inst *loops[3];
    for (Inst *at = loop; ir_is_parallel_loop(at); at = ir_region(at, 0)->first)
        loops[n.depth++] = n.innermost = at;
    n.body = ir_region(n.innermost, 0);
    n.size = ir_size(n.innermost);
    n.has_loops = ir_find_in(n.body, ir_is_loop);
    n.has_private_arrays = ir_find_in(n.body, is_new_array);
    n.can_cooperate = can_cooperate(&n);
    n.polynomials = polynomials_for(n.source);
    for (int axis = 0; axis < n.depth; axis++) {
        Inst *own = loops[n.depth - 1 - axis];
        int64_t rounds = known_trip_count(own);
        n.axes[axis] = (Axis){own, ir_binary_int(n.b, OP_MAX, mapped(host, own->args[FOR_TO]), 0),
                              rounds, varying_with(n.source, n.body, ir_param(own, 0))};
        n.rounds = n.rounds < 0 || rounds < 0 ? -1 : MIN(n.rounds, INT32_MAX) * rounds;
    }
    n.r = rewriter_fork(host);
    n.r.visit = visit;
    n.r.context = &n;
    n.b->position = loop->position;
    order_axes(&n);
    for (const Inst *at = ir_parent(loop); at; at = ir_parent(at))
        n.is_within_kernel |= at->op == OP_KERNEL;
    if (!n.is_within_kernel)
        find_reductions(&n, starts);
    for (size_t i = 0; i < COUNT_OF(schedules) && !schedules[i](&n); i++)
        continue;
}
