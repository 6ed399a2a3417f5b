#include "compiler/emit/printer.h"

/* clang-format off */
/* Java's min and max spread NaN and put -0.0 below 0.0. */
#define EXTREMUM(name, sign, join, bits, back) \
    "$D $T java_" name "_$T($T a, $T b) {\n" \
    "    return a != a ? a : a == b ? " back "(" bits "(a) " join " " bits "(b)) : a " sign " b ? a : b;\n}\n"
#define EXTREMA(types, bits, back) \
    {OP_MIN, false, types, "java_min_$T(@0, @1)", EXTREMUM("min", "<", "|", bits, back)}, \
    {OP_MAX, false, types, "java_max_$T(@0, @1)", EXTREMUM("max", ">", "&", bits, back)}
#define PLAIN(op, types, text) {OP_##op, false, types, text, NULL}
#define FUNCTION(op, name) PLAIN(op, NULL, name "$f(@0)")
#define FLOAT_ATOMIC(types, word, swap) \
    {OP_ATOMIC_ADD, false, types, "atomic_add_$R$S(&@a, @1)", \
     "$R atomic_add_$R$S(volatile $S $R *p, $R x) {\n" \
     "    for (" word " old = as_" word "(*p), seen;; old = seen) {\n" \
     "        $R before = as_$R(old);\n" \
     "        seen = " swap "((volatile $S " word " *)p, old, as_" word "($A));\n" \
     "        if (seen == old) return before;\n    }\n}\n"}

/* Signed overflow is undefined in every dialect, so it goes through unsigned arithmetic. */
static const Spelling common[] = {
    PLAIN(ADD, "il", "($T)(($U)$0 + $1)"),
    PLAIN(SUB, "il", "($T)(($U)$0 - $1)"),
    PLAIN(MUL, "il", "($T)(($U)$0 * $1)"),
    PLAIN(NEG, "il", "($T)-($U)$0"),
    PLAIN(NEG, NULL, "-$0"),
    {OP_DIV, false, "il", "java_div_$N(@0, @1)", "$D $T java_div_$N($T a, $T b) {\n    return b == -1 ? ($T)-($U)a : a / b;\n}\n"},
    {OP_REM, false, "il", "java_rem_$N(@0, @1)", "$D $T java_rem_$N($T a, $T b) {\n    return b == -1 ? 0 : a % b;\n}\n"},
    {OP_ABS, false, "il", "java_abs_$N(@0)",     "$D $T java_abs_$N($T a) {\n    return a < 0 ? ($T)-($U)a : a;\n}\n"},
    {OP_POW, false, NULL, "java_pow_$T(@0, @1)",
     "$D $T java_pow_$T($T a, $T b) {\n    return fabs$f(a) == 1 && !isfinite(b) ? b - b : pow$f(a, b);\n}\n"},
    {OP_MIN, true, "f", "min_nan(@0, @1)", "$D float min_nan(float a, float b) {\n    asm(\"min.NaN.f32 %0, %0, %1;\" : \"+f\"(a) : \"f\"(b));\n    return a;\n}\n"},
    {OP_MAX, true, "f", "max_nan(@0, @1)", "$D float max_nan(float a, float b) {\n    asm(\"max.NaN.f32 %0, %0, %1;\" : \"+f\"(a) : \"f\"(b));\n    return a;\n}\n"},
    PLAIN(REM, NULL, "fmod$f(@0, @1)"),
    PLAIN(MIN, "il", "min(@0, @1)"),
    PLAIN(MAX, "il", "max(@0, @1)"),
    PLAIN(NOT, NULL, "!$0"),
    PLAIN(SHL, NULL, "($T)(($U)$0 << $M)"),
    PLAIN(SHR, NULL, "($0 >> $M)"),
    PLAIN(USHR, NULL, "($T)(($U)$0 >> $M)"),
    PLAIN(BELOW, NULL, "(($U)$0 < ($U)$1)"),
    PLAIN(CONVERT, NULL, "($R)$0"),
    PLAIN(TO_BYTE, NULL, "(int)(signed char)$0"),
    PLAIN(TO_SHORT, NULL, "(int)(short)$0"),
    PLAIN(FMA, NULL, "fma$f(@0, @1, @2)"),
    PLAIN(ATAN2, NULL, "atan2$f(@0, @1)"),
    PLAIN(HYPOT, NULL, "hypot$f(@0, @1)"),
    PLAIN(REMAINDER, NULL, "remainder$f(@0, @1)"),
    FUNCTION(ABS, "fabs"),    FUNCTION(SQRT, "sqrt"),   FUNCTION(FLOOR, "floor"), FUNCTION(CEIL, "ceil"),
    FUNCTION(RINT, "rint"),   FUNCTION(EXP, "exp"),     FUNCTION(EXPM1, "expm1"), FUNCTION(LOG, "log"),
    FUNCTION(LOG2, "log2"),   FUNCTION(LOG10, "log10"), FUNCTION(LOG1P, "log1p"), FUNCTION(CBRT, "cbrt"),
    FUNCTION(SIN, "sin"),     FUNCTION(COS, "cos"),     FUNCTION(TAN, "tan"),     FUNCTION(SINPI, "sinpi"),
    FUNCTION(COSPI, "cospi"), FUNCTION(ASIN, "asin"),   FUNCTION(ACOS, "acos"),   FUNCTION(ATAN, "atan"),
    FUNCTION(SINH, "sinh"),   FUNCTION(COSH, "cosh"),   FUNCTION(TANH, "tanh"),   FUNCTION(ASINH, "asinh"),
    FUNCTION(ACOSH, "acosh"), FUNCTION(EXP2, "exp2"),
    {0},
};

