/* The op table. A new op is a new row. */
#pragma once

#include "compiler/ir/type.h"

enum {
    OP_PURE = 1, /* Depends on its operands alone, and `op_fold` computes it. */
    OP_COMMUTES = 2,
    OP_APPROXIMATE = 4, /* Right within an ulp bound. */
    OP_EFFECT = 8,      /* Kept even when its value is unused. */
    OP_MEMORY = 16,     /* Accesses `array` at index args[0]. */
    OP_ENDS_BLOCK = 32,
    OP_CONSTRUCT = 64, /* Has regions. */
    OP_FLOATING = 128, /* Stands in no block. */
    OP_THREAD = 256,   /* Fixed for a thread; `imm` is the axis. */
};

#define OP_MATH (OP_PURE | OP_APPROXIMATE)

/* A signature is the operands, a colon, the result. b: bool. i: i32. f: f32. N: one numeric type.
 * I: one integer type. L: one integer or bool type. F: one float type. T: any one type.
 * E: the array's widened element. ?: any type. -: none. "*" has a rule in the verifier. */
/* clang-format off */
#define IR_OPS(X) \
    X(CONST,         "const",         ":?",    OP_FLOATING) /* imm */ \
    X(PARAM,         "param",         ":?",    OP_FLOATING) /* imm: the input or launch argument */ \
    X(ARG,           "arg",           ":?",    OP_FLOATING) /* target->params[imm] */ \
    X(RESULT,        "result",        ":?",    OP_FLOATING) /* target->results[imm] */ \
    X(UNKNOWN,       "unknown",       ":?",    0) /* From code that the checker cannot see. */ \
    X(ADD,           "add",           "NN:N",  OP_PURE | OP_COMMUTES) /* imm: 0, or a tensor core's `kept_bits`. */ \
    X(SUB,           "sub",           "NN:N",  OP_PURE) \
    X(MUL,           "mul",           "NN:N",  OP_PURE | OP_COMMUTES) \
    X(DIV,           "div",           "NN:N",  OP_PURE) /* An integer divisor is not 0. */ \
    X(REM,           "rem",           "NN:N",  OP_PURE) \
    X(NEG,           "neg",           "N:N",   OP_PURE) \
    X(ABS,           "abs",           "N:N",   OP_PURE) \
    X(MIN,           "min",           "NN:N",  OP_PURE | OP_COMMUTES) \
    X(MAX,           "max",           "NN:N",  OP_PURE | OP_COMMUTES) \
    X(AND,           "and",           "LL:L",  OP_PURE | OP_COMMUTES) \
    X(OR,            "or",            "LL:L",  OP_PURE | OP_COMMUTES) \
    X(XOR,           "xor",           "LL:L",  OP_PURE | OP_COMMUTES) \
    X(NOT,           "not",           "b:b",   OP_PURE) \
    X(SHL,           "shl",           "Ii:I",  OP_PURE) /* Counts are masked, as in Java. */ \
    X(SHR,           "shr",           "Ii:I",  OP_PURE) \
    X(USHR,          "ushr",          "Ii:I",  OP_PURE) \
    X(MUL_HIGH,      "mul_high",      "II:I",  OP_PURE | OP_COMMUTES) \
    X(DP4A,          "dp4a",          "iii:i", OP_PURE) /* args[2] plus the products of signed bytes. */ \
    X(BIT_COUNT,     "bit_count",     "I:i",   OP_PURE) \
    X(LEADING_ZEROS, "leading_zeros", "I:i",   OP_PURE) \
    X(EQ,            "eq",            "NN:b",  OP_PURE | OP_COMMUTES) \
    X(NE,            "ne",            "NN:b",  OP_PURE | OP_COMMUTES) \
    X(LT,            "lt",            "NN:b",  OP_PURE) \
    X(LE,            "le",            "NN:b",  OP_PURE) \
    X(BELOW,         "below",         "II:b",  OP_PURE) /* Unsigned less-than. */ \
    X(SELECT,        "select",        "bTT:T", OP_PURE) \
    X(CONVERT,       "convert",       "N:?",   OP_PURE) /* A Java cast. */ \
    X(BITCAST,       "bitcast",       "N:?",   OP_PURE) \
    X(TO_BYTE,       "to_byte",       "i:i",   OP_PURE) \
    X(TO_SHORT,      "to_short",      "i:i",   OP_PURE) \
    X(TO_HALF,       "to_half",       "f:i",   OP_PURE) /* A half's bits, sign-extended. */ \
    X(FROM_HALF,     "from_half",     "i:f",   OP_PURE) \
    X(FMA,           "fma",           "FFF:F", OP_PURE) \
    X(SQRT,          "sqrt",          "F:F",   OP_PURE) \
    X(FLOOR,         "floor",         "F:F",   OP_PURE) \
    X(CEIL,          "ceil",          "F:F",   OP_PURE) \
    X(RINT,          "rint",          "F:F",   OP_PURE) \
    X(REMAINDER,     "remainder",     "FF:F",  OP_PURE) \
    X(EXP,           "exp",           "F:F",   OP_MATH) \
    X(EXP2,          "exp2",          "f:f",   OP_MATH) /* May flush a subnormal result. */ \
    X(EXPM1,         "expm1",         "F:F",   OP_MATH) \
    X(LOG,           "log",           "F:F",   OP_MATH) \
    X(LOG2,          "log2",          "F:F",   OP_MATH) \
    X(LOG10,         "log10",         "F:F",   OP_MATH) \
    X(LOG1P,         "log1p",         "F:F",   OP_MATH) \
    X(CBRT,          "cbrt",          "F:F",   OP_MATH) \
    X(SIN,           "sin",           "F:F",   OP_MATH) \
    X(COS,           "cos",           "F:F",   OP_MATH) \
    X(TAN,           "tan",           "F:F",   OP_MATH) \
    X(SINPI,         "sinpi",         "F:F",   OP_MATH) \
    X(COSPI,         "cospi",         "F:F",   OP_MATH) \
    X(ASIN,          "asin",          "F:F",   OP_MATH) \
    X(ACOS,          "acos",          "F:F",   OP_MATH) \
    X(ATAN,          "atan",          "F:F",   OP_MATH) \
    X(SINH,          "sinh",          "F:F",   OP_MATH) \
    X(COSH,          "cosh",          "F:F",   OP_MATH) \
    X(TANH,          "tanh",          "F:F",   OP_MATH) \
    X(ASINH,         "asinh",         "F:F",   OP_MATH) \
    X(ACOSH,         "acosh",         "F:F",   OP_MATH) \
    X(POW,           "pow",           "FF:F",  OP_MATH) \
    X(ATAN2,         "atan2",         "FF:F",  OP_MATH) \
    X(HYPOT,         "hypot",         "FF:F",  OP_MATH) \
    X(PACK,          "pack",          "*",     0) /* One scalar a lane, to a vector. */ \
    X(EXTRACT,       "extract",       "T:T",   0) /* Lane imm. */ \
    X(ANY,           "any",           "b:b",   0) /* Whether any lane of a vector is true. */ \
    X(PERMUTE,       "permute",       "TTi:T", 0) /* Lanes of two vectors, by a PACK of constants. */ \
    X(LOCAL_ID,      "local_id",      ":i",    OP_THREAD) \
    X(GROUP_ID,      "group_id",      ":i",    OP_THREAD) \
    X(GLOBAL_ID,     "global_id",     ":i",    OP_THREAD) /* Gone after scheduling. */ \
    X(GROUP_SIZE,    "group_size",    ":i",    OP_THREAD) /* Gone after scheduling. */ \
    X(GLOBAL_SIZE,   "global_size",   ":i",    OP_THREAD) /* Gone after scheduling. */ \
    X(LANE,          "lane",          ":i",    OP_THREAD) /* In its subgroup. Gone after scheduling. */ \
    X(SHUFFLE,       "shuffle",       "Ni:N",  OP_EFFECT) /* args[0] in subgroup lane args[1]. imm: no lane may have returned. */ \
    X(MMA,           "mma",           "iiiiiiNNNN:N", OP_EFFECT) /* See matrices.h. */ \
    X(LOAD_MATRIX,   "load_matrix",   "i:i",   OP_MEMORY | OP_EFFECT) /* See `warp_load`. imm: transposes. */ \
    X(ADDRESS,       "address",       "i:?",   OP_MEMORY) /* For a COPY. */ \
    X(COPY,          "copy",          "i?:-",  OP_MEMORY | OP_EFFECT) /* Starts to store a word a lane. */ \
    X(COMMIT_COPIES, "commit_copies", ":-",    OP_EFFECT) /* Ends a batch of them. */ \
    X(AWAIT_COPIES,  "await_copies",  ":-",    OP_EFFECT) /* Until only imm batches are under way. */ \
    X(BARRIER,       "barrier",       ":-",    OP_EFFECT) /* imm: orders global memory too. */ \
    X(LOAD,          "load",          "i:E",   OP_MEMORY) /* See `ir_mask` for vectors. */ \
    X(STORE,         "store",         "iE:-",  OP_MEMORY | OP_EFFECT) /* imm: the simulator's COPY. */ \
    X(ATOMIC_ADD,    "atomic_add",    "iE:E",  OP_MEMORY | OP_EFFECT) /* Gives the old value. */ \
    X(ATOMIC_CAS,    "atomic_cas",    "iEE:E", OP_MEMORY | OP_EFFECT) /* Expected, then new. */ \
    X(REDUCE,        "reduce",        "iE:-",  OP_MEMORY | OP_EFFECT) /* imm: op. Gone after scheduling. */ \
    X(NEW_ARRAY,     "new_array",     ":-",    OP_EFFECT) /* Zeroes `array`. Gone after scheduling. */ \
    X(CHECK_INDEX,   "check_index",   "ii:i",  OP_EFFECT) /* args[0], if below args[1]. Gone in kernels. */ \
    X(CHECK_DIVISOR, "check_divisor", "I:I",   OP_EFFECT) /* args[0], if not 0. Gone in kernels. */ \
    X(REPORT,        "report",        "*",     OP_EFFECT) /* A FAULT that goes on. Gone in kernels. */ \
    X(FAULTED,       "faulted",       ":b",    0) /* Whether this thread has. Gone in kernels. */ \
    X(PRINT,         "print",         "*",     OP_EFFECT) /* text: a C format, with %ld for an i64. */ \
    X(BLOCK,         "block",         "*",     OP_CONSTRUCT) \
    X(IF,            "if",            "*",     OP_CONSTRUCT) \
    X(LOOP,          "loop",          "*",     OP_CONSTRUCT) \
    X(FOR,           "for",           "*",     OP_CONSTRUCT) \
    X(KERNEL,        "kernel",        "iii:-", OP_CONSTRUCT | OP_EFFECT) /* Host: group counts; imm: groups_a_unit. */ \
    X(LAUNCH,        "launch",        "*",     OP_EFFECT) /* Host: an outlined kernel, number imm. */ \
    X(JUMP,          "jump",          "*",     OP_ENDS_BLOCK) \
    X(FAULT,         "fault",         "*",     OP_ENDS_BLOCK | OP_EFFECT) /* Gone in kernels. */ \
    X(RETURN,        "return",        ":-",    OP_ENDS_BLOCK | OP_EFFECT)
/* clang-format on */

#define AS_OP_ENUM(id, ...) OP_##id,
typedef enum { IR_OPS(AS_OP_ENUM) OP_COUNT } Op;

typedef struct OpInfo {
    const char *name, *signature;
    int flags;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

static inline bool op_is(Op op, int flags) {
    return (op_info[op].flags & flags) != 0;
}

/* Java's value of a pure op on scalars. `operand` is the first operand's type. Never traps. */
Bits op_fold(Op op, Type operand, Type result, const Bits *args);
/* A value as a load gives it back after a store to an array of `element`. */
Bits bits_narrowed(Type element, Bits value);
Bits bits_load(Type element, const void *address);
void bits_store(Type element, void *address, Bits value);
/* The value that leaves the other operand of ADD, MUL, MIN, MAX, AND, OR or XOR unchanged. */
Bits op_identity(Op op, Type type);
const char *type_name(Type type);
