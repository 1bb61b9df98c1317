/* The terms of array and record operations, element by element. */
#include "compiler/flat/evaluate.h"
#include "compiler/units/walk.h"

/* Multiplications in one product of matrices whose elements differ in unit. A larger one is left unchecked. */
static const double MAX_MIXED_PRODUCTS = 1e6;

static Terms unchecked(const Expr *expr) {
    return terms_uniform(expr->type, &FREE_TERM);
}

const Term *walk_any_element(Terms array) {
    const Term *first = terms_at(array, 0);
    FOR_EACH (i, array.items ? type_leaf_count(array.type) : 0) {
        const Term *term = array.items[i];
        if (term == first) continue;
        if (term->kind != TERM_QUANTITY || first->kind != TERM_QUANTITY || term->unit != first->unit ||
            term->unknown_count + first->unknown_count > 0 || term_is_soft(term))
            return &FREE_TERM;
    }
    return first;
}

/* NULL if the number of leaves of some part is not known. */
static const Term **leaves_of(Walk *walk, const Terms *parts, int32_t count, int64_t *total) {
    *total = 0;
    FOR_EACH (i, count) {
        if (type_leaf_count(parts[i].type) == SIZE_UNKNOWN) return NULL;
        *total += type_leaf_count(parts[i].type);
    }
    if (*total > MAX_LEAF_COUNT) return NULL;
    const Term **items = NEW_ARRAY(walk->arena, const Term *, *total), **next = items;
    FOR_EACH (i, count) {
        int32_t size = type_leaf_count(parts[i].type);
        FOR_EACH (leaf, size) *next++ = terms_at(parts[i], leaf);
    }
    return items;
}

static const Term *shared_by(const Terms *parts, int32_t count) {
    FOR_EACH (i, count)
        if (parts[i].items || parts[i].each != parts[0].each) return NULL;
    return count > 0 ? parts[0].each : NULL;
}

Terms walk_concatenate(Walk *walk, const Type *type, const Terms *parts, int32_t count) {
    const Term *shared = shared_by(parts, count);
    if (shared) return terms_uniform(type, shared);
    int64_t total;
    const Term **items = leaves_of(walk, parts, count, &total);
    return items && total == type_leaf_count(type) ? terms_of(type, items) : terms_uniform(type, &FREE_TERM);
}

static Terms gathered(Walk *walk, const Expr *expr, Gather gather, const Term *const *leaves) {
    if (!gather.type || !leaves) return unchecked(expr);
    int32_t count = type_leaf_count(gather.type);
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count), *zero = term_literal(walk->arena, 0);
    FOR_EACH (i, count) {
        int32_t source = gather.sources[i];
        items[i] = source >= 0 ? leaves[source] : source == GATHER_ZERO ? zero : &PLAIN_TERM;
    }
    return terms_of(gather.type, items);
}

Terms walk_field(Walk *walk, const Expr *expr) {
    const Expr *record = expr->as.field.record;
    int32_t index = expr->as.field.index;
    if (record->kind == EXPR_CALL && record->type->kind == TYPE_TUPLE) return walk_call(walk, record)[index];
    Terms whole = walk_expr(walk, record);
    if (whole.items) return gathered(walk, expr, flat_gather_field(walk->arena, whole.type, index), whole.items);
    if (whole.each != &FREE_TERM) return terms_uniform(expr->type, whole.each);
    const UnitAttributes *units = record->type->as.record->fields[index].units;
    return walk_declared(walk, expr->type, units && units->element_units && record->type->rank > 0 ? NULL : units);
}

Terms walk_subscript(Walk *walk, const Expr *expr) {
    Terms array = walk_expr(walk, expr->as.subscript.array);
    if (!array.items) return terms_uniform(expr->type, array.each);
    ExprList list = expr->as.subscript.subscripts;
    Value *subscripts = NEW_ARRAY(walk->arena, Value, list.count);
    bool is_fixed = array.type->rank == list.count;
    FOR_EACH (i, list.count) {
        if (list.items[i]) subscripts[i] = walk_evaluate(walk, list.items[i]);
        is_fixed &= !list.items[i] || subscripts[i].type;
    }
    if (is_fixed)
        return gathered(walk, expr, flat_gather_subscripts(NULL, walk->arena, expr->span, array.type, subscripts),
                        array.items);
    if (type_has_fields(expr->type)) return walk_declared(walk, expr->type, NULL);
    return terms_uniform(expr->type, walk_any_element(array));
}

