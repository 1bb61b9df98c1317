/* Iteration: ranges, for-loops, comprehensions and reductions. */
#include "compiler/routines/writer.h"

#include <float.h>

/* What an iterator runs through: a range that is never stored, or an array. */
typedef struct {
    Code count, start, step;
    Item array;
} Sequence;

static Code write_bound(Writer *w, const Expr *range, const Expr *bound) {
    Code code = bound ? write_scalar(w, bound) : code_whole(w, 1);
    code = range->type->kind == TYPE_REAL ? code_as_double(w, code) : code_as_whole(w, code);
    if (code.is_constant) return code;
    code.precedence = C_CHOICE; /* a copy even of a variable, which the loop might change */
    return code_hoist(w, code);
}

static Sequence write_sequence(Writer *w, const Expr *range) {
    if (range->kind != EXPR_RANGE) {
        Item array = item_copy(w, write_value(w, range, NULL));
        return (Sequence){.count = array.sizes[0], .array = array};
    }
    Code start = write_bound(w, range, range->as.range.start), step = write_bound(w, range, range->as.range.step);
    Code count = code_whole(w, range->type->dimensions[0].size);
    if (!type_is_fixed(range->type))
        count = code_hoist(w, code_format(w, C_CALL, true, "sim_range_count(s, %d, %s, %s, %s)",
                                          writer_site(w, range->span), start.text, step.text,
                                          write_scalar(w, range->as.range.stop).text));
    return (Sequence){.count = count, .start = start, .step = step};
}

static Item sequence_item(Writer *w, Sequence sequence, const Type *type, Code position) {
    if (sequence.array.type) return item_part(w, sequence.array, 1, position);
    if (sequence.start.is_whole)
        return item_scalar(type, code_plus(w, sequence.start, code_times(w, position, sequence.step)));
    return item_scalar(type, code_arithmetic(w, sequence.start, '+', code_arithmetic(w, position, '*', sequence.step)));
}

static void bind(Writer *w, const Local *iterator, Item item) {
    map_put(w->arena, &w->variables, iterator, arena_copy(w->arena, &item, sizeof item));
    write_work(w, w->span);
}

static Code open_sequence(Writer *w, const Local *iterator, Sequence sequence, Block *loop) {
    Code position = write_counted_loop(w, sequence.count, loop);
    Item item = sequence_item(w, sequence, iterator->type, position);
    if (!item.base) {
        const char *name = writer_name(w, iterator->name);
        write_line(w, "%s %s = %s;", item.code.is_whole ? "long" : "double", name, item.code.text);
        item.code = code_format(w, C_ATOM, item.code.is_whole, "%s", name);
    }
    bind(w, iterator, item);
    return position;
}

Block write_iteration(Writer *w, const Local *iterator, const Expr *range) {
    Block loop;
    if (range->kind != EXPR_RANGE || range->type->kind == TYPE_REAL || range->as.range.step) {
        open_sequence(w, iterator, write_sequence(w, range), &loop);
        return loop;
    }
    Code start = code_as_whole(w, write_scalar(w, range->as.range.start));
    Code stop = write_bound(w, range, range->as.range.stop);
    const char *name = writer_name(w, iterator->name);
    loop = write_open(w, "for (long %s = %s; %s <= %s; %s++)", name, start.text, name, stop.text, name);
    bind(w, iterator, item_scalar(iterator->type, code_format(w, C_ATOM, true, "%s", name)));
    return loop;
}

Item write_range(Writer *w, const Expr *expr, const Item *hint) {
    Sequence sequence = write_sequence(w, expr);
    Item result = item_new(w, expr->type, &sequence.count, hint, NULL);
    Block loop;
    Code position = write_counted_loop(w, sequence.count, &loop);
    item_store(w, item_part(w, result, 1, position), sequence_item(w, sequence, NULL, position));
    write_close(w, loop);
    return result;
}

