#include "runtime/stopwatch.h"

#include "runtime/labels.h"
#include "runtime/schedule.h"

/* A host loop can queue any number of launches before it waits. A trace drops the rest. */
enum { MAX_LAPS = 1 << 14 };
/* A mark costs a GPU 2 us, so a command that follows another this closely shares one with it. */
enum { ADJACENT_NANOSECONDS = 2000 };

Timer stopwatch_choose_timer(Plan *plan, Device *device) {
    if (!plan->tracer.is_on)
        return TIMER_NONE;
    /* A profile is read as soon as the execution ends, so it cannot wait for a report. And
     * a report is of one kernel, where a library's call may be any number. */
    if (!plan->tracer.is_profiled && !plan->calls_libraries && plan->settings.uses_cupti &&
        device_start_reporting(device))
        return TIMER_REPORTS;
    return device_stamps_commands(device) ? TIMER_STAMPS : TIMER_MARKS;
}

void stopwatch_free(Stopwatch *stopwatch) {
    for (int i = 0; i < stopwatch->marks.count; i++)
        event_free(stopwatch->marks.items[i]);
}

static uint32_t lane_for(Plan *plan, Lane *lane, TraceKind kind) {
    Stopwatch *watch = &lane->stopwatch;
    if (watch->thread != plan->tracer.thread) {
        watch->thread = plan->tracer.thread;
        watch->kernel_lane = watch->copy_lane = 0;
    }
    uint32_t *known = kind == TRACE_KERNEL ? &watch->kernel_lane : &watch->copy_lane;
    return *known ? *known : (*known = label_queue(plan, lane, kind != TRACE_KERNEL));
}

static bool has_room(const Plan *plan, const Stopwatch *watch) {
    return watch->laps.count < MAX_LAPS || plan->tracer.is_profiled;
}

static bool mark(Plan *plan, Lane *lane) {
    Stopwatch *watch = &lane->stopwatch;
    if (watch->marks_used == watch->marks.count) {
        Event *event = event_create(lane->port->device, plan_diags(plan));
        if (!event)
            return false;
        PUSH(&plan->arena, watch->marks, event);
    }
    if (!stream_mark(lane_queue(lane), watch->marks.items[watch->marks_used], plan_diags(plan)))
        return false;
    watch->marks_used++;
    watch->marked_at = trace_clock();
    watch->marked_commands = lane->commands;
    return true;
}

static bool mark_start(Plan *plan, Lane *lane) {
    Stopwatch *watch = &lane->stopwatch;
    bool is_adjacent = watch->marks_used > 0 && watch->marked_commands == lane->commands &&
                       watch->running.called - watch->marked_at < ADJACENT_NANOSECONDS;
    watch->running.first_mark = watch->marks_used - is_adjacent;
    return is_adjacent || mark(plan, lane);
}

bool lap_begin(Plan *plan, Lane *lane, TraceEvent event, Task *task) {
    Stopwatch *watch = &lane->stopwatch;
    if (watch->recording) {
        PUSH(&watch->recording->arena, watch->recording->recorded, event);
        return true;
    }
    event.lane = lane_for(plan, lane, event.kind);
    watch->running = (Lap){.event = event, .task = task, .called = trace_clock()};
    if (watch->timer == TIMER_REPORTS)
        stream_report_next(lane->stream, &watch->running.event, 1);
    return watch->timer != TIMER_MARKS || !has_room(plan, watch) || mark_start(plan, lane);
}

void lap_begin_replay(Plan *plan, Lane *lane, Schedule *schedule) {
    TraceEvent *events = schedule->recorded.items;
    for (int i = 0; i < schedule->recorded.count; i++)
        events[i].lane = lane_for(plan, lane, events[i].kind);
    lane->stopwatch.running =
        (Lap){.event = {.kind = TRACE_KERNEL, .subject = label_graph(plan, schedule->graph)},
              .called = trace_clock()};
    stream_report_next(lane->stream, events, schedule->recorded.count);
}

