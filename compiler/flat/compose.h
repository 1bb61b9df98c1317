/* Making scalar expressions, equations and variables that no source text has, for the passes that add to a flat
 * model. A result's type and variability follow from its parts, and its span is the composer's. */
#ifndef SIMCC_FLAT_COMPOSE_H
#define SIMCC_FLAT_COMPOSE_H

#include "compiler/flat/flat.h"

typedef struct {
    Arena *arena;
    Span span;
} Composer;

/* The arguments as a list, which the function that takes it copies. */
#define EXPRS(...) ((ExprList){COUNT_OF(((const Expr *[]){__VA_ARGS__})), (const Expr *[]){__VA_ARGS__}})

const Expr *compose_slot(Composer composer, int32_t slot, const Type *type, Variability variability);
const Expr *compose_number(Composer composer, TypeKind kind, double number);
/* Zero, false, the first literal or "". */
const Expr *compose_default(Composer composer, const Type *type);
/* `kind` is EXPR_NEGATE or EXPR_NOT. */
const Expr *compose_unary(Composer composer, ExprKind kind, const Expr *operand);
/* The first `added_count` terms are added, and the others subtracted. */
const Expr *compose_sum(Composer composer, ExprList terms, int32_t added_count);
const Expr *compose_binary(Composer composer, BinaryOperator op, const Expr *left, const Expr *right);
const Expr *compose_if(Composer composer, const Expr *condition, const Expr *then, const Expr *otherwise);
const Expr *compose_builtin(Composer composer, Builtin which, const Type *type, ExprList arguments);
/* An element of an array, by its place in row-major order; a scalar is returned as it is. */
const Expr *compose_element(Composer composer, const Expr *array, int32_t element);

Statement *compose_equation(Composer composer, const Expr *left, const Expr *right);
Statement *compose_assertion(Composer composer, const Expr *condition, const char *message);
StatementList compose_body(Composer composer, const Statement *statement);

/* Adds a template to the model. */
Template *compose_template(Composer composer, FlatModel *model, TemplateKind kind, StatementList body,
                           int32_t row_size);
/* Adds a use of the template, copying the row, which must not lie in the model. */
void compose_use(Composer composer, FlatModel *model, const Template *form, const Operand *row, int32_t scope);
/* Adds a protected scalar variable, and returns it. */
int32_t compose_variable(Composer composer, FlatModel *model, int32_t scope, Name name, const Type *type,
                         Variability variability);

#endif
