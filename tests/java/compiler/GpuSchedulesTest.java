package compiler;

import java.util.Arrays;
import java.util.SplittableRandom;
import support.Check;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid2D;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;

/** Each GPU schedule is chosen where it should be, and keeps the JVM's bits at awkward sizes. */
final class GpuSchedulesTest {
    private static final int[] NO_TABLE = {0};
    private static final String TEAMS = "a team of lanes";
    private static final String SEGMENTS = "rows that lie end to end";
    private static final String TILES = "tiles in local memory";

    private GpuSchedulesTest() {}

    static void multiply(float[] in, float[] out, int[] table, int m, int n) {
        int depth = table.length;
        for (@Parallel int i = 0; i < m; i++) {
            for (@Parallel int j = 0; j < n; j++) {
                float sum = out[i * n + j];
                for (int k = 0; k < depth; k++) {
                    sum += in[i * depth + k] * in[m * depth + k * n + j];
                }
                out[i * n + j] = sum;
            }
        }
    }

    static void multiplyInPlace(float[] in, float[] out, int[] table, int m, int n) {
        int depth = table.length;
        for (@Parallel int j = 0; j < n; j++) {
            for (@Parallel int i = 0; i < m; i++) {
                out[i * n + j] = 0;
                for (int k = 0; k < depth; k++) {
                    out[i * n + j] += in[i * depth + k] * in[(m + j) * depth + k];
                }
            }
        }
    }

    static void testTiles() throws Throwable {
        int scale = Oracle.hasRealGpu() ? 2 : 1;
        for (int[] size : new int[][] {{64, 128, 32}, {37, 70, 19}, {129 * scale, 257 * scale, 17}, {520, 500, 16}}) {
            int inputs = (size[0] + size[1]) * size[2];
            for (Oracle.Kernel kernel : new Oracle.Kernel[] {GpuSchedulesTest::multiply, GpuSchedulesTest::multiplyInPlace}) {
                Check.assertContains(Oracle.compare(kernel, inputs, size[0] * size[1], new int[size[2]], size[0], size[1]), TILES);
            }
        }
    }

    static void pullInPlace(float[] in, float[] out, int[] table, int m, int n) {
        float scale = in[0] * 0.01f;
        for (@Parallel int i = 0; i < m; i++) {
            float own = out[i];
            float pull = 0;
            for (int j = 0; j < m; j++) {
                pull += (out[j] - own) * in[j];
            }
            out[i] += pull * scale;
        }
    }

    static void solveTriangle(float[] in, float[] out, int[] table, int m, int n) {
        for (int i = 0; i < m; i++) {
            float rest = out[i];
            for (int j = 0; j < i; j++) {
                rest -= in[i * m + j] * out[j];
            }
            out[i] = rest / 64;
        }
    }

    static void testOneTeamTakesALoopInOrder() throws Throwable {
        for (int size : new int[] {128, 301}) {
            Check.assertContains(Oracle.compare(GpuSchedulesTest::pullInPlace, size, size, NO_TABLE, size, 0), "in order; " + TEAMS);
            Check.assertContains(Oracle.compare(GpuSchedulesTest::solveTriangle, size * size, size, NO_TABLE, size, 0), "in order; " + TEAMS);
        }
    }

