package compiler;

import static compiler.Oracle.WATCHED_CPU;

import java.util.Arrays;
import java.util.SplittableRandom;
import support.Check;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.annotations.Reduce;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;

/** Each CPU schedule is chosen where it should be, and keeps the JVM's bits at awkward sizes. */
final class CpuSchedulesTest {
    private static final int[] NO_TABLE = {0};
    private static final int[] EDGES = {0, 1, -1, 7, -7, 31, 32, 255, -129, 65_536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final String VECTORS = "vectors of 8 lanes";
    private static final String TRANSPOSED = "block";

    private CpuSchedulesTest() {}

    private static void check(String expected, Oracle.Kernel kernel, int inputs, int outputs, int[] table, int m, int n)
            throws Throwable {
        Check.assertContains(Oracle.compare(WATCHED_CPU, kernel, inputs, outputs, table, m, n), expected);
    }

    private static int[] ints(int length, int bound) {
        return new SplittableRandom(length).ints(length, 0, bound).toArray();
    }

    static void twice(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < out.length; i++) {
            out[i] = 2 * in[i];
        }
    }

    static void testLastTileStepsBackOrLeavesATail() throws Throwable {
        for (int length : new int[] {8, 17, 100_003}) {
            check(VECTORS, CpuSchedulesTest::twice, length, length, NO_TABLE, 0, 0);
            check(VECTORS, GpuSchedulesTest::scale, length, length, NO_TABLE, length, 0);
        }
    }

    static void testRegisterTiles() throws Throwable {
        for (int[] size : new int[][] {{96, 128, 32}, {47, 133, 19}}) {
            int inputs = (size[0] + size[1]) * size[2];
            int outputs = size[0] * size[1];
            check("tiles of 6 x 2", GpuSchedulesTest::multiply, inputs, outputs, new int[size[2]], size[0], size[1]);
            check(TRANSPOSED, GpuSchedulesTest::multiplyInPlace, inputs, outputs, new int[size[2]], size[0], size[1]);
        }
    }

