/* The subjects by which a trace names things. Each is 0 while the plan is not traced. */
#pragma once

#include "backends/driver.h"
#include "runtime/tracer.h"

/* These two are for any time at which `trace_epoch` is not 0. */
uint32_t label_thread(void);
uint32_t label_device(Device *device);

uint32_t label_graph(Plan *plan, Graph *graph);
uint32_t label_array(Plan *plan, Slot *slot);
/* Accepts NULL. */
uint32_t label_step(Plan *plan, Step *step);
uint32_t label_kernel(Plan *plan, Step *step, const BoundLaunch *launch);
/* The lane of the kernels, or of the copies, that this thread sends down that stream. */
uint32_t label_queue(Plan *plan, const Lane *lane, bool is_for_copies);
uint32_t label_named(Plan *plan, const char *type, const char *name);
uint32_t label_library_call(Plan *plan, Step *step);
