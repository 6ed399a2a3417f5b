/* Rounding keeps order. So an operation that is monotonic in each operand between -1, 0 and 1 takes
 * its extremes at those points or at the ends, and `op_fold` gives them exactly. */
#include "dyntest/bounds/spread.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MAX_POINTS = 8,
    /* The C library, which gives the centre, is this far off in a double. A float is rounded from
     * that double. */
    LIBRARY_ULPS = 2,
};

/* clang-format off */
static const int documented_ulps[OP_COUNT] = {
    [OP_EXP] = 4, [OP_EXPM1] = 4, [OP_LOG] = 4, [OP_LOG2] = 4, [OP_LOG10] = 4, [OP_LOG1P] = 4,
    [OP_CBRT] = 4,
    [OP_SIN] = 5, [OP_COS] = 5, [OP_SINPI] = 5, [OP_COSPI] = 5, [OP_ASIN] = 5, [OP_ACOS] = 5,
    [OP_ASINH] = 5, [OP_ACOSH] = 5, [OP_HYPOT] = 5,
    [OP_TAN] = 8, [OP_ATAN] = 8, [OP_ATAN2] = 8, [OP_SINH] = 8, [OP_COSH] = 8, [OP_TANH] = 8,
    [OP_POW] = 17};
/* clang-format on */

typedef struct Points {
    int count;
    Bits items[MAX_POINTS];
    bool is_complete; /* They are all the values. */
} Points;

static Bits real_bits(Type type, double value) {
    return type == TYPE_F32 ? f32_bits((float)value) : f64_bits(value);
}

static bool is_nan(Type type, Bits bits) {
    return type_is_float(type) && isnan(real_number(type, bits));
}

/* Orders the values of any type, and counts the floats between two. */
static int64_t rank(Type type, Bits bits) {
    int64_t word = type == TYPE_F32 ? (int32_t)bits : (int64_t)bits;
    return !type_is_float(type) || word >= 0 ? word
                                             : word ^ (type == TYPE_F32 ? INT32_MAX : INT64_MAX);
}

static Spread between(Type type, double low, double high) {
    return (Spread){.low = real_bits(type, low), .high = real_bits(type, high)};
}

static Spread with_ends(Type type, Spread spread) {
    if (!spread.is_any)
        return spread;
    if (type_is_float(type))
        return (Spread){real_bits(type, -INFINITY), real_bits(type, INFINITY), .may_be_nan = true};
    int64_t most = type == TYPE_I64 ? INT64_MAX : type == TYPE_BOOL ? 1 : INT32_MAX;
    return (Spread){.low = type == TYPE_BOOL ? 0 : (Bits)(-most - 1), .high = (Bits)most};
}

Spread spread_join(Type type, Spread a, Spread b) {
    if (a.is_any || b.is_any)
        return SPREAD_ANY;
    if (is_nan(type, a.low) || is_nan(type, b.low)) {
        Spread numbers = is_nan(type, a.low) ? b : a;
        numbers.may_be_nan = !is_nan(type, numbers.low);
        return numbers;
    }
    return (Spread){rank(type, a.low) < rank(type, b.low) ? a.low : b.low,
                    rank(type, a.high) > rank(type, b.high) ? a.high : b.high,
                    .may_be_nan = a.may_be_nan || b.may_be_nan};
}

bool spread_holds(Type type, Spread spread, Bits bits) {
    if (spread.is_any)
        return true;
    if (is_nan(type, bits))
        return spread.may_be_nan || is_nan(type, spread.low);
    return rank(type, spread.low) <= rank(type, bits) &&
           rank(type, bits) <= rank(type, spread.high);
}

static Points points_of(Type type, Spread spread) {
    static const double turns[] = {-1, -0.0, 0, 1};
    Points points = {.count = 1, .items = {spread.low}, .is_complete = true};
    if (spread.may_be_nan)
        points.items[points.count++] = real_bits(type, NAN);
    if (spread.low == spread.high)
        return points;
    if (!type_is_float(type) && spread.high - spread.low < MAX_POINTS) {
        for (Bits value = spread.low; value != spread.high;)
            points.items[points.count++] = ++value;
        return points;
    }
    points.is_complete = false;
    points.items[points.count++] = spread.high;
    int64_t low = rank(type, spread.low), high = rank(type, spread.high);
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        Bits turn = type_is_float(type) ? real_bits(type, turns[i]) : (Bits)(int64_t)turns[i];
        if (low < rank(type, turn) && rank(type, turn) < high)
            points.items[points.count++] = turn;
    }
    return points;
}

