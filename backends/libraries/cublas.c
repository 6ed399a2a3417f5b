/* Matrix products by cuBLAS. */
#include "backends/libraries/engine.h"

enum { GEMM_DEFAULT = -1, HOPPER = 90, API_PEDANTIC_MATH = 1, CUBLAS_PEDANTIC = 2 };

/* clang-format off */
#define GEMM_SIZES void *, int, int, int, int, int, const float *
#define CUBLAS_FUNCTIONS(X) \
    X(Create,       "Create_v2",       (void **)) \
    X(SetStream,    "SetStream_v2",    (void *, CUstream)) \
    X(SetWorkspace, "SetWorkspace_v2", (void *, void *, size_t)) \
    X(SetMathMode,  "SetMathMode",     (void *, int)) \
    X(Sgemv,        "Sgemv_v2",        (void *, int, int, int, const float *, const float *, int, \
                                        const float *, int, const float *, float *, int)) \
    X(Sgemm,        "Sgemm_v2",        (GEMM_SIZES, const float *, int, const float *, int, \
                                        const float *, float *, int)) \
    X(SgemmStridedBatched, "SgemmStridedBatched", \
                                       (GEMM_SIZES, const float *, int, long long, const float *, \
                                        int, long long, const float *, float *, int, long long, \
                                        int)) \
    X(GemmEx,       "GemmEx",          (GEMM_SIZES, const void *, DataType, int, const void *, \
                                        DataType, int, const float *, void *, DataType, int, int, \
                                        int))
/* clang-format on */

typedef struct Cublas {
    CUBLAS_FUNCTIONS(AS_LIBRARY_FIELD)
    const char *(*GetStatusString)(int);
} Cublas;

static Cublas cublas;

#define AS_SYMBOL(name, symbol, params) {"cublas" symbol, offsetof(Cublas, name)},
static const Symbol symbols[] = {CUBLAS_FUNCTIONS(AS_SYMBOL)
                                     AS_SYMBOL(GetStatusString, "GetStatusString", )};
static const Binder binder = {LIBRARY_CUBLAS, &cublas, symbols, COUNT_OF(symbols),
                              &cublas.SetStream};

static bool check(Job *job, const char *function, int status) {
    return status == 0 ||
           job_failed(job, function, status == CUBLAS_ALLOC_FAILED, cublas.GetStatusString(status));
}

#define TRY(name, ...) check(job, "cublas" #name, cublas.name(__VA_ARGS__))

/* The sizes that cuBLAS's manual recommends. */
size_t cublas_workspace_bytes(const Job *job) {
    size_t bytes = job->routine->session->device->target.ptx_architecture >= HOPPER ? 32 : 4;
    return MAX(bytes << 20, (size_t)job->call->tuning.workspace_bytes);
}

static bool prepare(Job *job) {
    job->routine->workspace_bytes = cublas_workspace_bytes(job);
    return *job->handle || TRY(Create, job->handle);
}

/* To cuBLAS, the API's number for pedantic math means the opposite: round the factors. */
static int math_mode_of(const Job *job) {
    int mode = job->call->tuning.math_mode;
    return mode == API_PEDANTIC_MATH ? CUBLAS_PEDANTIC : mode;
}

/* Setting the stream makes cuBLAS forget its workspace. */
static bool configure(Job *job) {
    return TRY(SetStream, *job->handle, job->stream) &&
           TRY(SetWorkspace, *job->handle, job->workspace, job->routine->workspace_bytes) &&
           TRY(SetMathMode, *job->handle, math_mode_of(job));
}

static bool multiply_vector(Job *job) {
    const Product *p = &job->call->product;
    return configure(job) &&
           TRY(Sgemv, *job->handle, p->a.operation, p->a.rows, p->a.columns, &p->alpha,
               job->operands[0], p->a.leading, job->operands[1], p->b.leading, &p->beta,
               job->operands[OPERAND_OUTPUT], p->c.leading);
}

static bool multiply_matrices(Job *job) {
    const Product *p = &job->call->product;
    void *a = job->operands[0], *b = job->operands[1], *c = job->operands[OPERAND_OUTPUT];
#define SIZES                                                                                      \
    *job->handle, p->a.operation, p->b.operation, p->c.rows, p->c.columns, p->depth, &p->alpha
    if (!configure(job))
        return false;
    if (p->input != DATA_F32)
        return TRY(GemmEx, SIZES, a, p->input, p->a.leading, b, p->input, p->b.leading, &p->beta, c,
                   p->output, p->c.leading, CUBLAS_COMPUTE_32F, GEMM_DEFAULT);
    if (p->batch == 1)
        return TRY(Sgemm, SIZES, a, p->a.leading, b, p->b.leading, &p->beta, c, p->c.leading);
    return TRY(SgemmStridedBatched, SIZES, a, p->a.leading, p->a.stride, b, p->b.leading,
               p->b.stride, &p->beta, c, p->c.leading, p->c.stride, p->batch);
}

const Engine cublas_engine = {&binder, .prepare = prepare, .run = multiply_matrices};
const Engine cublas_vector_engine = {&binder, .prepare = prepare, .run = multiply_vector};
