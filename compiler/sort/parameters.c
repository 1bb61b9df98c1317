/* Parameters: puts their bindings in order of evaluation. A binding that depends on a parameter with fixed = false
 * becomes an initial equation, and its parameter is then free too (MLS 8.6). */
#include "compiler/sort/components.h"

static void make_initial_equation(Sorter *sorter, const DaeEquation *binding) {
    DaeVariable *target = variable_of(sorter, dae_row(sorter->dae, binding)[0]);
    target->is_free = true;
    target->variability = VARIABILITY_DISCRETE;
    PUSH(sorter->scratch, sorter->initial_equations, *binding);
}

/* Libraries find an operating point this way, and other tools solve for it, so a cycle of Reals is only frowned on. */
static void add_cycle(Sorter *sorter, const int32_t *members, int32_t count) {
    const DaeEquation *bindings = sorter->dae->bindings.items;
    int32_t *variables = arena_integers(sorter->scratch, count, 0);
    bool is_solvable = count > 1;
    FOR_EACH (i, count) {
        variables[i] = left_variable(sorter, &bindings[members[count - 1 - i]]);
        is_solvable &= variable_of(sorter, variables[i])->is_real;
        make_initial_equation(sorter, &bindings[members[i]]);
    }
    (is_solvable ? report_pedantic : report_error)(sorter->compilation, bindings[members[count - 1]].span,
                                                   "cyclic-binding",
                                                   count == 1 ? "the value of %s depends on itself (MLS 4.4.3)"
                                                              : "the values of %s depend on each other (MLS 4.4.3)",
                                                   variable_list(sorter, variables, count));
}

static void add_binding(Sorter *sorter, const DaeEquation *binding) {
    Dae *dae = sorter->dae;
    const int32_t *row = dae_row(dae, binding);
    int32_t target = row[0];
    FOR_EACH (slot, binding->shape->slot_count) {
        if (variable_of(sorter, row[slot])->variability <= VARIABILITY_PARAMETER) continue;
        make_initial_equation(sorter, binding);
        return;
    }
    const Term *value = operators_resolve_homotopy(sorter, binding->shape->term->arguments[1], -1);
    Step step = {rewrite_part(dae, value, binding->row), target, NO_GROUP, NO_GROUP, binding->scope, binding->span};
    PUSH(dae->arena, sorter->form->programs[SIM_PARAMETER_PROGRAM], step);
}

static bool reads_itself(const Sorter *sorter, const DaeEquation *binding) {
    const Term *value = binding->shape->term->arguments[1];
    return shape_of(sorter->symbolic, value).shape->slot_count == binding->shape->slot_count;
}

static bool constructs_object(const Sorter *sorter, const DaeEquation *equation) {
    if (equation->kind == EQUATION_REAL || equation->kind == EQUATION_ACTION) return false;
    int32_t left = left_variable(sorter, equation);
    return equation->shape->term->arguments[1]->op == OP_RESULT && left != NO_VARIABLE &&
           dae_variable_kind(sorter->dae, left) == TYPE_OBJECT;
}

/* MLS 12.9.7: an external object is constructed once, whether or not it is declared a parameter. */
void parameters_adopt_objects(Sorter *sorter) {
    int32_t kept = 0;
    FOR_EACH (i, sorter->equations.count) {
        DaeEquation equation = sorter->equations.items[i];
        if (!constructs_object(sorter, &equation)) {
            sorter->equations.items[kept++] = equation;
            continue;
        }
        int32_t object = left_variable(sorter, &equation);
        variable_of(sorter, object)->variability = VARIABILITY_PARAMETER;
        traits_of(sorter, object)->is_derived = true;
        equation.kind = EQUATION_DEFINITION;
        PUSH(sorter->dae->arena, sorter->dae->bindings, equation);
    }
    sorter->equations.count = kept;
}

bool parameters_sort(Sorter *sorter) {
    Dae *dae = sorter->dae;
    Arena *arena = arena_scratch(sorter->scratch);
    FOR_EACH (variable, dae->variables.count)
        if (variable_of(sorter, variable)->is_free) variable_of(sorter, variable)->variability = VARIABILITY_DISCRETE;
    int32_t *binding_of = arena_integers(arena, dae->variables.count, UNMATCHED);
    FOR_EACH (i, dae->bindings.count) binding_of[dae_row(dae, &dae->bindings.items[i])[0]] = i;
    ComponentSearch search = components_begin(arena, dae, &dae->bindings, binding_of);
    Components components = {0};
    FOR_EACH (i, dae->bindings.count) components_add(&search, i, &components);

    FOR_EACH (i, components.ends.count) {
        int32_t first = i ? components.ends.items[i - 1] : 0, count = components.ends.items[i] - first;
        const int32_t *members = &components.equations.items[first];
        const DaeEquation *binding = &dae->bindings.items[members[0]];
        if (count == 1 && !reads_itself(sorter, binding))
            add_binding(sorter, binding);
        else
            add_cycle(sorter, members, count);
    }
    arena_release(arena);
    return sorter->compilation->error_count == 0;
}

void divisors_add(Sorter *sorter, const DaeEquation *equation, Solution solution) {
    if (!solution.divisor || !is_parameter_term(sorter, solution.divisor, equation->row)) return;
    Divisor divisor = {rewrite_part(sorter->dae, solution.divisor, equation->row), equation->scope, equation->span};
    PUSH(sorter->dae->arena, sorter->form->divisors, divisor);
}
