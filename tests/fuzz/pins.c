/* Any value of `--arg` gives an error, or numbers that the parameter's type can hold. */
#include "dyntest/subject.h"
#include "tests/fuzz/fuzz.h"

static void try_pin(const char *text, VariableKind kind, char letter) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    TestOptions options = {.max_array_size = 1000};
    PUSH(&arena, options.pins, (Pin){"a", text});
    Variable variable = {.kind = kind, .name = "a", .letter = letter, .slot = &(Slot){0}};
    Subject subject = {.arena = &arena, .options = &options};
    PUSH(&arena, subject.variables, &variable);
    bool is_pinned = subject_pin(&subject, &diags);
    CHECK_INT(diags.list.count, !is_pinned);
    if (is_pinned && kind == VARIABLE_LENGTH)
        CHECK(0 <= variable.low && variable.low <= variable.high && variable.high <= 1000);
    for (int i = -2; is_pinned && !is_real(&variable) && i < variable.elements.count; i++) {
        long double value = i == -2   ? variable.low
                            : i == -1 ? variable.high
                                      : variable.elements.items[i];
        CHECK((long double)(int64_t)encode_number(&variable, value) == value);
    }
    arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    const char *text = as_text(&arena, bytes, size);
    try_pin(text, VARIABLE_LENGTH, 'I');
    for (const char *letter = "ZBCSIJFD"; *letter; letter++) {
        try_pin(text, VARIABLE_SCALAR, *letter);
        try_pin(text, VARIABLE_CONTENT, *letter);
    }
    arena_release(&arena);
    return 0;
}
