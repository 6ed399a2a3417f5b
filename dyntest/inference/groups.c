/* Finds a KernelContext kernel's work-group size, and whether it guards against spare threads. */
#include "dyntest/execution/simulation.h"
#include "dyntest/inference/solve.h"

enum { MAX_GUESSES = 9, MAX_LIKELY = 3, GUARD_BUDGET = 4 * TRIAL_BUDGET };

/* By number of axes, in order of preference. */
static const GroupSize guesses[3][MAX_GUESSES] = {
    {{{64, 1, 1}},
     {{32, 1, 1}},
     {{128, 1, 1}},
     {{256, 1, 1}},
     {{512, 1, 1}},
     {{1024, 1, 1}},
     {{16, 1, 1}},
     {{8, 1, 1}},
     {{4, 1, 1}}},
    {{{8, 8, 1}}, {{16, 16, 1}}, {{32, 32, 1}}, {{4, 4, 1}}, {{32, 8, 1}}, {{2, 2, 1}}},
    {{{4, 4, 4}}, {{8, 8, 8}}, {{8, 8, 1}}, {{16, 16, 1}}, {{2, 2, 2}}},
};

static Case one_group(Subject *s, GroupSize size) {
    memcpy(s->group_size, size.sides, sizeof size.sides);
    s->is_guarded = false;
    Case input = case_of_shape(s, SHAPE_SQUARE, 0, DATA_POSITIVE);
    for (int axis = 0; axis < 3; axis++)
        input.values[s->threads[axis]->id] = size.sides[axis];
    return input;
}

/* How much of its local memory a group of this size uses. -1 if it runs off the end. */
static int64_t local_coverage(Subject *s, GroupSize size) {
    Case input = one_group(s, size);
    Probe probe;
    input.is_sampled = true;
    probe_case(s, &input, TRIAL_BUDGET, &probe);
    Mask cause = probe.fixed_overrun.cause.any;
    Mask sides = s->group[0]->bit | s->group[1]->bit | s->group[2]->bit;
    return cause & sides && !(cause & MARK_LOADED) ? -1 : probe.local_reach;
}

static bool local_memory_follows_group(const Subject *s) {
    FOR_EACH_VARIABLE (variable, s)
        if (variable->role == ROLE_GROUP_SIZE &&
            s->outline->sample.values[variable->id] != s->group_size[0])
            return true;
    FOR_EACH_NESTED (inst, s->outline->function->body)
        if (inst->op == OP_CHECK_INDEX && inst->args[1]->op == OP_PARAM &&
            (int)inst->args[1]->imm < 0)
            return true;
    return false;
}

static bool find_pinned(const Subject *s, GroupSize *size) {
    for (int axis = 0; s->group[0]->is_pinned && axis < 3; axis++)
        size->sides[axis] = (int)s->group[axis]->low;
    FOR_EACH_VARIABLE (variable, s) {
        if (variable->role != ROLE_GROUP_SIZE || !variable->is_pinned || s->group[0]->is_pinned)
            continue;
        for (int axis = 0; axis < s->dimensions; axis++)
            size->sides[axis] = (int)MAX(variable->low, 1);
        return true;
    }
    return s->group[0]->is_pinned;
}

static bool divides_pinned_threads(const Subject *s, GroupSize size) {
    for (int axis = 0; axis < 3; axis++)
        if (s->threads[axis]->is_pinned && (int64_t)s->threads[axis]->low % size.sides[axis] != 0)
            return false;
    return true;
}

static bool splits_subgroup(const Subject *s, GroupSize size) {
    return s->outline->has_subgroups && size.sides[0] * size.sides[1] * size.sides[2] <
                                            shadowed_simulator()->target.subgroup_size;
}

GroupSizes likely_group_sizes(Subject *s) {
    GroupSizes likely = {0};
    int axes = s->outline->group_axes > 0 ? s->outline->group_axes : s->dimensions;
    GroupSize only = axes > 0 ? guesses[axes - 1][0] : (GroupSize){{1, 1, 1}};
    bool is_open = s->dimensions > 0 && !find_pinned(s, &only) && !local_memory_follows_group(s);
    int64_t best = 0;
    for (int i = 0; is_open && i < MAX_GUESSES; i++) {
        GroupSize size = guesses[axes - 1][i];
        int64_t coverage =
            size.sides[0] && divides_pinned_threads(s, size) ? local_coverage(s, size) : -1;
        likely.count = coverage > best ? 0 : likely.count;
        best = MAX(best, coverage);
        if (coverage == best && !splits_subgroup(s, size) && likely.count < MAX_LIKELY)
            PUSH(s->arena, likely, size);
    }
    if (likely.count == 0)
        PUSH(s->arena, likely, only);
    return likely;
}

GroupSize smallest_group_size(const Subject *s) {
    int side = s->outline->has_subgroups ? shadowed_simulator()->target.subgroup_size : 2;
    return (GroupSize){{side, s->outline->group_axes > 1 ? 2 : 1, 1}};
}

static void probe_with_spare_groups(Subject *s, Case *input, const Probe *first, int spare,
                                    Probe *probe) {
    for (int axis = 0; axis < s->dimensions; axis++)
        input->values[s->threads[axis]->id] =
            (ceil_div(first->guard_bounds[axis], s->group_size[axis]) + spare) *
            s->group_size[axis];
    probe_case(s, input, GUARD_BUDGET, probe);
}

/* Guarded means that more threads store nothing more or, if they store nothing, load nothing more.
 */
static bool has_guards(Subject *s, GroupSize size) {
    Case input = one_group(s, size);
    Probe first, fewer, more;
    FOR_EACH_VARIABLE (variable, s)
        if (variable->role == ROLE_SIZE && !variable->is_pinned)
            input.values[variable->id] = MAX(size.sides[0], 8);
    probe_case(s, &input, TRIAL_BUDGET, &first);
    for (int axis = 0; axis < s->dimensions; axis++)
        if (first.guard_bounds[axis] == 0)
            return false;
    probe_with_spare_groups(s, &input, &first, 1, &fewer);
    probe_with_spare_groups(s, &input, &first, 2, &more);
    if (more.is_over_budget)
        return false;
    return more.thread_stores > 0
               ? more.thread_stores == fewer.thread_stores
               : more.thread_loads > 0 && more.thread_loads == fewer.thread_loads;
}

bool adopt_group_size(Subject *s, GroupSize size, Diags *diags) {
    if (s->dimensions == 0)
        return true;
    Case sample = s->outline->sample;
    FOR_EACH_VARIABLE (variable, s)
        if (variable->role == ROLE_GROUP_SIZE && !variable->is_pinned)
            sample.values[variable->id] = size.sides[0];
    for (int axis = 0; axis < 3; axis++)
        s->threads[axis]->role = ROLE_DATA;
    s->is_guarded = false;
    if (!outline_build(s, &sample, diags))
        return false;
    s->is_guarded = has_guards(s, size);
    trace_influences(s);
    /* With no size to follow, the grid is the size. */
    bool has_sizes = s->is_guarded;
    FOR_EACH_VARIABLE (variable, s)
        has_sizes |= variable->role == ROLE_SIZE;
    for (int axis = 0; !has_sizes && axis < s->dimensions; axis++)
        s->threads[axis]->role = ROLE_SIZE;
    return true;
}
