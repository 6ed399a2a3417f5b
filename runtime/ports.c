#include "runtime/ports.h"

#include "runtime/events.h"

#define FOR_EACH_LANE(plan, lane)                                                                  \
    for (int port_ = 0; port_ < (plan)->ports.count; port_++)                                      \
        for (Lane *lane = (plan)->ports.items[port_]->lanes, *end_ = lane + LANE_COUNT;            \
             lane < end_; lane++)

static Port *port_of(Plan *plan, Device *device) {
    for (int i = 0; i < plan->ports.count; i++)
        if (plan->ports.items[i]->device == device)
            return plan->ports.items[i];
    Port *port = NEW(&plan->arena, Port);
    port->device = device;
    port->addresses_host = device->addresses_host && plan->settings.memory != MEMORY_ISOLATED;
    port->can_register = device->can_register && plan->settings.memory != MEMORY_ISOLATED;
    port->shares_host_memory = port->addresses_host && device->shares_host_memory &&
                               plan->settings.memory == MEMORY_AS_IT_IS;
    for (int i = 0; i < LANE_COUNT; i++)
        port->lanes[i].port = port;
    PUSH(&plan->arena, plan->ports, port);
    blocks_trace_memory(device);
    return port;
}

static bool open_stream(Plan *plan, Lane *lane) {
    Device *device = lane->port->device;
    Timer timer = stopwatch_choose_timer(plan, device);
    /* The libraries' handles name the stream, and any CUDA stream can be timed. */
    if (!lane->libraries) {
        Stream *stream = stream_create(device, timer != TIMER_NONE, plan_diags(plan));
        if (!stream)
            return false;
        stream_free(lane->stream);
        lane->stream = stream;
    }
    lane->stopwatch.timer = timer;
    lane->stopwatch.thread = 0;
    return true;
}

Lane *plan_lane(Plan *plan, Device *device, int index) {
    Lane *lane = &port_of(plan, device)->lanes[index];
    return lane->stream || open_stream(plan, lane) ? lane : NULL;
}

Stream *lane_queue(Lane *lane) {
    lane->is_busy = true;
    lane->commands++;
    return lane->stream;
}

bool lane_wait(Plan *plan, Lane *lane) {
    if (!lane->is_busy)
        return true;
    Port *port = lane->port;
    bool queued =
        !lane->may_fault || !port->device_fault_record.buffer ||
        stream_download(lane->stream, port->fault_record.buffer->host,
                        port->device_fault_record.buffer, 0, sizeof(FaultRecord), plan_diags(plan));
    lane->is_busy = lane->may_fault = false;
    lane->waits++;
    int64_t start = tracer_clock(&plan->tracer);
    bool is_done = stream_wait(lane->stream, plan_diags(plan));
    note_wait(plan, start);
    return stopwatch_collect(plan, lane, is_done) && queued;
}

bool lane_flush(Plan *plan, Lane *lane) {
    if (!lane->event)
        lane->event = event_create(lane->port->device, plan_diags(plan));
    return lane->event && stream_mark(lane_queue(lane), lane->event, plan_diags(plan));
}

bool lane_follow(Plan *plan, Lane *lane, Lane *leader) {
    return !leader->is_busy || (lane_flush(plan, leader) &&
                                stream_await(lane_queue(lane), leader->event, plan_diags(plan)));
}

bool plan_settle(Plan *plan) {
    bool settled = true;
    FOR_EACH_LANE (plan, lane)
        settled &= lane_wait(plan, lane);
    plan->open_lane = NULL;
    return settled;
}

bool port_alloc(Plan *plan, Port *port, BlockKind kind, size_t bytes, Block *block) {
    if (kind == BLOCK_HOST && bytes <= SMALL_BYTES && !port->shares_host_memory)
        kind = BLOCK_SLICE;
    Diags first_try = {.arena = &plan->call->arena};
    if (block_alloc(block, port->device, kind, bytes, &first_try))
        return true;
    /* Plans that were dropped without being closed may hold what is missing. */
    jvalue nothing;
    if (!upcall(plan->call, &nothing, "collectGarbage", "()V"))
        return false;
    blocks_trim(port->device);
    return block_alloc(block, port->device, kind, bytes, plan_diags(plan));
}

void port_free(Plan *plan, Block *block) {
    block_free(block, plan->settings.keeps_blocks);
}

static bool alloc_once(Plan *plan, Port *port, BlockKind kind, size_t bytes, Block *block) {
    return block->buffer || port_alloc(plan, port, kind, bytes, block);
}

bool port_arm(Plan *plan, Port *port) {
    return port->fault_record.buffer ||
           (plan_lane(plan, port->device, 0) &&
            alloc_once(plan, port, BLOCK_DEVICE, sizeof(int32_t), &port->fault_flag) &&
            (port->addresses_host || alloc_once(plan, port, BLOCK_DEVICE, sizeof(FaultRecord),
                                                &port->device_fault_record)) &&
            port_alloc(plan, port, BLOCK_HOST, sizeof(FaultRecord), &port->fault_record) &&
            port_clear_fault(plan, port));
}

const FaultRecord *port_fault(const Port *port) {
    const FaultRecord *record = port->fault_record.buffer ? port->fault_record.buffer->host : NULL;
    return record && record->site != 0 ? record : NULL;
}

bool port_clear_fault(Plan *plan, Port *port) {
    Lane *lane = &port->lanes[0];
    Buffer *record = port->device_fault_record.buffer;
    memset(port->fault_record.buffer->host, 0, sizeof(FaultRecord));
    return stream_fill(lane_queue(lane), port->fault_flag.buffer, 0, sizeof(int32_t), 0,
                       plan_diags(plan)) &&
           (!record ||
            stream_fill(lane->stream, record, 0, sizeof(FaultRecord), 0, plan_diags(plan))) &&
           lane_wait(plan, lane);
}

bool ports_renew_streams(Plan *plan) {
    FOR_EACH_LANE (plan, lane)
        if (lane->stream && !open_stream(plan, lane))
            return false;
    for (int i = 0; i < plan->ports.count; i++)
        blocks_trace_memory(plan->ports.items[i]->device);
    return true;
}

void ports_free(Plan *plan) {
    FOR_EACH_LANE (plan, lane) {
        library_session_close(lane->libraries);
        stream_free(lane->stream);
        event_free(lane->event);
        stopwatch_free(&lane->stopwatch);
        port_free(plan, &lane->workspace);
        for (size_t i = 0; i < COUNT_OF(lane->chunks); i++) {
            event_free(lane->chunks[i].copied);
            port_free(plan, &lane->chunks[i].block);
        }
    }
    for (int i = 0; i < plan->ports.count; i++) {
        port_free(plan, &plan->ports.items[i]->fault_flag);
        port_free(plan, &plan->ports.items[i]->fault_record);
        port_free(plan, &plan->ports.items[i]->device_fault_record);
    }
}
