/* Expressions that make arrays, MLS 10.4: constructors, concatenation and ranges. */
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
    if (total > MAX_LEAF_COUNT) return typing_too_many_elements(context, span);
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
