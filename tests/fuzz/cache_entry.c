/* A stored kernel is run, so an entry of the disk cache gives back what was written, or nothing,
 * whatever has happened to its file. */
#include "runtime/disk_cache.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char stored[] = "the binary";
    Arena arena = {0};
    DiskCache cache = {scratch_folder(), 1 << 20};
    Text key = {.arena = &arena}, whole = {.arena = &arena}, damaged = {.arena = &arena};
    text_puts(&key, "key");
    disk_cache_write(&cache, &arena, &key, (Binary){stored, sizeof stored});
    StringList files = {0};
    list_files(&arena, cache.folder, "", &files);
    CHECK(files.count == 1 && read_file(files.items[0], &whole));

    /* The input gives the file's new length, and the bits to flip. */
    text_append(&damaged, (const char *)bytes, size);
    for (size_t i = 0; i < MIN(size, whole.length); i++)
        damaged.chars[i] = (char)(damaged.chars[i] ^ whole.chars[i]);
    CHECK(write_file(files.items[0], text_string(&damaged), size));
    Binary binary;
    bool is_read = disk_cache_read(&cache, &arena, &key, &binary);
    CHECK_INT(is_read, size == whole.length && !memcmp(damaged.chars, whole.chars, size));
    CHECK(!is_read ||
          (binary.size == sizeof stored && !memcmp(binary.bytes, stored, sizeof stored)));
    arena_release(&arena);
    return 0;
}
