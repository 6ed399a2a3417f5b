/* PTX's arithmetic, which is not Java's where the two differ. */
#include "compiler/ir/ops.h"
#include "tests/backends/cuda/ptx.h"

#include <float.h>
#include <math.h>

__extension__ typedef __int128 Wide;

static Wide integer_of(PtxType type, Bits bits) {
    int spare = 64 - type.bits;
    return type.kind == 's' ? (Wide)((int64_t)(bits << spare) >> spare)
                            : (Wide)(bits << spare >> spare);
}

static double real_of(PtxType type, Bits bits) {
    return type.bits == 64   ? bits_f64(bits)
           : type.bits == 32 ? bits_f32(bits)
                             : bits_f32(op_fold(OP_FROM_HALF, TYPE_I32, TYPE_F32, &bits));
}

static Bits bits_of(PtxType type, double value) {
    Bits single = f32_bits((float)value);
    return type.bits == 64   ? f64_bits(value)
           : type.bits == 32 ? single
                             : op_fold(OP_TO_HALF, TYPE_F32, TYPE_I32, &single);
}

static Bits compare(const PtxInst *inst, bool is_less, bool is_equal, bool is_greater) {
    const bool answers[PTX_MODIFIER_COUNT] = {
        [WITH_eq] = is_equal,
        [WITH_ne] = is_less || is_greater,
        [WITH_neu] = !is_equal,
        [WITH_lt] = is_less,
        [WITH_le] = is_less || is_equal,
        [WITH_gt] = is_greater,
        [WITH_ge] = is_greater || is_equal,
        [WITH_ltu] = !is_greater && !is_equal,
        [WITH_num] = is_less || is_equal || is_greater,
        [WITH_nan] = !is_less && !is_equal && !is_greater,
    };
    if (inst->modifiers == 0)
        ptx_fail("a comparison is unknown");
    return answers[__builtin_ctz(inst->modifiers)];
}

static Bits convert(const PtxInst *inst, Bits bits) {
    PtxType to = inst->type, from = inst->source_type;
    if (from.kind != 'f') {
        int64_t value = (int64_t)integer_of(from, bits);
        return to.kind != 'f'  ? (Bits)value
               : to.bits == 32 ? f32_bits((float)value)
                               : f64_bits((double)value);
    }
    double value = real_of(from, bits), limit = ldexp(1, to.bits - 1);
    value = ptx_has(inst, WITH_rmi)   ? floor(value)
            : ptx_has(inst, WITH_rpi) ? ceil(value)
            : ptx_has(inst, WITH_rni) ? rint(value)
            : ptx_has(inst, WITH_rzi) ? trunc(value)
                                      : value;
    Bits lowest = (Bits)1 << (to.bits - 1);
    if (to.kind == 'f')
        return bits_of(to, ptx_has(inst, WITH_sat) ? fmin(fmax(value, 0), 1) : value);
    if (isnan(value))
        return from.bits == 64 || to.bits == 64 ? lowest : 0;
    return value >= limit ? lowest - 1 : value <= -limit ? lowest : (Bits)(int64_t)value;
}

static double compute_real(const PtxInst *inst, double x, double y, double z) {
    /* clang-format off */
    switch (inst->opcode) {
    case PTX_add:  return x + y;
    case PTX_sub:  return x - y;
    case PTX_mul:  return x * y;
    case PTX_div:  return x / y;
    case PTX_rcp:  return 1 / x;
    case PTX_neg:  return -x;
    case PTX_abs:  return fabs(x);
    case PTX_sqrt: return sqrt(x);
    case PTX_ex2:  return exp2(x) < FLT_MIN ? 0 : exp2(x);
    case PTX_min:  return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
    case PTX_max:  return isnan(x) || x > y || (x == y && signbit(y)) ? x : y;
    case PTX_fma:  return inst->type.bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    default:       ptx_fail("an instruction on floats is unknown");
    }
    /* clang-format on */
}

