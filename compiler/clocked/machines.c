/* Finding the state machines: their states and transitions, how they nest, and which states write which variables.
 * Everything in a machine is tied to one clock. */
#include "compiler/clocked/machines.h"
#include "compiler/base/partition.h"

static Machines *machines_of(Clocking *clocking) {
    if (clocking->machines) return clocking->machines;
    clocking->machines = NEW(clocking->scratch, Machines);
    clocking->machines->state_of_scope = NEW_ARRAY(clocking->scratch, MachineState *, clocking->model->scopes.count);
    return clocking->machines;
}

static MachineState *lift_state(Rewriter *rewriter, const Expr *argument) {
    Clocking *clocking = rewriter->clocking;
    Machines *machines = machines_of(clocking);
    int32_t scope = (int32_t)lift_known_integer(rewriter, argument, 0);
    MachineState **state = &machines->state_of_scope[scope];
    if (*state) return *state;
    *state = NEW(clocking->scratch, MachineState);
    **state = (MachineState){.scope = scope, .span = argument->span, .number = machines->states.count};
    (*state)->active = clocked_variable(clocking, "active", TYPE_BOOLEAN);
    PUSH(clocking->scratch, machines->states, *state);
    return *state;
}

static void lift_transition(Rewriter *rewriter, const Expr *call) {
    Machines *machines = machines_of(rewriter->clocking);
    const Expr *const *arguments = call->as.builtin.arguments.items;
    Transition transition = {.from = lift_state(rewriter, arguments[0]), .span = call->span};
    transition.to = lift_state(rewriter, arguments[1]);
    int32_t first_query = machines->queries.count;
    transition.condition = lift_variable(rewriter, arguments[2]);
    for (int32_t i = first_query; i < machines->queries.count; i++)
        machines->queries.items[i].transition = machines->transitions.count;
    transition.is_immediate = lift_known_integer(rewriter, arguments[3], 0);
    transition.resets = lift_known_integer(rewriter, arguments[4], 0);
    transition.synchronizes = lift_known_integer(rewriter, arguments[5], 0);
    transition.priority = lift_known_integer(rewriter, arguments[6], 1);
    transition.from->has_exit = true;
    PUSH(rewriter->clocking->scratch, machines->transitions, transition);
}

const Expr *machines_lift(Rewriter *rewriter, const Expr *call) {
    Clocking *clocking = rewriter->clocking;
    Builtin which = call->as.builtin.which;
    if (which == BUILTIN_TRANSITION) lift_transition(rewriter, call);
    if (which == BUILTIN_INITIAL_STATE) lift_state(rewriter, call->as.builtin.arguments.items[0])->is_initial = true;
    if (which == BUILTIN_TRANSITION || which == BUILTIN_INITIAL_STATE) return call;
    Query query = {.which = which, .scope = rewriter->clause->scope, .transition = NONE, .span = call->span};
    if (which == BUILTIN_ACTIVE_STATE)
        query.scope = (int32_t)lift_known_integer(rewriter, call->as.builtin.arguments.items[0], 0);
    query.result = clocked_variable(clocking, builtin_name(which), call->type->kind);
    Machines *machines = machines_of(clocking);
    PUSH(clocking->scratch, machines->queries, query);
    return clause_slot(clocking, rewriter->clause, call->type, &query.result);
}

/* The innermost state that is this scope or lies around it; NULL if there is none. */
static const MachineState *state_around(const Clocking *clocking, int32_t scope) {
    for (; clocking->machines && scope > 0; scope = clocking->model->scopes.items[scope].parent)
        if (clocking->machines->state_of_scope[scope]) return clocking->machines->state_of_scope[scope];
    return NULL;
}

static bool lies_in(const MachineState *inner, const MachineState *outer) {
    while (inner && inner != outer) inner = inner->machine->parent;
    return inner != NULL;
}

int32_t machines_guard(const Clocking *clocking, int32_t scope) {
    const MachineState *state = state_around(clocking, scope);
    return state ? state->guard : NONE;
}

int32_t machines_reset(const Clocking *clocking, int32_t scope, int32_t variable) {
    const MachineState *owner = state_around(clocking, flat_declaration_of(clocking->model, variable)->scope);
    return owner && lies_in(state_around(clocking, scope), owner) ? owner->reset : NONE;
}

