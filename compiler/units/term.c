/* Making terms, and their products. */
#include "compiler/units/term.h"

#include <math.h>

enum {
    MAX_LITERALS = 12, /* in one product, since every subset of them is tried as a conversion */
    MAX_UNKNOWNS = 32  /* in one product; a longer one is left unchecked */
};

const Term FREE_TERM = {.kind = TERM_FREE, .value = NAN};
const Term PLAIN_TERM = {.kind = TERM_NUMBER, .value = NAN, .has_number = true};
const Term ONE_TERM = {.kind = TERM_QUANTITY, .value = NAN, .spelling = "1"};

/* The factors of geometry and of integration, which hide no unit. */
static bool is_plain(double value) {
    double size = fabs(value);
    if (size == floor(size)) return size <= 6 || size == 8;
    return size == 0.25 || size == 0.5 || size == 0.75 || size == 1.5 || fabs(size - M_PI) < 6e-4;
}

int32_t celsius_offset_sign(double value) {
    return fabs(value) >= 273 && fabs(value) <= 273.2 ? (value > 0 ? 1 : -1) : 0;
}

static Term *new_number(Arena *arena, double value) {
    Term *term = COPY_ARRAY(arena, &PLAIN_TERM, 1);
    term->value = value;
    term->tally.offset = celsius_offset_sign(value);
    term->literals = &term->value;
    term->literal_count = isnormal(value) && fabs(value) != 1;
    return term;
}

const Term *term_literal(Arena *arena, double value) {
    Term *term = new_number(arena, value);
    if (!is_plain(value)) term->suspect = value;
    return term;
}

const Term *term_constant(Arena *arena, double value, bool is_integer) {
    Term *term = new_number(arena, value);
    if (!is_integer && !is_plain(value)) term->kind = TERM_FREE;
    return term;
}

const Term *term_unknown(Arena *arena, int32_t slot, int32_t offset) {
    Term *term = NEW(arena, Term);
    Power power = {slot, 1};
    *term = (Term){.kind = TERM_QUANTITY,
                   .value = NAN,
                   .tally.offset = offset,
                   .unknown_count = 1,
                   .unknowns = COPY_ARRAY(arena, &power, 1)};
    return term;
}

Term *term_derived(Arena *arena, const Term *term) {
    Term *copy = COPY_ARRAY(arena, term, 1);
    copy->value = NAN;
    copy->tally = (Tally){0};
    copy->lone = LONE_OTHER;
    return copy;
}

const Term *term_negation(Arena *arena, const Term *term) {
    Term *negation = term_derived(arena, term);
    negation->value = -term->value;
    negation->tally = (Tally){-term->tally.celsius, -term->tally.absolute, -term->tally.offset};
    if (term->lone == LONE_TIME) negation->lone = LONE_TIME;
    return negation;
}

/* An unknown that cancels stays, with the exponent 0: the product still mentions it. */
static void multiply_unknowns(Arena *arena, Term *product, const Term *right, double exponent) {
    if (right->unknown_count == 0) return;
    Power *powers = NEW_ARRAY(arena, Power, product->unknown_count + right->unknown_count);
    FOR_EACH (i, product->unknown_count) powers[i] = product->unknowns[i];
    FOR_EACH (i, right->unknown_count) {
        int32_t at = 0;
        while (at < product->unknown_count && powers[at].place != right->unknowns[i].place) at++;
        if (at == product->unknown_count) powers[product->unknown_count++].place = right->unknowns[i].place;
        powers[at].exponent += right->unknowns[i].exponent * exponent;
    }
    product->unknowns = powers;
}

static void multiply_literals(Arena *arena, Term *product, const Term *right, double exponent) {
    if (right->literal_count == 0) return;
    double *literals = NEW_ARRAY(arena, double, product->literal_count + right->literal_count);
    FOR_EACH (i, product->literal_count) literals[i] = product->literals[i];
    FOR_EACH (i, right->literal_count) {
        double literal = pow(fabs(right->literals[i]), exponent);
        if (product->literal_count < MAX_LITERALS)
            literals[product->literal_count++] = literal;
        else
            literals[MAX_LITERALS - 1] *= literal;
    }
    product->literals = literals;
}

const Term *term_product(Arena *arena, UnitTable *units, const Term *left, const Term *right, double exponent) {
    if (left->value == 0 || (right->value == 0 && exponent > 0)) return term_literal(arena, 0);
    Term *product = term_derived(arena, left);
    product->kind = left->kind == TERM_FREE || right->kind == TERM_FREE ? TERM_FREE
                    : left->kind > right->kind                          ? left->kind
                                                                        : right->kind;
    product->value = left->value * pow(right->value, exponent);
    product->unit = unit_product(units, left->unit, right->unit, exponent);
    product->spelling = right->kind == TERM_NUMBER                   ? left->spelling
                        : left->kind == TERM_NUMBER && exponent == 1 ? right->spelling
                                                                     : NULL;
    if (!term_is_soft(left)) product->suspect = right->suspect;
    product->is_grounded |= right->is_grounded;
    product->has_number |= right->has_number;
    product->has_hertz |= right->has_hertz && exponent > 0;
    product->has_celsius |= right->has_celsius && exponent > 0;
    multiply_unknowns(arena, product, right, exponent);
    multiply_literals(arena, product, right, exponent);
    return product->unit == UNIT_NONE || product->unknown_count > MAX_UNKNOWNS ? &FREE_TERM : product;
}

Terms terms_of(const Type *type, const Term *const *items) {
    int32_t count = type_leaf_count(type), same = 1;
    if (count <= 0) return terms_uniform(type, &FREE_TERM);
    while (same < count && items[same] == items[0]) same++;
    return same == count ? terms_uniform(type, items[0]) : (Terms){.type = type, .items = items};
}
