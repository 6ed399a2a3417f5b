/* Any text gives an error, or a function whose printed form reads back as itself. */
#include "compiler/ir/ir.h"
#include "tests/fuzz/fuzz.h"

static const char *reprinted(const char *text, Diags *diags) {
    const Function *function = ir_parse(diags->arena, text, diags);
    CHECK_INT(function == NULL, diags->list.count > 0);
    if (!function)
        return NULL;
    Text printed = {.arena = diags->arena};
    ir_print(&printed, function);
    return text_string(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    const char *once = reprinted(as_text(&arena, bytes, size), &diags);
    if (once) {
        const char *twice = reprinted(once, &diags);
        CHECK_TEXT(twice ? twice : diags_text(&diags), once);
    }
    arena_release(&arena);
    return 0;
}
