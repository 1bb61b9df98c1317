/* Operators that mean one thing during initialization and another afterwards, or that the runtime keeps records for:
 * initial(), homotopy, sample, delay, spatialDistribution and reinit. */
#include "compiler/sort/sorter.h"

typedef struct {
    Symbolic *symbolic;
    int32_t lambda;
} Blend;

static const Term *blend_homotopy(const void *context, const Term *term, const Term *const *arguments) {
    const Blend *blend = context;
    Symbolic *symbolic = blend->symbolic;
    if (term->op != OP_HOMOTOPY) return NULL;
    if (blend->lambda < 0) return arguments[0];
    const Term *weight = term_slot(symbolic, blend->lambda), *one = term_number(symbolic, 1);
    const Term *mixture =
        term_binary(symbolic, OP_SUM, term_binary(symbolic, OP_MULTIPLY, weight, arguments[0]),
                    term_binary(symbolic, OP_MULTIPLY, term_subtract(symbolic, one, weight), arguments[1]));
    /* At either end the other side is left alone, since it may not be defined there. */
    mixture =
        term_if(symbolic, term_binary(symbolic, OP_LESS, term_number(symbolic, 0), weight), mixture, arguments[1]);
    return term_if(symbolic, term_binary(symbolic, OP_LESS, weight, one), mixture, arguments[0]);
}

const Term *operators_resolve_homotopy(Sorter *sorter, const Term *term, int32_t lambda) {
    if (!(term_contents(sorter, term) & CONTAINS_HOMOTOPY)) return term;
    return term_rewrite(sorter->symbolic, term, blend_homotopy, &(Blend){sorter->symbolic, lambda});
}

typedef struct {
    Sorter *sorter;
    Map resolved[2]; /* shape to term, for after and during initialization */
    IntVector bindings;
} Splitter;

static Use variant_of(Splitter *splitter, const DaeEquation *equation, bool is_initial) {
    Sorter *sorter = splitter->sorter;
    const Shape *shape = equation->shape;
    const Term *term = map_get(&splitter->resolved[is_initial], shape);
    if (!term) {
        term = operators_resolve_homotopy(sorter, shape->term, is_initial ? shape->slot_count : -1);
        map_put(sorter->scratch, &splitter->resolved[is_initial], shape, term);
    }
    splitter->bindings.count = 0;
    FOR_EACH (slot, shape->slot_count) {
        int32_t variable = dae_row(sorter->dae, equation)[slot];
        if (variable == sorter->dae->initial) variable = rewrite_number(&sorter->rewriter, is_initial);
        PUSH(sorter->scratch, splitter->bindings, variable);
    }
    PUSH(sorter->scratch, splitter->bindings, sorter->form->homotopy);
    return rewrite_bind_term(&sorter->rewriter, term, splitter->bindings.items);
}

static bool has_two_forms(Sorter *sorter, const DaeEquation *equation) {
    return (term_contents(sorter, equation->shape->term) & CONTAINS_HOMOTOPY) ||
           slot_of_variable(sorter, equation, sorter->dae->initial) >= 0;
}

/* MLS 8.6: reinit(x, e) under initial() is the initial equation x = e. */
static void add_initial_reinit(Sorter *sorter, DaeEquation equation, Use use) {
    const Term *const *arguments = use.shape->term->arguments;
    if (!term_is_number(arguments[0], 1)) return;
    equation.kind = EQUATION_REAL;
    set_use(&equation,
            rewrite_part(sorter->dae, term_binary(sorter->symbolic, OP_EQUATION, arguments[1], arguments[2]), use.row));
    PUSH(sorter->scratch, sorter->initial_equations, equation);
}

void operators_split_initial(Sorter *sorter) {
    Splitter splitter = {.sorter = sorter};
    FOR_EACH (i, sorter->initial_equations.count) {
        DaeEquation *equation = &sorter->initial_equations.items[i];
        if (has_two_forms(sorter, equation)) set_use(equation, variant_of(&splitter, equation, true));
    }
    FOR_EACH (i, sorter->equations.count) {
        DaeEquation *equation = &sorter->equations.items[i];
        if (!has_two_forms(sorter, equation)) continue;
        Use initial = variant_of(&splitter, equation, true);
        if (equation->shape->term->op == OP_REINIT)
            add_initial_reinit(sorter, *equation, initial);
        else
            PUSH(sorter->scratch, sorter->variants, (InitialVariant){i, initial});
        set_use(equation, variant_of(&splitter, equation, false));
    }
}

