/* Forward-mode differentiation of a function's body, from tree to tree, so that it can be repeated.
 * Each variable that an active input can reach gets a second one of the same type for its derivative, and each
 * assignment to it first assigns that. Griewank and Walther, Evaluating Derivatives, 2008, chapters 3 and 6. */
#include "compiler/routines/rewrite.h"

typedef struct {
    Rewriter *rewriter;
    Arena *arena;
    DerivativeKind kind;
    Map tangents; /* of the active variables */
    Map activity; /* an active expression maps to itself; valid while no variable is added */
    Map duals, calls;
    LocalVector helpers;
    bool has_grown, has_failed;
} Forward;

static bool is_active(Forward *f, const Expr *expr);

static void activate(Forward *f, const Local *local) {
    if (map_get(&f->tangents, local) || !type_has_reals(local->type)) return;
    Local *tangent = new_local(f->arena, "d_", local);
    tangent->sizes = local->sizes;
    map_put(f->arena, &f->tangents, local, tangent);
    f->has_grown = true;
}

static bool depends_on_active(Forward *f, const Expr *expr) {
    if (expr->kind == EXPR_COMPREHENSION && is_active(f, expr->as.comprehension.range))
        activate(f, expr->as.comprehension.iterator);
    bool found = false;
    FOR_EACH (i, expr_child_count(expr)) found |= is_active(f, expr_child(expr, i));
    return found;
}

static bool is_active(Forward *f, const Expr *expr) {
    if (!expr || expr->kind == EXPR_LITERAL || is_zeros(expr)) return false;
    if (expr->kind == EXPR_LOCAL) return map_get(&f->tangents, expr->as.local) != NULL;
    if (expr->kind != EXPR_FUNCTION && !type_has_reals(expr->type)) return false;
    const void *known = map_get(&f->activity, expr);
    if (!known) map_put(f->arena, &f->activity, expr, known = depends_on_active(f, expr) ? (const void *)expr : f);
    return known == expr;
}

static void spread_over(Forward *f, const Expr *left, const Expr *right) {
    if (!left) return;
    if (left->kind == EXPR_TUPLE) {
        FOR_EACH (i, left->as.items.count)
            spread_over(f, left->as.items.items[i], right->kind == EXPR_TUPLE ? right->as.items.items[i] : right);
    } else if (is_active(f, right) && type_has_reals(left->type)) {
        activate(f, target_root(left));
    }
}

static void spread_activity(Forward *f, StatementList statements) {
    FOR_EACH (i, statements.count) {
        const Statement *statement = statements.items[i];
        if (statement->kind == STATEMENT_ASSIGNMENT)
            spread_over(f, statement->as.sides.left, statement->as.sides.right);
        if (statement->kind == STATEMENT_FOR && is_active(f, statement->as.loop.control))
            activate(f, statement->as.loop.iterator);
        if (statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_WHILE)
            spread_activity(f, statement->as.loop.body);
        FOR_EACH (k, statement->kind == STATEMENT_IF ? statement->as.branches.count : 0)
            spread_activity(f, statement->as.branches.items[k].body);
    }
}

static Dual differentiate(Forward *f, const Expr *expr);

typedef struct {
    const Function *primal;
    const Expr *call; /* of the tangent function if `has_tangents`, else of `primal` */
    bool has_tangents;
} DualCall;

static const DualCall *differentiate_call(Forward *f, const Expr *original) {
    DualCall *dual = map_get(&f->calls, original);
    if (dual) return dual;
    const Expr *call = first_order_call(f->rewriter, original);
    ExprList list = call->as.call.arguments;
    const Expr **arguments = NEW_ARRAY(f->arena, const Expr *, 2 * list.count);
    bool *is_moving = NEW_ARRAY(f->arena, bool, list.count);
    int32_t count = list.count;
    FOR_EACH (i, list.count) {
        Dual argument = differentiate(f, list.items[i]);
        arguments[i] = argument.value;
        is_moving[i] = argument.tangent != NULL;
        if (argument.tangent) arguments[count++] = argument.tangent;
    }
    const Function *primal = call->as.call.function;
    const Function *tangent =
        count > list.count ? tangent_function(f->rewriter, primal, f->kind, is_moving, true) : NULL;
    f->has_failed |= count > list.count && !tangent;
    Expr *both = (Expr *)tree_call(f->arena, tangent ? tangent : primal, arguments);
    both->span = call->span;
    dual = arena_copy(f->arena, &(DualCall){primal, both, tangent != NULL}, sizeof *dual);
    map_put(f->arena, &f->calls, original, dual);
    return dual;
}

