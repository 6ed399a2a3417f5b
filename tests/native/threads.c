/* What the runtime's threads share, used by several at once. The `tsan` preset watches this. */
#include "base/files.h"
#include "runtime/blocks.h"
#include "runtime/build_ahead.h"
#include "runtime/deep_stack.h"
#include "runtime/parallel_copy.h"
#include "tests/native/devices.h"
#include "trace/tap.h"
#include "trace/writer.h"
#include <pthread.h>

enum { THREADS = 4, ROUNDS = 8, COPIED_BYTES = (1 << 20) + 12345 };

static void copy_in_parallel(Arena *arena, int mark) {
    char *from = arena_alloc(arena, COPIED_BYTES, 1), *to = arena_alloc(arena, COPIED_BYTES + 1, 1);
    memset(from, mark, COPIED_BYTES);
    parallel_copy(to, from, COPIED_BYTES);
    CHECK(memcmp(to, from, COPIED_BYTES) == 0 && to[COPIED_BYTES] == 0);
}

static void count_visit(void *visits) {
    ++*(int *)visits;
}

static void visit_own_stack(void *visits) {
    deep_stack_escape(count_visit, visits);
    count_visit(visits);
}

/* No other thread may be given the same block meanwhile. */
static void hold_blocks(Device *device, int mark, Diags *diags) {
    Block slice, large;
    MUST(diags, block_alloc(&slice, device, BLOCK_SLICE, 100, diags));
    memset(slice.buffer->host, mark, 100);
    MUST(diags, block_alloc(&large, device, BLOCK_DEVICE, 1 << 18, diags));
    block_free(&large, true);
    blocks_trim(device);
    CHECK_INT(((char *)slice.buffer->host)[99], mark);
    block_free(&slice, true);
}

static void build_twice(Arena *arena, Device *device, Diags *diags) {
    ModuleCode code = portable_code(arena, device, "KERNEL k(GLOBAL int *a THREAD) { a[X] = 1; }");
    BuildAhead *build = build_ahead_start(device, code);
    CacheOutcome outcome;
    Module *own = kernel_cache_acquire(device, &code, NULL, diags);
    Module *ahead = build_ahead_finish(build, &outcome);
    MUST(diags, own && own == ahead);
    kernel_cache_release(own);
    kernel_cache_release(ahead);
}

static void *work(void *number) {
    for (int round = 0; round < ROUNDS; round++) {
        Arena arena = {0};
        Diags diags = {.arena = &arena};
        int mark = 1 + *(int *)number * ROUNDS + round, visits = 0;
        copy_in_parallel(&arena, mark);
        MUST(&diags, deep_stack_run(visit_own_stack, &visits, &diags));
        CHECK_INT(visits, 2);
        hold_blocks(backend_load(BACKEND_SIMULATOR)->devices.items[0], mark, &diags);
        const Backend *opencl = backend_load(BACKEND_OPENCL);
        if (!opencl->absence) {
            hold_blocks(opencl->devices.items[0], mark, &diags);
            build_twice(&arena, opencl->devices.items[0], &diags);
        }
        arena_release(&arena);
    }
    return NULL;
}

int main(void) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    const char *folder = mkdtemp(arena_strdup(&arena, "/tmp/gyre-threads.XXXXXX"));
    CHECK(folder && setenv("GYRE_TRACE_DIR", folder, true) == 0);
    MUST(&diags, trace_open("threads", &diags));
    Tap tap = {0};
    Trace *trace = trace_create(0);
    CHECK((tap.ring = ring_open(ring_list(&arena, folder).items[0], &tap.file)));
    MUST(&diags, tap_start(&tap, trace, folder, &diags));

    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        CHECK_INT(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        CHECK_INT(pthread_join(threads[i], NULL), 0);

    CHECK(tap.ring->head > 0 && tap_drain(&tap));
    tap_stop(&tap);
    trace_free(trace);
    remove_tree(folder);
    arena_release(&arena);
    return 0;
}
