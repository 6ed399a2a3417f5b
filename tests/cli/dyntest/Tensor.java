import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.enums.MMAShape;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;

/** A matrix product on tensor cores, and the mistakes that such a kernel invites. */
class Tensor {
    private enum Mistake { NONE, EARLY_READ, NO_SECOND_BARRIER, SHORT_FILL, PART_OF_A_WARP }

    /** Two warps make 32 x 8 elements. */
    private static void multiply(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n,
                                 int depth, Mistake mistake) {
        int[] left = context.allocateIntLocalArray(256), right = context.allocateIntLocalArray(64);
        int thread = context.localIdx, top = 32 * context.groupIdx, column = 8 * context.groupIdy;
        float[] sums = context.mmaFragment(0);
        for (int k = 0; k < depth; k += 16) {
            for (int i = thread; i < (mistake == Mistake.SHORT_FILL ? 192 : 256); i += 64) {
                context.asyncCopyToLocal(left, i, a, (top + i / 8) * depth + k + i % 8 * 2);
            }
            context.asyncCopyToLocal(right, thread, b, (k + thread / 4) * n + column + thread % 4 * 2);
            context.asyncCopyCommit();
            context.asyncCopyWaitGroup(mistake == Mistake.EARLY_READ ? 1 : 0);
            context.localBarrier();
            HalfFloat[] rows = context.mmaLoadA(left, 16, thread / 32 * 512), columns = context.mmaLoadB(right, 16);
            if (mistake != Mistake.PART_OF_A_WARP || thread < 48) {
                sums = context.mma(rows, columns, sums, MMAShape.M16N8K16);
            }
            if (mistake != Mistake.NO_SECOND_BARRIER) {
                context.localBarrier();
            }
        }
        context.mmaStore(sums, c, top + thread / 32 * 16, column, n);
    }

    static void readsItsOwnCopy(KernelContext context, HalfFloatArray a, FloatArray c) {
        int[] tile = context.allocateIntLocalArray(64);
        context.asyncCopyToLocal(tile, context.localIdx, a, 2 * context.globalIdx);
        context.asyncCopyCommit();
        c.set(context.globalIdx, tile[context.localIdx]);
        context.asyncCopyWaitGroup(0);
    }

    static void correct(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n, int depth) {
        multiply(context, a, b, c, n, depth, Mistake.NONE);
    }

    static void earlyRead(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n, int depth) {
        multiply(context, a, b, c, n, depth, Mistake.EARLY_READ);
    }

    static void overwrites(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n, int depth) {
        multiply(context, a, b, c, n, depth, Mistake.NO_SECOND_BARRIER);
    }

    static void shortFill(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n, int depth) {
        multiply(context, a, b, c, n, depth, Mistake.SHORT_FILL);
    }

    static void diverges(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n, int depth) {
        multiply(context, a, b, c, n, depth, Mistake.PART_OF_A_WARP);
    }
}
