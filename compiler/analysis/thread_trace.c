#include "compiler/analysis/thread_trace.h"

#include "compiler/analysis/evaluate.h"

enum { MAX_STEPS = 20000, FOR_ROUNDS = 4, LOOP_ROUNDS = 12, DOUBTFUL_ROUNDS = 2 };

typedef struct Tracer {
    const TracedGroup *group;
    const int *id;
    ThreadTrace trace;
    TracedInt *values;
    bool *may_be_left; /* By construct: a path that was not followed jumps to it. */
    int doubts;        /* How many reasons there are that the thread may not be here. */
    int phase, steps;
    Inst end; /* What a RETURN jumps to. */
} Tracer;

static const TracedInt UNKNOWN = {0};

static TracedInt exactly(int64_t value) {
    return (TracedInt){.bits = (Bits)value, .is_known = true};
}

static TracedInt guessed(int64_t value) {
    return (TracedInt){.bits = (Bits)value, .is_known = true, .is_guessed = true};
}

static TracedInt value_of(const Tracer *t, Inst *value) {
    value = ir_resolve(value);
    Bits bits = value->imm;
    if (value->op != OP_CONST && value->op != OP_PARAM)
        return t->values[value->id];
    if (value->op == OP_CONST || param_value(value, false, &bits))
        return exactly((int64_t)bits);
    return value->type == TYPE_I32 ? guessed(t->group->guess) : UNKNOWN;
}

static TracedInt compute_pure(const Tracer *t, const Inst *inst) {
    Bits args[3] = {0};
    bool is_guessed = false;
    for (int i = 0; i < inst->arg_count; i++) {
        TracedInt arg = value_of(t, inst->args[i]);
        if (!arg.is_known || type_is_float(inst->args[i]->type))
            return UNKNOWN;
        args[i] = arg.bits;
        is_guessed |= arg.is_guessed;
    }
    return (TracedInt){op_fold(inst->op, inst->args[0]->type, inst->type, args), true, is_guessed};
}

static TracedInt compute(const Tracer *t, const Inst *inst) {
    switch (inst->op) {
    case OP_LOCAL_ID:
        return exactly(t->id[inst->imm]);
    case OP_LANE:
        return exactly(lane_in_group((int64_t[]){t->id[0], t->id[1], t->id[2]}, t->group->size[0],
                                     t->group->size[1]));
    case OP_GROUP_SIZE:
        return exactly(t->group->size[inst->imm]);
    case OP_GLOBAL_ID:
        return guessed(t->id[inst->imm]);
    case OP_GROUP_ID:
        return guessed(0);
    case OP_GLOBAL_SIZE:
        return guessed(t->group->size[inst->imm]);
    case OP_CHECK_INDEX:
    case OP_CHECK_DIVISOR:
        return value_of(t, inst->args[0]);
    case OP_LOAD:
        return inst->type == TYPE_I32 && !t->group->varying[inst->id] ? guessed(t->group->guess)
                                                                      : UNKNOWN;
    default:
        return op_is(inst->op, OP_PURE) && inst->lanes == 1 ? compute_pure(t, inst) : UNKNOWN;
    }
}

static void note_access(Tracer *t, const Inst *access) {
    TraceEvent event = {access, value_of(t, access->args[0]), t->phase, t->doubts == 0};
    const Inst *check = ir_resolve(access->args[0]);
    if (access->array->space == SPACE_LOCAL && check->op == OP_CHECK_INDEX &&
        event.index.is_known) {
        TracedInt length = value_of(t, check->args[1]);
        if (length.is_known && !length.is_guessed && event.index.bits >= length.bits) {
            t->trace.overruns_local |= !event.index.is_guessed;
            return;
        }
    }
    PUSH(t->group->arena, t->trace.events, event);
}

static void forget(Tracer *t, const InstList *values) {
    for (int i = 0; i < values->count; i++)
        t->values[values->items[i]->id] = UNKNOWN;
}

static void may_jump(Tracer *t, const Inst *target) {
    t->doubts += target && !t->may_be_left[target->id];
    if (target)
        t->may_be_left[target->id] = true;
}

/* Joins the followed path, which jumped to `target`, with any others that jump to `construct`. */
static const Inst *join(Tracer *t, const Inst *construct, const Inst *target) {
    if (!t->may_be_left[construct->id])
        return target;
    may_jump(t, target);
    t->may_be_left[construct->id] = false;
    t->doubts--;
    for (int i = 0; i < ir_jump_arity(construct); i++)
        t->values[ir_jump_destination(construct, i)->id] = UNKNOWN;
    return construct;
}

static bool is_barrier(const Inst *inst) {
    return inst->op == OP_BARRIER;
}

static bool is_meeting_or_return(const Inst *inst) {
    return inst->op == OP_BARRIER || inst->op == OP_RETURN || ir_needs_every_lane(inst);
}

static void note_decision(Tracer *t, Inst *construct, Inst *deciding) {
    TracedInt value = value_of(t, deciding);
    if (!t->trace.misses_barriers && (!value.is_known || value.is_guessed) &&
        t->group->varying[ir_resolve(deciding)->id])
        t->trace.misses_barriers =
            ir_find(construct, is_meeting_or_return) || ir_find_exit(construct);
}

/* These return the construct that the followed path jumps to, or NULL if the path ends. */
static const Inst *run_block(Tracer *t, const Block *block);

