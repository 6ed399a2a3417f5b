#include "runtime/launcher/options.h"

#define DEVICE_QUERY "tornado.drivers.common/uk.ac.manchester.tornado.drivers.TornadoDeviceQuery"
#define BLANKS " \t\n"

enum {
    FLAG_PLAIN, /* Its `meaning` is JVM flags. Its value, if it takes one, ends the last of them. */
    FLAG_JVM,
    FLAG_CLASS_PATH,
    FLAG_MODULE_PATH,
    FLAG_MODULE,
    FLAG_JAR,
    FLAG_PARAMS,
    FLAG_DEVICES,
    FLAG_DOCTOR,
    FLAG_PROFILER,
    FLAG_VERSION,
    FLAG_PRINT_FLAGS,
    FLAG_ARGFILE,
    FLAG_HELP,
};

/* clang-format off */
static const Flag flags[] = {
    {FLAG_DEVICES, "--devices", NULL, .help = "list the devices"},
    {FLAG_DOCTOR, "--doctor", NULL, .help = "name what this machine lacks, and the command that fixes it"},
    {FLAG_CLASS_PATH, "-cp, --classpath, --class-path", "PATH", .help = "where the program's classes are"},
    {FLAG_MODULE_PATH, "--module-path", "PATH", .help = "where the program's modules are"},
    {FLAG_JAR, "-jar", "FILE", .help = "run a jar"},
    {FLAG_MODULE, "-m", "MODULE/CLASS", .help = "run a class in a module"},
    {FLAG_JVM, "-J, --jvm", "'FLAGS'", .help = "flags for the JVM, split at spaces"},
    {FLAG_PLAIN, "-D", "NAME=VALUE", .help = "a system property", .meaning = "-D"},
    {FLAG_PLAIN, "-X", "FLAG", .help = "one of the JVM's -X flags, as in -Xmx8g", .meaning = "-X"},
    {FLAG_PARAMS, "--params", "'ARGUMENTS'", .help = "arguments for the program, split at spaces"},
    {FLAG_PLAIN, "-ea, --enableAssertions", NULL,
     .help = "enable assertions, in kernels too", .meaning = "-ea"},
    {FLAG_PLAIN, "-pk, --printKernel", NULL,
     .help = "print each kernel's source", .meaning = "-Dtornado.printKernel=true"},
    {FLAG_PLAIN, "-pbc, --printBytecodes", NULL,
     .help = "print the commands that each plan runs", .meaning = "-Dtornado.print.bytecodes=true"},
    {FLAG_PLAIN, "--dumpBC", "FOLDER",
     .help = "write those commands to a folder",
     .meaning = "-Dtornado.print.bytecodes=true -Dtornado.dump.bytecodes.dir="},
    {FLAG_PLAIN, "--threadInfo", NULL,
     .help = "print each launch's thread counts", .meaning = "-Dtornado.threadInfo=true"},
    {FLAG_PLAIN, "--debug", NULL, .help = "print what the runtime does", .meaning = "-Dtornado.debug=true"},
    {FLAG_PLAIN, "--fullDebug", NULL,
     .help = "--debug, --threadInfo and --printBytecodes together", .meaning = "-Dtornado.fullDebug=true"},
    {FLAG_PROFILER, "--enableProfiler", "MODE", .help = "time each plan", .choices = "silent, console"},
    {FLAG_PLAIN, "--dumpProfiler", "FILE",
     .help = "write those times to a file",
     .meaning = "-Dtornado.profiler=true -Dtornado.log.profiler=true -Dtornado.profiler.dump.dir="},
    {FLAG_PLAIN, "--enableConcurrentDevices", NULL,
     .help = "let a graph use several devices at once", .meaning = "-Dtornado.concurrent.devices=true"},
    {FLAG_PRINT_FLAGS, "--printJavaFlags", NULL, .help = "print the java command that would run"},
    {FLAG_ARGFILE, "--generate-argfile", NULL, .help = "write tornado-argfile in the SDK, for `java @FILE`"},
    {FLAG_VERSION, "--version", NULL, .help = "print the SDK's version; -version prints the JVM's"},
    {FLAG_HELP, "-h, --help", NULL, .help = "print this list"},
    {0},
};
/* clang-format on */

const Usage launch_usage = {
    .name = "tornado",
    .summary = "run a Java program whose kernels run on a GPU or CPU",
    .forms = "[options] App.java | CLASS | -jar FILE | -m MODULE/CLASS [arguments]\n"
             "--devices | --doctor",
    .description = "Starts a JVM with Gyre's API on its path. Everything after -- goes to the "
                   "program as it is.",
    .flags = flags,
    .exit_status = "the program's; else 1 if it could not start or --doctor found a problem, 2 for "
                   "a wrong option.",
};

