/* An execution plan: task graphs, as Java declared them, and what Java may ask of them.
 *
 * One thread at a time uses a plan. Between calls no device work is queued. The plan refers to Java
 * objects weakly; its Java owner keeps them alive, so that a plan inside a cycle is collected. */
#pragma once

#include "runtime/jni/heap.h"
#include "runtime/profile.h"
#include "runtime/settings.h"
#include "runtime/tracer.h"

typedef struct Item Item;
typedef struct Port Port;
typedef struct Schedule Schedule;

/* How a graph declares an object. GraphSpec.java has the same bits. */
enum {
    MODE_IN_FIRST = 1,
    MODE_IN_EVERY = 2,
    MODE_IN_DEMAND = 4,
    MODE_OUT_EVERY = 8,
    MODE_OUT_DEMAND = 16,
    MODE_CONSUME = 32,
    MODES_IN = MODE_IN_FIRST | MODE_IN_EVERY | MODE_IN_DEMAND,
    MODES_OUT = MODE_OUT_EVERY | MODE_OUT_DEMAND,
};

typedef struct Declaration {
    Item *item;
    int modes;
    Graph *producer; /* With MODE_CONSUME. NULL: whichever graph had the object last. */
} Declaration;

enum { ACCESS_READS = 1, ACCESS_WRITES = 2 };

/* A kernel that the user wrote for the device. */
typedef struct Prebuilt {
    const char *entry;
    ModuleCode code;
    int8_t *access; /* For each argument. */
    int32_t *atomics;
    int atomic_count;
} Prebuilt;

/* The names in a LibraryTaskDescriptor. */
typedef struct LibraryTask {
    const char *library, *function;
} LibraryTask;

struct Task {
    const char *name; /* graph.task */
    jweak call;       /* An Object[], as in TaskSpec.java. */
    Prebuilt *prebuilt;
    LibraryTask *library;
    Device *device;
    Grid grid;
    Profile profile;
};

struct Graph {
    const char *name;
    LIST(Task) tasks;
    LIST(Declaration) declarations;
    Device *device;      /* For arrays that no task uses. */
    int64_t batch_bytes; /* 0: no batches. */
    bool is_stale;       /* `ready` was made for other settings or other objects. */
    bool fields_vary;
    Schedule *ready; /* What runs next. */
    Schedule *ran;   /* What the device's data comes from. Often the same. */
    Profile profile;
    Label label;
};

/* Part of one graph's array, standing for a whole array of another graph. */
typedef struct Mapping {
    Graph *from_graph, *to_graph;
    Item *from, *to;
    size_t offset;
} Mapping;

/* NativePlan.java has the same bits. */
enum {
    OPTION_PROFILE = 1,
    OPTION_PRINT_KERNELS = 2,
    OPTION_PRINT_THREADS = 4,
    OPTION_OVERLAP_DEVICES = 8,
    OPTION_OVERLAP_TASKS = 16,
    OPTION_RECORD = 32,
    OPTION_NO_DRIVER = 64, /* The simulator is the device only for want of another. */
};

struct Plan {
    Arena arena;
    Call *call;    /* The call in progress, */
    jobject owner; /* and the NativePlan that made it. */
    Settings settings;
    int options;
    int64_t memory_limit, device_memory_limit; /* 0: none. */
    int64_t header_bytes;
    const char *compiler_flags[BACKEND_COUNT];
    Graph *graphs;
    int graph_count;
    LIST(Mapping) mappings;
    LIST(Port *) ports;
    Lane *open_lane; /* Where the previous graph of this execution is still at work. */
    LIST(const char *) printed_kernels;
    Tracer tracer;
    Item **buckets;
    int bucket_count, item_count;
    bool has_new_items, calls_libraries;
    uint64_t serial; /* The source of numbers that are unique in this plan. */
};

/* Each function that can fail puts the cause in `plan->call`. */
Plan *plan_create(Call *call, int graph_count);
void plan_destroy(Plan *plan);

MUST_USE bool plan_declare(Plan *plan, Graph *graph, jobject object, int modes, Graph *producer);
MUST_USE bool plan_set_options(Plan *plan, int options, const char *const *compiler_flags);
void plan_place_task(Graph *graph, Task *task, Device *device, Grid grid);

MUST_USE bool plan_precompile(Plan *plan, Graph *first, int count);
MUST_USE bool plan_execute(Plan *plan, Graph *first, int count);
/* Copies to the host what the device wrote of `object`. `bytes` is -1 for all of it. */
MUST_USE bool plan_fetch(Plan *plan, Graph *first, int count, jobject object, int64_t offset,
                         int64_t bytes);
MUST_USE bool plan_map(Plan *plan, Graph *to_graph, jobject to, Graph *from_graph, jobject from,
                       int64_t first_element);
/* The arrays that these graphs have on devices, with their headers. */
int64_t plan_memory_usage(const Graph *first, int count);

static inline bool plan_is_profiled(const Plan *plan) {
    return plan->options & OPTION_PROFILE;
}

static inline Diags *plan_diags(Plan *plan) {
    return &plan->call->diags;
}
