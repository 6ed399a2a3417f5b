/* Follows each variable through the IR, to the loop bounds, tests and indices that it reaches. */
#include "dyntest/inference/outline.h"

typedef struct Tracer {
    const Subject *subject;
    Outline *outline;
    Influence *held; /* By array: what is stored in it. */
    bool *is_loaded;
    bool has_changed;
} Tracer;

static void absorb(Tracer *t, Influence *into, Influence from) {
    Influence before = *into;
    *into =
        (Influence){before.any | from.any, before.direct | from.direct, before.spans | from.spans};
    t->has_changed |= memcmp(&before, into, sizeof before) != 0;
}

static void flow(Tracer *t, const Inst *to, Influence from) {
    absorb(t, &t->outline->influences[to->id], from);
}

static Mask param_bits(const Outline *outline, const Inst *param) {
    const Slot *slot = slot_of_param(outline, param);
    if (!slot || slot->value)
        return slot ? slot->value->bit : 0;
    Mask extents = 0;
    for (int i = 0; i < slot->parent->parts.count - 1; i++)
        extents |= slot->parent->parts.items[i]->value->bit;
    return extents;
}

static Influence thread_influence(const Tracer *t, const Inst *inst) {
    const Subject *s = t->subject;
    Mask threads = s->threads[inst->imm]->bit, group = s->group[inst->imm]->bit;
    Mask guards = s->is_guarded ? t->outline->uses.guards[inst->imm] : 0;
    Mask any = inst->op == OP_GLOBAL_ID    ? MARK_VARIES | threads | group | guards
               : inst->op == OP_GROUP_ID   ? MARK_VARIES | threads | guards
               : inst->op == OP_LOCAL_ID   ? MARK_VARIES | group
               : inst->op == OP_LANE       ? MARK_VARIES | group
               : inst->op == OP_GROUP_SIZE ? group
                                           : threads;
    return (Influence){.any = any, .spans = any & guards};
}

static Mask bits_of_kind(const Subject *s, VariableKind kind) {
    Mask bits = 0;
    FOR_EACH_VARIABLE (variable, s)
        bits |= variable->kind == kind ? variable->bit : 0;
    return bits;
}

static void trace_access(Tracer *t, Inst *inst) {
    const Array *array = inst->array;
    const Slot *slot = array->space == SPACE_GLOBAL ? t->outline->origins[array->input].slot : NULL;
    Mask content = slot && slot->content ? slot->content->bit : 0;
    if (inst->op != OP_LOAD)
        absorb(t, &t->held[array->id], influence_of(t->outline, inst->args[inst->arg_count - 1]));
    t->is_loaded[array->id] |= inst->op != OP_STORE;
    /* Sizes that are stored and loaded again are data by then. */
    Mask contents = bits_of_kind(t->subject, VARIABLE_CONTENT);
    Influence held = t->held[array->id];
    flow(t, inst,
         (Influence){.any = MARK_LOADED | content | (held.any & contents),
                     .direct = content | (held.direct & contents)});
}

static void trace_loop(Tracer *t, Inst *loop) {
    int first = loop->op == OP_FOR ? FOR_INITS : 0;
    for (int i = first; i < loop->arg_count; i++) {
        const Inst *param = ir_param(loop, i - first + (loop->op == OP_FOR));
        flow(t, param, influence_of(t->outline, loop->args[i]));
        flow(t, param, (Influence){.any = MARK_VARIES});
        if (loop->op == OP_FOR)
            flow(t, loop->construct->results.items[i - first], t->outline->influences[param->id]);
    }
    for (int i = 0; i < first; i++) {
        Influence bound = influence_of(t->outline, loop->args[i]);
        /* How far the index gets is up to the loop's end, not to the lengths behind its start. */
        if (i == FOR_FROM && bound.any & MARK_VARIES && !loop->is_descending)
            bound.any &= ~bits_of_kind(t->subject, VARIABLE_LENGTH);
        flow(t, ir_param(loop, 0),
             (Influence){bound.any | MARK_VARIES, bound.direct,
                         is_invariant(bound.any) ? bound.any : bound.spans});
    }
}

