#include "jvm/jdk_search.h"

#include "jvm/sdk.h"
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

const char *home_folder(void) {
    const char *home = getenv("HOME");
    const struct passwd *user = home ? NULL : getpwuid(getuid());
    return home ? home : user ? user->pw_dir : "/";
}

bool has_javac(Arena *arena, const char *home) {
    return access(arena_printf(arena, "%s/bin/javac", home), X_OK) == 0;
}

const char *jdk_on_path(Arena *arena) {
    const char *variable = getenv("PATH");
    StringList folders = {0};
    split(arena, variable ? variable : "", ":", &folders);
    char *path = NEW_ARRAY(arena, char, PATH_MAX);
    for (int i = 0; i < folders.count; i++)
        if (realpath(arena_printf(arena, "%s/java", folders.items[i]), path))
            return dirname(dirname(path));
    return NULL;
}

const char *find_jdk(Arena *arena, int version) {
    /* Distributions, SDKMAN, IntelliJ and Gradle's toolchains. */
    static const char *const folders[] = {"/usr/lib/jvm", "/opt", ".sdkman/candidates/java",
                                          ".jdks", ".gradle/jdks"};
    StringList homes = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *folder = folders[i];
        add_matches(arena,
                    folder[0] == '/' ? folder : arena_printf(arena, "%s/%s", home_folder(), folder),
                    "[!.]*", &homes);
    }
    const char *best = NULL;
    for (int i = 0, best_version = INT_MAX; i < homes.count; i++) {
        int found = jdk_version(arena, homes.items[i]);
        if (found >= version && found < best_version && has_javac(arena, homes.items[i])) {
            best = homes.items[i];
            best_version = found;
        }
    }
    return best;
}
