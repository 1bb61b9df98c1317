/* Questions about syntax trees. */
#include "compiler/syntax/ast.h"

#include <string.h>

const AstModification *ast_find_argument(const AstModification *modification, const char *name) {
    if (!modification) return NULL;
    FOR_EACH (i, modification->arguments.count) {
        const AstArgument *argument = &modification->arguments.items[i];
        if (argument->name.parts.count == 1 && strcmp(argument->name.parts.items[0].name, name) == 0)
            return argument->modification;
    }
    return NULL;
}

const AstExpr *ast_find_value(const AstModification *modification, const char *name) {
    const AstModification *found = ast_find_argument(modification, name);
    return found ? found->value : NULL;
}

const char *ast_name_text(Arena *arena, const AstName *name) {
    Text text = {.arena = arena};
    FOR_EACH (i, name->parts.count) {
        if (i > 0 || name->is_global) text_append_char(&text, '.');
        text_append(&text, name->parts.items[i].name);
    }
    return text_string(&text);
}

const char *ast_operator_text(AstOperator op) {
    static const char *const texts[] = {"+",   "-",  ".+",  ".-", "*",  "/", "^",  ".*", "./", ".^",
                                        "and", "or", "not", "<",  "<=", ">", ">=", "==", "<>"};
    return texts[op];
}

const char *ast_restriction_text(AstClassPrefix prefix) {
    switch (prefix.restriction) {
    case RESTRICTION_CLASS: return "class";
    case RESTRICTION_MODEL: return "model";
    case RESTRICTION_RECORD: return prefix.is_operator ? "operator record" : "record";
    case RESTRICTION_BLOCK: return "block";
    case RESTRICTION_CONNECTOR: return prefix.is_expandable ? "expandable connector" : "connector";
    case RESTRICTION_TYPE: return "type";
    case RESTRICTION_PACKAGE: return "package";
    case RESTRICTION_FUNCTION: return prefix.is_operator ? "operator function" : "function";
    case RESTRICTION_OPERATOR: return "operator";
    }
    UNREACHABLE();
}

static void collect(Arena *arena, const AstExpr *expr, AstExprList *children) {
    if (expr) PUSH(arena, *children, expr);
}

static void collect_list(Arena *arena, AstExprList list, AstExprList *children) {
    FOR_EACH (i, list.count) collect(arena, list.items[i], children);
}

static void collect_subscripts(Arena *arena, const AstName *name, AstExprList *children) {
    FOR_EACH (i, name->parts.count) collect_list(arena, name->parts.items[i].subscripts, children);
}

static void collect_ranges(Arena *arena, AstIteratorList iterators, AstExprList *children) {
    FOR_EACH (i, iterators.count) collect(arena, iterators.items[i].range, children);
}

void ast_collect_children(Arena *arena, const AstExpr *expr, AstExprList *children) {
    switch (expr->kind) {
    case AST_INTEGER:
    case AST_REAL:
    case AST_BOOLEAN:
    case AST_STRING:
    case AST_END:
    case AST_COLON: return;
    case AST_REFERENCE: collect_subscripts(arena, &expr->as.reference, children); return;
    case AST_UNARY: collect(arena, expr->as.unary.operand, children); return;
    case AST_SUM:
        FOR_EACH (i, expr->as.terms.count) collect(arena, expr->as.terms.items[i].value, children);
        return;
    case AST_BINARY:
        collect(arena, expr->as.binary.left, children);
        collect(arena, expr->as.binary.right, children);
        return;
    case AST_IF:
        collect(arena, expr->as.choice.condition, children);
        collect(arena, expr->as.choice.then, children);
        collect(arena, expr->as.choice.otherwise, children);
        return;
    case AST_RANGE:
        collect(arena, expr->as.range.start, children);
        collect(arena, expr->as.range.step, children);
        collect(arena, expr->as.range.stop, children);
        return;
    case AST_CALL:
    case AST_PARTIAL_FUNCTION: {
        const AstArguments *arguments = expr->as.call.arguments;
        collect_subscripts(arena, expr->as.call.function, children);
        collect_list(arena, arguments->positional, children);
        FOR_EACH (i, arguments->named.count) collect(arena, arguments->named.items[i].value, children);
        collect_ranges(arena, arguments->iterators, children);
        return;
    }
    case AST_ARRAY:
    case AST_MATRIX:
    case AST_TUPLE: collect_list(arena, expr->as.items, children); return;
    case AST_COMPREHENSION:
        collect(arena, expr->as.comprehension.body, children);
        collect_ranges(arena, expr->as.comprehension.iterators, children);
        return;
    case AST_SUBSCRIPTED:
        collect(arena, expr->as.subscripted.array, children);
        collect_list(arena, expr->as.subscripted.subscripts, children);
        return;
    case AST_MEMBER: collect(arena, expr->as.member.record, children); return;
    }
}

