/* Matrix products by cuBLASLt. An activation that it lacks is a kernel of ours, which takes the
 * sums as floats so that they are rounded once. */
#include "backends/libraries/engine.h"

enum { DESC_TRANSA = 3, DESC_TRANSB = 4, DESC_EPILOGUE = 7, DESC_BIAS_POINTER = 8 };
enum { LAYOUT_BATCH_COUNT = 5, LAYOUT_STRIDED_BATCH_OFFSET = 6 };
enum { PREF_MAX_WORKSPACE_BYTES = 1, PREF_REDUCTION_SCHEME_MASK = 3, REDUCE_IN_COMPUTE_TYPE = 2 };
enum { EPILOGUE_DEFAULT = 1, EPILOGUE_RELU = 2, EPILOGUE_BIAS = 4, EPILOGUE_GELU = 32 };
enum { STATUS_NOT_SUPPORTED = 15, ROLE_BIAS = 2 };

typedef struct Heuristic {
    uint64_t algorithm[8];
    size_t workspace_bytes;
    int32_t unread[6];
} Heuristic;

/* clang-format off */
#define ATTRIBUTE (void *, int, const void *, size_t)
#define CUBLASLT_FUNCTIONS(X) \
    X(Create,                       , (void **)) \
    X(MatmulDescCreate,             , (void **, int, DataType)) \
    X(MatmulDescSetAttribute,       , ATTRIBUTE) \
    X(MatmulDescDestroy,            , (void *)) \
    X(MatrixLayoutCreate,           , (void **, DataType, uint64_t, uint64_t, int64_t)) \
    X(MatrixLayoutSetAttribute,     , ATTRIBUTE) \
    X(MatrixLayoutDestroy,          , (void *)) \
    X(MatmulPreferenceCreate,       , (void **)) \
    X(MatmulPreferenceSetAttribute, , ATTRIBUTE) \
    X(MatmulPreferenceDestroy,      , (void *)) \
    X(MatmulAlgoGetHeuristic,       , (void *, void *, void *, void *, void *, void *, void *, \
                                       int, Heuristic *, int *)) \
    X(Matmul,                       , (void *, void *, const float *, const void *, void *, \
                                       const void *, void *, const float *, const void *, void *, \
                                       void *, void *, const void *, void *, size_t, CUstream))
/* clang-format on */

typedef struct CublasLt {
    CUBLASLT_FUNCTIONS(AS_LIBRARY_FIELD)
    const char *(*GetStatusString)(int);
} CublasLt;

static CublasLt lt;

#define AS_SYMBOL(name, symbol, params) {"cublasLt" #name, offsetof(CublasLt, name)},
static const Symbol symbols[] = {CUBLASLT_FUNCTIONS(AS_SYMBOL) AS_SYMBOL(GetStatusString, , )};
static const Binder binder = {LIBRARY_CUBLASLT, &lt, symbols, COUNT_OF(symbols), NULL};

static bool check(Job *job, const char *function, int status) {
    return status == 0 ||
           job_failed(job, function, status == CUBLAS_ALLOC_FAILED, lt.GetStatusString(status));
}

