/* Gives a KernelContext kernel its threads. */
#include "compiler/analysis/evaluate.h"
#include "compiler/passes/passes.h"

enum { DEFAULT_GROUP_SIZE = 256 };

typedef struct Threads {
    Compilation *c;
    Inst *global_ids[3], *local_ids[3], *group_ids[3];
    Inst *body;
} Threads;

static bool fits_device(const Target *target, const int64_t *size) {
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] < 1 || size[axis] > target->max_group_extent[axis])
            return false;
    return size[0] * size[1] * size[2] <= target->max_group_size;
}

void adopt_grid(Compilation *c, Grid grid) {
    bool is_given = grid.local[0] > 0;
    for (int axis = 0; axis < 3; axis++) {
        bool is_used = axis < grid.dimensions;
        grid.global[axis] = is_used ? MAX(grid.global[axis], 0) : 1;
        grid.local[axis] = is_used ? MAX(grid.local[axis], 1) : 1;
        grid.offset[axis] = is_used ? grid.offset[axis] : 0;
        c->global_size[axis] = (Known){.value = (Bits)grid.global[axis], .is_known = true};
    }
    if (is_given && !fits_device(c->target, grid.local)) {
        diag_add(c->diags, SEVERITY_WARNING, NULL,
                 "the grid's local size %lld x %lld x %lld is too large for the device, so it is "
                 "dropped",
                 (long long)grid.local[0], (long long)grid.local[1], (long long)grid.local[2]);
        is_given = false;
    }
    int64_t room = MIN(DEFAULT_GROUP_SIZE, c->target->max_group_size);
    for (int axis = 0; !is_given && axis < 3; axis++) {
        int64_t size = MIN(room, c->target->max_group_extent[axis]);
        size = MIN(size, axis == 0 && grid.global[1] > 1 ? 32 : size);
        while (size > 1 && grid.global[axis] % size != 0)
            size--;
        grid.local[axis] = MAX(size, 1);
        room /= grid.local[axis];
    }
    c->grid = grid;
}

Inst *grid_value(Compilation *c, Builder *b, Op op, int axis) {
    if (c->grid.dimensions == 0 || (op != OP_GROUP_SIZE && op != OP_GLOBAL_SIZE))
        return ir_thread(b, op, axis);
    if (op == OP_GROUP_SIZE || axis >= c->grid.dimensions)
        return ir_int(b, c->grid.local[axis]);
    return ir_emit(b, &(Inst){.op = OP_PARAM,
                              .type = TYPE_I32,
                              .imm = (Bits)(PARAM_GLOBAL_SIZE + axis),
                              .known = &c->global_size[axis]});
}

static int parallel_height(const Inst *inst) {
    int height = 0;
    for (int r = 0; r < ir_region_count(inst); r++) {
        FOR_EACH_INST (inner, ir_region(inst, r)) {
            int own = parallel_height(inner);
            height = MAX(height, own);
        }
    }
    return height + ir_is_parallel_loop(inst);
}

/* With no grid, the first nest of @Parallel loops gives the threads, innermost along x. */
static Grid implied_grid(const Compilation *c, const Function *function) {
    Grid grid = {.dimensions = 1, .global = {1, 1, 1}};
    const Inst *loop = ir_find_in(function->body, ir_is_parallel_loop);
    if (!loop && c->request->world->knows_only_types)
        grid = (Grid){.dimensions = 3, .global = {1024, 1024, 4}, .local = {16, 16, 1}};
    for (; loop; loop = ir_find_in(ir_region(loop, 0), ir_is_parallel_loop)) {
        int axis = parallel_height(loop) - 1;
        int64_t rounds = known_trip_count(loop);
        if (axis < 3) {
            grid.dimensions = MAX(grid.dimensions, axis + 1);
            grid.global[axis] = rounds < 0 ? DEFAULT_GROUP_SIZE : MAX(rounds, 1);
        }
    }
    return grid;
}

static void spread_over_threads(Rewriter *r, Inst *loop, int axis) {
    const Threads *threads = r->context;
    Builder *b = r->b;
    Inst **args = mapped_all(r, loop->args, FOR_INITS);
    Inst *id = ir_binary_int(b, OP_SUB, threads->global_ids[axis], threads->c->grid.offset[axis]);
    Inst *count = grid_value(threads->c, b, OP_GLOBAL_SIZE, axis);
    Inst *copy = r->map[loop->id] = ir_begin_for(
        b, ir_binary(b, OP_ADD, args[FOR_FROM], ir_binary(b, OP_MUL, id, args[FOR_STEP])),
        args[FOR_TO], ir_binary(b, OP_MUL, count, args[FOR_STEP]), NULL, 0);
    copy->is_descending = loop->is_descending;
    map_value(r, ir_param(loop, 0), ir_param(copy, 0));
    rewrite_block(r, ir_region(loop, 0));
    ir_end(b, copy);
}

static Inst *lane_of(Builder *b, const Threads *threads) {
    Inst *linear = threads->local_ids[2];
    for (int axis = 1; axis >= 0; axis--)
        linear = ir_scale_add(b, linear, threads->c->grid.local[axis], threads->local_ids[axis]);
    return ir_binary_int(b, OP_AND, linear, SUBGROUP_SIZE - 1);
}

