/* Making tasks: carries out plans, and computes equal parts only once. */
#include "compiler/emit/emitter.h"

#include <string.h>

typedef struct {
    int32_t row, sharing, target;
} Latest;

struct Sharing {
    KeyTable uses;
    IntVector targets;     /* by use */
    VECTOR(Latest) latest; /* by shape: the steps of a loop mostly ask for the same part again and again */
    IntVector key, tempos;
    IntVector part_targets; /* of the plan at hand */
};

static struct Sharing *sharing_of(Emitter *emitter) {
    if (!emitter->sharing) emitter->sharing = NEW(emitter->scratch, struct Sharing);
    return emitter->sharing;
}

int32_t tasks_find_equal(Emitter *emitter, int32_t sharing, Use use, int32_t target) {
    struct Sharing *tables = sharing_of(emitter);
    Arena *arena = emitter->scratch;
    const int32_t *row = use_row(emitter->dae, use);
    while (tables->latest.count <= use.shape->id) PUSH(arena, tables->latest, (Latest){.sharing = -1});
    Latest *latest = &tables->latest.items[use.shape->id];
    size_t row_size = sizeof *row * (size_t)use.shape->slot_count;
    if (latest->sharing == sharing && row_size &&
        memcmp(emitter->dae->operands.items + latest->row, row, row_size) == 0)
        return latest->target;
    tables->key.count = 0;
    PUSH(arena, tables->key, sharing);
    PUSH(arena, tables->key, use.shape->id);
    vector_append(arena, &tables->key, row, use.shape->slot_count);
    int32_t key = key_intern(arena, &tables->uses, tables->key.items, sizeof *row * (size_t)tables->key.count);
    if (key < tables->targets.count) return tables->targets.items[key];
    PUSH(arena, tables->targets, target);
    *latest = (Latest){use.row, sharing, target};
    return NO_VARIABLE;
}

static Tempo tempo_of(Emitter *emitter, const Destination *destination, int32_t variable) {
    if (emitter_variable(emitter, variable)->variability <= VARIABILITY_PARAMETER) return TEMPO_PARAMETER;
    bool is_iterated = destination->loop != NO_GROUP && storage_of(emitter, variable)->loop == destination->loop;
    return is_iterated ? TEMPO_ITERATION : TEMPO_PASS;
}

/* Whether it can give another result for the same operands. */
static bool has_history(const Term *root) {
    if (root->op == OP_PERFORM) return root->arguments[1]->routine->is_impure;
    return root->op == OP_DELAY || root->op == OP_TRANSPORT;
}

Tempo tasks_tempo(Emitter *emitter, const Destination *destination, Use use) {
    Tempo tempo = has_history(use.shape->term) && destination->tempo != TEMPO_PARAMETER ? TEMPO_PASS : TEMPO_PARAMETER;
    FOR_EACH (slot, use.shape->slot_count) {
        Tempo operand = tempo_of(emitter, destination, use_row(emitter->dae, use)[slot]);
        if (operand > tempo) tempo = operand;
    }
    return tempo;
}

