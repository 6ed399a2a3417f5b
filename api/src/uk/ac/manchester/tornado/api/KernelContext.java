package uk.ac.manchester.tornado.api;

import uk.ac.manchester.tornado.api.enums.MMAShape;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FP8Array;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.api.types.arrays.LongArray;
import uk.ac.manchester.tornado.api.types.matrix.Matrix8x8Float;
import uk.ac.manchester.tornado.api.types.vectors.Half2;

/**
 * A kernel's view of the thread that runs it: its ids, its work-group's memory and barriers, and
 * the operations that threads do together. A task that takes one runs once for each thread of its
 * {@code WorkerGrid}.
 *
 * <p>The compiler replaces the ids and the cooperative methods. Called on the JVM they describe a
 * lone thread whose ids and sizes are all 0, and the tensor-core methods compute nothing.
 */
public class KernelContext {
    /** The thread's index in the whole grid. */
    public final Integer globalIdx = 0, globalIdy = 0, globalIdz = 0;

    /** The index of the thread's work-group. */
    public final Integer groupIdx = 0, groupIdy = 0, groupIdz = 0;

    /** The thread's index within its work-group. */
    public final Integer localIdx = 0, localIdy = 0, localIdz = 0;

    /** The number of threads in the whole grid. */
    public final Integer globalGroupSizeX = 0, globalGroupSizeY = 0, globalGroupSizeZ = 0;

    /** The number of threads in a work-group. */
    public final Integer localGroupSizeX = 0, localGroupSizeY = 0, localGroupSizeZ = 0;

    public KernelContext() {}

    /** Waits for the work-group, and makes its writes to local arrays visible to it. */
    public void localBarrier() {}

    /** Waits for the work-group (not the grid), and makes its writes to any array visible to it. */
    public void globalBarrier() {}

    /** An array that the work-group shares. Its size must be known when the task is compiled. */
    public int[] allocateIntLocalArray(int size) {
        return new int[size];
    }

    /** See {@link #allocateIntLocalArray}. */
    public byte[] allocateByteLocalArray(int size) {
        return new byte[size];
    }

    /** See {@link #allocateIntLocalArray}. */
    public long[] allocateLongLocalArray(int size) {
        return new long[size];
    }

    /** See {@link #allocateIntLocalArray}. */
    public float[] allocateFloatLocalArray(int size) {
        return new float[size];
    }

    /** See {@link #allocateIntLocalArray}. */
    public double[] allocateDoubleLocalArray(int size) {
        return new double[size];
    }

    /** See {@link #allocateIntLocalArray}. */
    public HalfFloat[] allocateHalfFloatLocalArray(int size) {
        return new HalfFloat[size];
    }

    /** See {@link #allocateIntLocalArray}. */
    public Half2[] allocateHalf2LocalArray(int size) {
        return new Half2[size];
    }

    /** Adds to an element in one step that no other thread of the kernel can split. */
    public void atomicAdd(IntArray array, int index, int value) {
        array.set(index, array.get(index) + value);
    }

    /** See {@link #atomicAdd(IntArray, int, int)}. */
    public void atomicAdd(int[] array, int index, int value) {
        array[index] += value;
    }

    /** See {@link #atomicAdd(IntArray, int, int)}. */
    public void atomicAdd(LongArray array, int index, long value) {
        array.set(index, array.get(index) + value);
    }

    /** See {@link #atomicAdd(IntArray, int, int)}. The order of the additions is not fixed. */
    public void atomicAdd(FloatArray array, int index, float value) {
        array.set(index, array.get(index) + value);
    }

    /** See {@link #atomicAdd(FloatArray, int, float)}. */
    public void atomicAdd(DoubleArray array, int index, double value) {
        array.set(index, array.get(index) + value);
    }

    /** The sum of {@code value} over the thread's subgroup (warp). Every lane must call it. */
    public float simdSum(float value) {
        return value;
    }

    /** The {@code value} of the lane {@code delta} places further on in the subgroup. */
    public float simdShuffleDown(float value, int delta) {
        return value;
    }

    /** The {@code value} of the subgroup's first lane. */
    public float simdBroadcastFirst(float value) {
        return value;
    }

    /**
     * A tile of zeros. The 32 threads of a subgroup should make each {@code simdgroupMatrix} call
     * together, with the same arguments; then they share the work.
     */
    public Matrix8x8Float simdgroupMatrixZero() {
        return new Matrix8x8Float();
    }

    /** The tile that starts at element {@code base} and has {@code stride} elements to a row. */
    public Matrix8x8Float simdgroupMatrixLoad(FloatArray source, int base, int stride) {
        Matrix8x8Float tile = new Matrix8x8Float();
        for (int row = 0; row < 8; row++) {
            for (int column = 0; column < 8; column++) {
                tile.set(row, column, source.get(base + row * stride + column));
            }
        }
        return tile;
    }

