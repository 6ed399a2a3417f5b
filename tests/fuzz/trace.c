/* Any bytes give one message, or a trace that every report and the screen can show, with no
 * control character in what they write. */
#include "profiler/report.h"
#include "profiler/ui/view.h"
#include "tests/fuzz/fuzz.h"
#include "trace/file.h"
#include <cjson/cJSON.h>
#include <locale.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    static Arena arena;
    CHECK(setlocale(LC_CTYPE, "C.UTF-8") && freopen("/dev/null", "w", stdout));
    setenv("TERM", "xterm", true);
    CHECK(screen_open(true, &(Diags){.arena = &arena}));
    return 0;
}

static void check_printable(const Text *text) {
    for (const unsigned char *c = (const unsigned char *)text_string(text); *c; c++)
        CHECK((*c >= ' ' || *c == '\n' || *c == '\t') && *c != 0x7f &&
              (*c != 0xc2 || c[1] >= 0xa0));
}

static void write_reports(Arena *arena, const Trace *trace) {
    Text text = {.arena = arena}, json = {.arena = arena};
    report_text(&text, trace);
    bool is_worse = false;
    CHECK(!report_diff(&text, trace, trace, 0, false, &is_worse, &(Diags){.arena = arena}) ||
          !is_worse);
    check_printable(&text);
    report_json(&json, trace);
    check_printable(&json);
    cJSON *parsed = cJSON_Parse(text_string(&json));
    CHECK(parsed);
    cJSON_Delete(parsed);
}

static void press_keys(Trace *trace, uint64_t seed) {
    static const int keys[] = {'+', '-', 'h',  'l',  'j',  'k',       'n',        'n',         'p',
                               'z', 'f', '\t', '\n', '\n', '1',       '2',        '3',         '4',
                               '5', '<', '>',  '/',  '?',  PRESS_END, PRESS_HOME, PRESS_ESCAPE};
    View view = view_open(trace, NULL, -1, &(ProfOptions){0});
    for (int i = 0; i < 12; i++, seed /= COUNT_OF(keys)) {
        view_draw(&view);
        CHECK(view_press(&view, keys[seed % COUNT_OF(keys)]));
    }
    view_close(&view);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    Trace *trace = trace_create(PAGE_EVENTS);
    FILE *file = fmemopen(arena_copy(&arena, bytes, size, 1), size, "rb");
    CHECK(file);
    bool is_read = trace_stream_read(trace, file, "input", &diags);
    fclose(file);
    CHECK_INT(diags.list.count, !is_read || trace->is_cut_short);
    uint64_t seed = hash_bytes(HASH_START, bytes, size);
    if (is_read)
        write_reports(&arena, trace);
    /* Drawing takes far longer than the rest. */
    if (is_read && seed >> 61 == 0)
        press_keys(trace, seed);
    trace_free(trace);
    arena_release(&arena);
    return 0;
}
