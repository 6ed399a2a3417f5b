#include "compiler/analysis/polynomial.h"

#include "compiler/analysis/evaluate.h"
#include <stdlib.h>

enum { MAX_EXPRESSION_DEPTH = 48, MAX_ATOM_DEPTH = 3 };
#define MAX_FACTOR (INT64_C(1) << 40)

Polynomials polynomials_for(const Function *function) {
    return (Polynomials){.arena = function->arena,
                         .by_id =
                             NEW_ARRAY(function->arena, const Polynomial *, function->value_count)};
}

Polynomial polynomial_atom(Inst *value) {
    return (Polynomial){.count = 1, .terms = {{1, {value}}}};
}

static bool accumulate(int64_t *total, int64_t x, int64_t y) {
    int64_t product;
    if (__builtin_mul_overflow(x, y, &product) || product > MAX_FACTOR || product < -MAX_FACTOR)
        return false;
    *total += product;
    return llabs(*total) <= MAX_FACTOR;
}

static int find_term(const Polynomial *p, const Term *term) {
    int at = 0;
    while (at < p->count && memcmp(p->terms[at].atoms, term->atoms, sizeof term->atoms) != 0)
        at++;
    return at;
}

static bool add_term(Polynomial *sum, const Term *term, int64_t factor) {
    int at = find_term(sum, term);
    if (at == MAX_TERMS)
        return false;
    if (at == sum->count) {
        sum->terms[sum->count++] = *term;
        sum->terms[at].factor = 0;
    }
    if (!accumulate(&sum->terms[at].factor, term->factor, factor))
        return false;
    if (sum->terms[at].factor == 0)
        sum->terms[at] = sum->terms[--sum->count];
    return true;
}

bool polynomial_add(Polynomial *sum, const Polynomial *addend, int64_t factor) {
    for (int i = 0; i < addend->count; i++)
        if (!add_term(sum, &addend->terms[i], factor))
            return false;
    return accumulate(&sum->constant, addend->constant, factor);
}

static bool multiply_atoms(const Term *x, const Term *y, Term *product) {
    *product = (Term){.factor = x->factor};
    for (int i = 0, j = 0, k = 0;; k++) {
        Inst *left = i < MAX_DEGREE ? x->atoms[i] : NULL,
             *right = j < MAX_DEGREE ? y->atoms[j] : NULL;
        if ((!left && !right) || k == MAX_DEGREE)
            return !left && !right;
        bool takes_left = left && (!right || left->id >= right->id);
        product->atoms[k] = takes_left ? x->atoms[i++] : y->atoms[j++];
    }
}

static bool multiply(Polynomial *product, const Polynomial *x, const Polynomial *y) {
    if (!polynomial_add(product, x, y->constant))
        return false;
    for (int j = 0; j < y->count; j++) {
        if (!add_term(product, &y->terms[j], x->constant))
            return false;
        Term term;
        for (int i = 0; i < x->count; i++)
            if (!multiply_atoms(&x->terms[i], &y->terms[j], &term) ||
                !add_term(product, &term, y->terms[j].factor))
                return false;
    }
    return true;
}

static bool expand(Polynomials *all, Inst *value, Polynomial *p) {
    Op op = value->op;
    if (op == OP_NEG || (op == OP_SHL && value->args[1]->op == OP_CONST))
        return polynomial_add(p, polynomial_of(all, value->args[0]),
                              op == OP_NEG ? -1 : INT64_C(1) << (value->args[1]->imm & 31));
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL) {
        const Polynomial *x = polynomial_of(all, value->args[0]);
        const Polynomial *y = polynomial_of(all, value->args[1]);
        return op == OP_MUL
                   ? multiply(p, x, y)
                   : polynomial_add(p, x, 1) && polynomial_add(p, y, op == OP_ADD ? 1 : -1);
    }
    Bits known;
    if (ir_is_check(value) || evaluate_at_launch(value, false, &known) != KNOWN)
        return false;
    p->constant = (int64_t)known;
    return true;
}

