/* In a KernelContext kernel whose threads read the same local elements, one thread can stand for
 * several neighbours and read each element once. Between two barriers their order is free. */
#include "compiler/analysis/varying.h"
#include "compiler/schedule/nest.h"

enum {
    MAX_REACH = 4,
    FEWEST_SHARED_LOADS = 8,
    MAX_JAMMED_SIZE = 3000,
    FEWEST_THREADS = 32,
    GROUPS_A_UNIT = 16
};

static bool prevents_jamming(const Inst *inst) {
    return (ir_is_collective(inst) && inst->op != OP_BARRIER) || ir_orders_copies(inst) ||
           inst->op == OP_NEW_ARRAY || inst->op == OP_FAULTED || ir_can_fault(inst) ||
           (inst->op == OP_RETURN && ir_parent(inst)->op != OP_KERNEL);
}

static bool is_launch_wide(const Inst *value, int depth) {
    bool is_fixed = op_is(value->op, OP_PURE) || value->op == OP_CONST || value->op == OP_PARAM ||
                    value->op == OP_GROUP_ID ||
                    (value->op == OP_ARG && value->imm == 0 && value->target->op == OP_FOR);
    for (int i = 0; is_fixed && i < value->arg_count; i++)
        is_fixed = depth > 0 && is_launch_wide(value->args[i], depth - 1);
    return is_fixed;
}

/* The lanes must go through every construct around a barrier together. */
static bool barriers_move_together(const Block *block) {
    FOR_EACH_INST (inst, block) {
        if (inst->construct && ir_find_exit(inst))
            return false;
        if (!inst->construct || !ir_find(inst, ir_is_collective))
            continue;
        if (inst->op != OP_FOR && inst->op != OP_IF)
            return false;
        for (int i = 0; i < (inst->op == OP_FOR ? FOR_INITS : 1); i++)
            if (!is_launch_wide(inst->args[i], 8))
                return false;
        for (int r = 0; r < ir_region_count(inst); r++)
            if (!can_jam(ir_region(inst, r)) || !barriers_move_together(ir_region(inst, r)))
                return false;
    }
    return true;
}

static const Inst *local_id(const Inst *kernel, int axis) {
    FOR_EACH_INST (inst, ir_region(kernel, 0))
        if (inst->op == OP_LOCAL_ID && (int)inst->imm == axis)
            return inst;
    return NULL;
}

static int loads_shared_along(const Function *function, const Inst *kernel, int axis) {
    const Inst *id = local_id(kernel, axis);
    const bool *varying = id ? varying_with(function, ir_region(kernel, 0), id) : NULL;
    int count = 0;
    FOR_EACH_NESTED (inst, ir_region(kernel, 0))
        if (varying && inst->op == OP_LOAD && inst->array->space == SPACE_LOCAL &&
            !varying[inst->id] && !is_divergent(varying, inst) && ir_parent(inst)->op == OP_FOR)
            count += ir_find(ir_parent(inst), ir_is_collective) ? 1 : FEWEST_SHARED_LOADS;
    return count;
}

static bool skip_barrier(Rewriter *r, Inst *inst) {
    (void)r;
    return inst->op == OP_BARRIER;
}

static void emit_coarse(Rewriter *r, Inst *kernel, const int *reach) {
    Builder *b = r->b;
    Inst *copy = rewrite_begin(r, kernel);
    copy->text = "the grid as given, with neighbouring threads merged to share their loads";
    int count = reach[0] * reach[1];
    Rewriter *lanes = NEW_ARRAY(b->arena, Rewriter, count);
    bool *live = memset(NEW_ARRAY(b->arena, bool, r->source->value_count), true,
                        (size_t)r->source->value_count);
    for (int lane = 0; lane < count; lane++) {
        lanes[lane] = rewriter_fork(r);
        lanes[lane].visit = lane > 0 ? skip_barrier : NULL;
        lanes[lane].live = live;
    }
    for (int axis = 0; axis < 2; axis++) {
        const Inst *id = local_id(kernel, axis);
        int threads = copy->construct->group_size[axis] /= reach[axis];
        for (int lane = 0; id && lane < count; lane++) {
            /* Along x, neighbours make wide accesses. Along y, rows apart fall in different banks.
             */
            Inst *own = ir_thread(b, OP_LOCAL_ID, axis);
            live[id->id] = false;
            map_value(&lanes[lane], id,
                      axis == 0
                          ? ir_scale_add(b, own, reach[0], ir_int(b, lane % reach[0]))
                          : ir_binary_int(b, OP_ADD, own, (int64_t)lane / reach[0] * threads));
        }
    }
    jam_range(lanes, count, ir_region(kernel, 0)->first, ir_region(kernel, 0)->last);
    ir_end(b, copy);
}

static bool visit(Rewriter *r, Inst *kernel) {
    if (kernel->op != OP_KERNEL || ir_find(kernel, prevents_jamming) ||
        !barriers_move_together(ir_region(kernel, 0)))
        return false;
    const int *size = kernel->construct->group_size;
    int reach[2] = {1, 1},
        room = MIN(size[0] * size[1] * size[2] / FEWEST_THREADS, MAX_JAMMED_SIZE / ir_size(kernel));
    for (int axis = 1; axis >= 0; axis--) {
        bool gains = loads_shared_along(r->source, kernel, axis) >= FEWEST_SHARED_LOADS;
        while (gains && reach[axis] < MAX_REACH && 2 * reach[0] * reach[1] <= room &&
               size[axis] % (2 * reach[axis]) == 0)
            reach[axis] *= 2;
    }
    if (reach[0] * reach[1] > 1)
        emit_coarse(r, kernel, reach);
    return reach[0] * reach[1] > 1;
}

Function *pass_coarsen(Compilation *c, Function *function) {
    int64_t groups = 1;
    for (int axis = 0; c->uses_threads && axis < 3; axis++)
        groups = MIN(groups * ceil_div(c->grid.global[axis], c->grid.local[axis]), INT32_MAX);
    if (c->target->is_cpu || c->request->options.as_declared ||
        !ir_find_in(function->body, ir_is_collective) ||
        groups < (int64_t)GROUPS_A_UNIT * c->target->compute_units)
        return function;
    return rewrite_function(function, visit, NULL);
}
