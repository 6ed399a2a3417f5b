#include "jvm/javac.h"

#include "base/files.h"
#include "jvm/child.h"

const char *javac_path(Arena *arena, const char *path) {
    StringList parts = {0};
    split(arena, path, "/", &parts);
    /* javac reads -x as an option and @x as a file of options. */
    const char *start = path[0] == '/' ? "/" : strchr("-@", path[0]) ? "./" : "";
    return arena_printf(arena, "%s%s", start, join(arena, &parts, "/"));
}

void javac_add_jvm_flags(Arena *arena, const Sdk *sdk, const char *prefix, StringList *command) {
    /* These suit a JVM that must be fast within a second. */
    static const char *const flags[] = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                                        "-XX:-UsePerfData", "-Xlog:disable"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        PUSH(arena, *command, arena_printf(arena, "%s%s", prefix, flags[i]));
    PUSH(arena, *command,
         arena_printf(arena, "%s-XX:SharedArchiveFile=%s/lib/javac.jsa", prefix, sdk->root));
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
    int status = child_run(&command, setup, messages);
    return status == 0 ? JAVAC_COMPILED : status == 1 ? JAVAC_REJECTED : JAVAC_DID_NOT_RUN;
}
