/* Makes a constant of each parameter that nobody can change: one that is final or protected, and depends on constants
 * alone. Zeros, ones and discrete values then go into the shapes, where they remove terms and branches: the axis of a
 * joint takes two thirds out of its rotation matrix. Other numbers stay operands, so that shapes stay few. */
#include "compiler/sort/components.h"

#include <math.h>

static bool is_unchangeable(const Sorter *sorter, int32_t variable) {
    const DaeVariable *entry = variable_of(sorter, variable);
    if (entry->variability != VARIABILITY_PARAMETER || entry->is_free || is_settable(sorter->dae, variable))
        return false;
    TypeKind kind = dae_variable_kind(sorter->dae, variable);
    return kind != TYPE_STRING && kind != TYPE_OBJECT;
}

static void make_constant(Sorter *sorter, int32_t variable, double value) {
    variable_of(sorter, variable)->variability = VARIABILITY_CONSTANT;
    variable_of(sorter, variable)->value = value;
    if (value == 0 || fabs(value) == 1 || !variable_of(sorter, variable)->is_real)
        sorter->parents[variable] = rewrite_number(&sorter->rewriter, value);
}

/* NAN unless the right side has only constants in it. */
static double value_of(Sorter *sorter, Arena *arena, const DaeEquation *binding) {
    const int32_t *row = dae_row(sorter->dae, binding);
    for (int32_t slot = 1; slot < binding->shape->slot_count; slot++)
        if (variable_of(sorter, row[slot])->variability != VARIABILITY_CONSTANT) return NAN;
    double *values = NEW_ARRAY(arena, double, binding->shape->slot_count);
    FOR_EACH (slot, binding->shape->slot_count) values[slot] = slot ? variable_of(sorter, row[slot])->value : NAN;
    return term_evaluate(sorter->symbolic, binding->shape->term->arguments[1], values);
}

void constants_fold(Sorter *sorter) {
    Dae *dae = sorter->dae;
    FOR_EACH (variable, sorter->form->alias_count)
        if (variable_of(sorter, variable)->has_value && is_unchangeable(sorter, variable))
            make_constant(sorter, variable, variable_of(sorter, variable)->value);
    Arena *arena = arena_scratch(sorter->scratch);
    int32_t *binding_of = arena_integers(arena, dae->variables.count, UNMATCHED);
    IntVector roots = {0};
    FOR_EACH (i, dae->bindings.count) {
        int32_t variable = dae_row(dae, &dae->bindings.items[i])[0];
        if (!is_unchangeable(sorter, variable)) continue;
        binding_of[variable] = i;
        PUSH(arena, roots, i);
    }
    ComponentSearch search = components_begin(arena, dae, &dae->bindings, binding_of);
    Components order = {0};
    FOR_EACH (i, roots.count) components_add(&search, roots.items[i], &order);
    FOR_EACH (i, order.equations.count) {
        DaeEquation *binding = &dae->bindings.items[order.equations.items[i]];
        aliases_substitute(sorter, binding);
        double value = value_of(sorter, arena, binding);
        if (!isfinite(value)) continue;
        make_constant(sorter, dae_row(dae, binding)[0], value);
        binding->shape = NULL;
    }
    arena_release(arena);
}
