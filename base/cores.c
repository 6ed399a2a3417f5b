#include "base/cores.h"

#include <sched.h>
#include <unistd.h>

int usable_cores(void) {
#ifdef __APPLE__
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
#else
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#endif
}
