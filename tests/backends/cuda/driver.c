/* A libcuda for machines with no GPU. It describes an H100, or the architecture in
 * GYRE_STAND_IN_SM, and runs each command at once, on the processor that it is linked with. */
#include "tests/backends/cuda/processor.h"

#include <stdio.h>
#include <stdlib.h>

struct CUgraph_st {
    Arena arena;
    LIST(Command) commands;
};

struct CUstream_st {
    int64_t clock;
    CUgraph capture;
};

struct CUevent_st {
    int64_t clock;
};

int architecture(void) {
    const char *chosen = getenv("GYRE_STAND_IN_SM");
    return chosen ? (int)strtol(chosen, NULL, 10) : 90;
}

CUresult cuDriverGetVersion(int *version) {
    *version = 13000;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult status, const char **name) {
    (void)status, (void)name;
    return INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    (void)device;
    snprintf(name, (size_t)size, "CUDA stand-in");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *address, int size, CUdevice device) {
    (void)device;
    snprintf(address, (size_t)size, "0000:3B:00.0");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
    (void)device;
    const int values[256] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
        [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 2048,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = architecture() / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = architecture() % 10,
        [CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED] = 1,
    };
    *value = which < COUNT_OF(values) ? values[which] : 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    (void)device;
    *bytes = (size_t)16 << 30;
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    (void)flags;
    return posix_memalign(memory, 256, bytes) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    void *memory = NULL;
    CUresult status = cuMemHostAlloc(&memory, bytes, 0);
    *address = (uintptr_t)memory;
    return status;
}

static CUresult release(void *memory) {
    free(memory);
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *memory) {
    return release(memory);
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    return release((void *)(uintptr_t)address);
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *memory, unsigned flags) {
    (void)flags;
    *address = (uintptr_t)memory;
    return CUDA_SUCCESS;
}

static CUresult perform(CUstream stream, DriverCall call, const Command *commands, int count) {
    stream->clock += processor_perform(call, commands, count);
    return CUDA_SUCCESS;
}

static CUresult submit(CUstream stream, Command command) {
    CUgraph graph = stream->capture;
    DriverCall call = command.kernel ? CALL_LAUNCH : command.from ? CALL_COPY : CALL_OTHER;
    if (graph && command.kernel)
        command.from = arena_copy(&graph->arena, command.from, command.bytes, 1);
    if (graph)
        PUSH(&graph->arena, graph->commands, command);
    return perform(stream, call, &command, graph ? 0 : 1);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return submit(
        stream,
        (Command){.to = (void *)(uintptr_t)to, .from = (void *)(uintptr_t)from, .bytes = bytes});
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
    return submit(stream, (Command){.to = (void *)(uintptr_t)to, .bytes = bytes, .fill = value});
}

/* The stand-in for the libraries queues its work so. */
CUresult cuLaunchHostFunc(CUstream stream, void (*function)(void *), void *data) {
    return submit(stream, (Command){.on_host = function, .to = data});
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups_x, unsigned groups_y,
                        unsigned groups_z, unsigned size_x, unsigned size_y, unsigned size_z,
                        unsigned shared_bytes, CUstream stream, void **pointers, void **extra) {
    (void)shared_bytes, (void)pointers;
    Command launch = {.kernel = function,
                      .groups = {groups_x, groups_y, groups_z},
                      .size = {(int)size_x, (int)size_y, (int)size_z},
                      .from = extra ? extra[1] : "",
                      .bytes = extra ? *(size_t *)extra[3] : 0};
    return processor_accepts(&launch) ? submit(stream, launch) : INVALID_VALUE;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    (void)flags;
    *stream = calloc(1, sizeof **stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    return release(stream);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    (void)flags;
    *event = calloc(1, sizeof **event);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
    return release(event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    event->clock = stream->clock;
    return CUDA_SUCCESS;
}

/* NVIDIA's header names a later version, and drivers keep both. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    *milliseconds = (float)((double)(end->clock - start->clock) / 1e6);
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
    (void)mode;
    stream->capture = calloc(1, sizeof *stream->capture);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    *graph = stream->capture;
    stream->capture = NULL;
    return CUDA_SUCCESS;
}

/* The executable graph is the graph itself, which is freed with it. */
CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
    (void)flags;
    *executable = (CUgraphExec)graph;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    CUgraph graph = (CUgraph)executable;
    return perform(stream, CALL_GRAPH, graph->commands.items, graph->commands.count);
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    arena_release(&((CUgraph)executable)->arena);
    return release(executable);
}
