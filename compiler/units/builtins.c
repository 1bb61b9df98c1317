/* The terms of built-in functions and operators. */
#include "compiler/units/walk.h"

#include <math.h>

static const Term RADIANS = {.kind = TERM_QUANTITY, .value = NAN, .spelling = "rad", .is_grounded = true};

static const Term *elementary_leaf(Walk *walk, const Expr *expr, const Term *argument, const Term *same) {
    (void)same;
    Builtin which = expr->as.builtin.which;
    const Expr *part = expr->as.builtin.arguments.items[0];
    bool is_logarithm = which == BUILTIN_LOG || which == BUILTIN_LOG10;
    Meeting meeting = {.demand = is_logarithm ? DEMAND_LOGARITHM : DEMAND_PURE,
                       expr->span,
                       NULL,
                       part,
                       arena_printf(walk->arena, "the argument of %s", builtin_name(which))};
    bool agrees = walk_require(walk, meeting, &ONE_TERM, argument);
    if ((which == BUILTIN_SIN || which == BUILTIN_COS) && argument->kind == TERM_QUANTITY && argument->has_hertz &&
        !argument->has_number && argument->unknown_count == 0)
        walk_warn(walk, meeting, FAULT_HERTZ, argument);
    bool is_inverse = which == BUILTIN_ASIN || which == BUILTIN_ACOS || which == BUILTIN_ATAN;
    return is_inverse && agrees && argument->kind == TERM_QUANTITY && argument->is_grounded ? &RADIANS : &PLAIN_TERM;
}

static const Term *unary_leaf(Walk *walk, const Expr *expr, const Term *argument, const Term *same) {
    (void)same;
    if (expr->as.builtin.which != BUILTIN_DER) walk_settle(walk, expr->as.builtin.arguments.items[0], argument);
    switch (expr->as.builtin.which) {
    case BUILTIN_SQRT: return term_product(walk->arena, walk->units, &(Term){.value = 1}, argument, 0.5);
    case BUILTIN_ABS: return term_derived(walk->arena, argument);
    case BUILTIN_DER: {
        if (argument->kind != TERM_QUANTITY) return &FREE_TERM;
        Term *change = term_derived(walk->arena, argument);
        change->has_celsius = false;
        return term_product(walk->arena, walk->units, change, walk->reading->time, -1);
    }
    case BUILTIN_ATAN2: return argument->kind == TERM_QUANTITY && argument->is_grounded ? &RADIANS : &PLAIN_TERM;
    default: return &PLAIN_TERM;
    }
}

static Terms join_arguments(Walk *walk, const Expr *expr, const Terms *arguments, int32_t first) {
    Meeting meeting = {.demand = DEMAND_OPERANDS, .span = expr->span, .subject = builtin_name(expr->as.builtin.which)};
    return walk_join_all(walk, meeting, arguments + first, expr->as.builtin.arguments.items + first, 2);
}

static void require_durations(Walk *walk, const Expr *expr, const Terms *arguments, int32_t first) {
    Term *duration = term_derived(walk->arena, walk->reading->time);
    duration->kind = TERM_QUANTITY;
    ExprList list = expr->as.builtin.arguments;
    for (int32_t i = first; i < list.count; i++) {
        Meeting meeting = {
            .demand = DEMAND_DURATION, expr->span, NULL, list.items[i], builtin_name(expr->as.builtin.which)};
        walk_require_all(walk, meeting, terms_uniform(arguments[i].type, duration), arguments[i]);
    }
}

Terms walk_builtin(Walk *walk, const Expr *expr) {
    Builtin which = expr->as.builtin.which;
    ExprList list = expr->as.builtin.arguments;
    Terms *arguments = NEW_ARRAY(walk->arena, Terms, list.count);
    FOR_EACH (i, list.count)
        arguments[i] = list.items[i] ? walk_expr(walk, list.items[i]) : terms_uniform(expr->type, &FREE_TERM);
    if (which >= BUILTIN_SUM && which <= BUILTIN_SKEW) return walk_array_builtin(walk, expr, arguments);
    if (which >= BUILTIN_SIN && which <= BUILTIN_LOG10 && which != BUILTIN_ATAN2)
        return walk_map(walk, expr, elementary_leaf, arguments[0], arguments[0]);
    switch (which) {
    case BUILTIN_ATAN2:
    case BUILTIN_DIV: arguments[0] = join_arguments(walk, expr, arguments, 0); /* falls through */
    case BUILTIN_ABS:
    case BUILTIN_SIGN:
    case BUILTIN_SQRT:
    case BUILTIN_DER: return walk_map(walk, expr, unary_leaf, arguments[0], arguments[0]);
    case BUILTIN_MOD:
    case BUILTIN_REM:
    case BUILTIN_MIN:
    case BUILTIN_MAX:
    case BUILTIN_HOMOTOPY: return join_arguments(walk, expr, arguments, 0);
    case BUILTIN_SEMI_LINEAR:
        return walk_map(walk, expr, walk_multiply, arguments[0], join_arguments(walk, expr, arguments, 1));
    case BUILTIN_DELAY: require_durations(walk, expr, arguments, 1); return arguments[0];
    case BUILTIN_PRE:
    case BUILTIN_NO_EVENT:
    case BUILTIN_CLOCKED_SAMPLE:
    case BUILTIN_HOLD:
    case BUILTIN_PREVIOUS:
    case BUILTIN_SUB_SAMPLE:
    case BUILTIN_SUPER_SAMPLE:
    case BUILTIN_SHIFT_SAMPLE:
    case BUILTIN_BACK_SAMPLE:
    case BUILTIN_NO_CLOCK: return arguments[0];
    case BUILTIN_SMOOTH: return arguments[1];
    case BUILTIN_INTERVAL:
    case BUILTIN_TIME_IN_STATE: return terms_uniform(expr->type, walk->reading->time);
    case BUILTIN_SPATIAL_DISTRIBUTION: return terms_uniform(expr->type, &FREE_TERM);
    case BUILTIN_SAMPLE:
    case BUILTIN_REAL_CLOCK: require_durations(walk, expr, arguments, 0); break;
    case BUILTIN_REINIT:
        walk_require_all(walk, (Meeting){.demand = DEMAND_ASSIGNMENT, expr->span, list.items[0], list.items[1], NULL},
                         arguments[0], arguments[1]);
        break;
    default: break;
    }
    return terms_uniform(expr->type, &PLAIN_TERM);
}
