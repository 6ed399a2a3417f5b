/* Running a library's call. It cannot see that an earlier kernel has faulted, and waiting to find
 * out would stall the stream and rule out a recording. So the call is made regardless: a kernel
 * before it sets its outputs aside if there was a fault, and they are put back afterwards. */
#include "runtime/library_steps.h"

#include "runtime/commands.h"
#include "runtime/report.h"

static RoutineMemory memory_of(const Step *step, const Lane *lane, const int *positions) {
    RoutineMemory memory = {.workspace = lane->workspace.buffer};
    for (int role = 0; role < OPERAND_COUNT; role++) {
        const Use *use = &step->uses.items[positions[role]];
        if (step->library->call.operands[role].name)
            memory.operands[role] = use->slot ? use->copy->buffer : use->scratch.buffer;
    }
    return memory;
}

/* The lane's calls share it, so each recording that has one names it. */
static bool reserve_workspace(Plan *plan, Lane *lane, size_t bytes) {
    if (bytes <= (lane->workspace.buffer ? lane->workspace.buffer->bytes : 0))
        return true;
    if (lane->workspace.buffer && !lane_wait(plan, lane))
        return false;
    for (Graph *graph = plan->graphs; graph < plan->graphs + plan->graph_count; graph++)
        if (graph->ran)
            schedule_drop_recording(graph->ran);
    port_free(plan, &lane->workspace);
    return port_alloc(plan, lane->port, BLOCK_DEVICE, bytes, &lane->workspace);
}

/* How much of the array the step can change. */
static size_t bytes_at_stake(const Step *step, const Use *use) {
    return !use->access.is_written ? 0
           : use->is_overlaid      ? item_bytes(use->slot->item)
                                   : step->library->call.operands[OPERAND_OUTPUT].bytes;
}

static bool reserve_backups(Plan *plan, Step *step, Lane *lane) {
    for (Use *use = step->uses.items; use < step->uses.items + step->uses.count; use++)
        if (use->access.is_written && !use->scratch.buffer &&
            !port_alloc(plan, lane->port, BLOCK_DEVICE, bytes_at_stake(step, use), &use->scratch))
            return false;
    step->library->saved_in = step->schedule->run;
    return port_arm(plan, lane->port);
}

/* A library needs aligned memory, so it works on each array's own copy. Those that share host
 * memory are made to agree before the call, and again after it. */
static bool reconcile(Plan *plan, Step *step, Lane *lane) {
    return step->overlay_bytes == 0 ||
           (overlay_gather(plan, step, lane) && overlay_scatter(plan, step, lane));
}

/* Indices are checked when they have changed. If this graph writes them, that takes a wait in the
 * middle of each run, which cannot be recorded. */
static bool check_indices(Plan *plan, Step *step, Lane *lane) {
    LibraryStep *library = step->library;
    Checked now[OPERAND_COUNT] = {0};
    for (int role = 0; role < OPERAND_COUNT; role++) {
        const Use *use = &step->uses.items[library->arrays[role]];
        if (!library->call.operands[role].is_index)
            continue;
        now[role] = (Checked){use->copy->serial, use->slot->storage->version};
        step->is_dynamic |= use->slot->is_written;
    }
    if (memcmp(now, library->checked, sizeof now) == 0)
        return true;
    if (!reconcile(plan, step, lane) || !lane_wait(plan, lane))
        return false;
    library->follows_fault = port_fault(lane->port);
    if (library->follows_fault)
        return true;
    RoutineMemory memory = memory_of(step, lane, library->arrays);
    int first_error = plan_diags(plan)->list.count;
    if (!routine_check_indices(library->routine, lane_queue(lane), &memory, plan_diags(plan)))
        return library_call_fail(plan, step->tasks, first_error);
    memcpy(library->checked, now, sizeof now);
    return true;
}

bool library_acquire(Plan *plan, Step *step, Lane *lane) {
    LibraryStep *library = step->library;
    library->follows_fault = false;
    if (!reserve_workspace(plan, lane, routine_workspace_bytes(library->routine)) ||
        (!plan->settings.compile.skip_index_checks && !check_indices(plan, step, lane)))
        return false;
    step->is_bound = !step->is_dynamic;
    return !library->may_follow_fault || reserve_backups(plan, step, lane);
}

static bool save_if_faulted(Plan *plan, const Step *step, Lane *lane) {
    for (const Use *use = step->uses.items; use < step->uses.items + step->uses.count; use++)
        if (use->access.is_written &&
            !library_copy_if(lane->libraries, lane_queue(lane), lane->port->fault_flag.buffer,
                             use->scratch.buffer, use->copy->buffer, bytes_at_stake(step, use),
                             plan_diags(plan)))
            return false;
    return true;
}

static bool copy_inputs(Plan *plan, const Step *step, Lane *lane) {
    const LibraryStep *library = step->library;
    for (int role = 0; role < OPERAND_OUTPUT; role++) {
        const Use *array = &step->uses.items[library->arrays[role]];
        const Use *given = &step->uses.items[library->given[role]];
        if (given != array &&
            !command_copy(plan, lane, array->slot, given->scratch.buffer, 0, array->copy->buffer, 0,
                          library->call.operands[role].bytes))
            return false;
    }
    return true;
}

static bool share_output(Plan *plan, Step *step, Lane *lane) {
    const Use *output = &step->uses.items[step->library->arrays[OPERAND_OUTPUT]];
    return !output->is_overlaid ||
           (command_copy(plan, lane, output->slot, step->overlay.buffer, output->overlay_offset,
                         output->copy->buffer, 0, item_bytes(output->slot->item)) &&
            overlay_scatter(plan, step, lane));
}

bool library_launch(Plan *plan, Step *step, Lane *lane) {
    LibraryStep *library = step->library;
    if (library->may_follow_fault && !save_if_faulted(plan, step, lane))
        return false;
    if (library->follows_fault)
        return true;
    report_library_call(plan, step, lane);
    RoutineMemory memory = memory_of(step, lane, library->given);
    int first_error = plan_diags(plan)->list.count;
    if (!reconcile(plan, step, lane) || !copy_inputs(plan, step, lane) ||
        !command_call(plan, lane, step, &memory))
        return library_call_fail(plan, step->tasks, first_error);
    return share_output(plan, step, lane);
}

static bool restore(Plan *plan, const Step *step) {
    for (const Use *use = step->uses.items; use < step->uses.items + step->uses.count; use++)
        if (use->access.is_written &&
            !stream_copy(lane_queue(use->copy->lane), use->copy->buffer, 0, use->scratch.buffer, 0,
                         bytes_at_stake(step, use), plan_diags(plan)))
            return false;
    return true;
}

/* Backwards, so that an array that several calls wrote ends as the first one found it. */
bool library_undo_after(Plan *plan, const Step *faulted) {
    const Schedule *schedule = faulted->schedule;
    for (int i = schedule->steps.count - 1; i >= 0; i--) {
        const Step *step = schedule->steps.items[i];
        if (step->kind == STEP_LIBRARY && step->tasks > faulted->tasks &&
            step->library->saved_in == schedule->run && !restore(plan, step))
            return false;
    }
    return true;
}
