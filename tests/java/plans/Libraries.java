package plans;

import static plans.Plans.RUNTIME;
import static plans.Plans.plan;
import static plans.Plans.with;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import support.Check;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.types.FP8;
import uk.ac.manchester.tornado.api.types.HalfFloat;
import uk.ac.manchester.tornado.api.types.arrays.BFloat16Array;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/** Helpers for the tests of library tasks. */
final class Libraries {
    private static final Random RANDOM = new Random(1);

    private Libraries() {}

    static boolean isNvidia(int backend) {
        TornadoVMBackendType type = RUNTIME.getBackendType(backend);
        return type == TornadoVMBackendType.CUDA || type == TornadoVMBackendType.PTX;
    }

    /** Runs on the CUDA and PTX back ends, if the library is installed. */
    @SuppressWarnings("restricted")
    static void onNvidia(String library, Check.Action test) throws Throwable {
        boolean hasRun = false;
        for (int backend = 0; backend < RUNTIME.getNumBackends(); backend++) {
            if (!isNvidia(backend)) {
                continue;
            }
            try {
                System.loadLibrary("tornado-" + library);
            } catch (UnsatisfiedLinkError missing) {
                Check.skip(missing.getMessage());
            }
            with("tornado.backend", "" + backend, test);
            hasRun = true;
        }
        if (!hasRun) {
            Check.skip("it needs an NVIDIA GPU; backends/libraries runs it on stand-ins");
        }
    }

    /** Fills it with quarters from -1 to 1, whose products and sums a float holds exactly. */
    static <T extends TornadoNativeArray> T filled(T array) {
        for (int i = 0; i < array.getSize(); i++) {
            float value = (RANDOM.nextInt(9) - 4) / 4f;
            switch (array) {
                case FloatArray floats -> floats.set(i, value);
                case DoubleArray doubles -> doubles.set(i, value);
                case HalfFloatArray halves -> halves.set(i, new HalfFloat(value));
                case BFloat16Array brain -> brain.setFloat(i, value);
                default -> ((ByteArray) array).set(i, FP8.e4m3FromFloat(value));
            }
        }
        return array;
    }

    static FloatArray floats(int length) {
        return filled(new FloatArray(length));
    }

    static HalfFloatArray halves(int length) {
        return filled(new HalfFloatArray(length));
    }

    static double[] values(TornadoNativeArray array) {
        double[] values = new double[array.getSize()];
        Arrays.setAll(values, i -> switch (array) {
            case FloatArray floats -> floats.get(i);
            case DoubleArray doubles -> doubles.get(i);
            case HalfFloatArray halves -> halves.get(i).getFloat32();
            case BFloat16Array brain -> brain.getFloat(i);
            default -> FP8.e4m3ToFloat(((ByteArray) array).get(i));
        });
        return values;
    }

    /** The tolerance is relative above 1, and absolute below. */
    static void assertNear(double[] expected, TornadoNativeArray array, double tolerance) {
        double[] actual = values(array);
        Check.assertEquals(expected.length, actual.length);
        for (int i = 0; i < expected.length; i++) {
            Check.assertTrue(Math.abs(expected[i] - actual[i]) <= tolerance * Math.max(1, Math.abs(expected[i])),
                    "[" + i + "]: expected " + expected[i] + " but got " + actual[i]);
        }
    }

    static TaskGraph call(TaskGraph graph, String id, LibraryTaskDescriptor call) {
        return graph.libraryTask(id, same -> same, call);
    }

    /** Makes the call directly, while a CUDA graph is recorded, and by replaying that graph. */
    static void assertGives(double[] expected, TornadoNativeArray output, double tolerance,
            LibraryTaskDescriptor call) throws Throwable {
        byte[] before = output.getSegment().toArray(ValueLayout.JAVA_BYTE);
        TaskGraph graph = new TaskGraph("g").transferToDevice(EVERY_EXECUTION, call.getParameters());
        try (TornadoExecutionPlan plan = plan(call(graph, "t", call).transferToHost(EVERY_EXECUTION, output))) {
            plan.withCUDAGraph();
            for (int run = 0; run < 3; run++) {
                output.getSegment().copyFrom(MemorySegment.ofArray(before));
                plan.execute();
                assertNear(expected, output, tolerance);
            }
        } catch (AssertionError wrong) {
            throw new AssertionError(call.getFunctionName() + Arrays.stream(call.getParameters())
                    .filter(each -> !(each instanceof TornadoNativeArray)).toList(), wrong);
        }
    }
}
