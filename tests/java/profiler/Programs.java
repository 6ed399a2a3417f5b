package profiler;

import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.FIRST_EXECUTION;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.cublas.CuBlas;

/** Programs for tornado-prof to watch: {@code Programs NAME COUNT}, or {@code Programs steady FILE}. */
public final class Programs {
    private static final int LENGTH = 1024;

    private Programs() {}

    static void lookUp(int[] weights, IntArray out) {
        for (@Parallel int i = 0; i < out.getSize(); i++) {
            out.set(i, weights[i * 2] + 1);
        }
    }

    static void takes20(IntArray values) {
        for (@Parallel int i = 0; i < values.getSize(); i++) {
            values.set(i, values.get(i) + 1);
        }
    }

    static void takes300(IntArray values) {
        for (@Parallel int i = 0; i < values.getSize(); i++) {
            values.set(i, values.get(i) * 3);
        }
    }

    static void recursive(IntArray values) {
        values.set(0, depth(values.get(1)));
    }

    private static int depth(int n) {
        return n <= 0 ? 0 : 1 + depth(n - 1);
    }

    private static TaskGraph lookingUp(int mode, int length, String task) {
        int[] weights = new int[length];
        IntArray out = new IntArray(LENGTH);
        return new TaskGraph("g").transferToDevice(mode, weights).task(task, Programs::lookUp, weights, out)
                .transferToHost(EVERY_EXECUTION, out);
    }

    /** Enough launches to be replayed as a CUDA graph, if they are not fused. */
    private static TaskGraph chain() {
        IntArray values = new IntArray(1 << 15);
        return new TaskGraph("g").transferToDevice(EVERY_EXECUTION, values).task("a", Programs::takes20, values)
                .task("b", Programs::takes300, values).task("c", Programs::takes20, values)
                .task("d", Programs::takes20, values).transferToHost(EVERY_EXECUTION, values);
    }

    private static TaskGraph callingALibrary() {
        FloatArray matrix = new FloatArray(16), x = new FloatArray(4), y = new FloatArray(4);
        TaskGraph graph = new TaskGraph("g").transferToDevice(FIRST_EXECUTION, matrix, x);
        for (int i = 0; i < 4; i++) {
            graph.libraryTask("t" + i, CuBlas::cublasSgemv, 0, 4, 4, 1f, matrix, 4, x, 1, 0f, y, 1);
        }
        return graph.transferToHost(EVERY_EXECUTION, y);
    }

    private static void run(TaskGraph graph, int count) throws TornadoExecutionPlanException {
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            for (int i = 0; i < count; i++) {
                plan.execute();
            }
        }
    }

    /** Creates the file once it has begun, and runs until that is deleted. */
    private static void steady(Path file) throws TornadoExecutionPlanException, IOException, InterruptedException {
        try (TornadoExecutionPlan odd = new TornadoExecutionPlan(
                lookingUp(EVERY_EXECUTION, 1 << 22, "t\033]0;owned\007\u009b2J\né漢").snapshot());
             TornadoExecutionPlan plain = new TornadoExecutionPlan(chain().snapshot())) {
            for (int round = 0; round == 0 || Files.exists(file); round++) {
                odd.execute();
                plain.execute();
                if (round == 0) {
                    System.out.println("begun \033[31m");
                    Files.writeString(file, Long.toString(ProcessHandle.current().pid()));
                }
                Thread.sleep(10);
            }
        }
    }

    private static void mistakes(int count) throws TornadoExecutionPlanException {
        run(lookingUp(EVERY_EXECUTION, 1 << 23, "t"), count);
        run(new TaskGraph("deep").task("t", Programs::recursive, new IntArray(2)), 3);
        for (int i = 1; i <= 8; i++) {
            run(lookingUp(FIRST_EXECUTION, 2 * LENGTH + i, "t"), 1);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "steady" -> steady(Path.of(args[1]));
            case "chain" -> run(chain(), Integer.parseInt(args[1]));
            case "library" -> run(callingALibrary(), Integer.parseInt(args[1]));
            case "mistakes" -> mistakes(Integer.parseInt(args[1]));
            case "profiled" -> {
                try (TornadoExecutionPlan plan = new TornadoExecutionPlan(chain().snapshot())) {
                    plan.withProfiler(ProfilerMode.CONSOLE).execute();
                }
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
