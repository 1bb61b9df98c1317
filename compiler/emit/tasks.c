/* Making tasks: carries out plans, and computes equal parts only once. */
#include "compiler/emit/emitter.h"

static Tempo tempo_of(const Storage *storage, const Destination *destination) {
    if (storage->is_parameter) return TEMPO_PARAMETER;
    return destination->loop != NO_GROUP && storage->loop == destination->loop ? TEMPO_ITERATION : TEMPO_PASS;
}

/* Whether it can give another result for the same operands. */
static bool has_history(const Term *root) {
    if (root->op == OP_PERFORM) return root->arguments[1]->routine->is_impure;
    return root->op == OP_DELAY || root->op == OP_TRANSPORT;
}

Tempo tasks_tempo(Emitter *emitter, const Destination *destination, Use use) {
    Tempo tempo = has_history(use.shape->term) && destination->tempo != TEMPO_PARAMETER ? TEMPO_PASS : TEMPO_PARAMETER;
    const Storage *storages = storage_table(emitter);
    const int32_t *row = use_row(emitter->dae, use);
    FOR_EACH (slot, use.shape->slot_count) {
        Tempo operand = tempo_of(&storages[row[slot]], destination);
        if (operand > tempo) tempo = operand;
    }
    return tempo;
}

Task *tasks_add(Emitter *emitter, const Destination *destination, Tempo tempo, Use use, int32_t target) {
    Storage *storages = storage_table(emitter);
    const int32_t *row = use_row(emitter->dae, use);
    bool is_varying = tempo != TEMPO_PARAMETER && has_history(use.shape->term), is_momentary = false;
    FOR_EACH (slot, use.shape->slot_count) {
        is_varying |= storages[row[slot]].is_varying;
        is_momentary |= storages[row[slot]].is_momentary;
    }
    TaskList *list = tempo == TEMPO_ITERATION ? destination->inner : destination->outer;
    if (tempo == TEMPO_PARAMETER) list = &emitter->programs[SIM_PARAMETER_PROGRAM];
    PUSH(emitter->scratch, *list,
         (Task){.use = use,
                .target = target,
                .loop = tempo == TEMPO_ITERATION ? destination->loop : NO_GROUP,
                .mixed = tempo == TEMPO_PARAMETER ? NO_GROUP : destination->mixed,
                .scope = destination->scope,
                .site = destination->site});
    Task *task = &LAST(*list);
    if (target == NO_VARIABLE) task->needs = is_momentary ? NEED_EVENT : NEED_CHECKS;
    FOR_EACH (k, task_output_count(task)) {
        const DaeVariable *entry = emitter_variable(emitter, target + k);
        Storage *storage = &storages[target + k];
        is_varying &= entry->variability == VARIABILITY_CONTINUOUS;
        storage->is_varying = is_varying;
        storage->is_momentary = is_momentary && entry->role == ROLE_AUXILIARY;
        storage->is_computed = true;
        storage->loop = task->loop;
    }
    return task;
}

static Use gather(Emitter *emitter, const Plan *plan, int32_t row, Derived derived) {
    Dae *dae = emitter->dae;
    int32_t count = derived.shape->slot_count, first = dae->operands.count, own_count = plan->own_slot_count;
    RESERVE(dae->arena, dae->operands, count);
    int32_t *operands = dae->operands.items;
    FOR_EACH (i, count) {
        int32_t source = derived.sources[i];
        const PartOutput *result = source < own_count ? NULL : &plan->further_slots.items[source - own_count];
        operands[first + i] =
            result ? emitter->part_targets.items[result->part] + result->output : operands[row + source];
    }
    dae->operands.count = first + count;
    return (Use){derived.shape, first};
}

static int32_t add_with_new_targets(Emitter *emitter, const Destination *destination, Tempo tempo, Use use) {
    const Term *root = use.shape->term;
    const Routine *routine = root->op == OP_PERFORM ? root->arguments[1]->routine : NULL;
    int32_t first = emitter->dae->variables.count;
    FOR_EACH (k, routine ? routine->output_count : 1)
        dae_add_variable(emitter->dae, ROLE_AUXILIARY,
                         tempo == TEMPO_PARAMETER ? VARIABILITY_PARAMETER : VARIABILITY_CONTINUOUS,
                         !routine || routine->outputs[k] != PORT_DISCRETE);
    tasks_add(emitter, destination, tempo, use, first);
    return first;
}

int32_t tasks_add_shared(Emitter *emitter, const Destination *destination, Use use) {
    Tempo tempo = tasks_tempo(emitter, destination, use);
    int32_t sharing = tempo == TEMPO_PARAMETER ? SHARING_PARAMETERS : destination->sharing;
    bool is_compared = sharing != SHARING_PARTIALS || emitter->step_count <= MOST_STEPS_COMPARED ||
                       use.shape->term->op == OP_PERFORM || use.shape->term->op == OP_ELEMENTARY;
    int32_t first = is_compared ? sharing_find(emitter, sharing, use, emitter->dae->variables.count) : NO_VARIABLE;
    return first != NO_VARIABLE ? first : add_with_new_targets(emitter, destination, tempo, use);
}

/* Returns its first target. */
static int32_t add_part(Emitter *emitter, const Destination *destination, const Plan *plan, int32_t row, Derived part) {
    Use use = gather(emitter, plan, row, part);
    int32_t next_variable = emitter->dae->variables.count, first = tasks_add_shared(emitter, destination, use);
    if (first < next_variable) emitter->dae->operands.count = use.row; /* an earlier task has its own row */
    return first;
}

Use tasks_split(Emitter *emitter, const Destination *destination, Use use) {
    int32_t count = use.shape->slot_count;
    RESERVE(emitter->scratch, emitter->tempos, count);
    uint8_t *tempos = emitter->tempos.items;
    const Storage *storages = storage_table(emitter);
    const int32_t *row = use_row(emitter->dae, use);
    FOR_EACH (slot, count) tempos[slot] = (uint8_t)tempo_of(&storages[row[slot]], destination);
    const Plan *plan = plan_for(emitter, use.shape, tempos, destination->tempo);
    emitter->part_targets.count = 0;
    if (plan->parts.count == 0 && plan->rest.shape->term == use.shape->term) return use;
    FOR_EACH (i, plan->parts.count)
        PUSH(emitter->scratch, emitter->part_targets,
             add_part(emitter, destination, plan, use.row, plan->parts.items[i]));
    return gather(emitter, plan, use.row, plan->rest);
}

Signed tasks_value(Emitter *emitter, Destination destination, Use use) {
    destination.tempo = TEMPO_ALWAYS_SPLIT;
    Signed value;
    if (rewrite_as_operand(&emitter->rewriter, use, &value)) return value;
    if (!rewrite_as_operand(&emitter->rewriter, tasks_split(emitter, &destination, use), &value)) UNREACHABLE();
    return value;
}
