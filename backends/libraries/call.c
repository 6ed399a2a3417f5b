/* The functions that a library task can name, and the shapes that their arguments describe. */
#include "backends/libraries/arguments.h"
#include "backends/libraries/engine.h"

#include <stdlib.h>

#define VOLUME(...) volume((const int[]){__VA_ARGS__}, (int)COUNT_OF(((const int[]){__VA_ARGS__})))

enum { OPERATION_NONE = 0, LAST_OPERATION = 2 };
enum { ROLE_A, ROLE_B, ROLE_BIAS };

struct LibraryFunction {
    const char *library, *name;
    const Engine *engine;
    void (*describe)(Arguments *in, const LibraryFunction *function);
    DataType input, output;
    Activation activation;
    TransformKind transform;
    bool is_batched, has_bias, is_inverse, is_2d;
};

static const ArrayType floats = {"FloatArray", 4}, doubles = {"DoubleArray", 8},
                       halves = {"HalfFloatArray", 2}, brain_floats = {"BFloat16Array", 2},
                       bytes = {"ByteArray", 1}, ints = {"IntArray", 4};

static const ArrayType *array_of(DataType type) {
    return type == DATA_F32    ? &floats
           : type == DATA_F16  ? &halves
           : type == DATA_BF16 ? &brain_floats
                               : &bytes;
}

static void use_output(Arguments *in, const ArrayType *type, int64_t count) {
    use_elements(in, OPERAND_OUTPUT, type, count);
    write_elements(in, count);
}

/* ---- Dense products ---- */

static int read_operation(Arguments *in, const char *name) {
    int operation = read_int(in, name, 0);
    require(in, operation <= LAST_OPERATION, "%s is %d, which is no CuBlasOperation", name,
            operation);
    return operation;
}

/* `rows` and `columns` are those after the operation. */
static Matrix matrix_of(int operation, int rows, int columns) {
    return operation == OPERATION_NONE ? (Matrix){operation, rows, columns, MAX(rows, 1), 0}
                                       : (Matrix){operation, columns, rows, MAX(columns, 1), 0};
}

static void read_layout(Arguments *in, Matrix *matrix, const char *leading, const char *stride) {
    matrix->leading = read_int(in, leading, matrix->leading);
    matrix->stride = stride ? read_stride(in, stride) : 0;
}

static int64_t extent_of(const Matrix *matrix, int batch) {
    if (matrix->rows == 0 || matrix->columns == 0 || batch == 0)
        return 0;
    return matrix->rows + VOLUME(matrix->columns - 1, abs(matrix->leading)) +
           VOLUME(batch - 1, (int)MIN(matrix->stride, INT32_MAX));
}

/* The matrices of a batch may be interleaved, as the heads of an attention are. */
static bool batch_overlaps(const Matrix *matrix, int batch) {
    for (int64_t i = 1; i < batch && i * matrix->stride < extent_of(matrix, 1); i++) {
        int64_t row = i * matrix->stride % matrix->leading;
        int64_t column = i * matrix->stride / matrix->leading;
        if (row < matrix->rows ||
            (matrix->leading - row < matrix->rows && column + 1 < matrix->columns))
            return true;
    }
    return false;
}

static void use_product(Arguments *in, const LibraryFunction *function) {
    Product *product = &in->call->product;
    const Matrix *c = &product->c;
    product->input = function->input;
    product->output = function->output;
    product->activation = function->activation;
    use_elements(in, ROLE_A, array_of(product->input), extent_of(&product->a, product->batch));
    use_elements(in, ROLE_B, array_of(product->input), extent_of(&product->b, product->batch));
    use_elements(in, OPERAND_OUTPUT, array_of(product->output), extent_of(c, product->batch));
    if (function->has_bias)
        use_elements(in, ROLE_BIAS, &halves, c->rows);
    require(in, in->is_wrong || !batch_overlaps(c, product->batch),
            "the batch's results overlap in c, for %s", text_string(&in->sizes));
    /* BLAS may leave the result alone when there is nothing to sum. */
    if (product->depth > 0)
        write_elements(in, VOLUME(c->rows, c->columns, product->batch));
    in->call->reads_output = product->beta != 0;
}

