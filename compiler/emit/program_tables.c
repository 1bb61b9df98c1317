/* The tables that tell the runtime about the programs: their steps, starts, events and state sets. */
#include "compiler/emit/emitter.h"

/* Until now these tables have named variables. */
static void replace_by_places(Emitter *emitter) {
    Tables *tables = &emitter->tables;
    FOR_EACH (i, tables->steps.count)
        tables->steps.items[i].target = storage_place(emitter, tables->steps.items[i].target);
    FOR_EACH (i, tables->indices.count) tables->indices.items[i] = storage_place(emitter, tables->indices.items[i]);
    /* What a step reads has a place by now. */
    const Storage *storages = storage_table(emitter);
    int32_t *operands = tables->operands.items, *weights = tables->weights.items, zero = emitter->form->zero;
    for (int32_t i = 0, count = tables->operands.count; i < count; i++) {
        operands[i] = storages[operands[i]].place;
        int32_t place = weights[i] == zero ? SIM_ZERO : storage_place(emitter, signed_variable(weights[i]));
        weights[i] = weights[i] < 0 ? -place : place;
    }
    FOR_EACH (i, emitter->divisors.count) {
        SimDivisor divisor = emitter->divisors.items[i];
        divisor.place = storage_place(emitter, divisor.place);
        PUSH(emitter->dae->arena, tables->divisors, divisor);
    }
}

static SimRange add_references(Emitter *emitter, const Signed *variables, int32_t count) {
    SimRange range = {emitter->tables.indices.count, count};
    FOR_EACH (i, count) PUSH(emitter->dae->arena, emitter->tables.indices, storage_reference(emitter, variables[i]));
    return range;
}

static SimReference reference_of_term(Emitter *emitter, const Term *term, int32_t row) {
    if (term->op == OP_NEGATE) return -reference_of_term(emitter, term->arguments[0], row);
    return storage_place(emitter, term->op == OP_SLOT ? emitter->dae->operands.items[row + term->index]
                                                      : rewrite_number(&emitter->rewriter, term->number));
}

static void list_arguments(Emitter *emitter, TaskList *tasks, bool is_all_needed) {
    FOR_EACH (i, tasks->count) {
        Task *task = &tasks->items[i];
        const Term *listing = task->needs || is_all_needed ? listing_of(task->use.shape->term) : NULL;
        if (!listing) continue;
        task->detail = emitter->tables.indices.count;
        FOR_EACH (k, listing->count)
            PUSH(emitter->dae->arena, emitter->tables.indices,
                 reference_of_term(emitter, listing->arguments[k], task->use.row));
    }
}

static void add_crossings(Emitter *emitter) {
    const TaskList *tasks = &emitter->programs[SIM_DYNAMIC_PROGRAM];
    FOR_EACH (i, tasks->count) {
        const Task *task = &tasks->items[i];
        const Term *root = task->use.shape->term;
        if (task->needs & NEED_EVENT) emitter->summary.flags |= SIM_MODEL_HAS_EVENT_CODE;
        if (task->needs & NEED_CHECKS) emitter->summary.flags |= SIM_MODEL_HAS_CHECKS;
        if (root->op != OP_CROSSING || !task->needs) continue;
        bool varies = false;
        FOR_EACH (slot, task->use.shape->slot_count)
            varies |= storage_of(emitter, use_row(emitter->dae, task->use)[slot])->is_varying;
        if (!varies) continue;
        SimCrossing crossing = {.kind = root->index,
                                .held = storage_place(emitter, task->target),
                                .site = task->site,
                                .scope = task->scope};
        crossing.left = reference_of_term(emitter, root->arguments[0], task->use.row);
        if (root->count > 1) crossing.right = reference_of_term(emitter, root->arguments[1], task->use.row);
        PUSH(emitter->dae->arena, emitter->tables.crossings, crossing);
    }
}

static void add_tracked(Emitter *emitter, const Tracked *tracked) {
    enum { MOST_SCALARS = 4 };
    Tables *tables = &emitter->tables;
    Arena *arena = emitter->dae->arena;
    SimReference in[MOST_SCALARS] = {0};
    FOR_EACH (i, MOST_SCALARS)
        if (i < tracked->operand_count) in[i] = storage_reference(emitter, tracked->operands[i]);
    int32_t site = texts_site(emitter, tracked->span);
    if (tracked->op == OP_SAMPLE) {
        PUSH(arena, tables->samples, (SimSample){storage_place(emitter, tracked->variable), in[0], in[1], site});
    } else if (tracked->op == OP_DELAY) {
        PUSH(arena, tables->delays, (SimDelay){in[0], in[1], in[2], site});
    } else if (tracked->op == OP_REINIT) {
        PUSH(arena, tables->reinits, (SimReinit){.active = in[0], .state = in[1], .value = in[2]});
    } else {
        int32_t count = (tracked->operand_count - MOST_SCALARS) / 2;
        SimRange points = add_references(emitter, tracked->operands + MOST_SCALARS, count);
        SimRange values = add_references(emitter, tracked->operands + MOST_SCALARS + count, count);
        PUSH(arena, tables->transports, (SimTransport){in[0], in[1], in[2], in[3], points, values, site});
    }
}

