/* From the steps of the three programs to tasks. A step that only copies a value, or repeats an earlier one, gets no
 * task: those that follow read the original. */
#include "compiler/emit/emitter.h"

#include <math.h>

static Use forward_operands(Emitter *emitter, Use use) {
    int32_t count = use.shape->slot_count;
    Signed *bindings = rewrite_bindings(&emitter->rewriter, count);
    const Storage *storages = storage_table(emitter);
    const int32_t *row = use_row(emitter->dae, use);
    bool has_changed = false;
    FOR_EACH (slot, count) {
        bindings[slot] = storages[row[slot]].forward;
        has_changed |= bindings[slot] != row[slot];
    }
    return has_changed ? rewrite_bind(&emitter->rewriter, use.shape, bindings) : use;
}

static bool try_forward(Emitter *emitter, const Step *step, Use use, SimProgram program) {
    if (program == SIM_INITIAL_PROGRAM) return false;
    if (step->mixed != NO_GROUP && !emitter_variable(emitter, step->target)->is_real) return false;
    if (storage_of(emitter, step->target)->is_pinned || is_settable(emitter->dae, step->target)) return false;
    bool is_continuous = emitter_variable(emitter, step->target)->variability == VARIABILITY_CONTINUOUS;
    Signed source;
    if (rewrite_as_operand(&emitter->rewriter, use, &source)) {
        /* A number that is not finite keeps its step, so that the run can say where it came from. */
        if (use.shape->term->op == OP_NUMBER && !isfinite(use.shape->term->number)) return false;
        if (!is_continuous && storage_of(emitter, signed_variable(source))->is_varying) return false;
    } else {
        if (!is_continuous || emitter->form->programs[program].count > MOST_STEPS_COMPARED) return false;
        source = sharing_find(emitter, SHARING_DYNAMIC, use, step->target);
        if (source == NO_VARIABLE) return false;
    }
    storage_of(emitter, step->target)->forward = source;
    return true;
}

static void add_action(Emitter *emitter, const Destination *destination, Use use) {
    const Term *root = use.shape->term;
    if (root->op != OP_EQUATION && term_is_number(root->arguments[0], root->op == OP_ASSERT)) return;
    bool is_hoistable = root->op == OP_ASSERT || root->op == OP_PERFORM;
    Tempo tempo = tasks_tempo(emitter, destination, use);
    tasks_add(emitter, destination, is_hoistable ? tempo : TEMPO_PASS, use, NO_VARIABLE);
}

/* A variable that holds a call is forwarded to the call's first output, and the others follow that. */
static Use picked_output(Emitter *emitter, Use pick) {
    const int32_t *row = use_row(emitter->dae, pick);
    double number = emitter_variable(emitter, row[1])->value;
    return rewrite_bind_term(&emitter->rewriter, term_slot(emitter->symbolic, 0), (Signed[]){row[0] + (int32_t)number});
}

static void add_step(Emitter *emitter, Destination *destination, const Step *step, SimProgram program) {
    destination->mixed = step->mixed;
    destination->scope = step->scope;
    destination->site = texts_site(emitter, step->span);
    Use use = forward_operands(emitter, step->use);
    use = use.shape->term->op == OP_PICK ? picked_output(emitter, use) : tasks_split(emitter, destination, use);
    if (step->target == NO_VARIABLE) {
        add_action(emitter, destination, use);
    } else if (use.shape->term->op == OP_PERFORM) {
        int32_t first_output = tasks_add_shared(emitter, destination, use);
        storage_of(emitter, step->target)->forward = first_output;
    } else if (!try_forward(emitter, step, use, program)) {
        tasks_add(emitter, destination, destination->tempo, use, step->target)->is_default =
            is_settable(emitter->dae, step->target);
    }
}

