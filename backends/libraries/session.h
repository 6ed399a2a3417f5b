/* Running library calls on a CUDA stream. A session serves one stream, which must outlive it.
 * Failures follow backends/driver.h. */
#pragma once

#include "backends/driver.h"
#include "backends/libraries/call.h"

/* The libraries' handles on one device, and the calls that have been prepared with them. */
typedef struct LibrarySession LibrarySession;
/* A call with its descriptors, algorithm or plan. It lasts until its session is closed. */
typedef struct Routine Routine;

/* Where one run of a routine finds its memory. All of it is the device's, on 256-byte boundaries,
 * and the output is apart from the inputs. */
typedef struct RoutineMemory {
    Buffer *operands[OPERAND_COUNT];
    Buffer *workspace;
} RoutineMemory;

bool device_runs_libraries(const Device *device);
LibrarySession *library_session_open(Device *device, Diags *diags);
/* No queued work may use its routines. Accepts NULL. */
void library_session_close(LibrarySession *session);

/* Loads the library if need be. Equal calls share a routine. cuDNN may compile, so this needs a
 * large stack. */
Routine *routine_prepare(LibrarySession *session, const LibraryCall *call, Diags *diags);
size_t routine_workspace_bytes(const Routine *routine);
/* Only queues, so it can be recorded. */
MUST_USE bool routine_run(Routine *routine, Stream *stream, const RoutineMemory *memory,
                          Diags *diags);
/* Waits for the stream, and fails if an operand that `is_index` has a value out of place. */
MUST_USE bool routine_check_indices(Routine *routine, Stream *stream, const RoutineMemory *memory,
                                    Diags *diags);

/* Queues a copy that is made only if the int in `flag` is not 0 when its turn comes. */
MUST_USE bool library_copy_if(LibrarySession *session, Stream *stream, Buffer *flag, Buffer *to,
                              Buffer *from, size_t bytes, Diags *diags);
