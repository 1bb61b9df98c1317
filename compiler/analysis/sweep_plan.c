/* Reads --vary and --report, and gives each run its values. */
#include "compiler/analysis/sweep_plan.h"

#include "runtime/io/columns.h"

#include <math.h>
#include <string.h>

enum { MOST_RUNS = 10 * 1000 * 1000, DEFAULT_SAMPLES = 100 };

/* The items between `opening` and the last character, if the text has that form. */
static bool read_arguments(SimPool *pool, const char *text, const char *opening, char closing, SimWords *items) {
    size_t skipped = strlen(opening), length = strlen(text);
    if (length <= skipped || strncmp(text, opening, skipped) != 0 || text[length - 1] != closing) return false;
    sim_split_list(pool, sim_pool_text(pool, text + skipped, length - skipped - 1), items);
    return true;
}

/* As -p would read it: of the right type, in the variable's unit. */
static bool read_value(const Subject *subject, const Variation *variation, const char *text, double *value) {
    SimSetup setup = {.pool = subject->pool, .model = subject->model};
    if (!sim_setup_assign(&setup, "--vary", variation->name, text)) return false;
    *value = setup.assignments[0].number;
    return true;
}

static bool read_number(const Subject *subject, const Variation *variation, const char *text, double *value) {
    return sim_read_quantity("--vary", text, sim_variable_unit(subject->model, variation->target.variable).text, value);
}

static const char *unit_after(const char *number) {
    char *unit = NULL;
    (void)strtod(number, &unit);
    return unit == number ? "" : unit + strspn(unit, " ");
}

/* A step or a spread: 5 degC is 5 K. */
static bool read_difference(const Subject *subject, const Variation *variation, const char *text, double *difference) {
    double zero = 0;

    if (!read_number(subject, variation, text, difference) ||
        !read_number(subject, variation, arena_printf(subject->arena, "0 %s", unit_after(text)), &zero))
        return false;
    *difference -= zero;
    return true;
}

/* Who writes 10:10:30 degC means the unit for all three, so a bare number must be the same with the last one's unit. */
static bool check_units(const Subject *subject, const Variation *variation, SimWords numbers) {
    const char *unit = numbers.count > 0 ? unit_after(LAST(numbers)) : "";
    FOR_EACH (i, *unit ? numbers.count : 0) {
        double bare = 0, converted = 0;
        if (*unit_after(numbers.items[i])) continue;
        if (!read_number(subject, variation, numbers.items[i], &bare) ||
            !read_number(subject, variation, arena_printf(subject->arena, "%s %s", numbers.items[i], unit), &converted))
            return false;
        if (bare != converted)
            return sim_refuse("--vary %s: give each number its unit, as in '%s %s'", variation->name, numbers.items[i],
                              unit);
    }
    return true;
}

static bool read_list(const Subject *subject, SimWords items, Variation *variation) {
    FOR_EACH (i, items.count) {
        double value = 0;
        if (!read_value(subject, variation, items.items[i], &value)) return false;
        PUSH(subject->arena, variation->values, value);
    }
    return items.count > 0 || sim_refuse("--vary %s: the list is empty", variation->name);
}

static bool read_range(const Subject *subject, const char *text, Variation *variation) {
    char *rest = arena_printf(subject->arena, "%s", text);
    const char *first_text = strsep(&rest, ":");
    const char *step_text =
        strchr(rest, ':') ? strsep(&rest, ":") : arena_printf(subject->arena, "1 %s", unit_after(rest));
    double first = 0, step = 0, last = 0;
    if (!check_units(subject, variation, (SimWords){(const char *[]){first_text, step_text, rest}, 3}) ||
        !read_value(subject, variation, first_text, &first) || !read_difference(subject, variation, step_text, &step) ||
        !read_value(subject, variation, rest, &last))
        return false;
    double count = floor((last - first) / step + 1e-9) + 1;
    if (step == 0 || !(count >= 1)) return sim_refuse("--vary %s: the range %s is empty", variation->name, text);
    if (count > MOST_RUNS) return sim_refuse("--vary %s: a sweep has at most %d runs", variation->name, MOST_RUNS);
    if (sim_declaration_of(subject->model, variation->target.variable.element)->type != SIM_REAL && step != floor(step))
        return sim_refuse("--vary %s: an Integer needs a whole step", variation->name);
    FOR_EACH (i, (int32_t)count) {
        /* Rounded, so that 0:0.1:1 has 0.3 as a person would type it, and -0.3:0.1:0 ends at 0. */
        char digits[32];
        double value = first + i * step;
        snprintf(digits, sizeof digits, "%.14g", fabs(value) < 1e-9 * fabs(step) ? 0 : value);
        PUSH(subject->arena, variation->values, i == 0 ? first : strtod(digits, NULL));
    }
    return true;
}

