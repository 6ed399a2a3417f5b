/* An int as a polynomial in the values that are not sums or products. It equals the int modulo
 * 2^32, so it equals it outright wherever the polynomial stays in an int's range. */
#pragma once

#include "compiler/ir/ir.h"

enum { MAX_TERMS = 10, MAX_DEGREE = 3 };

typedef struct Term {
    int64_t factor;
    Inst *atoms[MAX_DEGREE]; /* By falling id, then NULL. */
} Term;

typedef struct Polynomial {
    int64_t constant;
    int count;
    Term terms[MAX_TERMS];
} Polynomial;

/* Remembers the polynomials of one function. Numbers known at launch count as constants. */
typedef struct Polynomials {
    Arena *arena;
    const Polynomial **by_id;
    int depth;
} Polynomials;

Polynomials polynomials_for(const Function *function);
const Polynomial *polynomial_of(Polynomials *all, Inst *value);
Polynomial polynomial_atom(Inst *value);
/* sum += factor * addend. False, with `sum` spoilt, when that is too large to hold. */
MUST_USE bool polynomial_add(Polynomial *sum, const Polynomial *addend, int64_t factor);
/* The factor of the term that is `atom` alone, or 0. */
int64_t polynomial_factor(const Polynomial *p, const Inst *atom);
bool polynomial_same_terms(const Polynomial *a, const Polynomial *b);
/* How many of an int's lowest bits are sure to be 0. */
int low_zero_bits(Polynomials *all, Inst *value);
/* An int modulo a power of two, or -1 if that is not fixed. */
int64_t residue_of(Polynomials *all, Inst *value, int64_t modulus);

enum { STRIDE_UNKNOWN = INT32_MAX };

/* How far the value moves when `index` grows by 1. `varying` marks, by id, what depends on it. */
int64_t polynomial_stride(const Polynomial *p, const Inst *index, const bool *varying);
