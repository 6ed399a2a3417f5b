/* A plan's streams and fault records on each device that it uses. */
#pragma once

#include "backends/libraries/session.h"
#include "runtime/blocks.h"
#include "runtime/plan.h"
#include "runtime/stopwatch.h"

enum { LANE_COUNT = 4, CHUNK_BYTES = 4 << 20 };

/* Pinned memory through which a large array that is not pinned passes, a piece at a time. */
typedef struct Chunk {
    Block block;
    Event *copied;
} Chunk;

struct Lane {
    Port *port;
    Stream *stream;
    Event *event;
    bool is_busy;   /* Commands were queued since the last wait. */
    bool may_fault; /* One of them can fault. */
    uint64_t waits, commands;
    Chunk chunks[2];
    Stopwatch stopwatch;
    LibrarySession *libraries;
    Block workspace; /* Of the libraries. */
};

struct Port {
    Device *device;
    /* The device's, as gyre.memory narrows them. */
    bool shares_host_memory, addresses_host, can_register;
    Lane lanes[LANE_COUNT];
    Block fault_flag, fault_record;
    Block device_fault_record; /* What kernels write, unless they can address the host. */
};

/* Opens it on first use. */
Lane *plan_lane(Plan *plan, Device *device, int index);
/* Marks the lane busy and returns its stream. */
Stream *lane_queue(Lane *lane);
MUST_USE bool lane_wait(Plan *plan, Lane *lane);
/* Starts the lane's commands without waiting for them. */
MUST_USE bool lane_flush(Plan *plan, Lane *lane);
/* The lane's later commands run after those that `leader` has now. */
MUST_USE bool lane_follow(Plan *plan, Lane *lane, Lane *leader);
/* Waits for every lane, even if one fails. */
MUST_USE bool plan_settle(Plan *plan);

/* A BLOCK_HOST is taken from a slab where that is quicker. */
MUST_USE bool port_alloc(Plan *plan, Port *port, BlockKind kind, size_t bytes, Block *block);
void port_free(Plan *plan, Block *block);

/* Gives the port a clear fault flag and record, if it has none. */
MUST_USE bool port_arm(Plan *plan, Port *port);
/* What a kernel recorded before the last wait, or NULL. */
const FaultRecord *port_fault(const Port *port);
/* No kernel that can fault is queued. */
MUST_USE bool port_clear_fault(Plan *plan, Port *port);

/* After the profiler or a trace is turned on or off. */
MUST_USE bool ports_renew_streams(Plan *plan);
void ports_free(Plan *plan);
