#include "runtime/build_ahead.h"

#include <pthread.h>

enum { STACK_BYTES = 64 << 20 };

struct BuildAhead {
    Arena arena; /* This struct is in it. */
    pthread_t thread;
    Device *device;
    ModuleCode code;
    CacheOutcome outcome;
    Module *module;
};

/* A failure is left for the step's own build to meet and report. */
static void *run(void *data) {
    BuildAhead *build = data;
    build->module = kernel_cache_acquire(build->device, &build->code, &build->outcome,
                                         &(Diags){.arena = &build->arena});
    return NULL;
}

static void release(BuildAhead *build) {
    Arena arena = build->arena;
    arena_release(&arena);
}

BuildAhead *build_ahead_start(Device *device, ModuleCode code) {
    Arena arena = {0};
    BuildAhead *build = NEW(&arena, BuildAhead);
    *build = (BuildAhead){.arena = arena, .device = device, .code = code};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int status = pthread_create(&build->thread, &attributes, run, build);
    pthread_attr_destroy(&attributes);
    if (status == 0)
        return build;
    release(build);
    return NULL;
}

Module *build_ahead_finish(BuildAhead *build, CacheOutcome *outcome) {
    if (!build)
        return NULL;
    pthread_join(build->thread, NULL);
    Module *module = build->module;
    *outcome = build->outcome;
    release(build);
    return module;
}
