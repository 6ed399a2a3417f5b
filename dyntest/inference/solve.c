#include "dyntest/inference/solve.h"

enum { MAX_ROUNDS = 80 };

typedef struct Solver {
    Subject *subject;
    Case *input;
    int64_t *values;
    Probe *probe;
    int64_t budget;
    bool must_probe; /* Something has changed that the kernel can notice. */
    bool has_equalised;
    bool has_wider_rows; /* Than the strides were fitted to. */
} Solver;

int64_t formula_value(const Formula *formula, const Case *input) {
    int64_t product = formula->scale;
    for (int i = 0; i < formula->count; i++)
        product = MIN(product * input->values[formula->factors[i]->id], INT32_MAX);
    return product + formula->offset;
}

static void assume(Subject *s, const char *assumption) {
    for (int i = 0; i < s->assumptions.count; i++)
        if (equals(s->assumptions.items[i], assumption))
            return;
    PUSH(s->arena, s->assumptions, assumption);
}

static void set(Solver *solver, const Variable *variable, int64_t value) {
    const Variable *content = variable->slot ? variable->slot->content : NULL;
    bool is_unnoticed = variable->kind == VARIABLE_LENGTH && variable->role == ROLE_DERIVED &&
                        content && content->role != ROLE_OFFSETS;
    solver->must_probe |= solver->values[variable->id] != value && !is_unnoticed;
    solver->values[variable->id] = value;
}

static int64_t round_up(int64_t value, int64_t unit) {
    return ceil_div(value, unit) * unit;
}

static int64_t allowed_size(const Subject *s, const Variable *variable, int64_t size) {
    int64_t power = 1;
    while (power < size)
        power *= 2;
    if (s->needs_powers_of_two)
        return size == 0 ? 0 : power;
    size = variable->role == ROLE_SIZE ? round_up(size, size_unit(s)) : size;
    return round_up(size, MAX(variable->step, 1));
}

static bool is_free_size(const Variable *variable) {
    return is_chosen_size(variable) && !variable->is_pinned;
}

static int64_t smallest_size(const Solver *solver) {
    int64_t smallest = INT64_MAX;
    FOR_EACH_VARIABLE (variable, solver->subject)
        if (variable->role == ROLE_SIZE)
            smallest = MIN(smallest, solver->values[variable->id]);
    return smallest;
}

static void fit_coordinates(Solver *solver) {
    /* Never 0, since a wavefront's first row is 1. */
    int64_t last = MAX(smallest_size(solver) - 1, 1);
    FOR_EACH_VARIABLE (variable, solver->subject)
        if (variable->role == ROLE_COORDINATE && !variable->is_pinned)
            set(solver, variable, MIN(solver->values[variable->id], last));
}

/* A guarded kernel gets whole groups up to its bound. Any other gets no more than its smallest
 * size, since fewer threads can only touch less. */
static void fit_grid(Solver *solver) {
    const Subject *s = solver->subject;
    int64_t smallest = smallest_size(solver);
    for (int axis = 0; axis < s->dimensions; axis++) {
        int64_t side = s->group_size[axis];
        /* A row of threads that is one of many most often makes a square block. */
        int64_t block = s->outline->group_axes == 1 ? s->group_size[0] : side;
        int64_t groups =
            s->is_guarded ? ceil_div(solver->probe->guard_bounds[axis], side) : smallest / block;
        if (!s->threads[axis]->is_pinned)
            set(solver, s->threads[axis], MAX(groups, 1) * side);
    }
}

/* With the strides not yet chosen at 0, what an index reaches is the row that one steps over. */
static void fit_strides(Solver *solver) {
    const Subject *s = solver->subject;
    FOR_EACH_VARIABLE (stride, s)
        if (stride->role == ROLE_STRIDE && !stride->is_pinned)
            solver->values[stride->id] = 0;
    for (int i = s->variables.count - 1; i >= 0; i--) {
        const Variable *stride = s->variables.items[i];
        if (stride->role != ROLE_STRIDE || stride->is_pinned)
            continue;
        probe_case(s, solver->input, solver->budget, solver->probe);
        int64_t row = 1;
        FOR_EACH_VARIABLE (length, s)
            if (solver->probe->reaches[length->id].cause.any & stride->bit)
                row = MAX(row, solver->probe->reaches[length->id].need);
        solver->values[stride->id] = MIN(row, INT32_MAX);
    }
}

