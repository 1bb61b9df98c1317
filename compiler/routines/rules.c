/* The rules of differentiation for operators and built-in functions, on scalars and arrays alike. */
#include "compiler/routines/rewrite.h"

#include <math.h>

const Expr *tangent_or_zeros(Arena *arena, Dual dual) {
    return dual.tangent ? dual.tangent : zeros_like(arena, dual.value);
}

static const Expr *times(Arena *arena, const Expr *left, const Expr *right) {
    return tree_binary(arena, left, BINARY_MULTIPLY, right);
}

static const Expr *over(Arena *arena, const Expr *left, const Expr *right) {
    return tree_binary(arena, left, BINARY_DIVIDE, right);
}

static const Expr *minus(Arena *arena, const Expr *left, const Expr *right) {
    return tree_add(arena, left, tree_negate(arena, right));
}

static const Expr *apply(Arena *arena, Builtin which, const Expr *argument) {
    return tree_builtin(arena, argument->type, which, 1, &argument);
}

static const Expr *choose(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise) {
    if (!then && !otherwise) return NULL;
    return tree_if(arena, condition, then ? then : real_number(arena, 0),
                   otherwise ? otherwise : real_number(arena, 0));
}

/* Where a slope is infinite, as that of sqrt at 0, what does not move still has the derivative zero. */
static const Expr *unless_zero(Arena *arena, const Expr *factor, const Expr *product) {
    return product ? choose(arena, tree_binary(arena, factor, BINARY_NOT_EQUAL, real_number(arena, 0)), product, NULL)
                   : NULL;
}

/* `value` with the given children. */
static Expr *rebuilt(Arena *arena, const Expr *value, const Expr *const *children) {
    Expr *copy = expr_with_children(arena, value, children);
    copy->span = (Span){0};
    return copy;
}

/* For an operation that is linear in the children from `first` to before `end`. */
static const Expr *linear(Arena *arena, const Expr *value, const Dual *operands, int32_t first, int32_t end) {
    int32_t count = expr_child_count(value);
    const Expr **children = NEW_ARRAY(arena, const Expr *, count);
    bool is_zero = true;
    FOR_EACH (i, count) {
        bool is_linear = i >= first && i < end;
        is_zero &= !is_linear || !operands[i].tangent;
        children[i] = is_linear ? tangent_or_zeros(arena, operands[i]) : operands[i].value;
    }
    return is_zero ? NULL : rebuilt(arena, value, children);
}

static const Expr *bilinear(Arena *arena, const Expr *value, Dual a, Dual b) {
    return tree_add(arena, a.tangent ? rebuilt(arena, value, (const Expr *[]){a.tangent, b.value}) : NULL,
                    b.tangent ? rebuilt(arena, value, (const Expr *[]){a.value, b.tangent}) : NULL);
}

static const Expr *sum_rule(Arena *arena, const Expr *value, const Dual *terms) {
    ExprVector moving = {0};
    bool *is_subtracted = NEW_ARRAY(arena, bool, value->as.sum.terms.count), has_array = false;
    FOR_EACH (i, value->as.sum.terms.count) {
        if (!terms[i].tangent) continue;
        is_subtracted[moving.count] = value->as.sum.is_subtracted && value->as.sum.is_subtracted[i];
        has_array |= terms[i].tangent->type->rank > 0;
        PUSH(arena, moving, terms[i].tangent);
    }
    if (moving.count == 0) return NULL;
    Expr *sum =
        expr_new(arena, EXPR_SUM, has_array ? value->type : type_scalar(TYPE_REAL), value->variability, (Span){0});
    sum->as.sum.terms = (ExprList){moving.count, moving.items};
    sum->as.sum.is_subtracted = is_subtracted;
    return sum;
}

static const Expr *power_rule(Arena *arena, const Expr *value, Dual x, Dual y) {
    const Expr *by_base = NULL;
    bool is_literal = y.value->kind == EXPR_LITERAL && y.value->type->rank == 0;
    double n = is_literal ? y.value->as.literal.leaves[0].number : 0;
    if (x.tangent) {
        const Expr *lowered = is_literal ? real_number(arena, n - 1) : minus(arena, y.value, real_number(arena, 1));
        const Expr *factor = times(arena, y.value, x.tangent);
        by_base = times(arena, tree_binary(arena, x.value, BINARY_POWER, lowered), factor);
        if (n < 1) by_base = unless_zero(arena, factor, by_base);
    }
    const Expr *factor = times(arena, value, y.tangent);
    return tree_add(arena, by_base,
                    unless_zero(arena, factor, times(arena, factor, apply(arena, BUILTIN_LOG, x.value))));
}