Task *tasks_add(Emitter *emitter, const Destination *destination, Tempo tempo, Use use, int32_t target) {
    Task task = {.use = use,
                 .target = target,
                 .loop = tempo == TEMPO_ITERATION ? destination->loop : NO_GROUP,
                 .mixed = tempo == TEMPO_PARAMETER ? NO_GROUP : destination->mixed,
                 .scope = destination->scope,
                 .site = destination->site,
                 .is_varying = tempo != TEMPO_PARAMETER && has_history(use.shape->term)};
    bool is_momentary = false;
    FOR_EACH (slot, use.shape->slot_count) {
        const Storage *operand = storage_of(emitter, use_row(emitter->dae, use)[slot]);
        task.is_varying |= operand->is_varying;
        is_momentary |= operand->is_momentary;
    }
    if (target == NO_VARIABLE) task.needs = is_momentary ? NEED_EVENT : NEED_CHECKS;
    FOR_EACH (k, task_output_count(&task)) {
        const DaeVariable *entry = emitter_variable(emitter, target + k);
        Storage *storage = storage_of(emitter, target + k);
        task.is_varying &= entry->variability == VARIABILITY_CONTINUOUS;
        storage->is_varying = task.is_varying;
        storage->is_momentary = is_momentary && entry->role == ROLE_AUXILIARY;
        storage->is_computed = true;
        storage->loop = task.loop;
    }
    TaskList *list = tempo == TEMPO_ITERATION ? destination->inner : destination->outer;
    if (tempo == TEMPO_PARAMETER) list = &emitter->programs[SIM_PARAMETER_PROGRAM];
    PUSH(emitter->scratch, *list, task);
    return &LAST(*list);
}

static Use gather(Emitter *emitter, const Plan *plan, int32_t row, Derived derived) {
    Dae *dae = emitter->dae;
    Use use = {derived.shape, dae->operands.count};
    FOR_EACH (i, derived.shape->slot_count) {
        int32_t further = derived.sources[i] - plan->own_slot_count;
        const PartOutput *result = further < 0 ? NULL : &plan->further_slots.items[further];
        PUSH(dae->arena, dae->operands,
             result ? emitter->sharing->part_targets.items[result->part] + result->output
                    : dae->operands.items[row + derived.sources[i]]);
    }
    return use;
}

/* Returns its first target. Its row must be the latest. */
static int32_t add_part(Emitter *emitter, const Destination *destination, Use use) {
    Dae *dae = emitter->dae;
    const Term *root = use.shape->term;
    const Routine *routine = root->op == OP_PERFORM ? root->arguments[1]->routine : NULL;
    int32_t output_count = routine ? routine->output_count : 1;
    Tempo tempo = tasks_tempo(emitter, destination, use);
    int32_t sharing = tempo == TEMPO_PARAMETER ? SHARING_PARAMETERS : destination->sharing;
    int32_t first = tasks_find_equal(emitter, sharing, use, dae->variables.count);
    if (first == NO_VARIABLE) {
        first = dae->variables.count;
        FOR_EACH (k, output_count)
            dae_add_variable(dae, ROLE_AUXILIARY,
                             tempo == TEMPO_PARAMETER ? VARIABILITY_PARAMETER : VARIABILITY_CONTINUOUS,
                             !routine || routine->outputs[k] != PORT_DISCRETE);
        tasks_add(emitter, destination, tempo, use, first);
    } else {
        dae->operands.count = use.row;
    }
    return first;
}

Use tasks_split(Emitter *emitter, const Destination *destination, Use use) {
    struct Sharing *tables = sharing_of(emitter);
    tables->tempos.count = tables->part_targets.count = 0;
    FOR_EACH (slot, use.shape->slot_count)
        PUSH(emitter->scratch, tables->tempos,
             (int32_t)tempo_of(emitter, destination, use_row(emitter->dae, use)[slot]));
    const Plan *plan = plan_for(emitter, use.shape, tables->tempos.items, destination->tempo);
    if (plan->parts.count == 0 && plan->rest.shape->term == use.shape->term) return use;
    FOR_EACH (i, plan->parts.count)
        PUSH(emitter->scratch, tables->part_targets,
             add_part(emitter, destination, gather(emitter, plan, use.row, plan->parts.items[i])));
    return gather(emitter, plan, use.row, plan->rest);
}

Signed tasks_value(Emitter *emitter, Destination destination, Use use) {
    destination.tempo = TEMPO_ALWAYS_SPLIT;
    Signed value;
    if (rewrite_as_operand(&emitter->rewriter, use, &value)) return value;
    if (!rewrite_as_operand(&emitter->rewriter, tasks_split(emitter, &destination, use), &value)) UNREACHABLE();
    return value;
}
