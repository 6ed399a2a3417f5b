/* The parts of cuDNN 9 that cudnn.c and attention.c call. */
#pragma once

#include "backends/libraries/engine.h"

/* cudnnConvolutionFwdAlgoPerf_t */
typedef struct ConvolutionChoice {
    int algorithm, status, unread_time[2];
    size_t workspace_bytes;
    int unread[6];
} ConvolutionChoice;

/* clang-format off */
#define FROM_X_TO_Y const float *, void *, const void *, const float *, void *, void *
#define CUDNN_FUNCTIONS(X) \
    X(Create,                       , (void **)) \
    X(SetStream,                    , (void *, CUstream)) \
    X(CreateTensorDescriptor,       , (void **)) \
    X(SetTensor4dDescriptor,        , (void *, int, int, int, int, int, int)) \
    X(DestroyTensorDescriptor,      , (void *)) \
    X(CreateActivationDescriptor,   , (void **)) \
    X(SetActivationDescriptor,      , (void *, int, int, double)) \
    X(DestroyActivationDescriptor,  , (void *)) \
    X(ActivationForward,            , (void *, void *, FROM_X_TO_Y)) \
    X(SoftmaxForward,               , (void *, int, int, FROM_X_TO_Y)) \
    X(CreatePoolingDescriptor,      , (void **)) \
    X(SetPooling2dDescriptor,       , (void *, int, int, int, int, int, int, int, int)) \
    X(DestroyPoolingDescriptor,     , (void *)) \
    X(PoolingForward,               , (void *, void *, FROM_X_TO_Y)) \
    X(CreateFilterDescriptor,       , (void **)) \
    X(SetFilter4dDescriptor,        , (void *, int, int, int, int, int, int)) \
    X(DestroyFilterDescriptor,      , (void *)) \
    X(CreateConvolutionDescriptor,  , (void **)) \
    X(SetConvolution2dDescriptor,   , (void *, int, int, int, int, int, int, int, int)) \
    X(SetConvolutionMathType,       , (void *, int)) \
    X(DestroyConvolutionDescriptor, , (void *)) \
    X(GetConvolutionForwardAlgorithm_v7,  , (void *, void *, void *, void *, void *, int, int *, \
                                             ConvolutionChoice *)) \
    X(GetConvolutionForwardWorkspaceSize, , (void *, void *, void *, void *, void *, int, \
                                             size_t *)) \
    X(ConvolutionForward,           , (void *, const float *, void *, const void *, void *, \
                                       const void *, void *, int, void *, size_t, const float *, \
                                       void *, void *)) \
    X(BackendCreateDescriptor,      , (int, void **)) \
    X(BackendSetAttribute,          , (void *, int, int, int64_t, const void *)) \
    X(BackendGetAttribute,          , (void *, int, int, int64_t, int64_t *, void *)) \
    X(BackendFinalize,              , (void *)) \
    X(BackendDestroyDescriptor,     , (void *)) \
    X(BackendExecute,               , (void *, void *, void *))
/* clang-format on */

typedef struct Cudnn {
    CUDNN_FUNCTIONS(AS_LIBRARY_FIELD)
    const char *(*GetErrorString)(int);
    void (*GetLastErrorString)(char *, size_t);
    size_t (*GetCudartVersion)(void);
} Cudnn;

enum { CUDNN_FLOAT = 0, CUDNN_HALF = 2, CUDNN_INT32 = 4, CUDNN_BOOLEAN = 11 };

extern Cudnn cudnn;
extern const Binder cudnn_binder;

/* Makes the session's handle, if it has none. */
MUST_USE bool cudnn_start(Job *job);
bool cudnn_check(Job *job, const char *function, int status);

#define TRY(name, ...) cudnn_check(job, "cudnn" #name, cudnn.name(__VA_ARGS__))
