/* The terms of expressions: leaves and operators. */
#include "compiler/flat/evaluate.h"
#include "compiler/units/walk.h"

#include <math.h>

static Value read_nothing(Evaluator *evaluator, const Expr *expr) {
    (void)evaluator;
    (void)expr;
    return (Value){0};
}

Value walk_evaluate(Walk *walk, const Expr *expr) {
    Evaluator evaluator = {.arena = walk->arena, .read = read_nothing, .is_quiet = true};
    return flat_evaluate(&evaluator, expr);
}

static const Term *declared_element(Walk *walk, const Type *type, const UnitAttributes *units, int32_t element,
                                    double value) {
    if (type->kind != TYPE_REAL) return &PLAIN_TERM;
    const Term *term = catalog_term(walk->reading->catalog, units, element, value);
    return term ? term : &FREE_TERM;
}

static Terms read_declared(Walk *walk, const Type *type, const UnitAttributes *units) {
    int32_t count = type_leaf_count(type);
    bool is_mixed = type_has_fields(type) || (units && units->element_units);
    if (!is_mixed) return terms_uniform(type, declared_element(walk, type, units, 0, NAN));
    if (count <= 0) return terms_uniform(type, &FREE_TERM);
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
    int32_t filled = 0;
    FOR_EACH (i, type_has_fields(type) ? type->as.record->count : 0) {
        const Field *field = &type->as.record->fields[i];
        Terms own = walk_declared(walk, field->type, field->units);
        FOR_EACH (leaf, type_leaf_count(field->type)) items[filled++] = terms_at(own, leaf);
    }
    for (int32_t i = filled; i < count; i++)
        items[i] = filled ? items[i - filled] : declared_element(walk, type, units, i, NAN);
    return terms_of(type, items);
}

Terms walk_declared(Walk *walk, const Type *type, const UnitAttributes *units) {
    if (!type_has_fields(type) || type->rank > 0) return read_declared(walk, type, units);
    const Terms *known = map_get(&walk->reading->declared_records, type->as.record);
    if (known) return *known;
    Terms declared = read_declared(walk, type, units);
    map_put(walk->arena, &walk->reading->declared_records, type->as.record, COPY_ARRAY(walk->arena, &declared, 1));
    return declared;
}

/* A soft value gives a variable no unit. One that holds such a number is like a named constant. */
static const Term *overlay_leaf(Walk *walk, const Expr *expr, const Term *declared, const Term *actual) {
    (void)expr;
    if (declared != &FREE_TERM) return declared;
    return term_is_soft(actual) ? term_constant(walk->arena, actual->kind == TERM_NUMBER ? actual->value : NAN, false)
                                : actual;
}

Terms walk_overlay(Walk *walk, Terms declared, Terms actual) {
    const Type *type = type_leaf_count(declared.type) == SIZE_UNKNOWN && declared.type->rank == actual.type->rank
                           ? actual.type
                           : declared.type;
    return walk_map(walk, &(Expr){.type = type}, overlay_leaf, declared, actual);
}

static const Term *literal_leaf(Walk *walk, const Expr *expr, int32_t leaf) {
    TypeKind kind = type_leaf_kind(expr->type, leaf);
    if (kind != TYPE_REAL && kind != TYPE_INTEGER) return &PLAIN_TERM;
    double value = expr->as.literal.leaves[leaf].number;
    if (!expr->as.literal.name && !expr->as.literal.units) return term_literal(walk->arena, value);
    const Term *declared = catalog_term(walk->reading->catalog, expr->as.literal.units, leaf, value);
    return declared ? declared : term_constant(walk->arena, value, kind == TYPE_INTEGER);
}

static Terms walk_literal(Walk *walk, const Expr *expr) {
    if (type_has_fields(expr->type)) return walk_declared(walk, expr->type, NULL);
    int32_t count = type_leaf_count(expr->type);
    if (count == 1) return terms_uniform(expr->type, literal_leaf(walk, expr, 0));
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
    FOR_EACH (i, count) items[i] = literal_leaf(walk, expr, i);
    return terms_of(expr->type, items);
}

