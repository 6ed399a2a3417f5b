/* An interpreter for the PTX that Gyre emits, and for what NVRTC makes of the tensor-core tests,
 * written from the ISA's text. It checks registers, addresses and branches with no GPU; it says
 * nothing of how a GPU reads the ISA. */
#pragma once

#include "base/name_table.h"
#include "compiler/ir/type.h"

/* clang-format off */
#define PTX_OPCODES(X) \
    X(mov) X(cvta) X(ld) X(st) X(atom) X(add) X(sub) X(mul) X(mad) X(div) X(rem) X(neg) X(abs) \
    X(min) X(max) X(and) X(or) X(xor) X(not) X(shl) X(shr) X(popc) X(clz) X(setp) X(selp) X(cvt) \
    X(fma) X(sqrt) X(rcp) X(ex2) X(shfl) X(bar) X(bra) X(ret) X(dp4a) X(mma) X(ldmatrix) X(cp)
#define PTX_MODIFIERS(X) \
    X(param) X(shared) X(local) X(v2) X(v4) X(cas) X(hi) X(wide) X(eq) X(ne) X(neu) X(lt) X(le) \
    X(gt) X(ge) X(ltu) X(num) X(nan) X(sat) \
    X(rmi) X(rpi) X(rni) X(rzi) X(trans) X(bf16) X(e4m3) X(e5m2) X(commit_group) X(wait_group)
/* clang-format on */

#define AS_OPCODE(name) PTX_##name,
#define AS_MODIFIER(name) WITH_##name,
typedef enum { PTX_OPCODES(AS_OPCODE) PTX_OPCODE_COUNT } PtxOpcode;
typedef enum { PTX_MODIFIERS(AS_MODIFIER) PTX_MODIFIER_COUNT } PtxModifier;

typedef struct PtxType {
    char kind; /* One of "sufb", or 'p' for a predicate. */
    int bits;
} PtxType;

/* A register's number, or with `is_constant` the value itself. A symbol is its address. */
typedef struct Operand {
    bool is_constant;
    Bits value;
} Operand;

enum { MAX_OPERANDS = 14, WARP = 32 };
enum { REGISTER_TID = 0, REGISTER_CTAID = 3, REGISTER_NTID = 6, FIRST_REGISTER = 9 };

typedef struct PtxInst {
    PtxOpcode opcode;
    unsigned modifiers;
    PtxType type, source_type; /* They differ only in `cvt`. */
    Operand *guard;
    bool is_guard_negated, starts_with_vector;
    Operand *operands[MAX_OPERANDS]; /* With those between braces one by one. */
    int operand_count;
    int64_t offset; /* Of the address. */
} PtxInst;

typedef struct PtxKernel {
    LIST(PtxInst) code;
    int register_count;
    int group_size[3]; /* 0 where any will do. */
    size_t param_bytes, shared_bytes, local_bytes;
} PtxKernel;

static inline bool ptx_has(const PtxInst *inst, PtxModifier modifier) {
    return inst->modifiers >> modifier & 1;
}

/* Adds each kernel to the table, by its name. The text has passed ptxas. */
void ptx_parse(const char *text, NameTable *kernels);
/* What an instruction that touches no memory computes. */
Bits ptx_compute(const PtxInst *inst, Bits a, Bits b, Bits c);
/* Given each lane's registers A, B and C of an `mma`, replaces the last four by D. */
void ptx_multiply(const PtxInst *inst, Bits registers[WARP][10]);
void ptx_run(const PtxKernel *kernel, const unsigned *groups, const int *size, const char *params);
/* Ends the process. */
PRINTF_LIKE(1, 2) _Noreturn void ptx_fail(const char *format, ...);
