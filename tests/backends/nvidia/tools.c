#include "tests/backends/nvidia/tools.h"

/* The linter also sees this file where the headers are not installed. */
#if __has_include(<cupti_activity.h>) && __has_include(<nvml.h>)
#include <cupti_activity.h>
#include <cupti_driver_cbid.h>
#include <nvml.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef union Record {
    CUpti_ActivityKernel11 kernel;
    CUpti_ActivityMemcpy6 copy;
} Record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_CallbackFunc on_call;
static CUpti_BuffersCallbackRequestFunc on_empty;
static CUpti_BuffersCallbackCompleteFunc on_full;
static CUpti_TimestampCallbackFunc read_clock;
static _Atomic bool has_callback[CUPTI_DRIVER_TRACE_CBID_SIZE], has_kind[CUPTI_ACTIVITY_KIND_COUNT];
static bool has_subscriber;
static uint8_t *buffer;
static size_t capacity, used;
static uint64_t busy_until;
static _Atomic uint32_t last_call = UINT32_MAX - 100; /* So that the numbers wrap around. */

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *user) {
    (void)subscriber, (void)user;
    if (has_subscriber || getenv("STAND_IN_CUPTI_IS_TAKEN"))
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    on_call = callback;
    has_subscriber = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber) {
    (void)subscriber;
    has_subscriber = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t is_on, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId function) {
    (void)subscriber;
    has_callback[function] = is_on && domain == CUPTI_CB_DOMAIN_DRIVER_API;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
    read_clock = clock;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc empty,
                                           CUpti_BuffersCallbackCompleteFunc full) {
    on_empty = empty;
    on_full = full;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    has_kind[kind] = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
    has_kind[kind] = false;
    return CUPTI_SUCCESS;
}

/* CUPTI promises no order, so this goes backwards. */
CUptiResult cuptiActivityGetNextRecord(uint8_t *records, size_t size, CUpti_Activity **record) {
    uint8_t *end = *record ? (uint8_t *)*record : records + size;
    if (end == records)
        return CUPTI_ERROR_MAX_LIMIT_REACHED;
    *record = (CUpti_Activity *)(end - sizeof(Record));
    return CUPTI_SUCCESS;
}

static void deliver(void) {
    if (buffer)
        on_full(NULL, 0, buffer, capacity, used);
    buffer = NULL;
    capacity = used = 0;
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
    (void)flags;
    pthread_mutex_lock(&lock);
    deliver();
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

static void add_record(uint32_t call, const Activity *activity) {
    CUpti_ActivityKind kind =
        activity->is_kernel ? CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL : CUPTI_ACTIVITY_KIND_MEMCPY;
    if (!has_kind[kind])
        return;
    if (used + sizeof(Record) > capacity) {
        deliver();
        on_empty(&buffer, &capacity, &(size_t){0});
    }
    uint64_t now = read_clock(), start = now > busy_until ? now : busy_until;
    busy_until = start + (uint64_t)activity->nanoseconds;
    *(Record *)(buffer + used) =
        activity->is_kernel
            ? (Record){.kernel = {.kind = kind,
                                  .start = start,
                                  .end = busy_until,
                                  .correlationId = call}}
            : (Record){
                  .copy = {.kind = kind, .start = start, .end = busy_until, .correlationId = call}};
    used += sizeof(Record);
}

void cupti_observe(uint32_t function, const Activity *activities, int count) {
    CUpti_CallbackData data = {.callbackSite = CUPTI_API_ENTER, .correlationId = last_call += 2};
    if (has_callback[function])
        on_call(NULL, CUPTI_CB_DOMAIN_DRIVER_API, function, &data);
    pthread_mutex_lock(&lock);
    /* Another library in the process launches kernels too. */
    add_record(data.correlationId - 1, &(Activity){777, 1});
    for (int i = 0; i < count; i++)
        add_record(data.correlationId, &activities[i]);
    pthread_mutex_unlock(&lock);
}

nvmlReturn_t nvmlInit(void) {
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *address, nvmlDevice_t *device) {
    *device = (nvmlDevice_t)&lock;
    return strcasecmp(address, "0000:3b:00.0") == 0 ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

#define READS(name, value)                                                                         \
    nvmlReturn_t name(nvmlDevice_t device, unsigned *out) {                                        \
        (void)device;                                                                              \
        *out = value;                                                                              \
        return NVML_SUCCESS;                                                                       \
    }
READS(nvmlDeviceGetPowerUsage, 123000)
READS(nvmlDeviceGetEnforcedPowerLimit, 300000)
READS(nvmlDeviceGetMemoryBusWidth, 256)

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type,
                                       unsigned *megahertz) {
    (void)device;
    *megahertz = type == NVML_CLOCK_MEM ? 1000 : 1;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    (void)device;
    *memory = (nvmlMemory_t){.total = 3000, .free = 1000, .used = 2000};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *busy) {
    (void)device;
    *busy = (nvmlUtilization_t){.gpu = 77, .memory = 5};
    return NVML_SUCCESS;
}

static int depth;

int nvtxRangePushA(const char *name) {
    fprintf(stderr, "range %d %s\n", depth, name);
    return depth++;
}

int nvtxRangePop(void) {
    return --depth;
}
#endif
