#include "compiler/analysis/evaluate.h"
#include "compiler/analysis/intervals.h"

#include <stdlib.h>

enum { MAX_FACTS_TRIED = 24, MAX_PROOF_DEPTH = 3, MAX_CONDITION_DEPTH = 8 };

typedef struct Slot {
    Range range;
    bool is_set;
} Slot;

/* left < right, or left <= right. Its polynomial, which is at least 0, is made when first needed.
 */
typedef struct Fact {
    Inst *left, *right;
    bool is_strict, left_is_exact, right_is_exact;
    const Polynomial *surplus;
} Fact;

typedef struct Undo {
    int id;
    Range range;
} Undo;

struct Prover {
    Arena *arena;
    Slot *slots;
    Polynomials polynomials;
    LIST(Fact) facts;
    LIST(Undo) trail;
    const Inst *kernel;
    void (*visit)(Prover *, Inst *, void *);
    void *context;
};

static bool has_range(const Inst *value) {
    return (type_is_integer(value->type) || value->type == TYPE_BOOL) && value->lanes == 1;
}

static void define(Prover *p, const Inst *value, Range range) {
    p->slots[value->id] = (Slot){range, true};
}

Range range_of(Prover *p, Inst *value) {
    value = ir_resolve(value);
    if (value->op == OP_CONST)
        return (Range){(int64_t)value->imm, (int64_t)value->imm};
    if (!p->slots[value->id].is_set) {
        Bits known;
        Range range = range_of_type(value->type);
        if (value->op == OP_PARAM && has_range(value) && param_value(value, false, &known))
            range = (Range){(int64_t)known, (int64_t)known};
        else if (value->op == OP_PARAM && value->known && value->known->is_length)
            range.low = 0;
        define(p, value, range);
    }
    return p->slots[value->id].range;
}

static bool polynomial_range(Prover *p, const Polynomial *polynomial, Range *total) {
    *total = (Range){polynomial->constant, polynomial->constant};
    for (const Term *term = polynomial->terms; term < polynomial->terms + polynomial->count;
         term++) {
        Range product = {term->factor, term->factor};
        for (int k = 0; k < MAX_DEGREE && term->atoms[k]; k++)
            if (!range_exactly(OP_MUL, product, range_of(p, term->atoms[k]), &product))
                return false;
        if (!range_exactly(OP_ADD, *total, product, total))
            return false;
    }
    return true;
}

static bool is_exact(Prover *p, Inst *value) {
    Range range;
    return polynomial_range(p, polynomial_of(&p->polynomials, value), &range) &&
           range_within(range, range_of_type(TYPE_I32));
}

static bool add_value(Prover *p, Polynomial *sum, Inst *value, bool expands, int sign) {
    Polynomial atom = polynomial_atom(value);
    return polynomial_add(sum, expands ? polynomial_of(&p->polynomials, value) : &atom, sign);
}

static const Polynomial *surplus_of(Prover *p, Fact *fact) {
    if (!fact->surplus) {
        Polynomial *surplus = NEW(p->arena, Polynomial);
        surplus->constant = -fact->is_strict;
        if (!add_value(p, surplus, fact->right, fact->right_is_exact, 1) ||
            !add_value(p, surplus, fact->left, fact->left_is_exact, -1))
            *surplus = (Polynomial){0};
        fact->surplus = surplus;
    }
    return fact->surplus;
}

/* Cancels the goal's newest value against a fact that bounds it from the right side. */
static bool proves_non_negative(Prover *p, const Polynomial *goal, int depth) {
    Range range;
    if (polynomial_range(p, goal, &range) && range.low >= 0)
        return true;
    const Term *newest = NULL;
    for (const Term *term = goal->terms; term < goal->terms + goal->count; term++)
        if (!term->atoms[1] && (!newest || term->atoms[0]->id > newest->atoms[0]->id))
            newest = term;
    int oldest = MAX(p->facts.count - MAX_FACTS_TRIED, 0);
    for (int i = p->facts.count - 1; depth > 0 && newest && i >= oldest; i--) {
        const Polynomial *surplus = surplus_of(p, &p->facts.items[i]);
        int64_t factor = polynomial_factor(surplus, newest->atoms[0]);
        if (factor == 0 || (factor < 0) != (newest->factor < 0))
            continue;
        Polynomial rest = {0};
        if (polynomial_add(&rest, goal, llabs(factor)) &&
            polynomial_add(&rest, surplus, -llabs(newest->factor)) &&
            proves_non_negative(p, &rest, depth - 1))
            return true;
    }
    return false;
}

