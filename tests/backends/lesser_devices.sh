# Devices that lack a feature, played by this machine's: GYRE_WITHOUT hides it.
source tests/backends/suite.bash
export GYRE_BACKENDS=opencl

GYRE_WITHOUT=maths java_main support.Runner compiler.SoftwareMaths
# Vectors go through doubles, and the simulated GPU's scalars through integers.
GYRE_WITHOUT=exact-division java_main support.Runner compiler.FloatEdgesTest

cat >"$scratch/Needs.java" <<'EOF'
import uk.ac.manchester.tornado.api.*;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.*;

public class Needs {
    static void doubles(KernelContext context, LongArray out) {
        out.set(context.globalIdx, (long) (out.get(context.globalIdx) * 0.5));
    }

    static void atomics(KernelContext context, LongArray out) {
        context.atomicAdd(out, context.globalIdx % 2, out.get(2));
    }

    public static void main(String[] args) {
        LongArray out = LongArray.fromElements(8, 8, 8, 8);
        TaskGraph graph = new TaskGraph("g").transferToDevice(DataTransferMode.FIRST_EXECUTION, out)
                .task("t", args[0].equals("doubles") ? Needs::doubles : Needs::atomics, new KernelContext(), out)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, out);
        new TornadoExecutionPlan(graph.snapshot()).withGridScheduler(new GridScheduler("g.t", new WorkerGrid1D(4))).execute();
        System.out.println("result " + out.get(0));
    }
}
EOF
run 0 tornado "$scratch/Needs.java" doubles
expect "result 4"
GYRE_WITHOUT=fp64 run 1 tornado "$scratch/Needs.java" doubles
expect "the device has no \`double\` arithmetic"
run 0 tornado "$scratch/Needs.java" atomics
expect "result 24"
GYRE_WITHOUT=int64-atomics run 1 tornado "$scratch/Needs.java" atomics
expect "the device has no 64-bit atomics"
