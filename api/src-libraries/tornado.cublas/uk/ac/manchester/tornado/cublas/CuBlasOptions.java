package uk.ac.manchester.tornado.cublas;

import uk.ac.manchester.tornado.cublas.enums.CuBlasMathMode;

/** What {@code LibraryTaskDescriptor.withTuning} takes for a call of {@link CuBlas}. */
public final class CuBlasOptions {
    // runtime/library_calls.c reads these.
    private CuBlasMathMode mathMode = CuBlasMathMode.CUBLAS_DEFAULT_MATH;
    private long workspaceBytes;

    public CuBlasOptions() {}

    public CuBlasOptions withMathMode(CuBlasMathMode mode) {
        mathMode = mode;
        return this;
    }

    public CuBlasMathMode getMathMode() {
        return mathMode;
    }

    /** Gives cuBLAS at least so much scratch memory on the device. */
    public CuBlasOptions withWorkspace(long bytes) {
        workspaceBytes = bytes;
        return this;
    }

    public long getWorkspaceBytes() {
        return workspaceBytes;
    }
}
