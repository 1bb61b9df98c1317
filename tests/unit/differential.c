/* Generated models must pass --verify, and give one result with every engine, solver and order of equations.
 * FIRST_SEED and SEED_COUNT in the environment choose a longer run. */
#include "tests/unit/differential_models.h"
#include "tests/unit/test.h"

#include <math.h>
#include <string.h>

enum { QUICK_COUNT = 24, OPTIMIZED_SHARE = 8 /* the C compiler is slow, so it gets one model in so many */ };

static const double AGREEMENT = 1e-4; /* the runs have a tolerance of 1e-9 */

static Outcome run(Sandbox *sandbox, const char *options) {
    return shell(sandbox, "simcc run Generated.mo --tolerance 1e-9 --interval 0.25 %s", options);
}

static const char *first_difference(Arena *arena, Outcome expected, Outcome actual) {
    if (actual.status != 0) return actual.errors;
    Results one = results_from_csv(arena, expected.output), other = results_from_csv(arena, actual.output);
    if (one.row_count == 0) return "there is no result";
    FOR_EACH (i, one.names.count) {
        const char *name = one.names.items[i];
        /* Which variables have a derivative in the result depends on the choice of states. */
        if (strncmp(name, "der(", 4) == 0) continue;
        double left = results_final(&one, name), right = results_final(&other, name);
        if (!(fabs(left - right) <= AGREEMENT * fmax(1, fabs(left))))
            return arena_printf(arena, "%s is %.9g, not %.9g", name, right, left);
    }
    return NULL;
}

static const char *disagreement(Sandbox *sandbox, uint64_t seed) {
    static const char *const solvers[] = {"--solver rk45", "--solver rosenbrock", "--solver cvode"};
    write_file("Generated.mo", generate_model(sandbox->arena, seed, 0));
    Outcome first = run(sandbox, "--engine tcc --verify");
    if (first.status != 0) return first.errors;
    if (seed % OPTIMIZED_SHARE == 0 && strcmp(run(sandbox, "--engine cc").output, first.output) != 0)
        return "the engines differ";
    write_file("Generated.mo", generate_model(sandbox->arena, seed, seed + 1));
    const char *solver = solvers[seed % COUNT_OF(solvers)];
    const char *difference = first_difference(sandbox->arena, first, run(sandbox, solver));
    return difference ? arena_printf(sandbox->arena, "reordered, with %s: %s", solver, difference) : NULL;
}

static uint64_t setting(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

TEST(generated_models_agree_with_themselves) {
    uint64_t first = setting("FIRST_SEED", 0), count = setting("SEED_COUNT", QUICK_COUNT);
    for (uint64_t seed = first; seed < first + count; seed++) {
        const char *problem = disagreement(sandbox, seed);
        CHECK(!problem, "seed %llu: %s\n%s", (unsigned long long)seed, problem ? problem : "",
              problem ? read_file(sandbox, "Generated.mo") : "");
    }
}