bool proves_in_bounds(Prover *p, Inst *index, Inst *length) {
    index = ir_resolve(index);
    Range range = range_of(p, index);
    if (range.low >= 0 && range.high < range_of(p, length).low)
        return true;
    for (int expands = 1; expands >= 0; expands--) {
        Polynomial above = {0}, below = {.constant = -1};
        if (add_value(p, &above, index, expands, 1) && add_value(p, &below, index, expands, -1) &&
            add_value(p, &below, length, is_exact(p, length), 1) &&
            proves_non_negative(p, &above, MAX_PROOF_DEPTH) &&
            proves_non_negative(p, &below, MAX_PROOF_DEPTH))
            return true;
    }
    return false;
}

bool proves_no_overflow(Prover *p, const Inst *inst) {
    if (inst->op == OP_FOR) {
        Range to = range_of(p, inst->args[FOR_TO]), step = range_of(p, inst->args[FOR_STEP]);
        return inst->is_descending ? step.high < 0 && to.low + 1 + step.low >= INT32_MIN
                                   : step.low > 0 && to.high - 1 + step.high <= INT32_MAX;
    }
    Range range;
    return range_exactly(inst->op, range_of(p, inst->args[0]),
                         range_of(p, inst->args[inst->arg_count - 1]), &range) &&
           range_within(range, range_of_type(inst->type));
}

/* An int whose lowest bits are 0 may not reach the top of its range. */
static Range on_multiples(Prover *p, Inst *value, Range range) {
    if (value->type == TYPE_I32 && range.low >= 0)
        range.high &= -(INT64_C(1) << low_zero_bits(&p->polynomials, value));
    return range;
}

static void narrow(Prover *p, Inst *value, Range bounds) {
    Range old = range_of(p, value);
    Range range = {MAX(old.low, bounds.low), MIN(old.high, bounds.high)};
    if (range.high < old.high)
        range = on_multiples(p, value, range);
    if (value->op == OP_CONST || range.low > range.high || range_within(old, range))
        return;
    PUSH(p->arena, p->trail, (Undo){value->id, old});
    define(p, value, range);
    if (value->op == OP_ADD && value->type == TYPE_I32 && value->args[1]->op == OP_CONST &&
        proves_no_overflow(p, value)) {
        int64_t offset = (int64_t)value->args[1]->imm;
        narrow(p, ir_resolve(value->args[0]), (Range){range.low - offset, range.high - offset});
    }
}

static void assume_order(Prover *p, Inst *left, Inst *right, bool is_strict) {
    left = ir_resolve(left);
    right = ir_resolve(right);
    Range x = range_of(p, left), y = range_of(p, right);
    if (y.high > INT64_MIN && x.low < INT64_MAX) {
        narrow(p, left, (Range){INT64_MIN, y.high - is_strict});
        narrow(p, right, (Range){x.low + is_strict, INT64_MAX});
    }
    if (left->type == TYPE_I32)
        PUSH(p->arena, p->facts,
             (Fact){left, right, is_strict, is_exact(p, left), is_exact(p, right), NULL});
}

static void assume_different(Prover *p, Inst *x, Inst *y) {
    Range a = range_of(p, x), b = range_of(p, y);
    if (a.low >= b.high)
        assume_order(p, y, x, true);
    else if (a.high <= b.low)
        assume_order(p, x, y, true);
}

static void assume(Prover *p, Inst *condition, bool holds, int depth) {
    condition = ir_resolve(condition);
    narrow(p, condition, (Range){holds, holds});
    if (!op_is(condition->op, OP_PURE) || depth == MAX_CONDITION_DEPTH)
        return;
    Op op = condition->op;
    Inst *x = ir_resolve(condition->args[0]);
    Inst *y = ir_resolve(condition->args[condition->arg_count - 1]);
    if (op == OP_NOT) {
        assume(p, x, !holds, depth + 1);
    } else if (op == (holds ? OP_AND : OP_OR)) {
        assume(p, x, holds, depth + 1);
        assume(p, y, holds, depth + 1);
    } else if (!type_is_integer(x->type)) {
        return;
    } else if (op == OP_LT || op == OP_LE) {
        assume_order(p, holds ? x : y, holds ? y : x, (op == OP_LT) == holds);
    } else if (op == OP_BELOW && holds && range_of(p, y).low >= 0) {
        narrow(p, x, (Range){0, INT64_MAX});
        assume_order(p, x, y, true);
    } else if (op == (holds ? OP_EQ : OP_NE)) {
        assume_order(p, x, y, false);
        assume_order(p, y, x, false);
    } else if (op == OP_EQ || op == OP_NE) {
        assume_different(p, x, y);
    }
}

