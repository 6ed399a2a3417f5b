/* CUDA streams, events and graphs. */
#include "backends/cuda/cuda.h"
#include "backends/cuda/cupti.h"

#include <stdlib.h>

/* Waking from a sleep costs tens of microseconds, which is under 1% of a wait this long. */
enum { SPIN_NANOSECONDS = 20000000 };

typedef struct CudaStream {
    Stream base;
    CUstream handle;
    CUevent alarm; /* What a long wait sleeps on; made by the first one. */
} CudaStream;

typedef struct CudaEvent {
    Event base;
    CUevent handle;
} CudaEvent;

typedef struct CudaRecording {
    Recording base;
    CUgraphExec handle;
} CudaRecording;

CUstream cuda_stream_of(Stream *stream) {
    return ((CudaStream *)stream)->handle;
}

static CUevent event_of(Event *event) {
    return ((CudaEvent *)event)->handle;
}

static Stream *create_stream(Device *device, bool is_timed, Diags *diags) {
    (void)is_timed;
    CudaStream *stream = driver_new(device, sizeof *stream, diags);
    if (!stream)
        return NULL;
    stream->base.device = device;
    if (CUDA_TRY(device, cu.StreamCreate(&stream->handle, CU_STREAM_NON_BLOCKING),
                 "create a stream", diags))
        return &stream->base;
    free(stream);
    return NULL;
}

static void free_stream(Stream *stream) {
    CudaStream *self = (CudaStream *)stream;
    cuda_enter(stream->device, NULL);
    cu.StreamSynchronize(self->handle);
    cu.StreamDestroy(self->handle);
    if (self->alarm)
        cu.EventDestroy(self->alarm);
    free(self);
}

static bool launch(Stream *stream, Dispatch *dispatch, Diags *diags) {
    return cuda_launch(cuda_stream_of(stream), dispatch, diags);
}

/* With unified addressing the driver tells host from device memory by the address. */
static bool transfer(Stream *stream, CUdeviceptr to, CUdeviceptr from, size_t bytes,
                     const char *action, Diags *diags) {
    return CUDA_TRY(stream->device, cu.MemcpyAsync(to, from, bytes, cuda_stream_of(stream)), action,
                    diags);
}

static bool upload(Stream *stream, Buffer *to, size_t offset, const void *from, size_t bytes,
                   Diags *diags) {
    return transfer(stream, cuda_address_of(to) + offset, (uintptr_t)from, bytes,
                    "copy to the device", diags);
}

static bool download(Stream *stream, void *to, Buffer *from, size_t offset, size_t bytes,
                     Diags *diags) {
    return transfer(stream, (uintptr_t)to, cuda_address_of(from) + offset, bytes,
                    "copy to the host", diags);
}

static bool copy(Stream *stream, Buffer *to, size_t to_offset, Buffer *from, size_t from_offset,
                 size_t bytes, Diags *diags) {
    return transfer(stream, cuda_address_of(to) + to_offset, cuda_address_of(from) + from_offset,
                    bytes, "copy between buffers", diags);
}

static bool fill(Stream *stream, Buffer *buffer, size_t offset, size_t bytes, uint8_t value,
                 Diags *diags) {
    CUdeviceptr address = cuda_address_of(buffer) + offset;
    return CUDA_TRY(stream->device, cu.MemsetD8Async(address, value, bytes, cuda_stream_of(stream)),
                    "fill a buffer", diags);
}

