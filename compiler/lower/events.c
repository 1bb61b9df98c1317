/* Operators of time, and expressions that generate events (MLS 3.7.4, 3.7.5 and 8.5). Each of the latter becomes an
 * auxiliary variable, which keeps its value between events. */
#include "compiler/lower/lowering.h"
#include "runtime/generated.h"

#include <float.h>

static bool is_continuous(Lowering *lowering, const Term *term) {
    return facts_of(lowering, term)->variability == VARIABILITY_CONTINUOUS;
}

/* An auxiliary variable is computed wherever its branch stands, so it must not fail outside that branch. */
static const Term *guarded(Lowering *lowering, const Term *term, double outside) {
    return term_if(lowering->symbolic, lowering->context.guard, term, number_term(lowering, outside));
}

static const Term *crossing(Lowering *lowering, SimCrossingKind kind, const Term *left, const Term *right, Span span) {
    const Term *definition =
        term_make(lowering->symbolic, OP_CROSSING, (int32_t)kind, 2, (const Term *[]){left, right});
    return definition->op == OP_NUMBER ? definition
                                       : auxiliary_term(lowering, definition, VARIABILITY_DISCRETE, false, span);
}

/* The term at time zero; adds to `*slope` the literal factor of time in `factor * term`. NULL if anything else in it is
 * continuous. A discrete part stays whole, since the time in it is that of an event. */
static const Term *split_off_time(Lowering *lowering, const Term *term, double factor, double *slope) {
    if (!is_continuous(lowering, term)) return term;
    const Term *const *arguments = term->arguments;
    switch (term->op) {
    case OP_SLOT: *slope += factor; return term == lowering->time ? number_term(lowering, 0) : NULL;
    case OP_SUM: break;
    case OP_NEGATE: factor = -factor; break;
    case OP_MULTIPLY:
        if (arguments[0]->op != OP_NUMBER) return NULL;
        factor *= arguments[0]->number;
        break;
    case OP_DIVIDE:
        if (arguments[1]->op != OP_NUMBER) return NULL;
        factor /= arguments[1]->number;
        break;
    default: return NULL;
    }
    const Term **parts = new_leaves(lowering, term->count);
    FOR_EACH (i, term->count) {
        parts[i] = split_off_time(lowering, arguments[i], factor, slope);
        if (!parts[i]) return NULL;
    }
    return term_rebuild(lowering->symbolic, term, parts);
}

/* `left < right` as an event whose time is known ahead; NULL if it is not one. */
static const Term *time_event(Lowering *lowering, const Term *left, const Term *right, Span span) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *difference = term_subtract(symbolic, left, right);
    double slope = 0;
    const Term *offset = lowering->time ? split_off_time(lowering, difference, 1, &slope) : NULL;
    if (!offset || slope == 0) return NULL;
    const Term *instant = term_binary(symbolic, OP_DIVIDE, offset, number_term(lowering, -slope));
    if (facts_of(lowering, instant)->may_fail) instant = guarded(lowering, instant, DBL_MAX);
    if (is_continuous(lowering, instant)) return NULL;
    if (slope < 0) return crossing(lowering, SIM_CROSSING_PASSED, lowering->time, instant, span);
    return term_unary(symbolic, OP_NOT, crossing(lowering, SIM_CROSSING_REACHED, lowering->time, instant, span));
}

const Term *lower_less(Lowering *lowering, const Term *left, const Term *right, bool or_equal, Span span) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *literal = settle(lowering, term_binary(symbolic, or_equal ? OP_LESS_EQUAL : OP_LESS, left, right));
    if (!lowering->context.has_events || !is_continuous(lowering, literal)) return literal;
    /* A relation and its opposite share one variable, so they switch together. */
    if (or_equal) return term_unary(symbolic, OP_NOT, lower_less(lowering, right, left, false, span));
    const Term *timed = time_event(lowering, left, right, span);
    if (timed) return timed;
    if (facts_of(lowering, literal)->may_fail) {
        left = guarded(lowering, left, 1);
        right = guarded(lowering, right, 0);
    }
    return crossing(lowering, SIM_CROSSING_LESS, left, right, span);
}

const Term *lower_rounding(Lowering *lowering, Elementary which, const Term *argument, Span span) {
    if (!lowering->context.has_events || !is_continuous(lowering, argument))
        return term_elementary(lowering->symbolic, which, argument);
    if (facts_of(lowering, argument)->may_fail) argument = guarded(lowering, argument, 0.5);
    return crossing(lowering, which == ELEMENTARY_FLOOR ? SIM_CROSSING_FLOOR : SIM_CROSSING_TRUNCATE, argument,
                    number_term(lowering, 0), span);
}

