/* Properties of unit checking, on random models that are consistent by construction. */
#include "tests/unit/test.h"

#include "compiler/base/text.h"

enum { MODEL_COUNT = 25, BASE_COUNT = 3, PARAMETER_COUNT = 4, VARIABLE_COUNT = 8, TERM_COUNT = 3 };
enum { NAME_COUNT = PARAMETER_COUNT + VARIABLE_COUNT };

typedef struct {
    int32_t exponents[BASE_COUNT]; /* of length, mass and time */
} Dimensions;

/* coefficient * first * second^power, or the same under a root of its square. */
typedef struct {
    int32_t first, second, power;
    bool is_rooted;
    Dimensions coefficient;
} Product;

typedef struct {
    Dimensions names[NAME_COUNT];
    bool is_declared[NAME_COUNT], is_state[NAME_COUNT];
    Product terms[NAME_COUNT][TERM_COUNT];
} Sample;

/* How a sample is written down. */
typedef struct {
    const char *prefix, *bases[BASE_COUNT];
    int32_t order[VARIABLE_COUNT], labels[NAME_COUNT];
    int32_t slip_variable, slip_term; /* -1 for none */
} Notation;

static Sample random_sample(Random *random) {
    Sample sample = {0};
    FOR_EACH (i, NAME_COUNT) {
        FOR_EACH (base, BASE_COUNT) sample.names[i].exponents[base] = random_below(random, 5) - 2;
        sample.is_declared[i] = i < PARAMETER_COUNT || random_below(random, 2);
        sample.is_state[i] = i >= PARAMETER_COUNT && random_below(random, 3) == 0;
        FOR_EACH (j, i < PARAMETER_COUNT ? 0 : TERM_COUNT) {
            Product *term = &sample.terms[i][j];
            term->first = random_below(random, i);
            term->second = random_below(random, i);
            term->power = random_below(random, 2) ? 2 : -1;
            term->is_rooted = random_below(random, 4) == 0;
            FOR_EACH (base, BASE_COUNT)
                term->coefficient.exponents[base] = sample.names[i].exponents[base] -
                                                    (sample.is_state[i] && base == 2) -
                                                    sample.names[term->first].exponents[base] -
                                                    term->power * sample.names[term->second].exponents[base];
        }
    }
    return sample;
}

static Notation plain_notation(void) {
    Notation notation = {"x", {"m", "kg", "s"}, .slip_variable = -1, .slip_term = -1};
    FOR_EACH (i, VARIABLE_COUNT) notation.order[i] = PARAMETER_COUNT + i;
    FOR_EACH (i, NAME_COUNT) notation.labels[i] = i;
    return notation;
}

static void write_unit(Text *text, const Notation *notation, Dimensions dimensions) {
    text_append(text, "(unit = \"");
    FOR_EACH (base, BASE_COUNT)
        text_printf(text, "%s%s%d", base ? "." : "", notation->bases[base], dimensions.exponents[base]);
    text_append(text, "\")");
}

static void write_equation(Text *text, const Sample *sample, const Notation *notation, int32_t i) {
    const char *prefix = notation->prefix;
    text_printf(text, sample->is_state[i] ? "  der(%s%d) = " : "  %s%d = ", prefix, notation->labels[i]);
    FOR_EACH (j, TERM_COUNT) {
        const Product *term = &sample->terms[i][j];
        text_printf(text, "%s%s(c%d_%d*%s%d*%s%d^(%d))%s%s", j ? " - " : "", term->is_rooted ? "sqrt(" : "2*", i, j,
                    prefix, notation->labels[term->first], prefix, notation->labels[term->second], term->power,
                    term->is_rooted ? "^2)" : "",
                    i == notation->slip_variable && j == notation->slip_term ? "*slip" : "");
    }
    text_append(text, ";\n");
}

static int verdict(Sandbox *sandbox, const Sample *sample, const Notation *notation) {
    Text text = {.arena = sandbox->arena};
    text_printf(&text, "model M\n  parameter Real slip(unit = \"%s\") = 1;\n", notation->bases[0]);
    FOR_EACH (i, NAME_COUNT) {
        text_printf(&text, "  %sReal %s%d", i < PARAMETER_COUNT ? "parameter " : "", notation->prefix,
                    notation->labels[i]);
        if (sample->is_declared[i]) write_unit(&text, notation, sample->names[i]);
        text_append(&text, i < PARAMETER_COUNT ? " = 1;\n" : ";\n");
        FOR_EACH (j, i < PARAMETER_COUNT ? 0 : TERM_COUNT) {
            text_printf(&text, "  parameter Real c%d_%d", i, j);
            write_unit(&text, notation, sample->terms[i][j].coefficient);
            text_append(&text, " = 1;\n");
        }
    }
    text_append(&text, "equation\n");
    FOR_EACH (i, VARIABLE_COUNT) write_equation(&text, sample, notation, notation->order[i]);
    text_append(&text, "end M;\n");
    write_file("M.mo", text_string(&text));
    Outcome outcome = shell(sandbox, "simcc check M.mo");
    if (outcome.status != 0) CHECK_CONTAINS(outcome.errors, "[unit-mismatch]");
    return outcome.status;
}

static void check_every_notation(Sandbox *sandbox, Random *random, const Sample *sample, Notation notation,
                                 int expected) {
    CU_ASSERT_EQUAL(verdict(sandbox, sample, &notation), expected);
    notation.prefix = "renamed";
    random_shuffle(random, notation.labels, NAME_COUNT);
    CU_ASSERT_EQUAL(verdict(sandbox, sample, &notation), expected);
    random_shuffle(random, notation.order, VARIABLE_COUNT);
    CU_ASSERT_EQUAL(verdict(sandbox, sample, &notation), expected);
    notation.bases[0] = random_below(random, 2) ? "km" : "crate";
    notation.bases[1] = random_below(random, 2) ? "lb" : "dollar";
    notation.bases[2] = random_below(random, 2) ? "h" : "s";
    CU_ASSERT_EQUAL(verdict(sandbox, sample, &notation), expected);
}

TEST(a_consistent_model_passes_however_it_is_written) {
    Random random = {3};
    FOR_EACH (round, MODEL_COUNT) {
        Sample sample = random_sample(&random);
        check_every_notation(sandbox, &random, &sample, plain_notation(), 0);
    }
}

TEST(a_dimensioned_factor_on_one_term_is_caught_however_it_is_written) {
    Random random = {4};
    FOR_EACH (round, MODEL_COUNT) {
        Sample sample = random_sample(&random);
        Notation notation = plain_notation();
        notation.slip_variable = PARAMETER_COUNT + random_below(&random, VARIABLE_COUNT);
        notation.slip_term = random_below(&random, TERM_COUNT);
        check_every_notation(sandbox, &random, &sample, notation, 1);
    }
}
