/* Typing equations (MLS 8.3) and the statements of algorithms (MLS 11.2). */
#include "compiler/flatten/slips.h"
#include "compiler/flatten/typing.h"

static bool turns_off_units(const AstModification *annotation) {
    const AstExpr *value = annotation ? ast_find_value(ast_find_argument(annotation, "__simcc"), "unitCheck") : NULL;
    return value && value->kind == AST_BOOLEAN && value->as.number == 0;
}

bool is_unit_unchecked(const Body *scope, const AstModification *annotation) {
    for (; scope; scope = scope->enclosing)
        for (const Body *body = scope; body; body = body->derived)
            if (turns_off_units(body->text->description.annotation)) return true;
    return turns_off_units(annotation);
}

static void add_sides(const Context *context, const AstStatement *ast, const Expr *left, const Expr *right,
                      Statements *out) {
    Statement *statement =
        build_statement(context, ast->kind == AST_EQUATION ? STATEMENT_EQUATION : STATEMENT_ASSIGNMENT, ast->span);
    statement->as.sides.left = left;
    statement->as.sides.right = right;
    PUSH(context->arena, *out, statement);
}

static void check_own_variable(const Context *context, const Slot *slot) {
    const Node *first = slot->step_count > 1 ? slot->steps[0].node : NULL;
    if (first && (node_is(first, RESTRICTION_MODEL) || node_is(first, RESTRICTION_BLOCK)))
        report_pedantic(context->flattener->compilation, slot->expr.span, "when-in-component",
                        "a when cannot define a variable of the component '%s' (MLS 4.4.4)", first->name);
}

static const Expr *type_target(const Context *context, const AstExpr *ast) {
    if (ast->kind != AST_REFERENCE)
        return typing_error(context, ast->span, "not-assignable",
                            "only a variable can stand here, to receive a value (MLS 8.3.5.2, 11.2.1)");
    const Expr *target = reference_type(context, &ast->as.reference, context->is_algorithm ? USE_TARGET : USE_VALUE);
    const Expr *root = expr_root(target);
    if (is_error(target)) return target;
    if (context->is_in_when && root->kind == EXPR_SLOT) check_own_variable(context, (const Slot *)root);
    const char *fault = NULL;
    if (root->kind == EXPR_LOCAL) {
        if (root->as.local->causality == CAUSALITY_INPUT) fault = "an input of a function (MLS 12.2)";
        for (const Iterator *iterator = context->iterators; iterator; iterator = iterator->outer)
            if (iterator->value->kind == EXPR_LOCAL && iterator->value->as.local == root->as.local)
                fault = "an iterator (MLS 11.2.2)";
    } else if (root->kind != EXPR_SLOT ||
               (root->variability == VARIABILITY_CONSTANT && type_leaf_count(root->type) != 0)) {
        fault = "a constant (MLS 11.2.1)";
    }
    return fault
               ? typing_error(context, ast->span, "not-assignable", "this cannot be assigned, because it is %s", fault)
               : target;
}

/* MLS 8.3.1 and 11.2.1.1. */
static void type_outputs(const Context *context, const AstStatement *ast, Statements *out) {
    AstExprList targets = ast->as.sides.left->as.items;
    const AstExpr *text = ast->as.sides.right;
    const Expr *call = text->kind == AST_CALL ? call_type(context, text, true) : NULL;
    if (!call || (!is_error(call) && (call->type->kind != TYPE_TUPLE || call->type->as.record->count < targets.count)))
        call = typing_error(context, text->span, "too-few-outputs",
                            "this must be the call of a function with at least %d outputs (MLS 8.3.1)", targets.count);
    if (is_error(call)) {
        add_sides(context, ast, call, call, out);
        return;
    }
    int32_t count = call->type->as.record->count;
    Field *fields = COPY_ARRAY(context->arena, call->type->as.record->fields, count);
    const Expr **items = NEW_ARRAY(context->arena, const Expr *, count);
    FOR_EACH (i, targets.count) {
        if (!targets.items[i]) continue;
        items[i] = type_target(context, targets.items[i]);
        const Type *type = items[i]->type;
        if (!is_error(items[i]) && !(sizes_agree(fields[i].type, type) && elements_convert(fields[i].type, type)))
            items[i] = typing_error(context, items[i]->span, "type-mismatch", "this is %s, but the output '%s' is %s",
                                    type_text(context, type), fields[i].name, type_text(context, fields[i].type));
        else if (!context->is_algorithm && type_leaf_count(fields[i].type) == SIZE_UNKNOWN)
            fields[i].type = type->kind == TYPE_RECORD ? type : type_shaped(context, fields[i].type, type);
    }
    const Type *tuple = tuple_type_new(context->flattener, fields, count);
    ((Expr *)call)->type = tuple;
    add_sides(context, ast, build_list(context, EXPR_TUPLE, (ExprList){count, items}, tuple, ast->as.sides.left->span),
              call, out);
}

