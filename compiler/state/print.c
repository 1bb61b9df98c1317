/* The state form as text: each program in order of evaluation, with its loops marked. */
#include "compiler/state/state_form.h"

int32_t state_form_namesake(const StateForm *form, int32_t state) {
    FOR_EACH (i, form->dae->variables.items[state].role == ROLE_AUXILIARY ? form->state_sets.count : 0) {
        const StateSet *set = &form->state_sets.items[i];
        FOR_EACH (k, set->states.count)
            if (set->states.items[k] == state) return set->first_choice.items[k];
    }
    return state;
}

static void print_names(Text *text, const Dae *dae, const int32_t *variables, int32_t count) {
    FOR_EACH (i, count) text_printf(text, "%s%s", i ? ", " : "", dae_variable_name(text->arena, dae, variables[i]));
}

static void print_step(Text *text, const Dae *dae, const Step *step, bool is_residual, int32_t depth) {
    text_printf(text, "%*s", 2 * depth, "");
    if (is_residual)
        text_append(text, "0 = ");
    else if (step->target != NO_VARIABLE)
        text_printf(text, "%s := ", dae_variable_name(text->arena, dae, step->target));
    else if (step->use.shape->term->op == OP_EQUATION)
        text_append(text, "check ");
    dae_print_term(text, dae, step->use.shape->term, use_row(dae, step->use), step->use.shape->slot_count);
    text_append(text, ";\n");
}

/* Returns the number of steps printed. */
static int32_t print_block(Text *text, const StateForm *form, const Step *steps, int32_t depth) {
    if (steps->loop == NO_GROUP) {
        print_step(text, form->dae, steps, false, depth);
        return 1;
    }
    const Loop *loop = &form->loops.items[steps->loop];
    text_printf(text, "%*s%s loop of %d equation%s, solved for ", 2 * depth, "",
                loop->is_linear ? "linear" : "nonlinear", loop->step_count, loop->step_count == 1 ? "" : "s");
    print_names(text, form->dae, loop->unknowns, loop->unknown_count);
    text_append_char(text, '\n');
    FOR_EACH (i, loop->step_count)
        print_step(text, form->dae, &steps[i], i >= loop->step_count - loop->unknown_count, depth + 1);
    return loop->step_count;
}

static void print_program(Text *text, const StateForm *form, const char *title, const Program *program) {
    if (program->count) text_printf(text, "%s\n", title);
    for (int32_t at = 0; at < program->count;) {
        int32_t mixed = program->items[at].mixed;
        if (mixed != NO_GROUP && (at == 0 || program->items[at - 1].mixed != mixed)) {
            const IntVector *feedback = &form->mixed.items[mixed].feedback;
            text_append(text, "  mixed loop, repeated until these settle: ");
            print_names(text, form->dae, feedback->items, feedback->count);
            text_append_char(text, '\n');
        }
        at += print_block(text, form, &program->items[at], mixed == NO_GROUP ? 1 : 2);
    }
}

static void print_state_sets(Text *text, const StateForm *form) {
    FOR_EACH (i, form->state_sets.count) {
        const StateSet *set = &form->state_sets.items[i];
        text_append(text, "  ");
        print_names(text, form->dae, set->states.items, set->states.count);
        text_append(text, " chosen during the run among ");
        print_names(text, form->dae, set->candidates.items, set->candidates.count);
        text_append_char(text, '\n');
    }
}

static void print_aliases(Text *text, const StateForm *form) {
    const Dae *dae = form->dae;
    const char *title = "aliases\n";
    FOR_EACH (variable, dae->flat->variables.count) {
        Signed alias = form->aliases[variable];
        if (alias == variable) continue;
        Symbolic *symbolic = dae->symbolic;
        int32_t other = signed_variable(alias);
        const DaeVariable *entry = &dae->variables.items[other];
        const Term *term =
            entry->variability == VARIABILITY_CONSTANT ? term_number(symbolic, entry->value) : term_slot(symbolic, 0);
        text_printf(text, "%s  %s = ", title, dae_variable_name(text->arena, dae, variable));
        dae_print_term(text, dae, alias < 0 ? term_unary(symbolic, OP_NEGATE, term) : term, &other, 1);
        text_append(text, ";\n");
        title = "";
    }
}

void state_form_print_blocks(Text *text, const StateForm *form) {
    text_append(text, form->states.count ? "states: " : "states: none");
    print_names(text, form->dae, form->states.items, form->states.count);
    text_append_char(text, '\n');
    print_state_sets(text, form);
    print_program(text, form, "parameters", &form->programs[SIM_PARAMETER_PROGRAM]);
    print_program(text, form, "initialization", &form->programs[SIM_INITIAL_PROGRAM]);
    print_program(text, form, "equations", &form->programs[SIM_DYNAMIC_PROGRAM]);
    print_aliases(text, form);
}
