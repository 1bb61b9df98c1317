/* The operators of the predefined types: arithmetic, logic and relations, MLS 3.4, 3.5 and 10.6. */
#include "compiler/flatten/typing.h"

static const Expr *report_operands(const Context *context, AstOperator op, const Type *left, const Type *right,
                                   Span span) {
    bool is_size = (is_numeric(left) && is_numeric(right) && op != AST_AND && op != AST_OR);
    return typing_error(context, span, is_size ? "size-mismatch" : "type-mismatch",
                        "'%s' is not defined between %s and %s (MLS %s)", ast_operator_text(op),
                        type_text(context, left), type_text(context, right),
                        op >= AST_AND              ? "3.5"
                        : left->rank + right->rank ? "10.6"
                                                   : "3.4");
}

const Expr *operator_unary(const Context *context, AstOperator op, const Expr *operand, Span span) {
    if (is_error(operand)) return operand;
    if (overload_class(context->flattener, operand->type)) return overload_unary(context, op, operand, span);
    if (op == AST_NOT ? operand->type->kind != TYPE_BOOLEAN : !is_numeric(operand->type))
        return typing_error(context, span, "type-mismatch", "'%s' is not defined for %s (MLS 3.4, 3.5)",
                            ast_operator_text(op), type_text(context, operand->type));
    if (op == AST_ADD || op == AST_ELEMENT_ADD) return operand;
    /* Tables are full of negative numbers. */
    if (op != AST_NOT && operand->kind == EXPR_LITERAL && operand->type->rank == 0 && !operand->as.literal.units &&
        !operand->as.literal.name)
        return expr_number(context->arena, operand->type,
                           operand->type->kind == TYPE_REAL ? -operand->as.literal.leaves->number
                                                            : 0 - operand->as.literal.leaves->number,
                           span);
    Expr *expr = (Expr *)build_negation(context, operand, span);
    if (op == AST_NOT) expr->kind = EXPR_NOT;
    return expr;
}

/* The dimensions of an operation element by element; NULL if they do not fit. */
static const Type *common_shape(const Type *left, const Type *right, bool repeats_scalars) {
    if (repeats_scalars && (left->rank == 0 || right->rank == 0)) return left->rank ? left : right;
    if (!sizes_agree(left, right)) return NULL;
    return type_element_count(left) == SIZE_UNKNOWN ? right : left;
}

static const Type *number_type(const Type *left, const Type *right) {
    if (!is_numeric(left) || !is_numeric(right)) return NULL;
    return type_scalar(left->kind == TYPE_INTEGER ? right->kind : TYPE_REAL);
}

static const Type *sum_type(const Context *context, AstOperator op, const Type *left, const Type *right) {
    bool joins = left->kind == TYPE_STRING && right->kind == TYPE_STRING && (op == AST_ADD || op == AST_ELEMENT_ADD);
    const Type *element = joins ? left : number_type(left, right);
    const Type *shape = common_shape(left, right, op == AST_ELEMENT_ADD || op == AST_ELEMENT_SUBTRACT);
    return element && shape ? type_shaped(context, element, shape) : NULL;
}

static bool subtracts(AstOperator op) {
    return op == AST_SUBTRACT || op == AST_ELEMENT_SUBTRACT;
}

const Expr *operator_sum(const Context *context, const AstExpr *ast) {
    int32_t count = ast->as.terms.count;
    const Expr **terms = NEW_ARRAY(context->arena, const Expr *, count);
    bool *is_subtracted = NEW_ARRAY(context->arena, bool, count);
    bool has_error = false;
    bool has_record = false;
    FOR_EACH (i, count) {
        terms[i] = expression_type(context, ast->as.terms.items[i].value);
        is_subtracted[i] = subtracts(ast->as.terms.items[i].op);
        has_error |= is_error(terms[i]);
        has_record |= terms[i]->type->kind == TYPE_RECORD;
    }
    if (has_error) return build_error(context, ast->span);
    if (has_record) {
        const Expr *sum = terms[0];
        for (int32_t i = 1; i < count; i++)
            sum = operator_binary(context, ast->as.terms.items[i].op, sum, terms[i], ast->span);
        return sum;
    }
    Expr *sum = expr_new(context->arena, EXPR_SUM, terms[0]->type, terms[0]->variability, ast->span);
    for (int32_t i = 1; i < count; i++) {
        AstOperator op = ast->as.terms.items[i].op;
        const Type *type = sum_type(context, op, sum->type, terms[i]->type);
        if (!type) return report_operands(context, op, sum->type, terms[i]->type, ast->span);
        sum->type = type;
        sum->variability = variability_max(sum->variability, terms[i]->variability);
    }
    sum->as.sum.terms = (ExprList){count, terms};
    sum->as.sum.is_subtracted = is_subtracted;
    return sum;
}

static const Type *matrix_product_type(const Context *context, const Type *left, const Type *right) {
    const Type *element = number_type(left, right);
    if (!element || left->rank > 2 || right->rank > 2) return NULL;
    int32_t columns = left->dimensions[left->rank - 1].size;
    int32_t rows = right->dimensions[0].size;
    if (columns != rows && columns != SIZE_UNKNOWN && rows != SIZE_UNKNOWN) return NULL;
    Dimension dimensions[2];
    int32_t rank = 0;
    if (left->rank == 2) dimensions[rank++] = left->dimensions[0];
    if (right->rank == 2) dimensions[rank++] = right->dimensions[1];
    return rank ? type_with_dimensions(context->arena, element, rank, dimensions) : element;
}