    static void transpose(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            for (@Parallel int j = 0; j < n; j++) {
                out[j * m + i] = 2 * in[i * n + j] + i;
            }
        }
    }

    static void testTranspose() throws Throwable {
        for (int[] size : new int[][] {{64, 96}, {33, 47}, {401, 390}}) {
            int length = size[0] * size[1];
            Check.assertContains(Oracle.compare(GpuSchedulesTest::transpose, length, length, NO_TABLE, size[0], size[1]), "a tile turns");
        }
    }

    static void rowSums(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float sum = out[i];
            float best = -1;
            int where = -1;
            for (int k = 1; k < n; k++) {
                sum += in[i * n + k] * in[k];
                if (in[i * n + k] > best) {
                    best = in[i * n + k];
                    where = k;
                }
            }
            out[i] = sum + where;
        }
    }

    static void normaliseInPlace(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float peak = -5;
            for (int k = 0; k < n; k++) {
                peak = Math.max(peak, out[i * n + k]);
            }
            float total = 0;
            for (int k = 0; k < n; k++) {
                out[i * n + k] = out[i * n + k] - peak + in[k];
                total += out[i * n + k];
            }
            for (int k = 0; k < n; k++) {
                out[i * n + k] /= total;
            }
        }
    }

    static void testRows() throws Throwable {
        for (int[] size : new int[][] {{16, 257}, {37, 100}, {3, 1024}, {130, 33}}) {
            int length = size[0] * size[1];
            Check.assertContains(Oracle.compare(GpuSchedulesTest::rowSums, length, size[0], NO_TABLE, size[0], size[1]), TEAMS);
            Check.assertContains(Oracle.compare(GpuSchedulesTest::normaliseInPlace, length, length, NO_TABLE, size[0], size[1]), TEAMS);
        }
    }

    static void sumExponentials(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += (float) Math.exp(in[i * n + k]) * in[k];
            }
            out[i] = sum;
        }
    }

    static void testRelaxedMathReordersSumsAndStaysClose() throws Throwable {
        float[] in = Oracle.random(20 * 700);
        float[] expected = new float[20];
        sumExponentials(in, expected, NO_TABLE, 20, 700);
        System.setProperty("tornado.math", "relaxed");
        try {
            Oracle.onEachDevice(device -> {
                float[] out = new float[20];
                String printed = Oracle.run(GpuSchedulesTest::sumExponentials, device, in, out, NO_TABLE.clone(), 20, 700);
                for (int i = 0; i < out.length; i++) {
                    Check.assertTrue(Math.abs(out[i] / expected[i] - 1) < 1e-5, out[i] + " for " + expected[i]);
                }
                if (Oracle.isSimulated(device)) {
                    Check.assertContains(printed, "__expf");
                    Check.assertTrue(!Arrays.equals(expected, out), "the sums kept Java's order");
                }
            });
        } finally {
            System.clearProperty("tornado.math");
        }
    }

    static void runningSums(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            for (int k = 1; k < n; k++) {
                out[i * n + k] = out[i * n + k - 1] + in[i * n + k];
            }
        }
    }

    static void testRowThatReadsItsOwnStores() throws Throwable {
        Check.assertTrue(!Oracle.compare(GpuSchedulesTest::runningSums, 900, 900, NO_TABLE, 9, 100).contains(TEAMS), "lanes must not share a running sum");
    }

    /** The table holds each row's start, and after those the columns. */
    static void sparseRows(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float sum = 0;
            for (int k = table[i]; k < table[i + 1]; k++) {
                sum += in[k] * in[table[k]];
            }
            out[i] = sum;
        }
    }

    private static int[] sparseTable(int rows) {
        SplittableRandom random = new SplittableRandom(rows);
        int[] table = random.ints(rows * 100L, 0, rows * 100).toArray();
        table[0] = rows + 1;
        for (int i = 0; i < rows; i++) {
            table[i + 1] = table[i] + random.nextInt(90);
        }
        return table;
    }

    static void testRaggedRows() throws Throwable {
        for (int rows : new int[] {1, 16, 301, Oracle.hasRealGpu() ? 30_011 : 1000}) {
            Check.assertContains(Oracle.compare(GpuSchedulesTest::sparseRows, rows * 100, rows, sparseTable(rows), rows, 0),
                    rows > 16 ? SEGMENTS : TEAMS);
        }
    }

    static void testRowsOutOfOrderOrLongerThanAChunk() throws Throwable {
        int rows = Oracle.hasRealGpu() ? 3001 : 301;
        int[] table = sparseTable(rows);
        table[40] = table[3];
        for (int i = 200; i <= rows; i++) {
            table[i] += 9000;
        }
        Check.assertContains(Oracle.compare(GpuSchedulesTest::sparseRows, rows * 100, rows, table, rows, 0), SEGMENTS);
    }

    static void testFaultInRaggedRow() throws Throwable {
        for (int rows : new int[] {20, Oracle.hasRealGpu() ? 3001 : 301}) {
            int[] badColumn = sparseTable(rows);
            badColumn[badColumn[7]] = -3;
            int[] badEnd = sparseTable(rows);
            badEnd[rows] = Integer.MAX_VALUE;
            for (int[] table : new int[][] {badColumn, badEnd}) {
                Oracle.onEachDevice(device -> Check.assertContains(Check.assertThrows(ArrayIndexOutOfBoundsException.class,
                        () -> Oracle.run(GpuSchedulesTest::sparseRows, device, new float[rows * 100], new float[rows], table, rows, 0))
                        .getMessage(), "Index " + (table == badEnd ? rows * 100 : -3) + " out of bounds"));
            }
        }
    }

    static void allPairs(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float force = 0;
            for (int j = 0; j < n; j++) {
                float gap = in[2 * j] - in[2 * i];
                force += in[2 * j + 1] * gap / (float) Math.sqrt(gap * gap + 0.01f);
            }
            out[i] = force;
        }
    }

    static void testFewLongIterations() throws Throwable {
        Check.assertContains(Oracle.compare(GpuSchedulesTest::allPairs, 600, 45, NO_TABLE, 45, 300), TEAMS);
    }

    static void escape(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float z = 0;
            int steps = 0;
            while (steps < n && z <= 2) {
                z = z * z + in[i];
                steps++;
            }
            out[i] = z + steps;
        }
    }

    static void testLoopThatEndsEarly() throws Throwable {
        Check.assertContains(Oracle.compare(GpuSchedulesTest::escape, 500, 500, NO_TABLE, 500, 64), " += 8) {");
        Oracle.compare(GpuSchedulesTest::escape, 500, 500, NO_TABLE, 500, 63);
    }

    static void count(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            table[(int) (in[i] * n + n)]++;
        }
    }

    static void testHistogram() throws Throwable {
        Check.assertContains(Oracle.compare(GpuSchedulesTest::count, 50_003, 1, new int[20], 50_003, 10), "tally");
    }

    static void blur(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            for (@Parallel int j = 0; j < n; j++) {
                float sum = 0;
                for (int di = -1; di <= 1; di++) {
                    for (int dj = -2; dj <= 2; dj++) {
                        sum += in[Math.clamp(i + di, 0, m - 1) * n + Math.min(Math.max(j + dj, 0), n - 1)];
                    }
                }
                out[i * n + j] = sum;
            }
        }
    }

    static void scale(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            out[i] += 3 * in[i];
        }
    }

    static void testSeveralIterationsAThread() throws Throwable {
        for (int[] size : new int[][] {{264, 260}, {267, 259}}) {
            int length = size[0] * size[1];
            Check.assertContains(Oracle.compare(GpuSchedulesTest::blur, length, length, NO_TABLE, size[0], size[1]), "several rows");
            Check.assertContains(Oracle.compare(GpuSchedulesTest::scale, length, length, NO_TABLE, length, 0), "float4");
        }
    }

    static void wrapAround(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            for (@Parallel int j = 0; j < n; j++) {
                out[i * n + j] += in[(i + m - 1) % m * n + (j + 2) % n] - in[Math.abs(i - 3) * n + (j == 0 ? n - 1 : j - 1)];
            }
        }
    }

    static void trailingSums(float[] in, float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            float sum = out[i];
            for (int k = Math.max(i - n, 0); k <= i; k++) {
                sum += in[k];
            }
            out[i] = sum;
        }
    }

    static void testEdgesGetAKernelOfTheirOwn() throws Throwable {
        int scale = Oracle.hasRealGpu() ? 4 : 1;
        int length = 301 * 259 * scale * scale;
        for (String printed : new String[] {
                Oracle.compare(GpuSchedulesTest::wrapAround, length, length, NO_TABLE, 301 * scale, 259 * scale),
                Oracle.compare(GpuSchedulesTest::trailingSums, length, length, NO_TABLE, length, 21)}) {
            String[] kernels = printed.split("__global__");
            Check.assertEquals(3, kernels.length);
            Check.assertTrue(!kernels[1].contains(" % ") && !kernels[1].contains("max("), kernels[1]);
        }
    }

    static void multiplyByGroups(KernelContext context, float[] in, float[] out, int depth) {
        float[] left = context.allocateFloatLocalArray(256);
        float[] right = context.allocateFloatLocalArray(256);
        int x = context.localIdx;
        int y = context.localIdy;
        float sum = 0;
        for (int base = 0; base < depth; base += 16) {
            left[y * 16 + x] = in[context.globalIdy * depth + base + x];
            right[y * 16 + x] = in[context.globalIdx * depth + base + y];
            context.localBarrier();
            for (int k = 0; k < 16; k++) {
                sum += left[y * 16 + k] * right[k * 16 + x];
            }
            context.localBarrier();
        }
        out[context.globalIdy * context.globalGroupSizeX + context.globalIdx] = sum;
    }

    static void testMergedThreads() throws Throwable {
        int side = Oracle.hasRealGpu() ? 768 : 192;
        int depth = 32;
        float[] in = Oracle.random(side * depth);
        float[] expected = new float[side * side];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < depth; k++) {
                expected[i] += in[i / side * depth + k] * in[i % side * depth + k];
            }
        }
        Oracle.onEachDevice(device -> {
            float[] out = new float[side * side];
            WorkerGrid2D grid = new WorkerGrid2D(side, side);
            grid.setLocalWork(16, 16, 1);
            TaskGraph graph = new TaskGraph("g").transferToDevice(DataTransferMode.EVERY_EXECUTION, in)
                    .task("t", GpuSchedulesTest::multiplyByGroups, new KernelContext(), in, out, depth)
                    .transferToHost(DataTransferMode.EVERY_EXECUTION, out);
            String printed = Oracle.execute(new TornadoExecutionPlan(graph.snapshot()).withGridScheduler(new GridScheduler("g.t", grid)), device);
            Check.assertEquals(-1, Arrays.mismatch(expected, out));
            if (Oracle.isSimulated(device)) {
                Check.assertContains(printed, "threads merged");
            }
        });
    }

    static float sumOfRows(float[] in, int start, int rows, int thread, int width, int pitch) {
        float sum = 0;
        for (int row = 0; row < rows; row += 3) {
            for (int column = 0; column < width; column++) {
                sum += in[start + row * pitch + column] * thread;
            }
        }
        return sum;
    }

    static void sumRowsByGroup(KernelContext context, float[] in, float[] out, int[] walk, int threads, int pitch) {
        float[] sums = context.allocateFloatLocalArray(threads);
        sums[context.localIdx] = sumOfRows(in, walk[0], walk[1], context.localIdx, threads, pitch);
        context.localBarrier();
        out[context.localIdx] = sums[threads - 1 - context.localIdx];
    }

    /** Each case is a start, a number of rows and a pitch. The rows are 4 long, in an array of 100. */
    static void testChecksMoveAheadOfLoops() throws Throwable {
        int[][] cases = {{6, 10, 10}, {7, 10, 10}, {-1, 10, 10}, {500, 0, 10}, {90, 10, -10}, {89, 10, -10}, {97, 10, -10},
            // The first and the last row are in range, because the index wraps around.
            {0, 1 + 3 * 64, 1 << 26}};
        float[] in = Oracle.random(100);
        for (int[] walk : cases) {
            Oracle.onEachDevice(device -> {
                float[] out = new float[4];
                WorkerGrid2D grid = new WorkerGrid2D(4, 1);
                grid.setLocalWork(4, 1, 1);
                TaskGraph graph = new TaskGraph("g").transferToDevice(DataTransferMode.EVERY_EXECUTION, in, walk)
                        .task("t", GpuSchedulesTest::sumRowsByGroup, new KernelContext(), in, out, walk, 4, walk[2])
                        .transferToHost(DataTransferMode.EVERY_EXECUTION, out);
                var plan = new TornadoExecutionPlan(graph.snapshot()).withGridScheduler(new GridScheduler("g.t", grid));
                float[] expected = new float[4];
                try {
                    for (int thread = 0; thread < 4; thread++) {
                        expected[3 - thread] = sumOfRows(in, walk[0], walk[1], thread, 4, walk[2]);
                    }
                } catch (ArrayIndexOutOfBoundsException outOfRange) {
                    Check.assertThrows(ArrayIndexOutOfBoundsException.class, () -> Oracle.execute(plan, device));
                    return;
                }
                Oracle.execute(plan, device);
                Check.assertEquals(-1, Arrays.mismatch(expected, out));
            });
        }
    }
}