Item write_comprehension(Writer *w, const Expr *expr, const Item *hint) {
    const Type *type = expr->type;
    Sequence sequence = write_sequence(w, expr->as.comprehension.range);
    Code *sizes = NEW_ARRAY(w->arena, Code, type->rank);
    bool is_sized_by_body = false;
    FOR_EACH (d, type->rank) {
        sizes[d] = d == 0 ? sequence.count : code_whole(w, 0);
        is_sized_by_body |= d > 0 && type->dimensions[d].size == SIZE_UNKNOWN;
    }
    Item result = is_sized_by_body ? item_new_resizable(w, type) : item_new(w, type, sizes, hint, NULL);
    if (is_sized_by_body) item_resize(w, result, sizes);
    if (type->dimensions[0].size != SIZE_UNKNOWN) item_check_size(w, sequence.count, result.sizes[0]);
    Block loop;
    Code position = open_sequence(w, expr->as.comprehension.iterator, sequence, &loop);
    Item part = item_part(w, result, 1, position);
    Item body = write_value(w, expr->as.comprehension.body, is_sized_by_body ? NULL : &part);
    if (is_sized_by_body) {
        for (int32_t d = 1; d < type->rank; d++) sizes[d] = body.sizes[d - 1];
        Block first = write_open(w, "if (%s == 0)", position.text);
        item_resize(w, result, sizes);
        write_close(w, first);
    }
    item_store(w, part, body);
    write_close(w, loop);
    result.resizable = NULL;
    return result;
}

static void accumulate(Writer *w, Builtin which, const char *total, Code term) {
    if (which == BUILTIN_SUM || which == BUILTIN_PRODUCT) {
        write_line(w, "%s %c= %s;", total, which == BUILTIN_SUM ? '+' : '*', term.text);
        return;
    }
    term = code_hoist(w, term);
    write_line(w, "if (%s %c %s) %s = %s;", term.text, which == BUILTIN_SMALLEST ? '<' : '>', total, total, term.text);
}

static void reduce(Writer *w, Builtin which, const char *total, const Expr *terms) {
    Block loop;
    if (terms->type->rank == 0) {
        accumulate(w, which, total, write_scalar(w, terms));
        return;
    }
    if (terms->kind == EXPR_COMPREHENSION) {
        loop = write_iteration(w, terms->as.comprehension.iterator, terms->as.comprehension.range);
        reduce(w, which, total, terms->as.comprehension.body);
    } else {
        w->element = write_counted_loop(w, code_product(w, write_operands(w, terms), terms->type->rank), &loop);
        accumulate(w, which, total, write_scalar(w, terms));
    }
    write_close(w, loop);
}

/* The result for no elements, MLS 10.3.4.1. */
static double neutral_element(Builtin which, const Type *type) {
    if (which == BUILTIN_SUM || which == BUILTIN_PRODUCT) return which == BUILTIN_PRODUCT;
    bool is_greatest = which == BUILTIN_SMALLEST;
    if (type->kind == TYPE_BOOLEAN) return is_greatest;
    if (type->kind == TYPE_ENUMERATION) return is_greatest ? type->as.enumeration->count : 1;
    return is_greatest ? DBL_MAX : -DBL_MAX;
}

/* sum(A[i, :] for i in ...) adds whole arrays. */
static Item write_sum_of_parts(Writer *w, const Expr *expr) {
    Item parts = item_convert(w, write_value(w, expr->as.builtin.arguments.items[0], NULL), expr->type);
    int32_t reduced = parts.type->rank - expr->type->rank;
    Item result = item_new(w, expr->type, parts.sizes + reduced, NULL, writer_temporary(w));
    Block outer, inner;
    FOR_EACH (d, expr->type->rank) item_check_size(w, parts.sizes[reduced + d], result.sizes[d]);
    Item part = item_part(w, parts, reduced, write_counted_loop(w, code_product(w, parts.sizes, reduced), &outer));
    Code position = write_counted_loop(w, item_extent(w, result, 0), &inner);
    accumulate(w, BUILTIN_SUM, item_leaf(w, result, position).text, item_leaf(w, part, position));
    write_close(w, inner);
    write_close(w, outer);
    return result;
}

Item write_reduction(Writer *w, const Expr *expr) {
    if (!type_is_single(expr->type)) return write_sum_of_parts(w, expr);
    const char *total = writer_temporary(w);
    write_line(w, "double %s = %s;", total,
               code_number(w, neutral_element(expr->as.builtin.which, expr->type), false).text);
    reduce(w, expr->as.builtin.which, total, expr->as.builtin.arguments.items[0]);
    return item_scalar(expr->type, code_format(w, C_ATOM, false, "%s", total));
}
