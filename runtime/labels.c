#include "runtime/labels.h"

#include "base/name_table.h"
#include "base/string_list.h"
#include "runtime/schedule.h"
#include <unistd.h>

static const char *number(Arena *arena, int64_t value) {
    return value > 0 ? arena_printf(arena, "%lld", (long long)value) : NULL;
}

/* Releases the arena that the fields are in. */
static uint32_t define(Fields fields, Arena *arena) {
    uint32_t subject = trace_subject(&fields);
    arena_release(arena);
    return subject;
}

/* Whether the label must be defined before it is used. */
static bool is_outdated(Label *label, uint32_t epoch) {
    if (label->epoch != epoch)
        *label = (Label){.epoch = epoch};
    return epoch && !label->subject;
}

static Fields lane_fields(Arena *arena, const char *type, const char *name) {
    return (Fields){{[FIELD_TYPE] = type,
                     [FIELD_NAME] = name,
                     [FIELD_PROCESS] = number(arena, getpid()),
                     [FIELD_PROGRAM] = trace_program(),
                     [FIELD_THREAD] = number(arena, gettid())}};
}

/* A virtual thread has no name unless it was given one. Nor has one outside a JVM. */
static const char *java_thread_name(Arena *arena) {
    jvmtiThreadInfo info;
    const char *name = "";
    if (java.jvmti && JVMTI(GetThreadInfo, NULL, &info) == JVMTI_ERROR_NONE) {
        name = arena_strdup(arena, info.name);
        JVMTI(Deallocate, (unsigned char *)info.name);
    }
    return *name ? name : arena_printf(arena, "thread %d", gettid());
}

uint32_t label_thread(void) {
    static _Thread_local Label label;
    Arena arena = {0};
    if (is_outdated(&label, trace_epoch()))
        label.subject = define(lane_fields(&arena, "thread", java_thread_name(&arena)), &arena);
    return label.subject;
}

/* Twins get a number. */
static const char *device_name(Arena *arena, const Device *device) {
    const Backend *backend = backend_load(device->backend);
    for (int i = 0; i < backend->devices.count; i++)
        if (i != device->index && equals(backend->devices.items[i]->name, device->name))
            return arena_printf(arena, "%s #%d", device->name, device->index);
    return device->name;
}

uint32_t label_device(Device *device) {
    Arena arena = {0};
    return define((Fields){{[FIELD_TYPE] = "device",
                            [FIELD_NAME] = device_name(&arena, device),
                            [FIELD_BACKEND] = backend_load(device->backend)->name,
                            [FIELD_BYTES] = number(&arena, device->memory_bytes),
                            [FIELD_PCI] = device_pci_address(device, &arena)}},
                  &arena);
}

uint32_t label_queue(Plan *plan, const Lane *lane, bool is_for_copies) {
    if (!plan->tracer.epoch)
        return 0;
    Arena arena = {0};
    const Device *device = lane->port->device;
    int index = (int)(lane - lane->port->lanes);
    const char *name = is_for_copies ? "copies" : "kernels";
    Fields fields = lane_fields(&arena, is_for_copies ? "copies" : "queue",
                                index ? arena_printf(&arena, "%s %d", name, index + 1) : name);
    fields.of[FIELD_DEVICE] = device_name(&arena, device);
    fields.of[FIELD_BACKEND] = backend_load(device->backend)->name;
    fields.of[FIELD_TIMER] = lane->stopwatch.timer == TIMER_REPORTS ? "CUPTI" : "events";
    return define(fields, &arena);
}

uint32_t label_named(Plan *plan, const char *type, const char *name) {
    return plan->tracer.epoch ? trace_subject(&(Fields){{[FIELD_TYPE] = type, [FIELD_NAME] = name}})
                              : 0;
}

uint32_t label_graph(Plan *plan, Graph *graph) {
    if (is_outdated(&graph->label, plan->tracer.epoch))
        graph->label.subject = label_named(plan, "graph", graph->name);
    return graph->label.subject;
}

static bool may_be_written(const Plan *plan, const Item *item) {
    for (const Graph *graph = plan->graphs; graph < plan->graphs + plan->graph_count; graph++) {
        const Slot *slot = schedule_slot(graph->ready, item);
        if (!graph->ready || graph->ready->has_jvm_step || (slot && slot->is_written))
            return true;
    }
    return false;
}

