/* The processor that has the ptxas at GYRE_PTXAS compile each module, and interprets the PTX. */
#include "tests/backends/cuda/processor.h"
#include "tests/backends/cuda/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { INVALID_PTX = 218, NOT_FOUND = 500 };
enum { NEWEST_OF_PTXAS = 121 };

struct CUmod_st {
    Arena arena;
    NameTable kernels;
};

/* NVRTC asks for the driver's cache through this. */
CUresult cuGetExportTable(const void **table, const void *id);
CUresult cuGetExportTable(const void **table, const void *id) {
    (void)table, (void)id;
    return NOT_FOUND;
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
    free(module);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    *function = name_table_get(&module->kernels, name);
    return *function ? CUDA_SUCCESS : NOT_FOUND;
}

bool processor_accepts(const Command *launch) {
    const PtxKernel *kernel = (PtxKernel *)launch->kernel;
    return launch->bytes == kernel->param_bytes &&
           (kernel->group_size[0] == 0 ||
            memcmp(launch->size, kernel->group_size, sizeof launch->size) == 0);
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int64_t processor_perform(DriverCall call, const Command *commands, int count) {
    (void)call;
    int64_t start = now();
    for (const Command *command = commands; command < commands + count; command++) {
        if (command->kernel)
            ptx_run((PtxKernel *)command->kernel, command->groups, command->size, command->from);
        else if (command->on_host)
            command->on_host(command->to);
        else if (command->from)
            memmove(command->to, command->from, command->bytes);
        else
            memset(command->to, command->fill, command->bytes);
    }
    return now() - start;
}
