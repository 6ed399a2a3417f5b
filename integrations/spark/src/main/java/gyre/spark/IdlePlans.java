package gyre.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import uk.ac.manchester.tornado.api.common.TornadoDevice;

/** This executor's plans that are between batches. Spark tells it of no job's end, so they expire. */
final class IdlePlans {
    record Key(UUID function, TornadoDevice device) {}

    private record Entry(Key key, BatchPlan<?, ?> plan, Future<?> expiry) {}

    private static final long IDLE_SECONDS = Long.getLong("gyre.spark.idle.seconds", 30);
    private static final List<Entry> ENTRIES = new ArrayList<>();
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().name("gyre-idle-plans").factory());

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private IdlePlans() {}

    /** The plan that was used last, so that spare ones expire; or null. */
    @SuppressWarnings("unchecked") // A function has one pair of types.
    static synchronized <T, R> BatchPlan<T, R> take(Key key) {
        for (int i = ENTRIES.size() - 1; i >= 0; i--) {
            if (ENTRIES.get(i).key().equals(key)) {
                Entry entry = ENTRIES.remove(i);
                entry.expiry().cancel(false);
                return (BatchPlan<T, R>) entry.plan();
            }
        }
        return null;
    }

    static synchronized void give(Key key, BatchPlan<?, ?> plan) {
        ENTRIES.add(new Entry(key, plan, TIMER.schedule(() -> expire(plan), IDLE_SECONDS, TimeUnit.SECONDS)));
    }

    private static void expire(BatchPlan<?, ?> plan) {
        if (remove(plan)) {
            plan.close();
        }
    }

    /** False if a task has just taken it. */
    private static synchronized boolean remove(BatchPlan<?, ?> plan) {
        return ENTRIES.removeIf(entry -> entry.plan() == plan);
    }
}
