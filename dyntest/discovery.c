/* Chooses the kernels to test. */
#include "base/files.h"
#include "checker/check.h"
#include "dyntest/campaign.h"

const char *method_label(Arena *arena, const Method *method) {
    const ClassFile *cls = method->owner;
    int namesakes = 0;
    for (int i = 0; i < cls->methods.count; i++)
        namesakes += equals(cls->methods.items[i].name, method->name);
    return arena_printf(arena, "%s#%s%s", class_java_name(arena, cls->name), method->name,
                        namesakes > 1 ? method->descriptor : "");
}

/* The checker finds them, by their annotations and by where tasks are made. */
static void list_kernels(Campaign *campaign, const ClassList *classes) {
    Arena *arena = campaign->arena;
    Findings ignored = {.arena = arena,
                        .classes = campaign->classes,
                        .sources = campaign->sources,
                        .allowed = &(StringList){0},
                        .seen = {.arena = arena}};
    CheckOptions options = {.only_lists = true};
    Diags problems = {.arena = arena};
    Checker checker = checker_new(&options, &ignored, &problems);
    check_classes(&checker, classes);
    for (int i = 0; i < checker.kernels.count; i++)
        PUSH(arena, campaign->kernels, checker.kernels.items[i]);
}

static void add_named(Campaign *campaign, const ClassFile *cls, const char *name) {
    for (int i = 0; i < cls->methods.count; i++) {
        const Method *method = &cls->methods.items[i];
        const char *full = arena_printf(campaign->arena, "%s%s", method->name, method->descriptor);
        if ((equals(name, method->name) || equals(name, full)) && method->code_length > 0 &&
            !(method->access & ACC_BRIDGE))
            PUSH(campaign->arena, campaign->kernels, method);
    }
}

static void find_named(Campaign *campaign, const ClassList *classes, const char *text) {
    const char *hash = strchr(text, '#'), *name = hash ? hash + 1 : text;
    char *owner = arena_strndup(campaign->arena, text, hash ? (size_t)(hash - text) : 0);
    for (char *dot; (dot = strchr(owner, '.'));)
        *dot = '/';
    const ClassFile *exact = hash ? class_path_find(campaign->classes, owner) : NULL;
    if (exact)
        add_named(campaign, exact, name);
    for (int i = 0; !exact && i < classes->count; i++)
        if (!*owner || equals(simple_name(classes->items[i]->name), owner))
            add_named(campaign, classes->items[i], name);
}

void find_kernels(Campaign *campaign, Diags *problems) {
    const TestOptions *options = campaign->options;
    Arena *arena = campaign->arena;
    Inputs inputs = {.arena = arena,
                     .sdk = campaign->sdk,
                     .class_path = campaign->classes,
                     .sources = campaign->sources,
                     .problems = problems,
                     .output = campaign->folder};
    /* What was just compiled goes before anything built earlier from the same sources. */
    class_path_add_folder(campaign->classes, campaign->folder);
    push_all(arena, &campaign->sources->roots, &options->source_path);
    inputs_load(&inputs, &options->inputs, &options->class_path);
    split(arena, USUAL_SOURCE_ROOTS, ":", &campaign->sources->roots);
    class_path_list(campaign->classes, &campaign->class_path);
    campaign->named_classes = inputs.classes;
    if (options->method)
        find_named(campaign, &inputs.classes, options->method);
    else
        list_kernels(campaign, &inputs.classes);
    if (campaign->kernels.count > 0 || problems->list.count > 0)
        return;
    if (options->method)
        diag_error(problems, "there is no method `%s`; --list names the kernels", options->method);
    else if (!options->allows_empty)
        diag_error(problems, "no kernel was found; --method names any method as one");
}
