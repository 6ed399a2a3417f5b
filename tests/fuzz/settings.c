/* Any bytes as a baseline, the editor's settings or the page of findings are used, or refused. */
#include "lsp/model/settings.h"
#include "checker/baseline.h"
#include "checker/explain.h"
#include "tests/fuzz/fuzz.h"

static void try_as_baseline(Arena *arena, const char *path) {
    Diags diags = {.arena = arena};
    Place place = {.class_name = "A", .method = "run", .descriptor = "()V", .file = "A.java"};
    Findings findings = {.arena = arena};
    Diag diag = {.code = "E0201", .message = "text"};
    for (int i = 0; i < 2; i++)
        PUSH(arena, findings.list, (Located){&diag, &place, "line", 1});
    CHECK_INT(baseline_apply(path, &findings, &diags), diags.list.count == 0);
    CHECK_INT(findings.list.count + findings.suppressed, 2);
}

static void try_as_editor_settings(Arena *arena, const char *text) {
    cJSON *json = cJSON_Parse(text);
    Settings settings = {0};
    settings_read(&settings, json, scratch_folder(), &(Diags){.arena = arena});
    CHECK(!settings.sdk || settings.sdk[0] == '/');
    arena_release(&settings.arena);
    cJSON_Delete(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    const char *path = as_file(&arena, "share/doc/gyre/findings.md", bytes, size);
    try_as_baseline(&arena, path);
    try_as_editor_settings(&arena, as_text(&arena, bytes, size));
    Explanations all = {0};
    CHECK(explanations_load(&(Sdk){.root = scratch_folder()}, &all, &(Diags){.arena = &arena}));
    for (int i = 0; i < all.count; i++)
        CHECK(explanation_of(&all, all.items[i].code));
    arena_release(&arena);
    return 0;
}
