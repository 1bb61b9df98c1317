/* Alias elimination: removes `a = b` and `a = -b`, and makes a parameter of every unknown that parameters determine.
 * Input:  the equations as lowered.
 * Output: fewer equations in fewer variables, further bindings, and `StateForm.aliases`.
 * Method: union-find with signs. Each removal can simplify other equations into aliases, so the equations are swept
 *         back and forth while that pays; what is left over is merely solved like any other equation. */
#include "compiler/sort/sorter.h"

enum {
    SURE_SWEEPS = 8,
    MOST_SWEEPS = 64,
    SWEEP_YIELD = 500 /* a later sweep must remove one equation in this many, or it is the last */
};

static Signed find(Sorter *sorter, int32_t variable);

static Signed find_derivative(Sorter *sorter, int32_t variable) {
    Signed found = find(sorter, variable_of(sorter, variable)->base);
    int32_t base = signed_variable(found), derivative;
    if (base == sorter->dae->time) {
        derivative = rewrite_number(&sorter->rewriter, 1);
    } else if (variable_of(sorter, base)->variability < VARIABILITY_CONTINUOUS) {
        return sorter->form->zero;
    } else {
        derivative = dae_derivative_of(sorter->dae, base);
        variable_of(sorter, derivative)->is_input = variable_of(sorter, base)->is_input;
    }
    return signed_negate_if(derivative, found < 0);
}

static Signed find(Sorter *sorter, int32_t variable) {
    if (variable_of(sorter, variable)->role == ROLE_DERIVATIVE) return find_derivative(sorter, variable);
    int32_t root = variable;
    bool is_negated = false;
    for (; root < sorter->form->alias_count && sorter->parents[root] != root;
         root = signed_variable(sorter->parents[root]))
        is_negated ^= sorter->parents[root] < 0;
    Signed result = signed_negate_if(root, is_negated);
    while (variable != root) {
        Signed parent = sorter->parents[variable];
        sorter->parents[variable] = signed_negate_if(root, is_negated);
        is_negated ^= parent < 0;
        variable = signed_variable(parent);
    }
    return result;
}

/* A quick test that holds for most variables that `find` would return unchanged. */
static inline bool is_untouched(const Sorter *sorter, int32_t variable) {
    if (variable >= sorter->form->alias_count || sorter->parents[variable] != variable) return false;
    const DaeVariable *entry = variable_of(sorter, variable);
    if (entry->role != ROLE_DERIVATIVE) return true;
    const DaeVariable *base = variable_of(sorter, entry->base);
    return base->role == ROLE_MODEL && base->variability == VARIABILITY_CONTINUOUS && !base->is_input &&
           base->derivative == variable && sorter->parents[entry->base] == entry->base;
}

void aliases_substitute(Sorter *sorter, DaeEquation *equation) {
    const int32_t *row = dae_row(sorter->dae, equation);
    int32_t untouched = 0;
    while (untouched < equation->shape->slot_count && is_untouched(sorter, row[untouched])) untouched++;
    if (untouched == equation->shape->slot_count) return;
    Signed *bindings = rewrite_bindings(&sorter->rewriter, equation->shape->slot_count);
    bool has_changed = false;
    FOR_EACH (slot, equation->shape->slot_count) {
        int32_t variable = dae_row(sorter->dae, equation)[slot];
        bindings[slot] = find(sorter, variable);
        has_changed |= bindings[slot] != variable;
    }
    if (has_changed) set_use(equation, rewrite_bind(&sorter->rewriter, equation->shape, bindings));
}

/* A variable that cancels between the sides is not really in the equation. */
static void drop_cancelled(Sorter *sorter, DaeEquation *equation) {
    if (equation->kind != EQUATION_REAL) return;
    Symbolic *symbolic = sorter->symbolic;
    const Term *residual = shape_residual(symbolic, equation->shape);
    if (shape_of(symbolic, residual).shape->slot_count == equation->shape->slot_count) return;
    const Term *reduced = term_binary(symbolic, OP_EQUATION, residual, term_number(symbolic, 0));
    set_use(equation, rewrite_part(sorter->dae, reduced, equation->row));
}

static bool is_replaceable(Sorter *sorter, int32_t variable) {
    const DaeVariable *entry = variable_of(sorter, variable);
    const Traits *traits = traits_of(sorter, variable);
    return !is_known(entry) && entry->role != ROLE_DERIVATIVE && !traits->has_memory && !traits->has_operator;
}