static CUresult sleep_until_done(CudaStream *stream) {
    CUresult status = CUDA_SUCCESS;
    if (!stream->alarm)
        status = cu.EventCreate(&stream->alarm, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
    if (status == CUDA_SUCCESS)
        status = cu.EventRecord(stream->alarm, stream->handle);
    return status == CUDA_SUCCESS ? cu.EventSynchronize(stream->alarm) : status;
}

/* The closing cuStreamSynchronize returns at once; it is what flushes a kernel's printf. */
static CUresult spin_then_sleep(CudaStream *stream) {
    int64_t deadline = driver_nanoseconds() + SPIN_NANOSECONDS;
    CUresult status;
    do
        status = cu.StreamQuery(stream->handle);
    while (status == CUDA_ERROR_NOT_READY && driver_nanoseconds() < deadline);
    if (status == CUDA_ERROR_NOT_READY)
        status = sleep_until_done(stream);
    return status == CUDA_SUCCESS ? cu.StreamSynchronize(stream->handle) : status;
}

static bool wait_for_stream(Stream *stream, Diags *diags) {
    bool is_done =
        CUDA_TRY(stream->device, spin_then_sleep((CudaStream *)stream), "finish its work", diags);
    cupti_catch_up();
    return is_done;
}

static Event *create_event(Device *device, Diags *diags) {
    CudaEvent *event = driver_new(device, sizeof *event, diags);
    if (!event)
        return NULL;
    event->base.device = device;
    if (CUDA_TRY(device, cu.EventCreate(&event->handle, 0), "create an event", diags))
        return &event->base;
    free(event);
    return NULL;
}

static void free_event(Event *event) {
    cuda_enter(event->device, NULL);
    cu.EventDestroy(event_of(event));
    free(event);
}

static bool mark(Stream *stream, Event *event, Diags *diags) {
    return CUDA_TRY(stream->device, cu.EventRecord(event_of(event), cuda_stream_of(stream)),
                    "mark an event", diags);
}

static bool await(Stream *stream, Event *event, Diags *diags) {
    return CUDA_TRY(stream->device, cu.StreamWaitEvent(cuda_stream_of(stream), event_of(event), 0),
                    "order two streams", diags);
}

static bool wait_for_event(Event *event, Diags *diags) {
    return CUDA_TRY(event->device, cu.EventSynchronize(event_of(event)), "finish its work", diags);
}

static bool elapsed(Event *start, Event *end, int64_t *nanoseconds, Diags *diags) {
    float milliseconds;
    if (!CUDA_TRY(start->device, cu.EventElapsedTime(&milliseconds, event_of(start), event_of(end)),
                  "time an event", diags))
        return false;
    *nanoseconds = (int64_t)(milliseconds * 1e6);
    return true;
}

/* The relaxed mode lets other plans allocate and free while this stream is captured. */
static bool begin_recording(Stream *stream, Diags *diags) {
    return CUDA_TRY(stream->device,
                    cu.StreamBeginCapture(cuda_stream_of(stream), CU_STREAM_CAPTURE_MODE_RELAXED),
                    "record a graph", diags);
}

static Recording *end_recording(Stream *stream, Diags *diags) {
    Device *device = stream->device;
    CUgraph graph;
    if (!CUDA_TRY(device, cu.StreamEndCapture(cuda_stream_of(stream), &graph), "record a graph",
                  diags))
        return NULL;
    CudaRecording *recording = driver_new(device, sizeof *recording, diags);
    bool is_ready =
        recording && cuda_check(device, cu.GraphInstantiateWithFlags(&recording->handle, graph, 0),
                                "instantiate a graph", diags);
    cu.GraphDestroy(graph);
    if (!is_ready) {
        free(recording);
        return NULL;
    }
    recording->base.device = device;
    return &recording->base;
}

static bool replay(Stream *stream, Recording *recording, Diags *diags) {
    CUgraphExec graph = ((CudaRecording *)recording)->handle;
    return CUDA_TRY(stream->device, cu.GraphLaunch(graph, cuda_stream_of(stream)), "launch a graph",
                    diags);
}

static void free_recording(Recording *recording) {
    cuda_enter(recording->device, NULL);
    cu.GraphExecDestroy(((CudaRecording *)recording)->handle);
    free(recording);
}

static const char *pci_address(Device *device, Arena *arena) {
    char address[32];
    CUresult status = cu.DeviceGetPCIBusId(address, sizeof address, ((CudaDevice *)device)->id);
    return status == CUDA_SUCCESS ? arena_strdup(arena, address) : NULL;
}

const DriverOps cuda_ops = {
    .buffer_alloc = cuda_buffer_alloc,
    .buffer_alloc_host = cuda_buffer_alloc_host,
    .buffer_register = cuda_buffer_register,
    .buffer_view = cuda_buffer_view,
    .buffer_free = cuda_buffer_free,
    .module_compile = cuda_module_compile,
    .module_load = cuda_module_load,
    .module_describe_build = cuda_module_describe_build,
    .module_free = cuda_module_free,
    .dispatch_create = cuda_dispatch_create,
    .dispatch_free = cuda_dispatch_free,
    .stream_create = create_stream,
    .stream_free = free_stream,
    .stream_launch = launch,
    .stream_upload = upload,
    .stream_download = download,
    .stream_copy = copy,
    .stream_fill = fill,
    .stream_wait = wait_for_stream,
    .event_create = create_event,
    .event_free = free_event,
    .stream_mark = mark,
    .stream_await = await,
    .event_wait = wait_for_event,
    .event_elapsed = elapsed,
    .stream_begin_recording = begin_recording,
    .stream_end_recording = end_recording,
    .stream_replay = replay,
    .recording_free = free_recording,
    .dispatch_describe = cuda_dispatch_describe,
    .device_pci_address = pci_address,
    .device_start_reporting = cupti_start,
    .stream_report_next = cupti_report_next,
    .finish_reporting = cupti_finish,
};
