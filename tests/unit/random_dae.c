/* Random DAEs with manufactured solutions: however the equations are shuffled, rescaled and aliased, simcc must find
 * the solution x[i] = offset + amplitude * sin(frequency * time + phase).
 *
 * With e[i] for x[i] less that solution, each variable brings one equation, which holds when every e is zero:
 *   state       der(x[i]) - (the solution's derivative) + e[i] + couplings = 0
 *   algebraic   e[i] + e[i]^3 + couplings = 0; couplings among these form loops
 *   driven      like a state, plus a force[i] that a constraint e[i] = c e[state] determines: index 2
 * The couplings of an equation sum to less than its own term, so the solution is unique and stable. */
#include "compiler/base/text.h"
#include "tests/unit/test.h"

#include <math.h>

enum { MODEL_COUNT = 60, MOST_VARIABLES = 9, MOST_ALIASES = 3 };

typedef enum { STATE, ALGEBRAIC, DRIVEN, ROLE_COUNT } Role;

typedef struct {
    Role role;
    double offset, amplitude, frequency, phase;
    int32_t alias_count;
    double alias_signs[MOST_ALIASES + 1]; /* x<i>_<k> = alias_signs[k] * x<i>_0 */
} Variable;

typedef struct {
    Arena *arena;
    Random random;
    Variable variables[MOST_VARIABLES];
    int32_t count;
    VECTOR(const char *) equations;
} Generator;

static double solution(const Variable *variable, double time) {
    return variable->offset + variable->amplitude * sin(variable->frequency * time + variable->phase);
}

/* The variable or its derivative, under any of its names. */
static const char *mention(Generator *g, int32_t i, const char *prefix) {
    int32_t alias = random_below(&g->random, g->variables[i].alias_count + 1);
    return arena_printf(g->arena, "(%s%s(x%d_%d))", g->variables[i].alias_signs[alias] < 0 ? "-" : "", prefix, i,
                        alias);
}

static const char *error_of(Generator *g, int32_t i) {
    const Variable *x = &g->variables[i];
    return arena_printf(g->arena, "(%s - (%.17g + %.17g*sin(%.17g*time + %.17g)))", mention(g, i, ""), x->offset,
                        x->amplitude, x->frequency, x->phase);
}

static const char *couplings(Generator *g) {
    static const char *const forms[] = {"", "", "sin", "tanh"};
    Text text = {.arena = g->arena};
    text_append(&text, "0");
    for (int32_t left = random_below(&g->random, 4); left > 0; left--) {
        double weight = random_between(&g->random, -0.15, 0.15);
        const char *form = forms[random_below(&g->random, COUNT_OF(forms))];
        text_printf(&text, " + (%.3f)*%s%s", weight, form, error_of(g, random_below(&g->random, g->count)));
    }
    return text_string(&text);
}

/* States left + right = 0, in one of several forms and at any scale. */
static void add_equation(Generator *g, const char *left, const char *right) {
    double scale = pow(10, random_between(&g->random, -5, 5));
    const char *forms[] = {
        arena_printf(g->arena, "%s = -(%s)", left, right),
        arena_printf(g->arena, "0 = %g*(%s + (%s))", scale, left, right),
        arena_printf(g->arena, "(%s)/%g = -(%s)/%g", right, scale, left, scale),
    };
    PUSH(g->arena, g->equations, forms[random_below(&g->random, COUNT_OF(forms))]);
}

