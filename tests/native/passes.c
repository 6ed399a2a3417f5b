/* Each file in tests/ir names its passes on its first line, and holds a function before and after
 * them. GYRE_BLESS=1 rewrites the second half. */
#include "compiler/passes/passes.h"
#include "tests/native/check.h"

#include <glob.h>

static const char separator[] = "; becomes\n";

static const char *printed(Arena *arena, const Function *function) {
    Text text = {.arena = arena};
    ir_print(&text, function);
    return text_string(&text);
}

static Function *parsed(Arena *arena, const char *text) {
    Diags diags = {.arena = arena};
    Function *function = ir_parse(arena, text, &diags);
    if (!function)
        FAIL("%s\nin\n%s", diags_text(&diags), text);
    return function;
}

static const char *after_passes(Arena *arena, const char *text) {
    Diags diags = {.arena = arena};
    Target target = {.compute_units = 1, .max_group_size = 256, .has_fp64 = true};
    Compilation c = {.arena = arena,
                     .request = &(CompileRequest){0},
                     .target = &target,
                     .diags = &diags,
                     .uses_threads = true};
    Function *function = parsed(arena, text);
    char *names = arena_strndup(arena, text, strcspn(text, "\n"));
    for (const char *name; (name = strsep(&names, "; "));) {
        if (!*name)
            continue;
        CHECK(pass_named(name));
        function = pass_named(name)(&c, function);
        if (!ir_verify(function, name, &diags))
            FAIL("%s", diags_text(&diags));
    }
    return printed(arena, function);
}

static void check_file(const char *path) {
    Arena arena = {0};
    char *text = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "r");
    CHECK(file && getdelim(&text, &size, '\0', file) > 0 && fclose(file) == 0);
    char *expected = strstr(text, separator);
    CHECK(expected);
    expected += strlen(separator);
    const char *actual = after_passes(&arena, text);
    CHECK_TEXT(printed(&arena, parsed(&arena, actual)), actual);
    if (getenv("GYRE_BLESS")) {
        *expected = '\0';
        CHECK((file = fopen(path, "w")) && fprintf(file, "%s%s", text, actual) > 0 &&
              fclose(file) == 0);
    } else if (!equals(actual, expected)) {
        FAIL("%s now becomes\n%s", path, actual);
    }
    free(text);
    arena_release(&arena);
}

static void check_refused(const char *body, const char *message) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    CHECK(!ir_parse(&arena, arena_printf(&arena, "function {\n%s\n}", body), &diags));
    CHECK_CONTAINS(diags_text(&diags), message);
    arena_release(&arena);
}

int main(void) {
    glob_t files;
    CHECK_INT(glob("tests/ir/*.ir", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_file(files.gl_pathv[i]);
    globfree(&files);
    check_refused("%1:i32 = add %2, 1\nreturn", "line 2: a value is used before it is defined");
    check_refused("jump ^1", "line 2: a jump names no construct");
    check_refused("%1:i32 = plus 1, 1\nreturn", "expected an op");
    check_refused("%1:i32 = add 1, 1:i64\nreturn", "has the wrong types");
    check_refused("%1:i32 = add 1, 1", "falls off the end");
    check_refused("block ^1 {\n%2:i32 = add 1, 1\njump ^1\n}\n%3:i32 = neg %2\nreturn",
                  "not visible");
    check_refused("block ^1 {\njump ^1\n}\njump ^1", "names no construct around it");
    return 0;
}
