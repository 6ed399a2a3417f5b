import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.exceptions.TornadoExecutionPlanException;
import uk.ac.manchester.tornado.api.math.TornadoMath;
import uk.ac.manchester.tornado.api.runtime.TornadoRuntimeProvider;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;
import uk.ac.manchester.tornado.cublas.CuBlas;
import uk.ac.manchester.tornado.cublas.enums.CuBlasOperation;

/**
 * The token loop of a Llama-style transformer, over random half-float weights that are mapped from
 * a file. Matrix products go to cuBLAS on the CUDA back end and to a kernel elsewhere. Run it with
 * {@code tornado examples/Transformer.java [tiny] [cuda-graph]}.
 */
public class Transformer {
    static final int HEAD = 64;
    static final int GROUP = 256;
    static final int ROW_GROUP = 64;
    static final float EPSILON = 1e-5f;
    static final float ROTARY_BASE = 10_000;
    static final int CHECKED_TOKENS = 24;
    /** Logits have a deviation of about 1, and activations are rounded to 11 bits. */
    static final float TOLERANCE = 0.02f;

    record Shape(int layers, int width, int hidden, int vocabulary, int context) {
        static final Shape FULL = new Shape(12, 768, 2048, 32_000, 256);
        static final Shape TINY = new Shape(2, 128, 256, 512, CHECKED_TOKENS);

        long parameters() {
            return (long) width * (2 * vocabulary + 1 + layers * (2 + 4 * width + 3 * hidden));
        }
    }

    /** Matrices are stored by rows. A norm's gain is 1 plus its weight. */
    record Layer(HalfFloatArray attentionNorm, HalfFloatArray queryKeyValue, HalfFloatArray output,
            HalfFloatArray feedNorm, HalfFloatArray gateAndUp, HalfFloatArray down) {}

    record Model(Shape shape, HalfFloatArray embedding, List<Layer> layers, HalfFloatArray finalNorm,
            HalfFloatArray classifier) {}

    /** A file of random weights, handed out as arrays that are never copied on the host. */
    static final class WeightFile {
        private final MemorySegment mapping;
        private long used;

        private WeightFile(Shape shape, Arena arena) throws IOException {
            long headers = (3 + 6L * shape.layers) * TornadoNativeArray.ARRAY_HEADER;
            long bytes = 2 * shape.parameters() + headers;
            float range = (float) Math.sqrt(3.0 / shape.width);
            var random = new SplittableRandom(1);
            var chunk = ByteBuffer.allocateDirect(1 << 20).order(ByteOrder.nativeOrder());
            try (var file = FileChannel.open(Files.createTempFile("weights", ".f16"), READ, WRITE, DELETE_ON_CLOSE)) {
                while (file.position() < bytes) {
                    chunk.clear();
                    while (chunk.hasRemaining()) {
                        chunk.putShort(Float.floatToFloat16(random.nextFloat(-range, range)));
                    }
                    file.write(chunk.flip());
                }
                // Private, because each array writes its length in its header.
                mapping = file.map(FileChannel.MapMode.PRIVATE, 0, bytes, arena);
            }
        }

        private HalfFloatArray next(int elements) {
            MemorySegment part = mapping.asSlice(used, TornadoNativeArray.ARRAY_HEADER + 2L * elements);
            used += part.byteSize();
            return HalfFloatArray.fromSegmentShallow(part);
        }

        static Model generate(Shape shape, Arena arena) throws IOException {
            var file = new WeightFile(shape, arena);
            int width = shape.width;
            List<Layer> layers = Stream.generate(() -> new Layer(file.next(width), file.next(3 * width * width),
                    file.next(width * width), file.next(width), file.next(2 * shape.hidden * width),
                    file.next(width * shape.hidden))).limit(shape.layers).toList();
            return new Model(shape, file.next(shape.vocabulary * width), layers, file.next(width),
                    file.next(shape.vocabulary * width));
        }
    }

