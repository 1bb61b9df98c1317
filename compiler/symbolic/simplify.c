/* The constructors of terms, which simplify as they build.
 * Normal form: a sign stands outside products and quotients; a numeric factor is positive and comes first; a sum has no
 * zeros, no like terms and at least one term that is added. Otherwise the written order is kept.
 * Numbers fold as IEEE arithmetic does, so a domain error stays visible as a number that is not finite. */
#include "compiler/symbolic/tables.h"

#include <math.h>

/* A longer sum stays one term of the sum around it, so that adding to a total again and again takes linear time. */
enum { LONGEST_SPLICED_SUM = 16 };

static const Term *plain(Symbolic *symbolic, Operator op, int32_t index, int32_t count, const Term *const *arguments) {
    return term_intern(symbolic, &(Term){.op = op, .index = index, .count = count, .arguments = arguments});
}

static const Term *plain_pair(Symbolic *symbolic, Operator op, const Term *left, const Term *right) {
    return plain(symbolic, op, 0, 2, (const Term *[]){left, right});
}

bool term_is_negative(const Term *term) {
    return term->op == OP_NEGATE || (term->op == OP_NUMBER && term->number < 0);
}

static const Term *negate(Symbolic *symbolic, const Term *term) {
    if (term->op == OP_NUMBER) return term_number(symbolic, -term->number);
    return term->op == OP_NEGATE ? term->arguments[0] : plain(symbolic, OP_NEGATE, 0, 1, &term);
}

static const Term *negate_if(Symbolic *symbolic, bool condition, const Term *term) {
    return condition ? negate(symbolic, term) : term;
}

static const Term *magnitude(Symbolic *symbolic, const Term *term) {
    return negate_if(symbolic, term_is_negative(term), term);
}

static bool has_coefficient(const Term *term) {
    return term->op == OP_MULTIPLY && term->arguments[0]->op == OP_NUMBER;
}

static const Term *scale(Symbolic *symbolic, double factor, const Term *term) {
    if (term->op == OP_NEGATE) return scale(symbolic, -factor, term->arguments[0]);
    if (has_coefficient(term)) {
        double product = factor * term->arguments[0]->number;
        /* Two extreme factors may be meant to be applied one after the other. */
        if (isnormal(product) || !isnormal(factor)) return scale(symbolic, product, term->arguments[1]);
    }
    if (factor == 0) return term_number(symbolic, 0);
    if (fabs(factor) != 1) term = plain_pair(symbolic, OP_MULTIPLY, term_number(symbolic, fabs(factor)), term);
    return negate_if(symbolic, factor < 0, term);
}

static const Term *multiply(Symbolic *symbolic, const Term *left, const Term *right) {
    if (left->op == OP_NUMBER) return scale(symbolic, left->number, right);
    if (right->op == OP_NUMBER) return scale(symbolic, right->number, left);
    const Term *product = plain_pair(symbolic, OP_MULTIPLY, magnitude(symbolic, left), magnitude(symbolic, right));
    return negate_if(symbolic, term_is_negative(left) != term_is_negative(right), product);
}

static const Term *divide(Symbolic *symbolic, const Term *left, const Term *right) {
    if (term_is_number(left, 0)) return left;
    const Term *quotient = magnitude(symbolic, left), *divisor = magnitude(symbolic, right);
    if (has_coefficient(quotient) && quotient->arguments[0] == divisor && isfinite(divisor->number))
        quotient = quotient->arguments[1];
    else if (!term_is_number(divisor, 1))
        quotient = plain_pair(symbolic, OP_DIVIDE, quotient, divisor);
    return negate_if(symbolic, term_is_negative(left) != term_is_negative(right), quotient);
}

static const Term *power(Symbolic *symbolic, const Term *base, const Term *exponent) {
    if (term_is_number(exponent, 0) || term_is_number(base, 1)) return term_number(symbolic, 1);
    if (term_is_number(exponent, 1)) return base;
    if (base->op == OP_NEGATE && exponent->op == OP_NUMBER && fmod(exponent->number, 1) == 0)
        return negate_if(symbolic, fmod(exponent->number, 2) != 0, power(symbolic, base->arguments[0], exponent));
    return plain_pair(symbolic, OP_POWER, base, exponent);
}

/* ---- Sums. ---- */

