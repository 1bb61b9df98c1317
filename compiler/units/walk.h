/* A walk over one typed tree, for one pattern of operand classes. It judges what has no unknowns at once, and lists the
 * other constraints in terms of slots. */
#ifndef SIMCC_UNITS_WALK_H
#define SIMCC_UNITS_WALK_H

#include "compiler/units/reading.h"

typedef VECTOR(Constraint *) ConstraintVector;

/* A function or an algorithm whose statements are being read. */
typedef struct Frame {
    const Function *function;
    const Expr *call; /* the outermost call whose arguments it is read for, or NULL */
    Map values;       /* from a local to its Terms as they stand */
    Map unsteady;     /* the locals that a loop or a branch assigns */
    bool has_conflict;
    const struct Frame *caller;
} Frame;

/* What an algorithm has assigned to a variable of the model that has no unit. */
typedef struct {
    const Term *term;
    const Statement *statement;
    bool is_unsteady;
} Assigned;

typedef struct {
    Reading *reading;
    Arena *arena;
    UnitTable *units;
    const Operand *row;
    int32_t scope;
    const int32_t *first_slot; /* in an algorithm: for each slot, the first with the same variable */
    Assigned *assigned;        /* likewise, by first slot */
    const Expr *side;          /* of an equation, whose other side is `opposite` */
    const Term *opposite;
    int32_t branch_depth; /* of if-equations */
    bool reads_target;    /* variables have only what they declare */
    Frame *frame;
    int32_t bodies_read;
    ConstraintVector open;
} Walk;

/* ---- agreement.c ---- */

/* False for a disagreement beyond doubt. */
bool walk_require(Walk *walk, Meeting meeting, const Term *left, const Term *right);
void walk_require_all(Walk *walk, Meeting meeting, Terms left, Terms right);
/* The common unit of parts that must agree, such as the terms of a sum. `exprs` may be NULL. */
const Term *walk_join(Walk *walk, Meeting meeting, const Term *const *terms, const Expr *const *exprs, int32_t count);
Terms walk_join_all(Walk *walk, Meeting meeting, const Terms *parts, const Expr *const *exprs, int32_t count);
/* Ends a sum that becomes a factor or an argument: its temperatures must make sense by themselves. */
const Term *walk_settle(Walk *walk, const Expr *expr, const Term *term);
void walk_warn(Walk *walk, Meeting meeting, Fault fault, const Term *term);

/* ---- expressions.c ---- */

Terms walk_expr(Walk *walk, const Expr *expr);

typedef const Term *LeafOperation(Walk *walk, const Expr *expr, const Term *first, const Term *second);
/* Leaf by leaf, with scalars repeated. */
Terms walk_map(Walk *walk, const Expr *expr, LeafOperation *operation, Terms first, Terms second);
const Term *walk_multiply(Walk *walk, const Expr *expr, const Term *left, const Term *right);
/* What a type and its fields declare, with FREE_TERM itself where they declare nothing. */
Terms walk_declared(Walk *walk, const Type *type, const UnitAttributes *units);
/* `declared`, with the leaves of `actual` where it declares nothing. */
Terms walk_overlay(Walk *walk, Terms declared, Terms actual);
/* No value unless the expression is made of literals. */
Value walk_evaluate(Walk *walk, const Expr *expr);

/* ---- arrays.c ---- */

Terms walk_concatenate(Walk *walk, const Type *type, const Terms *parts, int32_t count);
Terms walk_field(Walk *walk, const Expr *expr);
Terms walk_subscript(Walk *walk, const Expr *expr);
Terms walk_comprehension(Walk *walk, const Expr *expr);
Terms walk_matrix_product(Walk *walk, const Expr *expr, Terms left, Terms right);
Terms walk_array_builtin(Walk *walk, const Expr *expr, const Terms *arguments);
/* The term that all elements share, or FREE_TERM. */
const Term *walk_any_element(Terms array);

/* ---- builtins.c ---- */

Terms walk_builtin(Walk *walk, const Expr *expr);

/* ---- statements.c ---- */

void walk_statements(Walk *walk, StatementList list);
void walk_algorithm(Walk *walk, StatementList list, int32_t row_size);
/* The body by itself, with its inputs as declared. */
void walk_function(Walk *walk, const Function *function);
/* One Terms per output; at least one. */
const Terms *walk_call(Walk *walk, const Expr *call);
void walk_bind(Walk *walk, const Local *local, Terms value);

#endif
