/* Finds the OpenCL devices, describes them and starts their contexts. */
#include "backends/host_memory.h"
#include "backends/opencl/opencl.h"
#include "backends/opencl/pocl.h"
#include "backends/opencl/signal_guard.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, MAX_DIMENSIONS = 16 };

/* Reads a device's properties, and remembers the first failure. */
typedef struct Query {
    Arena *arena;
    cl_device_id id;
    cl_int status;
} Query;

static void query(Query *q, cl_device_info property, size_t size, void *out, size_t *needed) {
    if (q->status == CL_SUCCESS)
        q->status = cl.GetDeviceInfo(q->id, property, size, out, needed);
}

/* For a cl_uint, a size_t or a cl_ulong: the host is little-endian. */
static int64_t query_number(Query *q, cl_device_info property) {
    int64_t value = 0;
    query(q, property, sizeof value, &value, NULL);
    return value;
}

static const char *query_text(Query *q, cl_device_info property) {
    size_t size = 0;
    query(q, property, 0, NULL, &size);
    char *text = NEW_ARRAY(q->arena, char, size + 1);
    query(q, property, size, text, NULL);
    return text;
}

/* PoCL keeps a whole group's private arrays on the stack of one thread of the default size, and
 * overflows it rather than fail. A quarter is left for all else. */
static int64_t group_stack_bytes(void) {
    pthread_attr_t defaults;
    size_t bytes = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return (int64_t)bytes / 4 * 3;
}

