/* What the files of the CUDA driver share. */
#pragma once

#include "backends/cuda/api.h"
#include "backends/driver_ops.h"

typedef struct CudaDevice {
    Device base;
    CUdevice id;
    const char *nvrtc;          /* The library's path; NULL in the PTX back end. */
    _Atomic(CUcontext) context; /* The primary one, retained on first use. */
} CudaDevice;

/* devices.c */
/* Makes the device's context current on this thread, as nearly every driver call needs. `diags` is
 * NULL when freeing, where nobody is left to tell. */
bool cuda_enter(Device *device, Diags *diags);
/* True for CUDA_SUCCESS. Otherwise reports that the device cannot do `action`. */
bool cuda_check(const Device *device, CUresult status, const char *action, Diags *diags);

/* Makes a driver call in the device's context, and checks it. */
#define CUDA_TRY(device, call, action, diags)                                                      \
    (cuda_enter((device), (diags)) && cuda_check((device), (call), (action), (diags)))

/* memory.c */
CUdeviceptr cuda_address_of(const Buffer *buffer);
Buffer *cuda_buffer_alloc(Device *device, size_t bytes, Diags *diags);
Buffer *cuda_buffer_alloc_host(Device *device, size_t bytes, Diags *diags);
Buffer *cuda_buffer_register(Device *device, void *host, size_t bytes, Diags *diags);
Buffer *cuda_buffer_view(Buffer *parent, size_t offset, size_t bytes, Diags *diags);
void cuda_buffer_free(Buffer *buffer);

/* module.c */
Module *cuda_module_compile(Device *device, const ModuleCode *code, Binary *binary, Diags *diags);
Module *cuda_module_load(Device *device, const ModuleCode *code, Binary binary, Diags *diags);
void cuda_module_describe_build(Device *device, const ModuleCode *code, Text *out);
void cuda_module_free(Module *module);
Dispatch *cuda_dispatch_create(Module *module, const DispatchSpec *spec, Diags *diags);
void cuda_dispatch_free(Dispatch *dispatch);
KernelFacts cuda_dispatch_describe(Dispatch *dispatch);
MUST_USE bool cuda_launch(CUstream stream, Dispatch *dispatch, Diags *diags);

/* stream.c */
CUstream cuda_stream_of(Stream *stream);
extern const DriverOps cuda_ops;