static void note_enqueue(Plan *plan, const Lap *lap) {
    TraceEvent event = lap->event;
    event.detail = (int16_t)event.kind;
    event.kind = TRACE_ENQUEUE;
    event.start = lap->called;
    event.duration = lap->returned - lap->called;
    event.lane = plan->tracer.thread;
    tracer_emit(plan, &event, lap->task);
}

bool lap_end(Plan *plan, Lane *lane, bool is_queued) {
    Stopwatch *watch = &lane->stopwatch;
    Lap *lap = &watch->running;
    if (watch->recording)
        return is_queued;
    lap->returned = trace_clock();
    if (watch->timer == TIMER_REPORTS) {
        stream_report_next(lane->stream, NULL, 0);
    } else if (is_queued && !has_room(plan, watch)) {
        trace_count_dropped(1);
    } else if (is_queued) {
        if (watch->timer == TIMER_MARKS && !mark(plan, lane))
            return false;
        lap->stamp = watch->timer == TIMER_STAMPS ? stream_take_stamp(lane->stream) : NULL;
        PUSH(&plan->arena, watch->laps, *lap);
    }
    note_enqueue(plan, lap);
    return is_queued;
}

/* The first mark is the origin. Each is timed from the one before, which keeps the most digits. */
static bool read_marks(Plan *plan, Stopwatch *watch, int index) {
    Event **marks = watch->marks.items;
    Lap *lap = &watch->laps.items[index];
    int from = index ? lap[-1].first_mark + 1 : lap->first_mark;
    int64_t gap = 0, duration = 0;
    lap->is_measured =
        (from == lap->first_mark ||
         event_elapsed(marks[from], marks[lap->first_mark], &gap, plan_diags(plan))) &&
        event_elapsed(marks[lap->first_mark], marks[lap->first_mark + 1], &duration,
                      plan_diags(plan));
    int64_t start = (index ? lap[-1].times.end : 0) + gap;
    lap->times = (StampTimes){.start = start, .end = start + duration};
    return lap->is_measured;
}

/* What turns the device's clock into the host's. The first command was queued when it was called,
 * and the last ended before now. */
static int64_t clock_offset(const Stopwatch *watch) {
    const Lap *first = NULL, *last = NULL;
    for (const Lap *lap = watch->laps.items; lap < watch->laps.items + watch->laps.count; lap++) {
        first = first || !lap->is_measured ? first : lap;
        last = lap->is_measured ? lap : last;
    }
    return first && last ? MIN(first->called - first->times.queued, trace_clock() - last->times.end)
                         : 0;
}

static void emit_laps(Plan *plan, Stopwatch *watch) {
    int64_t offset = clock_offset(watch), free_since = 0;
    for (Lap *lap = watch->laps.items; lap < watch->laps.items + watch->laps.count; lap++) {
        if (lap->stamp && !lap->is_measured) {
            trace_count_dropped(1);
            continue;
        }
        /* A command that ran inside its call began when the one before it had ended. */
        int64_t start = lap->is_measured ? lap->times.start + offset
                                         : MIN(MAX(lap->called, free_since), lap->returned);
        free_since = lap->is_measured ? lap->times.end + offset : lap->returned;
        lap->event.start = MAX(start, 0);
        lap->event.duration = MAX(free_since - start, 0);
        tracer_emit(plan, &lap->event, lap->task);
    }
}

bool stopwatch_collect(Plan *plan, Lane *lane, bool is_done) {
    Stopwatch *watch = &lane->stopwatch;
    watch->marks_used = 0;
    if (watch->laps.count == 0)
        return is_done;
    for (int i = 0; i < watch->laps.count; i++) {
        Lap *lap = &watch->laps.items[i];
        if (lap->stamp)
            lap->is_measured = stamp_redeem(lane->port->device, lap->stamp, &lap->times);
        else if (watch->timer == TIMER_MARKS)
            is_done = is_done && read_marks(plan, watch, i);
    }
    if (is_done)
        emit_laps(plan, watch);
    watch->laps.count = 0;
    return is_done;
}
