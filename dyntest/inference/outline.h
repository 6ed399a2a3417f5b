/* The kernel's IR before any scheduling, with what each value in it depends on. */
#pragma once

#include "dyntest/subject.h"

/* Where one of the program's inputs comes from. */
typedef struct Provenance {
    const Slot *slot;  /* NULL for what the tester does not make, such as a static table. */
    Bits fixed;        /* Then: the number, or the array's length, */
    const char *bytes; /* and the array's elements. */
} Provenance;

typedef struct Influence {
    Mask any;
    Mask direct; /* Without what has passed through a remainder, a mask, a clamp or a test. */
    Mask spans;  /* The bounds of the loop indices and thread ids in it. */
} Influence;

/* The variables that reach each kind of place. */
typedef struct Uses {
    Mask operands; /* Used for anything but a bounds check or a container's own layout. */
    Mask loop_starts, loop_ends, direct_starts, direct_ends, loop_exits;
    Mask tests;   /* Compared for order with a loop index or a thread id, or clamp one. */
    Mask picks;   /* Compared for equality with one. */
    Mask matches; /* Elements that are compared for equality with elements. */
    Mask scales;  /* The numerator of a ratio that an index is multiplied by. */
    Mask divisors;
    Mask block_sizes; /* Divide a loop index or a thread id. */
    Mask factors;     /* Multiplied by a loop index or a thread id. */
    Mask indices, direct_indices;
    Mask scatters;  /* Direct indices of an array that is written and never read. */
    Mask guards[3]; /* Compared with a global thread id. */
    Mask twiddles;  /* In an index that is a XOR, as in a butterfly network. */
} Uses;

struct Outline {
    Program *program;
    const Function *function;
    Case sample; /* What it was compiled for. */
    Provenance *origins;
    int array_count;
    Influence *influences; /* By value. */
    Uses uses;
    int group_axes; /* Along later axes, the kernel cannot tell a group's threads apart. */
    bool has_local_memory, has_subgroups;
    bool is_inexact; /* The design lets its results differ from the reference's. */
    bool reorders_floats;
};

/* Compiles the kernel for `sample`, in place of any earlier outline. False after saying why not,
 * or with a Java exception in the call. */
MUST_USE bool outline_build(Subject *subject, const Case *sample, Diags *diags);
const Slot *slot_of_input(const Subject *subject, const Program *program, int input);
/* The slot that a PARAM, or the length of a checked index, stands for. Else NULL. */
const Slot *slot_of_param(const Outline *outline, const Inst *value);

/* influence.c: sets `influences` and `uses`. */
void trace_influences(Subject *subject);
/* Where the API computes `row * columns + column`: the variable `columns`, with `column`. */
const Variable *inner_extent(const Outline *outline, const Inst *sum, Inst **coordinate);
/* Where a global thread id is compared with a bound: its axis, with the bound. Else -1. */
int guarded_axis(const Subject *subject, const Inst *inst, Inst **bound);

static inline Influence influence_of(const Outline *outline, Inst *value) {
    return outline->influences[ir_resolve(value)->id];
}

static inline bool is_invariant(Mask mask) {
    return !(mask & (MARK_VARIES | MARK_LOADED));
}

static inline bool has_all(Mask mask, Mask wanted) {
    return wanted && (mask & wanted) == wanted;
}

/* roles.c */
void assign_roles(Subject *subject);
/* Finds a size that a loop steps to by a constant, and that is no multiple of it in this case. It
 * is one from then on. NULL if there is none. */
const Variable *assume_whole_steps(Subject *subject, const Case *input);
/* Whether the name suggests a filter's width or the like. */
bool is_named_small(const Variable *variable);
/* Whether it suggests a number of elements, rather than a last index. */
bool is_named_count(const Variable *variable);
