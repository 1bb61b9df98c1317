/* Needs: which function of the model computes each task of the dynamic program, so that a step of the integrator pays
 * for nothing but the derivatives. What does not vary between events is left to the event function. A task that
 * nothing needs is dropped. */
#include "compiler/emit/emitter.h"

enum { NEED_CONTINUOUS = NEED_DERIVATIVES | NEED_CROSSINGS | NEED_OUTPUTS };

static void add_need(Storage *storage, int needs) {
    storage->needs |= storage->is_varying ? needs : NEED_EVENT;
}

static inline void need_value(Emitter *emitter, Signed variable, int needs) {
    add_need(storage_of(emitter, signed_variable(storage_resolve(emitter, variable))), needs);
}

static void need_all(Emitter *emitter, const Signed *variables, int32_t count, int needs) {
    FOR_EACH (i, count) need_value(emitter, variables[i], needs);
}

static void mark_results(Emitter *emitter) {
    const StateForm *form = emitter->form;
    FOR_EACH (variable, form->alias_count) {
        const DaeVariable *entry = emitter_variable(emitter, variable);
        if (entry->role == ROLE_MODEL || entry->role == ROLE_DERIVATIVE) need_value(emitter, variable, NEED_OUTPUTS);
        if (entry->pre != NO_VARIABLE) need_value(emitter, variable, NEED_CROSSINGS | NEED_EVENT);
    }
    FOR_EACH (i, form->states.count) storage_of(emitter, emitter->rates[i])->needs |= NEED_DERIVATIVES;
    FOR_EACH (i, form->state_sets.count)
        need_all(emitter, form->state_sets.items[i].candidates.items, form->state_sets.items[i].candidates.count,
                 NEED_DERIVATIVES);
    FOR_EACH (i, form->mixed.count)
        need_all(emitter, form->mixed.items[i].feedback.items, form->mixed.items[i].feedback.count, NEED_EVENT);
    FOR_EACH (i, form->tracked.count)
        need_all(emitter, form->tracked.items[i].operands, form->tracked.items[i].operand_count, NEED_CROSSINGS);
}

static int target_needs(Emitter *emitter, const Task *task) {
    int needs = task->needs;
    FOR_EACH (k, task_output_count(task)) needs |= storage_of(emitter, task->target + k)->needs;
    return needs;
}

static void pass_back(Emitter *emitter, Task *task, int needs) {
    task->needs = (uint8_t)needs;
    if (!needs) return;
    bool is_watched = (needs & NEED_CHECKS) || task->use.shape->term->op == OP_CROSSING;
    int passed = (needs & (NEED_CONTINUOUS | NEED_EVENT)) | (is_watched ? NEED_CROSSINGS : 0);
    Storage *storages = storage_table(emitter);
    const int32_t *row = use_row(emitter->dae, task->use);
    for (const int32_t *end = row + task->use.shape->slot_count; row < end; row++) add_need(&storages[*row], passed);
    emitter->all_needs |= needs;
}

static void pass_back_loop(Emitter *emitter, int32_t index) {
    const Loop *loop = &emitter->form->loops.items[index];
    const LoopTasks *body = &emitter->loops[index];
    Task *tasks = &body->program->items[body->first];
    int needs = 0;
    FOR_EACH (i, loop->unknown_count) needs |= storage_of(emitter, loop->unknowns[i])->needs;
    FOR_EACH (i, body->count) needs |= target_needs(emitter, &tasks[i]);
    FOR_EACH (i, body->count) pass_back(emitter, &tasks[i], needs);
}

void needs_find(Emitter *emitter) {
    mark_results(emitter);
    TaskList *tasks = &emitter->programs[SIM_DYNAMIC_PROGRAM];
    for (int32_t at = tasks->count - 1; at >= 0; at--) {
        Task *task = &tasks->items[at];
        if (task->loop == NO_GROUP) {
            pass_back(emitter, task, target_needs(emitter, task));
        } else {
            pass_back_loop(emitter, task->loop);
            at = emitter->loops[task->loop].first;
        }
    }
}
