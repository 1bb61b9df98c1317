/* Properties of terms, on random expressions whose values are also computed without any term. */
#include "compiler/symbolic/symbolic.h"
#include "tests/unit/test.h"

#include <math.h>

enum { SLOT_COUNT = 4, ROUNDS = 3000 };

typedef struct {
    Symbolic *symbolic;
    Random random;
    double values[SLOT_COUNT];
    double margin; /* the least distance from a switch, a pole or the edge of a domain */
} Generator;

typedef struct {
    const Term *term;
    double value;
} Sample;

static Symbolic *new_symbolic(Sandbox *sandbox) {
    return symbolic_create(compilation_in(sandbox), NULL);
}

static void keep_margin(Generator *generator, double distance) {
    if (!(distance >= generator->margin)) generator->margin = isnan(distance) ? 0 : distance;
}

static Sample random_function(Generator *generator, Sample x) {
    static const struct {
        Elementary which;
        double (*apply)(double);
    } functions[] = {{ELEMENTARY_ABS, fabs},  {ELEMENTARY_SQRT, sqrt},  {ELEMENTARY_SIN, sin},
                     {ELEMENTARY_COS, cos},   {ELEMENTARY_TAN, tan},    {ELEMENTARY_ASIN, asin},
                     {ELEMENTARY_ACOS, acos}, {ELEMENTARY_ATAN, atan},  {ELEMENTARY_SINH, sinh},
                     {ELEMENTARY_COSH, cosh}, {ELEMENTARY_TANH, tanh},  {ELEMENTARY_EXP, exp},
                     {ELEMENTARY_LOG, log},   {ELEMENTARY_LOG10, log10}};
    int32_t choice = random_below(&generator->random, COUNT_OF(functions));
    keep_margin(generator, fmin(fabs(x.value), fabs(fabs(x.value) - 1)));
    return (Sample){term_elementary(generator->symbolic, functions[choice].which, x.term),
                    functions[choice].apply(x.value)};
}

static Sample random_sample(Generator *generator, int32_t depth);

static Sample random_operation(Generator *generator, int32_t depth) {
    Symbolic *symbolic = generator->symbolic;
    Sample x = random_sample(generator, depth - 1), y = random_sample(generator, depth - 1);
    const Term *pair[] = {x.term, y.term};
    switch (random_below(&generator->random, 11)) {
    case 0:
    case 1: return (Sample){term_make(symbolic, OP_SUM, 0, 2, pair), x.value + y.value};
    case 2: return (Sample){term_subtract(symbolic, x.term, y.term), x.value - y.value};
    case 3:
    case 4: return (Sample){term_make(symbolic, OP_MULTIPLY, 0, 2, pair), x.value * y.value};
    case 5:
        keep_margin(generator, fabs(y.value));
        return (Sample){term_make(symbolic, OP_DIVIDE, 0, 2, pair), x.value / y.value};
    case 6: return (Sample){term_unary(symbolic, OP_NEGATE, x.term), -x.value};
    case 7:
        keep_margin(generator, y.term->op == OP_NUMBER ? fabs(x.value) : x.value);
        return (Sample){term_make(symbolic, OP_POWER, 0, 2, pair), pow(x.value, y.value)};
    case 8:
        keep_margin(generator, fabs(x.value - y.value));
        return (Sample){term_make(symbolic, OP_ELEMENTARY, ELEMENTARY_MAX, 2, pair), fmax(x.value, y.value)};
    case 9: {
        Sample z = random_sample(generator, depth - 1);
        keep_margin(generator, fabs(z.value - x.value));
        const Term *condition = term_unary(symbolic, OP_NOT, term_binary(symbolic, OP_LESS, z.term, x.term));
        return (Sample){term_if(symbolic, condition, y.term, z.term), z.value < x.value ? z.value : y.value};
    }
    default: return random_function(generator, x);
    }
}

