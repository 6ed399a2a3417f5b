/* Each command takes any words, one to a line, or says what is wrong with them. */
#include "checker/options.h"
#include "dyntest/options.h"
#include "profiler/options.h"
#include "runtime/launcher/options.h"
#include "tests/fuzz/fuzz.h"

static bool parse(int command, int argc, char **argv, Diags *diags) {
    switch (command) {
    case 0:
        return launch_options_parse(diags->arena, argc, argv, &(LaunchOptions){0}, diags);
    case 1:
        return command_line_parse(argc, argv, &(CommandLine){0}, diags);
    case 2:
        return test_options_parse(argc, argv, &(TestOptions){0}, diags);
    default:
        return prof_parse(argc, argv, &(ProfOptions){0}, diags);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (int command = 0; command < 4; command++) {
        Arena arena = {0};
        Diags diags = {.arena = &arena};
        LIST(char *) words = {0};
        PUSH(&arena, words, "command");
        for (char *rest = as_text(&arena, bytes, size); rest;)
            PUSH(&arena, words, strsep(&rest, "\n"));
        PUSH(&arena, words, NULL);
        bool is_accepted = parse(command, words.count - 1, words.items, &diags);
        CHECK_INT(is_accepted, diags.list.count == 0);
        arena_release(&arena);
    }
    return 0;
}
