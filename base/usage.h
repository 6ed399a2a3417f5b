/* A command's options as data: the source of its parser's tables, its --help, its manual page and
 * its shell completion. */
#pragma once

#include "base/diag.h"
#include "base/string_list.h"
#include <getopt.h>

typedef struct Flag {
    int id;            /* For the parser's switch. */
    const char *names; /* "-cp, --classpath" */
    const char *value; /* Its name, or NULL. A shell completes FILE, PATH and FOLDER. */
    const char *help;
    const char *choices; /* "text, json", if the value is one of a few words. */
    const char *meaning; /* For the command's own use. */
} Flag;

typedef struct Usage {
    const char *name, *summary;
    const char *forms; /* What may follow the name, one form a line. */
    const char *description;
    const Flag *flags; /* Ends with one that has no names. */
    const char *verbs; /* "record, report", or NULL. */
    const char *exit_status;
} Usage;

/* Splits a list of names, choices or verbs. */
StringList usage_words(Arena *arena, const char *words);
/* Its help, with its choices. */
const char *flag_description(Arena *arena, const Flag *flag);
const char *usage_help(Arena *arena, const Usage *usage);

/* Reads flags with getopt_long_only, whose state is global: the next word is argv[optind]. */
typedef struct FlagScan {
    const Usage *usage;
    int argc;
    char **argv;
    const char *letters;
    const struct option *words;
    /* What `flag_scan_next` found. */
    const Flag *flag; /* NULL after an error, and for an operand. */
    const char *word, *value;
    int choice; /* The value's position among the flag's choices. */
} FlagScan;

typedef enum {
    OPERANDS_LAST,    /* They are moved behind the flags. */
    OPERANDS_IN_TURN, /* Each is found as a `value` with no `flag`. */
    OPERANDS_STOP,
} OperandOrder;

FlagScan flag_scan_start(Arena *arena, const Usage *usage, OperandOrder order, int argc,
                         char **argv);
/* False at the end. A flag that is unknown or has a wrong value adds an error. */
bool flag_scan_next(FlagScan *scan, Diags *diags);
/* Whether `word` spells a flag of several letters in full. */
bool flag_scan_knows(const FlagScan *scan, const char *word);
