/* A graph, compiled for its present devices, grids and objects into steps that are ready to run. */
#pragma once

#include "runtime/programs.h"
#include "runtime/storage.h"

/* One of a step's buffers. */
typedef struct Use {
    ProgramBuffer access;
    Slot *slot; /* NULL for scratch memory. */
    Block scratch;
    Copy *copy;            /* In the run in progress. */
    uint64_t bound_serial; /* Of the copy that the step's dispatches name. */
    uint64_t unfilled_in;  /* The run in which the copy has no contents unless the step runs. */
    /* Of an array that shares host memory with another: its place in the step's `overlay`. */
    bool is_overlaid;
    size_t overlay_offset;
    Buffer *view;
} Use;

typedef enum { STEP_KERNELS, STEP_PREBUILT, STEP_LIBRARY, STEP_JVM } StepKind;

typedef struct LibraryStep LibraryStep;

/* A launch of one of a step's kernels. */
struct BoundLaunch {
    Dispatch *dispatch;
    int kernel;
    int64_t groups;
    int group_size[3];
};

/* One task, or several that are fused. */
struct Step {
    StepKind kind;
    Schedule *schedule;
    int number; /* In the schedule's `all_steps`. */
    Task *tasks;
    int task_count;
    Device *device;
    Compiled *compiled;
    const Program *program;
    Datum *values; /* For each input. An object's `handle` is its Item. */
    Module *module;
    LibraryStep *library;
    struct BuildAhead *ahead;
    LIST(Use) uses; /* The program's buffers come first. */
    Block overlay;
    size_t overlay_bytes;
    int lane, follows; /* `follows` has a bit for each lane that must get this far first. */
    DispatchArg *args;
    int arg_count; /* Of a prebuilt kernel. */
    LIST(BoundLaunch) dispatches;
    bool is_bound;
    bool is_dynamic;     /* Its launches are worked out at each run. */
    Step **parts;        /* The tasks of a fused step, one by one. */
    const char *refusal; /* Why it runs on the JVM. */
    Label label, *kernel_labels;
};

typedef LIST(Step *) Steps;

/* What a program read from a field or an element that can change. */
typedef struct Fact {
    Location location;
    Item *holder; /* NULL for a static field. */
    Bits bits;
    Item *object;
    bool is_watched; /* Its holder is uploaded at each execution. */
} Fact;

struct Schedule {
    Arena arena;
    Graph *graph;
    Steps steps;
    Steps last_chunk_steps; /* Of a batch whose last chunk is short. */
    Steps all_steps;
    LIST(Slot *) slots;
    LIST(Fact) facts;
    Device *device; /* NULL unless every step runs on this one. */
    bool has_jvm_step, has_overlaps, can_fault, has_outputs, prints;
    int lane_count;
    int64_t chunk_length, batch_length; /* 0 without batches. */
    int64_t memory_bytes;
    uint32_t launch_count;
    uint64_t run;    /* Counts from 1. */
    int steady_runs; /* Since a step's dispatches last changed. */
    Recording *recording;
    LIST(TraceEvent) recorded; /* Its commands, if it was made while the plan was traced. */
};

/* Makes `graph->ready` fit the graph as it is now. */
MUST_USE bool graph_refresh(Plan *plan, Graph *graph);
MUST_USE bool graphs_refresh(Plan *plan, Graph *first, int count);
/* Accepts NULL. */
void schedule_free(Plan *plan, Schedule *schedule);
void schedule_drop_recording(Schedule *schedule);
/* NULL if there is no such slot, or no schedule. */
Slot *schedule_slot(const Schedule *schedule, const Item *item);

static inline bool step_can_fault(const Step *step) {
    return step->kind == STEP_KERNELS && step->program->fault_sites.count > 0;
}

/* ---- step.c ---- */

/* Starts building the module on another thread, unless an earlier step has the same. */
bool step_build_ahead(Plan *plan, const Steps *steps, int index);
/* Gets the step's module from the kernel cache. A failure goes to `diags`. */
MUST_USE bool step_build(Plan *plan, Step *step, Diags *diags);
/* Brings the step's arrays to the lane's device, and counts those that it writes as written. */
MUST_USE bool step_acquire(Plan *plan, Step *step, Lane *lane);
/* Stops early, but succeeds, if it finds that a kernel has faulted. */
MUST_USE bool step_launch(Plan *plan, Step *step, Lane *lane, int batch_offset);
/* Runs a fused step's tasks one by one, and waits, to fill the arrays that it skipped. */
MUST_USE bool step_recompute(Plan *plan, Step *step);
MUST_USE bool step_dispatch(Plan *plan, Step *step, Lane *lane, int kernel,
                            const DispatchSpec *spec);
/* NULL if the step does not use the slot. */
Use *step_use(const Step *step, const Slot *slot);
void step_free(Plan *plan, Step *step);
Step *schedule_step_of_launch(const Schedule *schedule, uint64_t launch_id);

/* ---- overlap.c, prebuilt.c, batch.c, execute.c, jni/fault.c ---- */

MUST_USE bool overlay_acquire(Plan *plan, Step *step, Lane *lane);
MUST_USE bool overlay_gather(Plan *plan, Step *step, Lane *lane);
MUST_USE bool overlay_scatter(Plan *plan, Step *step, Lane *lane);

MUST_USE bool prebuilt_launch(Plan *plan, Step *step, Lane *lane);
MUST_USE bool batch_run(Plan *plan, Schedule *schedule);
/* Turns a fault that a port has recorded into the call's exception. */
MUST_USE bool schedule_check_faults(Plan *plan, Schedule *schedule);
bool fault_throw(Call *call, const Step *step, const FaultRecord *record);
