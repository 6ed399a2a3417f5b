/* The natives of NativePlan.java, which holds the plan's lock around each. */
#include "base/utf8.h"
#include "runtime/jni/library.h"
#include "runtime/plan.h"

/* A graph's settings are its batch size and device, and then so many longs for each task: the
 * device, the grid's dimensions, and its global sizes, local sizes and offsets. */
enum { GRAPH_LONGS = 2, TASK_LONGS = 11 };

static Plan *enter(Call *call, JNIEnv *env, jobject owner, jlong handle) {
    Plan *plan = (Plan *)(intptr_t)handle;
    call_begin(call, env);
    plan->call = call;
    plan->owner = owner;
    return plan;
}

static const char *keep_string(Plan *plan, jstring string) {
    return arena_strdup(&plan->arena, c_string(plan->call, string));
}

/* Names are only ever shown, in messages, logs and traces. */
static const char *keep_name(Plan *plan, jstring name) {
    return arena_strdup(&plan->arena,
                        to_printable(&plan->call->arena, c_string(plan->call, name), false));
}

NATIVE(jlong, NativePlan, create)(JNIEnv *env, jclass cls, jint graph_count, jlong header_bytes) {
    (void)cls;
    Call call;
    call_begin(&call, env);
    Plan *plan = plan_create(&call, graph_count);
    if (plan)
        plan->header_bytes = header_bytes;
    call_end(&call, plan);
    return (jlong)(intptr_t)plan;
}

NATIVE(void, NativePlan, destroy)(JNIEnv *env, jclass cls, jlong handle) {
    (void)cls;
    if (!background_begin())
        return;
    Call call;
    plan_destroy(enter(&call, env, NULL, handle));
    call_end(&call, true);
    background_end();
}

NATIVE(void, NativePlan, nameGraph)
(JNIEnv *env, jobject self, jlong handle, jint graph, jstring name) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    plan->graphs[graph].name = keep_name(plan, name);
    call_end(&call, true);
}

NATIVE(void, NativePlan, declare)
(JNIEnv *env, jobject self, jlong handle, jint graph, jobject object, jint modes, jint producer) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    call_end(&call, plan_declare(plan, &plan->graphs[graph], object, modes,
                                 producer < 0 ? NULL : &plan->graphs[producer]));
}

NATIVE(void, NativePlan, addTask)
(JNIEnv *env, jobject self, jlong handle, jint graph, jstring name, jobjectArray task_call) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    PUSH(&plan->arena, plan->graphs[graph].tasks,
         (Task){.name = keep_name(plan, name), .call = JNI(&call, NewWeakGlobalRef, task_call)});
    call_end(&call, true);
}

/* Leaves a zero byte after the elements. */
static void *keep_array(Plan *plan, jarray array, size_t element_bytes, int *length) {
    *length = JNI(plan->call, GetArrayLength, array);
    void *copy = arena_alloc(&plan->arena, (size_t)*length + 1, element_bytes);
    heap_read_array(plan->call, array, 0, copy, (size_t)*length * element_bytes);
    return copy;
}

NATIVE(void, NativePlan, makePrebuilt)
(JNIEnv *env, jobject self, jlong handle, jint graph, jint task, jstring entry, jstring path,
 jbyteArray code, jbyteArray access, jintArray atomics) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    Prebuilt *prebuilt = NEW(&plan->arena, Prebuilt);
    const char *name = keep_string(plan, path);
    int length;
    prebuilt->entry = keep_string(plan, entry);
    prebuilt->access = keep_array(plan, access, 1, &length);
    prebuilt->atomics = keep_array(plan, atomics, sizeof(int32_t), &prebuilt->atomic_count);
    prebuilt->code.name = name;
    prebuilt->code.format = ends_with(name, ".ptx")   ? FORMAT_PTX
                            : ends_with(name, ".spv") ? FORMAT_SPIRV
                                                      : FORMAT_SOURCE;
    prebuilt->code.bytes = keep_array(plan, code, 1, &length);
    prebuilt->code.size = (size_t)length;
    plan->graphs[graph].tasks.items[task].prebuilt = prebuilt;
    call_end(&call, true);
}

