package uk.ac.manchester.tornado.api.internal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.exceptions.TornadoTaskRuntimeException;
import uk.ac.manchester.tornado.api.utils.TornadoAPIUtils;

/** What a task graph declares. It refuses a wrong declaration at the call that makes it. */
public final class GraphSpec {
    // The bits of runtime/plan.h.
    private static final int IN_FIRST = 1;
    private static final int IN_EVERY = 2;
    private static final int IN_DEMAND = 4;
    private static final int OUT_EVERY = 8;
    private static final int OUT_DEMAND = 16;
    private static final int CONSUME = 32;

    /** The transfers of one object, and the name of the graph that it is consumed from, or null. */
    record Declaration(Object object, int modes, String producer) {}

    private final String name;
    private final String deviceChoice;
    private final AtomicBoolean hasGrid;
    private final List<TaskSpec> tasks = new ArrayList<>();
    private final Set<String> taskIds = new HashSet<>();
    private final List<Declaration> declarations = new ArrayList<>();
    private final Map<Object, Integer> positions = new IdentityHashMap<>();
    private boolean overlapsTasks;

    public GraphSpec(String name) {
        // The driver starts while the program goes on building its graph.
        Library.load();
        this.name = Objects.requireNonNull(name, "A task graph needs a name");
        deviceChoice = System.getProperty(name + ".device");
        hasGrid = new AtomicBoolean();
    }

    /** Makes a snapshot, to which nothing may be added. */
    public GraphSpec(GraphSpec original) {
        name = original.name;
        deviceChoice = original.deviceChoice;
        hasGrid = original.hasGrid;
        overlapsTasks = original.overlapsTasks;
        tasks.addAll(original.tasks);
        declarations.addAll(original.declarations);
    }

    public String name() {
        return name;
    }

    /** {@code backend:device}, or null for the default. */
    public String deviceChoice() {
        return deviceChoice;
    }

    /** Shared with the snapshots. */
    public AtomicBoolean hasGrid() {
        return hasGrid;
    }

    public List<TaskSpec> tasks() {
        return tasks;
    }

    List<Declaration> declarations() {
        return declarations;
    }

    public boolean overlapsTasks() {
        return overlapsTasks;
    }

    public void setOverlapsTasks(boolean overlaps) {
        overlapsTasks = overlaps;
    }

    /** Takes the task's code, followed by its arguments. */
    public void addTask(String id, Object[] call) {
        if (call[0] == null) {
            throw new TornadoTaskRuntimeException("The code of task " + name + "." + id + " is null");
        }
        add(id, call, null, null);
    }

    public void addPrebuiltTask(String id, String entry, String path, Object[] args, Access[] accesses,
            int[] atomics) {
        String task = "the prebuilt task " + name + "." + id;
        if (entry == null || path == null) {
            throw new TornadoTaskRuntimeException("The entry point or the file of " + task + " is null");
        }
        byte[] access = new byte[args.length];
        for (int i = 0; i < args.length; i++) {
            if (args[i] == null || accesses[i] == null) {
                throw new TornadoTaskRuntimeException("Argument " + i + " of " + task + " is not set");
            }
            access[i] = accesses[i].position;
        }
        try (InputStream in = new FileInputStream(path)) {
            add(id, args, new TaskSpec.Prebuilt(entry, path, in.readAllBytes(), access,
                    atomics == null ? new int[0] : atomics.clone()), null);
        } catch (IOException e) {
            throw new TornadoTaskRuntimeException("Cannot read " + task + ": " + e.getMessage(), e);
        }
    }

    public void addLibraryTask(String id, LibraryTaskDescriptor call) {
        if (call == null || call.getLibraryName() == null || call.getFunctionName() == null) {
            throw new TornadoTaskRuntimeException("Task " + name + "." + id + " names no library's function");
        }
        Object[] arguments = call.getParameters() == null ? new Object[0] : call.getParameters();
        Object[] tuned = Arrays.copyOf(arguments, arguments.length + 1, Object[].class);
        tuned[arguments.length] = call.getTuning();
        add(id, tuned, null, new TaskSpec.Callee(call.getLibraryName(), call.getFunctionName()));
    }

