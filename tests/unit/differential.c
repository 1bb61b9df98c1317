/* Generated models must pass --verify, agree with themselves where they compute one thing in two ways, and give one
 * result with every engine, solver and order of equations. See docs/fuzzing.md for longer runs. */
#include "tests/unit/differential_models.h"
#include "tests/unit/test.h"

#include <math.h>
#include <string.h>

enum { QUICK_COUNT = 60, OPTIMIZED_SHARE = 32 /* the C compiler is slow, so it gets one model in so many */ };

static const double AGREEMENT = 1e-4; /* the runs have a tolerance of 1e-9 */
static const double INTERVAL = 0.125;

static Outcome run(Sandbox *sandbox, const char *options) {
    return shell(
        sandbox,
        "exec simcc run Generated.mo -L \"$ROOT/tests/unit/data\" --units=off --tolerance 1e-9 --interval %g %s",
        INTERVAL, options);
}

/* The rows at events are left out, as their times depend on the solver. */
static int32_t last_row_at(const Results *results, double time) {
    int32_t row = results->row_count - 1;
    while (row >= 0 && results_value(results, row, "time") != time) row--;
    return row;
}

static const char *first_difference(Arena *arena, Outcome expected, Outcome actual) {
    if (actual.status != 0) return actual.errors;
    Results one = results_from_csv(arena, expected.output), other = results_from_csv(arena, actual.output);
    FOR_EACH (point, (int32_t)(1 / INTERVAL) + 1) {
        double time = point * INTERVAL;
        int32_t row = last_row_at(&one, time), other_row = last_row_at(&other, time);
        if (row < 0 || other_row < 0) return arena_printf(arena, "there is no row at %g", time);
        FOR_EACH (i, one.names.count) {
            const char *name = one.names.items[i];
            /* Which variables have a derivative in the result depends on the choice of states. */
            if (strncmp(name, "der(", 4) == 0) continue;
            double wanted = strncmp(name, "zero", 4) == 0 ? 0 : results_value(&one, row, name);
            double found = results_value(&other, other_row, name);
            if (!(fabs(found - wanted) <= AGREEMENT * fmax(1, fabs(wanted))))
                return arena_printf(arena, "at %g, %s is %.9g, not %.9g", time, name, found, wanted);
        }
    }
    return NULL;
}

/* The same model, with the value of k given by -p in place of another in the text. */
static const char *moved_parameter(Arena *arena, char *model) {
    static const char declaration[] = "parameter Real k = ";
    char *value = strstr(model, declaration);
    REQUIRE(value);
    value += strlen(declaration);
    size_t length = strcspn(value, ";");
    const char *option = arena_printf(arena, "-p k=%.*s", (int)length, value);
    memset(value, '0', length);
    return option;
}

static const char *disagreement(Sandbox *sandbox, const char *grammar, uint64_t seed) {
    static const char *const solvers[] = {"rk45", "rosenbrock", "cvode"};
    Arena *arena = sandbox->arena;
    write_file("Generated.mo", generate_model(arena, grammar, seed, 0));
    Outcome first = run(sandbox, "--engine tcc --verify");
    const char *difference = first_difference(arena, first, first);
    if (difference) return difference;
    if (seed % OPTIMIZED_SHARE == 0 && strcmp(run(sandbox, "--engine cc").output, first.output) != 0)
        return "the engines differ";
    char *reordered = arena_printf(arena, "%s", generate_model(arena, grammar, seed, seed + 1));
    const char *options = arena_printf(arena, "--engine tcc --solver %s %s", solvers[seed % COUNT_OF(solvers)],
                                       seed % 2 ? moved_parameter(arena, reordered) : "");
    write_file("Generated.mo", reordered);
    difference = first_difference(arena, first, run(sandbox, options));
    return difference ? arena_printf(arena, "reordered, with %s: %s", options, difference) : NULL;
}

static uint64_t setting(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

TEST(generated_models_agree_with_themselves) {
    Arena *lasting = sandbox->arena;
    const char *grammar = read_file(sandbox, arena_printf(lasting, "%s/tests/unit/data/models.grammar", sandbox->root));
    REQUIRE(grammar);
    uint64_t first = setting("FIRST_SEED", 0), count = setting("SEED_COUNT", QUICK_COUNT);
    for (uint64_t seed = first; seed < first + count; seed++) {
        sandbox->arena = arena_scratch(lasting);
        const char *problem = disagreement(sandbox, grammar, seed);
        CHECK(!problem, "seed %llu: %s\n%s", (unsigned long long)seed, problem ? problem : "",
              problem ? read_file(sandbox, "Generated.mo") : "");
        arena_release(sandbox->arena);
    }
    sandbox->arena = lasting;
}