static Terms repeated(Walk *walk, const Type *type, Terms item) {
    int32_t count = type_leaf_count(type), period = type_leaf_count(item.type);
    if (!item.items || count <= 0) return terms_uniform(type, walk_any_element(item));
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
    FOR_EACH (i, count) items[i] = item.items[i % period];
    return terms_of(type, items);
}

Terms walk_comprehension(Walk *walk, const Expr *expr) {
    const Local *iterator = expr->as.comprehension.iterator;
    Terms range = walk_expr(walk, expr->as.comprehension.range);
    walk_bind(walk, iterator, terms_uniform(iterator->type, walk_any_element(range)));
    return repeated(walk, expr->type, walk_expr(walk, expr->as.comprehension.body));
}

static const Term *sum_inside(Walk *walk, const Expr *expr, const Term *const *terms, int32_t count) {
    Meeting meeting = {.demand = DEMAND_SUM, .span = expr->span, .left = expr};
    return term_derived(walk->arena, walk_join(walk, meeting, terms, NULL, count));
}

/* `a*a` for a vector without a unit gives a size to compare with, also if `a` holds the coefficients of a polynomial.
 */
static bool is_norm_of_unknowns(const Walk *walk, const Expr *expr, Terms left) {
    const Expr *first = expr->as.binary.left, *second = expr->as.binary.right;
    return expr->type->rank == 0 && first->kind == EXPR_SLOT && second->kind == EXPR_SLOT &&
           terms_at(left, 0)->unknown_count > 0 && walk->row[first->as.slot] == walk->row[second->as.slot];
}

Terms walk_matrix_product(Walk *walk, const Expr *expr, Terms left, Terms right) {
    if (is_norm_of_unknowns(walk, expr, left)) return unchecked(expr);
    if (!left.items && !right.items) return terms_uniform(expr->type, walk_multiply(walk, expr, left.each, right.each));
    int32_t left_count = type_leaf_count(left.type), right_count = type_leaf_count(right.type);
    if (left_count <= 0 || right_count <= 0 || left.type->rank == 0 || right.type->rank == 0) return unchecked(expr);
    int32_t inner = right.type->dimensions[0].size, rows = left_count / inner, columns = right_count / inner;
    if (inner != left.type->dimensions[left.type->rank - 1].size || (double)left_count * columns > MAX_MIXED_PRODUCTS)
        return unchecked(expr);
    const Term **items = NEW_ARRAY(walk->arena, const Term *, rows *columns);
    const Term **products = NEW_ARRAY(walk->arena, const Term *, inner);
    FOR_EACH (i, rows * columns) {
        FOR_EACH (k, inner)
            products[k] = walk_multiply(walk, expr, terms_at(left, i / columns * inner + k),
                                        terms_at(right, k * columns + i % columns));
        items[i] = sum_inside(walk, expr, products, inner);
    }
    Dimension dimensions[] = {{.size = left.type->rank == 2 ? rows : columns}, {.size = columns}};
    return terms_of(type_with_dimensions(walk->arena, expr->type, expr->type->rank, dimensions), items);
}

static Terms walk_reduction(Walk *walk, const Expr *expr, Terms array) {
    Builtin which = expr->as.builtin.which;
    if (which == BUILTIN_PRODUCT) {
        const Term *each = walk_any_element(array);
        int32_t count = type_leaf_count(array.type);
        if (each->kind == TERM_NUMBER || count == 0) return terms_uniform(expr->type, &PLAIN_TERM);
        if (count == SIZE_UNKNOWN) return unchecked(expr);
        const Term *product =
            term_product(walk->arena, walk->units, &PLAIN_TERM, terms_at(array, 0), array.items ? 1 : count);
        for (int32_t i = 1; array.items && i < count; i++)
            product = term_product(walk->arena, walk->units, product, array.items[i], 1);
        return terms_uniform(expr->type, product);
    }
    if (!array.items)
        return terms_uniform(expr->type, which == BUILTIN_SUM ? term_derived(walk->arena, array.each) : array.each);
    int32_t count = type_leaf_count(array.type), width = type_leaf_count(expr->type);
    /* The body of a sum with iterators is read once, so its rows are alike. */
    if (expr->type->rank > 0) return width > 0 && width <= count ? terms_of(expr->type, array.items) : unchecked(expr);
    if (which == BUILTIN_SUM) return terms_uniform(expr->type, sum_inside(walk, expr, array.items, count));
    Meeting meeting = {.demand = DEMAND_OPERANDS, expr->span, expr, NULL, builtin_name(which)};
    return terms_uniform(expr->type, walk_join(walk, meeting, array.items, NULL, count));
}

