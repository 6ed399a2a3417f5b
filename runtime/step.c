/* Running one step. Its launches are recorded as dispatches, which hold until an array moves. */
#include "runtime/build_ahead.h"
#include "runtime/commands.h"
#include "runtime/deep_stack.h"
#include "runtime/events.h"
#include "runtime/kernel_cache.h"
#include "runtime/library_steps.h"
#include "runtime/nvtx.h"
#include "runtime/report.h"
#include "runtime/schedule.h"

/* A host loop around a kernel can launch it any number of times. */
enum { MAX_RECORDED_LAUNCHES = 512 };

typedef struct Build {
    Device *device;
    ModuleCode code;
    Diags *diags;
    CacheOutcome outcome;
    Module *module;
} Build;

static void build(void *data) {
    Build *job = data;
    job->module = kernel_cache_acquire(job->device, &job->code, &job->outcome, job->diags);
}

typedef struct Probe {
    Launcher base;
    const Program *program;
} Probe;

static bool is_one_thread(Launcher *launcher, const Launch *launch) {
    const int *size = ((Probe *)launcher)->program->kernels.items[launch->kernel].group_size;
    bool is_one = true;
    for (int d = 0; d < 3; d++)
        is_one = is_one && launch->groups[d] == 1 && size[d] == 1;
    return is_one;
}

static bool runs_in_one_thread(const Step *step) {
    Probe probe = {{.launch = is_one_thread}, step->program};
    return step->program && step->device->target.is_cpu && !step->program->reads_back &&
           program_run(step->program, step->values, &probe.base);
}

static ModuleCode code_of(const Plan *plan, const Step *step) {
    ModuleCode code = step->kind == STEP_PREBUILT
                          ? step->tasks->prebuilt->code
                          : (ModuleCode){.name = step->program->name,
                                         .format = format_for(step->device),
                                         .bytes = step->program->source,
                                         .size = strlen(step->program->source),
                                         .program = step->program};
    code.is_one_thread = runs_in_one_thread(step);
    code.relaxed_math = plan->settings.compile.relaxed_math;
    code.contracts = plan->settings.compile.contracts;
    code.flags = plan->compiler_flags[step->device->backend];
    return code;
}

bool step_build_ahead(Plan *plan, const Steps *steps, int index) {
    Step *step = steps->items[index];
    if (step->kind != STEP_KERNELS || step->device->target.runs_ir)
        return false;
    for (int i = 0; i < index; i++) {
        const Program *earlier = steps->items[i]->program;
        if (earlier && (earlier == step->program || equals(earlier->source, step->program->source)))
            return false;
    }
    step->ahead = build_ahead_start(step->device, code_of(plan, step));
    return step->ahead;
}

static Module *finish_ahead(Step *step, CacheOutcome *outcome) {
    Module *module = build_ahead_finish(step->ahead, outcome);
    step->ahead = NULL;
    return module;
}

bool step_build(Plan *plan, Step *step, Diags *diags) {
    if (step->module)
        return true;
    Build job = {.device = step->device, .code = code_of(plan, step), .diags = diags};
    report_kernel(plan, &job.code);
    int64_t start = tracer_clock(&plan->tracer);
    job.module = finish_ahead(step, &job.outcome);
    if (!job.module && (!deep_stack_run(build, &job, diags) || !job.module))
        return false;
    note_build(plan, start, step, job.outcome);
    step->module = job.module;
    report_build(plan, step, &job.code, job.outcome);
    int most_args = 0;
    for (int i = 0; step->program && i < step->program->kernels.count; i++)
        most_args = MAX(most_args, step->program->kernels.items[i].arg_count);
    if (step->program)
        step->args = NEW_ARRAY(&step->schedule->arena, DispatchArg, most_args);
    return true;
}

static void unbind(Step *step) {
    for (int i = 0; i < step->dispatches.count; i++)
        dispatch_free(step->dispatches.items[i].dispatch);
    step->dispatches.count = 0;
    step->is_bound = false;
    schedule_drop_recording(step->schedule);
    step->schedule->steady_runs = 0;
}

Use *step_use(const Step *step, const Slot *slot) {
    for (int i = 0; i < step->uses.count; i++)
        if (step->uses.items[i].slot == slot)
            return &step->uses.items[i];
    return NULL;
}

