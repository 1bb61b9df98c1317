/* What the stages of compiler/clocked share. Private to them. */
#ifndef SIMCC_CLOCKED_CLOCKING_H
#define SIMCC_CLOCKED_CLOCKING_H

#include "compiler/flat/compose.h"

enum { NONE = -1 };

/* One equation or algorithm section. After lifting it has no clocked operator. */
typedef struct {
    const Template *form; /* that it came from; NULL if it is new */
    StatementList body;
    IntVector row;
    int32_t source_row; /* where `form` and its row still serve as they are; NONE once it is changed */
    int32_t scope;
    Span span;
    int32_t anchor; /* a variable on its clock, such as the condition of its clocked when; NONE if it has none */
} Clause;

static inline bool clause_is_initial(const Clause *clause) {
    return clause->form && clause->form->is_initial;
}

static inline bool clause_is_algorithm(const Clause *clause) {
    return clause->form && clause->form->kind == TEMPLATE_ALGORITHM;
}

typedef enum {
    /* The result is on the clock of the argument. */
    LINK_SAME,
    LINK_PREVIOUS,
    /* Between sub-clocks of one base clock. */
    LINK_SUB_SAMPLE,
    LINK_SUPER_SAMPLE,
    LINK_SHIFT_SAMPLE,
    LINK_BACK_SAMPLE,
    LINK_NO_CLOCK,
    /* Between a clock and continuous time. */
    LINK_SAMPLE,
    LINK_HOLD,
    /* Without an argument. */
    LINK_INTERVAL,
    LINK_FIRST_TICK
} LinkKind;

/* One scalar use of a clocked operator: result = operator(argument, count, resolution). */
typedef struct {
    LinkKind kind;
    int32_t result, argument;
    int64_t count, resolution;
    int32_t scope;
    Span span;
} Link;

typedef enum {
    SOURCE_INFERRED,
    SOURCE_RATIONAL, /* count / resolution seconds */
    SOURCE_PERIODIC, /* variable / resolution seconds, where the variable is a parameter */
    SOURCE_VARYING,  /* the same with a clocked variable */
    SOURCE_EVENT,    /* the variable is the condition */
    SOURCE_SOLVER
} SourceKind;

/* One use of a Clock constructor. */
typedef struct {
    SourceKind kind;
    int32_t clock, variable;
    int32_t start_interval; /* of an event clock: a parameter */
    int64_t count, resolution;
    const char *method;
    Span span;
} ClockSource;

typedef struct {
    int64_t numerator, denominator;
} Ratio;

typedef struct {
    const ClockSource *source; /* NULL for the default clock */
    Span span;
    Ratio step;   /* of the finest grid, which has every tick, in units of the source's interval */
    int32_t tick; /* variables: true at each point of that grid, and how many points there have been */
    int32_t count;
} BaseClock;

/* A sub-clock partition, MLS 16.7.4. */
typedef struct {
    BaseClock *base;
    Span span;
    bool is_inferred;
    Ratio interval, shift; /* in units of the source's interval; in seconds for a rational clock */
    const char *method;
    IntVector clauses;
    bool is_discretized; /* it has der() */
    /* Variables, made on first use. */
    int32_t tick, tick_count, time, elapsed;
} SubClock;

/* A variable's part in the rewriting. */
typedef struct {
    SubClock *clock; /* NULL in continuous time */
    bool is_defined; /* an operator, a state machine or the outside gives it, not a clause */
    bool is_held;    /* it has its start value until its clock first ticks */
} Membership;

typedef struct {
    Compilation *compilation;
    Arena *scratch;
    FlatModel *model;
    Composer composer; /* its span is that of the text being rewritten */
    IntVector draft;   /* the row of the equation being made */
    VECTOR(Clause) clauses;
    VECTOR(Link) links;
    VECTOR(ClockSource) sources;
    VECTOR(SubClock *) clocks;
    Membership *members; /* per variable that there was after lifting */
    int32_t member_count;
    struct Machines *machines; /* NULL if there is no state machine */
} Clocking;

/* ---- draft.c: new variables and equations ---- */

