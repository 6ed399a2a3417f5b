/* Activations, softmax, pooling and convolution by cuDNN. */
#include "backends/libraries/cudnn.h"

#include "backends/cuda/toolkit.h"

enum { NCHW = 0, PROPAGATE_NAN = 1, SOFTMAX_ACCURATE = 1, SOFTMAX_BY_INSTANCE = 0, POOL_MAX = 0 };
enum { CROSS_CORRELATION = 1, FMA_MATH = 3, MOST_CHOICES = 16, MODEST_WORKSPACE = 256 << 20 };
enum { HOST_ALLOCATION_FAILED = 4003, DEVICE_ALLOCATION_FAILED = 4004 };

Cudnn cudnn;

#define AS_SYMBOL(name, symbol, params) {"cudnn" #name, offsetof(Cudnn, name)},
static const Symbol symbols[] = {CUDNN_FUNCTIONS(AS_SYMBOL) AS_SYMBOL(GetErrorString, , ) AS_SYMBOL(
    GetLastErrorString, , ) AS_SYMBOL(GetCudartVersion, , )};
const Binder cudnn_binder = {LIBRARY_CUDNN, &cudnn, symbols, COUNT_OF(symbols), &cudnn.SetStream};

bool cudnn_check(Job *job, const char *function, int status) {
    if (status == 0)
        return true;
    char detail[512] = "";
    cudnn.GetLastErrorString(detail, sizeof detail - 1);
    return job_failed(job, function,
                      status == HOST_ALLOCATION_FAILED || status == DEVICE_ALLOCATION_FAILED,
                      arena_printf(job->diags->arena, "%s%s%s", cudnn.GetErrorString(status),
                                   *detail ? ": " : "", detail));
}

static bool preload(const char *name, int major, Diags *diags) {
    const char *soname = arena_printf(diags->arena, "lib%s.so.%d", name, major);
    const char *path = toolkit_find(diags->arena, soname, major);
    return path ? dl_bind(NULL, path, NULL, 0, diags)
                : diag_error(diags, "cuDNN needs %s, which is not installed", soname);
}

/* cuDNN loads these by name, so it would miss those in CUDA_HOME. Without cuBLASLt it ends the
 * process. Without NVRTC it only has fewer algorithms. */
bool cudnn_start(Job *job) {
    if (*job->handle)
        return true;
    int major = (int)(cudnn.GetCudartVersion() / 1000);
    preload("nvrtc", major, &(Diags){.arena = job->diags->arena});
    return preload("cublasLt", major, job->diags) && TRY(Create, job->handle);
}

typedef struct Descriptors {
    void *input, *output, *activation, *pooling, *filter, *convolution;
    int algorithm;
} Descriptors;

#define FOUR(sizes) (sizes)[0], (sizes)[1], (sizes)[2], (sizes)[3]

static bool describe_tensor(Job *job, void **tensor, const int *sizes) {
    return TRY(CreateTensorDescriptor, tensor) &&
           TRY(SetTensor4dDescriptor, *tensor, NCHW, CUDNN_FLOAT, FOUR(sizes));
}

/* The first of cuDNN's suggestions that needs a modest workspace, else the one that needs least. */
static bool choose_algorithm(Job *job, Descriptors *d) {
    ConvolutionChoice choices[MOST_CHOICES];
    int count = 0;
    if (!TRY(GetConvolutionForwardAlgorithm_v7, *job->handle, d->input, d->filter, d->convolution,
             d->output, MOST_CHOICES, &count, choices))
        return false;
    size_t least = SIZE_MAX, bytes = 0;
    for (int i = 0; i < count && least > MODEST_WORKSPACE; i++) {
        if (choices[i].status == 0 &&
            cudnn.GetConvolutionForwardWorkspaceSize(*job->handle, d->input, d->filter,
                                                     d->convolution, d->output,
                                                     choices[i].algorithm, &bytes) == 0 &&
            bytes < least) {
            job->routine->workspace_bytes = least = bytes;
            d->algorithm = choices[i].algorithm;
        }
    }
    return least < SIZE_MAX || diag_error(job->diags, "cuDNN has no algorithm for these sizes");
}

