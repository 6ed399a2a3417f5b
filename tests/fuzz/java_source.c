/* Any text has a package that stays under its root, and lines in which a finding can be marked. */
#include "base/utf8.h"
#include "checker/columns.h"
#include "checker/sources.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    const char *text = as_text(&arena, bytes, size);
    CHECK(!strchr(source_package(&arena, text), '.'));
    const SourceFile *file = source_from_text(&arena, "A.java", text);
    for (int i = 0; i < file->lines.count; i++) {
        const char *line = source_line(file, i + 1);
        Span span = find_span(line, NULL, 0);
        CHECK(span.column >= 1 && span.length >= 1 &&
              (size_t)(span.column + span.length) <= strlen(line) + 2);
    }
    const char *valid = to_utf8(&arena, text);
    CHECK_TEXT(to_utf8(&arena, valid), valid);
    CHECK(!strpbrk(to_printable(&arena, text, false), "\033\r\n"));
    arena_release(&arena);
    return 0;
}
