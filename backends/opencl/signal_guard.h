/* OpenCL runtimes replace signal handlers when they start and when they compile. The JVM needs its
 * own for null checks and safepoints, so such calls go between these two. Threads may overlap,
 * but not those of two copies of the library: PoCL crashes if both start it at once. */
#pragma once

void signal_guard_enter(void);
/* Puts back the handlers that were there before the first overlapping `signal_guard_enter`. */
void signal_guard_leave(void);
