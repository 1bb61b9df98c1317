/* Slots at a place: which occurrences their steps select, and the operands that those are. */
#include "compiler/flatten/typing.h"

Slot *slot_new(const Context *context, SlotKind kind, Node *base, const Type *type, Variability variability,
               Span span) {
    Slot *slot = NEW(context->arena, Slot);
    slot->expr = (Expr){.kind = EXPR_SLOT, .variability = variability, .span = span, .type = type};
    slot->kind = kind;
    slot->base = base;
    return slot;
}

const Expr *slot_whole(const Context *context, Node *node, Span span) {
    const Type *shape = node_shape_at(node, place_occurrence(context->place, node->parent));
    if (node->irregularity && context->recording) context->recording->is_unique = true;
    Slot *slot = slot_new(context, SLOT_VARIABLE, node->parent, shape, node->variability, span);
    Step step = {node, NEW_ARRAY(context->arena, const Expr *, shape->rank)};
    slot->step_count = 1;
    slot->steps = COPY_ARRAY(context->arena, &step, 1);
    return &slot->expr;
}

int32_t place_occurrence(Place place, const Node *node) {
    if (node == place.node) return place.occurrence;
    if (node->count <= 1) return node->count - 1;
    const Node *ancestor = place.node;
    int32_t occurrence = place.occurrence;
    while (ancestor->depth > node->depth) {
        occurrence = node_parent_occurrence(ancestor, occurrence);
        ancestor = ancestor->parent;
    }
    if (ancestor == node) return occurrence;
    /* A function that is named through a component reads that component's parameters. */
    occurrence = place_occurrence(place, node->parent);
    return occurrence < 0 ? occurrence : node_first_at(node, occurrence);
}

typedef struct {
    Flattener *flattener;
    const Slot *slot;
    Place place;
    bool reports;
} Selection;

static bool select_step(const Selection *selection, int32_t step, int32_t parent_occurrence);

static bool report_range(const Selection *selection, const Step *step, int32_t index, int32_t size, double subscript) {
    if (selection->reports)
        report_error(selection->flattener->compilation, step->subscripts[index]->span, "subscript-range",
                     "the subscript is %.0f, but dimension %d of '%s' has size %d", subscript, index + 1,
                     step->node->name, size);
    return false;
}

/* `offset` is the position in row-major order that the dimensions before `index` have selected. */
static bool select_dimensions(const Selection *selection, int32_t step_index, int32_t parent_occurrence, int32_t index,
                              int32_t offset) {
    const Step *step = &selection->slot->steps[step_index];
    const Type *shape = node_shape_at(step->node, parent_occurrence);
    for (; index < shape->rank; index++) {
        const Expr *subscript = step->subscripts[index];
        if (!subscript || subscript->type->rank > 0) break;
        int32_t size = shape->dimensions[index].size;
        double number = 0;
        if (!structure_number(selection->flattener, subscript, selection->place, !selection->reports, &number))
            return false;
        double position = subscript->type->kind == TYPE_BOOLEAN ? number : number - 1;
        if (position < 0 || position >= size) return report_range(selection, step, index, size, number);
        offset = offset * size + (int32_t)position;
    }
    if (index == shape->rank)
        return select_step(selection, step_index + 1, node_first_at(step->node, parent_occurrence) + offset);
    const Expr *subscript = step->subscripts[index];
    int32_t size = shape->dimensions[index].size;
    bool is_varying = false;
    Value listed = {0};
    if (subscript)
        listed =
            structure_evaluate(selection->flattener, subscript, selection->place, !selection->reports, &is_varying);
    if (subscript && !listed.type) return false;
    int32_t count = subscript ? listed.type->dimensions[0].size : size;
    FOR_EACH (i, count) {
        double position = subscript ? listed.leaves[i].number - (subscript->type->kind != TYPE_BOOLEAN) : i;
        if (position < 0 || position >= size) return report_range(selection, step, index, size, position + 1);
        if (!select_dimensions(selection, step_index, parent_occurrence, index + 1, offset * size + (int32_t)position))
            return false;
    }
    return true;
}

static bool select_step(const Selection *selection, int32_t step, int32_t parent_occurrence) {
    Flattener *flattener = selection->flattener;
    if (step == selection->slot->step_count) {
        PUSH(flattener->arena, flattener->stack, parent_occurrence);
        return true;
    }
    Node *node = selection->slot->steps[step].node;
    if (node_shape_at(node, parent_occurrence)) return select_dimensions(selection, step, parent_occurrence, 0, 0);
    if (selection->reports)
        report_error(flattener->compilation, selection->slot->expr.span, "absent-component",
                     "'%s' is absent from some of these elements (MLS 4.4.5)", node->name);
    return false;
}

