/* Steps whose modules are built in order, while spare cores work on those further on. */
#pragma once

#include "runtime/schedule.h"

typedef struct BuildQueue {
    Steps steps;
    int built, offered; /* How many steps are done, and have had the chance of a thread. */
    int running;
} BuildQueue;

void build_queue_add(Plan *plan, BuildQueue *queue, const Schedule *schedule);
/* Whether the next step is one of this schedule's. */
bool build_queue_is_at(const BuildQueue *queue, const Schedule *schedule);
/* Builds the next step. A failure goes to `diags`. */
MUST_USE bool build_queue_advance(Plan *plan, BuildQueue *queue, Diags *diags);
