package compiler;

import static compiler.TensorKernels.LEFT_BYTES;
import static compiler.TensorKernels.RIGHT_BYTES;
import static compiler.TensorKernels.SUMS;
import static compiler.TensorKernels.WARP;
import static support.Check.assertClose;
import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;
import static support.Check.assertTrue;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import support.Check;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.WorkerGrid2D;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.exceptions.TornadoBailoutRuntimeException;
import uk.ac.manchester.tornado.api.types.FP8;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;
import uk.ac.manchester.tornado.api.types.arrays.FP8Array;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.Int8Array;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.api.types.vectors.Half2;

/** Compares the tensor-core methods on each device with plain sums on the JVM. */
final class TensorCoresTest {
    /** Set where an NVIDIA device has the instructions, to see that they are used. */
    private static final boolean EXPECTS_INSTRUCTIONS = Boolean.getBoolean("tensor.instructions");
    private static final KernelContext CONTEXT = new KernelContext();

    /** In the order of {@link TensorKernels#everyFormat}'s results. */
    private enum Format {
        F16(2, 0x3c00, 0x1p-18, bits -> Float.float16ToFloat((short) bits)),
        BF16(2, 0x3f80, 0x1p-18, bits -> Float.intBitsToFloat(bits << 16)),
        E4M3(1, 0x38, 0x1p-8, bits -> FP8.e4m3ToFloat((byte) bits)),
        E5M2(1, 0x3c, 0x1p-8, bits -> FP8.e5m2ToFloat((byte) bits)),
        INT8(1, 1, 0, bits -> (byte) bits);

        final int bytes, one;
        final double error;
        final IntToDoubleFunction decode;

        Format(int bytes, int one, double error, IntToDoubleFunction decode) {
            this.bytes = bytes;
            this.one = one;
            this.error = error;
            this.decode = decode;
        }

        double at(ByteArray tiles, int offset) {
            return decode.applyAsDouble(tiles.get(offset) & 0xff | (bytes == 2 ? tiles.get(offset + 1) << 8 : 0));
        }

        void put(ByteArray tiles, int offset, int bits) {
            for (int i = 0; i < bytes; i++) {
                tiles.set(offset + i, (byte) (bits >> 8 * i));
            }
        }

        /** The products that make one element, by the documented layout of the tiles. */
        double[] terms(ByteArray a, ByteArray b, int pair, int row, int column) {
            return IntStream.iterate(0, k -> k < 32, k -> k + bytes).mapToDouble(
                    k -> at(a, pair * LEFT_BYTES + 32 * row + k) * at(b, pair * RIGHT_BYTES + k / 2 * 16 + 2 * column + k % 2))
                    .toArray();
        }
    }

    private TensorCoresTest() {}

    static WorkerGrid groups(int count, int size) {
        WorkerGrid grid = new WorkerGrid1D(count * size);
        grid.setLocalWork(size, 1, 1);
        return grid;
    }

    static TaskGraph sending(Object... arrays) {
        return new TaskGraph("g").transferToDevice(EVERY_EXECUTION, arrays);
    }

    /** Returns the kernel's source. */
    static String run(TornadoDevice device, WorkerGrid grid, TaskGraph graph, Object... results) throws Exception {
        TornadoExecutionPlan plan = new TornadoExecutionPlan(graph.transferToHost(EVERY_EXECUTION, results).snapshot());
        plan.withGridScheduler(new GridScheduler("g.t", grid));
        return Oracle.execute(plan, device);
    }

    private static void expectInstructions(TornadoDevice device, String source, String... instructions) {
        TornadoVMBackendType backend = device.getTornadoVMBackend();
        if (EXPECTS_INSTRUCTIONS && (backend == TornadoVMBackendType.CUDA || backend == TornadoVMBackendType.PTX)) {
            for (String instruction : instructions) {
                assertContains(source, instruction);
            }
        }
    }