static bool read_distribution(const Subject *subject, SimWords items, Variation *variation) {
    if (items.count != 2) return sim_refuse("--vary %s: a distribution takes two arguments", variation->name);
    if (sim_declaration_of(subject->model, variation->target.variable.element)->type != SIM_REAL)
        return sim_refuse("--vary %s: only a Real can be drawn from a distribution", variation->name);
    double first = 0, second = 0;
    if (variation->kind == VARY_LOGNORMAL) {
        if (!sim_read_quantity("--vary", items.items[0], "1", &first) ||
            !sim_read_quantity("--vary", items.items[1], "1", &second))
            return false;
    } else if (!read_number(subject, variation, items.items[0], &first) ||
               !(variation->kind == VARY_NORMAL ? read_difference : read_number)(subject, variation, items.items[1],
                                                                                 &second)) {
        return false;
    }
    PUSH(subject->arena, variation->values, first);
    PUSH(subject->arena, variation->values, second);
    if (variation->kind == VARY_UNIFORM)
        return first <= second || sim_refuse("--vary %s: the lower end exceeds the upper", variation->name);
    return second >= 0 || sim_refuse("--vary %s: the standard deviation is negative", variation->name);
}

static bool read_variation(const Subject *subject, const char *argument, Variation *variation) {
    static const char *const openings[] = {"{", "uniform(", "normal(", "lognormal("};
    const char *text = NULL;
    if (!sim_split_assignment(subject->pool, "--vary", argument, &variation->name, &text) ||
        !sim_find_settable(subject->model, "--vary", variation->name, &variation->target))
        return false;
    if (sim_declaration_of(subject->model, variation->target.variable.element)->type == SIM_STRING)
        return sim_refuse("--vary %s: a String cannot be varied", variation->name);
    FOR_EACH (kind, COUNT_OF(openings)) {
        SimWords items = {0};
        if (!read_arguments(subject->pool, text, openings[kind], kind == VARY_GRID ? '}' : ')', &items)) continue;
        variation->kind = (VariationKind)kind;
        return (kind == VARY_LOGNORMAL || check_units(subject, variation, items)) &&
               (kind == VARY_GRID ? read_list : read_distribution)(subject, items, variation);
    }
    if (strchr(text, ':')) return read_range(subject, text, variation);
    return sim_refuse("--vary %s: expected FIRST:STEP:LAST, {A,B,...}, uniform(LOW,HIGH), normal(MEAN,SD) or "
                      "lognormal(MU,SIGMA), not '%s'",
                      variation->name, text);
}

static bool read_report(const Subject *subject, const char *text, SweepPlan *plan) {
    static const char *const openings[] = {"final(", "max(", "min(", "mean("};
    FOR_EACH (kind, COUNT_OF(openings)) {
        SimWords names = {0};
        SimColumns columns;
        if (!read_arguments(subject->pool, text, openings[kind], ')', &names) || names.count != 1) continue;
        if (!sim_columns_select(subject->pool, subject->model, "--report", names, &columns)) return false;
        FOR_EACH (i, columns.count) {
            const char *name = subject_name(subject, columns.items[i]);
            bool is_as_typed = columns.count == 1 && !strchr(text, '*');
            const char *heading = is_as_typed ? text : arena_printf(subject->arena, "%s%s)", openings[kind], name);
            PUSH(subject->arena, plan->reports, (Report){heading, (ReportKind)kind, columns.items[i]});
        }
        return true;
    }
    return sim_refuse("--report: expected final(NAME), max(NAME), min(NAME) or mean(NAME), not '%s'", text);
}

