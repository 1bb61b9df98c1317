/* Typing an expression, MLS 3: the choice by kind, and if-expressions. */
#include "compiler/flatten/typing.h"

const Expr *expression_scalar(const Context *context, const AstExpr *ast, TypeKind kind, const char *what) {
    const Expr *expr = expression_type(context, ast);
    if (is_error(expr) || is_scalar(expr, kind) || (kind == TYPE_REAL && is_scalar(expr, TYPE_INTEGER))) return expr;
    return typing_error(context, ast->span, "type-mismatch", "%s must be a scalar %s, but this is %s", what,
                        type_name(type_scalar(kind)), type_text(context, expr->type));
}

typedef struct {
    bool has_iterator, has_real;
} Survey;

static void survey(const Expr *expr, Survey *found) {
    if (!expr) return;
    found->has_iterator |= expr->kind == EXPR_SLOT &&
                           (((const Slot *)expr)->kind == SLOT_ITERATOR || ((const Slot *)expr)->kind == SLOT_ELEMENT);
    found->has_real |= expr->kind == EXPR_SLOT && expr->type->kind == TYPE_REAL;
    FOR_EACH (i, expr_child_count(expr)) survey(expr_child(expr, i), found);
}

static int32_t evaluate_condition(const Context *context, const Expr *condition) {
    Value value = structure_decide(context, condition);
    return value.type ? value.leaves->number != 0 : -1;
}

/* A condition on parameters stays, so that they can change without compiling again; but `i < n` is about structure. */
int32_t expression_decide(const Context *context, const Expr *condition) {
    Fixity fixity = expr_fixity(context->flattener, condition);
    /* The run may never reach this condition, and a compiled function may fail. */
    if (fixity > FIXITY_PARAMETRIC || !formula_suffices(condition)) return -1;
    Survey found = {0};
    survey(condition, &found);
    return fixity == FIXITY_SETTLED || (found.has_iterator && !found.has_real) ? evaluate_condition(context, condition)
                                                                               : -1;
}

static const Type *branches_type(const Context *context, const Type *then, const Type *otherwise) {
    const Type *common = type_common(context, then, otherwise);
    if (!context->is_algorithm || then->rank != otherwise->rank) return common;
    Dimension *dimensions = NEW_ARRAY(context->arena, Dimension, then->rank);
    FOR_EACH (i, then->rank) {
        dimensions[i] = then->dimensions[i];
        if (dimensions[i].size != otherwise->dimensions[i].size) dimensions[i].size = SIZE_UNKNOWN;
    }
    common = type_common(context, type_element(context, then), type_element(context, otherwise));
    return common && then->rank ? type_with_dimensions(context->arena, common, then->rank, dimensions) : common;
}

static const Expr *join_branches(const Context *context, const Expr *condition, const Expr *then, const Expr *otherwise,
                                 Span span) {
    const Type *type = branches_type(context, then->type, otherwise->type);
    if (!type) return NULL;
    return build_if(context, condition, convert(context, then, type), convert(context, otherwise, type), type, span);
}

/* A branch may make sense only for the parameters that select it, as in `if n > 1 then x[2] else 0`. */
static const Expr *parametric_if(const Context *context, const AstExpr *ast, const Expr *condition) {
    const AstExpr *texts[] = {ast->as.choice.otherwise, ast->as.choice.then};
    const Expr *branches[2];
    bool has_failed[] = {false, false};
    FOR_EACH (i, 2) {
        Context trial = *context;
        trial.trial = &has_failed[i];
        branches[i] = expression_type(&trial, texts[i]);
        has_failed[i] |= !context->is_algorithm && type_leaf_count(branches[i]->type) == SIZE_UNKNOWN;
    }
    const Expr *joined = NULL;
    if (!has_failed[0] && !has_failed[1])
        joined = join_branches(context, condition, branches[1], branches[0], ast->span);
    if (joined) return joined;
    int32_t taken = evaluate_condition(context, condition);
    if (taken < 0) return build_error(context, ast->span);
    if (!has_failed[taken]) return branches[taken];
    return context->trial ? build_error(context, ast->span) : expression_type(context, texts[taken]);
}