static void add_equations_of(Generator *g, int32_t i) {
    const Variable *x = &g->variables[i];
    for (int32_t alias = 1; alias <= x->alias_count; alias++)
        add_equation(g, arena_printf(g->arena, "x%d_%d", i, alias),
                     arena_printf(g->arena, "%sx%d_%d", x->alias_signs[alias] == x->alias_signs[alias - 1] ? "-" : "",
                                  i, alias - 1));
    const char *own = error_of(g, i);
    if (x->role == ALGEBRAIC) {
        const char *term = random_below(&g->random, 2) ? own : arena_printf(g->arena, "%s + %s^3", own, own);
        add_equation(g, term, couplings(g));
        return;
    }
    const char *rate = arena_printf(g->arena, "%s - %.17g*cos(%.17g*time + %.17g) + %s", mention(g, i, "der"),
                                    x->amplitude * x->frequency, x->frequency, x->phase, own);
    const char *others = couplings(g);
    add_equation(g, rate, x->role == DRIVEN ? arena_printf(g->arena, "%s + force%d", others, i) : others);
    if (x->role == DRIVEN) add_equation(g, own, arena_printf(g->arena, "0.5*%s", error_of(g, 0)));
}

static Variable choose_variable(Random *random, bool is_first) {
    Variable x = {.role = is_first ? STATE : (Role)random_below(random, ROLE_COUNT), .alias_signs = {1}};
    x.offset = random_between(random, -2, 2);
    x.amplitude = random_between(random, 0.2, 2);
    x.frequency = random_between(random, 0.5, 4);
    x.phase = random_between(random, 0, 6);
    x.alias_count = random_below(random, MOST_ALIASES + 1);
    FOR_EACH (alias, x.alias_count) x.alias_signs[alias + 1] = random_below(random, 2) ? 1 : -1;
    return x;
}

/* A state's fixed start stands on any one of its names. */
static void declare(Generator *g, Text *text, int32_t i) {
    const Variable *x = &g->variables[i];
    int32_t started = x->role == STATE ? random_below(&g->random, x->alias_count + 1) : -1;
    FOR_EACH (alias, x->alias_count + 1) {
        text_printf(text, "  Real x%d_%d", i, alias);
        if (alias == started)
            text_printf(text, "(start = %.17g, fixed = true)", x->alias_signs[alias] * solution(x, 0));
        text_append(text, ";\n");
    }
    if (x->role == DRIVEN) text_printf(text, "  Real force%d;\n", i);
}

static const char *generate(Generator *g) {
    g->count = 2 + random_below(&g->random, MOST_VARIABLES - 1);
    FOR_EACH (i, g->count) g->variables[i] = choose_variable(&g->random, i == 0);
    Text text = {.arena = g->arena};
    text_append(&text, "model Random\n");
    FOR_EACH (i, g->count) {
        declare(g, &text, i);
        add_equations_of(g, i);
    }
    int32_t *order = arena_integers(g->arena, g->equations.count, 0);
    FOR_EACH (i, g->equations.count) order[i] = i;
    random_shuffle(&g->random, order, g->equations.count);
    text_append(&text, "equation\n");
    FOR_EACH (i, g->equations.count) text_printf(&text, "  %s;\n", g->equations.items[order[i]]);
    text_append(&text, "end Random;\n");
    return text_string(&text);
}

static bool has_solution(const Generator *g, const Results *results) {
    bool is_right = results->row_count == 11;
    FOR_EACH (i, g->count) {
        const Variable *x = &g->variables[i];
        const char *name = arena_printf(g->arena, "x%d_%d", i, x->alias_count);
        FOR_EACH (row, results->row_count) {
            double expected = x->alias_signs[x->alias_count] * solution(x, results_value(results, row, "time"));
            is_right &= fabs(results_value(results, row, name) - expected) < 1e-5;
        }
    }
    return is_right;
}

TEST(random_daes_give_their_known_solutions) {
    FOR_EACH (seed, MODEL_COUNT) {
        Generator generator = {.arena = sandbox->arena, .random = {(uint64_t)seed}};
        const char *model = generate(&generator);
        write_file("Random.mo", model);
        Outcome outcome =
            shell(sandbox, "simcc run Random.mo --stop 2 --interval 0.2 --tolerance 1e-8 --units=off --verify");
        Results results = results_from_csv(sandbox->arena, outcome.output);
        CHECK(outcome.status == 0 && has_solution(&generator, &results), "seed %d: status %d\n%.600s\n%s", seed,
              outcome.status, outcome.errors, model);
    }
}