static void add_mixed_loops(Emitter *emitter) {
    const StateForm *form = emitter->form;
    FOR_EACH (i, form->mixed.count) {
        const IntVector *feedback = &form->mixed.items[i].feedback;
        PUSH(emitter->dae->arena, emitter->tables.mixed,
             (SimMixed){.feedback = add_references(emitter, feedback->items, feedback->count)});
    }
    FOR_EACH (program, SIM_PROGRAM_COUNT)
        FOR_EACH (i, form->mixed.count ? emitter->programs[program].count : 0) {
            const Task *task = &emitter->programs[program].items[i];
            if (task->mixed == NO_GROUP) continue;
            emitter->tables.mixed.items[task->mixed].site = task->site;
            emitter->tables.mixed.items[task->mixed].scope = task->scope;
        }
}

/* Marks the loops that homotopy reaches, directly or through earlier steps. */
static void trace_homotopy(Emitter *emitter) {
    if (!storage_of(emitter, emitter->form->homotopy)->is_stored) return;
    const TaskList *tasks = &emitter->programs[SIM_INITIAL_PROGRAM];
    bool *is_reached = NEW_ARRAY(emitter->scratch, bool, emitter->dae->variables.count);
    is_reached[emitter->form->homotopy] = true;
    FOR_EACH (i, tasks->count) {
        const Task *task = &tasks->items[i];
        bool reads_it = false;
        FOR_EACH (slot, task->use.shape->slot_count) reads_it |= is_reached[use_row(emitter->dae, task->use)[slot]];
        FOR_EACH (k, task_output_count(task)) is_reached[task->target + k] = reads_it;
        if (!reads_it || task->loop == NO_GROUP) continue;
        emitter->tables.loops.items[emitter->loops[task->loop].row].flags |= SIM_LOOP_HAS_HOMOTOPY;
        emitter->summary.flags |= SIM_MODEL_HAS_HOMOTOPY;
    }
}

static bool may_be_flat(const Term *term) {
    enum { HIGHEST_GENTLE_POWER = 6 };
    if (term->op == OP_POWER)
        return term->arguments[1]->op != OP_NUMBER || term->arguments[1]->number > HIGHEST_GENTLE_POWER;
    if (term->op != OP_ELEMENTARY) return term->op == OP_CALL || term->op == OP_LESS || term->op == OP_LESS_EQUAL;
    static const Elementary flat[] = {ELEMENTARY_ABS,  ELEMENTARY_SIGN, ELEMENTARY_MIN,   ELEMENTARY_MAX,
                                      ELEMENTARY_TANH, ELEMENTARY_EXP,  ELEMENTARY_FLOOR, ELEMENTARY_TRUNCATE};
    FOR_EACH (i, COUNT_OF(flat))
        if (term->index == (int32_t)flat[i]) return true;
    return false;
}

static bool may_hide_pulses(Emitter *emitter) {
    const TaskList *tasks = &emitter->programs[SIM_DYNAMIC_PROGRAM];
    bool *is_seen = NEW_ARRAY(emitter->scratch, bool, emitter->symbolic->shape_count);
    TermVector terms = {0};
    FOR_EACH (i, tasks->count) {
        const Shape *shape = tasks->items[i].use.shape;
        if (!(tasks->items[i].needs & NEED_DERIVATIVES) || is_seen[shape->id]) continue;
        is_seen[shape->id] = true;
        terms.count = 0;
        term_postorder(emitter->symbolic, emitter->scratch, shape->term, &terms);
        FOR_EACH (k, terms.count)
            if (may_be_flat(terms.items[k])) return true;
    }
    return false;
}

void program_tables_fill(Emitter *emitter) {
    const StateForm *form = emitter->form;
    Tables *tables = &emitter->tables;
    Arena *arena = emitter->dae->arena;
    replace_by_places(emitter);
    FOR_EACH (i, form->starts.count) {
        const Start *start = &form->starts.items[i];
        SimStart row = {.place = storage_place(emitter, start->variable), .role = (int32_t)start->role};
        row.named = storage_place(emitter, start->named);
        row.source = storage_reference(emitter, start->source);
        PUSH(arena, tables->starts, row);
    }
    FOR_EACH (variable, form->alias_count) {
        DaeVariable entry = *emitter_variable(emitter, variable);
        if (entry.pre == NO_VARIABLE) continue;
        SimMemory memory = {.pre = storage_place(emitter, entry.pre),
                            .is_discrete = entry.variability != VARIABILITY_CONTINUOUS};
        memory.value = storage_reference(emitter, variable);
        PUSH(arena, tables->memories, memory);
    }
    FOR_EACH (i, form->tracked.count) add_tracked(emitter, &form->tracked.items[i]);
    FOR_EACH (i, form->state_sets.count) {
        const StateSet *set = &form->state_sets.items[i];
        SimStateSet row = {.states = {storage_place(emitter, set->states.items[0]), set->states.count}};
        row.candidates = add_references(emitter, set->candidates.items, set->candidates.count);
        row.wished_count = set->wished_count;
        row.first_weight = storage_place(emitter, set->first_weight);
        PUSH(arena, tables->state_sets, row);
    }
    storage_visit_tasks(emitter, list_arguments);
    add_crossings(emitter);
    add_mixed_loops(emitter);
    trace_homotopy(emitter);
    if (may_hide_pulses(emitter)) emitter->summary.flags |= SIM_MODEL_MAY_HIDE_PULSES;
    if (storage_of(emitter, emitter->dae->terminal)->is_stored) emitter->summary.flags |= SIM_MODEL_USES_TERMINAL;
}
