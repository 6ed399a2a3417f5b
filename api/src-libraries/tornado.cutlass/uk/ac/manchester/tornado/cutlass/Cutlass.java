package uk.ac.manchester.tornado.cutlass;

import static uk.ac.manchester.tornado.api.internal.LibraryCalls.describe;

import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.types.arrays.BFloat16Array;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;

/**
 * TornadoVM's CUTLASS calls, for {@code TaskGraph.libraryTask}. Gyre serves them with cuBLASLt and
 * kernels of its own. Matrices are row-major: {@code a} is m by k, {@code b} is k by n. With 16-bit
 * elements, n and k are multiples of 4 and sums are made as floats.
 */
public final class Cutlass {
    public static final String LIBRARY_NAME = "nvidia/cutlass";

    private Cutlass() {}

    /** {@code c = alpha a b + beta c}. */
    public static LibraryTaskDescriptor cutlassSgemm(int m, int n, int k, float alpha, FloatArray a,
            FloatArray b, float beta, FloatArray c) {
        return describe(LIBRARY_NAME, "cutlassSgemm", 7, beta, m, n, k, alpha, a, b, beta, c);
    }

    /** {@link #cutlassSgemm} for half floats. */
    public static LibraryTaskDescriptor cutlassHgemm(int m, int n, int k, float alpha, HalfFloatArray a,
            HalfFloatArray b, float beta, HalfFloatArray c) {
        checkRows("cutlassHgemm", n, k);
        return describe(LIBRARY_NAME, "cutlassHgemm", 7, beta, m, n, k, alpha, a, b, beta, c);
    }

    /** {@link #cutlassSgemm} for bfloat16. */
    public static LibraryTaskDescriptor cutlassBgemm(int m, int n, int k, float alpha, BFloat16Array a,
            BFloat16Array b, float beta, BFloat16Array c) {
        checkRows("cutlassBgemm", n, k);
        return describe(LIBRARY_NAME, "cutlassBgemm", 7, beta, m, n, k, alpha, a, b, beta, c);
    }

    /** {@link #cutlassHgemm} for each of several matrices, which lie end to end. */
    public static LibraryTaskDescriptor cutlassHgemmBatched(int m, int n, int k, float alpha,
            HalfFloatArray a, HalfFloatArray b, float beta, HalfFloatArray c, int batchCount) {
        checkRows("cutlassHgemmBatched", n, k);
        return describe(LIBRARY_NAME, "cutlassHgemmBatched", 7, beta, m, n, k, alpha, a, b, beta, c,
                batchCount);
    }

    /** {@code c = max(x, 0)}, where x is {@code a b} with {@code bias[j]} added to column j. */
    public static LibraryTaskDescriptor cutlassGemmBiasRelu(int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        return fused("cutlassGemmBiasRelu", m, n, k, a, b, bias, c);
    }

    /** As {@link #cutlassGemmBiasRelu}, with {@code x (1 + erf(x / sqrt(2))) / 2}. */
    public static LibraryTaskDescriptor cutlassGemmBiasGelu(int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        return fused("cutlassGemmBiasGelu", m, n, k, a, b, bias, c);
    }

    /** As {@link #cutlassGemmBiasRelu}, with {@code x / (1 + exp(-x))}. */
    public static LibraryTaskDescriptor cutlassGemmBiasSilu(int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        return fused("cutlassGemmBiasSilu", m, n, k, a, b, bias, c);
    }

    /** As {@link #cutlassGemmBiasRelu}, with {@code 1 / (1 + exp(-x))}. */
    public static LibraryTaskDescriptor cutlassGemmBiasSigmoid(int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        return fused("cutlassGemmBiasSigmoid", m, n, k, a, b, bias, c);
    }

    /** As {@link #cutlassGemmBiasRelu}, with {@code tanh(x)}. */
    public static LibraryTaskDescriptor cutlassGemmBiasTanh(int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        return fused("cutlassGemmBiasTanh", m, n, k, a, b, bias, c);
    }

    /** As {@link #cutlassGemmBiasRelu}, with {@code x clamp(x + 3, 0, 6) / 6}. */
    public static LibraryTaskDescriptor cutlassGemmBiasHardSwish(int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        return fused("cutlassGemmBiasHardSwish", m, n, k, a, b, bias, c);
    }

    private static LibraryTaskDescriptor fused(String function, int m, int n, int k, HalfFloatArray a,
            HalfFloatArray b, HalfFloatArray bias, HalfFloatArray c) {
        checkRows(function, n, k);
        return describe(LIBRARY_NAME, function, 6, 0, m, n, k, a, b, bias, c);
    }

    // TornadoVM refuses these shapes as the graph is built, and programs catch that to take another path.
    private static void checkRows(String function, int n, int k) {
        if (n % 4 != 0 || k % 4 != 0) {
            throw new TornadoRuntimeException(
                    function + " needs n and k to be multiples of 4, but they are " + n + " and " + k);
        }
    }
}
