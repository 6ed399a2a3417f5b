#include "packaging/manual.h"

/* A line of roff. What `text` has between backticks is set in bold. */
static void put_line(Text *out, const char *start, const char *text) {
    text_puts(out, start);
    bool is_bold = false;
    for (const char *c = text; *c; c++) {
        if (*c == '`')
            text_puts(out, (is_bold = !is_bold) ? "\\fB" : "\\fR");
        else if (strchr("-'\\", *c))
            text_puts(out, *c == '-' ? "\\-" : *c == '\'' ? "\\(aq" : "\\e");
        else
            text_putc(out, *c);
    }
    text_putc(out, '\n');
}

void write_man_page(Text *out, const Usage *usage) {
    Arena *arena = out->arena;
    text_printf(out, ".TH %s 1 \"\" \"Gyre " GYRE_VERSION "\"\n.nh\n.ad l\n", usage->name);
    put_line(out, ".SH NAME\n", arena_printf(arena, "%s - %s", usage->name, usage->summary));
    text_puts(out, ".SH SYNOPSIS\n");
    StringList forms = {0};
    split(arena, usage->forms, "\n", &forms);
    for (int i = 0; i < forms.count; i++)
        put_line(out, i ? ".br\n" : "",
                 arena_printf(arena, "`%s` %s", usage->name, forms.items[i]));
    put_line(out, ".SH DESCRIPTION\n", usage->description);
    text_puts(out, ".SH OPTIONS\n");
    for (const Flag *flag = usage->flags; flag->names; flag++) {
        put_line(out, ".TP\n",
                 arena_printf(arena, "`%s`%s%s", flag->names, flag->value ? " " : "",
                              flag->value ? flag->value : ""));
        put_line(out, "\\&", flag_description(arena, flag));
    }
    put_line(out, ".SH EXIT STATUS\n", usage->exit_status);
    text_puts(out, ".SH SEE ALSO\n");
    for (const Usage *const *other = commands; *other; other++)
        if (*other != usage)
            put_line(out, "", arena_printf(arena, "`%s`(1),", (*other)->name));
    put_line(out, "", "and the manual in the SDK's folder `share/doc/gyre`.");
}