static void collect_addend(Symbolic *symbolic, const Term *term, bool is_subtracted) {
    struct SymbolicTables *tables = symbolic->tables;
    if (term->op == OP_NEGATE) {
        collect_addend(symbolic, term->arguments[0], !is_subtracted);
    } else if (term->op == OP_SUM && term->count <= LONGEST_SPLICED_SUM) {
        FOR_EACH (i, term->count) collect_addend(symbolic, term->arguments[i], is_subtracted);
    } else if (!term_is_number(term, 0)) {
        Addend addend = {term, term, 1};
        if (term->op == OP_NUMBER) addend = (Addend){NULL, NULL, term->number};
        if (has_coefficient(term)) addend = (Addend){term, term->arguments[1], term->arguments[0]->number};
        if (is_subtracted) addend.coefficient = -addend.coefficient;
        PUSH(tables->arena, tables->addends, addend);
    }
}

/* Adds each addend to the first that is like it, and leaves it with the coefficient zero. */
static void merge_like_addends(struct SymbolicTables *tables) {
    int32_t stamp = ++tables->stamp, first_number = -1;
    FOR_EACH (i, tables->addends.count) {
        Addend *addend = &tables->addends.items[i];
        Node *kin = addend->core ? node_of(addend->core)->kin : NULL;
        if (kin && kin->stamp != stamp) {
            kin->stamp = stamp;
            kin->position = i;
        } else if (!kin && first_number < 0) {
            first_number = i;
        } else {
            Addend *first = &tables->addends.items[kin ? kin->position : first_number];
            first->coefficient += addend->coefficient;
            first->written = NULL;
            addend->coefficient = 0;
        }
    }
}

static const Term *sum(Symbolic *symbolic, int32_t count, const Term *const *arguments) {
    struct SymbolicTables *tables = symbolic->tables;
    tables->addends.count = tables->summands.count = 0;
    FOR_EACH (i, count) collect_addend(symbolic, arguments[i], false);
    merge_like_addends(tables);
    bool is_negative = true;
    FOR_EACH (i, tables->addends.count) is_negative = is_negative && tables->addends.items[i].coefficient <= 0;
    FOR_EACH (i, tables->addends.count) {
        Addend addend = tables->addends.items[i];
        if (addend.coefficient == 0) continue;
        double coefficient = is_negative ? -addend.coefficient : addend.coefficient;
        const Term *term = addend.written ? negate_if(symbolic, coefficient < 0, addend.written)
                           : addend.core  ? scale(symbolic, coefficient, addend.core)
                                          : term_number(symbolic, coefficient);
        PUSH(tables->arena, tables->summands, term);
    }
    if (tables->summands.count == 0) return term_number(symbolic, 0);
    if (tables->summands.count == 1) return negate_if(symbolic, is_negative, tables->summands.items[0]);
    return negate_if(symbolic, is_negative, plain(symbolic, OP_SUM, 0, tables->summands.count, tables->summands.items));
}

/* ---- Functions, conditions and strings. ---- */

static const Term *elementary(Symbolic *symbolic, Elementary which, int32_t count, const Term *const *arguments) {
    const Term *first = arguments[0];
    bool is_repeated = first->op == OP_ELEMENTARY && first->index == (int32_t)which;
    switch (which) {
    case ELEMENTARY_ABS:
        if (is_repeated) return first;
        /* fall through */
    case ELEMENTARY_COS:
    case ELEMENTARY_COSH:
        if (first->op == OP_NEGATE) return elementary(symbolic, which, 1, first->arguments);
        break;
    case ELEMENTARY_SIGN:
    case ELEMENTARY_SIN:
    case ELEMENTARY_TAN:
    case ELEMENTARY_ASIN:
    case ELEMENTARY_ATAN:
    case ELEMENTARY_SINH:
    case ELEMENTARY_TANH:
        if (first->op == OP_NEGATE) return negate(symbolic, elementary(symbolic, which, 1, first->arguments));
        break;
    case ELEMENTARY_MIN:
    case ELEMENTARY_MAX:
        if (term_equivalent(first, arguments[1])) return first;
        break;
    default: break;
    }
    return plain(symbolic, OP_ELEMENTARY, (int32_t)which, count, arguments);
}

static bool is_negation_of(const Term *term, const Term *other) {
    return term->op == OP_NOT && term->arguments[0] == other;
}

static const Term *logical(Symbolic *symbolic, Operator op, const Term *left, const Term *right) {
    double neutral = op == OP_AND, decisive = op != OP_AND;
    if (term_is_number(left, neutral)) return right;
    if (term_is_number(right, neutral) || left == right) return left;
    if (term_is_number(left, decisive) || term_is_number(right, decisive) || is_negation_of(left, right) ||
        is_negation_of(right, left))
        return term_number(symbolic, decisive);
    return plain_pair(symbolic, op, left, right);
}

