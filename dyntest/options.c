#include "dyntest/options.h"

#include "jvm/sdk.h"
#include <errno.h>
#include <stdlib.h>

enum { DEFAULT_MAX_ARRAY_SIZE = 1 << 22, LARGEST_ARRAY_SIZE = 1 << 28, SECONDS_IN_A_DAY = 86400 };

/* clang-format off */
static const Flag flags[] = {
    {'m', "--method", "CLASS#NAME", .help = "test one method, which need not look like a kernel"},
    {'l', "--list", NULL, .help = "name the kernels, and test none"},
    {'c', "-cp, --classpath, --class-path", "PATH", .help = "classes that the inputs use"},
    {'S', "--source-path", "PATH", .help = "where the sources of classes and jars are"},
    {'a', "--arg", "NAME=VALUE",
     .help = "pin an argument: n=64, n=8..64, a.length=100, a=0..9, a=[1,2,3], or config=Class#factory"},
    {'u', "--setup", "CLASS#NAME", .help = "call this static method before each kernel, to set static fields"},
    {'g', "--grid", "THREADS[/GROUP]",
     .help = "pin a KernelContext kernel's grid: 1024/256, 64x64/16x16 or /32"},
    {'x', "--max-array-size", "N", .help = "the most elements in an array (4194304)"},
    {'w', "--max-work", "N", .help = "the most IR instructions that the largest trial grows to (--max-array-size)"},
    {'n', "--trials", "N", .help = "random sizes to try, after the fixed ones (2)"},
    {'s', "--seed", "N", .help = "chooses the data (1)"},
    {'d', "--device", "DEVICES", .help = "BACKEND:DEVICE,... or all or none (the default device)"},
    {'t', "--timeout", "SECONDS", .help = "for each kernel (30)"},
    {'J', "--jvm", "'FLAGS'", .help = "for the JVM that runs the kernels"},
    {'k', "--print-kernel", NULL, .help = "show the source that each device was given"},
    {'T', "--emit-test", "FOLDER", .help = "write a JUnit 5 test for each kernel that fails"},
    {'M', "--emit-main", "FOLDER", .help = "write a program that runs each kernel in a task graph"},
    {'f', "--format", "FORMAT", .help = "the report's form", .choices = "text, json, junit"},
    {'X', "--junit", "FILE", .help = "also write the report to FILE, as JUnit XML"},
    {'E', "--allow-empty", NULL, .help = "pass if there is no kernel"},
    {'v', "--version", NULL, .help = "print the version"},
    {'h', "-h, --help", NULL, .help = "print this list"},
    {0},
};
/* clang-format on */

const Usage dyntest_usage = {
    .name = "tornado-dyntest",
    .summary = "test Java kernels against the JVM, with no harness",
    .forms = "[options] FILE.java | FILE.class | FILE.jar | FOLDER ...",
    .description = "Works out inputs for each kernel, runs it on the simulator and a device, and "
                   "compares the answers with the JVM's.",
    .flags = flags,
    .exit_status = "0 clean, 1 errors found, 2 something could not be tested.",
};

static int64_t number(const char *flag, const char *text, int64_t low, int64_t high, Diags *diags) {
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < low || value > high)
        diag_error(diags, "--%s takes a number from %lld to %lld, not `%s`", flag, (long long)low,
                   (long long)high, text);
    return value;
}

/* 64x32, with 1 on the other axes. Returns how many were given. */
static int parse_box(const char *text, int64_t *sides, Diags *diags) {
    StringList parts = {0};
    split(diags->arena, text, "x", &parts);
    if (parts.count > 3)
        diag_error(diags, "--grid takes at most three axes, not `%s`", text);
    for (int axis = 0; parts.count > 0 && axis < 3; axis++)
        sides[axis] = axis < parts.count ? number("grid", parts.items[axis], 1, 1 << 24, diags) : 1;
    return parts.count;
}

static void parse_grid(const char *text, Grid *grid, Diags *diags) {
    size_t slash = strcspn(text, "/");
    int threads = parse_box(arena_strndup(diags->arena, text, slash), grid->global, diags);
    int group = text[slash] ? parse_box(text + slash + 1, grid->local, diags) : 0;
    grid->dimensions = MAX(threads, group);
    if (grid->dimensions == 0)
        diag_error(diags, "--grid takes THREADS, THREADS/GROUP or /GROUP, not `%s`", text);
}

static void parse_pin(const char *text, TestOptions *options, Diags *diags) {
    const char *sign = strchr(text, '=');
    if (!sign || sign == text || !sign[1])
        diag_error(diags, "--arg takes NAME=VALUE, not `%s`", text);
    else
        PUSH(diags->arena, options->pins,
             (Pin){arena_strndup(diags->arena, text, (size_t)(sign - text)), sign + 1});
}

static void take_flag(const FlagScan *scan, TestOptions *options, Diags *diags) {
    switch (scan->flag->id) {
    case 'm':
        options->method = scan->value;
        break;
    case 'l':
        options->only_lists = true;
        break;
    case 'c':
        split_class_path(diags->arena, scan->value, &options->class_path);
        break;
    case 'S':
        split(diags->arena, scan->value, ":", &options->source_path);
        break;
    case 'a':
        parse_pin(scan->value, options, diags);
        break;
    case 'u':
        options->setup = scan->value;
        break;
    case 'g':
        parse_grid(scan->value, &options->grid, diags);
        break;
    case 'x':
        options->max_array_size =
            number("max-array-size", scan->value, 1, LARGEST_ARRAY_SIZE, diags);
        break;
    case 'w':
        options->max_work = number("max-work", scan->value, 1, LARGEST_ARRAY_SIZE, diags);
        break;
    case 'n':
        options->random_trials = number("trials", scan->value, 0, 100000, diags);
        break;
    case 's':
        options->seed = number("seed", scan->value, 0, INT32_MAX, diags);
        break;
    case 'd':
        split(diags->arena, scan->value, ",", &options->devices);
        break;
    case 't':
        options->timeout_seconds = number("timeout", scan->value, 1, SECONDS_IN_A_DAY, diags);
        break;
    case 'J':
        split(diags->arena, scan->value, " ", &options->jvm_flags);
        break;
    case 'k':
        options->prints_kernel = true;
        break;
    case 'T':
        options->test_folder = scan->value;
        break;
    case 'M':
        options->main_folder = scan->value;
        break;
    case 'f':
        options->format = (ReportFormat)scan->choice;
        break;
    case 'X':
        options->junit_file = scan->value;
        break;
    case 'E':
        options->allows_empty = true;
        break;
    case 'v':
        options->wants_version = true;
        break;
    default:
        options->wants_help = true;
    }
}

bool test_options_parse(int argc, char **argv, TestOptions *options, Diags *diags) {
    *options = (TestOptions){.seed = 1,
                             .max_array_size = DEFAULT_MAX_ARRAY_SIZE,
                             .max_work = LARGEST_ARRAY_SIZE,
                             .random_trials = 2,
                             .timeout_seconds = 30};
    FlagScan scan = flag_scan_start(diags->arena, &dyntest_usage, OPERANDS_LAST, argc, argv);
    while (flag_scan_next(&scan, diags))
        if (scan.flag)
            take_flag(&scan, options, diags);
    for (; optind < argc; optind++)
        PUSH(diags->arena, options->inputs, argv[optind]);
    if (diags->list.count > 0)
        return false;
    return options->inputs.count > 0 || options->wants_help || options->wants_version ||
           (options->method && options->class_path.count > 0) ||
           diag_error(diags,
                      "nothing to test: give sources, classes, folders or jars, or see --help");
}
