/* Structured SSA. A value is visible after its instruction, in that block and those inside it.
 *
 * No block falls off its end. A JUMP names any construct around it:
 *   BLOCK { }, IF cond { } { }   a jump leaves it, and its arguments become `results`
 *   LOOP inits { }               a jump starts the next round with new `params`; it is left only
 *                                by a jump to something further out
 *   FOR from, to, step, inits {} params[0] counts while below `to` (above, if `is_descending`);
 *                                a jump gives the other params, which end as `results`
 *   KERNEL groups { }            threads run the region up to a RETURN */
#pragma once

#include "compiler/ir/ops.h"
#include "compiler/program.h"

typedef struct Inst Inst;
typedef LIST(Inst *) InstList;

typedef struct Position {
    const Method *method;
    int pc;
    const struct Position *caller;
} Position;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE } Space;

/* Memory is never a value: each access names its array. */
typedef struct Array {
    int id; /* Dense within a compilation. */
    const char *name;
    Type element;
    Space space;
    int64_t length;    /* Of a local, private or scratch array. */
    int input;         /* Of a global array; -1 for scratch. */
    int arg;           /* Of a global array in an outlined kernel: its launch argument. */
    int overlap_group; /* As in Object. */
    bool is_misaligned, is_unobserved;
    bool is_field;   /* One number in an object's field. */
    bool is_many;    /* In the checker, it stands for every row of an array of arrays. */
    bool is_reduce;  /* Annotated @Reduce. */
    bool is_written; /* Anywhere in the function. */
    bool is_overwritten, is_streamed, is_skipped, reads_reduce_start; /* As in ProgramBuffer. */
    int version; /* The builder's count of writes. */
} Array;

/* What a check or a FAULT throws. */
typedef struct Site {
    FaultKind kind;
    const char *detail;
    const Recipe *recipe;
    int task;
} Site;

typedef struct Block {
    Inst *first, *last;
    Inst *owner;  /* NULL for a function's body. */
    bool is_open; /* The builder is in it. */
} Block;

enum { FOR_FROM, FOR_TO, FOR_STEP, FOR_INITS };

typedef struct Construct {
    Block *regions[2];
    InstList params, results;
    InstList jumps;    /* Those that name it. */
    int group_size[3]; /* KERNEL */
} Construct;

/* A number that the caller knows. Code that reads `value` sets `is_pinned`. */
typedef struct Known {
    Bits value;
    bool is_known, is_pinned;
    bool is_reluctant; /* Likely to change, so used only where a constant is a must. */
    bool is_length;
} Known;

struct Inst {
    Op op;
    Type type;
    int lanes; /* 1 for a scalar. A pure op on vectors works lane by lane. */
    int id;    /* Grows in order of creation, and is below the function's `value_count`. */
    int arg_count;
    int iteration_count; /* Checks and FAULT: the last args are the thread's indices. */
    Inst **args;
    Bits imm;
    Array *array;
    union {
        Inst *target;     /* JUMP, ARG and RESULT */
        const Site *site; /* Checks and FAULT */
        const char *text; /* PRINT; for a KERNEL, the schedule in words */
        Known *known;     /* PARAM; may be NULL */
    };
    Construct *construct;
    bool is_parallel;    /* A FOR, or the ARG of a LOOP, declared @Parallel. */
    bool is_descending;  /* FOR */
    bool is_tame;        /* Proven not to overflow, saturate or shift too far. */
    bool is_aligned;     /* A vector access at a multiple of its own size. */
    bool is_read_back;   /* A STORE whose value a later load has taken directly. */
    bool is_trusted;     /* A parallel FOR over a grid: nothing may put it in order. */
    bool is_independent; /* A FOR in a kernel whose rounds share no element of the task's arrays. */
    uint8_t unroll;      /* A loop's hint to the device compiler. */
    const char *name;    /* The Java variable, or NULL. */
    const Position *position;
    Block *block;
    Inst *previous, *next;
    Inst *replacement; /* Uses stand for this instead, until the next rewrite. */
};

struct Function {
    Arena *arena;
    const char *name;
    Block *body;
    InstList params;
    LIST(Array *) arrays; /* Of an outlined kernel: every array that it uses. */
    int value_count;
};

#define FOR_EACH_INST(inst, block) for (Inst *inst = (block)->first; inst; inst = inst->next)
/* The body may move or remove `inst`. */
#define FOR_EACH_INST_SAFE(inst, block)                                                            \
    for (Inst *inst = (block)->first, *next_; inst && (next_ = inst->next, true); inst = next_)
/* Everything in a block at any depth, each construct before its content. */
#define FOR_EACH_NESTED(inst, block)                                                               \
    for (Inst *inst = (block)->first; inst; inst = ir_next_nested(inst, (block)))

Function *ir_new_function(Arena *arena, const char *name);
Inst *ir_next_nested(const Inst *inst, const Block *root);

