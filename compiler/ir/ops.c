#include "compiler/ir/ops.h"

#include <math.h>
#include <string.h>

#define AS_OP_INFO(id, ...) [OP_##id] = {__VA_ARGS__},
const OpInfo op_info[OP_COUNT] = {IR_OPS(AS_OP_INFO)};

const char *type_name(Type type) {
    static const char *const names[TYPE_COUNT] = {"void", "bool", "i8",  "i16", "u16",
                                                  "i32",  "i64",  "f32", "f64"};
    return names[type];
}

Bits bits_narrowed(Type element, Bits value) {
    switch (element) {
    case TYPE_BOOL:
        return value & 1;
    case TYPE_I8:
        return (Bits)(int64_t)(int8_t)value;
    case TYPE_I16:
        return (Bits)(int64_t)(int16_t)value;
    case TYPE_U16:
        return (uint16_t)value;
    case TYPE_I32:
        return (Bits)(int64_t)(int32_t)value;
    case TYPE_F32:
        return (uint32_t)value;
    default:
        return value;
    }
}

/* Both assume a little-endian host. */
Bits bits_load(Type element, const void *address) {
    Bits value = 0;
    memcpy(&value, address, (size_t)type_size(element));
    return bits_narrowed(element, value);
}

void bits_store(Type element, void *address, Bits value) {
    memcpy(address, &value, (size_t)type_size(element));
}

static double real_of(Type type, Bits bits) {
    return type == TYPE_F32 ? bits_f32(bits) : bits_f64(bits);
}

static Bits bits_of(Type type, double value) {
    return type == TYPE_F32 ? f32_bits((float)value) : f64_bits(value);
}

Bits op_identity(Op op, Type type) {
    if (type_is_float(type))
        return bits_of(type, op == OP_ADD   ? -0.0
                             : op == OP_MUL ? 1.0
                             : op == OP_MIN ? INFINITY
                                            : -INFINITY);
    Bits largest = type == TYPE_I32 ? INT32_MAX : INT64_MAX;
    return op == OP_MUL   ? 1
           : op == OP_MIN ? largest
           : op == OP_MAX ? ~largest
           : op == OP_AND ? bits_narrowed(type, ~(Bits)0)
                          : 0;
}

static Bits half_bits(float value) {
    int sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (!(size < 65520.0F))
        return bits_narrowed(TYPE_I16, (Bits)(sign | (isnan(value) ? 0x7e00 : 0x7c00)));
    int exponent = size < 0x1p-14F ? -14 : ilogbf(size);
    /* A significand that rounds up to 2048 carries into the exponent, as it should. */
    int significand = (int)rintf(ldexpf(size, 10 - exponent));
    return bits_narrowed(TYPE_I16, (Bits)(sign | (((exponent + 14) << 10) + significand)));
}

static float half_value(Bits bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? ldexpf((float)fraction, -24)
                                 : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits & 0x8000 ? -size : size;
}

static Bits convert(Type from, Type to, Bits bits) {
    if (!type_is_float(from)) {
        /* A long goes straight to float: through double it would round twice. */
        return to == TYPE_F32   ? f32_bits((float)(int64_t)bits)
               : to == TYPE_F64 ? f64_bits((double)(int64_t)bits)
                                : bits_narrowed(to, bits);
    }
    double value = real_of(from, bits), limit = to == TYPE_I32 ? 0x1p31 : 0x1p63;
    if (type_is_float(to))
        return bits_of(to, value);
    return isnan(value)      ? 0
           : value >= limit  ? op_identity(OP_MIN, to)
           : value <= -limit ? op_identity(OP_MAX, to)
                             : (Bits)(int64_t)value;
}

static Bits fold_integer(Op op, Type type, Bits a, Bits b) {
    int64_t x = (int64_t)a, y = (int64_t)b;
    unsigned width = type == TYPE_I64 ? 64 : 32, count = (unsigned)b & (width - 1);
    Bits raw = type == TYPE_I64 ? a : (uint32_t)a;
    __extension__ typedef __int128 Wide;
    /* clang-format off */
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    /* MIN / -1 wraps in Java. In C it is undefined, and on x86 it kills the JVM. */
    case OP_DIV: return y == 0 ? 0 : y == -1 ? -a : (Bits)(x / y);
    case OP_REM: return y == 0 || y == -1 ? 0 : (Bits)(x % y);
    case OP_NEG: return -a;
    case OP_ABS: return x < 0 ? -a : a;
    case OP_MIN: return x < y ? a : b;
    case OP_MAX: return x > y ? a : b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_NOT: return !a;
    case OP_SHL: return a << count;
    case OP_SHR: return (Bits)(x >> count);
    case OP_USHR: return raw >> count;
    case OP_MUL_HIGH: return (Bits)((Wide)x * y >> width);
    case OP_BIT_COUNT: return (Bits)__builtin_popcountll(raw);
    case OP_LEADING_ZEROS: return raw ? (Bits)__builtin_clzll(raw) - (64 - width) : width;
    case OP_EQ: return x == y;
    case OP_NE: return x != y;
    case OP_LT: return x < y;
    case OP_LE: return x <= y;
    case OP_BELOW: return a < b;
    case OP_TO_BYTE: return bits_narrowed(TYPE_I8, a);
    case OP_TO_SHORT: return bits_narrowed(TYPE_I16, a);
    default: return f32_bits(half_value(a));
    }
    /* clang-format on */
}

