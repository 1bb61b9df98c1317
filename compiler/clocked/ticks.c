/* The equations of the clocks and of the lifted operators. A base clock ticks on the finest grid that its sub-clocks
 * need and counts its ticks; a sub-clock picks its own by that count, so related clocks coincide exactly (MLS 16.11).
 */
#include "compiler/clocked/clocking.h"

#include <math.h>

static double real_of(Ratio ratio) {
    return (double)ratio.numerator / (double)ratio.denominator;
}

/* How many steps of the base clock's grid this is. */
static const Expr *in_steps(const Clocking *clocking, const BaseClock *base, Ratio span) {
    return draft_number(clocking, TYPE_REAL, round(real_of(span) / real_of(base->step)));
}

static const Expr *plus(const Clocking *clocking, const Expr *left, const Expr *right) {
    return compose_sum(clocking->composer, EXPRS(left, right), 2);
}

static const Expr *minus(const Clocking *clocking, const Expr *left, const Expr *right) {
    return compose_sum(clocking->composer, EXPRS(left, right), 1);
}

/* `share` of the interval that `variable` gives for the source; for a rational or default clock, `share` seconds. */
static const Expr *duration(Clocking *clocking, const ClockSource *source, int32_t variable, Ratio share) {
    if (!source || source->kind == SOURCE_RATIONAL) return draft_number(clocking, TYPE_REAL, real_of(share));
    Composer composer = clocking->composer;
    const Expr *scaled = compose_binary(composer, BINARY_MULTIPLY, draft_read(clocking, variable),
                                        draft_number(clocking, TYPE_REAL, (double)share.numerator));
    return compose_binary(composer, BINARY_DIVIDE, scaled,
                          draft_number(clocking, TYPE_REAL, (double)share.denominator * (double)source->resolution));
}

static void define_periodic_tick(Clocking *clocking, const BaseClock *base) {
    int32_t start = clocked_parameter(clocking, "start time", NULL, (IntVector){0});
    draft_initial_equation(clocking, draft_read(clocking, start), draft_time(clocking));
    const Expr *period = duration(clocking, base->source, base->source ? base->source->variable : NONE, base->step);
    draft_define(clocking, NONE, base->tick,
                 compose_builtin(clocking->composer, BUILTIN_SAMPLE, type_scalar(TYPE_BOOLEAN),
                                 EXPRS(draft_read(clocking, start), period)));
}

/* MLS 16.3: a Real interval counts from the tick after the one that computes it, an Integer one at once. */
static int32_t interval_in_force(Clocking *clocking, const ClockSource *source) {
    if (flat_declaration_of(clocking->model, source->variable)->type->kind == TYPE_INTEGER) return source->variable;
    return clock_previous(clocking, clocking->members[source->variable].clock, source->variable);
}

static void define_varying_tick(Clocking *clocking, const BaseClock *base) {
    Composer composer = clocking->composer;
    int32_t next = clocked_variable(clocking, "next tick", TYPE_REAL),
            interval = interval_in_force(clocking, base->source);
    const Expr *is_due =
        compose_binary(composer, BINARY_GREATER_EQUAL, draft_time(clocking), draft_pre(clocking, next));
    const Expr *initial = compose_builtin(composer, BUILTIN_INITIAL, type_scalar(TYPE_BOOLEAN), (ExprList){0});
    draft_define(clocking, NONE, base->tick,
                 compose_binary(composer, BINARY_AND, is_due, compose_unary(composer, EXPR_NOT, initial)));
    draft_define(clocking, base->tick, next,
                 plus(clocking, draft_time(clocking), duration(clocking, base->source, interval, base->step)));
    clocking->model->variables.items[next].is_fixed = false;
    draft_initial_equation(clocking, draft_pre(clocking, next), draft_time(clocking));
    const Expr *is_positive = compose_binary(composer, BINARY_GREATER, draft_read(clocking, interval),
                                             draft_number(clocking, TYPE_INTEGER, 0));
    Clause check = {
        .body = compose_body(
            composer, compose_assertion(composer, is_positive, "the interval of a clock must be positive (MLS 16.3)")),
        .row = clocking->draft,
        .source_row = NONE,
        .span = composer.span};
    clocking->draft = (IntVector){0};
    clause_emit(clocking, check, base->tick);
}

