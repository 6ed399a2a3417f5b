#include "runtime/kernel_cache.h"

#include "base/files.h"
#include "runtime/disk_cache.h"
#include "tests/native/devices.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static Arena arena;
static char root[] = "/tmp/gyre-cache-test-XXXXXX";

static StringList files_in(const char *folder) {
    StringList paths = {0};
    list_files(&arena, folder, "", &paths);
    return paths;
}

static Text key_of(const char *name) {
    Text key = {.arena = &arena};
    text_puts(&key, name);
    return key;
}

static bool holds(const DiskCache *cache, const char *name) {
    Text key = key_of(name);
    Binary binary;
    return disk_cache_read(cache, &arena, &key, &binary) && binary.size == 100 &&
           equals(binary.bytes, name);
}

static void store(const DiskCache *cache, const char *name) {
    Text key = key_of(name);
    char bytes[100] = {0};
    memcpy(bytes, key.chars, key.length);
    disk_cache_write(cache, &arena, &key, (Binary){bytes, sizeof bytes});
}

static DiskCache new_cache(const char *name, int64_t max_bytes) {
    DiskCache cache = {arena_printf(&arena, "%s/%s", root, name), max_bytes};
    CHECK(disk_cache_open(&cache));
    return cache;
}

static void test_any_damage_is_a_miss(void) {
    DiskCache cache = new_cache("damage", 1000);
    store(&cache, "a");
    CHECK(holds(&cache, "a") && !holds(&cache, "b"));
    const char *path = files_in(cache.folder).items[0];
    Text content = {.arena = &arena};
    CHECK(read_file(path, &content));
    for (size_t i = 0; i < content.length; i++) {
        CHECK(write_file(path, content.chars, i) && !holds(&cache, "a"));
        content.chars[i] ^= 1;
        CHECK(write_file(path, content.chars, content.length) && !holds(&cache, "a"));
        content.chars[i] ^= 1;
    }
}

static void test_least_recently_used_goes(void) {
    DiskCache cache = new_cache("bounded", 250);
    store(&cache, "a");
    store(&cache, "b");
    StringList paths = files_in(cache.folder);
    for (int i = 0; i < paths.count; i++)
        CHECK_INT(utimensat(AT_FDCWD, paths.items[i], (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    CHECK(holds(&cache, "a"));
    store(&cache, "c");
    CHECK(holds(&cache, "a") && !holds(&cache, "b") && holds(&cache, "c"));
}

static void test_shared_folder_is_refused(void) {
    DiskCache cache = new_cache("shared", 1000);
    CHECK_INT(chmod(cache.folder, 0777), 0);
    CHECK(!disk_cache_open(&cache));
}

static CacheOutcome acquire(Device *device, const char *kernel, bool relaxed_math) {
    Arena own = {0};
    Diags diags = {.arena = &own};
    ModuleCode code = portable_code(&own, device, kernel);
    code.relaxed_math = relaxed_math;
    CacheOutcome outcome;
    Module *module = kernel_cache_acquire(device, &code, &outcome, &diags);
    MUST(&diags, module);
    kernel_cache_release(module);
    arena_release(&own);
    return outcome;
}

static const char first[] = "KERNEL k(GLOBAL int *a) { a[X] = 1; }";
static const char second[] = "KERNEL k(GLOBAL int *a) { a[X] = 2; }";

static void *acquire_second(void *device) {
    return acquire(device, second, false) == CACHE_MEMORY_HIT ? NULL : device;
}

/* Identical GPUs share entries, and so does one device under two back ends. */
static bool may_have_twin(void) {
    static int devices;
    return devices++ > 0;
}

static void test_first_process(Device *device) {
    bool may_hit = may_have_twin();
    CacheOutcome outcome = acquire(device, first, false);
    CHECK(outcome == CACHE_MISS || (may_hit && outcome == CACHE_DISK_HIT));
    CHECK_INT(acquire(device, first, false), CACHE_MEMORY_HIT);
    CHECK_INT(acquire(device, first, true), outcome);

    pthread_t threads[4];
    int builds = 0;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK_INT(pthread_create(&threads[i], NULL, acquire_second, device), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *built;
        CHECK_INT(pthread_join(threads[i], &built), 0);
        builds += built != NULL;
    }
    CHECK_INT(builds, 1);

    for (int i = 0; i < 2; i++) {
        Diags diags = {.arena = &arena};
        ModuleCode code = portable_code(&arena, device, "KERNEL k() { misspelt = 1; }");
        CHECK(!kernel_cache_acquire(device, &code, NULL, &diags));
        CHECK_CONTAINS(diags_text(&diags), "misspelt");
    }
}

static void test_later_process(Device *device) {
    CHECK_INT(acquire(device, first, false), CACHE_DISK_HIT);
}

static void test_process_after_damage(Device *device) {
    bool may_hit = may_have_twin();
    CHECK(acquire(device, first, false) == CACHE_MISS || may_hit);
}

/* The parent starts no driver, so it may fork. */
static void in_new_process(void (*test)(Device *device)) {
    pid_t child = fork();
    if (child == 0) {
        for_each_device(test);
        exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    if (WEXITSTATUS(status) != 0) {
        remove_tree(root);
        exit(WEXITSTATUS(status));
    }
}

int main(void) {
    CHECK(mkdtemp(root));
    test_any_damage_is_a_miss();
    test_least_recently_used_goes();
    test_shared_folder_is_refused();

    const char *folder = arena_printf(&arena, "%s/kernels", root);
    kernel_cache_set_folder(folder);
    in_new_process(test_first_process);
    in_new_process(test_later_process);
    StringList paths = files_in(folder);
    for (int i = 0; i < paths.count; i++)
        CHECK_INT(truncate(paths.items[i], 700), 0);
    in_new_process(test_process_after_damage);
    in_new_process(test_later_process);
    remove_tree(root);
    arena_release(&arena);
    return 0;
}
