/* Queueing a command on a lane, timed if anybody is watching. A copy is of the slot's array. */
#pragma once

#include "runtime/schedule.h"

MUST_USE bool command_launch(Plan *plan, Lane *lane, Step *step, const BoundLaunch *launch);
MUST_USE bool command_call(Plan *plan, Lane *lane, Step *step, const RoutineMemory *memory);
MUST_USE bool command_replay(Plan *plan, Lane *lane, Schedule *schedule);
MUST_USE bool command_upload(Plan *plan, Lane *lane, Slot *slot, Buffer *to, size_t offset,
                             const void *from, size_t bytes);
MUST_USE bool command_download(Plan *plan, Lane *lane, Slot *slot, void *to, Buffer *from,
                               size_t offset, size_t bytes);
MUST_USE bool command_copy(Plan *plan, Lane *lane, Slot *slot, Buffer *to, size_t to_offset,
                           Buffer *from, size_t from_offset, size_t bytes);