static bool lists_equal(AstExprList left, AstExprList right) {
    if (left.count != right.count) return false;
    FOR_EACH (i, left.count)
        if (!ast_expr_equal(left.items[i], right.items[i])) return false;
    return true;
}

bool ast_name_equal(const AstName *left, const AstName *right) {
    if (left->is_global != right->is_global || left->parts.count != right->parts.count) return false;
    FOR_EACH (i, left->parts.count) {
        const AstPart *one = &left->parts.items[i], *other = &right->parts.items[i];
        if (one->name != other->name || !lists_equal(one->subscripts, other->subscripts)) return false;
    }
    return true;
}

static bool iterators_equal(AstIteratorList left, AstIteratorList right) {
    if (left.count != right.count) return false;
    FOR_EACH (i, left.count)
        if (left.items[i].name != right.items[i].name || !ast_expr_equal(left.items[i].range, right.items[i].range))
            return false;
    return true;
}

static bool arguments_equal(const AstArguments *left, const AstArguments *right) {
    if (left->named.count != right->named.count) return false;
    FOR_EACH (i, left->named.count) {
        const AstNamedArgument *one = &left->named.items[i], *other = &right->named.items[i];
        if (one->name != other->name || !ast_expr_equal(one->value, other->value)) return false;
    }
    return lists_equal(left->positional, right->positional) && iterators_equal(left->iterators, right->iterators);
}

static bool sums_equal(const AstExpr *left, const AstExpr *right) {
    if (left->as.terms.count != right->as.terms.count) return false;
    FOR_EACH (i, left->as.terms.count) {
        AstTerm one = left->as.terms.items[i], other = right->as.terms.items[i];
        if (one.op != other.op || !ast_expr_equal(one.value, other.value)) return false;
    }
    return true;
}

bool ast_expr_equal(const AstExpr *left, const AstExpr *right) {
    if (left == right) return true;
    if (!left || !right || left->kind != right->kind) return false;
    switch (left->kind) {
    case AST_INTEGER:
    case AST_REAL:
    case AST_BOOLEAN: return left->as.number == right->as.number;
    case AST_STRING: return strcmp(left->as.string, right->as.string) == 0;
    case AST_END:
    case AST_COLON: return true;
    case AST_REFERENCE: return ast_name_equal(&left->as.reference, &right->as.reference);
    case AST_UNARY:
        return left->as.unary.op == right->as.unary.op &&
               ast_expr_equal(left->as.unary.operand, right->as.unary.operand);
    case AST_SUM: return sums_equal(left, right);
    case AST_BINARY:
        return left->as.binary.op == right->as.binary.op &&
               ast_expr_equal(left->as.binary.left, right->as.binary.left) &&
               ast_expr_equal(left->as.binary.right, right->as.binary.right);
    case AST_IF:
        return ast_expr_equal(left->as.choice.condition, right->as.choice.condition) &&
               ast_expr_equal(left->as.choice.then, right->as.choice.then) &&
               ast_expr_equal(left->as.choice.otherwise, right->as.choice.otherwise);
    case AST_RANGE:
        return ast_expr_equal(left->as.range.start, right->as.range.start) &&
               ast_expr_equal(left->as.range.step, right->as.range.step) &&
               ast_expr_equal(left->as.range.stop, right->as.range.stop);
    case AST_CALL:
    case AST_PARTIAL_FUNCTION:
        return ast_name_equal(left->as.call.function, right->as.call.function) &&
               arguments_equal(left->as.call.arguments, right->as.call.arguments);
    case AST_ARRAY:
    case AST_MATRIX:
    case AST_TUPLE: return lists_equal(left->as.items, right->as.items);
    case AST_COMPREHENSION:
        return ast_expr_equal(left->as.comprehension.body, right->as.comprehension.body) &&
               iterators_equal(left->as.comprehension.iterators, right->as.comprehension.iterators);
    case AST_SUBSCRIPTED:
        return ast_expr_equal(left->as.subscripted.array, right->as.subscripted.array) &&
               lists_equal(left->as.subscripted.subscripts, right->as.subscripted.subscripts);
    case AST_MEMBER:
        return left->as.member.name == right->as.member.name &&
               ast_expr_equal(left->as.member.record, right->as.member.record);
    }
    UNREACHABLE();
}
