/* The simulator's findings, in words. */
#include "backends/simulator/run.h"
#include "backends/simulator/simulator.h"
#include "compiler/rules/codes.h"

static const Position *position_of(Moment moment) {
    return moment.step->origin->position;
}

static bool is_new(Run *run, const char *code, Moment here, Moment there) {
    Reported finding = {code, position_of(here), position_of(there)};
    for (int i = 0; i < run->reported.count; i++) {
        const Reported *known = &run->reported.items[i];
        if (equals(known->code, code) &&
            ((known->here == finding.here && known->there == finding.there) ||
             (known->here == finding.there && known->there == finding.here)))
            return false;
    }
    PUSH(run->arena, run->reported, finding);
    return true;
}

static const char *point(Run *run, int64_t n, int64_t x_side, int64_t y_side, int64_t z_side) {
    long long at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = coordinate(n, x_side, y_side, axis);
    return z_side > 1   ? arena_printf(run->arena, "(%lld, %lld, %lld)", at[0], at[1], at[2])
           : y_side > 1 ? arena_printf(run->arena, "(%lld, %lld)", at[0], at[1])
                        : arena_printf(run->arena, "%lld", at[0]);
}

static const char *who(Run *run, Moment moment) {
    const int *size = run->spec->group_size;
    const int64_t *groups = run->spec->groups;
    return arena_printf(run->arena, "thread %s of group %s",
                        point(run, moment.thread, size[0], size[1], size[2]),
                        point(run, moment.group, groups[0], groups[1], groups[2]));
}

static const char *verb(Moment moment) {
    Op op = moment.step->op;
    return op == OP_LOAD ? "reads" : op == OP_STORE ? "writes" : "atomically updates";
}

static const char *action(Run *run, const Region *region, int64_t index, Moment moment) {
    const char *name = region->array->name;
    return arena_printf(run->arena, "%s %s `%s[%lld]`", who(run, moment), verb(moment),
                        name ? name : "array", (long long)index);
}

static Diag *place(Run *run, Diag *diag, Moment moment, const char *help) {
    diag->help = help;
    diag_locate(run->diags->arena, diag, position_of(moment));
    return diag;
}

static void relate(Run *run, Diag *diag, const char *label, Moment moment) {
    Diag other = {0};
    diag_locate(run->diags->arena, &other, position_of(moment));
    if (diag_place(&other)) {
        diag->related_label = label;
        diag->related = *diag_place(&other);
    }
}

#define FOUND(run, code, ...) diag_add((run)->diags, SEVERITY_ERROR, code, __VA_ARGS__)

void report_out_of_range(Run *run, const Region *region, int64_t index, Moment now) {
    if (is_new(run, CODE_OUT_OF_RANGE, now, now))
        place(run,
              FOUND(run, CODE_OUT_OF_RANGE, "%s, outside its %lld elements",
                    action(run, region, index, now), (long long)region->length),
              now, "test the index first, or make the array larger");
}

void report_misaligned(Run *run, const Region *region, int64_t index, Moment now) {
    if (is_new(run, CODE_OUT_OF_RANGE, now, now))
        place(run,
              FOUND(run, NULL, "internal error: %s as a vector that is not aligned",
                    action(run, region, index, now)),
              now, NULL);
}

void report_uninitialised(Run *run, const Region *region, int64_t index, Moment now) {
    if (is_new(run, CODE_UNINITIALISED, now, now))
        place(run,
              FOUND(run, CODE_UNINITIALISED, "%s, local memory that nothing has written",
                    action(run, region, index, now)),
              now, "write every element that is read, then call localBarrier()");
}

void report_race(Run *run, const Region *region, int64_t index, Moment now, Moment earlier) {
    if (!is_new(run, CODE_RACE, now, earlier))
        return;
    const char *help =
        now.group != earlier.group ? "no barrier spans work-groups: use atomics or a second task"
        : region->array->space == SPACE_LOCAL ? "call localBarrier() between the two"
                                              : "call globalBarrier() between the two";
    Diag *diag = FOUND(run, CODE_RACE, "race: %s while %s %s it", action(run, region, index, now),
                       who(run, earlier), verb(earlier));
    relate(run, place(run, diag, now, help), "the other access is in", earlier);
}

void report_unfinished_copy(Run *run, const Region *region, int64_t index, Moment now,
                            Moment copy) {
    if (!is_new(run, CODE_RACE, now, copy))
        return;
    Diag *diag = FOUND(run, CODE_RACE, "race: %s before %s has waited for its copy into it",
                       action(run, region, index, now), who(run, copy));
    place(run, diag, now,
          "call asyncCopyCommit(), asyncCopyWaitGroup(0) and localBarrier() between the two");
    relate(run, diag, "the copy starts in", copy);
}

static const char *stop_name(Moment moment) {
    return moment.step->kind == STEP_BARRIER ? "barrier" : "subgroup operation";
}

void report_divergence(Run *run, Moment waiting, Moment absent) {
    if (!is_new(run, CODE_DIVERGENCE, waiting, absent))
        return;
    const char *instead = absent.step->kind == STEP_RETURN
                              ? "has returned"
                              : arena_printf(run->arena, "waits at another %s", stop_name(absent));
    Diag *diag = FOUND(run, CODE_DIVERGENCE, "%s waits at this %s, but %s %s", who(run, waiting),
                       stop_name(waiting), who(run, absent), instead);
    place(run, diag, waiting, "move it out of any condition that differs between threads");
    relate(run, diag, "the other thread is in", absent);
}

/* A thread that has faulted reads stand-ins and skips stores and branches, which other threads then
 * miss. The fault is the one thing to report. */
void retract_effects_of_fault(Run *run, int first) {
    int kept = first;
    for (int i = first; i < run->diags->list.count; i++) {
        Diag *diag = run->diags->list.items[i];
        if (!diag->code || equals(diag->code, CODE_OUT_OF_RANGE))
            run->diags->list.items[kept++] = diag;
    }
    run->diags->list.count = kept;
}
