package plans;

import static plans.Libraries.call;
import static plans.Libraries.floats;
import static plans.Libraries.halves;
import static plans.Plans.plan;
import static support.Check.assertContains;
import static support.Check.assertEquals;
import static support.Check.assertThrows;
import static uk.ac.manchester.tornado.api.enums.DataTransferMode.EVERY_EXECUTION;

import java.util.Arrays;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;
import uk.ac.manchester.tornado.api.exceptions.TornadoRuntimeException;
import uk.ac.manchester.tornado.api.exceptions.TornadoTaskRuntimeException;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.cublas.CuBlas;
import uk.ac.manchester.tornado.cublas.CuBlasLt;
import uk.ac.manchester.tornado.cublas.CuBlasOptions;
import uk.ac.manchester.tornado.cudnn.CuDnn;
import uk.ac.manchester.tornado.cufft.CuFft;
import uk.ac.manchester.tornado.cusparse.Cusparse;
import uk.ac.manchester.tornado.cutlass.Cutlass;

/** A wrong library call is named, with its cause, before any task runs. */
final class LibraryMisuseTest {
    private static final int MOST = Integer.MAX_VALUE;
    private static final FloatArray F = floats(24);
    private static final HalfFloatArray H = halves(32);

    static void assertRefused(String cause, LibraryTaskDescriptor call) throws Throwable {
        IntArray data = new IntArray(4);
        TaskGraph first = new TaskGraph("first").task("a", Plans::bump, data).transferToHost(EVERY_EXECUTION, data);
        assertContains(assertThrows(TornadoRuntimeException.class,
                plan(first, call(new TaskGraph("g"), "t", call))::execute).getMessage(),
                "Task g.t calls " + call.getFunctionName() + " of the library " + call.getLibraryName() + ": " + cause);
        assertEquals(0, data.get(0));
    }

    static void testAnotherBackEnd() throws Throwable {
        Plans.everywhere(() -> {
            if (!Libraries.isNvidia(Integer.getInteger("tornado.backend"))) {
                assertRefused("it needs the CUDA or PTX back end, but its device is ",
                        CuBlas.cublasSgemm(0, 0, 4, 6, 4, 1, F, 4, F, 4, 0, F, 4));
            }
        });
    }

    static void testMatricesThatDoNotFit() throws Throwable {
        assertRefused("a has 24 elements, and needs at least 25 for transa = 0, transb = 0, m = 4, n = 1, k = 4, lda = 7",
                CuBlas.cublasSgemm(0, 0, 4, 1, 4, 1, F, 7, F, 4, 0, F, 4));
        assertRefused("lda is 2, and must be at least 3", CuBlas.cublasSgemm(1, 0, 2, 2, 3, 1, F, 2, F, 3, 0, F, 2));
        assertRefused("transb is 3, which is no CuBlasOperation", CuBlas.cublasSgemm(0, 3, 1, 1, 1, 1, F, 1, F, 1, 0, F, 1));
        assertRefused("n is -1, and must be at least 0", CuBlas.cublasSgemv(0, 1, -1, 1, F, 1, F, 1, 0, F, 1));
        assertRefused("incy must not be 0", CuBlas.cublasSgemv(0, 2, 2, 1, F, 2, F, 1, 0, F, 0));
        assertRefused("y has 24 elements, and needs at least 25", CuBlas.cublasSgemv(1, 2, 3, 1, F, 2, F, 1, 0, F, -12));
        assertRefused("b has 24 elements",
                CuBlas.cublasSgemmStridedBatched(0, 0, 1, 1, 1, 1, F, 1, 1, F, 1, 1L << 32, 0, F, 1, 1, 2));
        assertRefused("the batch's results overlap in c",
                CuBlas.cublasSgemmStridedBatched(0, 0, 2, 2, 1, 1, F, 2, 0, F, 1, 0, 0, F, 5, 2, 3));
        assertRefused("bias has 3 elements, and needs at least 4",
                CuBlasLt.ltMatmulBiasFP16(0, 0, 4, 2, 2, 1, H, 4, H, 2, 0, H, 4, halves(3)));
        assertRefused("a has 32 elements, and needs at least 36", Cutlass.cutlassGemmBiasSilu(9, 4, 4, H, H, H, halves(36)));
        assertRefused("batchCount is 0", Cutlass.cutlassHgemmBatched(1, 4, 4, 1, H, H, 0, H, 0));
        assertContains(assertThrows(TornadoRuntimeException.class, () -> Cutlass.cutlassHgemm(1, 4, 6, 1, H, H, 0, H))
                .getMessage(), "cutlassHgemm needs n and k to be multiples of 4");
    }

