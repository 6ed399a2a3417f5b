/* Finds the devices that run SPIR-V. */
#include "backends/driver_ops.h"
#include "backends/opencl/pocl.h"

enum { FIRST_SOUND_POCL = 7 };

/* From SPIR-V, PoCL 6 gives wrong results for functions of vectors of doubles. */
static bool is_old_pocl(const Device *device) {
    return pocl_version(device) > 0 && pocl_version(device) < FIRST_SOUND_POCL;
}

/* An older driver may list SPIR-V for an extension, but has no clCreateProgramWithIL. */
static bool takes_spirv(const Device *device) {
    return device->loads_spirv && strcmp(device->version, "OpenCL 2.1") >= 0 &&
           !is_old_pocl(device);
}

void spirv_find_devices(Backend *backend, Diags *diags) {
    Diags level_zero = {.arena = diags->arena}, opencl = {.arena = diags->arena};
    /* The OpenCL back end's own devices stay as they are; these have contexts of their own. */
    Backend found = {0};
    opencl_find_devices(&found, &opencl);
    /* Second, since its loader brings the system's C++ library, which is too old for some drivers.
     */
    level_zero_find_devices(backend, &level_zero);
    for (int i = 0; i < found.devices.count; i++) {
        Device *device = found.devices.items[i];
        if (!takes_spirv(device))
            continue;
        device->language_version = "SPIR-V 1.0";
        device->target.dialect = DIALECT_SPIRV;
        device->target.subgroup_size = device->target.ptx_architecture = 0;
        PUSH(diags->arena, backend->devices, device);
    }
    if (backend->devices.count == 0)
        diag_error(diags, "no OpenCL device loads SPIR-V, and Level Zero has no device%s%s",
                   level_zero.list.count ? ": " : "",
                   level_zero.list.count ? level_zero.list.items[0]->message : "");
}
