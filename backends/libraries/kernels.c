/* The few kernels that go around library calls. They are PTX, which needs no NVRTC. */
#include "backends/libraries/engine.h"

enum { GROUP_SIZE = 256, GROUPS_A_UNIT = 8, ROLE_BIAS = 2 };

/* What every kernel takes. Its body runs for each %i below the count. */
typedef struct Params {
    int64_t count, step;
    uintptr_t a, b, c;
    int64_t x, y;
} Params;

/* clang-format off */
#define LINE(text) text ";\n"
#define EACH_PARAM(X) X("count") X("step") X("a") X("b") X("c") X("x")
#define DECLARE(name) ".param .u64 " name "_,\n"
#define LOAD(name) LINE(".reg .b64 %" name) LINE("ld.param.u64 %" name ", [" name "_]")
#define KERNEL(name, body) \
    ".visible .entry " name "(\n" EACH_PARAM(DECLARE) ".param .u64 y_)\n{\n" \
    EACH_PARAM(LOAD) LOAD("y") \
    LINE(".reg .b64 %i, %at, %wide") LINE(".reg .b32 %r, %s, %t") LINE(".reg .f32 %v, %e, %f, %g") \
    LINE(".reg .b16 %h") LINE(".reg .pred %p, %q") \
    LINE("mov.u32 %r, %ctaid.x") LINE("mov.u32 %s, %ntid.x") LINE("mov.u32 %t, %tid.x") \
    LINE("mad.lo.u32 %r, %r, %s, %t") LINE("cvt.u64.u32 %i, %r") \
    "$loop:\n" LINE("setp.le.s64 %p, %count, %i") LINE("@%p ret") body \
    LINE("add.s64 %i, %i, %step") LINE("bra $loop") "}\n"
#define AT(array, index, size) LINE("mad.lo.s64 %at, " index ", " size ", " array)

/* Bytes from a to b, if the int at c is not 0. */
#define COPY_IF \
    LINE("ld.u32 %r, [%c]") LINE("setp.eq.u32 %p, %r, 0") LINE("@%p ret") \
    AT("%a", "%i", "1") LINE("ld.u8 %r, [%at]") AT("%b", "%i", "1") LINE("st.u8 [%at], %r")

/* Stores at c the position and value of some a[i] that is below x, above y, or below b[i]. */
#define FIND_STRAY \
    AT("%a", "%i", "4") LINE("ld.s32 %r, [%at]") AT("%b", "%i", "4") LINE("ld.s32 %s, [%at]") \
    LINE("setp.lt.s32 %p, %r, %s") LINE("cvt.s64.s32 %wide, %r") \
    LINE("setp.lt.s64 %q, %wide, %x") LINE("or.pred %p, %p, %q") \
    LINE("setp.lt.s64 %q, %y, %wide") LINE("or.pred %p, %p, %q") \
    LINE("cvt.u64.u32 %wide, %r") LINE("shl.b64 %at, %i, 32") LINE("or.b64 %wide, %wide, %at") \
    LINE("@%p st.u64 [%c], %wide")

/* c[i] = function(a[i] + b[i % x]), from floats and halves to halves, by way of %v. */
#define EPILOGUE(function) \
    LINE("cvt.u32.u64 %r, %i") LINE("cvt.u32.u64 %s, %x") LINE("rem.u32 %r, %r, %s") \
    LINE("cvt.u64.u32 %wide, %r") AT("%b", "%wide", "2") LINE("ld.b16 %h, [%at]") \
    LINE("cvt.f32.f16 %e, %h") AT("%a", "%i", "4") LINE("ld.f32 %v, [%at]") \
    LINE("add.rn.f32 %v, %v, %e") function \
    LINE("cvt.rn.f16.f32 %h, %v") AT("%c", "%i", "2") LINE("st.b16 [%at], %h")

