/* Expressions that make arrays, MLS 10.4: constructors, concatenation, ranges and comprehensions. */
#include "compiler/flatten/typing.h"

static const Expr *construct(const Context *context, ExprList items, bool may_be_ragged, Span span) {
    if (items.count == 0)
        return typing_error(context, span, "empty-array", "an array constructor needs an element (MLS 10.4)");
    const Type *type = items.items[0]->type;
    FOR_EACH (i, items.count) {
        const Expr *item = items.items[i];
        if (is_error(item)) return item;
        const Type *common = (may_be_ragged && sizes_agree(type, item->type) ? type_common_ragged
                                                                             : type_common)(context, type, item->type);
        if (!common)
            return typing_error(context, item->span, "type-mismatch",
                                "this element is %s, but those before it are %s (MLS 10.4)",
                                type_text(context, item->type), type_text(context, type));
        type = common;
    }
    if (type->rank >= MAX_RANK)
        return typing_error(context, span, "limit", "an array has at most %d dimensions", MAX_RANK);
    Expr *array = build_list(context, EXPR_ARRAY, items, type_array_of(context->arena, type, items.count), span);
    if (type->kind == TYPE_RECORD)
        FOR_EACH (i, items.count) ((const Expr **)array->as.items.items)[i] = convert(context, items.items[i], type);
    return array;
}

const Expr *array_constructor(const Context *context, ExprList items, Span span) {
    return construct(context, items, false, span);
}

const Expr *array_of_modifier(const Context *context, ExprList items, Span span) {
    return construct(context, items, true, span);
}

const Expr *array_concatenate(const Context *context, int32_t dimension, ExprList arrays, Span span) {
    const Type *first = arrays.items[0]->type;
    const Type *element = type_element(context, first);
    if (dimension < 0 || dimension >= first->rank)
        return typing_error(context, span, "size-mismatch", "%s has no dimension %d to concatenate along (MLS 10.4.2)",
                            type_text(context, first), dimension + 1);
    Dimension *dimensions = COPY_ARRAY(context->arena, first->dimensions, first->rank);
    const Expr **arguments = NEW_ARRAY(context->arena, const Expr *, arrays.count + 1);
    int64_t total = 0;
    FOR_EACH (i, arrays.count) {
        const Type *type = arrays.items[i]->type;
        bool fits = type->rank == first->rank;
        for (int32_t j = 0; fits && j < type->rank; j++) {
            int32_t size = type->dimensions[j].size;
            if (j == dimension) total = size == SIZE_UNKNOWN || total == SIZE_UNKNOWN ? SIZE_UNKNOWN : total + size;
            if (dimensions[j].size == SIZE_UNKNOWN) dimensions[j].size = size;
            fits = j == dimension || size == SIZE_UNKNOWN || size == dimensions[j].size;
        }
        element = fits ? type_common(context, element, type_element(context, type)) : NULL;
        if (!element)
            return typing_error(context, arrays.items[i]->span, fits ? "type-mismatch" : "size-mismatch",
                                "%s cannot be joined to %s along dimension %d (MLS 10.4.2)", type_text(context, type),
                                type_text(context, first), dimension + 1);
        arguments[i + 1] = convert(context, arrays.items[i], type_shaped(context, element, type));
    }
    if (total > MAX_LEAF_COUNT)
        return typing_error(context, span, "limit", "an array has at most %d elements", MAX_LEAF_COUNT);
    if (arrays.count == 1) return arrays.items[0];
    dimensions[dimension] = (Dimension){(int32_t)total, NULL};
    arguments[0] = build_integer(context, dimension + 1, span);
    return build_builtin(context, BUILTIN_CAT, (ExprList){arrays.count + 1, arguments},
                         type_with_dimensions(context->arena, element, first->rank, dimensions), span);
}

const Expr *array_promote(const Context *context, const Expr *expr, int32_t rank) {
    if (expr->type->rank >= rank) return expr;
    Dimension dimensions[MAX_RANK];
    FOR_EACH (i, rank) dimensions[i] = i < expr->type->rank ? expr->type->dimensions[i] : (Dimension){1, NULL};
    const Expr *arguments[] = {expr, build_integer(context, rank, expr->span)};
    return build_builtin(context, BUILTIN_PROMOTE, (ExprList){2, arguments},
                         type_with_dimensions(context->arena, expr->type, rank, dimensions), expr->span);
}

const Expr *array_matrix(const Context *context, const AstExpr *ast) {
    int32_t row_count = ast->as.items.count;
    ExprList *cells = NEW_ARRAY(context->arena, ExprList, row_count);
    int32_t rank = 0;
    FOR_EACH (i, row_count) {
        AstExprList row = ast->as.items.items[i]->as.items;
        const Expr **items = NEW_ARRAY(context->arena, const Expr *, row.count);
        FOR_EACH (j, row.count) {
            items[j] = expression_type(context, row.items[j]);
            if (is_error(items[j])) return items[j];
            if (items[j]->type->rank > rank) rank = items[j]->type->rank;
        }
        cells[i] = (ExprList){row.count, items};
    }
    const Expr **rows = NEW_ARRAY(context->arena, const Expr *, row_count);
    FOR_EACH (i, row_count) {
        Span span = ast->as.items.items[i]->span;
        const Expr **items = (const Expr **)cells[i].items;
        if (rank > 0)
            FOR_EACH (j, cells[i].count) items[j] = array_promote(context, items[j], rank < 2 ? 2 : rank);
        rows[i] = rank > 0 ? array_concatenate(context, 1, cells[i], span) : array_constructor(context, cells[i], span);
        if (is_error(rows[i])) return rows[i];
    }
    /* A table of scalars is a plain nested array. */
    if (rank == 0) return array_constructor(context, (ExprList){row_count, rows}, ast->span);
    return array_concatenate(context, 0, (ExprList){row_count, rows}, ast->span);
}

const Expr *array_range(const Context *context, const Expr *start, const Expr *step, const Expr *stop, Span span) {
    if (is_error(start) || is_error(stop) || (step && is_error(step))) return build_error(context, span);
    const Type *element = type_common(context, start->type, stop->type);
    if (element && step) element = is_numeric(element) ? type_common(context, element, step->type) : NULL;
    if (!element || !type_is_number(element))
        return typing_error(context, span, "type-mismatch",
                            "a range needs scalar numbers, or two Booleans or enumeration values (MLS 10.4.3)");
    Variability variability = variability_max(start->variability, stop->variability);
    Expr *range = expr_new(context->arena, EXPR_RANGE, type_array_of(context->arena, element, SIZE_UNKNOWN),
                           step ? variability_max(variability, step->variability) : variability, span);
    range->as.range.start = start;
    range->as.range.step = step;
    range->as.range.stop = stop;
    int32_t known_errors = context->flattener->compilation->error_count;
    int32_t size = structure_range_size(context, range);
    if (context->flattener->compilation->error_count > known_errors) return build_error(context, span);
    if (size != SIZE_UNKNOWN) range->type = type_array_of(context->arena, element, size);
    return range;
}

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

static void deduce_from_expr(Deduction *deduction, const AstExpr *ast) {
    if (!ast) return;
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