NATIVE(void, NativePlan, makeLibraryCall)
(JNIEnv *env, jobject self, jlong handle, jint graph, jint task, jstring library,
 jstring function) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    LibraryTask *names = NEW(&plan->arena, LibraryTask);
    *names = (LibraryTask){keep_name(plan, library), keep_name(plan, function)};
    plan->graphs[graph].tasks.items[task].library = names;
    plan->calls_libraries = true;
    call_end(&call, true);
}

NATIVE(void, NativePlan, setOptions)
(JNIEnv *env, jobject self, jlong handle, jint options, jlong memory_limit,
 jlong device_memory_limit, jobjectArray compiler_flags) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    const char *flags[BACKEND_COUNT];
    for (int id = 0; id < BACKEND_COUNT; id++)
        flags[id] = c_string(&call, JNI(&call, GetObjectArrayElement, compiler_flags, id));
    plan->memory_limit = memory_limit;
    plan->device_memory_limit = device_memory_limit;
    call_end(&call, plan_set_options(plan, options, flags));
}

NATIVE(void, NativePlan, placeGraph)
(JNIEnv *env, jobject self, jlong handle, jint index, jlongArray settings) {
    Call call;
    Graph *graph = &enter(&call, env, self, handle)->graphs[index];
    jlong values[TASK_LONGS];
    JNI(&call, GetLongArrayRegion, settings, 0, GRAPH_LONGS, values);
    Device *device = (Device *)(intptr_t)values[1];
    graph->is_stale |= graph->batch_bytes != values[0] || graph->device != device;
    graph->batch_bytes = values[0];
    graph->device = device;
    for (int i = 0; i < graph->tasks.count; i++) {
        JNI(&call, GetLongArrayRegion, settings, GRAPH_LONGS + i * TASK_LONGS, TASK_LONGS, values);
        Grid grid = {.dimensions = (int)values[1]};
        for (int d = 0; d < 3; d++) {
            grid.global[d] = values[2 + d];
            grid.local[d] = values[5 + d];
            grid.offset[d] = values[8 + d];
        }
        plan_place_task(graph, &graph->tasks.items[i], (Device *)(intptr_t)values[0], grid);
    }
    call_end(&call, true);
}

NATIVE(void, NativePlan, precompile)
(JNIEnv *env, jobject self, jlong handle, jint first, jint count) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    call_end(&call, plan_precompile(plan, &plan->graphs[first], count));
}

NATIVE(void, NativePlan, execute)(JNIEnv *env, jobject self, jlong handle, jint first, jint count) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    call_end(&call, plan_execute(plan, &plan->graphs[first], count));
}

NATIVE(void, NativePlan, fetch)
(JNIEnv *env, jobject self, jlong handle, jint first, jint count, jobject object, jlong offset,
 jlong bytes) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    call_end(&call, plan_fetch(plan, &plan->graphs[first], count, object, offset, bytes));
}

NATIVE(void, NativePlan, map)
(JNIEnv *env, jobject self, jlong handle, jint to_graph, jobject to, jint from_graph, jobject from,
 jlong first_element) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    call_end(&call, plan_map(plan, &plan->graphs[to_graph], to, &plan->graphs[from_graph], from,
                             first_element));
}

NATIVE(jlong, NativePlan, memoryUsage)
(JNIEnv *env, jobject self, jlong handle, jint first, jint count) {
    (void)env, (void)self;
    return plan_memory_usage(&((Plan *)(intptr_t)handle)->graphs[first], count);
}

NATIVE(jstring, NativePlan, takeProfile)
(JNIEnv *env, jobject self, jlong handle, jint first, jint count, jlongArray counters) {
    Call call;
    Plan *plan = enter(&call, env, self, handle);
    Text log = {.arena = &call.arena};
    jlong sums[PUBLIC_COUNTERS];
    JNI(&call, GetLongArrayRegion, counters, 0, PUBLIC_COUNTERS, sums);
    for (int i = first; i < first + count; i++)
        profile_take(&plan->graphs[i], sums, &log);
    JNI(&call, SetLongArrayRegion, counters, 0, PUBLIC_COUNTERS, sums);
    jstring text = java_string(&call, text_string(&log));
    call_end(&call, true);
    return text;
}