void step_free(Plan *plan, Step *step) {
    for (int i = 0; i < step->dispatches.count; i++)
        dispatch_free(step->dispatches.items[i].dispatch);
    for (int i = 0; i < step->uses.count; i++) {
        buffer_free(step->uses.items[i].view);
        port_free(plan, &step->uses.items[i].scratch);
    }
    port_free(plan, &step->overlay);
    kernel_cache_release(finish_ahead(step, &(CacheOutcome){0}));
    kernel_cache_release(step->module);
    programs_release(step->compiled);
}

/* An id tells its step, and comes round again only after millions of launches. */
static uint32_t next_launch_id(Step *step) {
    uint32_t steps = (uint32_t)step->schedule->all_steps.count;
    uint32_t round = step->schedule->launch_count++ % (INT32_MAX / steps);
    return 1 + round * steps + (uint32_t)step->number;
}

Step *schedule_step_of_launch(const Schedule *schedule, uint64_t launch_id) {
    return schedule->all_steps.items[(launch_id - 1) % (uint64_t)schedule->all_steps.count];
}

typedef struct StepLauncher {
    Launcher base;
    Plan *plan;
    Step *step;
    Lane *lane;
    bool records, has_stopped;
} StepLauncher;

static Buffer *buffer_of(const Use *use) {
    return use->view ? use->view : use->slot ? use->copy->buffer : use->scratch.buffer;
}

static bool resolve_arg(StepLauncher *self, const KernelArg *arg, uint32_t id, DispatchArg *out) {
    Port *port = self->lane->port;
    *out = (DispatchArg){.type = arg->type, .bits = arg->bits};
    if (arg->kind == ARG_BUFFER) {
        out->buffer = buffer_of(&self->step->uses.items[arg->buffer]);
    } else if (arg->kind == ARG_LAUNCH_ID) {
        *out = (DispatchArg){.type = TYPE_I32, .bits = id};
    } else if (arg->kind != ARG_NUMBER) {
        if (!port_arm(self->plan, port))
            return false;
        out->buffer = arg->kind == ARG_FAULT_FLAG ? port->fault_flag.buffer
                      : port->addresses_host      ? port->fault_record.buffer
                                                  : port->device_fault_record.buffer;
    }
    return true;
}

static BoundLaunch bind_launch(Plan *plan, const Step *step, int kernel, const DispatchSpec *spec) {
    const int *size = spec->group_size;
    return (BoundLaunch){dispatch_create(step->module, spec, plan_diags(plan)),
                         kernel,
                         spec->groups[0] * spec->groups[1] * spec->groups[2],
                         {size[0], size[1], size[2]}};
}

bool step_dispatch(Plan *plan, Step *step, Lane *lane, int kernel, const DispatchSpec *spec) {
    report_launch(plan, step, lane, spec);
    BoundLaunch launch = bind_launch(plan, step, kernel, spec);
    bool queued = launch.dispatch && command_launch(plan, lane, step, &launch);
    dispatch_free(launch.dispatch);
    return queued;
}

static bool on_launch(Launcher *launcher, const Launch *launch) {
    StepLauncher *self = (StepLauncher *)launcher;
    Step *step = self->step;
    const Kernel *kernel = &step->program->kernels.items[launch->kernel];
    DispatchSpec spec = {.entry = kernel->name, .args = step->args, .arg_count = kernel->arg_count};
    memcpy(spec.groups, launch->groups, sizeof spec.groups);
    memcpy(spec.group_size, kernel->group_size, sizeof spec.group_size);
    uint32_t id = next_launch_id(step);
    for (int i = 0; i < kernel->arg_count; i++)
        if (!resolve_arg(self, &launch->args[i], id, &step->args[i]))
            return false;
    if (!self->records)
        return step_dispatch(self->plan, step, self->lane, launch->kernel, &spec);
    self->has_stopped = step->dispatches.count == MAX_RECORDED_LAUNCHES;
    if (self->has_stopped)
        return false;
    BoundLaunch bound = bind_launch(self->plan, step, launch->kernel, &spec);
    if (bound.dispatch)
        PUSH(&step->schedule->arena, step->dispatches, bound);
    return bound.dispatch;
}

