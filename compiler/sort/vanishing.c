/* False states: variables whose derivatives occur only with coefficients that the parameters make zero, as where a
 * function computes the capacitance of a junction that was given none.
 * Input:  the dynamic equations, parameters sorted.
 * Output: without the parameters' final values, whether there may be a false state. With them, if there is one, the
 *         equations less the terms that vanish, and for each an assertion that it does.
 * Method: zeros are followed through products, branches and explicit definitions. A call is run at scattered points. */
#include "compiler/sort/sorter.h"

#include <math.h>

enum {
    MOST_VISITS = 200, /* terms for one coefficient; definitions may be circular */
    CALL_POINTS = 24,
    FEWEST_CALL_POINTS = 6, /* the others may lie outside the function's domain */
    MAGNITUDES = 4          /* of a call's arguments: 0.1 to 100 */
};

typedef struct {
    Sorter *sorter;
    Arena *arena;
    int32_t *definition_of; /* by variable: an equation that has it alone on the left, or -1 */
    Prober *prober;
    int32_t visits_left;
} Search;

typedef struct {
    int32_t equation, slot;
} Occurrence;

static bool is_sure(const Search *search) {
    return search->sorter->options.parameter_values != NULL;
}

static int32_t definition_of(Search *search, int32_t variable) {
    Sorter *sorter = search->sorter;
    if (search->definition_of) return search->definition_of[variable];
    search->definition_of = arena_integers(search->arena, sorter->dae->variables.count, -1);
    for (int32_t i = sorter->equations.count - 1; i >= 0; i--) {
        const DaeEquation *equation = &sorter->equations.items[i];
        int32_t left = equation->kind == EQUATION_REAL ? left_variable(sorter, equation) : NO_VARIABLE;
        if (left != NO_VARIABLE) search->definition_of[left] = i;
    }
    return search->definition_of[variable];
}

static bool may_be_zero(const Search *search, double value) {
    return value == 0 || (isnan(value) && !is_sure(search));
}

static bool has_zero_parameter(Search *search, const Term *call, int32_t row) {
    FOR_EACH (i, call->count) {
        const Term *argument = call->arguments[i];
        if (call->routine->inputs[i] != PORT_DISCRETE && is_parameter_term(search->sorter, argument, row) &&
            may_be_zero(search, probe_term(search->sorter, argument, row, 0)))
            return true;
    }
    return false;
}

/* False if an argument has no value, as a mode that changes during the run has none. */
static bool scatter_arguments(Search *search, const Term *call, int32_t row, int32_t point, double *inputs) {
    FOR_EACH (i, call->count) {
        const Term *argument = call->arguments[i];
        if (is_parameter_term(search->sorter, argument, row))
            inputs[i] = probe_term(search->sorter, argument, row, 0);
        else if (call->routine->inputs[i] != PORT_DISCRETE)
            inputs[i] = (2 * probe_noise(i, point) - 1) * pow(10, point % MAGNITUDES - 1);
        else
            return false;
    }
    return true;
}

static bool result_vanishes(Search *search, const Term *result, int32_t row) {
    const Term *call = result->arguments[0];
    if (call->op != OP_CALL || call->routine->is_impure || !has_zero_parameter(search, call, row)) return false;
    if (!is_sure(search)) return true;
    if (!search->prober) search->prober = routines_prober(search->sorter->compilation, search->arena);
    double *inputs = NEW_ARRAY(search->arena, double, call->count);
    int32_t zero_count = 0;
    FOR_EACH (point, CALL_POINTS) {
        if (!scatter_arguments(search, call, row, point, inputs)) return false;
        double value = routine_probe(search->prober, call->routine, inputs, result->index);
        if (value != 0 && !isnan(value)) return false;
        zero_count += value == 0;
    }
    return zero_count >= FEWEST_CALL_POINTS;
}

static bool vanishes(Search *search, const Term *term, int32_t row) {
    Sorter *sorter = search->sorter;
    const Term *const *arguments = term->arguments;
    if (--search->visits_left < 0) return false;
    if (is_parameter_term(sorter, term, row)) return may_be_zero(search, probe_term(sorter, term, row, 0));
    switch (term->op) {
    case OP_SLOT: {
        int32_t index = definition_of(search, sorter->dae->operands.items[row + term->index]);
        const DaeEquation *definition = index < 0 ? NULL : &sorter->equations.items[index];
        return definition && vanishes(search, definition->shape->term->arguments[1], definition->row);
    }
    case OP_SUM:
        FOR_EACH (i, term->count)
            if (!vanishes(search, arguments[i], row)) return false;
        return true;
    case OP_NEGATE:
    case OP_DIVIDE: return vanishes(search, arguments[0], row);
    case OP_MULTIPLY: return vanishes(search, arguments[0], row) || vanishes(search, arguments[1], row);
    case OP_IF: {
        double condition =
            is_parameter_term(sorter, arguments[0], row) ? probe_term(sorter, arguments[0], row, 0) : NAN;
        return (condition == 0 || vanishes(search, arguments[1], row)) &&
               (condition == 1 || vanishes(search, arguments[2], row));
    }
    case OP_RESULT: return result_vanishes(search, term, row);
    default: return false;
    }
}