static const Spelling opencl[] = {
    PLAIN(MUL_HIGH, NULL, "mul_hi(@0, @1)"),
    PLAIN(BIT_COUNT, NULL, "(int)popcount(@0)"),
    PLAIN(LEADING_ZEROS, NULL, "(int)clz(@0)"),
    PLAIN(BITCAST, NULL, "as_$R(@0)"),
    {OP_CONVERT, false, "fd", "java_to_$R_$T(@0)", "$R java_to_$R_$T($T a) {\n    return a != a ? 0 : convert_$R_sat(a);\n}\n"},
    {OP_TO_HALF, false, NULL, "to_half(@0)", "int to_half(float a) {\n    short bits;\n    vstore_half_rte(a, 0, (__private half *)&bits);\n    return bits;\n}\n"},
    {OP_FROM_HALF, false, NULL, "from_half(@0)", "float from_half(int a) {\n    short bits = (short)a;\n    return vload_half(0, (__private half *)&bits);\n}\n"},
    {OP_SHUFFLE, false, "if", "as_$T(shuffle_word(as_int(@0), @1))",
     "int shuffle_word(int a, int lane) {\n    asm volatile(\"shfl.sync.idx.b32 %0, %0, %1, 31, -1;\" : \"+r\"(a) : \"r\"(lane));\n    return a;\n}\n"},
    {OP_SHUFFLE, false, "ld", "as_$T(shuffle_words(as_int2(@0), @1))",
     "int2 shuffle_words(int2 a, int lane) {\n    int low = a.x, high = a.y;\n"
     "    asm volatile(\"shfl.sync.idx.b32 %0, %0, %1, 31, -1;\" : \"+r\"(low) : \"r\"(lane));\n"
     "    asm volatile(\"shfl.sync.idx.b32 %0, %0, %1, 31, -1;\" : \"+r\"(high) : \"r\"(lane));\n"
     "    return (int2)(low, high);\n}\n"},
    PLAIN(ATOMIC_ADD, "i", "atomic_add(&@a, @1)"),
    PLAIN(ATOMIC_ADD, "l", "atom_add(&@a, @1)"),
    FLOAT_ATOMIC("f", "int", "atomic_cmpxchg"),
    FLOAT_ATOMIC("d", "long", "atom_cmpxchg"),
    PLAIN(ATOMIC_CAS, NULL, "atomic_cmpxchg(&@a, @1, @2)"),
    EXTREMA("f", "as_int", "as_float"),
    EXTREMA("d", "as_long", "as_double"),
    {0},
};

/* PoCL's own go through an integer, so its optimiser makes garbage of a constant that none holds. */
static const Spelling cpu[] = {
    PLAIN(RINT, "f", "__builtin_rintf(@0)"),   PLAIN(RINT, "d", "__builtin_rint(@0)"),
    PLAIN(FLOOR, "f", "__builtin_floorf(@0)"), PLAIN(FLOOR, "d", "__builtin_floor(@0)"),
    PLAIN(CEIL, "f", "__builtin_ceilf(@0)"),   PLAIN(CEIL, "d", "__builtin_ceil(@0)"),
    {0},
};

