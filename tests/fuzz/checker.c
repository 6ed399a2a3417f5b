/* Any class that the reader accepts can be checked: its bytecode goes through the search for tasks,
 * the front end, the passes and the rules. */
#include "checker/check.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* Most changes to a class stop at the reader, so seven in eight are made inside one method's code.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    Arena arena = {0};
    const ClassFile *cls = classfile_read(&arena, bytes, size, "input", &(Diags){.arena = &arena});
    const Method *method = cls && cls->methods.count > 0 && seed % 8 != 0
                               ? &cls->methods.items[seed / 8 % (unsigned)cls->methods.count]
                               : NULL;
    size_t length = method ? (size_t)method->code_length : 0;
    uint8_t *code = length > 0 ? memmem(bytes, size, method->code, length) : NULL;
    arena_release(&arena);
    if (!code)
        return LLVMFuzzerMutate(bytes, size, room);
    LLVMFuzzerMutate(code, length, length);
    return size;
}

/* Opened once, since reading the JDK and the API takes longer than a run. */
static ClassPath *libraries(void) {
    static Arena arena;
    static Diags problems = {.arena = &arena};
    static Sdk sdk;
    static ClassPath *path;
    if (!path) {
        CHECK(sdk_open(&arena, getenv("TORNADOVM_HOME"), &sdk, &problems));
        path = class_path_open(&arena, &sdk, &problems);
    }
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    Diags problems = {.arena = &arena};
    ClassFile *cls = classfile_read(&arena, bytes, size, "input", &problems);
    if (cls) {
        cls->handle = "input";
        ClassList classes = {0};
        PUSH(&arena, classes, cls);
        Findings findings = {.arena = &arena,
                             .classes = libraries(),
                             .sources = &(Sources){.arena = &arena, .files = {.arena = &arena}},
                             .allowed = &(StringList){0},
                             .seen = {.arena = &arena}};
        CheckOptions options = {.portable = true, .speed_notes = true};
        Checker checker = checker_new(&options, &findings, &problems);
        check_classes(&checker, &classes);
        CHECK_TEXT(diags_text(&problems), "");
    }
    arena_release(&arena);
    return 0;
}
