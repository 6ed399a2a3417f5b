import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.annotations.Reduce;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.Task2;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.Task3;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;

/** Kernels for a script. It cannot make a method reference, so each is offered in a field. */
public final class Kernels {
    public static final Task3<IntArray, Integer, IntArray> DIVIDE = Kernels::divide;
    public static final Task2<IntArray, IntArray> SUM = Kernels::sum;

    private Kernels() {}

    static void divide(IntArray in, int divisor, IntArray out) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            out.set(i, in.get(i) / divisor);
        }
    }

    static void sum(IntArray in, @Reduce IntArray total) {
        total.set(0, 0);
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            total.set(0, total.get(0) + in.get(i));
        }
    }
}
