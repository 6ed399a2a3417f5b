/* cuSPARSE. A vector is a matrix of one column. */
#include "tests/backends/libraries/stand_in.h"

#ifdef HAS_HEADERS
typedef struct Csr {
    int64_t rows, columns, entries;
    const int *offsets, *where;
    const float *values;
} Csr;

typedef struct Product {
    Csr a;
    Tensor b, c;
} Product;

static void multiply(void *data) {
    const Product *p = data;
    REQUIRE(p->a.offsets[0] == 0 && p->a.offsets[p->a.rows] == p->a.entries);
    FOR_EACH_POSITION (at, &p->c) {
        double sum = 0;
        for (int i = p->a.offsets[at[2]]; i < p->a.offsets[at[2] + 1]; i++) {
            REQUIRE(p->a.where[i] >= 0 && p->a.where[i] < p->a.columns);
            sum += p->a.values[i] * tensor_get(&p->b, AT(0, 0, p->a.where[i], at[3]));
        }
        tensor_set(&p->c, at, sum);
    }
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle) {
    return make_handle(handle);
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
    ((Handle *)handle)->stream = stream;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                                   int64_t entries, void *offsets, void *where, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
    REQUIRE(offset_type == CUSPARSE_INDEX_32I && index_type == CUSPARSE_INDEX_32I);
    REQUIRE(base == CUSPARSE_INDEX_BASE_ZERO && type == CUDA_R_32F);
    return MAKE(matrix, Csr, rows, columns, entries, offsets, where, values);
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *where,
                                        void *values) {
    Csr *csr = (Csr *)matrix;
    *csr = (Csr){csr->rows, csr->columns, csr->entries, offsets, where, values};
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t leading, void *values, cudaDataType type,
                                     cusparseOrder_t order) {
    REQUIRE(order == CUSPARSE_ORDER_ROW);
    return MAKE(matrix, Tensor, values, type, {1, 1, rows, columns}, {0, 0, leading, 1});
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t size, void *values,
                                     cudaDataType type) {
    return MAKE(vector, Tensor, values, type, {1, 1, size, 1}, {0, 0, 1, 0});
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void *values) {
    ((Tensor *)matrix)->data = values;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void *values) {
    return cusparseDnMatSetValues((cusparseDnMatDescr_t)vector, values);
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
    return free_object(matrix);
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
    return free_object(matrix);
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) {
    return free_object(vector);
}

/* With no workspace, it only tells how much it needs. */
static int submit(cusparseHandle_t handle, bool is_plain, const void *alpha, const void *a,
                  const void *b, const void *beta, const void *c, void *workspace, size_t *bytes) {
    Product p = {*(const Csr *)a, *(const Tensor *)b, *(const Tensor *)c};
    REQUIRE(is_plain && *(const float *)alpha == 1 && *(const float *)beta == 0);
    REQUIRE(p.a.columns == p.b.sizes[2] && p.a.rows == p.c.sizes[2] && (workspace || bytes));
    if (workspace)
        return enqueue(((Handle *)handle)->stream, workspace, multiply, &p, sizeof p);
    *bytes = WORKSPACE_BYTES;
    return CUSPARSE_STATUS_SUCCESS;
}

#define BY_VECTOR(last)                                                                            \
    cusparseHandle_t handle, cusparseOperation_t operation, const void *alpha,                     \
        cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, const void *beta,                \
        cusparseDnVecDescr_t c, cudaDataType type, cusparseSpMVAlg_t algorithm, last
#define BY_MATRIX(last)                                                                            \
    cusparseHandle_t handle, cusparseOperation_t operation, cusparseOperation_t other,             \
        const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,               \
        const void *beta, cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t algorithm,  \
        last
#define SUBMIT(is_plain, workspace, bytes)                                                         \
    submit(handle,                                                                                 \
           operation == CUSPARSE_OPERATION_NON_TRANSPOSE && type == CUDA_R_32F && (is_plain),      \
           alpha, a, b, beta, c, workspace, bytes)

cusparseStatus_t cusparseSpMV_bufferSize(BY_VECTOR(size_t *bytes)) {
    return SUBMIT(algorithm == CUSPARSE_SPMV_ALG_DEFAULT, NULL, bytes);
}

cusparseStatus_t cusparseSpMV(BY_VECTOR(void *workspace)) {
    return SUBMIT(algorithm == CUSPARSE_SPMV_ALG_DEFAULT, workspace, NULL);
}

cusparseStatus_t cusparseSpMM_bufferSize(BY_MATRIX(size_t *bytes)) {
    return SUBMIT(other == operation && algorithm == CUSPARSE_SPMM_ALG_DEFAULT, NULL, bytes);
}

cusparseStatus_t cusparseSpMM(BY_MATRIX(void *workspace)) {
    return SUBMIT(other == operation && algorithm == CUSPARSE_SPMM_ALG_DEFAULT, workspace, NULL);
}
#endif
