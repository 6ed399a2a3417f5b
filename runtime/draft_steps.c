/* Turning tasks into steps: compiled, or left to the JVM. */
#include "runtime/draft.h"
#include "runtime/events.h"
#include "runtime/library_steps.h"
#include "runtime/report.h"

#define KERNEL_CONTEXT API_PACKAGE "KernelContext"

Step *draft_new_step(Draft *draft, StepKind kind, int first_task, int task_count) {
    Schedule *schedule = draft->schedule;
    Step *step = NEW(&schedule->arena, Step);
    *step = (Step){.kind = kind,
                   .schedule = schedule,
                   .number = schedule->all_steps.count,
                   .tasks = &draft->graph->tasks.items[first_task],
                   .task_count = task_count,
                   .device = draft->graph->tasks.items[first_task].device};
    PUSH(&schedule->arena, schedule->all_steps, step);
    return step;
}

Slot *draft_slot(Draft *draft, Item *item) {
    Slot *slot = schedule_slot(draft->schedule, item);
    if (!slot) {
        slot = NEW(&draft->schedule->arena, Slot);
        slot->item = item;
        PUSH(&draft->schedule->arena, draft->schedule->slots, slot);
    }
    return slot;
}

Use *draft_add_use(Draft *draft, Step *step, Item *item, ProgramBuffer access) {
    PUSH(&draft->schedule->arena, step->uses,
         (Use){.access = access, .slot = item ? draft_slot(draft, item) : NULL});
    return &step->uses.items[step->uses.count - 1];
}

Object *draft_object(Draft *draft, const Item *item) {
    return &live_object(live_datum(&draft->world, item->reference).object)->object;
}

Grid task_grid(Call *call, const Task *task) {
    const Target *target = &task->device->target;
    Grid grid = task->grid;
    bool fits = true;
    for (int d = 0; d < 3; d++)
        fits = fits && grid.local[d] <= target->max_group_extent[d];
    if (fits && grid.local[0] * grid.local[1] * grid.local[2] <= target->max_group_size)
        return grid;
    java_warn(call,
              "warning: task %s: a local size of %lld x %lld x %lld is more than %s allows (%d "
              "threads), so it is ignored",
              task->name, (long long)grid.local[0], (long long)grid.local[1],
              (long long)grid.local[2], task->device->name, target->max_group_size);
    memset(grid.local, 0, sizeof grid.local);
    return grid;
}

static Item *item_of_input(const Step *step, int input) {
    const Object *object = step->values[input].object;
    return object ? object->handle : NULL;
}

static void name_item(Item *item, const char *name) {
    if (!item->name && name)
        item->name = arena_strdup(&item->arena, name);
}

static void keep_values(Draft *draft, Step *step, const Datum *values) {
    Arena *arena = &draft->schedule->arena;
    step->values = COPY_ARRAY(arena, values, step->program->inputs.count);
    for (int i = 0; i < step->program->inputs.count; i++) {
        if (!values[i].object)
            continue;
        const Input *input = &step->program->inputs.items[i];
        Item *item = item_for_object(draft->plan, values[i].object);
        Object *object = COPY_ARRAY(arena, values[i].object, 1);
        object->handle = item;
        step->values[i].object = object;
        if (input->parent >= 0)
            item_add_holder(draft->plan, item, item_of_input(step, input->parent));
    }
}

/* Every program that reads the field must load it from the device from now on. */
static void note_written_field(Draft *draft, Item *item) {
    if (item->is_written_field)
        return;
    item->is_written_field = draft->is_void = true;
    for (int i = 0; i < draft->plan->graph_count; i++)
        draft->plan->graphs[i].is_stale = true;
}

static Item *item_of_buffer(Draft *draft, const Step *step, const ProgramBuffer *buffer) {
    if (buffer->kind == BUFFER_SCRATCH)
        return NULL;
    const Input *input = &step->program->inputs.items[buffer->input];
    Item *item =
        buffer->kind == BUFFER_ARRAY
            ? item_of_input(step, buffer->input)
            : item_for_field(draft->plan, item_of_input(step, input->parent), input->field);
    name_item(item, input->name);
    if (buffer->kind == BUFFER_FIELD && buffer->is_written)
        note_written_field(draft, item);
    return item;
}

Step *draft_compile(Draft *draft, int first_task, int task_count, bool may_follow_fault,
                    Diags *findings) {
    Plan *plan = draft->plan;
    const Task *task = &draft->graph->tasks.items[first_task];
    CompileRequest request = {.world = &draft->world.world,
                              .target = &task->device->target,
                              .tasks = &draft->calls[first_task],
                              .task_count = task_count,
                              .grid = task_grid(plan->call, task),
                              .options = plan->settings.compile};
    request.options.may_follow_fault = may_follow_fault;
    request.options.fields_vary = draft->graph->fields_vary;
    request.options.is_batched = draft->is_batched;
    CompileWatch watch;
    watch_compile(&watch, plan, &draft->graph->tasks.items[first_task], &request);
    Binding binding;
    bool is_bound = programs_bind(&request, &binding, findings);
    note_compile(&watch, is_bound ? &binding : NULL);
    if (!is_bound)
        return NULL;
    if (binding.origin != ORIGIN_MEMORY && task_count == 1)
        report_features(plan, &watch.features, binding.program, task->device);
    Step *step = draft_new_step(draft, STEP_KERNELS, first_task, task_count);
    step->compiled = binding.compiled;
    step->program = binding.program;
    step->is_dynamic = binding.program->reads_back;
    keep_values(draft, step, binding.values);
    for (int i = 0; i < step->program->buffers.count; i++) {
        const ProgramBuffer *buffer = &step->program->buffers.items[i];
        draft_add_use(draft, step, item_of_buffer(draft, step, buffer), *buffer);
    }
    facts_collect(draft, step);
    return step;
}

