/* Products of a CSR matrix by cuSPARSE. */
#include "backends/libraries/engine.h"

enum { ALLOC_FAILED = 2, INDEX_32I = 2, BASE_ZERO = 0, ORDER_ROW = 2, AS_IT_IS = 0, ANY_WAY = 0 };
enum { ROLE_OFFSETS, ROLE_COLUMNS, ROLE_VALUES, ROLE_DENSE, INDEX_RULES = 4 };

/* clang-format off */
#define FACTORS const float *, void *, void *, const float *, void *, DataType, int
#define CUSPARSE_FUNCTIONS(X) \
    X(Create,          , (void **)) \
    X(SetStream,       , (void *, CUstream)) \
    X(CreateCsr,       , (void **, int64_t, int64_t, int64_t, void *, void *, void *, int, int, \
                          int, DataType)) \
    X(CsrSetPointers,  , (void *, void *, void *, void *)) \
    X(DestroySpMat,    , (void *)) \
    X(CreateDnVec,     , (void **, int64_t, void *, DataType)) \
    X(DnVecSetValues,  , (void *, void *)) \
    X(DestroyDnVec,    , (void *)) \
    X(CreateDnMat,     , (void **, int64_t, int64_t, int64_t, void *, DataType, int)) \
    X(DnMatSetValues,  , (void *, void *)) \
    X(DestroyDnMat,    , (void *)) \
    X(SpMV_bufferSize, , (void *, int, FACTORS, size_t *)) \
    X(SpMV,            , (void *, int, FACTORS, void *)) \
    X(SpMM_bufferSize, , (void *, int, int, FACTORS, size_t *)) \
    X(SpMM,            , (void *, int, int, FACTORS, void *))
/* clang-format on */

typedef struct Cusparse {
    CUSPARSE_FUNCTIONS(AS_LIBRARY_FIELD)
    const char *(*GetErrorString)(int);
} Cusparse;

static Cusparse cusparse;

#define AS_SYMBOL(name, symbol, params) {"cusparse" #name, offsetof(Cusparse, name)},
static const Symbol symbols[] = {CUSPARSE_FUNCTIONS(AS_SYMBOL) AS_SYMBOL(GetErrorString, , )};
static const Binder binder = {LIBRARY_CUSPARSE, &cusparse, symbols, COUNT_OF(symbols),
                              &cusparse.SetStream};

static bool check(Job *job, const char *function, int status) {
    return status == 0 ||
           job_failed(job, function, status == ALLOC_FAILED, cusparse.GetErrorString(status));
}

#define TRY(name, ...) check(job, "cusparse" #name, cusparse.name(__VA_ARGS__))

typedef struct Descriptors {
    void *matrix, *input, *output;
    bool are_vectors;
} Descriptors;

static const float one = 1, zero = 0;

#define PRODUCT(d) &one, (d)->matrix, (d)->input, &zero, (d)->output, DATA_F32, ANY_WAY

static bool describe_dense(Job *job, void **descriptor, int rows) {
    int width = job->call->sparse.width;
    return job->call->sparse.is_by_vector
               ? TRY(CreateDnVec, descriptor, rows, NO_ADDRESS_YET, DATA_F32)
               : TRY(CreateDnMat, descriptor, rows, width, width, NO_ADDRESS_YET, DATA_F32,
                     ORDER_ROW);
}

static bool prepare(Job *job) {
    const SparseProduct *shape = &job->call->sparse;
    Descriptors *d = job->routine->state;
    size_t bytes = 0;
    d->are_vectors = shape->is_by_vector;
    bool is_prepared =
        (*job->handle || TRY(Create, job->handle)) &&
        TRY(CreateCsr, &d->matrix, shape->rows, shape->columns, shape->entries, NO_ADDRESS_YET,
            NO_ADDRESS_YET, NO_ADDRESS_YET, INDEX_32I, INDEX_32I, BASE_ZERO, DATA_F32) &&
        describe_dense(job, &d->input, shape->columns) &&
        describe_dense(job, &d->output, shape->rows) &&
        (d->are_vectors
             ? TRY(SpMV_bufferSize, *job->handle, AS_IT_IS, PRODUCT(d), &bytes)
             : TRY(SpMM_bufferSize, *job->handle, AS_IT_IS, AS_IT_IS, PRODUCT(d), &bytes));
    job->routine->workspace_bytes = MAX(bytes, (size_t)INDEX_RULES * INDEX_RULE_BYTES);
    return is_prepared;
}

static bool run(Job *job) {
    const Descriptors *d = job->routine->state;
    void **at = job->operands;
    if (!TRY(SetStream, *job->handle, job->stream) ||
        !TRY(CsrSetPointers, d->matrix, at[ROLE_OFFSETS], at[ROLE_COLUMNS], at[ROLE_VALUES]))
        return false;
    if (d->are_vectors)
        return TRY(DnVecSetValues, d->input, at[ROLE_DENSE]) &&
               TRY(DnVecSetValues, d->output, at[OPERAND_OUTPUT]) &&
               TRY(SpMV, *job->handle, AS_IT_IS, PRODUCT(d), job->workspace);
    return TRY(DnMatSetValues, d->input, at[ROLE_DENSE]) &&
           TRY(DnMatSetValues, d->output, at[OPERAND_OUTPUT]) &&
           TRY(SpMM, *job->handle, AS_IT_IS, AS_IT_IS, PRODUCT(d), job->workspace);
}

/* cuSPARSE trusts them, and a stray access ends the process's use of the GPU. */
static bool check_indices(Job *job) {
    int64_t rows = job->call->sparse.rows, entries = job->call->sparse.entries;
    const IndexRule rules[INDEX_RULES] = {
        {ROLE_OFFSETS, false, 0, 1, 0, 0},
        {ROLE_OFFSETS, false, rows, rows + 1, entries, entries},
        {ROLE_OFFSETS, true, 1, rows, 0, entries},
        {ROLE_COLUMNS, false, 0, entries, 0, job->call->sparse.columns - 1}};
    return kernels_check_indices(job, rules, INDEX_RULES);
}

static void release(void *state) {
    const Descriptors *d = state;
    int (*destroy)(void *) = d->are_vectors ? cusparse.DestroyDnVec : cusparse.DestroyDnMat;
    if (d->matrix)
        cusparse.DestroySpMat(d->matrix);
    if (d->input)
        destroy(d->input);
    if (d->output)
        destroy(d->output);
}

const Engine cusparse_engine = {&binder, sizeof(Descriptors), prepare, run, release, check_indices};
