package uk.ac.manchester.tornado.api;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.internal.Device;
import uk.ac.manchester.tornado.api.internal.Machine;
import uk.ac.manchester.tornado.api.internal.NativePlan;
import uk.ac.manchester.tornado.api.internal.Sizes;
import uk.ac.manchester.tornado.api.plan.types.*;

/**
 * Runs task graphs, and owns their device memory. The {@code with...} methods change this plan, so
 * their result may be dropped. Threads that share a plan take turns. A plan that is never closed
 * gives up its memory when it is collected.
 */
public class TornadoExecutionPlan implements AutoCloseable {
    /** The default device when this class was initialised. */
    public static TornadoDevice DEFAULT_DEVICE = Machine.INSTANCE.getDefaultDevice();

    private static final AtomicLong PLAN_COUNT = new AtomicLong();

    final PlanState state;

    /** Makes a plan that runs these graphs in order. */
    public TornadoExecutionPlan(ImmutableTaskGraph... graphs) {
        this(new PlanState(PLAN_COUNT.incrementAndGet(), graphs));
    }

    TornadoExecutionPlan(PlanState state) {
        this.state = state;
    }

    /** The device that {@code tornado --devices} lists as {@code backend:device}. */
    public static TornadoDevice getDevice(int backend, int device) {
        return Machine.INSTANCE.getBackend(backend).getDevice(device);
    }

    public static TornadoDeviceMap getTornadoDeviceMap() {
        return new TornadoDeviceMap();
    }

    /** How many plans this process has made. */
    public static int getTotalPlans() {
        return PLAN_COUNT.intValue();
    }

    /** The same as {@link #getTotalPlans}. */
    public long getGlobalExecutionPlansCounter() {
        return PLAN_COUNT.get();
    }

    /** A number that no other plan of this process has. */
    public long getId() {
        return state.id;
    }

    /**
     * Runs the selected graphs, and returns when their outputs are on the host. An exception in a
     * kernel is thrown from here, and leaves the plan usable.
     */
    public TornadoExecutionResult execute() {
        return state.execute(false);
    }

    // The parameter is an Object so that the verifier need not load each class of view.
    private TornadoExecutionPlan traced(Object view) {
        state.history.add((ExecutionPlanType) view);
        return (TornadoExecutionPlan) view;
    }

    /** Selects one graph, counted from 0, until another is selected. */
    public TornadoExecutionPlan withGraph(int index) {
        state.select(index);
        return traced(new WithGraph(this, index));
    }

    /** Selects every graph, as at first. */
    public TornadoExecutionPlan withAllGraphs() {
        state.select(null);
        return traced(new WithAllGraphs(this));
    }

    /**
     * Compiles the selected graphs now, and runs nothing. A kernel's code depends on its grid, so until
     * the plan has a {@link GridScheduler}, a graph with a {@link KernelContext} task is left for later.
     */
    public TornadoExecutionPlan withPreCompilation() {
        state.precompile();
        return traced(new WithPreCompilation(this));
    }

    /** Executes the selected graphs so many times, with all their effects. */
    public TornadoExecutionPlan withWarmUpIterations(int iterations) {
        requireWarmUp(iterations);
        for (int i = 0; i < iterations; i++) {
            state.execute(true);
        }
        return traced(new WithWarmUpIterations(this, iterations));
    }

