/* Constructors of the syntax tree. Each expression records its depth, so that the limit costs no walk. */
#include "compiler/syntax/ast.h"

AstName ast_name(Arena *arena, Span span, Name name) {
    return ast_name_append(arena, (AstName){0}, (AstPart){.name = name, .span = span});
}

AstName ast_name_append(Arena *arena, AstName name, AstPart part) {
    if (name.parts.count == 0) {
        /* Most names have one part, and get no room for more. */
        name.parts.items = NEW(arena, AstPart);
        name.parts.capacity = 1;
        name.span = part.span;
    }
    PUSH(arena, name.parts, part);
    name.span.end = part.span.end;
    return name;
}

static AstExpr *new_expr(Arena *arena, Span span, AstExprKind kind) {
    AstExpr *expr = NEW(arena, AstExpr);
    expr->kind = kind;
    expr->span = span;
    return expr;
}

static const AstExpr *adopt(AstExpr *parent, const AstExpr *child) {
    if (child && child->depth >= parent->depth) parent->depth = child->depth + 1;
    return child;
}

static AstExprList adopt_all(AstExpr *parent, AstExprList children) {
    FOR_EACH (i, children.count) adopt(parent, children.items[i]);
    return children;
}

static void adopt_subscripts(AstExpr *parent, const AstName *name) {
    FOR_EACH (i, name->parts.count) adopt_all(parent, name->parts.items[i].subscripts);
}

/* Each iterator is a level of its own. */
static void adopt_iterators(AstExpr *parent, AstIteratorList iterators) {
    FOR_EACH (i, iterators.count) adopt(parent, iterators.items[i].range);
    parent->depth += iterators.count;
}

AstExpr *ast_number(Arena *arena, Span span, AstExprKind kind, double number) {
    AstExpr *expr = new_expr(arena, span, kind);
    expr->as.number = number;
    return expr;
}

AstExpr *ast_string(Arena *arena, Span span, const char *string) {
    AstExpr *expr = new_expr(arena, span, AST_STRING);
    expr->as.string = string;
    return expr;
}

AstExpr *ast_reference(Arena *arena, AstName name) {
    AstExpr *expr = new_expr(arena, name.span, AST_REFERENCE);
    expr->as.reference = name;
    adopt_subscripts(expr, &name);
    return expr;
}

AstExpr *ast_marker(Arena *arena, Span span, AstExprKind kind) {
    return new_expr(arena, span, kind);
}

AstExpr *ast_unary(Arena *arena, Span span, AstOperator op, const AstExpr *operand) {
    AstExpr *expr = new_expr(arena, span, AST_UNARY);
    expr->as.unary.op = op;
    expr->as.unary.operand = adopt(expr, operand);
    return expr;
}

AstExpr *ast_binary(Arena *arena, Span span, AstOperator op, const AstExpr *left, const AstExpr *right) {
    if (op <= AST_ELEMENT_SUBTRACT) {
        AstExpr *sum = ast_sum_append(arena, new_expr(arena, span, AST_SUM), span, AST_ADD, left);
        return ast_sum_append(arena, sum, span, op, right);
    }
    AstExpr *expr = new_expr(arena, span, AST_BINARY);
    expr->as.binary.op = op;
    expr->as.binary.left = adopt(expr, left);
    expr->as.binary.right = adopt(expr, right);
    return expr;
}

AstExpr *ast_sum_append(Arena *arena, AstExpr *sum, Span span, AstOperator op, const AstExpr *term) {
    PUSH(arena, sum->as.terms, (AstTerm){op, adopt(sum, term)});
    sum->span = span;
    return sum;
}

AstExpr *ast_if(Arena *arena, Span span, const AstExpr *condition, const AstExpr *then, const AstExpr *otherwise) {
    AstExpr *expr = new_expr(arena, span, AST_IF);
    expr->as.choice.condition = adopt(expr, condition);
    expr->as.choice.then = adopt(expr, then);
    expr->as.choice.otherwise = adopt(expr, otherwise);
    return expr;
}

AstExpr *ast_range(Arena *arena, Span span, const AstExpr *start, const AstExpr *step, const AstExpr *stop) {
    AstExpr *expr = new_expr(arena, span, AST_RANGE);
    expr->as.range.start = adopt(expr, start);
    expr->as.range.step = adopt(expr, step);
    expr->as.range.stop = adopt(expr, stop);
    return expr;
}

AstExpr *ast_call(Arena *arena, Span span, AstExprKind kind, AstName function, AstArguments arguments) {
    AstExpr *expr = new_expr(arena, span, kind);
    expr->as.call.function = arena_copy(arena, &function, sizeof function);
    expr->as.call.arguments = arena_copy(arena, &arguments, sizeof arguments);
    adopt_subscripts(expr, &function);
    adopt_all(expr, arguments.positional);
    FOR_EACH (i, arguments.named.count) adopt(expr, arguments.named.items[i].value);
    adopt_iterators(expr, arguments.iterators);
    return expr;
}

AstExpr *ast_list(Arena *arena, Span span, AstExprKind kind, AstExprList items) {
    AstExpr *expr = new_expr(arena, span, kind);
    expr->as.items = adopt_all(expr, items);
    return expr;
}

AstExpr *ast_comprehension(Arena *arena, Span span, const AstExpr *body, AstIteratorList iterators) {
    AstExpr *expr = new_expr(arena, span, AST_COMPREHENSION);
    expr->as.comprehension.body = adopt(expr, body);
    expr->as.comprehension.iterators = iterators;
    adopt_iterators(expr, iterators);
    return expr;
}

AstExpr *ast_subscripted(Arena *arena, Span span, const AstExpr *array, AstExprList subscripts) {
    AstExpr *expr = new_expr(arena, span, AST_SUBSCRIPTED);
    expr->as.subscripted.array = adopt(expr, array);
    expr->as.subscripted.subscripts = adopt_all(expr, subscripts);
    return expr;
}

AstExpr *ast_member(Arena *arena, Span span, const AstExpr *record, Name name) {
    AstExpr *expr = new_expr(arena, span, AST_MEMBER);
    expr->as.member.record = adopt(expr, record);
    expr->as.member.name = name;
    return expr;
}

AstStatement *ast_statement(Arena *arena, Span span, AstStatementKind kind) {
    AstStatement *statement = NEW(arena, AstStatement);
    statement->kind = kind;
    statement->span = span;
    return statement;
}

AstStatement *ast_sides(Arena *arena, Span span, AstStatementKind kind, const AstExpr *left, const AstExpr *right) {
    AstStatement *statement = ast_statement(arena, span, kind);
    statement->as.sides.left = left;
    statement->as.sides.right = right;
    return statement;
}

AstModification *ast_modification(Arena *arena, Span span, const AstExpr *value) {
    AstModification *modification = NEW(arena, AstModification);
    modification->span = span;
    modification->value = value;
    return modification;
}

AstElement *ast_element(Arena *arena, Span span, AstElementKind kind, Name name) {
    AstElement *element = NEW(arena, AstElement);
    element->kind = kind;
    element->name = name;
    element->span = span;
    return element;
}

AstElement *ast_class_element(Arena *arena, const AstClass *definition) {
    AstElement *element = ast_element(arena, definition->span, AST_CLASS, definition->name);
    element->as.definition = definition;
    return element;
}