static Spread at_points(Op op, Type operand, Type result, const Points *points) {
    Spread all = SPREAD_ANY;
    for (int x = 0; x < points[0].count; x++) {
        for (int y = 0; y < points[1].count; y++) {
            for (int z = 0; z < points[2].count; z++) {
                Bits args[] = {points[0].items[x], points[1].items[y], points[2].items[z]};
                Spread one = spread_of(op_fold(op, operand, result, args));
                all = all.is_any ? one : spread_join(result, all, one);
            }
        }
    }
    return all;
}

double spread_size(Type type, Spread spread) {
    if (type_is_float(type))
        return fmax(fabs(real_number(type, spread.low)), fabs(real_number(type, spread.high)));
    return fmax(fabs((double)(int64_t)spread.low), fabs((double)(int64_t)spread.high));
}

static bool is_monotonic_on_integers(Op op, Type operand, Type result, const Spread *args) {
    double limit = operand == TYPE_I32 ? 0x1p31 : 0x1p62;
    double x = spread_size(operand, args[0]), y = spread_size(operand, args[1]);
    /* clang-format off */
    switch (op) {
    case OP_MIN: case OP_MAX: case OP_LT: case OP_LE: case OP_BELOW: return true;
    case OP_ADD: case OP_SUB: return x + y < limit;
    case OP_MUL: return x * y < limit;
    case OP_NEG: case OP_ABS: case OP_DIV: return x < limit;
    case OP_SHR: case OP_USHR: return spread_is_exact(args[1]);
    case OP_SHL: return spread_is_exact(args[1]) && y < 64 && (int64_t)args[1].low >= 0 &&
                        ldexp(x, (int)y) < limit;
    case OP_CONVERT: return result != TYPE_I32 || x < 0x1p31;
    /* Bits of one sign that stop short of the NaNs. */
    case OP_FROM_HALF: return x <= 0x8000 && (args[0].low ^ args[0].high) >> 15 == 0 &&
                              (args[0].high & 0x7fff) <= 0x7c00;
    default: return false;
    }
    /* clang-format on */
}

static bool is_monotonic_on_reals(Op op, Type type, const Spread *args) {
    double low = real_number(type, args[0].low), high = real_number(type, args[0].high);
    double other = real_number(type, args[1].low);
    /* clang-format off */
    switch (op) {
    case OP_POW: return !signbit(low) || (isfinite(low) && spread_is_exact(args[1]));
    case OP_BITCAST: case OP_TO_HALF: return !args[0].may_be_nan;
    case OP_REM: return spread_is_exact(args[1]) && high - low < fabs(other) / 2 &&
                        fmod(low, other) < fmod(high, other);
    case OP_TAN: return high - low < 1 && cos(low) * cos(high) > 0;
    case OP_REMAINDER: return false;
    default: return true;
    }
    /* clang-format on */
}

static bool is_wave(Op op) {
    return op == OP_SIN || op == OP_COS || op == OP_SINPI || op == OP_COSPI;
}

/* Adds the crest or the trough that lies between the ends. */
static Spread with_peaks(Op op, Type type, Spread angle, Spread ends) {
    static const Op slopes[OP_COUNT] = {
        [OP_SIN] = OP_COS, [OP_COS] = OP_SIN, [OP_SINPI] = OP_COSPI, [OP_COSPI] = OP_SINPI};
    double low = real_number(type, angle.low), high = real_number(type, angle.high);
    if (!(high - low < 0.5))
        return spread_join(type, ends, between(type, -1, 1));
    double first = bits_f64(op_fold(slopes[op], TYPE_F64, TYPE_F64, (Bits[3]){f64_bits(low)}));
    double last = bits_f64(op_fold(slopes[op], TYPE_F64, TYPE_F64, (Bits[3]){f64_bits(high)}));
    double peak = copysign(1, real_number(type, ends.low) + real_number(type, ends.high));
    return signbit(first) == signbit(last) ? ends
                                           : spread_join(type, ends, between(type, peak, peak));
}

