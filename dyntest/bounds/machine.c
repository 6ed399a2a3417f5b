/* The simulator has run the same case by now, so no thread faults, races or misses a barrier. */
#include "dyntest/bounds/machine.h"

#include "backends/simulator/run.h"
#include "compiler/passes/passes.h"

#include <math.h>

enum { MOST_STEPS = 40000000 };

/* Its terms have more room than a float, so one that is infinite here may be finite there. */
static Spread as_on_tensor_core(Spread sum, Spread x, Spread y, int kept_bits) {
    double larger = fmax(spread_size(TYPE_F32, x), spread_size(TYPE_F32, y));
    return isinf(larger) ? SPREAD_ANY : spread_widened(TYPE_F32, sum, ldexp(larger, -kept_bits));
}

static Value fold(const Step *step, const Value *registers) {
    const Value *x = &registers[step->in[0]], *y = &registers[step->in[1]],
                *z = &registers[step->in[2]];
    Value result = {spread_fold(step->op, step->operand_type, step->type,
                                (Spread[]){x->spread, y->spread, z->spread}),
                    x->total   ? x->total
                    : y->total ? y->total
                               : z->total};
    if (step->origin->op == OP_ADD && step->origin->imm)
        result.spread =
            as_on_tensor_core(result.spread, x->spread, y->spread, (int)step->origin->imm);
    if (!type_is_float(step->type))
        result.total = NULL;
    if (result.total && (step->op == OP_ADD || step->op == OP_SUB || step->op == OP_MUL))
        total_note(result.total, step->op, step->type, (x->total ? x : y)->spread,
                   (x->total ? y : x)->spread);
    return result;
}

static int64_t thread_value(const Grid *grid, const Thread *thread, Op op, int axis) {
    return op == OP_LOCAL_ID     ? thread->local[axis]
           : op == OP_GROUP_ID   ? thread->group[axis]
           : op == OP_GLOBAL_ID  ? thread->group[axis] * grid->local[axis] + thread->local[axis]
           : op == OP_LANE       ? lane_in_group(thread->local, grid->local[0], grid->local[1])
           : op == OP_GROUP_SIZE ? grid->local[axis]
                                 : grid->global[axis];
}

void run_step(Bounds *bounds, Thread *thread, const Step *step, Likelihood likelihood) {
    Value *registers = thread->registers;
    if (step->kind == STEP_FOLD)
        registers[step->out] = fold(step, registers);
    else if (step->kind == STEP_MOVE || step->op == OP_CHECK_INDEX || step->op == OP_CHECK_DIVISOR)
        registers[step->out] = registers[step->in[0]];
    else if (step->kind == STEP_ACCESS)
        access_element(bounds, thread, step, likelihood);
    else if (op_is(step->op, OP_THREAD))
        registers[step->out].spread =
            spread_of((Bits)thread_value(&bounds->grid, thread, step->op, step->extra));
    else if (step->op == OP_NEW_ARRAY && likelihood == SURELY)
        clear_store(&thread->privates[step->extra]);
}

static bool waits_at(const Bounds *bounds, const Thread *thread, StepKind kind) {
    return thread->next < bounds->code->steps.items + bounds->code->steps.count &&
           thread->next->kind == kind;
}

/* Runs up to a barrier, a shuffle or the end. */
static void take_turn(Bounds *bounds, Thread *thread) {
    const Step *first = bounds->code->steps.items, *end = first + bounds->code->steps.count;
    const Step *step = thread->next;
    while (step < end && step->kind != STEP_BARRIER && step->kind != STEP_SHUFFLE) {
        if (step->kind == STEP_RETURN || step->op == OP_FAULT || --bounds->steps_left < 0) {
            step = end;
        } else if (step->kind == STEP_GOTO) {
            step = first + step->extra;
        } else if (step->kind == STEP_UNLESS) {
            Spread test = thread->registers[step->in[0]].spread;
            step = !spread_is_exact(test) ? take_both_ways(bounds, thread, step)
                   : test.low             ? step + 1
                                          : first + step->extra;
        } else {
            run_step(bounds, thread, step++, SURELY);
        }
    }
    thread->next = step;
}

static void exchange(const Bounds *bounds, Thread *threads, int count) {
    for (int i = 0; i < count; i++) {
        const Step *step = threads[i].next;
        if (!waits_at(bounds, &threads[i], STEP_SHUFFLE))
            continue;
        Spread lane = threads[i].registers[step->in[1]].spread;
        int from = i - i % SUBGROUP_SIZE + (int)(lane.low % SUBGROUP_SIZE);
        bool is_there = spread_is_exact(lane) && from < count && threads[from].next == step;
        threads[i].registers[step->out].spread =
            is_there ? threads[from].registers[step->in[0]].spread : SPREAD_ANY;
    }
}

static bool release(Bounds *bounds, Thread *threads, int count, StepKind kind) {
    bool has_released = false;
    for (int i = 0; i < count; i++) {
        if (waits_at(bounds, &threads[i], kind)) {
            threads[i].next++;
            take_turn(bounds, &threads[i]);
            has_released = true;
        }
    }
    return has_released;
}

static int64_t group_count(const Grid *grid, int axis) {
    return ceil_div(grid->global[axis], grid->local[axis]);
}