/* A loop varies as a whole, if anything that it reads does. */
static bool loop_varies(Emitter *emitter, const Step *steps, int32_t index) {
    const Loop *loop = &emitter->form->loops.items[index];
    FOR_EACH (i, loop->unknown_count) storage_of(emitter, loop->unknowns[i])->loop = index;
    FOR_EACH (i, loop->step_count) storage_of(emitter, steps[i].target)->loop = index;
    FOR_EACH (i, loop->step_count)
        FOR_EACH (slot, steps[i].use.shape->slot_count) {
            int32_t variable = signed_variable(storage_of(emitter, use_row(emitter->dae, steps[i].use)[slot])->forward);
            if (storage_of(emitter, variable)->is_varying && storage_of(emitter, variable)->loop != index) return true;
        }
    return false;
}

static void add_loop(Emitter *emitter, Destination destination, const Step *steps, SimProgram program) {
    int32_t index = steps->loop;
    const Loop *loop = &emitter->form->loops.items[index];
    bool varies = loop_varies(emitter, steps, index);
    FOR_EACH (i, loop->unknown_count) {
        Storage *storage = storage_of(emitter, loop->unknowns[i]);
        storage->is_varying =
            varies && emitter_variable(emitter, loop->unknowns[i])->variability == VARIABILITY_CONTINUOUS;
        storage->is_computed = true;
    }
    TaskList inner = {0};

    destination.inner = &inner;
    destination.loop = index;
    destination.tempo = TEMPO_ITERATION;
    int32_t *residuals = arena_integers(emitter->scratch, loop->unknown_count, 0);
    int32_t first_residual = loop->step_count - loop->unknown_count;
    FOR_EACH (i, loop->step_count) {
        if (i >= first_residual) storage_of(emitter, steps[i].target)->is_pinned = true;
        add_step(emitter, &destination, &steps[i], program);
        if (i >= first_residual) residuals[i - first_residual] = inner.count - 1;
    }
    /* The residuals come last, after the parts taken out of any of them. */
    TaskList *list = destination.outer;
    emitter->loops[index] = (LoopTasks){.program = list, .first = list->count, .count = inner.count, .row = -1};
    FOR_EACH (round, 2) {
        int32_t passed = 0;
        FOR_EACH (i, inner.count) {
            bool is_residual = i == residuals[passed];
            passed += is_residual;
            if (is_residual == (round == 1)) PUSH(emitter->scratch, *list, inner.items[i]);
        }
    }
}

static void translate(Emitter *emitter, SimProgram program, int32_t sharing) {
    const Program *steps = &emitter->form->programs[program];
    Destination destination = {.outer = &emitter->programs[program],
                               .sharing = sharing,
                               .tempo = program == SIM_PARAMETER_PROGRAM ? TEMPO_PARAMETER : TEMPO_PASS,
                               .loop = NO_GROUP};
    for (int32_t at = 0; at < steps->count;) {
        const Step *step = &steps->items[at];
        if (step->loop == NO_GROUP)
            add_step(emitter, &destination, step, program);
        else
            add_loop(emitter, destination, step, program);
        at += step->loop == NO_GROUP ? 1 : emitter->form->loops.items[step->loop].step_count;
    }
}

static void pin(Emitter *emitter, const IntVector *variables) {
    FOR_EACH (i, variables->count) storage_of(emitter, variables->items[i])->is_pinned = true;
}

