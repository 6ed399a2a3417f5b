/* A schedule turns one perfect parallel nest into kernels. It is chosen by how the nest walks
 * memory and by the device, and it keeps the order of every operation within a round. */
#pragma once

#include "compiler/analysis/polynomial.h"
#include "compiler/passes/passes.h"

typedef struct Axis {
    Inst *loop;          /* In the source function. */
    Inst *count;         /* On the host, in the new function; not below 0. */
    int64_t rounds;      /* The count, or -1 if it is not known. */
    const bool *varying; /* What depends on its index. */
} Axis;

/* One element of a @Reduce array. */
typedef struct Reduction {
    Array *array;
    int64_t index;
    Op op;
    Array *partial; /* Private: a thread's share. */
    Array *totals;  /* Scratch: one for each group. */
    Inst *start;    /* On the host, in the new function; NULL if it is in the array. */
} Reduction;

/* A small array that atomics add to, and the copy that a group adds to first. */
typedef struct Tally {
    Array *array, *copy;
} Tally;

typedef struct Nest {
    Compilation *c;
    Builder *b;
    Rewriter r;
    const Function *source;
    int depth;
    Axis axes[3];    /* axes[0] has the smallest strides. */
    Inst *innermost; /* The loop whose region is the body. */
    Block *body;
    int size;       /* Of the body. */
    int64_t rounds; /* In all, or -1. */
    bool has_loops, has_private_arrays;
    bool is_within_kernel; /* It is the threads of a group that one work-item plays. */
    bool can_cooperate; /* Threads may share rounds, and run spare ones with their writes masked. */
    Polynomials polynomials;
    LIST(Reduction) reductions;
    LIST(Tally) tallies;
} Nest;

/* Emits the kernels for the nest that starts at `loop`. `host` maps what stands before it.
 * `starts` are stores that pass `starts_reduction`, latest first; the nest takes their place. */
void schedule_nest(Compilation *c, Rewriter *host, Inst *loop, InstList starts);
/* A loop that is not parallel, but whose inner loops one team of lanes can share. */
bool suits_one_team(Compilation *c, const Rewriter *host, Inst *loop);
void schedule_one_team(Compilation *c, const Rewriter *host, Inst *loop);

/* nest.c */
/* How far an index usually moves when `index` grows by 1; clamps and wraps are seen through. */
int64_t typical_stride(Nest *n, Inst *value, const Inst *index, const bool *varying);
int64_t stride_along(Nest *n, const Inst *access, int axis);
/* The exact stride, if the rest of the index lets four rounds make whole vectors; else 0. */
int64_t aligned_stride(Nest *n, const Inst *access, const Inst *index, const bool *varying);
bool is_global_access(const Inst *inst);
/* Whether the count is known and at least `least`, or not known at all. */
bool is_at_least(int64_t rounds, int64_t least);
/* A NULL group count is 1. */
Inst *begin_kernel(Builder *b, Inst *const *groups, const int *group_size, const char *schedule);
/* A thread's number in its group, and the size of the group. */
Inst *thread_in_group(Builder *b, const Inst *kernel, int *size);
Inst *begin_counting(Builder *b, Inst *from, Inst *to, int64_t step);
/* Enters an IF for index < count, given by an axis. `index` may have wrapped around. */
Inst *begin_in_range(Builder *b, const Axis *axis, Inst *index, Inst *count);
void map_indices(const Nest *n, Rewriter *r, Inst *const *indices);
/* One round of the body, at these indices by axis. */
void emit_round(Nest *n, Inst *const *indices);

/* A rewriter for one round among several. Its effects happen only where `is_active` holds. */
Rewriter fork_lane(Nest *n, const Rewriter *from, Inst *is_active);
/* A load from an array that the nest writes. Only an active lane makes it. */
bool reads_own_writes(const Nest *n, const Inst *inst);
/* Flags for `Rewriter.live`, all set. */
bool *all_live(const Nest *n);
bool divides(int64_t unit, int64_t rounds);

/* stage.c: a group copies the elements that one load will read to local memory. */
typedef struct Span {
    Inst *index; /* A loop's, in the source function. */
    Inst *first; /* Where the tile starts. */
    Inst *limit; /* The loop's bound, if the tile may pass it. */
    int extent;  /* A power of two. */
    int pitch;   /* In the copy. */
} Span;
/* Whether a load that every round makes can be made for another round. */
bool can_stage(const Nest *n, const Inst *load);
/* The values that a thread fetches; neighbouring threads move along spans[0]. */
InstList fetch_tile(Nest *n, Inst *load, const Span *spans, Inst *thread, int threads);
void keep_tile(Nest *n, Array *copy, Inst *const *values, const Span *spans, Inst *thread,
               int threads);

/* tally.c */
void find_tallies(Nest *n);
/* The copy of an array, or NULL. */
Array *tally_copy(const Nest *n, const Array *array);
bool rewrite_tally(Nest *n, Rewriter *r, Inst *inst);
void clear_tallies(Nest *n, const Inst *kernel);
void flush_tallies(Nest *n, const Inst *kernel);

/* jam.c: several rounds in lockstep, each with its own rewriter. */
bool can_jam(const Block *block);
/* `each` values as the first lane has them, then as the second has, and so on. */
Inst **of_all_lanes(Rewriter *lanes, int count, Inst *const *values, int each);
void jam_range(Rewriter *lanes, int count, Inst *first, const Inst *end);

/* reduce.c */
/* Whether `store` sets an element that the nest only reduces into, and whose total it writes. */
bool starts_reduction(const Inst *store, const Inst *loop);
void find_reductions(Nest *n, InstList starts);
Reduction *reduction_of(const Nest *n, const Inst *inst);
void combine_into(Builder *b, Op op, Array *array, Inst *index, Inst *value);
bool rewrite_reduce(Nest *n, Rewriter *r, const Inst *inst);
/* Whether the nest does nothing with the array but add to it atomically, unseen. */
bool only_counts(const Nest *n, const int *uses, const Array *array);
/* Combines the values of each `width` neighbouring threads, and gives all of them the result. */
Inst *across_subgroup(Builder *b, Op op, Inst *value, Inst *thread, int width);
void start_partials(Nest *n);
/* Ends the kernel, which has at most `most_groups`, and combines what its threads hold. */
void finish_kernel(Nest *n, Inst *kernel, int64_t most_groups);

/* The schedules. Each returns false, having emitted nothing, if it does not suit the nest. */
bool schedule_pipeline(Nest *n);
bool schedule_chunks(Nest *n);
bool schedule_tiles(Nest *n);
bool schedule_transpose(Nest *n);
bool schedule_segments(Nest *n);
bool schedule_teams(Nest *n);
bool schedule_map(Nest *n);
