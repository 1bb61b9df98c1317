/* Making the bodies of functions that no source text has, such as derivatives. New nodes have no span.
 *
 * These trees may hold four things that those from the source do not:
 *   - a node with several parents, which is evaluated once per statement;
 *   - (a, b) := (x, y), which assigns from left to right as one statement;
 *   - relations of arrays, and if-expressions on them, element by element;
 *   - fill(x) and fill(): zeros in the shape of x, or of the expression's type. */
#ifndef SIMCC_FLAT_FUNCTION_TREES_H
#define SIMCC_FLAT_FUNCTION_TREES_H

#include "compiler/flat/flat.h"

typedef VECTOR(const Local *) LocalVector;
typedef VECTOR(const Expr *) ExprVector;
typedef VECTOR(const Statement *) StatementVector;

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

#endif
