/* Parts of values. A modifier of an array of components, or the binding of a record, is taken apart once for each
 * element or field, so the selection is moved inside the expression to keep each part as small as its share. */
#include "compiler/flatten/typing.h"

int32_t record_field_index(const Record *record, Name name) {
    FOR_EACH (i, record->count)
        if (record->fields[i].name == name) return i;
    return -1;
}

static const Type *subscripted_type(const Context *context, const Type *array, const Expr **subscripts) {
    Dimension *dimensions = NEW_ARRAY(context->arena, Dimension, array->rank);
    int32_t rank = 0;
    FOR_EACH (i, array->rank) {
        if (!subscripts[i])
            dimensions[rank++] = array->dimensions[i];
        else if (subscripts[i]->type->rank > 0)
            dimensions[rank++] = (Dimension){subscripts[i]->type->dimensions[0].size, NULL};
    }
    return rank ? type_with_dimensions(context->arena, array, rank, dimensions) : type_element(context, array);
}

const Expr *select_subscripts(const Context *context, const Expr *array, const Expr **subscripts, Span span) {
    Variability variability = array->variability;
    bool selects = false;
    FOR_EACH (i, array->type->rank) {
        if (!subscripts[i]) continue;
        if (is_error(subscripts[i])) return subscripts[i];
        variability = variability_max(variability, subscripts[i]->variability);
        selects = true;
    }
    if (!selects) return array;
    const Type *type = subscripted_type(context, array->type, subscripts);
    Expr *expr = expr_new(context->arena, EXPR_SUBSCRIPT, type, variability, span);
    expr->as.subscript.array = array;
    expr->as.subscript.subscripts = (ExprList){array->type->rank, subscripts};
    return expr;
}

static const Expr *plain_item(const Context *context, const Expr *array, const Expr *position) {
    /* Each element would otherwise compute the whole array to take one item. */
    bool is_costly = context->splitting && array->kind != EXPR_SLOT && type_leaf_count(array->type) > SHORT_ARRAY;
    const Expr *held = is_costly ? binding_hold(context, array) : NULL;
    if (held) return select_item(context, held, position);
    const Expr **subscripts = NEW_ARRAY(context->arena, const Expr *, array->type->rank);
    subscripts[0] = position;
    return select_subscripts(context, array, subscripts, array->span);
}

/* Puts `position` into the first subscript that leaves a dimension. */
static bool narrow(const Context *context, const Expr **subscripts, int32_t count, const Expr *position) {
    FOR_EACH (i, count) {
        if (subscripts[i] && subscripts[i]->type->rank == 0) continue;
        subscripts[i] = subscripts[i] ? select_item(context, subscripts[i], position) : position;
        return true;
    }
    return false;
}

/* Whether what it selects may differ in size from one element to the next. */
static bool is_ragged(const Slot *slot) {
    FOR_EACH (i, slot->step_count)
        if (slot->steps[i].node->irregularity) return true;
    return slot->expr.type->kind == TYPE_RECORD && !slot_target(slot)->type;
}

static const Expr *slot_item(const Context *context, const Slot *array, const Expr *position) {
    Slot *slot = COPY_ARRAY(context->arena, array, 1);
    Step *steps = COPY_ARRAY(context->arena, array->steps, array->step_count);
    slot->steps = steps;
    slot->seal = 0;
    slot->expr.type = type_item(context->arena, array->expr.type);
    FOR_EACH (i, slot->step_count) {
        int32_t rank = steps[i].node->dimensions.count;
        if (rank == 0) continue;
        steps[i].subscripts = COPY_ARRAY(context->arena, steps[i].subscripts, rank);
        if (narrow(context, steps[i].subscripts, rank, position)) break;
    }
    if (slot->kind == SLOT_VARIABLE && is_ragged(slot)) slot_retype(context, slot);
    return &slot->expr;
}

static const Expr *range_item(const Context *context, const Expr *range, const Expr *position) {
    const Expr *start = range->as.range.start;
    const Expr *step = range->as.range.step;
    const Type *type = type_element(context, range->type);
    bool is_literal = start->kind == EXPR_LITERAL && (!step || step->kind == EXPR_LITERAL);
    if (is_literal && position->kind == EXPR_LITERAL) {
        double offset = (position->as.literal.leaves->number - 1) * (step ? step->as.literal.leaves->number : 1);
        return expr_number(context->arena, type, start->as.literal.leaves->number + offset, range->span);
    }
    if (!is_numeric(type)) return plain_item(context, range, position);
    if (is_literal && !step && start->as.literal.leaves->number == 1 && type->kind == TYPE_INTEGER) return position;
    const Expr *offset =
        position->kind == EXPR_LITERAL
            ? build_integer(context, position->as.literal.leaves->number - 1, range->span)
            : build_sum(context, position, build_integer(context, 1, range->span), true, position->type);
    if (step) offset = build_binary(context, BINARY_MULTIPLY, offset, step, type, range->span);
    return build_sum(context, start, offset, false, type);
}