/* The sum over i of A^(i - 1) * dA * A^(n - i). */
static const Expr *matrix_power_rule(Arena *arena, const Expr *value, Dual a, const Expr *n) {
    if (!a.tangent) return NULL;
    const Local *counter = new_counter(arena);
    const Expr *i = read_local(arena, counter);
    Expr *term =
        rebuilt(arena, value,
                (const Expr *[]){a.tangent, rebuilt(arena, value, (const Expr *[]){a.value, minus(arena, n, i)})});
    term->as.binary.op = BINARY_MATRIX_PRODUCT;
    const Expr *before = rebuilt(arena, value, (const Expr *[]){a.value, minus(arena, i, real_number(arena, 1))});
    const Expr *terms =
        tree_comprehension(arena, rebuilt(arena, term, (const Expr *[]){before, term}), counter, tree_up_to(arena, n));
    return choose(arena, tree_binary(arena, n, BINARY_GREATER, real_number(arena, 0)),
                  tree_builtin(arena, value->type, BUILTIN_SUM, 1, &terms), zeros_like(arena, value));
}

static const Expr *binary_rule(Arena *arena, const Expr *value, Dual a, Dual b) {
    switch (value->as.binary.op) {
    case BINARY_MULTIPLY: return tree_add(arena, times(arena, a.tangent, b.value), times(arena, a.value, b.tangent));
    case BINARY_DIVIDE: return over(arena, minus(arena, a.tangent, times(arena, value, b.tangent)), b.value);
    case BINARY_POWER: return power_rule(arena, value, a, b);
    case BINARY_MATRIX_PRODUCT: return bilinear(arena, value, a, b);
    case BINARY_MATRIX_POWER: return matrix_power_rule(arena, value, a, b.value);
    default: return NULL;
    }
}

/* The sum over i of dx[i] times the product of all other elements. */
static const Expr *product_rule(Arena *arena, Dual x) {
    const Type *real = type_scalar(TYPE_REAL), *vector = type_array_of(arena, real, SIZE_UNKNOWN);
    const Expr *values = tree_builtin(arena, vector, BUILTIN_VECTOR, 1, &x.value);
    const Expr *tangents = tree_builtin(arena, vector, BUILTIN_VECTOR, 1, &x.tangent);
    const Local *outer = new_counter(arena), *inner = new_counter(arena);
    const Expr *i = read_local(arena, outer), *k = read_local(arena, inner);
    const Expr *range = tree_up_to(arena, tree_length(arena, values));
    const Expr *factor = tree_if(arena, tree_binary(arena, i, BINARY_EQUAL, k), tree_element(arena, tangents, k),
                                 tree_element(arena, values, k));
    const Expr *factors = tree_comprehension(arena, factor, inner, range);
    const Expr *terms =
        tree_comprehension(arena, tree_builtin(arena, real, BUILTIN_PRODUCT, 1, &factors), outer, range);
    return tree_builtin(arena, real, BUILTIN_SUM, 1, &terms);
}

/* The mean over the elements that are extreme. */
static const Expr *extreme_rule(Arena *arena, const Expr *value, Dual x) {
    const Expr *is_extreme = tree_binary(arena, x.value, BINARY_EQUAL, value);
    const Expr *tangents = choose(arena, is_extreme, x.tangent, NULL);
    const Expr *total = tree_builtin(arena, value->type, BUILTIN_SUM, 1, &tangents);
    return unless_zero(arena, total, over(arena, total, tree_builtin(arena, value->type, BUILTIN_SUM, 1, &is_extreme)));
}

static const Expr *function_rule(Arena *arena, const Expr *value, const Expr *x, const Expr *dx) {
    const Expr *one = real_number(arena, 1);
    switch (value->as.builtin.which) {
    case BUILTIN_ABS:
        return choose(arena, tree_binary(arena, x, BINARY_GREATER_EQUAL, real_number(arena, 0)), dx,
                      tree_negate(arena, dx));
    case BUILTIN_SQRT: return unless_zero(arena, dx, over(arena, dx, tree_add(arena, value, value)));
    case BUILTIN_SIN: return times(arena, apply(arena, BUILTIN_COS, x), dx);
    case BUILTIN_COS: return tree_negate(arena, times(arena, apply(arena, BUILTIN_SIN, x), dx));
    case BUILTIN_TAN: return times(arena, tree_add(arena, one, times(arena, value, value)), dx);
    case BUILTIN_ASIN:
    case BUILTIN_ACOS: {
        const Expr *slope = over(arena, dx, apply(arena, BUILTIN_SQRT, minus(arena, one, times(arena, x, x))));
        return unless_zero(arena, dx, value->as.builtin.which == BUILTIN_ASIN ? slope : tree_negate(arena, slope));
    }
    case BUILTIN_ATAN: return over(arena, dx, tree_add(arena, one, times(arena, x, x)));
    case BUILTIN_SINH: return times(arena, apply(arena, BUILTIN_COSH, x), dx);
    case BUILTIN_COSH: return times(arena, apply(arena, BUILTIN_SINH, x), dx);
    case BUILTIN_TANH: return times(arena, minus(arena, one, times(arena, value, value)), dx);
    case BUILTIN_EXP: return times(arena, value, dx);
    case BUILTIN_LOG: return over(arena, dx, x);
    case BUILTIN_LOG10: return over(arena, dx, times(arena, x, real_number(arena, M_LN10)));
    case BUILTIN_PRODUCT: return product_rule(arena, (Dual){x, dx});
    case BUILTIN_SMALLEST:
    case BUILTIN_LARGEST: return extreme_rule(arena, value, (Dual){x, dx});
    default: return NULL;
    }
}

