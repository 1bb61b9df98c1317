#include "compiler/flat/function_trees.h"

bool type_has_reals(const Type *type) {
    FOR_EACH (i, type_has_fields(type) ? type->as.record->count : 0)
        if (type_has_reals(type->as.record->fields[i].type)) return true;
    return type->kind == TYPE_REAL;
}

const Type *outputs_type(Arena *arena, const Function *function) {
    Field *fields = NEW_ARRAY(arena, Field, function->outputs.count);
    FOR_EACH (i, function->outputs.count)
        fields[i] = (Field){function->outputs.items[i]->name, function->outputs.items[i]->type, NULL};
    Record record = {function->name, function->outputs.count, fields};
    Type type = {.kind = TYPE_TUPLE, .as.record = arena_copy(arena, &record, sizeof record)};
    return arena_copy(arena, &type, sizeof type);
}

Local *new_local(Arena *arena, const char *prefix, const Local *model) {
    Local *local = NEW(arena, Local);
    *local =
        (Local){.name = arena_printf(arena, "%s%s", prefix, model->name), .span = model->span, .type = model->type};
    return local;
}

static Expr *node(Arena *arena, ExprKind kind, const Type *type) {
    return expr_new(arena, kind, type, VARIABILITY_CONTINUOUS, (Span){0});
}

const Expr *read_local(Arena *arena, const Local *local) {
    Expr *expr = node(arena, EXPR_LOCAL, local->type);
    expr->as.local = local;
    return expr;
}

const Local *target_root(const Expr *target) {
    while (target->kind != EXPR_LOCAL) target = expr_child(target, 0);
    return target->as.local;
}

const Expr *real_number(Arena *arena, double number) {
    return expr_number(arena, type_scalar(TYPE_REAL), number, (Span){0});
}

const Expr *zeros_like(Arena *arena, const Expr *model) {
    if (type_is_number(model->type)) return expr_number(arena, model->type, 0, (Span){0});
    return tree_builtin(arena, model->type, BUILTIN_FILL, type_leaf_count(model->type) == SIZE_UNKNOWN, &model);
}

bool is_zeros(const Expr *expr) {
    return expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_FILL && expr->as.builtin.arguments.count < 2;
}

/* Of an operation element by element. */
static const Type *joint_type(Arena *arena, TypeKind kind, const Expr *left, const Expr *right) {
    const Type *shape = left->type->rank > 0 ? left->type : right->type;
    return type_with_dimensions(arena, type_scalar(kind), shape->rank, shape->dimensions);
}

const Expr *tree_add(Arena *arena, const Expr *left, const Expr *right) {
    static const bool NEITHER[2] = {false, false};
    if (!left || !right) return left ? left : right;
    Expr *sum = node(arena, EXPR_SUM, joint_type(arena, TYPE_REAL, left, right));
    const Expr *terms[] = {left, right};
    sum->as.sum.terms = (ExprList){2, arena_copy(arena, terms, sizeof terms)};
    sum->as.sum.is_subtracted = NEITHER;
    return sum;
}

const Expr *tree_negate(Arena *arena, const Expr *operand) {
    if (!operand) return NULL;
    Expr *negation = node(arena, EXPR_NEGATE, operand->type);
    negation->as.operand = operand;
    return negation;
}

const Expr *tree_binary(Arena *arena, const Expr *left, BinaryOperator op, const Expr *right) {
    if (!left || !right) return NULL;
    Expr *expr =
        node(arena, EXPR_BINARY, joint_type(arena, binary_is_relation(op) ? TYPE_BOOLEAN : TYPE_REAL, left, right));
    expr->as.binary.op = op;
    expr->as.binary.left = left;
    expr->as.binary.right = right;
    return expr;
}

const Expr *tree_if(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise) {
    const Expr *shaped = then->type->rank > 0 ? then : otherwise;
    if (condition->type->rank == 0 && then->type->rank != otherwise->type->rank) {
        const Expr *zeros = zeros_like(arena, shaped); /* repeats the branch that is a scalar */
        if (shaped == then)
            otherwise = tree_add(arena, zeros, otherwise);
        else
            then = tree_add(arena, zeros, then);
    }
    Expr *expr = node(arena, EXPR_IF, joint_type(arena, TYPE_REAL, condition, shaped));
    expr->as.choice.condition = condition;
    expr->as.choice.then = then;
    expr->as.choice.otherwise = otherwise;
    return expr;
}

