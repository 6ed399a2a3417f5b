package compiler;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.SplittableRandom;
import support.Check;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoBackend;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.TornadoRuntime;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.common.TornadoFunctions.Task5;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.enums.TornadoDeviceType;
import uk.ac.manchester.tornado.api.exceptions.TornadoBailoutRuntimeException;
import uk.ac.manchester.tornado.api.runtime.TornadoRuntimeProvider;

/** Runs a kernel on the JVM and on each device, and compares bit for bit. */
final class Oracle {
    /** The simulator's devices, with their search for races. */
    static final int WATCHED_GPU = 2;
    static final int WATCHED_CPU = 3;

    static {
        System.setProperty("tornado.simulator.priority", "1");
        System.setProperty("gyre.verify", "true");
    }

    private static final TornadoRuntime RUNTIME = TornadoRuntimeProvider.getTornadoRuntime();

    /** Takes an input, an output, a table of ints and two sizes. */
    interface Kernel extends Task5<float[], float[], int[], Integer, Integer> {}

    interface DeviceAction {
        void run(TornadoDevice device) throws Throwable;
    }

    private Oracle() {}

    static float[] random(int length) {
        SplittableRandom random = new SplittableRandom(length);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat() - 0.3f;
        }
        return values;
    }

    static void onEachDevice(DeviceAction action) throws Throwable {
        onEachDevice(WATCHED_GPU, action);
    }

    static void onEachDevice(int simulated, DeviceAction action) throws Throwable {
        for (int index = 0; index < RUNTIME.getNumBackends(); index++) {
            TornadoBackend backend = RUNTIME.getBackend(index);
            TornadoDevice device = backend.getDevice(index == 0 ? simulated : 0);
            try {
                action.run(device);
            } catch (Throwable failure) {
                if (!isRefusalOfDoubles(device, failure)) {
                    throw new AssertionError("on " + device.getDeviceName(), failure);
                }
                System.out.println("skipped a kernel with doubles, which " + device.getDeviceName() + " refuses");
            }
        }
    }

    private static boolean isRefusalOfDoubles(TornadoDevice device, Throwable failure) {
        return !device.getDeviceContext().isFP64Supported() && failure instanceof TornadoBailoutRuntimeException
                && failure.getMessage().contains("has no `double` arithmetic");
    }

    static TornadoDevice watchedGpu() {
        return RUNTIME.getBackend(0).getDevice(WATCHED_GPU);
    }

    static boolean isSimulated(TornadoDevice device) {
        return device.getBackendIndex() == 0;
    }

    /** Executes the plan, closes it, and returns its kernels' source and its warnings. */
    static String execute(TornadoExecutionPlan plan, TornadoDevice device) throws Exception {
        PrintStream out = System.out;
        PrintStream err = System.err;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true));
        System.setErr(System.out);
        try (plan) {
            plan.withDevice(device).withPrintKernel().execute();
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        return bytes.toString();
    }

    static String run(Kernel kernel, TornadoDevice device, float[] in, float[] out, int[] table, int m, int n)
            throws Exception {
        TaskGraph graph = new TaskGraph("g").transferToDevice(DataTransferMode.EVERY_EXECUTION, in, out, table)
                .task("t", kernel, in, out, table, m, n).transferToHost(DataTransferMode.EVERY_EXECUTION, out, table);
        return execute(new TornadoExecutionPlan(graph.snapshot()), device);
    }

    /** Returns what the simulated GPU printed. */
    static String compare(Kernel kernel, int inputs, int outputs, int[] table, int m, int n) throws Throwable {
        return compare(WATCHED_GPU, kernel, inputs, outputs, table, m, n);
    }

    static String compare(int simulated, Kernel kernel, int inputs, int outputs, int[] table, int m, int n)
            throws Throwable {
        float[] in = random(inputs);
        float[] expected = random(outputs);
        int[] expectedTable = table.clone();
        kernel.apply(in, expected, expectedTable, m, n);
        StringBuilder printed = new StringBuilder();
        onEachDevice(simulated, device -> {
            float[] out = random(outputs);
            int[] ownTable = table.clone();
            String text = run(kernel, device, in, out, ownTable, m, n);
            Check.assertEquals(-1, Arrays.mismatch(expected, out));
            Check.assertEquals(-1, Arrays.mismatch(expectedTable, ownTable));
            printed.append(isSimulated(device) ? text : "");
        });
        return printed.toString();
    }

    /** The message with which the kernel is refused. */
    static String refusal(Kernel kernel) {
        TornadoDevice device = RUNTIME.getBackend(0).getDevice(0);
        return Check.assertThrows(TornadoBailoutRuntimeException.class,
                () -> run(kernel, device, new float[8], new float[8], new int[8], 8, 8)).getMessage();
    }

    static boolean hasRealGpu() {
        return RUNTIME.getNumBackends() > 1 && RUNTIME.getBackend(1).getDevice(0).getDeviceType() == TornadoDeviceType.GPU;
    }
}
