/* Places in the array `v`. They follow the order of the variables, so that the elements of an array, or like variables
 * in an array of components, are evenly spaced and a loop over them needs no index table. */
#include "compiler/emit/emitter.h"

/* Zero and one have their places from the start. */
static int32_t first_place(const Dae *dae, int32_t variable) {
    if (!rewrite_is_number(dae, variable)) return variable == dae->initial ? SIM_ZERO : NO_PLACE;
    double value = dae->variables.items[variable].value;
    return value == 0 ? SIM_ZERO : value == 1 ? SIM_ONE : NO_PLACE;
}

void storage_grow(Emitter *emitter) {
    const Dae *dae = emitter->dae;
    int32_t count = dae->variables.count;
    RESERVE(emitter->scratch, emitter->storage, count - emitter->storage.count);
    for (int32_t variable = emitter->storage.count; variable < count; variable++)
        emitter->storage.items[variable] =
            (Storage){.forward = variable,
                      .loop = NO_GROUP,
                      .place = first_place(dae, variable),
                      .is_parameter = dae->variables.items[variable].variability <= VARIABILITY_PARAMETER};
    emitter->storage.count = count;
}

int32_t storage_add_place(Emitter *emitter, int32_t variable) {
    const DaeVariable *entry = emitter_variable(emitter, variable);
    int32_t place = emitter->storage.items[variable].place = emitter->placed.count;
    PUSH(emitter->scratch, emitter->placed, variable);
    if ((entry->variability == VARIABILITY_CONSTANT || entry->has_value) && entry->value != 0)
        PUSH(emitter->dae->arena, emitter->tables.presets, (SimPreset){.place = place, .number = entry->value});
    return place;
}

void storage_visit_tasks(Emitter *emitter, void (*visit)(Emitter *emitter, TaskList *tasks, bool is_all_needed)) {
    FOR_EACH (program, SIM_PROGRAM_COUNT) visit(emitter, &emitter->programs[program], program != SIM_DYNAMIC_PROGRAM);
    visit(emitter, &emitter->partials, true);
    visit(emitter, &emitter->output_partials, true);
    visit(emitter, &emitter->initial_partials, true);
    FOR_EACH (i, emitter->form->loops.count) visit(emitter, &emitter->loops[i].partials, true);
}

static void mark_stored(Emitter *emitter, TaskList *tasks, bool is_all_needed) {
    Storage *storages = storage_table(emitter);
    FOR_EACH (i, tasks->count) {
        const Task *task = &tasks->items[i];
        if (!task->needs && !is_all_needed) continue;
        FOR_EACH (k, task_output_count(task)) storages[task->target + k].is_stored = true;
        const int32_t *row = use_row(emitter->dae, task->use);
        for (const int32_t *end = row + task->use.shape->slot_count; row < end; row++) storages[*row].is_stored = true;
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