    static void weighEach(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += in[7 * i] * in[k] + out[2 * i];
                out[2 * i + k % 2] = sum;
                if (i < 50) {
                    continue;
                }
                sum -= in[9 * (i - 50)];
            }
        }
    }

    static void testOnlyUnguardedAndUnwrittenElementsAreLoadedOnce() throws Throwable {
        for (int rounds : new int[] {0, 40}) {
            Oracle.compare(WATCHED_CPU, CpuSchedulesTest::weighEach, rounds == 0 ? 1 : 707, 202, NO_TABLE, 101, rounds);
        }
    }

    static void testTranspose() throws Throwable {
        for (int[] size : new int[][] {{32, 48}, {131, 45}}) {
            int length = size[0] * size[1];
            check("transposed squares", GpuSchedulesTest::transpose, length, length, NO_TABLE, size[0], size[1]);
        }
    }

    static void normaliseRows(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float sum = 0;
            for (int k = 1; k < n; k++) {
                sum += in[i * n + k] * in[k];
                out[i * n + k] += sum;
            }
            for (int k = 0; k < n; k++) {
                out[i * n + k] /= sum;
            }
        }
    }

    static void testRowWalks() throws Throwable {
        for (int[] size : new int[][] {{32, 33}, {53, 7}, {41, 100}}) {
            int length = size[0] * size[1];
            check(TRANSPOSED, CpuSchedulesTest::normaliseRows, length, length, NO_TABLE, size[0], size[1]);
        }
    }

    static void interleave(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            out[2 * i] = in[3 * i] - in[3 * i + 2] * in[m - 1 - i];
            out[2 * i + 1] = in[3 * (m - i) - 1] + i;
            table[m - 1 - i] = (int) (in[i] * 1000);
        }
    }

    static void testSmallStrides() throws Throwable {
        check("shufflevector", CpuSchedulesTest::interleave, 3 * 61, 2 * 61, new int[61], 61, 0);
    }

    static void testClampedIndices() throws Throwable {
        check("gather", GpuSchedulesTest::blur, 9 * 71, 9 * 71, NO_TABLE, 9, 71);
    }

    static void wander(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            if (table[i] == 3) {
                continue;
            }
            float x = in[i];
            int steps = 0;
            search:
            while (x < 40 && steps < n) {
                for (int k = table[i]; k > 0; k -= 2) {
                    x = x * 1.01f + k * x * x;
                    if (x < 0 && k == 5) {
                        break search;
                    }
                }
                for (int pass = 0; pass < m % 3; pass++) {
                    while (x > 2 + pass) {
                        x = Math.min(x, 30) / 2;
                    }
                }
                steps++;
            }
            if (steps % 3 == 0) {
                out[i] = x;
            } else {
                table[i] = steps;
            }
        }
    }

    static void testLanesThatPartWays() throws Throwable {
        for (int length : new int[] {64, 211}) {
            check("any_of8", CpuSchedulesTest::wander, length, length, ints(length, 9), length, 20);
        }
    }

    static void mixNumbers(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            int a = table[i];
            int b = table[m + i];
            long wide = (long) a * b << b;
            double real = a / (double) b;
            int hash = b == 0 ? Math.abs(a) : a / b * 31 + a % b + (int) (wide / b);
            hash = hash * 31 + (a >> b) + (a >>> b) + (byte) a + (short) b + a / 7 + Integer.bitCount(a);
            hash = hash * 31 + (int) real + (int) ((long) (real * 1e12) >>> 20) + (int) (float) wide + Long.numberOfLeadingZeros(wide);
            table[i] = hash + (Math.min(wide, -wide) < a ? Math.max(a, b) : Float.floatToFloat16(in[i] * a));
            out[i] = Math.max((float) real, in[i] * a) + (float) Math.sqrt(Math.abs(real)) + Float.float16ToFloat((short) b);
        }
    }

    static void testArithmeticAtItsEdges() throws Throwable {
        int pairs = EDGES.length * EDGES.length;
        int[] table = new int[2 * pairs];
        for (int i = 0; i < pairs; i++) {
            table[i] = EDGES[i / EDGES.length];
            table[pairs + i] = EDGES[i % EDGES.length];
        }
        check(VECTORS, CpuSchedulesTest::mixNumbers, pairs, pairs, table, pairs, 0);
    }

    static void applyFunctions(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            out[i] = (float) Math.sin(in[i]);
            out[m + i] = (float) Math.cos(in[i]);
            out[2 * m + i] = (float) Math.exp(in[i]);
            out[3 * m + i] = (float) Math.log(in[i]);
            out[4 * m + i] = (float) (Math.pow(in[i], -14.78) * 1e130);
        }
    }

    static void testExtremeLanesLeaveTheirNeighboursAlone() throws Throwable {
        float[] in = Oracle.random(64);
        float[] extremes = {1e30f, 2.4145e9f, Float.NaN, Float.NEGATIVE_INFINITY, 1e-40f, -0f, 88f, 5e6f};
        for (int i = 0; i < extremes.length; i++) {
            in[7 * i] = extremes[i];
        }
        float[] expected = new float[5 * in.length];
        applyFunctions(in, expected, NO_TABLE, in.length, 0);
        Oracle.onEachDevice(WATCHED_CPU, device -> {
            float[] out = new float[expected.length];
            Oracle.run(CpuSchedulesTest::applyFunctions, device, in, out, NO_TABLE, in.length, 0);
            for (int i = 0; i < out.length; i++) {
                Check.assertClose(expected[i], out[i], Float.isFinite(expected[i]) ? 4 * Math.ulp(expected[i]) : 0);
            }
        });
    }

    static void sortWindows(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float[] window = new float[20];
            for (int k = 0; k < n; k++) {
                window[k] = in[i + k];
                for (int j = k; j > 0; j--) {
                    float low = Math.min(window[j - 1], window[j]);
                    window[j] = Math.max(window[j - 1], window[j]);
                    window[j - 1] = low;
                }
            }
            out[i] = window[table[i]];
        }
    }

    static void testPrivateArrays() throws Throwable {
        check(VECTORS, CpuSchedulesTest::sortWindows, 70, 51, ints(51, 20), 51, 19);
    }

    static void sumOfOdd(float[] in, float[] out, @Reduce int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            if (in[i] > 0) {
                table[0] += i | 1;
            }
        }
    }

    static void testReduction() throws Throwable {
        for (int length : new int[] {77, 200_003}) {
            check("partials", CpuSchedulesTest::sumOfOdd, length, 1, new int[1], length, 0);
        }
    }

    static void testHistogram() throws Throwable {
        check("tally", GpuSchedulesTest::count, 50_003, 1, new int[20], 50_003, 10);
    }

    static void lookUp(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            int key = table[i];
            if (key == -5) {
                throw new IllegalStateException("key of " + i);
            }
            float x = key < 0 ? 0 : in[key];
            out[i + n] = (float) Math.sqrt(x * x + 100 / (key + 9)) / (x + 3);
        }
    }

    private static void checkFault(Class<? extends Throwable> type, String message, int key, int shift) throws Throwable {
        int[] table = ints(96, 50);
        table[20] = -1000;
        table[43] = key;
        Oracle.onEachDevice(WATCHED_CPU, device -> Check.assertContains(Check.assertThrows(type,
                () -> Oracle.run(CpuSchedulesTest::lookUp, device, new float[50], new float[96], table, 96, shift)).getMessage(),
                message));
    }

    static void testFaultsNameTheirLane() throws Throwable {
        int[] table = ints(96, 50);
        table[20] = -1000;
        check(VECTORS, CpuSchedulesTest::lookUp, 50, 96, table, 96, 0);
        checkFault(ArrayIndexOutOfBoundsException.class, "Index 50 out of bounds for length 50 (array in, task g.t, thread 43", 50, 0);
        checkFault(ArrayIndexOutOfBoundsException.class, "Index 96 out of bounds for length 96 (array out, task g.t, thread 93", 1, 3);
        checkFault(ArithmeticException.class, "thread 43", -9, 0);
        checkFault(IllegalStateException.class, "key of 43", -5, 0);
    }

    static void sumByGroups(KernelContext context, float[] in, float[] out, int n) {
        float[] shares = context.allocateFloatLocalArray(64);
        int lane = context.localIdx;
        float own = 0;
        for (int k = lane; k < n; k += 64) {
            own += in[context.groupIdx * n + k];
        }
        shares[lane] = own;
        for (int stride = 32; stride > 0; stride /= 2) {
            context.localBarrier();
            if (lane < stride) {
                shares[lane] += shares[lane + stride];
            }
        }
        context.localBarrier();
        out[context.globalIdx] = own / shares[0];
    }

    static void testOneWorkItemPlaysAGroup() throws Throwable {
        int n = 203;
        float[] in = Oracle.random(3 * n);
        float[] expected = new float[3 * 64];
        for (int group = 0; group < 3; group++) {
            for (int k = 0; k < n; k++) {
                expected[group * 64 + k % 64] += in[group * n + k];
            }
            float[] shares = Arrays.copyOfRange(expected, group * 64, group * 64 + 64);
            for (int lane = 63; lane > 0; lane--) {
                shares[lane - Integer.highestOneBit(lane)] += shares[lane];
            }
            for (int lane = 0; lane < 64; lane++) {
                expected[group * 64 + lane] /= shares[0];
            }
        }
        Oracle.onEachDevice(WATCHED_CPU, device -> {
            float[] out = new float[expected.length];
            String printed = Oracle.execute(planOfGroups(in, out, n), device);
            Check.assertEquals(expected, out);
            if (Oracle.isSimulated(device)) {
                Check.assertContains(printed, "threads as lanes");
            }
            Check.assertContains(Check.assertThrows(ArrayIndexOutOfBoundsException.class,
                    () -> Oracle.execute(planOfGroups(new float[3 * n - 1], out, n), device)).getMessage(), "thread 138");
        });
    }

    private static TornadoExecutionPlan planOfGroups(float[] in, float[] out, int n) {
        WorkerGrid1D grid = new WorkerGrid1D(out.length);
        grid.setLocalWork(64, 1, 1);
        TaskGraph graph = new TaskGraph("g").transferToDevice(DataTransferMode.EVERY_EXECUTION, in)
                .task("t", CpuSchedulesTest::sumByGroups, new KernelContext(), in, out, n)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, out);
        return new TornadoExecutionPlan(graph.snapshot()).withGridScheduler(new GridScheduler("g.t", grid));
    }
}