static const Spelling cuda[] = {
    PLAIN(MUL_HIGH, "i", "__mulhi(@0, @1)"),
    PLAIN(MUL_HIGH, "l", "__mul64hi(@0, @1)"),
    PLAIN(DP4A, NULL, "__dp4a(@0, @1, @2)"),
    PLAIN(BIT_COUNT, "i", "__popc(@0)"),
    PLAIN(BIT_COUNT, "l", "__popcll(@0)"),
    PLAIN(LEADING_ZEROS, "i", "__clz(@0)"),
    PLAIN(LEADING_ZEROS, "l", "__clzll(@0)"),
    PLAIN(BITCAST, "i", "__int_as_float(@0)"),
    PLAIN(BITCAST, "f", "__float_as_int(@0)"),
    PLAIN(BITCAST, "l", "__longlong_as_double(@0)"),
    PLAIN(BITCAST, "d", "__double_as_longlong(@0)"),
    {OP_CONVERT, false, "fd", "java_to_$C_$T(@0)", "$D $R java_to_$C_$T($T a) {\n    return a != a ? 0 : __$T2$C_rz(a);\n}\n"},
    {OP_TO_HALF, false, NULL, "to_half(@0)", "$D int to_half(float a) {\n    short bits;\n    asm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(bits) : \"f\"(a));\n    return bits;\n}\n"},
    {OP_FROM_HALF, false, NULL, "from_half(@0)", "$D float from_half(int a) {\n    float value;\n    asm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(value) : \"h\"((short)a));\n    return value;\n}\n"},
    PLAIN(SHUFFLE, NULL, "__shfl_sync(~0u, @0, @1)"),
    PLAIN(ATOMIC_ADD, "l", "(long long)atomicAdd((unsigned long long *)&@a, (unsigned long long)$1)"),
    PLAIN(ATOMIC_ADD, NULL, "atomicAdd(&@a, @1)"),
    PLAIN(ATOMIC_CAS, NULL, "atomicCAS(&@a, @1, @2)"),
    EXTREMA("f", "__float_as_int", "__int_as_float"),
    EXTREMA("d", "__double_as_longlong", "__longlong_as_double"),
    {0},
};

#define ATOMIC_WORD(p) "($S atomic_int *)" p
#define SWAP(p, expected, wanted) \
    "atomic_compare_exchange_weak_explicit(" ATOMIC_WORD(p) ", &" expected ", " wanted ", memory_order_relaxed, memory_order_relaxed)"

static const Spelling metal[] = {
    PLAIN(MUL_HIGH, NULL, "mulhi(@0, @1)"),
    PLAIN(BIT_COUNT, NULL, "(int)popcount(@0)"),
    PLAIN(LEADING_ZEROS, NULL, "(int)clz(@0)"),
    PLAIN(BITCAST, NULL, "as_type<$R>(@0)"),
    {OP_CONVERT, false, "f", "java_to_$R(@0)",
     "$D $R java_to_$R(float a) {\n    $R most = ($R)(~0UL >> (65 - 8 * sizeof($R))), least = -most - 1;\n"
     "    return a != a ? 0 : a >= -(float)least ? most : a <= (float)least ? least : ($R)a;\n}\n"},
    PLAIN(TO_HALF, NULL, "(int)as_type<short>((half)$0)"),
    PLAIN(FROM_HALF, NULL, "(float)as_type<half>((short)$0)"),
    PLAIN(SHUFFLE, "l", "as_type<long>(simd_shuffle(as_type<int2>(@0), (ushort)$1))"),
    PLAIN(SHUFFLE, NULL, "simd_shuffle(@0, (ushort)$1)"),
    PLAIN(ATOMIC_ADD, "i", "atomic_fetch_add_explicit(" ATOMIC_WORD("&@a") ", @1, memory_order_relaxed)"),
    /* Metal's own float atomics flush subnormals, and threadgroup memory has none. */
    {OP_ATOMIC_ADD, false, "f", "atomic_add_$S(&@a, @1)",
     "$D float atomic_add_$S($S float *p, float x) {\n"
     "    for (int old = atomic_load_explicit(" ATOMIC_WORD("p") ", memory_order_relaxed);;) {\n"
     "        float before = as_float(old);\n"
     "        if (" SWAP("p", "old", "as_int($A)") ")\n            return before;\n    }\n}\n"},
    /* Metal's exchange may fail for no reason. */
    {OP_ATOMIC_CAS, false, NULL, "atomic_swap_$S(&@a, @1, @2)",
     "$D int atomic_swap_$S($S int *p, int expected, int wanted) {\n    int seen = expected;\n"
     "    while (!" SWAP("p", "seen", "wanted") " && seen == expected) {}\n    return seen;\n}\n"},
    EXTREMA("f", "as_int", "as_float"),
    {0},
};

static const Spelling cuda_relaxed[] = {
    PLAIN(EXP, "f", "__expf(@0)"), PLAIN(LOG, "f", "__logf(@0)"),
    PLAIN(SIN, "f", "__sinf(@0)"), PLAIN(COS, "f", "__cosf(@0)"),
    {0},
};

