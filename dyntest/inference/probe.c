#include "dyntest/inference/probe.h"

#include "compiler/analysis/evaluate.h"

/* Of a long loop or row of groups, a sampled case runs only this many rounds at each end. */
enum { SAMPLED_ROUNDS = 2, FIRST_CAPACITY = 256 };

typedef struct Cell {
    Bits value;
    bool is_written;
} Cell;

typedef struct Cells {
    Cell *cells;
    int64_t capacity, reach;
} Cells;

/* What the probe records at an instruction, besides computing it. */
typedef struct Watch {
    const Variable *extent;
    Inst *operand; /* The coordinate below `extent`, or the bound of a guard on `axis`. */
    int axis;
    const Variable *dividend;
    bool is_per_thread;
} Watch;

typedef struct Prober {
    const Subject *subject;
    const Outline *outline;
    const Case *input;
    Probe *probe;
    Arena arena;
    Bits *values, *passed;
    Cells *arrays;
    Watch *watches;
    int64_t local_id[3], group_id[3];
    int64_t steps, budget, weight;
} Prober;

static Bits value_of(const Prober *p, Inst *value) {
    value = value->replacement ? ir_resolve(value) : value;
    return value->op == OP_CONST ? value->imm : p->values[value->id];
}

static int64_t variable_value(const Prober *p, const Variable *variable) {
    return p->input->values[variable->id];
}

static void extend(Reach *reach, int64_t need, Influence cause) {
    if (need > reach->need)
        *reach = (Reach){need, cause};
}

/* A container's storage is as long as its slowest extent makes it. */
static void reach_into(Prober *p, const Slot *array, int64_t need, Influence cause) {
    const Variable *length = array->value;
    if (!length) {
        const Slot *container = array->parent;
        int rank = container->parts.count - 1, outer = container->is_last_outer ? rank - 1 : 0;
        length = container->parts.items[outer]->value;
        need = ceil_div(need, container->lanes);
        for (int i = 0; i < rank; i++)
            if (i != outer)
                need = ceil_div(need, MAX(variable_value(p, container->parts.items[i]->value), 1));
    }
    extend(&p->probe->reaches[length->id], need, cause);
}

static void object_if_invariant(Prober *p, const Inst *check) {
    Mask cause = influence_of(p->outline, check->args[0]).any;
    if (cause && is_invariant(cause))
        p->probe->objection = check;
}

static void check_index(Prober *p, const Inst *check, int64_t index) {
    Influence cause = influence_of(p->outline, check->args[0]);
    const Slot *array = slot_of_param(p->outline, ir_resolve(check->args[1]));
    int64_t length = (int64_t)value_of(p, check->args[1]);
    if (index < 0) {
        p->probe->negative_cause |= cause.any | MARK_VARIES;
        object_if_invariant(p, check);
    } else if (array && array->kind != SLOT_NUMBER &&
               (array->value || array->parent->parts.count > 1)) {
        reach_into(p, array, index + 1, cause);
    } else if (index >= length && index >= p->probe->fixed_overrun.need) {
        p->probe->fixed_overrun = (Reach){index + 1, cause};
        p->probe->fixed_length = length;
    }
}

static Bits initial_element(const Prober *p, const Array *array, int64_t index) {
    if (array->space != SPACE_GLOBAL)
        return 0;
    const Provenance *origin = &p->outline->origins[array->input];
    if (array->is_field)
        return origin->slot ? (Bits)variable_value(p, origin->slot->value) : origin->fixed;
    if (origin->slot)
        return element_value(p->subject, p->input, origin->slot->content, index);
    return index < (int64_t)origin->fixed
               ? bits_load(array->element, origin->bytes + index * type_size(array->element))
               : 0;
}

static Cell *cell_at(Prober *p, const Array *array, int64_t index) {
    Cells *memory = &p->arrays[array->id];
    if (index >= memory->capacity) {
        int64_t capacity = MAX(2 * index, FIRST_CAPACITY);
        Cell *grown = NEW_ARRAY(&p->arena, Cell, capacity);
        if (memory->cells)
            memcpy(grown, memory->cells, (size_t)memory->capacity * sizeof(Cell));
        *memory = (Cells){grown, capacity, memory->reach};
    }
    memory->reach = MAX(memory->reach, index + 1);
    Cell *cell = &memory->cells[index];
    if (!cell->is_written)
        *cell = (Cell){initial_element(p, array, index), true};
    return cell;
}

