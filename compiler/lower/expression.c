/* Expressions become lists of terms, one per leaf. */
#include "compiler/lower/lowering.h"

const Term **new_leaves(Lowering *lowering, int32_t count) {
    return NEW_ARRAY(lowering->arena, const Term *, count);
}

Terms scalar_terms(Lowering *lowering, const Type *type, const Term *term) {
    return term ? (Terms){type, COPY_ARRAY(lowering->arena, &term, 1)} : NO_TERMS;
}

const Type *sized_type(Lowering *lowering, const Type *type, const Type *shape) {
    if (type_has_fields(type)) return shape;
    return type_same_sizes(type, shape) ? type
                                        : type_with_dimensions(lowering->arena, type, shape->rank, shape->dimensions);
}

void bind_local(Lowering *lowering, const Local *local, Terms value) {
    Storage *storage = NEW(lowering->arena, Storage);
    storage->type = sized_type(lowering, local->type, value.type);
    storage->cells = COPY_ARRAY(lowering->arena, value.leaves, type_leaf_count(value.type));
    map_put(lowering->arena, &lowering->locals, local, storage);
}

void unbind_local(Lowering *lowering, const Local *local) {
    map_put(lowering->arena, &lowering->locals, local, NULL);
}

const Type *variable_type(const Lowering *lowering, const Expr *expr) {
    if (expr->kind == EXPR_SLOT) return expr->type;
    const Storage *storage = expr->kind == EXPR_LOCAL ? map_get(&lowering->locals, expr->as.local) : NULL;
    return storage ? storage->type : NULL;
}

static const Term *read_pre(Lowering *lowering, const Term *variable, Span span) {
    const Place *place = place_of(lowering, variable);
    if (place && place->variability == VARIABILITY_CONTINUOUS && !lowering->context.is_in_when && !lowering->is_initial)
        report_pedantic(lowering->lowerer->compilation, span, "pre-of-continuous",
                        "outside the body of a when, pre needs a discrete variable, and %s is continuous",
                        place_name(lowering, variable));
    return pre_term(lowering, variable);
}

const Term *read_leaf(Lowering *lowering, const Expr *variable, int32_t leaf) {
    Reading reading = lowering->context.reading;
    const Term **cell = NULL;
    if (variable->kind == EXPR_LOCAL)
        cell = &((Storage *)map_get(&lowering->locals, variable->as.local))->cells[leaf];
    else if (lowering->cells && (reading == READ_CURRENT || reading == READ_ADDRESS))
        cell = &lowering->cells[first_position(lowering, variable->as.slot + leaf)];
    if (reading == READ_ADDRESS) {
        PUSH(lowering->arena, lowering->addresses, cell);
        return number_term(lowering, lowering->addresses.count - 1);
    }
    if (cell && *cell) return *cell;
    const Term *term = operand_term(lowering, variable->as.slot + leaf);
    return reading == READ_PRE ? read_pre(lowering, term, variable->span) : term;
}

static Terms lower_variable(Lowering *lowering, const Expr *expr) {
    const Type *type = variable_type(lowering, expr);
    if (!type)
        return get_stuck(lowering, expr->span, "an operator of time on the iterator of a loop of unknown length");
    int32_t count = type_leaf_count(type);
    const Term **leaves = new_leaves(lowering, count);
    FOR_EACH (i, count) leaves[i] = read_leaf(lowering, expr, i);
    return (Terms){type, leaves};
}

static Terms lower_literal(Lowering *lowering, const Expr *expr) {
    int32_t count = type_leaf_count(expr->type);
    const Term **leaves = new_leaves(lowering, count);
    const TypeKind *kinds = type_leaf_kinds(lowering->arena, expr->type);
    FOR_EACH (i, count) {
        Leaf leaf = expr->as.literal.leaves[i];
        leaves[i] = kinds[i] == TYPE_STRING ? term_string(lowering->symbolic, leaf.string ? leaf.string : "")
                                            : number_term(lowering, leaf.number);
    }
    return (Terms){expr->type, leaves};
}

static bool same_sizes(const Type *left, const Type *right) {
    return type_same_sizes(left, right) && type_leaf_count(left) == type_leaf_count(right);
}

const Term *repeated(Lowering *lowering, const Term *scalar, int32_t count, Span span) {
    enum { MOST_REPEATS = 16 };
    return count > MOST_REPEATS ? kept_small(lowering, scalar, span) : scalar;
}

