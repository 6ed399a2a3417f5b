#include "runtime/draft.h"

#include "runtime/build_queue.h"
#include "runtime/events.h"
#include "runtime/library_steps.h"
#include "runtime/report.h"

enum { LOCAL_REFERENCES = 256 };

Slot *schedule_slot(const Schedule *schedule, const Item *item) {
    for (int i = 0; schedule && i < schedule->slots.count; i++)
        if (schedule->slots.items[i]->item == item)
            return schedule->slots.items[i];
    return NULL;
}

void schedule_drop_recording(Schedule *schedule) {
    recording_free(schedule->recording);
    schedule->recording = NULL;
    schedule->recorded.count = 0;
}

void schedule_free(Plan *plan, Schedule *schedule) {
    if (!schedule)
        return;
    recording_free(schedule->recording);
    for (int i = 0; i < schedule->slots.count; i++) {
        Storage *storage = schedule->slots.items[i]->storage;
        if (storage && storage->recompute && storage->recompute->schedule == schedule)
            storage_invalidate(storage);
    }
    for (int i = 0; i < schedule->all_steps.count; i++)
        step_free(plan, schedule->all_steps.items[i]);
    arena_release(&schedule->arena);
}

static const Method *find_apply(World *world, const Object *code, int arg_count, Arena *arena) {
    Text descriptor = {.arena = arena};
    text_putc(&descriptor, '(');
    for (int i = 0; i < arg_count; i++)
        text_puts(&descriptor, "Ljava/lang/Object;");
    text_puts(&descriptor, ")V");
    const Method *method = world_resolve_method(world, code->cls, "apply", descriptor.chars);
    return method ? world_select_method(world, code->cls, method) : NULL;
}

static bool read_call(Draft *draft, const Task *task, TaskCall *out) {
    Call *call = draft->plan->call;
    int count = JNI(call, GetArrayLength, task->call);
    Datum *args = NEW_ARRAY(&call->arena, Datum, count);
    for (int i = 0; i < count; i++) {
        jobject arg = JNI(call, GetObjectArrayElement, task->call, i);
        args[i] = live_datum(&draft->world, arg);
        JNI(call, DeleteLocalRef, arg);
    }
    *out = (TaskCall){.args = args, .arg_count = count};
    if (task->prebuilt || task->library)
        return true;
    if (args[0].object)
        out->method = find_apply(&draft->world.world, args[0].object, count - 1, &call->arena);
    return out->method ||
           diag_error(&call->diags, "the class of task %s cannot be read", task->name);
}

static bool draft_tasks(Draft *draft) {
    Schedule *schedule = draft->schedule;
    schedule->device =
        draft->graph->tasks.count ? draft->graph->tasks.items->device : draft->graph->device;
    for (int task = 0; task < draft->graph->tasks.count; task++) {
        Step *step = draft_task(draft, task, schedule->can_fault);
        if (!step)
            return false;
        PUSH(&schedule->arena, schedule->steps, step);
        schedule->can_fault |= step_can_fault(step);
        schedule->has_jvm_step |= step->kind == STEP_JVM;
        schedule->prints |= step->program && step->program->prints;
        if (step->kind == STEP_JVM || step->device != schedule->device)
            schedule->device = NULL;
    }
    return !draft->is_void;
}

/* An array that was once reached through a holder may no longer be in it. */
static bool is_in_use(const Draft *draft, const Item *item) {
    for (int i = 0; i < draft->plan->graph_count; i++) {
        const Graph *graph = &draft->plan->graphs[i];
        const Slot *slot = graph == draft->graph ? NULL : schedule_slot(graph->ready, item);
        if (slot && slot->use_count > 0)
            return true;
    }
    return false;
}

/* An array that the graph declares has a slot even if no task uses it: another graph may. */
static void draft_declarations(Draft *draft) {
    const Graph *graph = draft->graph;
    bool declares_holders = false;
    for (int i = 0; i < graph->declarations.count; i++) {
        Item *item = graph->declarations.items[i].item;
        if (item->element != TYPE_VOID)
            draft_slot(draft, item);
        declares_holders |= item->element == TYPE_VOID;
    }
    if (declares_holders) {
        FOR_EACH_ITEM (draft->plan, item)
            if (item->element != TYPE_VOID && item->holders.count > 0 &&
                item_declaration(draft->plan, graph, item).modes && is_in_use(draft, item))
                draft_slot(draft, item);
    }
    for (int i = 0; i < draft->schedule->slots.count; i++) {
        Slot *slot = draft->schedule->slots.items[i];
        slot->declared = item_declaration(draft->plan, graph, slot->item);
        slot->is_shared = item_is_shared(draft->plan, slot->item);
    }
}

static bool build_steps(Draft *draft) {
    BuildQueue queue = {0};
    build_queue_add(draft->plan, &queue, draft->schedule);
    for (int i = 0; i < queue.steps.count; i++) {
        Step *step = queue.steps.items[i];
        Diags failure = {.arena = &draft->plan->call->arena};
        if (build_queue_advance(draft->plan, &queue, &failure))
            continue;
        if (step->task_count > 1) {
            java_warn(draft->plan->call, "warning: the tasks of %s run unfused: %s",
                      draft->graph->name, diags_text(&failure));
            draft->fuses = false;
            draft->is_void = true;
        } else {
            int task = (int)(step->tasks - draft->graph->tasks.items);
            draft->is_void = draft_refuse(draft, task, &failure);
        }
        return false;
    }
    return true;
}

