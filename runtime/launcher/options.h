/* The command line of `tornado`. */
#pragma once

#include "base/usage.h"

typedef enum {
    ACTION_RUN_CLASS,
    ACTION_RUN_SOURCE,
    ACTION_RUN_MODULE,
    ACTION_RUN_JAR,
    ACTION_JAVA_VERSION,
    ACTION_VERSION,
    ACTION_HELP,
    ACTION_DOCTOR,
    ACTION_PRINT_FLAGS,
    ACTION_WRITE_ARGFILE,
} LaunchAction;

typedef struct LaunchOptions {
    LaunchAction action;
    const char *program; /* The class, source file, module/class or jar to run. */
    StringList arguments;
    StringList jvm_flags;
    StringList class_path, module_path;
} LaunchOptions;

MUST_USE bool launch_options_parse(Arena *arena, int argc, char **argv, LaunchOptions *options,
                                   Diags *diags);
extern const Usage launch_usage;