static Sample random_sample(Generator *generator, int32_t depth) {
    static const double numbers[] = {0, 1, -1, 2, 3, -2, 0.5};
    int32_t choice = random_below(&generator->random, depth > 0 ? 16 : 3);
    if (choice == 0) {
        double number = numbers[random_below(&generator->random, COUNT_OF(numbers))];
        return (Sample){term_number(generator->symbolic, number), number};
    }
    if (choice < 3) {
        int32_t slot = random_below(&generator->random, SLOT_COUNT);
        return (Sample){term_slot(generator->symbolic, slot), generator->values[slot]};
    }
    Sample sample = random_operation(generator, depth);
    keep_margin(generator, 20 - fabs(sample.value));
    return sample;
}

/* One that is smooth and moderate near the generator's values. */
static Sample tame_sample(Generator *generator, int32_t depth) {
    for (;;) {
        FOR_EACH (i, SLOT_COUNT) generator->values[i] = random_between(&generator->random, -2, 2);
        generator->margin = 1;
        Sample sample = random_sample(generator, depth);
        if (generator->margin > 0.05) return sample;
    }
}

static void values_for(const Generator *generator, Derived derived, double *values) {
    FOR_EACH (i, derived.shape->slot_count) values[i] = generator->values[derived.sources[i]];
}

TEST(simplifying_and_renumbering_keep_values) {
    Generator generator = {new_symbolic(sandbox), {1}, {0}, 0};
    FOR_EACH (round, ROUNDS) {
        Sample sample = tame_sample(&generator, 4);
        Derived derived = shape_of(generator.symbolic, sample.term);
        double values[SLOT_COUNT];
        values_for(&generator, derived, values);
        CHECK_NEAR(term_evaluate(generator.symbolic, sample.term, generator.values), sample.value, 1e-9);
        CHECK_NEAR(term_evaluate(generator.symbolic, derived.shape->term, values), sample.value, 1e-9);
    }
}

TEST(derivatives_match_finite_differences) {
    Generator generator = {new_symbolic(sandbox), {2}, {0}, 0};
    Symbolic *symbolic = generator.symbolic;
    FOR_EACH (round, ROUNDS) {
        Derived derived = shape_of(symbolic, tame_sample(&generator, 4).term);
        const Term *term = derived.shape->term;
        double values[SLOT_COUNT], h = 1e-6;
        FOR_EACH (slot, derived.shape->slot_count) {
            values_for(&generator, derived, values);
            const Term *seeds[SLOT_COUNT] = {0};
            seeds[slot] = term_number(symbolic, 1);
            double partial = term_evaluate(symbolic, shape_partials(symbolic, derived.shape)[slot], values);
            double seeded =
                term_evaluate(symbolic, term_derivative(symbolic, term, seeds, DERIVATIVE_IN_TIME, NULL), values);
            values[slot] += h;
            double above = term_evaluate(symbolic, term, values);
            values[slot] -= 2 * h;
            double slope = (above - term_evaluate(symbolic, term, values)) / (2 * h);
            CHECK_NEAR(partial, slope, 1e-5 * (1 + fabs(slope)));
            CHECK_NEAR(seeded, slope, 1e-5 * (1 + fabs(slope)));
        }
    }
}

TEST(solutions_satisfy_their_equations) {
    Generator generator = {new_symbolic(sandbox), {3}, {0}, 0};
    Symbolic *symbolic = generator.symbolic;
    int32_t solved = 0;
    FOR_EACH (round, ROUNDS) {
        Sample sample = tame_sample(&generator, 3);
        Derived derived =
            shape_of(symbolic, term_binary(symbolic, OP_EQUATION, sample.term, term_number(symbolic, sample.value)));
        double values[SLOT_COUNT];
        values_for(&generator, derived, values);
        FOR_EACH (slot, derived.shape->slot_count) {
            if (!(fabs(term_evaluate(symbolic, shape_partials(symbolic, derived.shape)[slot], values)) > 1e-3))
                continue;
            Solution solution = shape_solve(symbolic, derived.shape, slot);
            CU_ASSERT(solution.value || shape_slot_uses(symbolic, derived.shape)[slot] != SLOT_LINEAR);
            if (!solution.value) continue;
            double known = values[slot];
            values[slot] = NAN;
            CHECK_NEAR(term_evaluate(symbolic, solution.value, values), known, 1e-7);
            values[slot] = known;
            solved++;
        }
    }
    CU_ASSERT(solved > ROUNDS / 2);
}

