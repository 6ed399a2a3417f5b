/* Fused attention, as the graph of operations that cuDNN recognises and compiles into one kernel.
 */
#include "backends/libraries/cudnn.h"

#include <math.h>

/* clang-format off */
enum { /* cudnnBackendDescriptorType_t */
    POINTWISE = 0, ENGINE_CONFIG = 3, HEURISTICS = 4, EXECUTION_PLAN = 5, POINTWISE_OPERATION = 13,
    GRAPH = 15, VARIANT_PACK = 16, TENSOR = 17, MATMUL = 18, MATMUL_OPERATION = 19, REDUCTION = 21,
    REDUCTION_OPERATION = 22,
};
enum { /* cudnnBackendAttributeName_t */
    POINTWISE_MODE = 0, POINTWISE_PRECISION = 1, POINTWISE_AXIS = 9,
    HEURISTICS_MODE = 200, HEURISTICS_GRAPH = 201, HEURISTICS_RESULTS = 202,
    PLAN_HANDLE = 400, PLAN_CONFIG = 401, PLAN_WORKSPACE = 402,
    POINTWISE_HOW = 750, POINTWISE_X = 751, POINTWISE_B = 752, POINTWISE_Y = 753, POINTWISE_T = 758,
    GRAPH_HANDLE = 800, GRAPH_OPERATIONS = 801,
    TENSOR_ALIGNMENT = 900, TENSOR_TYPE = 901, TENSOR_SIZES = 902, TENSOR_STRIDES = 903,
    TENSOR_ID = 906, TENSOR_IS_VIRTUAL = 907, TENSOR_IS_BY_VALUE = 908,
    PACK_IDS = 1000, PACK_POINTERS = 1001, PACK_WORKSPACE = 1003,
    MATMUL_PRECISION = 1500, MATMUL_A = 1520, MATMUL_B = 1521, MATMUL_C = 1522, MATMUL_HOW = 1523,
    REDUCTION_OPERATOR = 1600, REDUCTION_PRECISION = 1601,
    REDUCTION_X = 1610, REDUCTION_Y = 1611, REDUCTION_HOW = 1612,
};
enum { /* cudnnBackendAttributeType_t */
    AS_HANDLE = 0, AS_DATA_TYPE = 1, AS_BOOLEAN = 2, AS_INT64 = 3, AS_POINTER = 6,
    AS_HEURISTICS_MODE = 8, AS_POINTWISE_MODE = 14, AS_DESCRIPTOR = 15, AS_REDUCTION_OPERATOR = 18,
};
enum { /* cudnnPointwiseMode_t */
    ADD = 0, MULTIPLY = 1, DIVIDE = 6, SUBTRACT = 9, EXP = 13, LOG = 15, AT_LEAST = 303,
    INDEX = 501, SELECT = 601,
};
/* clang-format on */
enum { REDUCE_ADD = 0, REDUCE_MAX = 3, HEURISTICS_MODE_A = 3 };

/* The ids of the tensors that a run supplies. Those inside the graph come after them. */
enum { ID_Q = 1, ID_K, ID_V, ID_O, ID_SCALE, ID_MASKED, SUPPLIED_IDS = ID_MASKED };
enum { MOST_CONFIGS = 8, MOST_OPERATIONS = 16, MOST_DESCRIPTORS = 96 };

typedef struct Fused {
    void *descriptors[MOST_DESCRIPTORS]; /* Every one that was made. */
    int descriptor_count;
    void *plan;
} Fused;

/* After a failure, its functions do nothing. */
typedef struct Builder {
    Job *job;
    bool is_sound;
    void *operations[MOST_OPERATIONS];
    int operation_count;
    int64_t last_id;
} Builder;

/* Each head's matrix. */
typedef struct Shape {
    int64_t rows, columns;
    bool is_transposed;
} Shape;

