/* Fourier transforms by cuFFT. */
#include "backends/libraries/engine.h"

enum { FORWARD = -1, INVERSE = 1, ALLOC_FAILED = 2 };

/* clang-format off */
#define CUFFT_FUNCTIONS(X) \
    X(Create,            , (int *)) \
    X(Destroy,           , (int)) \
    X(SetAutoAllocation, , (int, int)) \
    X(MakePlanMany,      , (int, int, int *, int *, int, int, int *, int, int, int, int, size_t *)) \
    X(SetStream,         , (int, CUstream)) \
    X(SetWorkArea,       , (int, void *)) \
    X(ExecC2C,           , (int, void *, void *, int)) \
    X(ExecZ2Z,           , (int, void *, void *, int)) \
    X(ExecR2C,           , (int, void *, void *)) \
    X(ExecC2R,           , (int, void *, void *))
/* clang-format on */

typedef struct Cufft {
    CUFFT_FUNCTIONS(AS_LIBRARY_FIELD)
} Cufft;

static Cufft cufft;

#define AS_SYMBOL(name, symbol, params) {"cufft" #name, offsetof(Cufft, name)},
static const Symbol symbols[] = {CUFFT_FUNCTIONS(AS_SYMBOL)};
static const Binder binder = {LIBRARY_CUFFT, &cufft, symbols, COUNT_OF(symbols), NULL};

/* cuFFT has no function that names a status. */
static bool check(Job *job, const char *function, int status) {
    static const char *const causes[] = {[ALLOC_FAILED] = "out of memory",
                                         [4] = "an invalid value",
                                         [5] = "an internal error",
                                         [6] = "a launch failed",
                                         [7] = "the library does not start",
                                         [8] = "an invalid size",
                                         [16] = "not supported",
                                         [17] = "a library that it needs is missing"};
    const char *cause = (size_t)status < COUNT_OF(causes) ? causes[status] : NULL;
    return status == 0 || job_failed(job, function, status == ALLOC_FAILED,
                                     arena_printf(job->diags->arena, "%s (cufftResult %d)",
                                                  cause ? cause : "an error", status));
}

#define TRY(name, ...) check(job, "cufft" #name, cufft.name(__VA_ARGS__))

typedef struct FftPlan {
    int handle;
    bool exists;
} FftPlan;

static bool prepare(Job *job) {
    static const int types[] = {[FFT_COMPLEX] = 0x29,
                                [FFT_DOUBLE_COMPLEX] = 0x69,
                                [FFT_FROM_REAL] = 0x2a,
                                [FFT_TO_REAL] = 0x2c};
    FftPlan *plan = job->routine->state;
    Transform shape = job->call->transform;
    plan->exists = TRY(Create, &plan->handle);
    return plan->exists && TRY(SetAutoAllocation, plan->handle, 0) &&
           TRY(MakePlanMany, plan->handle, shape.rank, shape.sizes, NULL, 1, 0, NULL, 1, 0,
               types[shape.kind], shape.batch, &job->routine->workspace_bytes);
}

static bool run(Job *job) {
    int plan = ((FftPlan *)job->routine->state)->handle;
    int direction = job->call->transform.is_inverse ? INVERSE : FORWARD;
    void *input = job->operands[0], *output = job->operands[OPERAND_OUTPUT];
    if (!TRY(SetStream, plan, job->stream) ||
        (job->routine->workspace_bytes > 0 && !TRY(SetWorkArea, plan, job->workspace)))
        return false;
    switch (job->call->transform.kind) {
    case FFT_COMPLEX:
        return TRY(ExecC2C, plan, input, output, direction);
    case FFT_DOUBLE_COMPLEX:
        return TRY(ExecZ2Z, plan, input, output, direction);
    case FFT_FROM_REAL:
        return TRY(ExecR2C, plan, input, output);
    default:
        return TRY(ExecC2R, plan, input, output);
    }
}

static void release(void *state) {
    const FftPlan *plan = state;
    if (plan->exists)
        cufft.Destroy(plan->handle);
}

const Engine cufft_engine = {&binder, sizeof(FftPlan), prepare, run, .release = release};
