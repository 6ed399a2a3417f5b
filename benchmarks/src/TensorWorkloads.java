package benchmarks;

import static benchmarks.Workload.reading;
import static benchmarks.Workload.resident;
import static benchmarks.Workload.total;
import static uk.ac.manchester.tornado.api.enums.MMAShape.M16N8K16;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.WorkerGrid;
import uk.ac.manchester.tornado.api.WorkerGrid2D;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;

/** Workloads for tensor cores. They are in no table, and run when they are named. */
public final class TensorWorkloads {
    static final List<Workload.Entry> ALL =
            List.of(new Workload.Entry("mma-gemm", 256, 4096, TensorWorkloads::gemm));

    private static final int BLOCK = 128, DEPTH = 16, THREADS = 256, STAGES = 4;
    private static final int LEFT_BYTES = 2 * BLOCK * DEPTH;
    /** Eight columns of the right operand, and a gap that spreads the copies over the banks. */
    private static final int PANEL_BYTES = 2 * 8 * DEPTH + 16;
    private static final int RIGHT_BYTES = BLOCK / 8 * PANEL_BYTES;

    private TensorWorkloads() {}

    /**
     * c = a * b, where n is a multiple of 128. A group makes 128 x 128 elements and a warp 32 x 64.
     * Copies run three steps ahead of the products. TornadoVM needs a variable for each fragment,
     * and no branch around a product.
     */
    public static void multiply(KernelContext context, HalfFloatArray a, HalfFloatArray b,
                                FloatArray c, int n) {
        int[] lefts = context.allocateIntLocalArray(STAGES * LEFT_BYTES / 4);
        int[] rights = context.allocateIntLocalArray(STAGES * RIGHT_BYTES / 4);
        int warp = context.localIdx / 32, steps = n / DEPTH;
        float[] c00 = context.mmaFragment(0), c01 = context.mmaFragment(0);
        float[] c02 = context.mmaFragment(0), c03 = context.mmaFragment(0);
        float[] c04 = context.mmaFragment(0), c05 = context.mmaFragment(0);
        float[] c06 = context.mmaFragment(0), c07 = context.mmaFragment(0);
        float[] c10 = context.mmaFragment(0), c11 = context.mmaFragment(0);
        float[] c12 = context.mmaFragment(0), c13 = context.mmaFragment(0);
        float[] c14 = context.mmaFragment(0), c15 = context.mmaFragment(0);
        float[] c16 = context.mmaFragment(0), c17 = context.mmaFragment(0);
        for (int step = 0; step < STAGES - 1; step++) {
            startCopies(context, lefts, rights, a, b, n, step);
            context.asyncCopyCommit();
        }
        for (int step = 0; step < steps; step++) {
            context.asyncCopyWaitGroup(STAGES - 2);
            context.localBarrier();
            if (step + STAGES - 1 < steps) {
                startCopies(context, lefts, rights, a, b, n, step + STAGES - 1);
            }
            context.asyncCopyCommit();
            int stage = step & STAGES - 1;
            int rows = stage * LEFT_BYTES + warp / 2 * 1024;
            int panel = stage * RIGHT_BYTES + warp % 2 * 8 * PANEL_BYTES;
            HalfFloat[] upper = context.mmaLoadA(lefts, DEPTH, rows);
            HalfFloat[] lower = context.mmaLoadA(lefts, DEPTH, rows + 512);
            HalfFloat[] right = context.mmaLoadB(rights, DEPTH, panel);
            c00 = context.mma(upper, right, c00, M16N8K16);
            c10 = context.mma(lower, right, c10, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + PANEL_BYTES);
            c01 = context.mma(upper, right, c01, M16N8K16);
            c11 = context.mma(lower, right, c11, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + 2 * PANEL_BYTES);
            c02 = context.mma(upper, right, c02, M16N8K16);
            c12 = context.mma(lower, right, c12, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + 3 * PANEL_BYTES);
            c03 = context.mma(upper, right, c03, M16N8K16);
            c13 = context.mma(lower, right, c13, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + 4 * PANEL_BYTES);
            c04 = context.mma(upper, right, c04, M16N8K16);
            c14 = context.mma(lower, right, c14, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + 5 * PANEL_BYTES);
            c05 = context.mma(upper, right, c05, M16N8K16);
            c15 = context.mma(lower, right, c15, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + 6 * PANEL_BYTES);
            c06 = context.mma(upper, right, c06, M16N8K16);
            c16 = context.mma(lower, right, c16, M16N8K16);
            right = context.mmaLoadB(rights, DEPTH, panel + 7 * PANEL_BYTES);
            c07 = context.mma(upper, right, c07, M16N8K16);
            c17 = context.mma(lower, right, c17, M16N8K16);
        }
        int row = context.groupIdy * BLOCK + warp / 2 * 32;
        int column = context.groupIdx * BLOCK + warp % 2 * 64;
        context.mmaStore(c00, c, row, column, n);
        context.mmaStore(c01, c, row, column + 8, n);
        context.mmaStore(c02, c, row, column + 16, n);
        context.mmaStore(c03, c, row, column + 24, n);
        context.mmaStore(c04, c, row, column + 32, n);
        context.mmaStore(c05, c, row, column + 40, n);
        context.mmaStore(c06, c, row, column + 48, n);
        context.mmaStore(c07, c, row, column + 56, n);
        context.mmaStore(c10, c, row + 16, column, n);
        context.mmaStore(c11, c, row + 16, column + 8, n);
        context.mmaStore(c12, c, row + 16, column + 16, n);
        context.mmaStore(c13, c, row + 16, column + 24, n);
        context.mmaStore(c14, c, row + 16, column + 32, n);
        context.mmaStore(c15, c, row + 16, column + 40, n);
        context.mmaStore(c16, c, row + 16, column + 48, n);
        context.mmaStore(c17, c, row + 16, column + 56, n);
    }

