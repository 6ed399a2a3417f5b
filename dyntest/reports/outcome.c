#include "dyntest/reports/outcome.h"

#include "checker/json.h"
#include "checker/report.h"
#include "compiler/rules/codes.h"
#include "dyntest/codes.h"

void report_timeout(const TestOptions *options, Diags *found) {
    Diag *diag = diag_add(found, SEVERITY_ERROR, CODE_ENDLESS, "still running after %lld s",
                          (long long)options->timeout_seconds);
    diag->help = "if this is no endless loop, raise --timeout";
}

static void add_strings(cJSON *object, const char *name, const StringList *strings) {
    cJSON *array = cJSON_AddArrayToObject(object, name);
    for (int i = 0; i < strings->count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(strings->items[i]));
}

static void add_findings(cJSON *outcome, const Findings *findings) {
    cJSON *array = cJSON_AddArrayToObject(outcome, "findings");
    for (int i = 0; i < findings->list.count; i++) {
        cJSON *finding = json_append(array);
        Text text = {.arena = findings->arena};
        finding_as_json(findings->arena, finding, &findings->list.items[i]);
        finding_as_text(&text, &findings->list.items[i]);
        cJSON_AddStringToObject(finding, "text", text_string(&text));
    }
}

/* In a kernel that was unrolled by hand, one mistake shows on dozens of lines. */
enum { MOST_OF_A_KIND = 4 };

static int count_with_code(const Findings *findings, const char *code) {
    int count = 0;
    for (int i = 0; i < findings->list.count; i++)
        count += equals(findings->list.items[i].diag->code, code);
    return count;
}

cJSON *outcome_new(const Campaign *campaign, const Method *kernel, const Diags *found,
                   const Diags *problems) {
    Arena *arena = campaign->arena;
    Findings findings = {.arena = arena,
                         .classes = campaign->classes,
                         .sources = campaign->sources,
                         .allowed = &(StringList){0},
                         .seen = {.arena = arena}};
    /* One unsupported call may be made on a hundred lines. */
    NameTable messages = {.arena = arena};
    for (int i = 0; i < found->list.count; i++) {
        Diag *diag = found->list.items[i];
        if (!diag_place(diag))
            diag_locate(found->arena, diag, &(Position){.method = kernel});
        if (count_with_code(&findings, diag->code) < MOST_OF_A_KIND &&
            name_table_add(&messages, diag->message))
            findings_add(&findings, diag);
    }
    cJSON *outcome = cJSON_CreateObject();
    cJSON_AddStringToObject(outcome, "kernel", method_label(arena, kernel));
    cJSON_AddStringToObject(outcome, "status",
                            findings_count(&findings, SEVERITY_ERROR) > 0 ? "failed"
                            : problems->list.count > 0                    ? "untested"
                                                                          : "passed");
    add_findings(outcome, &findings);
    if (problems->list.count > 0)
        cJSON_AddStringToObject(outcome, "problem", diags_text(problems));
    return outcome;
}

void outcome_add_input(cJSON *outcome, Arena *arena, const Subject *subject, const Case *input) {
    StringList values = describe_input(arena, subject, input, true);
    StringList options = repeating_options(arena, subject, input);
    add_strings(outcome, "input", &values);
    add_strings(outcome, "repeat", &options);
}

static void add_device(cJSON *object, const DeviceRun *device) {
    static const char *const names[TIME_COUNT] = {"compileNs", "transferNs", "kernelNs"};
    cJSON_AddStringToObject(object, "name", device->name);
    if (device->refusal)
        cJSON_AddStringToObject(object, "refusal", device->refusal);
    for (int kind = 0; device->has_run && kind < TIME_COUNT; kind++)
        cJSON_AddNumberToObject(object, names[kind], (double)device->times[kind]);
    if (device->jvm_time == 0)
        return;
    jlong total = device->times[TIME_TRANSFER] + device->times[TIME_KERNEL];
    cJSON_AddNumberToObject(object, "jvmNs", (double)device->jvm_time);
    cJSON_AddNumberToObject(object, "speedUp", (double)device->jvm_time / (double)MAX(total, 1));
}

void outcome_add_verdict(cJSON *outcome, const Subject *subject, const Verdict *verdict,
                         const StringList *files) {
    cJSON_AddNumberToObject(outcome, "trials", verdict->trial_count);
    if (verdict->typical) {
        StringList assumptions = describe_assumptions(subject);
        add_strings(outcome, "assumptions", &assumptions);
    }
    add_strings(outcome, "notes", &verdict->notes);
    if (verdict->failing)
        outcome_add_input(outcome, subject->arena, subject, verdict->failing);
    if (verdict->timed) {
        StringList sizes = describe_input(subject->arena, subject, verdict->timed, false);
        add_strings(outcome, "largest", &sizes);
    }
    cJSON *devices = cJSON_AddArrayToObject(outcome, "devices");
    for (int i = 0; i < verdict->devices.count; i++)
        if (verdict->devices.items[i].has_run || verdict->devices.items[i].refusal)
            add_device(json_append(devices), &verdict->devices.items[i]);
    add_strings(outcome, "files", files);
}
