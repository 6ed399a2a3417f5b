/* Any bytes give an error, or a jar in which each entry is found by its name, and is read or gives
 * an error. */
#include "jvm/jar.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    Jar *jar = jar_open(&arena, as_file(&arena, "input.jar", bytes, size), &diags);
    int failures = !jar;
    for (int64_t i = 0; jar && i < jar_entry_count(jar); i++) {
        int64_t first = jar_find(jar, jar_entry_name(jar, i));
        CHECK(first >= 0 && first <= i);
        failures += !jar_read(jar, i, &(Text){.arena = &arena}, &diags);
    }
    CHECK_INT(diags.list.count, failures);
    if (jar)
        jar_close(jar);
    arena_release(&arena);
    return 0;
}