static Terms walk_vector_product(Walk *walk, const Expr *expr, Terms left, Terms right) {
    Builtin which = expr->as.builtin.which;
    if (!left.items && !right.items)
        return terms_uniform(expr->type,
                             which == BUILTIN_SKEW ? left.each : walk_multiply(walk, expr, left.each, right.each));
    int32_t count = type_leaf_count(expr->type), rows = type_leaf_count(left.type),
            columns = type_leaf_count(right.type);
    if (count <= 0 || (which == BUILTIN_OUTER_PRODUCT ? (int64_t)rows * columns != count : rows != 3 || columns != 3))
        return unchecked(expr);
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
    FOR_EACH (i, count) {
        int32_t row = i / columns, column = i % columns, next = (i + 1) % 3, last = (i + 2) % 3;
        if (which == BUILTIN_OUTER_PRODUCT) {
            items[i] = walk_multiply(walk, expr, terms_at(left, row), terms_at(right, column));
        } else if (which == BUILTIN_SKEW) {
            items[i] = row == column ? term_literal(walk->arena, 0) : terms_at(left, 3 - row - column);
        } else {
            const Term *products[] = {walk_multiply(walk, expr, terms_at(left, next), terms_at(right, last)),
                                      walk_multiply(walk, expr, terms_at(left, last), terms_at(right, next))};
            items[i] = sum_inside(walk, expr, products, 2);
        }
    }
    return terms_of(expr->type, items);
}

static Terms walk_rearrangement(Walk *walk, const Expr *expr, const Terms *arguments) {
    ExprList list = expr->as.builtin.arguments;
    Builtin which = expr->as.builtin.which;
    int32_t first = which == BUILTIN_CAT, count = which == BUILTIN_CAT ? list.count - 1 : 1;
    const Term *shared = shared_by(arguments + first, count);
    bool has_zeros = which == BUILTIN_IDENTITY || which == BUILTIN_DIAGONAL;
    if (shared && !has_zeros) return terms_uniform(expr->type, shared);
    if (has_zeros && !(type_leaf_count(expr->type) >= 0 && type_leaf_count(expr->type) <= MAX_MIXED_PRODUCTS))
        return unchecked(expr);
    Value *values = NEW_ARRAY(walk->arena, Value, list.count);
    FOR_EACH (i, list.count) {
        bool is_array = i >= first && i < first + count && which != BUILTIN_IDENTITY;
        values[i] = is_array ? (Value){.type = arguments[i].type} : walk_evaluate(walk, list.items[i]);
        if (!values[i].type || type_leaf_count(values[i].type) == SIZE_UNKNOWN ||
            values[i].type->rank != list.items[i]->type->rank)
            return unchecked(expr);
    }
    int64_t total;
    return gathered(walk, expr, flat_gather_builtin(NULL, walk->arena, expr, values),
                    leaves_of(walk, arguments + first, count, &total));
}

Terms walk_array_builtin(Walk *walk, const Expr *expr, const Terms *arguments) {
    ExprList list = expr->as.builtin.arguments;
    switch (expr->as.builtin.which) {
    case BUILTIN_SUM:
    case BUILTIN_PRODUCT:
    case BUILTIN_SMALLEST:
    case BUILTIN_LARGEST: return walk_reduction(walk, expr, arguments[0]);
    case BUILTIN_SIZE: return terms_uniform(expr->type, &PLAIN_TERM);
    case BUILTIN_FILL: return repeated(walk, expr->type, arguments[0]);
    case BUILTIN_LINSPACE: {
        Meeting meeting = {.demand = DEMAND_OPERANDS, .span = expr->span, .subject = "linspace"};
        return terms_uniform(expr->type, walk_join_all(walk, meeting, arguments, list.items, 2).each);
    }
    case BUILTIN_OUTER_PRODUCT:
    case BUILTIN_CROSS:
    case BUILTIN_SKEW: return walk_vector_product(walk, expr, arguments[0], arguments[list.count - 1]);
    default: return walk_rearrangement(walk, expr, arguments);
    }
}
