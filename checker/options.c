#include "checker/options.h"

/* In the order of `languages`. */
#define LANGUAGE_NAMES "ir, opencl, cuda, metal, ptx, spirv"

/* clang-format off */
static const Flag flags[] = {
    {'c', "-cp, --classpath, --class-path", "PATH",
     .help = "classes that the inputs use, which are not checked themselves"},
    {'S', "--source-path", "PATH", .help = "where the sources of classes and jars are"},
    {'t', "--target", "DEVICE", .help = "check against a device's limits", .choices = DEVICE_NAMES},
    {'C', "--clang", NULL, .help = "have libclang parse the OpenCL C or MSL for that target"},
    {'p', "--portable", NULL, .help = "also report what TornadoVM 5.2 refuses"},
    {'s', "--speed", NULL, .help = "add notes on speed"},
    {'A', "-ea", NULL, .help = "check the code in assert statements too"},
    {'k', "--kernel", "NAME", .help = "check only the kernels whose Class.method contains NAME"},
    {'e', "--emit", "LANGUAGE", .help = "print each kernel", .choices = LANGUAGE_NAMES},
    {'f', "--format", "FORMAT", .help = "the report's form", .choices = "text, json, sarif, github"},
    {'R', "--sarif", "FILE", .help = "also write the report to FILE, as SARIF"},
    {'d', "--deny", "WHAT", .help = "fail on these too", .choices = "warnings"},
    {'a', "--allow", "CODES", .help = "leave out these findings, such as W0401,E0211"},
    {'b', "--baseline", "FILE", .help = "leave out the findings that FILE lists"},
    {'w', "--write-baseline", "FILE", .help = "list today's findings in FILE"},
    {'x', "--explain", "CODE", .help = "describe a finding and its fix"},
    {'v', "--version", NULL, .help = "print the version"},
    {'h', "-h, --help", NULL, .help = "print this list"},
    {0},
};
/* clang-format on */

const Usage check_usage = {
    .name = "tornado-check",
    .summary = "find what will not compile, or will be wrong, in Java kernels",
    .forms = "[options] FILE.java | FILE.class | FILE.jar | FOLDER ...\n--explain CODE",
    .description = "Checks kernels and task graphs without running them. It needs no device.",
    .flags = flags,
    .exit_status = "0 clean, 1 errors found, 2 something could not be checked.",
};

static void take_flag(const FlagScan *scan, CommandLine *line, Diags *diags) {
    static void (*const formats[])(Text *, const Report *) = {report_as_text, report_as_json,
                                                              report_as_sarif, report_as_github};
    switch (scan->flag->id) {
    case 't':
        line->check.device = (DeviceModel)(DEVICE_CUDA + scan->choice);
        break;
    case 'e':
        line->check.emit = &languages[scan->choice];
        break;
    case 'f':
        line->format = formats[scan->choice];
        break;
    case 'd':
        line->denies_warnings = true;
        break;
    case 'c':
        split_class_path(diags->arena, scan->value, &line->class_path);
        break;
    case 'S':
        split(diags->arena, scan->value, ":", &line->source_path);
        break;
    case 'a':
        split(diags->arena, scan->value, ", ", &line->allowed);
        break;
    case 'C':
        line->wants_clang = true;
        break;
    case 'p':
        line->check.portable = true;
        break;
    case 's':
        line->check.speed_notes = true;
        break;
    case 'A':
        line->check.assertions = true;
        break;
    case 'k':
        line->check.only = scan->value;
        break;
    case 'b':
        line->baseline = scan->value;
        break;
    case 'w':
        line->write_baseline = scan->value;
        break;
    case 'R':
        line->sarif_file = scan->value;
        break;
    case 'x':
        line->explain = scan->value;
        break;
    case 'v':
        line->wants_version = true;
        break;
    default:
        line->wants_help = true;
    }
}

bool command_line_parse(int argc, char **argv, CommandLine *line, Diags *diags) {
    *line = (CommandLine){.format = report_as_text};
    FlagScan scan = flag_scan_start(diags->arena, &check_usage, OPERANDS_LAST, argc, argv);
    while (flag_scan_next(&scan, diags))
        if (scan.flag)
            take_flag(&scan, line, diags);
    for (; optind < argc; optind++)
        PUSH(diags->arena, line->inputs, argv[optind]);
    if (diags->list.count > 0)
        return false;
    return line->inputs.count > 0 || line->explain || line->wants_help || line->wants_version ||
           diag_error(diags,
                      "nothing to check: give sources, classes, folders or jars, or see --help");
}
