/* Executing graphs: uploads, steps, one wait, and downloads. */
#include "runtime/commands.h"
#include "runtime/draft.h"
#include "runtime/events.h"
#include "runtime/library_steps.h"
#include "runtime/nvtx.h"
#include "runtime/report.h"

#include <stdio.h>

/* A recording takes a while to make, and saves a little on each launch. */
enum { RECORD_FROM_LAUNCHES = 4, RECORD_AFTER_RUNS = 2 };

#define FOR_EACH_SLOT(schedule, slot)                                                              \
    for (int slot_ = 0; slot_ < (schedule)->slots.count; slot_++)                                  \
        for (Slot *slot = (schedule)->slots.items[slot_]; slot; slot = NULL)

static Storage *find_storage(const Graph *graph, const Slot *slot) {
    const Graph *producer = slot->declared.producer;
    const Slot *produced = producer ? schedule_slot(producer->ran, slot->item) : NULL;
    if (produced)
        return produced->storage;
    if (slot_has(slot, MODE_CONSUME) && slot->item->latest)
        return slot->item->latest;
    return item_storage(slot->item, graph);
}

/* Makes `graph->ready` the schedule that the device's data comes from. */
static Schedule *take_over(Plan *plan, Graph *graph) {
    Schedule *schedule = graph->ready;
    FOR_EACH_SLOT (schedule, slot) {
        if (!slot->storage || slot_has(slot, MODE_CONSUME))
            slot->storage = find_storage(graph, slot);
        slot->item->latest = slot->storage;
        slot->is_repeated |= graph->ran && slot_has(slot, MODE_IN_EVERY | MODE_OUT_EVERY);
    }
    schedule->run++;
    if (graph->ran != schedule)
        schedule_free(plan, graph->ran);
    return graph->ran = schedule;
}

static bool start_slot(Plan *plan, const Graph *graph, Slot *slot) {
    Storage *storage = slot->storage;
    if (slot_has(slot, MODE_IN_EVERY))
        storage_invalidate(storage);
    if (slot->reads_reduce_start && storage->owner == graph && !slot_has(slot, MODE_CONSUME)) {
        if (!item_check_alive(plan, slot->item))
            return false;
        if (!storage->has_start)
            item_read(plan, slot->item, 0, &storage->start, (size_t)type_size(slot->item->element));
        storage->needs_start = storage->has_start;
        storage->has_start = true;
    }
    return true;
}

/* Arrays that no step will ask for, and those that steps on several lanes will. */
static bool upload_ahead(Plan *plan, Schedule *schedule, Lane *lane) {
    FOR_EACH_SLOT (schedule, slot) {
        bool is_unused = slot->use_count == 0 && slot_has(slot, MODE_IN_FIRST | MODE_IN_EVERY) &&
                         !slot->is_chunked && !schedule->has_jvm_step &&
                         !storage_current(slot->storage);
        bool is_on_several = slot->lane_mask & (slot->lane_mask - 1) && !slot->starts_overwritten;
        if ((is_unused || is_on_several) && !slot_acquire(plan, slot, lane, false))
            return false;
    }
    for (int i = 1; i < schedule->lane_count; i++) {
        Lane *other = plan_lane(plan, schedule->device, i);
        if (!other || !lane_follow(plan, other, lane))
            return false;
    }
    return true;
}

/* A mapped array takes its region's contents before the graph runs, and gives them back after. */
static bool copy_mapped(Plan *plan, const Mapping *mapping, Lane *lane, bool back) {
    Slot *part = schedule_slot(mapping->to_graph->ran, mapping->to);
    Slot *whole = schedule_slot(mapping->from_graph->ran, mapping->from);
    if (!part || !whole)
        return diag_error(plan_diags(plan),
                          "mapOnDeviceMemoryRegion: graph %s has no such array on a device",
                          (part ? mapping->from_graph : mapping->to_graph)->name);
    size_t bytes = item_bytes(part->item);
    if (bytes == 0 || (back && !part->is_written && !mapping->to_graph->ran->has_jvm_step))
        return true;
    whole->may_be_in_array = false;
    Copy *region = plan_settle(plan) ? slot_acquire(plan, whole, lane, false) : NULL;
    Copy *array = region ? slot_acquire(plan, part, lane, !back) : NULL;
    if (!array)
        return false;
    storage_written((back ? whole : part)->storage, back ? region : array);
    return back ? command_copy(plan, lane, part, region->buffer, mapping->offset, array->buffer, 0,
                               bytes)
                : command_copy(plan, lane, part, array->buffer, 0, region->buffer, mapping->offset,
                               bytes);
}

static bool copy_all_mapped(Plan *plan, const Graph *graph, Lane *lane, bool back) {
    for (int i = 0; i < plan->mappings.count; i++)
        if (plan->mappings.items[i].to_graph == graph &&
            !copy_mapped(plan, &plan->mappings.items[i], lane, back))
            return false;
    return true;
}

