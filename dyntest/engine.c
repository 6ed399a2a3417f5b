#include "dyntest/engine.h"

#include "compiler/rules/codes.h"
#include "dyntest/codes.h"
#include "dyntest/inference/solve.h"

enum {
    SAMPLE_SIZE = 8,
    SAMPLE_SMALL_SIZE = 3,
    GROWTH = 3, /* Odd, so that a size that is no multiple of the group stays so. */
    /* For a kernel whose sizes are constants: what may still be simulated, and be run at all. */
    LONGEST_SIMULATION = 40 * TRIAL_BUDGET,
    LONGEST_SAMPLE = 4 * TRIAL_BUDGET,
    RUNS_PER_SIMULATION = 100,
    MOST_ROWS_ON_DEVICES = 24, /* Each is a kernel argument, and a branch in each access. */
    COST_OF_BOUNDS = 3,        /* How many times longer a trial takes that has to find them. */
};

typedef struct Trial {
    TrialShape shape;
    DataMode data;
} Trial;

/* The random ones come between the last of these and the degenerate ones. */
static const Trial fixed_trials[] = {{SHAPE_RISING, DATA_POSITIVE},
                                     {SHAPE_FALLING, DATA_SIGNED},
                                     {SHAPE_SQUARE, DATA_POSITIVE},
                                     {SHAPE_RISING, DATA_EDGES}};

typedef struct Tester {
    Subject *subject;
    Announcer *announce;
    Verdict *verdict;
    Diags hints;
    LIST(const Case *) cases;
    Solution first_failure;
    const Inst *objection;
} Tester;

static Trial trial_at(const TestOptions *options, int number) {
    int64_t random = number - (int)COUNT_OF(fixed_trials);
    if (random < 0)
        return fixed_trials[number];
    if (random < options->random_trials)
        return (Trial){SHAPE_RANDOM, random % 2 ? DATA_EDGES : DATA_SIGNED};
    return (Trial){random == options->random_trials ? SHAPE_ONES : SHAPE_ZEROS, DATA_POSITIVE};
}

static bool is_repeat(const Tester *t, const Case *input) {
    for (int i = 0; i < t->cases.count; i++)
        if (t->cases.items[i]->data == input->data &&
            memcmp(t->cases.items[i]->values, input->values, sizeof input->values) == 0)
            return true;
    return false;
}

/* Returns whether the case passes. */
static bool try_case(Tester *t, const Case *solved, DeviceRuns *devices, const Inst *endless) {
    Subject *s = t->subject;
    Verdict *verdict = t->verdict;
    Case *input = COPY_ARRAY(s->arena, solved, 1);
    PUSH(s->arena, t->cases, COPY_ARRAY(s->arena, solved, 1));
    t->announce(s, input, endless);
    run_case(s, input, devices, &verdict->found, verdict->typical ? NULL : &t->hints);
    verdict->trial_count++;
    verdict->typical = verdict->typical ? verdict->typical : input;
    if (verdict->found.list.count == 0)
        return true;
    const char *code = verdict->found.list.items[0]->code;
    if (!endless)
        shrink(s, input, code && equals(code, CODE_MISMATCH) ? devices : NULL, &verdict->found);
    verdict->failing = input;
    return false;
}

/* Sizes that are constants in the code cannot be made smaller. */
static Solution solve_oversized(Tester *t, Case *input, Probe *probe) {
    Subject *s = t->subject;
    input->is_sampled = true;
    Solution solution = solve(s, input, LONGEST_SAMPLE, probe);
    if (solution != SOLVED)
        return solution;
    if (input->work > (int64_t)LONGEST_SIMULATION * RUNS_PER_SIMULATION)
        return TOO_LONG;
    input->is_sampled = input->work > LONGEST_SIMULATION;
    return input->is_sampled && s->has_context ? TOO_LONG : SOLVED;
}

static void downgrade(Diags *found, const char *code, const char *condition) {
    for (int i = 0; i < found->list.count; i++) {
        Diag *diag = found->list.items[i];
        diag->code = code;
        diag->severity = SEVERITY_WARNING;
        diag->message = arena_printf(found->arena, "only when %s: %s", condition, diag->message);
    }
}