static bool limits_range(Op op) {
    return op == OP_REM || op == OP_AND || op == OP_MIN || op == OP_MAX;
}

static void trace(Tracer *t, Inst *inst) {
    for (int i = 0; i < inst->arg_count; i++) {
        const Inst *arg = ir_resolve(inst->args[i]);
        Mask bits = param_bits(t->outline, arg);
        flow(t, arg, (Influence){.any = bits, .direct = bits});
    }
    if (op_is(inst->op, OP_THREAD)) {
        flow(t, inst, thread_influence(t, inst));
    } else if (op_is(inst->op, OP_MEMORY)) {
        trace_access(t, inst);
    } else if (ir_is_loop(inst)) {
        trace_loop(t, inst);
    } else if (inst->op == OP_JUMP) {
        for (int i = 0; i < inst->arg_count; i++)
            flow(t, ir_jump_destination(inst->target, i), influence_of(t->outline, inst->args[i]));
    } else if (!inst->construct) {
        for (int i = 0; i < (ir_is_check(inst) ? 1 : inst->arg_count); i++) {
            Influence from = influence_of(t->outline, inst->args[i]);
            from.direct = limits_range(inst->op) || inst->type == TYPE_BOOL ? 0 : from.direct;
            flow(t, inst, from);
        }
    }
}

static bool is_apis(const Inst *inst) {
    return inst->position && starts_with(inst->position->method->owner->name, API_PACKAGE);
}

static bool is_layout(const Inst *inst) {
    return inst->op == OP_MUL && is_apis(inst);
}

const Variable *inner_extent(const Outline *outline, const Inst *sum, Inst **coordinate) {
    for (int side = 0; sum->op == OP_ADD && side < 2; side++) {
        const Inst *product = ir_resolve(sum->args[side]);

        for (int i = 0; is_apis(sum) && product->op == OP_MUL && i < 2; i++) {
            const Slot *slot = slot_of_param(outline, ir_resolve(product->args[i]));
            *coordinate = sum->args[!side];
            if (slot && slot->value && slot->value->kind == VARIABLE_EXTENT && product->position &&
                product->position->method == sum->position->method)
                return slot->value;
        }
    }
    return NULL;
}

int guarded_axis(const Subject *s, const Inst *inst, Inst **bound) {
    if (is_apis(inst) ||
        (inst->op != OP_LT && inst->op != OP_LE && inst->op != OP_BELOW && inst->op != OP_FOR))
        return -1;
    for (int side = 0; side < 2; side++) {
        Mask id = influence_of(s->outline, inst->args[side]).any;
        *bound = inst->args[!side];
        if (id & MARK_LOADED || !is_invariant(influence_of(s->outline, *bound).any) ||
            !type_is_integer((*bound)->type))
            continue;
        for (int axis = 0; axis < 3; axis++)
            if (id & MARK_VARIES && has_all(id, s->threads[axis]->bit | s->group[axis]->bit))
                return axis;
    }
    return -1;
}

static bool leaves_loop(const Inst *branch) {
    const Inst *loop = ir_parent(branch);
    while (loop && !ir_is_loop(loop))
        loop = ir_parent(loop);
    return loop && loop->op == OP_LOOP && ir_find_exit(branch);
}

static void note_operands(Tracer *t, const Inst *inst) {
    Uses *uses = &t->outline->uses;
    bool equates = inst->op == OP_EQ || inst->op == OP_NE;
    bool clamps = (inst->op == OP_MIN || inst->op == OP_MAX) && inst->type == TYPE_I32;
    bool compares = clamps || (inst->type == TYPE_BOOL && inst->arg_count == 2 &&
                               inst->args[0]->type != TYPE_BOOL);
    for (int i = 0; i < inst->arg_count; i++) {
        Mask own = param_bits(t->outline, ir_resolve(inst->args[i]));
        if (!is_layout(inst) && !(inst->op == OP_CHECK_INDEX && i == 1))
            uses->operands |= own;
        if (!compares && inst->op != OP_MUL)
            continue;
        Mask other = influence_of(t->outline, inst->args[!i]).any;
        if (inst->op == OP_MUL && !is_invariant(other))
            uses->factors |= own;
        Mask any = influence_of(t->outline, inst->args[i]).any;
        if (compares && other & MARK_VARIES && !(other & MARK_LOADED))
            *(equates ? &uses->picks : &uses->tests) |= any;
        if (equates && any & other & MARK_LOADED)
            uses->matches |= any;
    }
}