    /** See {@link #simdgroupMatrixLoad(FloatArray, int, int)}. */
    public Matrix8x8Float simdgroupMatrixLoad(float[] source, int base, int stride) {
        Matrix8x8Float tile = new Matrix8x8Float();
        for (int row = 0; row < 8; row++) {
            for (int column = 0; column < 8; column++) {
                tile.set(row, column, source[base + row * stride + column]);
            }
        }
        return tile;
    }

    /** The new tile {@code a * b + c}. */
    public Matrix8x8Float simdgroupMatrixMultiplyAccumulate(Matrix8x8Float a, Matrix8x8Float b,
                                                            Matrix8x8Float c) {
        Matrix8x8Float result = new Matrix8x8Float();
        for (int row = 0; row < 8; row++) {
            for (int column = 0; column < 8; column++) {
                float sum = c.get(row, column);
                for (int k = 0; k < 8; k++) {
                    sum += a.get(row, k) * b.get(k, column);
                }
                result.set(row, column, sum);
            }
        }
        return result;
    }

    /** The inverse of {@link #simdgroupMatrixLoad(FloatArray, int, int)}. */
    public void simdgroupMatrixStore(Matrix8x8Float tile, FloatArray target, int base, int stride) {
        for (int row = 0; row < 8; row++) {
            for (int column = 0; column < 8; column++) {
                target.set(base + row * stride + column, tile.get(row, column));
            }
        }
    }

    /**
     * Stores in {@code c} the product of an 8 x {@code depth} block of {@code a} and a {@code
     * depth} x 8 block of {@code b}. {@code depth} is a multiple of 8.
     */
    public void matrixMultiply8x8(FloatArray a, int aBase, int aStride, FloatArray b, int bBase,
                                  int bStride, FloatArray c, int cBase, int cStride, int depth) {
        Matrix8x8Float sums = simdgroupMatrixZero();
        for (int k = 0; k < depth; k += 8) {
            Matrix8x8Float left = simdgroupMatrixLoad(a, aBase + k, aStride);
            Matrix8x8Float right = simdgroupMatrixLoad(b, bBase + k * bStride, bStride);
            sums = simdgroupMatrixMultiplyAccumulate(left, right, sums);
        }
        simdgroupMatrixStore(sums, c, cBase, cStride);
    }

    /** Reads a local tile whose 16-byte pieces are permuted to spread over the memory banks. */
    public HalfFloat swizzleLoadFp16Stride32(HalfFloat[] tile, int row, int column, int stride) {
        return tile[swizzle(row * stride + column, 8)];
    }

    /** Writes where {@link #swizzleLoadFp16Stride32} reads. */
    public void swizzleStoreFp16Stride32(HalfFloat[] tile, int row, int column, int stride,
                                         HalfFloat value) {
        tile[swizzle(row * stride + column, 8)] = value;
    }

    /** As {@link #swizzleLoadFp16Stride32}, with pieces of 8 bytes. */
    public HalfFloat swizzleLoadFp16Stride16(HalfFloat[] tile, int row, int column, int stride) {
        return tile[swizzle(row * stride + column, 4)];
    }

    /** Writes where {@link #swizzleLoadFp16Stride16} reads. */
    public void swizzleStoreFp16Stride16(HalfFloat[] tile, int row, int column, int stride,
                                         HalfFloat value) {
        tile[swizzle(row * stride + column, 4)] = value;
    }

    /** As {@link #swizzleLoadFp16Stride32}, for a tile of bytes. */
    public byte swizzleLoadInt8(byte[] tile, int row, int column, int stride) {
        return tile[swizzle(row * stride + column, 16)];
    }

    /** Writes where {@link #swizzleLoadInt8} reads. */
    public void swizzleStoreInt8(byte[] tile, int row, int column, int stride, byte value) {
        tile[swizzle(row * stride + column, 16)] = value;
    }

    /** XORs a piece's place within its line of eight pieces with the line's number. */
    private static int swizzle(int index, int elementsPerPiece) {
        return index ^ (index >> 3 & 7 * elementsPerPiece);
    }

    /**
     * Starts to copy four bytes of {@code source}, from element {@code from}, into one element of a
     * local tile. They have arrived after {@link #asyncCopyWaitGroup}.
     */
    public void asyncCopyToLocal(int[] tile, int to, HalfFloatArray source, int from) {
        tile[to] = source.get(from).getHalfFloatValue() & 0xFFFF
                   | source.get(from + 1).getHalfFloatValue() << 16;
    }

    /** See {@link #asyncCopyToLocal(int[], int, HalfFloatArray, int)}. */
    public void asyncCopyToLocal(int[] tile, int to, FP8Array source, int from) {
        tile[to] = pack(source.get(from), source.get(from + 1), source.get(from + 2),
                        source.get(from + 3));
    }

    /** See {@link #asyncCopyToLocal(int[], int, HalfFloatArray, int)}. */
    public void asyncCopyToLocal(int[] tile, int to, ByteArray source, int from) {
        tile[to] = pack(source.get(from), source.get(from + 1), source.get(from + 2),
                        source.get(from + 3));
    }

