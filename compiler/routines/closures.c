/* Functional arguments, MLS 12.4.2, are removed by specialization: a function is copied for each combination of
 * functions that it is given, and their bound arguments become further inputs. Neither the C nor the derivatives then
 * need pointers to functions. */
#include "compiler/routines/rewrite.h"

enum { DEEPEST_SPECIALIZATION = 16 }; /* reached only by a recursion that wraps its functional argument anew */

typedef struct {
    Rewriter *rewriter;
    Arena *arena;
    Map replacements; /* Local to Expr: the copy of a variable, or for a functional input an EXPR_FUNCTION */
    LocalVector inputs;
} Specialization;

static bool is_functional(const Expr *argument) {
    return argument && argument->kind == EXPR_FUNCTION;
}

/* Adds the form of a functional argument to the key, and its bound arguments to `values`. */
static void take_apart(Arena *arena, const Expr *argument, Text *key, ExprVector *values, int32_t *nesting) {
    text_append_char(key, !argument ? 'o' : is_functional(argument) ? 'f' : 'v');
    if (!argument || argument->kind != EXPR_FUNCTION) {
        if (argument) PUSH(arena, *values, argument);
        return;
    }
    key_add(key, argument->as.call.function);
    int32_t deepest = 0;
    FOR_EACH (i, argument->as.call.arguments.count) {
        int32_t inner = 0;
        take_apart(arena, argument->as.call.arguments.items[i], key, values, &inner);
        if (inner > deepest) deepest = inner;
    }
    if (deepest + 1 > *nesting) *nesting = deepest + 1;
}

/* The same functional argument, bound to new inputs. */
static const Expr *with_inputs(Specialization *special, const Expr *argument) {
    Expr *closure = arena_copy(special->arena, argument, sizeof *argument);
    const Expr **bound =
        COPY_ARRAY(special->arena, argument->as.call.arguments.items, argument->as.call.arguments.count);
    closure->as.call.arguments.items = bound;
    FOR_EACH (i, argument->as.call.arguments.count) {
        if (is_functional(bound[i])) {
            bound[i] = with_inputs(special, bound[i]);
        } else if (bound[i]) {
            const Local *input = new_local(special->arena, "bound_", argument->as.call.function->inputs.items[i]);
            PUSH(special->arena, special->inputs, input);
            bound[i] = read_local(special->arena, input);
        }
    }
    return closure;
}

/* Gives the open inputs of `closure` the arguments of `use`, which calls it or passes it on. */
static const Expr *applied(Specialization *special, const Expr *use, const Expr *closure) {
    const Function *actual = closure->as.call.function, *signature = use->as.call.function;
    const Expr **arguments = COPY_ARRAY(special->arena, closure->as.call.arguments.items, actual->inputs.count);
    int32_t next_open = 0;
    FOR_EACH (i, use->as.call.arguments.count) {
        while (next_open < actual->inputs.count && closure->as.call.arguments.items[next_open]) next_open++;
        int32_t place = next_open++;
        FOR_EACH (k, actual->inputs.count)
            if (actual->inputs.items[k]->name == signature->inputs.items[i]->name) place = k;
        if (place < actual->inputs.count && use->as.call.arguments.items[i])
            arguments[place] = use->as.call.arguments.items[i];
    }
    FOR_EACH (i, use->kind == EXPR_CALL ? actual->inputs.count : 0) {
        if (arguments[i]) continue;
        report_error(special->rewriter->compilation, closure->span, "missing-argument",
                     "nothing gives a value to the input %s of %s", actual->inputs.items[i]->name, actual->name);
        arguments[i] = zeros_like(special->arena, read_local(special->arena, actual->inputs.items[i]));
    }
    Expr *result = arena_copy(special->arena, use, sizeof *use);
    result->as.call.function = actual;
    result->as.call.through = NULL;
    result->as.call.arguments = (ExprList){actual->inputs.count, arguments};
    return result;
}

static const Expr *copy_expr(void *context, const Expr *expr) {
    Specialization *special = context;
    if (!expr || expr->kind == EXPR_LITERAL) return expr;
    if (expr->kind == EXPR_LOCAL) {
        const Expr *replacement = map_get(&special->replacements, expr->as.local);
        return replacement ? replacement : expr;
    }
    int32_t count = expr_child_count(expr);
    const Expr **children = NEW_ARRAY(special->arena, const Expr *, count);
    FOR_EACH (i, count) children[i] = copy_expr(special, expr_child(expr, i));
    const Expr *copy = expr_with_children(special->arena, expr, children);
    bool is_indirect = (expr->kind == EXPR_CALL || expr->kind == EXPR_FUNCTION) && expr->as.call.through;
    return is_indirect ? applied(special, copy, map_get(&special->replacements, expr->as.call.through)) : copy;
}