static void type_assignment(const Context *context, const AstStatement *ast, Statements *out) {
    const Expr *target = type_target(context, ast->as.sides.left);
    const Expr *value = expression_type(context, ast->as.sides.right);
    if (!is_error(target))
        value = convert_or_report(context, value, target->type, "the value of",
                                  LAST(ast->as.sides.left->as.reference.parts).name);
    add_sides(context, ast, target, value, out);
}

static void type_equation(const Context *context, const AstStatement *ast, Statements *out) {
    const Expr *left = (context->is_in_when ? type_target : expression_type)(context, ast->as.sides.left);
    Context inner = *context;
    inner.expecting = ast->as.sides.right;
    inner.expected = left->type;
    const Expr *right = expression_type(&inner, ast->as.sides.right);
    if (is_error(left) || is_error(right)) {
        add_sides(context, ast, left, right, out);
        return;
    }
    if (context->is_in_when) slips_check_update(context->flattener->compilation, left, right);
    const Type *type = type_common(context, left->type, right->type);
    if (!type || type->kind >= TYPE_TUPLE) {
        bool is_size = elements_convert(left->type, right->type) || elements_convert(right->type, left->type);
        left = typing_error(context, ast->span, is_size ? "size-mismatch" : "type-mismatch",
                            "the sides of this equation are %s and %s (MLS 8.3.1)", type_text(context, left->type),
                            type_text(context, right->type));
        add_sides(context, ast, left, right, out);
    } else if (type_leaf_count(type) != 0) {
        add_sides(context, ast, convert(context, left, type), convert(context, right, type), out);
    }
}

static void type_call(const Context *context, const AstStatement *ast, Statements *out) {
    Statement *statement = build_statement(context, STATEMENT_CALL, ast->span);
    statement->as.call = call_type(context, ast->as.call, true);
    if (statement->as.call->type->kind == TYPE_TUPLE || is_error(statement->as.call))
        PUSH(context->arena, *out, statement);
}

static void add_body(const Context *context, AstStatementList body, Statements *out) {
    FOR_EACH (i, body.count) statement_type(context, body.items[i], out);
}

static int32_t statement_decide(const Context *context, const Expr *condition) {
    if (context->is_algorithm) return expression_decide(context, condition);
    Value value = expr_fixity(context->flattener, condition) <= FIXITY_PARAMETRIC ? structure_decide(context, condition)
                                                                                  : (Value){0};
    return value.type ? value.leaves->number != 0 : -1;
}

static void add_branches(const Context *context, StatementKind kind, const Branch *branches, int32_t count, Span span,
                         Statements *out) {
    Statement *statement = build_statement(context, kind, span);
    statement->as.branches.count = count;
    statement->as.branches.items = branches;
    if (count > 0) PUSH(context->arena, *out, statement);
}

/* A branch of an algorithm may make sense only for the parameters that select it. */
static bool try_branch(const Context *context, const Expr *condition, AstStatementList body, Branch *branch) {
    bool has_failed = false;
    Context trial = *context;
    if (condition && context->is_algorithm && expr_fixity(context->flattener, condition) <= FIXITY_PARAMETRIC)
        trial.trial = &has_failed;
    *branch = (Branch){condition, statements_type(&trial, body)};
    if (!has_failed) return true;
    Value value = structure_decide(context, condition);
    if (value.type && value.leaves->number == 0) return false;
    branch->body = statements_type(context, body);
    return true;
}

static void type_if(const Context *context, const AstStatement *ast, Statements *out) {
    Branch *branches = NEW_ARRAY(context->arena, Branch, ast->as.branches.count);
    int32_t count = 0;
    FOR_EACH (i, ast->as.branches.count) {
        const AstBranch *branch = &ast->as.branches.items[i];
        const Expr *condition =
            branch->condition ? expression_scalar(context, branch->condition, TYPE_BOOLEAN, "a condition") : NULL;
        int32_t truth = condition ? statement_decide(context, condition) : 1;
        if (truth == 1 && count == 0)
            add_body(context, branch->body, out);
        else if (truth != 0)
            count += try_branch(context, truth == 1 ? NULL : condition, branch->body, &branches[count]);
        if (truth == 1) break;
    }
    add_branches(context, STATEMENT_IF, branches, count, ast->span, out);
}