#define ONE "0f3F800000"
#define MINUS_ONE "0fBF800000"
#define TWO "0f40000000"
#define THREE "0f40400000"
#define SIX "0f40C00000"
#define MINUS_LOG2_E "0fBFB8AA3B"
#define MINUS_HALF_LOG2_E "0fBF38AA3B"

#define SIGMOID(result) \
    LINE("mul.rn.f32 %e, %v, " MINUS_LOG2_E) LINE("ex2.approx.ftz.f32 %e, %e") \
    LINE("add.rn.f32 %e, %e, " ONE) LINE("rcp.rn.f32 " result ", %e")
#define SILU SIGMOID("%e") LINE("mul.rn.f32 %v, %v, %e")
#define TANH \
    LINE("add.rn.f32 %v, %v, %v") SIGMOID("%e") LINE("fma.rn.f32 %v, %e, " TWO ", " MINUS_ONE)
#define HARD_SWISH \
    LINE("add.rn.f32 %e, %v, " THREE) LINE("max.f32 %e, %e, 0f00000000") \
    LINE("min.f32 %e, %e, " SIX) LINE("mul.rn.f32 %v, %v, %e") LINE("div.rn.f32 %v, %v, " SIX)
/* The normal distribution's tail is Abramowitz and Stegun's formula 7.1.26, halved. */
#define TERM(coefficient) LINE("fma.rn.f32 %g, %g, %f, " coefficient)
#define GELU \
    LINE("abs.f32 %f, %v") LINE("fma.rn.f32 %f, %f, 0f3E6D3388, " ONE) LINE("rcp.rn.f32 %f, %f") \
    LINE("mov.b32 %g, 0f3F07DC22") TERM("0fBF3A00E3") TERM("0f3F35F0E3") TERM("0fBE11A98E") \
    TERM("0f3E027906") LINE("mul.rn.f32 %g, %g, %f") \
    LINE("mul.rn.f32 %e, %v, %v") LINE("mul.rn.f32 %e, %e, " MINUS_HALF_LOG2_E) \
    LINE("ex2.approx.ftz.f32 %e, %e") LINE("mul.rn.f32 %g, %g, %e") \
    LINE("sub.rn.f32 %f, " ONE ", %g") LINE("setp.lt.f32 %p, %v, 0f00000000") \
    LINE("selp.f32 %g, %g, %f, %p") LINE("mul.rn.f32 %v, %v, %g")

static const char *const pieces[] = {
    ".version 7.0\n.target sm_50\n.address_size 64\n",
    KERNEL("copy_if",    COPY_IF),
    KERNEL("find_stray", FIND_STRAY),
    KERNEL("gelu",       EPILOGUE(GELU)),
    KERNEL("silu",       EPILOGUE(SILU)),
    KERNEL("sigmoid",    EPILOGUE(SIGMOID("%v"))),
    KERNEL("tanh_of",    EPILOGUE(TANH)),
    KERNEL("hard_swish", EPILOGUE(HARD_SWISH)),
};
/* clang-format on */

bool kernels_load(LibrarySession *session, Diags *diags) {
    if (session->kernels)
        return true;
    Text text = {.arena = diags->arena};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        text_puts(&text, pieces[i]);
    return CUDA_TRY(session->device,
                    cu.ModuleLoadDataEx(&session->kernels, text.chars, 0, NULL, NULL),
                    "load the kernels of library tasks", diags);
}

static bool launch(LibrarySession *session, CUstream stream, const char *name, int groups_a_unit,
                   Params params, Diags *diags) {
    Device *device = session->device;
    int64_t groups = MIN(ceil_div(params.count, GROUP_SIZE),
                         (int64_t)groups_a_unit * device->target.compute_units);
    params.step = groups * GROUP_SIZE;
    size_t bytes = sizeof params;
    void *arguments[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &params, CU_LAUNCH_PARAM_BUFFER_SIZE,
                         &bytes, CU_LAUNCH_PARAM_END};
    CUfunction function;
    return params.count <= 0 ||
           (kernels_load(session, diags) &&
            CUDA_TRY(device, cu.ModuleGetFunction(&function, session->kernels, name),
                     "find a kernel", diags) &&
            cuda_check(device,
                       cu.LaunchKernel(function, (unsigned)groups, 1, 1, GROUP_SIZE, 1, 1, 0,
                                       stream, NULL, arguments),
                       "launch a kernel", diags));
}

