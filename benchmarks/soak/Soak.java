package benchmarks;

import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.enums.TornadoDeviceType;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/** Runs lasting plans and short-lived ones side by side, and says whether memory stays flat. */
public final class Soak {
    private static final String USAGE = "usage: benchmarks/soak.sh (EXECUTIONS PLANS | SECONDSs) [--leak]";
    private static final int SAMPLES = 40;
    private static final int EXECUTIONS_A_PLAN = 100;
    /** The runtime changes its ways at a plan's second and third execution. */
    private static final int BRIEF_EXECUTIONS = 4;
    private static final int CLEANER_MILLISECONDS = 50;
    private static final int SMALL = 256, LARGE = 40_000;

    private record Kind(String workload, int size) {
        Workload build() {
            return Measure.find(workload).build().apply(size);
        }
    }

    private record Running(Workload work, TornadoExecutionPlan plan) {
        static Running of(Kind kind) {
            Workload work = kind.build();
            return new Running(work, Measure.plan(work));
        }

        void run(long times) {
            for (long i = 1; i < times; i++) {
                Measure.run(plan, work);
            }
            Measure.fetchAndCheck(Measure.run(plan, work), work);
        }
    }

    /** Copies each way, reductions, fusion, grids, local memory and heap arrays, on both sides of 64 KB. */
    private static final List<Kind> KINDS = List.of(new Kind("tiny", SMALL), new Kind("round-trip", LARGE),
            new Kind("sum", 4096), new Kind("tiny-20", SMALL), new Kind("histogram", 1024),
            new Kind("matmul-tiled", 32), new Kind("filter-heap", LARGE), new Kind("saxpy", LARGE),
            new Kind("softmax", 32));
    /** Their number has no factor in common with that of the kinds, so every pair comes up. */
    private static final List<Consumer<TornadoExecutionPlan>> SETTINGS = List.of(_ -> {},
            plan -> plan.withProfiler(ProfilerMode.SILENT), TornadoExecutionPlan::withCUDAGraph,
            TornadoExecutionPlan::withIntraPlanConcurrency, TornadoExecutionPlan::withPreCompilation);

    private final List<Running> lasting = KINDS.stream().map(Running::of).toList();
    private final List<Running> leaked = new ArrayList<>();
    private final boolean leaks;
    private long executions, plans;

    private Soak(boolean leaks) {
        this.leaks = leaks;
    }

    static void lookUp(IntArray indices, IntArray out) {
        for (@Parallel int i = 0; i < out.getSize(); i++) {
            out.set(i, indices.get(indices.get(i)));
        }
    }

    /** Each has another size, so that the compiler runs too. */
    private void throwInKernel() throws Exception {
        int size = 1 + (int) (plans % 4093);
        IntArray indices = new IntArray(size), out = new IntArray(size);
        indices.set(size / 2, size);
        TaskGraph graph = new TaskGraph("fault").task("t0", Soak::lookUp, indices, out);
        graph.transferToDevice(EVERY_EXECUTION, indices).transferToHost(EVERY_EXECUTION, out);
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            plan.execute();
            throw new AssertionError("an index out of range went unnoticed");
        } catch (IndexOutOfBoundsException _) {
            executions++;
        }
    }

    private void runBriefPlan() throws Exception {
        if (++plans % 11 == 0) {
            throwInKernel();
            return;
        }
        Running brief = Running.of(KINDS.get((int) (plans % KINDS.size())));
        SETTINGS.get((int) (plans % SETTINGS.size())).accept(brief.plan());
        brief.run(BRIEF_EXECUTIONS);
        executions += BRIEF_EXECUTIONS;
        if (leaks) {
            leaked.add(brief);
        } else if (plans % 7 != 0) { // The rest are left to the collector.
            brief.plan().close();
        }
    }

    private void runRound(long executionsSoFar) throws Exception {
        runBriefPlan();
        long times = executionsSoFar - executions;
        if (times > 0) {
            lasting.get((int) (plans % lasting.size())).run(times);
            executions += times;
        }
    }

    /** What it sampled is printed as it goes, as tab-separated columns. */
    private boolean staysFlat(long allExecutions, long allPlans, long seconds) throws Exception {
        lasting.forEach(running -> running.run(1));
        TornadoDevice device = TornadoExecutionPlan.DEFAULT_DEVICE;
        String name = device.getPhysicalDevice().getDeviceName();
        IO.println(name + " through " + device.getTornadoVMBackend());
        List<Gauge> gauges = new ArrayList<>(Gauges.ofHost());
        if (name.contains("NVIDIA")) {
            gauges.addAll(Gauges.ofNvidia());
        } else if (device.getDeviceType() != TornadoDeviceType.CPU) {
            IO.println("No reading of this device's memory: only the host is judged");
        }
        IO.println(gauges.stream().map(Gauge::name).collect(Collectors.joining("\t", "Executions\tPlans\t", "")));
        long start = System.nanoTime();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            long deadline = start + seconds * 1_000_000_000 * sample / SAMPLES;
            while (plans < allPlans * sample / SAMPLES || System.nanoTime() < deadline) {
                runRound(seconds > 0 ? (plans + 1) * EXECUTIONS_A_PLAN : (plans + 1) * allExecutions / allPlans);
            }
            printSample(gauges);
        }
        IO.println("\n%d executions and %d plans in %d s\n".formatted(executions, plans,
                (System.nanoTime() - start) / 1_000_000_000));
        IO.println("| Gauge | Second quarter | Last quarter | Growth | Allowed | |\n|---|--:|--:|--:|--:|---|");
        gauges.forEach(gauge -> IO.println(gauge.row()));
        return gauges.stream().noneMatch(Gauge::grows);
    }

    private void printSample(List<Gauge> gauges) throws Exception {
        // A dropped plan goes in the first collection, and the arrays that it held in the second.
        for (int i = 0; i < 2; i++) {
            System.gc();
            Thread.sleep(CLEANER_MILLISECONDS);
        }
        System.gc();
        StringBuilder line = new StringBuilder(executions + "\t" + plans);
        for (Gauge gauge : gauges) {
            line.append('\t').append(gauge.sample());
        }
        IO.println(line);
    }

    static void main(String[] args) throws Exception {
        String line = String.join(" ", args);
        if (!line.matches("([1-9]\\d{0,11} [1-9]\\d{0,6}|[1-9]\\d{0,6}s)( --leak)?")) {
            System.err.println(USAGE);
            System.exit(2);
        }
        Soak soak = new Soak(line.endsWith("--leak"));
        boolean isFlat = args[0].endsWith("s")
                ? soak.staysFlat(0, 0, Long.parseLong(args[0].replace("s", "")))
                : soak.staysFlat(Long.parseLong(args[0]), Long.parseLong(args[1]), 0);
        IO.println(isFlat ? "\nMemory is flat." : "\nMemory GROWS.");
        System.exit(isFlat ? 0 : 1);
    }
}