static Range thread_range(Prover *p, const Inst *inst) {
    if (inst->op == OP_LANE)
        return (Range){0, SUBGROUP_SIZE - 1};
    if (p->kernel && inst->op == OP_LOCAL_ID)
        return (Range){0, p->kernel->construct->group_size[inst->imm] - 1};
    if (p->kernel && inst->op == OP_GROUP_ID)
        return (Range){0, MAX(range_of(p, p->kernel->args[inst->imm]).high, 1) - 1};
    return (Range){inst->op == OP_GROUP_SIZE || inst->op == OP_GLOBAL_SIZE, INT32_MAX};
}

static bool divides_by(const Inst *quotient, const Inst *divisor) {
    if (quotient->op != OP_DIV && quotient->op != OP_SHR)
        return false;
    const Inst *own = ir_resolve(quotient->args[1]);
    if (quotient->op == OP_SHR)
        return own->op == OP_CONST && own->imm < 31 && ir_is_const(divisor, 1 << own->imm);
    return own == divisor || (own->op == OP_CONST && ir_is_const(divisor, (int64_t)own->imm));
}

/* In x - x / y * y, which is x % y unless it shifts a negative x: that y. Else NULL. */
static Inst *hidden_divisor(const Inst *inst) {
    const Inst *product = inst->op == OP_SUB ? ir_resolve(inst->args[1]) : NULL;
    for (int side = 0; product && product->op == OP_MUL && side < 2; side++) {
        const Inst *quotient = ir_resolve(product->args[side]);
        Inst *factor = ir_resolve(product->args[!side]);
        if (divides_by(quotient, factor) &&
            ir_resolve(quotient->args[0]) == ir_resolve(inst->args[0]))
            return factor;
    }
    return NULL;
}

/* A thread that has failed a check may go on to a barrier with a stand-in, so a check bounds its
 * own value and says nothing of its operand. */
static Range compute_range(Prover *p, const Inst *inst) {
    if (op_is(inst->op, OP_THREAD))
        return thread_range(p, inst);
    if (inst->op == OP_LOAD)
        return range_of_type(inst->array->element);
    if (inst->op == OP_CHECK_INDEX)
        return (Range){0, MAX(range_of(p, inst->args[1]).high, 1) - 1};
    if (inst->op == OP_CHECK_DIVISOR) {
        Range divisor = range_of(p, inst->args[0]);
        return (Range){divisor.low >= 0 ? 1 : divisor.low, MAX(divisor.high, 1)};
    }
    if (inst->op == OP_TO_HALF)
        return range_of_type(TYPE_I16);
    Inst *divisor = hidden_divisor(inst);
    if (divisor && range_of(p, inst->args[0]).low >= 0)
        return range_of_op(OP_REM, inst->type,
                           (Range[]){range_of(p, inst->args[0]), range_of(p, divisor)});
    Range args[3] = {0};
    for (int i = 0; i < inst->arg_count; i++) {
        if (!op_is(inst->op, OP_PURE) || !has_range(inst->args[i]))
            return range_of_type(inst->type);
        args[i] = range_of(p, inst->args[i]);
    }
    return op_is(inst->op, OP_PURE) ? range_of_op(inst->op, inst->type, args)
                                    : range_of_type(inst->type);
}

static void assume_in_for(Prover *p, const Inst *loop) {
    Inst *index = ir_param(loop, 0), *from = loop->args[FOR_FROM], *to = loop->args[FOR_TO];
    bool down = loop->is_descending;
    assume_order(p, down ? to : index, down ? index : to, true);
    if (!proves_no_overflow(p, loop))
        return;
    assume_order(p, down ? index : from, down ? from : index, false);
    narrow(p, index, on_multiples(p, index, range_of(p, index)));
    Range first = range_of(p, from), step = range_of(p, loop->args[FOR_STEP]);
    int64_t high = range_of(p, index).high;
    if (!down && first.low == first.high && step.low == step.high && step.low > 0 &&
        high >= first.low)
        narrow(p, index, (Range){first.low, high - (high - first.low) % step.low});
}