bool slot_select(Flattener *flattener, const Slot *slot, Place place, bool reports) {
    FOR_EACH (i, slot->pinned_count) PUSH(flattener->arena, flattener->stack, slot->index + i);
    if (slot->pinned_count) return true;
    int32_t occurrence = place_occurrence(place, slot->base);
    return occurrence >= 0 && select_step(&(Selection){flattener, slot, place, reports}, 0, occurrence);
}

int32_t slot_first_selected(const Context *context, const Slot *slot) {
    Flattener *flattener = context->flattener;
    int32_t bottom = flattener->stack.count;
    bool is_found = slot_select(flattener, slot, context->place, false) && flattener->stack.count > bottom;
    flattener->stack.count = bottom;
    return is_found ? flattener->stack.items[bottom] : NO_OCCURRENCE;
}

bool slot_retype(const Context *context, Slot *slot) {
    VECTOR(Dimension) dimensions = {0};
    Slot before = *slot;
    FOR_EACH (i, slot->step_count) {
        const Step *step = &slot->steps[i];
        before.step_count = i;
        if (step->node->irregularity && context->recording) context->recording->is_unique = true;
        const Type *shape =
            node_shape_at(step->node, step->node->irregularity ? slot_first_selected(context, &before) : 0);
        if (!shape) return false;
        FOR_EACH (j, shape->rank) {
            const Expr *subscript = step->subscripts[j];
            if (!subscript)
                PUSH(context->arena, dimensions, shape->dimensions[j]);
            else if (subscript->type->rank > 0)
                PUSH(context->arena, dimensions, (Dimension){subscript->type->dimensions[0].size, NULL});
        }
    }
    Node *target = slot_target(slot);
    const Type *element =
        node_value_type(context, target, target->scalar || target->type ? 0 : slot_first_selected(context, slot));
    if (!element) return false;
    slot->expr.type =
        dimensions.count ? type_with_dimensions(context->arena, element, dimensions.count, dimensions.items) : element;
    slot->expr.variability = target->value_variability;
    return true;
}

static double element_position(const Node *node, int32_t index, int32_t occurrence) {
    int32_t parent_occurrence = node_parent_occurrence(node, occurrence);
    const Type *shape = node_shape_at(node, parent_occurrence);
    int32_t offset = occurrence - node_first_at(node, parent_occurrence);
    for (int32_t i = shape->rank - 1; i > index; i--) offset /= shape->dimensions[i].size;
    return offset % shape->dimensions[index].size + 1;
}

double slot_number(Flattener *flattener, const Slot *slot, Place place, int32_t occurrence) {
    switch (slot->kind) {
    case SLOT_ITERATOR: return place.loop[slot->index];
    case SLOT_ELEMENT: return element_position(slot->base, slot->index, occurrence);
    case SLOT_SCOPE: return declare_scope(flattener, slot_target(slot), occurrence);
    case SLOT_VARIABLE:
    case SLOT_IN_STREAM:
    case SLOT_CARDINALITY:
    case SLOT_IS_ROOT:
    case SLOT_ROOTED: return connection_query(flattener, slot, occurrence);
    }
    UNREACHABLE();
}

bool node_is_field(const Node *node, int32_t parent_occurrence) {
    if (node->is_outer || node->shaping != FINISHED || !node_shape_at(node, parent_occurrence)) return false;
    return !node->parent->kind.is_expandable || node->is_connected;
}

static void append_variables(Flattener *flattener, Node *node, int32_t occurrence) {
    if (node->scalar) {
        if (!node->is_declared) declare_variable(flattener, node);
        PUSH(flattener->arena, flattener->row, node->first_variable + occurrence);
        return;
    }
    FOR_EACH (i, node->components.count) {
        Node *field = node->components.items[i];
        if (!node_is_field(field, occurrence)) continue;
        int32_t first = node_first_at(field, occurrence);
        FOR_EACH (j, node_size_at(field, occurrence)) append_variables(flattener, field, first + j);
    }
}

Operand slot_number_operand(Flattener *flattener, double number) {
    PUSH(flattener->arena, flattener->model->numbers, number);
    return ~(flattener->model->numbers.count - 1);
}