static Bits access_memory(Prober *p, const Inst *inst) {
    int64_t index = (int64_t)value_of(p, inst->args[0]);
    if (p->watches[inst->id].is_per_thread)
        ++*(inst->op == OP_LOAD ? &p->probe->thread_loads : &p->probe->thread_stores);
    if (index < 0 || index >= MIN(p->subject->options->max_array_size, p->budget))
        return index < 0 ? 0 : initial_element(p, inst->array, index);
    Cell *cell = cell_at(p, inst->array, index);
    Bits old = cell->value, operand = value_of(p, inst->args[inst->arg_count - 1]);
    if (inst->op == OP_ATOMIC_ADD)
        cell->value = op_fold(OP_ADD, inst->type, inst->type, (Bits[3]){old, operand});
    else if (inst->op == OP_STORE ||
             (inst->op == OP_ATOMIC_CAS && old == value_of(p, inst->args[1])))
        cell->value = bits_narrowed(inst->array->element, operand);
    return old;
}

static Bits thread_value(const Prober *p, const Inst *inst) {
    if (inst->op == OP_LANE)
        return (Bits)lane_in_group(p->local_id, variable_value(p, p->subject->group[0]),
                                   variable_value(p, p->subject->group[1]));
    int axis = (int)inst->imm;
    int64_t size = variable_value(p, p->subject->group[axis]);
    return (Bits)(inst->op == OP_LOCAL_ID     ? p->local_id[axis]
                  : inst->op == OP_GROUP_ID   ? p->group_id[axis]
                  : inst->op == OP_GLOBAL_ID  ? p->group_id[axis] * size + p->local_id[axis]
                  : inst->op == OP_GROUP_SIZE ? size
                                              : variable_value(p, p->subject->threads[axis]));
}

/* As `id <= n` and `n < id` do. */
static bool admits_bound(const Inst *guard, const Inst *bound) {
    return guard->op == (guard->args[0] == bound ? OP_LT : OP_LE);
}

static void observe(Prober *p, const Inst *inst) {
    const Watch *watch = &p->watches[inst->id];
    int64_t operand = (int64_t)value_of(p, watch->operand);
    Probe *probe = p->probe;
    if (watch->extent)
        extend(&probe->reaches[watch->extent->id], operand + 1,
               influence_of(p->outline, watch->operand));
    else if (watch->dividend)
        probe->multiples[watch->dividend->id] = operand;
    else
        probe->guard_bounds[watch->axis] =
            MAX(probe->guard_bounds[watch->axis], operand + admits_bound(inst, watch->operand));
}

static Bits compute(Prober *p, const Inst *inst) {
    Bits args[3] = {0};
    if (op_is(inst->op, OP_MEMORY))
        return access_memory(p, inst);
    if (op_is(inst->op, OP_THREAD))
        return thread_value(p, inst);
    for (int i = 0; i < MIN(inst->arg_count, 3); i++)
        args[i] = value_of(p, inst->args[i]);
    if (op_is(inst->op, OP_PURE))
        return op_fold(inst->op, inst->args[0]->type, inst->type, args);
    if (inst->op == OP_CHECK_INDEX) {
        check_index(p, inst, (int64_t)args[0]);
    } else if (inst->op == OP_CHECK_DIVISOR && args[0] == 0) {
        object_if_invariant(p, inst);
        return 1;
    } else if (inst->op == OP_NEW_ARRAY && p->arrays[inst->array->id].cells) {
        Cells *memory = &p->arrays[inst->array->id];
        memset(memory->cells, 0, (size_t)memory->reach * sizeof(Cell));
    }
    return args[0];
}

