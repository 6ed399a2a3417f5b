package uk.ac.manchester.tornado.cublas;

import static uk.ac.manchester.tornado.api.internal.LibraryCalls.describe;

import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.types.arrays.BFloat16Array;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.cublas.enums.CuBlasMathMode;

/**
 * Calls of cuBLAS, for {@code TaskGraph.libraryTask}. Matrices are column-major, and an operation
 * is a {@code CuBlasOperation.operation()}.
 */
public final class CuBlas {
    public static final String LIBRARY_NAME = "nvidia/cublas";

    private CuBlas() {}

    /** {@code y = alpha op(a) x + beta y}, where {@code a} has m rows and n columns. */
    public static LibraryTaskDescriptor cublasSgemv(int operation, int m, int n, float alpha,
            FloatArray a, int lda, FloatArray x, int incx, float beta, FloatArray y, int incy) {
        return describe(LIBRARY_NAME, "cublasSgemv", 9, beta, operation, m, n, alpha, a, lda, x, incx,
                beta, y, incy);
    }

    /**
     * {@code c = alpha op(a) op(b) + beta c}, where {@code op(a)} is m by k and {@code op(b)} is k
     * by n.
     */
    public static LibraryTaskDescriptor cublasSgemm(int transa, int transb, int m, int n, int k,
            float alpha, FloatArray a, int lda, FloatArray b, int ldb, float beta, FloatArray c,
            int ldc) {
        return describe(LIBRARY_NAME, "cublasSgemm", 11, beta, transa, transb, m, n, k, alpha, a, lda,
                b, ldb, beta, c, ldc);
    }

    /** {@link #cublasSgemm} on tensor cores, which round each factor to 11 significant bits. */
    public static LibraryTaskDescriptor cublasSgemmTF32(int transa, int transb, int m, int n, int k,
            float alpha, FloatArray a, int lda, FloatArray b, int ldb, float beta, FloatArray c,
            int ldc) {
        CuBlasOptions options =
                new CuBlasOptions().withMathMode(CuBlasMathMode.CUBLAS_TF32_TENSOR_OP_MATH);
        return cublasSgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c,
                ldc).withTuning(options);
    }

    /**
     * {@link #cublasSgemm} for each of several matrices, which start a stride of elements apart.
     */
    public static LibraryTaskDescriptor cublasSgemmStridedBatched(int transa, int transb, int m, int n,
            int k, float alpha, FloatArray a, int lda, long strideA, FloatArray b, int ldb,
            long strideB, float beta, FloatArray c, int ldc, long strideC, int batchCount) {
        return describe(LIBRARY_NAME, "cublasSgemmStridedBatched", 13, beta, transa, transb, m, n, k,
                alpha, a, lda, strideA, b, ldb, strideB, beta, c, ldc, strideC, batchCount);
    }

    /** {@link #cublasSgemm} for half floats, summed as floats. */
    public static LibraryTaskDescriptor cublasGemmExFP16(int transa, int transb, int m, int n, int k,
            float alpha, HalfFloatArray a, int lda, HalfFloatArray b, int ldb, float beta,
            HalfFloatArray c, int ldc) {
        return describe(LIBRARY_NAME, "cublasGemmExFP16", 11, beta, transa, transb, m, n, k, alpha, a,
                lda, b, ldb, beta, c, ldc);
    }

    /** {@link #cublasSgemm} from half floats to floats. */
    public static LibraryTaskDescriptor cublasGemmExFP16FP32(int transa, int transb, int m, int n,
            int k, float alpha, HalfFloatArray a, int lda, HalfFloatArray b, int ldb, float beta,
            FloatArray c, int ldc) {
        return describe(LIBRARY_NAME, "cublasGemmExFP16FP32", 11, beta, transa, transb, m, n, k, alpha,
                a, lda, b, ldb, beta, c, ldc);
    }

    /** {@link #cublasSgemm} for bfloat16, summed as floats. */
    public static LibraryTaskDescriptor cublasGemmExBF16(int transa, int transb, int m, int n, int k,
            float alpha, BFloat16Array a, int lda, BFloat16Array b, int ldb, float beta,
            BFloat16Array c, int ldc) {
        return describe(LIBRARY_NAME, "cublasGemmExBF16", 11, beta, transa, transb, m, n, k, alpha, a,
                lda, b, ldb, beta, c, ldc);
    }
}
