/* The calls of Tasks.java, made from C. Prints each one's median time with its wait, in us. */
/* The linter also sees this file where the headers are not installed. */
#if __has_include(<cublasLt.h>) && __has_include(<cudnn.h>)
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cudnn.h>
#include <cufft.h>
#include <cusparse.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 256, RUNS = 5000, WORKSPACE = 32 << 20 };

#define MUST(call) ((call) ? (fprintf(stderr, "failed: %s\n", #call), exit(1)) : (void)0)

/* The first half of the runs warms up. */
#define MEASURE(name, call)                                                                        \
    do {                                                                                           \
        for (int run = 0; run < 2 * RUNS; run++) {                                                 \
            double start = now();                                                                  \
            MUST(call);                                                                            \
            MUST(cudaStreamSynchronize(stream));                                                   \
            times[run % RUNS] = now() - start;                                                     \
        }                                                                                          \
        qsort(times, RUNS, sizeof *times, compare);                                                \
        printf("%s %.1f\n", name, times[RUNS / 2]);                                                \
    } while (0)

static const float one = 1, zero = 0;
static double times[RUNS];
static cudaStream_t stream;
static void *a, *b, *c, *workspace;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static int compare(const void *x, const void *y) {
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

static void *zeros(size_t bytes) {
    void *memory;
    MUST(cudaMalloc(&memory, bytes));
    MUST(cudaMemset(memory, 0, bytes));
    return memory;
}

static void measure_cublas(void) {
    cublasHandle_t blas;
    MUST(cublasCreate(&blas));
    MUST(cublasSetStream(blas, stream));
    MUST(cublasSetWorkspace(blas, workspace, WORKSPACE));
    MEASURE("cublasSgemv", cublasSgemv(blas, CUBLAS_OP_T, N, N, &one, a, N, b, 1, &zero, c, 1));
    MEASURE("cublasSgemm",
            cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, b, N, &zero, c, N));
}

static void measure_cublaslt(void) {
    cublasLtHandle_t lt;
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t layout;
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t best;
    int found;
    MUST(cublasLtCreate(&lt));
    MUST(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    MUST(cublasLtMatrixLayoutCreate(&layout, CUDA_R_16F, N, N, N));
    MUST(cublasLtMatmulPreferenceCreate(&preference));
    MUST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                              &(uint64_t){WORKSPACE}, sizeof(uint64_t)));
    MUST(cublasLtMatmulAlgoGetHeuristic(lt, operation, layout, layout, layout, layout, preference,
                                        1, &best, &found));
    MEASURE("ltMatmulFP16",
            cublasLtMatmul(lt, operation, &one, a, layout, b, layout, &zero, c, layout, c, layout,
                           &best.algo, workspace, WORKSPACE, stream));
}

static void measure_cufft(void) {
    cufftHandle plan;
    MUST(cufftPlan1d(&plan, N, CUFFT_C2C, N / 2));
    MUST(cufftSetStream(plan, stream));
    MEASURE("cufftForwardC2C", cufftExecC2C(plan, a, c, CUFFT_FORWARD));
}

static void measure_cudnn(void) {
    cudnnHandle_t dnn;
    cudnnTensorDescriptor_t rows;
    MUST(cudnnCreate(&dnn));
    MUST(cudnnSetStream(dnn, stream));
    MUST(cudnnCreateTensorDescriptor(&rows));
    MUST(cudnnSetTensor4dDescriptor(rows, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, N, N, 1, 1));
    MEASURE("cudnnSoftmax",
            cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_INSTANCE, &one,
                                rows, a, &zero, rows, c));
}

static void measure_cusparse(void) {
    int counting[N + 1];
    for (int i = 0; i <= N; i++)
        counting[i] = i;
    void *diagonal = zeros(sizeof counting);
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t x, y;
    MUST(cudaMemcpy(diagonal, counting, sizeof counting, cudaMemcpyHostToDevice));
    MUST(cusparseCreate(&sparse));
    MUST(cusparseSetStream(sparse, stream));
    MUST(cusparseCreateCsr(&matrix, N, N, N, diagonal, diagonal, a, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    MUST(cusparseCreateDnVec(&x, N, b, CUDA_R_32F));
    MUST(cusparseCreateDnVec(&y, N, c, CUDA_R_32F));
    MEASURE("cusparseSpMV",
            cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y,
                         CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, workspace));
}

int main(void) {
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    a = zeros(sizeof(float[N][N]));
    b = zeros(sizeof(float[N][N]));
    c = zeros(sizeof(float[N][N]));
    workspace = zeros(WORKSPACE);
    measure_cublas();
    measure_cublaslt();
    measure_cufft();
    measure_cudnn();
    measure_cusparse();
    return 0;
}
#else
typedef int WithoutHeaders;
#endif