static void pass_values(Prober *p, const Inst *target, Inst *const *args) {
    int arity = ir_jump_arity(target);
    for (int i = 0; i < arity; i++)
        p->passed[i] = value_of(p, args[i]);
    for (int i = 0; i < arity; i++)
        p->values[ir_jump_destination(target, i)->id] = p->passed[i];
}

/* Each returns the construct that a jump names, or NULL once the thread has ended. */
static const Inst *run_block(Prober *p, const Block *block);

static const Inst *run_uncounted(Prober *p, const Inst *loop) {
    const Inst *target = loop;
    int64_t start = p->steps;
    pass_values(p, loop, loop->args);
    while (target == loop)
        target = run_block(p, ir_region(loop, 0));
    if (p->steps > p->budget && p->steps - start > p->budget / 2 && !p->probe->endless)
        p->probe->endless = loop;
    return target;
}

static bool is_skipping(const Prober *p, int64_t count) {
    return p->input->is_sampled && count / 4 > SAMPLED_ROUNDS;
}

static int64_t next_round(const Prober *p, int64_t round, int64_t count) {
    return is_skipping(p, count) && round + 1 == SAMPLED_ROUNDS ? count - SAMPLED_ROUNDS
                                                                : round + 1;
}

/* How many rounds each sampled one stands for, times the weight so far. */
static int64_t weight_within(const Prober *p, int64_t count) {
    return is_skipping(p, count) ? MIN(p->weight * (count / SAMPLED_ROUNDS / 2), INT32_MAX)
                                 : p->weight;
}

static const Inst *run_counted(Prober *p, const Inst *loop) {
    Bits bounds[FOR_INITS];
    for (int i = 0; i < FOR_INITS; i++)
        bounds[i] = value_of(p, loop->args[i]);
    int64_t count = trip_count(loop, bounds), outer_weight = p->weight;
    if (count < 0) {
        p->probe->endless = loop;
        p->steps = p->budget + 1;
        return NULL;
    }
    const Inst *target = loop;
    pass_values(p, loop, loop->args + FOR_INITS);
    p->weight = weight_within(p, count);
    for (int64_t round = 0; target == loop && round < count; round = next_round(p, round, count)) {
        p->values[ir_param(loop, 0)->id] = bounds[FOR_FROM] + (Bits)round * bounds[FOR_STEP];
        target = run_block(p, ir_region(loop, 0));
    }
    p->weight = outer_weight;
    for (int i = 0; i < ir_jump_arity(loop); i++)
        p->values[loop->construct->results.items[i]->id] = p->values[ir_param(loop, i + 1)->id];
    return target;
}

static const Inst *run_construct(Prober *p, const Inst *inst) {
    if (ir_is_loop(inst))
        return inst->op == OP_FOR ? run_counted(p, inst) : run_uncounted(p, inst);
    return run_block(p, ir_region(inst, inst->op == OP_IF && !value_of(p, inst->args[0])));
}

static const Inst *run_block(Prober *p, const Block *block) {
    FOR_EACH_INST (inst, block) {
        if (++p->steps > p->budget)
            break;
        p->probe->work += p->weight;
        if (p->watches[inst->id].operand)
            observe(p, inst);
        if (inst->construct) {
            const Inst *target = run_construct(p, inst);
            if (target != inst)
                return target;
        } else if (inst->op == OP_JUMP) {
            pass_values(p, inst->target, inst->args);
            return inst->target;
        } else if (inst->op == OP_FAULT && inst->site->kind == FAULT_THROW) {
            p->probe->objection = inst;
        } else {
            p->values[inst->id] = compute(p, inst);
        }
    }
    return NULL;
}

/* Levels 0 to 2 are the group's coordinates, and 3 to 5 the thread's. */
static void run_threads(Prober *p, int level) {
    if (level == 6) {
        run_block(p, p->outline->function->body);
        return;
    }
    int axis = 2 - level % 3;
    int64_t size = variable_value(p, p->subject->group[axis]), outer_weight = p->weight;
    int64_t threads = variable_value(p, p->subject->threads[axis]);
    int64_t count = level < 3 ? ceil_div(threads, size) : size;
    p->weight = weight_within(p, count);
    for (int64_t i = 0; i < count && p->steps <= p->budget; i = next_round(p, i, count)) {
        (level < 3 ? p->group_id : p->local_id)[axis] = i;
        run_threads(p, level + 1);
    }
    p->weight = outer_weight;
}

