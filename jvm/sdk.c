#include "jvm/sdk.h"

#include "base/files.h"
#include "jvm/jdk_search.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

enum { FIRST_JAVA_WITH_FOREIGN_MEMORY = 22 };

/* Not glob(3), which would read the folder's name as a pattern too. */
void add_matches(Arena *arena, const char *folder, const char *pattern, StringList *paths) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return;
    for (int i = 0; i < count; i++) {
        if (fnmatch(pattern, entries[i]->d_name, FNM_CASEFOLD) == 0)
            PUSH(arena, *paths, arena_printf(arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}

void split_class_path(Arena *arena, const char *class_path, StringList *entries) {
    StringList parts = {0};
    split(arena, class_path, ":", &parts);
    for (int i = 0; i < parts.count; i++) {
        if (equals(file_name(parts.items[i]), "*"))
            add_matches(arena, dirname(arena_strdup(arena, parts.items[i])), "*.jar", entries);
        else
            PUSH(arena, *entries, parts.items[i]);
    }
}

int jdk_version(Arena *arena, const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    Text release = {.arena = arena};
    if (!home || !read_file(arena_printf(arena, "%s/release", home), &release))
        return 0;
    const char *version = strstr(text_string(&release), key);
    return version ? (int)strtol(version + strlen(key), NULL, 10) : 0;
}

static bool use_jdk(Arena *arena, const char *home, Sdk *sdk) {
    sdk->java_home = home;
    sdk->java_version = jdk_version(arena, home);
    return sdk->java_version >= OLDEST_JAVA;
}

static const char *own_executable(Arena *arena) {
#ifdef __APPLE__
    uint32_t size = PATH_MAX;
    char *path = NEW_ARRAY(arena, char, size);
    return _NSGetExecutablePath(path, &size) == 0 ? path : "";
#else
    (void)arena;
    return "/proc/self/exe";
#endif
}

bool sdk_open(Arena *arena, const char *root, Sdk *sdk, Diags *diags) {
    char *path = NEW_ARRAY(arena, char, PATH_MAX);
    if (!realpath(root ? root : own_executable(arena), path))
        return diag_error(diags, "cannot find the SDK: %s", strerror(errno));
    *sdk = (Sdk){.root = root ? path : dirname(dirname(path))};
    sdk->modules = arena_printf(arena, "%s/share/java/tornado", sdk->root);
    add_matches(arena, sdk->modules, "tornado-api*.jar", &sdk->api_jars);
    if (sdk->api_jars.count == 0)
        return diag_error(diags, "the SDK is incomplete: %s has no tornado-api jar", sdk->modules);
    add_matches(arena, sdk->modules, "tornado-matrices*.jar", &sdk->api_jars);
    /* cuBLAS, cuDNN, cuFFT, cuSPARSE and CUTLASS. */
    add_matches(arena, sdk->modules, "tornado-cu*.jar", &sdk->api_jars);

    Text built_with = {.arena = arena};
    if (use_jdk(arena, getenv("JAVA_HOME"), sdk) ||
        (read_file(arena_printf(arena, "%s/etc/java-home", sdk->root), &built_with) &&
         use_jdk(arena, built_with.chars, sdk)) ||
        (use_jdk(arena, jdk_on_path(arena), sdk) && has_javac(arena, sdk->java_home)) ||
        use_jdk(arena, find_jdk(arena, OLDEST_JAVA), sdk) ||
        use_jdk(arena, jdk_on_path(arena), sdk))
        return true;
    return diag_error(diags,
                      "no JDK %d or later was found: set JAVA_HOME to one, or run "
                      "`tornado --doctor`",
                      OLDEST_JAVA);
}

bool sdk_needs_preview(const Sdk *sdk) {
    return sdk->java_version < FIRST_JAVA_WITH_FOREIGN_MEMORY;
}
