/* The command line of `tornado-check`. */
#pragma once

#include "base/usage.h"
#include "checker/kernel.h"
#include "checker/report.h"

typedef struct CommandLine {
    StringList inputs, class_path, source_path, allowed;
    CheckOptions check;
    void (*format)(Text *out, const Report *report);
    const char *explain, *baseline, *write_baseline, *sarif_file;
    bool denies_warnings, wants_clang, wants_help, wants_version;
} CommandLine;

MUST_USE bool command_line_parse(int argc, char **argv, CommandLine *line, Diags *diags);
extern const Usage check_usage;
