/* What the files that call the libraries share. Each declares the part of its library that it uses,
 * so that the build needs no SDK; tests/backends/libraries checks that against NVIDIA's headers. */
#pragma once

#include "backends/cuda/cuda.h"
#include "backends/libraries/locate.h"
#include "backends/libraries/session.h"
#include "base/dl.h"
#include "base/name_table.h"

/* A library's functions, all of which return 0 for success. */
typedef struct Binder {
    LibraryId id;
    void *table;
    const Symbol *symbols;
    size_t symbol_count;
    int (**set_stream)(void *handle, CUstream stream); /* In the table, if its handle has one. */
} Binder;

struct LibrarySession {
    Device *device;
    void *handles[LIBRARY_COUNT];
    CUmodule kernels;
    Arena arena; /* The rest is for one user. */
    NameTable known;
    LIST(Routine *) routines;
    LibrarySession *next_idle;
};

struct Routine {
    LibrarySession *session;
    LibraryCall call;
    size_t workspace_bytes;
    void *state; /* The engine's, which starts zeroed. */
};

/* A routine being prepared or run, in its device's context. */
typedef struct Job {
    Routine *routine;
    const LibraryCall *call;
    void **handle; /* The session's for this library. It starts as NULL. */
    Diags *diags;
    /* Of a run: */
    CUstream stream;
    void *operands[OPERAND_COUNT], *workspace;
} Job;

struct Engine {
    const Binder *binder;
    size_t state_bytes;
    bool (*prepare)(Job *job);
    bool (*run)(Job *job);
    void (*release)(void *state);    /* Optional. Also follows a `prepare` that failed. */
    bool (*check_indices)(Job *job); /* If an operand `is_index`. */
};

extern const Engine cublas_engine, cublas_vector_engine, cublaslt_engine, cufft_engine,
    cudnn_engine, attention_engine, cusparse_engine;

#define AS_LIBRARY_FIELD(name, symbol, params) int(*name) params;

/* For a descriptor that needs an aligned address from the start. Each run sets the true one. */
#define NO_ADDRESS_YET ((void *)256)

/* Reports that one of the library's functions failed, and returns false. */
bool job_failed(Job *job, const char *function, bool is_out_of_memory, const char *cause);

/* ---- cublas.c ---- */

enum { CUBLAS_ALLOC_FAILED = 3, CUBLAS_COMPUTE_32F = 68 };

size_t cublas_workspace_bytes(const Job *job);

/* ---- kernels.c ---- */

MUST_USE bool kernels_load(LibrarySession *session, Diags *diags);
/* The job's output = its activation of (the floats in `sums` + its bias). */
MUST_USE bool kernels_activate(Job *job, const void *sums);

/* The ints from `first` to before `end` must be from `low` to `high`. */
typedef struct IndexRule {
    int role;
    bool ascends; /* Nor may one be less than the one before it. */
    int64_t first, end, low, high;
} IndexRule;

/* Uses so much of the workspace for each rule, and waits. */
enum { INDEX_RULE_BYTES = 8 };
MUST_USE bool kernels_check_indices(Job *job, const IndexRule *rules, int count);
