/* A CPU's compiler leaves a gather inside its loop, however often it fetches the same elements. */
#include "compiler/analysis/evaluate.h"
#include "compiler/passes/passes.h"

static bool needs_only(const Inst *inst, const Inst *loop, const bool *is_fixed) {
    for (int i = 0; i < inst->arg_count; i++)
        if (ir_is_inside(inst->args[i], loop) && !is_fixed[inst->args[i]->id])
            return false;
    return true;
}

/* An index may be in range only because of a test before it, so the search ends at the first. */
static bool mark_fixed(Inst *loop, bool *is_fixed) {
    bool has_load = false;
    for (Inst *inst = ir_region(loop, 0)->first; op_is(inst->op, OP_PURE | OP_MEMORY);
         inst = inst->next) {
        bool is_load = inst->op == OP_LOAD && inst->array->space == SPACE_GLOBAL;
        is_fixed[inst->id] = (is_load || ir_can_speculate(inst)) &&
                             needs_only(inst, loop, is_fixed) &&
                             !(is_load && ir_writes_array(loop, inst->array));
        has_load |= is_load && is_fixed[inst->id];
    }
    return has_load;
}

static bool hoist_from(Inst *loop, bool *is_fixed) {
    if (loop->op != OP_FOR || loop->is_parallel || !ir_parent(loop) ||
        ir_find(loop, ir_is_collective) || ir_find(loop, ir_is_parallel_loop) ||
        !mark_fixed(loop, is_fixed) || known_trip_count(loop) <= 1)
        return false;
    FOR_EACH_INST_SAFE (inst, ir_region(loop, 0))
        if (is_fixed[inst->id])
            ir_move(inst, inst->next, loop->block, loop);
    return true;
}

Function *pass_hoist_loads(Compilation *c, Function *function) {
    if (!c->target->is_cpu || c->request->options.as_declared)
        return function;
    bool *is_fixed = NEW_ARRAY(c->arena, bool, function->value_count), has_moved = false;
    FOR_EACH_NESTED (inst, function->body)
        has_moved |= hoist_from(inst, is_fixed);
    return has_moved ? pass_simplify(c, function) : function;
}