    private static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }

    /** Whole numbers, so that no sum rounds. */
    private static HalfFloatArray wholeHalves(int length) {
        HalfFloatArray halves = new HalfFloatArray(length);
        byte[] bytes = randomBytes(length);
        for (int i = 0; i < length; i++) {
            halves.set(i, new HalfFloat((float) bytes[i]));
        }
        return halves;
    }

    private static void multiplyInEveryFormat(ByteArray a, ByteArray b, IntUnaryOperator formatsOfPair) throws Throwable {
        int pairs = a.getSize() / LEFT_BYTES;
        Oracle.onEachDevice(device -> {
            FloatArray floats = new FloatArray(pairs * 4 * SUMS);
            IntArray ints = new IntArray(pairs * SUMS);
            String source = run(device, groups(pairs, WARP),
                    sending(a, b).task("t", TensorKernels::everyFormat, CONTEXT, a, b, floats, ints), floats, ints);
            expectInstructions(device, source, "f32.f16.f16", "f32.bf16.bf16", "f32.e4m3.e4m3", "f32.e5m2.e5m2", "s32.s8.s8");
            for (int i = 0; i < pairs * SUMS; i++) {
                int pair = i / SUMS;
                for (Format format : Format.values()) {
                    if ((formatsOfPair.applyAsInt(pair) >> format.ordinal() & 1) == 0) {
                        continue;
                    }
                    double sum = 0, size = 0;
                    for (double term : format.terms(a, b, pair, i % SUMS / 8, i % 8)) {
                        sum += term;
                        size += Double.isFinite(term) ? Math.abs(term) : 0;
                    }
                    assertClose(sum, format == Format.INT8 ? (double) (ints.get(i) - pair)
                            : floats.get((4 * pair + format.ordinal()) * SUMS + i % SUMS), format.error * size);
                }
            }
        });
    }

    static void testEveryFormatMultiplies() throws Throwable {
        int pairs = 3;
        ByteArray a = ByteArray.fromArray(randomBytes(pairs * LEFT_BYTES));
        ByteArray b = ByteArray.fromArray(randomBytes(pairs * RIGHT_BYTES));
        // Moderate exponents in every format, so that one term does not hide the others.
        for (ByteArray tiles : new ByteArray[] {a, b}) {
            for (int i = 0; i < tiles.getSize(); i++) {
                tiles.set(i, (byte) (tiles.get(i) & 0x83 | 0x3c));
            }
        }
        multiplyInEveryFormat(a, b, pair -> -1);
    }

    /** Each row holds one number, which is multiplied by 1: subnormals, infinities and NaN among them. */
    static void testEveryExponentIsRead() throws Throwable {
        int each = 256 / 16, pairs = each * Format.values().length;
        ByteArray a = new ByteArray(pairs * LEFT_BYTES), b = new ByteArray(pairs * RIGHT_BYTES);
        for (int row = 0; row < 16 * pairs; row++) {
            Format format = Format.values()[row / 256];
            format.put(a, 32 * row, format.bytes == 1 ? row : row << 8 | row % 3 * 0x40);
            format.put(b, row / 16 * RIGHT_BYTES + row % 8 * 2, format.one);
        }
        multiplyInEveryFormat(a, b, pair -> 1 << pair / each);
    }

    static void testPipelinedProductHasNoChecks() throws Throwable {
        int m = 32, n = 64, depth = 80;
        HalfFloatArray a = wholeHalves(m * depth), b = wholeHalves(depth * n);
        float[] expected = new float[m * n];
        for (int i = 0; i < m * n; i++) {
            for (int k = 0; k < depth; k++) {
                expected[i] += a.get(i / n * depth + k).getFloat32() * b.get(k * n + i % n).getFloat32();
            }
        }
        WorkerGrid grid = new WorkerGrid2D(n / 32 * 16, m / 32 * 4);
        grid.setLocalWork(16, 4, 1);
        Oracle.onEachDevice(device -> {
            FloatArray c = new FloatArray(m * n);
            String source = run(device, grid, sending(a, b).task("t", TensorKernels::pipelined, CONTEXT, a, b, c, n, depth), c);
            assertEquals(expected, c.toHeapArray());
            assertTrue(!source.contains("fault"), "a check remains in " + source);
            assertTrue(!source.contains(".local"), "a fragment is in memory in " + source);
            expectInstructions(device, source, "mma.sync", "ldmatrix", "cp.async.cg", "cp.async.wait_group 1");
        });
    }

    static void testCopiesTakeAnyAlignment() throws Throwable {
        HalfFloatArray halves = wholeHalves(WARP + 1);
        ByteArray bytes = ByteArray.fromArray(randomBytes(WARP + 3));
        FP8Array floats = FP8Array.fromFloatsE4M3(Oracle.random(WARP + 3));
        int[] tile = new int[3 * WARP];
        for (int lane = 0; lane < WARP; lane++) {
            CONTEXT.asyncCopyToLocal(tile, lane, halves, lane);
            CONTEXT.asyncCopyToLocal(tile, WARP + lane, bytes, lane);
            CONTEXT.asyncCopyToLocal(tile, 2 * WARP + lane, floats, lane);
        }
        Oracle.onEachDevice(device -> {
            IntArray out = new IntArray(tile.length);
            run(device, groups(1, WARP),
                    sending(halves, bytes, floats).task("t", TensorKernels::copies, CONTEXT, halves, bytes, floats, out), out);
            assertEquals(IntStream.range(0, tile.length).map(i -> tile[tile.length - 1 - i]).toArray(), out.toHeapArray());
        });
    }

    static void testCopyTakesWhatWasThereAtItsStart() throws Throwable {
        int[] expected = new int[WARP];
        Arrays.fill(expected, 0x01010101);
        Oracle.onEachDevice(device -> {
            ByteArray bytes = new ByteArray(4 * WARP);
            bytes.init((byte) 1);
            IntArray out = new IntArray(WARP);
            run(device, groups(1, WARP), sending(bytes).task("t", TensorKernels::clearsItsSource, CONTEXT, bytes, out), out);
            assertEquals(expected, out.toHeapArray());
        });
    }

    private static FloatArray place(TornadoDevice device, HalfFloatArray in, int... numbers) throws Exception {
        IntArray places = IntArray.fromElements(numbers);
        FloatArray out = new FloatArray(SUMS);
        run(device, groups(1, WARP), sending(in, places).task("t", TensorKernels::placed, CONTEXT, in, places, out), out);
        return out;
    }

    private static void expect(Class<? extends Throwable> type, String message, Check.Action action) {
        assertContains(assertThrows(type, action).getMessage(), message);
    }

    static void testIndicesAreCheckedAndSumsAreArrays() throws Throwable {
        HalfFloatArray in = wholeHalves(256);
        float[] expected = new float[SUMS];
        for (int i = 0; i < SUMS; i++) {
            int row = i / 8, column = i % 8;
            expected[i] = row < 8 && column % 2 == 0 ? 4 * row + column / 2 : 0;
            for (int k = 0; k < 16; k++) {
                expected[i] += in.get(16 * row + k).getFloat32() * in.get(8 * k + column).getFloat32();
            }
            expected[i] *= row >= 8 && column % 2 == 1 ? -1 : 1;
        }
        Oracle.onEachDevice(device -> {
            expect(IndexOutOfBoundsException.class, "256", () -> place(device, in, 1, 0, 0));
            expect(ArrayIndexOutOfBoundsException.class, "Index 128 out of bounds for length 128",
                    () -> place(device, in, 0, 16, 0));
            expect(ArrayIndexOutOfBoundsException.class, "Index -4 out of bounds", () -> place(device, in, 0, -16, 0));
            expect(IllegalArgumentException.class, "multiple of 16", () -> place(device, in, 0, 4, 0));
            expect(IndexOutOfBoundsException.class, "128", () -> place(device, in, 0, 0, 1));
            assertEquals(expected, place(device, in, 0, 0, 0).toHeapArray());
        });
    }

    static void testPartOfAWarpIsRefused() throws Throwable {
        HalfFloatArray in = wholeHalves(256);
        IntArray places = new IntArray(3);
        FloatArray out = new FloatArray(SUMS);
        Oracle.onEachDevice(device -> expect(TornadoBailoutRuntimeException.class, "multiple of 32 threads",
                () -> run(device, groups(1, 48),
                        sending(in, places).task("t", TensorKernels::placed, CONTEXT, in, places, out), out)));
    }

    static void testPreCompilationWaitsForTheGrid() throws Throwable {
        HalfFloatArray in = wholeHalves(256);
        IntArray places = new IntArray(3);
        Oracle.onEachDevice(device -> {
            FloatArray out = new FloatArray(SUMS);
            TaskGraph graph = sending(in, places).task("t", TensorKernels::placed, CONTEXT, in, places, out)
                    .transferToHost(EVERY_EXECUTION, out);
            var plan = new TornadoExecutionPlan(graph.snapshot()).withDevice(device).withPreCompilation();
            Oracle.execute(plan.withGridScheduler(new GridScheduler("g.t", groups(1, WARP))), device);
            assertEquals(place(device, in, 0, 0, 0).toHeapArray(), out.toHeapArray());
        });
    }

    static void testPairsOfHalves() throws Throwable {
        HalfFloatArray in = wholeHalves(2 * WARP), expected = new HalfFloatArray(2 * WARP);
        IntFunction<Half2> product = lane -> Half2.mult(in.getHalf2(2 * lane), in.getHalf2(2 * (WARP - 1 - lane)));
        for (int lane = 0; lane < WARP; lane++) {
            float next = Half2.lowFloat(product.apply(Math.min(lane + 1, WARP - 1)));
            expected.setHalf2(2 * lane, Half2.add(product.apply(lane), Half2.fromFloats(next, next)));
        }
        Oracle.onEachDevice(device -> {
            HalfFloatArray out = new HalfFloatArray(2 * WARP);
            String source = run(device, groups(1, WARP), sending(in).task("t", TensorKernels::pairs, CONTEXT, in, out), out);
            assertEquals(expected.toShortArray(), out.toShortArray());
            expectInstructions(device, source, device.getTornadoVMBackend() == TornadoVMBackendType.PTX ? "st.global.v2" : "short2");
        });
    }

    static void testDotProductsOfBytes() throws Throwable {
        Int8Array a = Int8Array.fromArray(randomBytes(4 * WARP));
        byte[] b = randomBytes(WARP + 3);
        int[] start = new SplittableRandom(1).ints(WARP).toArray(), expected = start.clone();
        for (int i = 0; i < WARP; i++) {
            int first = start[i], rest = 0;
            for (int k = 0; k < 4; k++) {
                first += a.get(i + k) * a.get(4 * i + k);
            }
            for (int k = 0; k < 4; k++) {
                rest += a.get(4 * i + k) * b[i + k] + (byte) (first >> 8 * k) * (byte) (start[i] >> 8 * k);
            }
            expected[i] = first + rest;
        }
        Oracle.onEachDevice(device -> {
            IntArray out = IntArray.fromArray(start);
            String source = run(device, groups(1, WARP),
                    sending(a, b, out).task("t", TensorKernels::dotProducts, CONTEXT, a, b, out), out);
            assertEquals(expected, out.toHeapArray());
            expectInstructions(device, source, "dp4a");
        });
    }
}
