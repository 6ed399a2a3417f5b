package gyre.spark;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;

/** A graph and its plan. */
final class BatchPlan<T, R> {
    private final BatchGraph<T, R> graph;
    private final int capacity;
    private final TornadoExecutionPlan plan;

    /** With a null device, the plan keeps the one that it would have without Spark. */
    BatchPlan(BatchGraph<T, R> graph, TornadoDevice device) {
        this.graph = graph;
        capacity = graph.capacity();
        if (capacity < 1) {
            throw new IllegalArgumentException(graph.getClass().getName() + " has a capacity of " + capacity + " rows");
        }
        plan = graph.createPlan();
        if (device != null) {
            plan.withDevice(device);
        }
    }

    /** Takes as many rows as fit. */
    List<R> run(Iterator<T> rows) {
        int count = 0;
        while (count < capacity && rows.hasNext()) {
            graph.put(count++, rows.next());
        }
        graph.setRowCount(count);
        plan.execute();
        List<R> results = new ArrayList<>();
        graph.collect(count, results::add);
        return results;
    }

    /** Throws nothing, because it follows either another failure or the job's end. */
    void close() {
        try {
            plan.close();
        } catch (TornadoExecutionPlanException | RuntimeException e) {
            System.getLogger(BatchPlan.class.getName()).log(Level.WARNING, "Cannot close a plan", e);
        }
    }
}
