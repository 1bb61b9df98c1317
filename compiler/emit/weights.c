/* Weights: the partial derivative of each task by each of its operands, from which the runtime assembles every
 * Jacobian. Output: the tables of steps, operands, weights and loops, and tasks for the weights that need code. In a
 * linear model none do: each weight is a number, a parameter, or a term of parameters. */
#include "compiler/emit/emitter.h"

/* The latest weight that a term gave, to be used again while its operands stay the same. */
typedef struct {
    Derived derived;
    int32_t row, sharing;
    Signed value;
} Latest;

typedef struct {
    Emitter *emitter;
    VECTOR(Latest) latest; /* by term */
    KeyTable call_keys;
    TermVector call_partials;
    bool is_steady; /* no weight inside the loop at hand varies */
} Weigher;

/* A call is differentiated only by the operands that matter, since each may cost a routine. */
static const Term *call_partial(Weigher *weigher, const Shape *shape, int32_t output, int32_t slot) {
    Emitter *emitter = weigher->emitter;
    Symbolic *symbolic = emitter->symbolic;
    int32_t key[] = {shape->id, output, slot};
    int32_t number = key_intern(emitter->scratch, &weigher->call_keys, key, sizeof key);
    if (number == weigher->call_partials.count) {
        const Term **seeds = NEW_ARRAY(emitter->scratch, const Term *, shape->slot_count), *obstacle = NULL;
        seeds[slot] = term_number(symbolic, 1);
        const Term *result = term_make(symbolic, OP_RESULT, output, 1, &shape->term->arguments[1]);
        const Term *guarded = term_if(symbolic, shape->term->arguments[0], result, term_number(symbolic, 0));
        PUSH(emitter->scratch, weigher->call_partials,
             term_derivative(symbolic, guarded, seeds, DERIVATIVE_PARTIAL, &obstacle));
    }
    return weigher->call_partials.items[number];
}

static bool has_same_operands(const Weigher *weigher, const Latest *latest, int32_t row) {
    const int32_t *operands = weigher->emitter->dae->operands.items, *sources = latest->derived.sources;
    FOR_EACH (i, latest->derived.shape->slot_count)
        if (operands[row + sources[i]] != operands[latest->row + sources[i]]) return false;
    return true;
}

static Signed value_of(Weigher *weigher, const Destination *destination, const Term *term, int32_t row) {
    Emitter *emitter = weigher->emitter;
    if (term->op == OP_NEGATE) return ~value_of(weigher, destination, term->arguments[0], row);
    if (term->op == OP_SLOT) return emitter->dae->operands.items[row + term->index];
    while (weigher->latest.count <= term->id) PUSH(emitter->scratch, weigher->latest, (Latest){.sharing = -1});
    Latest *latest = &weigher->latest.items[term->id];
    if (latest->sharing == destination->sharing && has_same_operands(weigher, latest, row)) return latest->value;
    if (!latest->derived.shape) latest->derived = shape_of(emitter->symbolic, term);
    latest->row = row;
    latest->sharing = destination->sharing;
    latest->value = term_is_number(term, -1)
                        ? ~rewrite_number(&emitter->rewriter, 1)
                        : tasks_value(emitter, *destination, rewrite_derived(emitter->dae, latest->derived, row));
    return latest->value;
}

