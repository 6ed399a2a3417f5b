/* Each thread keeps a partial, each group combines its threads in a fixed tree, and one more group
 * combines the groups. Nothing depends on timing, so runs repeat. */
#include "compiler/analysis/evaluate.h"
#include "compiler/schedule/nest.h"

enum { FINAL_GROUP_SIZE = 256, MANY_ATOMICS = 4096 };

Reduction *reduction_of(const Nest *n, const Inst *inst) {
    for (int i = 0; i < n->reductions.count; i++) {
        Reduction *known = &n->reductions.items[i];
        if (known->array == inst->array && ir_is_const(inst->args[0], known->index))
            return known;
    }
    return NULL;
}

bool only_counts(const Nest *n, const int *uses, const Array *array) {
    FOR_EACH_NESTED (inst, n->body)
        if (inst->array && arrays_may_alias(inst->array, array) &&
            (inst->array != array || inst->op != OP_ATOMIC_ADD || uses[inst->id] > 0))
            return false;
    return array->space == SPACE_GLOBAL && !n->c->request->options.as_declared;
}

static bool is_atomic_add(const Inst *inst) {
    return inst->op == OP_ATOMIC_ADD;
}

/* Atomic additions to fixed elements, whose values nobody sees, are a sum. */
static void adopt_atomic_sums(Nest *n) {
    const int *uses = ir_find_in(n->body, is_atomic_add) ? ir_count_uses(n->source) : NULL;
    InstList sums = {0};
    FOR_EACH_NESTED (inst, n->body)
        if (is_atomic_add(inst) && inst->args[0]->op == OP_CONST &&
            is_at_least(n->rounds, MANY_ATOMICS) && only_counts(n, uses, inst->array))
            PUSH(n->c->arena, sums, inst);
    for (int i = 0; i < sums.count; i++) {
        sums.items[i]->op = OP_REDUCE;
        sums.items[i]->imm = OP_ADD;
    }
}

bool starts_reduction(const Inst *store, const Inst *loop) {
    if (store->args[0]->op != OP_CONST || store->args[1]->type != store->array->element)
        return false;
    bool is_reduced = false;
    FOR_EACH_NESTED (inst, ir_region(loop, 0)) {
        if (!inst->array || !arrays_may_alias(inst->array, store->array))
            continue;
        if (inst->op != OP_REDUCE || inst->array != store->array)
            return false;
        is_reduced |= ir_is_const(inst->args[0], (int64_t)store->args[0]->imm);
    }
    /* A nest with no rounds may launch nothing. */
    for (; is_reduced && ir_is_parallel_loop(loop); loop = ir_region(loop, 0)->first)
        is_reduced = known_trip_count(loop) > 0;
    return is_reduced;
}

void find_reductions(Nest *n, InstList starts) {
    adopt_atomic_sums(n);
    FOR_EACH_NESTED (inst, n->body)
        if (inst->op == OP_REDUCE && !reduction_of(n, inst))
            PUSH(n->c->arena, n->reductions,
                 (Reduction){.array = inst->array,
                             .index = (int64_t)inst->args[0]->imm,
                             .op = (Op)inst->imm});
    for (int i = starts.count - 1; i >= 0; i--)
        reduction_of(n, starts.items[i])->start = mapped(&n->r, starts.items[i]->args[1]);
}

void combine_into(Builder *b, Op op, Array *array, Inst *index, Inst *value) {
    ir_store(b, array, index, ir_binary(b, op, ir_load(b, array, index), value));
}

bool rewrite_reduce(Nest *n, Rewriter *r, const Inst *inst) {
    if (inst->op != OP_REDUCE)
        return false;
    const Reduction *reduction = reduction_of(n, inst);
    combine_into(n->b, reduction->op, reduction->partial, ir_int(n->b, 0),
                 mapped(r, inst->args[1]));
    return true;
}

void start_partials(Nest *n) {
    for (int i = 0; i < n->reductions.count; i++) {
        Reduction *reduction = &n->reductions.items[i];
        Type type = reduction->array->element;
        reduction->partial = new_array(n->c, "partial", type, SPACE_PRIVATE, 1);
        ir_store(n->b, reduction->partial, ir_int(n->b, 0),
                 ir_const(n->b, type, op_identity(reduction->op, type)));
    }
}

Inst *across_subgroup(Builder *b, Op op, Inst *value, Inst *thread, int width) {
    Inst *lane = ir_binary_int(b, OP_AND, thread, SUBGROUP_SIZE - 1);
    for (int distance = width / 2; distance > 0; distance /= 2)
        value =
            ir_binary(b, op, value,
                      ir_binary(b, OP_SHUFFLE, value, ir_binary_int(b, OP_XOR, lane, distance)));
    return value;
}

