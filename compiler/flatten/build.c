/* Constructors of typed trees, and the reporting of errors in them. */
#include "compiler/flatten/typing.h"

Context context_at(Flattener *flattener, Body *scope, Node *node, int32_t occurrence) {
    return (Context){
        .flattener = flattener, .arena = flattener->arena, .scope = scope, .place = {node, occurrence, NULL}};
}

const Expr *build_error(const Context *context, Span span) {
    if (context->trial) *context->trial = true;
    return expr_new(context->arena, EXPR_LITERAL, type_scalar(TYPE_ERROR), VARIABILITY_CONSTANT, span);
}

/* An error in a library is mostly caused where the user declares one of its classes. */
static void note_component(const Context *context, Diagnostic *error) {
    Flattener *flattener = context->flattener;
    const Source *source = source_of(flattener->compilation, error->span);
    Node *node = source && source->is_library ? node_of_user(flattener, context->place.node) : NULL;
    if (node)
        diagnostic_add_note(flattener->compilation, error, node->element->span,
                            "in '%s', with the classes and values that it is given here", node_path(flattener, node));
}

const Expr *typing_error(const Context *context, Span span, const char *code, const char *format, ...) {
    if (!context->trial && !context->flattener->is_abandoned) {
        Text message = {.arena = context->arena};
        va_list arguments;
        va_start(arguments, format);
        text_vprintf(&message, format, arguments);
        va_end(arguments);
        Diagnostic *error = report_error(context->flattener->compilation, span, code, "%s", text_string(&message));
        note_component(context, error);
    }
    return build_error(context, span);
}

const Expr *typing_too_many_elements(const Context *context, Span span) {
    return typing_error(context, span, "limit", "an array has at most %d elements", MAX_LEAF_COUNT);
}

const Expr *build_integer(const Context *context, double number, Span span) {
    return expr_number(context->arena, type_scalar(TYPE_INTEGER), number, span);
}

const Expr *build_string(const Context *context, const char *string, Span span) {
    Leaf *leaf = NEW(context->arena, Leaf);
    leaf->string = string;
    return expr_literal(context->arena, (Value){type_scalar(TYPE_STRING), leaf}, span);
}

const Expr *build_zero(const Context *context, const Type *type, Span span) {
    int32_t count = type_leaf_count(type);
    if (count > MAX_LEAF_COUNT) return typing_too_many_elements(context, span);
    Leaf *leaves = NEW_ARRAY(context->arena, Leaf, count);
    FOR_EACH (i, count) {
        TypeKind kind = type_leaf_kind(type, i);
        if (kind == TYPE_STRING) leaves[i].string = "";
        if (kind == TYPE_ENUMERATION) leaves[i].number = 1;
    }
    return expr_literal(context->arena, (Value){type, leaves}, span);
}

const Expr *build_local(const Context *context, const Local *local, Variability variability, Span span) {
    Expr *expr = expr_new(context->arena, EXPR_LOCAL, local->type, variability, span);
    expr->as.local = local;
    return expr;
}

const Expr *build_negation(const Context *context, const Expr *operand, Span span) {
    Expr *expr = expr_new(context->arena, EXPR_NEGATE, operand->type, operand->variability, span);
    expr->as.operand = operand;
    return expr;
}

static ExprList copy_list(const Context *context, ExprList list, Variability *variability) {
    FOR_EACH (i, list.count)
        if (list.items[i]) *variability = variability_max(*variability, list.items[i]->variability);
    return (ExprList){list.count, list.count ? COPY_ARRAY(context->arena, list.items, list.count) : NULL};
}

const Expr *build_sum(const Context *context, const Expr *left, const Expr *right, bool subtracts, const Type *type) {
    static const bool added[] = {false, false};
    static const bool subtracted[] = {false, true};
    Expr *expr = expr_new(context->arena, EXPR_SUM, type, VARIABILITY_CONSTANT, left->span);
    expr->as.sum.terms = copy_list(context, (ExprList){2, (const Expr *[]){left, right}}, &expr->variability);
    expr->as.sum.is_subtracted = subtracts ? subtracted : added;
    return expr;
}

const Expr *build_binary(const Context *context, BinaryOperator op, const Expr *left, const Expr *right,
                         const Type *type, Span span) {
    Variability variability = variability_max(left->variability, right->variability);
    bool has_events = binary_is_relation(op) && !context->is_event_free && !context->function;
    if (has_events && variability == VARIABILITY_CONTINUOUS) variability = VARIABILITY_DISCRETE;
    Expr *expr = expr_new(context->arena, EXPR_BINARY, type, variability, span);
    expr->as.binary.op = op;
    expr->as.binary.left = left;
    expr->as.binary.right = right;
    return expr;
}

const Expr *build_if(const Context *context, const Expr *condition, const Expr *then, const Expr *otherwise,
                     const Type *type, Span span) {
    Variability variability =
        variability_max(condition->variability, variability_max(then->variability, otherwise->variability));
    Expr *expr = expr_new(context->arena, EXPR_IF, type, variability, span);
    expr->as.choice.condition = condition;
    expr->as.choice.then = then;
    expr->as.choice.otherwise = otherwise;
    return expr;
}

Expr *build_list(const Context *context, ExprKind kind, ExprList items, const Type *type, Span span) {
    Expr *expr = expr_new(context->arena, kind, type, VARIABILITY_CONSTANT, span);
    expr->as.items = copy_list(context, items, &expr->variability);
    return expr;
}

Expr *build_builtin(const Context *context, Builtin which, ExprList arguments, const Type *type, Span span) {
    Expr *expr = expr_new(context->arena, EXPR_BUILTIN, type, VARIABILITY_CONSTANT, span);
    expr->as.builtin.which = which;
    expr->as.builtin.arguments = copy_list(context, arguments, &expr->variability);
    return expr;
}

const Expr *build_size(const Context *context, const Expr *array, int32_t index, Span span) {
    int32_t size = array->type->dimensions[index].size;
    if (size != SIZE_UNKNOWN) return build_integer(context, size, span);
    const Expr *arguments[] = {array, build_integer(context, index + 1, span)};
    return build_builtin(context, BUILTIN_SIZE, (ExprList){2, arguments}, type_scalar(TYPE_INTEGER), span);
}

const Expr *build_fill(const Context *context, const Expr *item, ExprList sizes, Span span) {
    if (sizes.count == 0) return item;
    const Expr **arguments = NEW_ARRAY(context->arena, const Expr *, sizes.count + 1);
    const Type *type = item->type;
    int32_t known_errors = context->flattener->compilation->error_count;
    arguments[0] = item;
    for (int32_t i = sizes.count - 1; i >= 0; i--) {
        int32_t size = structure_size(context, sizes.items[i]);
        arguments[i + 1] = size == SIZE_UNKNOWN ? sizes.items[i] : build_integer(context, size, sizes.items[i]->span);
        type = type_array_of(context->arena, type, size);
    }
    if (context->flattener->compilation->error_count > known_errors) return build_error(context, span);
    if (type_leaf_count(type) > MAX_LEAF_COUNT) return typing_too_many_elements(context, span);
    return build_builtin(context, BUILTIN_FILL, (ExprList){sizes.count + 1, arguments}, type, span);
}

Statement *build_statement(const Context *context, StatementKind kind, Span span) {
    Statement *statement = NEW(context->arena, Statement);
    statement->kind = kind;
    statement->span = span;
    return statement;
}