static Wide compute_integer(const PtxInst *inst, Wide x, Wide y, Wide z, uint32_t count) {
    int bits = inst->type.bits;
    if ((inst->opcode == PTX_div || inst->opcode == PTX_rem) &&
        (y == 0 || x / y == (Wide)1 << (bits - 1)))
        ptx_fail("a division's result is unspecified");
    /* clang-format off */
    switch (inst->opcode) {
    case PTX_add:  return x + y;
    case PTX_sub:  return x - y;
    case PTX_mul:  return ptx_has(inst, WITH_hi) ? x * y >> bits : x * y;
    case PTX_mad:  return x * y + z;
    case PTX_div:  return x / y;
    case PTX_rem:  return x % y;
    case PTX_neg:  return -x;
    case PTX_abs:  return x < 0 ? -x : x;
    case PTX_min:  return MIN(x, y);
    case PTX_max:  return MAX(x, y);
    case PTX_and:  return x & y;
    case PTX_or:   return x | y;
    case PTX_xor:  return x ^ y;
    case PTX_not:  return ~x;
    case PTX_shl:  return count >= 64 ? 0 : (Wide)((Bits)x << count);
    case PTX_shr:  return x >> MIN(count, 64);
    case PTX_popc: return __builtin_popcountll((Bits)x);
    case PTX_clz:  return x ? __builtin_clzll((Bits)x) - (64 - bits) : bits;
    case PTX_setp: return compare(inst, x < y, x == y, y < x);
    default:       ptx_fail("an instruction is unknown");
    }
    /* clang-format on */
}

Bits ptx_compute(const PtxInst *inst, Bits a, Bits b, Bits c) {
    PtxType type = inst->type;
    if (inst->opcode == PTX_selp)
        return c & 1 ? a : b;
    if (inst->opcode == PTX_dp4a) {
        for (int shift = 0; shift < 32; shift += 8)
            c += (Bits)(integer_of((PtxType){'s', 8}, a >> shift) *
                        integer_of((PtxType){'s', 8}, b >> shift));
        return c;
    }
    if (inst->opcode == PTX_cvt)
        return convert(inst, a);
    if (type.kind != 'f')
        return (Bits)compute_integer(inst, integer_of(type, a), integer_of(type, b),
                                     integer_of(type, c), (uint32_t)b);
    double x = real_of(type, a), y = real_of(type, b);
    return inst->opcode == PTX_setp ? compare(inst, x < y, x == y, y < x)
                                    : bits_of(type, compute_real(inst, x, y, real_of(type, c)));
}

static double small_float(unsigned bits, int exponent_bits, int fraction_bits) {
    int top = (1 << exponent_bits) - 1, ones = (1 << fraction_bits) - 1;
    int exponent = (int)(bits >> fraction_bits) & top, fraction = (int)bits & ones;
    double size =
        ldexp(fraction + (exponent ? ones + 1 : 0), MAX(exponent, 1) - top / 2 - fraction_bits);
    /* E4M3 gives up its infinities, and all but one NaN, for more numbers. */
    if (exponent == top && (exponent_bits != 4 || fraction == ones))
        size = fraction ? NAN : INFINITY;
    return bits >> (exponent_bits + fraction_bits) & 1 ? -size : size;
}

static double operand_of(const PtxInst *inst, Bits bits) {
    return inst->type.kind == 's'     ? (double)integer_of((PtxType){'s', 8}, bits)
           : ptx_has(inst, WITH_e4m3) ? small_float((unsigned)bits, 4, 3)
           : ptx_has(inst, WITH_e5m2) ? small_float((unsigned)bits, 5, 2)
           : ptx_has(inst, WITH_bf16) ? small_float((unsigned)bits, 8, 7)
                                      : small_float((unsigned)bits, 5, 10);
}

void ptx_multiply(const PtxInst *inst, Bits registers[WARP][10]) {
    bool is_integer = inst->type.kind == 's';
    int packed = is_integer || ptx_has(inst, WITH_e4m3) || ptx_has(inst, WITH_e5m2) ? 4 : 2;
    double a[16][32], b[32][8];
    for (int lane = 0; lane < WARP; lane++) {
        for (int i = 0; i < 4 * packed; i++) {
            int word = i / packed, k = lane % 4 * packed + i % packed,
                shift = i % packed * 32 / packed;
            a[lane / 4 + word % 2 * 8][k + word / 2 * 4 * packed] =
                operand_of(inst, registers[lane][word] >> shift);
            if (word < 2)
                b[k + word * 4 * packed][lane / 4] =
                    operand_of(inst, registers[lane][4 + word] >> shift);
        }
    }
    for (int lane = 0; lane < WARP; lane++) {
        for (int i = 0; i < 4; i++) {
            Bits *c = &registers[lane][6 + i];
            double sum = 0;
            for (int k = 0; k < 8 * packed; k++)
                sum += a[lane / 4 + i / 2 * 8][k] * b[k][lane % 4 * 2 + i % 2];
            *c = is_integer ? *c + (Bits)(int64_t)sum : f32_bits((float)(bits_f32(*c) + sum));
        }
    }
}