/* The tick comes one event iteration after the condition rises, so the condition may read hold() of the same clock. */
static void define_event_tick(Clocking *clocking, const BaseClock *base) {
    Composer composer = clocking->composer;
    int32_t seen = clocked_variable(clocking, "condition", TYPE_BOOLEAN);
    draft_define(clocking, NONE, seen, draft_pre(clocking, base->source->variable));
    clocking->model->variables.items[base->source->variable].is_fixed =
        clocking->model->variables.items[seen].is_fixed = true;
    draft_define(clocking, NONE, base->tick,
                 compose_binary(composer, BINARY_AND, draft_read(clocking, seen),
                                compose_unary(composer, EXPR_NOT, draft_pre(clocking, seen))));
}

static int32_t counter_of(Clocking *clocking, int32_t tick) {
    int32_t count = clocked_variable(clocking, "ticks", TYPE_REAL);
    draft_define(clocking, tick, count,
                 plus(clocking, draft_pre(clocking, count), draft_number(clocking, TYPE_REAL, 1)));
    return count;
}

static void start_base_clock(Clocking *clocking, BaseClock *base) {
    SourceKind kind = base->source ? base->source->kind : SOURCE_RATIONAL;
    base->tick = clocked_variable(clocking, "tick", TYPE_BOOLEAN);
    base->count = counter_of(clocking, base->tick);
    (kind == SOURCE_EVENT     ? define_event_tick
     : kind == SOURCE_VARYING ? define_varying_tick
                              : define_periodic_tick)(clocking, base);
}

int32_t clock_tick(Clocking *clocking, SubClock *clock) {
    BaseClock *base = clock->base;
    if (base->tick == NONE) start_base_clock(clocking, base);
    if (clock->tick != NONE) return clock->tick;
    if (clock->shift.numerator == 0 && real_of(clock->interval) == real_of(base->step)) {
        clock->tick_count = base->count;
        return clock->tick = base->tick;
    }
    Composer composer = clocking->composer;
    clock->tick = clocked_variable(clocking, "tick", TYPE_BOOLEAN);
    const Expr *zero = draft_number(clocking, TYPE_REAL, 0);
    const Expr *position = minus(clocking, draft_pre(clocking, base->count), in_steps(clocking, base, clock->shift));
    const Expr *phase =
        compose_builtin(composer, BUILTIN_MOD, zero->type, EXPRS(position, in_steps(clocking, base, clock->interval)));
    const Expr *is_due =
        compose_binary(composer, BINARY_AND, compose_binary(composer, BINARY_GREATER_EQUAL, position, zero),
                       compose_binary(composer, BINARY_LESS_EQUAL, phase, zero));
    is_due = compose_builtin(composer, BUILTIN_NO_EVENT, is_due->type, EXPRS(is_due));
    draft_define(clocking, NONE, clock->tick,
                 compose_binary(composer, BINARY_AND, draft_read(clocking, base->tick), is_due));
    return clock->tick;
}

int32_t clock_tick_count(Clocking *clocking, SubClock *clock) {
    int32_t tick = clock_tick(clocking, clock);
    if (clock->tick_count == NONE) clock->tick_count = counter_of(clocking, tick);
    return clock->tick_count;
}

int32_t clock_time(Clocking *clocking, SubClock *clock) {
    if (clock->time != NONE) return clock->time;
    int32_t tick = clock_tick(clocking, clock);
    clock->time = clocked_variable(clocking, "time", TYPE_REAL);
    draft_define(clocking, tick, clock->time, draft_time(clocking));
    return clock->time;
}

int32_t clock_previous(Clocking *clocking, SubClock *clock, int32_t variable) {
    int32_t tick = clock_tick(clocking, clock), previous = clocked_variable_like(clocking, "previous", variable);
    draft_define(clocking, tick, previous, draft_pre(clocking, variable));
    return previous;
}

const Expr *draft_is_first_tick(Clocking *clocking, int32_t tick_count) {
    return compose_binary(clocking->composer, BINARY_LESS_EQUAL, draft_read(clocking, tick_count),
                          draft_number(clocking, TYPE_REAL, 1));
}

static bool is_periodic(const SubClock *clock) {
    return !clock->base->source || clock->base->source->kind <= SOURCE_PERIODIC;
}

static const Expr *draft_period(Clocking *clocking, const SubClock *clock) {
    const ClockSource *source = clock->base->source;
    return duration(clocking, source, source ? source->variable : NONE, clock->interval);
}