static inline Block *ir_region(const Inst *inst, int index) {
    return inst->construct->regions[index];
}
static inline int ir_region_count(const Inst *inst) {
    return inst->op == OP_IF ? 2 : inst->construct ? 1 : 0;
}
static inline Inst *ir_param(const Inst *inst, int index) {
    return inst->construct->params.items[index];
}
static inline int ir_operand_count(const Inst *inst) {
    return inst->arg_count - inst->iteration_count;
}
static inline bool ir_is_loop(const Inst *inst) {
    return inst->op == OP_LOOP || inst->op == OP_FOR;
}
static inline bool ir_is_check(const Inst *inst) {
    return inst->op == OP_CHECK_INDEX || inst->op == OP_CHECK_DIVISOR;
}
static inline bool ir_can_fault(const Inst *inst) {
    return ir_is_check(inst) || inst->op == OP_FAULT || inst->op == OP_REPORT;
}
static inline bool ir_is_parallel_loop(const Inst *inst) {
    return inst->op == OP_FOR && inst->is_parallel;
}
/* Every thread of the group, or of the subgroup, has to reach it. */
static inline bool ir_is_collective(const Inst *inst) {
    return inst->op == OP_BARRIER || inst->op == OP_SHUFFLE || inst->op == OP_MMA ||
           inst->op == OP_LOAD_MATRIX;
}
enum { SUBGROUP_SIZE = 32 };
/* What LANE gives the thread with these local ids. */
static inline int64_t lane_in_group(const int64_t *id, int64_t width, int64_t height) {
    return ((id[2] * height + id[1]) * width + id[0]) % SUBGROUP_SIZE;
}
static inline bool ir_is_id_in_group(const Inst *inst) {
    return inst->op == OP_LOCAL_ID || inst->op == OP_GLOBAL_ID || inst->op == OP_LANE;
}
/* All the lanes of a subgroup, and not just those that have not returned, have to reach it. */
static inline bool ir_needs_every_lane(const Inst *inst) {
    return inst->op == OP_MMA || inst->op == OP_LOAD_MATRIX ||
           (inst->op == OP_SHUFFLE && inst->imm);
}
static inline bool ir_orders_copies(const Inst *inst) {
    return inst->op == OP_COMMIT_COPIES || inst->op == OP_AWAIT_COPIES;
}
/* An access's index, seen through its check. */
static inline Inst *ir_index(const Inst *access) {
    Inst *index = access->args[0];
    return index->op == OP_CHECK_INDEX ? index->args[0] : index;
}
/* A vector LOAD or STORE takes consecutive elements from a scalar index, or one element for each
 * lane of a vector index. A last operand may say which lanes take part; at least one element of
 * the array must exist even so. */
static inline Inst *ir_mask(const Inst *inst) {
    int plain = inst->op == OP_LOAD ? 1 : inst->op == OP_STORE ? 2 : inst->arg_count;
    return inst->arg_count > plain ? inst->args[plain] : NULL;
}
static inline bool ir_is_const(const Inst *inst, int64_t value) {
    return inst->op == OP_CONST && (int64_t)inst->imm == value;
}
static inline bool ir_only_reads(const Inst *inst) {
    return inst->op == OP_LOAD || inst->op == OP_LOAD_MATRIX || inst->op == OP_ADDRESS;
}
static inline bool ir_only_writes(const Inst *inst) {
    return inst->op == OP_STORE || inst->op == OP_COPY;
}
static inline bool ir_writes(const Inst *inst) {
    return inst->op == OP_NEW_ARRAY || (op_is(inst->op, OP_MEMORY) && !ir_only_reads(inst));
}
static inline bool arrays_may_alias(const Array *a, const Array *b) {
    return a == b || (a->overlap_group != 0 && a->overlap_group == b->overlap_group);
}

/* Follows `replacement`. */
Inst *ir_resolve(Inst *value);
/* The construct around an instruction, or NULL. */
Inst *ir_parent(const Inst *inst);
/* Whether `value` is computed inside `construct`; its params are, its results are not. */
bool ir_is_inside(const Inst *value, const Inst *construct);
bool ir_falls_through(const Inst *inst);
/* Whether it may run where the program would not have run it. */
bool ir_can_speculate(const Inst *inst);
/* What argument `index` of a jump to `target` becomes. */
Inst *ir_jump_destination(const Inst *target, int index);
int ir_jump_arity(const Inst *target);
/* The first instruction, `inst` or one inside it, that passes the test. */
Inst *ir_find(Inst *inst, bool (*test)(const Inst *));
Inst *ir_find_in(const Block *block, bool (*test)(const Inst *));
/* How often each value is an argument, by id. */
int *ir_count_uses(const Function *function);
/* The first jump inside `construct` that leaves it for something further out. */
Inst *ir_find_exit(const Inst *construct);
/* The arm of an IF that never comes back, if its other arm is empty; else -1. */
int ir_guard_exit(const Inst *inst);
bool ir_writes_array(Inst *inst, const Array *array);
/* The instructions in `inst`, itself included. */
int ir_size(const Inst *inst);

/* Inserts before `before`, or appends if that is NULL. */
void ir_insert(Block *block, Inst *before, Inst *inst);
void ir_remove(Inst *inst);
/* Moves `first` up to but not including `end`, which may be NULL, as `ir_insert` would. */
void ir_move(Inst *first, const Inst *end, Block *block, Inst *before);
/* Keeps the targets' `jumps` right. A NULL target only forgets the jump. */
void ir_retarget(Arena *arena, Inst *jump, Inst *target);

/* The innermost place of a position, with its strings copied into the arena. */
Place position_place(Arena *arena, const Position *position);

/* The text form. */
void ir_print(Text *out, const Function *function);
/* NULL after an error. Its arrays are listed in `arrays`. */
Function *ir_parse(Arena *arena, const char *text, Diags *diags);
/* Checks types, visibility and structure. Reports the first fault, naming `after`. */
MUST_USE bool ir_verify(const Function *function, const char *after, Diags *diags);