static void *create(Builder *b, int kind) {
    Job *job = b->job;
    Fused *fused = job->routine->state;
    void *descriptor = NULL;
    b->is_sound = b->is_sound && TRY(BackendCreateDescriptor, kind, &descriptor);
    if (b->is_sound)
        fused->descriptors[fused->descriptor_count++] = descriptor;
    return descriptor;
}

static void set(Builder *b, void *descriptor, int name, int type, int count, const void *values) {
    Job *job = b->job;
    b->is_sound = b->is_sound && TRY(BackendSetAttribute, descriptor, name, type, count, values);
}

static void set_enum(Builder *b, void *descriptor, int name, int type, int value) {
    set(b, descriptor, name, type, 1, &value);
}

static void set_integer(Builder *b, void *descriptor, int name, int64_t value) {
    set(b, descriptor, name, AS_INT64, 1, &value);
}

static void link_to(Builder *b, void *descriptor, int name, void *other) {
    if (other)
        set(b, descriptor, name, AS_DESCRIPTOR, 1, &other);
}

static void *finish(Builder *b, void *descriptor) {
    Job *job = b->job;
    b->is_sound = b->is_sound && TRY(BackendFinalize, descriptor);
    return descriptor;
}

/* `id` is 0 for a tensor inside the graph. */
static void *tensor(Builder *b, int64_t id, int type, Shape shape) {
    const Attention *attention = &b->job->call->attention;
    bool is_virtual = id == 0, is_by_value = id >= ID_SCALE;
    int64_t area = shape.rows * shape.columns, heads = is_by_value ? 1 : attention->heads;
    int64_t sizes[] = {is_by_value ? 1 : attention->batch, heads, shape.rows, shape.columns};
    int64_t strides[] = {heads * area, area, shape.is_transposed ? 1 : shape.columns,
                         shape.is_transposed ? shape.rows : 1};
    void *descriptor = create(b, TENSOR);
    set_enum(b, descriptor, TENSOR_TYPE, AS_DATA_TYPE, type);
    set(b, descriptor, TENSOR_SIZES, AS_INT64, 4, sizes);
    set(b, descriptor, TENSOR_STRIDES, AS_INT64, 4, strides);
    set_integer(b, descriptor, TENSOR_ID, is_virtual ? ++b->last_id : id);
    set_integer(b, descriptor, TENSOR_ALIGNMENT, 16);
    set(b, descriptor, TENSOR_IS_VIRTUAL, AS_BOOLEAN, 1, &is_virtual);
    set(b, descriptor, TENSOR_IS_BY_VALUE, AS_BOOLEAN, 1, &is_by_value);
    return finish(b, descriptor);
}

static void *scores(Builder *b, int type) {
    const Attention *attention = &b->job->call->attention;
    return tensor(b, 0, type, (Shape){attention->queries, attention->keys, false});
}

static void *one_a_query(Builder *b) {
    return tensor(b, 0, CUDNN_FLOAT, (Shape){b->job->call->attention.queries, 1, false});
}

static void *scalar(Builder *b, int64_t id) {
    return tensor(b, id, CUDNN_FLOAT, (Shape){1, 1, false});
}

static void *add_operation(Builder *b, void *operation, int name, void *result) {
    link_to(b, operation, name, result);
    b->operations[b->operation_count++] = finish(b, operation);
    return result;
}

static void *multiply(Builder *b, void *left, void *right, void *result) {
    void *how = create(b, MATMUL), *operation = create(b, MATMUL_OPERATION);
    set_enum(b, how, MATMUL_PRECISION, AS_DATA_TYPE, CUDNN_FLOAT);
    link_to(b, operation, MATMUL_HOW, finish(b, how));
    link_to(b, operation, MATMUL_A, left);
    link_to(b, operation, MATMUL_B, right);
    return add_operation(b, operation, MATMUL_C, result);
}

/* One operation on each score, or on one number for each query. */
typedef struct Pointwise {
    int mode, type;
    void *x, *operand, *condition;
    int axis; /* Of INDEX. */
    bool is_for_each_query;
} Pointwise;

