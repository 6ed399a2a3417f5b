#include "compiler/analysis/varying.h"

typedef struct Spread {
    bool *varying;
    bool changed;
    bool is_by_subgroup;
} Spread;

static void mark(Spread *s, const Inst *value, bool is_varying) {
    s->changed |= is_varying && !s->varying[value->id];
    s->varying[value->id] |= is_varying;
}

static bool varies(const Spread *s, Inst *value) {
    return s->varying[ir_resolve(value)->id];
}

static void spread_through_jump(Spread *s, const Inst *jump) {
    const Inst *target = jump->target;
    bool diverges = target->op == OP_IF && varies(s, target->args[0]);
    for (const Inst *at = ir_parent(jump); at != target; at = ir_parent(at))
        diverges |= s->varying[at->id];
    for (const Inst *at = jump; diverges && at != target; at = ir_parent(at))
        mark(s, ir_parent(at), true);
    for (int i = 0; i < jump->arg_count; i++)
        mark(s, ir_jump_destination(target, i), diverges || varies(s, jump->args[i]));
}

static void spread_into_loop(Spread *s, const Inst *loop) {
    int first = loop->op == OP_FOR ? FOR_INITS : 0;
    bool has_own_range = false;
    for (int i = 0; i < first; i++)
        has_own_range |= varies(s, loop->args[i]);
    mark(s, loop, has_own_range);
    if (loop->op == OP_FOR)
        mark(s, ir_param(loop, 0),
             varies(s, loop->args[FOR_FROM]) || varies(s, loop->args[FOR_STEP]));
    for (int i = 0; i < ir_jump_arity(loop); i++) {
        Inst *param = ir_jump_destination(loop, i);
        mark(s, param, varies(s, loop->args[first + i]));
        if (loop->op == OP_FOR)
            mark(s, loop->construct->results.items[i], has_own_range || varies(s, param));
    }
}

/* As `localIdx / 32` does. */
static bool drops_lane(const Inst *inst) {
    Op op = inst->op;
    if (op != OP_DIV && op != OP_SHR && op != OP_USHR)
        return false;
    const Inst *id = ir_resolve(inst->args[0]), *amount = ir_resolve(inst->args[1]);
    return ir_is_id_in_group(id) && amount->op == OP_CONST &&
           (op == OP_DIV ? amount->imm : (Bits)1 << (amount->imm & 31)) % SUBGROUP_SIZE == 0;
}

static bool *spread_as(Spread s, const Block *block) {
    for (s.changed = true; s.changed;) {
        s.changed = false;
        FOR_EACH_NESTED (inst, block) {
            if (inst->op == OP_JUMP)
                spread_through_jump(&s, inst);
            else if (ir_is_loop(inst))
                spread_into_loop(&s, inst);
            else if (!s.is_by_subgroup || !drops_lane(inst))
                for (int i = 0; i < ir_operand_count(inst); i++)
                    mark(&s, inst, varies(&s, inst->args[i]));
        }
    }
    return s.varying;
}

static bool *spread(bool *varying, const Block *block) {
    return spread_as((Spread){.varying = varying}, block);
}

static bool is_unpredictable(const Inst *inst) {
    return inst->op == OP_ATOMIC_ADD || inst->op == OP_ATOMIC_CAS || inst->op == OP_FAULTED ||
           (inst->op == OP_LOAD && inst->array->space == SPACE_PRIVATE);
}

bool *varying_in_loop(const Function *function, Inst *loop) {
    bool *varying = NEW_ARRAY(function->arena, bool, function->value_count);
    for (int i = 0; i < loop->construct->params.count; i++)
        varying[ir_param(loop, i)->id] = true;
    FOR_EACH_NESTED (inst, ir_region(loop, 0))
        varying[inst->id] = is_unpredictable(inst) || inst->op == OP_UNKNOWN ||
                            (inst->op == OP_LOAD && ir_writes_array(loop, inst->array));
    return spread(varying, ir_region(loop, 0));
}

bool *varying_with(const Function *function, const Block *block, const Inst *value) {
    bool *varying = NEW_ARRAY(function->arena, bool, function->value_count);
    FOR_EACH_NESTED (inst, block)
        varying[inst->id] = is_unpredictable(inst);
    varying[value->id] = true;
    return spread(varying, block);
}

bool *varying_in_group(const Function *function) {
    bool *varying = NEW_ARRAY(function->arena, bool, function->value_count);
    FOR_EACH_NESTED (inst, function->body)
        varying[inst->id] = is_unpredictable(inst) || ir_is_id_in_group(inst);
    return spread(varying, function->body);
}

bool *varying_in_subgroup(const Function *function) {
    bool *varying = NEW_ARRAY(function->arena, bool, function->value_count);
    FOR_EACH_NESTED (inst, function->body)
        varying[inst->id] = is_unpredictable(inst) || (ir_is_id_in_group(inst) && inst->imm == 0) ||
                            inst->op == OP_SHUFFLE;
    /* A @Parallel loop gives each thread its own rounds. */
    FOR_EACH_NESTED (inst, function->body)
        for (int i = 0; ir_is_loop(inst) && i < inst->construct->params.count; i++)
            varying[ir_param(inst, i)->id] |= ir_param(inst, i)->is_parallel;
    return spread_as((Spread){.varying = varying, .is_by_subgroup = true}, function->body);
}

/* Outside loops, threads that part after the instruction do not matter. */
bool *varying_with_data(const Function *function) {
    bool *varying = NEW_ARRAY(function->arena, bool, function->value_count);
    FOR_EACH_NESTED (inst, function->body)
        varying[inst->id] =
            op_is(inst->op, OP_MEMORY) || ir_is_check(inst) || inst->op == OP_SHUFFLE;
    return spread(varying, function->body);
}

bool is_divergent(const bool *varying, const Inst *inst) {
    for (const Inst *parent; (parent = ir_parent(inst)); inst = parent) {
        if (ir_is_loop(parent) ? varying[parent->id]
                               : parent->op == OP_IF && varying[ir_resolve(parent->args[0])->id])
            return true;
        for (Inst *earlier = inst->previous; earlier; earlier = earlier->previous)
            if (earlier->construct && varying[earlier->id] && ir_find_exit(earlier))
                return true;
    }
    return false;
}