static const Term *term_of_slot(Walk *walk, const Type *type, int32_t first, int32_t leaf) {
    const Catalog *catalog = walk->reading->catalog;
    int32_t slot = first + leaf;
    Operand operand = walk->row[slot];
    if (operand < 0) return type_leaf_kind(type, leaf) == TYPE_REAL ? &FREE_TERM : &PLAIN_TERM;
    const UnitClass *own = &catalog->classes.items[catalog->class_of[operand]];
    if (own->term || walk->reads_target) return own->term ? own->term : &FREE_TERM;
    const Term *assigned = walk->assigned ? walk->assigned[walk->first_slot[slot]].term : NULL;
    return assigned ? assigned : term_unknown(walk->arena, slot, own->offset);
}

static Terms walk_slots(Walk *walk, const Type *type, int32_t first) {
    int32_t count = type_leaf_count(type);
    if (count <= 1) return terms_uniform(type, count == 1 ? term_of_slot(walk, type, first, 0) : &FREE_TERM);
    const Catalog *catalog = walk->reading->catalog;
    const Operand *operands = walk->row + first;
    bool are_classes_alike = walk->reading->is_lumped && !walk->assigned;
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
    FOR_EACH (i, count) {
        bool repeats = are_classes_alike && i > 0 && operands[i] >= 0 && operands[i - 1] >= 0 &&
                       catalog->class_of[operands[i]] == catalog->class_of[operands[i - 1]];
        items[i] = repeats ? items[i - 1] : term_of_slot(walk, type, first, i);
    }
    return terms_of(type, items);
}

static Terms walk_local(Walk *walk, const Expr *expr) {
    const Local *local = expr->as.local;
    const Terms *value = walk->reads_target ? NULL : map_get(&walk->frame->values, local);
    return value ? *value : walk_declared(walk, local->type, local->units);
}

static const Term *negate_leaf(Walk *walk, const Expr *expr, const Term *term, const Term *same) {
    (void)expr;
    (void)same;
    return term_negation(walk->arena, term);
}

static Terms walk_sum(Walk *walk, const Expr *expr) {
    ExprList list = expr->as.sum.terms;
    Terms *parts = NEW_ARRAY(walk->arena, Terms, list.count);
    FOR_EACH (i, list.count) {
        parts[i] = walk_expr(walk, list.items[i]);
        if (expr->as.sum.is_subtracted[i]) parts[i] = walk_map(walk, list.items[i], negate_leaf, parts[i], parts[i]);
    }
    return walk_join_all(walk, (Meeting){.demand = DEMAND_SUM, .span = expr->span}, parts, list.items, list.count);
}

const Term *walk_multiply(Walk *walk, const Expr *expr, const Term *left, const Term *right) {
    walk_settle(walk, expr_child(expr, 0), left);
    walk_settle(walk, expr_child(expr, expr_child_count(expr) - 1), right);
    bool divides = expr->kind == EXPR_BINARY && expr->as.binary.op == BINARY_DIVIDE;
    if (divides && right->has_celsius)
        walk_warn(walk, (Meeting){.span = expr->span, .left = expr->as.binary.right, .subject = "a divisor"},
                  FAULT_CELSIUS_FACTOR, right);
    return term_product(walk->arena, walk->units, left, right, divides ? -1 : 1);
}

static const Term *power_leaf(Walk *walk, const Expr *expr, const Term *base, const Term *exponent) {
    const Expr *left = expr->as.binary.left, *right = expr->as.binary.right;
    walk_settle(walk, left, base);
    walk_require(walk, (Meeting){.demand = DEMAND_PURE, expr->span, NULL, right, "an exponent"}, &ONE_TERM, exponent);
    if (right->variability == VARIABILITY_CONSTANT && isfinite(exponent->value)) {
        if (exponent->value == 4 && base->has_celsius)
            walk_warn(walk, (Meeting){.span = expr->span, .left = left, .subject = "raised to the fourth power"},
                      FAULT_CELSIUS_FACTOR, base);
        Term one = {.kind = TERM_NUMBER, .value = 1};
        return exponent->value == 0 ? &PLAIN_TERM : term_product(walk->arena, walk->units, &one, base, exponent->value);
    }
    if (base->kind == TERM_NUMBER) return &PLAIN_TERM; /* an exponential function */
    bool is_pure = base->kind == TERM_QUANTITY && base->unknown_count == 0 && unit_is_one(walk->units, base->unit);
    return is_pure ? term_derived(walk->arena, base) : &FREE_TERM;
}

