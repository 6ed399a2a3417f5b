#include "jvm/javac.h"

#include "base/files.h"
#include "base/name_table.h"
#include "jvm/child.h"
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

const char *javac_path(Arena *arena, const char *path) {
    StringList parts = {0};
    split(arena, path, "/", &parts);
    /* javac reads -x as an option and @x as a file of options. */
    const char *start = path[0] == '/' ? "/" : strchr("-@", path[0]) ? "./" : "";
    return arena_printf(arena, "%s%s", start, join(arena, &parts, "/"));
}

/* javac's own classes, ready to map: it then starts in two thirds of the time. */
typedef struct Archive {
    const char *path; /* NULL if there can be none. */
    bool is_current;
} Archive;

/* An archive suits one JDK, so an installed SDK has none, and keeps one in the user's cache. */
static Archive find_archive(Arena *arena, const Sdk *sdk) {
    const char *path = arena_printf(arena, "%s/lib/javac.jsa", sdk->root), *folder;
    struct stat base, own;
    if (stat(path, &own) == 0)
        return (Archive){path, true};
    if (stat(arena_printf(arena, "%s/lib/server/classes.jsa", sdk->java_home), &base) != 0 ||
        !(folder = cache_folder(arena, "javac")))
        return (Archive){0};
    path = arena_printf(arena, "%s/%016" PRIx64 ".jsa", folder,
                        hash_string(HASH_START, sdk->java_home));
    return (Archive){path, stat(path, &own) == 0 && own.st_mtime >= base.st_ctime};
}

void javac_add_jvm_flags(Arena *arena, const Sdk *sdk, const char *prefix, StringList *command) {
    /* These suit a JVM that must be fast within a second. */
    static const char *const flags[] = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                                        "-XX:-UsePerfData", "-Xlog:disable"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        PUSH(arena, *command, arena_printf(arena, "%s%s", prefix, flags[i]));
    Archive archive = find_archive(arena, sdk);
    if (archive.is_current)
        PUSH(arena, *command,
             arena_printf(arena, "%s-XX:SharedArchiveFile=%s", prefix, archive.path));
}

void javac_add_options(Arena *arena, const Sdk *sdk, StringList *command) {
    split(arena, "-g -proc:none -nowarn", " ", command);
    /* For `import module tornado.api`. */
    split(arena, "--add-modules tornado.api --module-path", " ", command);
    PUSH(arena, *command, sdk->api_jars.items[0]);
    if (sdk_needs_preview(sdk))
        split(arena, arena_printf(arena, "--enable-preview -source %d", sdk->java_version), " ",
              command);
}

static StringList javac_command(Arena *arena, const Sdk *sdk, const JavacJob *job) {
    StringList command = {0}, class_path = {0};
    PUSH(arena, command, arena_printf(arena, "%s/bin/javac", sdk->java_home));
    javac_add_jvm_flags(arena, sdk, "-J", &command);
    split(arena, "-J-Duser.language=en -J-Dstderr.encoding=UTF-8 -encoding UTF-8", " ", &command);
    javac_add_options(arena, sdk, &command);
    /* Even under -proc:none, javac would start a plugin that it found on the class path. */
    PUSH(arena, command, "--processor-path");
    PUSH(arena, command, sdk->api_jars.items[0]);
    push_all(arena, &class_path, &sdk->api_jars);
    push_all(arena, &class_path, &job->class_path);
    PUSH(arena, command, "-cp");
    PUSH(arena, command, join(arena, &class_path, ":"));
    PUSH(arena, command, "-d");
    PUSH(arena, command, job->output);
    for (int i = 0; i < job->sources.count; i++)
        PUSH(arena, command, javac_path(arena, job->sources.items[i]));
    return command;
}

JavacResult javac_run(const Sdk *sdk, const JavacJob *job, Text *messages) {
    StringList command = javac_command(messages->arena, sdk, job);
    ChildSetup setup = {0};
    PUSH(messages->arena, setup.environment, JAVAC_LOCALE);
    Archive archive = find_archive(messages->arena, sdk);
    const char *draft = NULL;
    if (archive.path && !archive.is_current) {
        draft = arena_printf(messages->arena, "%s.%d.tmp", archive.path, gettid());
        PUSH(messages->arena, command,
             arena_printf(messages->arena, "-J-XX:ArchiveClassesAtExit=%s", draft));
    }
    int status = child_run(&command, setup, messages);
    if (draft && (status != 0 || rename(draft, archive.path) != 0))
        unlink(draft);
    return status == 0 ? JAVAC_COMPILED : status == 1 ? JAVAC_REJECTED : JAVAC_DID_NOT_RUN;
}
