#include "runtime/parallel_copy.h"

#include "base/cores.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum {
    MAX_THREADS = 8,
    PIECE_BYTES = 128 << 10,
    SHARED_FROM_BYTES = 1 << 20,
    IDLE_YIELDS = 500, /* The chunks of one transfer follow each other too closely for a sleep. */
};

/* The one copy that is being shared. Its caller takes pieces too, so it never depends on helpers.
 */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    char *to;
    const char *from;
    _Atomic size_t untaken, unfinished; /* Bytes. Pieces are taken from the end. */
} job = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER};

static void copy_pieces(void) {
    for (size_t left = job.untaken; left > 0; left = job.untaken) {
        size_t offset = (left - 1) / PIECE_BYTES * PIECE_BYTES, bytes = left - offset;
        if (!atomic_compare_exchange_weak(&job.untaken, &left, offset))
            continue;
        /* The job cannot end, or give way to another, while this piece is unfinished. */
        memcpy(job.to + offset, job.from + offset, bytes);
        job.unfinished -= bytes;
    }
}

static void *help(void *unused) {
    for (;;) {
        copy_pieces();
        for (int i = 0; i < IDLE_YIELDS && job.untaken == 0; i++)
            sched_yield();
        if (job.untaken > 0)
            continue;
        pthread_mutex_lock(&job.lock);
        while (job.untaken == 0)
            pthread_cond_wait(&job.posted, &job.lock);
        pthread_mutex_unlock(&job.lock);
    }
    return unused;
}

static void start_helpers(void) {
    int count = usable_cores();
    pthread_t thread;
    for (int i = 1; i < MIN(count, MAX_THREADS); i++)
        if (pthread_create(&thread, NULL, help, NULL) == 0)
            pthread_detach(thread);
}

void parallel_copy(void *to, const void *from, size_t bytes) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (bytes < SHARED_FROM_BYTES || pthread_mutex_trylock(&turn) != 0) {
        memcpy(to, from, bytes);
        return;
    }
    pthread_once(&started, start_helpers);
    pthread_mutex_lock(&job.lock);
    job.to = to;
    job.from = from;
    job.unfinished = bytes;
    job.untaken = bytes;
    pthread_cond_broadcast(&job.posted);
    pthread_mutex_unlock(&job.lock);
    copy_pieces();
    while (job.unfinished > 0)
        sched_yield();
    pthread_mutex_unlock(&turn);
}
