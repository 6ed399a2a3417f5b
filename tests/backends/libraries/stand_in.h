/* One library that stands in for cuBLAS, cuBLASLt, cuFFT, cuSPARSE and cuDNN. It is written against
 * NVIDIA's own headers and computes on the host, in the turn of the stand-in driver's stream. */
#pragma once

#include <stdlib.h>

/* The linter also sees these files where the headers are not installed. */
#if __has_include(<cublasLt.h>) && __has_include(<cudnn.h>)
#define HAS_HEADERS 1

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <cusparse.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The manuals' rules. Breaking one ends the process. */
#define REQUIRE(rule) ((rule) ? (void)0 : rule_is_broken(#rule, __FILE__, __LINE__))
_Noreturn void rule_is_broken(const char *rule, const char *file, int line);

/* Each call asks for so much workspace, and spoils it. */
enum { WORKSPACE_BYTES = 4096 };

typedef struct Tensor {
    void *data;
    cudaDataType type;
    int64_t sizes[4], strides[4];
} Tensor;

/* An axis of size 1 is broadcast. */
double tensor_get(const Tensor *tensor, const int64_t *at);
void tensor_set(const Tensor *tensor, const int64_t *at, double value);
Tensor tensor_packed(cudaDataType type, int64_t n, int64_t c, int64_t h, int64_t w);
/* Steps through every position from all zeros. False after the last. */
bool tensor_step(const Tensor *tensor, int64_t *at);

#define AT(...) ((const int64_t[]){__VA_ARGS__})
#define FOR_EACH_POSITION(at, tensor)                                                              \
    for (int64_t at[4] = {0}, goes_on = 1; goes_on; goes_on = tensor_step(tensor, at))

typedef struct Handle {
    cudaStream_t stream;
    void *workspace;
    size_t workspace_bytes;
    cublasMath_t math;
} Handle;

/* These return a status of success. `out` points to a pointer. */
int make_object(void *out, const void *content, size_t bytes);
int make_handle(void *out);
int free_object(const void *object);
/* Runs `work` on a copy of `data` in the stream's turn. `workspace` may be NULL. */
int enqueue(cudaStream_t stream, void *workspace, void (*work)(void *), const void *data,
            size_t bytes);

#define MAKE(out, Type, ...) make_object(out, &(Type){__VA_ARGS__}, sizeof(Type))
#endif
