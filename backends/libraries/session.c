#include "backends/libraries/engine.h"

#include <pthread.h>

static pthread_mutex_t binding_lock = PTHREAD_MUTEX_INITIALIZER;
static const Binder *bound[LIBRARY_COUNT];

/* Handles outlive plans. They are slow to make, and destroying one waits for the whole device,
 * which would break a graph that another thread is recording. */
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static LibrarySession *idle;

bool device_runs_libraries(const Device *device) {
    return device->ops == &cuda_ops;
}

static LibrarySession *take_idle(const Device *device) {
    pthread_mutex_lock(&idle_lock);
    LibrarySession **link = &idle;
    while (*link && (*link)->device != device)
        link = &(*link)->next_idle;
    LibrarySession *session = *link;
    if (session)
        *link = session->next_idle;
    pthread_mutex_unlock(&idle_lock);
    return session;
}

LibrarySession *library_session_open(Device *device, Diags *diags) {
    LibrarySession *session = take_idle(device);
    session = session ? session : driver_new(device, sizeof *session, diags);
    if (session) {
        session->device = device;
        session->known = (NameTable){.arena = &session->arena};
    }
    return session;
}

static void release(Routine *routine) {
    if (routine->call.engine->release)
        routine->call.engine->release(routine->state);
}

void library_session_close(LibrarySession *session) {
    if (!session)
        return;
    cuda_enter(session->device, NULL);
    for (int i = 0; i < session->routines.count; i++)
        release(session->routines.items[i]);
    for (int id = 0; id < LIBRARY_COUNT; id++)
        if (session->handles[id] && bound[id]->set_stream)
            (*bound[id]->set_stream)(session->handles[id], NULL);
    memset(&session->routines, 0, sizeof session->routines);
    arena_release(&session->arena);
    pthread_mutex_lock(&idle_lock);
    session->next_idle = idle;
    idle = session;
    pthread_mutex_unlock(&idle_lock);
}

static bool bind(const Binder *binder, const Device *device, Diags *diags) {
    int version = 0;
    pthread_mutex_lock(&binding_lock);
    if (!bound[binder->id] &&
        cuda_check(device, cu.DriverGetVersion(&version), "tell its version", diags)) {
        const char *path = library_locate(binder->id, version / 1000, diags);
        if (path && dl_bind(binder->table, path, binder->symbols, binder->symbol_count, diags))
            bound[binder->id] = binder;
    }
    bool succeeded = bound[binder->id];
    pthread_mutex_unlock(&binding_lock);
    return succeeded;
}

bool job_failed(Job *job, const char *function, bool is_out_of_memory, const char *cause) {
    return driver_error(job->routine->session->device, job->diags, is_out_of_memory,
                        arena_printf(job->diags->arena, "complete %s", function), cause);
}

static void *address_of(const Buffer *buffer) {
    return buffer ? (void *)(uintptr_t)cuda_address_of(buffer) : NULL;
}

static Job job_for(Routine *routine, Diags *diags) {
    return (Job){.routine = routine,
                 .call = &routine->call,
                 .handle = &routine->session->handles[routine->call.engine->binder->id],
                 .diags = diags};
}

static Job run_for(Routine *routine, Stream *stream, const RoutineMemory *memory, Diags *diags) {
    Job job = job_for(routine, diags);
    job.stream = cuda_stream_of(stream);
    job.workspace = address_of(memory->workspace);
    for (int role = 0; role < OPERAND_COUNT; role++)
        job.operands[role] = address_of(memory->operands[role]);
    return job;
}

/* The libraries differ on whether they take an empty result. */
static bool is_empty(const Routine *routine) {
    return routine->call.operands[OPERAND_OUTPUT].bytes == 0;
}

Routine *routine_prepare(LibrarySession *session, const LibraryCall *call, Diags *diags) {
    void **known = name_table_slot(&session->known, call->key);
    const Engine *engine = call->engine;
    if (*known || !cuda_enter(session->device, diags) ||
        !bind(engine->binder, session->device, diags))
        return *known;
    Routine *routine = NEW(&session->arena, Routine);
    *routine = (Routine){.session = session,
                         .call = *call,
                         .state = arena_alloc(&session->arena, 1, engine->state_bytes)};
    routine->call.key = NULL;
    Job job = job_for(routine, diags);
    if (!is_empty(routine) && !engine->prepare(&job)) {
        release(routine);
        return NULL;
    }
    PUSH(&session->arena, session->routines, routine);
    return *known = routine;
}

size_t routine_workspace_bytes(const Routine *routine) {
    return routine->workspace_bytes;
}

bool routine_run(Routine *routine, Stream *stream, const RoutineMemory *memory, Diags *diags) {
    Job job = run_for(routine, stream, memory, diags);
    return is_empty(routine) ||
           (cuda_enter(stream->device, diags) && routine->call.engine->run(&job));
}

bool routine_check_indices(Routine *routine, Stream *stream, const RoutineMemory *memory,
                           Diags *diags) {
    Job job = run_for(routine, stream, memory, diags);
    return is_empty(routine) ||
           (cuda_enter(stream->device, diags) && routine->call.engine->check_indices(&job));
}