static void append_number(Flattener *flattener, double number) {
    PUSH(flattener->arena, flattener->row, slot_number_operand(flattener, number));
}

/* The usual slot, one scalar in regular arrays, without the stack. NO_OCCURRENCE if it is not that, or is at fault. */
static int32_t single_occurrence(Flattener *flattener, const Slot *slot, Place place) {
    int32_t occurrence = place_occurrence(place, slot->base);
    for (int32_t i = 0; i < slot->step_count && occurrence >= 0; i++) {
        const Step *step = &slot->steps[i];
        const Type *shape = step->node->shape;
        if (!shape) return NO_OCCURRENCE;
        FOR_EACH (j, shape->rank) {
            double number = 0;
            if (step->subscripts[j]->type->kind != TYPE_INTEGER ||
                !structure_number(flattener, step->subscripts[j], place, true, &number) || number < 1 ||
                number > shape->dimensions[j].size)
                return NO_OCCURRENCE;
            occurrence = occurrence * shape->dimensions[j].size + (int32_t)number - 1;
        }
    }
    return occurrence;
}

bool slot_append_operands(Flattener *flattener, const Slot *slot, Place place, bool reports) {
    if (slot->kind == SLOT_VARIABLE && slot->expr.type->rank == 0 && slot->step_count > 0) {
        int32_t occurrence = single_occurrence(flattener, slot, place);
        if (occurrence >= 0) append_variables(flattener, slot_target(slot), occurrence);
        if (occurrence >= 0) return true;
    }
    if (slot->kind == SLOT_ITERATOR) {
        append_number(flattener, place.loop[slot->index]);
        return true;
    }
    int32_t bottom = flattener->stack.count;
    bool is_selected = slot_select(flattener, slot, place, reports);
    for (int32_t i = bottom; is_selected && i < flattener->stack.count; i++) {
        int32_t occurrence = flattener->stack.items[i];
        if (slot->kind == SLOT_VARIABLE) {
            append_variables(flattener, slot_target(slot), occurrence);
            continue;
        }
        double number = slot_number(flattener, slot, place, occurrence);
        if (slot->kind == SLOT_IN_STREAM)
            PUSH(flattener->arena, flattener->row, (int32_t)number);
        else
            append_number(flattener, number);
    }
    flattener->stack.count = bottom;
    return is_selected;
}

bool expr_is_varying(const Expr *expr) {
    if (!expr) return false;
    if (expr->kind != EXPR_SLOT) {
        FOR_EACH (i, expr_child_count(expr))
            if (expr_is_varying(expr_child(expr, i))) return true;
        return false;
    }
    const Slot *slot = (const Slot *)expr;
    if (slot->kind == SLOT_ITERATOR || slot->base->count > 1) return true;
    FOR_EACH (i, slot->step_count)
        FOR_EACH (j, slot->steps[i].node->dimensions.count)
            if (expr_is_varying(slot->steps[i].subscripts[j])) return true;
    return false;
}

const Type *node_value_type(const Context *context, Node *node, int32_t occurrence) {
    if (node->scalar) return node->scalar;
    if (node->type) return node->type;
    Flattener *flattener = context->flattener;
    const NodeList *components = node_components(flattener, node);
    Field *fields = NEW_ARRAY(context->arena, Field, components->count);
    int32_t count = 0;
    bool is_regular = true;
    Variability variability = VARIABILITY_CONSTANT;
    FOR_EACH (i, components->count) {
        Node *field = components->items[i];
        if (field->is_outer || (node->kind.is_expandable && !field->is_connected)) continue;
        if (!node_shape(flattener, field)) return NULL;
        is_regular &= !field->irregularity;
        const Type *shape = node_shape_at(field, occurrence);
        if (!shape) continue;
        bool is_empty = occurrence < 0 || node_size_at(field, occurrence) == 0;
        const Type *element =
            node_value_type(context, field, is_empty ? NO_OCCURRENCE : node_first_at(field, occurrence));
        if (!element) return NULL;
        is_regular &= field->scalar || field->type;
        variability = variability_max(variability, field->value_variability);
        fields[count++] = (Field){field->name, field->scalar ? shape : type_shaped(context, element, shape),
                                  attribute_units(flattener, field)};
    }
    node->value_variability = variability;
    const Type *type = record_type_new(flattener, node, fields, count);
    if (is_regular) node->type = type;
    if (!is_regular && context->recording) context->recording->is_unique = true;
    return type;
}
