package compiler;

import static compiler.TensorCoresTest.groups;
import static compiler.TensorCoresTest.run;
import static compiler.TensorCoresTest.sending;
import static support.Check.assertEquals;
import static support.Check.assertThrows;

import java.util.Arrays;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.matrix.Matrix8x8Float;

/** The `simdgroupMatrix` methods leave the JVM's bits, whether or not a subgroup's lanes share a tile. */
final class SharedTilesTest {
    private static final int SIZE = 64 * 64;

    /** What one thread does, given its global id. */
    private interface Work {
        void run(KernelContext context, int id, FloatArray in, FloatArray out);
    }

    private SharedTilesTest() {}

    private static float[] onDevice(TornadoDevice device, Work work, int threads, int groupSize) throws Exception {
        FloatArray in = FloatArray.fromArray(Oracle.random(SIZE)), out = FloatArray.fromArray(Oracle.random(SIZE + 1));
        run(device, groups(threads / groupSize, groupSize), sending(in, out).task("t",
                (KernelContext context, Work own, FloatArray x, FloatArray y) -> own.run(context, context.globalIdx, x, y),
                new KernelContext(), work, in, out), out);
        return out.toHeapArray();
    }

    /** Runs every `step`th thread. */
    private static float[] onJvm(Work work, int threads, int step) {
        FloatArray in = FloatArray.fromArray(Oracle.random(SIZE)), out = FloatArray.fromArray(Oracle.random(SIZE + 1));
        for (int id = 0; id < threads; id += step) {
            work.run(new KernelContext(), id, in, out);
        }
        return out.toHeapArray();
    }

    /** If each thread made the whole tile, each would add to the others' results. */
    static void testSubgroupAccumulatesInPlace() throws Throwable {
        Work work = (context, id, in, out) -> {
            int place = id / 32 * 8;
            Matrix8x8Float sums = context.simdgroupMatrixLoad(out, place, 64);
            for (int k = 0; k < 24 + place; k += 8) {
                sums = context.simdgroupMatrixMultiplyAccumulate(context.simdgroupMatrixLoad(in, 1 + k, 61),
                        context.simdgroupMatrixLoad(in, 64 * k + place, 64), sums);
            }
            context.simdgroupMatrixStore(sums, out, place, 64);
            context.matrixMultiply8x8(in, place, 9, in, 3, 11, out, 512 + 8 * place, 8, 16);
        };
        float[] expected = onJvm(work, 128, 32);
        Oracle.onEachDevice(device -> assertEquals(-1, Arrays.mismatch(expected, onDevice(device, work, 128, 64))));
    }

    static void testTileOutOfRangeThrows() throws Throwable {
        Oracle.onEachDevice(device -> assertThrows(IndexOutOfBoundsException.class, () -> onDevice(device,
                (context, id, in, out) -> context.matrixMultiply8x8(in, 0, 8, in, SIZE - 63, 8, out, 0, 8, 8), 32, 32)));
    }

    static void testOtherUsesGetWholeTiles() throws Throwable {
        Work[] works = {
            (context, id, in, out) -> context.matrixMultiply8x8(in, id, 8, in, 0, 8, out, 64 * id, 8, 8),
            (context, id, in, out) -> {
                if (id == 3) {
                    context.matrixMultiply8x8(in, 0, 8, in, 64, 8, out, 0, 8, 8);
                }
            },
            (context, id, in, out) -> out.set(id, context.simdgroupMatrixLoad(in, 0, 9).get(id / 8, id % 8)),
            (context, id, in, out) -> {
                Matrix8x8Float tile = context.simdgroupMatrixLoad(in, 0, 9);
                tile = context.simdgroupMatrixMultiplyAccumulate(tile, tile, tile);
                context.simdgroupMatrixStore(context.simdgroupMatrixMultiplyAccumulate(tile, tile, tile), out, 0, 8);
            },
        };
        TornadoDevice device = Oracle.watchedGpu();
        for (Work work : works) {
            assertEquals(-1, Arrays.mismatch(onJvm(work, 32, 1), onDevice(device, work, 32, 32)));
        }
        Work uniform = (context, id, in, out) -> context.matrixMultiply8x8(in, 0, 8, in, 64, 8, out, 0, 8, 8);
        assertEquals(-1, Arrays.mismatch(onJvm(uniform, 1, 1), onDevice(device, uniform, 8, 8)));
    }
}