static Target query_target(Query *q, bool is_cpu) {
    const char *extensions = query_text(q, CL_DEVICE_EXTENSIONS);
    const int64_t rounds_as_java = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    int64_t floats = query_number(q, CL_DEVICE_SINGLE_FP_CONFIG);
    Target target = {
        .dialect = DIALECT_OPENCL,
        .is_cpu = is_cpu,
        .compute_units = (int)query_number(q, CL_DEVICE_MAX_COMPUTE_UNITS),
        .max_group_size = (int)query_number(q, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .local_memory_bytes = query_number(q, CL_DEVICE_LOCAL_MEM_SIZE),
        .group_stack_bytes = is_cpu ? group_stack_bytes() : 0,
        .vector_bytes = is_cpu ? 4 * (int)query_number(q, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) : 0,
        .has_fp64 = strstr(extensions, "cl_khr_fp64") != NULL &&
                    (query_number(q, CL_DEVICE_DOUBLE_FP_CONFIG) & CL_FP_DENORM) != 0,
        .has_int64_atomics = strstr(extensions, "cl_khr_int64_base_atomics") != NULL,
        .has_exact_float_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
        .flushes_subnormals = (floats & CL_FP_DENORM) == 0,
        .has_inexact_floats = (floats & rounds_as_java) != rounds_as_java,
    };
    size_t extents[MAX_DIMENSIONS] = {0};
    query(q, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, NULL);
    for (int axis = 0; axis < 3; axis++)
        target.max_group_extent[axis] = (int)extents[axis];
    if (strstr(extensions, "cl_nv_device_attribute_query")) {
        /* NVIDIA's compiler has no subgroup functions, but takes inline PTX. */
        target.subgroup_size = (int)query_number(q, CL_DEVICE_WARP_SIZE_NV);
        target.ptx_architecture =
            (int)(10 * query_number(q, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                  query_number(q, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
    }
    return target;
}

static Device query_device(Query *q) {
    int64_t type = query_number(q, CL_DEVICE_TYPE);
    DeviceKind kind = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                      : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                                  : DEVICE_ACCELERATOR;
    Query since_2_1 = *q;
    return (Device){
        .ops = &opencl_discrete_ops,
        .kind = kind,
        .name = query_text(q, CL_DEVICE_NAME),
        .vendor = query_text(q, CL_DEVICE_VENDOR),
        .version = query_text(q, CL_DEVICE_VERSION),
        .language_version = query_text(q, CL_DEVICE_OPENCL_C_VERSION),
        .driver_version = query_text(q, CL_DRIVER_VERSION),
        .clock_mhz = (int)query_number(q, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .memory_bytes = query_number(q, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = query_number(q, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .constant_memory_bytes = query_number(q, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .view_alignment = (int)ceil_div(query_number(q, CL_DEVICE_MEM_BASE_ADDR_ALIGN), 8),
        .loads_spirv = strstr(query_text(&since_2_1, CL_DEVICE_IL_VERSION), "SPIR-V") != NULL,
        .target = query_target(q, kind == DEVICE_CPU),
    };
}

/* The vendors' compilers have no option for exact division, whatever the driver says. */
static void describe_fpga(Arena *arena, Device *device) {
    DriverOps *ops = COPY_ARRAY(arena, device->ops, 1);
    ops->module_compile = fpga_module_compile;
    ops->module_describe_build = fpga_module_describe_build;
    ops->dispatch_create = fpga_dispatch_create;
    device->ops = ops;
    device->target.is_fpga = true;
    device->target.has_exact_float_division = false;
}

static OpenClDevice *describe(cl_platform_id platform, int platform_index, cl_device_id id,
                              Diags *diags) {
    enum { NAME_BYTES = 1024 };
    char *platform_name = NEW_ARRAY(diags->arena, char, NAME_BYTES);
    Query q = {diags->arena, id,
               cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_BYTES, platform_name, NULL)};
    OpenClDevice *device = NEW(diags->arena, OpenClDevice);
    device->base = query_device(&q);
    device->has_compiler = query_number(&q, CL_DEVICE_COMPILER_AVAILABLE);
    if (device->base.kind == DEVICE_ACCELERATOR &&
        (strstr(platform_name, "FPGA") || strstr(platform_name, "Xilinx")))
        describe_fpga(diags->arena, &device->base);
    bool is_usable = query_number(&q, CL_DEVICE_AVAILABLE) &&
                     (device->has_compiler || device->base.target.is_fpga);
    if (!is_usable) {
        diag_error(diags, "a device of %s is unusable: %s", platform_name,
                   q.status ? opencl_status_name(diags->arena, q.status)
                            : "it is busy or has no compiler");
        return NULL;
    }
    device->base.platform_name = platform_name;
    device->base.platform_index = platform_index;
    device->main = (Engine){.platform = platform, .id = id};
    pthread_mutex_init(&device->lock, NULL);
    return device;
}

/* PoCL's name for it changed in version 4. */
static bool runs_in_caller(const Device *device) {
    return pocl_version(device) > 0 &&
           (starts_with(device->name, "basic-") || starts_with(device->name, "cpu-minimal-"));
}

static void add_platform(Backend *backend, cl_platform_id platform, int index, Diags *diags) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    signal_guard_enter();
    cl_int status = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    signal_guard_leave();
    if (status != CL_SUCCESS) {
        diag_error(diags, "OpenCL platform %d lists no device: %s", index,
                   opencl_status_name(diags->arena, status));
        return;
    }
    OpenClDevice *in_caller = NULL, *pool = NULL;
    for (cl_uint i = 0; i < MIN(count, (cl_uint)MAX_DEVICES); i++) {
        OpenClDevice *device = describe(platform, index, ids[i], diags);
        if (!device)
            continue;
        if (device->base.kind == DEVICE_CPU && opencl_uses_host_memory_in_place(device)) {
            device->base.ops = &opencl_shared_ops;
            host_memory_describe(&device->base);
            if (!in_caller && runs_in_caller(&device->base)) {
                in_caller = device;
                continue;
            }
            pool = device;
        }
        PUSH(diags->arena, backend->devices, &device->base);
    }
    if (in_caller && pool)
        pool->in_caller = in_caller->main;
    else if (in_caller)
        PUSH(diags->arena, backend->devices, &in_caller->base);
}

static int compare_devices(const void *left, const void *right) {
    const Device *a = *(Device *const *)left, *b = *(Device *const *)right;
    /* A build for a board takes hours, so nobody should get one by default. */
    bool a_builds = ((const OpenClDevice *)a)->has_compiler;
    if (a_builds != ((const OpenClDevice *)b)->has_compiler)
        return a_builds ? -1 : 1;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    int64_t a_speed = (int64_t)a->target.compute_units * a->clock_mhz;
    int64_t b_speed = (int64_t)b->target.compute_units * b->clock_mhz;
    if (a_speed != b_speed)
        return a_speed > b_speed ? -1 : 1;
    return a->index - b->index;
}

static void list_devices(Backend *backend, Diags *diags) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    signal_guard_enter();
    cl_int status = cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    signal_guard_leave();
    if (status != CL_SUCCESS) {
        diag_error(diags, "no OpenCL driver is installed (%s)",
                   opencl_status_name(diags->arena, status));
        return;
    }
    for (int i = 0; i < MIN((int)count, MAX_PLATFORMS); i++)
        add_platform(backend, platforms[i], i, diags);
    for (int i = 0; i < backend->devices.count; i++)
        backend->devices.items[i]->index = i;
    if (backend->devices.count > 1)
        qsort(backend->devices.items, (size_t)backend->devices.count, sizeof(Device *),
              compare_devices);
}

/* `setenv` may free the array that another thread's `getenv` is reading; a copy frees nothing.
 * The setting comes last, so that the user's own wins. */
static char **environment_with(Arena *arena, const char *setting) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **copy = NEW_ARRAY(arena, char *, count + 2);
    for (size_t i = 0; i < count; i++)
        copy[i] = environ[i];
    copy[count] = arena_strdup(arena, setting);
    return copy;
}

/* Each turns off an optimisation that changes results. The compilers read them at every build. */
static void restrain_compilers(void) {
    static Arena arena;
    /* PoCL 7 puts barriers of its own in loops, and then runs some of those loops too often. */
    environ = environment_with(&arena, "POCL_FORCE_PARALLEL_OUTER_LOOP=0");
    /* Intel's CPU runtime reorders the terms of a float sum. */
    environ = environment_with(&arena, "CL_CONFIG_USE_VECTORIZER=False");
}

/* PoCL 6's usual way to loop over a group runs an LLVM pass in a mode that is meant for tests, and
 * that ends the process on about one kernel in a hundred. */
static void steer_pocl_6(const Backend *backend) {
    static Arena arena;
    for (int i = 0; i < backend->devices.count; i++)
        if (pocl_version(backend->devices.items[i]) == 6 && !getenv("POCL_WORK_GROUP_METHOD"))
            environ = environment_with(&arena, "POCL_WORK_GROUP_METHOD=cbs");
}

void opencl_find_devices(Backend *backend, Diags *diags) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* The guards inside this one end sooner: Java threads are running meanwhile. */
    signal_guard_enter();
    pthread_once(&once, restrain_compilers);
    char **original = environ;
    /* PoCL offers its device that runs in the caller only when asked this way. */
    char **extended = environment_with(diags->arena, "POCL_DEVICES=basic pthread");
    environ = extended;
    if (opencl_bind(diags))
        list_devices(backend, diags);
    if (environ == extended)
        environ = original;
    steer_pocl_6(backend);
    signal_guard_leave();
}

static bool start_engine(Device *device, Engine *engine, Diags *diags) {
    cl_int status = CL_SUCCESS;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)engine->platform, 0};
    signal_guard_enter();
    if (!engine->context)
        engine->context = cl.CreateContext(properties, 1, &engine->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        engine->housekeeping = cl.CreateCommandQueue(engine->context, engine->id, 0, &status);
    signal_guard_leave();
    return opencl_check(device, status, "create a context", diags);
}

bool opencl_start_engine(Device *device, Engine *engine, Diags *diags) {
    pthread_mutex_t *lock = &((OpenClDevice *)device)->lock;
    pthread_mutex_lock(lock);
    bool is_started = engine->housekeeping || start_engine(device, engine, diags);
    pthread_mutex_unlock(lock);
    return is_started;
}

cl_command_queue opencl_new_queue(Device *device, Engine *engine, bool is_timed, Diags *diags) {
    if (!opencl_start_engine(device, engine, diags))
        return NULL;
    cl_int status;
    cl_command_queue queue = cl.CreateCommandQueue(
        engine->context, engine->id, is_timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    return opencl_check(device, status, "create a queue", diags) ? queue : NULL;
}
