#include "packaging/manual.h"

static bool takes(const Flag *flag, const char *value) {
    return flag->value && equals(flag->value, value);
}

static bool takes_file(const Flag *flag) {
    return takes(flag, "FILE") || takes(flag, "PATH");
}

static const char *spaced(Arena *arena, const char *words) {
    StringList list = usage_words(arena, words);
    return join(arena, &list, " ");
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static const char *escaped(Arena *arena, const char *text, const char *special) {
    Text out = {.arena = arena};
    for (const char *c = text; *c; c++) {
        if (strchr(special, *c))
            text_putc(&out, '\\');
        text_printf(&out, "%s%c", *c == '\'' ? "'\\'" : "", *c);
    }
    return text_string(&out);
}

void write_bash_completion(Text *out, const Usage *usage) {
    Arena *arena = out->arena;
    text_printf(out,
                "_%s() {\n    local word=$2 previous=$3 words=\n"
                "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                "    case $previous in\n",
                usage->name);
    StringList all = {0};
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        StringList names = usage_words(arena, flag->names);
        push_all(arena, &all, &names);
        if (flag->value)
            text_printf(out, "    %s) %s ;;\n", join(arena, &names, " | "),
                        flag->choices
                            ? arena_printf(arena, "words='%s'", spaced(arena, flag->choices))
                        : takes(flag, "FOLDER") ? "compopt +o default -o dirnames"
                        : takes_file(flag)      ? ":"
                                                : "compopt +o default");
    }
    text_printf(out, "    *) [[ $word != -* ]] || words='%s' ;;\n    esac\n",
                join(arena, &all, " "));
    if (usage->verbs)
        text_printf(out, "    [[ $COMP_CWORD != 1 || -n $words ]] || words='%s'\n",
                    spaced(arena, usage->verbs));
    text_printf(out,
                "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
                "complete -o default -F _%s %s\n",
                usage->name, usage->name);
}

void write_zsh_completion(Text *out, const Usage *usage) {
    Arena *arena = out->arena;
    text_printf(out, "#compdef %s\n_arguments -S \\\n", usage->name);
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        StringList names = usage_words(arena, flag->names);
        const char *action = flag->choices
                                 ? arena_printf(arena, "(%s)", spaced(arena, flag->choices))
                             : takes(flag, "FOLDER") ? "_files -/"
                             : takes_file(flag)      ? "_files"
                                                     : " ";
        const char *value =
            flag->value ? arena_printf(arena, ":%s:%s", escaped(arena, flag->value, ":"), action)
                        : "";
        for (int i = 0; i < names.count; i++)
            text_printf(out, "    '*%s%s[%s]%s' \\\n", names.items[i],
                        !flag->value        ? ""
                        : names.items[i][2] ? "="
                                            : "+",
                        escaped(arena, flag->help, "[]"), value);
    }
    if (usage->verbs)
        text_printf(out, "    '1: : _alternative \"verbs:verb:(%s)\" files:file:_files' \\\n",
                    escaped(arena, spaced(arena, usage->verbs), ""));
    text_puts(out, "    '*:file:_files'\n");
}

void write_fish_completion(Text *out, const Usage *usage) {
    Arena *arena = out->arena;
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        StringList names = usage_words(arena, flag->names);
        text_printf(out, "complete -c %s", usage->name);
        for (int i = 0; i < names.count; i++) {
            const char *name = names.items[i];
            text_printf(out, " -%c %s",
                        name[1] == '-' ? 'l'
                        : name[2]      ? 'o'
                                       : 's',
                        name + strspn(name, "-"));
        }
        if (flag->value)
            text_puts(out, takes_file(flag) ? " -r" : " -x");
        if (flag->choices || takes(flag, "FOLDER"))
            text_printf(out, " -a '%s'",
                        flag->choices ? spaced(arena, flag->choices)
                                      : "(__fish_complete_directories)");
        text_printf(out, " -d '%s'\n", escaped(arena, flag->help, ""));
    }
    if (usage->verbs)
        text_printf(out, "complete -c %s -n __fish_use_subcommand -a '%s'\n", usage->name,
                    spaced(arena, usage->verbs));
}
