/* Making expressions, equations and variables. */
#include "compiler/flat/compose.h"

static Expr *node(Composer composer, ExprKind kind, const Type *type, ExprList parts) {
    Variability variability = VARIABILITY_CONSTANT;
    FOR_EACH (i, parts.count)
        if (parts.items[i]->variability > variability) variability = parts.items[i]->variability;
    return expr_new(composer.arena, kind, type, variability, composer.span);
}

static ExprList copied(Composer composer, ExprList list) {
    return (ExprList){list.count, COPY_ARRAY(composer.arena, list.items, list.count)};
}

/* That of the first part, unless a later one is Real. */
static const Type *widest_type(ExprList parts) {
    FOR_EACH (i, parts.count)
        if (parts.items[i]->type->kind == TYPE_REAL) return parts.items[i]->type;
    return parts.items[0]->type;
}

const Expr *compose_slot(Composer composer, int32_t slot, const Type *type, Variability variability) {
    Expr *expr = expr_new(composer.arena, EXPR_SLOT, type, variability, composer.span);
    expr->as.slot = slot;
    return expr;
}

const Expr *compose_number(Composer composer, TypeKind kind, double number) {
    return expr_number(composer.arena, type_scalar(kind), number, composer.span);
}

static const Expr *compose_string(Composer composer, const char *string) {
    const Leaf *leaf = arena_copy(composer.arena, &(Leaf){.string = string}, sizeof(Leaf));
    return expr_literal(composer.arena, (Value){type_scalar(TYPE_STRING), leaf}, composer.span);
}

const Expr *compose_default(Composer composer, const Type *type) {
    if (type->kind == TYPE_STRING) return compose_string(composer, "");
    return expr_number(composer.arena, type, type->kind == TYPE_ENUMERATION, composer.span);
}

const Expr *compose_unary(Composer composer, ExprKind kind, const Expr *operand) {
    Expr *expr = node(composer, kind, operand->type, EXPRS(operand));
    expr->as.operand = operand;
    return expr;
}

const Expr *compose_sum(Composer composer, ExprList terms, int32_t added_count) {
    if (terms.count == 1) return added_count ? terms.items[0] : compose_unary(composer, EXPR_NEGATE, terms.items[0]);
    Expr *expr = node(composer, EXPR_SUM, widest_type(terms), terms);
    bool *is_subtracted = NEW_ARRAY(composer.arena, bool, terms.count);
    FOR_EACH (i, terms.count) is_subtracted[i] = i >= added_count;
    expr->as.sum.terms = copied(composer, terms);
    expr->as.sum.is_subtracted = is_subtracted;
    return expr;
}

const Expr *compose_binary(Composer composer, BinaryOperator op, const Expr *left, const Expr *right) {
    const Type *type = binary_is_relation(op) ? type_scalar(TYPE_BOOLEAN)
                       : op == BINARY_DIVIDE  ? type_scalar(TYPE_REAL)
                                              : widest_type(EXPRS(left, right));
    Expr *expr = node(composer, EXPR_BINARY, type, EXPRS(left, right));
    if (binary_is_relation(op) && expr->variability == VARIABILITY_CONTINUOUS) expr->variability = VARIABILITY_DISCRETE;
    expr->as.binary.op = op;
    expr->as.binary.left = left;
    expr->as.binary.right = right;
    return expr;
}

const Expr *compose_if(Composer composer, const Expr *condition, const Expr *then, const Expr *otherwise) {
    Expr *expr = node(composer, EXPR_IF, widest_type(EXPRS(then, otherwise)), EXPRS(condition, then, otherwise));
    expr->as.choice.condition = condition;
    expr->as.choice.then = then;
    expr->as.choice.otherwise = otherwise;
    return expr;
}

const Expr *compose_builtin(Composer composer, Builtin which, const Type *type, ExprList arguments) {
    Expr *expr = node(composer, EXPR_BUILTIN, type, arguments);
    if (which >= BUILTIN_PRE && which <= BUILTIN_SAMPLE) expr->variability = VARIABILITY_DISCRETE;
    expr->as.builtin.which = which;
    expr->as.builtin.arguments = copied(composer, arguments);
    return expr;
}

const Expr *compose_element(Composer composer, const Expr *array, int32_t element) {
    int32_t rank = array->type->rank;
    if (rank == 0) return array;
    const Type *type = type_with_dimensions(composer.arena, array->type, 0, NULL);
    if (array->kind == EXPR_SLOT) return compose_slot(composer, array->as.slot + element, type, array->variability);
    const Expr **subscripts = NEW_ARRAY(composer.arena, const Expr *, rank);
    for (int32_t i = rank - 1; i >= 0; i--) {
        subscripts[i] = compose_number(composer, TYPE_INTEGER, element % array->type->dimensions[i].size + 1);
        element /= array->type->dimensions[i].size;
    }
    Expr *expr = node(composer, EXPR_SUBSCRIPT, type, EXPRS(array));
    expr->as.subscript.array = array;
    expr->as.subscript.subscripts = (ExprList){rank, subscripts};
    return expr;
}

Statement *compose_equation(Composer composer, const Expr *left, const Expr *right) {
    Statement *statement = NEW(composer.arena, Statement);
    *statement = (Statement){.kind = STATEMENT_EQUATION, .span = composer.span, .as.sides = {left, right}};
    return statement;
}

Statement *compose_assertion(Composer composer, const Expr *condition, const char *message) {
    static const Record no_fields = {.name = ""};
    static const Type nothing = {.kind = TYPE_TUPLE, .as.record = &no_fields};
    Statement *statement = NEW(composer.arena, Statement);
    *statement = (Statement){.kind = STATEMENT_CALL, .span = composer.span};
    statement->as.call =
        compose_builtin(composer, BUILTIN_ASSERT, &nothing,
                        EXPRS(condition, compose_string(composer, message), compose_number(composer, TYPE_INTEGER, 1)));
    return statement;
}

StatementList compose_body(Composer composer, const Statement *statement) {
    return (StatementList){1, COPY_ARRAY(composer.arena, &statement, 1)};
}

Template *compose_template(Composer composer, FlatModel *model, TemplateKind kind, StatementList body,
                           int32_t row_size) {
    Template *form = NEW(composer.arena, Template);
    *form = (Template){
        .kind = kind, .index = model->templates.count, .span = composer.span, .body = body, .row_size = row_size};
    PUSH(composer.arena, model->templates, form);
    return form;
}

void compose_use(Composer composer, FlatModel *model, const Template *form, const Operand *row, int32_t scope) {
    PUSH(composer.arena, model->equations, (Equation){form, model->operands.count, scope, composer.span});
    vector_append(composer.arena, &model->operands, row, form->row_size);
}

int32_t compose_variable(Composer composer, FlatModel *model, int32_t scope, Name name, const Type *type,
                         Variability variability) {
    Declaration *declaration = NEW(composer.arena, Declaration);
    *declaration = (Declaration){.scope = scope,
                                 .first_variable = model->variables.count,
                                 .name = name,
                                 .span = composer.span,
                                 .type = type,
                                 .start_depth = UINT8_MAX,
                                 .variability = variability,
                                 .is_protected = true,
                                 .is_helper = true};
    PUSH(composer.arena, model->variables,
         (Variable){.declaration = model->declarations.count, .state_select = STATE_DEFAULT});
    PUSH(composer.arena, model->declarations, declaration);
    return declaration->first_variable;
}
