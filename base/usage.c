#include "base/usage.h"

enum { HELP_COLUMN = 29, LINE_WIDTH = 100 };
/* What getopt returns. A flag with a long name gives FIRST_FLAG plus its position. */
enum { OPERAND = 1, FIRST_FLAG = 256 };

StringList usage_words(Arena *arena, const char *words) {
    StringList list = {0};
    split(arena, words ? words : "", ", ", &list);
    return list;
}

static const char *choices_as_phrase(Arena *arena, const Flag *flag) {
    StringList choices = usage_words(arena, flag->choices);
    return choices.count > 2 ? arena_printf(arena, "one of %s", flag->choices)
                             : join(arena, &choices, " or ");
}

const char *flag_description(Arena *arena, const Flag *flag) {
    return flag->choices
               ? arena_printf(arena, "%s (%s)", flag->help, choices_as_phrase(arena, flag))
               : flag->help;
}

/* Goes on from `column`, and ends the line. */
static void put_wrapped(Text *out, const char *text, int column, int indent) {
    StringList words = {0};
    split(out->arena, text, " ", &words);
    for (int i = 0; i < words.count; i++) {
        int length = (int)strlen(words.items[i]);
        if (i > 0 ? column + 1 + length > LINE_WIDTH : column > indent) {
            text_putc(out, '\n');
            column = 0;
        }
        int gap = column == 0 || i == 0 ? indent - column : 1;
        text_printf(out, "%*s%s", gap, "", words.items[i]);
        column += gap + length;
    }
    text_putc(out, '\n');
}

const char *usage_help(Arena *arena, const Usage *usage) {
    Text out = {.arena = arena};
    StringList forms = {0};
    split(arena, usage->forms, "\n", &forms);
    for (int i = 0; i < forms.count; i++)
        text_printf(&out, "%6s %s %s\n", i == 0 ? "usage:" : "", usage->name, forms.items[i]);
    text_putc(&out, '\n');
    put_wrapped(&out, usage->description, 0, 0);
    text_putc(&out, '\n');
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        const char *label = arena_printf(arena, "  %s%s%s", flag->names, flag->value ? " " : "",
                                         flag->value ? flag->value : "");
        text_puts(&out, label);
        int column = (int)strlen(label);
        put_wrapped(&out, flag_description(arena, flag), column + (column == HELP_COLUMN),
                    HELP_COLUMN);
    }
    text_putc(&out, '\n');
    put_wrapped(&out, arena_printf(arena, "Exit status: %s", usage->exit_status), 0, 0);
    return text_string(&out);
}

/* It keeps the order of operands, and its place in a word, from an earlier scan. */
static void restart_getopt(const char *letters) {
    optind = 0;
    getopt_long_only(1, (char *[]){"", NULL}, letters, &(struct option){0}, NULL);
}

FlagScan flag_scan_start(Arena *arena, const Usage *usage, OperandOrder order, int argc,
                         char **argv) {
    Text letters = {.arena = arena};
    LIST(struct option) words = {0};
    text_puts(&letters, order == OPERANDS_IN_TURN ? "-:" : order == OPERANDS_STOP ? "+:" : ":");
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        StringList names = usage_words(arena, flag->names);
        for (int i = 0; i < names.count; i++) {
            const char *name = names.items[i] + strspn(names.items[i], "-");
            if (name[1])
                PUSH(arena, words,
                     (struct option){name, flag->value != NULL, NULL,
                                     FIRST_FLAG + (int)(flag - usage->flags)});
            else
                text_printf(&letters, "%s%s", name, flag->value ? ":" : "");
        }
    }
    PUSH(arena, words, (struct option){0});
    restart_getopt(text_string(&letters));
    return (FlagScan){.usage = usage,
                      .argc = argc,
                      .argv = argv,
                      .letters = text_string(&letters),
                      .words = words.items};
}

static const Flag *flag_of_letter(Arena *arena, const Usage *usage, int letter) {
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        StringList names = usage_words(arena, flag->names);
        for (int i = 0; i < names.count; i++)
            if (names.items[i][1] == letter && !names.items[i][2])
                return flag;
    }
    return NULL;
}

static bool choose(FlagScan *scan, const Flag *flag, Diags *diags) {
    StringList choices = usage_words(diags->arena, flag->choices);
    for (scan->choice = 0; scan->choice < choices.count; scan->choice++)
        if (equals(choices.items[scan->choice], scan->value))
            return true;
    return diag_error(diags, "%s takes %s, not `%s`", flag->names,
                      choices_as_phrase(diags->arena, flag), scan->value);
}

bool flag_scan_next(FlagScan *scan, Diags *diags) {
    int before = optind;
    int id = getopt_long_only(scan->argc, scan->argv, scan->letters, scan->words, NULL);
    if (id == -1)
        return false;
    scan->flag = NULL;
    scan->value = optarg ? optarg : "";
    if (id == OPERAND)
        return true;
    const Flag *flag = id >= FIRST_FLAG ? &scan->usage->flags[id - FIRST_FLAG]
                                        : flag_of_letter(diags->arena, scan->usage, id);
    /* Inside a run of letters, getopt has not yet left the word. */
    scan->word = scan->argv[optind > before ? optind - 1 : optind];
    if (id == ':')
        diag_error(diags, "`%s` needs a value", scan->word);
    else if (!flag)
        diag_error(diags, "`%s` is not an option, or is short for several: see --help", scan->word);
    /* A letter's value may follow an equals sign, as a word's does. */
    scan->value += id < FIRST_FLAG && optind == before + 1 && scan->value[0] == '=';
    if (flag && (!flag->choices || choose(scan, flag, diags)))
        scan->flag = flag;
    return true;
}

bool flag_scan_knows(const FlagScan *scan, const char *word) {
    word += strspn(word, "-");
    size_t length = strcspn(word, "=");
    for (const struct option *known = scan->words; known->name; known++)
        if (strlen(known->name) == length && !strncmp(known->name, word, length))
            return true;
    return false;
}