    /** Each thread copies eight halves of each operand. */
    private static void startCopies(KernelContext context, int[] lefts, int[] rights,
                                    HalfFloatArray a, HalfFloatArray b, int n, int step) {
        int thread = context.localIdx, stage = step & STAGES - 1;
        int fromA = (context.groupIdy * BLOCK + thread / 2) * n + step * DEPTH + thread % 2 * 8;
        int fromB = (step * DEPTH + thread / 16) * n + context.groupIdx * BLOCK + thread % 16 * 8;
        int toLeft = stage * (LEFT_BYTES / 4) + 4 * thread;
        int toRight = stage * (RIGHT_BYTES / 4) + thread % 16 * (PANEL_BYTES / 4) + thread / 16 * 4;
        for (int i = 0; i < 4; i++) {
            context.asyncCopyToLocal(lefts, toLeft + i, a, fromA + 2 * i);
            context.asyncCopyToLocal(rights, toRight + i, b, fromB + 2 * i);
        }
    }

    private static HalfFloatArray randomHalves(int size) {
        HalfFloatArray array = new HalfFloatArray(size);
        for (int i = 0; i < size; i++) {
            array.set(i, new HalfFloat(Workload.RANDOM.nextFloat() - 0.5f));
        }
        return array;
    }

    private static Workload gemm(int n) {
        if (n % BLOCK != 0) {
            throw new IllegalArgumentException("the size of mma-gemm must be a multiple of " + BLOCK);
        }
        HalfFloatArray a = randomHalves(n * n), b = randomHalves(n * n);
        FloatArray c = new FloatArray(n * n);
        IntToDoubleFunction expected = i -> total(0, n,
                k -> a.get(i / n * n + k).getFloat32() * b.get(k * n + i % n).getFloat32());
        Runnable plain = () -> {
            for (int i = 0; i < n * n; i++) {
                c.set(i, (float) expected.applyAsDouble(i));
            }
        };
        WorkerGrid worker = new WorkerGrid2D(n / BLOCK * THREADS, n / BLOCK);
        worker.setLocalWork(THREADS, 1, 1);
        TaskGraph graph =
                reading(a, b).task("t0", TensorWorkloads::multiply, new KernelContext(), a, b, c, n);
        return resident(graph, plain, c, expected).on(new GridScheduler("s0.t0", worker));
    }
}
