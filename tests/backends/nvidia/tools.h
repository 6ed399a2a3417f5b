/* The stand-in for CUPTI, NVML and NVTX, written against NVIDIA's own headers. */
#pragma once

#include <stdint.h>

typedef struct Activity {
    int64_t nanoseconds;
    int is_kernel;
} Activity;

/* One driver call, which runs these in order. */
void cupti_observe(uint32_t function, const Activity *activities, int count);
