package compiler;

import support.Check;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.annotations.Reduce;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.Task2;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;

/** Whatever stands in and around a parallel loop, the task leaves what the JVM would. */
final class ParallelLoopsTest {
    private static final int SIDE = 40;
    private static final int LENGTH = SIDE * SIDE;

    private ParallelLoopsTest() {}

    private static String run(Oracle.Kernel kernel) throws Throwable {
        return Oracle.compare(kernel, LENGTH, LENGTH, new int[] {3, 17, 0, 0}, LENGTH, SIDE);
    }

    private static void runsInOrder(String code, Oracle.Kernel kernel) throws Throwable {
        Check.assertContains(run(kernel), "warning[" + code + "]");
    }

    private static String runsInParallel(Oracle.Kernel kernel) throws Throwable {
        String printed = run(kernel);
        Check.assertTrue(!printed.contains("warning") && printed.contains("threadIdx"), printed);
        return printed;
    }

    static void testAnExitThatAllIterationsAgreeOnStaysParallel() throws Throwable {
        for (int[] table : new int[][] {{0, 0}, {0, 1}, {1, 0}, {1, 1}}) {
            String printed = Oracle.compare((in, out, flags, m, n) -> {
                for (@Parallel int i = 0; i < flags[0] * n; i++) {
                    for (@Parallel int j = 0; j < n; j++) {
                        if (flags[1] != 0) {
                            return;
                        }
                        out[i * n + j] = in[j] + i;
                    }
                }
                out[0] = -1;
            }, LENGTH, LENGTH, table, LENGTH, SIDE);
            Check.assertTrue(!printed.contains("warning"), printed);
        }
        runsInOrder("E0305", (in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < m; i++) {
                out[i] = 1;
                if (table[0] == 3) {
                    break;
                }
            }
        });
    }

    static void testProvenDependencesRunInOrder() throws Throwable {
        runsInOrder("E0301", (in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < m; i++) {
                if (i >= 100) {
                    out[i] += out[i - 100];
                }
            }
        });
        runsInOrder("E0301", (in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < n; i++) {
                for (@Parallel int j = 0; j < n; j++) {
                    out[i * n + j] = out[j * n + i] + 1;
                }
            }
        });
        runsInOrder("E0302", (in, out, table, m, n) -> {
            float last = 0;
            for (@Parallel int i = 0; i < m; i++) {
                out[i] = last;
                last = in[i];
            }
        });
        runsInOrder("E0303", (in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < m; i++) {
                if (in[i] > 0) {
                    out[0] += in[i];
                }
            }
        });
        runsInOrder("E0305", (in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < m; i++) {
                if (in[i] > 0.69f) {
                    break;
                }
                out[i] = 1;
            }
        });
    }

    static void testSharedScratchAndEqualStoresAreNoDependence() throws Throwable {
        runsInParallel((in, out, table, m, n) -> {
            float[] scratch = new float[20];
            @Parallel int i = 1;
            for (; i < m; i += 3) {
                for (int k = 0; k < 20; k++) {
                    scratch[k] = in[i] * k;
                }
                out[i] = scratch[i % 20];
                table[2] = 7;
            }
            table[3] = i;
        });
    }

    static void testAnArgumentUsedAsScratchKeepsTheLastIterationsValues() throws Throwable {
        runsInParallel((in, out, table, m, n) -> {
            for (@Parallel int i = m - 2; i > 0; i -= 3) {
                table[2] = i * i;
                out[i] = in[i] + table[2];
            }
        });
        runsInParallel((in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < n; i++) {
                for (@Parallel int j = 0; j < n; j++) {
                    table[2] = i;
                    table[3] = i * j;
                    out[i * n + j] = table[(i + j) % 4] + table[3];
                }
            }
        });
        // Iterations write different elements here, so the last one does not decide them all.
        run((in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < m; i++) {
                table[i % 3] = i;
                out[i] = table[i % 3];
            }
        });
    }

    static void testCodeAroundLoopsTakesEffectOnce() throws Throwable {
        runsInParallel((in, out, table, m, n) -> {
            int[] squares = new int[50];
            for (int k = 0; k < 50; k++) {
                squares[k] = k * k;
            }
            int first = table[0]++;
            for (@Parallel int i = m - 1; i >= first; i -= 2) {
                out[i] += squares[i % 50];
            }
            float middle = out[m - 1];
            for (@Parallel int i = 0; i < table[1]; i++) {
                out[i] = middle;
            }
            table[0]++;
        });
    }

    static void testHostFollowsDataAndSwappedArrays() throws Throwable {
        runsInParallel((in, out, table, m, n) -> {
            float[] from = out;
            float[] to = new float[m];
            while (table[2] < table[0] + 1) {
                for (@Parallel int i = 1; i < m - 1; i++) {
                    to[i] = from[i - 1] + from[i + 1];
                }
                float[] swap = from;
                from = to;
                to = swap;
                table[2]++;
            }
        });
    }

    static void testPlainLoopAroundParallelOneIsOneLaunch() throws Throwable {
        Check.assertContains(runsInParallel((in, out, table, m, n) -> {
            for (int row = 0; row < n; row++) {
                for (@Parallel int j = 0; j < n; j++) {
                    out[j] += in[row * n + j];
                }
            }
        }), "for (int row");
        runsInParallel((in, out, table, m, n) -> {
            for (int row = 1; row < n; row++) {
                for (@Parallel int j = 1; j < n; j++) {
                    out[row * n + j] += out[(row - 1) * n + j - 1];
                }
            }
        });
    }

    static void extremes(float[] in, @Reduce float[] out, @Reduce int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            if (in[i] > out[0]) {
                out[0] = in[i];
            }
            for (int k = 0; k < 3; k++) {
                table[0] = in[i] > 0 ? table[0] + k : table[0] - 1;
            }
        }
    }

    static void halving(float[] in, @Reduce float[] out, int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            out[0] = out[0] / 2 + in[i];
        }
    }

    static void countTwice(float[] in, float[] out, @Reduce int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            table[0] += 8;
            table[0] += i;
            if (in[i] > 0) {
                table[0] += 1;
            }
        }
    }

    static void undoAnUpdate(float[] in, float[] out, @Reduce int[] table, int m, int n) {
        for (@Parallel int i = 0; i < m; i++) {
            int before = table[0];
            table[0] = before + i;
            if (in[i] > 0) {
                table[0] = before + 1;
            }
        }
    }

    static void testSeveralUpdatesOfOneElement() throws Throwable {
        runsInParallel(ParallelLoopsTest::countTwice);
        runsInOrder("E0304", ParallelLoopsTest::undoAnUpdate);
        runsInParallel((in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < m; i++) {
                int bin = (int) (in[i] * 2 + 1);
                table[bin] += 2;
                table[bin] += 3;
            }
        });
    }

    static void testReductions() throws Throwable {
        runsInParallel(ParallelLoopsTest::extremes);
        runsInOrder("E0304", ParallelLoopsTest::halving);
    }

    static void startedTotals(float[] in, float[] out, @Reduce int[] table, int m, int n) {
        table[0] = 5;
        table[1] = m;
        table[0] = 7;
        for (@Parallel int i = 0; i < n; i++) {
            table[0] += i;
            table[1] += 3 * i;
        }
    }

    static void testAStartValueNeedsNoLaunchAndOutlastsAnEmptyLoop() throws Throwable {
        for (int rounds : new int[] {0, 1, 70_001}) {
            String printed = Oracle.compare(ParallelLoopsTest::startedTotals, 1, 1, new int[] {1, 2, 3}, 11, rounds);
            Check.assertEquals(rounds == 0, printed.contains(": one thread"));
        }
    }

    static void testProvedChecksLeaveNoCode() throws Throwable {
        String printed = runsInParallel((in, out, table, m, n) -> {
            for (@Parallel int i = 0; i < n; i++) {
                for (int k = 0; k <= i; k++) {
                    out[i * n + k] = in[i - k] + in[(i * 7 + k) % m] + m / n;
                }
            }
        });
        Check.assertTrue(!printed.contains("fault"), printed);
    }

    /** The group goes round until thread 5 has seen a 1, which it reads from out of range. */
    static void search(KernelContext context, int[] data) {
        int[] found = context.allocateIntLocalArray(1);
        int seen = 0;
        for (int at = 0; seen == 0; at++) {
            if (context.localIdx == 5) {
                found[0] = data[at];
            }
            context.localBarrier();
            seen = found[0];
            context.localBarrier();
        }
        if (context.localIdx == 5) {
            data[0] = seen;
        }
    }

    static void validateThenExchange(KernelContext context, int[] data) {
        int[] shared = context.allocateIntLocalArray(64);
        int id = context.localIdx;
        if (id == 9 && data[1] == 0 || data[0] > id) {
            throw new ArrayIndexOutOfBoundsException("thread " + id);
        }
        shared[id] = id;
        context.localBarrier();
        data[2 + id] = shared[63 - id];
    }

    private static String faultOfGroup(Task2<KernelContext, int[]> kernel, TornadoDevice device, int length) {
        int[] data = new int[length];
        WorkerGrid1D grid = new WorkerGrid1D(64);
        grid.setLocalWork(64, 1, 1);
        TaskGraph graph = new TaskGraph("g").transferToDevice(DataTransferMode.EVERY_EXECUTION, data)
                .task("t", kernel, new KernelContext(), data);
        TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot()).withGridScheduler(new GridScheduler("g.t", grid));
        return Check.assertThrows(ArrayIndexOutOfBoundsException.class, () -> Oracle.execute(plan, device)).getMessage();
    }

    static void testThrowStrandsNoBarrier() throws Throwable {
        Oracle.onEachDevice(device -> Check.assertContains(faultOfGroup(ParallelLoopsTest::validateThenExchange, device, 66), "thread 9"));
    }

    static void testFaultEndsALoopWithBarriers() throws Throwable {
        Oracle.onEachDevice(device -> Check.assertContains(faultOfGroup(ParallelLoopsTest::search, device, 10),
                "Index 10 out of bounds for length 10"));
    }
}
