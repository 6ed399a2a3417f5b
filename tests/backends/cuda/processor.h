/* What gives the stand-in driver its modules and runs its commands: interpreter.c, or the clock of
 * ../nvidia/clock.c. With that one, the driver is compiled against NVIDIA's own header. */
#pragma once

#include "base/arena.h"
#ifdef WITH_NVIDIA_HEADERS
#include <cuda.h>
#else
#include "backends/cuda/api.h"
#endif

#define INVALID_VALUE ((CUresult)1)

typedef struct Command {
    CUfunction kernel;
    unsigned groups[3];
    int size[3];
    void *to;
    const void *from; /* A launch's params; NULL for a fill. */
    size_t bytes;
    unsigned char fill;
    void (*on_host)(void *to);
} Command;

typedef enum { CALL_LAUNCH, CALL_COPY, CALL_GRAPH, CALL_OTHER } DriverCall;

int architecture(void);

bool processor_accepts(const Command *launch);
/* Runs one call's commands, of which a captured call has none. Returns the nanoseconds they took.
 */
int64_t processor_perform(DriverCall call, const Command *commands, int count);
