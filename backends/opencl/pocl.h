/* Telling PoCL, and its releases, from other drivers. */
#pragma once

#include "backends/driver.h"
#include <stdlib.h>

/* The major version, or 0 if the device is not PoCL's. */
static inline long pocl_version(const Device *device) {
    return device->platform_name && equals(device->platform_name, "Portable Computing Language")
               ? strtol(device->driver_version, NULL, 10)
               : 0;
}
