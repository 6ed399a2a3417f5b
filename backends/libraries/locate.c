#include "backends/libraries/locate.h"

#include "backends/cuda/toolkit.h"

enum { OLDEST_CUDA = 12 };

static const struct {
    const char *name, *sonames[NEWEST_KNOWN_CUDA - OLDEST_CUDA + 1];
} libraries[LIBRARY_COUNT] = {
    [LIBRARY_CUBLAS] = {"cuBLAS", {"libcublas.so.12", "libcublas.so.13"}},
    [LIBRARY_CUBLASLT] = {"cuBLASLt", {"libcublasLt.so.12", "libcublasLt.so.13"}},
    [LIBRARY_CUFFT] = {"cuFFT", {"libcufft.so.11", "libcufft.so.12"}},
    [LIBRARY_CUDNN] = {"cuDNN", {"libcudnn.so.9", "libcudnn.so.9"}},
    [LIBRARY_CUSPARSE] = {"cuSPARSE", {"libcusparse.so.12", "libcusparse.so.12"}},
};

const char *library_locate(LibraryId id, int cuda_major, Diags *diags) {
    int newest = MIN(cuda_major, NEWEST_KNOWN_CUDA);
    if (newest < OLDEST_CUDA) {
        diag_error(diags, "%s needs a driver for CUDA %d or later, and this one is for CUDA %d",
                   libraries[id].name, OLDEST_CUDA, cuda_major);
        return NULL;
    }
    for (int major = newest; major >= OLDEST_CUDA; major--) {
        const char *path =
            toolkit_find(diags->arena, libraries[id].sonames[major - OLDEST_CUDA], major);
        if (path)
            return path;
    }
    diag_error(
        diags,
        "%s is not installed: %s is not in LD_LIBRARY_PATH, CUDA_HOME or the system's folders",
        libraries[id].name, libraries[id].sonames[newest - OLDEST_CUDA]);
    return NULL;
}