static StringList *path_set_by(LaunchOptions *options, const char *flag) {
    if (equals(flag, "-cp") || equals(flag, "-classpath") || equals(flag, "--class-path"))
        return &options->class_path;
    return equals(flag, "-p") || equals(flag, "--module-path") ? &options->module_path : NULL;
}

/* A path among the flags would replace the SDK's, so it is joined to it instead. */
static void add_jvm_flags(Arena *arena, LaunchOptions *options, const char *text) {
    StringList words = {0};
    split(arena, text, BLANKS, &words);
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value = strchr(word, '=');
        StringList *path =
            path_set_by(options, value ? arena_strndup(arena, word, (size_t)(value - word)) : word);
        if (path && value)
            PUSH(arena, *path, value + 1);
        else if (path && i + 1 < words.count)
            PUSH(arena, *path, words.items[++i]);
        else
            PUSH(arena, options->jvm_flags, word);
    }
}

static void add_plain_flag(Arena *arena, LaunchOptions *options, const FlagScan *scan) {
    split(arena, scan->flag->meaning, " ", &options->jvm_flags);
    const char **last = &options->jvm_flags.items[options->jvm_flags.count - 1];
    if (scan->flag->value)
        *last = arena_printf(arena, "%s%s", *last, scan->value);
}

static void set_program(LaunchOptions *options, LaunchAction action, const char *program) {
    if (options->action <= ACTION_RUN_JAR)
        options->action = action;
    options->program = program;
}

static void take_flag(Arena *arena, const FlagScan *scan, LaunchOptions *options) {
    const char *value = scan->value;
    switch (scan->flag->id) {
    case FLAG_PLAIN:
        add_plain_flag(arena, options, scan);
        break;
    case FLAG_JVM:
        add_jvm_flags(arena, options, value);
        break;
    case FLAG_CLASS_PATH:
        PUSH(arena, options->class_path, value);
        break;
    case FLAG_MODULE_PATH:
        add_jvm_flags(arena, options, arena_printf(arena, "--module-path %s", value));
        break;
    case FLAG_PARAMS:
        split(arena, value, BLANKS, &options->arguments);
        break;
    case FLAG_PROFILER:
        PUSH(arena, options->jvm_flags, "-Dtornado.profiler=true");
        if (equals(value, "silent"))
            PUSH(arena, options->jvm_flags, "-Dtornado.log.profiler=true");
        break;
    case FLAG_MODULE:
        set_program(options, ACTION_RUN_MODULE, value);
        break;
    case FLAG_JAR:
        set_program(options, ACTION_RUN_JAR, value);
        break;
    case FLAG_DEVICES:
        set_program(options, ACTION_RUN_MODULE, DEVICE_QUERY);
        break;
    case FLAG_VERSION:
        options->action = scan->word[1] == '-' ? ACTION_VERSION : ACTION_JAVA_VERSION;
        break;
    case FLAG_PRINT_FLAGS:
        options->action = ACTION_PRINT_FLAGS;
        break;
    case FLAG_ARGFILE:
        options->action = ACTION_WRITE_ARGFILE;
        break;
    case FLAG_DOCTOR:
        options->action = ACTION_DOCTOR;
        break;
    default:
        options->action = ACTION_HELP;
    }
}

/* Scripts put the launcher's flags after the program too. There, only full names count. */
static bool is_launcher_flag(const FlagScan *scan, const char *word) {
    const char *name = word + strspn(word, "-");
    return !starts_with(name, "help") && !starts_with(name, "doctor") &&
           flag_scan_knows(scan, word);
}

bool launch_options_parse(Arena *arena, int argc, char **argv, LaunchOptions *options,
                          Diags *diags) {
    *options = (LaunchOptions){0};
    FlagScan scan = flag_scan_start(arena, &launch_usage, OPERANDS_STOP, argc, argv);
    for (bool takes_flags = true; optind < argc;) {
        const char *word = argv[optind];
        if (takes_flags && equals(word, "--")) {
            takes_flags = false;
        } else if (takes_flags && word[0] == '-' && word[1] &&
                   (!options->program || is_launcher_flag(&scan, word))) {
            if (!flag_scan_next(&scan, diags) || !scan.flag)
                return false;
            take_flag(arena, &scan, options);
            continue;
        } else if (options->program) {
            PUSH(arena, options->arguments, word);
        } else {
            set_program(options, ends_with(word, ".java") ? ACTION_RUN_SOURCE : ACTION_RUN_CLASS,
                        word);
        }
        optind++;
    }
    return options->program || options->action > ACTION_RUN_JAR ||
           diag_error(diags, "nothing to run: give a source file or a class, or see --help");
}
