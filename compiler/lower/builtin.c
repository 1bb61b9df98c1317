/* The built-in functions of numbers, strings and arrays (MLS 3.7 and 10.3). */
#include "compiler/lower/lowering.h"

#include <float.h>

static const Term *quotient(Lowering *lowering, const Expr *expr, Elementary rounding, const Term *const *arguments) {
    return lower_rounding(lowering, rounding, term_make(lowering->symbolic, OP_DIVIDE, 0, 2, arguments), expr->span);
}

static const Term *remainder_of(Lowering *lowering, const Expr *expr, Elementary rounding,
                                const Term *const *arguments) {
    const Term *whole = quotient(lowering, expr, rounding, arguments);
    return term_subtract(lowering->symbolic, arguments[0],
                         term_binary(lowering->symbolic, OP_MULTIPLY, whole, arguments[1]));
}

static const Term *semi_linear(Lowering *lowering, const Term *const *arguments) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *x = arguments[0];
    return term_if(symbolic, term_binary(symbolic, OP_LESS_EQUAL, number_term(lowering, 0), x),
                   term_binary(symbolic, OP_MULTIPLY, arguments[1], x),
                   term_binary(symbolic, OP_MULTIPLY, arguments[2], x));
}

/* Chooses among all ordinals, so that one out of range is an error. */
static const Term *checked_ordinal(Lowering *lowering, const Enumeration *enumeration, const Term *ordinal) {
    const Term **arguments = new_leaves(lowering, enumeration->count + 1);
    arguments[0] = ordinal;
    FOR_EACH (i, enumeration->count) arguments[i + 1] = number_term(lowering, i + 1);
    return term_make(lowering->symbolic, OP_SELECT, 0, enumeration->count + 1, arguments);
}

static const Term *function_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    static const Elementary elementaries[] = {
        [BUILTIN_ABS] = ELEMENTARY_ABS,     [BUILTIN_SIGN] = ELEMENTARY_SIGN, [BUILTIN_SQRT] = ELEMENTARY_SQRT,
        [BUILTIN_SIN] = ELEMENTARY_SIN,     [BUILTIN_COS] = ELEMENTARY_COS,   [BUILTIN_TAN] = ELEMENTARY_TAN,
        [BUILTIN_ASIN] = ELEMENTARY_ASIN,   [BUILTIN_ACOS] = ELEMENTARY_ACOS, [BUILTIN_ATAN] = ELEMENTARY_ATAN,
        [BUILTIN_ATAN2] = ELEMENTARY_ATAN2, [BUILTIN_SINH] = ELEMENTARY_SINH, [BUILTIN_COSH] = ELEMENTARY_COSH,
        [BUILTIN_TANH] = ELEMENTARY_TANH,   [BUILTIN_EXP] = ELEMENTARY_EXP,   [BUILTIN_LOG] = ELEMENTARY_LOG,
        [BUILTIN_LOG10] = ELEMENTARY_LOG10, [BUILTIN_MIN] = ELEMENTARY_MIN,   [BUILTIN_MAX] = ELEMENTARY_MAX};
    Symbolic *symbolic = lowering->symbolic;
    Builtin which = expr->as.builtin.which;
    const Term *x = arguments[0];
    switch (which) {
    case BUILTIN_DIV: return quotient(lowering, expr, ELEMENTARY_TRUNCATE, arguments);
    case BUILTIN_MOD: return remainder_of(lowering, expr, ELEMENTARY_FLOOR, arguments);
    case BUILTIN_REM: return remainder_of(lowering, expr, ELEMENTARY_TRUNCATE, arguments);
    case BUILTIN_CEIL:
        return term_unary(symbolic, OP_NEGATE,
                          lower_rounding(lowering, ELEMENTARY_FLOOR, term_unary(symbolic, OP_NEGATE, x), expr->span));
    case BUILTIN_FLOOR:
    case BUILTIN_INTEGER: return lower_rounding(lowering, ELEMENTARY_FLOOR, x, expr->span);
    case BUILTIN_SEMI_LINEAR: return semi_linear(lowering, arguments);
    case BUILTIN_HOMOTOPY: return term_make(symbolic, OP_HOMOTOPY, 0, 2, arguments);
    case BUILTIN_ORDINAL: return x;
    case BUILTIN_TO_ENUMERATION: return checked_ordinal(lowering, expr->type->as.enumeration, x);
    default:
        return term_make(symbolic, OP_ELEMENTARY, (int32_t)elementaries[which], expr->as.builtin.arguments.count,
                         arguments);
    }
}

static const Term *unpadded_string(Lowering *lowering, const Type *type, const Term *value, const Term *digits) {
    enum { ALL_DIGITS = 17 };
    Symbolic *symbolic = lowering->symbolic;
    if (type->kind == TYPE_BOOLEAN)
        return term_if(symbolic, value, term_string(symbolic, "true"), term_string(symbolic, "false"));
    if (type->kind == TYPE_STRING) return value;
    if (type->kind != TYPE_ENUMERATION) {
        if (type->kind == TYPE_INTEGER) digits = number_term(lowering, ALL_DIGITS);
        return term_make(symbolic, OP_STRING, STRING_OF_NUMBER, 2, (const Term *[]){value, digits});
    }
    const Enumeration *enumeration = type->as.enumeration;
    const Term **arguments = new_leaves(lowering, enumeration->count + 1);
    arguments[0] = value;
    FOR_EACH (i, enumeration->count) arguments[i + 1] = term_string(symbolic, enumeration->literals[i]);
    return term_make(symbolic, OP_SELECT, 0, enumeration->count + 1, arguments);
}