/* What the runtime supplies or refers to. */
static void describe_interface(Emitter *emitter) {
    const StateForm *form = emitter->form;
    Storage *storages = storage_table(emitter);
    FOR_EACH (variable, emitter->dae->variables.count) {
        const DaeVariable *entry = emitter_variable(emitter, variable);
        Storage storage = storages[variable];
        storage.is_varying = entry->is_input && entry->variability == VARIABILITY_CONTINUOUS;
        storage.is_momentary = entry->role == ROLE_PRE || variable == emitter->dae->terminal;
        storage.is_pinned = entry->pre != NO_VARIABLE;
        storage.is_computed = entry->variability == VARIABILITY_PARAMETER && storage.is_computed;
        storage.loop = NO_GROUP;
        storages[variable] = storage;
    }
    FOR_EACH (i, form->states.count) {
        Storage *state = storage_of(emitter, form->states.items[i]);
        state->is_varying = state->is_computed = true;
        storage_of(emitter, emitter_variable(emitter, form->states.items[i])->derivative)->is_pinned = true;
    }
    FOR_EACH (i, form->starts.count) storage_of(emitter, form->starts.items[i].variable)->is_pinned = true;
    FOR_EACH (i, form->mixed.count) pin(emitter, &form->mixed.items[i].feedback);
    FOR_EACH (i, form->state_sets.count) pin(emitter, &form->state_sets.items[i].candidates);
    FOR_EACH (i, form->tracked.count) {
        const Tracked *tracked = &form->tracked.items[i];
        if (tracked->op == OP_SAMPLE) storage_of(emitter, tracked->variable)->is_momentary = true;
        FOR_EACH (k, tracked_initial_count(tracked))
            storage_of(emitter, signed_variable(tracked->operands[k]))->is_pinned = true;
    }
}

/* In der(der(x)), der(x) is both a state and the derivative of one, and so needs two places. */
static void add_rates(Emitter *emitter) {
    const IntVector *states = &emitter->form->states;
    bool *is_state = NEW_ARRAY(emitter->scratch, bool, emitter->dae->variables.count);
    FOR_EACH (i, states->count) is_state[states->items[i]] = true;
    emitter->rates = arena_integers(emitter->scratch, states->count, 0);
    Destination destination = {.outer = &emitter->programs[SIM_DYNAMIC_PROGRAM], .loop = NO_GROUP, .mixed = NO_GROUP};
    FOR_EACH (i, states->count) {
        Signed derivative = emitter->rates[i] = emitter_variable(emitter, states->items[i])->derivative;
        if (!is_state[derivative]) continue;
        emitter->rates[i] = dae_add_variable(emitter->dae, ROLE_DERIVATIVE, VARIABILITY_CONTINUOUS, true);
        emitter->dae->variables.items[emitter->rates[i]].base = states->items[i];
        Use copy = rewrite_bind_term(&emitter->rewriter, term_slot(emitter->symbolic, 0), &derivative);
        tasks_add(emitter, &destination, TEMPO_PASS, copy, emitter->rates[i]);
    }
}

static void add_divisors(Emitter *emitter) {
    Destination destination = {.outer = &emitter->programs[SIM_PARAMETER_PROGRAM], .loop = NO_GROUP, .mixed = NO_GROUP};
    KeyTable checked = {0};
    int32_t latest = NO_VARIABLE;
    FOR_EACH (i, emitter->form->divisors.count) {
        const Divisor *divisor = &emitter->form->divisors.items[i];
        if (tasks_tempo(emitter, &destination, divisor->use) != TEMPO_PARAMETER) continue; /* it has become free */
        destination.scope = divisor->scope;
        destination.site = texts_site(emitter, divisor->span);
        int32_t variable = signed_variable(tasks_value(emitter, destination, forward_operands(emitter, divisor->use)));
        const DaeVariable *entry = emitter_variable(emitter, variable);
        if (variable == latest || (entry->variability == VARIABILITY_CONSTANT && entry->value != 0)) continue;
        latest = variable;
        if (key_intern(emitter->scratch, &checked, &variable, sizeof variable) == emitter->divisors.count)
            PUSH(emitter->scratch, emitter->divisors, (SimDivisor){variable, destination.site, destination.scope});
    }
}

void programs_translate(Emitter *emitter) {
    emitter->loops = NEW_ARRAY(emitter->scratch, LoopTasks, emitter->form->loops.count);
    translate(emitter, SIM_PARAMETER_PROGRAM, SHARING_PARAMETERS);
    add_divisors(emitter);
    translate(emitter, SIM_INITIAL_PROGRAM, SHARING_INITIAL);
    describe_interface(emitter);
    translate(emitter, SIM_DYNAMIC_PROGRAM, SHARING_DYNAMIC);
    add_rates(emitter);
}