const Dialect dialects[DIALECT_COUNT] = {
    [DIALECT_OPENCL] = {
        .preamble = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                    "#ifdef cl_khr_int64_base_atomics\n#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n#endif\n",
        .exact_preamble = "#pragma OPENCL FP_CONTRACT OFF\n",
        .kernel = "__kernel __attribute__((reqd_work_group_size($0, $1, $2)))\nvoid",
        .types = {"void", "bool", "char", "short", "ushort", "int", "long", "float", "double"},
        .unsigned_types = {[TYPE_I32] = "uint", [TYPE_I64] = "ulong"},
        .vector_types = {"void", "int", "char", "short", "ushort", "int", "long", "float", "double"},
        .spaces = {"__global", "__local", "__private"},
        .local_declaration = "__local",
        .restrict_word = "restrict", .long_suffix = "L", .float_suffix = "", .function = "",
        .local_ids = {"(int)get_local_id(0)", "(int)get_local_id(1)", "(int)get_local_id(2)"},
        .group_ids = {"(int)get_group_id(0)", "(int)get_group_id(1)", "(int)get_group_id(2)"},
        .barriers = {"barrier(CLK_LOCAL_MEM_FENCE)", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
        .float_bits = "as_float", .double_bits = "as_double",
        .pack = {"(", ")"}, .long_conversion = "l",
        .spellings = opencl,
    },
    [DIALECT_CUDA] = {
        .preamble = "", .exact_preamble = "",
        .kernel = "extern \"C\" __global__ void __launch_bounds__($0 * $1 * $2$B)",
        .types = {"void", "bool", "signed char", "short", "unsigned short", "int", "long long", "float", "double"},
        .unsigned_types = {[TYPE_I32] = "unsigned", [TYPE_I64] = "unsigned long long"},
        .vector_types = {"void", "int", "char", "short", "ushort", "int", "longlong", "float", "double"},
        .spaces = {"", "", ""},
        .local_declaration = "__shared__",
        .restrict_word = "__restrict__", .long_suffix = "LL", .float_suffix = "f", .function = "__device__ inline",
        .local_ids = {"(int)threadIdx.x", "(int)threadIdx.y", "(int)threadIdx.z"},
        .group_ids = {"(int)blockIdx.x", "(int)blockIdx.y", "(int)blockIdx.z"},
        .barriers = {"__syncthreads()", "__syncthreads()"},
        .float_bits = "__int_as_float", .double_bits = "__longlong_as_double",
        .pack = {"make_", ""}, .long_conversion = "ll",
        .spellings = cuda, .relaxed_spellings = cuda_relaxed,
    },
    [DIALECT_METAL] = {
        .preamble = "#include <metal_stdlib>\nusing namespace metal;\n#define as_int as_type<int>\n"
                    "#define as_uint as_type<uint>\n#define as_float as_type<float>\n",
        .exact_preamble = "#pragma STDC FP_CONTRACT OFF\n#pragma METAL fp contract(off)\n",
        .kernel = "[[max_total_threads_per_threadgroup($0 * $1 * $2)]]\nkernel void",
        .types = {"void", "bool", "char", "short", "ushort", "int", "long", "float"},
        .unsigned_types = {[TYPE_I32] = "uint", [TYPE_I64] = "ulong"},
        .vector_types = {"void", "int", "char", "short", "ushort", "int", "long", "float"},
        .spaces = {"device", "threadgroup", "thread"},
        .local_declaration = "threadgroup",
        .long_suffix = "L", .float_suffix = "", .function = "static",
        .local_ids = {"(int)local_id.x", "(int)local_id.y", "(int)local_id.z"},
        .group_ids = {"(int)group_id.x", "(int)group_id.y", "(int)group_id.z"},
        .barriers = {"threadgroup_barrier(mem_flags::mem_threadgroup)",
                     "threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device)"},
        .float_bits = "as_float",
        .pack = {"", ""},
        .has_slots = true, .lacks_goto = true,
        .spellings = metal,
    },
};
/* clang-format on */

enum { FIRST_WITH_NAN_EXTREMA = 80 };

const Spelling *find_spelling_in(const Spelling *spelling, Op op, Type operand, bool with_ptx) {
    for (; spelling->text; spelling++)
        if (spelling->op == op && spelling->needs_ptx == with_ptx &&
            (!spelling->types || strchr(spelling->types, "?b???ilfd"[operand])))
            return spelling;
    return NULL;
}

const Spelling *find_spelling(const Target *target, Op op, Type operand, int lanes) {
    const Spelling *found = target->ptx_architecture >= FIRST_WITH_NAN_EXTREMA
                                ? find_spelling_in(common, op, operand, true)
                            : target->is_cpu && lanes == 1
                                ? find_spelling_in(cpu, op, operand, false)
                                : NULL;
    found =
        found ? found : find_spelling_in(dialects[target->dialect].spellings, op, operand, false);
    return found ? found : find_spelling_in(common, op, operand, false);
}