/* In n / m, or a loop to n by steps of m, where both are sizes. */
static Watch watch_division(const Prober *p, const Inst *inst) {
    if (inst->op != OP_DIV && inst->op != OP_FOR)
        return (Watch){0};
    int first = inst->op == OP_FOR ? FOR_TO : 0;
    const Slot *slot = slot_of_param(p->outline, ir_resolve(inst->args[first]));
    Mask divisor = influence_of(p->outline, inst->args[first + 1]).any;
    Mask grid = p->subject->threads[0]->bit | p->subject->group[0]->bit;
    if (!slot || !slot->value || slot->value->role != ROLE_SIZE || !divisor ||
        !is_invariant(divisor) || divisor & (slot->value->bit | grid))
        return (Watch){0};
    return (Watch){.operand = inst->args[first + 1], .dividend = slot->value};
}

static Watch watch_for(const Prober *p, const Inst *inst) {
    const Subject *s = p->subject;
    Watch watch = {0};
    if ((watch.extent = inner_extent(p->outline, inst, &watch.operand)) ||
        (watch.axis = guarded_axis(s, inst, &watch.operand)) >= 0)
        return watch;
    watch = watch_division(p, inst);
    for (int axis = 0; op_is(inst->op, OP_MEMORY) && axis < 3; axis++)
        watch.is_per_thread |= inst->array->space == SPACE_GLOBAL &&
                               has_all(influence_of(p->outline, inst->args[0]).any,
                                       s->threads[axis]->bit | s->group[axis]->bit);
    return watch;
}

static Bits param_value_in(const Prober *p, const Inst *param) {
    const Slot *slot = slot_of_param(p->outline, param);
    if ((int)param->imm < 0)
        return INT32_MAX;
    if (!slot)
        return bits_narrowed(param->type, p->outline->origins[param->imm].fixed);
    return (Bits)(slot->kind == SLOT_ARRAY ? slot_length(slot, p->input)
                                           : variable_value(p, slot->value));
}

static void prepare(Prober *p, const Inst *inst) {
    p->watches[inst->id] = watch_for(p, inst);
    /* The outline has no check for element 0 of a @Reduce array. */
    bool is_reduced = inst->array && inst->array->is_reduce && inst->array->space == SPACE_GLOBAL;
    const Slot *result = is_reduced ? p->outline->origins[inst->array->input].slot : NULL;
    if (result && result->value)
        extend(&p->probe->reaches[result->value->id], 1, (Influence){0});
    for (int i = 0; i < inst->arg_count; i++) {
        const Inst *arg = ir_resolve(inst->args[i]);
        if (arg->op == OP_PARAM)
            p->values[arg->id] = param_value_in(p, arg);
    }
}

void probe_case(const Subject *s, const Case *input, int64_t budget, Probe *probe) {
    const Function *function = s->outline->function;
    Prober p = {.subject = s,
                .outline = s->outline,
                .input = input,
                .probe = probe,
                .budget = budget,
                .weight = 1};
    *probe = (Probe){0};
    p.values = NEW_ARRAY(&p.arena, Bits, function->value_count);
    p.passed = NEW_ARRAY(&p.arena, Bits, function->value_count);
    p.watches = NEW_ARRAY(&p.arena, Watch, function->value_count);
    p.arrays = NEW_ARRAY(&p.arena, Cells, s->outline->array_count);
    FOR_EACH_NESTED (inst, function->body)
        prepare(&p, inst);
    run_threads(&p, 0);
    probe->is_over_budget = p.steps > budget;
    FOR_EACH_NESTED (inst, function->body) {
        if (inst->array && inst->array->space == SPACE_LOCAL) {
            probe->local_reach += p.arrays[inst->array->id].reach;
            p.arrays[inst->array->id].reach = 0;
        }
    }
    arena_release(&p.arena);
}
