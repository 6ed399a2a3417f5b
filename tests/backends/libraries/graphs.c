/* cuDNN's graphs, interpreted operation by operation. Only a GPU shows which ones cuDNN can fuse.
 */
#include "tests/backends/libraries/stand_in.h"

#ifdef HAS_HEADERS
enum { MOST_ATTRIBUTES = 8, MOST_VALUES = 16, MOST_TENSORS = 32 };

typedef struct Attribute {
    cudnnBackendAttributeName_t name;
    cudnnBackendAttributeType_t type;
    int64_t count, values[MOST_VALUES];
} Attribute;

typedef struct Descriptor {
    cudnnBackendDescriptorType_t kind;
    bool is_final;
    Attribute attributes[MOST_ATTRIBUTES];
    int count;
} Descriptor;

typedef struct Execution {
    const Descriptor *graph;
    void *pointers[MOST_TENSORS]; /* By id. */
} Execution;

static const Attribute *find(const Descriptor *descriptor, cudnnBackendAttributeName_t name,
                             cudnnBackendAttributeType_t type) {
    for (const Attribute *a = descriptor->attributes;
         a < descriptor->attributes + descriptor->count; a++)
        if (a->name == name && a->type == type)
            return a;
    rule_is_broken("an attribute that was not set with its type", __FILE__, name);
}

#define ALL(descriptor, name, type) find(descriptor, CUDNN_ATTR_##name, CUDNN_TYPE_##type)
#define GET(descriptor, name, type) (ALL(descriptor, name, type)->values[0])
#define LINK(descriptor, name) ((const Descriptor *)GET(descriptor, name, BACKEND_DESCRIPTOR))

