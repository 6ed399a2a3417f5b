package uk.ac.manchester.tornado.api.internal;

import java.lang.ref.Cleaner;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/**
 * The owner of a plan in runtime/plan.h, which one thread at a time may use. The natives are
 * instance methods, so that the plan is not collected during one.
 */
public final class NativePlan {
    // The options of runtime/plan.h.
    public static final int PROFILE = 1;
    public static final int PRINT_KERNELS = 2;
    public static final int PRINT_THREADS = 4;
    public static final int OVERLAP_DEVICES = 8;
    public static final int OVERLAP_TASKS = 16;
    public static final int RECORD = 32;
    public static final int NO_DRIVER = 64;

    private static final Cleaner CLEANER = Cleaner.create();
    private static final Set<Open> OPEN = ConcurrentHashMap.newKeySet();

    /** What outlives a plan until it is cleaned. */
    private static final class Open implements Runnable {
        final long id;
        final long handle;
        final Set<Device> devices = ConcurrentHashMap.newKeySet();

        Open(long id, long handle) {
            this.id = id;
            this.handle = handle;
        }

        @Override
        public void run() {
            OPEN.remove(this);
            destroy(handle);
        }
    }

    private final Open open;
    private final long handle;
    private final Cleaner.Cleanable cleanable;
    // The native plan refers weakly to the objects in these two. It sets the second itself.
    private final GraphSpec[] graphs;
    private Object[] kept;

    public NativePlan(long id, GraphSpec[] graphs) {
        this.graphs = graphs;
        handle = create(graphs.length, TornadoNativeArray.ARRAY_HEADER);
        open = new Open(id, handle);
        OPEN.add(open);
        cleanable = CLEANER.register(this, open);
        for (int g = 0; g < graphs.length; g++) {
            define(g);
        }
    }

    private void define(int g) {
        nameGraph(handle, g, graphs[g].name());
        for (GraphSpec.Declaration each : graphs[g].declarations()) {
            declare(handle, g, each.object(), each.modes(), producerOf(g, each.producer()));
        }
        List<TaskSpec> tasks = graphs[g].tasks();
        for (int t = 0; t < tasks.size(); t++) {
            addTask(handle, g, tasks.get(t).name(), tasks.get(t).call());
            TaskSpec.Prebuilt kernel = tasks.get(t).prebuilt();
            if (kernel != null) {
                makePrebuilt(handle, g, t, kernel.entry(), kernel.path(), kernel.code(),
                        kernel.access(), kernel.atomics());
            }
            TaskSpec.Callee callee = tasks.get(t).callee();
            if (callee != null) {
                makeLibraryCall(handle, g, t, callee.library(), callee.function());
            }
        }
    }

    /** The nearest graph of that name before the consumer, going round; or -1. */
    private int producerOf(int consumer, String name) {
        for (int back = 1; name != null && back < graphs.length; back++) {
            int g = Math.floorMod(consumer - back, graphs.length);
            if (graphs[g].name().equals(name)) {
                return g;
            }
        }
        return -1;
    }

    static Set<Long> idsOn(Device device) {
        Set<Long> ids = new HashSet<>();
        for (Open open : OPEN) {
            if (open.devices.contains(device)) {
                ids.add(open.id);
            }
        }
        return ids;
    }

    /** Takes compiler flags, or nulls, in the order of {@link Device#BACKEND_TYPES}. */
    public void setOptions(int options, long memoryLimit, long deviceMemoryLimit, String[] flags) {
        setOptions(handle, options, memoryLimit, deviceMemoryLimit, flags);
    }

    public void placeGraph(int graph, long[] settings, Device[] devices) {
        Collections.addAll(open.devices, devices);
        placeGraph(handle, graph, settings);
    }

    public void precompile(int first, int count) {
        precompile(handle, first, count);
    }

    public void execute(int first, int count) {
        execute(handle, first, count);
    }

    public void fetch(int first, int count, Object object, long offset, long bytes) {
        fetch(handle, first, count, object, offset, bytes);
    }

    public void map(int toGraph, Object to, int fromGraph, Object from, long firstElement) {
        map(handle, toGraph, to, fromGraph, from, firstElement);
    }

    public long memoryUsage(int first, int count) {
        return memoryUsage(handle, first, count);
    }

    /** Adds to the counters, and returns the log. */
    public String takeProfile(int first, int count, long[] counters) {
        return takeProfile(handle, first, count, counters);
    }

    public void close() {
        cleanable.clean();
    }

    private static native long create(int graphCount, long headerBytes);

    private static native void destroy(long plan);

    private native void nameGraph(long plan, int graph, String name);

    private native void declare(long plan, int graph, Object object, int modes, int producer);

    private native void addTask(long plan, int graph, String name, Object[] call);

    private native void makePrebuilt(long plan, int graph, int task, String entry, String path,
            byte[] code, byte[] access, int[] atomics);

    private native void makeLibraryCall(long plan, int graph, int task, String library, String function);

    private native void setOptions(long plan, int options, long memoryLimit, long deviceMemoryLimit,
            String[] compilerFlags);

    private native void placeGraph(long plan, int graph, long[] settings);

    private native void precompile(long plan, int first, int count);

    private native void execute(long plan, int first, int count);

    private native void fetch(long plan, int first, int count, Object object, long offset, long bytes);

    private native void map(long plan, int toGraph, Object to, int fromGraph, Object from,
            long firstElement);

    private native long memoryUsage(long plan, int first, int count);

    private native String takeProfile(long plan, int first, int count, long[] counters);
}
