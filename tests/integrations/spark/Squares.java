package gyre.spark;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/** Squares numbers, refuses negative ones, and says where each was computed. */
class Squares implements BatchGraph<Integer, Squares.Square> {
    record Square(int value, long process, int plan, String device) implements Serializable {}

    static final int CAPACITY = 16;
    static final AtomicInteger MADE = new AtomicInteger(), CLOSED = new AtomicInteger();

    private final IntArray in = new IntArray(CAPACITY), out = new IntArray(CAPACITY), count = new IntArray(1);
    private final int number = MADE.incrementAndGet();
    private TornadoExecutionPlan plan;

    static void square(IntArray count, IntArray in, IntArray out) {
        for (@Parallel int i = 0; i < count.get(0); i++) {
            if (in.get(i) < 0) {
                throw new IllegalArgumentException("negative");
            }
            out.set(i, in.get(i) * in.get(i));
        }
    }

    @Override
    public int capacity() {
        return CAPACITY;
    }

    @Override
    public TornadoExecutionPlan createPlan() {
        TaskGraph graph = new TaskGraph("squares")
                .transferToDevice(DataTransferMode.EVERY_EXECUTION, count, in)
                .task("square", Squares::square, count, in, out)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, out);
        plan = new TornadoExecutionPlan(graph.snapshot()) {
            @Override
            public void close() throws TornadoExecutionPlanException {
                super.close();
                CLOSED.incrementAndGet();
            }
        };
        return plan;
    }

    @Override
    public void put(int slot, Integer row) {
        in.set(slot, row);
    }

    @Override
    public void setRowCount(int rows) {
        count.set(0, rows);
    }

    @Override
    public void collect(int rows, Consumer<Square> results) {
        for (int i = 0; i < rows; i++) {
            results.accept(new Square(out.get(i), ProcessHandle.current().pid(), number, plan.getDevice(0).getDeviceName()));
        }
    }
}