int32_t clocked_variable(Clocking *clocking, const char *role, TypeKind kind);
/* A scalar with the type, units and start value of `original`. */
int32_t clocked_variable_like(Clocking *clocking, const char *role, int32_t original);
int32_t clocked_parameter(Clocking *clocking, const char *role, const Expr *binding, IntVector row);
/* A parameter that equals the start value of a variable. */
int32_t clocked_start_of(Clocking *clocking, int32_t variable);
/* These add the variable to the draft's row, so no other equation may be made until the draft is finished. */
const Expr *draft_read(Clocking *clocking, int32_t variable);
const Expr *draft_pre(Clocking *clocking, int32_t variable);
const Expr *draft_time(Clocking *clocking);
const Expr *draft_number(const Clocking *clocking, TypeKind kind, double number);
/* Finishes the draft as `variable = value`, inside `when guard` unless that is NONE. */
void draft_define(Clocking *clocking, int32_t guard, int32_t variable, const Expr *value);
void draft_initial_equation(Clocking *clocking, const Expr *left, const Expr *right);
/* Gives the clause a row of its own, so that it can be changed. */
void clause_detach(Clocking *clocking, Clause *clause);
const Expr *clause_slot(Clocking *clocking, Clause *clause, const Type *type, const int32_t *variables);
/* Adds the clause to the model, inside `when guard` unless that is NONE. */
void clause_emit(Clocking *clocking, Clause clause, int32_t guard);

/* ---- walk.c ---- */

typedef struct Rewriter Rewriter;
struct Rewriter {
    Clocking *clocking;
    Clause *clause;
    const Expr *(*rewrite)(Rewriter *rewriter, const Expr *expr);
    void *context;
};

/* Each returns its argument if `rewrite` changes nothing. */
const Expr *rewrite_children(Rewriter *rewriter, const Expr *expr);
StatementList rewrite_statements(Rewriter *rewriter, StatementList statements);
/* Appends the unknowns that the expression or the clause mentions, perhaps repeatedly. */
void expr_collect_unknowns(Clocking *clocking, Clause *clause, const Expr *expr, IntVector *unknowns);
void clause_collect_unknowns(Clocking *clocking, Clause *clause, IntVector *unknowns);
/* Appends the variables that the clause assigns, or that stand alone on its left sides; false if some do not. */
bool clause_collect_targets(Clocking *clocking, Clause *clause, IntVector *targets);
bool statements_use(StatementList statements, Builtin first, Builtin last);

/* ---- The stages, in order ---- */

/* lift.c */
void clocked_lift(Clocking *clocking, const FlatModel *flat);
/* An integer, Boolean or scope argument that has to be known by now. */
int64_t lift_known_integer(Rewriter *rewriter, const Expr *expr, int64_t least);
/* The variable that equals a scalar expression. */
int32_t lift_variable(Rewriter *rewriter, const Expr *expr);
void lift_tie(Clocking *clocking, int32_t variable, int32_t other);

/* partition.c, inference.c */
void clocked_partition(Clocking *clocking);
void clocked_infer(Clocking *clocking);
/* NULL in continuous time. */
SubClock *clause_clock(Clocking *clocking, Clause *clause);

/* ticks.c */
void clocked_emit_links(Clocking *clocking);
/* Variables of a sub-clock: whether it ticks now; how often it has; the time of its latest tick; and the time between
 * its latest two ticks, which is 0 at first. */
int32_t clock_tick(Clocking *clocking, SubClock *clock);
int32_t clock_tick_count(Clocking *clocking, SubClock *clock);
int32_t clock_time(Clocking *clocking, SubClock *clock);
int32_t clock_elapsed(Clocking *clocking, SubClock *clock);
/* A new variable with the value that `variable` had before the latest tick. */
int32_t clock_previous(Clocking *clocking, SubClock *clock, int32_t variable);
const Expr *draft_is_first_tick(Clocking *clocking, int32_t tick_count);

/* guard.c, discretize.c */
void clocked_emit_discrete(Clocking *clocking, SubClock *clock);
void clocked_emit_discretized(Clocking *clocking, SubClock *clock);
/* Puts the time of the latest tick in place of `time`. */
void clause_hold_time(Clocking *clocking, Clause *clause, SubClock *clock);
/* Whether some of the clauses constrain only variables that are defined or follow from those. */
bool clocked_is_constrained(Clocking *clocking, const SubClock *clock, const IntVector *states);

/* machines.c, states.c */
/* For transition, initialState, activeState, ticksInState and timeInState. */
const Expr *machines_lift(Rewriter *rewriter, const Expr *call);
void machines_build(Clocking *clocking);
void machines_emit(Clocking *clocking);
/* The variable that is true while the state around `scope` is active at a tick; NONE if it is in no state. */
int32_t machines_guard(const Clocking *clocking, int32_t scope);
/* The variable that says that previous(variable), read in `scope`, starts over; NONE if it never does. */
int32_t machines_reset(const Clocking *clocking, int32_t scope, int32_t variable);

#endif
