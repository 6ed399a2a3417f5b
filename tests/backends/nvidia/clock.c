/* A processor for the stand-in driver that runs nothing, so that times are exact. A kernel whose
 * name starts with `takes` and a number takes so many microseconds, and a copy a nanosecond a byte.
 */
#include "tests/backends/cuda/processor.h"
#include "tests/backends/nvidia/tools.h"

/* The linter also sees this file where the headers are not installed. */
#ifdef WITH_NVIDIA_HEADERS
#include <cupti_driver_cbid.h>
#include <stdlib.h>
#include <string.h>

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    (void)module;
    *function = (CUfunction)(1 + strtoul(name + strcspn(name, "0123456789"), NULL, 10));
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute which, CUfunction function) {
    (void)function;
    *value = which == CU_FUNC_ATTRIBUTE_NUM_REGS ? 40 : 0;
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, CUfunction function, int threads,
                                                     size_t bytes) {
    (void)function, (void)bytes;
    *groups = 1536 / threads;
    return CUDA_SUCCESS;
}

bool processor_accepts(const Command *launch) {
    return launch->kernel;
}

int64_t processor_perform(DriverCall call, const Command *commands, int count) {
    static const uint32_t functions[] = {[CALL_LAUNCH] = CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
                                         [CALL_COPY] = CUPTI_DRIVER_TRACE_CBID_cuMemcpyAsync,
                                         [CALL_GRAPH] = CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch};
    if (call == CALL_OTHER)
        return 0;
    Activity *activities = calloc((size_t)count + 1, sizeof *activities);
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        intptr_t kernel = (intptr_t)commands[i].kernel;
        activities[i] =
            (Activity){kernel ? 1000 * (kernel - 1) : (int64_t)commands[i].bytes, kernel != 0};
        total += activities[i].nanoseconds;
    }
    cupti_observe(functions[call], activities, count);
    free(activities);
    return total;
}
#endif