static const char *printed(Sandbox *sandbox, Symbolic *symbolic, const Term *term) {
    Text text = {.arena = sandbox->arena};
    term_print(symbolic, &text, term, &(TermStyle){(const char *const[]){"a", "b", "c"}, TYPE_REAL});
    return text_string(&text);
}

TEST(terms_cancel_in_any_order_and_keep_the_written_one) {
    Symbolic *symbolic = new_symbolic(sandbox);
    const Term *a = term_slot(symbolic, 0), *b = term_slot(symbolic, 1), *c = term_slot(symbolic, 2);
    const Term *ab = term_binary(symbolic, OP_MULTIPLY, a, b), *ba = term_binary(symbolic, OP_MULTIPLY, b, a);
    CU_ASSERT(term_is_number(term_subtract(symbolic, ab, ba), 0));
    CHECK_TEXT(printed(sandbox, symbolic, term_make(symbolic, OP_SUM, 0, 3, (const Term *[]){c, ba, ab})), "c + 2*b*a");
    const Term *balance =
        term_binary(symbolic, OP_EQUATION, term_binary(symbolic, OP_SUM, ab, c), term_number(symbolic, 2));
    Solution solution = shape_solve(symbolic, shape_of(symbolic, balance).shape, 1);
    CHECK_TEXT(printed(sandbox, symbolic, solution.value), "(2 - c)/a");
    CU_ASSERT(solution.divisor == a);
}

TEST(domain_errors_stay_visible) {
    Symbolic *symbolic = new_symbolic(sandbox);
    const Term *zero = term_number(symbolic, 0), *minus_one = term_number(symbolic, -1);
    const Term *infinite = term_binary(symbolic, OP_DIVIDE, minus_one, zero);
    CU_ASSERT(isinf(infinite->number));
    CU_ASSERT(isnan(term_binary(symbolic, OP_MULTIPLY, zero, infinite)->number));
    CU_ASSERT(isnan(term_binary(symbolic, OP_DIVIDE, zero, zero)->number));
    const Term *root = term_elementary(symbolic, ELEMENTARY_SQRT, term_slot(symbolic, 0));
    const Shape *shape = shape_of(symbolic, term_binary(symbolic, OP_EQUATION, root, minus_one)).shape;
    CU_ASSERT(isnan(shape_solve(symbolic, shape, 0).value->number));
}

TEST(deep_and_long_terms_are_walked_without_recursion) {
    enum { LENGTH = 20000 };
    Symbolic *symbolic = new_symbolic(sandbox);
    const Term *chain = term_slot(symbolic, 0), **squares = NEW_ARRAY(sandbox->arena, const Term *, LENGTH);
    double x = 1, slope = 1, start = 1;
    FOR_EACH (i, LENGTH) {
        chain = term_elementary(symbolic, ELEMENTARY_SIN, chain);
        slope *= cos(x);
        x = sin(x);
        squares[i] = term_binary(symbolic, OP_MULTIPLY, term_slot(symbolic, i), term_slot(symbolic, i));
    }
    CHECK_NEAR(term_evaluate(symbolic, shape_partials(symbolic, shape_of(symbolic, chain).shape)[0], &start), slope,
               1e-15);
    const Shape *sum = shape_of(symbolic, term_make(symbolic, OP_SUM, 0, LENGTH, squares)).shape;
    CU_ASSERT(shape_partials(symbolic, sum)[LENGTH - 1] ==
              term_binary(symbolic, OP_MULTIPLY, term_number(symbolic, 2), term_slot(symbolic, LENGTH - 1)));
}