    private static int pack(byte lowest, byte second, byte third, byte highest) {
        return lowest & 0xFF | (second & 0xFF) << 8 | (third & 0xFF) << 16 | highest << 24;
    }

    /** Makes one group of the copies that the thread has started since its last call. */
    public void asyncCopyCommit() {}

    /**
     * Returns once at most {@code pendingGroups} of the thread's groups of copies are unfinished.
     */
    public void asyncCopyWaitGroup(int pendingGroups) {}

    /** Tensor cores: a lane's share of a 16 x 8 accumulator, every element set to {@code value}. */
    public float[] mmaFragment(float value) {
        return new float[] {value, value, value, value};
    }

    /** Tensor cores: as {@link #mmaFragment}, for integer products. */
    public int[] mmaFragmentInt(int value) {
        return new int[] {value, value, value, value};
    }

    /** Tensor cores: a lane's share of the left operand, from a local tile of packed halves. */
    public HalfFloat[] mmaLoadA(int[] tile, int depth) {
        return new HalfFloat[8];
    }

    /**
     * Tensor cores: as {@link #mmaLoadA(int[], int)}, starting {@code byteOffset} into the tile.
     */
    public HalfFloat[] mmaLoadA(int[] tile, int depth, int byteOffset) {
        return new HalfFloat[8];
    }

    /** Tensor cores: a lane's share of the right operand, from a local tile of packed halves. */
    public HalfFloat[] mmaLoadB(int[] tile, int depth) {
        return new HalfFloat[4];
    }

    /**
     * Tensor cores: as {@link #mmaLoadB(int[], int)}, starting {@code byteOffset} into the tile.
     */
    public HalfFloat[] mmaLoadB(int[] tile, int depth, int byteOffset) {
        return new HalfFloat[4];
    }

    /** Tensor cores: a lane's share of the right operand, from a swizzled local tile. */
    public HalfFloat[] mmaLoadBSwizzled(HalfFloat[] tile, int depth) {
        return new HalfFloat[4];
    }

    /** Tensor cores: as {@link #mmaLoadBSwizzled(HalfFloat[], int)}, from {@code byteOffset}. */
    public HalfFloat[] mmaLoadBSwizzled(HalfFloat[] tile, int depth, int byteOffset) {
        return new HalfFloat[4];
    }

    /** As {@link #swizzleStoreFp16Stride32}, for a tile that starts at {@code byteOffset}. */
    public void mmaStoreBSwizzled(HalfFloat[] tile, int row, int column, int stride,
                                  HalfFloat value, int byteOffset) {
        tile[byteOffset / 2 + swizzle(row * stride + column, 8)] = value;
    }

    /** Tensor cores: a lane's share of the left operand, from a local tile of packed bytes. */
    public byte[] mmaLoadAInt8(int[] tile, int depth) {
        return new byte[16];
    }

    /** Tensor cores: a lane's share of the right operand, from a local tile of packed bytes. */
    public byte[] mmaLoadBInt8(int[] tile, int depth) {
        return new byte[8];
    }

    /** Tensor cores: as {@link #mmaLoadAInt8}, for 8-bit floats. */
    public byte[] mmaLoadAFP8(int[] tile, int depth) {
        return new byte[16];
    }

    /** Tensor cores: as {@link #mmaLoadBInt8}, for 8-bit floats. */
    public byte[] mmaLoadBFP8(int[] tile, int depth) {
        return new byte[8];
    }

    /** Tensor cores: the warp computes {@code a * b + c} from half operands. */
    public float[] mma(HalfFloat[] a, HalfFloat[] b, float[] c, MMAShape shape) {
        return c;
    }

    /** Tensor cores: as {@link #mma}, reading the operands' bits as bfloat16. */
    public float[] mmaBF16(HalfFloat[] a, HalfFloat[] b, float[] c, MMAShape shape) {
        return c;
    }

    /** Tensor cores: as {@link #mma}, from E4M3 operands. */
    public float[] mmaFP8E4M3(byte[] a, byte[] b, float[] c, MMAShape shape) {
        return c;
    }

    /** Tensor cores: as {@link #mma}, from E5M2 operands. */
    public float[] mmaFP8E5M2(byte[] a, byte[] b, float[] c, MMAShape shape) {
        return c;
    }

    /** Tensor cores: as {@link #mma}, from signed bytes. */
    public int[] mmaInt8(byte[] a, byte[] b, int[] c, MMAShape shape) {
        return c;
    }

    /** Tensor cores: the warp writes its accumulator at ({@code row}, {@code column}). */
    public void mmaStore(float[] fragment, FloatArray target, int row, int column, int stride) {}

    /** Tensor cores: as {@link #mmaStore}, for integer products. */
    public void mmaStoreInt(int[] fragment, IntArray target, int row, int column, int stride) {}
}
