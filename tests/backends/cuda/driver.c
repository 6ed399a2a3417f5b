/* A libcuda for machines with no GPU. It describes an H100, or the architecture in
 * GYRE_STAND_IN_SM, has the ptxas at GYRE_PTXAS compile each module, and interprets the PTX. */
#include "backends/cuda/api.h"
#include "tests/backends/cuda/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { INVALID_VALUE = 1, INVALID_PTX = 218, NOT_FOUND = 500 };
enum { NEWEST_OF_PTXAS = 121 };

typedef struct Command {
    const PtxKernel *kernel;
    unsigned groups[3];
    int size[3];
    void *to;
    const void *from; /* A launch's params; NULL for a fill. */
    size_t bytes;
    unsigned char fill;
    void (*on_host)(void *to);
} Command;

struct CUgraph_st {
    Arena arena;
    LIST(Command) commands;
};

struct CUstream_st {
    CUgraph capture;
};

struct CUmod_st {
    Arena arena;
    NameTable kernels;
};

struct CUevent_st {
    struct timespec time;
};

static int architecture(void) {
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

/* NVRTC asks for the driver's cache through this. */
CUresult cuGetExportTable(const void **table, const void *id);
CUresult cuGetExportTable(const void **table, const void *id) {
    (void)table, (void)id;
    return NOT_FOUND;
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
    (void)address, (void)size, (void)device;
    return INVALID_VALUE;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
    (void)device;
    const int values[128] = {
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

static void perform(const Command *command) {
    if (command->kernel)
        ptx_run(command->kernel, command->groups, command->size, command->from);
    else if (command->on_host)
        command->on_host(command->to);
    else if (command->from)
        memmove(command->to, command->from, command->bytes);
    else
        memset(command->to, command->fill, command->bytes);
}

static CUresult submit(CUstream stream, Command command) {
    CUgraph graph = stream->capture;
    if (graph && command.kernel)
        command.from = arena_copy(&graph->arena, command.from, command.bytes, 1);
    if (graph)
        PUSH(&graph->arena, graph->commands, command);
    else
        perform(&command);
    return CUDA_SUCCESS;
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

/* Its messages go to standard error, and it takes none older than sm_75. */
static bool passes_ptxas(const char *text) {
    char command[128];
    snprintf(command, sizeof command, "\"$GYRE_PTXAS\" -arch=sm_%d -Werror -o /dev/null -",
             MIN(MAX(architecture(), 75), NEWEST_OF_PTXAS));
    FILE *ptxas = popen(command, "w");
    return ptxas && (fputs(text, ptxas), pclose(ptxas) == 0);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned option_count,
                            CUjit_option *options, void **values) {
    (void)option_count, (void)options, (void)values;
    if (!passes_ptxas(image))
        return INVALID_PTX;
    *module = calloc(1, sizeof **module);
    (*module)->kernels.arena = &(*module)->arena;
    ptx_parse(image, &(*module)->kernels);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    arena_release(&module->arena);
    return release(module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    *function = name_table_get(&module->kernels, name);
    return *function ? CUDA_SUCCESS : NOT_FOUND;
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups_x, unsigned groups_y,
                        unsigned groups_z, unsigned size_x, unsigned size_y, unsigned size_z,
                        unsigned shared_bytes, CUstream stream, void **pointers, void **extra) {
    (void)shared_bytes, (void)pointers;
    PtxKernel *kernel = (PtxKernel *)function;
    const int size[3] = {(int)size_x, (int)size_y, (int)size_z};
    size_t bytes = extra ? *(size_t *)extra[3] : 0;
    bool is_required = kernel->group_size[0] > 0;
    if (bytes != kernel->param_bytes ||
        (is_required && memcmp(size, kernel->group_size, sizeof size) != 0))
        return INVALID_VALUE;
    return submit(stream, (Command){.kernel = kernel,
                                    .groups = {groups_x, groups_y, groups_z},
                                    .size = {size[0], size[1], size[2]},
                                    .from = extra ? extra[1] : "",
                                    .bytes = bytes});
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
    (void)stream;
    return clock_gettime(CLOCK_MONOTONIC, &event->time);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    *milliseconds = (float)(end->time.tv_sec - start->time.tv_sec) * 1e3F +
                    (float)(end->time.tv_nsec - start->time.tv_nsec) / 1e6F;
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
    (void)stream;
    for (int i = 0; i < ((CUgraph)executable)->commands.count; i++)
        perform(&((CUgraph)executable)->commands.items[i]);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    arena_release(&((CUgraph)executable)->arena);
    return release(executable);
}