/* The largest value that the test at the top of a LOOP lets `param` start a round with. */
static int64_t guarded_limit(Prover *p, const Inst *loop, const Inst *param) {
    const Inst *guard = ir_region(loop, 0)->first;
    while (op_is(guard->op, OP_PURE))
        guard = guard->next;
    const Inst *test = ir_guard_exit(guard) < 0 ? NULL : guard->args[0];
    if (!test || (test->op != OP_LT && test->op != OP_LE))
        return INT32_MAX;
    int side = ir_guard_exit(guard) == 0;
    FOR_EACH_NESTED (inst, ir_region(guard, !side))
        if (inst->op == OP_JUMP && inst->target == loop)
            return INT32_MAX;
    return test->args[side] == param && !ir_is_inside(test->args[!side], loop)
               ? range_of(p, test->args[!side]).high
               : INT32_MAX;
}

/* The strides of tree reductions: halved until 0, or doubled up to a limit. */
static void assume_in_loop(Prover *p, const Inst *loop) {
    for (int i = 0; loop->construct->jumps.count == 1 && i < loop->arg_count; i++) {
        Inst *param = ir_param(loop, i);
        const Inst *next = ir_resolve(loop->construct->jumps.items[0]->args[i]);
        if (param->type != TYPE_I32 || !op_is(next->op, OP_PURE) || next->arg_count != 2 ||
            next->args[0] != param || next->args[1]->op != OP_CONST)
            continue;
        Range first = range_of(p, loop->args[i]), amount = range_of(p, next->args[1]);
        if (first.low < 0 || amount.low <= 0)
            continue;
        if (next->op == OP_DIV || next->op == OP_SHR || next->op == OP_USHR)
            define(p, param, (Range){0, first.high});
        if (next->op != OP_ADD && next->op != OP_MUL && next->op != OP_SHL)
            continue;
        Range running = {first.low, MAX(guarded_limit(p, loop, param), first.low)};
        Range grown = range_of_op(next->op, TYPE_I32, (Range[]){running, amount});
        if (grown.low >= first.low)
            define(p, param, range_union(first, grown));
    }
}

static void note_jump(Prover *p, const Inst *jump) {
    for (int i = 0; !ir_is_loop(jump->target) && i < jump->arg_count; i++) {
        const Inst *result = ir_jump_destination(jump->target, i);
        Slot *slot = &p->slots[result->id];
        Range range = range_of(p, jump->args[i]);
        *slot = (Slot){slot->is_set ? range_union(slot->range, range) : range, true};
    }
}

static void walk_block(Prover *p, const Inst *owner, const Block *block);

static void walk_construct(Prover *p, Inst *inst) {
    const Inst *outer_kernel = p->kernel;
    p->kernel = inst->op == OP_KERNEL ? inst : outer_kernel;
    for (int r = 0; r < ir_region_count(inst); r++)
        walk_block(p, inst, ir_region(inst, r));
    p->kernel = outer_kernel;
    if (ir_guard_exit(inst) >= 0)
        assume(p, inst->args[0], ir_guard_exit(inst) == 1, 0);
}

static void walk_block(Prover *p, const Inst *owner, const Block *block) {
    int fact_count = p->facts.count, trail_count = p->trail.count;
    if (owner && owner->op == OP_IF)
        assume(p, owner->args[0], block == ir_region(owner, 0), 0);
    else if (owner && owner->op == OP_FOR)
        assume_in_for(p, owner);
    else if (owner && owner->op == OP_LOOP)
        assume_in_loop(p, owner);
    FOR_EACH_INST (inst, block) {
        if (has_range(inst))
            define(p, inst, compute_range(p, inst));
        if (has_range(inst) && (inst->op == OP_AND || inst->op == OP_REM))
            define(p, inst, on_multiples(p, inst, range_of(p, inst)));
        p->visit(p, inst, p->context);
        if (inst->construct)
            walk_construct(p, inst);
        else if (inst->op == OP_JUMP)
            note_jump(p, inst);
    }
    p->facts.count = fact_count;
    while (p->trail.count > trail_count) {
        Undo undo = p->trail.items[--p->trail.count];
        p->slots[undo.id].range = undo.range;
    }
}

void walk_with_ranges(const Function *function, void (*visit)(Prover *, Inst *, void *context),
                      void *context) {
    Prover p = {.arena = function->arena,
                .slots = NEW_ARRAY(function->arena, Slot, function->value_count),
                .polynomials = polynomials_for(function),
                .visit = visit,
                .context = context};
    walk_block(&p, NULL, function->body);
}
