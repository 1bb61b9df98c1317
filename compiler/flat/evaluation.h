/* Shared by the files of the evaluator. */
#ifndef SIMCC_FLAT_EVALUATION_H
#define SIMCC_FLAT_EVALUATION_H

#include "compiler/flat/evaluate.h"

#define NO_VALUE ((Value){0})

/* Reports at the expression, unless the evaluator is quiet. Returns no value. */
Value evaluation_fault(Evaluator *evaluator, const Expr *expr, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* False, after a fault, if a value with this many leaves is past the limit. */
bool evaluation_fits(Evaluator *evaluator, const Expr *expr, double leaf_count);
/* One value per item, without a type where the item is NULL; NULL if an item has no value. */
Value *evaluate_list(Evaluator *evaluator, ExprList list);
Value evaluation_gather(Evaluator *evaluator, Gather gather, const Leaf *leaves);
/* The type of the arrays among the values, or of a scalar if there are none; NULL if they differ in size. */
const Type *evaluation_common_shape(const Value *values, int32_t count);
/* The type of `expr` with the sizes of `shape`. */
const Type *evaluation_type(Evaluator *evaluator, const Expr *expr, const Type *shape);

/* One element of a binary operation or of an element-by-element function. False after a fault. */
bool evaluate_element(Evaluator *evaluator, const Expr *expr, double first, double second, double *result);
/* An operation or function of one or two arrays, element by element, with scalars repeated. */
Value evaluate_elements(Evaluator *evaluator, const Expr *expr, Value first, Value second);
Value evaluate_matrix_product(Evaluator *evaluator, const Expr *expr, Value left, Value right);
Value evaluate_matrix_power(Evaluator *evaluator, const Expr *expr, Value base, double exponent);
Value evaluate_builtin(Evaluator *evaluator, const Expr *expr);

/* The position from 0 that a subscript of this type selects. */
static inline double subscript_position(const Type *type, double subscript) {
    return type->kind == TYPE_BOOLEAN ? subscript : subscript - 1;
}

#endif