#define TRY(name, ...) check(job, "cublasLt" #name, lt.name(__VA_ARGS__))
#define SET(kind, object, attribute, value)                                                        \
    TRY(kind##SetAttribute, object, attribute, &(value), sizeof(value))

typedef struct Matmul {
    void *operation, *layouts[3], *preference;
    Heuristic choice;
    size_t own_bytes; /* Of the workspace. Our kernel's sums follow. */
} Matmul;

static bool has_own_epilogue(const Product *product) {
    return product->activation > ACTIVATION_GELU_BY_TANH;
}

static uint32_t epilogue_of(const LibraryCall *call) {
    Activation activation = call->product.activation;
    if (!call->operands[ROLE_BIAS].name || has_own_epilogue(&call->product))
        return EPILOGUE_DEFAULT;
    return EPILOGUE_BIAS | (activation == ACTIVATION_RELU           ? EPILOGUE_RELU
                            : activation == ACTIVATION_GELU_BY_TANH ? EPILOGUE_GELU
                                                                    : 0);
}

static bool describe_matrix(Job *job, void **layout, const Matrix *matrix, DataType type) {
    int32_t batch = job->call->product.batch;
    return TRY(MatrixLayoutCreate, layout, type, (uint64_t)matrix->rows, (uint64_t)matrix->columns,
               matrix->leading) &&
           (batch == 1 ||
            (SET(MatrixLayout, *layout, LAYOUT_BATCH_COUNT, batch) &&
             SET(MatrixLayout, *layout, LAYOUT_STRIDED_BATCH_OFFSET, matrix->stride)));
}

static bool describe(Job *job, Matmul *matmul) {
    const Product *p = &job->call->product;
    /* The numbers are real, so the conjugate transpose is the transpose. */
    int32_t transa = MIN(p->a.operation, 1), transb = MIN(p->b.operation, 1);
    uint32_t epilogue = epilogue_of(job->call);
    void *bias = epilogue == EPILOGUE_DEFAULT ? NULL : NO_ADDRESS_YET;
    return TRY(MatmulDescCreate, &matmul->operation, CUBLAS_COMPUTE_32F, DATA_F32) &&
           SET(MatmulDesc, matmul->operation, DESC_TRANSA, transa) &&
           SET(MatmulDesc, matmul->operation, DESC_TRANSB, transb) &&
           SET(MatmulDesc, matmul->operation, DESC_EPILOGUE, epilogue) &&
           SET(MatmulDesc, matmul->operation, DESC_BIAS_POINTER, bias) &&
           describe_matrix(job, &matmul->layouts[0], &p->a, p->input) &&
           describe_matrix(job, &matmul->layouts[1], &p->b, p->input) &&
           describe_matrix(job, &matmul->layouts[2], &p->c,
                           has_own_epilogue(p) ? DATA_F32 : p->output);
}

static bool choose_algorithm(Job *job, Matmul *matmul) {
    uint64_t most_bytes = cublas_workspace_bytes(job);
    uint32_t reduction = REDUCE_IN_COMPUTE_TYPE;
    if (!TRY(MatmulPreferenceCreate, &matmul->preference) ||
        !SET(MatmulPreference, matmul->preference, PREF_MAX_WORKSPACE_BYTES, most_bytes) ||
        !SET(MatmulPreference, matmul->preference, PREF_REDUCTION_SCHEME_MASK, reduction))
        return false;
    void **layouts = matmul->layouts;
    int found = 0;
    int status = lt.MatmulAlgoGetHeuristic(*job->handle, matmul->operation, layouts[0], layouts[1],
                                           layouts[2], layouts[2], matmul->preference, 1,
                                           &matmul->choice, &found);
    if (status != 0 && status != STATUS_NOT_SUPPORTED)
        return check(job, "cublasLtMatmulAlgoGetHeuristic", status);
    return (status == 0 && found > 0) ||
           diag_error(job->diags, "cuBLASLt has no algorithm for these sizes on %s%s",
                      job->routine->session->device->name,
                      job->call->product.input == DATA_E4M3
                          ? "; FP8 needs compute capability 8.9, a alone transposed, and columns "
                            "that are a multiple of 16 bytes apart"
                          : "");
}

static bool prepare(Job *job) {
    enum { ALIGNMENT = 256 };
    Matmul *matmul = job->routine->state;
    if (!(*job->handle || TRY(Create, job->handle)) || !describe(job, matmul) ||
        !choose_algorithm(job, matmul))
        return false;
    matmul->own_bytes = (matmul->choice.workspace_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    job->routine->workspace_bytes = matmul->own_bytes;
    if (!has_own_epilogue(&job->call->product))
        return true;
    job->routine->workspace_bytes += 2 * job->call->operands[OPERAND_OUTPUT].bytes;
    return kernels_load(job->routine->session, job->diags);
}

static bool run(Job *job) {
    const Matmul *matmul = job->routine->state;
    const Product *p = &job->call->product;
    void *const *layouts = matmul->layouts;
    void *c = has_own_epilogue(p) ? (char *)job->workspace + matmul->own_bytes
                                  : job->operands[OPERAND_OUTPUT];
    return (epilogue_of(job->call) == EPILOGUE_DEFAULT ||
            SET(MatmulDesc, matmul->operation, DESC_BIAS_POINTER, job->operands[ROLE_BIAS])) &&
           TRY(Matmul, *job->handle, matmul->operation, &p->alpha, job->operands[0], layouts[0],
               job->operands[1], layouts[1], &p->beta, c, layouts[2], c, layouts[2],
               matmul->choice.algorithm, job->workspace, matmul->own_bytes, job->stream) &&
           (!has_own_epilogue(p) || kernels_activate(job, c));
}

static void release(void *state) {
    Matmul *matmul = state;
    if (matmul->operation)
        lt.MatmulDescDestroy(matmul->operation);
    if (matmul->preference)
        lt.MatmulPreferenceDestroy(matmul->preference);
    for (size_t i = 0; i < COUNT_OF(matmul->layouts); i++)
        if (matmul->layouts[i])
            lt.MatrixLayoutDestroy(matmul->layouts[i]);
}

const Engine cublaslt_engine = {&binder, sizeof(Matmul), prepare, run, .release = release};
