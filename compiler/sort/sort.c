/* Sorting, stage by stage.
 * Input:  the hybrid DAE.
 * Output: the state form. */
#include "compiler/sort/sort.h"

#include "compiler/sort/sorter.h"

static EquationVector copy_equations(Arena *arena, const EquationVector *equations) {
    return (EquationVector){COPY_ARRAY(arena, equations->items, equations->count), equations->count, equations->count};
}

static StateForm *begin_form(Sorter *sorter) {
    Dae *dae = sorter->dae;
    StateForm *form = NEW(dae->arena, StateForm);
    form->dae = dae;
    FOR_EACH (variable, dae->flat->variables.count)
        form->equation_count +=
            !is_known(variable_of(sorter, variable)) && !flat_declaration_of(dae->flat, variable)->is_helper;
    form->zero = rewrite_number(&sorter->rewriter, 0);
    form->homotopy = dae_add_variable(dae, ROLE_BUILTIN, VARIABILITY_DISCRETE, true);
    variable_of(sorter, form->homotopy)->is_input = true;
    form->alias_count = dae->variables.count;
    form->aliases = sorter->parents = NEW_ARRAY(dae->arena, Signed, form->alias_count);
    FOR_EACH (variable, form->alias_count) sorter->parents[variable] = variable;
    return form;
}

static bool is_solved_for(Sorter *sorter, int32_t variable) {
    const DaeVariable *entry = variable_of(sorter, variable);
    return !is_known(entry) && !traits_of(sorter, variable)->is_state;
}

/* With the states chosen, every order of every other variable is an unknown, and every order of a constraint holds. */
static bool match_all(Sorter *sorter, System *system) {
    System final = {&sorter->equations, {.arena = sorter->scratch}, SIM_DYNAMIC_PROGRAM};
    Matching *matching = &final.matching;
    system_extend(sorter, &final);
    FOR_EACH (variable, sorter->dae->variables.count)
        matching->is_open.items[variable] = is_solved_for(sorter, variable);
    const IntVector *earlier = &system->matching.variable_of;
    FOR_EACH (i, earlier->count)
        if (earlier->items[i] != UNMATCHED) matching_try_pair(matching, i, earlier->items[i]);
    matching_complete(matching);
    *system = final;
    FOR_EACH (i, sorter->equations.count) {
        if (!needs_matching(&sorter->equations.items[i]) || matching->variable_of.items[i] != UNMATCHED) continue;
        report_error(sorter->compilation, sorter->equations.items[i].span, "singular-structure",
                     "the equations are singular: with the states chosen, nothing is left for this one to determine");
        return false;
    }
    return true;
}

static bool run_stages(Sorter *sorter) {
    constants_fold(sorter);
    parameters_adopt_objects(sorter);
    aliases_eliminate(sorter);
    attributes_gather(sorter);
    if (!parameters_sort(sorter)) return false;
    vanishing_drop(sorter);
    operators_split_initial(sorter);
    System system = {&sorter->equations, {.arena = sorter->scratch}, SIM_DYNAMIC_PROGRAM};
    int32_t written_count = sorter->equations.count;
    if (!index_reduce(sorter, &system) || !states_select(sorter) || !operators_extract(sorter)) return false;
    bool has_changed =
        calls_inline_all(sorter) || sorter->equations.count > written_count || sorter->form->tracked.count > 0;
    if (has_changed && !match_all(sorter, &system)) return false;
    IntVector everything = {0};
    FOR_EACH (i, sorter->equations.count)
        if (sorter->equations.items[i].shape) PUSH(sorter->scratch, everything, i);
    blocks_sort(sorter, &system, &everything);
    initialization_sort(sorter, &system);
    return sorter->compilation->error_count == 0;
}

StateForm *sort_dae(Compilation *compilation, Dae *dae, SortOptions options) {
    Arena *scratch = arena_scratch(compilation->arena);
    Sorter sorter = {.compilation = compilation,
                     .scratch = scratch,
                     .options = options,
                     .dae = dae,
                     .symbolic = dae->symbolic,
                     .rewriter = {.dae = dae, .arena = scratch},
                     .equations = copy_equations(scratch, &dae->equations),
                     .initial_equations = copy_equations(scratch, &dae->initial_equations)};
    sorter.form = begin_form(&sorter);
    bool is_sorted = run_stages(&sorter);
    arena_release(scratch);
    DISCARD(dae->equations);
    DISCARD(dae->initial_equations);
    return is_sorted ? sorter.form : NULL;
}