    // The kernels. `cursor` holds the token and its position.

    static void embed(IntArray cursor, HalfFloatArray embedding, FloatArray x) {
        for (@Parallel int i = 0; i < x.getSize(); i++) {
            x.set(i, embedding.get(cursor.get(0) * x.getSize() + i).getFloat32());
        }
    }

    /** Every thread of the group gets the sum of their values. */
    static float groupSum(KernelContext context, float[] partial, int threads, float value) {
        int thread = context.localIdx;
        partial[thread] = value;
        context.localBarrier();
        for (int stride = threads / 2; stride > 0; stride /= 2) {
            if (thread < stride) {
                partial[thread] += partial[thread + stride];
            }
            context.localBarrier();
        }
        return partial[0];
    }

    /** One group. */
    static void normalise(KernelContext context, FloatArray x, HalfFloatArray gain, HalfFloatArray out, int width) {
        float[] partial = context.allocateFloatLocalArray(GROUP);
        float squares = 0;
        for (int i = context.localIdx; i < width; i += GROUP) {
            squares += x.get(i) * x.get(i);
        }
        float scale = 1 / TornadoMath.sqrt(groupSum(context, partial, GROUP, squares) / width + EPSILON);
        for (int i = context.localIdx; i < width; i += GROUP) {
            float scaled = x.get(i) * scale * (1 + gain.get(i).getFloat32());
            out.set(i, new HalfFloat(scaled));
        }
    }

    /** A group for each row: {@code out = matrix * in + kept * out}. */
    static void multiply(KernelContext context, HalfFloatArray matrix, HalfFloatArray in, FloatArray out, int columns,
            float kept) {
        float[] partial = context.allocateFloatLocalArray(ROW_GROUP);
        int row = context.groupIdx;
        float sum = 0;
        for (int i = context.localIdx; i < columns; i += ROW_GROUP) {
            sum += matrix.get(row * columns + i).getFloat32() * in.get(i).getFloat32();
        }
        float product = groupSum(context, partial, ROW_GROUP, sum);
        if (context.localIdx == 0) {
            out.set(row, product + kept * out.get(row));
        }
    }

    /** Turns each pair of the query and the key by its position's angle, and caches the key and the value. */
    static void rotate(IntArray cursor, FloatArray qkv, FloatArray query, FloatArray keys, FloatArray values,
            int width) {
        for (@Parallel int pair = 0; pair < width / 2; pair++) {
            int i = 2 * pair;
            int cached = cursor.get(1) * width + i;
            float angle = cursor.get(1) / TornadoMath.pow(ROTARY_BASE, i % HEAD / (float) HEAD);
            float cos = TornadoMath.cos(angle);
            float sin = TornadoMath.sin(angle);
            query.set(i, qkv.get(i) * cos - qkv.get(i + 1) * sin);
            query.set(i + 1, qkv.get(i) * sin + qkv.get(i + 1) * cos);
            keys.set(cached, qkv.get(width + i) * cos - qkv.get(width + i + 1) * sin);
            keys.set(cached + 1, qkv.get(width + i) * sin + qkv.get(width + i + 1) * cos);
            values.set(cached, qkv.get(2 * width + i));
            values.set(cached + 1, qkv.get(2 * width + i + 1));
        }
    }