static Terms walk_binary(Walk *walk, const Expr *expr) {
    const Expr *first = expr->as.binary.left, *second = expr->as.binary.right;
    Terms left = walk_expr(walk, first), right = walk_expr(walk, second);
    BinaryOperator op = expr->as.binary.op;
    if (op == BINARY_MULTIPLY || op == BINARY_DIVIDE) return walk_map(walk, expr, walk_multiply, left, right);
    if (op == BINARY_POWER) return walk_map(walk, expr, power_leaf, left, right);
    if (op == BINARY_MATRIX_PRODUCT) return walk_matrix_product(walk, expr, left, right);
    if (binary_is_relation(op))
        walk_require_all(walk, (Meeting){.demand = DEMAND_COMPARISON, expr->span, first, second, NULL}, left, right);
    return terms_uniform(expr->type, op == BINARY_MATRIX_POWER ? &FREE_TERM : &PLAIN_TERM);
}

static Terms walk_alternatives(Walk *walk, const Expr *expr, Demand demand, const Expr *first, const Expr *second) {
    const Expr *exprs[] = {first, second};
    Terms parts[2];
    FOR_EACH (i, 2) parts[i] = walk_expr(walk, exprs[i]);
    return walk_join_all(walk, (Meeting){.demand = demand, .span = expr->span, .subject = "a range"}, parts, exprs, 2);
}

static Terms walk_items(Walk *walk, const Expr *expr) {
    ExprList list = expr->as.items;
    Terms *parts = NEW_ARRAY(walk->arena, Terms, list.count);
    FOR_EACH (i, list.count) {
        parts[i] = walk_expr(walk, list.items[i]);
        if (expr->kind != EXPR_RECORD) continue;
        const Field *field = &expr->type->as.record->fields[i];
        Terms declared = walk_declared(walk, field->type, field->units);
        if (walk->reading->includes_libraries || !catalog_is_library(walk->reading->catalog, list.items[i]->span))
            walk_require_all(walk, (Meeting){.demand = DEMAND_ARGUMENT, expr->span, NULL, list.items[i], field->name},
                             declared, parts[i]);
        parts[i] = walk_overlay(walk, declared, parts[i]);
    }
    bool takes_shape = expr->kind == EXPR_ARRAY && list.count > 0 && type_leaf_count(expr->type) == SIZE_UNKNOWN;
    const Type *type = takes_shape ? type_array_of(walk->arena, parts[0].type, list.count) : expr->type;
    return walk_concatenate(walk, type, parts, list.count);
}

Terms walk_expr(Walk *walk, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_LITERAL: return walk_literal(walk, expr);
    case EXPR_SLOT: return walk_slots(walk, expr->type, expr->as.slot);
    case EXPR_LOCAL: return walk_local(walk, expr);
    case EXPR_TIME: return terms_uniform(expr->type, walk->reading->time);
    case EXPR_NEGATE: {
        Terms operand = walk_expr(walk, expr->as.operand);
        return walk_map(walk, expr, negate_leaf, operand, operand);
    }
    case EXPR_NOT: return walk_expr(walk, expr->as.operand);
    case EXPR_SUM: return walk_sum(walk, expr);
    case EXPR_BINARY: return walk_binary(walk, expr);
    case EXPR_IF:
        walk_expr(walk, expr->as.choice.condition);
        return walk_alternatives(walk, expr, DEMAND_BRANCHES, expr->as.choice.then, expr->as.choice.otherwise);
    case EXPR_RANGE:
        if (expr->type->kind != TYPE_REAL) return terms_uniform(expr->type, &PLAIN_TERM);
        return terms_uniform(
            expr->type, walk_alternatives(walk, expr, DEMAND_OPERANDS, expr->as.range.start, expr->as.range.stop).each);
    case EXPR_ARRAY:
    case EXPR_RECORD: return walk_items(walk, expr);
    case EXPR_FIELD: return walk_field(walk, expr);
    case EXPR_SUBSCRIPT: return walk_subscript(walk, expr);
    case EXPR_COMPREHENSION: return walk_comprehension(walk, expr);
    case EXPR_BUILTIN: return walk_builtin(walk, expr);
    case EXPR_CALL: return walk_call(walk, expr)[0];
    case EXPR_TUPLE:
    case EXPR_FUNCTION: return terms_uniform(expr->type, &FREE_TERM);
    }
    UNREACHABLE();
}
