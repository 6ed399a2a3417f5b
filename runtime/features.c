#include "runtime/features.h"

#include "compiler/ir/ir.h"
#include "runtime/log_json.h"

static void count_access(int *counts, const Inst *inst) {
    int *pair = &counts[inst->array->space == SPACE_GLOBAL  ? FEATURE_GLOBAL_LOADS
                        : inst->array->space == SPACE_LOCAL ? FEATURE_LOCAL_LOADS
                                                            : FEATURE_PRIVATE_LOADS];
    pair[0] += !ir_only_writes(inst);
    pair[1] += !ir_only_reads(inst);
}

static Feature feature_of_pure(const Inst *inst) {
    bool is_float = type_is_float(inst->args[0]->type);
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM:
    case OP_NEG:
        return FEATURE_ARITHMETIC;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
    case OP_SHL:
    case OP_SHR:
    case OP_USHR:
        return FEATURE_LOGIC;
    case OP_EQ:
    case OP_NE:
    case OP_LT:
    case OP_LE:
    case OP_BELOW:
        return is_float ? FEATURE_FLOAT_COMPARISONS : FEATURE_INTEGER_COMPARISONS;
    case OP_SELECT:
        return FEATURE_IFS;
    case OP_CONVERT:
    case OP_BITCAST:
    case OP_TO_BYTE:
    case OP_TO_SHORT:
    case OP_TO_HALF:
    case OP_FROM_HALF:
        return FEATURE_CASTS;
    default:
        return is_float ? FEATURE_FLOAT_FUNCTIONS : FEATURE_INTEGER_FUNCTIONS;
    }
}

void features_inspect(Features *features, const char *pass, const Function *function) {
    int *counts = features->counts;
    if (!equals(pass, "parallel"))
        return;
    FOR_EACH_NESTED (inst, function->body) {
        if (op_is(inst->op, OP_MEMORY))
            count_access(counts, inst);
        else if (op_is(inst->op, OP_PURE))
            counts[feature_of_pure(inst)]++;
        counts[FEATURE_LOOPS] += ir_is_loop(inst);
        counts[FEATURE_PARALLEL_LOOPS] += ir_is_parallel_loop(inst);
        counts[FEATURE_IFS] += inst->op == OP_IF;
        counts[FEATURE_VECTOR_OPERATIONS] += inst->lanes > 1;
    }
}

void features_log(Text *out, const Features *features, const Program *program,
                  const Device *device) {
    /* clang-format off */
    static const char *const keys[FEATURE_COUNT] = {
        "Global Memory Loads",   "Global Memory Stores",
        "Constant Memory Loads", "Constant Memory Stores",
        "Local Memory Loads",    "Local Memory Stores",
        "Private Memory Loads",  "Private Memory Stores",
        "Total Loops",           "Parallel Loops",             "If Statements",
        "Integer Comparison",    "Float Comparison",
        "Switch Statements",     "Switch Cases",
        "Vector Operations",     "Integer & Float Operations", "Boolean Operations",
        "Cast Operations",       "Float Math Functions",       "Integer Math Functions"};
    /* clang-format on */
    JsonLog log = log_begin(out, program->task ? program->task->name : program->name);
    log_device(&log, device);
    for (int i = 0; i < FEATURE_COUNT; i++)
        log_number(&log, keys[i], features->counts[i]);
    log_end(&log);
}
