/* What the tests of drivers share: the devices at hand, and kernels for either dialect. */
#pragma once

#include "backends/driver.h"
#include "jvm/child.h"
#include "tests/native/check.h"

/* Fails with the driver's own message. */
#define MUST(diags, succeeded)                                                                     \
    do {                                                                                           \
        if (!(succeeded))                                                                          \
            FAIL("%s:\n%s", #succeeded, diags_text(diags));                                        \
    } while (0)

static inline bool takes_only_spirv(const Device *device) {
    return device->platform_name && equals(device->platform_name, "Level Zero");
}

/* Source that does not compile stays as it is. */
static inline ModuleCode as_spirv(Arena *arena, ModuleCode code) {
    const char *words[] = {
        "sh", "-c",
        "printf %s \"$0\" | clang -x cl -target spir64 -O0 -emit-llvm -c -o - - |"
        " llvm-spirv-$(clang -dumpversion | cut -d. -f1) --spirv-max-version=1.0 -o - -",
        code.bytes};
    Text spirv = {.arena = arena};
    if (child_run(&(StringList){words, COUNT_OF(words), 0}, (ChildSetup){0}, &spirv) != 0)
        return code;
    return (ModuleCode){code.name, FORMAT_SPIRV, spirv.chars, .size = spirv.length};
}

/* Kernels are written with KERNEL, GLOBAL, I64, a NUMBER for each number, and the thread's X, Y and
 * Z. The parameters end with THREAD. */
static inline ModuleCode portable_code(Arena *arena, const Device *device, const char *kernels) {
    static const char *const preludes[DIALECT_COUNT] = {
        [DIALECT_OPENCL] = "#pragma OPENCL FP_CONTRACT OFF\n"
                           "#define KERNEL kernel void\n#define GLOBAL global\n#define I64 long\n"
                           "#define X get_global_id(0)\n#define Y get_global_id(1)\n"
                           "#define Z get_global_id(2)\n",
        [DIALECT_CUDA] = "#define KERNEL extern \"C\" __global__ void\n"
                         "#define GLOBAL\n#define I64 long long\n"
                         "#define X (blockIdx.x * blockDim.x + threadIdx.x)\n"
                         "#define Y (blockIdx.y * blockDim.y + threadIdx.y)\n"
                         "#define Z (blockIdx.z * blockDim.z + threadIdx.z)\n",
        [DIALECT_METAL] = "#include <metal_stdlib>\nusing namespace metal;\n"
                          "#pragma STDC FP_CONTRACT OFF\n"
                          "#define KERNEL kernel void\n#define GLOBAL device\n#define I64 long\n"
                          "#define X id.x\n#define Y id.y\n#define Z id.z\n",
    };
    const char *parameters = device->target.dialect == DIALECT_METAL
                                 ? "#define NUMBER(T) constant T &\n#define THREAD , uint3 id "
                                   "[[thread_position_in_grid]]\n"
                                 : "#define NUMBER(T) T\n#define THREAD\n";
    DialectId dialect = device->target.dialect;
    const char *text =
        arena_printf(arena, "%s%s%s", preludes[dialect == DIALECT_SPIRV ? DIALECT_OPENCL : dialect],
                     parameters, kernels);
    ModuleCode code = {.name = "Test.kernels", .bytes = text, .size = strlen(text)};
    return takes_only_spirv(device) ? as_spirv(arena, code) : code;
}

/* Skips the whole program when there is no device. */
static inline void for_each_device(void (*test)(Device *device)) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    int tested = 0;
    for (BackendId id = 0; id < BACKEND_SIMULATOR; id++) {
        if (id == BACKEND_PTX) /* It has CUDA's driver, but no compiler for these kernels. */
            continue;
        const Backend *backend = backend_load(id);
        if (backend->absence)
            printf("%s: skipped: %s\n", backend->name, backend->absence);
        for (int i = 0; i < backend->devices.count; i++, tested++) {
            test(backend->devices.items[i]);
            printf("%s: %s: ok\n", backend->name, backend->devices.items[i]->name);
        }
    }
    if (tested == 0)
        skip("there is no device");
}