/* Reduces first, so that whole and half turns come out exact. */
static double sin_of_half_turns(double x) {
    double reduced = remainder(x, 2);
    return sin(M_PI * (fabs(reduced) > 0.5 ? copysign(1, reduced) - reduced : reduced));
}

/* Floats go through double, which is wide enough that + - * / and sqrt still round right. */
static double fold_real(Op op, double x, double y) {
    static double (*const unary[OP_COUNT])(double) = {
        [OP_ABS] = fabs,  [OP_SQRT] = sqrt,   [OP_FLOOR] = floor, [OP_CEIL] = ceil,
        [OP_RINT] = rint, [OP_EXP] = exp,     [OP_EXPM1] = expm1, [OP_LOG] = log,
        [OP_LOG2] = log2, [OP_LOG10] = log10, [OP_LOG1P] = log1p, [OP_CBRT] = cbrt,
        [OP_SIN] = sin,   [OP_COS] = cos,     [OP_TAN] = tan,     [OP_ASIN] = asin,
        [OP_ACOS] = acos, [OP_ATAN] = atan,   [OP_SINH] = sinh,   [OP_COSH] = cosh,
        [OP_TANH] = tanh, [OP_ASINH] = asinh, [OP_ACOSH] = acosh, [OP_SINPI] = sin_of_half_turns,
        [OP_EXP2] = exp2};
    /* clang-format off */
    switch (op) {
    case OP_ADD: return x + y;
    case OP_SUB: return x - y;
    case OP_MUL: return x * y;
    case OP_DIV: return x / y;
    case OP_REM: return fmod(x, y);
    case OP_NEG: return -x;
    case OP_MIN: return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
    case OP_MAX: return isnan(x) || x > y || (x == y && !signbit(x)) ? x : y;
    case OP_REMAINDER: return remainder(x, y);
    case OP_COSPI: return sin_of_half_turns(0.5 - fabs(remainder(x, 2)));
    case OP_POW: return fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y);
    case OP_ATAN2: return atan2(x, y);
    case OP_HYPOT: return hypot(x, y);
    default: return unary[op](x);
    }
    /* clang-format on */
}

static Bits add_byte_products(const Bits *args) {
    Bits sum = args[2];
    for (int shift = 0; shift < 32; shift += 8)
        sum += bits_narrowed(TYPE_I8, args[0] >> shift) * bits_narrowed(TYPE_I8, args[1] >> shift);
    return bits_narrowed(TYPE_I32, sum);
}

Bits op_fold(Op op, Type operand, Type result, const Bits *args) {
    if (op == OP_DP4A)
        return add_byte_products(args);
    if (op == OP_SELECT)
        return args[0] ? args[1] : args[2];
    if (op == OP_CONVERT)
        return convert(operand, result, args[0]);
    if (op == OP_BITCAST)
        return bits_narrowed(result, args[0]);
    Bits second = op_info[op].signature[1] == ':' ? 0 : args[1];
    if (!type_is_float(operand))
        return bits_narrowed(result, fold_integer(op, operand, args[0], second));
    double x = real_of(operand, args[0]), y = real_of(operand, second);
    /* clang-format off */
    switch (op) {
    case OP_EQ: return x == y;
    case OP_NE: return x != y;
    case OP_LT: return x < y;
    case OP_LE: return x <= y;
    case OP_TO_HALF: return half_bits((float)x);
    case OP_FMA: return result == TYPE_F32 ? f32_bits(fmaf((float)x, (float)y, bits_f32(args[2])))
                                           : f64_bits(fma(x, y, bits_f64(args[2])));
    default: return bits_of(result, fold_real(op, x, y));
    }
    /* clang-format on */
}