static const Term *rising(Lowering *lowering, const Term *now, const Term *before) {
    return term_binary(lowering->symbolic, OP_AND, now, term_unary(lowering->symbolic, OP_NOT, before));
}

/* Inside a call it does not count, even if the function is inlined. */
static bool names_initial(const Expr *expr) {
    if (!expr || expr->kind == EXPR_CALL) return false;
    if (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_INITIAL) return true;
    FOR_EACH (i, expr_child_count(expr))
        if (names_initial(expr_child(expr, i))) return true;
    return false;
}

/* MLS 8.6: during initialization, only a condition that names initial() can trigger. */
static const Term *trigger_of(Lowering *lowering, const Term *condition, const Expr *source) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *initial = builtin_term(lowering, &lowering->initial, lowering->lowerer->dae->initial);
    const Term *at_start = term_replace(symbolic, condition, initial, number_term(lowering, 1));
    if (at_start == condition || !names_initial(source))
        at_start = number_term(lowering, 0);
    else if (condition == initial)
        return initial;
    if (facts_of(lowering, condition)->variability <= VARIABILITY_PARAMETER) return number_term(lowering, 0);
    if (facts_of(lowering, condition)->may_fail) condition = guarded(lowering, condition, 0);
    const Term *held = auxiliary_term(lowering, condition, VARIABILITY_DISCRETE, false, source->span);
    return term_if(symbolic, initial, at_start, rising(lowering, held, pre_term(lowering, held)));
}

static const Term *lower_trigger(Lowering *lowering, const Expr *condition) {
    ExprList items = condition->kind == EXPR_ARRAY ? condition->as.items : (ExprList){1, &condition};
    const Term *trigger = number_term(lowering, 0);
    FOR_EACH (i, items.count) {
        int32_t calls_before = lowering->call_count;
        Terms conditions = lower_expr(lowering, items.items[i]);
        if (!conditions.type) return NULL;
        FOR_EACH (leaf, type_leaf_count(conditions.type)) {
            const Term *holds = conditions.leaves[leaf];
            if (!make_discrete(lowering, &holds, TYPE_BOOLEAN, calls_before, condition->span)) return NULL;
            trigger = term_binary(lowering->symbolic, OP_OR, trigger, trigger_of(lowering, holds, items.items[i]));
        }
    }
    return trigger;
}

const Term **lower_triggers(Lowering *lowering, const Statement *when) {
    const Term **triggers = new_leaves(lowering, when->as.branches.count);
    FOR_EACH (i, when->as.branches.count) {
        triggers[i] = lower_trigger(lowering, when->as.branches.items[i].condition);
        if (!triggers[i]) return NULL;
    }
    return triggers;
}

void enter_when(Lowering *lowering, const Term *trigger) {
    assume(lowering, trigger);
    lowering->context.has_events = false;
    lowering->context.is_in_when = true;
}

/* ---- der. ---- */

static const Term *derivative_of_place(Lowering *lowering, const Term *slot) {
    const Place *place = place_of(lowering, slot);
    if (slot == lowering->time) return number_term(lowering, 1);
    if (place->variability != VARIABILITY_CONTINUOUS) return number_term(lowering, 0);
    if (place->derivative) return place->derivative;
    const Term *derivative = place_add(lowering, (Place){.kind = PLACE_DERIVATIVE,
                                                         .source = slot->index,
                                                         .variability = VARIABILITY_CONTINUOUS,
                                                         .is_real = true});
    return place_of(lowering, slot)->derivative = derivative;
}

static const Term *derivative_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    const Term *term = arguments[0], *obstacle = NULL;
    const Place *place = place_of(lowering, term);
    if (place && place->kind == PLACE_OPERAND && place->variability == VARIABILITY_DISCRETE) {
        fail_at(lowering, expr->span, "der-of-discrete",
                "%s changes only at events, so it has no derivative; in a when, a state jumps by reinit(x, value)",
                place_name(lowering, term));
        return NULL;
    }
    if (place) return derivative_of_place(lowering, term);
    TermVector parts = {0};
    term_postorder(lowering->symbolic, lowering->arena, term, &parts);
    while (lowering->seeds.count < lowering->places.count) PUSH(lowering->arena, lowering->seeds, NULL);
    FOR_EACH (i, parts.count)
        if (parts.items[i]->op == OP_SLOT)
            lowering->seeds.items[parts.items[i]->index] = derivative_of_place(lowering, parts.items[i]);
    const Term *derivative =
        term_derivative(lowering->symbolic, term, lowering->seeds.items, DERIVATIVE_IN_TIME, &obstacle);
    if (!derivative)
        fail_at(lowering, expr->span, "no-derivative", "%s has no derivative; give it a derivative annotation",
                obstacle->routine->name);
    return derivative;
}

