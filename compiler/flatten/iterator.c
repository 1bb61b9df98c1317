/* Iterators: their ranges, given or deduced (MLS 11.2.2), and comprehensions (MLS 10.4.1). */
#include "compiler/flatten/typing.h"

/* The search for subscripts that are just one iterator, MLS 11.2.2.1. */
typedef struct {
    const Context *context;
    Name name;
    const Expr *array; /* the first that it subscripts */
    int32_t index;
    bool has_failed;
    const AstName *name_of_array;
    AstExprList targets; /* of the assignments in the loop */
} Deduction;

static const Expr *unsubscripted(const Context *context, const AstName *name, int32_t count) {
    AstName prefix = {.span = name->span, .is_global = name->is_global};
    FOR_EACH (i, count)
        PUSH(context->arena, prefix.parts, (AstPart){name->parts.items[i].name, .span = name->parts.items[i].span});
    return reference_type(context, &prefix, context->function ? USE_VALUE : USE_COMPONENT);
}

static void deduce_from_subscript(Deduction *deduction, const AstName *name, int32_t part, int32_t index) {
    const Context *context = deduction->context;
    const Expr *array = unsubscripted(context, name, part + 1);
    if (!array) return;
    if (!is_error(array) && part > 0) index += unsubscripted(context, name, part)->type->rank;
    if (is_error(array) || index >= array->type->rank) return;
    if (!deduction->array) {
        deduction->array = array;
        deduction->index = index;
        deduction->name_of_array = name;
    }
    int32_t known = deduction->array->type->dimensions[deduction->index].size;
    int32_t size = array->type->dimensions[index].size;
    if (known == size || known == SIZE_UNKNOWN || size == SIZE_UNKNOWN) return;
    typing_error(context, name->span, "size-mismatch", "'%s' subscripts dimensions of sizes %d and %d (MLS 11.2.2.1)",
                 deduction->name, known, size);
    deduction->has_failed = true;
}

/* Whether one of these inner iterators has the same name. */
static bool is_hidden_by(const Deduction *deduction, AstIteratorList iterators) {
    FOR_EACH (i, iterators.count)
        if (iterators.items[i].name == deduction->name) return true;
    return false;
}

static void deduce_from_expr(Deduction *deduction, const AstExpr *ast) {
    if (!ast || (ast->kind == AST_CALL && is_hidden_by(deduction, ast->as.call.arguments->iterators)) ||
        (ast->kind == AST_COMPREHENSION && is_hidden_by(deduction, ast->as.comprehension.iterators)))
        return;
    FOR_EACH (i, ast->kind == AST_REFERENCE ? ast->as.reference.parts.count : 0) {
        AstExprList subscripts = ast->as.reference.parts.items[i].subscripts;
        FOR_EACH (j, subscripts.count) {
            const AstExpr *subscript = subscripts.items[j];
            if (subscript->kind == AST_REFERENCE && subscript->as.reference.parts.count == 1 &&
                subscript->as.reference.parts.items[0].name == deduction->name)
                deduce_from_subscript(deduction, &ast->as.reference, i, j);
        }
    }
    AstExprList children = {0};
    ast_collect_children(deduction->context->arena, ast, &children);
    FOR_EACH (i, children.count) deduce_from_expr(deduction, children.items[i]);
}

static void deduce_from_statements(Deduction *deduction, AstStatementList list) {
    FOR_EACH (i, list.count) {
        const AstStatement *statement = list.items[i];
        switch (statement->kind) {
        case AST_EQUATION:
        case AST_ASSIGNMENT:
        case AST_CONNECT:
            if (statement->kind == AST_ASSIGNMENT)
                PUSH(deduction->context->arena, deduction->targets, statement->as.sides.left);
            deduce_from_expr(deduction, statement->as.sides.left);
            deduce_from_expr(deduction, statement->as.sides.right);
            break;
        case AST_CALL_STATEMENT: deduce_from_expr(deduction, statement->as.call); break;
        case AST_IF_STATEMENT:
        case AST_WHEN:
            FOR_EACH (j, statement->as.branches.count) {
                deduce_from_expr(deduction, statement->as.branches.items[j].condition);
                deduce_from_statements(deduction, statement->as.branches.items[j].body);
            }
            break;
        case AST_FOR:
        case AST_WHILE:
            deduce_from_expr(deduction, statement->as.loop.condition);
            FOR_EACH (j, statement->as.loop.iterators.count)
                deduce_from_expr(deduction, statement->as.loop.iterators.items[j].range);
            if (!is_hidden_by(deduction, statement->as.loop.iterators))
                deduce_from_statements(deduction, statement->as.loop.body);
            break;
        case AST_BREAK:
        case AST_RETURN: break;
        }
    }
}

