/* The built-in functions of arrays and the products of matrices, MLS 10.3, 10.4 and 10.6. */
#include "compiler/routines/writer.h"

/* Leaves room for a dimension that a vector lacks, so that it can be read as a matrix. */
static Code *new_sizes(Writer *w, int32_t rank) {
    Code *sizes = NEW_ARRAY(w->arena, Code, rank + 2);
    FOR_EACH (i, rank + 2) sizes[i] = code_whole(w, 1);
    return sizes;
}

static Code write_whole(Writer *w, const Expr *expr) {
    return code_hoist(w, code_as_whole(w, write_scalar(w, expr)));
}

/* The operations below write all of `sizes`, whatever the type claims. */
static Item new_result(Writer *w, const Type *type, const Code *sizes, const Item *hint) {
    FOR_EACH (i, type->rank)
        if (type->dimensions[i].size != SIZE_UNKNOWN)
            item_check_size(w, sizes[i], code_whole(w, type->dimensions[i].size));
    return item_new(w, type, sizes, hint, NULL);
}

static Item write_product(Writer *w, const Type *type, Item left, Item right, const Item *hint) {
    Code one = code_whole(w, 1), inner = left.sizes[left.type->rank - 1];
    Code rows = left.type->rank == 2 ? left.sizes[0] : one, columns = right.type->rank == 2 ? right.sizes[1] : one;
    item_check_size(w, right.sizes[0], inner);
    Code sizes[] = {left.type->rank == 2 ? rows : columns, columns};
    Item result = new_result(w, type, sizes, hint);
    write_element_work(w, code_times(w, code_times(w, rows, inner), columns));
    write_line(w, "sim_multiply(%s%s, %s, %s, %s, %s, %s);", result.base ? "" : "&",
               result.base ? item_address(w, result) : result.code.text, item_address(w, left), item_address(w, right),
               rows.text, inner.text, columns.text);
    return result;
}

Item write_matrix_operation(Writer *w, const Expr *expr, const Item *hint) {
    Item left = write_value(w, expr->as.binary.left, NULL);
    if (expr->as.binary.op == BINARY_MATRIX_PRODUCT)
        return write_product(w, expr->type, left, write_value(w, expr->as.binary.right, NULL), hint);
    Code exponent = write_whole(w, expr->as.binary.right);
    item_check_size(w, left.sizes[1], left.sizes[0]);
    Item result = new_result(w, expr->type, left.sizes, hint);
    Code sizes[] = {left.sizes[0], left.sizes[0], left.sizes[0], exponent};
    write_element_work(w, code_product(w, sizes, COUNT_OF(sizes)));
    write_line(w, "sim_matrix_power(s, %d, %s, %s, %s, %s, %s);", writer_site(w, expr->span), w->top,
               item_address(w, result), item_address(w, left), left.sizes[0].text, exponent.text);
    return result;
}

static Item write_size(Writer *w, const Expr *expr) {
    ExprList arguments = expr->as.builtin.arguments;
    Item array = write_value(w, arguments.items[0], NULL);
    int32_t rank = array.type->rank;
    Code which = arguments.count > 1 ? write_whole(w, arguments.items[1]) : code_whole(w, 0);
    if (which.is_constant && which.number >= 1 && which.number <= rank)
        return item_scalar(expr->type, array.sizes[(int32_t)which.number - 1]);
    Item sizes = item_new(w, type_array_of(w->arena, type_scalar(TYPE_INTEGER), rank), NULL, NULL, NULL);
    FOR_EACH (i, rank) item_store(w, item_part(w, sizes, 1, code_whole(w, i)), item_scalar(NULL, array.sizes[i]));
    if (arguments.count == 1) return sizes;
    return item_part(w, sizes, 1,
                     code_format(w, C_CALL, true, "SIM_AT(%s, %d, %d)", which.text, rank, writer_site(w, expr->span)));
}

