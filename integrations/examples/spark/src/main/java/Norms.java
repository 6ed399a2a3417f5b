import gyre.spark.BatchGraph;
import gyre.spark.OnDevice;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/** The length of each vector in an RDD. */
public class Norms implements BatchGraph<float[], Float> {
    private static final int CAPACITY = 4096;

    private final FloatArray x = new FloatArray(CAPACITY), y = new FloatArray(CAPACITY);
    private final FloatArray norms = new FloatArray(CAPACITY);
    private final IntArray count = new IntArray(1);

    static void measure(IntArray count, FloatArray x, FloatArray y, FloatArray norms) {
        for (@Parallel int i = 0; i < norms.getSize(); i++) {
            if (i < count.get(0)) {
                norms.set(i, (float) Math.sqrt(x.get(i) * x.get(i) + y.get(i) * y.get(i)));
            }
        }
    }

    @Override
    public int capacity() {
        return CAPACITY;
    }

    @Override
    public TornadoExecutionPlan createPlan() {
        return new TornadoExecutionPlan(new TaskGraph("norms")
                .transferToDevice(DataTransferMode.EVERY_EXECUTION, count, x, y)
                .task("measure", Norms::measure, count, x, y, norms)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, norms)
                .snapshot());
    }

    @Override
    public void put(int slot, float[] vector) {
        x.set(slot, vector[0]);
        y.set(slot, vector[1]);
    }

    @Override
    public void setRowCount(int rows) {
        count.set(0, rows);
    }

    @Override
    public void collect(int rows, Consumer<Float> results) {
        for (int i = 0; i < rows; i++) {
            results.accept(norms.get(i));
        }
    }

    public static void main(String[] args) {
        try (var spark = new JavaSparkContext(new SparkConf().setAppName("norms"))) {
            JavaRDD<float[]> vectors = spark.parallelize(IntStream.range(0, 800).boxed().toList(), 8)
                    .map(i -> new float[] {3 * i, 4 * i});
            JavaRDD<Float> norms = vectors.mapPartitions(new OnDevice<>(Norms::new));
            System.out.println("total " + norms.reduce(Float::sum));
        }
    }
}
