package uk.ac.manchester.tornado.api;

import java.util.Arrays;
import java.util.List;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.internal.Device;
import uk.ac.manchester.tornado.api.internal.GraphSpec;
import uk.ac.manchester.tornado.api.internal.Machine;
import uk.ac.manchester.tornado.api.internal.NativePlan;
import uk.ac.manchester.tornado.api.internal.TaskSpec;

/** One graph's devices, grids and batch size within a plan. */
final class GraphSettings {
    // The layout that runtime/jni/plans.c reads.
    private static final int GRAPH_LONGS = 2;
    private static final int TASK_LONGS = 11;

    final GraphSpec spec;
    GridScheduler scheduler;
    long batchBytes;

    private final List<TaskSpec> tasks;
    private final Device[] taskDevices;
    private final long[] encoded;
    private Device device;
    private boolean changed;

    GraphSettings(GraphSpec spec) {
        this.spec = spec;
        tasks = spec.tasks();
        device = Machine.INSTANCE.deviceOf(spec.deviceChoice());
        taskDevices = new Device[tasks.size()];
        for (int i = 0; i < taskDevices.length; i++) {
            String choice = tasks.get(i).deviceChoice();
            taskDevices[i] = choice == null ? device : Machine.INSTANCE.deviceOf(choice);
        }
        encoded = new long[GRAPH_LONGS + TASK_LONGS * tasks.size()];
    }

    /** The device of the first task. */
    Device device() {
        return taskDevices.length > 0 ? taskDevices[0] : device;
    }

    void setDevice(Device chosen) {
        device = chosen;
        Arrays.fill(taskDevices, chosen);
    }

    /** Takes {@code graph.task} or a bare id, and returns whether there is such a task. */
    boolean setDevice(String taskName, Device chosen) {
        for (int i = 0; i < taskDevices.length; i++) {
            String name = tasks.get(i).name();
            if (name.equals(taskName) || name.equals(spec.name() + "." + taskName)) {
                taskDevices[i] = chosen;
                return true;
            }
        }
        return false;
    }

    boolean isNamedBy(GridScheduler grids) {
        for (int i = 0; i < taskDevices.length; i++) {
            if (grids.get(tasks.get(i).name()) != null) {
                return true;
            }
        }
        return false;
    }

    /** Whether a task needs a grid that the plan may yet be given. */
    boolean awaitsGrid() {
        return scheduler == null && tasks.stream().flatMap(task -> Arrays.stream(task.call()))
                .anyMatch(KernelContext.class::isInstance);
    }

    void sendTo(NativePlan plan, int index) {
        plan.placeGraph(index, encoded, taskDevices);
        changed = false;
    }

    /** Reads the grids again, and returns whether anything has changed since it was sent. */
    boolean refresh() {
        put(0, batchBytes);
        put(1, device().handle());
        for (int i = 0; i < taskDevices.length; i++) {
            int at = GRAPH_LONGS + i * TASK_LONGS;
            put(at, taskDevices[i].handle());
            putGrid(at + 1, tasks.get(i).name());
        }
        return changed;
    }

    private void putGrid(int at, String task) {
        WorkerGrid grid = scheduler == null ? null : scheduler.get(task);
        int dimensions = grid == null ? 0 : grid.dimension();
        if (grid != null && (dimensions < 1 || dimensions > 3 || grid.getGlobalWork() == null)) {
            throw new TornadoRuntimeException(
                    "The grid of task " + task + " needs a global size in 1 to 3 dimensions");
        }
        put(at, dimensions);
        putSizes(at + 1, task, grid == null ? null : grid.getGlobalWork(), dimensions, 0, 1);
        putSizes(at + 4, task, grid == null ? null : grid.getLocalWork(), dimensions, 1, 1);
        putSizes(at + 7, task, grid == null ? null : grid.getGlobalOffset(), dimensions, 0, 0);
    }

    private void putSizes(int at, String task, long[] sizes, int dimensions, long least, long unused) {
        for (int d = 0; d < 3; d++) {
            long size = sizes == null ? 0 : d < dimensions ? sizes[d] : unused;
            if (sizes != null && (size < least || size > Integer.MAX_VALUE)) {
                throw new TornadoRuntimeException("The grid of task " + task
                        + " has a size out of range: " + Arrays.toString(sizes));
            }
            put(at + d, size);
        }
    }

    private void put(int at, long value) {
        changed |= encoded[at] != value;
        encoded[at] = value;
    }
}
