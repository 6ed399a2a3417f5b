#include "runtime/report.h"

#include "backends/spirv/tools.h"

PRINTF_LIKE(3, 4) static void print(Plan *plan, const char *path, const char *format, ...) {
    Arena arena = {0};
    va_list args;
    va_start(args, format);
    java_print(plan->call, path, arena_vprintf(&arena, format, args));
    va_end(args);
    arena_release(&arena);
}

static bool prints_threads(const Plan *plan) {
    return plan->settings.prints_threads || plan->options & OPTION_PRINT_THREADS;
}

bool report_wants_launches(const Plan *plan) {
    return prints_threads(plan) || plan->settings.prints_commands;
}

void report_kernel(Plan *plan, const ModuleCode *code) {
    if (!(plan->settings.prints_kernels || plan->options & OPTION_PRINT_KERNELS))
        return;
    /* The build reports a binary that is not valid. */
    const char *text = code->format == FORMAT_SPIRV
                           ? spirv_disassemble(code, &(Diags){.arena = &plan->call->arena})
                           : code->bytes;
    if (!text)
        return;
    for (int i = 0; i < plan->printed_kernels.count; i++)
        if (equals(plan->printed_kernels.items[i], text))
            return;
    PUSH(&plan->arena, plan->printed_kernels, arena_strdup(&plan->arena, text));
    java_print(plan->call, plan->settings.kernel_file, text);
}

void report_features(Plan *plan, const Features *features, const Program *program,
                     const Device *device) {
    if (!plan->settings.prints_features)
        return;
    Text log = {.arena = &plan->call->arena};
    features_log(&log, features, program, device);
    print(plan, plan->settings.feature_file, "%.*s", (int)log.length - 1, log.chars);
}

void report_build(Plan *plan, const Step *step, const ModuleCode *code, CacheOutcome outcome) {
    static const char *const outcomes[] = {[CACHE_MEMORY_HIT] = "was loaded already",
                                           [CACHE_DISK_HIT] = "came from the disk cache",
                                           [CACHE_MISS] = "was compiled"};
    if (plan->settings.prints_builds)
        print(plan, NULL, "task %s: %s for %s %s", step->tasks->name, code->name,
              step->device->name, outcomes[outcome]);
}

void report_launch(Plan *plan, const Step *step, const Lane *lane, const DispatchSpec *spec) {
    long long groups[3], local[3];
    for (int d = 0; d < 3; d++) {
        groups[d] = spec->groups[d];
        local[d] = spec->group_size[d];
    }
    const Task *last = &step->tasks[step->task_count - 1];
    if (plan->settings.prints_commands)
        print(plan, plan->settings.command_file, "launch %s for %s%s%s on %s, stream %d",
              spec->entry, step->tasks->name, step->task_count > 1 ? " to " : "",
              step->task_count > 1 ? last->name : "", step->device->name,
              (int)(lane - lane->port->lanes));
    if (prints_threads(plan))
        print(plan, NULL,
              "Task info: %s\n\tBackend           : %s\n\tDevice            : %s\n"
              "\tKernel            : %s\n\tGlobal work size  : [%lld, %lld, %lld]\n"
              "\tLocal work size   : [%lld, %lld, %lld]\n\tNumber of groups  : [%lld, %lld, %lld]",
              step->tasks->name, backend_load(step->device->backend)->name, step->device->name,
              spec->entry, groups[0] * local[0], groups[1] * local[1], groups[2] * local[2],
              local[0], local[1], local[2], groups[0], groups[1], groups[2]);
}

void report_library_call(Plan *plan, const Step *step, const Lane *lane) {
    if (plan->settings.prints_commands)
        print(plan, plan->settings.command_file, "call %s for %s on %s, stream %d",
              step->tasks->library->function, step->tasks->name, step->device->name,
              (int)(lane - lane->port->lanes));
}

void report_jvm_step(Plan *plan, const Step *step) {
    if (plan->settings.prints_commands)
        print(plan, plan->settings.command_file, "run %s on the JVM", step->tasks->name);
}

void report_transfer(Plan *plan, const char *verb, const Storage *storage, const Copy *copy,
                     size_t bytes) {
    static const char *const places[] = {[PLACE_DEVICE] = "device memory",
                                         [PLACE_HOST] = "host memory",
                                         [PLACE_IN_ARRAY] = "in place"};
    if (plan->settings.prints_commands)
        print(plan, plan->settings.command_file, "%s %s, %zu bytes, %s (%s)", verb,
              item_name(storage->item), bytes, copy->port->device->name, places[copy->placement]);
}

/* Whether the step was handed that array itself. */
static bool is_argument(const Step *step, int use) {
    return step->kind == STEP_LIBRARY ||
           (step->kind == STEP_KERNELS && use < step->program->buffers.count &&
            step->program->inputs.items[step->uses.items[use].access.input].kind == INPUT_ARGUMENT);
}

void report_undeclared(Plan *plan, const Schedule *schedule) {
    for (int i = 0; !schedule->graph->ran && i < schedule->steps.count; i++) {
        const Step *step = schedule->steps.items[i];
        for (int j = 0; j < step->uses.count; j++) {
            const Use *use = &step->uses.items[j];
            const Slot *slot = use->slot;
            if (slot && use->access.is_read && !slot->declared.modes && !slot->is_written &&
                is_argument(step, j))
                java_warn(plan->call,
                          "warning: %s reads `%s`, which is in no transferToDevice; it is uploaded "
                          "once, and later changes on the host are not seen",
                          step->program ? step->program->name : step->tasks->name,
                          item_name(slot->item));
        }
    }
}
