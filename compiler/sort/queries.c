/* Small questions about variables, terms and equations. */
#include "compiler/sort/sorter.h"

void traits_grow(Sorter *sorter) {
    int32_t count = sorter->dae->variables.count;
    RESERVE(sorter->scratch, sorter->traits, count - sorter->traits.count);
    Traits *traits = sorter->traits.items, plain = {.start = sorter->form->zero, .state_select = STATE_DEFAULT};
    for (int32_t variable = sorter->traits.count; variable < count; variable++) traits[variable] = plain;
    sorter->traits.count = count;
}

int term_contents(Sorter *sorter, const Term *term) {
    enum { IS_COMPUTED = 128 };
    while (sorter->contents.count <= term->id) PUSH(sorter->scratch, sorter->contents, 0);
    if (!sorter->contents.items[term->id]) {
        int contents = IS_COMPUTED;
        if (term->op == OP_HOMOTOPY) contents |= CONTAINS_HOMOTOPY;
        if (term->op == OP_CALL) contents |= CONTAINS_CALL | (term->routine->is_impure ? CONTAINS_IMPURE_CALL : 0);
        if (term->op == OP_CROSSING || term->op == OP_DELAY || term->op == OP_TRANSPORT || term->op == OP_SAMPLE)
            contents |= CONTAINS_RUNTIME_OPERATOR;
        FOR_EACH (i, term->count) contents |= term_contents(sorter, term->arguments[i]);
        sorter->contents.items[term->id] = (uint8_t)contents;
    }
    return sorter->contents.items[term->id] & ~IS_COMPUTED;
}

int32_t left_variable(const Sorter *sorter, const DaeEquation *equation) {
    const Term *left = equation->shape->term->arguments[0];
    if (left->op == OP_NEGATE) left = left->arguments[0];
    return left->op == OP_SLOT ? dae_row(sorter->dae, equation)[0] : NO_VARIABLE;
}

int32_t slot_of_variable(const Sorter *sorter, const DaeEquation *equation, int32_t variable) {
    const int32_t *row = dae_row(sorter->dae, equation);
    FOR_EACH (slot, equation->shape->slot_count)
        if (row[slot] == variable) return slot;
    return -1;
}

Variability term_variability(Sorter *sorter, const Term *term, int32_t row) {
    Derived derived = shape_of(sorter->symbolic, term);
    Variability most = VARIABILITY_CONSTANT;
    FOR_EACH (i, derived.shape->slot_count) {
        Variability operand = variable_of(sorter, sorter->dae->operands.items[row + derived.sources[i]])->variability;
        if (operand > most) most = operand;
    }
    return most;
}

bool is_parameter_term(Sorter *sorter, const Term *term, int32_t row) {
    return term_variability(sorter, term, row) <= VARIABILITY_PARAMETER;
}

Span variable_span(const Sorter *sorter, int32_t variable) {
    while (variable_of(sorter, variable)->base != NO_VARIABLE) variable = variable_of(sorter, variable)->base;
    const FlatModel *flat = sorter->dae->flat;
    return variable < flat->variables.count ? flat_declaration_of(flat, variable)->span : flat->span;
}

const char *variable_list(Sorter *sorter, const int32_t *variables, int32_t count) {
    enum { MOST_NAMES = 8 };
    Text text = {.arena = sorter->compilation->arena};
    int32_t shown = count > MOST_NAMES ? MOST_NAMES : count;
    FOR_EACH (i, shown) {
        if (i > 0) text_append(&text, i == count - 1 ? " and " : ", ");
        text_append(&text, dae_variable_name(sorter->scratch, sorter->dae, variables[i]));
    }
    if (shown < count) text_printf(&text, " and %d more", count - shown);
    return text_string(&text);
}

DaeEquation equate_variables(Sorter *sorter, Signed left, Signed right, Span span) {
    Symbolic *symbolic = sorter->symbolic;
    const Term *equality = term_binary(symbolic, OP_EQUATION, term_slot(symbolic, 0), term_slot(symbolic, 1));
    DaeEquation equation = {.span = span};
    equation.kind = variable_of(sorter, signed_variable(left))->is_real ? EQUATION_REAL : EQUATION_DISCRETE;
    set_use(&equation, rewrite_bind_term(&sorter->rewriter, equality, (Signed[]){left, right}));
    return equation;
}
