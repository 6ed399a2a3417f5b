/* The instructions for each pure op. legalise.c has dealt with Java's special cases, and writes out
 * the ops that have none here.
 *
 * $d is the result and $0 to $2 are the operands; a template without $d is followed by all of them.
 * $T and $R are the types of the operands and of the result. In PTX, $B is $T as raw bits and $U as
 * unsigned. In SPIR-V, $V is a variable for halves, $H its type and $A the access to it. */
#include "compiler/assembly/writer.h"

typedef struct Instruction {
    Op op;
    int first_architecture;         /* Of the PTX. */
    const char *operands, *results; /* Among "bifld"; NULL for all. */
    const char *ptx, *spirv;
} Instruction;

/* clang-format off */
#define ROW(op, operands, ptx, spirv) {OP_##op, 0, operands, NULL, ptx, spirv}
#define CAST(from, to, ptx, spirv)    {OP_CONVERT, 0, from, to, ptx, spirv}
#define STD(name)                     "OpExtInst $R %std " name
#define LIBRARY(op, name)             ROW(op, "fd", NULL, STD(name))
#define SHIFT(op, ptx, spirv) \
    ROW(op, "i", ptx, spirv " $R"), ROW(op, "l", ptx, "$d_n = OpUConvert $R $1\n$d = " spirv " $R $0 $d_n")
#define COUNT(op, ptx, spirv) \
    ROW(op, "i", ptx, "$d = " spirv " $0"), ROW(op, "l", ptx, "$d_n = " spirv " $0\n$d = OpUConvert $R $d_n")

