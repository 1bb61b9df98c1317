/* The values of built-in functions over arrays and strings, MLS 3.7 and 10.3. */
#include "compiler/flat/evaluation.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_STRING_WIDTH = 100000 }; /* of one converted number; keeps a slip from filling memory */

static Value scalar_value(Evaluator *evaluator, const Expr *expr, Leaf leaf) {
    return (Value){expr->type, COPY_ARRAY(evaluator->arena, &leaf, 1)};
}

static Value array_value(Evaluator *evaluator, const Expr *expr, int32_t rows, int32_t columns, const Leaf *leaves) {
    Dimension dimensions[] = {{.size = rows}, {.size = columns}};
    Type shape = {.rank = expr->type->rank, .dimensions = dimensions};
    return (Value){evaluation_type(evaluator, expr, &shape), leaves};
}

static Value semi_linear(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    const Type *shape = evaluation_common_shape(arguments, 3);
    if (!shape) return evaluation_fault(evaluator, expr, "size-mismatch", "the arguments of semiLinear differ in size");
    int32_t count = type_element_count(shape);
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, count) {
        double x = arguments[0].leaves[arguments[0].type->rank ? i : 0].number;
        Value slope = arguments[x >= 0 ? 1 : 2];
        leaves[i].number = x * slope.leaves[slope.type->rank ? i : 0].number;
    }
    return (Value){evaluation_type(evaluator, expr, shape), leaves};
}

/* MLS 10.3.4.1: the extreme of an empty array is the other end of its type. */
static double empty_extreme(const Type *type, bool is_greatest) {
    if (type->kind == TYPE_BOOLEAN) return is_greatest;
    if (type->kind == TYPE_ENUMERATION) return is_greatest ? type->as.enumeration->count : 1;
    double greatest = type->kind == TYPE_INTEGER ? INT32_MAX : DBL_MAX;
    return is_greatest ? greatest : -greatest;
}

/* Over all elements, or, for a sum with iterators whose body is an array, over the leading dimensions. */
static Value reduce(Evaluator *evaluator, const Expr *expr, Value array) {
    Builtin which = expr->as.builtin.which;
    int32_t rank = expr->type->rank;
    Type shape = {.rank = rank, .dimensions = array.type->dimensions + array.type->rank - rank};
    int32_t width = type_element_count(&shape), count = type_element_count(array.type);
    Leaf *totals = NEW_ARRAY(evaluator->arena, Leaf, width);
    FOR_EACH (j, width) {
        double total = which == BUILTIN_SUM       ? 0
                       : which == BUILTIN_PRODUCT ? 1
                       : count > 0                ? array.leaves[j].number
                                                  : empty_extreme(expr->type, which == BUILTIN_SMALLEST);
        for (int32_t i = j; i < count; i += width) {
            double x = array.leaves[i].number;
            total = which == BUILTIN_SUM        ? total + x
                    : which == BUILTIN_PRODUCT  ? total * x
                    : which == BUILTIN_SMALLEST ? fmin(total, x)
                                                : fmax(total, x);
        }
        totals[j].number = total;
    }
    return (Value){evaluation_type(evaluator, expr, &shape), totals};
}

static Value size_of(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    const Type *array = arguments[0].type;
    if (expr->as.builtin.arguments.count == 1) {
        Leaf *sizes = NEW_ARRAY(evaluator->arena, Leaf, array->rank);
        FOR_EACH (i, array->rank) sizes[i].number = array->dimensions[i].size;
        return array_value(evaluator, expr, array->rank, 0, sizes);
    }
    double dimension = arguments[1].leaves[0].number;
    if (!(dimension >= 1 && dimension <= array->rank))
        return evaluation_fault(evaluator, expr, "domain", "this array has no dimension %g", dimension);
    return scalar_value(evaluator, expr, (Leaf){.number = array->dimensions[(int32_t)dimension - 1].size});
}

static Value linspace(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    double first = arguments[0].leaves[0].number, last = arguments[1].leaves[0].number;
    double count = arguments[2].leaves[0].number;
    if (!(count >= 2)) return evaluation_fault(evaluator, expr, "domain", "linspace needs 2 points, not %g", count);
    if (!evaluation_fits(evaluator, expr, count)) return NO_VALUE;
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, count);
    FOR_EACH (i, (int32_t)count) leaves[i].number = first + (last - first) * i / (count - 1);
    return array_value(evaluator, expr, (int32_t)count, 0, leaves);
}

static Value outer_product(Evaluator *evaluator, const Expr *expr, Value left, Value right) {
    int32_t rows = type_element_count(left.type), columns = type_element_count(right.type);
    if (!evaluation_fits(evaluator, expr, (double)rows * columns)) return NO_VALUE;
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, rows * columns);
    FOR_EACH (i, rows)
        FOR_EACH (j, columns) leaves[i * columns + j].number = left.leaves[i].number * right.leaves[j].number;
    return array_value(evaluator, expr, rows, columns, leaves);
}

static Value cross_or_skew(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    FOR_EACH (i, expr->as.builtin.arguments.count)
        if (type_element_count(arguments[i].type) != 3)
            return evaluation_fault(evaluator, expr, "size-mismatch", "%s needs vectors of size 3",
                                    builtin_name(expr->as.builtin.which));
    const Leaf *x = arguments[0].leaves;
    Leaf *leaves = NEW_ARRAY(evaluator->arena, Leaf, 9);
    FOR_EACH (i, 3) {
        int32_t j = (i + 1) % 3, k = (i + 2) % 3;
        if (expr->as.builtin.which == BUILTIN_CROSS) {
            const Leaf *y = arguments[1].leaves;
            leaves[i].number = x[j].number * y[k].number - x[k].number * y[j].number;
        } else {
            leaves[3 * k + j].number = x[i].number;
            leaves[3 * j + k].number = -x[i].number;
        }
    }
    return array_value(evaluator, expr, 3, 3, leaves);
}