const Term *term_if(Symbolic *symbolic, const Term *condition, const Term *then, const Term *otherwise) {
    if (condition->op == OP_NUMBER) return isnan(condition->number) ? condition : condition->number ? then : otherwise;
    if (condition->op == OP_NOT) return term_if(symbolic, condition->arguments[0], otherwise, then);
    if (condition->op == OP_IF && term_is_number(condition->arguments[1], 1) &&
        term_is_number(condition->arguments[2], 0))
        return term_if(symbolic, condition->arguments[0], then, otherwise);
    if (then->op == OP_IF && then->arguments[0] == condition) then = then->arguments[1];
    if (otherwise->op == OP_IF && otherwise->arguments[0] == condition) otherwise = otherwise->arguments[2];
    if (term_equivalent(then, otherwise)) return then;
    return plain(symbolic, OP_IF, 0, 3, (const Term *[]){condition, then, otherwise});
}

static const Term *join(Symbolic *symbolic, const Term *left, const Term *right) {
    if (term_is_number(left, 0)) return right;
    if (term_is_number(right, 0)) return left;
    if (left->op != OP_NUMBER || right->op != OP_NUMBER)
        return plain(symbolic, OP_STRING, STRING_JOIN, 2, (const Term *[]){left, right});
    const char *head = symbolic->strings.keys.items[(int32_t)left->number].bytes;
    const char *tail = symbolic->strings.keys.items[(int32_t)right->number].bytes;
    return term_string(symbolic, arena_printf(symbolic->tables->arena, "%s%s", head, tail));
}

/* NULL unless the operator is one of numbers and every argument is known. */
static const Term *fold(Symbolic *symbolic, Operator op, int32_t index, int32_t count, const Term *const *arguments) {
    if ((op < OP_NEGATE || op > OP_OR) && op != OP_CROSSING) return NULL;
    double numbers[2] = {0};
    FOR_EACH (i, count) {
        if (arguments[i]->op != OP_NUMBER) return NULL;
        numbers[i] = arguments[i]->number;
    }
    return term_number(symbolic, term_apply(op, index, count, numbers));
}

const Term *term_make(Symbolic *symbolic, Operator op, int32_t index, int32_t count, const Term *const *arguments) {
    if (op == OP_SUM) return sum(symbolic, count, arguments);
    const Term *folded = fold(symbolic, op, index, count, arguments);
    if (folded) return folded;
    const Term *first = arguments[0], *second = arguments[count > 1];
    switch (op) {
    case OP_NEGATE: return negate(symbolic, first);
    case OP_MULTIPLY: return multiply(symbolic, first, second);
    case OP_DIVIDE: return divide(symbolic, first, second);
    case OP_POWER: return power(symbolic, first, second);
    case OP_ELEMENTARY: return elementary(symbolic, (Elementary)index, count, arguments);
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_EQUAL:
        if (term_equivalent(first, second)) return term_number(symbolic, op != OP_LESS);
        break;
    case OP_NOT:
        if (first->op == OP_NOT) return first->arguments[0];
        break;
    case OP_AND:
    case OP_OR: return logical(symbolic, op, first, second);
    case OP_IF: return term_if(symbolic, first, second, arguments[count - 1]);
    case OP_SELECT:
        if (first->op == OP_NUMBER && first->number >= 1 && first->number < count)
            return arguments[(int32_t)first->number];
        break;
    case OP_HOMOTOPY:
        if (term_equivalent(first, second)) return first;
        break;
    case OP_STRING:
        if (index == STRING_JOIN) return join(symbolic, first, second);
        if (index == STRING_PAD && term_is_number(second, 0)) return first;
        break;
    default: break;
    }
    return plain(symbolic, op, index, count, arguments);
}

const Term *term_rebuild(Symbolic *symbolic, const Term *term, const Term *const *arguments) {
    int32_t same = 0;
    while (same < term->count && arguments[same] == term->arguments[same]) same++;
    if (same == term->count) return term;
    if (term->op == OP_CALL) return term_call(symbolic, term->routine, arguments);
    return term_make(symbolic, term->op, term->index, term->count, arguments);
}

const Term *term_unary(Symbolic *symbolic, Operator op, const Term *argument) {
    return term_make(symbolic, op, 0, 1, &argument);
}

const Term *term_binary(Symbolic *symbolic, Operator op, const Term *left, const Term *right) {
    return term_make(symbolic, op, 0, 2, (const Term *[]){left, right});
}

const Term *term_elementary(Symbolic *symbolic, Elementary which, const Term *argument) {
    return term_make(symbolic, OP_ELEMENTARY, (int32_t)which, 1, &argument);
}

const Term *term_subtract(Symbolic *symbolic, const Term *left, const Term *right) {
    return term_binary(symbolic, OP_SUM, left, negate(symbolic, right));
}
