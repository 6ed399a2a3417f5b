/* One compilation, and the passes over its function. Each pass returns the function to go on with.
 */
#pragma once

#include "compiler/ir/rewrite.h"
#include "compiler/rules/codes.h"

typedef struct Compilation {
    Arena *arena; /* For everything that ends with the compilation. */
    const CompileRequest *request;
    const Target *target;
    Program *program;
    Diags *diags;
    bool has_failed;
    LIST(Array *) arrays;
    LIST(Known *) known; /* By input. */
    Grid grid;           /* The request's, with a group size chosen. */
    Known global_size[3];
    int extra_params;                 /* Numbered downwards from below PARAM_GLOBAL_SIZE. */
    LIST(const Site *) fault_origins; /* By fault site. */
    bool uses_threads; /* The code asks for thread ids, local memory, barriers or subgroups. */
    bool uses_matrices, multiplies_fp8; /* KernelContext's `mma` methods; NVIDIA's instruction. */
} Compilation;

Array *new_array(Compilation *c, const char *name, Type element, Space space, int64_t length);
/* A number that the analyses know, but that reaches kernels as an argument and not in their source.
 */
Inst *launch_constant(Compilation *c, Builder *b, int64_t value);
/* Sets `grid`, choosing a group size if it has none that the device can run. */
void adopt_grid(Compilation *c, Grid grid);
/* A thread id or a size of the grid, as a constant or a PARAM where the grid gives it. */
Inst *grid_value(Compilation *c, Builder *b, Op op, int axis);
/* Reports a finding. An error fails the compilation. */
PRINTF_LIKE(4, 5)
Diag *complain(Compilation *c, Finding finding, const Position *position, const char *format, ...);

typedef Function *(*PassFunction)(Compilation *c, Function *function);
/* By its name in the pipeline; NULL if there is none. */
PassFunction pass_named(const char *name);

/* Drops dead code and folds the rest. */
Function *pass_simplify(Compilation *c, Function *function);
/* Turns jumps into if-else and guards wherever that is possible. */
Function *pass_tidy(Compilation *c, Function *function);
/* Finds the LOOPs that count, and makes them FORs. */
Function *pass_count_loops(Compilation *c, Function *function);
/* Takes a `break` or a `return` that does not depend on the round out of its @Parallel loop. */
Function *pass_hoist_exits(Compilation *c, Function *function);
/* Unrolls short loops with constant bounds. */
Function *pass_unroll(Compilation *c, Function *function);
/* Unrolls the short loops of a large nest, where the task's numbers fix their length. */
Function *pass_unroll_windows(Compilation *c, Function *function);
/* On a GPU, takes several rounds at once of a short loop that can end early. */
Function *pass_unroll_searches(Compilation *c, Function *function);
/* Takes a plain loop around a parallel one into its nest, where that is proven safe. */
Function *pass_absorb(Compilation *c, Function *function);
/* Removes the checks and tests that ranges decide. */
Function *pass_prove(Compilation *c, Function *function);
/* Sets `is_tame`. Nothing may move code afterwards. */
Function *pass_mark_tame(Compilation *c, Function *function);
/* Gives a kernel that asks for thread ids its grid: a parallel nest if its threads never meet,
 * else a KERNEL. */
Function *pass_grid(Compilation *c, Function *function);
/* Where threads meet at barriers, lets one that faults go on to them. */
Function *pass_soften_faults(Compilation *c, Function *function);
/* Leaves `is_parallel` on the loops that can run so, and turns their reductions into REDUCE. */
Function *pass_parallel(Compilation *c, Function *function);
/* Makes each parallel nest perfect, at most three deep, and counting from 0 by 1. */
Function *pass_nests(Compilation *c, Function *function);
/* Turns a test of a nest's indices that guards its whole body into smaller counts. */
Function *pass_tighten(Compilation *c, Function *function);
/* Keeps an element that a loop updates in a variable, and stores it once. */
Function *pass_promote(Compilation *c, Function *function);
/* On a CPU, loads once what every round of an inner loop would load alike. */
Function *pass_hoist_loads(Compilation *c, Function *function);
/* Lets one thread stand for several of a KernelContext kernel's, where they read the same data. */
Function *pass_coarsen(Compilation *c, Function *function);
/* Notes which arrays are overwritten or streamed, and whether the task is element-wise. */
Function *pass_footprints(Compilation *c, Function *function);
/* In a batch, makes a parallel index global wherever it is not part of an address. */
Function *pass_batch(Compilation *c, Function *function);
/* Merges element-wise loops of consecutive tasks. */
Function *pass_fuse(Compilation *c, Function *function);
/* Gives the rounds at the edges of a large nest a nest of their own, if that spares the rest their
 * clamps and tests. */
Function *pass_split_edges(Compilation *c, Function *function);
/* Splits the function into host code and KERNELs, with a schedule for each parallel nest. */
Function *pass_partition(Compilation *c, Function *function);
/* On a GPU, moves the checks of a KernelContext kernel's loops to one test ahead of each. */
Function *pass_guard_loops(Compilation *c, Function *function);
/* Merges neighbouring accesses into vector ones. */
Function *pass_widen(Compilation *c, Function *function);
/* Turns checks and faults into code that writes the fault record. */
Function *pass_lower_faults(Compilation *c, Function *function);
/* On a CPU, ends each block that has a barrier with one, which PoCL needs. */
Function *pass_gather(Compilation *c, Function *function);

/* Replaces NEW_ARRAY, private atomics and the shuffles that a device lacks by plain code. */
Function *pass_lower_memory(Compilation *c, Function *function);
/* On a CPU, has one work-item play all the threads of a group. */
Function *pass_play_groups(Compilation *c, Function *function);
/* In an outlined kernel, writes out the arithmetic that the device lacks. */
Function *expand_maths(Compilation *c, Function *kernel);
/* In an outlined kernel, makes each sum with a product one FMA. */
Function *contract_products(Function *kernel);
/* Fills in the program's kernels, buffers, source and host code. */
void finish_program(Compilation *c, const Function *function);

/* The length of an array given to the task, on which the program then relies; else -1. */
int64_t known_length(const Compilation *c, const Array *array);
/* A parallel loop whose round i only loads and stores elements i. */
bool is_elementwise_loop(const Inst *loop);
/* How many rounds a FOR runs, given its from, to and step as they are in the new function. */
Inst *emit_trip_count(Builder *b, const Inst *loop, Inst *const *bounds);
/* Jumps to `target` with zeros, or unchanged params for a loop. A NULL target returns. */
void jump_with_nothing(Builder *b, Inst *target);

enum { MAX_GROUPS_ACROSS = 65535 }; /* Along y and z. */
/* The PARAM of a batch's first index, and those of the grid. Inputs count from 0. */
enum {
    PARAM_BATCH_OFFSET = -1,
    PARAM_LAUNCH_ID = -2,
    PARAM_GLOBAL_SIZE = -5,
};
/* The `input` of the arrays that are no buffer of the program. */
enum { INPUT_SCRATCH = -1, INPUT_FAULT_FLAG = -2, INPUT_FAULT_RECORD = -3 };