static const Term *string_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    if (expr->as.builtin.which == BUILTIN_STRING_FORMAT)
        return term_make(lowering->symbolic, OP_STRING, STRING_FORMAT, 2, arguments);
    const Term *text = unpadded_string(lowering, expr->as.builtin.arguments.items[0]->type, arguments[0], arguments[3]);
    return term_make(lowering->symbolic, OP_STRING, STRING_PAD, 3, (const Term *[]){text, arguments[1], arguments[2]});
}

/* MLS 10.3.4: the least or the greatest value of the type. */
static double empty_extreme(const Type *type, bool is_greatest) {
    switch (type->kind) {
    case TYPE_BOOLEAN: return is_greatest;
    case TYPE_ENUMERATION: return is_greatest ? type->as.enumeration->count : 1;
    case TYPE_INTEGER: return is_greatest ? INT32_MAX : -INT32_MAX;
    default: return is_greatest ? DBL_MAX : -DBL_MAX;
    }
}

/* In halves, so that a long array gives a shallow term. */
static const Term *reduce(Lowering *lowering, const Expr *expr, const Term *const *items, int32_t count) {
    enum { LONGEST_WHOLE = 32 };
    Builtin which = expr->as.builtin.which;
    if (which == BUILTIN_SUM) return term_make(lowering->symbolic, OP_SUM, 0, count, items);
    if (count == 0)
        return number_term(lowering,
                           which == BUILTIN_PRODUCT ? 1 : empty_extreme(expr->type, which == BUILTIN_SMALLEST));
    if (count == 1) return items[0];
    int32_t half = (count + 1) / 2;
    const Term *halves[2];
    halves[0] = reduce(lowering, expr, items, half);
    halves[1] = reduce(lowering, expr, items + half, count - half);
    /* Otherwise the derivative by each item would repeat all the others. */
    FOR_EACH (i, count > LONGEST_WHOLE && expr->type->kind == TYPE_REAL ? 2 : 0)
        halves[i] = as_variable(lowering, halves[i], expr->span);
    if (which == BUILTIN_PRODUCT) return term_make(lowering->symbolic, OP_MULTIPLY, 0, 2, halves);
    return term_make(lowering->symbolic, OP_ELEMENTARY, which == BUILTIN_SMALLEST ? ELEMENTARY_MIN : ELEMENTARY_MAX, 2,
                     halves);
}

/* The result keeps the last dimensions, which are those of a comprehension's body. */
static Terms lower_reduction(Lowering *lowering, const Expr *expr, Terms array) {
    int32_t rank = expr->type->rank;
    const Type *type =
        type_with_dimensions(lowering->arena, expr->type, rank, array.type->dimensions + array.type->rank - rank);
    int32_t width = type_leaf_count(type);
    if (width == SIZE_UNKNOWN) return get_stuck(lowering, expr->span, "an empty sum of arrays of unknown size");
    int32_t count = width ? type_leaf_count(array.type) / width : 0;
    const Term **leaves = new_leaves(lowering, width), **items = new_leaves(lowering, count);
    FOR_EACH (leaf, width) {
        FOR_EACH (i, count) items[i] = array.leaves[i * width + leaf];
        leaves[leaf] = reduce(lowering, expr, items, count);
    }
    return (Terms){type, leaves};
}

static Terms lower_size(Lowering *lowering, const Expr *expr) {
    ExprList arguments = expr->as.builtin.arguments;
    const Type *type = variable_type(lowering, arguments.items[0]);
    if (!type) type = lower_expr(lowering, arguments.items[0]).type;
    if (!type) return NO_TERMS;
    const Term **sizes = new_leaves(lowering, type->rank + 1);
    FOR_EACH (i, type->rank) sizes[i + 1] = number_term(lowering, type->dimensions[i].size);
    if (arguments.count == 1)
        return (Terms){type_array_of(lowering->arena, type_scalar(TYPE_INTEGER), type->rank), sizes + 1};
    sizes[0] = lower_scalar(lowering, arguments.items[1]);
    if (!sizes[0]) return NO_TERMS;
    sizes[0] = settle(lowering, sizes[0]);
    return scalar_terms(lowering, expr->type, term_make(lowering->symbolic, OP_SELECT, 0, type->rank + 1, sizes));
}

static bool is_size_argument(Builtin which, int32_t position) {
    if (which == BUILTIN_FILL || which == BUILTIN_PROMOTE) return position > 0;
    return (which == BUILTIN_IDENTITY || which == BUILTIN_CAT) && position == 0;
}

