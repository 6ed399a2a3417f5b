package uk.ac.manchester.tornado.cublas.enums;

/** Whether a matrix is taken as it is, transposed, or transposed and conjugated. */
public enum CuBlasOperation {
    CUBLAS_OP_N(0),
    CUBLAS_OP_T(1),
    CUBLAS_OP_C(2);

    private final int value;

    CuBlasOperation(int value) {
        this.value = value;
    }

    public int operation() {
        return value;
    }
}
