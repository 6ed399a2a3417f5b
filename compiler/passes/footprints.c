/* What the runtime can skip or leave in place, because of how the task touches each array. */
#include "compiler/analysis/evaluate.h"
#include "compiler/analysis/polynomial.h"
#include "compiler/passes/passes.h"

typedef struct Usage {
    Inst *first;    /* The top-level instruction that first touches the array. */
    InstList early; /* Its accesses there. */
    int count;
    int totals; /* Of those, the ones that come to a single store. */
} Usage;

int64_t known_length(const Compilation *c, const Array *array) {
    Known *length = array->input >= 0 && !array->is_field ? c->known.items[array->input] : NULL;
    if (!length || !length->is_known)
        return -1;
    length->is_pinned = true;
    return (int64_t)length->value;
}

/* The loops that all run an access once a round, if it is run no other way; else -1. */
static int enclosing_loops(const Inst *access, const Inst **loops) {
    int count = 0;
    for (const Inst *at = ir_parent(access); at; at = ir_parent(at)) {
        if (at->op != OP_FOR || count == MAX_TERMS || at->construct->jumps.count != 1 ||
            ir_parent(at->construct->jumps.items[0]) != at || ir_find_exit(at) ||
            !ir_is_const(at->args[FOR_FROM], 0) || !ir_is_const(at->args[FOR_STEP], 1))
            return -1;
        loops[count++] = at;
    }
    return count;
}

/* How many elements the rounds cover, if each takes the next `width` with no gap; else -1. */
static int64_t dense_extent(Polynomials *all, const Inst *access, int64_t width) {
    const Inst *loops[MAX_TERMS];
    int count = enclosing_loops(access, loops);
    const Polynomial *index = polynomial_of(all, access->args[0]);
    if (count != index->count)
        return -1;
    while (count > 0) {
        int next = 0;
        while (next < count && polynomial_factor(index, ir_param(loops[next], 0)) != width)
            next++;
        int64_t rounds = next < count ? known_trip_count(loops[next]) : -1;
        if (rounds <= 0 || width > INT32_MAX)
            return -1;
        width *= rounds;
        loops[next] = loops[--count];
    }
    return width;
}

static bool is_overwritten(const Compilation *c, Polynomials *all, const Array *array,
                           const InstList *stores) {
    uint64_t offsets = 0;
    const Polynomial *first = polynomial_of(all, stores->items[0]->args[0]);
    for (int i = 0; i < stores->count; i++) {
        const Inst *store = stores->items[i];
        const Polynomial *index = polynomial_of(all, store->args[0]);
        if (store->op != OP_STORE || store->block != stores->items[0]->block ||
            !polynomial_same_terms(index, first) || index->constant < 0 || index->constant > 62)
            return false;
        offsets |= UINT64_C(1) << index->constant;
    }
    int64_t extent = dense_extent(all, stores->items[0], __builtin_popcountll(offsets));
    return (offsets & (offsets + 1)) == 0 && extent > 0 && extent == known_length(c, array);
}

static bool is_streamed(Polynomials *all, const Usage *usage) {
    for (int i = 0; i < usage->early.count; i++) {
        const Inst *access = usage->early.items[i], *loop = ir_parent(access);
        if ((access->op != OP_STORE && (access->op != OP_LOAD || i > 0)) || !loop ||
            !ir_is_parallel_loop(loop) || dense_extent(all, access, 1) < 0 ||
            access->args[0] != usage->early.items[0]->args[0] ||
            polynomial_factor(polynomial_of(all, access->args[0]), ir_param(loop, 0)) != 1)
            return false;
        for (; loop; loop = ir_parent(loop))
            if (!ir_is_parallel_loop(loop))
                return false;
    }
    return usage->count == usage->early.count && usage->count <= 2;
}

static void note_access(Compilation *c, Usage *usages, Inst *top, Inst *inst) {
    if (op_is(inst->op, OP_MEMORY)) {
        Usage *usage = &usages[inst->array->id];
        usage->first = usage->first ? usage->first : top;
        usage->count++;
        usage->totals += inst->op == OP_REDUCE || (inst->op == OP_STORE && inst == top);
        if (usage->first == top)
            PUSH(c->arena, usage->early, inst);
    }
    for (int r = 0; r < ir_region_count(inst); r++)
        FOR_EACH_INST (inner, ir_region(inst, r))
            note_access(c, usages, top, inner);
}

bool is_elementwise_loop(const Inst *loop) {
    if (!ir_is_parallel_loop(loop))
        return false;
    FOR_EACH_NESTED (inst, ir_region(loop, 0)) {
        bool is_plain = (inst->op == OP_LOAD || inst->op == OP_STORE) &&
                        inst->args[0] == ir_param(loop, 0) && inst->array->space == SPACE_GLOBAL &&
                        inst->array->overlap_group == 0 && !inst->array->is_reduce;
        if (ir_is_loop(inst) || (op_is(inst->op, OP_EFFECT | OP_MEMORY) && !is_plain))
            return false;
    }
    return true;
}

Function *pass_footprints(Compilation *c, Function *function) {
    Usage *usages = NEW_ARRAY(c->arena, Usage, c->arrays.count);
    Polynomials all = polynomials_for(function);
    int loops = 0, others = 0;
    FOR_EACH_INST (inst, function->body) {
        note_access(c, usages, inst, inst);
        loops += is_elementwise_loop(inst);
        others += !op_is(inst->op, OP_PURE) && inst->op != OP_RETURN;
    }
    c->program->is_elementwise = loops == 1 && others == 1 && !c->uses_threads;
    for (int id = 0; id < c->arrays.count; id++) {
        Array *array = c->arrays.items[id];
        const Usage *usage = &usages[id];
        if (array->input < 0 || !usage->first)
            continue;
        const Inst *first = usage->early.items[0];
        array->reads_reduce_start =
            array->is_reduce && array->is_written &&
            !(first == usage->first && first->op == OP_STORE && ir_is_const(ir_index(first), 0));
        array->is_overwritten =
            array->overlap_group == 0 && is_overwritten(c, &all, array, &usage->early);
        array->is_streamed =
            array->overlap_group == 0 &&
            (is_streamed(&all, usage) || (array->is_reduce && usage->totals == usage->count));
    }
    return function;
}