static Terms lower_gather(Lowering *lowering, const Expr *expr, Terms *arguments) {
    int32_t count = expr->as.builtin.arguments.count, leaf_count;
    Value *values = NEW_ARRAY(lowering->arena, Value, count);
    Leaf *sizes = NEW_ARRAY(lowering->arena, Leaf, count);
    FOR_EACH (i, count) {
        values[i] = (Value){arguments[i].type, &sizes[i]};
        if (!is_size_argument(expr->as.builtin.which, i)) continue;
        const Term *size = settle(lowering, arguments[i].leaves[0]);
        if (size->op != OP_NUMBER)
            return get_stuck(lowering, expr->span, "a size that is decided during the run, in this place,");
        sizes[i].number = size->number;
        arguments[i].type = NULL;
    }
    Gather gather = flat_gather_builtin(NULL, lowering->arena, expr, values);
    if (!gather.type) return get_stuck(lowering, expr->span, "an array function whose sizes do not fit");
    if (expr->as.builtin.which == BUILTIN_FILL && arguments[0].type && arguments[0].type->rank == 0 &&
        !type_has_fields(gather.type))
        arguments[0] =
            scalar_terms(lowering, arguments[0].type,
                         repeated(lowering, arguments[0].leaves[0], type_leaf_count(gather.type), expr->span));
    gather.type = sized_type(lowering, expr->type, gather.type);
    return gather_terms(lowering, gather, join_leaves(lowering, arguments, count, &leaf_count));
}

static Terms lower_linspace(Lowering *lowering, const Expr *expr, const Terms *arguments) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *size = settle(lowering, arguments[2].leaves[0]), *first = arguments[0].leaves[0];
    if (size->op != OP_NUMBER || !(size->number >= 2 && size->number <= MAX_LEAF_COUNT))
        return get_stuck(lowering, expr->span, "linspace with a size that is not known to be at least 2");
    int32_t count = (int32_t)size->number;
    const Term **leaves = new_leaves(lowering, count), *width = term_subtract(symbolic, arguments[1].leaves[0], first);
    FOR_EACH (i, count) {
        const Term *stretched = term_binary(symbolic, OP_MULTIPLY, width, number_term(lowering, i));
        leaves[i] = term_binary(symbolic, OP_SUM, first,
                                term_binary(symbolic, OP_DIVIDE, stretched, number_term(lowering, count - 1)));
    }
    return (Terms){type_array_of(lowering->arena, type_scalar(TYPE_REAL), count), leaves};
}

static Terms lower_outer_product(Lowering *lowering, const Expr *expr, Terms left, Terms right) {
    Dimension one = {.size = 1};
    left.type = type_with_dimensions(lowering->arena, left.type, 2, (Dimension[]){left.type->dimensions[0], one});
    right.type = type_with_dimensions(lowering->arena, right.type, 2, (Dimension[]){one, right.type->dimensions[0]});
    return multiply_matrices(lowering, expr, left, right);
}

/* cross(x, y) is skew(x)*y. */
static Terms lower_skew(Lowering *lowering, const Expr *expr, Terms vector) {
    if (type_leaf_count(vector.type) != 3)
        return get_stuck(lowering, expr->span, "a cross product outside three dimensions");
    const Term **leaves = new_leaves(lowering, 9);
    FOR_EACH (i, 3) {
        int32_t j = (i + 1) % 3, k = (i + 2) % 3;
        leaves[i * 3 + i] = number_term(lowering, 0);
        leaves[k * 3 + j] = vector.leaves[i];
        leaves[j * 3 + k] = term_unary(lowering->symbolic, OP_NEGATE, vector.leaves[i]);
    }
    return (Terms){type_with_dimensions(lowering->arena, expr->type, 2, (Dimension[]){{.size = 3}, {.size = 3}}),
                   leaves};
}

Terms lower_builtin(Lowering *lowering, const Expr *expr) {
    Builtin which = expr->as.builtin.which;
    if (which >= BUILTIN_DER) return lower_temporal(lowering, expr);
    if (which == BUILTIN_SIZE) return lower_size(lowering, expr);
    int32_t count = expr->as.builtin.arguments.count;
    Terms *arguments = lower_list(lowering, expr->as.builtin.arguments);
    if (!arguments) return NO_TERMS;
    if (builtin_is_elementwise(which)) return map_elements(lowering, expr, arguments, count, function_element);
    if (builtin_is_gather(which)) return lower_gather(lowering, expr, arguments);
    switch (which) {
    case BUILTIN_STRING:
    case BUILTIN_STRING_FORMAT: return map_elements(lowering, expr, arguments, count, string_element);
    case BUILTIN_LINSPACE: return lower_linspace(lowering, expr, arguments);
    case BUILTIN_OUTER_PRODUCT: return lower_outer_product(lowering, expr, arguments[0], arguments[1]);
    case BUILTIN_SKEW: return lower_skew(lowering, expr, arguments[0]);
    case BUILTIN_CROSS: {
        Terms skew = lower_skew(lowering, expr, arguments[0]);
        return skew.type ? multiply_matrices(lowering, expr, skew, arguments[1]) : NO_TERMS;
    }
    default: return lower_reduction(lowering, expr, arguments[0]);
    }
}