/* Where the weights of a task go, apart from those inside its loop. Without a list it gets none. */
static Destination destination_of(Emitter *emitter, const Task *task, SimProgram program) {
    Destination destination = {.loop = NO_GROUP, .mixed = NO_GROUP, .scope = task->scope, .site = task->site};
    bool is_watched = task->needs & (NEED_CROSSINGS | NEED_OUTPUTS);
    if (program != SIM_DYNAMIC_PROGRAM) {
        destination.outer = emitter->options.has_sensitivities ? &emitter->initial_partials : NULL;
        destination.sharing = SHARING_INITIAL_PARTIALS;
    } else if (task->needs & NEED_DERIVATIVES) {
        bool is_spared =
            emitter->options.needs_no_jacobian && task->loop == NO_GROUP && !emitter->form->state_sets.count;
        destination.outer = is_spared ? NULL : &emitter->partials;
        destination.sharing = SHARING_PARTIALS;
    } else if (emitter->options.has_sensitivities || (emitter->options.has_output_weights && is_watched)) {
        /* The sensitivities of the derivatives go through what only the event function computes. */
        destination.outer = is_watched ? &emitter->output_partials : &emitter->partials;
        destination.sharing = is_watched ? SHARING_OUTPUT_PARTIALS : SHARING_PARTIALS;
    }
    return destination;
}

/* Fills in those of a step's weights that are not zero. */
static void weigh_step(Weigher *weigher, const Task *task, const Destination *outside, int32_t output,
                       Signed *weights) {
    Emitter *emitter = weigher->emitter;
    Destination inside = *outside;
    if (task->loop != NO_GROUP) {
        inside.outer = &emitter->loops[task->loop].partials;
        inside.sharing = SHARING_FIRST_LOOP + task->loop;
    }
    const Term *const *partials = NULL;
    FOR_EACH (slot, task->use.shape->slot_count) {
        int32_t operand = use_row(emitter->dae, task->use)[slot];
        const DaeVariable *entry = emitter_variable(emitter, operand);
        const Storage *storage = storage_of(emitter, operand);
        bool is_in_loop = task->loop != NO_GROUP && storage->loop == task->loop;
        bool is_active =
            emitter->options.has_sensitivities ? entry->variability != VARIABILITY_CONSTANT : storage->is_varying;
        if (!(is_in_loop || (is_active && outside->outer)) || !entry->is_real) continue;
        if (!partials && !task_call(task)) partials = shape_partials(emitter->symbolic, task->use.shape);
        const Term *partial = partials ? partials[slot] : call_partial(weigher, task->use.shape, output, slot);
        if (!partial) continue;
        weights[slot] = value_of(weigher, is_in_loop ? &inside : outside, partial, task->use.row);
        if (is_in_loop && storage_of(emitter, signed_variable(weights[slot]))->is_varying) weigher->is_steady = false;
    }
}

/* Returns its weights, which are zero. */
static Signed *append_step(Emitter *emitter, const Task *task, int32_t target, const int32_t *operands, int32_t count) {
    Tables *tables = &emitter->tables;
    Arena *arena = emitter->dae->arena;
    int32_t first = tables->operands.count, zero = emitter->form->zero;
    PUSH(arena, tables->steps, (SimStep){target, first, task->site, task->scope});
    if (count == 0) return NULL;
    RESERVE(arena, tables->operands, count);
    RESERVE(arena, tables->weights, count);
    tables->operands.count = tables->weights.count = first + count;
    FOR_EACH (slot, count) {
        tables->operands.items[first + slot] = operands[slot];
        tables->weights.items[first + slot] = zero;
    }
    return tables->weights.items + first;
}

static bool can_have_weights(Emitter *emitter, const Task *task, SimProgram program, int32_t target) {
    if (task->target == NO_VARIABLE || !emitter_variable(emitter, target)->is_real) return false;
    if (task_call(task)) return program != SIM_DYNAMIC_PROGRAM || storage_of(emitter, target)->needs;
    return task->use.shape->term->op != OP_CROSSING;
}

static void add_step(Weigher *weigher, const Task *task, SimProgram program, int32_t output, bool has_weights) {
    Emitter *emitter = weigher->emitter;
    int32_t target = task->target == NO_VARIABLE ? emitter->form->zero : task->target + output;
    Destination destination = destination_of(emitter, task, program);
    has_weights = has_weights && (destination.outer || task->loop != NO_GROUP) &&
                  can_have_weights(emitter, task, program, target);
    /* The later results of a long call need not list all its arguments again, to depend on them. */
    if (output > 0 && !has_weights && task->loop == NO_GROUP && listing_of(task->use.shape->term)) {
        append_step(emitter, task, target, &task->target, 1);
        return;
    }
    Signed *weights = append_step(emitter, task, target, use_row(emitter->dae, task->use), task->use.shape->slot_count);
    if (has_weights) weigh_step(weigher, task, &destination, output, weights);
}