static const Expr *matrix_power(const Context *context, const Expr *left, const Expr *right, Span span) {
    const Type *type = left->type;
    if (type->rank != 2 || !is_numeric(type) || !is_scalar(right, TYPE_INTEGER)) return NULL;
    int32_t rows = type->dimensions[0].size;
    int32_t columns = type->dimensions[1].size;
    if (rows != columns && rows != SIZE_UNKNOWN && columns != SIZE_UNKNOWN) return NULL;
    Value exponent =
        expr_fixity(context->flattener, right) <= FIXITY_PARAMETRIC ? structure_decide(context, right) : (Value){0};
    if (exponent.type && exponent.leaves->number < 0)
        return typing_error(context, right->span, "domain", "the power of a matrix cannot be negative (MLS 10.6.8)");
    return build_binary(context, BINARY_MATRIX_POWER, left,
                        exponent.type ? expr_literal(context->arena, exponent, right->span) : right, type, span);
}

static const Expr *elementwise(const Context *context, BinaryOperator op, const Expr *left, const Expr *right,
                               Span span) {
    bool is_logic = op == BINARY_AND || op == BINARY_OR;
    const Type *shape = common_shape(left->type, right->type, !is_logic);
    const Type *element = number_type(left->type, right->type);
    if (element && op != BINARY_MULTIPLY) element = type_scalar(TYPE_REAL);
    if (is_logic) element = left->type->kind == TYPE_BOOLEAN && right->type->kind == TYPE_BOOLEAN ? left->type : NULL;
    return shape && element ? build_binary(context, op, left, right, type_shaped(context, element, shape), span) : NULL;
}

static const Expr *relation(const Context *context, AstOperator op, const Expr *left, const Expr *right, Span span) {
    const Type *type = type_common(context, left->type, right->type);
    if (!type || type->rank > 0 || type->kind > TYPE_ENUMERATION) return NULL;
    bool is_equality = op == AST_EQUAL || op == AST_NOT_EQUAL;
    bool varies = variability_max(left->variability, right->variability) == VARIABILITY_CONTINUOUS;
    if (is_equality && type->kind == TYPE_REAL && varies && !context->function && !context->frame)
        report_pedantic(context->flattener->compilation, span, "real-equality",
                        "outside functions, Reals cannot be compared with '%s' (MLS 3.5)", ast_operator_text(op));
    BinaryOperator which = (BinaryOperator)(BINARY_LESS + (op - AST_LESS));
    return build_binary(context, which, left, right, type_scalar(TYPE_BOOLEAN), span);
}

/* NULL if the operator is not defined for the operands. */
static const Expr *predefined_binary(const Context *context, AstOperator op, const Expr *left, const Expr *right,
                                     Span span) {
    const Type *type = NULL;
    switch (op) {
    case AST_ADD:
    case AST_SUBTRACT:
    case AST_ELEMENT_ADD:
    case AST_ELEMENT_SUBTRACT:
        type = sum_type(context, op, left->type, right->type);
        return type ? build_sum(context, left, right, subtracts(op), type) : NULL;
    case AST_MULTIPLY:
        if (left->type->rank == 0 || right->type->rank == 0)
            return elementwise(context, BINARY_MULTIPLY, left, right, span);
        type = matrix_product_type(context, left->type, right->type);
        return type ? binding_hold_total(context, build_binary(context, BINARY_MATRIX_PRODUCT, left, right, type, span))
                    : NULL;
    case AST_DIVIDE: return right->type->rank ? NULL : elementwise(context, BINARY_DIVIDE, left, right, span);
    case AST_POWER:
        if (left->type->rank + right->type->rank > 0) return matrix_power(context, left, right, span);
        return elementwise(context, BINARY_POWER, left, right, span);
    case AST_ELEMENT_MULTIPLY: return elementwise(context, BINARY_MULTIPLY, left, right, span);
    case AST_ELEMENT_DIVIDE: return elementwise(context, BINARY_DIVIDE, left, right, span);
    case AST_ELEMENT_POWER: return elementwise(context, BINARY_POWER, left, right, span);
    case AST_AND: return elementwise(context, BINARY_AND, left, right, span);
    case AST_OR: return elementwise(context, BINARY_OR, left, right, span);
    case AST_NOT: return NULL;
    case AST_LESS:
    case AST_LESS_EQUAL:
    case AST_GREATER:
    case AST_GREATER_EQUAL:
    case AST_EQUAL:
    case AST_NOT_EQUAL: return relation(context, op, left, right, span);
    }
    UNREACHABLE();
}

const Expr *operator_binary(const Context *context, AstOperator op, const Expr *left, const Expr *right, Span span) {
    if (is_error(left) || is_error(right)) return build_error(context, span);
    bool has_record = left->type->kind == TYPE_RECORD || right->type->kind == TYPE_RECORD;
    const Expr *result = (has_record ? overload_binary : predefined_binary)(context, op, left, right, span);
    return result ? result : report_operands(context, op, left->type, right->type, span);
}
