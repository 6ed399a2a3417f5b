#include "compiler/analysis/varying.h"
#include "compiler/rules/rules.h"

/* Small enough that any real group has these threads. */
enum { SMALL_SIDE = 4 };
/* Large enough that no fraction of it splits a subgroup. */
enum { LARGE_SIDE = 1024 };

static bool uses_axis(const Function *function, int axis) {
    FOR_EACH_NESTED (inst, function->body)
        if (ir_is_id_in_group(inst) && inst->imm == (Bits)axis)
            return true;
    return false;
}

int count_thread_axes(const Function *function) {
    return uses_axis(function, 0) + uses_axis(function, 1) + uses_axis(function, 2);
}

/* Neighbours, mirror images and the partners in a tree are among these. */
static bool is_sampled(int id, int side, int axes) {
    return id <= (axes == 1 ? 3 : 1) || id == side - 1 || (axes == 1 && (id & (id - 1)) == 0);
}

Traces trace_group(TracedGroup *group, int side) {
    int axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        group->size[axis] = uses_axis(group->function, axis) ? side : 1;
        axes += group->size[axis] > 1;
    }
    Traces traces = {0};
    const int *size = group->size;
    /* The last thread goes first, as it is the likeliest to show that the group is too large. */
    for (int linear = size[0] * size[1] * size[2] - 1; linear >= 0; linear--) {
        int id[3] = {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
        if (is_sampled(id[0], side, axes) && is_sampled(id[1], side, axes) &&
            is_sampled(id[2], side, axes))
            PUSH(group->arena, traces, trace_thread(group, id));
    }
    return traces;
}

/* The branch in `construct` by which some threads, and not others, get out of `scope`. */
static const Inst *find_uneven_exit(const bool *varying, Inst *construct, const Inst *scope) {
    for (int r = 0; r < ir_region_count(construct); r++) {
        FOR_EACH_NESTED (exit, ir_region(construct, r)) {
            bool leaves = exit->op == OP_RETURN || (exit->op == OP_JUMP && exit->target != scope &&
                                                    !ir_is_inside(exit->target, scope));
            for (const Inst *at = exit; leaves && at != construct;) {
                at = ir_parent(at);
                if (at->op == OP_IF && varying[ir_resolve(at->args[0])->id])
                    return at;
            }
        }
    }
    return NULL;
}

static bool decides_unevenly(const bool *varying, const Inst *construct) {
    int count = construct->op == OP_IF ? 1 : construct->op == OP_FOR ? FOR_INITS : 0;
    for (int i = 0; i < count; i++)
        if (varying[ir_resolve(construct->args[i])->id])
            return true;
    return false;
}

/* The branch or loop that may keep some threads of a group from `inst`, or NULL. */
static const Inst *find_guard(const bool *varying, const Inst *inst) {
    const Inst *guard = NULL;
    for (const Inst *at = inst; at && !guard; at = ir_parent(at)) {
        Inst *parent = ir_parent(at);
        for (Inst *earlier = at->previous; earlier && !guard; earlier = earlier->previous)
            guard = find_uneven_exit(varying, earlier, earlier);
        if (!guard && parent && decides_unevenly(varying, parent))
            guard = parent;
        if (!guard && parent && ir_is_loop(parent))
            guard = find_uneven_exit(varying, parent, parent);
    }
    return guard;
}

static bool is_reached_unevenly(const Traces *traces, const Inst *barrier) {
    int expected = -1;
    for (int t = 0; t < traces->count; t++) {
        const ThreadTrace *trace = &traces->items[t];
        int visits = trace->visits[barrier->id];
        if (trace->misses_barriers)
            continue;
        if (expected >= 0 && visits != expected)
            return true;
        expected = visits;
    }
    return false;
}

/* Returns false if some barrier is surely broken. */
static bool check_barriers(TracedGroup group, Diags *diags) {
    Traces traces = {0};
    const Inst *reported = NULL;
    bool are_sound = true;
    FOR_EACH_NESTED (inst, group.function->body) {
        const Inst *guard = inst->op == OP_BARRIER ? find_guard(group.varying, inst) : NULL;
        if (!guard || guard == reported)
            continue;
        reported = guard;
        if (traces.count == 0)
            traces = trace_group(&group, SMALL_SIDE);
        bool is_proven = is_reached_unevenly(&traces, inst);
        are_sound &= !is_proven;
        diag_relate(diags->arena,
                    is_proven ? report(diags, E_DIVERGENT_BARRIER, inst->position,
                                       "only some threads of a group reach this barrier")
                              : report(diags, E_GUARDED_BARRIER, inst->position,
                                       "some threads of a group may not reach this barrier"),
                    "the threads part in", guard->position);
    }
    return are_sound;
}

