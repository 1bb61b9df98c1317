/* Tidying a term as one fraction of two polynomials, which clears the nested quotients that solving a loop leaves.
 * Whatever is not a sum, product, quotient or square counts as one symbol. Only common monomials are cancelled. */
#include "compiler/states/presenter.h"

#include <string.h>

/* Past these sizes, the expanded form would not be the shorter one. */
enum { MOST_SYMBOLS = 24, MOST_MONOMIALS = 40, LARGEST_TIDIED = 250 };

typedef struct {
    double coefficient;
    int16_t exponents[MOST_SYMBOLS];
} Monomial;

typedef VECTOR(Monomial) Polynomial;

typedef struct {
    Polynomial above, below;
} Fraction;

typedef struct {
    Arena *arena;
    const Term *symbols[MOST_SYMBOLS];
    int32_t symbol_count;
    bool is_too_large;
} Tidier;

static void add_monomial(Tidier *tidier, Polynomial *sum, Monomial monomial) {
    FOR_EACH (i, sum->count) {
        Monomial *like = &sum->items[i];
        if (memcmp(like->exponents, monomial.exponents, sizeof monomial.exponents) != 0) continue;
        like->coefficient += monomial.coefficient;
        if (like->coefficient == 0) memmove(like, like + 1, (size_t)(--sum->count - i) * sizeof *like);
        return;
    }
    if (sum->count == MOST_MONOMIALS) tidier->is_too_large = true;
    if (!tidier->is_too_large && monomial.coefficient != 0) PUSH(tidier->arena, *sum, monomial);
}

static Polynomial plus_product(Tidier *tidier, Polynomial sum, Polynomial left, Polynomial right) {
    FOR_EACH (i, left.count) {
        FOR_EACH (j, right.count) {
            Monomial product = left.items[i];
            product.coefficient *= right.items[j].coefficient;
            FOR_EACH (k, MOST_SYMBOLS) product.exponents[k] += right.items[j].exponents[k];
            add_monomial(tidier, &sum, product);
        }
    }
    return sum;
}

static Polynomial times(Tidier *tidier, Polynomial left, Polynomial right) {
    return plus_product(tidier, (Polynomial){0}, left, right);
}

static Polynomial constant(Tidier *tidier, double number) {
    Polynomial result = {0};
    add_monomial(tidier, &result, (Monomial){.coefficient = number});
    return result;
}

/* A denominator of one monomial moves up as negative exponents, so that sums need no common one for it. */
static Fraction fraction(Tidier *tidier, Polynomial above, Polynomial below) {
    if (below.count == 0) tidier->is_too_large = true;
    if (below.count != 1) return (Fraction){above, below};
    Monomial inverse = {1, {0}};
    FOR_EACH (k, MOST_SYMBOLS) inverse.exponents[k] = (int16_t)-below.items[0].exponents[k];
    return (Fraction){times(tidier, above, (Polynomial){&inverse, 1, 1}), constant(tidier, below.items[0].coefficient)};
}

static Fraction add_fractions(Tidier *tidier, Fraction left, Fraction right) {
    Polynomial one = constant(tidier, 1);
    if (plus_product(tidier, times(tidier, left.below, one), right.below, constant(tidier, -1)).count == 0)
        return (Fraction){plus_product(tidier, times(tidier, left.above, one), right.above, one), left.below};
    return (Fraction){plus_product(tidier, times(tidier, left.above, right.below), right.above, left.below),
                      times(tidier, left.below, right.below)};
}

static Fraction symbol(Tidier *tidier, const Term *term) {
    int32_t index = 0;
    while (index < tidier->symbol_count && tidier->symbols[index] != term) index++;
    Fraction result = {constant(tidier, 1), constant(tidier, 1)};
    if (index == MOST_SYMBOLS) tidier->is_too_large = true;
    if (tidier->is_too_large) return result;
    if (index == tidier->symbol_count) tidier->symbols[tidier->symbol_count++] = term;
    FOR_EACH (i, result.above.count) result.above.items[i].exponents[index] = 1;
    return result;
}

