/* Batches: the longest arrays stay on the host and pass through the device a chunk at a time. Two
 * lanes take turns, so that one chunk is copied while another is computed. */
#include "runtime/draft.h"

enum { WAY_COUNT = 2 };

static const char *find_obstacle(const Draft *draft, int64_t length, int64_t chunk_length) {
    const Schedule *schedule = draft->schedule;
    if (!schedule->device)
        return schedule->has_jvm_step ? "a task runs on the JVM"
                                      : "its tasks are on several devices";
    if (schedule->has_overlaps)
        return "its arrays share host memory";
    for (int i = 0; i < schedule->steps.count; i++) {
        const Step *step = schedule->steps.items[i];
        if (!step->program || step->program->uses_context)
            return step->library ? "a task calls a library" : "a task is written for a grid";
    }
    for (int i = 0; i < draft->plan->mappings.count; i++)
        if (draft->plan->mappings.items[i].to_graph == draft->graph)
            return "one of its arrays is mapped";
    /* A small table, a counter or a sum can stay whole. An array walked beside the others cannot.
     */
    for (int i = 0; i < schedule->slots.count; i++) {
        const Slot *slot = schedule->slots.items[i];
        if (slot->use_count > 0 && slot->item->length != length && !slot->item->field &&
            !slot->reads_reduce_start &&
            (slot->is_written || slot->is_streamed || slot->item->length > chunk_length))
            return arena_printf(
                &draft->plan->call->arena, "`%s` has %lld elements where others have %lld",
                item_name(slot->item), (long long)slot->item->length, (long long)length);
    }
    return NULL;
}

static void set_lengths(Draft *draft, int64_t whole_length, int64_t length) {
    for (int i = 0; i < draft->schedule->slots.count; i++) {
        const Item *item = draft->schedule->slots.items[i]->item;
        if (item->length == whole_length)
            draft_object(draft, item)->length = length;
    }
}

static bool compile_chunk(Draft *draft, int64_t whole_length, int64_t length, Steps *steps,
                          Diags *findings) {
    bool may_follow_fault = false;
    set_lengths(draft, whole_length, length);
    draft->is_batched = true;
    for (int task = 0; length > 0 && task < draft->graph->tasks.count; task++) {
        Step *step = draft_compile(draft, task, 1, may_follow_fault, findings);
        if (!step)
            break;
        may_follow_fault |= step_can_fault(step);
        PUSH(&draft->schedule->arena, *steps, step);
    }
    draft->is_batched = false;
    set_lengths(draft, whole_length, whole_length);
    draft->schedule->can_fault |= may_follow_fault;
    return length == 0 || steps->count == draft->graph->tasks.count;
}

void draft_batches(Draft *draft) {
    Schedule *schedule = draft->schedule;
    int64_t length = 0;
    int widest = 1;
    for (int i = 0; i < schedule->slots.count; i++) {
        const Slot *slot = schedule->slots.items[i];
        if (slot->use_count == 0 || slot->item->length < length)
            continue;
        widest = MAX(slot->item->length > length ? 1 : widest, type_size(slot->item->element));
        length = slot->item->length;
    }
    int64_t chunk_length = MAX(1, draft->graph->batch_bytes / widest);
    if (length <= chunk_length)
        return;
    Diags findings = {.arena = &draft->plan->call->arena};
    Steps full = {0}, last = {0};
    const char *obstacle = find_obstacle(draft, length, chunk_length);
    if (obstacle || !compile_chunk(draft, length, chunk_length, &full, &findings) ||
        !compile_chunk(draft, length, length % chunk_length, &last, &findings)) {
        java_warn(draft->plan->call, "warning: graph %s runs whole, not in batches: %s",
                  draft->graph->name, obstacle ? obstacle : diags_text(&findings));
        return;
    }
    schedule->steps = full;
    schedule->last_chunk_steps = last;
    schedule->batch_length = length;
    schedule->chunk_length = chunk_length;
    for (int i = 0; i < schedule->slots.count; i++)
        schedule->slots.items[i]->is_chunked = schedule->slots.items[i]->item->length == length;
}

typedef struct Batch {
    Plan *plan;
    Schedule *schedule;
    int way_count;
    Lane *lanes[WAY_COUNT];
    Storage *chunks[WAY_COUNT]; /* For each slot. */
} Batch;