const Polynomial *polynomial_of(Polynomials *all, Inst *value) {
    value = ir_resolve(value);
    if (all->by_id[value->id])
        return all->by_id[value->id];
    Polynomial *p = NEW(all->arena, Polynomial);
    if (++all->depth > MAX_EXPRESSION_DEPTH || !expand(all, value, p))
        *p = polynomial_atom(value);
    all->depth--;
    return all->by_id[value->id] = p;
}

int64_t polynomial_factor(const Polynomial *p, const Inst *atom) {
    int at = find_term(p, &(Term){.atoms = {(Inst *)atom}});
    return at < p->count ? p->terms[at].factor : 0;
}

bool polynomial_same_terms(const Polynomial *a, const Polynomial *b) {
    for (int i = 0; a->count == b->count && i < a->count; i++) {
        int at = find_term(b, &a->terms[i]);
        if (at == b->count || b->terms[at].factor != a->terms[i].factor)
            return false;
    }
    return a->count == b->count;
}

static int zeros_of_number(int64_t number) {
    return __builtin_ctzll((uint64_t)number | UINT64_C(1) << 32);
}

static int zeros_of_value(Polynomials *all, Inst *value, int depth);

static int zeros_of_atom(Polynomials *all, Inst *atom, int depth) {
    Op op = atom->op;
    if (op == OP_ARG && atom->imm == 0 && atom->target->op == OP_FOR) {
        int from = zeros_of_value(all, atom->target->args[FOR_FROM], depth);
        int step = zeros_of_value(all, atom->target->args[FOR_STEP], depth);
        return MIN(from, step);
    }
    if (op == OP_CHECK_INDEX) /* Its stand-in is 0. */
        return zeros_of_value(all, atom->args[0], depth);
    if (op != OP_AND && op != OP_OR && op != OP_XOR && op != OP_REM && op != OP_SELECT)
        return 0;
    int x = zeros_of_value(all, atom->args[atom->arg_count - 2], depth);
    int y = zeros_of_value(all, atom->args[atom->arg_count - 1], depth);
    return op == OP_AND ? MAX(x, y) : MIN(x, y);
}

static int zeros_of_terms(Polynomials *all, const Polynomial *p, int depth) {
    int fewest = 32;
    for (const Term *term = p->terms; fewest > 0 && term < p->terms + p->count; term++) {
        int zeros = zeros_of_number(term->factor);
        for (int k = 0; depth > 0 && zeros < fewest && k < MAX_DEGREE && term->atoms[k]; k++)
            zeros += zeros_of_atom(all, term->atoms[k], depth - 1);
        fewest = MIN(fewest, zeros);
    }
    return fewest;
}

static int zeros_of_value(Polynomials *all, Inst *value, int depth) {
    const Polynomial *p = polynomial_of(all, value);
    int zeros = zeros_of_terms(all, p, depth);
    return MIN(zeros, zeros_of_number(p->constant));
}

int low_zero_bits(Polynomials *all, Inst *value) {
    return zeros_of_value(all, value, MAX_ATOM_DEPTH);
}

int64_t residue_of(Polynomials *all, Inst *value, int64_t modulus) {
    const Polynomial *p = polynomial_of(all, value);
    return zeros_of_terms(all, p, MAX_ATOM_DEPTH) >= zeros_of_number(modulus)
               ? p->constant & (modulus - 1)
               : -1;
}

int64_t polynomial_stride(const Polynomial *p, const Inst *index, const bool *varying) {
    for (const Term *term = p->terms; term < p->terms + p->count; term++)
        for (int k = 0; k < MAX_DEGREE && term->atoms[k]; k++)
            if (varying[term->atoms[k]->id] && (term->atoms[0] != index || term->atoms[1]))
                return STRIDE_UNKNOWN;
    return polynomial_factor(p, index);
}
