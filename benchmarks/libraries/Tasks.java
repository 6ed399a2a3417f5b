import static uk.ac.manchester.tornado.api.enums.DataTransferMode.FIRST_EXECUTION;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.cublas.CuBlas;
import uk.ac.manchester.tornado.cublas.CuBlasLt;
import uk.ac.manchester.tornado.cudnn.CuDnn;
import uk.ac.manchester.tornado.cufft.CuFft;
import uk.ac.manchester.tornado.cusparse.Cusparse;

/** The calls of direct.c, each as a plan of one library task. Prints the median execute() in us. */
public final class Tasks {
    private static final int N = 256;
    private static final int RUNS = 5000;

    private Tasks() {}

    private static void measure(LibraryTaskDescriptor call) throws TornadoExecutionPlanException {
        TaskGraph graph = new TaskGraph("g").transferToDevice(FIRST_EXECUTION, call.getParameters())
                .libraryTask("t", same -> same, call);
        long[] times = new long[RUNS];
        try (TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.snapshot())) {
            for (int run = 0; run < 2 * RUNS; run++) {
                long start = System.nanoTime();
                plan.execute();
                times[run % RUNS] = System.nanoTime() - start;
            }
        }
        Arrays.sort(times);
        System.out.printf(Locale.ROOT, "%s %.1f%n", call.getFunctionName(), times[RUNS / 2] / 1e3);
    }

    public static void main(String[] args) throws TornadoExecutionPlanException {
        FloatArray a = new FloatArray(N * N), b = new FloatArray(N * N), c = new FloatArray(N * N);
        IntArray diagonal = IntArray.fromArray(IntStream.rangeClosed(0, N).toArray());
        measure(CuBlas.cublasSgemv(1, N, N, 1, a, N, b, 1, 0, c, 1));
        measure(CuBlas.cublasSgemm(0, 0, N, N, N, 1, a, N, b, N, 0, c, N));
        measure(CuBlasLt.ltMatmulFP16(0, 0, N, N, N, 1, new HalfFloatArray(N * N), N, new HalfFloatArray(N * N), N,
                0, new HalfFloatArray(N * N), N));
        measure(CuFft.cufftForwardC2C(a, c, N, N / 2));
        measure(CuDnn.cudnnSoftmax(a, c, N, N));
        measure(Cusparse.cusparseSpMV(N, N, N, diagonal, diagonal, a, b, c));
    }
}
