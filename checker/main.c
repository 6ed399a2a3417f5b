/* `tornado-check`: what will not compile, what will be wrong and what will be slow. */
#include "base/files.h"
#include "checker/baseline.h"
#include "checker/check.h"
#include "checker/clang.h"
#include "checker/json.h"
#include "checker/options.h"
#include <errno.h>
#include <stdio.h>

typedef enum { STATUS_CLEAN, STATUS_FOUND_ERRORS, STATUS_COULD_NOT_RUN } Status;

static bool print(FILE *stream, const Text *text, Diags *problems) {
    return (fputs(to_utf8(text->arena, text_string(text)), stream) >= 0 && fflush(stream) == 0) ||
           diag_error(problems, "cannot write the report: %s", strerror(errno));
}

static const Explanation *known_code(const Explanations *all, const char *code, Diags *problems) {
    const Explanation *entry = explanation_of(all, code);
    if (!entry)
        diag_error(problems, "`%s` is not the code of a finding", code);
    return entry;
}

static Status explain(const Explanations *all, const char *code, Diags *problems) {
    const Explanation *entry = known_code(all, code, problems);
    if (!entry)
        return STATUS_COULD_NOT_RUN;
    printf("%s: %s\n\n%s", entry->code, entry->title, entry->text);
    return STATUS_CLEAN;
}

static bool write_sarif(const char *path, const Report *report, Diags *problems) {
    Text text = {.arena = problems->arena};
    report_as_sarif(&text, report);
    const char *sarif = to_utf8(text.arena, text_string(&text));
    return write_file(path, sarif, strlen(sarif)) ||
           diag_error(problems, "cannot write %s: %s", path, strerror(errno));
}

static Status conclude(const CommandLine *line, const Report *report, Findings *findings,
                       Diags *problems) {
    findings_sort(findings);
    /* A baseline made from part of the input would hide nothing, and would replace one that did. */
    if (line->write_baseline && problems->list.count == 0 &&
        baseline_write(line->write_baseline, findings, problems)) {
        findings->suppressed += findings->list.count;
        findings->list.count = 0;
    } else if (line->baseline && !baseline_apply(line->baseline, findings, problems)) {
        return STATUS_COULD_NOT_RUN;
    }
    Text text = {.arena = problems->arena};
    line->format(&text, report);
    if (!print(line->check.emit ? stderr : stdout, &text, problems) ||
        (line->sarif_file && !write_sarif(line->sarif_file, report, problems)) ||
        problems->list.count > 0)
        return STATUS_COULD_NOT_RUN;
    bool fails = findings_count(findings, SEVERITY_ERROR) > 0 ||
                 (line->denies_warnings && findings_count(findings, SEVERITY_WARNING) > 0);
    return fails ? STATUS_FOUND_ERRORS : STATUS_CLEAN;
}

static Status check(const CommandLine *line, const Sdk *sdk, const Explanations *explanations,
                    Diags *problems) {
    Arena *arena = problems->arena;
    ClassPath *classes = class_path_open(arena, sdk, problems);
    Sources sources = {.arena = arena, .files = {.arena = arena}};
    push_all(arena, &sources.roots, &line->source_path);
    Inputs inputs = {.arena = arena,
                     .sdk = sdk,
                     .class_path = classes,
                     .sources = &sources,
                     .problems = problems};
    inputs_load(&inputs, &line->inputs, &line->class_path);
    split(arena, USUAL_SOURCE_ROOTS, ":", &sources.roots);

    Findings findings = {.arena = arena,
                         .classes = classes,
                         .sources = &sources,
                         .allowed = &line->allowed,
                         .seen = {.arena = arena}};
    Checker checker = checker_new(&line->check, &findings, problems);
    check_classes(&checker, &inputs.classes);
    Report report = {.findings = &findings,
                     .problems = problems,
                     .explanations = explanations,
                     .class_count = inputs.class_count,
                     .kernel_count = checker.kernel_count};
    Status status = print(stdout, &checker.emitted, problems)
                        ? conclude(line, &report, &findings, problems)
                        : STATUS_COULD_NOT_RUN;
    class_path_close(classes);
    return status;
}

static Status run(CommandLine *line, Diags *problems) {
    if (line->wants_help || line->wants_version) {
        fputs(line->wants_help ? usage_help(problems->arena, &check_usage)
                               : "tornado-check " GYRE_VERSION "\n",
              stdout);
        return STATUS_CLEAN;
    }
    Sdk sdk;
    Explanations explanations = {0};
    if (!sdk_open(problems->arena, NULL, &sdk, problems) ||
        !explanations_load(&sdk, &explanations, problems))
        return STATUS_COULD_NOT_RUN;
    if (line->explain)
        return explain(&explanations, line->explain, problems);
    for (int i = 0; i < line->allowed.count; i++) {
        const Explanation *entry = known_code(&explanations, line->allowed.items[i], problems);
        if (!entry)
            return STATUS_COULD_NOT_RUN;
        line->allowed.items[i] = entry->code;
    }
    if (line->wants_clang) {
        line->check.clang = clang_open(&sdk, checked_target(&line->check).dialect, problems);
        if (!line->check.clang)
            return STATUS_COULD_NOT_RUN;
    }
    return check(line, &sdk, &explanations, problems);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Diags problems = {.arena = &arena};
    CommandLine line;
    Status status = command_line_parse(argc, argv, &line, &problems) ? run(&line, &problems)
                                                                     : STATUS_COULD_NOT_RUN;
    if (problems.list.count > 0)
        fprintf(stderr, "%s\n", to_utf8(&arena, diags_text(&problems)));
    arena_release(&arena);
    return (int)status;
}
