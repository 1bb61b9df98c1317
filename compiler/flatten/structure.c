/* Values that decide structure: how early an expression can be known, its evaluation at a place, and the guards that
 * keep a typed tree from being used where it would have come out differently. */
#include "compiler/flatten/linear.h"

#include <string.h>

static Fixity fixity_max(Fixity first, Fixity second) {
    return first > second ? first : second;
}

typedef struct BoundIterator {
    const Local *local;
    const struct BoundIterator *outer;
} BoundIterator;

static Fixity slot_fixity(Flattener *flattener, const Slot *slot) {
    if (slot->kind == SLOT_IN_STREAM) return FIXITY_OPEN;
    Fixity fixity = slot->kind == SLOT_VARIABLE ? node_fixity(flattener, slot_target(slot)) : FIXITY_SETTLED;
    return type_element_count(slot->expr.type) == 0 ? FIXITY_SETTLED : fixity;
}

static Fixity own_fixity(Flattener *flattener, const Expr *expr, const BoundIterator *bound) {
    if (expr->kind == EXPR_SLOT) return slot_fixity(flattener, (const Slot *)expr);
    if (expr->kind == EXPR_LOCAL) {
        for (; bound; bound = bound->outer)
            if (bound->local == expr->as.local) return FIXITY_SETTLED;
        return FIXITY_OPEN;
    }
    if (expr->kind == EXPR_BUILTIN && expr->as.builtin.which >= BUILTIN_DER)
        return expr->as.builtin.which == BUILTIN_NO_EVENT || expr->as.builtin.which == BUILTIN_SMOOTH ? FIXITY_SETTLED
                                                                                                      : FIXITY_OPEN;
    if (expr->kind != EXPR_CALL && expr->kind != EXPR_FUNCTION) return FIXITY_SETTLED;
    const TypedFunction *function = (const TypedFunction *)expr->as.call.function;
    if (expr->as.call.through || !function->is_complete || expr->type->kind == TYPE_OBJECT) return FIXITY_OPEN;
    return function->calls_external || function->function.is_impure ? FIXITY_EXTERNAL : FIXITY_SETTLED;
}

static Fixity tree_fixity(Flattener *flattener, const Expr *expr, const BoundIterator *bound) {
    if (!expr) return FIXITY_SETTLED;
    if (expr->variability > VARIABILITY_PARAMETER || is_error(expr)) return FIXITY_OPEN;
    Fixity fixity = own_fixity(flattener, expr, bound);
    BoundIterator inner = {expr->kind == EXPR_COMPREHENSION ? expr->as.comprehension.iterator : NULL, bound};
    int32_t count = expr_child_count(expr);
    for (int32_t i = 0; i < count && fixity != FIXITY_OPEN; i++)
        fixity = fixity_max(fixity, tree_fixity(flattener, expr_child(expr, i), inner.local ? &inner : bound));
    return fixity;
}

Fixity expr_fixity(Flattener *flattener, const Expr *expr) {
    return tree_fixity(flattener, expr, NULL);
}

typedef struct {
    Flattener *flattener;
    Place place;
    bool is_varying;
} Evaluation;

typedef VECTOR(Leaf) Leaves;

static bool append_values(Evaluation *evaluation, Node *node, int32_t occurrence, Leaves *leaves) {
    Flattener *flattener = evaluation->flattener;
    if (node->scalar) {
        if (!value_evaluate(flattener, node, node_parent_occurrence(node, occurrence))) return false;
        PUSH(flattener->arena, *leaves, node->values[occurrence]);
        return true;
    }
    FOR_EACH (i, node->components.count) {
        Node *field = node->components.items[i];
        if (!node_is_field(field, occurrence)) continue;
        int32_t first = node_first_at(field, occurrence);
        FOR_EACH (j, node_size_at(field, occurrence))
            if (!append_values(evaluation, field, first + j, leaves)) return false;
    }
    return true;
}

static bool has_subscripts(const Slot *slot) {
    FOR_EACH (i, slot->step_count)
        FOR_EACH (j, slot->steps[i].node->dimensions.count)
            if (slot->steps[i].subscripts[j]) return true;
    return false;
}