static Item write_fill(Writer *w, const Expr *expr, const Item *hint) {
    ExprList arguments = expr->as.builtin.arguments;
    Item item = item_convert(w, write_value(w, arguments.items[0], NULL), expr->type);
    int32_t added = arguments.count - 1;
    Code *sizes = new_sizes(w, expr->type->rank);
    FOR_EACH (i, added) sizes[i] = write_whole(w, arguments.items[i + 1]);
    FOR_EACH (i, item.type->rank) sizes[added + i] = item.sizes[i];
    Item result = new_result(w, expr->type, sizes, hint);
    write_line(w, "sim_fill(%s, %s, %s, %s);", item_address(w, result), code_product(w, sizes, added).text,
               item_address(w, item), item_extent(w, item, 0).text);
    return result;
}

static Item write_concatenation(Writer *w, const Expr *expr, const Item *hint) {
    ExprList arguments = expr->as.builtin.arguments;
    int32_t rank = expr->type->rank, count = arguments.count - 1;
    Code which = write_scalar(w, arguments.items[0]);
    if (!which.is_constant || which.number < 1 || which.number > rank) {
        report_unsupported(w->unit->compilation, expr->span, "cat along a dimension that is not a constant");
        return item_at(w, expr->type, "", NULL);
    }
    int32_t along = (int32_t)which.number - 1;
    Item *parts = NEW_ARRAY(w->arena, Item, count);
    Code *sizes = new_sizes(w, rank);
    FOR_EACH (i, count) {
        parts[i] = item_convert(w, write_value(w, arguments.items[i + 1], NULL), expr->type);
        FOR_EACH (d, rank) {
            if (i > 0 && d != along) item_check_size(w, parts[i].sizes[d], sizes[d]);
            if (i == 0 || d == along) sizes[d] = i == 0 ? parts[i].sizes[d] : code_plus(w, sizes[d], parts[i].sizes[d]);
        }
    }
    Item result = new_result(w, expr->type, sizes, hint), place = result;
    FOR_EACH (i, count) {
        Code length = item_extent(w, parts[i], along);
        write_line(w, "sim_interleave(%s, %s, %s, %s, %s);", item_address(w, place), item_extent(w, result, along).text,
                   item_address(w, parts[i]), code_product(w, sizes, along).text, length.text);
        place.code = code_plus(w, place.code, length);
    }
    return result;
}

/* promote, scalar, vector and matrix: the same leaves with other sizes. */
static Item reshaped(Writer *w, const Type *type, Item item, bool is_vector) {
    int32_t rank = item.type->rank;
    Code *sizes = new_sizes(w, type->rank);
    if (is_vector) sizes[0] = code_hoist(w, code_product(w, item.sizes, rank));
    FOR_EACH (i, is_vector ? 0 : rank) {
        if (i < type->rank)
            sizes[i] = item.sizes[i];
        else
            item_check_size(w, item.sizes[i], code_whole(w, 1));
    }
    if (type->rank == 0) return item_part(w, item, rank, code_whole(w, 0));
    FOR_EACH (i, type->rank)
        if (type->dimensions[i].size != SIZE_UNKNOWN)
            item_check_size(w, sizes[i], code_whole(w, type->dimensions[i].size));
    Item result = item_at(w, type_with_dimensions(w->arena, item.type, type->rank, type->dimensions), item.base, sizes);
    if (item.base) {
        result.code = item.code;
    } else {
        result.base = writer_temporary(w);
        write_line(w, "double %s[] = {%s};", result.base, item.code.text);
    }
    return result;
}

static Item write_transpose(Writer *w, const Type *type, Item item, const Item *hint) {
    item = item_convert(w, item, type);
    Code *sizes = new_sizes(w, type->rank);
    FOR_EACH (i, type->rank) sizes[i] = item.sizes[i < 2 ? 1 - i : i];
    Item result = new_result(w, type, sizes, hint);
    write_line(w, "sim_transpose(%s, %s, %s, %s, %s);", item_address(w, result), item_address(w, item),
               item.sizes[0].text, item.sizes[1].text, item_extent(w, item, 2).text);
    return result;
}