static Tensor tensor_of(Execution *run, const Descriptor *descriptor) {
    REQUIRE(descriptor->is_final && descriptor->kind == CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    Tensor t = {.type = GET(descriptor, TENSOR_DATA_TYPE, DATA_TYPE) == CUDNN_DATA_HALF
                            ? CUDA_R_16F
                            : CUDA_R_32F};
    memcpy(t.sizes, ALL(descriptor, TENSOR_DIMENSIONS, INT64)->values, sizeof t.sizes);
    memcpy(t.strides, ALL(descriptor, TENSOR_STRIDES, INT64)->values, sizeof t.strides);
    void **data = &run->pointers[GET(descriptor, TENSOR_UNIQUE_ID, INT64)];
    if (!*data && GET(descriptor, TENSOR_IS_VIRTUAL, BOOLEAN))
        *data = calloc(t.sizes[0] * t.strides[0], sizeof(float));
    REQUIRE(*data && GET(descriptor, TENSOR_BYTE_ALIGNMENT, INT64) == 16);
    REQUIRE(GET(descriptor, TENSOR_IS_BY_VALUE, BOOLEAN) == (t.strides[0] == 1));
    t.data = *data;
    return t;
}

#define TENSOR(name) tensor_of(run, LINK(operation, OPERATION_##name))

static void matmul(Execution *run, const Descriptor *operation) {
    Tensor a = TENSOR(MATMUL_ADESC), b = TENSOR(MATMUL_BDESC), c = TENSOR(MATMUL_CDESC);
    REQUIRE(GET(LINK(operation, OPERATION_MATMUL_DESC), MATMUL_COMP_TYPE, DATA_TYPE) ==
            CUDNN_DATA_FLOAT);
    FOR_EACH_POSITION (at, &c) {
        double sum = 0;
        for (int64_t k = 0; k < a.sizes[3]; k++)
            sum += tensor_get(&a, AT(at[0], at[1], at[2], k)) *
                   tensor_get(&b, AT(at[0], at[1], k, at[3]));
        tensor_set(&c, at, sum);
    }
}

static void reduction(Execution *run, const Descriptor *operation) {
    Tensor x = TENSOR(REDUCTION_XDESC), y = TENSOR(REDUCTION_YDESC);
    int64_t how =
        GET(LINK(operation, OPERATION_REDUCTION_DESC), REDUCTION_OPERATOR, REDUCTION_OPERATOR_TYPE);
    REQUIRE(how == CUDNN_REDUCE_TENSOR_ADD || how == CUDNN_REDUCE_TENSOR_MAX);
    FOR_EACH_POSITION (at, &x) {
        double next = tensor_get(&x, at), so_far = tensor_get(&y, at);
        tensor_set(&y, at,
                   at[3] == 0                       ? next
                   : how == CUDNN_REDUCE_TENSOR_ADD ? so_far + next
                                                    : fmax(so_far, next));
    }
}

static void pointwise(Execution *run, const Descriptor *operation) {
    const Descriptor *how = LINK(operation, OPERATION_POINTWISE_PW_DESCRIPTOR);
    int64_t mode = GET(how, POINTWISE_MODE, POINTWISE_MODE);
    bool is_unary = mode == CUDNN_POINTWISE_EXP || mode == CUDNN_POINTWISE_LOG ||
                    mode == CUDNN_POINTWISE_GEN_INDEX;
    Tensor xs = TENSOR(POINTWISE_XDESC), ys = TENSOR(POINTWISE_YDESC);
    Tensor bs = is_unary ? xs : TENSOR(POINTWISE_BDESC);
    Tensor ts = mode == CUDNN_POINTWISE_BINARY_SELECT ? TENSOR(POINTWISE_TDESC) : xs;
    FOR_EACH_POSITION (at, &ys) {
        double x = tensor_get(&xs, at), b = tensor_get(&bs, at);
        tensor_set(&ys, at,
                   mode == CUDNN_POINTWISE_MUL             ? x * b
                   : mode == CUDNN_POINTWISE_ADD           ? x + b
                   : mode == CUDNN_POINTWISE_LOG           ? log(x)
                   : mode == CUDNN_POINTWISE_SUB           ? x - b
                   : mode == CUDNN_POINTWISE_DIV           ? x / b
                   : mode == CUDNN_POINTWISE_EXP           ? exp(x)
                   : mode == CUDNN_POINTWISE_CMP_GE        ? x >= b
                   : mode == CUDNN_POINTWISE_GEN_INDEX     ? at[GET(how, POINTWISE_AXIS, INT64)]
                   : mode == CUDNN_POINTWISE_BINARY_SELECT ? (tensor_get(&ts, at) ? x : b)
                                                           : NAN);
    }
}

static void interpret(void *data) {
    const Execution *given = data;
    Execution run = *given;
    const Attribute *all = ALL(run.graph, OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR);
    for (int i = 0; i < all->count; i++) {
        const Descriptor *operation = (const Descriptor *)all->values[i];
        (operation->kind == CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR ? matmul
         : operation->kind == CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR
             ? reduction
             : pointwise)(&run, operation);
    }
    for (int id = 0; id < MOST_TENSORS; id++)
        if (!given->pointers[id])
            free(run.pointers[id]);
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t kind,
                                           cudnnBackendDescriptor_t *descriptor) {
    return MAKE(descriptor, Descriptor, kind);
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor) {
    return free_object(descriptor);
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t count,
                                       const void *values) {
    Descriptor *self = descriptor;
    REQUIRE(!self->is_final && self->count < MOST_ATTRIBUTES && count <= MOST_VALUES);
    bool is_wide = type == CUDNN_TYPE_INT64 || type == CUDNN_TYPE_VOID_PTR ||
                   type == CUDNN_TYPE_HANDLE || type == CUDNN_TYPE_BACKEND_DESCRIPTOR;
    Attribute *added = &self->attributes[self->count++];
    *added = (Attribute){name, type, count};
    memcpy(added->values, values, count * (is_wide ? 8 : type == CUDNN_TYPE_BOOLEAN ? 1 : 4));
    return CUDNN_STATUS_SUCCESS;
}

/* Of the two configurations that the heuristics give, the first does not compile. */
cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor) {
    Descriptor *self = descriptor;
    self->is_final = self->kind != CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR ||
                     LINK(self, EXECUTION_PLAN_ENGINE_CONFIG)->is_final;
    return self->is_final ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t const descriptor,
                                       cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t wanted,
                                       int64_t *count, void *values) {
    const Descriptor *self = descriptor;
    REQUIRE(self->is_final);
    if (name == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE && type == CUDNN_TYPE_INT64) {
        *(int64_t *)values = WORKSPACE_BYTES;
        *count = 1;
        return CUDNN_STATUS_SUCCESS;
    }
    REQUIRE(name == CUDNN_ATTR_ENGINEHEUR_RESULTS && wanted >= 2);
    REQUIRE(GET(self, ENGINEHEUR_MODE, HEUR_MODE) == CUDNN_HEUR_MODE_A);
    Descriptor *second = ((Descriptor **)values)[1];
    REQUIRE(second->kind == CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    *second = *self;
    *count = 2;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
                                  cudnnBackendDescriptor_t pack) {
    Execution run = {
        .graph = LINK(LINK(plan, EXECUTION_PLAN_ENGINE_CONFIG), ENGINEHEUR_OPERATION_GRAPH)};
    REQUIRE(GET(plan, EXECUTION_PLAN_HANDLE, HANDLE) == (intptr_t)handle &&
            GET(run.graph, OPERATIONGRAPH_HANDLE, HANDLE) == (intptr_t)handle);
    const Attribute *ids = ALL(pack, VARIANT_PACK_UNIQUE_IDS, INT64);
    for (int i = 0; i < ids->count; i++)
        run.pointers[ids->values[i]] =
            (void *)ALL(pack, VARIANT_PACK_DATA_POINTERS, VOID_PTR)->values[i];
    return enqueue(((Handle *)handle)->stream, (void *)GET(pack, VARIANT_PACK_WORKSPACE, VOID_PTR),
                   interpret, &run, sizeof run);
}
#endif
