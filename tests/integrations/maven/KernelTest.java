import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.Test;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.dyntest.Dyntest;

class KernelTest {
    @Test
    void runsOnTheDevice() throws Exception {
        FloatArray a = FloatArray.fromElements(1, 2), sum = new FloatArray(2);
        TaskGraph graph = new TaskGraph("surefire")
                .transferToDevice(DataTransferMode.FIRST_EXECUTION, a)
                .task("add", VectorAdd::add, a, a, sum)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, sum);
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            plan.withThreadInfo().execute();
        }
        assertArrayEquals(new float[] {2, 4}, sum.toHeapArray());
    }

    @Test
    void findsTheTester() {
        Dyntest.assertPasses(VectorAdd.class, "add", "--device", "none", "--max-array-size", "1000");
    }
}