/* ptxas fuses no multiplication or addition that names its rounding. */
static const Instruction instructions[] = {
    ROW(ADD,       "il", "add.$T",          "OpIAdd $R"),
    ROW(ADD,       "fd", "add.rn.$T",       "OpFAdd $R"),
    ROW(SUB,       "il", "sub.$T",          "OpISub $R"),
    ROW(SUB,       "fd", "sub.rn.$T",       "OpFSub $R"),
    ROW(MUL,       "il", "mul.lo.$T",       "OpIMul $R"),
    ROW(MUL,       "fd", "mul.rn.$T",       "OpFMul $R"),
    ROW(DIV,       "il", "div.$T",          "OpSDiv $R"),
    ROW(DIV,       "fd", "div.rn.$T",       "OpFDiv $R"),
    ROW(REM,       "il", "rem.$T",          "OpSRem $R"),
    ROW(NEG,       "il", "neg.$T",          "OpSNegate $R"),
    ROW(NEG,       "fd", "neg.$T",          "OpFNegate $R"),
    ROW(ABS,       "fd", "abs.$T",          STD("fabs")),
    ROW(MIN,       "il", "min.$T",          NULL),
    ROW(MAX,       "il", "max.$T",          NULL),
    {OP_MIN, 80, "f", NULL, "min.NaN.f32",  NULL},
    {OP_MAX, 80, "f", NULL, "max.NaN.f32",  NULL},
    ROW(AND,       "b",  "and.pred",        "OpLogicalAnd $R"),
    ROW(AND,       "il", "and.$B",          "OpBitwiseAnd $R"),
    ROW(OR,        "b",  "or.pred",         "OpLogicalOr $R"),
    ROW(OR,        "il", "or.$B",           "OpBitwiseOr $R"),
    ROW(XOR,       "b",  "xor.pred",        "OpLogicalNotEqual $R"),
    ROW(XOR,       "il", "xor.$B",          "OpBitwiseXor $R"),
    ROW(NOT,       "b",  "not.pred",        "OpLogicalNot $R"),
    SHIFT(SHL,           "shl.$B",          "OpShiftLeftLogical"),
    SHIFT(SHR,           "shr.$T",          "OpShiftRightArithmetic"),
    SHIFT(USHR,          "shr.$U",          "OpShiftRightLogical"),
    ROW(MUL_HIGH,  "il", "mul.hi.$T",       STD("s_mul_hi")),
    ROW(DP4A,      "i",  "dp4a.s32.s32",    NULL),
    COUNT(BIT_COUNT,     "popc.$B $d, $0",  "OpBitCount $T"),
    COUNT(LEADING_ZEROS, "clz.$B $d, $0",   "OpExtInst $T %std clz"),
    ROW(EQ,        "il", "setp.eq.$T",      "OpIEqual $R"),
    ROW(EQ,        "fd", "setp.eq.$T",      "OpFOrdEqual $R"),
    ROW(NE,        "il", "setp.ne.$T",      "OpINotEqual $R"),
    ROW(NE,        "fd", "setp.neu.$T",     "OpFUnordNotEqual $R"),
    ROW(LT,        "il", "setp.lt.$T",      "OpSLessThan $R"),
    ROW(LT,        "fd", "setp.lt.$T",      "OpFOrdLessThan $R"),
    ROW(LE,        "il", "setp.le.$T",      "OpSLessThanEqual $R"),
    ROW(LE,        "fd", "setp.le.$T",      "OpFOrdLessThanEqual $R"),
    ROW(BELOW,     "il", "setp.lt.$U",      "OpULessThan $R"),
    ROW(SELECT,    "b",  "mov.pred $d, $2\n@$0 mov.pred $d, $1", "OpSelect $R"),
    ROW(SELECT,    NULL, "selp.$T $d, $1, $2, $0",               "OpSelect $R"),
    CAST("i",  "l",      "cvt.s64.s32",     "OpSConvert $R"),
    CAST("l",  "i",      "cvt.u32.u64",     "OpUConvert $R"),
    CAST("il", "fd",     "cvt.rn.$R.$T",    "OpConvertSToF $R"),
    CAST("fd", "il",     "cvt.rzi.$R.$T",   "OpConvertFToS $R"),
    CAST("f",  "d",      "cvt.f64.f32",     "OpFConvert $R"),
    CAST("d",  "f",      "cvt.rn.f32.f64",  "OpFConvert $R"),
    ROW(BITCAST,   NULL, "mov.$B",          "OpBitcast $R"),
    ROW(TO_BYTE,   "i",  "cvt.s32.s8",      NULL),
    ROW(TO_SHORT,  "i",  "cvt.s32.s16",     NULL),
    ROW(TO_HALF,   "f",  "cvt.rn.f16.f32 %half, $0\ncvt.s32.s16 $d, %half",
                         "$d_s = OpExtInst %void %std $A\n$d_h = OpLoad $H $V\n$d = OpSConvert $R $d_h"),
    ROW(FROM_HALF, "i",  "cvt.u16.u32 %half, $0\ncvt.f32.f16 $d, %half",
                         "$d_h = OpUConvert $H $0\nOpStore $V $d_h\n$d = OpExtInst $R %std $A"),
    ROW(FMA,       "fd", "fma.rn.$T",       STD("fma")),
    ROW(SQRT,      "fd", "sqrt.rn.$T",      STD("sqrt")),
    ROW(FLOOR,     "fd", "cvt.rmi.$T.$T",   STD("floor")),
    ROW(CEIL,      "fd", "cvt.rpi.$T.$T",   STD("ceil")),
    ROW(RINT,      "fd", "cvt.rni.$T.$T",   STD("rint")),
    ROW(EXP2,      "f",  "ex2.approx.ftz.f32", STD("exp2")),
    LIBRARY(REM, "fmod"),    LIBRARY(REMAINDER, "remainder"),
    LIBRARY(EXP, "exp"),     LIBRARY(EXPM1, "expm1"), LIBRARY(LOG, "log"),     LIBRARY(LOG2, "log2"),
    LIBRARY(LOG10, "log10"), LIBRARY(LOG1P, "log1p"), LIBRARY(CBRT, "cbrt"),   LIBRARY(SIN, "sin"),
    LIBRARY(COS, "cos"),     LIBRARY(TAN, "tan"),     LIBRARY(SINPI, "sinpi"), LIBRARY(COSPI, "cospi"),
    LIBRARY(ASIN, "asin"),   LIBRARY(ACOS, "acos"),   LIBRARY(ATAN, "atan"),   LIBRARY(SINH, "sinh"),
    LIBRARY(COSH, "cosh"),   LIBRARY(TANH, "tanh"),   LIBRARY(ASINH, "asinh"), LIBRARY(ACOSH, "acosh"),
    LIBRARY(POW, "pow"),     LIBRARY(ATAN2, "atan2"), LIBRARY(HYPOT, "hypot"),
    {0},
};

static const Instruction relaxed[] = {
    ROW(DIV,  "f", "div.full.f32",    NULL),
    ROW(SQRT, "f", "sqrt.approx.f32", NULL),
    {0},
};
/* clang-format on */

static bool is_among(const char *letters, Type type) {
    return !letters || strchr(letters, "?b???ilfd"[type]);
}

static const char *find(const Instruction *row, const Target *target, const Inst *inst) {
    for (; row->ptx || row->spirv; row++)
        if (row->op == inst->op && is_among(row->operands, deciding_type(inst)) &&
            is_among(row->results, inst->type))
            return target->dialect == DIALECT_SPIRV                      ? row->spirv
                   : target->ptx_architecture >= row->first_architecture ? row->ptx
                                                                         : NULL;
    return NULL;
}

const char *instruction_for(const Compilation *c, const Inst *inst) {
    const char *found = c->request->options.relaxed_math ? find(relaxed, c->target, inst) : NULL;
    return found ? found : find(instructions, c->target, inst);
}

Type deciding_type(const Inst *inst) {
    return inst->args[inst->op == OP_SELECT]->type;
}

StringList fill_template(Arena *arena, const char *text, const Inst *inst, Placeholder placeholder,
                         void *writer) {
    Text filled = {.arena = arena};
    for (; *text; text++)
        if (*text == '$')
            text_puts(&filled, placeholder(writer, inst, *++text));
        else
            text_putc(&filled, *text);
    StringList lines = {0};
    split(arena, text_string(&filled), "\n", &lines);
    return lines;
}
