package compiler;

import static uk.ac.manchester.tornado.api.enums.MMAShape.M16N8K16;
import static uk.ac.manchester.tornado.api.enums.MMAShape.M16N8K32;

import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;
import uk.ac.manchester.tornado.api.types.arrays.FP8Array;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.Int8Array;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.api.types.vectors.Half2;
import uk.ac.manchester.tornado.api.utils.QuantizationUtils;

/** The correct kernels of {@link TensorCoresTest}. */
final class TensorKernels {
    static final int WARP = 32;
    static final int LEFT_BYTES = 512, RIGHT_BYTES = 256, SUMS = 16 * 8;

    private TensorKernels() {}

    /** A warp multiplies one pair of tiles in each format. Each output has a row of 8 for every tile row. */
    static void everyFormat(KernelContext context, ByteArray a, ByteArray b, FloatArray floats, IntArray ints) {
        int[] left = context.allocateIntLocalArray(LEFT_BYTES / 4);
        int[] right = context.allocateIntLocalArray(RIGHT_BYTES / 4);
        int pair = context.groupIdx;
        for (int i = context.localIdx; i < left.length; i += WARP) {
            context.asyncCopyToLocal(left, i, a, pair * LEFT_BYTES + 4 * i);
        }
        for (int i = context.localIdx; i < right.length; i += WARP) {
            context.asyncCopyToLocal(right, i, b, pair * RIGHT_BYTES + 4 * i);
        }
        context.asyncCopyCommit();
        context.asyncCopyWaitGroup(0);
        context.localBarrier();
        HalfFloat[] leftHalves = context.mmaLoadA(left, 16), rightHalves = context.mmaLoadB(right, 16);
        byte[] leftBytes = context.mmaLoadAFP8(left, 32), rightBytes = context.mmaLoadBFP8(right, 32);
        float[] zero = context.mmaFragment(0);
        context.mmaStore(context.mma(leftHalves, rightHalves, zero, M16N8K16), floats, 64 * pair, 0, 8);
        context.mmaStore(context.mmaBF16(leftHalves, rightHalves, zero, M16N8K16), floats, 64 * pair + 16, 0, 8);
        context.mmaStore(context.mmaFP8E4M3(leftBytes, rightBytes, zero, M16N8K32), floats, 64 * pair + 32, 0, 8);
        context.mmaStore(context.mmaFP8E5M2(leftBytes, rightBytes, zero, M16N8K32), floats, 64 * pair + 48, 0, 8);
        int[] sums = context.mmaInt8(context.mmaLoadAInt8(left, 32), context.mmaLoadBInt8(right, 32),
                context.mmaFragmentInt(pair), M16N8K32);
        context.mmaStoreInt(sums, ints, 16 * pair, 0, 8);
    }

    /** c = a * b. A group is 16 x 4 threads and makes 32 x 32 elements, with copies a step ahead. */
    static void pipelined(KernelContext context, HalfFloatArray a, HalfFloatArray b, FloatArray c, int n, int depth) {
        int[] lefts = context.allocateIntLocalArray(2 * 2 * LEFT_BYTES / 4);
        HalfFloat[] right = context.allocateHalfFloatLocalArray(4 * RIGHT_BYTES / 2);
        int thread = context.localIdy * 16 + context.localIdx, warp = thread / WARP;
        int top = 32 * context.groupIdy, left = 32 * context.groupIdx;
        float[][] sums = new float[4][];
        for (int panel = 0; panel < 4; panel++) {
            sums[panel] = context.mmaFragment(0);
        }
        copyRows(context, lefts, 0, a, top * depth, depth, thread);
        context.asyncCopyCommit();
        for (int k = 0; k < depth; k += 16) {
            int stage = k / 16 % 2;
            if (k + 16 < depth) {
                copyRows(context, lefts, 1 - stage, a, top * depth + k + 16, depth, thread);
            }
            context.asyncCopyCommit();
            for (int i = thread; i < 16 * 32; i += 2 * WARP) {
                context.mmaStoreBSwizzled(right, i / 32, i % 8, 8, b.get((k + i / 32) * n + left + i % 32),
                        i % 32 / 8 * RIGHT_BYTES);
            }
            context.asyncCopyWaitGroup(1);
            context.localBarrier();
            HalfFloat[] rows = context.mmaLoadA(lefts, 16, (2 * stage + warp) * LEFT_BYTES);
            for (int panel = 0; panel < 4; panel++) {
                sums[panel] = context.mma(rows, context.mmaLoadBSwizzled(right, 16, panel * RIGHT_BYTES), sums[panel],
                        M16N8K16);
            }
            context.localBarrier();
        }
        for (int panel = 0; panel < 4; panel++) {
            context.mmaStore(sums[panel], c, top + 16 * warp, left + 8 * panel, n);
        }
    }