static Fraction fraction_of(Tidier *tidier, const Term *term) {
    if (term->op == OP_NUMBER) return (Fraction){constant(tidier, term->number), constant(tidier, 1)};
    bool is_square = term->op == OP_POWER && term_is_number(term->arguments[1], 2);
    if (!is_square && (term->op < OP_SUM || term->op > OP_DIVIDE)) return symbol(tidier, term);
    Fraction left = fraction_of(tidier, term->arguments[0]);
    if (term->op == OP_NEGATE) return (Fraction){times(tidier, left.above, constant(tidier, -1)), left.below};
    if (term->op == OP_SUM) {
        for (int32_t i = 1; i < term->count; i++)
            left = add_fractions(tidier, left, fraction_of(tidier, term->arguments[i]));
        return left;
    }
    Fraction right = is_square ? left : fraction_of(tidier, term->arguments[1]);
    if (term->op == OP_DIVIDE) right = (Fraction){right.below, right.above};
    return fraction(tidier, times(tidier, left.above, right.above), times(tidier, left.below, right.below));
}

/* The polynomial over the monomial `common`, with the added terms first. */
static const Term *term_of(Symbolic *symbolic, const Tidier *tidier, Polynomial polynomial, const Monomial *common) {
    const Term *addends[MOST_MONOMIALS];
    int32_t count = 0;
    FOR_EACH (pass, 2) {
        FOR_EACH (i, polynomial.count) {
            double coefficient = polynomial.items[i].coefficient / common->coefficient;
            if ((coefficient < 0) != pass) continue;
            const Term *product = term_number(symbolic, 1);
            FOR_EACH (k, tidier->symbol_count) {
                const Term *exponent = term_number(symbolic, polynomial.items[i].exponents[k] - common->exponents[k]);
                product = term_binary(symbolic, OP_MULTIPLY, product,
                                      term_binary(symbolic, OP_POWER, tidier->symbols[k], exponent));
            }
            addends[count++] = term_binary(symbolic, OP_MULTIPLY, term_number(symbolic, coefficient), product);
        }
    }
    return term_make(symbolic, OP_SUM, 0, count, addends);
}

static const Term *cancelled(Symbolic *symbolic, const Tidier *tidier, Fraction whole) {
    Monomial common = whole.below.items[0];
    common.coefficient = common.coefficient < 0 ? -1 : 1;
    FOR_EACH (i, whole.above.count + whole.below.count) {
        const Monomial *monomial =
            i < whole.above.count ? &whole.above.items[i] : &whole.below.items[i - whole.above.count];
        FOR_EACH (k, MOST_SYMBOLS)
            if (monomial->exponents[k] < common.exponents[k]) common.exponents[k] = monomial->exponents[k];
    }
    return term_binary(symbolic, OP_DIVIDE, term_of(symbolic, tidier, whole.above, &common),
                       term_of(symbolic, tidier, whole.below, &common));
}

static bool has_nested_quotient(const Term *term, bool is_inside) {
    if (term->op < OP_SUM || term->op > OP_DIVIDE) return false;
    if (term->op == OP_DIVIDE && is_inside) return true;
    FOR_EACH (i, term->count)
        if (has_nested_quotient(term->arguments[i], is_inside || (term->op == OP_DIVIDE && i == 1))) return true;
    return false;
}

const Term *presenter_tidy(const Presenter *presenter, const Term *term) {
    int32_t size = tree_size(term, LARGEST_TIDIED);
    if (size == LARGEST_TIDIED || term->count == 0) return term;
    Tidier tidier = {.arena = arena_scratch(presenter->arena)};
    Fraction whole = fraction_of(&tidier, term);
    const Term *tidy =
        tidier.is_too_large || whole.below.count == 0 ? term : cancelled(presenter->symbolic, &tidier, whole);
    arena_release(tidier.arena);
    /* A quotient in a denominator is worth some length to be rid of: it fails where its own divisor is zero. */
    int32_t allowed = has_nested_quotient(term, false) ? size + size / 2 : size;
    return tree_size(tidy, allowed) < allowed ? tidy : term;
}