static bool can_replace(Sorter *sorter, int32_t survivor, int32_t variable) {
    const DaeVariable *kept = variable_of(sorter, survivor), *lost = variable_of(sorter, variable);
    /* The equation of such an auxiliary can determine only a Real. */
    if (lost->role == ROLE_AUXILIARY && lost->variability == VARIABILITY_CONTINUOUS && !kept->is_real) return false;
    return is_replaceable(sorter, variable) && kept->role != ROLE_DERIVATIVE &&
           kept->variability <= lost->variability && (lost->is_real || !kept->is_real);
}

/* Of two aliases, the one with the higher rank lends its name to messages and states. */
static int32_t name_rank(const Sorter *sorter, int32_t variable) {
    const FlatModel *flat = sorter->dae->flat;
    if (variable >= flat->variables.count) return 0;
    const Variable *declared = &flat->variables.items[variable];
    bool is_differentiated = variable_of(sorter, variable)->derivative != NO_VARIABLE;
    return 1 + (flat_declaration_of(flat, variable)->scope == 0) + 2 * declared->is_fixed + 4 * is_differentiated +
           8 * (declared->state_select > STATE_DEFAULT);
}

static void replace(Sorter *sorter, int32_t variable, Signed survivor) {
    sorter->parents[variable] = survivor;
    if (traits_of(sorter, variable)->is_defined) traits_of(sorter, signed_variable(survivor))->is_defined = true;
}

static bool try_alias(Sorter *sorter, const DaeEquation *equation) {
    const Term *value = shape_solve(sorter->symbolic, equation->shape, 0).value;
    bool is_negated = value && value->op == OP_NEGATE;
    if (!value || (is_negated ? value->arguments[0] : value)->op != OP_SLOT) return false;
    int32_t left = dae_row(sorter->dae, equation)[0], right = dae_row(sorter->dae, equation)[1];
    bool can_keep_left = can_replace(sorter, left, right), can_keep_right = can_replace(sorter, right, left);
    if (can_keep_left && can_keep_right) {
        int32_t lead = name_rank(sorter, left) - name_rank(sorter, right);
        can_keep_left = lead > 0 || (lead == 0 && left < right);
    }
    if (equation->kind == EQUATION_DEFINITION && (can_keep_left || can_keep_right))
        traits_of(sorter, left)->is_defined = false;
    if (can_keep_left)
        replace(sorter, right, signed_negate_if(left, is_negated));
    else if (can_keep_right)
        replace(sorter, left, signed_negate_if(right, is_negated));
    return can_keep_left || can_keep_right;
}

/* The one slot that is not a parameter or constant, or -1. */
static int32_t lone_unknown(const Sorter *sorter, const DaeEquation *equation) {
    int32_t found = -1;
    FOR_EACH (slot, equation->shape->slot_count) {
        if (variable_of(sorter, dae_row(sorter->dae, equation)[slot])->variability <= VARIABILITY_PARAMETER) continue;
        if (found >= 0) return -1;
        found = slot;
    }
    return found;
}

static bool try_parameter(Sorter *sorter, const DaeEquation *equation) {
    int32_t slot = lone_unknown(sorter, equation);
    if (slot < 0 || (term_contents(sorter, equation->shape->term) & ~CONTAINS_CALL)) return false;
    int32_t variable = dae_row(sorter->dae, equation)[slot];
    if (!is_replaceable(sorter, variable) || !can_determine(sorter, equation, slot, SIM_DYNAMIC_PROGRAM)) return false;
    Solution solution = shape_solve(sorter->symbolic, equation->shape, slot);
    if (!solution.value) return false;
    divisors_add(sorter, equation, solution);
    const Term *value = solution.value;
    /* A number that is not finite stays a step, so that the run can say where it came from. */
    if (value->op == OP_NUMBER && value->number - value->number == 0) {
        sorter->parents[variable] = rewrite_number(&sorter->rewriter, value->number);
        return true;
    }
    DaeEquation binding = *equation;
    binding.kind = EQUATION_DEFINITION;
    const Term *definition = term_binary(sorter->symbolic, OP_EQUATION, term_slot(sorter->symbolic, slot), value);
    set_use(&binding, rewrite_part(sorter->dae, definition, equation->row));
    PUSH(sorter->dae->arena, sorter->dae->bindings, binding);
    variable_of(sorter, variable)->variability = VARIABILITY_PARAMETER;
    traits_of(sorter, variable)->is_derived = true;
    return true;
}