    static void testOtherShapesThatDoNotFit() throws Throwable {
        assertRefused("input has 24 elements, and needs at least 26", CuFft.cufftForwardC2C(F, floats(26), 13, 1));
        assertRefused("output has 24 elements, and needs at least 26", CuFft.cufftForwardR2C(F, F, 24, 1));
        assertRefused("input has 24 elements", CuFft.cufftInverse2dC2C(F, F, MOST, MOST));
        assertRefused("csrRowOffsets has 3 elements, and needs at least 4",
                Cusparse.cusparseSpMV(3, 3, 3, new IntArray(3), new IntArray(3), F, F, F));
        assertRefused("b has 24 elements, and needs at least 27",
                Cusparse.cusparseSpMM(2, 3, 9, 3, new IntArray(3), new IntArray(3), F, F, F));
        assertRefused("input has 24 elements", CuDnn.cudnnMaxPool2d(F, F, 65536, 65536, 65536, 65536, 1, 1));
        assertRefused("the window is larger than the image", CuDnn.cudnnMaxPool2d(F, F, 1, 1, 4, 2, 3, 1));
        assertRefused("output has 24 elements, and needs at least 25", CuDnn.cudnnConv2d(F, F, F, 1, 1, 3, 3, 1, 1, 1, 1, 1));
        assertRefused("stride is 0", CuDnn.cudnnConv2d(F, F, F, 1, 1, 3, 3, 1, 1, 1, 1, 0));
        assertRefused("d is 4, and must be a multiple of 8", CuDnn.sdpaForward(H, H, H, H, 1, 1, 1, 1, 4, 1, false));
        assertRefused("k has 32 elements, and needs at least 40", CuDnn.sdpaForward(H, H, H, H, 1, 1, 1, 5, 8, 1, false));
    }

    static void testDescriptorsThatAreMalformed() throws Throwable {
        assertRefused("input must be of type FloatArray, but it is null", CuDnn.cudnnRelu(null, F, 1));
        Object[] arguments = {F, H, 1};
        assertRefused("output must be of type FloatArray, but it is HalfFloatArray",
                CuDnn.cudnnRelu(F, F, 1).withParameters(arguments));
        arguments[1] = F;
        assertRefused("size must be of type Integer, but it is missing",
                CuDnn.cudnnRelu(F, F, 1).withParameters(Arrays.copyOf(arguments, 2)));
        assertRefused("it takes 3 arguments, not 4", CuDnn.cudnnRelu(F, F, 1).withParameters(Arrays.copyOf(arguments, 4)));
        assertRefused("Gyre has no such function", CuDnn.cudnnRelu(F, F, 1).withLibrary(CuFft.LIBRARY_NAME));
        LibraryTaskDescriptor gemv = CuBlas.cublasSgemv(0, 1, 1, 1, F, 1, F, 1, 0, F, 1);
        assertRefused("its tuning is no CuBlasOptions", gemv.withTuning("fast"));
        assertRefused("the workspace cannot have -1 bytes", gemv.withTuning(new CuBlasOptions().withWorkspace(-1)));
        assertContains(assertThrows(TornadoTaskRuntimeException.class,
                () -> call(new TaskGraph("g"), "t", new LibraryTaskDescriptor())).getMessage(), "g.t names no library");
    }
}
