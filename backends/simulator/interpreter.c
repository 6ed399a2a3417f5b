/* Runs the groups of a launch one after another, and each thread as far as it can go alone. */
#include "backends/host_memory.h"
#include "backends/simulator/run.h"
#include "compiler/passes/passes.h"

/* What memory holds before it is written, and what an absent lane gives: wrong at a glance. */
enum { POISON_BYTE = 0xcd };
#define POISON UINT64_C(0xcdcdcdcdcdcdcdcd)

/* An asynchronous copy that its thread has not waited for. */
typedef struct Copy {
    const Step *step;
    int64_t index, batch;
} Copy;

typedef struct Thread {
    Moment now; /* Between turns, at the barrier, shuffle or return that stopped it. */
    bool is_ready;
    int seat; /* Which registers and private memory it has. */
    Bits *registers;
    LIST(Copy) copies; /* With shadow memory. */
    int64_t batches;   /* How many it has committed. */
} Thread;

static Bits access_memory(Run *run, Thread *thread, const Step *step) {
    const Region *region = &run->regions[step->extra];
    const Bits *registers = thread->registers;
    Type element = region->array->element;
    int64_t size = type_size(element), index = (int64_t)registers[step->in[0]] + step->lane;
    Moment now = {thread->now.group, thread->now.thread, step};
    if (index < 0 || index >= region->length) {
        report_out_of_range(run, region, index, now);
        return 0;
    }
    char *address = region->memory + (size_t)thread->seat * region->thread_stride + index * size;
    const Inst *origin = step->origin;
    if (origin->is_aligned && step->lane == 0) {
        int lanes = step->op == OP_STORE ? origin->args[1]->lanes : origin->lanes;
        int64_t offset = region->array->space == SPACE_GLOBAL ? (intptr_t)address : index * size;
        if (offset % (size * lanes) != 0)
            report_misaligned(run, region, index, now);
    }
    Bits old = bits_load(element, address), operand = registers[step->in[1]], stored = old;
    if (step->op == OP_STORE)
        stored = bits_narrowed(element, operand);
    else if (step->op == OP_ATOMIC_ADD)
        stored = op_fold(OP_ADD, step->type, step->type, (Bits[]){old, operand});
    else if (step->op == OP_ATOMIC_CAS && old == operand)
        stored = registers[step->in[2]];
    run->has_faulted |= region->array->input == INPUT_FAULT_RECORD;
    if (region->is_shadowed)
        shadow_access(run, region, index, now, stored != old);
    if (region->is_shadowed && step->op == OP_STORE && origin->imm) {
        shadow_start_copy(run, region, index, now);
        PUSH(run->arena, thread->copies, (Copy){step, index, thread->batches});
    }
    if (stored != old)
        bits_store(element, address, stored);
    return old;
}

static void await_copies(Run *run, Thread *thread, int unfinished_batches) {
    int kept = 0;
    for (int i = 0; i < thread->copies.count; i++) {
        Copy copy = thread->copies.items[i];
        if (copy.batch >= thread->batches - unfinished_batches)
            thread->copies.items[kept++] = copy;
        else
            shadow_end_copy(run, &run->regions[copy.step->extra], copy.index,
                            (Moment){thread->now.group, thread->now.thread, copy.step});
    }
    thread->copies.count = kept;
}

static Bits thread_id(const Run *run, const Thread *thread, const Step *step) {
    const DispatchSpec *spec = run->spec;
    return (Bits)(step->op == OP_GROUP_ID
                      ? coordinate(thread->now.group, spec->groups[0], spec->groups[1], step->extra)
                      : coordinate(thread->now.thread, spec->group_size[0], spec->group_size[1],
                                   step->extra));
}

static void take_turn(Run *run, Thread *thread) {
    const Step *first = run->code->steps.items, *next = thread->now.step;
    Bits *r = thread->registers;
    for (;;) {
        const Step *step = next++;
        switch ((StepKind)step->kind) {
        case STEP_FOLD:
            r[step->out] = op_fold(step->op, step->operand_type, step->type,
                                   (Bits[]){r[step->in[0]], r[step->in[1]], r[step->in[2]]});
            break;
        case STEP_MOVE:
            r[step->out] = r[step->in[0]];
            break;
        case STEP_THREAD:
            r[step->out] = thread_id(run, thread, step);
            break;
        case STEP_GOTO:
            next = first + step->extra;
            break;
        case STEP_UNLESS:
            if (!r[step->in[0]])
                next = first + step->extra;
            break;
        case STEP_ACCESS:
            r[step->out] = access_memory(run, thread, step);
            break;
        case STEP_PRINT:
            simulate_print(step->origin, r + step->in[0]);
            break;
        case STEP_COPIES:
            if (step->op == OP_COMMIT_COPIES)
                thread->batches++;
            else
                await_copies(run, thread, step->extra);
            break;
        case STEP_BARRIER:
        case STEP_SHUFFLE:
        case STEP_RETURN:
        case STEP_UNSCHEDULED:
            thread->now.step = step;
            thread->is_ready = false;
            return;
        }
    }
}

static void resume(Thread *thread) {
    thread->now.step++;
    thread->is_ready = true;
}

/* The earliest shuffle goes first, since lanes that wait at a later one may be waiting for these.
 */