static void run_small_trials(Tester *t) {
    Subject *s = t->subject;
    for (int number = 0; number < (int)COUNT_OF(fixed_trials) + s->options->random_trials + 2;
         number++) {
        Trial trial = trial_at(s->options, number);
        Case input = case_of_shape(s, trial.shape, number, trial.data);
        Probe probe;
        /* No grid has no threads. */
        if (trial.shape == SHAPE_ZEROS && size_unit(s) > 1)
            return;
        Solution solution = solve_within(s, &input, TRIAL_BUDGET, &probe);
        bool is_oversized = solution == TOO_LONG && !probe.endless && t->cases.count == 0;
        if (is_oversized)
            solution = solve_oversized(t, &input, &probe);
        if (solution != SOLVED && !probe.endless) {
            t->first_failure = number == 0 ? solution : t->first_failure;
            t->objection = number == 0 ? probe.objection : t->objection;
        } else if (!is_repeat(t, &input) && !try_case(t, &input, NULL, probe.endless)) {
            if (trial.shape >= SHAPE_ONES && t->cases.count > 1)
                downgrade(&t->verdict->found, CODE_DEGENERATE,
                          trial.shape == SHAPE_ONES ? "sizes are 1" : "sizes are 0");
            return;
        }
        if (is_oversized)
            return;
    }
}

static Case largest_case(Subject *s, const Case *typical) {
    int64_t budget = MIN(s->options->max_array_size, s->options->max_work) /
                     (s->outline->is_inexact ? COST_OF_BOUNDS : 1);
    Case best = *typical;
    for (int64_t ratio = 1; best.work * ratio <= budget;) {
        Case larger = best;
        Probe probe;
        if (!scale_case(s, &larger, GROWTH, 1) || solve(s, &larger, budget, &probe) != SOLVED ||
            larger.work <= best.work || most_rows(s, &larger) > MOST_ROWS_ON_DEVICES)
            break;
        ratio = larger.work / MAX(best.work, 1);
        best = larger;
    }
    return best;
}

/* Returns whether the case passes, or has no such data. */
static bool try_with_data(Tester *t, Case input, DataMode data) {
    Probe probe;
    input.data = data;
    return solve(t->subject, &input, 2 * t->subject->options->max_array_size, &probe) != SOLVED ||
           try_case(t, &input, &t->verdict->devices, NULL);
}

/* The sizes stay the same where they can, so that each device builds the kernel once. */
static void run_large_trials(Tester *t) {
    Subject *s = t->subject;
    Verdict *verdict = t->verdict;
    Case input = largest_case(s, verdict->typical);
    verdict->timed = COPY_ARRAY(s->arena, &input, 1);
    if (!try_case(t, &input, &verdict->devices, NULL) || input.work > s->options->max_array_size)
        return;
    if (!try_with_data(t, input, DATA_EDGES) || !s->outline->reorders_floats ||
        verdict->devices.count == 0)
        return;
    /* Rounding could hide a lost term of a long sum, but not of one that is whole or short. */
    int bounded_runs = s->bounded_runs;
    if (try_with_data(t, input, DATA_WHOLE) && s->bounded_runs > bounded_runs)
        try_with_data(t, *verdict->typical, DATA_POSITIVE);
}

static void explain_no_case(const Tester *t) {
    Diags *problems = &t->verdict->problems;
    if (t->first_failure == TOO_LARGE)
        diag_error(problems,
                   "its smallest input has an array of over %d objects, or of over %lld numbers: "
                   "pin smaller sizes with --arg, or raise --max-array-size",
                   MOST_ROWS, (long long)t->subject->options->max_array_size);
    else if (t->first_failure == TOO_LONG)
        diag_error(problems,
                   "every input that was tried takes too long: pin small sizes with --arg");
    else
        diag_error(problems, "it rejects every input that was tried: pin a valid one with --arg");
    if (t->objection)
        diag_locate(problems->arena, problems->list.items[0], t->objection->position);
}

static bool has_errors(const Verdict *verdict) {
    return diag_count(&verdict->found, SEVERITY_ERROR) > 0;
}

static bool try_group_size(Tester *t, GroupSize size) {
    Subject *s = t->subject;
    Verdict *verdict = t->verdict;
    verdict->found.list.count = verdict->trial_count = t->cases.count = s->assumptions.count = 0;
    verdict->typical = verdict->failing = NULL;
    if (!adopt_group_size(s, size, &verdict->found))
        return false;
    infer_formulas(s);
    run_small_trials(t);
    return verdict->typical && !has_errors(verdict);
}

