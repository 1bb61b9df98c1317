/* Numbers at compile time, to guide choices that structure alone cannot make: which pivots are zero, which are
 * constant, and which chains of steps amplify errors. They decide how a model is solved, never what its result is. */
#include "compiler/sort/sorter.h"

#include <math.h>

enum { SHORT_ROW = 32, AT_STARTS = -1 /* a point */ };
/* Enough for the gears and copies between a state and a speed. */
enum { FOLLOWED_EQUATIONS = 4, FOLLOWED_SLOTS = 3 };

double probe_noise(int32_t first, int32_t second) {
    uint64_t bits = (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
    FOR_EACH (round, 3) {
        bits = (bits + 1) * UINT64_C(0x9E3779B97F4A7C15);
        bits ^= bits >> 29;
    }
    return ldexp((double)(bits >> 11), -53);
}

static double value_at(Sorter *sorter, int32_t variable, int32_t point) {
    const DaeVariable *entry = variable_of(sorter, variable);
    if (entry->variability <= VARIABILITY_PARAMETER) return entry->value;
    Signed start = traits_of(sorter, entry->role == ROLE_PRE ? entry->base : variable)->start;
    double value = variable_of(sorter, signed_variable(start))->value;
    if (!isfinite(value)) value = 0;
    if (start < 0) value = -value;
    if (!entry->is_real || point == AT_STARTS) return value;
    return value + (0.05 + 0.1 * probe_noise(variable, point)) * fmax(1, 0.1 * fabs(value));
}

static double evaluate(Sorter *sorter, const Shape *shape, const int32_t *sources, int32_t row, int32_t point) {
    double short_row[SHORT_ROW];
    double *values = shape->slot_count <= SHORT_ROW ? short_row : NEW_ARRAY(sorter->scratch, double, shape->slot_count);
    FOR_EACH (i, shape->slot_count)
        values[i] = value_at(sorter, sorter->dae->operands.items[row + (sources ? sources[i] : i)], point);
    return term_evaluate(sorter->symbolic, shape->term, values);
}

static void compute_parameters(Sorter *sorter) {
    sorter->has_parameter_values = true;
    const double *given = sorter->options.parameter_values;
    int32_t given_count = given ? sorter->dae->flat->variables.count : 0;
    FOR_EACH (variable, sorter->dae->variables.count) {
        DaeVariable *entry = variable_of(sorter, variable);
        if (entry->variability == VARIABILITY_CONSTANT) continue;
        if (variable < given_count)
            entry->value = given[variable];
        else if (!entry->has_value)
            entry->value = NAN;
    }
    const Program *program = &sorter->form->programs[SIM_PARAMETER_PROGRAM];
    FOR_EACH (i, program->count) {
        const Step *step = &program->items[i];
        if (step->target >= given_count)
            variable_of(sorter, step->target)->value = evaluate(sorter, step->use.shape, NULL, step->use.row, 0);
    }
}

double probe_term(Sorter *sorter, const Term *term, int32_t row, int32_t point) {
    if (term->op == OP_NUMBER) return term->number;
    if (!sorter->has_parameter_values) compute_parameters(sorter);
    Derived derived = shape_of(sorter->symbolic, term);
    return evaluate(sorter, derived.shape, derived.sources, row, point);
}

/* NAN where a variable has no start value, and none follows from those of others within `depth` equations. */
static double value_at_starts(Sorter *sorter, const System *system, const Term *term, int32_t row, int32_t depth) {
    Derived derived = shape_of(sorter->symbolic, term);
    if (derived.shape->slot_count > SHORT_ROW) return NAN;
    double values[SHORT_ROW];
    FOR_EACH (i, derived.shape->slot_count) {
        int32_t variable = sorter->dae->operands.items[row + derived.sources[i]];
        const Traits *traits = traits_of(sorter, variable);
        values[i] = 0;
        if (variable_of(sorter, variable)->role == ROLE_DERIVATIVE) continue; /* the model may start at rest */
        if (variable_of(sorter, variable)->variability <= VARIABILITY_PARAMETER || traits->is_state ||
            traits->has_start) {
            values[i] = guess_is_late(sorter, variable) ? NAN : value_at(sorter, variable, AT_STARTS);
            continue;
        }
        const IntVector *equation_of = &system->matching.equation_of;
        if (depth == 0 || variable >= equation_of->count || equation_of->items[variable] == UNMATCHED) return NAN;
        const DaeEquation *equation = &system->equations->items[equation_of->items[variable]];
        if (equation->kind != EQUATION_REAL || equation->shape->slot_count > FOLLOWED_SLOTS) return NAN;
        const Term *value =
            shape_solve(sorter->symbolic, equation->shape, slot_of_variable(sorter, equation, variable)).value;
        values[i] = value ? value_at_starts(sorter, system, value, equation->row, depth - 1) : NAN;
        if (isnan(values[i])) return NAN;
    }
    return term_evaluate(sorter->symbolic, derived.shape->term, values);
}

bool probe_starts_at_zero(Sorter *sorter, const System *system, const Term *term, int32_t row) {
    if (!sorter->has_parameter_values) compute_parameters(sorter);
    return value_at_starts(sorter, system, term, row, FOLLOWED_EQUATIONS) == 0;
}