static Matrix read_vector(Arguments *in, int role, const char *name, const char *step, int length) {
    read_array(in, role, name, &floats);
    int increment = read_int(in, step, -INT32_MAX);
    require(in, increment != 0, "%s must not be 0", step);
    return (Matrix){.rows = 1, .columns = length, .leading = increment};
}

static void matrix_by_vector(Arguments *in, const LibraryFunction *function) {
    Product *product = &in->call->product;
    int operation = read_operation(in, "operation");
    int m = read_int(in, "m", 0), n = read_int(in, "n", 0);
    product->a = (Matrix){operation, m, n, MAX(m, 1), 0};
    product->depth = operation == OPERATION_NONE ? n : m;
    product->batch = 1;
    product->alpha = read_float(in, "alpha");
    read_array(in, ROLE_A, "a", &floats);
    read_layout(in, &product->a, "lda", NULL);
    product->b = read_vector(in, ROLE_B, "x", "incx", product->depth);
    product->beta = read_float(in, "beta");
    product->c = read_vector(in, OPERAND_OUTPUT, "y", "incy", operation == OPERATION_NONE ? m : n);
    use_product(in, function);
}

static void column_major(Arguments *in, const LibraryFunction *function) {
    Product *product = &in->call->product;
    bool is_batched = function->is_batched;
    int transa = read_operation(in, "transa"), transb = read_operation(in, "transb");
    int m = read_int(in, "m", 0), n = read_int(in, "n", 0), k = read_int(in, "k", 0);
    *product = (Product){matrix_of(transa, m, k), matrix_of(transb, k, n),
                         matrix_of(OPERATION_NONE, m, n), .depth = k};
    product->alpha = read_float(in, "alpha");
    read_array(in, ROLE_A, "a", array_of(function->input));
    read_layout(in, &product->a, "lda", is_batched ? "strideA" : NULL);
    read_array(in, ROLE_B, "b", array_of(function->input));
    read_layout(in, &product->b, "ldb", is_batched ? "strideB" : NULL);
    product->beta = read_float(in, "beta");
    read_array(in, OPERAND_OUTPUT, "c", array_of(function->output));
    read_layout(in, &product->c, "ldc", is_batched ? "strideC" : NULL);
    product->batch = is_batched ? read_int(in, "batchCount", 0) : 1;
    if (function->has_bias)
        read_array(in, ROLE_BIAS, "bias", &halves);
    use_product(in, function);
}

static Matrix packed(int rows, int columns) {
    return (Matrix){OPERATION_NONE, rows, columns, MAX(rows, 1), (int64_t)rows * columns};
}

/* A row-major matrix is its own transpose in column-major order, so the factors change places. */
static void row_major(Arguments *in, const LibraryFunction *function) {
    Product *product = &in->call->product;
    int m = read_int(in, "m", 0), n = read_int(in, "n", 0), k = read_int(in, "k", 1);
    *product = (Product){packed(n, k), packed(k, m), packed(n, m), .depth = k};
    product->alpha = function->has_bias ? 1 : read_float(in, "alpha");
    read_array(in, ROLE_B, "a", array_of(function->input));
    read_array(in, ROLE_A, "b", array_of(function->input));
    if (function->has_bias)
        read_array(in, ROLE_BIAS, "bias", &halves);
    else
        product->beta = read_float(in, "beta");
    read_array(in, OPERAND_OUTPUT, "c", array_of(function->output));
    product->batch = function->is_batched ? read_int(in, "batchCount", 1) : 1;
    use_product(in, function);
}

/* ---- The others ---- */

