/* Walks over the distinct terms under a root, with a stack of their own, and the two simplest uses of them:
 * substitution and evaluation. */
#include "compiler/symbolic/tables.h"
#include "runtime/generated.h"

#include <math.h>

static void leave_term(Arena *arena, Walk *walk, const Term *term) {
    node_of(term)->position = walk->order.count;
    PUSH(arena, walk->order, term);
    PUSH(arena, walk->first_argument, walk->argument_positions.count);
    FOR_EACH (i, term->count) PUSH(arena, walk->argument_positions, node_of(term->arguments[i])->position);
    PUSH(arena, walk->results, NULL);
    PUSH(arena, walk->marks, 0);
}

Walk *walk_begin(Symbolic *symbolic, const Term *root) {
    struct SymbolicTables *tables = symbolic->tables;
    Walk *walk = tables->idle_walks ? tables->idle_walks : NEW(tables->arena, Walk);
    tables->idle_walks = walk->next_idle;
    walk->order.count = walk->first_argument.count = walk->argument_positions.count = 0;
    walk->results.count = walk->marks.count = 0;
    int32_t stamp = ++tables->stamp;
    PUSH(tables->arena, tables->frames, ((WalkFrame){root, 0}));
    while (tables->frames.count > 0) {
        WalkFrame *top = &LAST(tables->frames);
        if (top->next_argument == top->term->count) {
            leave_term(tables->arena, walk, top->term);
            tables->frames.count--;
            continue;
        }
        const Term *next = top->term->arguments[top->next_argument++];
        if (node_of(next)->stamp == stamp) continue;
        node_of(next)->stamp = stamp;
        PUSH(tables->arena, tables->frames, ((WalkFrame){next, 0}));
    }
    return walk;
}

void walk_end(Symbolic *symbolic, Walk *walk) {
    walk->next_idle = symbolic->tables->idle_walks;
    symbolic->tables->idle_walks = walk;
}

const Term **walk_argument_results(Symbolic *symbolic, Walk *walk, int32_t position) {
    int32_t count = walk->order.items[position]->count;
    RESERVE(symbolic->tables->arena, walk->arguments, count);
    FOR_EACH (i, count) walk->arguments.items[i] = walk->results.items[walk_argument(walk, position, i)];
    return walk->arguments.items;
}

void term_postorder(Symbolic *symbolic, Arena *arena, const Term *root, TermVector *order) {
    Walk *walk = walk_begin(symbolic, root);
    RESERVE(arena, *order, walk->order.count);
    FOR_EACH (i, walk->order.count) order->items[order->count++] = walk->order.items[i];
    walk_end(symbolic, walk);
}

const Term *term_rewrite(Symbolic *symbolic, const Term *term, TermRewriter *rewrite, const void *context) {
    Walk *walk = walk_begin(symbolic, term);
    FOR_EACH (i, walk->order.count) {
        const Term *original = walk->order.items[i], **arguments = walk_argument_results(symbolic, walk, i);
        const Term *replacement = rewrite(context, original, arguments);
        walk->results.items[i] = replacement ? replacement : term_rebuild(symbolic, original, arguments);
    }
    const Term *result = LAST(walk->results);
    walk_end(symbolic, walk);
    return result;
}

static const Term *replace_slot(const void *replacements, const Term *term, const Term *const *arguments) {
    (void)arguments;
    return term->op == OP_SLOT ? ((const Term *const *)replacements)[term->index] : NULL;
}

const Term *term_substitute(Symbolic *symbolic, const Term *term, const Term *const *replacements) {
    return term_rewrite(symbolic, term, replace_slot, replacements);
}

static const Term *replace_first_by_second(const void *context, const Term *term, const Term *const *arguments) {
    (void)arguments;
    const Term *const *pair = context;
    return term == pair[0] ? pair[1] : NULL;
}

const Term *term_replace(Symbolic *symbolic, const Term *term, const Term *part, const Term *replacement) {
    return term_rewrite(symbolic, term, replace_first_by_second, (const Term *[]){part, replacement});
}

