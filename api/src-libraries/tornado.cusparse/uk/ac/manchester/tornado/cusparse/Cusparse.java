package uk.ac.manchester.tornado.cusparse;

import static uk.ac.manchester.tornado.api.internal.LibraryCalls.describe;

import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/**
 * Calls of cuSPARSE, for {@code TaskGraph.libraryTask}. The sparse matrix is in CSR form, counted
 * from 0, with nnz entries. Dense matrices are row-major.
 */
public final class Cusparse {
    public static final String LIBRARY_NAME = "nvidia/cusparse";

    private Cusparse() {}

    /** Multiplies the sparse matrix by {@code x}, into {@code y}. */
    public static LibraryTaskDescriptor cusparseSpMV(int rows, int cols, int nnz,
            IntArray csrRowOffsets, IntArray csrColInd, FloatArray csrValues, FloatArray x,
            FloatArray y) {
        return describe(LIBRARY_NAME, "cusparseSpMV", 7, 0, rows, cols, nnz, csrRowOffsets, csrColInd,
                csrValues, x, y);
    }

    /** Multiplies the sparse matrix by {@code b}, which is k by n, into {@code c}. */
    public static LibraryTaskDescriptor cusparseSpMM(int rows, int k, int n, int nnz,
            IntArray csrRowOffsets, IntArray csrColInd, FloatArray csrValues, FloatArray b,
            FloatArray c) {
        return describe(LIBRARY_NAME, "cusparseSpMM", 8, 0, rows, k, n, nnz, csrRowOffsets, csrColInd,
                csrValues, b, c);
    }
}
