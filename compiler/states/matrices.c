/* A, B, C and D of a linear model, in terms of its parameters. */
#include "compiler/states/presenter.h"

/* Past these sizes nobody would read the matrices; `simcc linearize` gives their numbers. */
enum { MOST_STATES = 40, LARGEST_ENTRY = 400 };

typedef struct {
    IntVector slots;
    TermVector terms;
} Rows;

static bool is_parameter(const Presenter *presenter, int32_t slot) {
    return presenter->dae->variables.items[slot].variability <= VARIABILITY_PARAMETER ||
           presenter->dae->variables.items[slot].is_free;
}

/* The coefficient of a variable; NULL unless parameters alone decide it. */
static const Term *coefficient(Presenter *presenter, const Term *term, int32_t variable) {
    Symbolic *symbolic = presenter->symbolic;
    Derived parts = shape_of(symbolic, term);
    const Term **slots = NEW_ARRAY(presenter->arena, const Term *, parts.shape->slot_count),
               *found = term_number(symbolic, 0);
    FOR_EACH (i, parts.shape->slot_count) slots[i] = term_slot(symbolic, parts.sources[i]);
    FOR_EACH (i, parts.shape->slot_count) {
        if (parts.sources[i] != variable) continue;
        if (shape_slot_uses(symbolic, parts.shape)[i] != SLOT_LINEAR) return NULL;
        found = term_substitute(symbolic, shape_partials(symbolic, parts.shape)[i], slots);
    }
    parts = shape_of(symbolic, found);
    FOR_EACH (i, parts.shape->slot_count)
        if (!is_parameter(presenter, parts.sources[i])) return NULL;
    return tree_size(found, LARGEST_ENTRY) < LARGEST_ENTRY ? presenter_tidy(presenter, found) : NULL;
}

/* Whether the term reads only states, inputs, parameters and time. */
static bool is_closed(const Presenter *presenter, const Term *term) {
    Derived parts = shape_of(presenter->symbolic, term);
    FOR_EACH (i, parts.shape->slot_count) {
        int32_t slot = parts.sources[i];
        const DaeVariable *variable = &presenter->dae->variables.items[slot];
        bool is_input = variable->is_input && (variable->role == ROLE_MODEL || slot == presenter->dae->time);
        if (!is_input && !presenter->entries[slot].is_state && !is_parameter(presenter, slot)) return false;
    }
    return true;
}

static bool print_matrix(Presenter *presenter, Text *text, const char *name, const Rows *rows,
                         const IntVector *columns) {
    if (rows->terms.count == 0 || columns->count == 0) return true;
    FOR_EACH (i, rows->terms.count) {
        if (!is_closed(presenter, rows->terms.items[i])) return false;
        if (i == 0) text_printf(text, "//   %s = [", name);
        FOR_EACH (j, columns->count) {
            const Term *entry = coefficient(presenter, rows->terms.items[i], columns->items[j]);
            if (!entry) return false;
            text_printf(text, "%s%s",
                        j > 0                ? ", "
                        : i == 0             ? ""
                        : columns->count > 2 ? ";\n//        "
                                             : "; ",
                        presenter_text(presenter, entry, TYPE_REAL));
        }
    }
    text_append(text, "]\n");
    return true;
}

static void print_vector(Presenter *presenter, Text *text, const char *name, const IntVector *slots) {
    if (slots->count == 0) return;
    text_printf(text, "//   %s = {", name);
    FOR_EACH (i, slots->count) text_printf(text, "%s%s", i > 0 ? ", " : "", presenter_name(presenter, slots->items[i]));
    text_append(text, "}\n");
}

static void add_row(Presenter *presenter, Rows *rows, int32_t slot, Signed value, const Term *const *expanded) {
    PUSH(presenter->arena, rows->slots, slot);
    PUSH(presenter->arena, rows->terms,
         term_substitute(presenter->symbolic, definitions_operand(presenter->dae, value), expanded));
}

void states_print_matrices(Presenter *presenter, Text *text) {
    const StateForm *form = presenter->form;
    const Dae *dae = presenter->dae;
    if (form->states.count > MOST_STATES || form->tracked.count > 0) return;
    const Term **expanded = COPY_ARRAY(presenter->arena, presenter->inserted, presenter->count);
    const DefinitionVector *steps = &presenter->programs[SIM_DYNAMIC_PROGRAM];
    FOR_EACH (i, steps->count)
        if (steps->items[i].kind == DEFINITION_EXPLICIT)
            expanded[steps->items[i].target] = term_substitute(presenter->symbolic, steps->items[i].term, expanded);
    Rows states = {0}, outputs = {0};
    IntVector inputs = {0};
    FOR_EACH (i, form->states.count)
        add_row(presenter, &states, form->states.items[i], dae->variables.items[form->states.items[i]].derivative,
                expanded);
    FOR_EACH (i, dae->flat->variables.count) {
        const Declaration *declaration = flat_declaration_of(dae->flat, i);
        if (!declaration->is_top_level || declaration->type->kind != TYPE_REAL) continue;
        if (dae->variables.items[i].is_input) PUSH(presenter->arena, inputs, i);
        if (declaration->causality == CAUSALITY_OUTPUT)
            add_row(presenter, &outputs, i, state_form_alias(form, i), expanded);
    }
    Text matrices = {.arena = presenter->arena};
    if (!print_matrix(presenter, &matrices, "A", &states, &states.slots) ||
        !print_matrix(presenter, &matrices, "B", &states, &inputs) ||
        !print_matrix(presenter, &matrices, "C", &outputs, &states.slots) ||
        !print_matrix(presenter, &matrices, "D", &outputs, &inputs) || matrices.bytes.count == 0)
        return;
    text_append(text, "\n// Linear: der(x) = A*x + B*u and y = C*x + D*u, apart from terms without x and u, where\n");
    print_vector(presenter, text, "x", &states.slots);
    print_vector(presenter, text, "u", &inputs);
    print_vector(presenter, text, "y", &outputs.slots);
    text_append(text, text_string(&matrices));
}