static Value rearrange(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    Compilation *listener = evaluator->is_quiet ? NULL : evaluator->compilation;
    Gather gather = flat_gather_builtin(listener, evaluator->arena, expr, arguments);
    if (!gather.type || expr->as.builtin.which != BUILTIN_CAT)
        return evaluation_gather(evaluator, gather, arguments[0].leaves);
    Leaf *joined = NEW_ARRAY(evaluator->arena, Leaf, type_leaf_count(gather.type)), *next = joined;
    for (int32_t i = 1; i < expr->as.builtin.arguments.count; i++) {
        int32_t count = type_leaf_count(arguments[i].type);
        FOR_EACH (j, count) *next++ = arguments[i].leaves[j];
    }
    return evaluation_gather(evaluator, gather, joined);
}

static Value to_string(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    const Type *type = expr->as.builtin.arguments.items[0]->type;
    double number = arguments[0].leaves[0].number, length = arguments[1].leaves[0].number;
    double digits = arguments[3].leaves[0].number;
    if (length > MAX_STRING_WIDTH || digits > MAX_STRING_WIDTH)
        return evaluation_fault(evaluator, expr, "limit", "String is limited to %d characters", MAX_STRING_WIDTH);
    const char *plain = type->kind == TYPE_REAL      ? arena_printf(evaluator->arena, "%.*g", (int)digits, number)
                        : type->kind == TYPE_INTEGER ? arena_printf(evaluator->arena, "%.0f", number + 0.0)
                        : type->kind == TYPE_BOOLEAN ? (number != 0 ? "true" : "false")
                        : type->kind == TYPE_STRING  ? arguments[0].leaves[0].string
                                                     : type->as.enumeration->literals[(int32_t)number - 1];
    int width = (int)fmax(length, 0) * (arguments[2].leaves[0].number != 0 ? -1 : 1);
    return scalar_value(evaluator, expr, (Leaf){.string = arena_printf(evaluator->arena, "%*s", width, plain)});
}

/* The conversion letter of a format that is flags, width, precision and that letter; else 0. */
static char conversion_of(const char *format) {
    enum { MAX_DIGITS = 5 };
    format += strspn(format, "-+ #0");
    size_t width = strspn(format, "0123456789"), precision = 0;
    format += width;
    if (*format == '.') precision = strspn(++format, "0123456789");
    format += precision;
    return width <= MAX_DIGITS && precision <= MAX_DIGITS && format[0] && !format[1] ? format[0] : 0;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* conversion_of has vetted it */
static Value to_formatted_string(Evaluator *evaluator, const Expr *expr, const Value *arguments) {
    double number = arguments[0].leaves[0].number;
    const char *format = arguments[1].leaves[0].string ? arguments[1].leaves[0].string : "";
    char conversion = conversion_of(format);
    const char *full = arena_printf(evaluator->arena, "%%%s", format);
    if (conversion && strchr("feEgG", conversion))
        return scalar_value(evaluator, expr, (Leaf){.string = arena_printf(evaluator->arena, full, number)});
    if (conversion && strchr("dioxXuc", conversion) && fabs(number) <= INT32_MAX && number == floor(number))
        return scalar_value(evaluator, expr, (Leaf){.string = arena_printf(evaluator->arena, full, (int)number)});
    return evaluation_fault(evaluator, expr, "domain", "\"%s\" is not a format for this number", format);
}
#pragma GCC diagnostic pop

Value evaluate_builtin(Evaluator *evaluator, const Expr *expr) {
    Builtin which = expr->as.builtin.which;
    ExprList list = expr->as.builtin.arguments;
    if (which == BUILTIN_NO_EVENT || which == BUILTIN_HOMOTOPY) return flat_evaluate(evaluator, list.items[0]);
    if (which == BUILTIN_SMOOTH) return flat_evaluate(evaluator, list.items[1]);
    if (which >= BUILTIN_DER) return evaluator->read(evaluator, expr);
    const Value *arguments = evaluate_list(evaluator, list);
    if (!arguments) return NO_VALUE;
    switch (which) {
    case BUILTIN_SEMI_LINEAR: return semi_linear(evaluator, expr, arguments);
    case BUILTIN_STRING: return to_string(evaluator, expr, arguments);
    case BUILTIN_STRING_FORMAT: return to_formatted_string(evaluator, expr, arguments);
    case BUILTIN_SUM:
    case BUILTIN_PRODUCT:
    case BUILTIN_SMALLEST:
    case BUILTIN_LARGEST: return reduce(evaluator, expr, arguments[0]);
    case BUILTIN_SIZE: return size_of(evaluator, expr, arguments);
    case BUILTIN_LINSPACE: return linspace(evaluator, expr, arguments);
    case BUILTIN_OUTER_PRODUCT: return outer_product(evaluator, expr, arguments[0], arguments[1]);
    case BUILTIN_CROSS:
    case BUILTIN_SKEW: return cross_or_skew(evaluator, expr, arguments);
    default:
        return builtin_is_gather(which) ? rearrange(evaluator, expr, arguments)
                                        : evaluate_elements(evaluator, expr, arguments[0], arguments[list.count - 1]);
    }
}
