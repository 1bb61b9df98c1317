/* Operators and functions of scalars, which also serve for each element of arrays. */
#include "compiler/routines/writer.h"

#include "runtime/functions/support.h"

#include <math.h>

/* These bound the depth that a C compiler meets; libtcc holds 256 pending operands. */
enum { TERMS_PER_LINE = 64, LEVELS_PER_LINE = 24 };

bool is_elementwise(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NEGATE:
    case EXPR_NOT:
    case EXPR_SUM: return true;
    case EXPR_BINARY: return expr->as.binary.op != BINARY_MATRIX_PRODUCT && expr->as.binary.op != BINARY_MATRIX_POWER;
    case EXPR_IF: return type_is_single(expr->type) || expr->as.choice.condition->type->rank > 0;
    case EXPR_BUILTIN:
        return expr->as.builtin.which <= BUILTIN_STRING_FORMAT && expr->as.builtin.which != BUILTIN_HOMOTOPY;
    default: return false;
    }
}

static Code negated(Writer *w, Code code) {
    if (code.is_constant) return code_number(w, -code.number, code.is_whole);
    return code_format(w, C_UNARY, code.is_whole, "-%s", code_operand(w, code, C_CALL));
}

static Code call(Writer *w, const char *function, Code argument) {
    return code_format(w, C_CALL, false, "%s(%s)", function, code_as_double(w, argument).text);
}

static Code choice(Writer *w, Code condition, Code then, Code otherwise) {
    return code_format(w, C_CHOICE, then.is_whole && otherwise.is_whole, "%s ? %s : %s",
                       code_operand(w, condition, C_LOGIC), code_operand(w, then, C_LOGIC), otherwise.text);
}

static Code relation(Writer *w, Code left, const char *symbol, Code right) {
    return code_format(w, C_RELATION, true, "%s %s %s", code_operand(w, left, C_SUM), symbol,
                       code_operand(w, right, C_SUM));
}

/* An expression without a span comes from differentiation, and is not checked: the original has been. */
static bool is_checked(const Expr *expr) {
    return expr->span.end != 0;
}

static Code quotient(Writer *w, const Expr *expr, Code left, Code right) {
    if (is_checked(expr) && !(right.is_constant && right.number != 0))
        right = code_format(w, C_CALL, right.is_whole, "SIM_DIVISOR(%s, %d)", code_hoist(w, right).text,
                            writer_site(w, expr->span));
    return code_arithmetic(w, left, '/', right);
}

static Code power(Writer *w, const Expr *expr, Code base, Code exponent) {
    double n = fabs(exponent.number);
    base = code_as_double(w, base);
    if (exponent.is_constant && n == floor(n) && n <= SIM_LARGEST_MULTIPLIED_POWER) {
        if (n == 2 || n == 3) base = code_hoist(w, base);
        Code product = n == 1   ? base
                       : n == 2 ? code_arithmetic(w, base, '*', base)
                       : n == 3 ? code_arithmetic(w, code_arithmetic(w, base, '*', base), '*', base)
                                : code_format(w, C_CALL, false, "sim_whole_power(%s, %d)", base.text, (int)n);
        return exponent.number < 0 ? quotient(w, expr, code_number(w, 1, false), product) : product;
    }
    return code_format(w, C_CALL, false, "sim_power(s, %d, %s, %s)", is_checked(expr) ? writer_site(w, expr->span) : -1,
                       base.text, code_as_double(w, exponent).text);
}

static Code write_sum(Writer *w, const Expr *expr) {
    Code sum = code_whole(w, 0);
    FOR_EACH (i, expr->as.sum.terms.count) {
        if (i % TERMS_PER_LINE == TERMS_PER_LINE - 1) sum = code_hoist(w, sum);
        Code term = write_scalar(w, expr->as.sum.terms.items[i]);
        bool is_subtracted = expr->as.sum.is_subtracted && expr->as.sum.is_subtracted[i];
        if (i == 0)
            sum = is_subtracted ? negated(w, term) : term;
        else if (expr->type->kind == TYPE_STRING)
            sum = code_format(w, C_CALL, false, "sim_string_join(s, %s, %s)", sum.text, term.text);
        else
            sum = code_arithmetic(w, sum, is_subtracted ? '-' : '+', term);
    }
    return sum;
}

/* A value that is computed only under a condition, with the lines that it needs. */
typedef struct {
    const char *lines;
    Code code;
} Guarded;

