package gyre.spark;

import java.io.Serializable;
import java.util.function.Consumer;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;

/**
 * A task graph with arrays for a fixed number of rows. It is made on an executor and serves batch
 * after batch, of any partition, for one thread at a time.
 *
 * @param <T> a row
 * @param <R> a result
 */
public interface BatchGraph<T, R> {
    /** Travels to the executors, with whatever it captures. */
    @FunctionalInterface
    interface Factory<T, R> extends Serializable {
        BatchGraph<T, R> create();
    }

    /** The most rows in a batch. */
    int capacity();

    /** Called once. The adapter chooses the plan's device, executes it and closes it. */
    TornadoExecutionPlan createPlan();

    /** Copies a row into the arrays. */
    void put(int slot, T row);

    /** Says how many rows this batch has. The slots after them still hold an earlier batch's. */
    void setRowCount(int rows);

    /** Gives any number of results, which must not share memory with the arrays. */
    void collect(int rows, Consumer<R> results);
}
