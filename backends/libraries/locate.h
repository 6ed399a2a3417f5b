/* Finding NVIDIA's maths libraries. */
#pragma once

#include "base/diag.h"

typedef enum {
    LIBRARY_CUBLAS,
    LIBRARY_CUBLASLT,
    LIBRARY_CUFFT,
    LIBRARY_CUDNN,
    LIBRARY_CUSPARSE,
    LIBRARY_COUNT
} LibraryId;

enum { NEWEST_KNOWN_CUDA = 13 };

/* The path of the newest release that a driver for that major version of CUDA runs, or NULL. */
const char *library_locate(LibraryId id, int cuda_major, Diags *diags);
