/* A profiler can drain and report any ring file, however short, and whatever its header says. */
#include "profiler/report.h"
#include "tests/fuzz/fuzz.h"
#include "trace/tap.h"
#include <unistd.h>

/* An input is a trace file, whose own header decides the ring's. */
typedef struct Start {
    uint8_t unread, tail, is_unallocated, is_mine, dropped, unused[11];
} Start;

static const char *write_ring(Arena *arena, Start start, const uint8_t *records, size_t size) {
    char *bytes = arena_alloc(arena, RING_HEADER_BYTES + size, 1);
    uint64_t head = size / sizeof(TraceEvent) + (start.unread == UINT8_MAX ? RING_RECORDS : 0);
    uint64_t tail = start.tail > INT8_MAX ? (uint64_t)(int8_t)start.tail : 0;
#define PUT(field, Type, value) memcpy(bytes + offsetof(Ring, field), &(Type){value}, sizeof(Type))
    PUT(magic, uint64_t, RING_MAGIC);
    PUT(version, uint32_t, TRACE_VERSION);
    PUT(session, int32_t, start.is_mine % 2 ? getpid() : 0);
    PUT(epoch, uint32_t, 1);
    PUT(head, uint64_t, head);
    PUT(tail, uint64_t, tail);
    PUT(dropped, uint64_t, (uint64_t)start.dropped << start.unused[0] % 64);
    memcpy(bytes + RING_HEADER_BYTES, records, size);
    const char *path = as_file(arena, "1.ring", bytes, RING_HEADER_BYTES + size);
    CHECK(start.is_unallocated == UINT8_MAX || truncate(path, sizeof(Ring)) == 0);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Start start;
    if (size < sizeof start)
        return 0;
    memcpy(&start, bytes, sizeof start);
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    Tap tap = {0};
    tap.ring =
        ring_open(write_ring(&arena, start, bytes + sizeof start, size - sizeof start), &tap.file);
    CHECK(tap.ring);
    Trace *trace = trace_create(0);
    if (tap_start(&tap, trace, scratch_folder(), &diags))
        CHECK(!tap_drain(&tap)); /* It has no writer. */
    tap_stop(&tap);
    report_text(&(Text){.arena = &arena}, trace);
    trace_free(trace);
    arena_release(&arena);
    return 0;
}
