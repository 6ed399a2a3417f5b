package uk.ac.manchester.tornado.api;

import java.util.concurrent.locks.ReentrantLock;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.internal.Device;
import uk.ac.manchester.tornado.api.internal.GraphSpec;
import uk.ac.manchester.tornado.api.internal.Machine;
import uk.ac.manchester.tornado.api.internal.NativePlan;
import uk.ac.manchester.tornado.api.internal.Sizes;
import uk.ac.manchester.tornado.api.internal.Upcalls;

/**
 * What all views of a plan share. The settings live here, so the native plan can be made when it is
 * first needed and dropped, with all its memory, at any time. Threads take turns.
 */
final class PlanState {
    final long id;
    final PlanHistory history = new PlanHistory();

    private final ReentrantLock lock = new ReentrantLock();
    private final GraphSettings[] graphs;
    private final String[] compilerFlags = new String[Device.BACKEND_TYPES.size()];
    private final long deviceMemoryLimit = Sizes.ofProperty("tornado.device.memory");
    private final String profileFile = System.getProperty("tornado.profiler.dump.dir");
    private NativePlan plan;
    private TornadoExecutionResult plainResult;
    private int first;
    private int count;
    private int options;
    private long memoryLimit;
    private boolean printsProfile;
    private boolean optionsChanged;

    PlanState(long id, ImmutableTaskGraph[] snapshots) {
        this.id = id;
        count = snapshots.length;
        graphs = new GraphSettings[count];
        for (int i = 0; i < count; i++) {
            if (snapshots[i] == null) {
                throw new TornadoRuntimeException("Graph " + i + " of the plan is null");
            }
            graphs[i] = new GraphSettings(snapshots[i].spec);
            options |= snapshots[i].spec.overlapsTasks() ? NativePlan.OVERLAP_TASKS : 0;
        }
        options |= Machine.INSTANCE.hasNoDriver() ? NativePlan.NO_DRIVER : 0;
        options |= Machine.INSTANCE.isProfilerEnabled() ? NativePlan.PROFILE : 0;
        printsProfile = !Boolean.getBoolean("tornado.log.profiler");
    }

    private void acquire() {
        if (lock.isHeldByCurrentThread()) {
            throw new TornadoRuntimeException("A task cannot use the plan that is running it");
        }
        lock.lock();
    }

    private GraphSettings graph(int index) {
        if (index < 0 || index >= graphs.length) {
            throw new TornadoRuntimeException(
                    "There is no graph " + index + " in a plan of " + graphs.length);
        }
        return graphs[index];
    }

    Device device(int graph) {
        return graph(graph).device();
    }

    /** Selects one graph, or all of them for null. */
    void select(Integer graph) {
        acquire();
        try {
            if (graph != null) {
                graph(graph);
            }
            first = graph == null ? 0 : graph;
            count = graph == null ? graphs.length : 1;
        } finally {
            lock.unlock();
        }
    }

    void setOption(int option, boolean on) {
        acquire();
        options = on ? options | option : options & ~option;
        optionsChanged = true;
        lock.unlock();
    }

    void setProfiler(ProfilerMode mode) {
        printsProfile = mode == ProfilerMode.CONSOLE;
        setOption(NativePlan.PROFILE, mode != null);
    }

    void setMemoryLimit(long bytes) {
        acquire();
        memoryLimit = bytes;
        optionsChanged = true;
        lock.unlock();
    }

    void setCompilerFlags(TornadoVMBackendType backend, String flags) {
        int index = Device.BACKEND_TYPES.indexOf(backend);
        acquire();
        if (index >= 0) {
            compilerFlags[index] = flags;
        }
        optionsChanged = true;
        lock.unlock();
    }

    void setBatch(long bytes) {
        acquire();
        for (int i = first; i < first + count; i++) {
            graphs[i].batchBytes = bytes;
        }
        lock.unlock();
    }

    void setDevice(Device device) {
        acquire();
        for (int i = first; i < first + count; i++) {
            graphs[i].setDevice(device);
        }
        lock.unlock();
    }

    void setDevice(String task, Device device) {
        boolean found = false;
        acquire();
        for (GraphSettings graph : graphs) {
            found |= graph.setDevice(task, device);
        }
        lock.unlock();
        if (!found) {
            throw new TornadoRuntimeException("The plan has no task named " + task);
        }
    }

    void setScheduler(GridScheduler scheduler) {
        acquire();
        try {
            if (count != 1 || graphs[first].scheduler != scheduler) {
                attach(scheduler);
            }
        } finally {
            lock.unlock();
        }
    }

