package plans;

import static plans.Libraries.assertGives;
import static plans.Libraries.filled;
import static plans.Libraries.floats;
import static plans.Libraries.halves;
import static plans.Libraries.onNvidia;
import static plans.Libraries.values;
import static plans.Plans.ints;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.LibraryTask13;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.LibraryTask3;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.LibraryTask4;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.LibraryTask7;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.LibraryTask8;
import uk.ac.manchester.tornado.api.types.arrays.BFloat16Array;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;
import uk.ac.manchester.tornado.cublas.CuBlas;
import uk.ac.manchester.tornado.cublas.CuBlasLt;
import uk.ac.manchester.tornado.cublas.CuBlasOptions;
import uk.ac.manchester.tornado.cublas.enums.CuBlasMathMode;
import uk.ac.manchester.tornado.cudnn.CuDnn;
import uk.ac.manchester.tornado.cufft.CuFft;
import uk.ac.manchester.tornado.cusparse.Cusparse;
import uk.ac.manchester.tornado.cutlass.Cutlass;

/** Every library call against the same sum on the JVM. What a call does not write must stay. */
final class LibraryResultsTest {
    private static final int M = 16, N = 12, K = 32, ROOM = 2048;
    private static final double EXACT = 0, HALF = 1e-3, BRAIN = 8e-3, FLOAT = 1e-5;

    /** Element (i, j) is at {@code first + i * down + j * across}. */
    private record View(double[] data, int first, int down, int across) {
        static View of(TornadoNativeArray array, int operation, int leading) {
            return new View(values(array), 0, operation == 0 ? 1 : leading, operation == 0 ? leading : 1);
        }

        View from(int start) {
            return new View(data, start, down, across);
        }

        int at(int i, int j) {
            return first + i * down + j * across;
        }
    }