/* The steps from `first` on did not run, so what they were to overwrite has no contents. */
static void forget_unfilled(Schedule *schedule, const Step *first) {
    for (int i = 0; i < schedule->steps.count; i++) {
        const Step *step = schedule->steps.items[i];
        for (int j = 0; step->tasks >= first->tasks && j < step->uses.count; j++) {
            const Use *use = &step->uses.items[j];
            if (use->unfilled_in == schedule->run || use->access.is_skipped)
                storage_invalidate(use->slot->storage);
        }
    }
}

bool schedule_check_faults(Plan *plan, Schedule *schedule) {
    for (int i = 0; schedule->can_fault && i < plan->ports.count; i++) {
        Port *port = plan->ports.items[i];
        if (!port_fault(port))
            continue;
        if (!plan_settle(plan))
            return false;
        FaultRecord record = *port_fault(port);
        Step *step = schedule_step_of_launch(schedule, record.launch_id);
        forget_unfilled(schedule, step);
        return library_undo_after(plan, step) && port_clear_fault(plan, port) &&
               fault_throw(plan->call, step, &record);
    }
    return true;
}

static bool settle_and_check(Plan *plan, Schedule *schedule) {
    bool settled = plan_settle(plan);
    if (schedule->prints)
        fflush(stdout);
    return settled && schedule_check_faults(plan, schedule);
}

static bool run_on_jvm(Plan *plan, Schedule *schedule, Step *step) {
    if (!settle_and_check(plan, schedule))
        return false;
    FOR_EACH_SLOT (schedule, slot)
        if (!slot_bring_home(plan, slot))
            return false;
    report_jvm_step(plan, step);
    jvalue nothing;
    int64_t start = tracer_clock(&plan->tracer);
    nvtx_push(step->tasks->name);
    bool has_run =
        upcall(plan->call, &nothing, "runTask", "([Ljava/lang/Object;)V", step->tasks->call);
    nvtx_pop();
    note_jvm_step(plan, start, step);
    return has_run;
}

/* A kernel on one device cannot see that one on another has faulted. */
static bool leave_device(Plan *plan, Schedule *schedule, Lane *lane) {
    bool overlaps = plan->options & OPTION_OVERLAP_DEVICES || plan->settings.overlaps_devices;
    return overlaps && !lane->may_fault && !port_fault(lane->port)
               ? lane_flush(plan, lane)
               : settle_and_check(plan, schedule);
}

static bool run_on_device(Plan *plan, Step *step, Lane *lane) {
    for (int i = 0; step->follows >> i; i++)
        if (step->follows >> i & 1 && !lane_follow(plan, lane, &lane->port->lanes[i]))
            return false;
    return step_acquire(plan, step, lane) && step_launch(plan, step, lane, 0);
}

static bool run_steps(Plan *plan, Graph *graph) {
    Schedule *schedule = graph->ran;
    Lane *lane = NULL;
    for (int i = 0; i < schedule->steps.count; i++) {
        Step *step = schedule->steps.items[i];
        if (step->kind != STEP_JVM) {
            if (lane && lane->port->device != step->device && !leave_device(plan, schedule, lane))
                return false;
            lane = plan_lane(plan, step->device, step->lane);
            if (lane && run_on_device(plan, step, lane))
                continue;
            forget_unfilled(schedule, step);
            return false;
        }
        /* The task may change the fields that the steps after it were compiled for. */
        const Task *task = step->tasks;
        if (!run_on_jvm(plan, schedule, step) || !graph_refresh(plan, graph))
            return false;
        schedule = take_over(plan, graph);
        for (i = 0; i + 1 < schedule->steps.count && schedule->steps.items[i + 1]->tasks <= task;)
            i++;
    }
    return true;
}

static bool replays(const Plan *plan, const Schedule *schedule, const Lane *lane) {
    if (!schedule->device || !schedule->device->can_record || schedule->lane_count > 1 ||
        !stopwatch_allows_replay(&lane->stopwatch) || report_wants_launches(plan))
        return false;
    int launches = 0;
    for (int i = 0; i < schedule->steps.count; i++) {
        const Step *step = schedule->steps.items[i];
        if (!step->is_bound)
            return false;
        launches += step->kind == STEP_LIBRARY ? 1 : step->dispatches.count;
    }
    return plan->options & OPTION_RECORD
               ? launches > 0
               : launches >= RECORD_FROM_LAUNCHES && schedule->steady_runs >= RECORD_AFTER_RUNS;
}

static bool record(Plan *plan, Schedule *schedule, Lane *lane) {
    if (!stream_begin_recording(lane->stream, plan_diags(plan)))
        return false;
    bool queued = true;
    schedule->recorded.count = 0;
    lane->stopwatch.recording = schedule;
    for (int i = 0; queued && i < schedule->steps.count; i++)
        queued = step_launch(plan, schedule->steps.items[i], lane, 0);
    lane->stopwatch.recording = NULL;
    Recording *recording = stream_end_recording(lane->stream, plan_diags(plan));
    if (queued)
        schedule->recording = recording;
    else
        recording_free(recording);
    return schedule->recording;
}