    private void attach(GridScheduler scheduler) {
        boolean found = false;
        for (GraphSettings graph : graphs) {
            if (graph.isNamedBy(scheduler)) {
                graph.scheduler = scheduler;
                graph.spec.hasGrid().set(true);
                found = true;
            }
        }
        if (!found) {
            throw new TornadoRuntimeException("No key of the GridScheduler names a task of the "
                    + "plan as graph.task: " + scheduler.keySet());
        }
        // Grids for the other graphs may be added to it later.
        for (GraphSettings graph : graphs) {
            graph.scheduler = graph.scheduler == null ? scheduler : graph.scheduler;
        }
    }

    /** The native plan, told of every change to the selected graphs. */
    private NativePlan updated() {
        if (plan == null) {
            GraphSpec[] specs = new GraphSpec[graphs.length];
            for (int i = 0; i < graphs.length; i++) {
                specs[i] = graphs[i].spec;
            }
            plan = new NativePlan(id, specs);
            for (int i = 0; i < graphs.length; i++) {
                graphs[i].sendTo(plan, i);
            }
            optionsChanged = true;
        }
        if (optionsChanged) {
            plan.setOptions(options, memoryLimit, deviceMemoryLimit, compilerFlags);
            optionsChanged = false;
        }
        for (int i = first; i < first + count; i++) {
            if (graphs[i].refresh()) {
                graphs[i].sendTo(plan, i);
            }
        }
        return plan;
    }

    private boolean isProfiled() {
        return (options & NativePlan.PROFILE) != 0;
    }

    TornadoExecutionResult execute(boolean isWarmUp) {
        acquire();
        try {
            updated().execute(first, count);
            TornadoExecutionResult result = isProfiled() ? profiledResult(isWarmUp) : plainResult();
            if (!isWarmUp) {
                history.add(result);
            }
            return result;
        } finally {
            lock.unlock();
        }
    }

    private TornadoExecutionResult plainResult() {
        if (plainResult == null || plainResult.first != first || plainResult.count != count) {
            plainResult = new TornadoExecutionResult(this, first, count, false);
        }
        return plainResult;
    }

    private TornadoExecutionResult profiledResult(boolean isWarmUp) {
        TornadoExecutionResult result = new TornadoExecutionResult(this, first, count, true);
        TornadoProfilerResult profile = result.getProfilerResult();
        profile.log = plan.takeProfile(first, count, profile.counters);
        profile.memoryUsage = plan.memoryUsage(first, count);
        if (!isWarmUp && (printsProfile || profileFile != null)) {
            Upcalls.print(profileFile, profile.log.stripTrailing());
        }
        return result;
    }

    void precompile() {
        acquire();
        try {
            // Neighbouring graphs go together, so that their builds overlap.
            for (int start = first, end = first; end <= first + count; end++) {
                if (end == first + count || graphs[end].awaitsGrid()) {
                    updated().precompile(start, end - start);
                    start = end + 1;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Copies {@code bytes} of the object, or all of it for -1. */
    void fetch(TornadoExecutionResult result, Object object, long offset, long bytes) {
        acquire();
        try {
            if (plan == null) {
                throw new TornadoRuntimeException("transferToHost comes too late: the plan has been "
                        + "closed or has freed its device memory");
            }
            plan.fetch(result.first, result.count, object, offset, bytes);
            if (isProfiled() && result.isProfiled) {
                plan.takeProfile(0, graphs.length, result.getProfilerResult().counters);
            }
        } finally {
            lock.unlock();
        }
    }

    void map(int toGraph, Object to, int fromGraph, Object from, long offset) {
        if (graph(toGraph) == graph(fromGraph) || to == null || from == null) {
            throw new TornadoRuntimeException(
                    "mapOnDeviceMemoryRegion needs two arrays of two different graphs");
        }
        acquire();
        try {
            updated().map(toGraph, to, fromGraph, from, offset);
        } finally {
            lock.unlock();
        }
    }

    void clearProfiles() {
        acquire();
        try {
            if (plan != null) {
                plan.takeProfile(0, graphs.length, new long[TornadoProfilerResult.COUNTERS]);
            }
        } finally {
            lock.unlock();
        }
    }

    long memoryUsage() {
        acquire();
        try {
            return plan == null ? 0 : plan.memoryUsage(0, graphs.length);
        } finally {
            lock.unlock();
        }
    }

    void release() {
        acquire();
        try {
            if (plan != null) {
                plan.close();
            }
        } finally {
            plan = null;
            lock.unlock();
        }
    }
}
