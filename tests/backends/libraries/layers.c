/* cuDNN's functions for one layer. */
#include "tests/backends/libraries/stand_in.h"

#ifdef HAS_HEADERS
/* Whichever of these an activation, pooling or convolution descriptor sets. */
typedef struct Settings {
    int mode, window[2], pad[2], stride[2];
} Settings;

typedef struct Layer {
    double (*element)(const struct Layer *layer, const int64_t *at);
    Settings settings;
    Tensor x, y, filter;
} Layer;

static double activation(const Layer *layer, const int64_t *at) {
    double x = tensor_get(&layer->x, at);
    return layer->settings.mode == CUDNN_ACTIVATION_RELU      ? fmax(x, 0)
           : layer->settings.mode == CUDNN_ACTIVATION_TANH    ? tanh(x)
           : layer->settings.mode == CUDNN_ACTIVATION_SIGMOID ? 1 / (1 + exp(-x))
                                                              : NAN;
}

static double softmax(const Layer *layer, const int64_t *at) {
    double sum = 0;
    FOR_EACH_POSITION (other, &layer->x)
        sum += other[0] == at[0] ? exp(tensor_get(&layer->x, other)) : 0;
    return exp(tensor_get(&layer->x, at)) / sum;
}

static double under_window(const Layer *layer, const int64_t *at, int64_t channel,
                           const int64_t *tap) {
    const Settings *s = &layer->settings;
    int64_t y = at[2] * s->stride[0] - s->pad[0] + tap[2];
    int64_t x = at[3] * s->stride[1] - s->pad[1] + tap[3];
    bool is_inside = y >= 0 && y < layer->x.sizes[2] && x >= 0 && x < layer->x.sizes[3];
    return is_inside ? tensor_get(&layer->x, AT(at[0], channel, y, x)) : 0;
}

static double pooling(const Layer *layer, const int64_t *at) {
    Tensor window = {.sizes = {1, 1, layer->settings.window[0], layer->settings.window[1]}};
    double most = -INFINITY;
    FOR_EACH_POSITION (tap, &window)
        most = fmax(most, under_window(layer, at, at[1], tap));
    return most;
}

static double convolution(const Layer *layer, const int64_t *at) {
    double sum = 0;
    FOR_EACH_POSITION (tap, &layer->filter)
        if (tap[0] == at[1])
            sum += tensor_get(&layer->filter, tap) * under_window(layer, at, tap[1], tap);
    return sum;
}

static void compute(void *data) {
    const Layer *layer = data;
    FOR_EACH_POSITION (at, &layer->y)
        tensor_set(&layer->y, at, layer->element(layer, at));
}

static Tensor holding(const void *descriptor, const void *data) {
    Tensor tensor = *(const Tensor *)descriptor;
    tensor.data = (void *)data;
    return tensor;
}

#define FROM const void *alpha, const cudnnTensorDescriptor_t input, const void *x
#define TO const void *beta, const cudnnTensorDescriptor_t output, void *y
#define SUBMIT(workspace, ...)                                                                     \
    (REQUIRE(*(const float *)alpha == 1 && *(const float *)beta == 0),                             \
     enqueue(((Handle *)handle)->stream, workspace, compute,                                       \
             &(Layer){__VA_ARGS__, .x = holding(input, x), .y = holding(output, y)},               \
             sizeof(Layer)))

#define DESCRIPTOR(Name, Type)                                                                     \
    cudnnStatus_t cudnnCreate##Name##Descriptor(cudnn##Name##Descriptor_t *descriptor) {           \
        return MAKE(descriptor, Type, 0);                                                          \
    }                                                                                              \
    cudnnStatus_t cudnnDestroy##Name##Descriptor(cudnn##Name##Descriptor_t descriptor) {           \
        return free_object(descriptor);                                                            \
    }