/* By default cuDNN would round the factors to TF32. */
static bool prepare_convolution(Job *job, Descriptors *d, const Layer *layer) {
    return TRY(CreateFilterDescriptor, &d->filter) &&
           TRY(SetFilter4dDescriptor, d->filter, CUDNN_FLOAT, NCHW, FOUR(layer->filter)) &&
           TRY(CreateConvolutionDescriptor, &d->convolution) &&
           TRY(SetConvolution2dDescriptor, d->convolution, layer->pad, layer->pad, layer->stride,
               layer->stride, 1, 1, CROSS_CORRELATION, CUDNN_FLOAT) &&
           TRY(SetConvolutionMathType, d->convolution, FMA_MATH) && choose_algorithm(job, d);
}

static bool prepare(Job *job) {
    static const int modes[] = {
        [ACTIVATION_SIGMOID] = 0, [ACTIVATION_RELU] = 1, [ACTIVATION_TANH] = 2};
    const Layer *layer = &job->call->layer;
    Descriptors *d = job->routine->state;
    if (!cudnn_start(job) || !describe_tensor(job, &d->input, layer->input) ||
        !describe_tensor(job, &d->output, layer->output))
        return false;
    switch (layer->kind) {
    case LAYER_ACTIVATION:
        return TRY(CreateActivationDescriptor, &d->activation) &&
               TRY(SetActivationDescriptor, d->activation, modes[layer->activation], PROPAGATE_NAN,
                   0);
    case LAYER_POOLING:
        return TRY(CreatePoolingDescriptor, &d->pooling) &&
               TRY(SetPooling2dDescriptor, d->pooling, POOL_MAX, PROPAGATE_NAN, layer->filter[2],
                   layer->filter[3], 0, 0, layer->stride, layer->stride);
    case LAYER_CONVOLUTION:
        return prepare_convolution(job, d, layer);
    default:
        return true;
    }
}

static bool run(Job *job) {
    static const float one = 1, zero = 0;
    const Descriptors *d = job->routine->state;
    void *handle = *job->handle;
#define FROM &one, d->input, job->operands[0]
#define TO &zero, d->output, job->operands[OPERAND_OUTPUT]
    if (!TRY(SetStream, handle, job->stream))
        return false;
    switch (job->call->layer.kind) {
    case LAYER_ACTIVATION:
        return TRY(ActivationForward, handle, d->activation, FROM, TO);
    case LAYER_SOFTMAX:
        return TRY(SoftmaxForward, handle, SOFTMAX_ACCURATE, SOFTMAX_BY_INSTANCE, FROM, TO);
    case LAYER_POOLING:
        return TRY(PoolingForward, handle, d->pooling, FROM, TO);
    default:
        return TRY(ConvolutionForward, handle, FROM, d->filter, job->operands[1], d->convolution,
                   d->algorithm, job->workspace, job->routine->workspace_bytes, TO);
    }
}

static void destroy(int (*function)(void *), void *descriptor) {
    if (descriptor)
        function(descriptor);
}

static void release(void *state) {
    const Descriptors *d = state;
    destroy(cudnn.DestroyTensorDescriptor, d->input);
    destroy(cudnn.DestroyTensorDescriptor, d->output);
    destroy(cudnn.DestroyActivationDescriptor, d->activation);
    destroy(cudnn.DestroyPoolingDescriptor, d->pooling);
    destroy(cudnn.DestroyFilterDescriptor, d->filter);
    destroy(cudnn.DestroyConvolutionDescriptor, d->convolution);
}

const Engine cudnn_engine = {&cudnn_binder, sizeof(Descriptors), prepare, run, .release = release};
