package benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import uk.ac.manchester.tornado.api.ImmutableTaskGraph;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/**
 * Takes measurements through the public API alone, so that it runs on Gyre and on TornadoVM.
 * {@link Compare} starts it as {@code Measure device | execute NAME SIZE | plain NAME SIZE |
 * compile NAME...}, and reads its lines of the form {@code @ KEY VALUE}. Times are microseconds.
 */
public final class Measure {
    private static final long PHASE_NANOS = 400_000_000L;
    private static final int MIN_RUNS = 3;
    private static final int MAX_RUNS = 20_000;
    private static final int PLAIN_LIMIT_SECONDS = 5;
    private static final int COMPILE_SIZE = 256;
    private static final int SAMPLES = 64;
    private static final double TOLERANCE = 1e-3;

    private Measure() {}

    static Workload.Entry find(String name) {
        return Stream.of(CoreWorkloads.ALL, ShapeWorkloads.ALL, AppWorkloads.ALL, PlanWorkloads.ALL,
                         TensorWorkloads.ALL)
                .flatMap(List::stream).filter(entry -> entry.name().equals(name)).findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no table or workload " + name));
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "device" -> {
                TornadoDevice device = TornadoExecutionPlan.DEFAULT_DEVICE;
                report("type", device.getDeviceType());
                report("name", device.getPhysicalDevice().getDeviceName() + " through "
                        + device.getTornadoVMBackend());
            }
            case "execute" -> execute(find(args[1]).build().apply(Integer.parseInt(args[2])));
            case "plain" -> plain(find(args[1]).build().apply(Integer.parseInt(args[2])));
            case "compile" -> compile(Arrays.asList(args).subList(1, args.length));
            default -> throw new IllegalArgumentException("no measurement " + args[0]);
        }
    }

    private static void report(String key, Object value) {
        System.out.println("@ " + key + " " + value);
    }

    static TornadoExecutionPlan plan(Workload work) {
        TornadoExecutionPlan plan = new TornadoExecutionPlan(
                work.graphs().stream().map(TaskGraph::snapshot).toArray(ImmutableTaskGraph[]::new));
        if (work.grid() != null) {
            plan.withGridScheduler(work.grid());
        }
        return plan;
    }

    static TornadoExecutionResult run(TornadoExecutionPlan plan, Workload work) {
        if (work.graphs().size() == 1) {
            return plan.execute();
        }
        TornadoExecutionResult result = null;
        for (int i = 0; i < work.graphs().size(); i++) {
            result = plan.withGraph(i).withGridScheduler(work.grid()).execute();
        }
        return result;
    }

    private static void execute(Workload work) throws Exception {
        long start = System.nanoTime();
        try (TornadoExecutionPlan plan = plan(work)) {
            run(plan, work);
            report("first", (System.nanoTime() - start) / 1e3);
            double warm = warmMicros(() -> run(plan, work));
            fetchAndCheck(run(plan, work), work);
            report("warm", warm);
        }
    }

    private static void plain(Workload work) {
        CompletableFuture.runAsync(work.plain()).orTimeout(PLAIN_LIMIT_SECONDS, TimeUnit.SECONDS)
                .join();
        double warm = warmMicros(work.plain());
        check(work);
        report("warm", warm);
    }

    private static void compile(List<String> names) throws Exception {
        // The first task of a process also pays for loading the compiler.
        IntArray scratch = new IntArray(1);
        compileMicros(Workload.copied(new TaskGraph("s0").task("t0", Measure::mark, scratch), null,
                                      scratch, 1, scratch::get, i -> 1));
        for (String name : names) {
            try {
                report(name, compileMicros(find(name).build().apply(COMPILE_SIZE)));
            } catch (RuntimeException | AssertionError e) {
                report(name + "-failure", e.toString().lines().findFirst().orElseThrow());
            }
        }
    }

    public static void mark(IntArray out) {
        out.set(0, 1);
    }

    private static double compileMicros(Workload work) throws Exception {
        try (TornadoExecutionPlan plan = plan(work)) {
            plan.withProfiler(ProfilerMode.SILENT);
            TornadoExecutionResult result = run(plan, work);
            long nanos = result.getProfilerResult().getTornadoCompilerTime();
            fetchAndCheck(result, work);
            return nanos / 1e3;
        }
    }

    private static double warmMicros(Runnable action) {
        medianNanos(action);
        return medianNanos(action) / 1e3;
    }

    private static long medianNanos(Runnable action) {
        long[] times = new long[MAX_RUNS];
        long end = System.nanoTime() + PHASE_NANOS;
        int runs = 0;
        while (runs < MIN_RUNS || runs < MAX_RUNS && System.nanoTime() < end) {
            long start = System.nanoTime();
            action.run();
            times[runs++] = System.nanoTime() - start;
        }
        Arrays.sort(times, 0, runs);
        return times[runs / 2];
    }

    static void fetchAndCheck(TornadoExecutionResult result, Workload work) {
        if (work.onDemand() != null) {
            result.transferToHost(work.onDemand());
        }
        check(work);
    }

    /** Compares the first, the last and random elements, relative to the largest value sampled. */
    private static void check(Workload work) {
        int[] indices = new SplittableRandom(11).ints(SAMPLES, 0, work.outputs()).toArray();
        indices[0] = 0;
        indices[1] = work.outputs() - 1;
        double[] expected = Arrays.stream(indices).mapToDouble(work.expected()).toArray();
        double limit = TOLERANCE * Arrays.stream(expected).map(Math::abs).max().orElseThrow();
        for (int s = 0; s < SAMPLES; s++) {
            double actual = work.actual().applyAsDouble(indices[s]);
            if (!(Math.abs(actual - expected[s]) <= limit)) {
                throw new AssertionError(
                        "wrong result: [" + indices[s] + "] is " + actual + ", not " + expected[s]);
            }
        }
    }
}
