/* Expressions of any type as C. What cannot be one C expression is computed by lines written before it.
 * Operations on whole arrays are fused: their operands are evaluated first, and one loop computes every element. */
#include "compiler/routines/writer.h"

/* A shared expression maps to itself. */
void count_uses(Writer *w, const Expr *expr) {
    if (!expr || expr->kind == EXPR_LITERAL || expr->kind == EXPR_LOCAL) return;
    bool is_new = !map_get(&w->uses, expr);
    map_put(w->arena, &w->uses, expr, is_new ? (const void *)w : expr);
    FOR_EACH (i, is_new ? expr_child_count(expr) : 0) count_uses(w, expr_child(expr, i));
}

static bool is_shared(const Writer *w, const Expr *expr) {
    return map_get(&w->uses, expr) == expr;
}

static const Item *known_value(const Writer *w, const Expr *expr) {
    const int32_t *place = map_get(&w->place_of_known, expr);
    bool is_known = place && *place >= w->first_known && *place < w->known.count && w->known.items[*place].expr == expr;
    return is_known ? &w->known.items[*place].item : NULL;
}

static Item remember(Writer *w, const Expr *expr, Item item) {
    if (type_is_single(item.type)) item.code = code_hoist(w, item.code);
    if (known_value(w, expr)) return item;
    map_put(w->arena, &w->place_of_known, expr, arena_integers(w->arena, 1, w->known.count));
    PUSH(w->arena, w->known, (KnownValue){expr, item});
    return item;
}

Code write_scalar(Writer *w, const Expr *expr) {
    if (expr->type->rank == 0) return write_value(w, expr, NULL).code;
    const Item *operand = known_value(w, expr);
    return operand ? item_leaf(w, *operand, w->element) : write_operation(w, expr);
}

static const Code *write_operand(Writer *w, const Expr *expr) {
    if (expr->type->rank > 0 && is_elementwise(expr) && !is_shared(w, expr)) return write_operands(w, expr);
    Item item = write_value(w, expr, NULL);
    if (item.base) item.code = code_hoist(w, item.code);
    remember(w, expr, item);
    return expr->type->rank > 0 ? item.sizes : NULL;
}

const Code *write_operands(Writer *w, const Expr *expr) {
    if (!is_elementwise(expr) || known_value(w, expr)) return remember(w, expr, write_value(w, expr, NULL)).sizes;
    const Code *sizes = NULL;
    FOR_EACH (i, expr_child_count(expr)) {
        const Code *other = write_operand(w, expr_child(expr, i));
        FOR_EACH (d, sizes && other ? expr->type->rank : 0) item_check_size(w, other[d], sizes[d]);
        if (!sizes) sizes = other;
    }
    return sizes;
}

static Item write_elementwise(Writer *w, const Expr *expr, const Item *hint) {
    const Code *sizes = write_operands(w, expr);
    Item result = item_new(w, expr->type, sizes, hint, NULL);
    FOR_EACH (d, expr->type->rank)
        if (result.sizes[d].is_constant) item_check_size(w, sizes[d], result.sizes[d]);
    Block loop;
    w->element = write_counted_loop(w, item_extent(w, result, 0), &loop);
    Code element = write_operation(w, expr);
    write_line(w, "%s = %s;", item_leaf(w, result, w->element).text, element.text);
    write_close(w, loop);
    return result;
}

static Item write_array_choice(Writer *w, const Expr *expr, const Item *hint) {
    const Type *type = expr->type;
    Code condition = write_scalar(w, expr->as.choice.condition);
    Item result = type_is_fixed(type) ? item_new(w, type, NULL, hint, NULL) : item_new_resizable(w, type);
    Block block = write_open(w, "if (%s)", condition.text);
    item_store(w, result, write_value(w, expr->as.choice.then, &result));
    write_else(w, block);
    item_store(w, result, write_value(w, expr->as.choice.otherwise, &result));
    write_close(w, block);
    result.resizable = NULL;
    return result;
}

static Item write_array(Writer *w, const Expr *expr, const Item *hint) {
    const Type *type = expr->type;
    ExprList items = expr->as.items;
    Code *sizes = NEW_ARRAY(w->arena, Code, type->rank);
    FOR_EACH (d, type->rank) sizes[d] = code_whole(w, d == 0 ? items.count : 0);
    bool needs_first = !type_is_fixed(type) && items.count > 0;
    Item first = needs_first ? write_value(w, items.items[0], NULL) : (Item){0};
    for (int32_t d = 1; needs_first && d < type->rank; d++) sizes[d] = first.sizes[d - 1];
    Item result = item_new(w, type, sizes, hint, NULL);
    FOR_EACH (i, items.count) {
        Item part = item_part(w, result, 1, code_whole(w, i));
        item_store(w, part, i == 0 && needs_first ? first : write_value(w, items.items[i], &part));
    }
    return result;
}