static void report(const Clocking *clocking, Span span, const char *message) {
    report_error(clocking->compilation, span, "state-machine", "%s", message);
}

static void add_state(Clocking *clocking, Machine *machine, MachineState *state) {
    PUSH(clocking->scratch, machine->states, state);
    state->machine = machine;
    state->number = machine->states.count;
    if (state->is_initial && machine->initial)
        report(clocking, state->span, "a state machine has only one initial state (MLS 17.1)");
    if (state->is_initial) machine->initial = state;
    machine->parent = state_around(clocking, clocking->model->scopes.items[state->scope].parent);
    clocking->composer.span = state->span;
    lift_tie(clocking, state->active, machine->parent ? machine->parent->active : machine->states.items[0]->active);
}

static void group_states(Clocking *clocking, Machines *machines) {
    Partition groups = partition_create(clocking->scratch, machines->states.count);
    FOR_EACH (i, machines->transitions.count)
        partition_merge(groups, machines->transitions.items[i].from->number, machines->transitions.items[i].to->number);
    FOR_EACH (i, machines->states.count) {
        int32_t first = partition_find(groups, i);
        if (first == i) PUSH(clocking->scratch, machines->machines, NEW(clocking->scratch, Machine));
        add_state(clocking, first == i ? LAST(machines->machines) : machines->states.items[first]->machine,
                  machines->states.items[i]);
    }
    FOR_EACH (i, machines->machines.count)
        if (!machines->machines.items[i]->initial)
            report(clocking, machines->machines.items[i]->states.items[0]->span,
                   "this state machine needs an initialState (MLS 17.1)");
}

static int compare_transitions(const void *left, const void *right) {
    const Transition *one = left, *other = right;
    if (one->from != other->from) return one->from->number - other->from->number;
    return (one->priority < other->priority) - (one->priority > other->priority);
}

static void order_transitions(Clocking *clocking, Machines *machines) {
    FOR_EACH (i, machines->transitions.count) {
        Transition transition = machines->transitions.items[i];
        PUSH(clocking->scratch, transition.from->machine->transitions, transition);
        lift_tie(clocking, transition.condition, transition.from->active);
    }
    FOR_EACH (i, machines->machines.count) {
        Transition *transitions = machines->machines.items[i]->transitions.items;
        int32_t count = machines->machines.items[i]->transitions.count;
        if (count > 0) qsort(transitions, (size_t)count, sizeof *transitions, compare_transitions);
        FOR_EACH (j, count - 1)
            if (compare_transitions(&transitions[j], &transitions[j + 1]) == 0)
                report(clocking, transitions[j + 1].span,
                       "the transitions from one state need different priorities (MLS 17.1)");
    }
}

/* Outside any state, a query is about the machine whose states are components of the same class. */
static const MachineState *state_beside(const Clocking *clocking, int32_t scope) {
    FOR_EACH (i, clocking->machines->states.count)
        if (clocking->model->scopes.items[clocking->machines->states.items[i]->scope].parent == scope)
            return clocking->machines->states.items[i];
    return NULL;
}

static void resolve_query(Clocking *clocking, Query *query) {
    const Machines *machines = clocking->machines;
    if (query->which == BUILTIN_ACTIVE_STATE)
        query->state = machines->state_of_scope[query->scope];
    else if (query->transition != NONE)
        query->state = machines->transitions.items[query->transition].from;
    else if (!(query->state = state_around(clocking, query->scope)))
        query->state = state_beside(clocking, query->scope);
    if (query->state)
        lift_tie(clocking, query->result, query->state->active);
    else
        report(clocking, query->span, "this asks about a state, but there is no state machine here (MLS 17.1)");
}

/* Ties the clause to its state's clock, and lets it write copies of the variables from outside the state. */
static void adopt_clause(Clocking *clocking, Clause *clause) {
    const MachineState *state = state_around(clocking, clause->scope);
    if (!state || clause_is_initial(clause)) return;
    clocking->composer.span = clause->span;
    if (clause->anchor != NONE) lift_tie(clocking, clause->anchor, state->active);
    clause->anchor = state->active;
    IntVector targets = {0};
    if (!clause_collect_targets(clocking, clause, &targets)) return;
    int32_t first_writer = clocking->machines->writers.count;
    FOR_EACH (i, targets.count) {
        int32_t variable = targets.items[i];
        bool is_done = lies_in(state_around(clocking, flat_declaration_of(clocking->model, variable)->scope), state);
        for (int32_t j = first_writer; j < clocking->machines->writers.count; j++)
            is_done |= clocking->machines->writers.items[j].variable == variable;
        if (is_done) continue;
        int32_t copy = clocked_variable_like(clocking, "output", variable);
        PUSH(clocking->scratch, clocking->machines->writers, (Writer){variable, copy, state, clause->span});
        lift_tie(clocking, variable, copy);
        clause_detach(clocking, clause);
        FOR_EACH (j, clause->row.count)
            if (clause->row.items[j] == variable) clause->row.items[j] = copy;
    }
}