    private static double[] multiply(int m, int n, int k, double alpha, View a, View b, double beta, View c) {
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int p = 0; p < k; p++) {
                    sum += a.data[a.at(i, p)] * b.data[b.at(p, j)];
                }
                c.data[c.at(i, j)] = alpha * sum + beta * c.data[c.at(i, j)];
            }
        }
        return c.data;
    }

    private static <I extends TornadoNativeArray, O extends TornadoNativeArray> void checkGemm(
            LibraryTask13<Integer, Integer, Integer, Integer, Integer, Float, I, Integer, I, Integer, Float, O, Integer> gemm,
            I a, I b, O c, double tolerance) throws Throwable {
        for (int[] op : new int[][] {{1, 0}, {0, 0}, {0, 2}}) {
            float beta = op[0] * 2;
            double[] expected = multiply(M, N, K, 0.5, View.of(a, op[0], 48), View.of(b, op[1], 64), beta,
                    View.of(c, 0, 24));
            assertGives(expected, c, tolerance, gemm.apply(op[0], op[1], M, N, K, 0.5f, a, 48, b, 64, beta, c, 24));
            if (a instanceof ByteArray) {
                return;
            }
        }
    }

    private static BFloat16Array brainFloats(int length) {
        return filled(new BFloat16Array(length));
    }

    static void testCuBlas() throws Throwable {
        onNvidia("cublas", () -> {
            checkGemm(CuBlas::cublasSgemm, floats(ROOM), floats(ROOM), floats(ROOM), EXACT);
            checkGemm(CuBlas::cublasSgemmTF32, floats(ROOM), floats(ROOM), floats(ROOM), EXACT);
            checkGemm(CuBlas::cublasGemmExFP16, halves(ROOM), halves(ROOM), halves(ROOM), HALF);
            checkGemm(CuBlas::cublasGemmExFP16FP32, halves(ROOM), halves(ROOM), floats(ROOM), EXACT);
            checkGemm(CuBlas::cublasGemmExBF16, brainFloats(ROOM), brainFloats(ROOM), brainFloats(ROOM), BRAIN);
        });
    }

    static void testOnlyTf32RoundsTheFactors() throws Throwable {
        onNvidia("cublas", () -> {
            int n = 128;
            FloatArray a = new FloatArray(n * n), identity = new FloatArray(n * n), c = floats(n * n);
            a.init(1 + 0x1p-14f);
            IntStream.range(0, n).forEach(i -> identity.set(i * n + i, 1));
            double[] ones = new double[n * n];
            Arrays.fill(ones, 1);
            assertGives(ones, c, EXACT, CuBlas.cublasSgemmTF32(0, 0, n, n, n, 1, a, n, identity, n, 0, c, n));
            assertGives(values(a), c, EXACT, CuBlas.cublasSgemm(0, 0, n, n, n, 1, a, n, identity, n, 0, c, n));
            assertGives(values(a), c, EXACT, CuBlas.cublasSgemm(0, 0, n, n, n, 1, a, n, identity, n, 0, c, n)
                    .withTuning(new CuBlasOptions().withMathMode(CuBlasMathMode.CUBLAS_PEDANTIC_MATH)
                            .withWorkspace(40 << 20)));
        });
    }

    static void testVectorsAndInterleavedBatches() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray a = floats(ROOM), b = floats(ROOM), c = floats(ROOM);
            assertGives(multiply(M, 1, K, 2, View.of(a, 0, 20), new View(values(b), 0, 3, 0), -1,
                    new View(values(c), 0, 2, 0)), c, EXACT, CuBlas.cublasSgemv(0, M, K, 2, a, 20, b, 3, -1, c, 2));
            assertGives(multiply(K, 1, M, 1, View.of(a, 1, M), new View(values(b), M - 1, -1, 0), 0,
                    View.of(c, 0, K)), c, EXACT, CuBlas.cublasSgemv(1, M, K, 1, a, M, b, -1, 0, c, 1));
            View result = View.of(c, 0, 3 * M);
            for (int i = 0; i < 3; i++) {
                multiply(M, N, K, 1, View.of(a, 0, M).from(600 * i), View.of(b, 1, N), 1, result.from(M * i));
            }
            assertGives(result.data, c, EXACT,
                    CuBlas.cublasSgemmStridedBatched(0, 1, M, N, K, 1, a, M, 600, b, N, 0, 1, c, 3 * M, M, 3));
            assertGives(values(c), c, EXACT, CuBlas.cublasSgemm(0, 0, 0, N, K, 1, a, M, b, K, 0, c, M));
            assertGives(multiply(M, N, 0, 1, null, null, 2, View.of(c, 0, M)), c, EXACT,
                    CuBlas.cublasSgemm(0, 0, M, N, 0, 1, a, M, b, 1, 2, c, M));
        });
    }

    private static double geluByTanh(double x) {
        return x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x))) / 2;
    }

    /** x times the normal distribution's integral up to x, by the midpoint rule. */
    private static double gelu(double x) {
        double area = IntStream.range(0, 400).mapToDouble(i -> (i + 0.5) * x / 400).map(t -> Math.exp(-t * t / 2))
                .sum() * x / 400;
        return x * (0.5 + area / Math.sqrt(2 * Math.PI));
    }

    private static double sigmoid(double x) {
        return 1 / (1 + Math.exp(-x));
    }

    private static double[] biased(double[] sums, HalfFloatArray bias, DoubleUnaryOperator activation) {
        double[] added = values(bias);
        return IntStream.range(0, sums.length).mapToDouble(i -> sums[i] + added[i % added.length]).map(activation)
                .toArray();
    }

    static void testCuBlasLt() throws Throwable {
        onNvidia("cublas", () -> {
            checkGemm(CuBlasLt::ltMatmulFP32, floats(ROOM), floats(ROOM), floats(ROOM), EXACT);
            checkGemm(CuBlasLt::ltMatmulFP16, halves(ROOM), halves(ROOM), halves(ROOM), HALF);
            checkGemm(CuBlasLt::ltMatmulFP8, filled(new ByteArray(ROOM)), filled(new ByteArray(ROOM)), halves(ROOM),
                    HALF);
            ByteArray bytes = new ByteArray(ROOM);
            LibraryMisuseTest.assertRefused("cuBLASLt has no algorithm for these sizes",
                    CuBlasLt.ltMatmulFP8(0, 1, 3, 3, 3, 1, bytes, 3, bytes, 3, 0, halves(9), 3));
            HalfFloatArray a = halves(M * K), b = halves(K * N), c = halves(M * N), bias = halves(M);
            double[] sums = multiply(M, N, K, 1, View.of(a, 0, M), View.of(b, 0, K), 0, View.of(c, 0, M));
            assertGives(biased(sums, bias, x -> x), c, HALF,
                    CuBlasLt.ltMatmulBiasFP16(0, 0, M, N, K, 1, a, M, b, K, 0, c, M, bias));
            assertGives(biased(sums, bias, LibraryResultsTest::geluByTanh), c, 2 * HALF,
                    CuBlasLt.ltMatmulGeluBiasFP16(0, 0, M, N, K, 1, a, M, b, K, 0, c, M, bias));
        });
    }

    private static <T extends TornadoNativeArray> void checkRowMajor(
            LibraryTask8<Integer, Integer, Integer, Float, T, T, Float, T> gemm, T a, T b, T c, double tolerance)
            throws Throwable {
        assertGives(multiply(7, N, K, 0.5, View.of(a, 1, K), View.of(b, 1, N), -1, View.of(c, 1, N)), c, tolerance,
                gemm.apply(7, N, K, 0.5f, a, b, -1f, c));
    }

    private static void checkEpilogue(
            LibraryTask7<Integer, Integer, Integer, HalfFloatArray, HalfFloatArray, HalfFloatArray, HalfFloatArray> gemm,
            DoubleUnaryOperator activation) throws Throwable {
        int m = 29;
        HalfFloatArray a = halves(m * K), b = halves(K * N), bias = halves(N), c = halves(m * N);
        double[] sums = multiply(m, N, K, 1, View.of(a, 1, K), View.of(b, 1, N), 0, View.of(c, 1, N));
        assertGives(biased(sums, bias, activation), c, HALF / 2, gemm.apply(m, N, K, a, b, bias, c));
    }

    static void testCutlass() throws Throwable {
        onNvidia("cutlass", () -> {
            checkRowMajor(Cutlass::cutlassSgemm, floats(ROOM), floats(ROOM), floats(ROOM), EXACT);
            checkRowMajor(Cutlass::cutlassHgemm, halves(ROOM), halves(ROOM), halves(ROOM), HALF);
            checkRowMajor(Cutlass::cutlassBgemm, brainFloats(ROOM), brainFloats(ROOM), brainFloats(ROOM), BRAIN);
            HalfFloatArray a = halves(ROOM), b = halves(ROOM), c = halves(3 * M * N);
            View result = View.of(c, 1, N);
            for (int i = 0; i < 3; i++) {
                multiply(M, N, K, 1, View.of(a, 1, K).from(i * M * K), View.of(b, 1, N).from(i * K * N), 0,
                        result.from(i * M * N));
            }
            assertGives(result.data, c, HALF, Cutlass.cutlassHgemmBatched(M, N, K, 1, a, b, 0, c, 3));
            checkEpilogue(Cutlass::cutlassGemmBiasRelu, x -> Math.max(x, 0));
            checkEpilogue(Cutlass::cutlassGemmBiasGelu, LibraryResultsTest::gelu);
            checkEpilogue(Cutlass::cutlassGemmBiasSilu, x -> x * sigmoid(x));
            checkEpilogue(Cutlass::cutlassGemmBiasSigmoid, LibraryResultsTest::sigmoid);
            checkEpilogue(Cutlass::cutlassGemmBiasTanh, Math::tanh);
            checkEpilogue(Cutlass::cutlassGemmBiasHardSwish, x -> x * Math.clamp(x + 3, 0, 6) / 6);
        });
    }

    /** Transforms each plane of rows by columns complex numbers. */
    private static double[] fourier(double[] in, int rows, int columns, int sign) {
        double[] out = new double[in.length];
        int area = rows * columns;
        for (int to = 0; to < in.length / 2; to++) {
            for (int at = 0, from = to - to % area; at < area; at++, from++) {
                double turns = (double) (to % area / columns * (at / columns)) / rows
                        + (double) (to % columns * (at % columns)) / columns;
                double cos = Math.cos(2 * Math.PI * turns), sin = sign * Math.sin(2 * Math.PI * turns);
                out[2 * to] += in[2 * from] * cos - in[2 * from + 1] * sin;
                out[2 * to + 1] += in[2 * from] * sin + in[2 * from + 1] * cos;
            }
        }
        return out;
    }

    private static <T extends TornadoNativeArray> void checkFourier(LibraryTask4<T, T, Integer, Integer> transform,
            T in, T out, boolean is2d, int sign) throws Throwable {
        assertGives(fourier(values(in), is2d ? 10 : 1, is2d ? 3 : 10, sign), out,
                in instanceof DoubleArray ? 1e-12 : FLOAT, transform.apply(in, out, 10, 3));
    }

    static void testCuFft() throws Throwable {
        onNvidia("cufft", () -> {
            FloatArray both = floats(60);
            checkFourier(CuFft::cufftForwardC2C, floats(60), floats(60), false, -1);
            checkFourier(CuFft::cufftInverseC2C, both, both, false, 1);
            checkFourier(CuFft::cufftForward2dC2C, floats(60), floats(60), true, -1);
            checkFourier(CuFft::cufftInverse2dC2C, floats(60), floats(60), true, 1);
            checkFourier(CuFft::cufftForwardZ2Z, filled(new DoubleArray(60)), new DoubleArray(60), false, -1);
            checkFourier(CuFft::cufftInverseZ2Z, filled(new DoubleArray(60)), new DoubleArray(60), false, 1);
            for (int n : new int[] {9, 16}) {
                int kept = 2 * (n / 2 + 1);
                FloatArray real = floats(3 * n), spectrum = floats(3 * kept), back = floats(3 * n);
                double[] whole = fourier(IntStream.range(0, 6 * n).mapToDouble(i -> i % 2 == 0 ? real.get(i / 2) : 0)
                        .toArray(), 1, n, -1);
                assertGives(IntStream.range(0, 3 * kept).mapToDouble(i -> whole[i / kept * 2 * n + i % kept]).toArray(),
                        spectrum, FLOAT, CuFft.cufftForwardR2C(real, spectrum, n, 3));
                assertGives(Arrays.stream(values(real)).map(x -> x * n).toArray(), back, FLOAT,
                        CuFft.cufftInverseC2R(spectrum, back, n, 3));
            }
        });
    }

    static void testCusparse() throws Throwable {
        onNvidia("cusparse", () -> {
            int rows = 9, columns = 7;
            for (int spread : new int[] {2, 0}) {
                // Row r has `r % 3` entries, or none.
                IntArray offsets = ints(rows + 1, r -> spread == 0 ? 0 : r / 3 * 3 + r % 3 / 2);
                int entries = offsets.get(rows);
                IntArray where = ints(entries, i -> i / 3 + i % 3 * spread);
                FloatArray sparse = floats(entries), b = floats(columns * N), c = floats(rows * N);
                View dense = new View(new double[rows * columns], 0, columns, 1);
                for (int r = 0; r < rows; r++) {
                    for (int i = offsets.get(r); i < offsets.get(r + 1); i++) {
                        dense.data[dense.at(r, where.get(i))] = sparse.get(i);
                    }
                }
                FloatArray y = floats(rows);
                assertGives(multiply(rows, 1, columns, 1, dense, View.of(b, 0, 1), 0, View.of(y, 0, 1)), y, EXACT,
                        Cusparse.cusparseSpMV(rows, columns, entries, offsets, where, sparse, b, y));
                assertGives(multiply(rows, N, columns, 1, dense, View.of(b, 1, N), 0, View.of(c, 1, N)), c, EXACT,
                        Cusparse.cusparseSpMM(rows, columns, N, entries, offsets, where, sparse, b, c));
            }
        });
    }

    private static void checkActivation(LibraryTask3<FloatArray, FloatArray, Integer> function,
            DoubleUnaryOperator activation) throws Throwable {
        FloatArray in = floats(50), out = floats(50);
        double[] expected = values(out);
        Arrays.setAll(expected, i -> i < 37 ? activation.applyAsDouble(in.get(i)) : expected[i]);
        assertGives(expected, out, FLOAT, function.apply(in, out, 37));
    }

    private static double[] softmax(double[] scores) {
        double sum = Arrays.stream(scores).map(Math::exp).sum();
        return Arrays.stream(scores).map(x -> Math.exp(x) / sum).toArray();
    }

    static void testActivationsAndSoftmax() throws Throwable {
        onNvidia("cudnn", () -> {
            checkActivation(CuDnn::cudnnRelu, x -> Math.max(x, 0));
            checkActivation(CuDnn::cudnnSigmoid, LibraryResultsTest::sigmoid);
            checkActivation(CuDnn::cudnnTanh, Math::tanh);
            FloatArray data = floats(5 * N);
            double[] scores = values(data);
            assertGives(IntStream.range(0, 5).mapToObj(r -> softmax(Arrays.copyOfRange(scores, r * N, r * N + N)))
                    .flatMapToDouble(Arrays::stream).toArray(), data, FLOAT, CuDnn.cudnnSoftmax(data, data, 5, N));
        });
    }

    static void testPoolingAndConvolution() throws Throwable {
        onNvidia("cudnn", () -> {
            int n = 2, c = 3, h = 9, w = 12, k = 4, r = 3, s = 2;
            FloatArray images = floats(n * c * h * w), filters = floats(k * c * r * s);
            double[] pooled = new double[n * c * 4 * 5], sums = new double[n * k * 5 * 7];
            Arrays.setAll(pooled, i -> IntStream.range(0, 9)
                    .mapToDouble(t -> images.get((i / 20 * h + i / 5 % 4 * 2 + t / 3) * w + i % 5 * 2 + t % 3))
                    .max().orElseThrow());
            Arrays.setAll(sums, i -> IntStream.range(0, c * r * s).mapToDouble(t -> {
                int y = i / 7 % 5 * 2 - 1 + t / s % r, x = i % 7 * 2 - 1 + t % s, plane = i / 35 / k * c + t / (r * s);
                return y < 0 || y >= h || x < 0 || x >= w ? 0
                        : images.get((plane * h + y) * w + x) * filters.get(i / 35 % k * c * r * s + t);
            }).sum());
            FloatArray small = floats(pooled.length), out = floats(sums.length);
            assertGives(pooled, small, EXACT, CuDnn.cudnnMaxPool2d(images, small, n, c, h, w, 3, 2));
            assertGives(sums, out, FLOAT, CuDnn.cudnnConv2d(images, filters, out, n, c, h, w, k, r, s, 1, 2));
        });
    }

    private static void checkAttention(int queries, int keys, int d, boolean isCausal) throws Throwable {
        int b = 2, h = 3;
        HalfFloatArray q = halves(b * h * queries * d), k = halves(b * h * keys * d), v = halves(b * h * keys * d);
        HalfFloatArray o = halves(q.getSize());
        View qs = View.of(q, 1, d), ks = View.of(k, 0, d), vs = View.of(v, 1, d), out = View.of(o, 1, d);
        for (int row = 0; row < b * h * queries; row++) {
            int seen = isCausal ? Math.min(row % queries + 1, keys) : keys, head = row / queries * keys * d;
            double[] scores = multiply(1, seen, d, 0.25, qs.from(row * d), ks.from(head), 0,
                    new View(new double[seen], 0, 0, 1));
            multiply(1, d, seen, 1, new View(softmax(scores), 0, 0, 1), vs.from(head), 0, out.from(row * d));
        }
        assertGives(out.data, o, 2 * HALF, CuDnn.sdpaForward(q, k, v, o, b, h, queries, keys, d, 0.25f, isCausal));
    }

    static void testAttention() throws Throwable {
        onNvidia("cudnn", () -> checkAttention(5, 19, 24, false));
    }

    static void testCausalAttention() throws Throwable {
        onNvidia("cudnn", () -> checkAttention(21, 33, 64, true));
    }

    static void testAttentionOfOneQuery() throws Throwable {
        onNvidia("cudnn", () -> checkAttention(1, 40, 64, false));
    }
}