/* Points each chunked slot at the chunk's storage, and returns the chunk's lane. */
static Lane *select_chunk(Batch *batch, int64_t chunk) {
    const Schedule *schedule = batch->schedule;
    int64_t first = chunk * schedule->chunk_length;
    int way = (int)(chunk % batch->way_count);
    for (int i = 0; i < schedule->slots.count; i++) {
        Slot *slot = schedule->slots.items[i];
        if (!slot->is_chunked)
            continue;
        int size = type_size(slot->item->element);
        slot->storage = &batch->chunks[way][i];
        slot->storage->item = slot->item;
        slot->storage->offset = (size_t)(first * size);
        slot->storage->bytes =
            (size_t)(MIN(schedule->chunk_length, schedule->batch_length - first) * size);
    }
    return batch->lanes[way];
}

static bool start_chunk(Batch *batch, int64_t chunk) {
    Plan *plan = batch->plan;
    const Schedule *schedule = batch->schedule;
    Lane *lane = select_chunk(batch, chunk);
    int64_t first = chunk * schedule->chunk_length;
    bool is_short = schedule->batch_length - first < schedule->chunk_length;
    const Steps *steps = is_short ? &schedule->last_chunk_steps : &schedule->steps;
    for (int i = 0; i < schedule->slots.count; i++)
        if (schedule->slots.items[i]->is_chunked)
            storage_invalidate(schedule->slots.items[i]->storage);
    for (int i = 0; i < steps->count; i++)
        if (!step_acquire(plan, steps->items[i], lane))
            return false;
    /* The chunks share scratch memory and whole arrays, so their kernels keep their order. */
    if (batch->way_count > 1 && !lane_follow(plan, lane, batch->lanes[(chunk + 1) % WAY_COUNT]))
        return false;
    for (int i = 0; i < steps->count; i++)
        if (!step_launch(plan, steps->items[i], lane, (int)first))
            return false;
    return lane_flush(plan, lane);
}

static bool download_chunk(Batch *batch, bool (*phase)(Plan *, Download)) {
    for (int i = 0; i < batch->schedule->slots.count; i++) {
        Slot *slot = batch->schedule->slots.items[i];
        if (slot->is_chunked && slot->storage->is_modified &&
            !phase(batch->plan, (Download){slot, 0, slot->storage->bytes,
                                           .is_eager = !batch->schedule->can_fault}))
            return false;
    }
    return true;
}

static bool finish_chunk(Batch *batch, int64_t chunk) {
    Lane *lane = select_chunk(batch, chunk);
    return download_chunk(batch, download_begin) && lane_wait(batch->plan, lane) &&
           schedule_check_faults(batch->plan, batch->schedule) &&
           download_chunk(batch, download_finish) && lane_wait(batch->plan, lane);
}

static bool run_chunks(Batch *batch) {
    int64_t count = ceil_div(batch->schedule->batch_length, batch->schedule->chunk_length);
    int ahead = batch->way_count - 1;
    for (int64_t chunk = 0; chunk < count + ahead; chunk++)
        if ((chunk < count && !start_chunk(batch, chunk)) ||
            (chunk >= ahead && !finish_chunk(batch, chunk - ahead)))
            return false;
    return true;
}

static bool has_room_for_two(const Plan *plan, const Schedule *schedule) {
    int64_t needed = WAY_COUNT * schedule->memory_bytes;
    return needed <= schedule->device->memory_bytes / 2 &&
           (plan->memory_limit == 0 || needed <= plan->memory_limit) &&
           (plan->device_memory_limit == 0 || needed <= plan->device_memory_limit);
}

bool batch_run(Plan *plan, Schedule *schedule) {
    Arena *arena = &plan->call->arena;
    int slot_count = schedule->slots.count;
    Batch batch = {plan, schedule, .way_count = has_room_for_two(plan, schedule) ? WAY_COUNT : 1};
    for (int way = 0; way < batch.way_count; way++) {
        batch.chunks[way] = NEW_ARRAY(arena, Storage, slot_count);
        batch.lanes[way] = plan_lane(plan, schedule->device, way);
        if (!batch.lanes[way])
            return false;
    }
    Storage **wholes = NEW_ARRAY(arena, Storage *, slot_count);
    for (int i = 0; i < slot_count; i++) {
        Slot *slot = schedule->slots.items[i];
        wholes[i] = slot->storage;
        if (slot->is_chunked && !(slot_bring_home(plan, slot) && plan_settle(plan)))
            return false;
        if (slot->is_chunked)
            storage_free_copies(plan, slot->storage);
    }
    bool succeeded = run_chunks(&batch);
    succeeded = plan_settle(plan) && succeeded;
    for (int i = 0; i < slot_count; i++) {
        schedule->slots.items[i]->storage = wholes[i];
        for (int way = 0; way < batch.way_count; way++)
            storage_free_copies(plan, &batch.chunks[way][i]);
    }
    return succeeded;
}
