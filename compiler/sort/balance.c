/* Says why a model's equations cannot determine its unknowns.
 * Method: a maximum matching, with a variable and its derivatives as one unknown; index reduction ends if and only if
 *         it is perfect (Pantelides 1988). What alternating paths reach from a left-over equation competes, and what
 *         they reach from a left-over unknown is undetermined (Dulmage and Mendelsohn 1958). */
#include "compiler/sort/sorter.h"

enum { MOST_REPORTS = 5, MOST_NOTES = 6 };

typedef struct {
    Sorter *sorter;
    const EquationVector *equations;
    bool is_as_written; /* before alias elimination */
    Matching matching;
    IntVector spare_equations, spare_variables;
} Balance;

static bool is_unknown(const Balance *balance, int32_t variable) {
    Sorter *sorter = balance->sorter;
    const DaeVariable *entry = variable_of(sorter, variable);
    if (entry->role != ROLE_MODEL && entry->role != ROLE_AUXILIARY) return false;
    if (balance->is_as_written) return !is_known(entry) || traits_of(sorter, variable)->is_derived;
    return !is_known(entry) && state_form_alias(sorter->form, variable) == variable;
}

static void add_edges(Balance *balance, const DaeEquation *equation) {
    Sorter *sorter = balance->sorter;
    FOR_EACH (slot, equation->shape->slot_count) {
        int32_t variable = dae_row(sorter->dae, equation)[slot];
        while (variable_of(sorter, variable)->role == ROLE_DERIVATIVE) variable = variable_of(sorter, variable)->base;
        /* Aliases have mixed up which variables are defined, so the equations as written get the laxer rule. */
        SimProgram rule =
            balance->is_as_written && equation->kind != EQUATION_DEFINITION ? SIM_INITIAL_PROGRAM : SIM_DYNAMIC_PROGRAM;
        if (is_unknown(balance, variable) && can_determine(sorter, equation, slot, rule))
            PUSH(balance->matching.arena, balance->matching.edges, variable);
    }
}

static bool takes_part(const Balance *balance, int32_t equation) {
    const Sorter *sorter = balance->sorter;
    bool is_derivative =
        !balance->is_as_written && equation < sorter->lineages.count && sorter->lineages.items[equation].source >= 0;
    return needs_matching(&balance->equations->items[equation]) && !is_derivative;
}

static Balance weigh(Sorter *sorter, Arena *arena, bool is_as_written) {
    Balance balance = {.sorter = sorter,
                       .equations = is_as_written ? &sorter->dae->equations : &sorter->equations,
                       .is_as_written = is_as_written,
                       .matching.arena = arena};
    Matching *matching = &balance.matching;
    matching_grow(matching, sorter->dae->variables.count);
    FOR_EACH (variable, sorter->dae->variables.count)
        matching->is_open.items[variable] = is_unknown(&balance, variable);
    FOR_EACH (i, balance.equations->count) {
        if (takes_part(&balance, i)) add_edges(&balance, &balance.equations->items[i]);
        matching_end_equation(matching);
    }
    matching_complete(matching);
    FOR_EACH (i, balance.equations->count)
        if (takes_part(&balance, i) && matching->variable_of.items[i] == UNMATCHED)
            PUSH(arena, balance.spare_equations, i);
    FOR_EACH (variable, sorter->dae->variables.count)
        if (matching->is_open.items[variable] && matching->equation_of.items[variable] == UNMATCHED)
            PUSH(arena, balance.spare_variables, variable);
    return balance;
}

static bool is_balanced(const Balance *balance) {
    return balance->spare_equations.count == 0 && balance->spare_variables.count == 0;
}

/* The modeller's own variables among these, unless there are none. */
static const char *named_list(Sorter *sorter, const IntVector *variables) {
    IntVector named = {0};
    FOR_EACH (i, variables->count)
        if (variable_of(sorter, variables->items[i])->role == ROLE_MODEL)
            PUSH(sorter->scratch, named, variables->items[i]);
    if (named.count) variables = &named;
    return variable_list(sorter, variables->items, variables->count);
}

