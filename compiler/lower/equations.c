/* Equations become scalar ones. The branches of an if- or when-equation are merged into if-expressions
 * (MLS 8.3.4 and 8.3.5). */
#include "compiler/lower/lowering.h"

typedef struct {
    const Term *left, *right;
    Span span;
    EquationKind kind;
    bool is_paired;
} Sides;

typedef VECTOR(Sides) SidesVector;

static bool lower_all(Lowering *lowering, StatementList equations, SidesVector *result);

bool make_discrete(Lowering *lowering, const Term **term, TypeKind kind, int32_t calls_before, Span span) {
    if (!lowering->context.has_events || facts_of(lowering, *term)->variability != VARIABILITY_CONTINUOUS) return true;
    const char *message = "this may only change at events, but it follows a continuous value without generating any";
    if (lowering->call_count == calls_before) return fail_at(lowering, span, "not-discrete", "%s", message);
    /* Libraries do this with functions, so the run watches for a change in the result and makes that an event. */
    report_pedantic(lowering->lowerer->compilation, span, "not-discrete", "%s", message);
    if (kind == TYPE_STRING || kind == TYPE_OBJECT) return true;
    const Term *centred = term_binary(lowering->symbolic, OP_SUM, *term, number_term(lowering, 0.5));
    *term = lower_rounding(lowering, ELEMENTARY_FLOOR, centred, span);
    return true;
}

static bool equate(Lowering *lowering, Terms left, Terms right, int32_t calls_before, Span span, SidesVector *result) {
    int32_t count = type_leaf_count(left.type);
    if (count != type_leaf_count(right.type))
        return fail_at(lowering, span, "size-mismatch", "the two sides differ in size");
    const TypeKind *left_kinds = type_leaf_kinds(lowering->arena, left.type);
    const TypeKind *right_kinds = type_leaf_kinds(lowering->arena, right.type);
    FOR_EACH (i, count) {
        bool is_real = left_kinds[i] == TYPE_REAL || right_kinds[i] == TYPE_REAL;
        Sides sides = {left.leaves[i], right.leaves[i], span, is_real ? EQUATION_REAL : EQUATION_DISCRETE, false};
        if (!is_real && !(make_discrete(lowering, &sides.left, left_kinds[i], calls_before, span) &&
                          make_discrete(lowering, &sides.right, right_kinds[i], calls_before, span)))
            return false;
        if (lowering->context.is_in_when) {
            const Place *place = place_of(lowering, sides.left);
            if (!place || place->kind != PLACE_OPERAND || place->variability != VARIABILITY_DISCRETE)
                return fail_at(lowering, span, "when-form",
                               "the left side of an equation in a when must be a variable with fixed subscripts");
            sides.kind = EQUATION_DEFINITION;
        }
        PUSH(lowering->arena, *result, sides);
    }
    return true;
}

static bool lower_equality(Lowering *lowering, const Statement *equation, SidesVector *result) {
    const Expr *left = equation->as.sides.left;
    int32_t calls_before = lowering->call_count;
    Terms *lefts = lower_list(lowering, left->kind == EXPR_TUPLE ? left->as.items : (ExprList){1, &left});
    Terms right = lefts ? lower_expr(lowering, equation->as.sides.right) : NO_TERMS;
    if (!right.type) return false;
    if (left->kind != EXPR_TUPLE) return equate(lowering, lefts[0], right, calls_before, equation->span, result);
    FOR_EACH (i, left->as.items.count)
        if (lefts[i].type && !equate(lowering, lefts[i], tuple_item(right, i), calls_before, equation->span, result))
            return false;
    return true;
}

/* ---- Merging two branches. ---- */

typedef struct {
    Lowering *lowering;
    const Term *condition;
    SidesVector then, otherwise;
    Sides *merged; /* in the order of `then` */
} Merger;

static Sides *swapped(Sides *sides) {
    *sides = (Sides){sides->right, sides->left, sides->span, sides->kind, sides->is_paired};
    return sides;
}

static void merge_pair(Merger *merger, int32_t position, Sides *other) {
    Symbolic *symbolic = merger->lowering->symbolic;
    Sides *one = &merger->then.items[position], *merged = &merger->merged[position];
    one->is_paired = other->is_paired = true;
    *merged = (Sides){one->left, term_if(symbolic, merger->condition, one->right, other->right), one->span,
                      one->kind == other->kind ? one->kind : EQUATION_REAL, false};
    if (one->left == other->left) return;
    merged->left = term_number(symbolic, 0);
    merged->right = term_if(symbolic, merger->condition, term_subtract(symbolic, one->right, one->left),
                            term_subtract(symbolic, other->right, other->left));
}

/* Pairs equations that have a side in common: left sides only, or either. */
static void pair_by_side(Merger *merger, bool may_swap) {
    Map by_side = {0};
    for (int32_t i = merger->otherwise.count - 1; i >= 0; i--) {
        Sides *other = &merger->otherwise.items[i];
        if (other->is_paired) continue;
        if (may_swap && other->kind != EQUATION_DEFINITION)
            map_put(merger->lowering->arena, &by_side, other->right, other);
        map_put(merger->lowering->arena, &by_side, other->left, other);
    }
    FOR_EACH (i, merger->then.count) {
        Sides *one = &merger->then.items[i];
        FOR_EACH (side, may_swap && one->kind != EQUATION_DEFINITION ? 2 : 1) {
            const Term *common = side == 0 ? one->left : one->right;
            Sides *other = map_get(&by_side, common);
            if (one->is_paired || !other || other->is_paired) continue;
            if (facts_of(merger->lowering, common)->variability <= VARIABILITY_PARAMETER &&
                !merger->lowering->is_initial)
                continue;
            if (common->op == OP_NUMBER) continue;
            if (side == 1) swapped(one);
            merge_pair(merger, i, other->left == common ? other : swapped(other));
        }
    }
}

