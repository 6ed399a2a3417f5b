package fuzzing;

import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;
import static support.Check.skip;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;

import fuzzing.Parts.Pair;
import fuzzing.Parts.Square;
import fuzzing.Parts.Strip;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.Task1;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.Task2;
import uk.ac.manchester.tornado.api.exceptions.TornadoBailoutRuntimeException;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;

/** Kernels that the fuzzer found to be miscompiled or refused, shrunk. */
final class RegressionTest {
    private RegressionTest() {}

    private static void assertAsOnJvm(Task1<int[]> kernel) throws TornadoExecutionPlanException {
        int[] expected = new Inputs(1).ints(100, Inputs.Fill.EDGES);
        int[] actual = expected.clone();
        kernel.apply(expected);
        TaskGraph graph = new TaskGraph("g").transferToDevice(EVERY_EXECUTION, actual).task("t", kernel, actual)
                .transferToHost(EVERY_EXECUTION, actual);
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            plan.execute();
        }
        assertEquals(expected, actual);
    }

    static void testFunctionsOfAConstantNaN() throws TornadoExecutionPlanException {
        assertAsOnJvm(data -> {
            double nan = Double.longBitsToDouble(-1L);
            data[0] = Double.isNaN(1 + Math.rint(nan - data[1])) ? 7 : 8;
            data[2] = Double.isNaN(Math.sin(data[3] * nan)) ? 7 : 8;
            double carried = nan;
            for (int k = 0; k < 17; k++) {
                carried = Math.floor(Math.rint(carried - data[k + 4]));
            }
            data[1] = Double.isNaN(carried) ? 7 : 8;
        });
    }

    private static int[] runInGroups(int groupSize, Task2<KernelContext, int[]> kernel)
            throws TornadoExecutionPlanException {
        int[] data = new int[3 * groupSize];
        TaskGraph graph = new TaskGraph("g").transferToDevice(EVERY_EXECUTION, data)
                .task("t0", kernel, new KernelContext(), data).transferToHost(EVERY_EXECUTION, data);
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            plan.withGridScheduler(new ThreadOracle(3, 1, groupSize, 1).scheduler()).execute();
        }
        return data;
    }

    private static void assertAsOnThreads(int groupSize, Task2<KernelContext, int[]> kernel)
            throws TornadoExecutionPlanException {
        int[] expected = new int[3 * groupSize];
        new ThreadOracle(3, 1, groupSize, 1).run(context -> kernel.apply(context, expected));
        assertEquals(expected, runInGroups(groupSize, kernel));
    }

    private static int fromOppositeThread(KernelContext context) {
        int[] tile = context.allocateIntLocalArray(7);
        tile[context.localIdx] = context.globalIdx;
        context.localBarrier();
        return tile[6 - context.localIdx];
    }

    static void testThreadsPartAfterAConditionalBarrier() throws TornadoExecutionPlanException {
        assertAsOnThreads(7, (context, data) -> {
            if (context.groupIdx == 1) {
                return;
            }
            int value = fromOppositeThread(context);
            if (context.localIdx == 3) {
                return;
            }
            data[context.globalIdx] = value;
            if (context.localIdx != 5) {
                context.atomicAdd(data, 8, value);
            }
        });
    }

    private static void partAfterBranchWithBarriers(KernelContext context, int[] data) {
        int[] tile = context.allocateIntLocalArray(48);
        int value = 1;
        if (context.groupIdx != 1) {
            tile[context.localIdx] = context.globalIdx + 1;
            context.localBarrier();
            value -= tile[Math.floorMod(data[context.globalIdx] - context.localIdx, 48)];
            context.localBarrier();
        }
        switch (--value & 7) {
            case 0 -> value = 1;
            case 1 -> value = --value % (data[context.globalIdx] | 1) + value;
            default -> { }
        }
        if ((context.localIdx & 2) == 0) {
            if (context.globalIdx < 143) {
                data[context.globalIdx] = value;
            }
            if (value > 1) {
                return;
            }
        }
        if (context.globalIdx < 143) {
            data[context.globalIdx] = value;
        }
    }

    static void testThreadsPartAfterABranchWithBarriers() throws TornadoExecutionPlanException {
        assertAsOnThreads(48, RegressionTest::partAfterBranchWithBarriers);
        System.setProperty("gyre.skip.pass", "play-groups");
        try {
            assertAsOnThreads(48, RegressionTest::partAfterBranchWithBarriers);
        } finally {
            System.clearProperty("gyre.skip.pass");
        }
    }

    static void testPartingThatCannotBeMendedIsRefused() {
        if (!TornadoExecutionPlan.getDevice(0, 0).getPlatformName().equals("Portable Computing Language")) {
            skip("the default device is not PoCL");
        }
        Throwable refusal = assertThrows(TornadoBailoutRuntimeException.class, () -> runInGroups(7, (context, data) -> {
            if (context.groupIdx != 1 && fromOppositeThread(context) == context.localIdx) {
                return;
            }
            context.atomicAdd(data, 0, 1);
        }));
        assertContains(refusal.getMessage(), "only some threads of a group may leave here");
    }

    static void testFaultAfterAConditionalBarrier() {
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> runInGroups(7, (context, data) -> {
            if (context.groupIdx != 1) {
                data[context.globalIdx + 1] = fromOppositeThread(context);
            }
        }));
    }

    static void testSubgroupCallBeforeThreadsPart() throws TornadoExecutionPlanException {
        assertAsOnThreads(32, (context, data) -> {
            if (context.groupIdx == 1) {
                return;
            }
            int sum = (int) context.simdSum(context.localIdx);
            for (int k = 0; k < context.globalIdx; k++) {
                if (k * k == context.globalIdx) {
                    return;
                }
            }
            data[context.globalIdx] = sum;
        });
    }

    static void testLoopKeepsOneOfTwoObjects() throws TornadoExecutionPlanException {
        assertAsOnJvm(data -> {
            for (@Parallel int i = 0; i < data.length; i++) {
                Pair best = new Pair(-1, 0f);
                for (int k = 0; k < i; k++) {
                    best = best.heavier((data[i] >> k & 1) == 0 ? best : new Pair(k, k * 7 % 11));
                }
                data[i] = best.count();
            }
        });
    }

    static void testCastNarrowsAChoiceOfClasses() throws TornadoExecutionPlanException {
        assertAsOnJvm(data -> {
            for (@Parallel int i = 0; i < data.length; i++) {
                data[i] = Parts.cells(data[i] < 0 ? new Square(1f) : new Strip(i, 1f));
            }
        });
    }
}
