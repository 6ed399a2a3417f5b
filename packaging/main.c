/* Run by the build: writes each command's manual page and completions under a `share` folder. */
#include "base/files.h"
#include "checker/options.h"
#include "dyntest/options.h"
#include "lsp/options.h"
#include "packaging/manual.h"
#include "profiler/options.h"
#include "runtime/launcher/options.h"
#include <stdlib.h>

const Usage *const commands[] = {&launch_usage, &check_usage, &dyntest_usage,
                                 &prof_usage,   &lsp_usage,   NULL};

/* clang-format off */
static const struct {
    const char *folder, *prefix, *suffix;
    void (*write)(Text *out, const Usage *usage);
} outputs[] = {
    {"man/man1",                    "",  ".1",    write_man_page},
    {"bash-completion/completions", "",  "",      write_bash_completion},
    {"zsh/site-functions",          "_", "",      write_zsh_completion},
    {"fish/vendor_completions.d",   "",  ".fish", write_fish_completion},
};
/* clang-format on */

int main(int argc, char **argv) {
    Arena arena = {0};
    bool is_written = argc == 2;
    for (size_t i = 0; is_written && i < COUNT_OF(outputs); i++) {
        const char *folder = arena_printf(&arena, "%s/%s", argv[1], outputs[i].folder);
        for (const Usage *const *command = commands; is_written && *command; command++) {
            Text text = {.arena = &arena};
            outputs[i].write(&text, *command);
            const char *path = arena_printf(&arena, "%s/%s%s%s", folder, outputs[i].prefix,
                                            (*command)->name, outputs[i].suffix);
            is_written = write_file(path, text.chars, text.length);
            if (!is_written)
                perror(path);
        }
    }
    arena_release(&arena);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