static void add_equation_note(Sorter *sorter, Diagnostic *diagnostic, const DaeEquation *equation, const char *text) {
    FOR_EACH (i, diagnostic->notes.count)
        if (diagnostic->notes.items[i].span.begin == equation->span.begin) return;
    if (diagnostic->notes.count == MOST_NOTES || equation->span.begin == diagnostic->span.begin) return;
    Text scope = {.arena = sorter->scratch};
    flat_print_scope(&scope, sorter->dae->flat, equation->scope);
    diagnostic_add_note(sorter->compilation, diagnostic, equation->span, "%s%s%s", text, equation->scope ? ", in " : "",
                        text_string(&scope));
}

/* `Real x = 1` is often meant as an initial value. */
static void hint_at_start(Sorter *sorter, Diagnostic *diagnostic, int32_t variable) {
    const FlatModel *flat = sorter->dae->flat;
    FOR_EACH (i, flat->equations.count) {
        const Template *form = flat->equations.items[i].form;
        if (form->kind != TEMPLATE_BINDING) continue;
        const Expr *left = form->body.items[0]->as.sides.left;
        if (left->kind != EXPR_SLOT || flat->operands.items[flat->equations.items[i].row + left->as.slot] != variable)
            continue;
        diagnostic_add_detail(
            sorter->compilation, diagnostic,
            "hint: a value in a declaration holds at all times; an initial one is written %s(start = ...)",
            flat_declaration_of(flat, variable)->name);
        return;
    }
}

static void report_competition(Balance *balance, int32_t spare) {
    Sorter *sorter = balance->sorter;
    Matching *matching = &balance->matching;
    const DaeEquation *equations = balance->equations->items, *blamed = &equations[spare];
    matching_augment(matching, spare);
    const IntVector *contested = &matching->visited;
    if (!balance->is_as_written) {
        report_error(sorter->compilation, blamed->span, "singular-structure",
                     "the equations are singular: this one repeats or contradicts the others");
        return;
    }
    if (contested->count == 0) {
        Diagnostic *error = report_error(sorter->compilation, blamed->span, "too-many-equations",
                                         "this equation has no unknown that it could determine");
        diagnostic_add_detail(sorter->compilation, error,
                              "hint: a parameter gets its value in its declaration, and an input from outside");
        return;
    }
    FOR_EACH (i, contested->count) {
        const DaeEquation *rival = &equations[matching->equation_of.items[contested->items[i]]];
        if (!span_is_users(sorter->compilation, blamed->span) && span_is_users(sorter->compilation, rival->span))
            blamed = rival;
    }
    Diagnostic *diagnostic =
        report_error(sorter->compilation, blamed->span, "too-many-equations", "too many equations: %d compete for %s",
                     contested->count + 1, named_list(sorter, contested));
    if (contested->count == 1) hint_at_start(sorter, diagnostic, contested->items[0]);
    add_equation_note(sorter, diagnostic, &equations[spare], "a competing equation");
    FOR_EACH (i, contested->count)
        add_equation_note(sorter, diagnostic, &equations[matching->equation_of.items[contested->items[i]]],
                          "a competing equation");
}

/* The same matching with the sides swapped, so that a search from an unknown finds those that share its lack. */
static Matching transpose(const Matching *matching) {
    Arena *arena = matching->arena;
    int32_t equation_count = matching->variable_of.count, variable_count = matching->equation_of.count;
    IntVector *users = NEW_ARRAY(arena, IntVector, variable_count);
    FOR_EACH (equation, equation_count)
        for (int32_t edge = matching->first_edge.items[equation]; edge < matching->first_edge.items[equation + 1];
             edge++)
            PUSH(arena, users[matching->edges.items[edge]], equation);
    Matching transposed = {.arena = arena};
    matching_grow(&transposed, equation_count);
    FOR_EACH (equation, equation_count) transposed.is_open.items[equation] = true;
    FOR_EACH (variable, variable_count) {
        vector_append(arena, &transposed.edges, users[variable].items, users[variable].count);
        matching_end_equation(&transposed);
        if (matching->equation_of.items[variable] != UNMATCHED)
            matching_pair(&transposed, variable, matching->equation_of.items[variable]);
    }
    return transposed;
}

