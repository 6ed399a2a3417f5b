package uk.ac.manchester.tornado.cublas.enums;

/** The numbers of {@code cublasMath_t}. */
public enum CuBlasMathMode {
    CUBLAS_DEFAULT_MATH(0),
    CUBLAS_PEDANTIC_MATH(1),
    CUBLAS_TF32_TENSOR_OP_MATH(3);

    private final int value;

    CuBlasMathMode(int value) {
        this.value = value;
    }

    public int value() {
        return value;
    }
}
