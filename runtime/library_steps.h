/* Steps that call one of NVIDIA's libraries. library_calls.c drafts them, and library_steps.c runs
 * them. */
#pragma once

#include "backends/libraries/session.h"
#include "runtime/draft.h"

/* Which contents of an array of indices were found valid. */
typedef struct Checked {
    uint64_t serial, version;
} Checked;

struct LibraryStep {
    LibraryCall call;
    Routine *routine;
    /* For each operand, positions among the step's uses: of its array, and of the memory that the
     * library is given. They differ for an input that the call would otherwise change. */
    int arrays[OPERAND_COUNT], given[OPERAND_COUNT];
    Checked checked[OPERAND_COUNT];
    bool may_follow_fault;
    uint64_t saved_in;  /* The last run in which its outputs were set aside if there was a fault. */
    bool follows_fault; /* Known, in this run. */
};

Step *draft_library_call(Draft *draft, int task, bool may_follow_fault);
/* Loads the libraries and chooses their algorithms, once each step has its lane. */
MUST_USE bool draft_library_routines(Draft *draft);
/* Makes the call's exception of the errors from position `first` on, and returns false. */
bool library_call_fail(Plan *plan, const Task *task, int first);

/* Follows the acquisition of the step's arrays. */
MUST_USE bool library_acquire(Plan *plan, Step *step, Lane *lane);
MUST_USE bool library_launch(Plan *plan, Step *step, Lane *lane);
/* Queues the undoing of the calls that ran after the step that faulted. */
MUST_USE bool library_undo_after(Plan *plan, const Step *faulted);