/* A failure counts only if no likely group size avoids it. It is reported for the likeliest. */
static void search_group_sizes(Tester *t) {
    Subject *s = t->subject;
    GroupSizes sizes = likely_group_sizes(s);
    for (int i = 0; i < sizes.count; i++)
        if (try_group_size(t, sizes.items[i]))
            return;
    if (!t->verdict->typical && t->first_failure == TOO_LONG && s->dimensions > 0 &&
        !s->outline->has_local_memory && !s->group[0]->is_pinned)
        try_group_size(t, smallest_group_size(s));
    else if (sizes.count > 1)
        try_group_size(t, sizes.items[0]);
}

/* A loop over pairs or pixels may fairly expect whole ones. If nothing else fails, that is a
 * warning. */
static void retry_with_whole_steps(Tester *t) {
    Verdict *verdict = t->verdict;
    const Case *failing = verdict->failing;
    const Diag *first = failing ? verdict->found.list.items[0] : NULL;
    const Variable *size = first && first->code && equals(first->code, CODE_OUT_OF_RANGE)
                               ? assume_whole_steps(t->subject, failing)
                               : NULL;
    if (!size)
        return;
    Diags warnings = verdict->found;
    verdict->found = (Diags){.arena = warnings.arena};
    search_group_sizes(t);
    if (has_errors(verdict))
        return;
    downgrade(&warnings, CODE_PARTIAL_STEP,
              arena_printf(warnings.arena, "%s is no multiple of %lld", size->name,
                           (long long)size->step));
    verdict->found = warnings;
    verdict->failing = failing;
}

static Case first_sample(const Subject *s) {
    Case sample = {0};
    FOR_EACH_VARIABLE (variable, s) {
        bool is_datum =
            variable->kind == VARIABLE_SCALAR && (is_real(variable) || variable->letter == 'Z');
        /* The outline needs a row to look at. */
        bool is_rows = variable->slot && variable->slot->kind == SLOT_ROWS;
        sample.values[variable->id] = is_rows    ? 1
                                      : is_datum ? (int64_t)scalar_value(s, variable, DATA_POSITIVE)
                                      : variable->is_pinned && variable->kind != VARIABLE_CONTENT
                                          ? (int64_t)variable->low
                                      : is_named_small(variable) ? SAMPLE_SMALL_SIZE
                                                                 : SAMPLE_SIZE;
    }
    return sample;
}

static void run_trials(Tester *t) {
    Subject *s = t->subject;
    Verdict *verdict = t->verdict;
    Case sample = first_sample(s);
    if (!outline_build(s, &sample, &verdict->found))
        return;
    assign_roles(s);
    if (s->dimensions > 0)
        s->dimensions = MAX(s->dimensions, s->options->grid.dimensions);
    search_group_sizes(t);
    if (has_errors(verdict))
        retry_with_whole_steps(t);
    if (has_errors(verdict))
        return;
    if (!verdict->typical) {
        explain_no_case(t);
        return;
    }
    if (verdict->typical->is_sampled)
        PUSH(s->arena, verdict->notes, "too long to simulate, so it was not checked for races");
    Diags warnings = verdict->found;
    verdict->found = (Diags){.arena = s->arena};
    run_large_trials(t);
    if (s->outline->is_inexact)
        PUSH(s->arena, verdict->notes,
             s->unchecked ? s->unchecked : "results were compared within the documented bounds");
    if (verdict->found.list.count == 0)
        verdict->found = warnings.list.count > 0 ? warnings : t->hints;
}

/* What has no code is no finding about the kernel. */
static void separate_problems(Verdict *verdict) {
    Diags all = verdict->found;
    verdict->found = (Diags){.arena = all.arena};
    for (int i = 0; i < all.list.count; i++) {
        Diag *diag = all.list.items[i];
        if (diag->code)
            PUSH(all.arena, verdict->found.list, diag);
        else if (diag->severity == SEVERITY_ERROR)
            PUSH(all.arena, verdict->problems.list, diag);
    }
}

void test_kernel(Subject *s, Announcer *announce, Verdict *verdict) {
    Tester tester = {s, announce, verdict, .hints = {.arena = s->arena}};
    if (subject_describe(s, &verdict->problems) && subject_pin(s, &verdict->problems))
        run_trials(&tester);
    if (s->call->thrown) {
        verdict->found.list.count = 0;
        report_thrown(s->call, CODE_THROWS, "setting up the kernel throws", &verdict->found);
    }
    separate_problems(verdict);
}
