/* What a plan prints when it is asked to: kernels, builds, launches and transfers. */
#pragma once

#include "runtime/features.h"
#include "runtime/kernel_cache.h"
#include "runtime/schedule.h"

/* Whether each launch must pass through `report_launch`. */
bool report_wants_launches(const Plan *plan);

void report_kernel(Plan *plan, const ModuleCode *code);
void report_features(Plan *plan, const Features *features, const Program *program,
                     const Device *device);
void report_build(Plan *plan, const Step *step, const ModuleCode *code, CacheOutcome outcome);
void report_launch(Plan *plan, const Step *step, const Lane *lane, const DispatchSpec *spec);
void report_library_call(Plan *plan, const Step *step, const Lane *lane);
void report_jvm_step(Plan *plan, const Step *step);
void report_transfer(Plan *plan, const char *verb, const Storage *storage, const Copy *copy,
                     size_t bytes);
/* Warns of arguments whose host contents a task reads although the graph never declares them. */
void report_undeclared(Plan *plan, const Schedule *schedule);