    private void add(String id, Object[] call, TaskSpec.Prebuilt prebuilt, TaskSpec.Callee callee) {
        String fullName = name + "." + id;
        TaskSpec task = new TaskSpec(fullName, call, System.getProperty(fullName + ".device"), prebuilt, callee);
        List<Object> arguments = task.arguments();
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof MemorySegment) {
                throw bareSegment("Argument " + i + " of task " + fullName);
            }
        }
        if (id == null || !taskIds.add(id)) {
            throw new TornadoTaskRuntimeException("Each task of graph " + name
                    + " needs an id of its own, but " + (id == null ? "one is null" : id + " is taken"));
        }
        tasks.add(task);
    }

    private static RuntimeException bareSegment(String what) {
        return new TornadoRuntimeException(what + " is a MemorySegment; wrap it in an array, as "
                + "FloatArray.fromSegment does");
    }

    private static void checkObject(String method, String owner, Object[] objects, int index) {
        Object object = objects[index];
        if (object == null || object instanceof MemorySegment) {
            String what = "Object " + index + " in " + method + " of " + owner;
            throw object == null ? new TornadoRuntimeException(what + " is null") : bareSegment(what);
        }
    }

    /** Throws unless this object of a {@code transferToHost} call is one that a task could write. */
    public static void checkOutput(String owner, Object[] objects, int index) {
        checkObject("transferToHost", owner, objects, index);
        if (TornadoAPIUtils.isBoxedPrimitive(objects[index])) {
            throw new TornadoRuntimeException("Object " + index + " in transferToHost of " + owner
                    + " is a number, which no task can change; use an array of one element");
        }
    }

    private int modeBits(int mode, int first, int every, int demand) {
        return switch (mode) {
            case DataTransferMode.FIRST_EXECUTION -> first;
            case DataTransferMode.EVERY_EXECUTION -> every;
            case DataTransferMode.UNDER_DEMAND -> demand;
            default -> throw new TornadoRuntimeException(
                    "Graph " + name + " was given " + mode + ", which is no DataTransferMode");
        };
    }

    public void transferToDevice(int mode, Object[] objects) {
        int bits = modeBits(mode, IN_FIRST, IN_EVERY, IN_DEMAND);
        for (int i = 0; i < objects.length; i++) {
            checkObject("transferToDevice", name, objects, i);
            declare(objects[i], bits, bits == IN_DEMAND ? 0 : IN_FIRST | IN_EVERY, null);
        }
    }

    public void transferToHost(int mode, Object[] objects) {
        int bits = modeBits(mode, OUT_EVERY, OUT_EVERY, OUT_DEMAND);
        for (int i = 0; i < objects.length; i++) {
            checkOutput(name, objects, i);
            declare(objects[i], bits, 0, null);
        }
    }

    public void consume(String producer, Object[] objects) {
        for (int i = 0; i < objects.length; i++) {
            checkObject("consumeFromDevice", name, objects, i);
            declare(objects[i], CONSUME, 0, producer);
        }
    }

    private void declare(Object object, int added, int replaced, String producer) {
        if (TornadoAPIUtils.isBoxedPrimitive(object)) {
            return;
        }
        Integer position = positions.putIfAbsent(object, declarations.size());
        if (position == null) {
            declarations.add(new Declaration(object, added, producer));
            return;
        }
        Declaration before = declarations.get(position);
        declarations.set(position, new Declaration(object, before.modes & ~replaced | added,
                producer == null ? before.producer : producer));
    }

    public Set<Object> objects() {
        Set<Object> objects = Collections.newSetFromMap(new IdentityHashMap<>());
        objects.addAll(positions.keySet());
        for (TaskSpec task : tasks) {
            objects.addAll(task.arguments());
        }
        return objects;
    }

    public List<Object> outputs() {
        List<Object> outputs = new ArrayList<>();
        for (Declaration declaration : declarations) {
            if ((declaration.modes & (OUT_EVERY | OUT_DEMAND)) != 0) {
                outputs.add(declaration.object);
            }
        }
        return outputs;
    }
}