/* The final values of the outputs or, if the model has none, of all variables. */
static bool add_default_reports(const Subject *subject, SweepPlan *plan) {
    SimColumns columns;
    if (!sim_columns_select(subject->pool, subject->model, "--report", (SimWords){0}, &columns)) return false;
    for (int32_t wanted = SIM_IS_OUTPUT; wanted >= 0 && plan->reports.count == 0; wanted -= SIM_IS_OUTPUT)
        FOR_EACH (i, columns.count) {
            SimVariable variable = columns.items[i];
            if (variable.order > 0 || (sim_declaration_of(subject->model, variable.element)->flags & wanted) != wanted)
                continue;
            const char *heading = arena_printf(subject->arena, "final(%s)", subject_name(subject, variable));
            PUSH(subject->arena, plan->reports, (Report){heading, REPORT_FINAL, variable});
        }
    return true;
}

/* Each point of the grid has its samples in a row. */
static bool count_runs(const SweepRequest *request, SweepPlan *plan) {
    int64_t count = plan->is_random ? DEFAULT_SAMPLES : 1, seed = 1;
    if (request->samples && !plan->is_random) return sim_refuse("--samples needs a --vary with a distribution");
    if (request->samples && !sim_read_integer("--samples", request->samples, 1, MOST_RUNS, &count)) return false;
    if (request->seed && !sim_read_integer("--seed", request->seed, 0, INT64_MAX, &seed)) return false;
    for (int32_t i = plan->variations.count - 1; i >= 0; i--) {
        Variation *variation = &plan->variations.items[i];
        variation->stride = (int32_t)count;
        if (variation->kind == VARY_GRID) count *= variation->values.count;
        if (count > MOST_RUNS) return sim_refuse("a sweep has at most %d runs", MOST_RUNS);
    }
    plan->run_count = (int32_t)count;
    plan->seed = (uint64_t)seed;
    return true;
}

bool sweep_plan_read(const Subject *subject, const SweepRequest *request, SweepPlan *plan) {
    if (request->variations.count == 0) return sim_refuse("'sweep' needs at least one --vary, such as --vary k=1:10");
    FOR_EACH (i, request->variations.count) {
        Variation variation = {0};
        if (!read_variation(subject, request->variations.items[i], &variation)) return false;
        FOR_EACH (j, plan->variations.count) {
            const SimAssignment *earlier = &plan->variations.items[j].target;
            if (earlier->variable.element == variation.target.variable.element &&
                earlier->kind == variation.target.kind)
                return sim_refuse("--vary: '%s' is varied twice", variation.name);
        }
        plan->is_random |= variation.kind != VARY_GRID;
        PUSH(subject->arena, plan->variations, variation);
    }
    FOR_EACH (i, request->reports.count)
        if (!read_report(subject, request->reports.items[i], plan)) return false;
    return (request->reports.count > 0 || add_default_reports(subject, plan)) && count_runs(request, plan);
}

/* One step of SplitMix64 from this state. */
static uint64_t scramble(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/* Strictly between 0 and 1. */
static double fraction_of(uint64_t bits) {
    return ((double)(bits >> 12) + 0.5) * 0x1p-52;
}

double sweep_plan_value(const SweepPlan *plan, int32_t variation, int32_t run) {
    const Variation *varied = &plan->variations.items[variation];
    const double *values = varied->values.items;
    if (varied->kind == VARY_GRID) return values[run / varied->stride % varied->values.count];
    uint64_t bits = scramble(scramble(scramble(plan->seed) + (uint64_t)variation) + (uint64_t)run);
    if (varied->kind == VARY_UNIFORM) return values[0] + (values[1] - values[0]) * fraction_of(bits);
    /* The Box-Muller transform. */
    double normal = sqrt(-2 * log(fraction_of(bits))) * cos(2 * M_PI * fraction_of(scramble(bits)));
    return varied->kind == VARY_NORMAL ? values[0] + values[1] * normal : exp(values[0] + values[1] * normal);
}