static Guarded write_guarded(Writer *w, const Expr *expr) {
    Block block;
    Text earlier = writer_divert(w, &block);
    Code code = write_scalar(w, expr);
    return (Guarded){writer_resume(w, earlier, block), code};
}

static Code write_branches(Writer *w, Code condition, Guarded then, Guarded otherwise) {
    if (!*then.lines && !*otherwise.lines) return choice(w, condition, then.code, otherwise.code);
    const char *result = writer_temporary(w);
    write_line(w, "double %s;", result);
    Block block = write_open(w, "if (%s)", condition.text);
    text_append(&w->text, then.lines);
    write_line(w, "%s = %s;", result, then.code.text);
    write_else(w, block);
    text_append(&w->text, otherwise.lines);
    write_line(w, "%s = %s;", result, otherwise.code.text);
    write_close(w, block);
    return code_format(w, C_ATOM, false, "%s", result);
}

/* The right side is skipped where it cannot matter, since people write `i <= n and x[i] > 0`. */
static Code write_logic(Writer *w, const Expr *expr) {
    bool is_and = expr->as.binary.op == BINARY_AND;
    Code left = write_scalar(w, expr->as.binary.left);
    Guarded right = write_guarded(w, expr->as.binary.right), decided = {"", code_whole(w, !is_and)};
    if (*right.lines) return write_branches(w, left, is_and ? right : decided, is_and ? decided : right);
    return code_format(w, C_LOGIC, true, "%s %s %s", code_operand(w, left, C_RELATION), is_and ? "&&" : "||",
                       code_operand(w, right.code, C_RELATION));
}

static Code write_binary(Writer *w, const Expr *expr) {
    static const char *const RELATIONS[] = {"<", "<=", ">", ">=", "==", "!="};
    BinaryOperator op = expr->as.binary.op;
    if (op == BINARY_AND || op == BINARY_OR) return write_logic(w, expr);
    Code left = write_scalar(w, expr->as.binary.left), right = write_scalar(w, expr->as.binary.right);
    if (op == BINARY_MULTIPLY) return code_arithmetic(w, left, '*', right);
    if (op == BINARY_DIVIDE) return quotient(w, expr, left, right);
    if (op == BINARY_POWER) return power(w, expr, left, right);
    if (expr->as.binary.left->type->kind == TYPE_STRING && op < BINARY_EQUAL) {
        left = code_format(w, C_CALL, false, "sim_string_compare(s, %s, %s)", left.text, right.text);
        right = code_whole(w, 0);
    }
    return relation(w, left, RELATIONS[op - BINARY_LESS], right);
}

static Code within_domain(Writer *w, const Expr *expr, const char *checked, Code argument) {
    if (!is_checked(expr)) return call(w, builtin_name(expr->as.builtin.which), argument);
    return code_format(w, C_CALL, false, "%s(%s, %d)", checked, code_hoist(w, code_as_double(w, argument)).text,
                       writer_site(w, expr->span));
}

static Code string_of(Writer *w, const Type *type, Code value, Code digits) {
    if (type->kind == TYPE_STRING) return value;
    if (type->kind == TYPE_BOOLEAN) return choice(w, value, code_string(w, "true"), code_string(w, "false"));
    if (type->kind != TYPE_ENUMERATION)
        return code_format(w, C_CALL, false, "sim_string_of_number(s, %s, %s)", value.text,
                           type->kind == TYPE_REAL ? digits.text : "17");
    const Enumeration *enumeration = type->as.enumeration;
    Leaf *names = NEW_ARRAY(w->arena, Leaf, enumeration->count + 1); /* a variable that was never set is 0 */
    FOR_EACH (i, enumeration->count) names[i + 1].string = enumeration->literals[i];
    Item table = item_literal(w, type_array_of(w->arena, type_scalar(TYPE_STRING), enumeration->count + 1), names);
    return item_leaf(w, table, code_as_whole(w, value));
}

/* x - rounding(x / y) * y. */
static Code remainder_of(Writer *w, const Expr *expr, const char *rounding, Code x, Code y) {
    x = code_hoist(w, x), y = code_hoist(w, y);
    return code_arithmetic(w, x, '-', code_arithmetic(w, call(w, rounding, quotient(w, expr, x, y)), '*', y));
}

