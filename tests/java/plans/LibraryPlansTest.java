package plans;

import static plans.Libraries.assertNear;
import static plans.Libraries.call;
import static plans.Libraries.floats;
import static plans.Libraries.onNvidia;
import static plans.Libraries.values;
import static plans.Plans.commands;
import static plans.Plans.ints;
import static plans.Plans.linesWith;
import static plans.Plans.plan;
import static plans.Plans.printed;
import static plans.Plans.with;
import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;
import static support.Check.assertTrue;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.FIRST_EXECUTION;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.TornadoProfilerResult;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.cublas.CuBlas;
import uk.ac.manchester.tornado.cublas.CuBlasOptions;
import uk.ac.manchester.tornado.cufft.CuFft;
import uk.ac.manchester.tornado.cusparse.Cusparse;

/** Library tasks among the runtime's other work. */
final class LibraryPlansTest {
    private static final int N = 100;
    private static final FloatArray ONE = FloatArray.fromElements(1);

    /** {@code to = factor * from + beta * to}, by cuBLAS. */
    private static LibraryTaskDescriptor scale(float factor, FloatArray from, float beta, FloatArray to) {
        return CuBlas.cublasSgemv(0, from.getSize(), 1, factor, from, from.getSize(), ONE, 1, beta, to, 1);
    }

    private static TaskGraph graph(String name, FloatArray input) {
        return new TaskGraph(name).transferToDevice(FIRST_EXECUTION, ONE).transferToDevice(EVERY_EXECUTION, input);
    }

    private static void assertMaps(FloatArray from, FloatArray to, DoubleUnaryOperator function) {
        assertNear(Arrays.stream(values(from)).map(function).toArray(), to, 0);
    }

    static void plusOne(FloatArray from, FloatArray to) {
        for (@Parallel int i = 0; i < to.getSize(); i++) {
            to.set(i, from.get(i) + 1);
        }
    }

    static void pick(IntArray where, FloatArray from, FloatArray to) {
        for (@Parallel int i = 0; i < to.getSize(); i++) {
            to.set(i, from.get(where.get(i)));
        }
    }

    static void testBetweenFusedKernels() throws Throwable {
        onNvidia("cublas", () -> {
            for (int n : new int[] {N, 20_000}) {
                FloatArray in = floats(n), a = floats(n), b = floats(n), c = floats(n), out = floats(n);
                TaskGraph graph = graph("g", in).task("a", LibraryPlansTest::plusOne, in, a)
                        .task("b", LibraryPlansTest::plusOne, a, b);
                call(graph, "c", scale(2, b, 0, c)).task("d", LibraryPlansTest::plusOne, c, c);
                call(graph, "e", scale(3, c, 0, out)).transferToHost(EVERY_EXECUTION, out);
                try (TornadoExecutionPlan plan = plan(graph)) {
                    for (int run = 0; run < 5; run++) {
                        Libraries.filled(in);
                        plan.execute();
                        assertMaps(in, out, x -> 3 * (2 * (x + 2) + 1));
                    }
                    plan.execute().transferToHost(a);
                    assertMaps(in, a, x -> x + 1);
                }
            }
        });
    }