/* An end keeps its sign, and an infinity stays one. */
static Bits moved(Type type, Bits end, int ulps) {
    double value = real_number(type, end);
    if (!isfinite(value))
        return end;
    double power = bits_f64(f64_bits(value) & f64_bits(INFINITY));
    double ulp = type == TYPE_F32 ? fmax(power * FLT_EPSILON, FLT_TRUE_MIN)
                                  : fmax(power * DBL_EPSILON, DBL_TRUE_MIN);
    double result = value + ulps * ulp;
    return real_bits(type, signbit(result) == signbit(value) ? result : copysign(0, value));
}

static Spread give_or_take(Type type, Spread spread, int ulps) {
    spread.low = moved(type, spread.low, -ulps);
    spread.high = moved(type, spread.high, ulps);
    return spread;
}

static Spread equality(Op op, Type type, const Spread *args) {
    Spread below = spread_fold(OP_LE, type, TYPE_BOOL, args);
    Spread above = spread_fold(OP_LE, type, TYPE_BOOL, (Spread[3]){args[1], args[0]});
    Bits must = below.low & above.low, may = below.high & above.high;
    return op == OP_EQ ? (Spread){.low = must, .high = may} : (Spread){.low = !may, .high = !must};
}

Spread spread_fold(Op op, Type operand, Type result, const Spread *given) {
    if (op == OP_SELECT)
        return spread_is_exact(given[0]) ? given[given[0].low ? 1 : 2]
                                         : spread_join(result, given[1], given[2]);
    int count = (int)strcspn(op_info[op].signature, ":");
    bool is_exact = true;
    for (int i = 0; i < count; i++)
        is_exact &= spread_is_exact(given[i]);
    if (is_exact && !op_is(op, OP_APPROXIMATE))
        return spread_of(
            op_fold(op, operand, result, (Bits[]){given[0].low, given[1].low, given[2].low}));
    if (op == OP_EQ || op == OP_NE)
        return equality(op, operand, given);
    if (op == OP_TO_BYTE || op == OP_TO_SHORT)
        return spread_narrowed(op == OP_TO_BYTE ? TYPE_I8 : TYPE_I16, given[0]);
    Spread args[3] = {0};
    Points points[3];
    bool is_complete = true;
    for (int i = 0; i < 3; i++) {
        if (i < count)
            args[i] =
                with_ends(i == 1 && op_info[op].signature[1] == 'i' ? TYPE_I32 : operand, given[i]);
        points[i] = points_of(operand, args[i]);
        is_complete &= points[i].is_complete;
    }
    if (!is_complete &&
        !(type_is_float(operand) ? is_monotonic_on_reals(op, operand, args)
                                 : is_monotonic_on_integers(op, operand, result, args)))
        return SPREAD_ANY;
    Spread all = at_points(op, operand, result, points);
    if (!is_complete && is_wave(op))
        all = with_peaks(op, operand, args[0], all);
    /* The JVM multiplies by pi first, and so rounds the angle. */
    if (op == OP_SINPI || op == OP_COSPI)
        all = spread_widened(result, all, fmin(spread_size(operand, args[0]) * 4 * DBL_EPSILON, 2));
    if (!op_is(op, OP_APPROXIMATE))
        return all;
    return give_or_take(result, all, documented_ulps[op] + (result == TYPE_F64 ? LIBRARY_ULPS : 0));
}

Spread spread_narrowed(Type element, Spread spread) {
    if (element == type_widened(element) || spread.is_any)
        return spread;
    Spread narrowed = {.low = bits_narrowed(element, spread.low),
                       .high = bits_narrowed(element, spread.high)};
    return narrowed.high - narrowed.low == spread.high - spread.low ? narrowed : SPREAD_ANY;
}

Spread spread_widened(Type type, Spread spread, double margin) {
    Spread wider = between(type, real_number(type, spread.low) - margin,
                           real_number(type, spread.high) + margin);
    return spread_join(type, spread, give_or_take(type, wider, 1));
}
