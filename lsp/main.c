/* `tornado-lsp`: the checker, the tester and the profiler, in any editor. */
#include "lsp/options.h"
#include "lsp/server.h"
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

int main(int argc, char **argv) {
    /* An editor may pass on no environment at all, and PoCL looks for its linker on the path. */
    setenv("PATH", "/usr/bin:/bin", false);
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    FlagScan scan = flag_scan_start(&arena, &lsp_usage, OPERANDS_LAST, argc, argv);
    int request = 's', status = EXIT_SUCCESS;
    while (flag_scan_next(&scan, &diags))
        request = scan.flag && request == 's' ? scan.flag->id : request;
    if (diags.list.count > 0 || optind < argc) {
        fputs(usage_help(&arena, &lsp_usage), stderr);
        status = EXIT_USAGE;
    } else if (request == 's') {
        status = server_run();
    } else {
        fputs(request == 'v' ? "tornado-lsp " GYRE_VERSION "\n" : usage_help(&arena, &lsp_usage),
              stdout);
    }
    arena_release(&arena);
    return status;
}