static const Expr *listed_item(const Context *context, const Expr *array, const Expr *position) {
    Value value = structure_decide(context, position);
    if (!value.type) return build_error(context, array->span);
    int32_t index = (int32_t)value.leaves->number - 1;
    if (index < 0 || index >= array->type->dimensions[0].size) return plain_item(context, array, position);
    if (array->kind == EXPR_ARRAY) return array->as.items.items[index];
    Expr *item = COPY_ARRAY(context->arena, array, 1);
    item->type = type_item(context->arena, array->type);
    item->as.literal.leaves += (ptrdiff_t)index * type_leaf_count(item->type);
    item->as.literal.name = NULL;
    return item;
}

/* For operations that work element by element and repeat their scalars. */
static const Expr *elementwise_item(const Context *context, const Expr *array, const Expr *position) {
    int32_t count = expr_child_count(array);
    const Expr **children = NEW_ARRAY(context->arena, const Expr *, count);
    Context inner = *context;
    /* What a branch computes must stay in it. */
    if (array->kind == EXPR_IF) inner.splitting = NULL;
    FOR_EACH (i, count) {
        const Expr *child = expr_child(array, i);
        children[i] = child->type->rank > 0 ? select_item(&inner, child, position) : child;
        if (is_error(children[i])) return children[i];
    }
    Expr *item = expr_with_children(context->arena, array, children);
    item->type = type_item(context->arena, array->type);
    return item;
}

/* The part of cat(1, ...) that holds the position. */
static const Expr *joined_item(const Context *context, const Expr *array, const Expr *position) {
    ExprList parts = array->as.builtin.arguments;
    const Expr *before = NULL;
    int32_t end = 0;
    for (int32_t i = 1; i < parts.count; i++) {
        int32_t size = parts.items[i]->type->dimensions[0].size;
        if (size == 0) continue;
        const Expr *last = build_integer(context, end += size, array->span);
        Value holds = structure_decide(
            context, build_binary(context, BINARY_LESS_EQUAL, position, last, type_scalar(TYPE_BOOLEAN), array->span));
        if (holds.type && holds.leaves->number != 0)
            return select_item(context, parts.items[i],
                               before ? build_sum(context, position, before, true, position->type) : position);
        before = last;
    }
    return plain_item(context, array, position);
}

static const Expr *builtin_item(const Context *context, const Expr *array, const Expr *position) {
    ExprList arguments = array->as.builtin.arguments;
    Builtin which = array->as.builtin.which;
    if (builtin_is_elementwise(which) || which == BUILTIN_DER || which == BUILTIN_PRE || which == BUILTIN_NO_EVENT)
        return elementwise_item(context, array, position);
    bool is_joined = which == BUILTIN_CAT && arguments.items[0]->as.literal.leaves->number == 1 &&
                     array->type->dimensions[0].size != SIZE_UNKNOWN;
    if (is_joined && expr_fixity(context->flattener, position) <= FIXITY_PARAMETRIC)
        return joined_item(context, array, position);
    if (which != BUILTIN_FILL) return plain_item(context, array, position);
    return build_fill(context, arguments.items[0], (ExprList){arguments.count - 2, arguments.items + 2}, array->span);
}

/* Moves leading scalar subscripts that are known into the slot. */
static const Expr *resubscript(const Context *context, const Expr *expr) {
    const Expr *array = expr->as.subscript.array;
    ExprList subscripts = expr->as.subscript.subscripts;
    int32_t done = 0;
    for (; done < subscripts.count && array->kind == EXPR_SLOT; done++) {
        const Expr *subscript = subscripts.items[done];
        if (!subscript || subscript->type->rank > 0 || expr_fixity(context->flattener, subscript) > FIXITY_PARAMETRIC)
            break;
        array = slot_item(context, (const Slot *)array, subscript);
    }
    return select_subscripts(context, array, (const Expr **)subscripts.items + done, expr->span);
}

/* In a branch that may not be taken, a subscript may be out of range, so it stays outside its slot. */
static const Expr *substitute(const Context *context, const Expr *expr, const Local *local, const Expr *value,
                              bool is_certain) {
    if (!expr) return NULL;
    if (expr->kind == EXPR_LOCAL) return expr->as.local == local ? value : expr;
    int32_t count = expr_child_count(expr);
    if (count == 0) return expr;
    const Expr **children = NEW_ARRAY(context->arena, const Expr *, count);
    FOR_EACH (i, count) {
        children[i] =
            substitute(context, expr_child(expr, i), local, value, is_certain && (expr->kind != EXPR_IF || i == 0));
        int32_t taken = expr->kind == EXPR_IF && i == 0 && is_certain ? expression_decide(context, children[0]) : -1;
        if (taken >= 0)
            return substitute(context, taken ? expr->as.choice.then : expr->as.choice.otherwise, local, value, true);
    }
    const Expr *result = expr_with_children(context->arena, expr, children);
    return expr->kind == EXPR_SUBSCRIPT && is_certain ? resubscript(context, result) : result;
}

