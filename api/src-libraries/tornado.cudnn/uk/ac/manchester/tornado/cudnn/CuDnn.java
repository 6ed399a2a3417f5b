package uk.ac.manchester.tornado.cudnn;

import static uk.ac.manchester.tornado.api.internal.LibraryCalls.describe;

import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;

/**
 * Calls of cuDNN, for {@code TaskGraph.libraryTask}. A tensor is row-major: n images of c channels
 * of h rows of w elements.
 */
public final class CuDnn {
    public static final String LIBRARY_NAME = "nvidia/cudnn";

    private CuDnn() {}

    /** {@code max(x, 0)} of the first {@code size} elements. */
    public static LibraryTaskDescriptor cudnnRelu(FloatArray input, FloatArray output, int size) {
        return describe(LIBRARY_NAME, "cudnnRelu", 1, 0, input, output, size);
    }

    /** {@code 1 / (1 + exp(-x))} of the first {@code size} elements. */
    public static LibraryTaskDescriptor cudnnSigmoid(FloatArray input, FloatArray output, int size) {
        return describe(LIBRARY_NAME, "cudnnSigmoid", 1, 0, input, output, size);
    }

    /** {@code tanh(x)} of the first {@code size} elements. */
    public static LibraryTaskDescriptor cudnnTanh(FloatArray input, FloatArray output, int size) {
        return describe(LIBRARY_NAME, "cudnnTanh", 1, 0, input, output, size);
    }

    /** The softmax of each row. */
    public static LibraryTaskDescriptor cudnnSoftmax(FloatArray input, FloatArray output, int rows,
            int cols) {
        return describe(LIBRARY_NAME, "cudnnSoftmax", 1, 0, input, output, rows, cols);
    }

    /**
     * The maximum of each square window. An image comes out {@code (h - window) / stride + 1} high.
     */
    public static LibraryTaskDescriptor cudnnMaxPool2d(FloatArray input, FloatArray output, int n,
            int c, int h, int w, int window, int stride) {
        return describe(LIBRARY_NAME, "cudnnMaxPool2d", 1, 0, input, output, n, c, h, w, window,
                stride);
    }

    /**
     * Cross-correlates each image with k filters of c channels, r rows and s columns. An image
     * comes out with k channels, {@code (h + 2 * pad - r) / stride + 1} high.
     */
    public static LibraryTaskDescriptor cudnnConv2d(FloatArray input, FloatArray filter,
            FloatArray output, int n, int c, int h, int w, int k, int r, int s, int pad, int stride) {
        return describe(LIBRARY_NAME, "cudnnConv2d", 2, 0, input, filter, output, n, c, h, w, k, r, s,
                pad, stride);
    }

    /**
     * {@code o = softmax(scale q transpose(k)) v} for b times h heads, each with sQ queries and sKv
     * keys of d elements. If causal, query i sees keys 0 to i. d is a multiple of 8.
     */
    public static LibraryTaskDescriptor sdpaForward(HalfFloatArray q, HalfFloatArray k,
            HalfFloatArray v, HalfFloatArray o, int b, int h, int sQ, int sKv, int d, float scale,
            boolean causal) {
        return describe(LIBRARY_NAME, "sdpaForward", 3, 0, q, k, v, o, b, h, sQ, sKv, d, scale, causal);
    }
}
