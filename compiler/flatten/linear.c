/* Linear forms of Integer expressions, and the conditions and rows of operands that are made of them. */
#include "compiler/flatten/linear.h"

enum { MOST_ITERATORS = 4 };

/* constant + the sum of factors[k] * loop[iterators[k]], in Integers. */
typedef struct {
    double constant, factors[MOST_ITERATORS];
    int32_t count, iterators[MOST_ITERATORS];
} Linear;

struct LinearRelation {
    Linear difference;
    bool if_less, if_equal, if_greater;
};

typedef struct {
    Linear position; /* from 0 */
    int32_t size;
} Axis;

typedef struct {
    const Slot *slot;
    int32_t axis_count, first_variable;
} Address;

struct LinearRow {
    VECTOR(Address) addresses;
    VECTOR(Axis) axes; /* of all addresses, end to end */
};

static bool add_scaled(Linear *sum, const Expr *expr, double factor);

static bool add_slot(Linear *sum, const Slot *slot, double factor) {
    if (slot_is_uniform_number(slot) && slot->step_count == 1) {
        sum->constant += factor * slot_target(slot)->values->number;
        return true;
    }
    if (slot->kind != SLOT_ITERATOR || sum->count == MOST_ITERATORS) return false;
    sum->factors[sum->count] = factor;
    sum->iterators[sum->count++] = slot->index;
    return true;
}

static bool add_product(Linear *sum, const Expr *coefficient, const Expr *expr, double factor) {
    Linear value = {0};
    return add_scaled(&value, coefficient, factor) && value.count == 0 && add_scaled(sum, expr, value.constant);
}

static bool add_scaled(Linear *sum, const Expr *expr, double factor) {
    if (!is_scalar(expr, TYPE_INTEGER)) return false;
    if (expr->kind == EXPR_LITERAL) {
        sum->constant += factor * expr->as.literal.leaves->number;
        return true;
    }
    if (expr->kind == EXPR_SLOT) return add_slot(sum, (const Slot *)expr, factor);
    if (expr->kind == EXPR_NEGATE) return add_scaled(sum, expr->as.operand, -factor);
    if (expr->kind == EXPR_BINARY && expr->as.binary.op == BINARY_MULTIPLY) {
        const Expr *left = expr->as.binary.left, *right = expr->as.binary.right;
        return expr_is_varying(left) ? add_product(sum, right, left, factor) : add_product(sum, left, right, factor);
    }
    if (expr->kind != EXPR_SUM) return false;
    FOR_EACH (i, expr->as.sum.terms.count)
        if (!add_scaled(sum, expr->as.sum.terms.items[i], expr->as.sum.is_subtracted[i] ? -factor : factor))
            return false;
    return true;
}

static inline double value_of(const Linear *linear, const double *loop) {
    double value = linear->constant;
    FOR_EACH (k, linear->count) value += linear->factors[k] * loop[linear->iterators[k]];
    return value;
}

const LinearRelation *linear_relation(Arena *arena, const Expr *condition) {
    if (condition->kind != EXPR_BINARY || !binary_is_relation(condition->as.binary.op)) return NULL;
    BinaryOperator op = condition->as.binary.op;
    LinearRelation relation = {.if_less = op == BINARY_LESS || op == BINARY_LESS_EQUAL || op == BINARY_NOT_EQUAL,
                               .if_equal = op == BINARY_EQUAL || op == BINARY_LESS_EQUAL || op == BINARY_GREATER_EQUAL,
                               .if_greater =
                                   op == BINARY_GREATER || op == BINARY_GREATER_EQUAL || op == BINARY_NOT_EQUAL};
    bool is_linear = add_scaled(&relation.difference, condition->as.binary.left, 1) &&
                     add_scaled(&relation.difference, condition->as.binary.right, -1);
    return is_linear ? COPY_ARRAY(arena, &relation, 1) : NULL;
}

bool linear_relation_holds(const LinearRelation *relation, const double *loop) {
    double difference = value_of(&relation->difference, loop);
    return difference < 0 ? relation->if_less : difference > 0 ? relation->if_greater : relation->if_equal;
}

/* An iterator, or one scalar in regular arrays. */
static bool add_address(Arena *arena, LinearRow *row, const Slot *slot) {
    Address address = {.slot = slot};
    if (slot->kind != SLOT_ITERATOR) {
        const Node *target = slot_target(slot);
        if (slot->kind != SLOT_VARIABLE || slot->expr.type->rank > 0 || slot->step_count == 0 || !target->scalar)
            return false;
        address.first_variable = target->first_variable;
    }
    FOR_EACH (i, slot->step_count) {
        const Type *shape = slot->steps[i].node->shape;
        if (!shape) return false;
        FOR_EACH (j, shape->rank) {
            Axis axis = {.position.constant = -1, .size = shape->dimensions[j].size};
            if (!add_scaled(&axis.position, slot->steps[i].subscripts[j], 1)) return false;
            PUSH(arena, row->axes, axis);
        }
        address.axis_count += shape->rank;
    }
    PUSH(arena, row->addresses, address);
    return true;
}

const LinearRow *linear_row(Arena *arena, const Variant *variant) {
    if (variant->slots.count != variant->row_size) return NULL;
    LinearRow *row = NEW(arena, LinearRow);
    FOR_EACH (i, variant->slots.count)
        if (!add_address(arena, row, variant->slots.items[i])) return NULL;
    return row;
}

bool linear_row_write(Flattener *flattener, const LinearRow *row, Place place) {
    FlatModel *model = flattener->model;
    int32_t count = row->addresses.count;
    RESERVE(flattener->arena, model->operands, count);
    Operand *operands = model->operands.items + model->operands.count;
    int32_t next_axis = 0;
    FOR_EACH (i, count) {
        const Address *address = &row->addresses.items[i];
        const Slot *slot = address->slot;
        if (slot->kind == SLOT_ITERATOR) {
            operands[i] = slot_number_operand(flattener, place.loop[slot->index]);
            continue;
        }
        int32_t occurrence = slot->base == place.node ? place.occurrence : place_occurrence(place, slot->base);
        if (occurrence < 0) return false;
        FOR_EACH (j, address->axis_count) {
            const Axis *axis = &row->axes.items[next_axis++];
            double position = value_of(&axis->position, place.loop);
            if (position < 0 || position >= axis->size) return false;
            occurrence = occurrence * axis->size + (int32_t)position;
        }
        operands[i] = address->first_variable + occurrence;
    }
    model->operands.count += count;
    return true;
}
