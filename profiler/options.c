#include "profiler/options.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_THRESHOLD = 10, MOST_PID_DIGITS = 9 };

/* clang-format off */
static const Flag flags[] = {
    {'o', "-o, --output", "FILE", .help = "where the trace goes; also while watching or reporting"},
    {'f', "--format", "FORMAT", .help = "a report, as when the output is no terminal", .choices = "text, json"},
    {'d', "--duration", "SECONDS", .help = "stop after so long"},
    {'t', "--threshold", "PERCENT", .help = "how much slower `diff` lets a median get (10)"},
    {'S', "--source-path", "PATH", .help = "folders with the Java sources, separated by colons"},
    {'n', "--no-color", NULL, .help = "draw without colours"},
    {'v', "--version", NULL, .help = "print the version"},
    {'h', "-h, --help", NULL, .help = "print this list"},
    {0},
};
/* clang-format on */

const Usage prof_usage = {
    .name = "tornado-prof",
    .summary = "see where the time of Java kernels goes",
    .forms = "[PID | -- COMMAND]\n"
             "record -o FILE PID | -- COMMAND\n"
             "report FILE | PID | -- COMMAND\n"
             "[replay] FILE\n"
             "export [-o JSON] FILE\n"
             "diff BEFORE AFTER",
    .description = "Watches a process or a command live; alone, it lists your JVMs that use Gyre. "
                   "`record` keeps a trace, `report` sums one up, `replay` looks through one, "
                   "`export` converts one for Perfetto and `diff` compares two.",
    .flags = flags,
    .verbs = "record, report, replay, export, diff", /* In the order of Verb. */
    .exit_status =
        "the command's; else 0, 1 for a regression or an incomplete trace, 2 for an error.",
};

static bool parse_number(const FlagScan *scan, const char *unit, double *number, Diags *diags) {
    char *end;
    *number = strtod(scan->value, &end);
    return (end != scan->value && (!*end || equals(end, unit)) && isfinite(*number) &&
            *number >= 0) ||
           diag_error(diags, "%s takes a number from 0 up, not `%s`", scan->flag->names,
                      scan->value);
}

static void take_word(const char *word, ProfOptions *options, Arena *arena) {
    StringList verbs = usage_words(arena, prof_usage.verbs);
    bool is_first = options->verb == VERB_NONE && options->files.count == 0;
    for (int i = 0; is_first && i < verbs.count; i++)
        options->verb = equals(word, verbs.items[i]) ? (Verb)(VERB_RECORD + i) : options->verb;
    if (!is_first || options->verb == VERB_NONE)
        PUSH(arena, options->files, word);
}

static bool take_flag(const FlagScan *scan, ProfOptions *options, Diags *diags) {
    switch (scan->flag->id) {
    case 'o':
        options->output = scan->value;
        return true;
    case 'f':
        options->has_format = true;
        options->is_json = equals(scan->value, "json");
        return true;
    case 'd':
        return parse_number(scan, "s", &options->seconds, diags);
    case 't':
        return parse_number(scan, "%", &options->threshold, diags);
    case 'S':
        split(diags->arena, scan->value, ":", &options->source_path);
        return true;
    case 'n':
        options->has_no_color = true;
        return true;
    default:
        options->verb = scan->flag->id == 'v' ? VERB_VERSION : VERB_HELP;
        return true;
    }
}

static bool check_operands(ProfOptions *options, Diags *diags) {
    Verb verb = options->verb;
    const char *first = options->files.count == 1 ? options->files.items[0] : "";
    if (verb <= VERB_REPORT && *first && strlen(first) <= MOST_PID_DIGITS && *first != '0' &&
        !first[strspn(first, "0123456789")]) {
        options->process = (pid_t)strtol(first, NULL, 10);
        options->files.count = 0;
    }
    int live = (options->command != NULL) + (options->process != 0), files = options->files.count;
    if (verb == VERB_DIFF)
        return (files == 2 && !live) || diag_error(diags, "diff takes two traces");
    if (verb == VERB_REPLAY || verb == VERB_EXPORT)
        return (files == 1 && !live) ||
               diag_error(diags, "%s takes one trace", verb == VERB_REPLAY ? "replay" : "export");
    if (verb == VERB_RECORD && (!options->output || live != 1 || files))
        return diag_error(diags, "record takes -o FILE, and a process id or -- COMMAND");
    if (live + files > 1 || (verb == VERB_REPORT && live + files == 0))
        return diag_error(diags, "give one trace, one process id, or -- COMMAND");
    return live || !options->output ||
           diag_error(diags, "-o names the file for a live trace; redirect a report with >");
}

bool prof_parse(int argc, char **argv, ProfOptions *options, Diags *diags) {
    *options = (ProfOptions){.threshold = DEFAULT_THRESHOLD};
    FlagScan scan = flag_scan_start(diags->arena, &prof_usage, OPERANDS_IN_TURN, argc, argv);
    while (flag_scan_next(&scan, diags)) {
        if (diags->list.count > 0)
            return options->files.count > 0 && diag_error(diags, "a command goes after --");
        if (!scan.flag)
            take_word(scan.value, options, diags->arena);
        else if (!take_flag(&scan, options, diags))
            return false;
        if (options->verb >= VERB_HELP)
            return true;
    }
    options->command = optind < argc ? &argv[optind] : NULL;
    if (optind >= argc && equals(argv[argc - 1], "--"))
        return diag_error(diags, "no command follows --");
    return check_operands(options, diags);
}