static bool on_read(Launcher *launcher, int buffer, int64_t offset, void *out, size_t bytes) {
    StepLauncher *self = (StepLauncher *)launcher;
    Buffer *from = buffer_of(&self->step->uses.items[buffer]);
    if ((!from->host && !stream_download(lane_queue(self->lane), out, from, (size_t)offset, bytes,
                                         plan_diags(self->plan))) ||
        !lane_wait(self->plan, self->lane))
        return false;
    if (from->host)
        memcpy(out, (char *)from->host + offset, bytes);
    self->has_stopped = port_fault(self->lane->port);
    return !self->has_stopped;
}

static StepLauncher launcher_for(Plan *plan, Step *step, Lane *lane) {
    return (StepLauncher){
        .base = {.launch = on_launch, .read = on_read}, .plan = plan, .step = step, .lane = lane};
}

static bool record_launches(Plan *plan, Step *step, Lane *lane) {
    StepLauncher launcher = launcher_for(plan, step, lane);
    launcher.records = true;
    step->is_bound = program_run(step->program, step->values, &launcher.base);
    if (!step->is_bound)
        unbind(step);
    step->is_dynamic = launcher.has_stopped;
    return step->is_bound || step->is_dynamic;
}

static bool acquire_use(Plan *plan, Step *step, Use *use, Lane *lane) {
    if (!use->slot)
        return use->scratch.buffer || port_alloc(plan, lane->port, BLOCK_DEVICE,
                                                 (size_t)use->access.scratch_bytes, &use->scratch);
    Storage *storage = use->slot->storage;
    if (use->access.is_skipped) {
        storage_invalidate(storage);
        storage->recompute = step;
        return true;
    }
    use->copy = slot_acquire(plan, use->slot, lane, use->access.is_overwritten);
    if (!use->copy)
        return false;
    use->unfilled_in = use->copy->is_current ? 0 : step->schedule->run;
    if (use->access.is_written)
        storage_written(storage, use->copy);
    if (use->bound_serial != use->copy->serial && step->is_bound)
        unbind(step);
    use->bound_serial = use->copy->serial;
    return true;
}

static bool launches_are_kept(const Plan *plan, const Step *step) {
    return step->kind == STEP_KERNELS && !step->is_dynamic && step->schedule->batch_length == 0 &&
           !report_wants_launches(plan);
}

bool step_acquire(Plan *plan, Step *step, Lane *lane) {
    Step *outer = plan->tracer.step;
    bool is_acquired = true;
    plan->tracer.step = step;
    for (int i = 0; is_acquired && i < step->uses.count; i++)
        is_acquired = acquire_use(plan, step, &step->uses.items[i], lane);
    plan->tracer.step = outer;
    if (!is_acquired || (step->overlay_bytes > 0 && !overlay_acquire(plan, step, lane)))
        return false;
    if (step->kind == STEP_LIBRARY)
        return library_acquire(plan, step, lane);
    return step->is_bound || !launches_are_kept(plan, step) || record_launches(plan, step, lane);
}

static bool launch_kernels(Plan *plan, Step *step, Lane *lane, int batch_offset) {
    if (!launches_are_kept(plan, step)) {
        StepLauncher launcher = launcher_for(plan, step, lane);
        launcher.base.batch_offset = batch_offset;
        return program_run(step->program, step->values, &launcher.base) || launcher.has_stopped;
    }
    for (int i = 0; i < step->dispatches.count; i++)
        if (!command_launch(plan, lane, step, &step->dispatches.items[i]))
            return false;
    return true;
}

bool step_launch(Plan *plan, Step *step, Lane *lane, int batch_offset) {
    bool is_overlaid = step->overlay_bytes > 0;
    nvtx_push(step->tasks->name);
    bool queued = step->kind == STEP_PREBUILT ? prebuilt_launch(plan, step, lane)
                  : step->kind == STEP_LIBRARY
                      ? library_launch(plan, step, lane)
                      : (!is_overlaid || overlay_gather(plan, step, lane)) &&
                            launch_kernels(plan, step, lane, batch_offset) &&
                            (!is_overlaid || overlay_scatter(plan, step, lane));
    nvtx_pop();
    return queued;
}

bool step_recompute(Plan *plan, Step *step) {
    Lane *lane = plan_lane(plan, step->device, 0);
    for (int i = 0; lane && i < step->task_count; i++) {
        Step *part = step->parts[i];
        if (!step_build(plan, part, plan_diags(plan)) || !step_acquire(plan, part, lane) ||
            !step_launch(plan, part, lane, 0))
            return false;
    }
    return lane && lane_wait(plan, lane);
}