Terms map_elements(Lowering *lowering, const Expr *expr, const Terms *values, int32_t count,
                   ElementOperation *operation) {
    if (!values) return NO_TERMS;
    const Type *shape = values[0].type;
    FOR_EACH (i, count) {
        if (!values[i].type) return NO_TERMS;
        if (shape->rank == 0) shape = values[i].type;
        if (values[i].type->rank > 0 && !same_sizes(shape, values[i].type))
            return get_stuck(lowering, expr->span, "an operation on arrays of different sizes");
    }
    int32_t leaf_count = type_leaf_count(shape);
    const Term **leaves = new_leaves(lowering, leaf_count), **arguments = new_leaves(lowering, count);
    FOR_EACH (i, count)
        if (values[i].type->rank == 0) arguments[i] = repeated(lowering, values[i].leaves[0], leaf_count, expr->span);
    FOR_EACH (leaf, leaf_count) {
        FOR_EACH (i, count)
            if (values[i].type->rank > 0) arguments[i] = values[i].leaves[leaf];
        leaves[leaf] = operation(lowering, expr, arguments);
        if (!leaves[leaf]) return NO_TERMS;
    }
    return (Terms){sized_type(lowering, expr->type, shape), leaves};
}

static const Term *unary_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    return term_unary(lowering->symbolic, expr->kind == EXPR_NOT ? OP_NOT : OP_NEGATE, arguments[0]);
}

static const Term *sum_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    Symbolic *symbolic = lowering->symbolic;
    int32_t count = expr->as.sum.terms.count;
    if (expr->type->kind == TYPE_STRING) {
        const Term *joined = arguments[0];
        for (int32_t i = 1; i < count; i++)
            joined = term_make(symbolic, OP_STRING, STRING_JOIN, 2, (const Term *[]){joined, arguments[i]});
        return joined;
    }
    const Term **addends = new_leaves(lowering, count);
    FOR_EACH (i, count)
        addends[i] = expr->as.sum.is_subtracted[i] ? term_unary(symbolic, OP_NEGATE, arguments[i]) : arguments[i];
    return term_make(symbolic, OP_SUM, 0, count, addends);
}

static const Term *relation(Lowering *lowering, const Expr *expr, const Term *left, const Term *right) {
    Symbolic *symbolic = lowering->symbolic;
    BinaryOperator op = expr->as.binary.op;
    if (op == BINARY_EQUAL || op == BINARY_NOT_EQUAL) {
        const Term *equal = settle(lowering, term_binary(symbolic, OP_EQUAL, left, right));
        return op == BINARY_EQUAL ? equal : term_unary(symbolic, OP_NOT, equal);
    }
    if (expr->as.binary.left->type->kind == TYPE_STRING) {
        left = term_make(symbolic, OP_STRING, STRING_COMPARE, 2, (const Term *[]){left, right});
        right = number_term(lowering, 0);
    }
    bool or_equal = op == BINARY_LESS_EQUAL || op == BINARY_GREATER_EQUAL;
    bool is_reversed = op == BINARY_GREATER || op == BINARY_GREATER_EQUAL;
    return lower_less(lowering, is_reversed ? right : left, is_reversed ? left : right, or_equal, expr->span);
}

static const Term *binary_element(Lowering *lowering, const Expr *expr, const Term *const *arguments) {
    Symbolic *symbolic = lowering->symbolic;
    const Term *left = arguments[0], *right = arguments[1];
    switch (expr->as.binary.op) {
    case BINARY_MULTIPLY:
    case BINARY_MATRIX_PRODUCT: return term_binary(symbolic, OP_MULTIPLY, left, right);
    case BINARY_DIVIDE: return term_binary(symbolic, OP_DIVIDE, left, right);
    case BINARY_POWER:
    case BINARY_MATRIX_POWER: return term_binary(symbolic, OP_POWER, left, settle(lowering, right));
    case BINARY_AND: return term_binary(symbolic, OP_AND, left, right);
    case BINARY_OR: return term_binary(symbolic, OP_OR, left, right);
    default: return relation(lowering, expr, left, right);
    }
}

static Terms lower_binary(Lowering *lowering, const Expr *expr) {
    BinaryOperator op = expr->as.binary.op;
    Terms left = lower_expr(lowering, expr->as.binary.left);
    Terms right = left.type ? lower_expr(lowering, expr->as.binary.right) : NO_TERMS;
    if (!left.type || !right.type) return NO_TERMS;
    if (op == BINARY_MATRIX_PRODUCT && left.type->rank > 0 && right.type->rank > 0)
        return multiply_matrices(lowering, expr, left, right);
    if (op == BINARY_MATRIX_POWER && left.type->rank > 0) return raise_matrix(lowering, expr, left, right);
    return map_elements(lowering, expr, (Terms[]){left, right}, 2, binary_element);
}

static Terms lower_assuming(Lowering *lowering, const Expr *expr, const Term *condition) {
    Context outer = lowering->context;
    assume(lowering, condition);
    Terms value = lower_expr(lowering, expr);
    lowering->context = outer;
    return value;
}