static bool is_assigned_whole(const Deduction *deduction) {
    FOR_EACH (i, deduction->targets.count) {
        const AstExpr *target = deduction->targets.items[i];
        const AstPart *part = target->kind == AST_REFERENCE ? &LAST(target->as.reference.parts) : NULL;
        if (part && part->subscripts.count == 0 && part->name == LAST(deduction->name_of_array->parts).name)
            return true;
    }
    return false;
}

static const Expr *whole_range(const Context *context, const Type *type, Span span) {
    double first = type->kind != TYPE_BOOLEAN;
    return array_range(context, expr_number(context->arena, type, first, span), NULL,
                       expr_number(context->arena, type, first + index_type_size(type) - 1, span), span);
}

const Expr *iterator_range(const Context *context, const AstIterator *iterator, const AstExpr *body,
                           AstStatementList statements) {
    Span span = iterator->span;
    if (iterator->range) {
        const Type *type = reference_index_type(context, iterator->range);
        if (type) return whole_range(context, type, iterator->range->span);
        const Expr *range = expression_type(context, iterator->range);
        if (is_error(range) || range->type->rank == 1) return range;
        return typing_error(context, range->span, "type-mismatch",
                            "an iterator runs over a vector, but this is %s (MLS 8.3.2.1)",
                            type_text(context, range->type));
    }
    Deduction deduction = {context, .name = iterator->name};
    deduce_from_expr(&deduction, body);
    deduce_from_statements(&deduction, statements);
    if (deduction.has_failed) return build_error(context, span);
    if (!deduction.array)
        return typing_error(context, span, "no-range",
                            "'%s' has no range, and is not a subscript from which to deduce one (MLS 11.2.2.1)",
                            iterator->name);
    if (is_assigned_whole(&deduction))
        return typing_error(context, span, "no-range",
                            "the range of '%s' comes from an array that the loop replaces (MLS 11.2.2.1)",
                            iterator->name);
    const Type *index = deduction.array->type->dimensions[deduction.index].index;
    if (index) return whole_range(context, index, span);
    return array_range(context, build_integer(context, 1, span), NULL,
                       build_size(context, deduction.array, deduction.index, span), span);
}

const Expr *iterator_local(const Context *context, Name name, const Expr *range, Span span) {
    Local *local = NEW(context->arena, Local);
    *local = (Local){.name = name, .span = span, .type = type_element(context, range->type)};
    return build_local(context, local, range->variability, span);
}

typedef struct {
    const AstExpr *body;
    AstIteratorList inner; /* the iterators that remain */
    Name name;
    Span span;
} Comprehension;

static const Expr *comprehension_body(const Context *context, const Expr *value, const void *data) {
    const Comprehension *comprehension = data;
    Iterator iterator = {comprehension->name, value, context->iterators};
    Context inner = *context;
    inner.iterators = &iterator;
    return array_comprehension(&inner, comprehension->body, comprehension->inner, comprehension->span);
}

/* MLS 10.4.1.2: the last iterator gives the first dimension. */
const Expr *array_comprehension(const Context *context, const AstExpr *body, AstIteratorList iterators, Span span) {
    if (iterators.count == 0) return expression_type(context, body);
    const AstIterator *text = &iterators.items[--iterators.count];
    const Expr *range = iterator_range(context, text, body, (AstStatementList){0});
    if (is_error(range)) return range;
    return select_over(context, text->name, range, comprehension_body,
                       &(Comprehension){body, iterators, text->name, span}, span);
}
