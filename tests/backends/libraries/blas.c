/* cuBLAS and cuBLASLt. A batch of matrices is a tensor of 1 x batch x rows x columns. */
#include "tests/backends/libraries/stand_in.h"

#ifdef HAS_HEADERS
typedef struct Gemm {
    Tensor a, b, c;
    float alpha, beta;
    bool is_tf32;
    cublasLtEpilogue_t epilogue;
    void *bias;
} Gemm;

static double factor(const Gemm *gemm, const Tensor *tensor, const int64_t *at) {
    int exponent;
    double value = tensor_get(tensor, at), fraction = frexp(value, &exponent);
    return gemm->is_tf32 ? ldexp(rint(fraction * 2048), exponent - 11) : value;
}

static void multiply(void *data) {
    const Gemm *gemm = data;
    Tensor bias = tensor_packed(gemm->c.type, 1, 1, gemm->c.sizes[2], 1);
    bias.data = gemm->bias;
    FOR_EACH_POSITION (at, &gemm->c) {
        double x = 0;
        for (int64_t k = 0; k < gemm->a.sizes[3]; k++)
            x += factor(gemm, &gemm->a, AT(0, at[1], at[2], k)) *
                 factor(gemm, &gemm->b, AT(0, at[1], k, at[3]));
        x = gemm->alpha * x + (gemm->beta != 0 ? gemm->beta * tensor_get(&gemm->c, at) : 0);
        x += gemm->epilogue & CUBLASLT_EPILOGUE_BIAS ? tensor_get(&bias, at) : 0;
        if (gemm->epilogue == CUBLASLT_EPILOGUE_GELU_BIAS)
            x *= (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
        tensor_set(&gemm->c, at, gemm->epilogue == CUBLASLT_EPILOGUE_RELU_BIAS ? fmax(x, 0) : x);
    }
}

static int submit(cudaStream_t stream, void *workspace, size_t bytes, Gemm gemm) {
    REQUIRE(workspace && bytes >= WORKSPACE_BYTES);
    REQUIRE(gemm.c.data != gemm.a.data && gemm.c.data != gemm.b.data);
    REQUIRE(gemm.a.sizes[2] == gemm.c.sizes[2] && gemm.b.sizes[3] == gemm.c.sizes[3] &&
            gemm.a.sizes[3] == gemm.b.sizes[2]);
    return enqueue(stream, workspace, multiply, &gemm, sizeof gemm);
}

static int submit_on(cublasHandle_t handle, Gemm gemm) {
    const Handle *self = (Handle *)handle;
    gemm.is_tf32 = self->math == CUBLAS_TF32_TENSOR_OP_MATH || self->math == CUBLAS_TENSOR_OP_MATH;
    return submit(self->stream, self->workspace, self->workspace_bytes, gemm);
}

/* The sizes are those after the operation. */
static Tensor matrix(const void *data, cudaDataType type, cublasOperation_t operation, int64_t rows,
                     int64_t columns, int64_t leading) {
    bool is_plain = operation == CUBLAS_OP_N;
    REQUIRE(leading >= (is_plain ? rows : columns));
    return (Tensor){(void *)data,
                    type,
                    {1, 1, rows, columns},
                    {0, 0, is_plain ? 1 : leading, is_plain ? leading : 1}};
}

static Tensor batch_of(Tensor tensor, int64_t count, int64_t stride) {
    tensor.sizes[1] = count;
    tensor.strides[1] = stride;
    return tensor;
}

static Tensor vector(const float *data, int length, int step) {
    return (Tensor){(float *)data - (step < 0 ? (length - 1) * step : 0),
                    CUDA_R_32F,
                    {1, 1, length, 1},
                    {0, 0, step, 0}};
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    return make_handle(handle);
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    ((Handle *)handle)->stream = stream;
    return cublasSetWorkspace(handle, NULL, 0);
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes) {
    ((Handle *)handle)->workspace = workspace;
    ((Handle *)handle)->workspace_bytes = bytes;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    ((Handle *)handle)->math = mode;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemv(cublasHandle_t handle, cublasOperation_t operation, int m, int n,
                           const float *alpha, const float *a, int lda, const float *x, int incx,
                           const float *beta, float *y, int incy) {
    int rows = operation == CUBLAS_OP_N ? m : n, depth = m + n - rows;
    return submit_on(handle, (Gemm){matrix(a, CUDA_R_32F, operation, rows, depth, lda),
                                    vector(x, depth, incx), vector(y, rows, incy), *alpha, *beta});
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
    REQUIRE(compute == CUBLAS_COMPUTE_32F && algorithm == CUBLAS_GEMM_DEFAULT);
    return submit_on(handle, (Gemm){matrix(a, a_type, transa, m, k, lda),
                                    matrix(b, b_type, transb, k, n, ldb),
                                    matrix(c, c_type, CUBLAS_OP_N, m, n, ldc),
                                    *(const float *)alpha, *(const float *)beta});
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const float *alpha, const float *a, int lda,
                                         long long a_stride, const float *b, int ldb,
                                         long long b_stride, const float *beta, float *c, int ldc,
                                         long long c_stride, int count) {
    return submit_on(
        handle, (Gemm){batch_of(matrix(a, CUDA_R_32F, transa, m, k, lda), count, a_stride),
                       batch_of(matrix(b, CUDA_R_32F, transb, k, n, ldb), count, b_stride),
                       batch_of(matrix(c, CUDA_R_32F, CUBLAS_OP_N, m, n, ldc), count, c_stride),
                       *alpha, *beta});
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float *alpha,
                           const float *a, int lda, const float *b, int ldb, const float *beta,
                           float *c, int ldc) {
    return cublasSgemmStridedBatched(handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0,
                                     beta, c, ldc, 0, 1);
}

typedef struct Operation {
    int32_t transa, transb;
    uint32_t epilogue;
    void *bias;
} Operation;

typedef struct Layout {
    cudaDataType type;
    int64_t rows, columns, leading, stride;
    int32_t batch;
} Layout;

typedef struct Preference {
    uint64_t most_bytes;
    uint32_t reductions;
} Preference;

enum { ALGORITHM = 42 };

#define ATTRIBUTE(name, field)                                                                     \
    if (attribute == (name) && bytes == sizeof(field) && memcpy(&(field), value, bytes))           \
    return CUBLAS_STATUS_SUCCESS

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
    return make_handle(handle);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *operation,
                                        cublasComputeType_t compute, cudaDataType_t scale) {
    REQUIRE(compute == CUBLAS_COMPUTE_32F && scale == CUDA_R_32F);
    return MAKE(operation, Operation, .epilogue = CUBLASLT_EPILOGUE_DEFAULT);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t operation,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
    ATTRIBUTE(CUBLASLT_MATMUL_DESC_TRANSA, ((Operation *)operation)->transa);
    ATTRIBUTE(CUBLASLT_MATMUL_DESC_TRANSB, ((Operation *)operation)->transb);
    ATTRIBUTE(CUBLASLT_MATMUL_DESC_EPILOGUE, ((Operation *)operation)->epilogue);
    ATTRIBUTE(CUBLASLT_MATMUL_DESC_BIAS_POINTER, ((Operation *)operation)->bias);
    return CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
    return MAKE(layout, Layout, type, rows, columns, leading, .batch = 1);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void *value, size_t bytes) {
    ATTRIBUTE(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, ((Layout *)layout)->batch);
    ATTRIBUTE(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, ((Layout *)layout)->stride);
    return CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
    return MAKE(preference, Preference, 0);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void *value, size_t bytes) {
    ATTRIBUTE(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, ((Preference *)preference)->most_bytes);
    ATTRIBUTE(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, ((Preference *)preference)->reductions);
    return CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) {
    return free_object(operation);
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
    return free_object(layout);
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
    return free_object(preference);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
                                              cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[],
                                              int *found) {
    const Preference *wishes = (Preference *)preference;
    REQUIRE(handle && b && c == d && wanted == 1 && wishes->most_bytes >= WORKSPACE_BYTES);
    REQUIRE(wishes->reductions == CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    if (((Layout *)a)->type == CUDA_R_8F_E4M3 && ((Operation *)operation)->transa != CUBLAS_OP_T)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    *results = (cublasLtMatmulHeuristicResult_t){{{ALGORITHM}}, .workspaceSize = WORKSPACE_BYTES};
    *found = 1;
    return CUBLAS_STATUS_SUCCESS;
}

static Tensor laid_out(const void *data, cublasLtMatrixLayout_t layout, int operation) {
    const Layout *l = (Layout *)layout;
    REQUIRE((uintptr_t)data % 256 == 0 && operation != CUBLAS_OP_C);
    return batch_of(matrix(data, l->type, operation, operation ? l->columns : l->rows,
                           operation ? l->rows : l->columns, l->leading),
                    l->batch, l->stride);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t a_layout,
                              const void *b, cublasLtMatrixLayout_t b_layout, const void *beta,
                              const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t *algorithm, void *workspace, size_t bytes,
                              cudaStream_t stream) {
    const Operation *how = (Operation *)operation;
    REQUIRE(handle && c == d && c_layout == d_layout && algorithm->data[0] == ALGORITHM);
    return submit(stream, workspace, bytes,
                  (Gemm){laid_out(a, a_layout, how->transa), laid_out(b, b_layout, how->transb),
                         laid_out(d, d_layout, CUBLAS_OP_N), *(const float *)alpha,
                         *(const float *)beta, .epilogue = how->epilogue, .bias = how->bias});
}
#endif