/* A variable with the value of a term in the slots of `origin`, defined by a new equation if need be. */
static Signed operand_for(Sorter *sorter, const DaeEquation *origin, const Term *term, Variability variability) {
    Use use = rewrite_part(sorter->dae, term, origin->row);
    Signed operand;
    if (rewrite_as_operand(&sorter->rewriter, use, &operand)) return operand;
    Dae *dae = sorter->dae;
    if (is_parameter_term(sorter, term, origin->row) && !(term_contents(sorter, term) & CONTAINS_IMPURE_CALL)) {
        operand = dae_add_variable(dae, ROLE_AUXILIARY, VARIABILITY_PARAMETER, true);
        PUSH(dae->arena, sorter->form->programs[SIM_PARAMETER_PROGRAM],
             (Step){use, operand, NO_GROUP, NO_GROUP, origin->scope, origin->span});
        return operand;
    }
    operand = dae_add_variable(dae, ROLE_AUXILIARY, variability, true);
    traits_of(sorter, operand)->is_defined = true;
    Signed *bindings = arena_integers(sorter->scratch, use.shape->slot_count + 1, operand);
    FOR_EACH (slot, use.shape->slot_count) bindings[slot] = use_row(dae, use)[slot];
    const Term *definition =
        term_binary(sorter->symbolic, OP_EQUATION, term_slot(sorter->symbolic, use.shape->slot_count), use.shape->term);
    DaeEquation equation = {.scope = origin->scope, .span = origin->span, .kind = EQUATION_DEFINITION};
    set_use(&equation, rewrite_bind_term(&sorter->rewriter, definition, bindings));
    PUSH(sorter->scratch, sorter->equations, equation);
    return operand;
}

static Tracked track(Sorter *sorter, const DaeEquation *origin, const Term *special) {
    Symbolic *symbolic = sorter->symbolic;
    Signed *operands = arena_integers(sorter->dae->arena, special->count, 0);
    bool is_reinit = special->op == OP_REINIT;
    FOR_EACH (i, special->count) {
        const Term *argument = special->arguments[i];
        if (is_reinit && i == 2)
            argument = term_if(symbolic, special->arguments[0], argument, term_number(symbolic, 0));
        operands[i] = operand_for(sorter, origin, argument, is_reinit ? VARIABILITY_DISCRETE : VARIABILITY_CONTINUOUS);
    }
    Tracked tracked = {special->op, NO_VARIABLE, operands, special->count, origin->span};
    if (!is_reinit) tracked.variable = left_variable(sorter, origin);
    PUSH(sorter->dae->arena, sorter->form->tracked, tracked);
    return tracked;
}

/* The number is an operand, so that all delays have one shape. */
static int32_t number_operand(Sorter *sorter, int32_t number) {
    int32_t variable = dae_add_variable(sorter->dae, ROLE_AUXILIARY, VARIABILITY_CONSTANT, false);
    variable_of(sorter, variable)->value = number;
    return variable;
}

/* Makes equation `index` read  bindings[0] = operator(bindings[1], ...),  and  bindings[0] = at_start  at the start. */
static void redefine(Sorter *sorter, int32_t index, const Term *special, const Signed *bindings, int32_t count,
                     Signed at_start) {
    enum { MOST_ARGUMENTS = 5 };
    Symbolic *symbolic = sorter->symbolic;
    const Term *arguments[MOST_ARGUMENTS];
    FOR_EACH (i, count - 1) arguments[i] = term_slot(symbolic, i + 1);
    const Term *value = term_make(symbolic, special->op, special->index, count - 1, arguments);
    const Term *definition = term_binary(symbolic, OP_EQUATION, term_slot(symbolic, 0), value);
    DaeEquation *equation = &sorter->equations.items[index];
    set_use(equation, rewrite_bind_term(&sorter->rewriter, definition, bindings));
    DaeEquation initial = equate_variables(sorter, bindings[0], at_start, equation->span);
    PUSH(sorter->scratch, sorter->variants, (InitialVariant){index, use_of(&initial)});
}

static bool check_reinit(Sorter *sorter, Tracked reinit) {
    int32_t state = signed_variable(reinit.operands[1]);
    if (traits_of(sorter, state)->is_state) return true;
    report_error(sorter->compilation, reinit.span, "reinit-not-state",
                 "reinit needs a state, but other equations determine this variable (MLS 8.3.6)");
    return false;
}

bool operators_extract(Sorter *sorter) {
    bool is_valid = true;
    int32_t delay_count = 0, transport_count = 0, count = sorter->equations.count;
    FOR_EACH (i, count) {
        DaeEquation origin = sorter->equations.items[i];
        if (!origin.shape) continue;
        const Term *root = origin.shape->term, *special = root->op == OP_EQUATION ? root->arguments[1] : root;
        if (special->op == OP_REINIT) {
            is_valid &= check_reinit(sorter, track(sorter, &origin, special));
            sorter->equations.items[i].shape = NULL;
        } else if (special->op == OP_SAMPLE) {
            Tracked sample = track(sorter, &origin, special);
            variable_of(sorter, sample.variable)->is_input = true;
            sorter->equations.items[i].shape = NULL;
        } else if (special->op == OP_DELAY) {
            Tracked delay = track(sorter, &origin, special);
            Signed bindings[] = {delay.variable, number_operand(sorter, delay_count++), delay.operands[1]};
            redefine(sorter, i, special, bindings, COUNT_OF(bindings), delay.operands[0]);
        } else if (special->op == OP_TRANSPORT) {
            Tracked transport = track(sorter, &origin, special);
            const Signed *in = transport.operands;
            Signed bindings[] = {
                transport.variable, number_operand(sorter, transport_count++), in[0], in[1], in[2], in[3]};
            int32_t point_count = (transport.operand_count - 4) / 2;
            Signed at_start = in[special->index == 0 ? 4 + point_count : transport.operand_count - 1];
            redefine(sorter, i, special, bindings, COUNT_OF(bindings), at_start);
        }
    }
    return is_valid;
}