/* On one device an array is uploaded before its first use, so all uploads can come first. */
static bool replay_steps(Plan *plan, Schedule *schedule, Lane *lane) {
    bool queued = true;
    for (int i = 0; queued && i < schedule->steps.count; i++)
        queued = step_acquire(plan, schedule->steps.items[i], lane);
    queued = queued && (schedule->recording || record(plan, schedule, lane)) &&
             command_replay(plan, lane, schedule);
    lane->may_fault |= schedule->can_fault;
    if (!queued)
        forget_unfilled(schedule, schedule->steps.items[0]);
    return queued;
}

static bool download_outputs(Plan *plan, Schedule *schedule, bool (*phase)(Plan *, Download)) {
    FOR_EACH_SLOT (schedule, slot) {
        Download download = {slot, 0, slot->storage->bytes, .is_eager = !schedule->can_fault};
        if (slot->is_written && slot_has(slot, MODE_OUT_EVERY) && !phase(plan, download))
            return false;
    }
    return true;
}

static bool finish(Plan *plan, Schedule *schedule, Lane *lane, bool is_last) {
    bool is_on_one_lane = schedule->device && schedule->lane_count == 1 && !schedule->batch_length;
    if (!is_last && is_on_one_lane && !schedule->has_outputs && !schedule->can_fault &&
        !schedule->prints && !plan_is_profiled(plan)) {
        plan->open_lane = lane;
        return true;
    }
    return download_outputs(plan, schedule, download_begin) && settle_and_check(plan, schedule) &&
           download_outputs(plan, schedule, download_finish) && plan_settle(plan);
}

static bool run_graph(Plan *plan, Graph *graph, bool is_last) {
    const Schedule *ready = graph->ready;
    Lane *lane = plan_lane(plan, ready->device ? ready->device : graph->device, 0);
    bool carries_on = lane == plan->open_lane && ready->device && !ready->batch_length;
    if (!lane || (plan->open_lane && !carries_on && !plan_settle(plan)))
        return false;
    Schedule *schedule = take_over(plan, graph);
    FOR_EACH_SLOT (schedule, slot)
        if (!start_slot(plan, graph, slot))
            return false;
    if (!copy_all_mapped(plan, graph, lane, false) || !upload_ahead(plan, schedule, lane))
        return false;
    bool queued = schedule->batch_length          ? batch_run(plan, schedule)
                  : replays(plan, schedule, lane) ? replay_steps(plan, schedule, lane)
                                                  : run_steps(plan, graph);
    schedule = graph->ran;
    schedule->steady_runs += schedule->steady_runs < RECORD_AFTER_RUNS;
    return queued && copy_all_mapped(plan, graph, lane, true) &&
           finish(plan, schedule, lane, is_last);
}

static bool check_memory(Plan *plan) {
    if (plan->memory_limit == 0 && plan->device_memory_limit == 0)
        return true;
    long long needed = 0;
    for (int i = 0; i < plan->graph_count; i++)
        needed += plan->graphs[i].ready ? plan->graphs[i].ready->memory_bytes : 0;
    if (plan->memory_limit > 0 && needed > plan->memory_limit)
        return call_fail(plan->call, "TornadoMemoryException",
                         "the plan needs %lld bytes of device memory, but withMemoryLimit allows "
                         "%lld; raise the limit or use withBatch",
                         needed, (long long)plan->memory_limit);
    if (plan->device_memory_limit > 0 && needed > plan->device_memory_limit)
        return call_fail(plan->call, "TornadoOutOfMemoryException",
                         "the plan needs %lld bytes of device memory, but tornado.device.memory "
                         "allows %lld; raise it or use withBatch",
                         needed, (long long)plan->device_memory_limit);
    return true;
}

bool plan_precompile(Plan *plan, Graph *first, int count) {
    return tracer_refresh(plan) && graphs_refresh(plan, first, count);
}

/* After a failure nothing stays queued, and no fault waits for the next execution. */
static void recover(Plan *plan) {
    bool is_usable = plan_settle(plan);
    for (int i = 0; is_usable && i < plan->ports.count; i++)
        if (port_fault(plan->ports.items[i]))
            is_usable = port_clear_fault(plan, plan->ports.items[i]);
}

bool plan_execute(Plan *plan, Graph *first, int count) {
    /* What cannot compile or fit is refused before anything is written. */
    bool succeeded = plan_precompile(plan, first, count) && check_memory(plan);
    for (Graph *graph = first; succeeded && graph < first + count; graph++) {
        if (count > 1 && !graph_refresh(plan, graph)) {
            recover(plan);
            return false;
        }
        Activity executing = activity_begin(plan, graph, TRACE_EXECUTE);
        succeeded = run_graph(plan, graph, graph == first + count - 1);
        if (!succeeded)
            recover(plan);
        activity_end(plan, executing);
    }
    return succeeded;
}