static Mask twiddles_in(const Outline *outline, Inst *index, int depth) {
    index = ir_resolve(index);
    Mask any = influence_of(outline, index).any;
    Mask found = index->op == OP_XOR && any & MARK_VARIES && !(any & MARK_LOADED) ? any : 0;
    for (int i = 0; depth > 0 && i < index->arg_count && op_is(index->op, OP_PURE); i++)
        found |= twiddles_in(outline, index->args[i], depth - 1);
    return found;
}

static Mask params_in_product(const Outline *outline, Inst *value) {
    value = ir_resolve(value);
    Mask found = param_bits(outline, value);
    for (int i = 0; (value->op == OP_MUL || value->op == OP_CONVERT) && i < value->arg_count; i++)
        if (is_invariant(influence_of(outline, value->args[i]).any))
            found |= params_in_product(outline, value->args[i]);
    return found;
}

static void note_uses(Tracer *t, Inst *inst) {
    const Outline *outline = t->outline;
    Uses *uses = &t->outline->uses;
    Influence first = inst->arg_count > 0 ? influence_of(outline, inst->args[0]) : (Influence){0};
    Inst *bound;
    int axis = guarded_axis(t->subject, inst, &bound);
    if (axis >= 0)
        uses->guards[axis] |= influence_of(outline, bound).any;
    note_operands(t, inst);
    if ((inst->op == OP_DIV || inst->op == OP_REM) && first.any & MARK_VARIES &&
        inst->args[1]->op == OP_CHECK_DIVISOR)
        uses->block_sizes |= param_bits(outline, ir_resolve(inst->args[1]->args[0]));
    Mask divisor = inst->op == OP_DIV ? influence_of(outline, inst->args[1]).any : 0;
    if (divisor && is_invariant(divisor))
        uses->scales |= params_in_product(outline, inst->args[0]);
    if (inst->op == OP_FOR) {
        Influence end = influence_of(outline, inst->args[FOR_TO]);
        uses->loop_starts |= first.any | influence_of(outline, inst->args[FOR_STEP]).any;
        uses->direct_starts |= first.direct;
        uses->loop_ends |= end.any;
        uses->direct_ends |= end.direct;
    } else if (inst->op == OP_IF && leaves_loop(inst)) {
        uses->loop_exits |= first.any;
    } else if (inst->op == OP_CHECK_DIVISOR) {
        uses->divisors |= first.any;
    } else if (inst->op == OP_CHECK_INDEX) {
        uses->indices |= first.any;
        uses->direct_indices |= first.direct;
        uses->twiddles |= twiddles_in(outline, inst->args[0], 2);
    } else if (inst->op == OP_STORE && !t->is_loaded[inst->array->id]) {
        uses->scatters |= first.direct;
    }
}

void trace_influences(Subject *s) {
    Outline *outline = s->outline;
    Tracer t = {s, outline, NEW_ARRAY(s->arena, Influence, outline->array_count),
                NEW_ARRAY(s->arena, bool, outline->array_count), true};
    outline->influences = NEW_ARRAY(s->arena, Influence, outline->function->value_count);
    while (t.has_changed) {
        t.has_changed = false;
        FOR_EACH_NESTED (inst, outline->function->body)
            trace(&t, inst);
    }
    outline->uses = (Uses){0};
    FOR_EACH_NESTED (inst, outline->function->body)
        note_uses(&t, inst);
}
