/* Carries start, fixed and stateSelect from the model's variables to those that stand for them, and finds which
 * derivatives are left in the equations. */
#include "compiler/sort/sorter.h"

static Signed start_of(Sorter *sorter, int32_t variable) {
    int32_t start = dae_attribute(sorter->dae, variable, ATTRIBUTE_START);
    if (start != NO_VARIABLE) return start;
    bool is_enumeration = flat_declaration_of(sorter->dae->flat, variable)->type->kind == TYPE_ENUMERATION;
    return is_enumeration ? rewrite_number(&sorter->rewriter, 1) : sorter->form->zero;
}

static void merge_start(Sorter *sorter, int32_t variable, Signed alias) {
    const FlatModel *flat = sorter->dae->flat;
    const Declaration *declaration = flat_declaration_of(flat, variable);
    int32_t survivor = signed_variable(alias);
    Signed start = signed_negate_if(start_of(sorter, variable), alias < 0);
    const DaeVariable *kept = variable_of(sorter, survivor);
    Traits *traits = traits_of(sorter, survivor);
    bool is_own = survivor == variable, has_start = declaration->attributes[ATTRIBUTE_START].expr;
    bool is_fixed = flat->variables.items[variable].is_fixed && declaration->variability > VARIABILITY_PARAMETER &&
                    !variable_of(sorter, variable)->is_input;
    bool is_discrete = kept->variability == VARIABILITY_DISCRETE;
    if (is_fixed && (traits->is_fixed || is_known(kept) || (is_discrete && !is_own))) {
        PUSH(sorter->scratch, sorter->extra_fixed, variable);
        if (!is_own)
            traits_of(sorter, variable)->start = start_of(sorter, variable);
        else
            traits->start = start;
        return;
    }
    /* The start of a variable with a memory is that of its pre, which its aliases do not share. */
    if (traits->is_fixed || (!is_own && (is_known(kept) || (is_discrete && kept->pre != NO_VARIABLE)))) return;
    /* MLS 8.6.2: the start that was set nearest the top wins. */
    bool wins = has_start ? !traits->has_start || declaration->start_depth < traits->start_depth ||
                                (declaration->start_depth == traits->start_depth && is_own)
                          : !traits->has_start;
    if (!wins && !is_fixed) return;
    traits->start = start;
    traits->start_depth = declaration->start_depth;
    traits->has_start = has_start;
    traits->is_fixed = is_fixed;
}

static void merge_state_select(Sorter *sorter, int32_t variable, int32_t survivor) {
    uint8_t wish = sorter->dae->flat->variables.items[variable].state_select;
    Traits *traits = traits_of(sorter, survivor);
    bool is_stronger = traits->state_select == STATE_DEFAULT || wish > traits->state_select;
    if (wish >= STATE_NEVER && wish != STATE_DEFAULT && is_stronger) traits->state_select = wish;
}

static void mark_derivatives(Sorter *sorter, const EquationVector *equations) {
    FOR_EACH (i, equations->count) {
        const DaeEquation *equation = &equations->items[i];
        const int32_t *row = dae_row(sorter->dae, equation);
        FOR_EACH (slot, equation->shape->slot_count)
            for (const DaeVariable *at = variable_of(sorter, row[slot]); at->role == ROLE_DERIVATIVE;
                 at = variable_of(sorter, at->base))
                traits_of(sorter, at->base)->was_differentiated = true;
    }
}

void attributes_find_differentiated(Sorter *sorter) {
    FOR_EACH (variable, sorter->traits.count) sorter->traits.items[variable].was_differentiated = false;
    mark_derivatives(sorter, &sorter->equations);
    mark_derivatives(sorter, &sorter->initial_equations);
    FOR_EACH (variable, sorter->dae->variables.count)
        if (!traits_of(sorter, variable)->was_differentiated) variable_of(sorter, variable)->derivative = NO_VARIABLE;
}

/* MLS 8.3.6: reinit implies stateSelect = always. */
static void mark_reinitialized(Sorter *sorter) {
    FOR_EACH (i, sorter->equations.count) {
        const DaeEquation *equation = &sorter->equations.items[i];
        if (equation->shape->term->op != OP_REINIT) continue;
        Use state = rewrite_part(sorter->dae, equation->shape->term->arguments[1], equation->row);
        if (state.shape->slot_count != 1) continue;
        Traits *traits = traits_of(sorter, use_row(sorter->dae, state)[0]);
        traits->state_select = STATE_ALWAYS;
        traits->is_reinitialized = true;
    }
}

void attributes_gather(Sorter *sorter) {
    /* Survivors go first, so that a fixed alias never displaces a survivor's own start. */
    FOR_EACH (variable, sorter->dae->flat->variables.count)
        if (sorter->form->aliases[variable] == variable) merge_start(sorter, variable, variable);
    FOR_EACH (variable, sorter->dae->flat->variables.count) {
        Signed alias = sorter->form->aliases[variable];
        if (alias != variable) merge_start(sorter, variable, alias);
        merge_state_select(sorter, variable, signed_variable(alias));
    }
    mark_reinitialized(sorter);
    attributes_find_differentiated(sorter);
}