static Dual differentiate_output(Forward *f, const Expr *call, int32_t output) {
    const DualCall *dual = differentiate_call(f, call);
    int32_t tangent = dual->has_tangents ? tangent_output(dual->primal, output) : -1;
    return (Dual){tree_field(f->arena, dual->call, output),
                  tangent < 0 ? NULL : tree_field(f->arena, dual->call, tangent)};
}

/* `body` where `local` is `value`. */
static const Expr *let(Arena *arena, const Local *local, const Expr *value, const Expr *body) {
    const Expr *single = tree_list(arena, EXPR_ARRAY, type_array_of(arena, value->type, 1), 1, &value);
    return tree_element(arena, tree_comprehension(arena, body, local, single), real_number(arena, 1));
}

static const Expr *differentiate_comprehension(Forward *f, const Expr *expr) {
    Arena *arena = f->arena;
    const Local *iterator = expr->as.comprehension.iterator, *moving = map_get(&f->tangents, iterator);
    const Expr *body = differentiate(f, expr->as.comprehension.body).tangent;
    if (!body) return NULL;
    if (!moving) return tree_comprehension(arena, body, iterator, expr->as.comprehension.range);
    Dual range = differentiate(f, expr->as.comprehension.range);
    const Local *counter = new_counter(arena);
    const Expr *position = read_local(arena, counter);
    body = let(arena, moving, tree_element(arena, tangent_or_zeros(arena, range), position), body);
    body = let(arena, iterator, tree_element(arena, range.value, position), body);
    return tree_comprehension(arena, body, counter, tree_up_to(arena, tree_length(arena, range.value)));
}

static Dual differentiate_node(Forward *f, const Expr *expr) {
    if (expr->kind == EXPR_LOCAL) return (Dual){expr, read_local(f->arena, map_get(&f->tangents, expr->as.local))};
    if (expr->kind == EXPR_CALL) return differentiate_output(f, expr, 0);
    if (expr->kind == EXPR_FIELD && expr->as.field.record->type->kind == TYPE_TUPLE)
        return differentiate_output(f, expr->as.field.record, expr->as.field.index);
    if (expr->kind == EXPR_COMPREHENSION) return (Dual){expr, differentiate_comprehension(f, expr)};
    int32_t count = expr_child_count(expr);
    Dual *operands = NEW_ARRAY(f->arena, Dual, count);
    const Expr **values = NEW_ARRAY(f->arena, const Expr *, count);
    FOR_EACH (i, count) {
        operands[i] = differentiate(f, expr_child(expr, i));
        values[i] = operands[i].value;
    }
    /* The value of an if cannot share work with its tangent, so it is better off calling the plain functions. */
    const Expr *value = expr->kind == EXPR_IF ? expr : expr_with_children(f->arena, expr, values);
    return (Dual){value, tangent_rule(f->arena, value, operands)};
}

static Dual differentiate(Forward *f, const Expr *expr) {
    if (!is_active(f, expr)) return (Dual){expr, NULL};
    const Dual *known = map_get(&f->duals, expr);
    if (known) return *known;
    Dual dual = differentiate_node(f, expr);
    map_put(f->arena, &f->duals, expr, arena_copy(f->arena, &dual, sizeof dual));
    return dual;
}

typedef struct {
    ExprVector targets, values;
} Assignments;

static void assign_dual(Forward *f, Assignments *list, const Expr *target, Dual value) {
    const Expr *tangent = differentiate(f, target).tangent;
    if (tangent) {
        PUSH(f->arena, list->targets, tangent);
        PUSH(f->arena, list->values, tangent_or_zeros(f->arena, value));
    }
    PUSH(f->arena, list->targets, target);
    PUSH(f->arena, list->values, value.value);
}

static const Statement *assign_all(Forward *f, const Assignments *list, Span span) {
    Statement *statement = (Statement *)assignment(
        f->arena, tree_list(f->arena, EXPR_TUPLE, type_scalar(TYPE_ERROR), list->targets.count, list->targets.items),
        tree_list(f->arena, EXPR_TUPLE, type_scalar(TYPE_ERROR), list->values.count, list->values.items));
    statement->span = span;
    return statement;
}

static const Statement *differentiate_assignment(Forward *f, const Statement *statement) {
    const Expr *left = statement->as.sides.left, *right = statement->as.sides.right;
    Assignments list = {0};
    if (left->kind != EXPR_TUPLE) assign_dual(f, &list, left, differentiate(f, right));
    FOR_EACH (i, left->kind == EXPR_TUPLE ? left->as.items.count : 0) {
        const Expr *target = left->as.items.items[i];
        if (!target) continue;
        assign_dual(f, &list, target,
                    right->kind == EXPR_TUPLE ? differentiate(f, right->as.items.items[i])
                                              : differentiate_output(f, right, i));
    }
    return list.targets.count > 0 ? assign_all(f, &list, statement->span) : statement;
}

