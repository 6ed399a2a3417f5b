/* The command line of tornado-prof. */
#pragma once

#include "base/usage.h"
#include <sys/types.h>

typedef enum {
    VERB_NONE,
    VERB_RECORD,
    VERB_REPORT,
    VERB_REPLAY,
    VERB_EXPORT,
    VERB_DIFF,
    VERB_HELP,
    VERB_VERSION
} Verb;

typedef struct ProfOptions {
    Verb verb;
    /* What to look at: a command, a process, files, or nothing. */
    char **command;
    pid_t process;
    StringList files;
    const char *output;
    bool has_format, is_json, has_no_color;
    double seconds; /* 0: no limit. */
    double threshold;
    StringList source_path;
} ProfOptions;

extern const Usage prof_usage;

MUST_USE bool prof_parse(int argc, char **argv, ProfOptions *options, Diags *diags);
