#include "runtime/commands.h"

#include "runtime/labels.h"
#include "runtime/library_steps.h"

static bool is_timed(const Lane *lane) {
    return lane->stopwatch.timer != TIMER_NONE;
}

static bool end_command(Plan *plan, Lane *lane, bool is_queued) {
    return is_timed(lane) ? lap_end(plan, lane, is_queued) : is_queued;
}

static int64_t traffic_of(const Use *use) {
    int64_t bytes = use->slot ? (int64_t)use->slot->storage->bytes : use->access.scratch_bytes;
    return use->slot ? bytes * (use->access.is_read + use->access.is_written) : bytes;
}

/* What must cross the device's memory bus, if the kernel uses the whole of each array. */
static int64_t kernel_traffic(const Step *step, int index) {
    int64_t bytes = 0;
    const Kernel *kernel = step->program ? &step->program->kernels.items[index] : NULL;
    for (int i = 0; i < (kernel ? kernel->arg_count : step->uses.count); i++)
        if (!kernel || kernel->args[i].kind == ARG_BUFFER)
            bytes += traffic_of(&step->uses.items[kernel ? kernel->args[i].buffer : i]);
    return bytes;
}

bool command_launch(Plan *plan, Lane *lane, Step *step, const BoundLaunch *launch) {
    lane->may_fault |= step_can_fault(step);
    if (is_timed(lane) && !lap_begin(plan, lane,
                                     (TraceEvent){.kind = TRACE_KERNEL,
                                                  .subject = label_kernel(plan, step, launch),
                                                  .task = label_step(plan, step),
                                                  .bytes = kernel_traffic(step, launch->kernel),
                                                  .count = launch->groups},
                                     step->tasks))
        return false;
    return end_command(plan, lane,
                       stream_launch(lane_queue(lane), launch->dispatch, plan_diags(plan)));
}

static int64_t call_traffic(const LibraryCall *call) {
    size_t bytes = call->reads_output ? call->operands[OPERAND_OUTPUT].bytes : 0;
    for (int role = 0; role < OPERAND_COUNT; role++)
        bytes += call->operands[role].bytes;
    return (int64_t)bytes;
}

bool command_call(Plan *plan, Lane *lane, Step *step, const RoutineMemory *memory) {
    if (is_timed(lane) && !lap_begin(plan, lane,
                                     (TraceEvent){.kind = TRACE_KERNEL,
                                                  .subject = label_library_call(plan, step),
                                                  .task = label_step(plan, step),
                                                  .bytes = call_traffic(&step->library->call)},
                                     step->tasks))
        return false;
    return end_command(
        plan, lane,
        routine_run(step->library->routine, lane_queue(lane), memory, plan_diags(plan)));
}

bool command_replay(Plan *plan, Lane *lane, Schedule *schedule) {
    if (is_timed(lane))
        lap_begin_replay(plan, lane, schedule);
    return end_command(plan, lane,
                       stream_replay(lane_queue(lane), schedule->recording, plan_diags(plan)));
}

static bool begin_copy(Plan *plan, Lane *lane, TraceKind kind, Slot *slot, size_t bytes) {
    Step *step = plan->tracer.step;
    return !is_timed(lane) || lap_begin(plan, lane,
                                        (TraceEvent){.kind = kind,
                                                     .subject = label_array(plan, slot),
                                                     .task = label_step(plan, step),
                                                     .bytes = (int64_t)bytes},
                                        step ? step->tasks : NULL);
}

bool command_upload(Plan *plan, Lane *lane, Slot *slot, Buffer *to, size_t offset, const void *from,
                    size_t bytes) {
    return begin_copy(plan, lane, TRACE_UPLOAD, slot, bytes) &&
           end_command(plan, lane,
                       stream_upload(lane_queue(lane), to, offset, from, bytes, plan_diags(plan)));
}

bool command_download(Plan *plan, Lane *lane, Slot *slot, void *to, Buffer *from, size_t offset,
                      size_t bytes) {
    return begin_copy(plan, lane, TRACE_DOWNLOAD, slot, bytes) &&
           end_command(
               plan, lane,
               stream_download(lane_queue(lane), to, from, offset, bytes, plan_diags(plan)));
}

bool command_copy(Plan *plan, Lane *lane, Slot *slot, Buffer *to, size_t to_offset, Buffer *from,
                  size_t from_offset, size_t bytes) {
    return bytes == 0 || (begin_copy(plan, lane, TRACE_COPY, slot, bytes) &&
                          end_command(plan, lane,
                                      stream_copy(lane_queue(lane), to, to_offset, from,
                                                  from_offset, bytes, plan_diags(plan))));
}