static void *apply(Builder *b, Pointwise what) {
    void *how = create(b, POINTWISE), *operation = create(b, POINTWISE_OPERATION);
    set_enum(b, how, POINTWISE_MODE, AS_POINTWISE_MODE, what.mode);
    set_enum(b, how, POINTWISE_PRECISION, AS_DATA_TYPE,
             what.type == CUDNN_HALF ? CUDNN_FLOAT : what.type);
    if (what.mode == INDEX)
        set_integer(b, how, POINTWISE_AXIS, what.axis);
    link_to(b, operation, POINTWISE_HOW, finish(b, how));
    link_to(b, operation, POINTWISE_X, what.x);
    link_to(b, operation, POINTWISE_B, what.operand);
    link_to(b, operation, POINTWISE_T, what.condition);
    return add_operation(b, operation, POINTWISE_Y,
                         what.is_for_each_query ? one_a_query(b) : scores(b, what.type));
}

static void *reduce_rows(Builder *b, int reducer, void *x) {
    void *how = create(b, REDUCTION), *operation = create(b, REDUCTION_OPERATION);
    set_enum(b, how, REDUCTION_OPERATOR, AS_REDUCTION_OPERATOR, reducer);
    set_enum(b, how, REDUCTION_PRECISION, AS_DATA_TYPE, CUDNN_FLOAT);
    link_to(b, operation, REDUCTION_HOW, finish(b, how));
    link_to(b, operation, REDUCTION_X, x);
    return add_operation(b, operation, REDUCTION_Y, one_a_query(b));
}

static void *mask_later_keys(Builder *b, void *x) {
    void *row = apply(b, (Pointwise){INDEX, CUDNN_INT32, x, .axis = 2});
    void *column = apply(b, (Pointwise){INDEX, CUDNN_INT32, x, .axis = 3});
    void *is_seen = apply(b, (Pointwise){AT_LEAST, CUDNN_BOOLEAN, row, .operand = column});
    return apply(b,
                 (Pointwise){SELECT, CUDNN_FLOAT, x, scalar(b, ID_MASKED), .condition = is_seen});
}

static void *softmax(Builder *b, void *x) {
    void *top = reduce_rows(b, REDUCE_MAX, x);
    void *lowered = apply(b, (Pointwise){SUBTRACT, CUDNN_FLOAT, x, .operand = top});
    void *weights = apply(b, (Pointwise){EXP, CUDNN_FLOAT, .x = lowered});
    void *sum = reduce_rows(b, REDUCE_ADD, weights);
    /* Only training uses these two, but cuDNN does not recognise the graph without them. */
    void *logarithm = apply(b, (Pointwise){LOG, CUDNN_FLOAT, sum, .is_for_each_query = true});
    apply(b, (Pointwise){ADD, CUDNN_FLOAT, top, logarithm, .is_for_each_query = true});
    return apply(b, (Pointwise){DIVIDE, CUDNN_HALF, weights, .operand = sum});
}

static void *build_graph(Builder *b) {
    const Attention *shape = &b->job->call->attention;
    Shape queries = {shape->queries, shape->depth, false};
    void *q = tensor(b, ID_Q, CUDNN_HALF, queries);
    void *k = tensor(b, ID_K, CUDNN_HALF, (Shape){shape->depth, shape->keys, true});
    void *v = tensor(b, ID_V, CUDNN_HALF, (Shape){shape->keys, shape->depth, false});
    void *x = multiply(b, q, k, scores(b, CUDNN_FLOAT));
    x = apply(b, (Pointwise){MULTIPLY, CUDNN_FLOAT, x, .operand = scalar(b, ID_SCALE)});
    x = softmax(b, shape->is_causal ? mask_later_keys(b, x) : x);
    multiply(b, x, v, tensor(b, ID_O, CUDNN_HALF, queries));
    void *graph = create(b, GRAPH);
    set(b, graph, GRAPH_HANDLE, AS_HANDLE, 1, b->job->handle);
    set(b, graph, GRAPH_OPERATIONS, AS_DESCRIPTOR, b->operation_count, b->operations);
    return finish(b, graph);
}

