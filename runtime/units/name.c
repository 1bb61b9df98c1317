/* The shortest named form of a unit. One or two derived units are tried as factors, with base units for the rest; the
 * scale is absorbed by rescaling up to two factors, as in km/h. The form that is cheapest to read wins. */
#include "runtime/units/symbols.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FACTORS = SIM_BASE_COUNT + SIM_MAX_NAMED_BASES + 2, MOST_VARIANTS = 9 /* of one symbol */ };

typedef struct {
    char symbol[SIM_BASE_NAME_SIZE];
    double exponent;
} Factor;

typedef struct {
    int32_t count;
    Factor factors[MOST_FACTORS];
    double scale; /* what the factors leave over */
    double cost;
} Form;

/* In units of one factor. They are set so that m/s2 beats N/kg, while J/kg beats m2/s2 and N/m beats kg/s2. */
static const double COST_OF_POWER = 0.15, COST_OF_DERIVED = 0.25, COST_OF_SECOND_DERIVED = 1.1, COST_OF_INVERSE = 0.1,
                    COST_OF_BARE_FORCE = 0.5, COST_OF_RESCALING = 0.4, COST_OF_NUMBER = 3;

static void add_factor(Form *form, const char *symbol, double exponent) {
    if (exponent == 0) return;
    Factor *factor = &form->factors[form->count++];
    snprintf(factor->symbol, sizeof factor->symbol, "%s", symbol);
    factor->exponent = exponent;
    form->cost += 1 + COST_OF_POWER * fabs(fabs(exponent) - 1);
}

static bool is_one(double scale) {
    return fabs(scale - 1) < 1e-9;
}

/* Variant number `choice` of a symbol; false when there are no more. */
static bool variant_of(const char *symbol, int32_t choice, char variant[SIM_BASE_NAME_SIZE]) {
    static const char *const times[MOST_VARIANTS + 1] = {"h",    "min",     "d",  "year", "month",
                                                         "week", "quarter", "ms", "us",   NULL};
    static const char *const masses[] = {"g", "mg", "t", "ug", NULL};
    static const char *const prefixes[] = {"k", "m", "M", "u", "c", "G", "n", NULL};
    const char *const *whole = strcmp(symbol, "s") == 0 ? times : strcmp(symbol, "kg") == 0 ? masses : NULL;
    const char *part = whole ? whole[choice] : prefixes[choice];
    if (!part || (*part == 'c' && strcmp(symbol, "m") != 0 && !variant_of(symbol, choice + 1, variant))) return false;
    if (*part != 'c' || strcmp(symbol, "m") == 0)
        snprintf(variant, SIM_BASE_NAME_SIZE, "%s%.8s", part, whole ? "" : symbol);
    return true;
}

/* One factor written with another prefix. */
typedef struct {
    int32_t factor;
    char symbol[SIM_BASE_NAME_SIZE];
    double ratio, cost;
} Rescaling;

static int32_t list_rescalings(const Form *form, Rescaling *rescalings) {
    int32_t count = 0;
    for (int32_t i = 0; i < form->count; i++) {
        const Factor *factor = &form->factors[i];
        SimUnit plain, scaled;
        if (!sim_symbol_find(factor->symbol, &plain)) continue;
        Rescaling rescaling = {.factor = i,
                               .cost = COST_OF_RESCALING - (strcmp(factor->symbol, "kg") == 0 ? COST_OF_INVERSE : 0)};
        for (int32_t choice = 0; variant_of(factor->symbol, choice, rescaling.symbol); choice++) {
            if (!sim_symbol_find(rescaling.symbol, &scaled)) continue;
            rescaling.ratio = pow(plain.scale / scaled.scale, factor->exponent);
            rescalings[count++] = rescaling;
        }
    }
    return count;
}

static Form rescaled(Form form, const Rescaling *rescaling) {
    memcpy(form.factors[rescaling->factor].symbol, rescaling->symbol, sizeof rescaling->symbol);
    form.scale *= rescaling->ratio;
    form.cost += rescaling->cost;
    return form;
}

/* Keeps the form if it is the best so far. Returns whether rescaling it further could give a better one. */
static bool offer(const Form *form, Form *best) {
    double cost = form->cost + (is_one(form->scale) ? 0 : COST_OF_NUMBER);
    if (cost < best->cost) {
        *best = *form;
        best->cost = cost;
    }
    return !is_one(form->scale) && form->cost + COST_OF_RESCALING < best->cost;
}

