/* A module that another thread builds while its step's turn has not come. */
#pragma once

#include "runtime/kernel_cache.h"

typedef struct BuildAhead BuildAhead;

/* NULL if no thread can be started. What `code` points to must outlive the build. */
BuildAhead *build_ahead_start(Device *device, ModuleCode code);
/* Waits for the build and frees it. NULL if it failed, or if `build` is NULL. */
Module *build_ahead_finish(BuildAhead *build, CacheOutcome *outcome);