/* An equality of two connected variables, outside all states. */
static bool is_outer_connection(const Clocking *clocking, const Clause *clause) {
    return clause->form && clause->form->kind == TEMPLATE_CONNECTION && clause->row.count == 2 &&
           !clause_is_initial(clause) && clause->row.items[0] >= 0 && clause->row.items[1] >= 0 &&
           !state_around(clocking, clause->scope);
}

/* MLS 17.3.6: outputs of states that are connected together write one signal, which takes their place in the
 * connections. */
static void merge_connected_outputs(Clocking *clocking) {
    int32_t count = clocking->model->variables.count;
    Partition signals = partition_create(clocking->scratch, count);
    FOR_EACH (i, clocking->clauses.count) {
        const Clause *clause = &clocking->clauses.items[i];
        if (is_outer_connection(clocking, clause)) partition_merge(signals, clause->row.items[0], clause->row.items[1]);
    }
    int32_t *merged = arena_integers(clocking->scratch, count, NONE),
            *stand_ins = arena_integers(clocking->scratch, count, NONE);
    FOR_EACH (i, clocking->clauses.count) {
        Clause *clause = &clocking->clauses.items[i];
        FOR_EACH (side, is_outer_connection(clocking, clause) ? 2 : 0) {
            int32_t output = clause->row.items[side], *signal = &merged[partition_find(signals, output)];
            const Declaration *declaration = flat_declaration_of(clocking->model, output);
            const MachineState *state = state_around(clocking, declaration->scope);
            if (!state || declaration->causality != CAUSALITY_OUTPUT) continue;
            if (stand_ins[output] == NONE) {
                stand_ins[output] = clocked_variable_like(clocking, "output", output);
                if (*signal == NONE) *signal = stand_ins[output];
                PUSH(clocking->scratch, clocking->machines->writers, (Writer){*signal, output, state, clause->span});
                lift_tie(clocking, *signal, output);
            }
            clause_detach(clocking, clause);
            clause->row.items[side] = stand_ins[output];
        }
    }
}

static bool are_exclusive(const MachineState *one, const MachineState *other) {
    for (; one; one = one->machine->parent)
        for (const MachineState *around = other; around; around = around->machine->parent)
            if (one->machine == around->machine && one != around) return true;
    return false;
}

static int compare_writers(const void *left, const void *right) {
    const Writer *one = left, *other = right;
    return one->variable != other->variable ? one->variable - other->variable : one->copy - other->copy;
}

static void order_writers(const Clocking *clocking, Machines *machines) {
    Writer *writers = machines->writers.items;
    if (writers) qsort(writers, (size_t)machines->writers.count, sizeof *writers, compare_writers);
    FOR_EACH (i, writers ? machines->writers.count : 0) {
        for (int32_t j = i - 1; j >= 0 && writers[j].variable == writers[i].variable; j--) {
            if (are_exclusive(writers[i].state, writers[j].state)) continue;
            Diagnostic *error =
                report_error(clocking->compilation, writers[i].span, "state-machine",
                             "'%s' is defined twice by states that can be active together (MLS 17.3.5)",
                             flat_variable_name(clocking->scratch, clocking->model, writers[i].variable));
            diagnostic_add_note(clocking->compilation, error, writers[j].span, "the other definition is here");
        }
    }
}

void machines_build(Clocking *clocking) {
    Machines *machines = clocking->machines;
    if (!machines) return;
    group_states(clocking, machines);
    order_transitions(clocking, machines);
    FOR_EACH (i, machines->queries.count) resolve_query(clocking, &machines->queries.items[i]);
    FOR_EACH (i, clocking->clauses.count) adopt_clause(clocking, &clocking->clauses.items[i]);
    merge_connected_outputs(clocking);
    order_writers(clocking, machines);
}