static void read_input_and_output(Arguments *in, const ArrayType *type) {
    read_array(in, 0, "input", type);
    read_array(in, OPERAND_OUTPUT, "output", type);
}

static void fourier(Arguments *in, const LibraryFunction *function) {
    TransformKind kind = function->transform;
    const ArrayType *type = kind == FFT_DOUBLE_COMPLEX ? &doubles : &floats;
    read_input_and_output(in, type);
    int n = read_int(in, function->is_2d ? "nx" : "n", 1);
    int count = read_int(in, function->is_2d ? "ny" : "batch", 1);
    in->call->transform = (Transform){
        kind, function->is_inverse, 1 + function->is_2d, {n, count}, function->is_2d ? 1 : count};
    bool is_real = kind == FFT_FROM_REAL || kind == FFT_TO_REAL;
    int64_t spectrum = VOLUME(2, is_real ? n / 2 + 1 : n, count);
    use_elements(in, 0, type, kind == FFT_FROM_REAL ? VOLUME(n, count) : spectrum);
    use_output(in, type, kind == FFT_TO_REAL ? VOLUME(n, count) : spectrum);
    in->call->operands[0].is_destroyed = kind == FFT_TO_REAL;
}

static void sparse_product(Arguments *in, const LibraryFunction *function) {
    SparseProduct *sparse = &in->call->sparse;
    bool is_2d = function->is_2d;
    sparse->is_by_vector = !is_2d;
    sparse->rows = read_int(in, "rows", 0);
    sparse->columns = read_int(in, is_2d ? "k" : "cols", 1);
    sparse->width = is_2d ? read_int(in, "n", 0) : 1;
    sparse->entries = read_int(in, "nnz", 0);
    read_array(in, 0, "csrRowOffsets", &ints);
    read_array(in, 1, "csrColInd", &ints);
    read_array(in, 2, "csrValues", &floats);
    read_array(in, 3, is_2d ? "b" : "x", &floats);
    read_array(in, OPERAND_OUTPUT, is_2d ? "c" : "y", &floats);
    use_elements(in, 0, &ints, (int64_t)sparse->rows + 1);
    use_elements(in, 1, &ints, sparse->entries);
    use_elements(in, 2, &floats, sparse->entries);
    use_elements(in, 3, &floats, VOLUME(sparse->columns, sparse->width));
    use_output(in, &floats, VOLUME(sparse->rows, sparse->width));
    in->call->operands[0].is_index = in->call->operands[1].is_index = true;
}

static void use_layer(Arguments *in) {
    use_elements(in, 0, &floats, volume(in->call->layer.input, 4));
    use_output(in, &floats, volume(in->call->layer.output, 4));
}

static void elementwise(Arguments *in, const LibraryFunction *function) {
    read_input_and_output(in, &floats);
    int size = read_int(in, "size", 0);
    in->call->layer = (Layer){LAYER_ACTIVATION, function->activation, .input = {1, 1, 1, size},
                              .output = {1, 1, 1, size}};
    use_layer(in);
}

static void softmax(Arguments *in, const LibraryFunction *function) {
    (void)function;
    read_input_and_output(in, &floats);
    int rows = read_int(in, "rows", 0), columns = read_int(in, "cols", 0);
    in->call->layer =
        (Layer){LAYER_SOFTMAX, .input = {rows, columns, 1, 1}, .output = {rows, columns, 1, 1}};
    use_layer(in);
}

static void read_images(Arguments *in, Layer *layer) {
    static const char *const names[] = {"n", "c", "h", "w"};
    for (int axis = 0; axis < 4; axis++)
        layer->input[axis] = layer->output[axis] = read_int(in, names[axis], 1);
}

static void slide_window(Arguments *in, Layer *layer) {
    for (int axis = 2; axis < 4; axis++) {
        int64_t room = layer->input[axis] + 2 * (int64_t)layer->pad - layer->filter[axis];
        require(in, room >= 0, "the window is larger than the image, for %s",
                text_string(&in->sizes));
        layer->output[axis] = (int)MIN(MAX(room, 0) / layer->stride + 1, INT32_MAX);
    }
    use_layer(in);
}

