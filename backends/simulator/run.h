/* One launch in progress: what the interpreter, the shadow memory and the findings share. */
#pragma once

#include "backends/driver.h"
#include "backends/simulator/code.h"

/* Where an array of the code is. A private one has a copy for each live thread. */
typedef struct Region {
    const Array *array;
    char *memory;
    int64_t length;
    size_t thread_stride;
    bool is_shadowed;
} Region;

/* A thread of the launch at one step. */
typedef struct Moment {
    int64_t group; /* Both count along x first. */
    int thread;
    const Step *step;
} Moment;

typedef struct ShadowPage ShadowPage;

typedef struct Shadow {
    ShadowPage *pages, *recent;
    /* For global and local memory: goes up with each group, and each barrier that orders it. */
    uint32_t epochs[2];
} Shadow;

typedef struct Reported {
    const char *code;
    const Position *here, *there;
} Reported;

typedef struct Run {
    Arena *arena;
    const Code *code;
    const DispatchSpec *spec;
    int subgroup_size;
    bool has_shadow;
    Region *regions;
    Shadow shadow;
    LIST(Reported) reported;
    bool has_faulted; /* A thread has written the fault record. */
    Diags *diags;
} Run;

/* interpreter.c. The caller sets the fields up to `has_shadow`, and `diags`. */
MUST_USE bool simulate(Run *run);

/* print.c */
void simulate_print(const Inst *print, const Bits *values);

/* shadow.c */
void shadow_begin_group(Shadow *shadow);
void shadow_pass_barrier(Shadow *shadow, bool orders_global_memory);
/* `changes` says whether a write changes the element's content. */
void shadow_access(Run *run, const Region *region, int64_t index, Moment now, bool changes);
/* Between these two, any access to the element races with the asynchronous copy into it. */
void shadow_start_copy(Run *run, const Region *region, int64_t index, Moment copy);
void shadow_end_copy(Run *run, const Region *region, int64_t index, Moment copy);

/* findings.c */
void report_out_of_range(Run *run, const Region *region, int64_t index, Moment now);
void report_misaligned(Run *run, const Region *region, int64_t index, Moment now);
void report_uninitialised(Run *run, const Region *region, int64_t index, Moment now);
void report_race(Run *run, const Region *region, int64_t index, Moment now, Moment earlier);
void report_unfinished_copy(Run *run, const Region *region, int64_t index, Moment now, Moment copy);
void report_divergence(Run *run, Moment waiting, Moment absent);
/* Takes back what shadow memory found, from the diagnostic `first` on. */
void retract_effects_of_fault(Run *run, int first);

/* The coordinate on `axis` of the nth point of a box whose first two sides are given. */
static inline int64_t coordinate(int64_t n, int64_t x_side, int64_t y_side, int axis) {
    return axis == 0 ? n % x_side : axis == 1 ? n / x_side % y_side : n / x_side / y_side;
}
