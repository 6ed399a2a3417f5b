/* Any bytes as the files of a Maven or Gradle project give a class path of things that exist. The
 * one text is the project's, its parent's, a module's and a downloaded library's, so they refer to
 * each other. */
#include "lsp/project/build.h"
#include "tests/fuzz/fuzz.h"
#include <unistd.h>

static void read_project(Arena *arena, const char *names, const uint8_t *bytes, size_t size) {
    StringList files = {0};
    split(arena, names, " ", &files);
    const char *path = "";
    for (int i = 0; i < files.count; i++)
        path = as_file(arena, files.items[i], bytes, size);
    Build build =
        build_read(arena, arena_strndup(arena, path, (size_t)(file_name(path) - 1 - path)));
    CHECK(build.java_version >= 0);
    for (int i = 0; i < build.class_path.count; i++)
        CHECK(access(build.class_path.items[i], R_OK) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    setenv("HOME", scratch_folder(), true);
    if (size > 0 && bytes[0] == '<')
        read_project(&arena,
                     ".m2/settings.xml .m2/repository/g/a/1/a-1.pom .m2/repository/g/a/1/a-1.jar "
                     "m/pom.xml m/p/a/pom.xml m/p/pom.xml",
                     bytes, size);
    else
        read_project(
            &arena, "g/settings.gradle g/gradle/libs.versions.toml g/a/build.gradle g/build.gradle",
            bytes, size);
    arena_release(&arena);
    return 0;
}
