/* One reading of the model: its constraints and findings under one choice of the time unit. */
#ifndef SIMCC_UNITS_READING_H
#define SIMCC_UNITS_READING_H

#include "compiler/units/catalog.h"

/* Why two parts must agree. */
typedef enum {
    DEMAND_EQUATION,
    DEMAND_ASSIGNMENT,
    DEMAND_BINDING,
    DEMAND_ATTRIBUTE,
    DEMAND_CONNECTION,
    DEMAND_ARGUMENT,
    DEMAND_COMPARISON,
    DEMAND_SUM,
    DEMAND_BRANCHES,
    DEMAND_OPERANDS,  /* of min, max, atan2 and the like */
    DEMAND_PURE,      /* the left part is 1 */
    DEMAND_DURATION,  /* the left part is the time unit */
    DEMAND_LOGARITHM, /* the left part is 1, or a scale of it */
} Demand;

/* Where two parts meet. An expression is NULL where the source shows none. */
typedef struct {
    Demand demand;
    Span span;
    const Expr *left, *right;
    const char *subject; /* the function, input or attribute concerned */
    bool blames_left;    /* more of what surrounds the two parts agrees with the right one */
} Meeting;

typedef struct {
    Meeting meeting;
    const Term *left, *right;
    const Function *function;   /* whose body it is in, or NULL */
    const Expr *call;           /* if the body is read for one call's arguments: the outermost such call */
    bool applies_only_to_times; /* one part is a bare `time` */
    bool has_failed;
} Constraint;

/* A constraint in one instance. */
typedef struct {
    Constraint *constraint;
    const Operand *row;
    int32_t scope;
} Use;

/* The uses from which a unit follows, as a graph without cycles. */
typedef struct Reason {
    const Use *use; /* NULL where two reasons are merely joined */
    const struct Reason *first, *second;
} Reason;

typedef enum {
    FAULT_NONE,
    FAULT_DIMENSION,
    FAULT_SCALE,
    FAULT_INVERTED_CONVERSION,
    FAULT_CELSIUS,
    FAULT_CELSIUS_FACTOR,
    FAULT_HERTZ
} Fault;

typedef struct {
    Use use;
    Fault fault;
    Severity severity;
    UnitId ratio; /* left over right */
    const Reason *reason;
} Finding;

typedef struct {
    Catalog *catalog;
    Arena *arena;
    const char *time_name; /* NULL for seconds */
    const Term *time;
    bool includes_libraries;
    /* All unknowns of a class are taken to be one. That asks more of the model, so if nothing is found among them there
     * is nothing to find, and each pattern of classes has been visited only once. */
    bool is_lumped;
    bool has_open_finding; /* one that rests on unknowns */
    VECTOR(Use) uses;      /* that have unknowns */
    UnitId *inferred;      /* by variable; NULL if nothing was inferred */
    Map declared_records;  /* from a Record to its Terms */
    VECTOR(Finding) findings;
    KeyTable finding_lines;
    int32_t error_count;
} Reading;

/* Checks what has no unknowns, and collects the other uses. */
void reading_collect(Reading *reading);
/* Solves for the unknowns, and checks the uses. */
void reading_infer(Reading *reading);
void reading_report(const Reading *reading, const Finding *finding);

/* Whether the constraint may determine unknowns; the others are compared last. */
bool constraint_infers(const Constraint *constraint);
/* Records a finding unless the parts agree, given the ratio of their units. False for a disagreement beyond doubt. */
bool reading_judge(Reading *reading, const Use *use, UnitId ratio, const Reason *reason);
/* At most one finding is kept for a line: the first error, else the first warning. */
void reading_add_finding(Reading *reading, Finding finding);
/* Where a finding is shown. */
Span finding_span(const Reading *reading, const Finding *finding);
bool reading_has_finding_at(const Reading *reading, Span span);

static inline int32_t reading_unknown(const Reading *reading, int32_t variable) {
    const Catalog *catalog = reading->catalog;
    return reading->is_lumped ? catalog->classes.items[catalog->class_of[variable]].first_variable : variable;
}

/* UNIT_NONE unless all its unknowns have been solved. */
UnitId reading_unit_of(const Reading *reading, const Term *term, const Operand *row);

#endif
