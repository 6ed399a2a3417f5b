/* Any bytes give the same messages and errors however they are cut up, and any message that
 * looks like an edit keeps a text's positions consistent. */
#include "base/name_table.h"
#include "checker/json.h"
#include "lsp/protocol/buffer.h"
#include "lsp/protocol/client.h"
#include "lsp/protocol/framing.h"
#include "lsp/protocol/uri.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* The shared seeds are class files, so now and then a real message takes an input's place. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const char sample[] =
        "Content-Length: "
        "135\r\n\r\n{\"range\":{\"start\":{\"line\":0,\"character\":3},\"end\":{\"line\":2,"
        "\"character\":1}},\"text\":\"\\ud83c\\udf00\\ud800\\u0000\\r\",\"uri\":\"file:///a%20b\"}";
    if (seed % 16 != 0 || room < sizeof sample)
        return LLVMFuzzerMutate(bytes, size, room);
    memcpy(bytes, sample, sizeof sample - 1);
    return sizeof sample - 1;
}

static void try_as_edit(Arena *arena, const cJSON *message) {
    Buffer before = buffer_of(arena, "a\xc3\xa9\xf0\x9f\x8c\x80z\r\n\rlast\n");
    Edit edit;
    const char *text = buffer_changed(arena, &before, message, &edit);
    const char *path = uri_to_path(arena, json_text(message, "uri"));
    if (path && path[1] != '/')
        CHECK_TEXT(uri_to_path(arena, path_to_uri(arena, path)), path);
    if (!text)
        return;
    Buffer after = buffer_of(arena, text);
    CHECK_TEXT(to_utf8(arena, text), text);
    CHECK_INT(after.length, before.length + edit.length - (edit.end - edit.start));
    cJSON *end = buffer_position(&after, after.length);
    CHECK_INT(buffer_offset(&after, end), after.length);
    cJSON_Delete(end);
}

/* A hash of all that comes out. */
static uint64_t read_in_pieces(const char *bytes, size_t size, size_t piece) {
    Arena arena = {0};
    Framer framer = {0};
    uint64_t hash = HASH_START;
    for (size_t at = 0; at < size; at += piece) {
        framer_feed(&framer, bytes + at, MIN(piece, size - at));
        for (Frame frame; framer_next(&framer, &arena, &frame);) {
            CHECK(!frame.message != !frame.error);
            char *printed = cJSON_PrintUnformatted(frame.message);
            hash = hash_string(hash, frame.error ? frame.error : printed);
            try_as_edit(&arena, frame.message);
            cJSON_free(printed);
            cJSON_Delete(frame.message);
        }
    }
    arena_release(&framer.arena);
    arena_release(&arena);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    const char *input = (const char *)bytes;
    CHECK(read_in_pieces(input, size, size) == read_in_pieces(input, size, 1 + size / 16));
    /* Few changes keep a header true, so what follows it is also tried under one that is. */
    const char *brace = memchr(input, '{', size);
    size_t length = brace ? size - (size_t)(brace - input) : 0;
    Text framed = {.arena = &arena};
    text_printf(&framed, "Content-Length: %zu\r\n\r\n", length);
    text_append(&framed, input + size - length, length);
    CHECK(read_in_pieces(framed.chars, framed.length, framed.length) != HASH_START);
    arena_release(&arena);
    return 0;
}
