package uk.ac.manchester.tornado.cublas;

import static uk.ac.manchester.tornado.api.internal.LibraryCalls.describe;

import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;

/**
 * Calls of cuBLASLt, for {@code TaskGraph.libraryTask}. The arguments are those of {@link
 * CuBlas#cublasSgemm}, and sums are made as floats.
 */
public final class CuBlasLt {
    public static final String LIBRARY_NAME = "nvidia/cublaslt";

    private CuBlasLt() {}

    /** {@code c = alpha op(a) op(b) + beta c}. */
    public static LibraryTaskDescriptor ltMatmulFP32(int transa, int transb, int m, int n, int k,
            float alpha, FloatArray a, int lda, FloatArray b, int ldb, float beta, FloatArray c,
            int ldc) {
        return describe(LIBRARY_NAME, "ltMatmulFP32", 11, beta, transa, transb, m, n, k, alpha, a, lda,
                b, ldb, beta, c, ldc);
    }

    /** {@link #ltMatmulFP32} for half floats. */
    public static LibraryTaskDescriptor ltMatmulFP16(int transa, int transb, int m, int n, int k,
            float alpha, HalfFloatArray a, int lda, HalfFloatArray b, int ldb, float beta,
            HalfFloatArray c, int ldc) {
        return describe(LIBRARY_NAME, "ltMatmulFP16", 11, beta, transa, transb, m, n, k, alpha, a, lda,
                b, ldb, beta, c, ldc);
    }

    /**
     * {@link #ltMatmulFP32} from E4M3 bytes to half floats. Ada and Hopper need {@code a} alone
     * transposed, and columns that start 16 bytes apart or a multiple of that.
     */
    public static LibraryTaskDescriptor ltMatmulFP8(int transa, int transb, int m, int n, int k,
            float alpha, ByteArray a, int lda, ByteArray b, int ldb, float beta, HalfFloatArray c,
            int ldc) {
        return describe(LIBRARY_NAME, "ltMatmulFP8", 11, beta, transa, transb, m, n, k, alpha, a, lda,
                b, ldb, beta, c, ldc);
    }

    /** {@link #ltMatmulFP16}, with {@code bias[i]} added to row i. */
    public static LibraryTaskDescriptor ltMatmulBiasFP16(int transa, int transb, int m, int n, int k,
            float alpha, HalfFloatArray a, int lda, HalfFloatArray b, int ldb, float beta,
            HalfFloatArray c, int ldc, HalfFloatArray bias) {
        return describe(LIBRARY_NAME, "ltMatmulBiasFP16", 11, beta, transa, transb, m, n, k, alpha, a,
                lda, b, ldb, beta, c, ldc, bias);
    }

    /** {@link #ltMatmulBiasFP16}, followed by the tanh approximation of GELU. */
    public static LibraryTaskDescriptor ltMatmulGeluBiasFP16(int transa, int transb, int m, int n,
            int k, float alpha, HalfFloatArray a, int lda, HalfFloatArray b, int ldb, float beta,
            HalfFloatArray c, int ldc, HalfFloatArray bias) {
        return describe(LIBRARY_NAME, "ltMatmulGeluBiasFP16", 11, beta, transa, transb, m, n, k, alpha,
                a, lda, b, ldb, beta, c, ldc, bias);
    }
}