static void pooling(Arguments *in, const LibraryFunction *function) {
    (void)function;
    Layer *layer = &in->call->layer;
    layer->kind = LAYER_POOLING;
    read_input_and_output(in, &floats);
    read_images(in, layer);
    layer->filter[2] = layer->filter[3] = read_int(in, "window", 1);
    layer->stride = read_int(in, "stride", 1);
    slide_window(in, layer);
}

static void convolution(Arguments *in, const LibraryFunction *function) {
    (void)function;
    Layer *layer = &in->call->layer;
    layer->kind = LAYER_CONVOLUTION;
    read_array(in, 0, "input", &floats);
    read_array(in, 1, "filter", &floats);
    read_array(in, OPERAND_OUTPUT, "output", &floats);
    read_images(in, layer);
    layer->filter[0] = layer->output[1] = read_int(in, "k", 1);
    layer->filter[1] = layer->input[1];
    layer->filter[2] = read_int(in, "r", 1);
    layer->filter[3] = read_int(in, "s", 1);
    layer->pad = read_int(in, "pad", 0);
    layer->stride = read_int(in, "stride", 1);
    use_elements(in, 1, &floats, volume(layer->filter, 4));
    slide_window(in, layer);
}

static void attention(Arguments *in, const LibraryFunction *function) {
    (void)function;
    Attention *shape = &in->call->attention;
    read_array(in, 0, "q", &halves);
    read_array(in, 1, "k", &halves);
    read_array(in, 2, "v", &halves);
    read_array(in, OPERAND_OUTPUT, "o", &halves);
    shape->batch = read_int(in, "b", 1);
    shape->heads = read_int(in, "h", 1);
    shape->queries = read_int(in, "sQ", 1);
    shape->keys = read_int(in, "sKv", 1);
    shape->depth = read_int(in, "d", 1);
    shape->scale = read_float(in, "scale");
    shape->is_causal = read_flag(in, "causal");
    require(in, shape->depth % 8 == 0, "d is %d, and must be a multiple of 8", shape->depth);
    for (int role = 0; role < 3; role++)
        use_elements(
            in, role, &halves,
            VOLUME(shape->batch, shape->heads, role ? shape->keys : shape->queries, shape->depth));
    use_output(in, &halves, VOLUME(shape->batch, shape->heads, shape->queries, shape->depth));
}

/* clang-format off */
#define BLAS(name)     "nvidia/cublas",   "cublas" name,   &cublas_engine
#define LT(name)       "nvidia/cublaslt", "ltMatmul" name, &cublaslt_engine, column_major
#define CUTLASS(name)  "nvidia/cutlass",  "cutlass" name,  &cublaslt_engine, row_major
#define FFT(name)      "nvidia/cufft",    "cufft" name,    &cufft_engine,    fourier
#define DNN(name)      "nvidia/cudnn",    "cudnn" name,    &cudnn_engine
#define SPARSE(name)   "nvidia/cusparse", "cusparse" name, &cusparse_engine, sparse_product
#define FROM(from, to) .input = DATA_##from, .output = DATA_##to
#define BIAS_THEN(how) FROM(F16, F16), .has_bias = true, .activation = ACTIVATION_##how