static const Expr *comprehension_item(const Context *context, const Expr *array, const Expr *position) {
    if (context->is_algorithm) return plain_item(context, array, position);
    const Expr *value = select_item(context, array->as.comprehension.range, position);
    return substitute(context, array->as.comprehension.body, array->as.comprehension.iterator, value, true);
}

const Expr *select_item(const Context *context, const Expr *array, const Expr *position) {
    if (is_error(array)) return array;
    bool is_known = expr_fixity(context->flattener, position) <= FIXITY_PARAMETRIC;
    bool has_elements = array->kind == EXPR_SLOT || array->kind == EXPR_LITERAL || array->kind == EXPR_ARRAY;
    if (!is_known && (has_elements || context->is_algorithm)) return plain_item(context, array, position);
    switch (array->kind) {
    case EXPR_SLOT: return slot_item(context, (const Slot *)array, position);
    case EXPR_LITERAL:
    case EXPR_ARRAY: return listed_item(context, array, position);
    case EXPR_RANGE: return range_item(context, array, position);
    case EXPR_NEGATE:
    case EXPR_NOT:
    case EXPR_SUM:
    case EXPR_IF: return elementwise_item(context, array, position);
    case EXPR_BINARY:
        if (array->as.binary.op > BINARY_OR) return plain_item(context, array, position);
        return elementwise_item(context, array, position);
    case EXPR_BUILTIN: return builtin_item(context, array, position);
    case EXPR_COMPREHENSION: return comprehension_item(context, array, position);
    case EXPR_LOCAL:
    case EXPR_TIME:
    case EXPR_RECORD:
    case EXPR_TUPLE:
    case EXPR_FIELD:
    case EXPR_SUBSCRIPT:
    case EXPR_CALL:
    case EXPR_FUNCTION: return plain_item(context, array, position);
    }
    UNREACHABLE();
}

static const Type *field_type(const Context *context, const Type *records, int32_t index) {
    const Type *field = records->as.record->fields[index].type;
    if (records->rank == 0) return field;
    Dimension *dimensions = NEW_ARRAY(context->arena, Dimension, records->rank + field->rank);
    FOR_EACH (i, records->rank) dimensions[i] = records->dimensions[i];
    FOR_EACH (i, field->rank) dimensions[records->rank + i] = field->dimensions[i];
    return type_with_dimensions(context->arena, field, records->rank + field->rank, dimensions);
}

Slot *select_member(const Context *context, const Slot *record, Node *member) {
    Step *steps = NEW_ARRAY(context->arena, Step, record->step_count + 1);
    FOR_EACH (i, record->step_count) steps[i] = record->steps[i];
    steps[record->step_count] = (Step){member, NEW_ARRAY(context->arena, const Expr *, member->dimensions.count)};
    Slot *slot = COPY_ARRAY(context->arena, record, 1);
    slot->steps = steps;
    slot->step_count++;
    slot->seal = 0;
    return slot;
}

static const Expr *slot_field(const Context *context, const Slot *record, int32_t index, Span span) {
    Node *field =
        node_member(context->flattener, slot_target(record), record->expr.type->as.record->fields[index].name);
    Slot *slot = select_member(context, record, field);
    slot->expr.type = field_type(context, record->expr.type, index);
    slot->expr.variability = field->value_variability;
    slot->expr.span = span;
    return &slot->expr;
}

const Expr *select_field(const Context *context, const Expr *record, int32_t index, Span span) {
    if (record->kind == EXPR_RECORD) return record->as.items.items[index];
    if (record->kind == EXPR_SLOT) return slot_field(context, (const Slot *)record, index, span);
    const Type *type = field_type(context, record->type, index);
    if (record->kind == EXPR_LITERAL && record->type->rank == 0) {
        const Field *field = &record->type->as.record->fields[index];
        const Leaf *leaves = record->as.literal.leaves + type_field_offset(record->type->as.record, index);
        Expr *literal = expr_new(context->arena, EXPR_LITERAL, type, VARIABILITY_CONSTANT, span);
        literal->as.literal.leaves = leaves;
        literal->as.literal.units = field->units;
        return literal;
    }
    if (record->kind == EXPR_IF && record->type->rank == 0 && type_leaf_count(type) != SIZE_UNKNOWN)
        return build_if(context, record->as.choice.condition,
                        select_field(context, record->as.choice.then, index, span),
                        select_field(context, record->as.choice.otherwise, index, span), type, span);
    Expr *expr = expr_new(context->arena, EXPR_FIELD, type, record->variability, span);
    expr->as.field.record = record;
    expr->as.field.index = index;
    return expr;
}