static bool visit(Rewriter *r, Inst *inst) {
    const Threads *threads = r->context;
    int axis = (int)inst->imm;
    if (op_is(inst->op, OP_THREAD)) {
        map_value(r, inst,
                  inst->op == OP_GLOBAL_ID  ? threads->global_ids[axis]
                  : inst->op == OP_LOCAL_ID ? threads->local_ids[axis]
                  : inst->op == OP_GROUP_ID ? threads->group_ids[axis]
                  : inst->op == OP_LANE     ? lane_of(r->b, threads)
                                            : grid_value(threads->c, r->b, inst->op, axis));
        return true;
    }
    if (inst->op == OP_RETURN) {
        ir_jump(r->b, threads->body, NULL, 0);
        return true;
    }
    if (!ir_is_parallel_loop(inst))
        return false;
    axis = parallel_height(inst) - 1;
    if (axis < 3 && ir_jump_arity(inst) == 0) {
        spread_over_threads(r, inst, axis);
        return true;
    }
    inst->is_parallel = false;
    return false;
}

static void emit_body(Rewriter *r, Threads *threads, bool reports_ids) {
    Builder *b = r->b;
    const Grid *grid = &threads->c->grid;
    for (int axis = 0; axis < 3; axis++)
        b->iteration[axis] = threads->global_ids[axis] =
            ir_binary_int(b, OP_ADD, threads->global_ids[axis], grid->offset[axis]);
    b->iteration_count = reports_ids ? grid->dimensions : 0;
    threads->body = ir_begin_block(b);
    rewrite_block(r, r->source->body);
    ir_end(b, threads->body);
}

/* Threads that never meet are just a parallel nest, and get its schedules. */
static void emit_as_nest(Rewriter *r, Threads *threads) {
    Builder *b = r->b;
    const Grid *grid = &threads->c->grid;
    Inst *loops[3];
    for (int axis = grid->dimensions - 1; axis >= 0; axis--) {
        Inst *size = grid_value(threads->c, b, OP_GLOBAL_SIZE, axis);
        loops[axis] = ir_begin_for(b, ir_int(b, 0), size, ir_int(b, 1), NULL, 0);
        loops[axis]->is_parallel = loops[axis]->is_trusted = true;
    }
    for (int axis = 0; axis < 3; axis++) {
        Inst *id = axis < grid->dimensions ? ir_param(loops[axis], 0) : ir_int(b, 0);
        threads->global_ids[axis] = id;
        threads->local_ids[axis] = ir_binary_int(b, OP_REM, id, grid->local[axis]);
        threads->group_ids[axis] = ir_binary_int(b, OP_DIV, id, grid->local[axis]);
    }
    emit_body(r, threads, false);
    for (int axis = 0; axis < grid->dimensions; axis++)
        ir_end(b, loops[axis]);
}

static void emit_as_kernel(Rewriter *r, Threads *threads) {
    Builder *b = r->b;
    Compilation *c = threads->c;
    Inst *groups[3];
    for (int axis = 0; axis < 3; axis++) {
        groups[axis] = ir_ceil_div(b, grid_value(c, b, OP_GLOBAL_SIZE, axis), c->grid.local[axis]);
        if (axis > 0 && ceil_div(c->grid.global[axis], c->grid.local[axis]) > MAX_GROUPS_ACROSS)
            complain(c, E_DEVICE_LIMIT, b->position, "the grid has over %d groups along %c",
                     MAX_GROUPS_ACROSS, 'x' + axis);
    }
    Inst *kernel = ir_begin(b, OP_KERNEL, groups, 3);
    kernel->text = "the grid as given";
    /* A last group that is not full still needs all its threads at a barrier. */
    bool is_masked = !ir_find_in(r->source->body, ir_is_collective);
    Inst *is_outside = ir_bool(b, false);
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = kernel->construct->group_size[axis] = (int)c->grid.local[axis];
        threads->local_ids[axis] = size > 1 ? ir_thread(b, OP_LOCAL_ID, axis) : ir_int(b, 0);
        threads->group_ids[axis] =
            axis < c->grid.dimensions ? ir_thread(b, OP_GROUP_ID, axis) : ir_int(b, 0);
        Inst *id = ir_scale_add(b, threads->group_ids[axis], size, threads->local_ids[axis]);
        threads->global_ids[axis] = id;
        if (is_masked && c->grid.global[axis] % size != 0)
            is_outside = ir_binary(b, OP_OR, is_outside,
                                   ir_binary(b, OP_LE, grid_value(c, b, OP_GLOBAL_SIZE, axis), id));
    }
    Inst *guard = ir_begin_if(b, is_outside);
    ir_return(b);
    ir_end(b, guard);
    emit_body(r, threads, true);
    ir_end(b, kernel);
}

static bool involves_group(const Inst *inst) {
    return ir_is_collective(inst) || (inst->array && inst->array->space == SPACE_LOCAL);
}

Function *pass_grid(Compilation *c, Function *function) {
    if (!c->uses_threads)
        return function;
    if (c->grid.dimensions == 0)
        adopt_grid(c, implied_grid(c, function));
    Threads threads = {.c = c};
    Rewriter r = rewriter_for(function, visit, &threads);
    r.b->position = function->body->first->position;
    for (int axis = 0; axis < 3; axis++)
        if (c->grid.global[axis] > INT32_MAX)
            complain(c, E_DEVICE_LIMIT, r.b->position,
                     "the grid has more threads than an int holds");
    int64_t group_size = c->grid.local[0] * c->grid.local[1] * c->grid.local[2];
    if (c->uses_matrices && group_size % SUBGROUP_SIZE != 0)
        complain(c, E_UNSUPPORTED, r.b->position,
                 "the `mma` methods need a multiple of %d threads in a work-group, and it has %d",
                 SUBGROUP_SIZE, (int)group_size);
    if (ir_find_in(function->body, involves_group) || c->request->options.as_declared)
        emit_as_kernel(&r, &threads);
    else
        emit_as_nest(&r, &threads);
    ir_return(r.b);
    return r.b->function;
}