static const Expr *builtin_rule(Arena *arena, const Expr *value, const Dual *operands) {
    int32_t count = value->as.builtin.arguments.count;
    Builtin which = value->as.builtin.which;
    Dual a = operands[0], b = operands[count > 1];
    switch (which) {
    case BUILTIN_ATAN2: {
        const Expr *turn = minus(arena, times(arena, b.value, a.tangent), times(arena, a.value, b.tangent));
        const Expr *squares = tree_add(arena, times(arena, a.value, a.value), times(arena, b.value, b.value));
        return unless_zero(arena, turn, over(arena, turn, squares));
    }
    case BUILTIN_MOD:
    case BUILTIN_REM:
        return minus(arena, a.tangent, times(arena, over(arena, minus(arena, a.value, value), b.value), b.tangent));
    case BUILTIN_MIN:
    case BUILTIN_MAX:
        return choose(arena, tree_binary(arena, a.value, which == BUILTIN_MIN ? BINARY_LESS : BINARY_GREATER, b.value),
                      a.tangent, b.tangent);
    case BUILTIN_SEMI_LINEAR: {
        const Expr *is_forward = tree_binary(arena, a.value, BINARY_GREATER_EQUAL, real_number(arena, 0));
        return tree_add(arena, times(arena, a.tangent, choose(arena, is_forward, b.value, operands[2].value)),
                        times(arena, a.value, choose(arena, is_forward, b.tangent, operands[2].tangent)));
    }
    case BUILTIN_HOMOTOPY:
    case BUILTIN_NO_EVENT: return a.tangent;
    case BUILTIN_SMOOTH: return b.tangent;
    case BUILTIN_OUTER_PRODUCT:
    case BUILTIN_CROSS: return bilinear(arena, value, a, b);
    case BUILTIN_CAT: return linear(arena, value, operands, 1, count);
    case BUILTIN_LINSPACE: return linear(arena, value, operands, 0, 2);
    case BUILTIN_SUM:
    case BUILTIN_FILL:
    case BUILTIN_DIAGONAL:
    case BUILTIN_PROMOTE:
    case BUILTIN_SCALAR:
    case BUILTIN_VECTOR:
    case BUILTIN_MATRIX:
    case BUILTIN_TRANSPOSE:
    case BUILTIN_SYMMETRIC:
    case BUILTIN_SKEW: return linear(arena, value, operands, 0, 1);
    default: return a.tangent ? function_rule(arena, value, a.value, a.tangent) : NULL;
    }
}

/* Element i is start + (i - 1) * step. */
static const Expr *range_rule(Arena *arena, const Expr *value, Dual start, Dual step) {
    const Local *counter = new_counter(arena);
    const Expr *steps = minus(arena, read_local(arena, counter), real_number(arena, 1));
    const Expr *element = tree_add(arena, start.tangent, times(arena, steps, step.tangent));
    return element ? tree_comprehension(arena, element, counter, tree_up_to(arena, tree_length(arena, value))) : NULL;
}

static const Expr *rule(Arena *arena, const Expr *value, const Dual *operands) {
    switch (value->kind) {
    case EXPR_NEGATE: return tree_negate(arena, operands[0].tangent);
    case EXPR_SUM: return sum_rule(arena, value, operands);
    case EXPR_BINARY: return binary_rule(arena, value, operands[0], operands[1]);
    case EXPR_IF: return linear(arena, value, operands, 1, 3);
    case EXPR_RANGE: return range_rule(arena, value, operands[0], operands[1]);
    case EXPR_ARRAY:
    case EXPR_RECORD: return linear(arena, value, operands, 0, value->as.items.count);
    case EXPR_FIELD:
    case EXPR_SUBSCRIPT: return linear(arena, value, operands, 0, 1);
    case EXPR_BUILTIN: return builtin_rule(arena, value, operands);
    default: return NULL;
    }
}

const Expr *tangent_rule(Arena *arena, const Expr *value, const Dual *operands) {
    const Expr *tangent = rule(arena, value, operands);
    bool is_repeated = tangent && tangent->type->rank < value->type->rank; /* only a scalar operand moves */
    return is_repeated ? tree_add(arena, zeros_like(arena, value), tangent) : tangent;
}
