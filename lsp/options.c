#include "lsp/options.h"

/* clang-format off */
static const Flag flags[] = {
    {'s', "--stdio", NULL, .help = "the default; some editors pass it"},
    {'v', "--version", NULL, .help = "print the version"},
    {'h', "-h, --help", NULL, .help = "print this list"},
    {0},
};
/* clang-format on */

const Usage lsp_usage = {
    .name = "tornado-lsp",
    .summary = "a language server for Java kernels",
    .forms = "[options]",
    .description = "An editor starts it, and speaks the Language Server Protocol on its standard "
                   "input and output.",
    .flags = flags,
    .exit_status = "0 after the editor's shutdown, 1 without one, 2 for a wrong option.",
};
