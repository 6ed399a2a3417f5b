/* Runs the index arithmetic of one thread of a work-group, to find the elements that it touches and
 * the barriers that it passes. Data is unknown, and only the first rounds of a loop are run, so
 * what a trace shows can happen, and what it lacks proves nothing. */
#pragma once

#include "compiler/ir/ir.h"

typedef struct TracedInt {
    Bits bits;
    bool is_known;
    bool is_guessed; /* It depends on a guess at the arguments or at the group's place. */
} TracedInt;

/* An access outside private memory that is not atomic, or a BARRIER. */
typedef struct TraceEvent {
    const Inst *inst;
    TracedInt index;
    int phase;       /* The number of barriers before it. */
    bool is_certain; /* No unknown condition leads here. */
} TraceEvent;

typedef struct ThreadTrace {
    LIST(TraceEvent) events;
    int *visits;          /* By id. */
    bool misses_barriers; /* Its barriers may differ from other threads' for an unknown reason. */
    bool overruns_local;  /* A group this large does not fit a local array. */
} ThreadTrace;

typedef struct TracedGroup {
    Arena *arena;
    const Function *function;
    const bool *varying; /* From `varying_in_group`. */
    int size[3];
    int guess; /* For each unknown int that the group shares. */
} TracedGroup;

ThreadTrace trace_thread(const TracedGroup *group, const int id[3]);
