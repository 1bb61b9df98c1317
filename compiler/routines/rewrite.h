/* Functions made from functions: without functional arguments, and differentiated. Private to this folder. */
#ifndef SIMCC_ROUTINES_REWRITE_H
#define SIMCC_ROUTINES_REWRITE_H

#include "compiler/flat/function_trees.h"
#include "compiler/routines/routines.h"

/* Each function is made once. */
typedef struct {
    Compilation *compilation;
    Arena *arena;
    KeyTable keys;
    VECTOR(const Function *) functions; /* by key; NULL where there is none */
    Map orders;                         /* of the functions that derivative annotations named: see tangents.c */
} Rewriter;

/* ---- keys.c ---- */

/* The place of the function with this key, and whether it has yet to be filled. */
int32_t rewriter_place(Rewriter *rewriter, const Text *key, bool *is_new);
void key_add(Text *key, const void *pointer);
/* Its kinds and sizes. */
void key_add_type(Text *key, const Type *type);

/* ---- closures.c ---- */

/* The same call to a function that has a body and no functional inputs. In the place of a functional argument stand
 * its bound arguments. */
const Expr *first_order_call(Rewriter *rewriter, const Expr *call);

/* ---- tangents.c, forward.c, rules.c ---- */

/* Inputs: those of `function`, then the derivative of each active one. Outputs: those of `function`, then the
 * derivative of each that holds Reals. Without `needs_values` the former may be left unset. NULL if there is none. */
const Function *tangent_function(Rewriter *rewriter, const Function *function, DerivativeKind kind,
                                 const bool *is_active, bool needs_values);
/* The place among those outputs of the derivative of this output of `function`; -1 if it has none. */
int32_t tangent_output(const Function *function, int32_t output);
/* The body of `der(g, x, ...)`, MLS 12.7.2. */
const Function *partial_derivative_function(Rewriter *rewriter, const Function *function);
/* Fills in the variables, outputs and body of `tangent`, whose inputs are set. False if a call has no derivative. */
bool differentiate_body(Rewriter *rewriter, const Function *function, DerivativeKind kind, const bool *is_moving,
                        Function *tangent);

/* A NULL tangent is zero. */
typedef struct {
    const Expr *value, *tangent;
} Dual;

/* The tangent of `value`, an operation whose children are the values of `operands`. */
const Expr *tangent_rule(Arena *arena, const Expr *value, const Dual *operands);
const Expr *tangent_or_zeros(Arena *arena, Dual dual);

#endif