    /** A group for each head, and a thread for each position: the context is at most a group long. */
    static void attend(KernelContext context, IntArray cursor, FloatArray query, FloatArray keys, FloatArray values,
            HalfFloatArray out, int width) {
        float[] partial = context.allocateFloatLocalArray(GROUP);
        float[] weights = context.allocateFloatLocalArray(GROUP);
        int thread = context.localIdx;
        int head = context.groupIdx * HEAD;
        int length = cursor.get(1) + 1;

        float score = -Float.MAX_VALUE;
        if (thread < length) {
            score = 0;
            for (int i = 0; i < HEAD; i++) {
                score += query.get(head + i) * keys.get(thread * width + head + i);
            }
            score /= TornadoMath.sqrt((float) HEAD);
        }
        weights[thread] = score;
        context.localBarrier();
        for (int stride = GROUP / 2; stride > 0; stride /= 2) {
            if (thread < stride) {
                weights[thread] = TornadoMath.max(weights[thread], weights[thread + stride]);
            }
            context.localBarrier();
        }
        float weight = TornadoMath.exp(score - weights[0]);
        float total = groupSum(context, partial, GROUP, weight);
        weights[thread] = weight / total;
        context.localBarrier();

        // GROUP / HEAD threads share each element of the result.
        float mixed = 0;
        for (int position = thread / HEAD; position < length; position += GROUP / HEAD) {
            mixed += weights[position] * values.get(position * width + head + thread % HEAD);
        }
        partial[thread] = mixed;
        context.localBarrier();
        if (thread < HEAD) {
            float sum = 0;
            for (int share = 0; share < GROUP / HEAD; share++) {
                sum += partial[share * HEAD + thread];
            }
            out.set(head + thread, new HalfFloat(sum));
        }
    }

    static void gate(FloatArray gateAndUp, HalfFloatArray out, int hidden) {
        for (@Parallel int i = 0; i < hidden; i++) {
            float gate = gateAndUp.get(i);
            float gated = gate / (1 + TornadoMath.exp(-gate)) * gateAndUp.get(hidden + i);
            out.set(i, new HalfFloat(gated));
        }
    }

    /** The whole model as one task graph. Only the cursor goes up for a token, and only the logits come back. */
    static final class Decoder implements AutoCloseable {
        private final TaskGraph graph = new TaskGraph("token");
        private final GridScheduler grids = new GridScheduler();
        private final KernelContext context = new KernelContext();
        private final IntArray cursor = new IntArray(2);
        private final boolean hasCuBlas;
        private final FloatArray x;
        private final HalfFloatArray normalised;
        private final FloatArray logits;
        private final TornadoExecutionPlan plan;

        Decoder(Model model, boolean hasCuBlas) {
            this.hasCuBlas = hasCuBlas;
            Shape shape = model.shape;
            int width = shape.width;
            x = new FloatArray(width);
            normalised = new HalfFloatArray(width);
            logits = new FloatArray(shape.vocabulary);
            var qkv = new FloatArray(3 * width);
            var query = new FloatArray(width);
            var attended = new HalfFloatArray(width);
            var gateAndUp = new FloatArray(2 * shape.hidden);
            var gated = new HalfFloatArray(shape.hidden);

            graph.transferToDevice(DataTransferMode.EVERY_EXECUTION, cursor)
                    .transferToDevice(DataTransferMode.FIRST_EXECUTION, model.embedding, x, normalised, logits, qkv,
                            query, attended, gateAndUp, gated)
                    .task("embed", Transformer::embed, cursor, model.embedding, x);
            for (int i = 0; i < shape.layers; i++) {
                Layer layer = model.layers.get(i);
                var keys = new FloatArray(shape.context * width);
                var values = new FloatArray(shape.context * width);
                addNorm("attentionNorm" + i, layer.attentionNorm);
                addProduct("queryKeyValue" + i, layer.queryKeyValue, normalised, qkv, 0);
                graph.transferToDevice(DataTransferMode.FIRST_EXECUTION, keys, values)
                        .task("rotate" + i, Transformer::rotate, cursor, qkv, query, keys, values, width)
                        .task(withGrid("attend" + i, width / HEAD, GROUP), Transformer::attend, context, cursor, query,
                                keys, values, attended, width);
                addProduct("output" + i, layer.output, attended, x, 1);
                addNorm("feedNorm" + i, layer.feedNorm);
                addProduct("gateAndUp" + i, layer.gateAndUp, normalised, gateAndUp, 0);
                graph.task("gate" + i, Transformer::gate, gateAndUp, gated, shape.hidden);
                addProduct("down" + i, layer.down, gated, x, 1);
            }
            addNorm("finalNorm", model.finalNorm);
            addProduct("classify", model.classifier, normalised, logits, 0);
            graph.transferToHost(DataTransferMode.EVERY_EXECUTION, logits);
            plan = new TornadoExecutionPlan(graph.snapshot());
            plan.withGridScheduler(grids);
        }