static void add_task(Weigher *weigher, SimProgram program, int32_t index, bool has_weights) {
    Emitter *emitter = weigher->emitter;
    Task task = emitter->programs[program].items[index]; /* weights may add to the list */
    emitter->programs[program].items[index].detail = emitter->tables.steps.count;
    int32_t output_count = task_output_count(&task);
    FOR_EACH (output, output_count ? output_count : 1) add_step(weigher, &task, program, output, has_weights);
}

static void add_loop(Weigher *weigher, SimProgram program, int32_t index) {
    Emitter *emitter = weigher->emitter;
    const Loop *loop = &emitter->form->loops.items[index];
    LoopTasks *body = &emitter->loops[index];
    /* A variable can be in one loop of each program. */
    FOR_EACH (i, loop->unknown_count) storage_of(emitter, loop->unknowns[i])->loop = index;
    SimLoop row = {.unknowns = {emitter->tables.indices.count, loop->unknown_count},
                   .steps.first = emitter->tables.steps.count};
    FOR_EACH (i, loop->unknown_count) PUSH(emitter->dae->arena, emitter->tables.indices, loop->unknowns[i]);
    weigher->is_steady = program == SIM_DYNAMIC_PROGRAM;
    FOR_EACH (i, body->count) {
        const Task *task = &body->program->items[body->first + i];
        FOR_EACH (k, task_output_count(task)) storage_of(emitter, task->target + k)->loop = index;
        add_task(weigher, program, body->first + i, true);
    }
    row.steps.count = emitter->tables.steps.count - row.steps.first;
    if (loop->is_linear) row.flags = SIM_LOOP_IS_LINEAR | (weigher->is_steady ? SIM_LOOP_IS_STEADY : 0);
    body->row = emitter->tables.loops.count;
    PUSH(emitter->dae->arena, emitter->tables.loops, row);
}

static void add_program(Weigher *weigher, SimProgram program, int32_t weighed_count) {
    Emitter *emitter = weigher->emitter;
    const TaskList *tasks = &emitter->programs[program];
    int32_t first = emitter->tables.steps.count;
    for (int32_t at = 0; at < tasks->count;) {
        int32_t loop = tasks->items[at].loop;
        if (tasks->items[at].needs || program != SIM_DYNAMIC_PROGRAM) {
            if (loop == NO_GROUP)
                add_task(weigher, program, at, at < weighed_count);
            else
                add_loop(weigher, program, loop);
        }
        at += loop == NO_GROUP ? 1 : emitter->loops[loop].count;
    }
    emitter->summary.programs[program] = (SimRange){first, emitter->tables.steps.count - first};
}

void weights_find(Emitter *emitter) {
    Weigher weigher = {.emitter = emitter};
    int32_t parameter_count = emitter->programs[SIM_PARAMETER_PROGRAM].count;
    add_program(&weigher, SIM_DYNAMIC_PROGRAM, INT32_MAX);
    add_program(&weigher, SIM_INITIAL_PROGRAM, INT32_MAX);
    /* Last, since weights add to it. Those additions need no weights themselves. */
    add_program(&weigher, SIM_PARAMETER_PROGRAM, emitter->options.has_sensitivities ? parameter_count : 0);
    PUSH(emitter->dae->arena, emitter->tables.steps,
         (SimStep){.target = emitter->form->zero, .first_operand = emitter->tables.operands.count});
    DISCARD(emitter->shared_uses);
    DISCARD(emitter->shared_chains);
}
