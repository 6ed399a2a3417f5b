package uk.ac.manchester.tornado.cufft;

import static uk.ac.manchester.tornado.api.internal.LibraryCalls.describe;

import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;

/**
 * Calls of cuFFT, for {@code TaskGraph.libraryTask}. A complex number is two elements, the real
 * part first. A batch's sequences lie end to end. No transform divides by its size.
 */
public final class CuFft {
    public static final String LIBRARY_NAME = "nvidia/cufft";

    private CuFft() {}

    /** Transforms sequences of n complex numbers. */
    public static LibraryTaskDescriptor cufftForwardC2C(FloatArray input, FloatArray output, int n,
            int batch) {
        return describe(LIBRARY_NAME, "cufftForwardC2C", 1, 0, input, output, n, batch);
    }

    /** Undoes {@link #cufftForwardC2C}, but for a factor of n. */
    public static LibraryTaskDescriptor cufftInverseC2C(FloatArray input, FloatArray output, int n,
            int batch) {
        return describe(LIBRARY_NAME, "cufftInverseC2C", 1, 0, input, output, n, batch);
    }

    /** Transforms sequences of n real numbers into {@code n / 2 + 1} complex ones. */
    public static LibraryTaskDescriptor cufftForwardR2C(FloatArray input, FloatArray output, int n,
            int batch) {
        return describe(LIBRARY_NAME, "cufftForwardR2C", 1, 0, input, output, n, batch);
    }

    /** Undoes {@link #cufftForwardR2C}, but for a factor of n. */
    public static LibraryTaskDescriptor cufftInverseC2R(FloatArray input, FloatArray output, int n,
            int batch) {
        return describe(LIBRARY_NAME, "cufftInverseC2R", 1, 0, input, output, n, batch);
    }

    /** {@link #cufftForwardC2C} for doubles. */
    public static LibraryTaskDescriptor cufftForwardZ2Z(DoubleArray input, DoubleArray output, int n,
            int batch) {
        return describe(LIBRARY_NAME, "cufftForwardZ2Z", 1, 0, input, output, n, batch);
    }

    /** {@link #cufftInverseC2C} for doubles. */
    public static LibraryTaskDescriptor cufftInverseZ2Z(DoubleArray input, DoubleArray output, int n,
            int batch) {
        return describe(LIBRARY_NAME, "cufftInverseZ2Z", 1, 0, input, output, n, batch);
    }

    /** Transforms nx rows of ny complex numbers along both axes. */
    public static LibraryTaskDescriptor cufftForward2dC2C(FloatArray input, FloatArray output, int nx,
            int ny) {
        return describe(LIBRARY_NAME, "cufftForward2dC2C", 1, 0, input, output, nx, ny);
    }

    /** Undoes {@link #cufftForward2dC2C}, but for a factor of {@code nx * ny}. */
    public static LibraryTaskDescriptor cufftInverse2dC2C(FloatArray input, FloatArray output, int nx,
            int ny) {
        return describe(LIBRARY_NAME, "cufftInverse2dC2C", 1, 0, input, output, nx, ny);
    }
}