    private static void copyRows(KernelContext context, int[] lefts, int stage, HalfFloatArray a, int first, int stride,
            int thread) {
        for (int word = 0; word < 4; word++) {
            context.asyncCopyToLocal(lefts, stage * 256 + 4 * thread + word, a,
                    first + thread / 2 * stride + thread % 2 * 8 + 2 * word);
        }
    }

    /** Copies from every alignment. */
    static void copies(KernelContext context, HalfFloatArray halves, ByteArray bytes, FP8Array floats, IntArray out) {
        int[] tile = context.allocateIntLocalArray(3 * WARP);
        int lane = context.localIdx;
        context.asyncCopyToLocal(tile, lane, halves, lane);
        context.asyncCopyToLocal(tile, WARP + lane, bytes, lane);
        context.asyncCopyToLocal(tile, 2 * WARP + lane, floats, lane);
        context.asyncCopyCommit();
        context.asyncCopyWaitGroup(0);
        context.localBarrier();
        for (int i = lane; i < tile.length; i += WARP) {
            out.set(i, tile[tile.length - 1 - i]);
        }
    }

    static void clearsItsSource(KernelContext context, ByteArray bytes, IntArray out) {
        int[] tile = context.allocateIntLocalArray(WARP);
        int lane = context.localIdx;
        context.asyncCopyToLocal(tile, lane, bytes, 4 * lane);
        bytes.set(4 * lane, (byte) 0);
        context.asyncCopyCommit();
        context.asyncCopyWaitGroup(0);
        out.set(lane, tile[lane]);
    }

    /** `places` has the first half to copy, the left tile's byte offset and the output's row. */
    static void placed(KernelContext context, HalfFloatArray in, IntArray places, FloatArray out) {
        int[] tile = context.allocateIntLocalArray(LEFT_BYTES / 4);
        int lane = context.localIdx;
        for (int i = lane; i < tile.length; i += WARP) {
            context.asyncCopyToLocal(tile, i, in, places.get(0) + 2 * i);
        }
        context.asyncCopyCommit();
        context.asyncCopyWaitGroup(0);
        context.localBarrier();
        float[] sums = context.mma(context.mmaLoadA(tile, 16, places.get(1)), context.mmaLoadB(tile, 16),
                new float[] {lane, 0, 0, 0}, M16N8K16).clone();
        sums[3] = -sums[3];
        context.mmaStore(sums, out, places.get(2), 0, 8);
    }

    /** Each thread multiplies its pair by its mirror image's, and adds its neighbour's first product. */
    static void pairs(KernelContext context, HalfFloatArray in, HalfFloatArray out) {
        Half2[] tile = context.allocateHalf2LocalArray(WARP);
        int lane = context.localIdx;
        tile[lane] = in.getHalf2(2 * lane);
        context.localBarrier();
        Half2 product = Half2.mult(tile[lane], tile[WARP - 1 - lane]);
        float next = context.simdShuffleDown(Half2.lowFloat(product), 1);
        out.setHalf2(2 * lane, Half2.add(product, Half2.fromFloats(next, next)));
    }

    static void dotProducts(KernelContext context, Int8Array a, byte[] b, IntArray out) {
        int i = context.globalIdx;
        int sum = QuantizationUtils.dp4a(a, i, a, 4 * i, out.get(i));
        out.set(i, QuantizationUtils.dp4a_packed(sum, out.get(i), QuantizationUtils.dp4a(a, 4 * i, b, i, sum)));
    }
}
