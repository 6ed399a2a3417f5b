package plans;

import static plans.Plans.RUNTIME;
import static plans.Plans.SMALL;
import static plans.Plans.assertHolds;
import static plans.Plans.everywhere;
import static plans.Plans.ints;
import static plans.Plans.linesWith;
import static plans.Plans.plan;
import static plans.Plans.printed;
import static plans.Plans.with;
import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;
import static support.Check.skip;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.FIRST_EXECUTION;

import java.util.stream.IntStream;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoBackend;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.annotations.Reduce;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.exceptions.TornadoBailoutRuntimeException;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/** Tasks that cannot be compiled. */
final class FallBackTest {
    static final class Digits {
        int extra;

        void count(IntArray data) {
            extra++;
            for (int i = 0; i < data.getSize(); i++) {
                data.set(i, System.getProperty("no.such.property", "" + data.get(i)).length());
            }
        }

        void addExtra(IntArray data) {
            for (@Parallel int i = 0; i < data.getSize(); i++) {
                data.set(i, data.get(i) + extra);
            }
        }
    }

    static void testATaskOnTheJvmTakesItsTurn() throws Throwable {
        String text = printed(() -> with("tornado.recover.bailout", "TRUE", () -> everywhere(() -> {
            Digits digits = new Digits();
            IntArray in = ints(SMALL, i -> i), data = new IntArray(SMALL);
            try (TornadoExecutionPlan plan = plan(new TaskGraph("g").transferToDevice(FIRST_EXECUTION, in)
                    .task("a", Plans::plus, in, data, 5).task("b", digits::count, data)
                    .task("c", digits::addExtra, data).transferToHost(EVERY_EXECUTION, data))) {
                for (int run = 1; run < 4; run++) {
                    int extra = run;
                    plan.execute();
                    assertHolds(data, i -> ("" + (i + 5)).length() + extra);
                }
            }
        })));
        long deviceNames = IntStream.range(0, RUNTIME.getNumBackends())
                .mapToObj(i -> RUNTIME.getBackend(i).getDevice(0).getPhysicalDevice().getDeviceName())
                .distinct().count();
        assertEquals(deviceNames, linesWith(text, "task g.b cannot run on"));
        assertContains(text, "FallBackTest.java:");
    }

    static void testWithoutFallBackItThrowsBeforeAnythingRuns() throws Throwable {
        IntArray data = new IntArray(SMALL);
        try (TornadoExecutionPlan plan = plan(new TaskGraph("g").task("a", Plans::bump, data)
                .task("b", new Digits()::count, data).transferToHost(EVERY_EXECUTION, data))) {
            assertContains(assertThrows(TornadoBailoutRuntimeException.class, plan::execute).getMessage(), "error[E02");
        }
        assertHolds(data, i -> 0);
    }

    static void timed(KernelContext context, IntArray out) {
        out.set(context.globalIdx, (int) System.nanoTime());
    }

    static void testAGridKernelNeverRunsOnTheJvm() throws Throwable {
        KernelContext context = new KernelContext();
        IntArray out = new IntArray(4);
        with("tornado.recover.bailout", "true", () -> {
            try (TornadoExecutionPlan plan = plan(new TaskGraph("g").task("t", () -> timed(context, out)))) {
                plan.withGridScheduler(new GridScheduler("g.t", new WorkerGrid1D(4)));
                assertContains(assertThrows(TornadoBailoutRuntimeException.class, plan::execute).getMessage(), "grid");
            }
        });
    }

    static void sumOfDigits(IntArray in, @Reduce IntArray total) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            total.set(0, total.get(0) + System.getProperty("no.such.property", "" + in.get(i)).length());
        }
    }

    static void testAReductionOnTheJvmStartsAfreshToo() throws Throwable {
        IntArray in = ints(20, i -> i), total = ints(1, i -> 100);
        printed(() -> with("tornado.recover.bailout", "true", () -> plan(new TaskGraph("g")
                .task("t", FallBackTest::sumOfDigits, in, total)).withWarmUpIterations(3).close()));
        assertEquals(130, total.get(0));
    }

    static void testALaterGraphThatIsRefusedLeavesTheEarlierOnesUsable() throws Throwable {
        IntArray data = new IntArray(SMALL), other = new IntArray(SMALL);
        try (TornadoExecutionPlan plan = plan(
                new TaskGraph("g").task("t", Plans::bump, data).transferToHost(EVERY_EXECUTION, data),
                new TaskGraph("h").task("t", new Digits()::count, other))) {
            assertContains(assertThrows(TornadoBailoutRuntimeException.class, plan::execute).getMessage(), "task h.t");
            assertHolds(data, i -> 0);
            plan.withGraph(0).execute();
        }
        assertHolds(data, i -> 1);
    }

    static void testADriverThatRefusesItsFlags() throws Throwable {
        IntArray data = new IntArray(SMALL);
        TornadoBackend backend = RUNTIME.getBackend(RUNTIME.getNumBackends() - 1);
        if (backend.getBackendType() == TornadoVMBackendType.JAVA) {
            skip("there is no driver");
        }
        try (TornadoExecutionPlan plan = plan(new TaskGraph("f").task("t", Plans::plus, data, new IntArray(SMALL), 1),
                new TaskGraph("g").task("t", Plans::bump, data))) {
            plan.withDevice(backend.getDevice(0)).withCompilerFlags(backend.getBackendType(), "-no-such-flag");
            assertThrows(TornadoBailoutRuntimeException.class, plan::execute);
            plan.withCompilerFlags(backend.getBackendType(), "").execute();
            plan.withGraph(1).execute().transferToHost(data);
        }
        assertHolds(data, i -> 2);
    }
}