/* ---- The other operators. ---- */

static const Term *change_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    if (expr->as.builtin.which == BUILTIN_EDGE) return rising(lowering, arguments[0], arguments[1]);
    return term_unary(lowering->symbolic, OP_NOT, term_make(lowering->symbolic, OP_EQUAL, 0, 2, arguments));
}

static const Term *sample_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    if (lowering->is_initial) return number_term(lowering, 0);
    return auxiliary_term(lowering, term_make(lowering->symbolic, OP_SAMPLE, 0, 2, arguments), VARIABILITY_DISCRETE,
                          false, expr->span);
}

static const Term *delay_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    const Term *input = arguments[0], *longest = arguments[expr->as.builtin.arguments.count - 1];
    if (lowering->is_initial || facts_of(lowering, input)->variability <= VARIABILITY_PARAMETER) return input;
    const Term *definition =
        term_make(lowering->symbolic, OP_DELAY, 0, 3, (const Term *[]){input, arguments[1], longest});
    const Term *delayed = auxiliary_term(lowering, definition, VARIABILITY_CONTINUOUS, true, expr->span);
    if (expr->type->kind == TYPE_REAL) return delayed;
    const Term *shifted = term_binary(lowering->symbolic, OP_SUM, delayed, number_term(lowering, 0.5));
    return crossing(lowering, SIM_CROSSING_FLOOR, shifted, number_term(lowering, 0), expr->span);
}

static Terms lower_transport(Lowering *lowering, const Expr *expr) {
    Terms *arguments = lower_list(lowering, expr->as.builtin.arguments);
    if (!arguments) return NO_TERMS;
    if (lowering->is_initial || arguments[0].type->rank > 0)
        return get_stuck(lowering, expr->span, "spatialDistribution of arrays or in an initial section");
    int32_t count, output_count = type_leaf_count(expr->type);
    const Term **inputs = join_leaves(lowering, arguments, expr->as.builtin.arguments.count, &count);
    const Term **outputs = new_leaves(lowering, output_count);
    FOR_EACH (i, output_count)
        outputs[i] = auxiliary_term(lowering, term_make(lowering->symbolic, OP_TRANSPORT, i, count, inputs),
                                    VARIABILITY_CONTINUOUS, true, expr->span);
    return (Terms){expr->type, outputs};
}

static Terms lower_without_events(Lowering *lowering, const Expr *expr) {
    Context outer = lowering->context;
    lowering->context.has_events = false;
    Terms value = lower_expr(lowering, expr);
    lowering->context = outer;
    return value;
}

Terms lower_temporal(Lowering *lowering, const Expr *expr) {
    const Dae *dae = lowering->lowerer->dae;
    ExprList arguments = expr->as.builtin.arguments;
    switch (expr->as.builtin.which) {
    case BUILTIN_DER:
        return map_elements(lowering, expr, (Terms[]){lower_as(lowering, arguments.items[0], READ_VARIABLE)}, 1,
                            derivative_element);
    case BUILTIN_PRE: return lower_as(lowering, arguments.items[0], READ_PRE);
    case BUILTIN_EDGE:
    case BUILTIN_CHANGE: {
        Terms now = lower_expr(lowering, arguments.items[0]);
        return map_elements(lowering, expr, (Terms[]){now, lower_as(lowering, arguments.items[0], READ_PRE)}, 2,
                            change_element);
    }
    case BUILTIN_INITIAL:
        return scalar_terms(lowering, expr->type, builtin_term(lowering, &lowering->initial, dae->initial));
    case BUILTIN_TERMINAL:
        return scalar_terms(lowering, expr->type, builtin_term(lowering, &lowering->terminal, dae->terminal));
    case BUILTIN_SAMPLE: return map_elements(lowering, expr, lower_list(lowering, arguments), 2, sample_element);
    case BUILTIN_NO_EVENT: return lower_without_events(lowering, arguments.items[0]);
    case BUILTIN_SMOOTH: return lower_expr(lowering, arguments.items[1]);
    case BUILTIN_DELAY:
        return map_elements(lowering, expr, lower_list(lowering, arguments), arguments.count, delay_element);
    case BUILTIN_SPATIAL_DISTRIBUTION: return lower_transport(lowering, expr);
    default:
        return get_stuck(lowering, expr->span,
                         arena_printf(lowering->arena, "%s in this place", builtin_name(expr->as.builtin.which)));
    }
}
