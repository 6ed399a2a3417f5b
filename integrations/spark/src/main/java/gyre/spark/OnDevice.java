package gyre.spark;

import java.io.Serial;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/**
 * A function for {@code mapPartitions} of an RDD or a Dataset that passes each partition through a
 * task graph, in batches. The partitions that one instance sees share its plans.
 */
public final class OnDevice<T, R> implements FlatMapFunction<Iterator<T>, R>, MapPartitionsFunction<T, R> {
    @Serial
    private static final long serialVersionUID = 1;

    // Each task deserialises a copy of its own.
    private final UUID identity = UUID.randomUUID();
    private final BatchGraph.Factory<T, R> factory;

    public OnDevice(BatchGraph.Factory<T, R> factory) {
        this.factory = Objects.requireNonNull(factory, "factory");
    }

    @Override
    public Iterator<R> call(Iterator<T> rows) {
        var key = new IdlePlans.Key(identity, AssignedGpu.ofThisTask());
        return new Iterator<>() {
            private Iterator<R> results = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!results.hasNext() && rows.hasNext()) {
                    results = runBatch(key, rows);
                }
                return results.hasNext();
            }

            @Override
            public R next() {
                hasNext();
                return results.next();
            }
        };
    }

    /** A plan is held only for a batch, so a task that stops reading early strands none. */
    private Iterator<R> runBatch(IdlePlans.Key key, Iterator<T> rows) {
        BatchPlan<T, R> plan = IdlePlans.take(key);
        if (plan == null) {
            plan = new BatchPlan<>(factory.create(), key.device());
        }
        try {
            Iterator<R> results = plan.run(rows).iterator();
            IdlePlans.give(key, plan);
            return results;
        } catch (Throwable failure) {
            // Its arrays are in an unknown state, which Spark's next attempt must not inherit.
            plan.close();
            throw failure;
        }
    }
}
