/* tornado-prof. See docs/profiler.md. */
#include "base/utf8.h"
#include "profiler/options.h"
#include "profiler/processes.h"
#include "profiler/report.h"
#include "profiler/session.h"
#include "profiler/ui/screen.h"
#include "profiler/ui/ui.h"
#include "profiler/units.h"
#include "trace/file.h"
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_OK, STATUS_FOUND, STATUS_ERROR, POLL_MICROSECONDS = 10000 };

typedef struct Job {
    ProfOptions options;
    Diags *diags;
    Text out;
    bool is_interactive;
} Job;

static void report(Job *job, const Trace *trace) {
    (job->options.is_json ? report_json : report_text)(&job->out, trace);
}

/* The file is opened last, so that a mistyped command leaves an earlier trace as it was. */
static bool start(const ProfOptions *options, Session *session, int output, bool is_apart) {
    if (!(options->command ? session_launch(session, options->command, output, is_apart)
                           : session_attach(session, options->process)))
        return false;
    if (!options->output || trace_file_begin(session->trace, options->output, session->diags))
        return true;
    session_end(session);
    return false;
}

static bool collect_quietly(const ProfOptions *options, Session *session) {
    /* A report in JSON has the standard output to itself. */
    if (!start(options, session, options->is_json ? STDERR_FILENO : -1, false))
        return false;
    int64_t began = trace_clock();
    while (session_poll(session) && (session->child || !session_signal()) &&
           (options->seconds == 0 || (double)(trace_clock() - began) < options->seconds * 1e9))
        usleep(POLL_MICROSECONDS);
    session_end(session);
    return true;
}

/* What the command prints is held back until the screen is free again. */
static bool watch(const ProfOptions *options, Session *session) {
    FILE *printed = tmpfile();
    if (!printed)
        return diag_error(session->diags, "cannot make a temporary file: %s", strerror(errno));
    int output = options->command ? fileno(printed) : -1;
    fcntl(fileno(printed), F_SETFL, O_APPEND);
    fcntl(fileno(printed), F_SETFD, FD_CLOEXEC);
    bool is_open = screen_open(!options->has_no_color, session->diags);
    bool is_started = is_open && start(options, session, output, true);
    if (is_started)
        ui_run(session->trace, session, output, options);
    if (is_open)
        screen_close();
    if (is_started)
        session_end(session);
    rewind(printed);
    for (int c; (c = getc(printed)) != EOF;)
        putchar(c);
    fclose(printed);
    return is_started;
}

static void note_recording(Job *job, const Trace *trace) {
    Arena *arena = job->diags->arena;
    diag_add(job->diags, SEVERITY_NOTE, NULL, "wrote %s to %s%s",
             counted(arena, trace->event_count, "event", "events"), job->options.output,
             trace->dropped ? arena_printf(arena, "; %s dropped", count_text(arena, trace->dropped))
                            : "");
}

static int trace_live(Job *job, Trace *trace) {
    const ProfOptions *options = &job->options;
    Session session = {.trace = trace, .diags = job->diags};
    session_catch_signals();
    bool is_started = (job->is_interactive ? watch : collect_quietly)(options, &session);
    if (!is_started || (options->output && !trace_file_end(trace, options->output, job->diags)))
        return STATUS_ERROR;
    if (options->verb != VERB_RECORD && !job->is_interactive)
        report(job, trace);
    if (options->output)
        note_recording(job, trace);
    if (session.status != 0 && !session.was_stopped)
        return session.status;
    /* A JVM could not be read. */
    return diag_count(job->diags, SEVERITY_ERROR) > 0 ? STATUS_ERROR : STATUS_OK;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static int export(Job *job, Trace *trace) {
    const char *path = job->options.output;
    if (path && is_same_file(path, job->options.files.items[0])) {
        diag_error(job->diags, "-o names the trace itself, which would be lost");
        return STATUS_ERROR;
    }
    FILE *out = path ? fopen(path, "we") : stdout;
    bool is_read = out && export_perfetto(out, trace, job->options.files.items[0], job->diags);
    if (path && (!out || ferror(out) | fclose(out)))
        is_read = diag_error(job->diags, "cannot write %s: %s", path, strerror(errno));
    return !is_read ? STATUS_ERROR : trace->is_cut_short ? STATUS_FOUND : STATUS_OK;
}

static int diff(Job *job, Trace *before) {
    const ProfOptions *options = &job->options;
    Trace *after = trace_create(0);
    bool is_worse = false;
    bool is_compared = trace_file_read(before, options->files.items[0], job->diags) &&
                       trace_file_read(after, options->files.items[1], job->diags) &&
                       !before->is_cut_short && !after->is_cut_short &&
                       report_diff(&job->out, before, after, options->threshold, options->is_json,
                                   &is_worse, job->diags);
    trace_free(after);
    return !is_compared ? STATUS_ERROR : is_worse ? STATUS_FOUND : STATUS_OK;
}

static int look_at_file(Job *job, Trace *trace) {
    if (!trace_file_read(trace, job->options.files.items[0], job->diags))
        return STATUS_ERROR;
    if (job->is_interactive) {
        session_catch_signals();
        if (!screen_open(!job->options.has_no_color, job->diags))
            return STATUS_ERROR;
        ui_run(trace, NULL, -1, &job->options);
        screen_close();
    } else {
        report(job, trace);
    }
    return trace->is_cut_short ? STATUS_FOUND : STATUS_OK;
}

static int run(Job *job) {
    const ProfOptions *options = &job->options;
    if (options->verb >= VERB_HELP) {
        text_puts(&job->out, options->verb == VERB_HELP ? usage_help(job->diags->arena, &prof_usage)
                                                        : "tornado-prof " GYRE_VERSION "\n");
        return STATUS_OK;
    }
    bool is_live = options->command || options->process;
    if (!is_live && options->files.count == 0)
        return list_processes(&job->out, job->diags) ? STATUS_OK : STATUS_ERROR;
    job->is_interactive = (options->verb == VERB_NONE || options->verb == VERB_REPLAY) &&
                          !options->has_format && screen_is_available();
    Trace *trace = trace_create(!job->is_interactive ? 0 : is_live ? LIVE_EVENTS : REPLAYED_EVENTS);
    int status = is_live                        ? trace_live(job, trace)
                 : options->verb == VERB_EXPORT ? export(job, trace)
                 : options->verb == VERB_DIFF   ? diff(job, trace)
                                                : look_at_file(job, trace);
    trace_free(trace);
    return status;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    Job job = {.diags = &diags, .out = {.arena = &arena}};
    setlocale(LC_CTYPE, "");
    int status = prof_parse(argc, argv, &job.options, &diags) ? run(&job) : STATUS_ERROR;
    if (fputs(text_string(&job.out), stdout) == EOF || fflush(stdout) != 0 || ferror(stdout)) {
        diag_error(&diags, "cannot write the output: %s", strerror(errno));
        status = STATUS_ERROR;
    }
    for (int i = 0; i < diags.list.count; i++)
        fprintf(stderr, "tornado-prof: %s\n",
                to_printable(&arena, diags.list.items[i]->message, false));
    arena_release(&arena);
    return status;
}
