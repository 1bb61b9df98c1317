/* Making and walking typed trees. */
#include "compiler/flat/tree.h"

Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, Variability variability, Span span) {
    Expr *expr = NEW(arena, Expr);
    expr->kind = kind;
    expr->type = type;
    expr->variability = variability;
    expr->span = span;
    return expr;
}

const Expr *expr_number(Arena *arena, const Type *type, double number, Span span) {
    Leaf *leaf = NEW(arena, Leaf);
    leaf->number = number;
    return expr_literal(arena, (Value){type, leaf}, span);
}

const Expr *expr_literal(Arena *arena, Value value, Span span) {
    Expr *expr = expr_new(arena, EXPR_LITERAL, value.type, VARIABILITY_CONSTANT, span);
    expr->as.literal.leaves = value.leaves;
    return expr;
}

const char *builtin_name(Builtin builtin) {
#define X(constant, name) name,
    static const char *const names[] = {FLAT_BUILTINS(X)};
#undef X
    return names[builtin];
}

const char *binary_symbol(BinaryOperator op) {
    switch (op) {
    case BINARY_MULTIPLY:
    case BINARY_MATRIX_PRODUCT: return "*";
    case BINARY_DIVIDE: return "/";
    case BINARY_POWER:
    case BINARY_MATRIX_POWER: return "^";
    case BINARY_AND: return "and";
    case BINARY_OR: return "or";
    case BINARY_LESS: return "<";
    case BINARY_LESS_EQUAL: return "<=";
    case BINARY_GREATER: return ">";
    case BINARY_GREATER_EQUAL: return ">=";
    case BINARY_EQUAL: return "==";
    case BINARY_NOT_EQUAL: return "<>";
    }
    UNREACHABLE();
}

/* Where a node keeps its children: some in members of their own, then the rest in a list. */
typedef struct {
    int32_t member_count;
    const Expr **members[3];
    ExprList *list;
} Children;

static inline Children children_of(Expr *expr) {
    switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_SLOT:
    case EXPR_LOCAL:
    case EXPR_TIME: return (Children){0};
    case EXPR_NEGATE:
    case EXPR_NOT: return (Children){1, {&expr->as.operand}, NULL};
    case EXPR_SUM: return (Children){.list = &expr->as.sum.terms};
    case EXPR_BINARY: return (Children){2, {&expr->as.binary.left, &expr->as.binary.right}, NULL};
    case EXPR_IF:
        return (Children){3, {&expr->as.choice.condition, &expr->as.choice.then, &expr->as.choice.otherwise}, NULL};
    case EXPR_RANGE: return (Children){3, {&expr->as.range.start, &expr->as.range.step, &expr->as.range.stop}, NULL};
    case EXPR_ARRAY:
    case EXPR_RECORD:
    case EXPR_TUPLE: return (Children){.list = &expr->as.items};
    case EXPR_FIELD: return (Children){1, {&expr->as.field.record}, NULL};
    case EXPR_SUBSCRIPT: return (Children){1, {&expr->as.subscript.array}, &expr->as.subscript.subscripts};
    case EXPR_COMPREHENSION: return (Children){2, {&expr->as.comprehension.range, &expr->as.comprehension.body}, NULL};
    case EXPR_BUILTIN: return (Children){.list = &expr->as.builtin.arguments};
    case EXPR_CALL:
    case EXPR_FUNCTION: return (Children){.list = &expr->as.call.arguments};
    }
    UNREACHABLE();
}

int32_t expr_child_count(const Expr *expr) {
    Children children = children_of((Expr *)expr);
    return children.member_count + (children.list ? children.list->count : 0);
}

const Expr *expr_child(const Expr *expr, int32_t index) {
    Children children = children_of((Expr *)expr);
    if (index < children.member_count) return *children.members[index];
    return children.list ? children.list->items[index - children.member_count] : NULL;
}

Expr *expr_with_children(Arena *arena, const Expr *expr, const Expr *const *children) {
    Expr *copy = COPY_ARRAY(arena, expr, 1);
    Children places = children_of(copy);
    FOR_EACH (i, places.member_count) *places.members[i] = children[i];
    if (places.list && places.list->count > 0)
        places.list->items = COPY_ARRAY(arena, children + places.member_count, places.list->count);
    return copy;
}

const Expr *expr_root(const Expr *target) {
    while (target->kind == EXPR_FIELD || target->kind == EXPR_SUBSCRIPT) target = expr_child(target, 0);
    return target;
}

static bool statement_visit(const Statement *statement, bool (*visit)(void *, const Expr *), void *context) {
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT:
        return visit(context, statement->as.sides.left) && visit(context, statement->as.sides.right);
    case STATEMENT_CALL: return visit(context, statement->as.call);
    case STATEMENT_IF:
    case STATEMENT_WHEN:
        FOR_EACH (i, statement->as.branches.count) {
            const Branch *branch = &statement->as.branches.items[i];
            if ((branch->condition && !visit(context, branch->condition)) ||
                !statements_visit(branch->body, visit, context))
                return false;
        }
        return true;
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
        return visit(context, statement->as.loop.control) && statements_visit(statement->as.loop.body, visit, context);
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: return true;
    }
    UNREACHABLE();
}

bool statements_visit(StatementList list, bool (*visit)(void *context, const Expr *expr), void *context) {
    FOR_EACH (i, list.count)
        if (!statement_visit(list.items[i], visit, context)) return false;
    return true;
}