static const Expr *type_if(const Context *context, const AstExpr *ast) {
    const Expr *condition = expression_scalar(context, ast->as.choice.condition, TYPE_BOOLEAN, "a condition");
    if (is_error(condition)) return condition;
    int32_t taken = expression_decide(context, condition);
    if (taken >= 0) return expression_type(context, taken ? ast->as.choice.then : ast->as.choice.otherwise);
    if (expr_fixity(context->flattener, condition) <= FIXITY_EXTERNAL) return parametric_if(context, ast, condition);
    const Expr *then = expression_type(context, ast->as.choice.then);
    const Expr *otherwise = expression_type(context, ast->as.choice.otherwise);
    if (is_error(then) || is_error(otherwise)) return build_error(context, ast->span);
    const Expr *joined = join_branches(context, condition, then, otherwise, ast->span);
    return joined ? joined
                  : typing_error(context, ast->span, "type-mismatch",
                                 "the branches of this if-expression are %s and %s (MLS 3.6.5)",
                                 type_text(context, then->type), type_text(context, otherwise->type));
}

static const Expr *type_array(const Context *context, const AstExpr *ast) {
    const Expr **items = NEW_ARRAY(context->arena, const Expr *, ast->as.items.count);
    FOR_EACH (i, ast->as.items.count) items[i] = expression_type(context, ast->as.items.items[i]);
    ExprList list = {ast->as.items.count, items};
    return (context->modifier_value == ast ? array_of_modifier : array_constructor)(context, list, ast->span);
}

static const Expr *type_range(const Context *context, const AstExpr *ast) {
    const Expr *start = expression_type(context, ast->as.range.start);
    const Expr *step = ast->as.range.step ? expression_type(context, ast->as.range.step) : NULL;
    return array_range(context, start, step, expression_type(context, ast->as.range.stop), ast->span);
}

static const Expr *type_end(const Context *context, Span span) {
    const End *end = context->end;
    if (!end) return typing_error(context, span, "misplaced-end", "'end' can only stand in a subscript (MLS 10.5.2)");
    if (end->dimension.size == SIZE_UNKNOWN) return build_size(context, end->array, end->index, span);
    const Type *type = end->dimension.index ? end->dimension.index : type_scalar(TYPE_INTEGER);
    return expr_number(context->arena, type, end->dimension.size - (type->kind == TYPE_BOOLEAN), span);
}

static const Expr *type_by_kind(const Context *context, const AstExpr *ast) {
    Span span = ast->span;
    switch (ast->kind) {
    case AST_INTEGER: return build_integer(context, ast->as.number, span);
    case AST_REAL: return expr_number(context->arena, type_scalar(TYPE_REAL), ast->as.number, span);
    case AST_BOOLEAN: return expr_number(context->arena, type_scalar(TYPE_BOOLEAN), ast->as.number, span);
    case AST_STRING: return build_string(context, ast->as.string, span);
    case AST_REFERENCE: return reference_type(context, &ast->as.reference, USE_VALUE);
    case AST_END: return type_end(context, span);
    case AST_COLON: return typing_error(context, span, "misplaced-colon", "':' is not a value here (MLS 10.5)");
    case AST_UNARY:
        return operator_unary(context, ast->as.unary.op, expression_type(context, ast->as.unary.operand), span);
    case AST_SUM: return operator_sum(context, ast);
    case AST_BINARY: {
        const Expr *left = expression_type(context, ast->as.binary.left);
        return operator_binary(context, ast->as.binary.op, left, expression_type(context, ast->as.binary.right), span);
    }
    case AST_IF: return type_if(context, ast);
    case AST_RANGE: return type_range(context, ast);
    case AST_CALL: return call_type(context, ast, false);
    case AST_PARTIAL_FUNCTION: {
        Node *function = call_lookup(context, ast->as.call.function);
        return function ? call_partial(context, function, ast->as.call.arguments, span) : build_error(context, span);
    }
    case AST_ARRAY: return type_array(context, ast);
    case AST_COMPREHENSION:
        return array_comprehension(context, ast->as.comprehension.body, ast->as.comprehension.iterators, span);
    case AST_MATRIX: return array_matrix(context, ast);
    case AST_TUPLE:
        return typing_error(context, span, "misplaced-tuple",
                            "a list in parentheses can only receive the outputs of a call (MLS 12.4.3)");
    case AST_SUBSCRIPTED:
        return reference_subscripts(context, expression_type(context, ast->as.subscripted.array),
                                    ast->as.subscripted.subscripts, span);
    case AST_MEMBER:
        return reference_field(context, expression_type(context, ast->as.member.record), ast->as.member.name, span);
    }
    UNREACHABLE();
}

const Expr *expression_type(const Context *context, const AstExpr *ast) {
    if (!nesting_enter(context->flattener, ast->span)) return build_error(context, ast->span);
    const Expr *expr = type_by_kind(context, ast);
    context->flattener->nesting--;
    return expr;
}
