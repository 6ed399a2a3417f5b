package types;

import static support.Check.assertClose;
import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.matrix.Matrix2DFloat;
import uk.ac.manchester.tornado.api.types.matrix.Matrix4x4Float;
import uk.ac.manchester.tornado.matrix.MatrixFloatOps;
import uk.ac.manchester.tornado.matrix.MatrixMath;
import uk.ac.manchester.tornado.matrix.SparseMatrixUtils;

final class MatrixModuleTest {
    static void testGemmLeavesItsOperands() {
        Matrix2DFloat a = new Matrix2DFloat(new float[][] {{1, 2}});
        Matrix2DFloat c = new Matrix2DFloat(new float[][] {{1, 1}, {1, 1}});
        MatrixMath.sgemm(true, false, 2, a, a, 10, c);
        assertEquals(new float[] {12, 14, 14, 18}, c.asBuffer().array());
        assertEquals(new float[] {1, 2}, a.asBuffer().array());
    }

    static void testInverse() {
        Matrix4x4Float matrix = new Matrix4x4Float(
                FloatArray.fromElements(0, 2, 1, 4, 3, 1, 0, -1, 5, 0, 2, 2, 1, 1, 7, 3));
        Matrix4x4Float inverse = matrix.duplicate(), product = new Matrix4x4Float();
        MatrixFloatOps.inverse(inverse);
        MatrixMath.sgemm(matrix, inverse, product);
        for (int i = 0; i < 16; i++) {
            assertClose(i % 5 == 0 ? 1 : 0, product.get(i), 1e-6);
        }
        matrix.fill(1);
        MatrixFloatOps.inverse(matrix);
        assertEquals(1.0, matrix.get(2, 3));
    }

    static void testTridiagonalFormGivesTheMatrixBack() {
        double[][] a = {{4, 1, -2, 2}, {1, 2, 0, 1}, {-2, 0, 3, -2}, {2, 1, -2, -1}};
        double[][] q = Arrays.stream(a).map(double[]::clone).toArray(double[][]::new);
        double[] d = new double[4], e = new double[4];
        MatrixMath.tred2(q, d, e, 4);
        for (int i = 0; i < 4; i++) {
            for (int j = 0; j < 4; j++) {
                double sum = q[i][0] * d[0] * q[j][0];
                for (int k = 1; k < 4; k++) {
                    sum += q[i][k] * d[k] * q[j][k]
                            + e[k] * (q[i][k] * q[j][k - 1] + q[i][k - 1] * q[j][k]);
                }
                assertClose(a[i][j], sum, 1e-12);
            }
        }
    }

    private static SparseMatrixUtils.CSRMatrix<FloatArray> read(String text) {
        return SparseMatrixUtils.loadMatrixF(
                new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    static void testMatrixMarket() {
        var matrix = read("%%MatrixMarket matrix coordinate real symmetric\n% note\n4 4 2\n"
                + "3  1 2.5\n1 1 -1\n");
        assertEquals(new int[] {0, 2, 2, 3, 3}, matrix.rows.toHeapArray());
        assertEquals(new int[] {0, 2, 0}, matrix.cols.toHeapArray());
        assertEquals(new float[] {-1, 2.5f, 2.5f}, matrix.vals.toHeapArray());
    }

    static void testDamagedMatrixMarket() {
        String banner = "%%MatrixMarket matrix coordinate real general\n";
        String[][] cases = {{banner + "2 2 2\n1 1 1\n", "ends early"},
                            {banner + "2 2 1\n3 1 1\n", "outside 1 to 2"},
                            {banner + "2 2 1\n1 1\n", "3 fields"},
                            {"%%MatrixMarket matrix coordinate real general\n-2 4 0\n", "size"},
                            {"%%MatrixMarket matrix coordinate real symmetric\n3 2 1\n3 1 1\n", "size"},
                            {"%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n", "complex"},
                            {"%%MatrixMarket matrix array real general\n", "coordinate"}};
        for (String[] bad : cases) {
            assertContains(assertThrows(IllegalArgumentException.class, () -> read(bad[0]))
                    .getMessage(), bad[1]);
        }
        assertThrows(UncheckedIOException.class, () -> SparseMatrixUtils.loadMatrixD("absent.mtx"));
    }
}