static const Variable *largest_of(const Solver *solver, Mask cause, bool wants_content) {
    const Variable *largest = NULL;
    FOR_EACH_VARIABLE (variable, solver->subject) {
        bool is_candidate = wants_content ? holds_indices(variable) : is_chosen_size(variable);
        if (is_candidate && !variable->is_pinned && cause & variable->bit &&
            solver->values[variable->id] > (largest ? solver->values[largest->id] : 1))
            largest = variable;
    }
    return largest;
}

/* For an array that may not grow. An index that comes from that array's own length is a bug, which
 * no smaller size is allowed to hide. */
static void retreat(Solver *solver, Reach reach, int64_t length, bool is_own) {
    const Variable *content = largest_of(solver, reach.cause.direct, true);
    const Variable *size = is_own ? NULL : largest_of(solver, reach.cause.any, false);
    if (content) {
        int64_t range = solver->values[content->id];
        set(solver, content, MAX(range * length / reach.need, 1));
    } else if (size) {
        int64_t value = solver->values[size->id];
        int64_t unit = size->role == ROLE_SIZE ? size_unit(solver->subject) : 1;
        int64_t smaller = reach.need > 4 * length ? value * 3 / 4 : value - 1 - value / 64;
        set(solver, size, MAX(smaller / unit * unit, MIN(unit, value)));
    }
    solver->input->has_bad_index = true;
}

/* A kernel that splits its index by a block size takes whole blocks, or pairs of them. Returns
 * whether the length changed. */
static bool fit_blocks(Solver *solver, const Variable *length, Mask cause) {
    Subject *s = solver->subject;
    const Variable *block = largest_of(solver, cause & s->outline->uses.block_sizes, false);
    if (!block || block->kind != VARIABLE_SCALAR || !is_free_size(length) || cause & MARK_LOADED)
        return false;
    int64_t value = solver->values[length->id];
    set(solver, length, round_up(value, 2 * solver->values[block->id]));
    assume(s, arena_printf(s->arena, "%s is a multiple of 2 * %s", length->name, block->name));
    return solver->values[length->id] != value;
}

/* The sides of one matrix, image or array of rows. */
static Mask sides_with(const Variable *length) {
    const Slot *slot = length->slot, *parent = slot->parent;
    slot = parent && (parent->kind == SLOT_CONTAINER || parent->kind == SLOT_ROWS) ? parent : slot;
    Mask sides = slot->value ? slot->value->bit : 0;
    for (int i = 0; i < slot->parts.count; i++)
        sides |= slot->parts.items[i]->value ? slot->parts.items[i]->value->bit : 0;
    return sides | length->bit;
}

static void fit_length(Solver *solver, const Variable *length) {
    Reach reach = solver->probe->reaches[length->id];
    int64_t value = solver->values[length->id];
    bool is_own = reach.cause.any & sides_with(length);
    if (length->role == ROLE_DERIVED && !length->is_pinned) {
        int64_t bound =
            length->formula.is_binding ? formula_value(&length->formula, solver->input) : 0;
        solver->input->has_bad_index |= bound > 0 && bound < reach.need;
        set(solver, length,
            bound > 0 ? bound : MAX(reach.need, solver->input->at_least[length->id]));
    } else if (reach.need > value && is_free_size(length) && !is_own &&
               !largest_of(solver, reach.cause.direct, true)) {
        set(solver, length, allowed_size(solver->subject, length, reach.need));
    } else if (reach.need > value && !(is_own && fit_blocks(solver, length, reach.cause.any))) {
        retreat(solver, reach, value, is_own);
    }
}

/* As in out[i] = in[in.length - 1 - i] for each i of `out`: the caller passes equal lengths. */
static void equalise(Solver *solver, Mask cause) {
    Subject *s = solver->subject;
    const Variable *largest = largest_of(solver, cause, false);
    StringList names = {0};
    bool has_length = false;
    FOR_EACH_VARIABLE (variable, s) {
        if (variable->role == ROLE_SIZE && !variable->is_pinned && cause & variable->bit) {
            has_length |= variable->kind == VARIABLE_LENGTH;
            PUSH(s->arena, names, variable->name);
        }
    }
    if (!has_length || names.count < 2 || !largest || cause & MARK_LOADED || solver->has_equalised)
        return;
    FOR_EACH_VARIABLE (variable, s)
        if (variable->role == ROLE_SIZE && !variable->is_pinned && cause & variable->bit)
            set(solver, variable, solver->values[largest->id]);
    solver->has_equalised = true;
    assume(s, join(s->arena, &names, " = "));
}

