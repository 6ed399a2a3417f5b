#pragma once

/* How many cores this thread may run on; at least 1. */
int usable_cores(void);
