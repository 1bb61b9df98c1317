/* The arithmetic of the evaluator: operators and elementary functions with their domains, and matrix products. */
#include "compiler/flat/evaluation.h"

#include <math.h>

/* An element-by-element function of numbers, from abs to homotopy; `second` is unused by those of one argument.
 * NAN outside its domain. */
static double apply_builtin(Builtin which, double first, double second) {
    switch (which) {
    case BUILTIN_ABS: return fabs(first);
    case BUILTIN_SIGN: return (first > 0) - (first < 0);
    case BUILTIN_SQRT: return sqrt(first);
    case BUILTIN_SIN: return sin(first);
    case BUILTIN_COS: return cos(first);
    case BUILTIN_TAN: return tan(first);
    case BUILTIN_ASIN: return asin(first);
    case BUILTIN_ACOS: return acos(first);
    case BUILTIN_ATAN: return atan(first);
    case BUILTIN_ATAN2: return atan2(first, second);
    case BUILTIN_SINH: return sinh(first);
    case BUILTIN_COSH: return cosh(first);
    case BUILTIN_TANH: return tanh(first);
    case BUILTIN_EXP: return exp(first);
    case BUILTIN_LOG: return first > 0 ? log(first) : NAN;
    case BUILTIN_LOG10: return first > 0 ? log10(first) : NAN;
    case BUILTIN_DIV: return second != 0 ? trunc(first / second) : NAN;
    case BUILTIN_MOD: return second != 0 ? first - floor(first / second) * second : NAN;
    case BUILTIN_REM: return second != 0 ? first - trunc(first / second) * second : NAN;
    case BUILTIN_CEIL: return ceil(first);
    case BUILTIN_FLOOR:
    case BUILTIN_INTEGER: return floor(first);
    case BUILTIN_MIN: return first < second ? first : second;
    case BUILTIN_MAX: return first > second ? first : second;
    case BUILTIN_HOMOTOPY:
    case BUILTIN_ORDINAL:
    case BUILTIN_TO_ENUMERATION: return first;
    default: return NAN;
    }
}

static double apply_binary(BinaryOperator op, double left, double right) {
    switch (op) {
    case BINARY_MULTIPLY:
    case BINARY_MATRIX_PRODUCT: return left * right;
    case BINARY_DIVIDE: return right != 0 ? left / right : NAN;
    case BINARY_POWER:
    case BINARY_MATRIX_POWER: return left == 0 && right < 0 ? NAN : pow(left, right);
    case BINARY_AND: return left != 0 && right != 0;
    case BINARY_OR: return left != 0 || right != 0;
    case BINARY_LESS: return left < right;
    case BINARY_LESS_EQUAL: return left <= right;
    case BINARY_GREATER: return left > right;
    case BINARY_GREATER_EQUAL: return left >= right;
    case BINARY_EQUAL: return left == right;
    case BINARY_NOT_EQUAL: return left != right;
    }
    UNREACHABLE();
}

static void report_domain(Evaluator *evaluator, const Expr *expr, double first, double second) {
    if (expr->kind == EXPR_BINARY && expr->as.binary.op == BINARY_DIVIDE && second == 0)
        evaluation_fault(evaluator, expr, "domain", "division by zero");
    else if (expr->kind == EXPR_BINARY)
        evaluation_fault(evaluator, expr, "domain", "(%g) %s (%g) is not defined", first,
                         binary_symbol(expr->as.binary.op), second);
    else if (expr->as.builtin.which == BUILTIN_TO_ENUMERATION)
        evaluation_fault(evaluator, expr, "domain", "%s has no value number %g", type_name(expr->type), first);
    else if (expr->as.builtin.arguments.count == 2)
        evaluation_fault(evaluator, expr, "domain", "%s(%g, %g) is not defined", builtin_name(expr->as.builtin.which),
                         first, second);
    else
        evaluation_fault(evaluator, expr, "domain", "%s(%g) is not defined", builtin_name(expr->as.builtin.which),
                         first);
}

bool evaluate_element(Evaluator *evaluator, const Expr *expr, double first, double second, double *result) {
    if (expr->kind == EXPR_BINARY)
        *result = apply_binary(expr->as.binary.op, first, second);
    else if (expr->as.builtin.which == BUILTIN_TO_ENUMERATION)
        *result = first >= 1 && first <= expr->type->as.enumeration->count ? first : NAN;
    else
        *result = apply_builtin(expr->as.builtin.which, first, second);
    if (!isnan(*result)) return true;
    report_domain(evaluator, expr, first, second);
    return false;
}

Value evaluate_elements(Evaluator *evaluator, const Expr *expr, Value first, Value second) {
    const Type *shape = evaluation_common_shape((Value[]){first, second}, 2);
    if (!shape) return evaluation_fault(evaluator, expr, "size-mismatch", "these two arrays differ in size");
    int32_t count = type_element_count(shape);
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, count)
        if (!evaluate_element(evaluator, expr, first.leaves[first.type->rank ? i : 0].number,
                              second.leaves[second.type->rank ? i : 0].number, &leaves[i].number))
            return NO_VALUE;
    return (Value){evaluation_type(evaluator, expr, shape), leaves};
}

Value evaluate_matrix_product(Evaluator *evaluator, const Expr *expr, Value left, Value right) {
    int32_t inner = left.type->dimensions[left.type->rank - 1].size, rows = 1, columns = 1;
    if (inner != right.type->dimensions[0].size)
        return evaluation_fault(evaluator, expr, "size-mismatch", "this product joins sizes %d and %d", inner,
                                right.type->dimensions[0].size);
    Dimension dimensions[2];
    Type shape = {.dimensions = dimensions};
    if (left.type->rank == 2) rows = (dimensions[shape.rank++] = left.type->dimensions[0]).size;
    if (right.type->rank == 2) columns = (dimensions[shape.rank++] = right.type->dimensions[1]).size;
    if (!evaluation_fits(evaluator, expr, (double)rows * columns)) return NO_VALUE;
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, rows * columns);
    FOR_EACH (i, rows)
        FOR_EACH (k, inner) {
            double factor = left.leaves[i * inner + k].number;
            FOR_EACH (j, columns) leaves[i * columns + j].number += factor * right.leaves[k * columns + j].number;
        }
    return (Value){evaluation_type(evaluator, expr, &shape), leaves};
}

Value evaluate_matrix_power(Evaluator *evaluator, const Expr *expr, Value base, double exponent) {
    int32_t size = base.type->dimensions[0].size;
    if (size != base.type->dimensions[1].size)
        return evaluation_fault(evaluator, expr, "size-mismatch", "only a square matrix has powers");
    if (!(exponent >= 0 && exponent <= INT32_MAX))
        return evaluation_fault(evaluator, expr, "domain", "a matrix cannot be raised to the power %g", exponent);
    Leaf *identity = NEW_ARRAY(evaluator->arena, Leaf, size * size);
    FOR_EACH (i, size) identity[i * size + i].number = 1;
    Value result = {evaluation_type(evaluator, expr, base.type), identity};
    for (int32_t bits = (int32_t)exponent; bits > 0 && base.type && result.type; bits /= 2) {
        if (bits % 2) result = evaluate_matrix_product(evaluator, expr, result, base);
        if (bits > 1) base = evaluate_matrix_product(evaluator, expr, base, base);
    }
    return result;
}