static bool attempt(Draft *draft) {
    if (!draft_tasks(draft))
        return false;
    draft_declarations(draft);
    draft_describe_slots(draft);
    if (!draft_overlaps(draft))
        return false;
    report_undeclared(draft->plan, draft->schedule);
    if (draft->graph->batch_bytes > 0)
        draft_batches(draft);
    if (draft->fuses && draft->schedule->batch_length == 0)
        draft_fuse(draft);
    draft_describe_slots(draft);
    draft_lay_out(draft);
    facts_choose_watched(draft);
    return draft_library_routines(draft);
}

static Schedule *draft_schedule(Plan *plan, Graph *graph, bool builds) {
    Arena *scratch = &plan->call->arena;
    Draft draft = {.plan = plan,
                   .graph = graph,
                   .calls = NEW_ARRAY(scratch, TaskCall, graph->tasks.count),
                   .refusals = NEW_ARRAY(scratch, Refusal, graph->tasks.count),
                   .recalls = graph->ran,
                   /* The profiler times each task. */
                   .fuses = plan->settings.fuses && !plan_is_profiled(plan)};
    live_world_init(&draft.world, plan->call);
    draft.world.recall = facts_recall;
    for (int i = 0; i < graph->tasks.count; i++)
        if (!read_call(&draft, &graph->tasks.items[i], &draft.calls[i]))
            return NULL;
    do {
        Arena arena = {0};
        draft.schedule = NEW(&arena, Schedule);
        *draft.schedule = (Schedule){.arena = arena, .graph = graph};
        draft.is_void = false;
        if (attempt(&draft) && (!builds || build_steps(&draft)))
            return draft.schedule;
        schedule_free(plan, draft.schedule);
    } while (draft.is_void);
    return NULL;
}

static void mark_schedule(const Schedule *schedule, uint64_t mark) {
    for (int i = 0; schedule && i < schedule->slots.count; i++)
        schedule->slots.items[i]->item->mark = mark;
    for (int i = 0; schedule && i < schedule->all_steps.count; i++) {
        const Step *step = schedule->all_steps.items[i];
        for (int j = 0; step->program && j < step->program->inputs.count; j++)
            if (step->values[j].object)
                ((Item *)step->values[j].object->handle)->mark = mark;
    }
}

/* A field that is given a new array at each execution must not pile them up. */
static void forget_unused_items(Plan *plan) {
    uint64_t mark = ++plan->serial;
    for (const Graph *graph = plan->graphs; graph < plan->graphs + plan->graph_count; graph++) {
        mark_schedule(graph->ready, mark);
        mark_schedule(graph->ran, mark);
        for (int i = 0; i < graph->declarations.count; i++)
            graph->declarations.items[i].item->mark = mark;
    }
    for (int i = 0; i < plan->mappings.count; i++)
        plan->mappings.items[i].from->mark = plan->mappings.items[i].to->mark = mark;
    items_sweep(plan, mark);
}

static bool redraft(Plan *plan, Graph *graph, bool builds) {
    Call *call = plan->call;
    if (JNI(call, PushLocalFrame, LOCAL_REFERENCES) != JNI_OK)
        return call_check(call);
    Schedule *schedule = draft_schedule(plan, graph, builds), *before = graph->ready;
    if (schedule) {
        if (before != graph->ran)
            schedule_free(plan, before);
        graph->ready = schedule;
        graph->is_stale = false;
    }
    if (before && plan->has_new_items)
        forget_unused_items(plan);
    bool is_kept = items_keep_alive(plan);
    JNI(call, PopLocalFrame, NULL);
    return schedule && is_kept;
}

bool graph_refresh(Plan *plan, Graph *graph) {
    if (graph->ready && !graph->is_stale && !facts_have_changed(plan, graph->ready))
        return true;
    graph->is_stale = true;
    if (!plan_settle(plan))
        return false;
    Activity preparing = activity_begin(plan, graph, TRACE_PREPARE);
    bool is_ready = redraft(plan, graph, true);
    activity_end(plan, preparing);
    return is_ready;
}

/* Drafts all before it builds any, so that the builds overlap. A graph whose build fails is left
 * stale, and meets the failure again when it is refreshed alone. */
static bool prepare_together(Plan *plan, Graph **graphs, int count) {
    BuildQueue queue = {0};
    Activity preparing = activity_begin(plan, graphs[0], TRACE_PREPARE);
    bool are_drafted = true;
    for (int i = 0; are_drafted && i < count; i++) {
        plan->tracer.graph = graphs[i];
        are_drafted = redraft(plan, graphs[i], false);
        if (are_drafted)
            build_queue_add(plan, &queue, graphs[i]->ready);
    }
    plan->tracer.graph = graphs[0];
    Diags ignored = {.arena = &plan->call->arena};
    bool is_built = are_drafted;
    for (int i = 0; i < count; i++) {
        if (i > 0 && is_built) {
            activity_end(plan, preparing);
            preparing = activity_begin(plan, graphs[i], TRACE_PREPARE);
        }
        while (is_built && build_queue_is_at(&queue, graphs[i]->ready))
            is_built = build_queue_advance(plan, &queue, &ignored);
        graphs[i]->is_stale |= !is_built;
    }
    activity_end(plan, preparing);
    return are_drafted;
}

bool graphs_refresh(Plan *plan, Graph *first, int count) {
    LIST(Graph *) fresh = {0};
    /* A profile gives each graph's own compile time. */
    for (Graph *graph = first; graph < first + count && !plan_is_profiled(plan); graph++)
        if (!graph->ready)
            PUSH(&plan->call->arena, fresh, graph);
    if (fresh.count > 1 && !(plan_settle(plan) && prepare_together(plan, fresh.items, fresh.count)))
        return false;
    for (Graph *graph = first; graph < first + count; graph++)
        if (!graph_refresh(plan, graph))
            return false;
    return true;
}
