/* Accesses of one block to base + 0, 1, 2, 3 become one aligned vector access: loads where the
 * first of them stood, stores where the last did. */
#include "compiler/analysis/polynomial.h"
#include "compiler/passes/passes.h"

enum { WIDEST_BYTES = 16, MAX_LANES = 4, WINDOW = 600 };

typedef struct Bundle {
    Inst *members[MAX_LANES];
    int lanes;
    Inst *leader; /* The member at which the vector access goes. */
    Inst *vector;
} Bundle;

typedef struct Widener {
    Arena *arena;
    Polynomials polynomials;
    Bundle **bundle_of; /* By id. */
    int count;
} Widener;

static const Inst *split_index(const Inst *access, int64_t *offset) {
    const Inst *index = access->args[0];
    const Inst *constant = index->op == OP_CONST                                   ? index
                           : index->op == OP_ADD && index->args[1]->op == OP_CONST ? index->args[1]
                                                                                   : NULL;
    *offset = constant ? (int64_t)constant->imm : 0;
    return constant == index ? NULL : constant ? index->args[0] : index;
}

static bool blocks_moving(const Inst *first, const Inst *inst) {
    /* A test in between may be what keeps a later load in range. */
    if (inst->construct || inst->op == OP_BARRIER || ir_orders_copies(inst))
        return true;
    return inst->array && arrays_may_alias(inst->array, first->array) &&
           (inst->op != first->op || inst->imm != first->imm || inst->array != first->array);
}

/* Whether the copies' words lie side by side in their source too, and aligned. */
static bool have_one_source(Widener *w, const Bundle *copies) {
    const Inst *first = copies->members[0]->args[1];
    const Polynomial *start = polynomial_of(&w->polynomials, first->args[0]);
    int64_t each = 4 / type_size(first->array->element);
    for (int lane = 1; lane < copies->lanes; lane++) {
        const Inst *address = copies->members[lane]->args[1];
        const Polynomial *index = polynomial_of(&w->polynomials, address->args[0]);
        if (address->array != first->array || !polynomial_same_terms(index, start) ||
            index->constant != start->constant + lane * each)
            return false;
    }
    return residue_of(&w->polynomials, first->args[0], copies->lanes * each) == 0;
}

static bool gather(Widener *w, Inst *first, int lanes) {
    int lane = (int)residue_of(&w->polynomials, first->args[0], lanes), found = 0, steps = 0;
    int64_t start, offset;
    const Inst *base = split_index(first, &start);
    Bundle bundle = {.lanes = lanes, .leader = first};
    for (Inst *inst = first; lane >= 0 && inst && found < lanes && steps++ < WINDOW;
         inst = inst->next) {
        if (blocks_moving(first, inst))
            return false;
        if (inst->array != first->array)
            continue;
        bool is_near = split_index(inst, &offset) == base && inst->lanes == 1;
        int64_t at = offset - start + lane;
        bool is_member = is_near && at >= 0 && at < lanes;
        if (inst->op != OP_LOAD && (!is_near || (is_member && bundle.members[at])))
            return false;
        if (is_member && !bundle.members[at] && !w->bundle_of[inst->id]) {
            bundle.members[at] = inst;
            bundle.leader = inst->op == OP_LOAD ? first : inst;
            found++;
        }
    }
    if (found < lanes || (first->op == OP_COPY && !have_one_source(w, &bundle)))
        return false;
    Bundle *kept = COPY_ARRAY(w->arena, &bundle, 1);
    for (int i = 0; i < lanes; i++)
        w->bundle_of[bundle.members[i]->id] = kept;
    w->count++;
    return true;
}

static bool visit(Rewriter *r, Inst *inst) {
    Bundle *bundle = ((Widener *)r->context)->bundle_of[inst->id];
    if (!bundle)
        return false;
    int lane = 0;
    while (bundle->members[lane] != inst)
        lane++;
    if (inst == bundle->leader) {
        Inst wide = *inst, *values[MAX_LANES];
        Inst *args[2] = {ir_binary_int(r->b, OP_SUB, mapped(r, inst->args[0]), lane)};
        for (int i = 0; inst->op == OP_STORE && i < bundle->lanes; i++)
            values[i] = mapped(r, bundle->members[i]->args[1]);
        args[1] = inst->op == OP_STORE  ? ir_pack(r->b, values, bundle->lanes)
                  : inst->op == OP_COPY ? mapped(r, bundle->members[0]->args[1])
                                        : NULL;
        wide.lanes = bundle->lanes;
        wide.is_aligned = true;
        wide.name = NULL;
        bundle->vector = rewrite_with(r, &wide, args);
    }
    if (inst->op == OP_LOAD)
        map_value(r, inst, ir_extract(r->b, bundle->vector, lane));
    return true;
}

Function *pass_widen(Compilation *c, Function *function) {
    if (c->target->is_cpu || c->request->options.as_declared)
        return function;
    Widener w = {c->arena, polynomials_for(function),
                 NEW_ARRAY(c->arena, Bundle *, function->value_count), 0};
    FOR_EACH_NESTED (inst, function->body) {
        if ((inst->op != OP_LOAD && !ir_only_writes(inst)) || inst->lanes > 1 ||
            w.bundle_of[inst->id] || inst->array->space == SPACE_PRIVATE ||
            inst->array->is_misaligned || !ir_parent(inst) ||
            (type_size(inst->array->element) < 4 && c->target->ptx_architecture == 0))
            continue;
        int lanes = MIN(WIDEST_BYTES / type_size(inst->array->element), MAX_LANES);
        while (lanes > 1 && !gather(&w, inst, lanes))
            lanes /= 2;
    }
    return w.count > 0 ? rewrite_function(function, visit, &w) : function;
}