        private String withGrid(String task, int groups, int threads) {
            var grid = new WorkerGrid1D(groups * threads);
            grid.setLocalWork(threads, 1, 1);
            grids.addWorkerGrid("token." + task, grid);
            return task;
        }

        private void addNorm(String task, HalfFloatArray gain) {
            graph.transferToDevice(DataTransferMode.FIRST_EXECUTION, gain)
                    .task(withGrid(task, 1, GROUP), Transformer::normalise, context, x, gain, normalised, x.getSize());
        }

        private void addProduct(String task, HalfFloatArray matrix, HalfFloatArray in, FloatArray out, float kept) {
            int rows = out.getSize();
            int columns = in.getSize();
            graph.transferToDevice(DataTransferMode.FIRST_EXECUTION, matrix);
            if (hasCuBlas) {
                // cuBLAS reads by columns, so it sees the transpose.
                graph.libraryTask(task, CuBlas::cublasGemmExFP16FP32, CuBlasOperation.CUBLAS_OP_T.operation(),
                        CuBlasOperation.CUBLAS_OP_N.operation(), rows, 1, columns, 1f, matrix, columns, in, columns,
                        kept, out, rows);
            } else {
                graph.task(withGrid(task, rows, ROW_GROUP), Transformer::multiply, context, matrix, in, out, columns,
                        kept);
            }
        }

        float[] logitsAfter(int token, int position) {
            cursor.set(0, token);
            cursor.set(1, position);
            plan.execute();
            return logits.toHeapArray();
        }

        @Override
        public void close() throws TornadoExecutionPlanException {
            plan.close();
        }
    }

    /** The same model on the JVM, in doubles, sharing no code with the kernels. */
    static final class Reference {
        private final Model model;
        /** The rotated query, the rotated key and the value, by layer and position. */
        private final double[][][] past;

        Reference(Model model) {
            this.model = model;
            past = new double[model.shape.layers][model.shape.context][];
        }

        double[] logitsAfter(int token, int position) {
            int width = model.shape.width;
            int hidden = model.shape.hidden;
            double[] x = new double[width];
            Arrays.setAll(x, i -> model.embedding.get(token * width + i).getFloat32());
            for (int index = 0; index < past.length; index++) {
                Layer layer = model.layers.get(index);
                past[index][position] = rotated(product(layer.queryKeyValue, norm(x, layer.attentionNorm)), position);
                add(x, product(layer.output, attention(past[index], position)));
                double[] both = product(layer.gateAndUp, norm(x, layer.feedNorm));
                double[] gated = new double[hidden];
                Arrays.setAll(gated, i -> both[i] / (1 + Math.exp(-both[i])) * both[hidden + i]);
                add(x, product(layer.down, gated));
            }
            return product(model.classifier, norm(x, model.finalNorm));
        }

        private double[] rotated(double[] qkv, int position) {
            for (int i = 0; i < 2 * model.shape.width; i += 2) {
                double angle = position / Math.pow(ROTARY_BASE, i % HEAD / (double) HEAD);
                double first = qkv[i];
                qkv[i] = first * Math.cos(angle) - qkv[i + 1] * Math.sin(angle);
                qkv[i + 1] = first * Math.sin(angle) + qkv[i + 1] * Math.cos(angle);
            }
            return qkv;
        }