/* Threads that are in the first subgroup, whatever the group's real size. */
static Traces trace_subgroup(TracedGroup group) {
    static const int lanes[] = {0, 1, 2, 3, SUBGROUP_SIZE / 2, SUBGROUP_SIZE - 1};
    int count = count_thread_axes(group.function) == 1 ? (int)COUNT_OF(lanes) : SMALL_SIDE;
    for (int axis = 0; axis < 3; axis++)
        group.size[axis] = LARGE_SIDE;
    Traces traces = {0};
    for (int i = 0; i < count; i++)
        PUSH(group.arena, traces, trace_thread(&group, (int[3]){lanes[i]}));
    return traces;
}

static void check_matrix_operations(TracedGroup group, Diags *diags) {
    Traces traces = {0};
    const Inst *reported = NULL;
    FOR_EACH_NESTED (inst, group.function->body) {
        const Inst *guard = ir_needs_every_lane(inst) ? find_guard(group.varying, inst) : NULL;
        if (!guard || guard == reported)
            continue;
        traces = traces.count > 0 ? traces : trace_subgroup(group);
        if (!is_reached_unevenly(&traces, inst))
            continue;
        reported = guard;
        diag_relate(diags->arena,
                    report(diags, E_DIVERGENT_MATRIX, inst->position,
                           "only some threads of a warp reach this matrix operation"),
                    "the threads part in", guard->position);
    }
}

static void check_copies(const Function *function, Diags *diags) {
    const Inst *copy = NULL;
    bool commits = false, awaits = false;
    FOR_EACH_NESTED (inst, function->body) {
        copy = !copy && inst->op == OP_COPY ? inst : copy;
        commits |= inst->op == OP_COMMIT_COPIES;
        awaits |= inst->op == OP_AWAIT_COPIES;
    }
    if (copy && !(commits && awaits))
        report(diags, E_UNAWAITED_COPY, copy->position, "the kernel never %s this copy into %s",
               awaits ? "commits" : "waits for", array_label(diags->arena, copy->array));
}

static bool reads_element(Inst *value, const Inst *store, int depth) {
    value = ir_resolve(value);
    if (value->op == OP_LOAD)
        return value->array == store->array && ir_index(value) == ir_index(store);
    for (int i = 0; depth > 0 && op_is(value->op, OP_PURE) && i < value->arg_count; i++)
        if (reads_element(value->args[i], store, depth - 1))
            return true;
    return false;
}

static void check_shared_updates(const TracedGroup *group, Diags *diags) {
    enum { SEARCH_DEPTH = 4 };
    FOR_EACH_NESTED (inst, group->function->body)
        if (inst->op == OP_STORE && inst->array->space == SPACE_GLOBAL && !inst->array->is_reduce &&
            !inst->array->is_many && !group->varying[ir_index(inst)->id] &&
            group->varying[ir_resolve(inst->args[1])->id] &&
            reads_element(inst->args[1], inst, SEARCH_DEPTH) && !find_guard(group->varying, inst))
            report(diags, E_SHARED_UPDATE, inst->position,
                   "every thread of a group updates the same element of %s",
                   array_label(diags->arena, inst->array));
}

void rule_threads(const Function *function, Diags *diags) {
    /* A @Parallel loop's index differs between threads too, but has rules of its own. */
    if (count_thread_axes(function) == 0 || ir_find_in(function->body, ir_is_parallel_loop))
        return;
    Arena scratch = {0};
    TracedGroup group = {.arena = &scratch,
                         .function = function,
                         .varying = varying_in_group(function),
                         .guess = 64};
    if (check_barriers(group, diags))
        rule_local_races(group, diags);
    check_matrix_operations(group, diags);
    check_copies(function, diags);
    check_shared_updates(&group, diags);
    arena_release(&scratch);
}