static bool exchange(Run *run, Thread *lanes, int count) {
    const Thread *leader = NULL;
    for (int i = 0; i < count; i++)
        if (lanes[i].now.step->kind == STEP_SHUFFLE &&
            (!leader || lanes[i].now.step < leader->now.step))
            leader = &lanes[i];
    if (!leader)
        return false;
    const Step *step = leader->now.step;
    for (int i = 0; i < count; i++) {
        if (lanes[i].now.step == step) {
            int from = (int)(lanes[i].registers[step->in[1]] % (Bits)run->subgroup_size);
            lanes[i].registers[step->out] = from < count && lanes[from].now.step == step
                                                ? lanes[from].registers[step->in[0]]
                                                : bits_narrowed(step->type, POISON);
        } else if (run->has_shadow &&
                   (lanes[i].now.step->kind != STEP_RETURN || step->origin->imm)) {
            report_divergence(run, leader->now, lanes[i].now);
        }
    }
    for (int i = 0; i < count; i++)
        if (lanes[i].now.step == step)
            resume(&lanes[i]);
    return true;
}

static bool release_shuffles(Run *run, Thread *threads, int count) {
    bool released = false;
    for (int first = 0; first < count; first += run->subgroup_size)
        released |= exchange(run, threads + first, MIN(run->subgroup_size, count - first));
    return released;
}

static bool release_barrier(Run *run, Thread *threads, int count) {
    int first = 0;
    while (first < count && threads[first].now.step->kind != STEP_BARRIER)
        first++;
    if (first == count)
        return false;
    Moment waiting = threads[first].now;
    for (int i = 0; i < count; i++) {
        if (run->has_shadow && threads[i].now.step != waiting.step)
            report_divergence(run, waiting, threads[i].now);
        if (threads[i].now.step->kind == STEP_BARRIER)
            resume(&threads[i]);
    }
    shadow_pass_barrier(&run->shadow, waiting.step->origin->imm != 0);
    return true;
}

static size_t region_bytes(const Region *region) {
    return (size_t)(region->length * type_size(region->array->element));
}

static void poison(Run *run, Space space, int seat) {
    for (int i = 0; i < run->code->arrays.count; i++) {
        Region *region = &run->regions[i];
        if (region->array->space == space)
            memset(region->memory + (size_t)seat * region->thread_stride, POISON_BYTE,
                   region_bytes(region));
    }
}

static void run_group(Run *run, int64_t group, Thread *threads, int count) {
    shadow_begin_group(&run->shadow);
    poison(run, SPACE_LOCAL, 0);
    for (int i = 0; i < count; i++) {
        threads[i].now = (Moment){group, i, run->code->steps.items};
        threads[i].copies.count = 0;
        poison(run, SPACE_PRIVATE, threads[i].seat);
        take_turn(run, &threads[i]);
    }
    while (run->code->synchronises &&
           (release_shuffles(run, threads, count) || release_barrier(run, threads, count)))
        for (int i = 0; i < count; i++)
            if (threads[i].is_ready)
                take_turn(run, &threads[i]);
}

static Region place_array(Run *run, const Array *array, int seat_count) {
    Region region = {.array = array, .length = array->length};
    if (array->space == SPACE_GLOBAL) {
        const Buffer *buffer = run->spec->args[array->arg].buffer;
        region.memory = host_memory_of(buffer);
        region.length = (int64_t)buffer->bytes / type_size(array->element);
        return region;
    }
    bool is_private = array->space == SPACE_PRIVATE;
    region.thread_stride = is_private ? region_bytes(&region) : 0;
    region.memory =
        arena_alloc(run->arena, is_private ? (size_t)seat_count : 1, region_bytes(&region));
    region.is_shadowed = run->has_shadow && !is_private;
    return region;
}

/* Global memory that no step writes cannot race, so it needs no shadow. */
static void shadow_written_memory(Run *run) {
    for (int s = 0; s < run->code->steps.count; s++) {
        const Step *step = &run->code->steps.items[s];
        if (step->kind != STEP_ACCESS || step->op == OP_LOAD)
            continue;
        const Region *written = &run->regions[step->extra];
        uintptr_t start = (uintptr_t)written->memory, end = start + region_bytes(written);
        for (int i = 0; i < run->code->arrays.count; i++) {
            Region *region = &run->regions[i];
            uintptr_t other = (uintptr_t)region->memory;
            region->is_shadowed |= region->array->space == SPACE_GLOBAL && other < end &&
                                   start < other + region_bytes(region);
        }
    }
}

static Bits *new_registers(Run *run) {
    Bits *registers = NEW_ARRAY(run->arena, Bits, run->code->register_count);
    for (int i = 0; i < run->code->presets.count; i++) {
        const Preset *preset = &run->code->presets.items[i];
        Bits imm = preset->value->imm;
        const DispatchArg *arg = preset->value->op == OP_PARAM ? &run->spec->args[imm] : NULL;
        registers[preset->reg] = arg ? bits_narrowed(arg->type, arg->bits) : imm;
    }
    return registers;
}

bool simulate(Run *run) {
    int earlier_findings = run->diags->list.count;
    const DispatchSpec *spec = run->spec;
    int count = spec->group_size[0] * spec->group_size[1] * spec->group_size[2];
    /* Threads that never wait for each other finish in one turn, so they share one seat. */
    int seat_count = run->code->synchronises ? count : 1;
    run->regions = NEW_ARRAY(run->arena, Region, run->code->arrays.count);
    for (int i = 0; i < run->code->arrays.count; i++)
        run->regions[i] = place_array(run, run->code->arrays.items[i], seat_count);
    if (run->has_shadow)
        shadow_written_memory(run);
    Thread *threads = NEW_ARRAY(run->arena, Thread, count);
    for (int i = 0; i < count; i++)
        threads[i] =
            i < seat_count ? (Thread){.seat = i, .registers = new_registers(run)} : threads[0];
    for (int64_t group = 0; group < spec->groups[0] * spec->groups[1] * spec->groups[2]; group++)
        run_group(run, group, threads, count);
    if (run->has_faulted)
        retract_effects_of_fault(run, earlier_findings);
    return run->diags->list.count == earlier_findings;
}
