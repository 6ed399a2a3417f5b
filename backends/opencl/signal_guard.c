#include "backends/opencl/signal_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

enum { CLASSIC_SIGNAL_LIMIT = 32 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int depth, turn = -1;
static struct sigaction saved[CLASSIC_SIGNAL_LIMIT];

/* Each class loader has a copy of this library, and copies share no variable. They take turns by
 * locking a folder that is this process's alone. Without /proc there is no such folder. */
static void await_turn(void) {
    turn = open("/proc/self/fd", O_RDONLY | O_CLOEXEC);
    while (turn >= 0 && flock(turn, LOCK_EX) != 0 && errno == EINTR)
        continue;
}

/* Closing is not enough if the driver has forked. */
static void end_turn(void) {
    if (turn < 0)
        return;
    flock(turn, LOCK_UN);
    close(turn);
}

void signal_guard_enter(void) {
    pthread_mutex_lock(&lock);
    if (depth++ == 0) {
        await_turn();
        for (int number = 1; number < CLASSIC_SIGNAL_LIMIT; number++)
            sigaction(number, NULL, &saved[number]);
    }
    pthread_mutex_unlock(&lock);
}

void signal_guard_leave(void) {
    pthread_mutex_lock(&lock);
    for (int number = 1; number < CLASSIC_SIGNAL_LIMIT; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved[number].sa_handler)
            sigaction(number, &saved[number], NULL);
    }
    if (--depth == 0)
        end_turn();
    pthread_mutex_unlock(&lock);
}