/* The flag is nearly always 0, so few threads are started. */
bool library_copy_if(LibrarySession *session, Stream *stream, Buffer *flag, Buffer *to,
                     Buffer *from, size_t bytes, Diags *diags) {
    Params params = {.count = (int64_t)bytes,
                     .a = cuda_address_of(from),
                     .b = cuda_address_of(to),
                     .c = cuda_address_of(flag)};
    return launch(session, cuda_stream_of(stream), "copy_if", 1, params, diags);
}

bool kernels_activate(Job *job, const void *sums) {
    static const char *const names[] = {[ACTIVATION_GELU] = "gelu",
                                        [ACTIVATION_SILU] = "silu",
                                        [ACTIVATION_SIGMOID] = "sigmoid",
                                        [ACTIVATION_TANH] = "tanh_of",
                                        [ACTIVATION_HARD_SWISH] = "hard_swish"};
    const Product *product = &job->call->product;
    Params params = {.count = (int64_t)product->c.rows * product->c.columns,
                     .a = (uintptr_t)sums,
                     .b = (uintptr_t)job->operands[ROLE_BIAS],
                     .c = (uintptr_t)job->operands[OPERAND_OUTPUT],
                     .x = product->c.rows};
    return launch(job->routine->session, job->stream, names[product->activation], GROUPS_A_UNIT,
                  params, job->diags);
}

static bool report_stray(Job *job, const IndexRule *rule, uint64_t stray) {
    Arena *arena = job->diags->arena;
    const char *range =
        rule->low == rule->high
            ? arena_printf(arena, "%lld", (long long)rule->low)
            : arena_printf(arena, "from %lld to %lld", (long long)rule->low, (long long)rule->high);
    return diag_error(job->diags, "%s[%lld] is %d, and must be %s%s",
                      job->call->operands[rule->role].name,
                      (long long)rule->first + (long long)(stray >> 32), (int32_t)stray, range,
                      rule->ascends ? " and no less than the one before" : "");
}

bool kernels_check_indices(Job *job, const IndexRule *rules, int count) {
    LibrarySession *session = job->routine->session;
    uint64_t *strays = NEW_ARRAY(job->diags->arena, uint64_t, count);
    uintptr_t on_device = (uintptr_t)job->workspace;
    size_t bytes = (size_t)count * INDEX_RULE_BYTES;
    CUresult status = cu.MemsetD8Async(on_device, UINT8_MAX, bytes, job->stream);
    for (int i = 0; status == CUDA_SUCCESS && i < count; i++) {
        const IndexRule *rule = &rules[i];
        uintptr_t first = (uintptr_t)job->operands[rule->role] + 4 * (size_t)rule->first;
        Params params = {.count = rule->end - rule->first,
                         .a = first,
                         .b = rule->ascends ? first - 4 : first,
                         .c = on_device + (size_t)i * INDEX_RULE_BYTES,
                         .x = rule->low,
                         .y = rule->high};
        if (!launch(session, job->stream, "find_stray", GROUPS_A_UNIT, params, job->diags))
            return false;
    }
    if (status == CUDA_SUCCESS)
        status = cu.MemcpyAsync((uintptr_t)strays, on_device, bytes, job->stream);
    if (status == CUDA_SUCCESS)
        status = cu.StreamSynchronize(job->stream);
    for (int i = 0; status == CUDA_SUCCESS && i < count; i++)
        if (strays[i] != UINT64_MAX)
            return report_stray(job, &rules[i], strays[i]);
    return cuda_check(session->device, status, "check indices", job->diags);
}