/* The declaration of the variable or, inside a library, that of the user's component around it. */
static Span users_span(Sorter *sorter, int32_t variable) {
    const FlatModel *flat = sorter->dae->flat;
    Span span = variable_span(sorter, variable);
    int32_t scope = variable < flat->variables.count ? flat_declaration_of(flat, variable)->scope : 0;
    for (; scope > 0 && !span_is_users(sorter->compilation, span); scope = flat->scopes.items[scope].parent)
        span = flat->scopes.items[scope].span;
    return span_is_users(sorter->compilation, span) ? span : variable_span(sorter, variable);
}

/* An input of a component among these that is in no connection, or NO_VARIABLE. */
static int32_t find_open_input(Sorter *sorter, const IntVector *variables) {
    const FlatModel *flat = sorter->dae->flat;
    bool *is_connected = NEW_ARRAY(sorter->scratch, bool, flat->variables.count);
    FOR_EACH (i, flat->connections.count)
        is_connected[flat->connections.items[i].left] = is_connected[flat->connections.items[i].right] = true;
    FOR_EACH (i, variables->count) {
        int32_t variable = variables->items[i];
        if (variable < flat->variables.count && !is_connected[variable] &&
            flat_declaration_of(flat, variable)->causality == CAUSALITY_INPUT)
            return variable;
    }
    return NO_VARIABLE;
}

static void report_lack(Balance *balance, Matching *transposed, int32_t spare) {
    Sorter *sorter = balance->sorter;
    matching_augment(transposed, spare);
    const IntVector *shared = &transposed->visited;
    IntVector variables = {0};
    PUSH(sorter->scratch, variables, spare);
    FOR_EACH (i, shared->count) PUSH(sorter->scratch, variables, balance->matching.variable_of.items[shared->items[i]]);
    const char *code = balance->is_as_written ? "too-few-equations" : "singular-structure";
    int32_t input = balance->is_as_written ? find_open_input(sorter, &variables) : NO_VARIABLE;
    Span span = users_span(sorter, input == NO_VARIABLE ? spare : input);
    const char *names = named_list(sorter, &variables);
    Diagnostic *diagnostic =
        shared->count == 0
            ? report_error(sorter->compilation, span, code, "no equation determines %s", names)
            : report_error(sorter->compilation, span, code, "too few equations: only %d for the %d unknowns %s",
                           shared->count, variables.count, names);
    if (input != NO_VARIABLE)
        diagnostic_add_detail(sorter->compilation, diagnostic, "hint: the input %s is not connected",
                              variable_list(sorter, &input, 1));
    FOR_EACH (i, shared->count)
        add_equation_note(sorter, diagnostic, &balance->equations->items[shared->items[i]], "they share this equation");
}

static void report(Balance *balance) {
    Sorter *sorter = balance->sorter;
    int32_t first_diagnostic = sorter->compilation->diagnostics.count;
    FOR_EACH (i, balance->spare_equations.count)
        if (i < MOST_REPORTS) report_competition(balance, balance->spare_equations.items[i]);
    Matching transposed = transpose(&balance->matching);
    FOR_EACH (i, balance->spare_variables.count)
        if (i < MOST_REPORTS) report_lack(balance, &transposed, balance->spare_variables.items[i]);
    Diagnostic *first = sorter->compilation->diagnostics.items[first_diagnostic];
    int32_t unknowns = sorter->form->equation_count;
    int32_t equations = unknowns + balance->spare_equations.count - balance->spare_variables.count;
    if (equations != unknowns)
        diagnostic_add_detail(sorter->compilation, first, "the model has %d equation%s for %d unknown%s (MLS 4.7)",
                              equations, equations == 1 ? "" : "s", unknowns, unknowns == 1 ? "" : "s");
    else if (!balance->is_as_written && sorter->dae->flat->connections.count)
        diagnostic_add_detail(sorter->compilation, first,
                              "hint: a network needs a reference for its potentials, such as a ground, and its ideal "
                              "sources must not form a loop");
}

bool balance_check(Sorter *sorter) {
    Arena *arena = arena_scratch(sorter->scratch);
    Balance reduced = weigh(sorter, arena, false);
    if (!is_balanced(&reduced)) {
        sorter->allows_weak_edges = true;
        reduced = weigh(sorter, arena, false);
    }
    bool is_valid = is_balanced(&reduced);
    if (!is_valid) {
        Balance as_written = weigh(sorter, arena, true);
        report(is_balanced(&as_written) ? &reduced : &as_written);
    }
    arena_release(arena);
    return is_valid;
}
