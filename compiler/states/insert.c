/* Reading the state form for a person: each small definition is put into those that use it. */
#include "compiler/states/presenter.h"

enum {
    LARGEST_INSERTED = 48, /* nodes: about a line of text */
    LARGEST_SOLVED_LOOP = 3
};

static TypeKind kind_of(const Presenter *presenter, const Term *term, TypeKind otherwise) {
    if (term->op == OP_SLOT) return presenter->entries[term->index].kind;
    if (term->op == OP_RESULT) {
        RoutineLeaf result = routine_output(term->arguments[0]->routine, term->index);
        return type_leaf_kind(result.type, result.leaf);
    }
    if (term->op == OP_IF)
        return kind_of(presenter, term->arguments[1 + (term->arguments[1]->op == OP_NUMBER)], otherwise);
    if (term->op == OP_CROSSING && (term->index == SIM_CROSSING_FLOOR || term->index == SIM_CROSSING_TRUNCATE))
        return TYPE_INTEGER;
    return term->op == OP_CROSSING || (term->op >= OP_LESS && term->op <= OP_OR) ? TYPE_BOOLEAN : otherwise;
}

static void define(Presenter *presenter, int32_t slot, const Term *term) {
    const DaeVariable *variable = variable_at(presenter, slot);
    Entry *entry = &presenter->entries[slot];
    entry->definition = term = presenter_tidy(presenter, term);
    if (variable->role == ROLE_AUXILIARY && variable->pre == NO_VARIABLE &&
        kind_of(presenter, term, entry->kind) == TYPE_BOOLEAN)
        entry->kind = TYPE_BOOLEAN;
    bool is_discrete_model_variable = variable->role == ROLE_MODEL && variable->variability == VARIABILITY_DISCRETE;
    bool keeps_name = slot < presenter->count &&
                      (is_model_parameter(presenter, slot) || is_discrete_model_variable ||
                       (variable->role == ROLE_AUXILIARY && variable->pre != NO_VARIABLE) || term->op == OP_DELAY);
    bool is_only_parameters =
        slot < presenter->count && variable->variability <= VARIABILITY_PARAMETER && variable->role == ROLE_MODEL;
    if (!keeps_name && (is_only_parameters || tree_size(term, LARGEST_INSERTED) < LARGEST_INSERTED))
        presenter->inserted[slot] = term;
}

static void read_program(Presenter *presenter, SimProgram program) {
    DefinitionVector *definitions = &presenter->programs[program];
    *definitions = definitions_of(presenter->arena, presenter->form, program, LARGEST_SOLVED_LOOP);
    FOR_EACH (i, definitions->count) {
        Definition *definition = &definitions->items[i];
        if (definition->kind == DEFINITION_EXPLICIT)
            define(presenter, definition->target, resolved(presenter, definition->term));
        if (definition->kind == DEFINITION_IMPLICIT) presenter->entries[definition->target].is_implicit = true;
    }
}

/* Moves the initial program to the second range of slots, where a start that holds stands for its variable. */
static void read_initial_program(Presenter *presenter) {
    const StateForm *form = presenter->form;
    DefinitionVector *definitions = &presenter->programs[SIM_INITIAL_PROGRAM];
    *definitions = definitions_of(presenter->arena, form, SIM_INITIAL_PROGRAM, LARGEST_SOLVED_LOOP);
    const Term **at_start = NEW_ARRAY(presenter->arena, const Term *, presenter->count);
    at_start[form->homotopy] = term_number(presenter->symbolic, 1);
    FOR_EACH (i, form->starts.count) {
        int32_t variable = form->starts.items[i].variable;
        const Term *start = operand(presenter, form->starts.items[i].source);
        presenter->entries[variable].start = presenter->entries[variable + presenter->count].start = start;
        if (form->starts.items[i].role == SIM_START_GUESS || variable_at(presenter, variable)->is_input) continue;
        at_start[variable] = presenter->inserted[variable + presenter->count] = start;
    }
    FOR_EACH (i, definitions->count) {
        Definition *definition = &definitions->items[i];
        if (definition->kind == DEFINITION_ACTION) continue;
        at_start[definition->target] = term_slot(presenter->symbolic, definition->target + presenter->count);
        definition->target += presenter->count;
    }
    FOR_EACH (i, definitions->count) {
        Definition *definition = &definitions->items[i];
        if (definition->term) definition->term = term_substitute(presenter->symbolic, definition->term, at_start);
        if (definition->kind == DEFINITION_EXPLICIT)
            define(presenter, definition->target, resolved(presenter, definition->term));
        if (definition->kind == DEFINITION_IMPLICIT) presenter->entries[definition->target].is_implicit = true;
    }
}

