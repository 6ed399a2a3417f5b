/* Native arrays that share host memory. Each still has device memory of its own, so a step that
 * uses one gathers them all into a scratch buffer, laid out as on the host, and scatters it back.
 */
#include "runtime/commands.h"
#include "runtime/draft.h"

#include <stdlib.h>

enum { WIDEST_ELEMENT = 8, GROUP_ALIGNMENT = 512 };

/* Slots whose arrays cover one stretch of host memory. */
typedef struct Group {
    uintptr_t start, end;
    LIST(Slot *) members;
    bool is_written;
} Group;

static uintptr_t start_of(const Slot *slot) {
    return (uintptr_t)slot->item->address;
}

static int compare_addresses(const void *a, const void *b) {
    uintptr_t x = start_of(*(Slot *const *)a), y = start_of(*(Slot *const *)b);
    return (x > y) - (x < y);
}

/* Takes the sorted slots from `*next` on for as long as they overlap. */
static Group take_group(Arena *arena, Slot **slots, int count, int *next) {
    Group group = {.start = start_of(slots[*next]) / WIDEST_ELEMENT * WIDEST_ELEMENT};
    do {
        Slot *slot = slots[(*next)++];
        group.end = MAX(group.end, start_of(slot) + item_bytes(slot->item));
        group.is_written |= slot->is_written;
        PUSH(arena, group.members, slot);
    } while (*next < count && start_of(slots[*next]) < group.end);
    return group;
}

static void tell_compiler(Draft *draft, const Group *group, int number) {
    for (int i = 0; i < group->members.count; i++) {
        Object *object = draft_object(draft, group->members.items[i]->item);
        draft->is_void |= object->overlap_group != number;
        object->overlap_group = number;
        object->is_misaligned = true;
    }
    draft->fuses = false;
    draft->schedule->has_overlaps = true;
}

static bool refuse(Draft *draft, int task, const Group *group) {
    Diags findings = {.arena = &draft->plan->call->arena};
    diag_error(&findings, "`%s` and `%s` share host memory in a way that the device cannot address",
               item_name(group->members.items[0]->item), item_name(group->members.items[1]->item));
    draft->is_void = draft_refuse(draft, task, &findings);
    return false;
}

static bool add_to_step(Draft *draft, int task, const Group *group) {
    Step *step = draft->schedule->steps.items[task];
    /* A library takes each array's own copy, which must first agree with the others. */
    bool is_used = false, is_written = step->kind == STEP_LIBRARY;
    for (int i = 0; i < group->members.count; i++) {
        const Use *use = step_use(step, group->members.items[i]);
        is_used |= use != NULL;
        is_written |= use && use->access.is_written;
    }
    if (!is_used || step->kind == STEP_JVM)
        return true;
    for (int i = 0; i < group->members.count; i++) {
        Slot *slot = group->members.items[i];
        Use *use = step_use(step, slot);
        size_t offset = step->overlay_bytes + start_of(slot) - group->start;
        if (step->kind == STEP_PREBUILT || (use && offset % (size_t)step->device->view_alignment))
            return refuse(draft, task, group);
        use = use ? use : draft_add_use(draft, step, slot->item, (ProgramBuffer){0});
        use->access.is_written = is_written;
        use->access.is_overwritten = use->access.is_streamed = false;
        use->is_overlaid = true;
        use->overlay_offset = offset;
    }
    step->overlay_bytes +=
        (group->end - group->start) / GROUP_ALIGNMENT * GROUP_ALIGNMENT + GROUP_ALIGNMENT;
    return true;
}

bool draft_overlaps(Draft *draft) {
    Arena *arena = &draft->plan->call->arena;
    const Schedule *schedule = draft->schedule;
    LIST(Slot *) slots = {0};
    for (int i = 0; i < schedule->slots.count; i++)
        if (start_of(schedule->slots.items[i]) && schedule->slots.items[i]->item->length > 0)
            PUSH(arena, slots, schedule->slots.items[i]);
    if (slots.count > 1)
        qsort(slots.items, (size_t)slots.count, sizeof(Slot *), compare_addresses);
    for (int next = 0, number = 0; next < slots.count;) {
        Group group = take_group(arena, slots.items, slots.count, &next);
        if (group.members.count == 1 || !group.is_written)
            continue;
        tell_compiler(draft, &group, ++number);
        for (int task = 0; task < schedule->steps.count; task++)
            if (!add_to_step(draft, task, &group))
                return false;
    }
    return !draft->is_void;
}

bool overlay_acquire(Plan *plan, Step *step, Lane *lane) {
    if (!step->overlay.buffer &&
        !port_alloc(plan, lane->port, BLOCK_DEVICE, step->overlay_bytes, &step->overlay))
        return false;
    for (int i = 0; step->program && i < step->program->buffers.count; i++) {
        Use *use = &step->uses.items[i];
        if (!use->is_overlaid || use->view)
            continue;
        use->view = buffer_view(step->overlay.buffer, use->overlay_offset,
                                item_bytes(use->slot->item), plan_diags(plan));
        if (!use->view)
            return false;
    }
    return true;
}

static bool gather(Plan *plan, Step *step, Lane *lane, bool is_fresh) {
    for (const Use *use = step->uses.items; use < step->uses.items + step->uses.count; use++)
        if (use->is_overlaid && slot_has(use->slot, MODE_IN_EVERY) == is_fresh &&
            !command_copy(plan, lane, use->slot, step->overlay.buffer, use->overlay_offset,
                          use->copy->buffer, 0, item_bytes(use->slot->item)))
            return false;
    return true;
}

/* Where they disagree, an array that is uploaded at each execution wins. */
bool overlay_gather(Plan *plan, Step *step, Lane *lane) {
    return gather(plan, step, lane, false) && gather(plan, step, lane, true);
}

bool overlay_scatter(Plan *plan, Step *step, Lane *lane) {
    for (const Use *use = step->uses.items; use < step->uses.items + step->uses.count; use++)
        if (use->is_overlaid && use->access.is_written &&
            !command_copy(plan, lane, use->slot, use->copy->buffer, 0, step->overlay.buffer,
                          use->overlay_offset, item_bytes(use->slot->item)))
            return false;
    return true;
}