/* Of a slot that occurs linearly; NULL may stand for a number. All partials at once would differentiate the calls. */
static const Term *coefficient_of(Sorter *sorter, const Shape *shape, int32_t slot) {
    return term_contents(sorter, shape->term) & CONTAINS_CALL ? shape_solve(sorter->symbolic, shape, slot).divisor
                                                              : shape_partials(sorter->symbolic, shape)[slot];
}

/* A coefficient of parameters alone becomes a divisor, which the run checks with the values that it is given. */
static bool coefficient_vanishes(Search *search, const DaeEquation *equation, int32_t slot) {
    Sorter *sorter = search->sorter;
    if (equation->kind != EQUATION_REAL || shape_slot_uses(sorter->symbolic, equation->shape)[slot] != SLOT_LINEAR)
        return false;
    const Term *coefficient = coefficient_of(sorter, equation->shape, slot);
    if (!coefficient || coefficient->op == OP_NUMBER) return false;
    search->visits_left = MOST_VISITS;
    return (is_sure(search) || !is_parameter_term(sorter, coefficient, equation->row)) &&
           vanishes(search, coefficient, equation->row);
}

static void assert_vanishing(Sorter *sorter, DaeEquation equation, int32_t slot) {
    Symbolic *symbolic = sorter->symbolic;
    const char *message =
        arena_printf(sorter->scratch,
                     "the model was compiled without %s, whose coefficient was zero; compile it with these parameters",
                     dae_variable_name(sorter->scratch, sorter->dae, dae_row(sorter->dae, &equation)[slot]));
    const Term *coefficient = coefficient_of(sorter, equation.shape, slot);
    const Term *arguments[] = {term_binary(symbolic, OP_EQUAL, coefficient, term_number(symbolic, 0)),
                               term_string(symbolic, message), term_number(symbolic, 1)};
    set_use(&equation, rewrite_part(sorter->dae, term_make(symbolic, OP_ASSERT, 0, 3, arguments), equation.row));
    equation.kind = EQUATION_ACTION;
    PUSH(sorter->scratch, sorter->equations, equation);
}

/* The occurrences of one equation are neighbours. */
static void drop_occurrences(Sorter *sorter, const Occurrence *occurrences, int32_t count) {
    for (int32_t first = 0, end; first < count; first = end) {
        int32_t index = occurrences[first].equation;
        DaeEquation equation = sorter->equations.items[index];
        for (end = first; end < count && occurrences[end].equation == index; end++)
            assert_vanishing(sorter, equation, occurrences[end].slot);
        Signed *bindings = rewrite_bindings(&sorter->rewriter, equation.shape->slot_count);
        FOR_EACH (slot, equation.shape->slot_count) bindings[slot] = dae_row(sorter->dae, &equation)[slot];
        for (int32_t i = first; i < end; i++) bindings[occurrences[i].slot] = sorter->form->zero;
        set_use(&sorter->equations.items[index], rewrite_bind(&sorter->rewriter, equation.shape, bindings));
    }
    attributes_find_differentiated(sorter);
}

void vanishing_drop(Sorter *sorter) {
    Search search = {.sorter = sorter, .arena = arena_scratch(sorter->scratch)};
    VECTOR(Occurrence) vanishing = {0};
    bool *does_count = NEW_ARRAY(search.arena, bool, sorter->dae->variables.count);
    FOR_EACH (index, sorter->equations.count) {
        const DaeEquation *equation = &sorter->equations.items[index];
        FOR_EACH (slot, needs_matching(equation) ? equation->shape->slot_count : 0) {
            int32_t variable = dae_row(sorter->dae, equation)[slot];
            if (variable_of(sorter, variable)->role != ROLE_DERIVATIVE) continue;
            if (coefficient_vanishes(&search, equation, slot))
                PUSH(search.arena, vanishing, (Occurrence){index, slot});
            else
                does_count[variable] = true;
        }
    }
    bool has_false_state = false;
    FOR_EACH (i, vanishing.count) {
        Occurrence at = vanishing.items[i];
        has_false_state |= !does_count[dae_row(sorter->dae, &sorter->equations.items[at.equation])[at.slot]];
    }
    if (has_false_state && is_sure(&search)) drop_occurrences(sorter, vanishing.items, vanishing.count);
    sorter->form->may_have_false_states = has_false_state && !is_sure(&search);
    arena_release(search.arena);
}