    /** Executes the selected graphs until more than so long has passed, with all their effects. */
    public TornadoExecutionPlan withWarmUpTime(long milliseconds) throws InterruptedException {
        requireWarmUp(milliseconds);
        long start = System.nanoTime();
        while (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) <= milliseconds) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            state.execute(true);
        }
        return traced(new WithWarmUpTime(this, milliseconds));
    }

    private static void requireWarmUp(long amount) {
        if (amount < 0) {
            throw new TornadoRuntimeException("A warm-up cannot be negative: " + amount);
        }
    }

    /** Moves the selected graphs to a device. Their device data follows them. */
    public TornadoExecutionPlan withDevice(TornadoDevice device) {
        state.setDevice(Device.of(device));
        return traced(new WithDevice(this, device));
    }

    /** Moves the task named {@code graph.task} to a device. */
    public TornadoExecutionPlan withDevice(String taskName, TornadoDevice device) {
        state.setDevice(taskName, Device.of(device));
        return traced(new WithDevice(this, device));
    }

    /** The device of a graph's first task. */
    public TornadoDevice getDevice(int graphIndex) {
        return state.device(graphIndex);
    }

    /** Lets tasks on different devices run at the same time, unless one needs the other's data. */
    public TornadoExecutionPlan withConcurrentDevices() {
        state.setOption(NativePlan.OVERLAP_DEVICES, true);
        return traced(new WithConcurrentDevices(this));
    }

    public TornadoExecutionPlan withoutConcurrentDevices() {
        state.setOption(NativePlan.OVERLAP_DEVICES, false);
        return traced(new OffConcurrentDevices(this));
    }

    /** Lets a graph's independent tasks, and their transfers, overlap on one device. */
    public TornadoExecutionPlan withIntraPlanConcurrency() {
        state.setOption(NativePlan.OVERLAP_TASKS, true);
        return traced(new WithIntraPlanConcurrency(this));
    }

    public TornadoExecutionPlan withoutIntraPlanConcurrency() {
        state.setOption(NativePlan.OVERLAP_TASKS, false);
        return this;
    }

    /** Gives grids to the tasks that the scheduler names. It must name at least one. */
    public TornadoExecutionPlan withGridScheduler(GridScheduler gridScheduler) {
        state.setScheduler(Objects.requireNonNull(gridScheduler, "gridScheduler"));
        return traced(new WithGridScheduler(this, gridScheduler));
    }

    /** Changes nothing: the compiler always chooses the threads of a task that has no grid. */
    public TornadoExecutionPlan withDefaultScheduler() {
        return traced(new WithDefaultScheduler(this));
    }

    /**
     * Passes the selected graphs' long arrays through the device in chunks of this size, such as
     * {@code "512MB"}. A task sees one chunk as the whole array.
     */
    public TornadoExecutionPlan withBatch(String batchSize) {
        state.setBatch(Sizes.parse("withBatch", batchSize));
        return traced(new WithBatch(this, batchSize));
    }

    /** Makes {@link #execute} refuse if the plan's arrays need more than, say, {@code "1GB"}. */
    public TornadoExecutionPlan withMemoryLimit(String memoryLimit) {
        state.setMemoryLimit(Sizes.parse("withMemoryLimit", memoryLimit));
        return traced(new WithMemoryLimit(this, memoryLimit));
    }

    public TornadoExecutionPlan withoutMemoryLimit() {
        state.setMemoryLimit(0);
        return traced(new OffMemoryLimit(this));
    }

    /** Times each task and copy. Tasks are not fused then, and no array is used in place. */
    public TornadoExecutionPlan withProfiler(ProfilerMode profilerMode) {
        state.setProfiler(Objects.requireNonNull(profilerMode, "profilerMode"));
        return traced(new WithProfiler(this, profilerMode));
    }

    public TornadoExecutionPlan withoutProfiler() {
        state.setProfiler(null);
        return traced(new OffProfiler(this));
    }

    /** Drops the times that no result has reported yet, such as those of a precompilation. */
    public TornadoExecutionPlan clearProfiles() {
        state.clearProfiles();
        return traced(new WithClearProfiles(this));
    }

    /** Prints the sizes of each launch. */
    public TornadoExecutionPlan withThreadInfo() {
        state.setOption(NativePlan.PRINT_THREADS, true);
        return traced(new WithThreadInfo(this));
    }

    public TornadoExecutionPlan withoutThreadInfo() {
        state.setOption(NativePlan.PRINT_THREADS, false);
        return traced(new OffThreadInfo(this));
    }

    /** Prints the source of each kernel once. */
    public TornadoExecutionPlan withPrintKernel() {
        state.setOption(NativePlan.PRINT_KERNELS, true);
        return traced(new WithPrintKernel(this));
    }

    public TornadoExecutionPlan withoutPrintKernel() {
        state.setOption(NativePlan.PRINT_KERNELS, false);
        return traced(new OffPrintKernel(this));
    }

    /** Passes options, separated by spaces, to the compiler of one back end's driver. */
    public TornadoExecutionPlan withCompilerFlags(TornadoVMBackendType backend, String compilerFlags) {
        state.setCompilerFlags(backend, Objects.requireNonNull(compilerFlags, "compilerFlags"));
        return traced(new WithCompilerFlags(this, compilerFlags));
    }

    /** Replays each graph's launches as a CUDA graph from its second execution on, if it can. */
    public TornadoExecutionPlan withCUDAGraph() {
        state.setOption(NativePlan.RECORD, true);
        return traced(new WithCUDAGraph(this));
    }

    /** Changes nothing: transfers always go through pinned memory where that is faster. */
    public TornadoExecutionPlan withStagedTransfers() {
        return traced(new WithStagedTransfers(this));
    }

    /** Changes nothing. */
    public TornadoExecutionPlan withoutStagedTransfers() {
        return this;
    }

    /**
     * Makes an array of one graph stand, on the device, for part of an array of another.
     *
     * @param offset the index in {@code source} of the first element of {@code destination}
     */
    public void mapOnDeviceMemoryRegion(Object destination, Object source, long offset,
            int fromGraphIndex, int toGraphIndex) {
        state.map(toGraphIndex, destination, fromGraphIndex, source, offset);
    }

    /** The bytes of the arrays that the plan has on devices, with their headers. */
    public long getCurrentDeviceMemoryUsage() {
        return state.memoryUsage();
    }

    /** Frees the plan's device memory. The next execution is a first execution again. */
    public TornadoExecutionPlan freeDeviceMemory() {
        state.release();
        return traced(new WithFreeDeviceMemory(this));
    }

    /** The same as {@link #freeDeviceMemory}. Other plans are not disturbed. */
    public TornadoExecutionPlan resetDevice() {
        state.release();
        return traced(new WithResetDevice(this));
    }

    /** The same as {@link #freeDeviceMemory}. */
    @Override
    public void close() throws TornadoExecutionPlanException {
        state.release();
    }

    /** The result of an execution, counted from 0. The last 64 are kept; the oldest stands in. */
    public TornadoExecutionResult getPlanResult(int index) {
        return state.history.result(index);
    }

    /** The latest calls that changed this plan, one a line. */
    public String getTraceExecutionPlan() {
        return state.history.trace();
    }

    public void printTraceExecutionPlan() {
        System.out.println(getTraceExecutionPlan());
    }

    @Override
    public String toString() {
        return getTraceExecutionPlan();
    }
}
