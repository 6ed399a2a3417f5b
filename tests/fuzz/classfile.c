/* Any bytes give a class whose parts are safe to walk, or exactly one error. */
#include "jvm/classfile.h"
#include "tests/fuzz/fuzz.h"

static void walk(const ClassFile *cls) {
    for (int i = 1; i < cls->constants.count; i++) {
        const char *descriptor = class_constant(cls, i)->descriptor;
        if (descriptor && descriptor[0] == '(')
            CHECK(descriptor_parameter_count(descriptor) <= 255);
        else if (descriptor)
            CHECK(*descriptor_skip_type(descriptor) == '\0');
    }
    for (int i = 0; i < cls->methods.count; i++) {
        const Method *method = &cls->methods.items[i];
        CHECK(method_line(method, method->code_length / 2) >= 0);
        for (int k = 0; k < method->reduce_params.count; k++)
            CHECK(method->reduce_params.items[k] < descriptor_parameter_count(method->descriptor));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    const ClassFile *cls = classfile_read(&arena, bytes, size, "input", &diags);
    CHECK_INT(diags.list.count, cls ? 0 : 1);
    if (cls)
        walk(cls);
    arena_release(&arena);
    return 0;
}
