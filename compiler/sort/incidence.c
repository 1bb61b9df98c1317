/* The incidence graph: which variables each equation could be solved for. */
#include "compiler/sort/sorter.h"

bool slot_counts(Sorter *sorter, const Shape *shape, int32_t slot) {
    SlotUse use = shape_slot_uses(sorter->symbolic, shape)[slot];
    if (use != SLOT_WEAK || !sorter->allows_weak_edges) return use > SLOT_WEAK;
    Derived inlined = shape_of(sorter->symbolic, calls_inline_late(sorter, shape->term));
    FOR_EACH (i, inlined.shape->slot_count)
        if (inlined.sources[i] == slot) return true;
    return false;
}

bool can_determine(Sorter *sorter, const DaeEquation *equation, int32_t slot, SimProgram program) {
    int32_t variable = dae_row(sorter->dae, equation)[slot];
    EquationKind kind = equation->kind;
    if (equation->shape->term->arguments[0] == equation->shape->term->arguments[1]) return false;
    if (kind == EQUATION_DEFINITION) {
        int32_t defined = left_variable(sorter, equation);
        if (variable == defined) return true;
        /* MLS 8.6: initialization may run `x = pre(x)` and the bindings of free parameters backwards. */
        if (program != SIM_INITIAL_PROGRAM || defined == NO_VARIABLE) return false;
        if (term_contents(sorter, equation->shape->term) & (CONTAINS_RUNTIME_OPERATOR | CONTAINS_IMPURE_CALL))
            return false;
        kind = variable_of(sorter, defined)->is_real ? EQUATION_REAL : EQUATION_DISCRETE;
    }
    if (variable_of(sorter, variable)->is_real != (kind == EQUATION_REAL)) return false;
    if (program != SIM_INITIAL_PROGRAM && traits_of(sorter, variable)->is_defined) return false;
    if (kind == EQUATION_DISCRETE)
        return variable == left_variable(sorter, equation) ||
               shape_solve(sorter->symbolic, equation->shape, slot).value;
    return slot_counts(sorter, equation->shape, slot);
}

void system_extend(Sorter *sorter, System *system) {
    Matching *matching = &system->matching;
    matching_grow(matching, sorter->dae->variables.count);
    while (matching->variable_of.count < system->equations->count) {
        const DaeEquation *equation = &system->equations->items[matching->variable_of.count];
        FOR_EACH (slot, needs_matching(equation) ? equation->shape->slot_count : 0) {
            int32_t variable = dae_row(sorter->dae, equation)[slot];
            const DaeVariable *entry = variable_of(sorter, variable);
            if (entry->variability <= VARIABILITY_PARAMETER || entry->is_input) continue;
            if (can_determine(sorter, equation, slot, system->program))
                PUSH(matching->arena, matching->edges, variable);
        }
        matching_end_equation(matching);
    }
}
