/* Functions made from functions: without functional arguments, and differentiated. `show states` prints them too.
 * These trees may hold four things that those from the source do not:
 *   - a node with several parents, which is evaluated once per statement;
 *   - (a, b) := (x, y), which assigns from left to right as one statement;
 *   - relations of arrays, and if-expressions on them, element by element;
 *   - fill(x) and fill(): zeros in the shape of x, or of the expression's type. */
#ifndef SIMCC_ROUTINES_REWRITE_H
#define SIMCC_ROUTINES_REWRITE_H

#include "compiler/routines/routines.h"

/* Each function is made once. */
typedef struct {
    Compilation *compilation;
    Arena *arena;
    KeyTable keys;
    VECTOR(const Function *) functions; /* by key; NULL where there is none */
    Map orders;                         /* of the functions that derivative annotations named: see tangents.c */
} Rewriter;

typedef VECTOR(const Local *) LocalVector;
typedef VECTOR(const Expr *) ExprVector;
typedef VECTOR(const Statement *) StatementVector;

/* ---- trees.c: making trees. New nodes have no span. ---- */

/* The place of the function with this key, and whether it has yet to be filled. */
int32_t rewriter_place(Rewriter *rewriter, const Text *key, bool *is_new);
void key_add(Text *key, const void *pointer);
/* Its kinds and sizes. */
void key_add_type(Text *key, const Type *type);

bool type_has_reals(const Type *type);
const Type *outputs_type(Arena *arena, const Function *function);
/* A variable that takes the sizes of whatever it is given. */
Local *new_local(Arena *arena, const char *prefix, const Local *model);
const Expr *read_local(Arena *arena, const Local *local);
const Local *target_root(const Expr *target);
const Expr *real_number(Arena *arena, double number);
const Expr *zeros_like(Arena *arena, const Expr *model);
bool is_zeros(const Expr *expr);
/* NULL stands for zero in these three, and for the result. */
const Expr *tree_add(Arena *arena, const Expr *left, const Expr *right);
const Expr *tree_negate(Arena *arena, const Expr *operand);
const Expr *tree_binary(Arena *arena, const Expr *left, BinaryOperator op, const Expr *right);
const Expr *tree_if(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise);
const Expr *tree_builtin(Arena *arena, const Type *type, Builtin which, int32_t count, const Expr *const *arguments);
const Expr *tree_list(Arena *arena, ExprKind kind, const Type *type, int32_t count, const Expr *const *items);
const Expr *tree_field(Arena *arena, const Expr *record, int32_t field);
const Expr *tree_element(Arena *arena, const Expr *array, const Expr *subscript);
/* 1:last, and the size of a first dimension. */
const Expr *tree_up_to(Arena *arena, const Expr *last);
const Expr *tree_length(Arena *arena, const Expr *array);
const Local *new_counter(Arena *arena);
const Expr *tree_comprehension(Arena *arena, const Expr *body, const Local *iterator, const Expr *range);
/* Its type is the tuple of all outputs. */
const Expr *tree_call(Arena *arena, const Function *function, const Expr *const *arguments);
const Statement *assignment(Arena *arena, const Expr *left, const Expr *right);
/* `statement` with its lists of statements, and its expressions, replaced. */
typedef struct {
    StatementList (*list)(void *context, StatementList statements);
    const Expr *(*expr)(void *context, const Expr *expr);
    void *context;
} StatementMap;
Statement *statement_map(Arena *arena, const Statement *statement, StatementMap map);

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