static void type_when(const Context *context, const AstStatement *ast, Statements *out) {
    Branch *branches = NEW_ARRAY(context->arena, Branch, ast->as.branches.count);
    FOR_EACH (i, ast->as.branches.count) {
        const Expr *condition = expression_type(context, ast->as.branches.items[i].condition);
        const Type *type = condition->type;
        if (!is_error(condition) && !is_scalar(condition, TYPE_CLOCK) && (type->kind != TYPE_BOOLEAN || type->rank > 1))
            condition = typing_error(
                context, condition->span, "type-mismatch",
                "the condition of a when must be a Boolean scalar or vector, or a clock, but this is %s (MLS 8.3.5)",
                type_text(context, type));
        Context inner = *context;
        inner.is_in_when = type->kind == TYPE_BOOLEAN;
        branches[i] = (Branch){condition, statements_type(&inner, ast->as.branches.items[i].body)};
    }
    add_branches(context, STATEMENT_WHEN, branches, ast->as.branches.count, ast->span, out);
}

static void add_loop(const Context *context, const AstStatement *ast, const Local *iterator, const Expr *control,
                     Statements body, Statements *out) {
    Statement *statement = build_statement(context, iterator ? STATEMENT_FOR : STATEMENT_WHILE, ast->span);
    statement->as.loop.iterator = iterator;
    statement->as.loop.control = control;
    statement->as.loop.body = (StatementList){body.count, body.items};
    PUSH(context->arena, *out, statement);
}

/* A for-equation is unrolled here only inside a when, or inside an if that is decided at run time. */
static void type_for(const Context *context, const AstStatement *ast, int32_t level, Statements *out) {
    if (level == ast->as.loop.iterators.count) {
        add_body(context, ast->as.loop.body, out);
        return;
    }
    const AstIterator *text = &ast->as.loop.iterators.items[level];
    const Expr *range = iterator_range(context, text, NULL, ast->as.loop.body);
    if (is_error(range) ||
        (!context->is_algorithm && !structure_require(context, range, "the range of a for-equation"))) {
        add_sides(context, ast, build_error(context, ast->span), range, out);
        return;
    }
    Iterator iterator = {text->name, NULL, context->iterators};
    int32_t size = range->type->dimensions[0].size;
    Context inner;
    if (!select_write_out(context, context->is_algorithm ? 1 : size, text->span, &inner)) return;
    inner.iterators = &iterator;
    FOR_EACH (i, context->is_algorithm ? 0 : size) {
        iterator.value = select_item(context, range, build_integer(context, i + 1, text->span));
        type_for(&inner, ast, level + 1, out);
    }
    if (!context->is_algorithm || size == 0) return;
    Expr *local = (Expr *)iterator_local(context, text->name, range, text->span);
    local->variability = variability_max(local->variability, VARIABILITY_DISCRETE);
    iterator.value = local;
    Statements body = {0};
    type_for(&inner, ast, level + 1, &body);
    add_loop(context, ast, local->as.local, range, body, out);
}

void statement_type(const Context *context, const AstStatement *ast, Statements *out) {
    if (connection_is(ast)) {
        const Expr *error = typing_error(
            context, ast->span, "misplaced-connect",
            "connections cannot depend on a condition that is not a parameter expression (MLS 8.3.4, 9.4.1)");
        add_sides(context, ast, error, error, out);
        return;
    }
    Statements body = {0};
    switch (ast->kind) {
    case AST_EQUATION:
        (ast->as.sides.left->kind == AST_TUPLE ? type_outputs : type_equation)(context, ast, out);
        return;
    case AST_ASSIGNMENT:
        (ast->as.sides.left->kind == AST_TUPLE ? type_outputs : type_assignment)(context, ast, out);
        return;
    case AST_CONNECT: return;
    case AST_CALL_STATEMENT: type_call(context, ast, out); return;
    case AST_IF_STATEMENT: type_if(context, ast, out); return;
    case AST_WHEN: type_when(context, ast, out); return;
    case AST_FOR: type_for(context, ast, 0, out); return;
    case AST_WHILE: {
        const Expr *condition = expression_scalar(context, ast->as.loop.condition, TYPE_BOOLEAN, "a condition");
        add_body(context, ast->as.loop.body, &body);
        add_loop(context, ast, NULL, condition, body, out);
        return;
    }
    case AST_BREAK:
    case AST_RETURN: {
        const Statement *jump =
            build_statement(context, ast->kind == AST_BREAK ? STATEMENT_BREAK : STATEMENT_RETURN, ast->span);
        PUSH(context->arena, *out, jump);
        return;
    }
    }
}

StatementList statements_type(const Context *context, AstStatementList list) {
    Statements statements = {0};
    add_body(context, list, &statements);
    return (StatementList){statements.count, statements.items};
}
