#include "tests/backends/libraries/stand_in.h"

#ifdef HAS_HEADERS
#include <cuda.h>
#include <stdio.h>

static _Atomic int handles, objects, calls, runs;

__attribute__((destructor)) static void report(void) {
    printf("stand-in: handles=%d leaked=%d calls=%d runs=%d\n", handles, objects, calls, runs);
}

void rule_is_broken(const char *rule, const char *file, int line) {
    fprintf(stderr, "%s:%d: the libraries' stand-in requires %s\n", file, line, rule);
    _Exit(1);
}

static int64_t offset_of(const Tensor *tensor, const int64_t *at) {
    int64_t offset = 0;
    for (int axis = 0; axis < 4; axis++)
        offset += tensor->sizes[axis] > 1 ? at[axis] * tensor->strides[axis] : 0;
    return offset;
}

static double from_e4m3(uint8_t bits) {
    int exponent = bits >> 3 & 15;
    double size = ldexp((bits & 7) + (exponent ? 8 : 0), (exponent ? exponent : 1) - 10);
    return bits & 128 ? -size : size;
}

typedef union Single {
    float value;
    uint32_t bits;
} Single;

double tensor_get(const Tensor *tensor, const int64_t *at) {
    int64_t i = offset_of(tensor, at);
    switch (tensor->type) {
    case CUDA_R_16F:
        return ((_Float16 *)tensor->data)[i];
    case CUDA_R_16BF:
        return (Single){.bits = (uint32_t)((uint16_t *)tensor->data)[i] << 16}.value;
    case CUDA_R_8F_E4M3:
        return from_e4m3(((uint8_t *)tensor->data)[i]);
    default:
        REQUIRE(tensor->type == CUDA_R_32F);
        return ((float *)tensor->data)[i];
    }
}

void tensor_set(const Tensor *tensor, const int64_t *at, double value) {
    int64_t i = offset_of(tensor, at);
    if (tensor->type == CUDA_R_16F)
        ((_Float16 *)tensor->data)[i] = (_Float16)value;
    else if (tensor->type == CUDA_R_16BF)
        ((uint16_t *)tensor->data)[i] = ((Single){(float)value}.bits + 0x8000) >> 16;
    else
        ((float *)tensor->data)[i] = (float)value;
}

Tensor tensor_packed(cudaDataType type, int64_t n, int64_t c, int64_t h, int64_t w) {
    return (Tensor){NULL, type, {n, c, h, w}, {c * h * w, h * w, w, 1}};
}

bool tensor_step(const Tensor *tensor, int64_t *at) {
    int axis = 3;
    for (; axis >= 0 && ++at[axis] == tensor->sizes[axis]; axis--)
        at[axis] = 0;
    return axis >= 0;
}

int make_object(void *out, const void *content, size_t bytes) {
    objects++;
    *(void **)out = memcpy(malloc(bytes), content, bytes);
    return 0;
}

int make_handle(void *out) {
    handles++;
    *(void **)out = calloc(1, sizeof(Handle));
    return 0;
}

int free_object(const void *object) {
    objects--;
    free((void *)object);
    return 0;
}

typedef struct Command {
    void (*work)(void *);
    void *workspace;
    _Alignas(16) char data[];
} Command;

static void perform(void *data) {
    Command *command = data;
    runs++;
    if (command->workspace)
        memset(command->workspace, 0xA5, WORKSPACE_BYTES);
    command->work(command->data);
}

/* A graph may replay the command at any time, so it is never freed. */
int enqueue(cudaStream_t stream, void *workspace, void (*work)(void *), const void *data,
            size_t bytes) {
    REQUIRE(stream && (uintptr_t)workspace % 256 == 0);
    calls++;
    Command *command = malloc(sizeof *command + bytes);
    *command = (Command){work, workspace};
    memcpy(command->data, data, bytes);
    return cuLaunchHostFunc(stream, perform, command);
}

const char *cublasGetStatusString(cublasStatus_t status) {
    return status == CUBLAS_STATUS_INVALID_VALUE ? "an invalid value" : "a failure";
}

const char *cublasLtGetStatusString(cublasStatus_t status) {
    return cublasGetStatusString(status);
}

const char *cusparseGetErrorString(cusparseStatus_t status) {
    return status ? "a failure" : "success";
}

const char *cudnnGetErrorString(cudnnStatus_t status) {
    return status == CUDNN_STATUS_NOT_SUPPORTED ? "not supported" : "a failure";
}

size_t cudnnGetCudartVersion(void) {
    return CUDART_VERSION;
}

void cudnnGetLastErrorString(char *message, size_t size) {
    snprintf(message, size, "says the stand-in");
}
#endif