DESCRIPTOR(Tensor, Tensor)
DESCRIPTOR(Filter, Tensor)
DESCRIPTOR(Activation, Settings)
DESCRIPTOR(Pooling, Settings)
DESCRIPTOR(Convolution, Settings)

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle) {
    return make_handle(handle);
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
    ((Handle *)handle)->stream = stream;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w) {
    REQUIRE(format == CUDNN_TENSOR_NCHW && type == CUDNN_DATA_FLOAT);
    *(Tensor *)tensor = tensor_packed(CUDA_R_32F, n, c, h, w);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w) {
    return cudnnSetTensor4dDescriptor((cudnnTensorDescriptor_t)filter, format, type, k, c, h, w);
}

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t how,
                                           cudnnActivationMode_t mode, cudnnNanPropagation_t nan,
                                           double limit) {
    REQUIRE(nan == CUDNN_PROPAGATE_NAN && limit == 0);
    ((Settings *)how)->mode = mode;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t how, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nan, int height, int width,
                                          int pad_y, int pad_x, int stride_y, int stride_x) {
    REQUIRE(mode == CUDNN_POOLING_MAX && nan == CUDNN_PROPAGATE_NAN);
    *(Settings *)how = (Settings){mode, {height, width}, {pad_y, pad_x}, {stride_y, stride_x}};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t how, int pad_y,
                                              int pad_x, int stride_y, int stride_x, int dilation_y,
                                              int dilation_x, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t type) {
    REQUIRE(dilation_y == 1 && dilation_x == 1);
    REQUIRE(mode == CUDNN_CROSS_CORRELATION && type == CUDNN_DATA_FLOAT);
    *(Settings *)how = (Settings){.pad = {pad_y, pad_x}, .stride = {stride_y, stride_x}};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t how, cudnnMathType_t math) {
    ((Settings *)how)->mode = math;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t how, FROM,
                                     TO) {
    return SUBMIT(NULL, activation, *(Settings *)how);
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, FROM, TO) {
    REQUIRE(algorithm == CUDNN_SOFTMAX_ACCURATE && mode == CUDNN_SOFTMAX_MODE_INSTANCE);
    return SUBMIT(NULL, softmax);
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, const cudnnPoolingDescriptor_t how, FROM,
                                  TO) {
    return SUBMIT(NULL, pooling, *(Settings *)how);
}

#define PROBLEM                                                                                    \
    cudnnHandle_t handle, const cudnnTensorDescriptor_t input,                                     \
        const cudnnFilterDescriptor_t filter, const cudnnConvolutionDescriptor_t how,              \
        const cudnnTensorDescriptor_t output

/* The first fails, and the second needs too much memory. */
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(PROBLEM, const int wanted, int *found,
                                                     cudnnConvolutionFwdAlgoPerf_t *choices) {
    REQUIRE(handle && input && filter && output && wanted >= 3);
    REQUIRE(((Settings *)how)->mode == CUDNN_FMA_MATH);
    choices[0] = (cudnnConvolutionFwdAlgoPerf_t){.status = CUDNN_STATUS_NOT_SUPPORTED};
    choices[1] = (cudnnConvolutionFwdAlgoPerf_t){.algo = CUDNN_CONVOLUTION_FWD_ALGO_FFT};
    choices[2] = (cudnnConvolutionFwdAlgoPerf_t){.algo = CUDNN_CONVOLUTION_FWD_ALGO_GEMM};
    *found = 3;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(PROBLEM, cudnnConvolutionFwdAlgo_t algorithm,
                                                      size_t *bytes) {
    REQUIRE(handle && input && filter && how && output);
    *bytes = algorithm == CUDNN_CONVOLUTION_FWD_ALGO_FFT ? (size_t)1 << 36 : WORKSPACE_BYTES;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, FROM,
                                      const cudnnFilterDescriptor_t filter, const void *w,
                                      const cudnnConvolutionDescriptor_t how,
                                      cudnnConvolutionFwdAlgo_t algorithm, void *workspace,
                                      size_t bytes, TO) {
    REQUIRE(algorithm == CUDNN_CONVOLUTION_FWD_ALGO_GEMM && workspace && bytes == WORKSPACE_BYTES);
    return SUBMIT(workspace, convolution, *(Settings *)how, .filter = holding(filter, w));
}
#endif