bool select_write_out(const Context *context, int32_t count, Span span, Context *inner) {
    int64_t copies = ((int64_t)context->copies + 1) * count;
    *inner = *context;
    inner->copies = copies > MAX_WRITTEN_OUT ? 0 : (int32_t)copies - 1;
    if (copies <= MAX_WRITTEN_OUT) return true;
    typing_error(context, span, "limit", "this would be written out more than %d times", MAX_WRITTEN_OUT);
    return false;
}

/* How often the innermost body of the comprehensions in it is evaluated. */
static double most_rounds(const Expr *expr) {
    double rounds = 1;
    FOR_EACH (i, expr ? expr_child_count(expr) : 0) {
        double inner = most_rounds(expr_child(expr, i));
        if (inner > rounds) rounds = inner;
    }
    bool repeats = expr && expr->kind == EXPR_COMPREHENSION && expr->type->dimensions[0].size != SIZE_UNKNOWN;
    return repeats ? rounds * expr->type->dimensions[0].size : rounds;
}

static const Expr *as_comprehension(const Context *context, Name name, const Expr *range, ItemMaker *make,
                                    const void *data, Span span) {
    const Expr *iterator = iterator_local(context, name, range, span);
    const Expr *body = make(context, iterator, data);
    if (is_error(body)) return body;
    const Type *type = type_array_of(context->arena, body->type, range->type->dimensions[0].size);
    if (type_leaf_count(type) > MAX_LEAF_COUNT) return typing_too_many_elements(context, span);
    if (!context->function && (context->copies + 1.0) * most_rounds(body) * type->dimensions[0].size > MAX_LEAF_COUNT)
        return typing_error(context, span, "limit", "nested iterators repeat at most %d times in all", MAX_LEAF_COUNT);
    Expr *expr = expr_new(context->arena, EXPR_COMPREHENSION, type,
                          variability_max(range->variability, body->variability), span);
    expr->as.comprehension.iterator = iterator->as.local;
    expr->as.comprehension.range = range;
    expr->as.comprehension.body = body;
    return expr;
}

/* Whether each size is known, and each element is read without computing a whole array for it. */
static bool is_plain(const Expr *expr) {
    if (!expr) return true;
    const Expr *array = expr->kind == EXPR_SUBSCRIPT ? expr->as.subscript.array : NULL;
    if (type_leaf_count(expr->type) == SIZE_UNKNOWN ||
        (array && array->kind != EXPR_SLOT && type_leaf_count(array->type) > SHORT_ARRAY))
        return false;
    FOR_EACH (i, expr_child_count(expr))
        if (!is_plain(expr_child(expr, i))) return false;
    return true;
}

/* In equations the items are written out, because the iterator may decide sizes, and so that each use reads only its
 * own operands. A long array that needs neither stays one expression. */
const Expr *select_over(const Context *context, Name iterator, const Expr *range, ItemMaker *make, const void *data,
                        Span span) {
    int32_t size = range->type->dimensions[0].size;
    if (size == SIZE_UNKNOWN || (size > 0 && context->is_algorithm))
        return as_comprehension(context, iterator, range, make, data, span);
    bool has_failed = false;
    Context inner = *context;
    inner.trial = &has_failed;
    const Expr *whole =
        size == 0 || size > SHORT_ARRAY ? as_comprehension(&inner, iterator, range, make, data, span) : NULL;
    if (size == 0) {
        /* A subscript in the body may have no element to select. */
        bool is_typed = !has_failed && type_leaf_count(whole->type) == 0;
        return build_zero(context, is_typed ? whole->type : type_array_of(context->arena, type_scalar(TYPE_REAL), 0),
                          span);
    }
    if (whole && !has_failed && is_plain(whole) && !expr_is_varying(whole)) return whole;
    if (!select_write_out(context, size, span, &inner)) return build_error(context, span);
    const Expr **items = NEW_ARRAY(context->arena, const Expr *, size);
    FOR_EACH (i, size) {
        items[i] = make(&inner, select_item(context, range, build_integer(context, i + 1, span)), data);
        if (is_error(items[i])) return items[i];
    }
    return array_constructor(context, (ExprList){size, items}, span);
}

const Expr *select_each(const Context *context, const Expr *like, int32_t index, ItemMaker *make, const void *data) {
    Span span = like->span;
    const Expr *range =
        array_range(context, build_integer(context, 1, span), NULL, build_size(context, like, index, span), span);
    return select_over(context, name_of(context->flattener->compilation, "i"), range, make, data, span);
}
