/* Index reduction: differentiates constraints until the equations can be solved for the highest derivatives.
 * Input:  the dynamic equations, aliases removed.
 * Output: those and their derivatives, linked by `Sorter.lineages`; a perfect matching if nothing was differentiated.
 * Method: Pantelides, SIAM J. Sci. Stat. Comput. 9(2), 1988. A variable that asks to be a state is then differentiated
 *         too, so that state selection can choose it. */
#include "compiler/sort/sorter.h"

/* Mechanics needs 2 and an inverse model one per lag; an equation that needs more has lost its unknowns. */
enum { MOST_DIFFERENTIATIONS = 32 };

enum { SEED_ZERO, SEED_ONE, SEED_VARIABLE };

typedef struct {
    Derived derived; /* slot n + i is the derivative of slot i; no shape if there is an obstacle */
    const Term *obstacle;
} TimeDerivative;

typedef struct {
    Sorter *sorter;
    System *system;
    KeyTable patterns;
    VECTOR(TimeDerivative) derivatives; /* by pattern */
    IntVector pattern, pending, members, raised;
} Reduction;

static TimeDerivative derive_shape(Reduction *reduction, const DaeEquation *equation) {
    Sorter *sorter = reduction->sorter;
    int32_t count = equation->shape->slot_count;
    reduction->pattern.count = 0;
    FOR_EACH (slot, count) {
        int32_t variable = dae_row(sorter->dae, equation)[slot];
        bool varies = variable_of(sorter, variable)->variability == VARIABILITY_CONTINUOUS;
        PUSH(sorter->scratch, reduction->pattern,
             variable == sorter->dae->time ? SEED_ONE : (varies ? SEED_VARIABLE : SEED_ZERO));
    }
    PUSH(sorter->scratch, reduction->pattern, equation->shape->id);
    int32_t key = key_intern(sorter->scratch, &reduction->patterns, reduction->pattern.items,
                             sizeof(int32_t) * (size_t)reduction->pattern.count);
    if (key < reduction->derivatives.count) return reduction->derivatives.items[key];
    const Term **seeds = NEW_ARRAY(sorter->scratch, const Term *, count);
    FOR_EACH (slot, count) {
        if (reduction->pattern.items[slot] == SEED_ONE) seeds[slot] = term_number(sorter->symbolic, 1);
        if (reduction->pattern.items[slot] == SEED_VARIABLE) seeds[slot] = term_slot(sorter->symbolic, count + slot);
    }
    TimeDerivative result = {0};
    const Term *term =
        term_derivative(sorter->symbolic, equation->shape->term, seeds, DERIVATIVE_IN_TIME, &result.obstacle);
    if (term) result.derived = shape_of(sorter->symbolic, term);
    PUSH(sorter->scratch, reduction->derivatives, result);
    return result;
}

/* der(variable), which takes the variable's place among the unknowns. */
static int32_t raise_variable(Reduction *reduction, int32_t variable) {
    Sorter *sorter = reduction->sorter;
    if (variable_of(sorter, variable)->derivative != NO_VARIABLE) return variable_of(sorter, variable)->derivative;
    int32_t derivative = dae_derivative_of(sorter->dae, variable);
    bool is_input = variable_of(sorter, variable)->is_input;
    variable_of(sorter, derivative)->is_input = is_input;
    Matching *matching = &reduction->system->matching;
    matching_grow(matching, sorter->dae->variables.count);
    matching->is_open.items[variable] = false;
    matching->is_open.items[derivative] = !is_input;
    PUSH(sorter->scratch, reduction->raised, variable);
    return derivative;
}

static int32_t order_of(const Sorter *sorter, int32_t equation) {
    int32_t order = 0;
    while ((equation = sorter->lineages.items[equation].source) >= 0) order++;
    return order;
}

static bool check_differentiable(Reduction *reduction, int32_t index) {
    Sorter *sorter = reduction->sorter;
    const DaeEquation *equation = &sorter->equations.items[index];
    TimeDerivative derivative = derive_shape(reduction, equation);
    if (order_of(sorter, index) == MOST_DIFFERENTIATIONS) {
        report_error(
            sorter->compilation, equation->span, "singular-structure",
            "the equations are singular: this constraint determines nothing after %d differentiations, the limit",
            MOST_DIFFERENTIATIONS);
        return false;
    }
    if (derivative.derived.shape) return true;
    const Term *obstacle = derivative.obstacle;
    while (obstacle && obstacle->op == OP_RESULT) obstacle = obstacle->arguments[0];
    if (obstacle && obstacle->op == OP_CALL)
        report_error(
            sorter->compilation, equation->span, "not-differentiable",
            "this equation constrains states, so it must be differentiated, but %s has no derivative; give it a "
            "derivative annotation (MLS 12.7)",
            obstacle->routine->name);
    else
        report_unsupported(sorter->compilation, equation->span, "the derivative of delay or spatialDistribution");
    return false;
}