static const LibraryFunction functions[] = {
    {"nvidia/cublas", "cublasSgemv", &cublas_vector_engine, matrix_by_vector, FROM(F32, F32)},
    {BLAS("Sgemm"),               column_major, FROM(F32, F32)},
    {BLAS("SgemmStridedBatched"), column_major, FROM(F32, F32), .is_batched = true},
    {BLAS("GemmExFP16"),          column_major, FROM(F16, F16)},
    {BLAS("GemmExFP16FP32"),      column_major, FROM(F16, F32)},
    {BLAS("GemmExBF16"),          column_major, FROM(BF16, BF16)},
    {LT("FP32"),                  FROM(F32, F32)},
    {LT("FP16"),                  FROM(F16, F16)},
    {LT("FP8"),                   FROM(E4M3, F16)},
    {LT("BiasFP16"),              BIAS_THEN(NONE)},
    {LT("GeluBiasFP16"),          BIAS_THEN(GELU_BY_TANH)},
    {CUTLASS("Sgemm"),             FROM(F32, F32)},
    {CUTLASS("Hgemm"),             FROM(F16, F16)},
    {CUTLASS("Bgemm"),             FROM(BF16, BF16)},
    {CUTLASS("HgemmBatched"),      FROM(F16, F16), .is_batched = true},
    {CUTLASS("GemmBiasRelu"),      BIAS_THEN(RELU)},
    {CUTLASS("GemmBiasGelu"),      BIAS_THEN(GELU)},
    {CUTLASS("GemmBiasSilu"),      BIAS_THEN(SILU)},
    {CUTLASS("GemmBiasSigmoid"),   BIAS_THEN(SIGMOID)},
    {CUTLASS("GemmBiasTanh"),      BIAS_THEN(TANH)},
    {CUTLASS("GemmBiasHardSwish"), BIAS_THEN(HARD_SWISH)},
    {FFT("ForwardC2C"),   .transform = FFT_COMPLEX},
    {FFT("InverseC2C"),   .transform = FFT_COMPLEX, .is_inverse = true},
    {FFT("Forward2dC2C"), .transform = FFT_COMPLEX, .is_2d = true},
    {FFT("Inverse2dC2C"), .transform = FFT_COMPLEX, .is_2d = true, .is_inverse = true},
    {FFT("ForwardZ2Z"),   .transform = FFT_DOUBLE_COMPLEX},
    {FFT("InverseZ2Z"),   .transform = FFT_DOUBLE_COMPLEX, .is_inverse = true},
    {FFT("ForwardR2C"),   .transform = FFT_FROM_REAL},
    {FFT("InverseC2R"),   .transform = FFT_TO_REAL},
    {DNN("Relu"),      elementwise, .activation = ACTIVATION_RELU},
    {DNN("Sigmoid"),   elementwise, .activation = ACTIVATION_SIGMOID},
    {DNN("Tanh"),      elementwise, .activation = ACTIVATION_TANH},
    {DNN("Softmax"),   .describe = softmax},
    {DNN("MaxPool2d"), .describe = pooling},
    {DNN("Conv2d"),    .describe = convolution},
    {"nvidia/cudnn", "sdpaForward", &attention_engine, .describe = attention},
    {SPARSE("SpMV"), .is_2d = false},
    {SPARSE("SpMM"), .is_2d = true},
};
/* clang-format on */

const LibraryFunction *library_function(const char *library, const char *name) {
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (equals(functions[i].library, library) && equals(functions[i].name, name))
            return &functions[i];
    return NULL;
}

bool library_describe(const LibraryFunction *function, const LibraryArg *args, int count,
                      LibraryTuning tuning, LibraryCall *call, Diags *diags) {
    memset(call, 0, sizeof *call);
    call->name = function->name;
    call->engine = function->engine;
    call->tuning = tuning;
    Arguments in = {.args = args,
                    .count = count,
                    .call = call,
                    .key = {.arena = diags->arena},
                    .sizes = {.arena = diags->arena},
                    .diags = diags};
    text_printf(&in.key, "%s %d %lld", call->name, tuning.math_mode,
                (long long)tuning.workspace_bytes);
    function->describe(&in, function);
    require(&in, in.next == count, "it takes %d arguments, not %d", in.next, count);
    require(&in, tuning.workspace_bytes >= 0, "the workspace cannot have %lld bytes",
            (long long)tuning.workspace_bytes);
    call->key = text_string(&in.key);
    return !in.is_wrong;
}