static Code write_function(Writer *w, const Expr *expr) {
    ExprList list = expr->as.builtin.arguments;
    Builtin which = expr->as.builtin.which;
    Code zero = code_whole(w, 0), a[4] = {zero, zero, zero, zero};
    bool repeats =
        which == BUILTIN_SIGN || which == BUILTIN_MIN || which == BUILTIN_MAX || which == BUILTIN_SEMI_LINEAR;
    for (int32_t i = 0; i < list.count && i < COUNT_OF(a); i++) {
        a[i] = write_scalar(w, list.items[i]);
        if (repeats) a[i] = code_hoist(w, a[i]);
    }
    switch (which) {
    case BUILTIN_ABS: return call(w, "fabs", a[0]);
    case BUILTIN_SIGN:
        return choice(w, relation(w, a[0], ">", zero), code_whole(w, 1), negated(w, relation(w, a[0], "<", zero)));
    case BUILTIN_SQRT: return within_domain(w, expr, "SIM_SQRT", a[0]);
    case BUILTIN_LOG: return within_domain(w, expr, "SIM_LOG", a[0]);
    case BUILTIN_LOG10: return within_domain(w, expr, "SIM_LOG10", a[0]);
    case BUILTIN_ASIN: return within_domain(w, expr, "SIM_ASIN", a[0]);
    case BUILTIN_ACOS: return within_domain(w, expr, "SIM_ACOS", a[0]);
    case BUILTIN_ATAN2: return code_format(w, C_CALL, false, "atan2(%s, %s)", a[0].text, a[1].text);
    case BUILTIN_DIV: return call(w, "trunc", quotient(w, expr, a[0], a[1]));
    case BUILTIN_MOD: return remainder_of(w, expr, "floor", a[0], a[1]);
    case BUILTIN_REM: return remainder_of(w, expr, "trunc", a[0], a[1]);
    case BUILTIN_INTEGER: return call(w, "floor", a[0]);
    case BUILTIN_MIN: return choice(w, relation(w, a[0], "<", a[1]), a[0], a[1]);
    case BUILTIN_MAX: return choice(w, relation(w, a[0], ">", a[1]), a[0], a[1]);
    case BUILTIN_SEMI_LINEAR:
        return code_arithmetic(w, a[0], '*', choice(w, relation(w, a[0], ">=", zero), a[1], a[2]));
    case BUILTIN_ORDINAL: return a[0];
    case BUILTIN_TO_ENUMERATION:
        return code_format(w, C_SUM, true, "SIM_AT(%s, %d, %d) + 1", code_hoist(w, code_as_whole(w, a[0])).text,
                           expr->type->as.enumeration->count, writer_site(w, expr->span));
    case BUILTIN_STRING: {
        Code text = string_of(w, list.items[0]->type, a[0], list.count > 3 ? a[3] : code_whole(w, 6));
        if (a[1].is_constant && a[1].number == 0) return text;
        return code_format(w, C_CALL, false, "sim_string_pad(s, %s, %s, %s)", text.text, a[1].text, a[2].text);
    }
    case BUILTIN_STRING_FORMAT:
        return code_format(w, C_CALL, false, "sim_string_format(s, %s, %s)", a[0].text, a[1].text);
    default: return call(w, builtin_name(which), a[0]);
    }
}

static Code write_by_kind(Writer *w, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NEGATE: return negated(w, write_scalar(w, expr->as.operand));
    case EXPR_NOT:
        return code_format(w, C_RELATION, true, "!%s", code_operand(w, write_scalar(w, expr->as.operand), C_CALL));
    case EXPR_SUM: return write_sum(w, expr);
    case EXPR_BINARY: return write_binary(w, expr);
    case EXPR_IF: {
        Code condition = write_scalar(w, expr->as.choice.condition);
        if (condition.is_constant)
            return write_scalar(w, condition.number != 0 ? expr->as.choice.then : expr->as.choice.otherwise);
        Guarded then = write_guarded(w, expr->as.choice.then);
        return write_branches(w, condition, then, write_guarded(w, expr->as.choice.otherwise));
    }
    default: return write_function(w, expr);
    }
}

Code write_operation(Writer *w, const Expr *expr) {
    bool ends_line = ++w->depth % LEVELS_PER_LINE == 0;
    Code code = write_by_kind(w, expr);
    w->depth--;
    return ends_line ? code_hoist(w, code) : code;
}