/* A relation between what have turned out to be parameters has no events, and may well be a constant. */
static void settle_crossing(Sorter *sorter, DaeEquation *equation) {
    if (equation->kind != EQUATION_DEFINITION || lone_unknown(sorter, equation) != 0) return;
    const Term *left = equation->shape->term->arguments[0], *right = equation->shape->term->arguments[1];
    if (right->op == OP_CROSSING && right->index == SIM_CROSSING_LESS) {
        right = term_make(sorter->symbolic, OP_LESS, 0, 2, right->arguments);
        set_use(equation,
                rewrite_part(sorter->dae, term_binary(sorter->symbolic, OP_EQUATION, left, right), equation->row));
    }
    if (!(term_contents(sorter, right) & CONTAINS_RUNTIME_OPERATOR))
        traits_of(sorter, dae_row(sorter->dae, equation)[0])->has_operator = false;
}

static int32_t sweep(Sorter *sorter, bool is_backward) {
    EquationVector *equations = &sorter->equations;
    int32_t removed = 0;
    FOR_EACH (i, equations->count) {
        DaeEquation *equation = &equations->items[is_backward ? equations->count - 1 - i : i];
        if (!needs_matching(equation)) continue;
        aliases_substitute(sorter, equation);
        drop_cancelled(sorter, equation);
        settle_crossing(sorter, equation);
        if ((equation->shape->slot_count == 2 && try_alias(sorter, equation)) || try_parameter(sorter, equation)) {
            equation->shape = NULL;
            removed++;
        }
    }
    return removed;
}

/* pre(a) and pre(b) can differ at the start although a = b, so a variable with a memory is never replaced. */
static void mark_irreplaceable(Sorter *sorter) {
    const FlatModel *flat = sorter->dae->flat;
    FOR_EACH (variable, sorter->dae->variables.count) {
        const DaeVariable *entry = variable_of(sorter, variable);
        bool is_fixed = variable < flat->variables.count && flat->variables.items[variable].is_fixed;
        if (entry->pre != NO_VARIABLE || (is_fixed && entry->variability == VARIABILITY_DISCRETE))
            traits_of(sorter, variable)->has_memory = true;
    }
    FOR_EACH (i, sorter->equations.count) {
        DaeEquation *equation = &sorter->equations.items[i];
        if (equation->kind != EQUATION_DEFINITION) continue;
        int32_t defined = left_variable(sorter, equation);
        bool has_operator = term_contents(sorter, equation->shape->term) & CONTAINS_RUNTIME_OPERATOR;
        traits_of(sorter, defined)->has_operator = has_operator;
        /* Index reduction may have to run an assignment of an algorithm backwards. */
        if (!has_operator && variable_of(sorter, defined)->variability == VARIABILITY_CONTINUOUS)
            equation->kind = EQUATION_REAL;
        else
            traits_of(sorter, defined)->is_defined = true;
    }
}

/* After a sweep that removed nothing, only the actions are out of date. */
static void substitute_all(Sorter *sorter, EquationVector *equations, bool is_swept) {
    int32_t kept = 0;
    FOR_EACH (i, equations->count) {
        DaeEquation *equation = &equations->items[i];
        if (!equation->shape) continue;
        if (!is_swept || !needs_matching(equation)) {
            aliases_substitute(sorter, equation);
            drop_cancelled(sorter, equation);
        }
        if (kept++ != i) equations->items[kept - 1] = *equation;
    }
    equations->count = kept;
}

void aliases_eliminate(Sorter *sorter) {
    mark_irreplaceable(sorter);
    int32_t removed = 0;
    FOR_EACH (round, MOST_SWEEPS) {
        removed = sweep(sorter, round % 2);
        if (removed == 0 || (round >= SURE_SWEEPS && removed < sorter->equations.count / SWEEP_YIELD)) break;
    }
    substitute_all(sorter, &sorter->equations, removed == 0);
    substitute_all(sorter, &sorter->initial_equations, false);
    substitute_all(sorter, &sorter->dae->bindings, false);
    FOR_EACH (variable, sorter->form->alias_count)
        if (!is_untouched(sorter, variable)) sorter->parents[variable] = find(sorter, variable);
}