static Value read_slot(Evaluator *evaluator, const Slot *slot) {
    Evaluation *evaluation = evaluator->context;
    Flattener *flattener = evaluation->flattener;
    const Node *target = slot_target(slot);
    bool is_all = slot->kind == SLOT_VARIABLE && target->evaluated_count > 0 &&
                  target->evaluated_count == target->parent->count && slot->base->count == 1 && !has_subscripts(slot);
    if (is_all) return (Value){slot->expr.type, target->values};
    Leaves leaves = {0};
    int32_t bottom = flattener->stack.count;
    bool is_read = slot->kind == SLOT_ITERATOR || slot_select(flattener, slot, evaluation->place, !evaluator->is_quiet);
    if (slot->kind == SLOT_ITERATOR) PUSH(flattener->arena, flattener->stack, 0);
    for (int32_t i = bottom; is_read && i < flattener->stack.count; i++) {
        int32_t occurrence = flattener->stack.items[i];
        if (slot->kind == SLOT_VARIABLE) {
            is_read = append_values(evaluation, slot_target(slot), occurrence, &leaves);
            continue;
        }
        Leaf leaf = {slot_number(flattener, slot, evaluation->place, occurrence)};
        PUSH(flattener->arena, leaves, leaf);
    }
    flattener->stack.count = bottom;
    if (!is_read || leaves.count != type_leaf_count(slot->expr.type)) return (Value){0};
    if (slot->kind == SLOT_ITERATOR || !slot_is_uniform_number(slot))
        evaluation->is_varying |= expr_is_varying(&slot->expr);
    return (Value){slot->expr.type, leaves.count ? leaves.items : NEW(flattener->arena, Leaf)};
}

static Value read(Evaluator *evaluator, const Expr *expr) {
    if (expr->kind == EXPR_SLOT && ((const Slot *)expr)->kind != SLOT_IN_STREAM)
        return read_slot(evaluator, (const Slot *)expr);
    if (!evaluator->is_quiet)
        report_error(evaluator->compilation, expr->span, "not-evaluable",
                     "this value is needed before simulation, but is not known until then");
    return (Value){0};
}

Value structure_evaluate(Flattener *flattener, const Expr *expr, Place place, bool is_quiet, bool *is_varying) {
    if (is_error(expr)) return (Value){0};
    if (expr->kind == EXPR_LITERAL) return (Value){expr->type, expr->as.literal.leaves};
    Evaluation evaluation = {flattener, place, false};
    Evaluator evaluator = {.compilation = flattener->compilation,
                           .arena = flattener->arena,
                           .functions = {formula_run, flattener},
                           .read = read,
                           .context = &evaluation,
                           .is_quiet = is_quiet};
    Value value = flat_evaluate(&evaluator, expr);
    *is_varying |= evaluation.is_varying;
    return value;
}

/* The subscripts and conditions of loops, which are evaluated for every iteration. */
static bool quick_number(const Expr *expr, const double *loop, double *number) {
    if (expr->kind == EXPR_LITERAL) {
        *number = expr->as.literal.leaves->number;
        return true;
    }
    if (expr->kind == EXPR_SLOT) {
        const Slot *slot = (const Slot *)expr;
        if (slot->kind != SLOT_ITERATOR && !(slot_is_uniform_number(slot) && slot->step_count == 1)) return false;
        *number = slot->kind == SLOT_ITERATOR ? loop[slot->index] : slot_target(slot)->values->number;
        return true;
    }
    double left = 0;
    double right = 0;
    if (expr->kind == EXPR_SUM) {
        FOR_EACH (i, expr->as.sum.terms.count) {
            if (!quick_number(expr->as.sum.terms.items[i], loop, &right)) return false;
            left += expr->as.sum.is_subtracted[i] ? -right : right;
        }
        *number = left;
        return true;
    }
    if (expr->kind != EXPR_BINARY || !type_is_number(expr->as.binary.left->type) ||
        !quick_number(expr->as.binary.left, loop, &left) || !quick_number(expr->as.binary.right, loop, &right))
        return false;
    switch (expr->as.binary.op) {
    case BINARY_MULTIPLY: *number = left * right; return true;
    case BINARY_LESS: *number = left < right; return true;
    case BINARY_LESS_EQUAL: *number = left <= right; return true;
    case BINARY_GREATER: *number = left > right; return true;
    case BINARY_GREATER_EQUAL: *number = left >= right; return true;
    case BINARY_EQUAL: *number = left == right; return true;
    case BINARY_NOT_EQUAL: *number = left != right; return true;
    default: return false;
    }
}

bool structure_number(Flattener *flattener, const Expr *expr, Place place, bool is_quiet, double *number) {
    if (!is_error(expr) && quick_number(expr, place.loop, number)) return true;
    bool is_varying = false;
    Value value = structure_evaluate(flattener, expr, place, is_quiet, &is_varying);
    if (value.type) *number = value.leaves->number;
    return value.type;
}

static Value decide(const Context *context, const Expr *expr, bool is_on_size) {
    bool is_varying = false;
    bool is_quiet = context->trial || context->is_algorithm;
    Value value = structure_evaluate(context->flattener, expr, context->place, is_quiet, &is_varying);
    if (context->recording && is_varying && value.type)
        PUSH(context->arena, context->recording->guards,
             (Guard){expr, value, is_on_size, linear_relation(context->arena, expr)});
    if (context->recording && !value.type) context->recording->is_unique = true;
    return value;
}

Value structure_decide(const Context *context, const Expr *expr) {
    return decide(context, expr, false);
}