static double apply_elementary(Elementary which, double x, double y) {
    switch (which) {
    case ELEMENTARY_ABS: return fabs(x);
    case ELEMENTARY_SIGN: return (x > 0) - (x < 0);
    case ELEMENTARY_SQRT: return sqrt(x);
    case ELEMENTARY_SIN: return sin(x);
    case ELEMENTARY_COS: return cos(x);
    case ELEMENTARY_TAN: return tan(x);
    case ELEMENTARY_ASIN: return asin(x);
    case ELEMENTARY_ACOS: return acos(x);
    case ELEMENTARY_ATAN: return atan(x);
    case ELEMENTARY_ATAN2: return atan2(x, y);
    case ELEMENTARY_SINH: return sinh(x);
    case ELEMENTARY_COSH: return cosh(x);
    case ELEMENTARY_TANH: return tanh(x);
    case ELEMENTARY_EXP: return exp(x);
    case ELEMENTARY_LOG: return log(x);
    case ELEMENTARY_LOG10: return log10(x);
    case ELEMENTARY_FLOOR: return floor(x);
    case ELEMENTARY_TRUNCATE: return trunc(x);
    case ELEMENTARY_MIN: return x < y ? x : y;
    case ELEMENTARY_MAX: return x > y ? x : y;
    }
    UNREACHABLE();
}

static double apply_crossing(SimCrossingKind kind, double left, double right) {
    switch (kind) {
    case SIM_CROSSING_LESS: return left < right;
    case SIM_CROSSING_LESS_EQUAL: return left <= right;
    case SIM_CROSSING_FLOOR: return floor(left);
    case SIM_CROSSING_TRUNCATE: return trunc(left);
    case SIM_CROSSING_REACHED: return left >= right;
    case SIM_CROSSING_PASSED: return left > right;
    }
    UNREACHABLE();
}

double term_apply(Operator op, int32_t index, int32_t count, const double *arguments) {
    if (count == 0) return NAN;
    double first = arguments[0], second = arguments[count > 1];
    /* An unknown value makes the result unknown, unless it is in a branch that is not taken. */
    if (isnan(first)) return NAN;
    if (op == OP_IF) return first ? second : arguments[count - 1];
    if (op == OP_SELECT) return first >= 1 && first < count ? arguments[(int32_t)first] : NAN;
    if (op == OP_HOMOTOPY || (op == OP_AND && first == 0) || (op == OP_OR && first != 0)) return first;
    if (isnan(second)) return NAN;
    switch (op) {
    case OP_SUM:
        for (int32_t i = 1; i < count; i++) first += arguments[i];
        return first;
    case OP_NEGATE: return -first;
    case OP_MULTIPLY: return first * second;
    case OP_DIVIDE: return first / second;
    case OP_POWER: return pow(first, second);
    case OP_ELEMENTARY: return apply_elementary((Elementary)index, first, second);
    case OP_LESS: return first < second;
    case OP_LESS_EQUAL: return first <= second;
    case OP_EQUAL: return first == second;
    case OP_NOT: return first == 0;
    case OP_AND:
    case OP_OR: return second != 0;
    case OP_CROSSING: return apply_crossing((SimCrossingKind)index, first, second);
    case OP_EQUATION: return first - second;
    default: return NAN;
    }
}

double term_evaluate(Symbolic *symbolic, const Term *term, const double *values) {
    Walk *walk = walk_begin(symbolic, term);
    int32_t count = walk->order.count;
    RESERVE(symbolic->tables->arena, walk->numbers, count + walk->argument_positions.count);
    double *results = walk->numbers.items, *arguments = results + count, result = NAN;
    FOR_EACH (i, count) {
        const Term *part = walk->order.items[i];
        FOR_EACH (j, part->count) arguments[j] = results[walk_argument(walk, i, j)];
        result = results[i] = part->op == OP_NUMBER ? part->number
                              : part->op == OP_SLOT ? values[part->index]
                                                    : term_apply(part->op, part->index, part->count, arguments);
    }
    walk_end(symbolic, walk);
    return result;
}