static Item write_square(Writer *w, const Type *type, const char *function, const char *from, Code size,
                         const Item *hint) {
    Item result = new_result(w, type, (Code[]){size, size}, hint);
    write_line(w, "%s(%s, %s, %s);", function, item_address(w, result), from, size.text);
    return result;
}

static Item write_linspace(Writer *w, const Expr *expr, const Item *hint) {
    const Expr *const *arguments = expr->as.builtin.arguments.items;
    Code first = write_scalar(w, arguments[0]), last = write_scalar(w, arguments[1]);
    Code count = write_whole(w, arguments[2]);
    Item result = new_result(w, expr->type, &count, hint);
    write_line(w, "sim_linspace(s, %d, %s, %s, %s, %s);", writer_site(w, expr->span), item_address(w, result),
               first.text, last.text, count.text);
    return result;
}

static Item write_vector_product(Writer *w, const Expr *expr, const Item *hint) {
    ExprList arguments = expr->as.builtin.arguments;
    Item left = write_value(w, arguments.items[0], NULL);
    Item right = arguments.count > 1 ? write_value(w, arguments.items[1], NULL) : left;
    Item result = new_result(w, expr->type, (Code[]){left.sizes[0], right.sizes[0]}, hint);
    const char *to = item_address(w, result), *a = item_address(w, left), *b = item_address(w, right);
    if (expr->as.builtin.which == BUILTIN_OUTER_PRODUCT) {
        write_line(w, "sim_multiply(%s, %s, %s, %s, 1, %s);", to, a, b, left.sizes[0].text, right.sizes[0].text);
        return result;
    }
    item_check_size(w, left.sizes[0], code_whole(w, 3));
    item_check_size(w, right.sizes[0], left.sizes[0]);
    if (expr->as.builtin.which == BUILTIN_CROSS)
        write_line(w, "sim_cross(%s, %s, %s);", to, a, b);
    else
        write_line(w, "sim_skew(%s, %s);", to, a);
    return result;
}

Item write_array_builtin(Writer *w, const Expr *expr, const Item *hint) {
    const Expr *const *arguments = expr->as.builtin.arguments.items;
    Builtin which = expr->as.builtin.which;
    switch (which) {
    case BUILTIN_SIZE: return write_size(w, expr);
    case BUILTIN_FILL: return write_fill(w, expr, hint);
    case BUILTIN_LINSPACE: return write_linspace(w, expr, hint);
    case BUILTIN_CAT: return write_concatenation(w, expr, hint);
    case BUILTIN_PROMOTE:
    case BUILTIN_SCALAR:
    case BUILTIN_VECTOR:
    case BUILTIN_MATRIX: return reshaped(w, expr->type, write_value(w, arguments[0], NULL), which == BUILTIN_VECTOR);
    case BUILTIN_TRANSPOSE: return write_transpose(w, expr->type, write_value(w, arguments[0], NULL), hint);
    case BUILTIN_IDENTITY: return write_square(w, expr->type, "sim_diagonal", "0", write_whole(w, arguments[0]), hint);
    case BUILTIN_DIAGONAL:
    case BUILTIN_SYMMETRIC: {
        Item item = write_value(w, arguments[0], NULL);
        item_check_size(w, item.sizes[item.type->rank - 1], item.sizes[0]);
        return write_square(w, expr->type, which == BUILTIN_DIAGONAL ? "sim_diagonal" : "sim_symmetric",
                            item_address(w, item), item.sizes[0], hint);
    }
    case BUILTIN_OUTER_PRODUCT:
    case BUILTIN_CROSS:
    case BUILTIN_SKEW: return write_vector_product(w, expr, hint);
    default:
        report_unsupported(w->unit->compilation, expr->span, "%s in a function", builtin_name(which));
        return item_at(w, expr->type, "", NULL);
    }
}