static bool may_size(const Context *context, const Expr *expr) {
    return expr_fixity(context->flattener, expr) <= (context->is_algorithm ? FIXITY_PARAMETRIC : FIXITY_EXTERNAL);
}

int32_t structure_size(const Context *context, const Expr *expr) {
    Value value = may_size(context, expr) ? structure_decide(context, expr) : (Value){0};
    if (!value.type) return SIZE_UNKNOWN;
    double size = value.leaves->number;
    if (size > MAX_LEAF_COUNT) typing_too_many_elements(context, expr->span);
    if (size < 0 && !context->is_algorithm)
        typing_error(context, expr->span, "negative-size", "the size is %.0f, which is negative (MLS 10.1)", size);
    return size < 0 || size > MAX_LEAF_COUNT ? SIZE_UNKNOWN : (int32_t)size;
}

int32_t structure_range_size(const Context *context, const Expr *range) {
    if (!may_size(context, range)) return SIZE_UNKNOWN;
    if (expr_is_varying(range)) {
        Value value = decide(context, range, true);
        return value.type ? value.type->dimensions[0].size : SIZE_UNKNOWN;
    }
    const Expr *parts[] = {range->as.range.start, range->as.range.step, range->as.range.stop};
    double numbers[] = {0, 1, 0};
    FOR_EACH (i, COUNT_OF(parts)) {
        Value value = parts[i] ? structure_decide(context, parts[i]) : (Value){0};
        if (parts[i] && !value.type) return SIZE_UNKNOWN;
        if (value.type) numbers[i] = value.leaves->number;
    }
    if (numbers[1] == 0) {
        if (!context->is_algorithm)
            typing_error(context, range->span, "zero-step", "the step of a range cannot be zero");
        return SIZE_UNKNOWN;
    }
    double size = flat_range_size(numbers[0], numbers[1], numbers[2]);
    if (size <= MAX_LEAF_COUNT) return (int32_t)size;
    if (!context->is_algorithm) typing_too_many_elements(context, range->span);
    return SIZE_UNKNOWN;
}

bool structure_require(const Context *context, const Expr *expr, const char *what) {
    if (is_error(expr)) return false;
    int32_t known_errors = context->flattener->compilation->error_count;
    if (expr_fixity(context->flattener, expr) <= FIXITY_EXTERNAL) return true;
    if (expr->variability > VARIABILITY_PARAMETER)
        typing_error(context, expr->span, "variability", "%s must be a parameter expression (MLS 3.8.3)", what);
    else if (context->flattener->compilation->error_count == known_errors && context->place.occurrence != NO_OCCURRENCE)
        typing_error(context, expr->span, "not-evaluable",
                     "%s must be known before simulation, but it depends on a parameter that has no value or has "
                     "fixed = false (MLS 4.5)",
                     what);
    return false;
}

static bool guard_holds(Flattener *flattener, const Guard *guard, Place place) {
    double number = 0;
    if (type_is_number(guard->expr->type))
        return structure_number(flattener, guard->expr, place, true, &number) && number == guard->value.leaves->number;
    bool is_varying = false;
    Value value = structure_evaluate(flattener, guard->expr, place, true, &is_varying);
    if (!value.type || !sizes_agree(value.type, guard->value.type)) return false;
    int32_t count = type_leaf_count(value.type);
    if (count != type_leaf_count(guard->value.type)) return false;
    return guard->is_on_size || memcmp(value.leaves, guard->value.leaves, sizeof(Leaf) * (size_t)count) == 0;
}

bool structure_is_common(const Context *context, const Expr *expr) {
    FOR_EACH (i, expr ? expr_child_count(expr) : 0)
        if (!structure_is_common(context, expr_child(expr, i))) return false;
    Node *base = expr && expr->kind == EXPR_SLOT ? ((const Slot *)expr)->base : NULL;
    if (!base || base->count <= 1) return true;
    bool is_varying = false;
    Guard first = {expr, structure_evaluate(context->flattener, expr, (Place){base, 0, NULL}, true, &is_varying), false,
                   NULL};
    for (int32_t i = 1; first.value.type && is_varying && i < base->count; i++) {
        if (guard_holds(context->flattener, &first, (Place){base, i, NULL})) continue;
        report_unsupported(context->flattener->compilation, expr->span,
                           "in a function or a package, a value that differs between the elements of the array '%s'",
                           node_path(context->flattener, base));
        return false;
    }
    return true;
}

bool recording_holds(Flattener *flattener, const Recording *recording, Place place) {
    if (recording->is_unique) return false;
    FOR_EACH (i, recording->guards.count) {
        const Guard *guard = &recording->guards.items[i];
        bool holds = guard->linear
                         ? linear_relation_holds(guard->linear, place.loop) == (guard->value.leaves->number != 0)
                         : guard_holds(flattener, guard, place);
        if (!holds) return false;
    }
    return true;
}
