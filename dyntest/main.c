/* `tornado-dyntest`: runs each kernel on inputs that it works out, and checks the answers. */
#include "base/files.h"
#include "checker/json.h"
#include "dyntest/reports/outcome.h"
#include "trace/ring.h"
#include "trace/writer.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum { STATUS_CLEAN, STATUS_FOUND_ERRORS, STATUS_COULD_NOT_RUN } Status;

static void print(const Text *text) {
    fputs(to_utf8(text->arena, text_string(text)), stdout);
    fflush(stdout);
}

static void receive(const Campaign *campaign, cJSON *outcome, void *kernels) {
    cJSON_AddItemToArray(kernels, outcome);
    if (campaign->options->format != REPORT_TEXT)
        return;
    Text text = {.arena = campaign->arena};
    outcome_as_text(&text, outcome);
    text_putc(&text, '\n');
    print(&text);
}

static void write_junit(const char *path, const cJSON *report, Diags *problems) {
    Text text = {.arena = problems->arena};
    report_as_junit(&text, report);
    const char *xml = to_utf8(text.arena, text_string(&text));
    if (!write_file(path, xml, strlen(xml)))
        diag_error(problems, "cannot write %s: %s", path, strerror(errno));
}

static Status test_kernels(const Campaign *campaign, Diags *problems) {
    cJSON *report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "version", 1);
    cJSON_AddNumberToObject(report, "seed", (double)campaign->options->seed);
    bool has_finished =
        supervise(campaign, receive, cJSON_AddArrayToObject(report, "kernels"), problems);
    cJSON *listed = cJSON_AddArrayToObject(report, "problems");
    for (int i = 0; i < problems->list.count; i++)
        cJSON_AddItemToArray(listed, cJSON_CreateString(problems->list.items[i]->message));
    Status status = count_status(report, "failed") > 0     ? STATUS_FOUND_ERRORS
                    : count_status(report, "untested") > 0 ? STATUS_COULD_NOT_RUN
                                                           : STATUS_CLEAN;
    Text text = {.arena = campaign->arena};
    if (campaign->options->format == REPORT_JSON)
        json_finish(&text, cJSON_Duplicate(report, true));
    else if (campaign->options->format == REPORT_JUNIT)
        report_as_junit(&text, report);
    else if (has_finished && campaign->kernels.count > 0)
        summary_as_text(&text, report);
    print(&text);
    if (campaign->options->junit_file)
        write_junit(campaign->options->junit_file, report, problems);
    cJSON_Delete(report);
    return status;
}

static Status list_kernels(const Campaign *campaign) {
    Text text = {.arena = campaign->arena};
    for (int i = 0; i < campaign->kernels.count; i++) {
        put_plain(&text, method_label(campaign->arena, campaign->kernels.items[i]));
        text_putc(&text, '\n');
    }
    print(&text);
    return STATUS_CLEAN;
}

static Status run(const TestOptions *options, Diags *problems) {
    if (options->wants_help || options->wants_version) {
        fputs(options->wants_help ? usage_help(problems->arena, &dyntest_usage)
                                  : "tornado-dyntest " GYRE_VERSION "\n",
              stdout);
        return STATUS_CLEAN;
    }
    Arena *arena = problems->arena;
    Sdk sdk;
    if (!sdk_open(arena, NULL, &sdk, problems))
        return STATUS_COULD_NOT_RUN;
    const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
    const char *folder = mkdtemp(arena_printf(arena, "%s/tornado-dyntest.XXXXXX", temporary));
    if (!folder) {
        diag_error(problems, "cannot write in %s: %s", temporary, strerror(errno));
        return STATUS_COULD_NOT_RUN;
    }
    Sources sources = {.arena = arena, .files = {.arena = arena}};
    Campaign campaign = {arena,    options,         &sdk, class_path_open(arena, &sdk, problems),
                         &sources, .folder = folder};
    /* The workers have rings of their own. This one lets tornado-prof attach to the command. */
    Diags ignored = {.arena = arena};
    bool is_traced = trace_open("tornado-dyntest", &ignored);
    find_kernels(&campaign, problems);
    Status status =
        options->only_lists ? list_kernels(&campaign) : test_kernels(&campaign, problems);
    class_path_close(campaign.classes);
    remove_tree(folder);
    if (is_traced) {
        trace_close();
        ring_sweep(ring_folder(&ignored));
    }
    return status;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Diags problems = {.arena = &arena};
    TestOptions options;
    Status status = test_options_parse(argc, argv, &options, &problems) ? run(&options, &problems)
                                                                        : STATUS_COULD_NOT_RUN;
    if (ferror(stdout))
        diag_error(&problems, "cannot write the report");
    if (problems.list.count > 0) {
        fprintf(stderr, "%s\n", to_utf8(&arena, diags_text(&problems)));
        status = STATUS_COULD_NOT_RUN;
    }
    arena_release(&arena);
    return (int)status;
}
