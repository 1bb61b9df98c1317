/* The equations of the state machines, after MLS 17.3.4. A machine's equations stand in a when on the guard of the
 * state around it, so a machine that is suspended keeps its values. */
#include "compiler/clocked/machines.h"

static const Expr *integer(const Clocking *clocking, int32_t number) {
    return draft_number(clocking, TYPE_INTEGER, number);
}

static const Expr *both(const Clocking *clocking, const Expr *left, const Expr *right) {
    return compose_binary(clocking->composer, BINARY_AND, left, right);
}

static const Expr *either(const Clocking *clocking, const Expr *left, const Expr *right) {
    return compose_binary(clocking->composer, BINARY_OR, left, right);
}

static const Expr *equals(const Clocking *clocking, const Expr *value, int32_t number) {
    return compose_binary(clocking->composer, BINARY_EQUAL, value, integer(clocking, number));
}

static SubClock *clock_of(const Clocking *clocking, const MachineState *state) {
    return clocking->members[state->active].clock;
}

/* An immediate transition is decided before the machines move, so it reads their previous states. */
static const Expr *draft_state_number(Clocking *clocking, const Machine *machine, bool is_immediate) {
    return (is_immediate ? draft_pre : draft_read)(clocking, machine->current);
}

static const Expr *draft_is_enabled(Clocking *clocking, const Transition *transition) {
    const Expr *enabled =
        both(clocking,
             equals(clocking, draft_state_number(clocking, transition->from->machine, transition->is_immediate),
                    transition->from->number),
             draft_read(clocking, transition->condition));
    FOR_EACH (i, transition->synchronizes ? clocking->machines->machines.count : 0) {
        const Machine *inner = clocking->machines->machines.items[i];
        if (inner->parent != transition->from) continue;
        const Expr *is_final = draft_number(clocking, TYPE_BOOLEAN, 0);
        FOR_EACH (j, inner->states.count)
            if (!inner->states.items[j]->has_exit)
                is_final =
                    either(clocking, is_final,
                           equals(clocking, draft_state_number(clocking, inner, transition->is_immediate), j + 1));
        enabled = both(clocking, enabled, is_final);
    }
    return enabled;
}

/* The place from 1 of the strongest enabled transition of one kind, or 0. */
static const Expr *draft_strongest(Clocking *clocking, const Machine *machine, bool is_immediate) {
    const Expr *strongest = integer(clocking, 0);
    FOR_EACH (i, machine->transitions.count)
        if (machine->transitions.items[i].is_immediate == is_immediate)
            strongest = compose_if(clocking->composer, draft_is_enabled(clocking, &machine->transitions.items[i]),
                                   integer(clocking, i + 1), strongest);
    return strongest;
}

static void emit_state(Clocking *clocking, const MachineState *state, int32_t guard, int32_t restarts, int32_t fired) {
    const Machine *machine = state->machine;
    int32_t pending = clocked_variable(clocking, "reset pending", TYPE_BOOLEAN);
    const Expr *active = equals(clocking, draft_read(clocking, machine->current), state->number);
    draft_define(clocking, NONE, state->active,
                 machine->parent ? both(clocking, draft_read(clocking, machine->parent->active), active) : active);
    draft_define(clocking, NONE, state->guard,
                 both(clocking, draft_read(clocking, guard), draft_read(clocking, state->active)));
    const Expr *is_owed = either(clocking, draft_read(clocking, restarts), draft_pre(clocking, pending));
    draft_define(
        clocking, guard, pending,
        both(clocking, is_owed, compose_unary(clocking->composer, EXPR_NOT, draft_read(clocking, state->active))));
    is_owed = either(clocking, draft_read(clocking, restarts), draft_pre(clocking, pending));
    FOR_EACH (i, machine->transitions.count)
        if (machine->transitions.items[i].to == state && machine->transitions.items[i].resets)
            is_owed = either(clocking, is_owed, equals(clocking, draft_read(clocking, fired), i + 1));
    draft_define(clocking, guard, state->reset, both(clocking, is_owed, draft_read(clocking, state->active)));
}

static void emit_residence(Clocking *clocking, const Machine *machine, int32_t guard, int32_t restarts, int32_t fired) {
    Composer composer = clocking->composer;
    const Expr *has_fired = compose_binary(composer, BINARY_GREATER, draft_read(clocking, fired), integer(clocking, 0));
    draft_define(clocking, guard, machine->entered,
                 either(clocking, has_fired,
                        draft_read(clocking, machine->parent ? machine->parent->machine->entered : restarts)));
    const Expr *one_more = compose_sum(composer, EXPRS(draft_pre(clocking, machine->ticks), integer(clocking, 1)), 2);
    draft_define(clocking, guard, machine->ticks,
                 compose_if(composer, draft_read(clocking, machine->entered), integer(clocking, 1), one_more));
    draft_define(clocking, guard, machine->entry_time,
                 compose_if(composer, draft_read(clocking, machine->entered), draft_time(clocking),
                            draft_pre(clocking, machine->entry_time)));
}