/* The group's size is a power of two. Thread 0 gets the total. */
static Inst *across_group(Nest *n, const Reduction *reduction, Inst *thread, int size) {
    Builder *b = n->b;
    Inst *value = ir_load(b, reduction->partial, ir_int(b, 0));
    int width = n->c->target->subgroup_size;
    width = width > 0 && size >= width ? width : 1;
    value = across_subgroup(b, reduction->op, value, thread, width);
    int count = size / width;
    if (count == 1)
        return value;
    Array *shared = new_array(n->c, "shares", value->type, SPACE_LOCAL, count);
    Inst *branch =
        ir_begin_if(b, ir_binary_int(b, OP_EQ, ir_binary_int(b, OP_AND, thread, width - 1), 0));
    ir_store(b, shared, ir_binary_int(b, OP_DIV, thread, width), value);
    ir_end(b, branch);
    ir_barrier(b, false);
    if (count <= width)
        return across_subgroup(b, reduction->op,
                               ir_load(b, shared, ir_binary_int(b, OP_AND, thread, count - 1)),
                               thread, count);
    for (count /= 2; count > 0; count /= 2) {
        branch = ir_begin_if(b, ir_binary_int(b, OP_LT, thread, count));
        combine_into(b, reduction->op, shared, thread,
                     ir_load(b, shared, ir_binary_int(b, OP_ADD, thread, count)));
        ir_end(b, branch);
        ir_barrier(b, false);
    }
    return ir_load(b, shared, ir_int(b, 0));
}

/* With `totals`, each group writes its own there; without, the only group writes the result. */
static void end_with_totals(Nest *n, Inst *kernel, bool is_last) {
    Builder *b = n->b;
    int size;
    Inst *thread = thread_in_group(b, kernel, &size), *group = ir_int(b, 0);
    for (int axis = 2; n->reductions.count > 0 && axis >= 0; axis--) {
        if (!ir_is_const(kernel->args[axis], 1))
            group = ir_binary(b, OP_ADD, ir_binary(b, OP_MUL, group, kernel->args[axis]),
                              ir_thread(b, OP_GROUP_ID, axis));
    }
    for (int i = 0; i < n->reductions.count; i++) {
        const Reduction *reduction = &n->reductions.items[i];
        Inst *total = across_group(n, reduction, thread, size);
        Inst *branch = ir_begin_if(b, ir_binary_int(b, OP_EQ, thread, 0));
        if (is_last && reduction->start)
            ir_store(b, reduction->array, ir_int(b, reduction->index),
                     ir_binary(b, reduction->op, reduction->start, total));
        else if (is_last)
            combine_into(b, reduction->op, reduction->array, ir_int(b, reduction->index), total);
        else
            ir_store(b, reduction->totals, group, total);
        ir_end(b, branch);
    }
    ir_end(b, kernel);
}

void finish_kernel(Nest *n, Inst *kernel, int64_t most_groups) {
    Builder *b = n->b;
    b->position = kernel->position;
    for (int i = 0; most_groups > 1 && i < n->reductions.count; i++) {
        Reduction *reduction = &n->reductions.items[i];
        reduction->totals =
            new_array(n->c, "totals", reduction->array->element, SPACE_GLOBAL, most_groups);
    }
    end_with_totals(n, kernel, most_groups <= 1);
    if (n->reductions.count == 0 || most_groups <= 1)
        return;
    int size = 1;
    while (!n->c->target->is_cpu && 2 * size <= MIN(FINAL_GROUP_SIZE, n->c->target->max_group_size))
        size *= 2;
    Inst *groups = ir_binary(b, OP_MUL, ir_binary(b, OP_MUL, kernel->args[0], kernel->args[1]),
                             kernel->args[2]);
    Inst *last =
        begin_kernel(b, NULL, (int[]){size, 1, 1}, "one group combines the groups' totals");
    start_partials(n);
    Inst *loop = begin_counting(b, ir_thread(b, OP_LOCAL_ID, 0), groups, size);
    for (int i = 0; i < n->reductions.count; i++) {
        const Reduction *reduction = &n->reductions.items[i];
        combine_into(b, reduction->op, reduction->partial, ir_int(b, 0),
                     ir_load(b, reduction->totals, ir_param(loop, 0)));
    }
    ir_end(b, loop);
    end_with_totals(n, last, true);
}