static Terms lower_if(Lowering *lowering, const Expr *expr) {
    const Term *condition = lower_scalar(lowering, expr->as.choice.condition);
    if (!condition) return NO_TERMS;
    if (term_is_number(condition, 1) || term_is_number(condition, 0)) {
        Terms taken = lower_expr(lowering, condition->number ? expr->as.choice.then : expr->as.choice.otherwise);
        return taken.type ? (Terms){sized_type(lowering, expr->type, taken.type), taken.leaves} : NO_TERMS;
    }
    Terms then = lower_assuming(lowering, expr->as.choice.then, condition);
    if (!then.type) return NO_TERMS;
    Terms otherwise =
        lower_assuming(lowering, expr->as.choice.otherwise, term_unary(lowering->symbolic, OP_NOT, condition));
    if (!otherwise.type) return NO_TERMS;
    if (!same_sizes(then.type, otherwise.type))
        return get_stuck(lowering, expr->span, "an if-expression whose size is decided during the run");
    int32_t count = type_leaf_count(then.type);
    const Term **leaves = new_leaves(lowering, count);
    condition = repeated(lowering, condition, count, expr->span);
    FOR_EACH (i, count) leaves[i] = term_if(lowering->symbolic, condition, then.leaves[i], otherwise.leaves[i]);
    return (Terms){sized_type(lowering, expr->type, then.type), leaves};
}

static Terms lower_record(Lowering *lowering, const Expr *expr) {
    Terms *fields = lower_list(lowering, expr->as.items);
    if (!fields) return NO_TERMS;
    Record *record = COPY_ARRAY(lowering->arena, expr->type->as.record, 1);
    Field *sized_fields = COPY_ARRAY(lowering->arena, record->fields, record->count);
    FOR_EACH (i, record->count) {
        if (!fields[i].type) return get_stuck(lowering, expr->span, "a record with a field that has no value");
        sized_fields[i].type = sized_type(lowering, sized_fields[i].type, fields[i].type);
    }
    record->fields = sized_fields;
    Type *type = COPY_ARRAY(lowering->arena, expr->type, 1);
    type->as.record = record;
    int32_t count;
    const Term **leaves = join_leaves(lowering, fields, record->count, &count);
    return (Terms){count == type_leaf_count(expr->type) ? expr->type : type, leaves};
}

static Terms lower_field(Lowering *lowering, const Expr *expr) {
    Terms records = lower_expr(lowering, expr->as.field.record);
    if (!records.type) return NO_TERMS;
    return gather_terms(lowering, flat_gather_field(lowering->arena, records.type, expr->as.field.index),
                        records.leaves);
}

Terms lower_expr(Lowering *lowering, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_LITERAL: return lower_literal(lowering, expr);
    case EXPR_SLOT:
    case EXPR_LOCAL: return lower_variable(lowering, expr);
    case EXPR_TIME:
        return scalar_terms(lowering, expr->type,
                            builtin_term(lowering, &lowering->time, lowering->lowerer->dae->time));
    case EXPR_NEGATE:
    case EXPR_NOT:
        return map_elements(lowering, expr, (Terms[]){lower_expr(lowering, expr->as.operand)}, 1, unary_element);
    case EXPR_SUM:
        return map_elements(lowering, expr, lower_list(lowering, expr->as.sum.terms), expr->as.sum.terms.count,
                            sum_element);
    case EXPR_BINARY: return lower_binary(lowering, expr);
    case EXPR_IF: return lower_if(lowering, expr);
    case EXPR_RANGE: return lower_range(lowering, expr);
    case EXPR_ARRAY: return stack_items(lowering, expr, lower_list(lowering, expr->as.items), expr->as.items.count);
    case EXPR_RECORD: return lower_record(lowering, expr);
    case EXPR_FIELD: return lower_field(lowering, expr);
    case EXPR_SUBSCRIPT: return lower_subscript(lowering, expr);
    case EXPR_COMPREHENSION: return lower_comprehension(lowering, expr);
    case EXPR_BUILTIN: return lower_builtin(lowering, expr);
    case EXPR_CALL: return lower_call(lowering, expr);
    case EXPR_TUPLE:
    case EXPR_FUNCTION: return get_stuck(lowering, expr->span, "a list of outputs or a function in this place");
    }
    UNREACHABLE();
}

Terms lower_as(Lowering *lowering, const Expr *expr, Reading reading) {
    Reading outer = lowering->context.reading;
    lowering->context.reading = reading;
    Terms value = lower_expr(lowering, expr);
    lowering->context.reading = outer;
    return value;
}

const Term *lower_scalar(Lowering *lowering, const Expr *expr) {
    Terms value = lower_expr(lowering, expr);
    return value.type ? value.leaves[0] : NULL;
}

Terms *lower_list(Lowering *lowering, ExprList list) {
    Terms *values = NEW_ARRAY(lowering->arena, Terms, list.count);
    FOR_EACH (i, list.count) {
        if (!list.items[i]) continue;
        values[i] = lower_expr(lowering, list.items[i]);
        if (!values[i].type) return NULL;
    }
    return values;
}
