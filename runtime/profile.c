#include "backends/nvml.h"
#include "runtime/log_json.h"
#include "runtime/schedule.h"

void profile_charge(Profile *profile, const TraceEvent *event) {
    int64_t *counters = profile->counters, time = event->duration;
    switch (event->kind) {
    case TRACE_PREPARE:
        counters[COUNTER_PREPARATION] += time;
        counters[COUNTER_TOTAL] += event->detail == DETAIL_NESTED ? 0 : time;
        break;
    case TRACE_EXECUTE:
        counters[COUNTER_TOTAL] += time;
        break;
    case TRACE_COMPILE:
        counters[COUNTER_FRONT_END] += time;
        break;
    case TRACE_PASS:
        counters[COUNTER_EMISSION] += event->detail == DETAIL_EMITS ? time : 0;
        break;
    case TRACE_BUILD:
        counters[COUNTER_DRIVER] += time;
        break;
    case TRACE_ENQUEUE:
        counters[event->detail == TRACE_KERNEL ? COUNTER_KERNEL_DISPATCH
                                               : COUNTER_TRANSFER_DISPATCH] += time;
        break;
    case TRACE_KERNEL:
        counters[COUNTER_KERNEL] += time;
        break;
    case TRACE_UPLOAD:
        counters[COUNTER_UPLOAD] += time;
        counters[COUNTER_BYTES_IN] += event->bytes;
        break;
    case TRACE_DOWNLOAD:
        counters[COUNTER_DOWNLOAD] += time;
        counters[COUNTER_BYTES_OUT] += event->bytes;
        break;
    default:
        break;
    }
}

static void log_power(JsonLog *log, Device *device) {
    const char *address = device ? device_pci_address(device, log->out->arena) : NULL;
    Monitor *monitor = address ? monitor_open(address) : NULL;
    int64_t milliwatts = monitor ? monitor_power(monitor) : TRACE_UNKNOWN;
    if (milliwatts == TRACE_UNKNOWN)
        log_text(log, "POWER_USAGE_mW", "n/a");
    else
        log_number(log, "POWER_USAGE_mW", milliwatts);
}

static void log_task(JsonLog *log, const Step *step) {
    const Task *task = step->tasks;
    const int64_t *counters = task->profile.counters;
    Device *device = step->kind == STEP_JVM ? NULL : step->device;
    log_open(log, task->name);
    log_device(log, device);
    log_text(log, "METHOD",
             step->program    ? step->program->name
             : task->prebuilt ? task->prebuilt->entry
             : task->library  ? task->library->function
                              : "");
    if (counters[COUNTER_FRONT_END] + counters[COUNTER_DRIVER] > 0) {
        log_number(log, "TASK_COMPILE_GRAAL_TIME", counters[COUNTER_FRONT_END]);
        log_number(log, "TASK_CODE_GENERATION_TIME", counters[COUNTER_EMISSION]);
        log_number(log, "TASK_COMPILE_DRIVER_TIME", counters[COUNTER_DRIVER]);
    }
    log_number(log, "TOTAL_COPY_IN_SIZE_BYTES", counters[COUNTER_BYTES_IN]);
    log_power(log, device);
    log_number(log, "TASK_KERNEL_TIME", counters[COUNTER_KERNEL]);
    log_close(log);
}

static void log_graph(JsonLog *log, const Graph *graph) {
    const int64_t *counters = graph->profile.counters;
    if (counters[COUNTER_PREPARATION] > 0) {
        log_number(log, "TOTAL_BYTE_CODE_GENERATION",
                   counters[COUNTER_PREPARATION] - counters[COUNTER_FRONT_END] -
                       counters[COUNTER_DRIVER]);
        log_number(log, "TOTAL_GRAAL_COMPILE_TIME", counters[COUNTER_FRONT_END]);
        log_number(log, "TOTAL_CODE_GENERATION_TIME", counters[COUNTER_EMISSION]);
        log_number(log, "TOTAL_DRIVER_COMPILE_TIME", counters[COUNTER_DRIVER]);
    }
    log_number(log, "TOTAL_TASK_GRAPH_TIME", counters[COUNTER_TOTAL]);
    log_number(log, "COPY_IN_TIME", counters[COUNTER_UPLOAD]);
    log_number(log, "COPY_OUT_TIME", counters[COUNTER_DOWNLOAD]);
    log_number(log, "TOTAL_KERNEL_TIME", counters[COUNTER_KERNEL]);
    log_number(log, "TOTAL_DISPATCH_DATA_TRANSFERS_TIME", counters[COUNTER_TRANSFER_DISPATCH]);
    log_number(log, "TOTAL_DISPATCH_KERNEL_TIME", counters[COUNTER_KERNEL_DISPATCH]);
    log_number(log, "TOTAL_COPY_IN_SIZE_BYTES", counters[COUNTER_BYTES_IN]);
    log_number(log, "TOTAL_COPY_OUT_SIZE_BYTES", counters[COUNTER_BYTES_OUT]);
    log_number(log, "ALLOCATION_BYTES", plan_memory_usage(graph, 1));
}

void profile_take(Graph *graph, int64_t *sums, Text *out) {
    JsonLog log = log_begin(out, graph->name);
    log_graph(&log, graph);
    for (int i = 0; graph->ran && i < graph->ran->steps.count; i++)
        log_task(&log, graph->ran->steps.items[i]);
    log_end(&log);
    for (int i = 0; i < PUBLIC_COUNTERS; i++)
        sums[i] += graph->profile.counters[i];
    graph->profile = (Profile){0};
    for (int i = 0; i < graph->tasks.count; i++)
        graph->tasks.items[i].profile = (Profile){0};
}