uint32_t label_array(Plan *plan, Slot *slot) {
    Arena arena = {0};
    if (is_outdated(&slot->label, plan->tracer.epoch))
        slot->label.subject =
            define((Fields){{[FIELD_TYPE] = "array",
                             [FIELD_NAME] = item_name(slot->item),
                             [FIELD_GRAPH] = plan->tracer.graph->name,
                             [FIELD_BYTES] = number(&arena, (int64_t)item_bytes(slot->item)),
                             [FIELD_UPLOADED] = slot_has(slot, MODE_IN_EVERY) ? "every" : NULL,
                             [FIELD_DOWNLOADED] = slot_has(slot, MODE_OUT_EVERY) ? "every" : NULL,
                             [FIELD_WRITTEN] = may_be_written(plan, slot->item) ? NULL : "no"}},
                   &arena);
    return slot->label.subject;
}

uint32_t label_step(Plan *plan, Step *step) {
    if (!step || !is_outdated(&step->label, plan->tracer.epoch))
        return step ? step->label.subject : 0;
    Arena arena = {0};
    const char *name = step->tasks->name;
    if (step->task_count > 1)
        name = arena_printf(&arena, "%s to %s", name, step->tasks[step->task_count - 1].name);
    return step->label.subject = define((Fields){{[FIELD_TYPE] = "task",
                                                  [FIELD_NAME] = name,
                                                  [FIELD_GRAPH] = step->schedule->graph->name,
                                                  [FIELD_REASON] = step->refusal}},
                                        &arena);
}

/* Each method of a fused step, once. */
static const char *methods_of(Arena *arena, const Step *step) {
    StringList names = {0};
    NameTable seen = {.arena = arena};
    for (int i = 0; step->parts && i < step->task_count; i++)
        if (name_table_add(&seen, step->parts[i]->program->name))
            PUSH(arena, names, step->parts[i]->program->name);
    return names.count ? join(arena, &names, " + ") : step->program->name;
}

static void describe_compiled(Arena *arena, const Step *step, int index, Fields *fields) {
    const Kernel *kernel = &step->program->kernels.items[index];
    const Method *method = step->program->task;
    const char *name = methods_of(arena, step);
    fields->of[FIELD_NAME] = index ? arena_printf(arena, "%s #%d", name, index + 1) : name;
    fields->of[FIELD_ENTRY] = kernel->name;
    fields->of[FIELD_SCHEDULE] = kernel->schedule;
    fields->of[FIELD_SOURCE] = step->program->source;
    if (!method)
        return;
    fields->of[FIELD_CLASS] = class_java_name(arena, method->owner->name);
    fields->of[FIELD_METHOD] = method->name;
    fields->of[FIELD_FILE] = method->owner->source_file;
    fields->of[FIELD_LINE] = number(arena, method_line(method, 0));
}

uint32_t label_kernel(Plan *plan, Step *step, const BoundLaunch *launch) {
    if (!step->kernel_labels)
        step->kernel_labels = NEW_ARRAY(&step->schedule->arena, Label,
                                        step->program ? step->program->kernels.count : 1);
    Label *label = &step->kernel_labels[launch->kernel];
    if (!is_outdated(label, plan->tracer.epoch))
        return label->subject;
    Arena arena = {0};
    const int *size = launch->group_size;
    KernelFacts facts = dispatch_describe(launch->dispatch);
    Fields fields = {{[FIELD_TYPE] = "kernel",
                      [FIELD_DEVICE] = device_name(&arena, step->device),
                      [FIELD_BACKEND] = backend_load(step->device->backend)->name,
                      [FIELD_GROUP] = arena_printf(&arena, "%dx%dx%d", size[0], size[1], size[2]),
                      [FIELD_REGISTERS] = number(&arena, facts.registers),
                      [FIELD_OCCUPANCY] = number(&arena, facts.occupancy)}};
    if (step->program) {
        describe_compiled(&arena, step, launch->kernel, &fields);
    } else {
        const Prebuilt *prebuilt = step->tasks->prebuilt;
        fields.of[FIELD_NAME] = fields.of[FIELD_ENTRY] = prebuilt->entry;
        fields.of[FIELD_SOURCE] =
            prebuilt->code.format == FORMAT_SPIRV ? NULL : prebuilt->code.bytes;
    }
    return label->subject = define(fields, &arena);
}

uint32_t label_library_call(Plan *plan, Step *step) {
    if (!step->kernel_labels)
        step->kernel_labels = NEW(&step->schedule->arena, Label);
    Label *label = step->kernel_labels;
    if (!is_outdated(label, plan->tracer.epoch))
        return label->subject;
    Arena arena = {0};
    const LibraryTask *called = step->tasks->library;
    Fields fields = {{[FIELD_TYPE] = "kernel",
                      [FIELD_NAME] = called->function,
                      [FIELD_SCHEDULE] = arena_printf(&arena, "a call of %s", called->library),
                      [FIELD_DEVICE] = device_name(&arena, step->device),
                      [FIELD_BACKEND] = backend_load(step->device->backend)->name}};
    return label->subject = define(fields, &arena);
}
