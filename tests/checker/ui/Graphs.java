import uk.ac.manchester.tornado.api.*;
import uk.ac.manchester.tornado.api.annotations.*;
import uk.ac.manchester.tornado.api.types.arrays.*;

import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.cudnn.CuDnn;

/** The task-graph rules stay silent unless they see everything. */
class Graphs {
    static void copy(IntArray in, IntArray out) {
        for (@Parallel int i = 0; i < in.getSize(); i++) out.set(i, in.get(i));
    }

    static void mark(KernelContext context, IntArray out) {
        out.set(context.globalIdx, 1);
    }

    static void intermediate(IntArray a, IntArray b, IntArray c, IntArray d) throws Exception {
        TaskGraph graph = new TaskGraph("g")
                .task("ab", Graphs::copy, a, b)
                .task("bc", Graphs::copy, b, c)
                .task("bd", Graphs::copy, b, d) //~ W0401 `copy` writes `out`
                .transferToHost(DataTransferMode.EVERY_EXECUTION, c);
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            plan.execute();
        }
    }

    static void consumedByAnotherGraph(IntArray a, IntArray b, IntArray c) {
        TaskGraph first = new TaskGraph("first").task("t", Graphs::copy, a, b);
        TaskGraph second = new TaskGraph("second").consumeFromDevice(b).task("t", Graphs::copy, b, c);
        new TornadoExecutionPlan(first.snapshot(), second.snapshot()).execute().transferToHost(c);
    }

    static void fill(FloatArray out) {
        for (@Parallel int i = 0; i < out.getSize(); i++) out.set(i, i);
    }

    static void readByALibrary(FloatArray a, FloatArray b, FloatArray c) {
        TaskGraph graph = new TaskGraph("g")
                .task("fill", Graphs::fill, a)
                .libraryTask("relu", CuDnn::cudnnRelu, a, b, 8)
                .libraryTask("tanh", (in, out) -> CuDnn.cudnnTanh(in, out, 8), b, c)
                .libraryTask("relu", CuDnn::cudnnRelu, c, c, 8) //~ W0404 "relu"
                .transferToHost(DataTransferMode.EVERY_EXECUTION, c);
        new TornadoExecutionPlan(graph.snapshot()).execute();
    }

    static void finishedElsewhere(IntArray a, java.util.function.Consumer<TaskGraph> finish) {
        TaskGraph graph = new TaskGraph("g").task("t", Graphs::mark, new KernelContext(), a);
        finish.accept(graph);
        new TornadoExecutionPlan(graph.snapshot()).execute();
    }

    static void computedKey(IntArray a, String name) {
        TaskGraph graph = new TaskGraph("g").task("t", Graphs::mark, new KernelContext(), a).persistOnDevice(a);
        GridScheduler grids = new GridScheduler("g." + name, new WorkerGrid1D(8));
        new TornadoExecutionPlan(graph.snapshot()).withGridScheduler(grids).execute();
    }

    static void misspeltKey(IntArray a) {
        TaskGraph graph = new TaskGraph("g").persistOnDevice(a);
        graph.task("mark", Graphs::mark, new KernelContext(), a); //~ W0403 `mark`
        GridScheduler grids = new GridScheduler();
        grids.addWorkerGrid("g.Mark", new WorkerGrid1D(8)); //~ W0402 the plan has "g.mark"
        TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot());
        plan.withGridScheduler(grids);
        for (int i = 0; i < 3; i++) plan.execute();
    }

    static void names(TaskGraph graph, IntArray a, IntArray b, boolean forwards) {
        if (forwards) {
            graph.task("copy", Graphs::copy, a, b);
        } else {
            graph.task("copy", Graphs::copy, b, a);
        }
        for (int i = 0; i < 3; i++) {
            if (i == 0) graph.task("once", Graphs::copy, a, b);
            new TaskGraph("g" + i).task("fresh", Graphs::copy, a, b);
        }
        graph.task("twice", Graphs::copy, a, b);
        graph.task("twice", Graphs::copy, b, a); //~ W0404 "twice"
    }
}
