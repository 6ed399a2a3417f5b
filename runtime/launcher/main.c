/* `tornado`: becomes a JVM that has the API on its class path or module path. */
#include "base/files.h"
#include "runtime/launcher/doctor.h"
#include "runtime/launcher/options.h"
#include "runtime/launcher/source_program.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

/* The JVM starts sooner with a class path, so modules are used only when the program needs them. */
static bool needs_modules(const LaunchOptions *options) {
    /* --add-modules, --add-opens and their kin may name the SDK's modules. */
    for (int i = 0; i < options->jvm_flags.count; i++)
        if (starts_with(options->jvm_flags.items[i], "--add-"))
            return true;
    return options->module_path.count > 0 ||
           (options->action != ACTION_RUN_CLASS && options->action != ACTION_RUN_SOURCE);
}

static void add_path(Arena *arena, StringList *flags, const char *flag, const StringList *path) {
    if (path->count == 0)
        return;
    PUSH(arena, *flags, flag);
    PUSH(arena, *flags, join(arena, path, ":"));
}

static StringList java_flags(Arena *arena, const Sdk *sdk, const LaunchOptions *options) {
    StringList flags = {0}, class_path = {0}, module_path = {0};
    if (sdk_needs_preview(sdk) || options->action == ACTION_WRITE_ARGFILE)
        PUSH(arena, flags, "--enable-preview");
    PUSH(arena, flags, "--enable-native-access=ALL-UNNAMED");
    /* For System.loadLibrary("tornado-cublas"). HotSpot appends this to its own folder, whereas
     * java.library.path would replace the user's. */
    PUSH(arena, flags, arena_printf(arena, "-Dsun.boot.library.path=%s/lib", sdk->root));
    /* The SDK comes first, in case the program brings TornadoVM's own API jar. */
    if (needs_modules(options)) {
        PUSH(arena, module_path, sdk->modules);
        PUSH(arena, flags,
             options->action == ACTION_RUN_MODULE ? "--add-modules=tornado.api"
                                                  : "--add-modules=ALL-MODULE-PATH");
        PUSH(arena, flags, "--enable-native-access=tornado.api");
    } else {
        push_all(arena, &class_path, &sdk->api_jars);
    }
    push_all(arena, &module_path, &options->module_path);
    push_all(arena, &class_path, &options->class_path);
    if (options->action == ACTION_RUN_MODULE)
        PUSH(arena, flags,
             arena_printf(arena, "--enable-native-access=%.*s", (int)strcspn(options->program, "/"),
                          options->program));
    add_path(arena, &flags, "--module-path", &module_path);
    add_path(arena, &flags, "-cp", &class_path);
    push_all(arena, &flags, &options->jvm_flags);
    return flags;
}

/* A word as a shell reads it, or as the JVM reads it in an argument file. */
static void put_quoted(Text *out, const char *word, bool for_shell) {
    bool is_plain = !strpbrk(word, " \t\n\"'\\#$`&|;<>()*?[]{}~!");
    text_puts(out, is_plain ? "" : "\"");
    for (const char *c = word; *c; c++) {
        if (strchr(for_shell ? "\"\\$`" : "\"\\", *c))
            text_putc(out, '\\');
        text_putc(out, *c);
    }
    text_puts(out, is_plain ? "" : "\"");
}

static bool write_argfile(const Sdk *sdk, const LaunchOptions *options, Diags *diags) {
    Text text = {.arena = diags->arena};
    StringList flags = java_flags(diags->arena, sdk, options);
    for (int i = 0; i < flags.count; i++) {
        put_quoted(&text, flags.items[i], false);
        text_putc(&text, i + 1 < flags.count && flags.items[i + 1][0] != '-' ? ' ' : '\n');
    }
    const char *path = arena_printf(diags->arena, "%s/tornado-argfile", sdk->root);
    return write_file(path, text.chars, text.length) ||
           diag_error(diags, "cannot write %s: %s", path, strerror(errno));
}

static StringList java_command(Arena *arena, const Sdk *sdk, const LaunchOptions *options) {
    StringList command = {0}, flags = java_flags(arena, sdk, options);
    PUSH(arena, command, arena_printf(arena, "%s/bin/java", sdk->java_home));
    push_all(arena, &command, &flags);
    return command;
}

static void print_flags(Arena *arena, const Sdk *sdk, const LaunchOptions *options) {
    Text line = {.arena = arena};
    StringList command = java_command(arena, sdk, options);
    for (int i = 0; i < command.count; i++) {
        put_quoted(&line, command.items[i], true);
        text_putc(&line, i + 1 < command.count ? ' ' : '\n');
    }
    fputs(text_string(&line), stdout);
}

/* Adds what the environment and a source file contribute to the paths. */
static bool locate_program(const Sdk *sdk, LaunchOptions *options, Diags *diags) {
    const char *inherited = getenv("CLASSPATH");
    if (inherited && inherited[0])
        PUSH(diags->arena, options->class_path, inherited);
    if (options->action == ACTION_RUN_CLASS && options->class_path.count == 0)
        PUSH(diags->arena, options->class_path, ".");
    if (options->action != ACTION_RUN_SOURCE)
        return true;
    SourceProgram program;
    if (!source_program_prepare(sdk, options->program, &options->class_path, &program, diags))
        return false;
    StringList given = options->class_path;
    options->class_path = (StringList){0};
    PUSH(diags->arena, options->class_path, program.classes);
    push_all(diags->arena, &options->class_path, &given);
    options->program = program.main_class;
    return true;
}

/* Returns only if the JVM cannot be started. */
static bool run_java(const Sdk *sdk, LaunchOptions *options, Diags *diags) {
    Arena *arena = diags->arena;
    if (!locate_program(sdk, options, diags))
        return false;
    StringList command = java_command(arena, sdk, options);
    if (options->action == ACTION_JAVA_VERSION)
        PUSH(arena, command, "-version");
    else if (options->action == ACTION_RUN_MODULE || options->action == ACTION_RUN_JAR)
        PUSH(arena, command, options->action == ACTION_RUN_JAR ? "-jar" : "-m");
    PUSH(arena, command, options->program);
    push_all(arena, &command, &options->arguments);
    PUSH(arena, command, NULL);
    setenv("TORNADOVM_HOME", sdk->root, true);
    execv(command.items[0], (char **)command.items);
    return diag_error(diags, "cannot run %s: %s", command.items[0], strerror(errno));
}

static bool launch(LaunchOptions *options, Diags *diags) {
    Sdk sdk;
    if (options->action == ACTION_HELP)
        return fputs(usage_help(diags->arena, &launch_usage), stdout) >= 0;
    if (options->action == ACTION_DOCTOR)
        return doctor_run(diags->arena);
    if (!sdk_open(diags->arena, NULL, &sdk, diags))
        return false;
    switch (options->action) {
    case ACTION_VERSION:
        printf("version=" API_VERSION "-jdk%d\ngyre=" GYRE_VERSION "\n", sdk.java_version);
        return true;
    case ACTION_PRINT_FLAGS:
        print_flags(diags->arena, &sdk, options);
        return true;
    case ACTION_WRITE_ARGFILE:
        return write_argfile(&sdk, options, diags);
    default:
        return run_java(&sdk, options, diags);
    }
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    LaunchOptions options;
    int status = EXIT_USAGE;
    if (launch_options_parse(&arena, argc, argv, &options, &diags))
        status = launch(&options, &diags) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (diags.list.count > 0)
        fprintf(stderr, "tornado: %s\n", diags_text(&diags));
    arena_release(&arena);
    return status;
}