static const Inst *run_if(Tracer *t, Inst *branch) {
    TracedInt condition = value_of(t, branch->args[0]);
    note_decision(t, branch, branch->args[0]);
    if (condition.is_known)
        return join(t, branch, run_block(t, ir_region(branch, !condition.bits)));
    may_jump(t, branch);
    may_jump(t, run_block(t, ir_region(branch, 0)));
    return join(t, branch, run_block(t, ir_region(branch, 1)));
}

/* What the skipped rounds leave behind must not seem to follow the rounds that were run. */
static void skip_rounds(Tracer *t, Inst *loop) {
    forget(t, &loop->construct->params);
    t->phase += ir_find(loop, is_barrier) != NULL;
    const Inst *exit = ir_find_exit(loop);
    may_jump(t, exit ? exit->target : NULL);
}

static const Inst *run_loop(Tracer *t, Inst *loop) {
    for (int i = 0; i < loop->arg_count; i++)
        t->values[ir_param(loop, i)->id] = value_of(t, loop->args[i]);
    for (int round = 0, doubts = t->doubts;
         round < (t->doubts > doubts ? DOUBTFUL_ROUNDS : LOOP_ROUNDS); round++) {
        const Inst *target = join(t, loop, run_block(t, ir_region(loop, 0)));
        if (target != loop)
            return target;
    }
    skip_rounds(t, loop);
    return NULL;
}

static const Inst *run_for(Tracer *t, Inst *loop) {
    Bits bounds[FOR_INITS];
    bool is_counted = true;
    for (int i = 0; i < FOR_INITS; i++) {
        TracedInt bound = value_of(t, loop->args[i]);
        bounds[i] = bound.bits;
        is_counted &= bound.is_known;
        note_decision(t, loop, loop->args[i]);
    }
    for (int i = 0; i < ir_jump_arity(loop); i++)
        t->values[ir_jump_destination(loop, i)->id] = value_of(t, loop->args[FOR_INITS + i]);
    int64_t count = is_counted ? trip_count(loop, bounds) : -1;
    TracedInt index = value_of(t, loop->args[FOR_FROM]), step = value_of(t, loop->args[FOR_STEP]);
    const Inst *target = loop;
    t->doubts += count < 0;
    for (int64_t left = count < 0 ? DOUBTFUL_ROUNDS : MIN(count, FOR_ROUNDS);
         target == loop && left > 0; left--) {
        t->values[ir_param(loop, 0)->id] = index;
        target = join(t, loop, run_block(t, ir_region(loop, 0)));
        index = (TracedInt){(Bits)(int32_t)(index.bits + step.bits),
                            index.is_known && step.is_known, index.is_guessed || step.is_guessed};
    }
    t->doubts -= count < 0;
    if (count >= 0 && target != loop)
        return target;
    if (count < 0 || count > FOR_ROUNDS)
        skip_rounds(t, loop);
    for (int i = 0; i < ir_jump_arity(loop); i++)
        t->values[loop->construct->results.items[i]->id] =
            t->values[ir_jump_destination(loop, i)->id];
    return loop;
}

static const Inst *run_construct(Tracer *t, Inst *inst) {
    switch (inst->op) {
    case OP_IF:
        return run_if(t, inst);
    case OP_LOOP:
        return run_loop(t, inst);
    case OP_FOR:
        return run_for(t, inst);
    case OP_KERNEL:
        run_block(t, ir_region(inst, 0));
        return inst;
    default:
        return join(t, inst, run_block(t, ir_region(inst, 0)));
    }
}

static void take_jump(Tracer *t, const Inst *jump) {
    /* All are read before any is written, since a loop's params may swap. */
    TracedInt *args = NEW_ARRAY(t->group->arena, TracedInt, jump->arg_count);
    for (int i = 0; i < jump->arg_count; i++)
        args[i] = value_of(t, jump->args[i]);
    for (int i = 0; i < jump->arg_count; i++)
        t->values[ir_jump_destination(jump->target, i)->id] = args[i];
}

static const Inst *run_block(Tracer *t, const Block *block) {
    FOR_EACH_INST (inst, block) {
        if (++t->steps > MAX_STEPS)
            return NULL;
        t->trace.visits[inst->id]++;
        const Inst *target = inst->construct ? run_construct(t, inst) : inst;
        if (target != inst)
            return target;
        if (inst->op == OP_JUMP && inst->arg_count > 0)
            take_jump(t, inst);
        if (op_is(inst->op, OP_ENDS_BLOCK))
            return inst->op == OP_JUMP ? inst->target : inst->op == OP_RETURN ? &t->end : NULL;
        if (inst->op == OP_BARRIER)
            PUSH(t->group->arena, t->trace.events,
                 (TraceEvent){.inst = inst, .phase = t->phase++, .is_certain = t->doubts == 0});
        else if ((ir_only_reads(inst) || ir_only_writes(inst)) &&
                 inst->array->space != SPACE_PRIVATE)
            note_access(t, inst);
        t->values[inst->id] = compute(t, inst);
    }
    return NULL;
}

ThreadTrace trace_thread(const TracedGroup *group, const int id[3]) {
    int count = group->function->value_count;
    Tracer tracer = {.group = group,
                     .id = id,
                     .trace = {.visits = NEW_ARRAY(group->arena, int, count)},
                     .values = NEW_ARRAY(group->arena, TracedInt, count),
                     .may_be_left = NEW_ARRAY(group->arena, bool, count + 1),
                     .end = {.id = count}};
    if (!run_block(&tracer, group->function->body))
        tracer.trace.misses_barriers = true;
    return tracer.trace;
}