static Item write_record(Writer *w, const Expr *expr, const Item *hint) {
    Item result = item_new(w, expr->type, NULL, hint, NULL);
    FOR_EACH (i, expr->as.items.count) {
        const Type *type = result.type->as.record->fields[i].type;
        Item field = type_is_fixed(type) ? item_field(w, result, i, true) : (Item){0};
        item_store_field(w, result, i, write_value(w, expr->as.items.items[i], field.type ? &field : NULL));
    }
    return result;
}

static bool is_made_of_literals(const Expr *expr) {
    bool is_plain = expr->kind == EXPR_LITERAL || expr->kind == EXPR_ARRAY || expr->kind == EXPR_RECORD ||
                    expr->kind == EXPR_FIELD || expr->kind == EXPR_NEGATE || expr->kind == EXPR_SUM ||
                    expr->kind == EXPR_BINARY ||
                    (expr->kind == EXPR_BUILTIN && builtin_is_gather(expr->as.builtin.which) &&
                     expr->as.builtin.which != BUILTIN_FILL && expr->as.builtin.which != BUILTIN_IDENTITY);
    FOR_EACH (i, is_plain ? expr_child_count(expr) : 0)
        if (!is_made_of_literals(expr_child(expr, i))) return false;
    return is_plain;
}

Value table_value(Writer *w, const Expr *expr) {
    if (expr->kind == EXPR_LITERAL) return (Value){expr->type, expr->as.literal.leaves};
    if ((type_is_single(expr->type) && expr->kind != EXPR_FIELD) || !is_made_of_literals(expr)) return (Value){0};
    Evaluator evaluator = {.compilation = w->unit->compilation, .arena = w->arena, .is_quiet = true};
    return flat_evaluate(&evaluator, expr);
}

static Item write_builtin(Writer *w, const Expr *expr, const Item *hint) {
    ExprList arguments = expr->as.builtin.arguments;
    if (is_zeros(expr) && arguments.count > 0) return item_zeros_like(w, write_value(w, arguments.items[0], NULL));
    if (is_zeros(expr)) return item_new(w, expr->type, NULL, NULL, writer_temporary(w));
    switch (expr->as.builtin.which) {
    case BUILTIN_NO_EVENT:
    case BUILTIN_HOMOTOPY: return write_value(w, arguments.items[0], hint);
    case BUILTIN_SMOOTH: return write_value(w, arguments.items[1], hint);
    case BUILTIN_SUM:
    case BUILTIN_PRODUCT:
    case BUILTIN_SMALLEST:
    case BUILTIN_LARGEST: return write_reduction(w, expr);
    default: return write_array_builtin(w, expr, hint);
    }
}

static Item compute(Writer *w, const Expr *expr, const Item *hint) {
    Value constant = table_value(w, expr);
    if (constant.type) return item_literal(w, constant.type, constant.leaves);
    if (is_elementwise(expr))
        return expr->type->rank > 0 ? write_elementwise(w, expr, hint)
                                    : item_scalar(expr->type, write_operation(w, expr));
    switch (expr->kind) {
    case EXPR_LOCAL: {
        const Item *variable = map_get(&w->variables, expr->as.local);
        if (!variable) break;
        Item item = *variable;
        item.resizable = NULL;
        return item;
    }
    case EXPR_BINARY: return write_matrix_operation(w, expr, hint);
    case EXPR_IF: return write_array_choice(w, expr, hint);
    case EXPR_RANGE: return write_range(w, expr, hint);
    case EXPR_ARRAY: return write_array(w, expr, hint);
    case EXPR_RECORD: return write_record(w, expr, hint);
    case EXPR_FIELD:
    case EXPR_SUBSCRIPT: return write_selection(w, expr);
    case EXPR_COMPREHENSION: return write_comprehension(w, expr, hint);
    case EXPR_BUILTIN: return write_builtin(w, expr, hint);
    case EXPR_CALL:
        if (expr->type->kind == TYPE_TUPLE) return write_call(w, expr, NULL);
        return write_call(w, expr, hint).parts[0];
    case EXPR_LITERAL:
    case EXPR_SLOT:
    case EXPR_TIME:
    case EXPR_NEGATE:
    case EXPR_NOT:
    case EXPR_SUM:
    case EXPR_TUPLE:
    case EXPR_FUNCTION: break;
    }
    report_unsupported(w->unit->compilation, expr->span, "this expression in a function");
    return item_at(w, expr->type, "", NULL);
}

Item write_value(Writer *w, const Expr *expr, const Item *hint) {
    const Item *known = known_value(w, expr);
    if (known) return *known;
    Span outer = w->span;
    if (expr->span.end) w->span = expr->span;
    bool is_kept = is_shared(w, expr);
    Item item = compute(w, expr, is_kept || type_has_boxes(expr->type) ? NULL : hint);
    w->span = outer;
    return is_kept ? remember(w, expr, item) : item;
}
