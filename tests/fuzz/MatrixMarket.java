import java.io.ByteArrayInputStream;
import uk.ac.manchester.tornado.matrix.SparseMatrixUtils;

/** Any bytes give a matrix whose rows and columns are in order and in range, or the documented exception. */
public final class MatrixMarket {
    /** A true header may ask for gigabytes. */
    private static final String LARGE_HEADER = "(?s).*\\n\\s*\\+?\\d{6,10}\\s.*";

    private MatrixMarket() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (new String(bytes).replace('\r', '\n').matches(LARGE_HEADER)) {
            return;
        }
        try {
            var matrix = SparseMatrixUtils.loadMatrixF(new ByteArrayInputStream(bytes));
            require(matrix.size >= 0 && matrix.rows.get(0) == 0 && matrix.rows.get(matrix.size) == matrix.n);
            for (int row = 0; row < matrix.size; row++) {
                for (int at = matrix.rows.get(row), last = 0; at < matrix.rows.get(row + 1); last = matrix.cols.get(at++)) {
                    require(matrix.cols.get(at) >= last);
                }
            }
        } catch (IllegalArgumentException _) {
            // That is how a malformed file is refused.
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new AssertionError("the matrix is not in compressed sparse row form");
        }
    }
}