int32_t clock_elapsed(Clocking *clocking, SubClock *clock) {
    if (clock->elapsed != NONE) return clock->elapsed;
    int32_t count = clock_tick_count(clocking, clock), time = is_periodic(clock) ? NONE : clock_time(clocking, clock);
    clock->elapsed = clocked_variable(clocking, "elapsed", TYPE_REAL);
    const Expr *elapsed =
        time == NONE ? draft_period(clocking, clock) : minus(clocking, draft_time(clocking), draft_pre(clocking, time));
    draft_define(clocking, clock->tick, clock->elapsed,
                 compose_if(clocking->composer, draft_is_first_tick(clocking, count),
                            draft_number(clocking, TYPE_REAL, 0), elapsed));
    return clock->elapsed;
}

static void define_interval(Clocking *clocking, SubClock *clock, int32_t result) {
    if (is_periodic(clock)) {
        draft_define(clocking, NONE, result, draft_period(clocking, clock));
        return;
    }
    const ClockSource *source = clock->base->source;
    int32_t elapsed = clock_elapsed(clocking, clock), count = clock_tick_count(clocking, clock);
    int32_t first =
        source->kind == SOURCE_EVENT ? source->start_interval : clocked_start_of(clocking, source->variable);
    draft_define(clocking, NONE, result,
                 compose_if(clocking->composer, draft_is_first_tick(clocking, count),
                            duration(clocking, source, first, clock->interval), draft_read(clocking, elapsed)));
}

static void define_previous(Clocking *clocking, SubClock *clock, Link link) {
    int32_t tick = clock_tick(clocking, clock), reset = machines_reset(clocking, link.scope, link.argument);
    if (reset == NONE && clocking->members[link.argument].is_held) {
        draft_define(clocking, tick, link.result, draft_pre(clocking, link.argument));
        return;
    }
    int32_t count = clock_tick_count(clocking, clock), start = clocked_start_of(clocking, link.argument);
    const Expr *starts = reset == NONE ? draft_is_first_tick(clocking, count) : draft_read(clocking, reset);
    draft_define(
        clocking, tick, link.result,
        compose_if(clocking->composer, starts, draft_read(clocking, start), draft_pre(clocking, link.argument)));
}

/* The value from the latest tick of the argument's clock, and before the first its start value. */
static void define_held(Clocking *clocking, int32_t result, int32_t argument) {
    Membership member = clocking->members[argument];
    int32_t guard = member.is_held ? NONE : clock_tick(clocking, member.clock);
    draft_define(clocking, guard, result, draft_read(clocking, argument));
}

static void define_input(Clocking *clocking, SubClock *clock, Link link) {
    int32_t value = link.argument, tick = clock_tick(clocking, clock);
    if (link.kind != LINK_SAMPLE && link.kind != LINK_SUB_SAMPLE) {
        value = clocked_variable_like(clocking, "hold", link.argument);
        define_held(clocking, value, link.argument);
    }
    draft_define(clocking, tick, link.result, (link.kind == LINK_SAMPLE ? draft_pre : draft_read)(clocking, value));
    if (!clock->is_discretized) return;
    /* Its initial equations need the inputs that the first tick will see. */
    clocking->model->variables.items[link.result].is_fixed = false;
    draft_initial_equation(clocking, draft_pre(clocking, link.result), draft_read(clocking, value));
}

static void define_link(Clocking *clocking, Link link) {
    SubClock *clock = clocking->members[link.result].clock;
    clocking->composer.span = link.span;
    switch (link.kind) {
    case LINK_SAME: return;
    case LINK_PREVIOUS: define_previous(clocking, clock, link); return;
    case LINK_SUB_SAMPLE:
    case LINK_SUPER_SAMPLE:
    case LINK_SHIFT_SAMPLE:
    case LINK_BACK_SAMPLE:
    case LINK_NO_CLOCK:
    case LINK_SAMPLE: define_input(clocking, clock, link); return;
    case LINK_HOLD: define_held(clocking, link.result, link.argument); return;
    case LINK_INTERVAL: define_interval(clocking, clock, link.result); return;
    case LINK_FIRST_TICK: {
        int32_t count = clock_tick_count(clocking, clock);
        draft_define(clocking, clock->tick, link.result, draft_is_first_tick(clocking, count));
        return;
    }
    }
}

void clocked_emit_links(Clocking *clocking) {
    FOR_EACH (i, clocking->links.count) {
        Link link = clocking->links.items[i];
        if (flat_declaration_of(clocking->model, link.result)->type->kind != TYPE_CLOCK) define_link(clocking, link);
    }
}