static void differentiate(Reduction *reduction, int32_t index) {
    Sorter *sorter = reduction->sorter;
    DaeEquation equation = sorter->equations.items[index];
    Derived derived = derive_shape(reduction, &equation).derived;
    Signed *bindings = rewrite_bindings(&sorter->rewriter, derived.shape->slot_count);
    int32_t count = equation.shape->slot_count;
    FOR_EACH (slot, derived.shape->slot_count) {
        int32_t source = derived.sources[slot], variable = dae_row(sorter->dae, &equation)[source % count];
        bindings[slot] = source < count ? variable : raise_variable(reduction, variable);
    }
    set_use(&equation, rewrite_bind(&sorter->rewriter, derived.shape, bindings));
    equation.kind = EQUATION_REAL;
    sorter->lineages.items[index].derivative = sorter->equations.count;
    PUSH(sorter->scratch, sorter->equations, equation);
    PUSH(sorter->scratch, sorter->lineages, (Lineage){index, -1});
}

/* The unmatched equation and those that it competes with, after a failed search. */
static void collect_members(Reduction *reduction, int32_t equation) {
    const Matching *matching = &reduction->system->matching;
    reduction->members.count = 0;
    PUSH(reduction->sorter->scratch, reduction->members, equation);
    FOR_EACH (i, matching->visited.count)
        PUSH(reduction->sorter->scratch, reduction->members, matching->equation_of.items[matching->visited.items[i]]);
}

static void differentiate_members(Reduction *reduction) {
    Sorter *sorter = reduction->sorter;
    Matching *matching = &reduction->system->matching;
    reduction->raised.count = 0;
    FOR_EACH (i, matching->visited.count) raise_variable(reduction, matching->visited.items[i]);
    FOR_EACH (i, reduction->members.count) differentiate(reduction, reduction->members.items[i]);
    system_extend(sorter, reduction->system);
    FOR_EACH (i, reduction->members.count) {
        int32_t equation = reduction->members.items[i], variable = matching->variable_of.items[equation];
        int32_t derivative = sorter->lineages.items[equation].derivative;
        matching_release(matching, equation);
        if (variable == UNMATCHED ||
            !matching_try_pair(matching, derivative, variable_of(sorter, variable)->derivative))
            PUSH(sorter->scratch, reduction->pending, derivative);
    }
    /* A derivative can also bring in variables that the search had no edge to. Their equations look for others. */
    FOR_EACH (i, reduction->raised.count) {
        int32_t orphan = matching->equation_of.items[reduction->raised.items[i]];
        if (orphan == UNMATCHED) continue;
        matching_release(matching, orphan);
        PUSH(sorter->scratch, reduction->pending, orphan);
    }
}

static bool settle_pending(Reduction *reduction) {
    while (reduction->pending.count > 0) {
        int32_t equation = reduction->pending.items[--reduction->pending.count];
        if (matching_augment(&reduction->system->matching, equation)) continue;
        collect_members(reduction, equation);
        FOR_EACH (i, reduction->members.count)
            if (!check_differentiable(reduction, reduction->members.items[i])) return false;
        differentiate_members(reduction);
    }
    return true;
}

/* A differentiated constraint, or der(s) = v. Any other equation for a derivative is part of the dynamics. */
static bool is_kinematic(Sorter *sorter, int32_t equation) {
    const Shape *shape = sorter->equations.items[equation].shape;
    const Term *value = shape->slot_count == 2 ? shape_solve(sorter->symbolic, shape, 0).value : NULL;
    if (value && value->op == OP_NEGATE) value = value->arguments[0];
    return sorter->lineages.items[equation].source >= 0 || (value && value->op == OP_SLOT);
}