static bool is_context(const Object *object, const void *data) {
    (void)data;
    return object->cls && equals(object->cls->name, KERNEL_CONTEXT);
}

static bool takes_context(Draft *draft, int task, const Diags *findings) {
    const TaskCall *call = &draft->calls[task];
    bool found = false;
    for (int i = 0; i < call->arg_count; i++)
        found = found || live_world_reaches(&draft->world, call->args[i].object, is_context, NULL);
    for (int i = 0; i < findings->list.count; i++) {
        const Diag *diag = findings->list.items[i];
        for (int j = 0; j < diag->chain.count; j++)
            found = found || strstr(diag->chain.items[j].descriptor, "L" KERNEL_CONTEXT ";");
    }
    for (int i = 0; i < draft->schedule->all_steps.count; i++) {
        const Step *step = draft->schedule->all_steps.items[i];
        found = found || (step->tasks == &draft->graph->tasks.items[task] && step->program &&
                          step->program->uses_context);
    }
    return found;
}

/* A @Reduce array gets its start value back on the JVM too. Without a program, the way to it is
 * the user's method that a finding names, whose last parameters are the task's arguments. */
static uint32_t find_reduce_args(Draft *draft, const TaskCall *call, const Diags *findings) {
    const Place *place = NULL;
    for (int i = 0; !place && i < findings->list.count; i++) {
        const Diag *diag = findings->list.items[i];
        place = diag->chain.count > 0 ? &diag->chain.items[diag->chain.count - 1] : NULL;
    }
    World *world = &draft->world.world;
    const ClassFile *cls =
        place ? world->find_class(world, call->method->owner, place->class_name) : NULL;
    const Method *method = cls ? class_method(cls, place->method, place->descriptor) : NULL;
    if (!method)
        return 0;
    int first_arg = call->arg_count;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip_type(type))
        first_arg--;
    uint32_t args = 0;
    for (int i = 0; i < method->reduce_params.count; i++)
        if (first_arg + method->reduce_params.items[i] > 0)
            args |= 1u << (first_arg + method->reduce_params.items[i]);
    return args;
}

static const char *first_error(const Diags *findings) {
    for (int i = 0; i < findings->list.count; i++)
        if (findings->list.items[i]->severity == SEVERITY_ERROR)
            return findings->list.items[i]->message;
    return "it does not compile";
}

bool draft_refuse(Draft *draft, int task, const Diags *findings) {
    Call *call = draft->plan->call;
    const Task *refused = &draft->graph->tasks.items[task];
    bool needs_device = refused->prebuilt || takes_context(draft, task, findings);
    if (call->thrown)
        return false;
    if (needs_device || !draft->plan->settings.falls_back)
        return call_fail(call, "TornadoBailoutRuntimeException",
                         "task %s cannot run on %s, and %s:\n%s", refused->name,
                         refused->device->name,
                         needs_device ? "a kernel written for a grid cannot run on the JVM"
                                      : "tornado.recover.bailout is false",
                         diags_text(findings));
    java_warn(call, "task %s cannot run on %s, so it runs on the JVM:\n%s", refused->name,
              refused->device->name, diags_text(findings));
    draft->refusals[task] = (Refusal){true, find_reduce_args(draft, &draft->calls[task], findings),
                                      first_error(findings)};
    draft->recalls = false;
    draft->is_void = true;
    return true;
}

static Step *draft_refused(Draft *draft, int task) {
    Step *step = draft_new_step(draft, STEP_JVM, task, 1);
    step->refusal = arena_strdup(&draft->schedule->arena, draft->refusals[task].reason);
    const TaskCall *call = &draft->calls[task];
    for (int i = 0; i < call->arg_count; i++) {
        const Object *array = call->args[i].object;
        if (draft->refusals[task].reduce_args >> i & 1 && array && object_element(array))
            draft_add_use(draft, step, item_for_object(draft->plan, array),
                          (ProgramBuffer){.is_written = true, .reads_reduce_start = true});
    }
    return step;
}

static void warn(Draft *draft, const Diags *findings) {
    for (int i = 0; i < findings->list.count; i++) {
        Text text = {.arena = findings->arena};
        diag_render(&text, findings->list.items[i], NULL);
        java_warn(draft->plan->call, "%.*s", (int)text.length - 1, text.chars);
    }
}

Step *draft_task(Draft *draft, int task, bool may_follow_fault) {
    if (draft->graph->tasks.items[task].prebuilt)
        return draft_prebuilt(draft, task);
    if (draft->graph->tasks.items[task].library)
        return draft_library_call(draft, task, may_follow_fault);
    if (draft->refusals[task].is_refused)
        return draft_refused(draft, task);
    Diags findings = {.arena = &draft->plan->call->arena};
    Step *step = draft_compile(draft, task, 1, may_follow_fault, &findings);
    if (!step) {
        draft->is_void = draft_refuse(draft, task, &findings);
        return NULL;
    }
    warn(draft, &findings);
    /* The JVM is far quicker than the simulator. */
    if (draft->plan->options & OPTION_NO_DRIVER && !step->program->uses_context) {
        step->kind = STEP_JVM;
        step->refusal = "no device was found";
    }
    return step;
}