static int64_t suggest_configs(Builder *b, void *graph, void **configs) {
    Job *job = b->job;
    void *heuristics = create(b, HEURISTICS);
    link_to(b, heuristics, HEURISTICS_GRAPH, graph);
    set_enum(b, heuristics, HEURISTICS_MODE, AS_HEURISTICS_MODE, HEURISTICS_MODE_A);
    finish(b, heuristics);
    for (int i = 0; i < MOST_CONFIGS; i++)
        configs[i] = create(b, ENGINE_CONFIG);
    int64_t count = 0;
    b->is_sound = b->is_sound && TRY(BackendGetAttribute, heuristics, HEURISTICS_RESULTS,
                                     AS_DESCRIPTOR, MOST_CONFIGS, &count, configs);
    return MIN(count, MOST_CONFIGS);
}

static bool prepare(Job *job) {
    Fused *fused = job->routine->state;
    Builder b = {job, cudnn_start(job), .last_id = SUPPLIED_IDS};
    void *configs[MOST_CONFIGS];
    int64_t count = suggest_configs(&b, build_graph(&b), configs), bytes = 0;
    for (int i = 0; b.is_sound && i < count; i++) {
        fused->plan = create(&b, EXECUTION_PLAN);
        set(&b, fused->plan, PLAN_HANDLE, AS_HANDLE, 1, job->handle);
        link_to(&b, fused->plan, PLAN_CONFIG, configs[i]);
        /* A suggestion may not compile. Only the last one's reason is worth telling. */
        int status = b.is_sound ? cudnn.BackendFinalize(fused->plan) : 0;
        if (status != 0 && i + 1 < count)
            continue;
        b.is_sound =
            b.is_sound && cudnn_check(job, "cudnnBackendFinalize", status) &&
            TRY(BackendGetAttribute, fused->plan, PLAN_WORKSPACE, AS_INT64, 1, &count, &bytes);
        job->routine->workspace_bytes = (size_t)bytes;
        return b.is_sound;
    }
    return b.is_sound &&
           diag_error(job->diags,
                      "cuDNN has no fused attention for these sizes on %s; it needs NVRTC, compute "
                      "capability 8.0, and d up to 128 or, on later GPUs, 256",
                      job->routine->session->device->name);
}

static bool run(Job *job) {
    static const int64_t ids[] = {ID_Q, ID_K, ID_V, ID_O, ID_SCALE, ID_MASKED};
    static const float masked = -INFINITY;
    const Attention *shape = &job->call->attention;
    const void *pointers[] = {job->operands[0], job->operands[1],
                              job->operands[2], job->operands[OPERAND_OUTPUT],
                              &shape->scale,    &masked};
    int count = shape->is_causal ? ID_MASKED : ID_SCALE;
    void *pack;
    if (!TRY(SetStream, *job->handle, job->stream) ||
        !TRY(BackendCreateDescriptor, VARIANT_PACK, &pack))
        return false;
    bool is_queued =
        TRY(BackendSetAttribute, pack, PACK_IDS, AS_INT64, count, ids) &&
        TRY(BackendSetAttribute, pack, PACK_POINTERS, AS_POINTER, count, pointers) &&
        TRY(BackendSetAttribute, pack, PACK_WORKSPACE, AS_POINTER, 1, &job->workspace) &&
        TRY(BackendFinalize, pack) &&
        TRY(BackendExecute, *job->handle, ((Fused *)job->routine->state)->plan, pack);
    cudnn.BackendDestroyDescriptor(pack);
    return is_queued;
}

static void release(void *state) {
    Fused *fused = state;
    while (fused->descriptor_count > 0)
        cudnn.BackendDestroyDescriptor(fused->descriptors[--fused->descriptor_count]);
}

const Engine attention_engine = {&cudnn_binder, sizeof(Fused), prepare, run, .release = release};
