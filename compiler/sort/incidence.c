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

static void add_edges(Sorter *sorter, System *system, const DaeEquation *equation) {
    Matching *matching = &system->matching;
    const Shape *shape = equation->shape;
    /* The usual case of can_determine, with what is the same for all slots taken out. */
    bool is_usual = equation->kind == EQUATION_REAL && shape->term->arguments[0] != shape->term->arguments[1];
    const SlotUse *uses = is_usual ? shape_slot_uses(sorter->symbolic, shape) : NULL;
    const int32_t *row = dae_row(sorter->dae, equation);
    RESERVE(matching->arena, matching->edges, shape->slot_count);
    int32_t count = matching->edges.count;
    FOR_EACH (slot, shape->slot_count) {
        const DaeVariable *entry = variable_of(sorter, row[slot]);
        if (entry->variability <= VARIABILITY_PARAMETER || entry->is_input) continue;
        if ((uses && uses[slot] > SLOT_WEAK && entry->is_real && !traits_of(sorter, row[slot])->is_defined) ||
            can_determine(sorter, equation, slot, system->program))
            matching->edges.items[count++] = row[slot];
    }
    matching->edges.count = count;
}

void system_extend(Sorter *sorter, System *system) {
    Matching *matching = &system->matching;
    matching_grow(matching, sorter->dae->variables.count);
    while (matching->variable_of.count < system->equations->count) {
        const DaeEquation *equation = &system->equations->items[matching->variable_of.count];
        if (needs_matching(equation)) add_edges(sorter, system, equation);
        matching_end_equation(matching);
    }
}
