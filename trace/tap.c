#include "trace/tap.h"

#include <errno.h>
#include <unistd.h>

bool tap_start(Tap *tap, Trace *trace, const char *folder, Diags *diags) {
    Ring *ring = tap->ring;
    tap->decoder = (Decoder){.trace = trace};
    if (ring->version != TRACE_VERSION)
        return diag_error(diags, "process %d runs another release of Gyre: use its tornado-prof",
                          ring->process);
    bool is_mine = ring->session == getpid();
    if ((!is_mine && ring_has_session(ring, folder)) || !ring_lock(tap->file, RING_READER))
        return diag_error(diags, "another tornado-prof is reading process %d", ring->process);
    /* Reading past the end of a file that was cut short would be fatal. */
    bool is_whole = lseek(tap->file, 0, SEEK_END) >= (off_t)sizeof *ring;
    return (is_mine && ring->epoch && is_whole) || ring_start(ring, tap->file) ||
           diag_error(diags, "cannot make room for the events of process %d: %s", ring->process,
                      strerror(errno));
}

/* The records are copied first, so that a subject is in one piece and nothing changes under us. */
static void read_records(Tap *tap) {
    static TraceEvent copied[MAX_FIELDS_BYTES / sizeof(TraceEvent) * 2];
    Ring *ring = tap->ring;
    const uint64_t head = ring->head;
    for (uint64_t tail = ring->tail; tail != head && !tap->decoder.is_damaged;) {
        size_t count = MIN(head - tail, COUNT_OF(copied));
        for (size_t i = 0; i < count; i++)
            copied[i] = ring->records[(tail + i) % RING_RECORDS];
        size_t taken = decoder_feed(&tap->decoder, copied, count);
        tap->decoder.is_damaged |= taken == 0 || head - tail > RING_RECORDS;
        ring->tail = tail += taken;
    }
}

bool tap_drain(Tap *tap) {
    bool is_alive = ring_is_held(tap->file, RING_WRITER);
    read_records(tap);
    uint64_t dropped = tap->ring->dropped;
    TraceEvent loss = {
        .kind = TRACE_DROPPED, .start = trace_clock(), .count = (int64_t)(dropped - tap->dropped)};
    if (loss.count > 0 && trace_add(tap->decoder.trace, &loss))
        tap->dropped = dropped;
    return is_alive && !tap->decoder.is_damaged;
}

void tap_stop(Tap *tap) {
    tap->ring->epoch = 0;
    ring_close(tap->ring, tap->file);
}
