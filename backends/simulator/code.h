/* A kernel as flat steps on scalar registers, so that a thread can stop anywhere and go on later.
 */
#pragma once

#include "compiler/ir/ir.h"

typedef enum {
    STEP_FOLD,   /* out = op(in...) */
    STEP_MOVE,   /* out = in[0] */
    STEP_THREAD, /* out = op on axis `extra` */
    STEP_GOTO,   /* to step `extra` */
    STEP_UNLESS, /* to step `extra` unless in[0]. A FOR's: `out` counts from in[1] to in[2] */
    STEP_ACCESS, /* op on array `extra` at element in[0] + lane, with operands in[1] and in[2] */
    STEP_PRINT,  /* of the registers from in[0] on */
    STEP_BARRIER,
    STEP_SHUFFLE, /* out = in[0] of lane in[1] */
    STEP_COPIES,  /* op is COMMIT_COPIES or AWAIT_COPIES, with `extra` */
    STEP_RETURN,
    STEP_UNSCHEDULED, /* An op that scheduling removes, with its first operand. */
} StepKind;

typedef struct Step {
    uint8_t kind, op, operand_type, type;
    int out, in[3];
    int extra, lane;
    const Inst *origin;
} Step;

/* A register that is set before the first step and never changes. */
typedef struct Preset {
    int reg;
    const Inst *value; /* A CONST or a PARAM. */
} Preset;

typedef struct Code {
    const char *name;
    LIST(Step) steps;
    LIST(Preset) presets;
    LIST(const Array *) arrays;
    int register_count;
    bool synchronises;       /* It has a barrier or a shuffle. */
    const Inst *unscheduled; /* One that became a STEP_UNSCHEDULED, or NULL. */
} Code;

Code *code_from_ir(Arena *arena, const char *name, const Function *function);