    static void testOnlyAnOutputThatIsFilledSkipsItsUpload() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray in = floats(N);
            for (FloatArray out : new FloatArray[] {floats(N), floats(N + 1)}) {
                for (int beta = 0; beta < 2; beta++) {
                    TaskGraph graph = call(graph("g", in), "t", scale(2, in, beta, out));
                    String log = commands(() -> {
                        try (TornadoExecutionPlan plan = plan(graph.transferToHost(EVERY_EXECUTION, out))) {
                            plan.execute();
                        }
                    });
                    assertEquals(beta == 0 && out.getSize() == N ? 0 : 1, linesWith(log, "upload y"));
                    assertEquals(1, linesWith(log, "call cublasSgemv for g.t"));
                }
            }
        });
    }

    static void testAnInputThatIsNeverSentIsMentioned() throws Throwable {
        onNvidia("cublas", () -> assertContains(printed(() -> {
            FloatArray in = floats(N);
            try (TornadoExecutionPlan plan = plan(call(new TaskGraph("lone").transferToDevice(FIRST_EXECUTION, in), "t",
                    scale(2, in, 0, floats(N))))) {
                plan.execute();
            }
        }), "lone.t reads `x`, which is in no transferToDevice"));
    }

    static void testPersistedResultsAndAGrowingWorkspace() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray in = floats(N), kept = floats(N), out = floats(N);
            TaskGraph first = call(graph("first", in), "t", scale(2, in, 0, kept)).persistOnDevice(kept);
            TaskGraph second = call(graph("second", in).consumeFromDevice("first", kept), "t",
                    scale(3, kept, 0, out).withTuning(new CuBlasOptions().withWorkspace(48 << 20)));
            try (TornadoExecutionPlan plan = plan(first, second.transferToHost(EVERY_EXECUTION, out))) {
                plan.withCUDAGraph();
                for (int round = 0; round < 3; round++) {
                    plan.withGraph(0).execute();
                    Libraries.filled(in);
                    plan.withGraph(0).execute();
                    plan.withGraph(1).execute();
                    assertMaps(in, out, x -> 6 * x);
                }
            }
        });
    }

    static void testOnSeveralStreams() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray in = floats(N), a = floats(N), b = floats(N);
            TaskGraph graph = call(call(graph("g", in), "a", scale(2, in, 0, a)), "b", scale(3, in, 0, b));
            String log = commands(() -> {
                try (TornadoExecutionPlan plan = plan(call(graph, "c", scale(1, a, 1, b))
                        .transferToHost(EVERY_EXECUTION, b))) {
                    plan.withIntraPlanConcurrency().execute();
                }
            });
            assertMaps(in, b, x -> 5 * x);
            assertTrue(log.lines().anyMatch(line -> line.matches("call .* g.b .* stream 1")), log);
        });
    }

    static void testFromSeveralThreads() throws Throwable {
        onNvidia("cublas", () -> IntStream.range(0, 24).parallel().forEach(factor -> {
            FloatArray in = floats(N), out = floats(N);
            TornadoExecutionPlan plan = plan(call(graph("g", in), "t", scale(factor, in, 0, out))
                    .transferToHost(EVERY_EXECUTION, out));
            IntStream.range(0, 3).forEach(run -> plan.withCUDAGraph().execute());
            plan.freeDeviceMemory();
            assertMaps(in, out, x -> factor * x);
        }));
    }

    static void testABatchRunsWhole() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray in = floats(N), out = floats(N);
            String name = "whole" + System.getProperty("tornado.backend");
            try (TornadoExecutionPlan plan = plan(call(graph(name, in), "t", scale(2, in, 0, out))
                    .transferToHost(EVERY_EXECUTION, out))) {
                assertContains(printed(plan.withBatch("64B")::execute), "not in batches: a task calls a library");
            }
            assertMaps(in, out, x -> 2 * x);
        });
    }

    static void testArraysThatShareMemory() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray in = floats(N), whole = floats(N + 3), out = floats(N + 3);
            FloatArray tail = FloatArray.fromSegmentShallow(whole.getSegmentWithHeader().asSlice(4 * 3));
            double[] expected = values(whole);
            Arrays.setAll(expected, i -> 3 * (i < 3 ? expected[i] : 2 * in.get(i - 3)));
            TaskGraph graph = call(graph("g", in).transferToDevice(EVERY_EXECUTION, whole), "a", scale(2, in, 0, tail));
            try (TornadoExecutionPlan plan = plan(call(graph, "b", scale(3, whole, 0, out))
                    .transferToHost(EVERY_EXECUTION, out))) {
                for (int run = 0; run < 3; run++) {
                    plan.withCUDAGraph().execute();
                    assertNear(expected, out, 0);
                }
            }
        });
    }

    static void testAnInverseTransformLeavesItsSpectrum() throws Throwable {
        onNvidia("cufft", () -> {
            int n = 1000;
            FloatArray signal = floats(n), spectrum = floats(n + 2), first = floats(n), second = floats(n);
            try (TornadoExecutionPlan plan = plan(graph("g", signal)
                    .libraryTask("a", CuFft::cufftForwardR2C, signal, spectrum, n, 1)
                    .libraryTask("b", CuFft::cufftInverseC2R, spectrum, first, n, 1)
                    .libraryTask("c", CuFft::cufftInverseC2R, spectrum, second, n, 1)
                    .transferToHost(EVERY_EXECUTION, first, second))) {
                plan.execute();
            }
            assertNear(Arrays.stream(values(signal)).map(x -> n * x).toArray(), first, 1e-3);
            assertNear(values(first), second, 0);
        });
    }

    private static void checkCallsAfterAFault() throws Throwable {
        IntArray where = ints(N, i -> i);
        FloatArray in = floats(N), picked = floats(N), before = new FloatArray(N), after = new FloatArray(N);
        TaskGraph graph = call(graph("g", in).transferToDevice(EVERY_EXECUTION, where), "a", scale(1, in, 1, before))
                .task("b", LibraryPlansTest::pick, where, in, picked);
        call(call(graph, "c", scale(1, in, 1, after)), "d", scale(2, picked, 1, after));
        try (TornadoExecutionPlan plan = plan(graph.transferToHost(EVERY_EXECUTION, before, after))) {
            plan.withCUDAGraph();
            for (int round = 1; round <= 3; round++) {
                where.set(7, N);
                assertContains(assertThrows(IndexOutOfBoundsException.class, plan::execute).getMessage(), "g.b");
                where.set(7, 7);
                plan.execute();
                int rounds = round;
                assertMaps(in, before, x -> 2 * rounds * x);
                assertMaps(in, after, x -> 3 * rounds * x);
            }
        }
    }

    static void testCallsAfterAFaultLeaveNoTrace() throws Throwable {
        onNvidia("cublas", () -> {
            checkCallsAfterAFault();
            with("gyre.memory", "isolated", LibraryPlansTest::checkCallsAfterAFault);
        });
    }

    private static void assertStray(TornadoExecutionPlan plan, IntArray array, int index, int value, String words) {
        int before = array.get(index);
        array.set(index, value);
        assertContains(assertThrows(TornadoRuntimeException.class, plan::execute).getMessage(),
                "Task g.t calls cusparseSpMV of the library nvidia/cusparse: " + words);
        array.set(index, before);
    }

    static void testSparseIndicesAreChecked() throws Throwable {
        onNvidia("cusparse", () -> {
            IntArray offsets = ints(N + 1, i -> i), where = ints(N, i -> i);
            FloatArray diagonal = new FloatArray(N), in = floats(N), out = floats(N);
            diagonal.init(2);
            try (TornadoExecutionPlan plan = plan(graph("g", in).transferToDevice(EVERY_EXECUTION, offsets, where, diagonal)
                    .libraryTask("t", Cusparse::cusparseSpMV, N, N, N, offsets, where, diagonal, in, out)
                    .transferToHost(EVERY_EXECUTION, out))) {
                plan.withCUDAGraph();
                assertStray(plan, where, 5, N, "csrColInd[5] is 100, and must be from 0 to 99");
                plan.execute();
                plan.execute();
                assertStray(plan, where, 0, -1, "csrColInd[0] is -1");
                assertStray(plan, offsets, 0, 1, "csrRowOffsets[0] is 1, and must be 0");
                assertStray(plan, offsets, N, N + 1, "csrRowOffsets[100] is 101, and must be 100");
                assertStray(plan, offsets, 9, 3, "csrRowOffsets[9] is 3, and must be from 0 to 100 and no less");
                Libraries.filled(in);
                plan.execute();
                assertMaps(in, out, x -> 2 * x);
            }
        });
    }

    static void testSparseIndicesThatAKernelWrites() throws Throwable {
        onNvidia("cusparse", () -> {
            IntArray offsets = ints(N + 1, i -> i), order = ints(N, i -> i), table = ints(N, i -> i);
            IntArray where = ints(N, i -> 1 << 30);
            FloatArray in = floats(N), out = floats(N);
            try (TornadoExecutionPlan plan = plan(graph("g", in).transferToDevice(EVERY_EXECUTION, offsets, order, table)
                    .task("a", Plans::gather, order, table, where)
                    .libraryTask("t", Cusparse::cusparseSpMV, N, N, N, offsets, where, in, in, out)
                    .transferToHost(EVERY_EXECUTION, out))) {
                plan.withCUDAGraph();
                for (int round = 0; round < 3; round++) {
                    order.set(3, -1);
                    assertThrows(IndexOutOfBoundsException.class, plan::execute);
                    order.set(3, 3);
                    assertStray(plan, table, 4, 1 << 30, "csrColInd[4] is 1073741824");
                    plan.execute();
                    assertMaps(in, out, x -> x * x);
                }
            }
        });
    }

    static void testTheProfileHasTheCall() throws Throwable {
        onNvidia("cublas", () -> {
            FloatArray in = floats(N);
            try (TornadoExecutionPlan plan = plan(call(graph("g", in), "t", scale(2, in, 0, floats(N))))) {
                plan.execute();
                TornadoExecutionResult result = plan.withProfiler(ProfilerMode.SILENT).execute();
                TornadoProfilerResult profile = result.getProfilerResult();
                assertTrue(profile.getDeviceKernelTime() > 0, "the call has no time");
                assertContains(profile.getProfileLog(), "\"METHOD\": \"cublasSgemv\"");
            }
        });
    }
}
