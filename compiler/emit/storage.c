/* Places in the array `v`. They follow the order of the variables, so that the elements of an array, or like variables
 * in an array of components, are evenly spaced and a loop over them needs no index table. */
#include "compiler/emit/emitter.h"

void storage_grow(Emitter *emitter) {
    RESERVE(emitter->scratch, emitter->storage, emitter->dae->variables.count - emitter->storage.count);
    for (int32_t variable = emitter->storage.count; variable < emitter->dae->variables.count; variable++)
        emitter->storage.items[emitter->storage.count++] = (Storage){.forward = variable, .loop = NO_GROUP};
}

Signed storage_resolve(Emitter *emitter, Signed variable) {
    Signed alias = signed_negate_if(state_form_alias(emitter->form, signed_variable(variable)), variable < 0);
    return signed_negate_if(storage_of(emitter, signed_variable(alias))->forward, alias < 0);
}

int32_t storage_place(Emitter *emitter, int32_t variable) {
    Storage *storage = storage_of(emitter, variable);
    if (storage->place) return storage->place;
    const DaeVariable *entry = emitter_variable(emitter, variable);
    if (variable == emitter->dae->initial) return SIM_ZERO;
    if (rewrite_is_number(emitter->dae, variable) && (entry->value == 0 || entry->value == 1))
        return entry->value == 0 ? SIM_ZERO : SIM_ONE;
    storage->place = emitter->placed.count;
    PUSH(emitter->scratch, emitter->placed, variable);
    if ((entry->variability == VARIABILITY_CONSTANT || entry->has_value) && entry->value != 0)
        PUSH(emitter->dae->arena, emitter->tables.presets,
             (SimPreset){.place = storage->place, .number = entry->value});
    return storage->place;
}

SimReference storage_reference(Emitter *emitter, Signed variable) {
    Signed holder = storage_resolve(emitter, variable);
    int32_t place = storage_place(emitter, signed_variable(holder));
    return holder < 0 ? -place : place;
}

void storage_visit_tasks(Emitter *emitter, void (*visit)(Emitter *emitter, TaskList *tasks, bool is_all_needed)) {
    FOR_EACH (program, SIM_PROGRAM_COUNT) visit(emitter, &emitter->programs[program], program != SIM_DYNAMIC_PROGRAM);
    visit(emitter, &emitter->partials, true);
    visit(emitter, &emitter->output_partials, true);
    visit(emitter, &emitter->initial_partials, true);
    FOR_EACH (i, emitter->form->loops.count) visit(emitter, &emitter->loops[i].partials, true);
}

static void mark_stored(Emitter *emitter, TaskList *tasks, bool is_all_needed) {
    FOR_EACH (i, tasks->count) {
        const Task *task = &tasks->items[i];
        if (!task->needs && !is_all_needed) continue;
        FOR_EACH (k, task_output_count(task)) storage_of(emitter, task->target + k)->is_stored = true;
        FOR_EACH (slot, task->use.shape->slot_count)
            storage_of(emitter, use_row(emitter->dae, task->use)[slot])->is_stored = true;
    }
}

void storage_assign_places(Emitter *emitter) {
    const StateForm *form = emitter->form;
    FOR_EACH (place, SIM_TIME) PUSH(emitter->scratch, emitter->placed, form->zero);
    storage_place(emitter, emitter->dae->time);
    storage_place(emitter, emitter->dae->terminal);
    storage_place(emitter, form->homotopy);
    FOR_EACH (i, form->states.count) storage_place(emitter, form->states.items[i]);
    FOR_EACH (i, form->states.count) storage_place(emitter, emitter->rates[i]);
    storage_visit_tasks(emitter, mark_stored);
    FOR_EACH (variable, emitter->dae->variables.count)
        if (storage_of(emitter, variable)->is_stored) storage_place(emitter, variable);
}
