import static uk.ac.manchester.tornado.api.enums.MMAShape.*;

import uk.ac.manchester.tornado.api.*;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.*;

class TensorCores {
    private static int[] filled(KernelContext context) {
        int[] tile = context.allocateIntLocalArray(128);
        for (int i = context.localIdx; i < 128; i += context.localGroupSizeX) tile[i] = i;
        context.localBarrier();
        return tile;
    }

    private static float[] square(KernelContext context, int[] tile, float[] sums) {
        return context.mma(context.mmaLoadA(tile, 16), context.mmaLoadB(tile, 16), sums, M16N8K16);
    }

    static void wholeWarpsMayDiffer(KernelContext context, FloatArray out, int rows) {
        int[] tile = filled(context);
        float[] sums = context.mmaFragment(0);
        if (context.globalIdx >= rows) return;
        if (context.localIdx < context.localGroupSizeX / 2) sums = square(context, tile, sums);
        for (int i = 0; i < context.localIdx / 32; i++) sums = square(context, tile, sums);
        context.mmaStore(sums, out, context.globalIdx / 32 * 16, 0, 8);
    }

    static void roundsDifferByLane(KernelContext context, FloatArray out) {
        int[] tile = filled(context);
        HalfFloat[] a = context.mmaLoadA(tile, 16), b = context.mmaLoadB(tile, 16);
        float[] sums = context.mmaFragment(0);
        for (int i = context.localIdx; i < 40; i += 32) {
            sums = context.mma(a, b, sums, M16N8K16); //~ E0355 only some threads of a warp
        }
        context.mmaStore(sums, out, 0, 0, 8);
    }

    static void noBarrier(KernelContext context, FloatArray out) {
        int[] tile = context.allocateIntLocalArray(128);
        for (int i = context.localIdx; i < 128; i += 32) tile[i] = i;
        HalfFloat[] a = context.mmaLoadA(tile, 16); //~ E0352 reads an element of `tile`
        context.localBarrier();
        context.mmaStore(context.mma(a, context.mmaLoadB(tile, 16), new float[4], M16N8K16), out, 0, 0, 8);
    }

    static void neverCommitted(KernelContext context, HalfFloatArray in, IntArray out) {
        int[] tile = context.allocateIntLocalArray(32);
        context.asyncCopyToLocal(tile, context.localIdx, in, 2 * context.globalIdx); //~ E0356 never commits
        context.asyncCopyWaitGroup(0);
        out.set(context.globalIdx, tile[context.localIdx]);
    }

    static void refused(KernelContext context, FloatArray out, int[] global) {
        int[] tile = filled(context);
        HalfFloat[] a = context.mmaLoadA(tile, 16), b = context.mmaLoadB(tile, 16);
        float[] sums = context.mmaFragment(0);
        context.mmaLoadA(tile, 32); //~ E0217 tiles of depth 16, not 32
        context.mmaLoadA(tile, context.localIdx); //~ E0217 must be a constant
        context.mmaLoadB(tile, 16, 8); //~ E0217 a multiple of 16, and is 8
        context.mmaLoadA(global, 16); //~ E0217 only an array in local memory
        context.mma(a, b, sums, M16N8K32); //~ E0217 has the shape M16N8K16
        context.mma(b, b, sums, M16N8K16); //~ E0217 argument 1 of `mma` must come from `mmaLoadA`
        context.mma(a, b, new float[5], M16N8K16); //~ E0217 argument 3
        out.set(0, a[0].getFloat32()); //~ E0217 look into an operand's fragment
        sums[0] = 1; //~ E0217 cannot be changed
        if (a == b) out.set(1, 1); //~ E0217 cannot compare
    }
}