/* Tries every way to rescale at most two factors. */
static void consider(const Form *form, Form *best) {
    if (!offer(form, best)) return;
    Rescaling rescalings[MOST_FACTORS * MOST_VARIANTS];
    int32_t count = list_rescalings(form, rescalings);
    for (int32_t i = 0; i < count; i++) {
        Form once = rescaled(*form, &rescalings[i]);
        if (!offer(&once, best)) continue;
        for (int32_t j = i + 1; j < count; j++) {
            if (rescalings[j].factor == rescalings[i].factor || !is_one(once.scale * rescalings[j].ratio)) continue;
            Form twice = rescaled(once, &rescalings[j]);
            offer(&twice, best);
        }
    }
}

/* `form` has the factors so far, and `rest` is the unit without them. */
static void consider_rest(Form form, const SimUnit *rest, Form *best) {
    static const char *const bases[SIM_BASE_COUNT] = {"kg", "m", "s", "A", "K", "mol", "cd"};
    for (int32_t i = 0; i < SIM_BASE_COUNT; i++) add_factor(&form, bases[i], rest->exponents[i]);
    if (rest->exponents[SIM_KILOGRAM] * rest->exponents[SIM_SECOND] <= -2) form.cost += COST_OF_BARE_FORCE;
    form.scale = rest->scale;
    consider(&form, best);
}

/* With up to `budget` more derived units, from number `first` on. */
static void consider_derived(const Form *form, const SimUnit *rest, size_t first, int32_t budget, Form *best) {
    static const char *const derived[] = {"N", "J",  "W", "Pa", "V",   "Ohm", "C",   "F",   "H",
                                          "S", "Wb", "T", "l",  "bar", "eV",  "deg", "rev", "%"};
    static const double exponents[] = {1, -1, 2, -2};
    consider_rest(*form, rest, best);
    for (size_t i = first; i < sizeof derived / sizeof *derived && budget > 0 && form->cost + 1 < best->cost; i++) {
        SimUnit factor;
        for (size_t j = 0; j < sizeof exponents / sizeof *exponents && (j > 0 || sim_symbol_find(derived[i], &factor));
             j++) {
            Form longer = *form;
            SimUnit smaller = *rest;
            add_factor(&longer, derived[i], exponents[j]);
            longer.cost +=
                (first > 0 ? COST_OF_SECOND_DERIVED : COST_OF_DERIVED) + (exponents[j] < 0 ? COST_OF_INVERSE : 0);
            if (sim_unit_multiply(&smaller, &factor, -exponents[j]))
                consider_derived(&longer, &smaller, i + 1, budget - 1, best);
        }
    }
}

static void append_exponent(SimUnitText *text, double exponent) {
    enum { MAX_DENOMINATOR = 1000 };
    int32_t denominator = 1;
    while (denominator < MAX_DENOMINATOR && fabs(remainder(exponent * denominator, 1)) > 1e-6) denominator++;
    if (denominator > 1)
        sim_unit_text_append(text, "(%.0f/%d)", exponent * denominator, denominator);
    else if (exponent != 1)
        sim_unit_text_append(text, "%.0f", exponent);
}

static int32_t append_factors(SimUnitText *text, const Form *form, double sign) {
    int32_t count = 0;
    for (const Factor *factor = form->factors; factor < form->factors + form->count; factor++) {
        if (factor->exponent * sign < 0) continue;
        sim_unit_text_append(text, "%s%s", count++ ? "." : "", factor->symbol);
        append_exponent(text, factor->exponent * sign);
    }
    return count;
}

SimUnitText sim_unit_name(const SimUnit *unit) {
    Form named = {0}, best = {.cost = INFINITY};
    for (int32_t i = 0; i < unit->named_count; i++) add_factor(&named, unit->named[i].name, unit->named[i].exponent);
    for (int32_t budget = 1; budget <= 2; budget++) consider_derived(&named, unit, 0, budget, &best);
    SimUnitText text = {""}, below = {""};
    if (!is_one(best.scale)) sim_unit_text_append(&text, best.count ? "%.6g " : "%.6g", best.scale);
    if (append_factors(&text, &best, 1) == 0 && (best.count > 0 || is_one(best.scale)))
        sim_unit_text_append(&text, "1");
    int32_t divisors = append_factors(&below, &best, -1);
    if (divisors > 0) sim_unit_text_append(&text, divisors > 1 ? "/(%s)" : "/%s", below.text);
    return text;
}