static StatementList copy_statements(void *context, StatementList statements) {
    Specialization *special = context;
    const Statement **copies = NEW_ARRAY(special->arena, const Statement *, statements.count);
    FOR_EACH (i, statements.count)
        copies[i] =
            statement_map(special->arena, statements.items[i], (StatementMap){copy_statements, copy_expr, special});
    return (StatementList){statements.count, copies};
}

static LocalList copy_locals(Specialization *special, LocalList locals) {
    const Local **copies = NEW_ARRAY(special->arena, const Local *, locals.count);
    FOR_EACH (i, locals.count) {
        const Expr *known = map_get(&special->replacements, locals.items[i]);
        copies[i] = known ? known->as.local : arena_copy(special->arena, locals.items[i], sizeof(Local));
        if (!known)
            map_put(special->arena, &special->replacements, locals.items[i], read_local(special->arena, copies[i]));
    }
    return (LocalList){locals.count, copies};
}

static void copy_declarations(Specialization *special, LocalList copies) {
    FOR_EACH (i, copies.count) {
        Local *local = (Local *)copies.items[i];
        const Expr **sizes = NEW_ARRAY(special->arena, const Expr *, local->sizes.count);
        FOR_EACH (d, local->sizes.count) sizes[d] = copy_expr(special, local->sizes.items[d]);
        local->sizes.items = sizes;
        local->binding = copy_expr(special, local->binding);
    }
}

static const Function *specialize(Rewriter *rewriter, const Function *function, ExprList arguments) {
    Specialization special = {rewriter, rewriter->arena, {0}, {0}};
    FOR_EACH (i, arguments.count) {
        const Local *input = function->inputs.items[i];
        if (is_functional(arguments.items[i])) {
            map_put(special.arena, &special.replacements, input, with_inputs(&special, arguments.items[i]));
        } else {
            input = copy_locals(&special, (LocalList){1, &input}).items[0];
            PUSH(special.arena, special.inputs, input);
        }
    }
    Function *copy = arena_copy(special.arena, function, sizeof *function);
    copy->inputs = (LocalList){special.inputs.count, special.inputs.items};
    copy->variables = copy_locals(&special, function->variables);
    copy->outputs = copy_locals(&special, function->outputs);
    copy_declarations(&special, copy->inputs);
    copy_declarations(&special, copy->variables);
    copy->body = copy_statements(&special, function->body);
    copy->derivative_count = copy->inverse_count = 0;
    return copy;
}

const Expr *first_order_call(Rewriter *rewriter, const Expr *call) {
    const Function *function = call->as.call.function;
    ExprList arguments = call->as.call.arguments;
    bool has_functional = false;
    FOR_EACH (i, arguments.count) has_functional |= is_functional(arguments.items[i]);
    if (!has_functional && !function->partial_of) return call;
    Expr *plain = arena_copy(rewriter->arena, call, sizeof *call);
    if (function->partial_of) plain->as.call.function = function = partial_derivative_function(rewriter, function);
    if (!has_functional) return plain;

    Text key = {.arena = rewriter->arena};
    ExprVector values = {0};
    int32_t nesting = 0;
    text_append_char(&key, 'S');
    key_add(&key, function);
    FOR_EACH (i, arguments.count) take_apart(rewriter->arena, arguments.items[i], &key, &values, &nesting);
    bool is_new;
    int32_t place = rewriter_place(rewriter, &key, &is_new);
    if (is_new) {
        Function *copy = (Function *)specialize(rewriter, function, arguments);
        if (function->external || nesting > DEEPEST_SPECIALIZATION) {
            report_unsupported(rewriter->compilation, call->span, "%s",
                               function->external ? "a functional argument of an external function"
                                                  : "a recursion that binds its functional argument ever deeper");
            copy->external = NULL;
            copy->body.count = 0;
            FOR_EACH (i, copy->variables.count) ((Local *)copy->variables.items[i])->binding = NULL;
        }
        rewriter->functions.items[place] = copy;
    }
    plain->as.call.function = rewriter->functions.items[place];
    plain->as.call.arguments = (ExprList){values.count, values.items};
    return plain;
}