static void fit_multiples(Solver *solver) {
    Subject *s = solver->subject;
    FOR_EACH_VARIABLE (variable, s) {
        int64_t unit = solver->probe->multiples[variable->id], value = solver->values[variable->id];
        if (unit < 2 || variable->is_pinned || value % unit == 0)
            continue;
        /* Several times over, so that the quotients are neither 1 nor all alike. */
        int64_t multiple = round_up(MAX(value, (2 + value % 3) * unit), unit);
        while (multiple % size_unit(s) != 0)
            multiple += unit;
        set(solver, variable, multiple);
        assume(s, arena_printf(s->arena, "%s is a multiple of the size that divides it",
                               variable->name));
    }
}

/* For `if (end > a.length) throw`, where nothing else depends on that length. */
static void satisfy_length_test(Solver *solver) {
    const Subject *s = solver->subject;
    const Inst *objection = solver->probe->objection;
    const Inst *branch = objection && objection->op == OP_FAULT ? ir_parent(objection) : NULL;
    if (!branch || branch->op != OP_IF ||
        (branch->args[0]->op != OP_LT && branch->args[0]->op != OP_LE))
        return;
    Mask tested = influence_of(s->outline, branch->args[0]).any & ~s->outline->uses.loop_ends;
    FOR_EACH_VARIABLE (length, s) {
        int64_t longer = 2 * solver->values[length->id] + size_unit(s);
        if (is_length(length) && is_free_size(length) && tested & length->bit &&
            longer <= s->options->max_array_size)
            set(solver, length, longer);
    }
}

static void adjust(Solver *solver) {
    const Subject *s = solver->subject;
    const Probe *probe = solver->probe;
    fit_multiples(solver);
    satisfy_length_test(solver);
    if (s->is_guarded)
        fit_grid(solver);
    if (solver->must_probe)
        return;
    solver->input->has_bad_index = probe->negative_cause;
    equalise(solver, probe->negative_cause);
    /* A container's slowest extent is known only once the others are. */
    FOR_EACH_VARIABLE (variable, s)
        if (is_length(variable))
            fit_length(solver, variable);
    FOR_EACH_VARIABLE (content, s) {
        if (content->role != ROLE_PERMUTATION || content->is_pinned ||
            solver->values[content->id] == slot_length(content->slot, solver->input))
            continue;
        set(solver, content, slot_length(content->slot, solver->input));
        solver->has_wider_rows = true;
    }
    /* A local array indexed by a global id would fit if there were only one group. */
    Mask threads = s->threads[0]->bit | s->threads[1]->bit | s->threads[2]->bit;
    if (probe->fixed_overrun.need > 0)
        retreat(solver, probe->fixed_overrun, probe->fixed_length,
                probe->fixed_overrun.cause.any & threads);
}

int64_t most_rows(const Subject *s, const Case *input) {
    int64_t most = 0;
    FOR_EACH_VARIABLE (variable, s)
        if (variable->slot && variable->slot->kind == SLOT_ROWS)
            most = MAX(most, slot_copies(variable->slot->parts.items[0], input));
    return most;
}

static bool is_too_large(const Subject *s, const Case *input) {
    FOR_EACH_VARIABLE (variable, s)
        if ((is_length(variable) && input->values[variable->id] > s->options->max_array_size) ||
            (variable->kind == VARIABLE_CONTENT &&
             slot_length(variable->slot, input) * slot_copies(variable->slot, input) >
                 s->options->max_array_size))
            return true;
    return most_rows(s, input) > MOST_ROWS;
}

Solution solve(Subject *s, Case *input, int64_t budget, Probe *probe) {
    Solver solver = {
        s, input, input->values, probe, budget, .must_probe = true, .has_wider_rows = true};
    *probe = (Probe){0};
    FOR_EACH_VARIABLE (variable, s)
        if (is_free_size(variable))
            input->values[variable->id] = allowed_size(s, variable, input->values[variable->id]);
    fit_coordinates(&solver);
    fit_grid(&solver);
    for (int round = 0; solver.must_probe; round++) {
        if (round == MAX_ROUNDS)
            return REJECTED;
        if (solver.has_wider_rows)
            fit_strides(&solver);
        probe_case(s, input, budget, probe);
        solver.has_wider_rows = solver.must_probe = false;
        input->work = probe->work;
        if (!probe->is_over_budget || probe->endless)
            adjust(&solver);
        if (probe->is_over_budget)
            return TOO_LONG;
    }
    return is_too_large(s, input) ? TOO_LARGE : probe->objection ? REJECTED : SOLVED;
}

Solution solve_within(Subject *s, Case *input, int64_t budget, Probe *probe) {
    for (Case wanted = *input;; *input = wanted) {
        Solution solution = solve(s, input, budget, probe);
        if (solution == SOLVED || solution == REJECTED || probe->endless ||
            !scale_case(s, &wanted, 1, 2))
            return solution;
    }
}