/* sample or delay with its arguments put back. */
static const Term *tracked_term(const Presenter *presenter, const Tracked *tracked) {
    const Term *arguments[3] = {0};
    FOR_EACH (i, tracked->operand_count) arguments[i] = operand(presenter, tracked->operands[i]);
    bool has_plain_delay = tracked->op == OP_DELAY && arguments[1] == arguments[2];
    return term_make(presenter->symbolic, tracked->op, 0, has_plain_delay ? 2 : tracked->operand_count, arguments);
}

static void read_tracked(Presenter *presenter, const Tracked *tracked) {
    if (tracked->op == OP_REINIT) return;
    presenter->entries[tracked->variable].definition = tracked_term(presenter, tracked);
}

/* A when-condition such as `not initial() and c` has lost its first part in the dynamic program. */
static void restore_initial(Presenter *presenter, int32_t slot) {
    const Term *at_start = presenter->entries[slot + presenter->count].definition;
    Entry *entry = &presenter->entries[slot];
    bool is_condition =
        variable_at(presenter, slot)->role == ROLE_AUXILIARY && variable_at(presenter, slot)->pre != NO_VARIABLE;
    if (is_condition && at_start && at_start->op == OP_NUMBER && entry->definition)
        entry->definition = term_if(presenter->symbolic, term_slot(presenter->symbolic, presenter->dae->initial),
                                    at_start, entry->definition);
}

void presenter_read(Presenter *presenter) {
    const StateForm *form = presenter->form;
    const FlatModel *flat = presenter->dae->flat;
    FOR_EACH (slot, 2 * presenter->count) {
        const DaeVariable *variable = variable_at(presenter, slot);
        TypeKind kind = dae_variable_kind(presenter->dae, slot % presenter->count);
        const DaeVariable *owner = variable->role == ROLE_PRE ? variable_at(presenter, variable->base) : variable;
        bool is_condition = owner->role == ROLE_AUXILIARY && (owner->pre != NO_VARIABLE || owner->is_input);
        presenter->entries[slot].kind = is_condition ? TYPE_BOOLEAN : kind == TYPE_ENUMERATION ? TYPE_INTEGER : kind;
        PUSH(presenter->arena, presenter->names, NULL);
    }
    FOR_EACH (i, flat->declarations.count)
        map_put(presenter->arena, &presenter->taken_names, flat->declarations.items[i]->name, flat);
    FOR_EACH (i, form->states.count) presenter->entries[form->states.items[i]].is_state = true;
    read_program(presenter, SIM_PARAMETER_PROGRAM);
    read_initial_program(presenter);
    read_program(presenter, SIM_DYNAMIC_PROGRAM);
    FOR_EACH (slot, presenter->count) restore_initial(presenter, slot);
    FOR_EACH (i, form->tracked.count) read_tracked(presenter, &form->tracked.items[i]);
    FOR_EACH (i, flat->variables.count) {
        if (variable_at(presenter, i)->has_value)
            presenter->entries[i].definition = term_number(presenter->symbolic, variable_at(presenter, i)->value);
        else if (state_form_alias(form, i) != i || variable_at(presenter, i)->variability == VARIABILITY_CONSTANT)
            presenter->entries[i].definition = operand(presenter, state_form_alias(form, i));
    }
}