        private double[] attention(double[][] qkv, int last) {
            int width = model.shape.width;
            double[] out = new double[width];
            for (int head = 0; head < width; head += HEAD) {
                double total = 0;
                for (int position = 0; position <= last; position++) {
                    double score = 0;
                    for (int i = head; i < head + HEAD; i++) {
                        score += qkv[last][i] * qkv[position][width + i];
                    }
                    double weight = Math.exp(score / Math.sqrt(HEAD));
                    total += weight;
                    for (int i = head; i < head + HEAD; i++) {
                        out[i] += weight * qkv[position][2 * width + i];
                    }
                }
                for (int i = head; i < head + HEAD; i++) {
                    out[i] /= total;
                }
            }
            return out;
        }

        private static double[] norm(double[] x, HalfFloatArray gain) {
            double size = Math.sqrt(Arrays.stream(x).map(v -> v * v).sum() / x.length + EPSILON);
            return IntStream.range(0, x.length).mapToDouble(i -> x[i] / size * (1 + gain.get(i).getFloat32())).toArray();
        }

        private static double[] product(HalfFloatArray matrix, double[] in) {
            return IntStream.range(0, matrix.getSize() / in.length).parallel().mapToDouble(row -> {
                double sum = 0;
                for (int i = 0; i < in.length; i++) {
                    sum += matrix.get(row * in.length + i).getFloat32() * in[i];
                }
                return sum;
            }).toArray();
        }

        private static void add(double[] x, double[] change) {
            Arrays.setAll(x, i -> x[i] + change[i]);
        }
    }

    static int likeliest(float[] logits) {
        int best = 0;
        for (int i = 1; i < logits.length; i++) {
            if (logits[i] > logits[best]) {
                best = i;
            }
        }
        return best;
    }

    /** Fills the context, starting from token 0. */
    static int[] generate(Decoder decoder, int context) {
        int[] tokens = new int[context + 1];
        for (int position = 0; position < context; position++) {
            tokens[position + 1] = likeliest(decoder.logitsAfter(tokens[position], position));
        }
        return tokens;
    }

    static double largestError(Decoder decoder, Reference reference, int[] tokens) {
        double largest = 0;
        for (int position = 0; position < CHECKED_TOKENS; position++) {
            float[] actual = decoder.logitsAfter(tokens[position], position);
            double[] expected = reference.logitsAfter(tokens[position], position);
            for (int i = 0; i < actual.length; i++) {
                largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
            }
        }
        return largest;
    }

    public static void main(String[] args) throws IOException, TornadoExecutionPlanException {
        List<String> options = List.of(args);
        if (!List.of("tiny", "cuda-graph").containsAll(options)) {
            System.err.println("usage: Transformer [tiny] [cuda-graph]");
            System.exit(2);
        }
        Shape shape = options.contains("tiny") ? Shape.TINY : Shape.FULL;
        TornadoDevice device = TornadoRuntimeProvider.getTornadoRuntime().getDefaultDevice();
        boolean hasCuBlas = device.getTornadoVMBackend() == TornadoVMBackendType.CUDA;
        System.out.printf("%,d weights on %s, multiplied by %s%n", shape.parameters(),
                device.getPhysicalDevice().getDeviceName(), hasCuBlas ? "cuBLAS" : "a kernel");

        Model model = WeightFile.generate(shape, Arena.ofAuto());
        try (var decoder = new Decoder(model, hasCuBlas)) {
            if (options.contains("cuda-graph")) {
                decoder.plan.withCUDAGraph();
            }
            // The first pass compiles the kernels, uploads the weights and warms the JVM up.
            generate(decoder, shape.context);
            long start = System.nanoTime();
            int[] tokens = generate(decoder, shape.context);
            System.out.printf("%.0f tokens a second: %s ...%n", shape.context * 1e9 / (System.nanoTime() - start),
                    Arrays.toString(Arrays.copyOfRange(tokens, 1, 9)));

            double error = largestError(decoder, new Reference(model), tokens);
            if (!(error <= TOLERANCE)) {
                throw new IllegalStateException("A logit is " + error + " away from the JVM's");
            }
            System.out.printf("The logits of the first %d tokens agree with the JVM's, within %.4f%n", CHECKED_TOKENS,
                    error);
        }
    }
}
