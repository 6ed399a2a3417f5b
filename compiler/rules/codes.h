/* The compiler's findings. Codes are stable: users suppress them and keep them in baselines. */
#pragma once

#include "compiler/ir/ir.h"

/* E02xx cannot compile. E03xx are parallel mistakes: they compile, to run in order. */
/* clang-format off */
#define FINDINGS(X) \
    X(RECURSION,       "E0201", "use a loop, or make the recursive call the last thing the method does") \
    X(SYSTEM_CALL,     "E0202", "do this on the host, and pass the result to the task") \
    X(NATIVE_METHOD,   "E0203", "call it on the host, or write it in Java") \
    X(REFLECTION,      "E0204", "name the method or field directly") \
    X(STRING,          "E0205", "use numbers or a CharArray; text may only be built for a `throw`") \
    X(COLLECTION,      "E0206", "pass the elements in an array") \
    X(LOCK,            "E0207", "use @Reduce, an AtomicInteger or KernelContext.atomicAdd") \
    X(CATCH,           "E0208", "test the condition first, or catch the exception around execute()") \
    X(UNKNOWN_SIZE,    "E0209", "size it by a constant or a scalar argument, or pass it in") \
    X(ESCAPE,          "E0210", "keep the object in local variables, and store its numbers in arrays") \
    X(STATIC_WRITE,    "E0211", "write to an array that is passed to the task") \
    X(RETURNS_VALUE,   "E0212", "make the method void, and write the result to an array") \
    X(TOO_LARGE,       "E0213", "split the task, or move work into loops") \
    X(MISSING,         "E0214", "put it on the class path") \
    X(BYTECODE,        "E0215", "compile the class again with javac") \
    X(DEVICE_LIMIT,    "E0216", "choose another device, or stay within this one's limits") \
    X(UNSUPPORTED,     "E0217", NULL) \
    X(DEPENDENCE,      "E0301", "write the results to a second array, or remove @Parallel") \
    X(CARRIED_SCALAR,  "E0302", "compute it from the loop index, or accumulate into a @Reduce array") \
    X(ACCUMULATION,    "E0303", "annotate the array parameter with @Reduce") \
    X(BAD_REDUCE,      "E0304", "combine element 0 with a sum, a product, min or max") \
    X(PARALLEL_EXIT,   "E0305", "skip the work with an `if`, or remove @Parallel") \
    X(UNCOUNTED_LOOP,  "E0306", "count an int by a fixed step up to a bound that the loop leaves alone")

/* Only the checker looks for these. W: suspected. N05xx: speed. E06xx: TornadoVM 5.2 refuses. */
#define CHECKER_FINDINGS(X) \
    X(NO_DEBUG_INFO,     "W0101", "compile with javac -g") \
    X(NOT_CHECKED,       "W0102", NULL) \
    X(DIVERGENT_BARRIER, "E0351", "move the barrier out of the branch or loop, and guard only the work") \
    X(LOCAL_RACE,        "E0352", "call context.localBarrier() between the two accesses") \
    X(OUT_OF_RANGE,      "E0353", "keep the index between 0 and the length less one") \
    X(SHARED_UPDATE,     "E0354", "use context.atomicAdd, or let one thread do it") \
    X(DIVERGENT_MATRIX,  "E0355", "test something that all 32 threads of a warp share, such as localIdx / 32") \
    X(UNAWAITED_COPY,    "E0356", "call asyncCopyCommit() and asyncCopyWaitGroup(0) before the barrier") \
    X(GUARDED_BARRIER,   "W0351", "guard only the work, so that every thread reaches the barrier") \
    X(LIKELY_LOCAL_RACE, "W0352", "call context.localBarrier() between the two accesses") \
    X(NEVER_COPIED,      "W0401", "name it in transferToHost, or in persistOnDevice if it should stay there") \
    X(UNUSED_GRID_KEY,   "W0402", "a key is the graph's name, a dot and the task's name") \
    X(NO_GRID,           "W0403", "give it a WorkerGrid in a GridScheduler, and pass that to withGridScheduler") \
    X(REPEATED_TASK,     "W0404", "give each task of a graph its own name") \
    X(RUN_IN_INITIALISER, "W0405", "run it from a method that is called after the class is initialised") \
    X(SCHEDULE,          "N0501", NULL) \
    X(STRIDED,           "N0502", "lay the data out so that neighbouring threads use neighbouring elements") \
    X(CHECK_REMAINS,     "N0503", "bound the value with a test or a mask that the compiler can see") \
    X(DOUBLE_ARITHMETIC, "N0504", "write constants as 0.5f, and use TornadoMath's float functions") \
    X(PORTABLE_HANDLING, "W0601", "test the condition, and write a status to an array") \
    X(PORTABLE_TYPE,     "W0602", "use numbers, arrays of numbers and the API's types") \
    X(PORTABLE_THROW,    "E0601", "write a status to an array instead") \
    X(PORTABLE_LAMBDA,   "E0602", "call a static method") \
    X(PORTABLE_RECURSION, "E0603", "use a loop") \
    X(PORTABLE_NAME,     "E0604", "rename the method") \
    X(PORTABLE_REDUCTIONS, "E0605", "give each reduction a task of its own") \
    X(PORTABLE_STATIC_GRAPH, "E0606", "build the graph in a method that is called after the class is initialised")
/* clang-format on */

#define AS_FINDING_ENUM(id, ...) E_##id,
typedef enum { FINDINGS(AS_FINDING_ENUM) CHECKER_FINDINGS(AS_FINDING_ENUM) FINDING_COUNT } Finding;

const char *finding_code(Finding finding);
/* Adds a finding, unless the same one stands at that place already; returns NULL then. The first
 * class are errors, the second warnings. */
PRINTF_LIKE(4, 0)
Diag *report_va(Diags *diags, Finding finding, const Position *position, const char *format,
                va_list args);
PRINTF_LIKE(4, 5)
Diag *report(Diags *diags, Finding finding, const Position *position, const char *format, ...);
/* Sets a diagnostic's chain, leaving out the frames of generated classes. */
void diag_locate(Arena *arena, Diag *diag, const Position *position);
/* Adds a second place, in the user's own code, to a finding, which may be NULL. */
void diag_relate(Arena *arena, Diag *diag, const char *label, const Position *position);