static bool refuse_unpaired(Lowering *lowering, const Sides *sides) {
    return fail_at(lowering, sides->span, sides->kind == EQUATION_DEFINITION ? "when-branches" : "if-branches",
                   "this defines %s, so every other branch must do so too", place_name(lowering, sides->left));
}

static bool merge(Merger *merger, Span span, SidesVector *result) {
    Lowering *lowering = merger->lowering;
    merger->merged = NEW_ARRAY(lowering->arena, Sides, merger->then.count);
    pair_by_side(merger, false);
    pair_by_side(merger, true);
    FOR_EACH (i, merger->then.count + merger->otherwise.count) {
        const Sides *sides =
            i < merger->then.count ? &merger->then.items[i] : &merger->otherwise.items[i - merger->then.count];
        if (!sides->is_paired && sides->kind != EQUATION_REAL) return refuse_unpaired(lowering, sides);
    }
    if (merger->then.count != merger->otherwise.count)
        return fail_at(
            lowering, span, "if-branches",
            "the branches of this if-equation have %d and %d equations; only a condition on parameters allows that",
            merger->then.count, merger->otherwise.count);
    int32_t next = 0;
    FOR_EACH (i, merger->then.count) {
        while (next < merger->otherwise.count && merger->otherwise.items[next].is_paired) next++;
        if (!merger->then.items[i].is_paired) merge_pair(merger, i, &merger->otherwise.items[next]);
        PUSH(lowering->arena, *result, merger->merged[i]);
    }
    return true;
}

static bool lower_if_from(Lowering *lowering, const Statement *equation, int32_t first, SidesVector *result) {
    if (first == equation->as.branches.count) return true;
    const Branch *branch = &equation->as.branches.items[first];
    const Term *condition = branch->condition ? lower_scalar(lowering, branch->condition) : number_term(lowering, 1);
    if (!condition) return false;
    if (term_is_number(condition, 1)) return lower_all(lowering, branch->body, result);
    if (term_is_number(condition, 0)) return lower_if_from(lowering, equation, first + 1, result);
    Merger merger = {.lowering = lowering, .condition = condition};
    Context outer = lowering->context;
    assume(lowering, condition);
    bool is_lowered = lower_all(lowering, branch->body, &merger.then);
    lowering->context = outer;
    assume(lowering, term_unary(lowering->symbolic, OP_NOT, condition));
    is_lowered = is_lowered && lower_if_from(lowering, equation, first + 1, &merger.otherwise);
    lowering->context = outer;
    return is_lowered && merge(&merger, equation->span, result);
}

static bool lower_when(Lowering *lowering, const Statement *equation, SidesVector *result) {
    int32_t count = equation->as.branches.count;
    const Term **triggers = lower_triggers(lowering, equation);
    if (!triggers) return false;
    SidesVector *bodies = NEW_ARRAY(lowering->arena, SidesVector, count);
    Context outer = lowering->context;
    bool is_lowered = true;
    FOR_EACH (i, count) {
        Context before = lowering->context;
        enter_when(lowering, triggers[i]);
        is_lowered = is_lowered && lower_all(lowering, equation->as.branches.items[i].body, &bodies[i]);
        lowering->context = before;
        assume(lowering, term_unary(lowering->symbolic, OP_NOT, triggers[i]));
    }
    lowering->context = outer;
    if (!is_lowered) return false;
    SidesVector later = {0};
    FOR_EACH (i, bodies[count - 1].count) {
        Sides held = bodies[count - 1].items[i];
        held.right = pre_term(lowering, held.left);
        PUSH(lowering->arena, later, held);
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        Merger merger = {lowering, triggers[i], bodies[i], later, NULL};
        later = (SidesVector){0};
        if (!merge(&merger, equation->span, i == 0 ? result : &later)) return false;
    }
    return true;
}

static bool lower_all(Lowering *lowering, StatementList equations, SidesVector *result) {
    FOR_EACH (i, equations.count) {
        const Statement *equation = equations.items[i];
        bool is_lowered = equation->kind == STATEMENT_IF     ? lower_if_from(lowering, equation, 0, result)
                          : equation->kind == STATEMENT_WHEN ? lower_when(lowering, equation, result)
                          : equation->kind == STATEMENT_CALL ? lower_action(lowering, equation->as.call)
                                                             : lower_equality(lowering, equation, result);
        if (!is_lowered) return false;
    }
    return true;
}

bool lower_equations(Lowering *lowering, StatementList equations, LineVector *lines) {
    SidesVector all = {0};
    if (!lower_all(lowering, equations, &all)) return false;
    FOR_EACH (i, all.count) {
        Sides sides = all.items[i];
        const Term *term = term_binary(lowering->symbolic, OP_EQUATION, sides.left, sides.right);
        PUSH(lowering->arena, *lines, ((Line){term, sides.span, sides.kind, lowering->is_initial}));
    }
    return true;
}
