/* What the checker knows about the unit of one scalar expression. Terms never change once they are made. */
#ifndef SIMCC_UNITS_TERM_H
#define SIMCC_UNITS_TERM_H

#include "compiler/flat/flat.h"
#include "compiler/units/algebra.h"

typedef enum {
    TERM_NUMBER,  /* fits any unit as a whole, and is dimensionless as a factor */
    TERM_TIME,    /* made of `time` and numbers: fits any unit as a whole, and has `unit` as a factor */
    TERM_FREE,    /* fits any unit, also as a factor: an unknown that occurs nowhere else */
    TERM_QUANTITY /* `unit` times powers of the units of variables that declare none */
} TermKind;

typedef struct {
    int32_t place; /* a slot of the row, or in the solver a variable */
    double exponent;
} Power;

/* The signs of the terms of a sum that are in degC, that are absolute temperatures in K, and that are 273.15. */
typedef struct {
    int32_t celsius, absolute, offset;
} Tally;

/* What a lone variable is, where that matters beyond its unit. */
typedef enum { LONE_OTHER, LONE_TIME, LONE_CELSIUS, LONE_KELVIN, LONE_HERTZ, LONE_ANGULAR_SPEED } Lone;

typedef struct {
    TermKind kind;
    UnitId unit;
    int32_t unknown_count, literal_count;
    const Power *unknowns;
    const double *literals; /* the literal factors, which may convert between scales */
    double value;           /* NAN unless it is a known constant */
    double suspect;         /* the literal that may hide a unit and makes the term soft; else 0 */
    const char *spelling;   /* of a lone variable's unit */
    Tally tally;
    Lone lone;
    bool is_grounded;                        /* mentions a declared unit */
    bool has_number, has_hertz, has_celsius; /* among its factors */
} Term;

extern const Term FREE_TERM, PLAIN_TERM, ONE_TERM;

static inline bool term_is_soft(const Term *term) {
    return term->suspect != 0;
}

/* A literal. */
const Term *term_literal(Arena *arena, double value);
/* A named constant without a unit, whose value may be NAN. */
const Term *term_constant(Arena *arena, double value, bool is_integer);
/* `offset` is the celsius_offset_sign of its binding. */
const Term *term_unknown(Arena *arena, int32_t slot, int32_t offset);
const Term *term_negation(Arena *arena, const Term *term);
/* left * right^exponent. */
const Term *term_product(Arena *arena, UnitTable *units, const Term *left, const Term *right, double exponent);
/* A copy that keeps the unit, and forgets the value and what only a lone variable or a sum has. */
Term *term_derived(Arena *arena, const Term *term);
/* 1 or -1 for 273.15 and its roundings, else 0. */
int32_t celsius_offset_sign(double value);

/* One term per leaf of a value. */
typedef struct {
    const Type *type;
    const Term *const *items; /* NULL if `each` stands for all leaves, whose number need then not be known */
    const Term *each;
} Terms;

static inline const Term *terms_at(Terms terms, int32_t leaf) {
    return terms.items ? terms.items[leaf] : terms.each;
}

static inline Terms terms_uniform(const Type *type, const Term *each) {
    return (Terms){.type = type, .each = each};
}

/* `items` has one term per leaf of `type`. */
Terms terms_of(const Type *type, const Term *const *items);

#endif