/* Whether the members tie their variables to states, and to nothing whose derivative is not at hand. */
static bool members_follow_states(Reduction *reduction) {
    Sorter *sorter = reduction->sorter;
    const Matching *matching = &reduction->system->matching;
    FOR_EACH (i, matching->visited.count) {
        int32_t variable = matching->visited.items[i];
        if (variable_of(sorter, variable)->role == ROLE_DERIVATIVE &&
            !is_kinematic(sorter, matching->equation_of.items[variable]))
            return false;
    }
    bool reads_state = false;
    FOR_EACH (i, reduction->members.count) {
        const DaeEquation *equation = &sorter->equations.items[reduction->members.items[i]];
        Derived derived = derive_shape(reduction, equation).derived;
        if (!derived.shape) return false;
        FOR_EACH (slot, derived.shape->slot_count) {
            int32_t source = derived.sources[slot] - equation->shape->slot_count;
            if (source < 0) continue;
            int32_t variable = dae_row(sorter->dae, equation)[source];
            const DaeVariable *entry = variable_of(sorter, variable);
            if (entry->is_input || traits_of(sorter, variable)->is_defined) return false;
            reads_state |= entry->derivative != NO_VARIABLE;
        }
    }
    return reads_state;
}

static bool offer_as_state(Reduction *reduction, int32_t variable) {
    Matching *matching = &reduction->system->matching;
    int32_t equation = matching->equation_of.items[variable];
    if (equation == UNMATCHED || variable_of(reduction->sorter, variable)->variability != VARIABILITY_CONTINUOUS)
        return true;
    matching_release(matching, equation);
    matching->is_open.items[variable] = false;
    if (matching_augment(matching, equation)) UNREACHABLE(); /* the matching was perfect */
    collect_members(reduction, equation);
    if (members_follow_states(reduction)) {
        raise_variable(reduction, variable);
        differentiate_members(reduction);
        return settle_pending(reduction);
    }
    matching->is_open.items[variable] = true;
    matching_pair(matching, equation, variable);
    return true;
}

static bool is_highest_unknown(Sorter *sorter, int32_t variable) {
    const DaeVariable *entry = variable_of(sorter, variable);
    if (is_known(entry) || entry->derivative != NO_VARIABLE) return false;
    if (entry->role == ROLE_DERIVATIVE) return variable_of(sorter, entry->base)->derivative == variable;
    return state_form_alias(sorter->form, variable) == variable;
}

/* Returns whether the matching is perfect. */
static bool match_highest(Reduction *reduction) {
    Sorter *sorter = reduction->sorter;
    System *system = reduction->system;
    system->matching = (Matching){.arena = system->matching.arena};
    system_extend(sorter, system);
    int32_t surplus = 0;
    FOR_EACH (variable, sorter->dae->variables.count) {
        system->matching.is_open.items[variable] = is_highest_unknown(sorter, variable);
        surplus += system->matching.is_open.items[variable];
    }
    matching_complete(&system->matching);
    reduction->pending.count = 0;
    for (int32_t i = sorter->equations.count - 1; i >= 0; i--) {
        if (!needs_matching(&sorter->equations.items[i])) continue;
        surplus--;
        if (system->matching.variable_of.items[i] == UNMATCHED) PUSH(sorter->scratch, reduction->pending, i);
    }
    return surplus == 0 && reduction->pending.count == 0;
}

static bool expose_hidden_constraints(Reduction *reduction) {
    Sorter *sorter = reduction->sorter;
    for (;;) {
        IntVector replaced = dependence_find(sorter, reduction->system);
        if (replaced.count == 0) return true;
        system_extend(sorter, reduction->system);
        FOR_EACH (i, replaced.count) {
            matching_release(&reduction->system->matching, replaced.items[i]);
            sorter->equations.items[replaced.items[i]].shape = NULL;
            PUSH(sorter->scratch, reduction->pending, sorter->lineages.count);
            PUSH(sorter->scratch, sorter->lineages, (Lineage){-1, -1});
        }
        if (!balance_check(sorter) || !settle_pending(reduction)) return false;
    }
}

bool index_reduce(Sorter *sorter, System *system) {
    Reduction reduction = {.sorter = sorter, .system = system};
    if (!match_highest(&reduction)) {
        if (!balance_check(sorter)) return false;
        if (sorter->allows_weak_edges) match_highest(&reduction);
    }
    FOR_EACH (i, sorter->equations.count) PUSH(sorter->scratch, sorter->lineages, (Lineage){-1, -1});
    if (!settle_pending(&reduction) || !expose_hidden_constraints(&reduction)) return false;
    FOR_EACH (variable, sorter->dae->flat->variables.count)
        if (traits_of(sorter, variable)->state_select >= STATE_PREFER && !offer_as_state(&reduction, variable))
            return false;
    return true;
}
