/* What the fuzz targets share. */
#pragma once

#include "base/diag.h"
#include "base/files.h"
#include "tests/native/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline char *as_text(Arena *arena, const uint8_t *bytes, size_t size) {
    return arena_strndup(arena, (const char *)bytes, size);
}

static char scratch_path[] = "/dev/shm/gyre-fuzz.XXXXXX"; /* In memory, for speed. */

static inline void remove_scratch(void) {
    remove_tree(scratch_path);
}

/* The same folder for the whole run. */
static inline const char *scratch_folder(void) {
    if (ends_with(scratch_path, "XXXXXX"))
        CHECK(mkdtemp(scratch_path) && atexit(remove_scratch) == 0);
    return scratch_path;
}

/* Writes a file under the scratch folder, and returns its path. */
static inline const char *as_file(Arena *arena, const char *name, const void *bytes, size_t size) {
    const char *path = arena_printf(arena, "%s/%s", scratch_folder(), name);
    CHECK(make_folders(arena_strndup(arena, path, (size_t)(file_name(path) - path))));
    CHECK(write_file(path, bytes, size));
    return path;
}
