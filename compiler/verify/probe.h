/* One evaluation of one equation at a row of the result, perhaps with its operands slightly moved. */
#ifndef SIMCC_VERIFY_PROBE_H
#define SIMCC_VERIFY_PROBE_H

#include "compiler/flat/evaluate.h"
#include "runtime/core/instance.h"

/* What all probes of a run share. */
typedef struct {
    Compilation *compilation;
    const FlatModel *flat;
    const SimModel *model;
    SimInstance *instance;
    FunctionRunner runner;
    Arena *lasting, *arena;
    const double *v, *before; /* `before` is the row before the event, or NULL */
    double *peaks;            /* by place: the greatest magnitude so far, or the nominal value */
    double time_scale;
    double allowance; /* the relative error of a variable that the tolerance explains */
    Map function_verdicts;
    bool lacks_derivative; /* set when a probe asks for one that the result does not have */
} Scene;

typedef struct {
    double left, right;
    Span span;
} Sides;

typedef VECTOR(Sides) SidesVector;

typedef struct {
    Scene *scene;
    Evaluator evaluator;
    const Operand *row;
    int32_t trial; /* 0 moves nothing; trials 2k - 1 and 2k move the operands in opposite directions */
    bool is_initial;
    SidesVector sides;
    Leaf scalar;

    /* Differentiating: every value is moved along its derivative for this long. */
    bool is_differentiating;
    double shift, fastest_rate;

    /* In a when-clause: the variables that it sets, and whether it read what the event may have changed meanwhile. */
    bool is_in_when, is_doubtful;
    IntVector own, reinitialized;

    /* In an algorithm. */
    Map assigned; /* from a Variable to its Assignment */
    IntVector targets;
    Map iterators;
    const Expr *target_root; /* the slot that is read as the ids of its variables */
    int32_t step_budget;
} Probe;

/* A variable that an algorithm assigns somewhere. */
typedef struct {
    bool is_set;
    Leaf leaf;
    Span span;
} Assignment;

/* ---- read.c ---- */

void probe_start(Probe *probe, Scene *scene, const Operand *row, int32_t trial);
/* As the result has it, moved as the trial says. False if it has no such value. */
bool probe_read_variable(Probe *probe, int32_t variable, Leaf *leaf);
/* By differences; no value at a kink, or where the result lacks a derivative that it takes. */
Value probe_derivative(Probe *probe, const Expr *expr);

/* ---- sides.c. Each adds to `sides`, and is false if something could not be evaluated. ---- */

bool probe_equations(Probe *probe, StatementList list);
/* The time derivatives of both sides, which index reduction must have kept equal. */
bool probe_differentiated(Probe *probe, const Statement *equation);
/* One branch, taken to have fired in the event between `before` and `v`. */
bool probe_when_branch(Probe *probe, const Statement *when, int32_t branch);
bool probe_when_has_fired(Probe *probe, const Statement *when);
bool probe_algorithm(Probe *probe, StatementList list);
bool probe_binding(Probe *probe, const Declaration *declaration);

#endif
