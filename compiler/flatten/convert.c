/* Which types fit one another, MLS 6.7, and the conversion of records whose fields differ in order. */
#include "compiler/flatten/typing.h"

const char *type_text(const Context *context, const Type *type) {
    Text text = {.arena = context->arena};
    if (!context->trial) type_print(&text, type);
    return text_string(&text);
}

const Type *type_element(const Context *context, const Type *type) {
    if (type->rank == 0) return type;
    return type->kind <= TYPE_STRING ? type_scalar(type->kind) : type_with_dimensions(context->arena, type, 0, NULL);
}

const Type *type_shaped(const Context *context, const Type *element, const Type *shape) {
    if (shape->rank == 0) return type_element(context, element);
    if (element->kind == shape->kind && element->kind <= TYPE_STRING) return shape;
    return type_with_dimensions(context->arena, element, shape->rank, shape->dimensions);
}

/* The sizes inside an empty array of components cannot always be found, so empty arrays of one rank all agree. */
bool sizes_agree(const Type *left, const Type *right) {
    if (left->rank != right->rank) return false;
    FOR_EACH (i, left->rank) {
        int32_t first = left->dimensions[i].size;
        int32_t second = right->dimensions[i].size;
        if (first != second && first != SIZE_UNKNOWN && second != SIZE_UNKNOWN) return false;
        if (first == 0) return true;
    }
    return true;
}

static bool enumerations_agree(const Enumeration *from, const Enumeration *to) {
    if (from == to || to->count == 0) return true;
    if (from->count != to->count) return false;
    FOR_EACH (i, from->count)
        if (from->literals[i] != to->literals[i]) return false;
    return true;
}

static bool has_fields_of(const Record *from, const Record *to) {
    if (from == to) return true;
    FOR_EACH (i, to->count) {
        int32_t index = from->fields[i].name == to->fields[i].name ? i : record_field_index(from, to->fields[i].name);
        if (index < 0) return false;
        const Type *field = from->fields[index].type;
        if (!sizes_agree(field, to->fields[i].type) || !elements_convert(field, to->fields[i].type)) return false;
    }
    return true;
}

bool elements_convert(const Type *from, const Type *to) {
    if (from->kind == TYPE_ERROR || to->kind == TYPE_ERROR) return true;
    if (from->kind != to->kind) return from->kind == TYPE_INTEGER && to->kind == TYPE_REAL;
    if (from->kind == TYPE_ENUMERATION) return enumerations_agree(from->as.enumeration, to->as.enumeration);
    if (from->kind == TYPE_OBJECT) return from->as.object->name == to->as.object->name;
    return !type_has_fields(from) ||
           (from->as.record->count == to->as.record->count && has_fields_of(from->as.record, to->as.record));
}

const Type *type_common(const Context *context, const Type *left, const Type *right) {
    if (left == right) return left;
    if (!sizes_agree(left, right)) return NULL;
    const Type *element = elements_convert(right, left) ? left : elements_convert(left, right) ? right : NULL;
    if (!element) return NULL;
    const Type *shape = type_element_count(left) == SIZE_UNKNOWN ? right : left;
    return element == shape ? shape : type_shaped(context, element, shape);
}

const Type *type_common_ragged(const Context *context, const Type *left, const Type *right) {
    /* A size that `left` leaves open stays open, since it may stand for several. */
    if (left->rank != right->rank) return NULL;
    if (sizes_agree(left, right) && elements_convert(right, left)) return left;
    const Type *element = type_common(context, type_element(context, left), type_element(context, right));
    if (left->kind == TYPE_RECORD && right->kind == TYPE_RECORD) {
        const Record *record = left->as.record, *other = right->as.record;
        Field *fields = COPY_ARRAY(context->arena, record->fields, record->count);
        FOR_EACH (i, record->count) {
            int32_t index = record_field_index(other, fields[i].name);
            fields[i].type = index < 0 ? NULL : type_common_ragged(context, fields[i].type, other->fields[index].type);
            if (!fields[i].type || record->count != other->count) return NULL;
        }
        element = record_type_new(context->flattener, map_get(&context->flattener->record_nodes, record), fields,
                                  record->count);
    }
    if (!element) return NULL;
    Dimension *dimensions = COPY_ARRAY(context->arena, left->dimensions, left->rank);
    FOR_EACH (i, left->rank)
        if (dimensions[i].size != right->dimensions[i].size) dimensions[i].size = SIZE_UNKNOWN;
    return type_with_dimensions(context->arena, element, left->rank, dimensions);
}

static bool has_same_order(const Type *from, const Type *to) {
    if (from->kind != TYPE_RECORD || to->kind != TYPE_RECORD || from->as.record == to->as.record) return true;
    if (from->as.record->count != to->as.record->count) return false;
    FOR_EACH (i, to->as.record->count) {
        const Field *first = &from->as.record->fields[i];
        const Field *second = &to->as.record->fields[i];
        if (first->name != second->name || !has_same_order(first->type, second->type)) return false;
    }
    return true;
}

typedef struct {
    const Expr *array;
    const Type *target;
} Reordering;

static const Expr *reorder(const Context *context, const Expr *expr, const Type *target);

static const Expr *reorder_item(const Context *context, const Expr *position, const void *data) {
    const Reordering *reordering = data;
    return reorder(context, select_item(context, reordering->array, position), reordering->target);
}

static const Expr *reorder(const Context *context, const Expr *expr, const Type *target) {
    if (has_same_order(expr->type, target)) return expr;
    if (expr->type->rank > 0) return select_each(context, expr, 0, reorder_item, &(Reordering){expr, target});
    const Record *record = target->as.record;
    const Expr **items = NEW_ARRAY(context->arena, const Expr *, record->count);
    Field *fields = COPY_ARRAY(context->arena, record->fields, record->count);
    FOR_EACH (i, record->count) {
        int32_t index = record_field_index(expr->type->as.record, fields[i].name);
        items[i] = reorder(context, select_field(context, expr, index, expr->span), fields[i].type);
        fields[i].type = items[i]->type;
    }
    Node *node = map_get(&context->flattener->record_nodes, record);
    const Type *type = record_type_new(context->flattener, node, fields, record->count);
    return build_list(context, EXPR_RECORD, (ExprList){record->count, items}, type, expr->span);
}

const Expr *convert(const Context *context, const Expr *expr, const Type *target) {
    if (expr->type == target || is_error(expr) || target->kind == TYPE_ERROR) return expr;
    if (!sizes_agree(expr->type, target) || !elements_convert(expr->type, target)) return NULL;
    return reorder(context, expr, target);
}

const Expr *convert_or_report(const Context *context, const Expr *expr, const Type *target, const char *what,
                              Name name) {
    const Expr *converted = convert(context, expr, target);
    if (converted) return converted;
    const Type *type = expr->type;
    bool are_records = type->kind == TYPE_RECORD && target->kind == TYPE_RECORD && sizes_agree(type, target);
    if (are_records && !context->trial && has_fields_of(type->as.record, target->as.record)) {
        report_pedantic(context->flattener->compilation, expr->span, "extra-fields",
                        "%s '%s' must be %s, but this %s has further fields (MLS 6.7)", what, name,
                        type_text(context, target), type_text(context, type));
        return reorder(context, expr, target);
    }
    return typing_error(context, expr->span, elements_convert(expr->type, target) ? "size-mismatch" : "type-mismatch",
                        "%s '%s' must be %s, but this is %s", what, name, type_text(context, target),
                        type_text(context, expr->type));
}
