/* The command line of `tornado-dyntest`. */
#pragma once

#include "base/usage.h"
#include "compiler/program.h"

/* `--arg NAME=VALUE`. What the value may be depends on the parameter, so it is parsed there. */
typedef struct Pin {
    const char *name, *value;
} Pin;

typedef enum { REPORT_TEXT, REPORT_JSON, REPORT_JUNIT } ReportFormat;

typedef struct TestOptions {
    StringList inputs, class_path, source_path, jvm_flags;
    StringList devices; /* backend:device, or the one word `all` or `none`. */
    const char *method; /* Class#name or name; NULL for every kernel. */
    const char *setup;  /* Class#name of a method to call before each kernel, or NULL. */
    LIST(Pin) pins;
    Grid grid;
    int64_t seed, max_array_size, max_work, random_trials, timeout_seconds;
    ReportFormat format;
    const char *test_folder, *main_folder, *junit_file;
    bool prints_kernel, only_lists, allows_empty, wants_help, wants_version;
} TestOptions;

MUST_USE bool test_options_parse(int argc, char **argv, TestOptions *options, Diags *diags);
extern const Usage dyntest_usage;