static void run_group(Bounds *bounds, int64_t group, Thread *threads, int count) {
    const Code *code = bounds->code;
    const Grid *grid = &bounds->grid;
    for (int i = 0; i < code->arrays.count; i++)
        if (code->arrays.items[i]->space == SPACE_LOCAL)
            clear_store(&bounds->stores[i]);
    for (int i = 0; i < count; i++) {
        bool runs = true;
        for (int axis = 0; axis < 3; axis++) {
            threads[i].group[axis] =
                coordinate(group, group_count(grid, 0), group_count(grid, 1), axis);
            threads[i].local[axis] = coordinate(i, grid->local[0], grid->local[1], axis);
            /* A last group that is not full still needs all its threads at a barrier. */
            runs &= code->synchronises ||
                    thread_value(grid, &threads[i], OP_GLOBAL_ID, axis) < grid->global[axis];
        }
        threads[i].next = code->steps.items + (runs ? 0 : code->steps.count);
        take_turn(bounds, &threads[i]);
    }
    do
        exchange(bounds, threads, count);
    while (release(bounds, threads, count, STEP_SHUFFLE) ||
           release(bounds, threads, count, STEP_BARRIER));
}

static Thread new_thread(Bounds *bounds) {
    const Code *code = bounds->code;
    Thread thread = {.registers = NEW_ARRAY(&bounds->arena, Value, code->register_count),
                     .privates = COPY_ARRAY(&bounds->arena, bounds->stores, code->arrays.count)};
    for (int i = 0; i < code->presets.count; i++) {
        const Inst *value = code->presets.items[i].value;
        thread.registers[code->presets.items[i].reg].spread =
            spread_of(value->op == OP_CONST ? value->imm : value->known->value);
    }
    return thread;
}

static bool updates_total(const Inst *access) {
    if (!access->array || !access->array->is_reduce || !type_is_float(access->array->element))
        return false;
    for (Inst *loop = ir_parent(access); loop; loop = ir_parent(loop))
        if (ir_is_parallel_loop(loop) && ir_writes_array(loop, access->array))
            return true;
    return false;
}

static void prepare(Bounds *bounds, const Bound *bound, const Contents *before) {
    const Code *code = bounds->code = code_from_ir(&bounds->arena, "", bounds->program->host);
    bounds->updates_total = NEW_ARRAY(&bounds->arena, bool, code->steps.count);
    for (int i = 0; i < code->steps.count; i++)
        bounds->updates_total[i] = updates_total(code->steps.items[i].origin);
    bounds->stores = NEW_ARRAY(&bounds->arena, Store, code->arrays.count);
    for (int i = 0; i < code->arrays.count; i++) {
        const Array *array = code->arrays.items[i];
        Store *store = &bounds->stores[i];
        *store = (Store){.array = array, .length = MAX(array->length, 0)};
        for (int b = 0; array->space == SPACE_GLOBAL && b < bound->program->buffers.count; b++) {
            const ProgramBuffer *buffer = &bound->program->buffers.items[b];
            if (buffer->kind != BUFFER_SCRATCH && buffer->input == array->input) {
                store->bytes = before[b].bytes;
                store->length = (int64_t)before[b].size / type_size(array->element);
            }
        }
    }
    bounds->grid = bound->instance->grid;
    for (int axis = bounds->grid.dimensions; axis < 3; axis++)
        bounds->grid.global[axis] = bounds->grid.local[axis] = 1;
}

static void run_grid(Bounds *bounds) {
    const Grid *grid = &bounds->grid;
    int count = (int)(grid->local[0] * grid->local[1] * grid->local[2]);
    Thread *threads = NEW_ARRAY(&bounds->arena, Thread, count);
    for (int i = 0; i < count; i++)
        threads[i] = new_thread(bounds);
    int64_t groups = group_count(grid, 0) * group_count(grid, 1) * group_count(grid, 2);
    for (int64_t group = 0; group < groups && bounds->steps_left >= 0; group++)
        run_group(bounds, group, threads, count);
}

Bounds *bounds_find(const Bound *bound, const Contents *before) {
    Bounds *bounds = NEW(&bound->instance->arena, Bounds);
    Diags ignored = {.arena = &bounds->arena};
    Datum *values;
    bounds->steps_left = MOST_STEPS;
    bounds->program = instance_compile(bound->instance, BEFORE_SCHEDULING, &values, &ignored);
    if (bounds->program) {
        prepare(bounds, bound, before);
        run_grid(bounds);
    }
    if (bounds->program && bounds->steps_left >= 0)
        return bounds;
    bounds_free(bounds);
    return NULL;
}

Spread bounds_at(Bounds *bounds, const ProgramBuffer *buffer, int64_t index, Bits initial) {
    for (int i = 0; i < bounds->code->arrays.count; i++) {
        Store *store = &bounds->stores[i];
        if (store->array->space == SPACE_GLOBAL && store->array->input == buffer->input)
            return read_element(store, index);
    }
    return spread_of(initial);
}

Overrun bounds_overrun(const Bounds *bounds) {
    return bounds->overrun;
}

void bounds_free(Bounds *bounds) {
    if (!bounds)
        return;
    program_free(bounds->program);
    arena_release(&bounds->arena);
}