static void emit_machine(Clocking *clocking, const Machine *machine) {
    clocking->composer.span = machine->initial->span;
    Composer composer = clocking->composer;
    SubClock *clock = clock_of(clocking, machine->initial);
    int32_t count = clock_tick_count(clocking, clock), guard = machine->parent ? machine->parent->guard : clock->tick;
    int32_t restarts = machine->parent ? machine->parent->reset : clocked_variable(clocking, "firstTick", TYPE_BOOLEAN);
    if (!machine->parent) draft_define(clocking, guard, restarts, draft_is_first_tick(clocking, count));
    int32_t delayed = clocked_variable(clocking, "delayed transition", TYPE_INTEGER);
    int32_t fired = clocked_variable(clocking, "transition", TYPE_INTEGER);
    draft_define(clocking, guard, delayed, draft_strongest(clocking, machine, false));
    const Expr *strongest =
        compose_builtin(composer, BUILTIN_MAX, type_scalar(TYPE_INTEGER),
                        EXPRS(draft_pre(clocking, delayed), draft_strongest(clocking, machine, true)));
    draft_define(clocking, guard, fired,
                 compose_if(composer, draft_read(clocking, restarts), integer(clocking, 0), strongest));
    const Expr *next = draft_pre(clocking, machine->current);
    FOR_EACH (i, machine->transitions.count)
        next = compose_if(composer, equals(clocking, draft_read(clocking, fired), i + 1),
                          integer(clocking, machine->transitions.items[i].to->number), next);
    draft_define(
        clocking, guard, machine->current,
        compose_if(composer, draft_read(clocking, restarts), integer(clocking, machine->initial->number), next));
    emit_residence(clocking, machine, guard, restarts, fired);
    FOR_EACH (i, machine->states.count) emit_state(clocking, machine->states.items[i], guard, restarts, fired);
}

static void emit_query(Clocking *clocking, Query query) {
    clocking->composer.span = query.span;
    Composer composer = clocking->composer;
    const Machine *machine = query.state->machine;
    int32_t tick = clock_tick(clocking, clock_of(clocking, query.state));
    bool is_immediate =
        query.transition != NONE && clocking->machines->transitions.items[query.transition].is_immediate;
    const Expr *value;
    if (query.which == BUILTIN_ACTIVE_STATE)
        value = draft_read(clocking, query.state->active);
    else if (query.which == BUILTIN_TIME_IN_STATE)
        value = compose_sum(
            composer,
            EXPRS(draft_time(clocking), (is_immediate ? draft_pre : draft_read)(clocking, machine->entry_time)), 1);
    else if (is_immediate)
        value = compose_sum(composer, EXPRS(draft_pre(clocking, machine->ticks), integer(clocking, 1)), 2);
    else
        value = draft_read(clocking, machine->ticks);
    draft_define(clocking, tick, query.result, value);
}

/* Returns the place of the first writer of the next variable. */
static int32_t emit_merge(Clocking *clocking, int32_t first) {
    const Writer *writers = clocking->machines->writers.items;
    int32_t variable = writers[first].variable, next = first;
    clocking->composer.span = writers[first].span;
    int32_t guard = machines_guard(clocking, flat_declaration_of(clocking->model, variable)->scope);
    int32_t reset = machines_reset(clocking, writers[first].state->scope, variable);
    int32_t start = reset == NONE ? NONE : clocked_start_of(clocking, variable);
    if (guard == NONE) guard = clock_tick(clocking, clock_of(clocking, writers[first].state));
    const Expr *value = draft_pre(clocking, variable);
    if (reset != NONE)
        value = compose_if(clocking->composer, draft_read(clocking, reset), draft_read(clocking, start), value);
    for (; next < clocking->machines->writers.count && writers[next].variable == variable; next++)
        value = compose_if(clocking->composer, draft_read(clocking, writers[next].state->active),
                           draft_read(clocking, writers[next].copy), value);
    draft_define(clocking, guard, variable, value);
    return next;
}

void machines_emit(Clocking *clocking) {
    Machines *machines = clocking->machines;
    FOR_EACH (i, machines->states.count) {
        machines->states.items[i]->guard = clocked_variable(clocking, "tick", TYPE_BOOLEAN);
        machines->states.items[i]->reset = clocked_variable(clocking, "reset", TYPE_BOOLEAN);
    }
    FOR_EACH (i, machines->machines.count) {
        Machine *machine = machines->machines.items[i];
        machine->current = clocked_variable(clocking, "state", TYPE_INTEGER);
        machine->entered = clocked_variable(clocking, "entered", TYPE_BOOLEAN);
        machine->ticks = clocked_variable(clocking, "ticksInState", TYPE_INTEGER);
        machine->entry_time = clocked_variable(clocking, "entry time", TYPE_REAL);
    }
    FOR_EACH (i, machines->machines.count) emit_machine(clocking, machines->machines.items[i]);
    FOR_EACH (i, machines->queries.count) emit_query(clocking, machines->queries.items[i]);
    for (int32_t next = 0; next < machines->writers.count;) next = emit_merge(clocking, next);
}