const Expr *tree_builtin(Arena *arena, const Type *type, Builtin which, int32_t count, const Expr *const *arguments) {
    Expr *expr = node(arena, EXPR_BUILTIN, type);
    expr->as.builtin.which = which;
    expr->as.builtin.arguments = (ExprList){count, COPY_ARRAY(arena, arguments, count)};
    return expr;
}

const Expr *tree_list(Arena *arena, ExprKind kind, const Type *type, int32_t count, const Expr *const *items) {
    Expr *expr = node(arena, kind, type);
    expr->as.items = (ExprList){count, COPY_ARRAY(arena, items, count)};
    return expr;
}

const Expr *tree_field(Arena *arena, const Expr *record, int32_t field) {
    const Type *type = record->type->as.record->fields[field].type;
    for (int32_t d = record->type->rank - 1; d >= 0; d--)
        type = type_array_of(arena, type, record->type->dimensions[d].size);
    Expr *expr = node(arena, EXPR_FIELD, type);
    expr->as.field.record = record;
    expr->as.field.index = field;
    return expr;
}

const Expr *tree_element(Arena *arena, const Expr *array, const Expr *subscript) {
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, array->type->rank);
    subscripts[0] = subscript;
    Expr *expr = node(arena, EXPR_SUBSCRIPT, type_item(arena, array->type));
    expr->as.subscript.array = array;
    expr->as.subscript.subscripts = (ExprList){array->type->rank, subscripts};
    return expr;
}

const Expr *tree_up_to(Arena *arena, const Expr *last) {
    Expr *range = node(arena, EXPR_RANGE, type_array_of(arena, type_scalar(TYPE_INTEGER), SIZE_UNKNOWN));
    range->as.range.start = expr_number(arena, type_scalar(TYPE_INTEGER), 1, (Span){0});
    range->as.range.stop = last;
    return range;
}

const Expr *tree_length(Arena *arena, const Expr *array) {
    return tree_builtin(arena, type_scalar(TYPE_INTEGER), BUILTIN_SIZE, 2,
                        (const Expr *[]){array, real_number(arena, 1)});
}

const Local *new_counter(Arena *arena) {
    return new_local(arena, "", &(Local){.name = "i", .type = type_scalar(TYPE_INTEGER)});
}

const Expr *tree_comprehension(Arena *arena, const Expr *body, const Local *iterator, const Expr *range) {
    Expr *expr = node(arena, EXPR_COMPREHENSION, type_array_of(arena, body->type, range->type->dimensions[0].size));
    expr->as.comprehension.iterator = iterator;
    expr->as.comprehension.range = range;
    expr->as.comprehension.body = body;
    return expr;
}

const Expr *tree_call(Arena *arena, const Function *function, const Expr *const *arguments) {
    Expr *call = node(arena, EXPR_CALL, outputs_type(arena, function));
    call->as.call.function = function;
    call->as.call.arguments = (ExprList){function->inputs.count, COPY_ARRAY(arena, arguments, function->inputs.count)};
    return call;
}

const Statement *assignment(Arena *arena, const Expr *left, const Expr *right) {
    Statement statement = {.kind = STATEMENT_ASSIGNMENT, .as.sides = {left, right}};
    return arena_copy(arena, &statement, sizeof statement);
}

Statement *statement_map(Arena *arena, const Statement *statement, StatementMap map) {
    Statement *copy = arena_copy(arena, statement, sizeof *statement);
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT:
        copy->as.sides.left = map.expr(map.context, statement->as.sides.left);
        copy->as.sides.right = map.expr(map.context, statement->as.sides.right);
        break;
    case STATEMENT_CALL: copy->as.call = map.expr(map.context, statement->as.call); break;
    case STATEMENT_IF:
    case STATEMENT_WHEN: {
        Branch *branches = COPY_ARRAY(arena, statement->as.branches.items, statement->as.branches.count);
        FOR_EACH (i, statement->as.branches.count) {
            branches[i].condition = map.expr(map.context, branches[i].condition);
            branches[i].body = map.list(map.context, branches[i].body);
        }
        copy->as.branches.items = branches;
        break;
    }
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
        copy->as.loop.control = map.expr(map.context, statement->as.loop.control);
        copy->as.loop.body = map.list(map.context, statement->as.loop.body);
        break;
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: break;
    }
    return copy;
}