static const Expr *new_helper(Forward *f, const char *name, const Type *type) {
    const Local *helper = new_local(f->arena, "", &(Local){.name = name, .type = type});
    PUSH(f->arena, f->helpers, helper);
    return read_local(f->arena, helper);
}

/* A loop over values that move becomes one over their positions, in which the iterator is an ordinary variable. */
static void count_through(Forward *f, Statement *loop, StatementVector *before) {
    Arena *arena = f->arena;
    const Local *iterator = loop->as.loop.iterator, *counter = new_counter(arena);
    Dual range = differentiate(f, loop->as.loop.control);
    const Expr *values = new_helper(f, "values", range.value->type),
               *tangents = new_helper(f, "d_values", range.value->type);
    PUSH(arena, *before, assignment(arena, values, range.value));
    PUSH(arena, *before, assignment(arena, tangents, tangent_or_zeros(arena, range)));
    PUSH(arena, f->helpers, iterator);
    PUSH(arena, f->helpers, map_get(&f->tangents, iterator));
    const Expr *position = read_local(arena, counter);
    Assignments list = {0};
    assign_dual(f, &list, read_local(arena, iterator),
                (Dual){tree_element(arena, values, position), tree_element(arena, tangents, position)});
    StatementVector body = {0};
    PUSH(arena, body, assign_all(f, &list, loop->span));
    FOR_EACH (i, loop->as.loop.body.count) PUSH(arena, body, loop->as.loop.body.items[i]);
    loop->as.loop.iterator = counter;
    loop->as.loop.control = tree_up_to(arena, tree_length(arena, values));
    loop->as.loop.body = (StatementList){body.count, body.items};
}

static const Expr *unchanged(void *context, const Expr *expr) {
    (void)context;
    return expr;
}

static StatementList differentiate_statements(void *context, StatementList statements) {
    Forward *f = context;
    StatementVector result = {0};
    FOR_EACH (i, statements.count) {
        const Statement *statement = statements.items[i];
        if (statement->kind == STATEMENT_ASSIGNMENT) {
            statement = differentiate_assignment(f, statement);
        } else {
            Statement *copy =
                statement_map(f->arena, statement, (StatementMap){differentiate_statements, unchanged, f});
            if (copy->kind == STATEMENT_FOR && map_get(&f->tangents, copy->as.loop.iterator))
                count_through(f, copy, &result);
            statement = copy;
        }
        PUSH(f->arena, result, statement);
    }
    return (StatementList){result.count, result.items};
}

static void find_active_variables(Forward *f, const Function *function) {
    do {
        f->has_grown = false;
        f->activity = (Map){0};
        FOR_EACH (i, function->variables.count)
            if (is_active(f, function->variables.items[i]->binding)) activate(f, function->variables.items[i]);
        spread_activity(f, function->body);
    } while (f->has_grown);
}

bool differentiate_body(Rewriter *rewriter, const Function *function, DerivativeKind kind, const bool *is_moving,
                        Function *tangent) {
    Arena *arena = rewriter->arena;
    Forward f = {.rewriter = rewriter, .arena = arena, .kind = kind};
    int32_t next = function->inputs.count;
    FOR_EACH (i, function->inputs.count)
        if (is_moving[i]) map_put(arena, &f.tangents, function->inputs.items[i], tangent->inputs.items[next++]);
    LocalVector outputs = {0}, variables = {0};
    FOR_EACH (i, function->outputs.count) PUSH(arena, outputs, function->outputs.items[i]);
    FOR_EACH (i, function->outputs.count) {
        activate(&f, function->outputs.items[i]);
        if (type_has_reals(function->outputs.items[i]->type))
            PUSH(arena, outputs, map_get(&f.tangents, function->outputs.items[i]));
    }
    tangent->outputs = (LocalList){outputs.count, outputs.items}; /* before a recursive call needs them */
    find_active_variables(&f, function);
    FOR_EACH (i, function->variables.count) {
        const Local *local = function->variables.items[i];
        Local *moving = map_get(&f.tangents, local);
        PUSH(arena, variables, local);
        if (!moving) continue;
        PUSH(arena, variables, moving);
        if (local->binding) moving->binding = differentiate(&f, local->binding).tangent;
        if (local->binding && !moving->binding && type_leaf_count(local->type) == SIZE_UNKNOWN)
            moving->binding = zeros_like(arena, read_local(arena, local));
    }
    tangent->body = differentiate_statements(&f, function->body);
    FOR_EACH (i, f.helpers.count) PUSH(arena, variables, f.helpers.items[i]);
    tangent->variables = (LocalList){variables.count, variables.items};
    return !f.has_failed;
}
