#include "runtime/build_queue.h"

#include "base/cores.h"

enum { MAX_BUILDS = 8 };

void build_queue_add(Plan *plan, BuildQueue *queue, const Schedule *schedule) {
    const Steps *lists[] = {&schedule->steps, &schedule->last_chunk_steps};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; i < lists[list]->count; i++)
            if (lists[list]->items[i]->kind != STEP_JVM && !lists[list]->items[i]->library)
                PUSH(&plan->call->arena, queue->steps, lists[list]->items[i]);
}

bool build_queue_is_at(const BuildQueue *queue, const Schedule *schedule) {
    return queue->built < queue->steps.count &&
           queue->steps.items[queue->built]->schedule == schedule;
}

bool build_queue_advance(Plan *plan, BuildQueue *queue, Diags *diags) {
    Step *step = queue->steps.items[queue->built++];
    queue->running -= step->ahead != NULL;
    queue->offered = MAX(queue->offered, queue->built);
    int spare = queue->offered < queue->steps.count ? MIN(usable_cores(), MAX_BUILDS) - 1 : 0;
    while (queue->running < spare && queue->offered < queue->steps.count)
        queue->running += step_build_ahead(plan, &queue->steps, queue->offered++);
    return step_build(plan, step, diags);
}
