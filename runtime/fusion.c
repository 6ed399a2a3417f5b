/* Runs of element-wise tasks become one step, which need not store what only it reads. */
#include "runtime/draft.h"

enum { MAX_FUSED_TASKS = 32 };

typedef struct Run {
    const Schedule *schedule;
    int first, count;
    LIST(Slot *) slots; /* Those that its steps use. */
} Run;

static bool can_fuse(const Step *step, const Step *first) {
    return step->kind == STEP_KERNELS && step->program->is_elementwise &&
           step->tasks->grid.dimensions == 0 && step->device == first->device;
}

typedef struct Usage {
    bool inside, outside, written_inside, written_outside, read_inside, overwritten_first;
} Usage;

static Usage usage_of(Run run, const Slot *slot) {
    Usage usage = {0};
    for (int i = 0; i < run.schedule->steps.count; i++) {
        const Use *use = step_use(run.schedule->steps.items[i], slot);
        if (!use)
            continue;
        if (i < run.first || i >= run.first + run.count) {
            usage.outside = true;
            usage.written_outside |= use->access.is_written;
            continue;
        }
        usage.overwritten_first |= !usage.inside && use->access.is_overwritten;
        usage.inside = true;
        usage.read_inside |= use->access.is_read;
        usage.written_inside |= use->access.is_written;
    }
    return usage;
}

/* Whether running the tasks again, after the execution, would store the same values again. */
static bool is_repeatable(Run run) {
    for (int i = 0; i < run.slots.count; i++) {
        const Slot *slot = run.slots.items[i];
        Usage usage = usage_of(run, slot);
        if (slot->is_shared || usage.written_outside ||
            (usage.written_inside && usage.read_inside && !usage.overwritten_first))
            return false;
    }
    return run.schedule->device;
}

static void mark_unobserved(Draft *draft, Run run, bool is_unobserved) {
    for (int i = 0; i < run.slots.count; i++) {
        const Slot *slot = run.slots.items[i];
        Usage usage = usage_of(run, slot);
        if (!slot->declared.modes && !slot->item->field && usage.overwritten_first &&
            usage.read_inside && !usage.outside)
            draft_object(draft, slot->item)->is_unobserved = is_unobserved;
    }
}

static void list_slots(Arena *arena, Run *run) {
    Step *const *steps = &run->schedule->steps.items[run->first];
    for (int i = 0; i < run->count; i++) {
        for (int u = 0; u < steps[i]->uses.count; u++) {
            Slot *slot = steps[i]->uses.items[u].slot;
            int first_user = 0;
            while (!step_use(steps[first_user], slot))
                first_user++;
            if (slot && first_user == i)
                PUSH(arena, run->slots, slot);
        }
    }
}

static Step *fuse(Draft *draft, Run run, bool may_follow_fault) {
    list_slots(&draft->plan->call->arena, &run);
    Diags ignored = {.arena = &draft->plan->call->arena};
    mark_unobserved(draft, run, is_repeatable(run));
    Step *step = draft_compile(draft, run.first, run.count, may_follow_fault, &ignored);
    mark_unobserved(draft, run, false);
    if (!step || step_can_fault(step))
        return NULL;
    step->parts = &run.schedule->steps.items[run.first];
    bool skips = false;
    for (int i = 0; i < step->uses.count; i++)
        skips |= step->uses.items[i].access.is_skipped;
    for (int i = 0; skips && i < run.slots.count; i++)
        run.slots.items[i]->feeds_recompute = true;
    return step;
}

void draft_fuse(Draft *draft) {
    Schedule *schedule = draft->schedule;
    Step **singles = schedule->steps.items;
    Steps steps = {0};
    bool may_follow_fault = false;
    for (Run run = {.schedule = schedule}; run.first < schedule->steps.count;
         run.first += run.count) {
        run.count = 0;
        while (run.first + run.count < schedule->steps.count && run.count < MAX_FUSED_TASKS &&
               can_fuse(singles[run.first + run.count], singles[run.first]))
            run.count++;
        Step *fused = run.count > 1 ? fuse(draft, run, may_follow_fault) : NULL;
        run.count = fused ? run.count : 1;
        PUSH(&schedule->arena, steps, fused ? fused : singles[run.first]);
        may_follow_fault |= step_can_fault(singles[run.first]);
    }
    schedule->steps = steps;
}
