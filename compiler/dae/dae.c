/* The variables of the DAE, and its printer. */
#include "compiler/dae/dae.h"

#include "runtime/io/number.h"

int32_t dae_derivative_of(Dae *dae, int32_t variable) {
    if (dae->variables.items[variable].derivative == NO_VARIABLE) {
        int32_t derivative = dae_add_variable(dae, ROLE_DERIVATIVE, VARIABILITY_CONTINUOUS, true);
        dae->variables.items[derivative].base = variable;
        dae->variables.items[variable].derivative = derivative;
    }
    return dae->variables.items[variable].derivative;
}

int32_t dae_pre_of(Dae *dae, int32_t variable) {
    if (dae->variables.items[variable].pre == NO_VARIABLE) {
        int32_t pre = dae_add_variable(dae, ROLE_PRE, VARIABILITY_DISCRETE, dae->variables.items[variable].is_real);
        dae->variables.items[pre].base = variable;
        dae->variables.items[variable].pre = pre;
    }
    return dae->variables.items[variable].pre;
}

int32_t dae_attribute(const Dae *dae, int32_t variable, Attribute attribute) {
    if (variable >= dae->flat->variables.count) return NO_VARIABLE;
    int32_t declaration = dae->flat->variables.items[variable].declaration;
    AttributeRow row = dae->attributes[declaration][attribute];
    if (row.count == 0) return NO_VARIABLE;
    int32_t element = row.count == 1 ? 0 : variable - dae->flat->declarations.items[declaration]->first_variable;
    return dae->operands.items[row.first + element];
}

const char *dae_variable_name(Arena *arena, const Dae *dae, int32_t variable) {
    const DaeVariable *about = &dae->variables.items[variable];
    switch ((Role)about->role) {
    case ROLE_MODEL: return flat_variable_name(arena, dae->flat, variable);
    case ROLE_DERIVATIVE: return arena_printf(arena, "der(%s)", dae_variable_name(arena, dae, about->base));
    case ROLE_PRE: return arena_printf(arena, "pre(%s)", dae_variable_name(arena, dae, about->base));
    case ROLE_BUILTIN:
        if (variable == dae->time) return "time";
        return variable == dae->initial ? "initial()" : variable == dae->terminal ? "terminal()" : "$lambda";
    case ROLE_AUXILIARY:
        if (about->variability != VARIABILITY_CONSTANT) return arena_printf(arena, "$%d", variable);
        return arena_printf(arena, about->value < 0 ? "(%s)" : "%s", sim_number_text(about->value).text);
    }
    UNREACHABLE();
}

TypeKind dae_variable_kind(const Dae *dae, int32_t variable) {
    const DaeVariable *about = &dae->variables.items[variable];
    if (about->role == ROLE_MODEL) return flat_declaration_of(dae->flat, variable)->type->kind;
    if (about->role == ROLE_PRE) return dae_variable_kind(dae, about->base);
    return about->is_real ? TYPE_REAL : about->role == ROLE_BUILTIN ? TYPE_BOOLEAN : TYPE_INTEGER;
}

void dae_print_term(Text *text, const Dae *dae, const Term *term, const int32_t *row, int32_t row_size) {
    Arena *scratch = arena_scratch(dae->arena);
    const char **names = NEW_ARRAY(scratch, const char *, row_size);
    FOR_EACH (i, row_size) names[i] = dae_variable_name(scratch, dae, row[i]);
    TermStyle style = {.names = names, .kind = TYPE_REAL};
    if (term->op == OP_EQUATION && term->arguments[0]->op == OP_SLOT)
        style.kind = dae_variable_kind(dae, row[term->arguments[0]->index]);
    term_print(dae->symbolic, text, term, &style);
    arena_release(scratch);
}

static void print_section(Text *text, const Dae *dae, const char *heading, const EquationVector *equations) {
    if (equations->count > 0) text_printf(text, "%s\n", heading);
    FOR_EACH (i, equations->count) {
        const DaeEquation *equation = &equations->items[i];
        text_append(text, "  ");
        dae_print_term(text, dae, equation->shape->term, dae_row(dae, equation), equation->shape->slot_count);
        text_append(text, ";\n");
    }
}

void dae_print(Text *text, const Dae *dae) {
    print_section(text, dae, "bindings", &dae->bindings);
    print_section(text, dae, "initial equation", &dae->initial_equations);
    print_section(text, dae, "equation", &dae->equations);
}
