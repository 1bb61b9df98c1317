/* The declarations of a function's variables and of a record's fields, read where values stand in for them: for default
 * arguments and the sizes of outputs (MLS 12.4), for record constructors (12.6), and for the types of locals. */
#include "compiler/flatten/typing.h"

Context frame_open(const Context *context, FrameKind kind, Node *owner) {
    int32_t count = node_components(context->flattener, owner)->count;
    Frame *frame = NEW(context->arena, Frame);
    *frame = (Frame){kind,
                     owner,
                     NEW_ARRAY(context->arena, const Expr *, count),
                     NEW_ARRAY(context->arena, bool, count),
                     NEW_ARRAY(context->arena, bool, count),
                     context->frame,
                     NULL};
    Context inner = *context;
    inner.frame = frame;
    inner.iterators = NULL;
    inner.end = NULL;
    return inner;
}

const Type *record_type_new(Flattener *flattener, Node *node, const Field *fields, int32_t count) {
    Record *record = NEW(flattener->arena, Record);
    Node *home = node ? overload_home(node) : NULL;
    *record = (Record){node ? node_path(flattener, home ? home : node->definition) : "record", count, fields};
    if (node) map_put(flattener->arena, &flattener->record_nodes, record, node);
    Type *type = NEW(flattener->arena, Type);
    *type = (Type){.kind = TYPE_RECORD, .as.record = record};
    return type;
}

const Type *tuple_type_new(Flattener *flattener, const Field *fields, int32_t count) {
    Type *tuple = (Type *)record_type_new(flattener, NULL, fields, count);
    tuple->kind = TYPE_TUPLE;
    return tuple;
}

const Expr *frame_size(const Context *context, Node *variable, int32_t index) {
    DimensionText text = variable->dimensions.items[index];
    if (text.size->kind == AST_COLON) return NULL;
    Context inner = *context;
    inner.scope = text.scope;
    const Type *index_type = reference_index_type(&inner, text.size);
    if (index_type) return build_integer(context, index_type_size(index_type), text.size->span);
    return expression_scalar(&inner, text.size, TYPE_INTEGER, "the size of an array");
}

static const Type *record_type(const Context *context, FrameKind kind, Node *record) {
    if (!nesting_enter(context->flattener, record->element->span)) return type_scalar(TYPE_ERROR);
    Context inner = frame_open(context, kind, record);
    int32_t count = record->components.count;
    Field *fields = NEW_ARRAY(context->arena, Field, count);
    bool has_error = false;
    for (int32_t i = 0; i < count && !has_error; i++) {
        Node *field = record->components.items[i];
        fields[i] = (Field){field->name, frame_type(&inner, kind, field), NULL};
        fields[i].units = attribute_units(context->flattener, field);
        has_error = fields[i].type->kind == TYPE_ERROR;
    }
    context->flattener->nesting--;
    return has_error ? type_scalar(TYPE_ERROR) : record_type_new(context->flattener, record, fields, count);
}

static const Type *element_type(const Context *context, FrameKind kind, Node *variable) {
    if (variable->scalar) return variable->scalar;
    if (node_is(variable, RESTRICTION_RECORD) || node_is(variable, RESTRICTION_CLASS) ||
        node_is(variable, RESTRICTION_TYPE))
        return record_type(context, kind, variable);
    if (!node_is(variable, RESTRICTION_FUNCTION))
        return typing_error(context, variable->element->span, "illegal-component",
                            "a function or a record cannot contain a %s (MLS 12.2)",
                            ast_restriction_text(variable->kind))
            ->type;
    Node *definition = node_class(context->flattener, variable->definition);
    const TypedFunction *signature = definition ? function_of(context->flattener, definition) : NULL;
    if (!signature) return type_scalar(TYPE_ERROR);
    return COPY_ARRAY(context->arena, (&(Type){.kind = TYPE_FUNCTION, .as.signature = &signature->function}), 1);
}

const Type *frame_type(const Context *context, FrameKind kind, Node *variable) {
    if (!node_expand(context->flattener, variable)) return type_scalar(TYPE_ERROR);
    const Type *element = element_type(context, kind, variable);
    int32_t rank = variable->dimensions.count;
    if (rank == 0 || element->kind == TYPE_ERROR) return element;
    Dimension *dimensions = NEW_ARRAY(context->arena, Dimension, rank);
    FOR_EACH (i, rank) {
        Context inner = *context;
        inner.scope = variable->dimensions.items[i].scope;
        const Expr *size = frame_size(context, variable, i);
        if (size && is_error(size)) return size->type;
        const Expr *value = !size && kind == FRAME_ASSUMED ? frame_default(context, kind, variable) : NULL;
        if (value && value->type->rank == rank) size = build_size(context, value, i, value->span);
        dimensions[i] = (Dimension){size ? structure_size(context, size) : SIZE_UNKNOWN,
                                    reference_index_type(&inner, variable->dimensions.items[i].size)};
    }
    return type_with_dimensions(context->arena, element, rank, dimensions);
}

/* Stands for a value that is not known, so that whatever depends on it is not known either. */
static const Expr *opaque(const Context *context, Node *variable, const Type *type) {
    Local *local = NEW(context->arena, Local);
    *local = (Local){.name = variable->name, .span = variable->element->span, .type = type};
    return build_local(context, local, VARIABILITY_CONTINUOUS, local->span);
}

static const Expr *repeat_declared(const Context *context, Node *variable, const Expr *item) {
    const Expr *sizes[MAX_RANK];
    Span span = variable->element->span;
    FOR_EACH (i, variable->dimensions.count) {
        sizes[i] = frame_size(context, variable, i);
        if (!sizes[i]) sizes[i] = build_integer(context, 0, span);
    }
    return build_fill(context, item, (ExprList){variable->dimensions.count, sizes}, span);
}

/* The record that the frame's values make. NULL if one is missing. */
static const Expr *frame_record(const Context *context, Span span) {
    Frame *frame = context->frame;
    Node *record = frame->owner;
    int32_t count = record->components.count;
    Field *fields = NEW_ARRAY(context->arena, Field, count);
    FOR_EACH (i, count) {
        Node *field = record->components.items[i];
        const Expr *value = frame_value(context, frame, field);
        if (frame->is_opaque[i]) return NULL;
        const Type *declared = frame_type(context, FRAME_GENERIC, field);
        value = convert_or_report(context, value, declared, "the field", field->name);
        if (is_error(value) || declared->kind == TYPE_ERROR) return build_error(context, span);
        frame->values[i] = value;
        const Type *element = declared->kind == TYPE_RECORD ? value->type : declared;
        bool keeps_declared = frame->kind == FRAME_INITIAL || type_leaf_count(declared) != SIZE_UNKNOWN;
        fields[i] = (Field){field->name, keeps_declared ? declared : type_shaped(context, element, value->type),
                            attribute_units(context->flattener, field)};
    }
    return build_list(context, EXPR_RECORD, (ExprList){count, frame->values},
                      record_type_new(context->flattener, record, fields, count), span);
}

typedef struct {
    FrameKind kind;
    Node *variable;
    bool *is_missing;
} DefaultRecord;

static const Expr *default_record(const Context *context, const Expr *position, const void *data) {
    const DefaultRecord *record = data;
    Span span = record->variable->element->span;
    Context inner = frame_open(context, record->kind, record->variable);
    inner.frame->position = position;
    const Expr *value = frame_record(&inner, span);
    *record->is_missing |= !value;
    return value ? value : build_integer(context, 0, span);
}

/* The modifiers of a vector of records may have a value for each element. */
static const Expr *default_records(const Context *context, FrameKind kind, Node *variable) {
    bool is_missing = false;
    DefaultRecord record = {kind, variable, &is_missing};
    Span span = variable->element->span;
    const Expr *size =
        variable->dimensions.count == 1 && variable->layers.count > 0 ? frame_size(context, variable, 0) : NULL;
    const Expr *range = size ? array_range(context, build_integer(context, 1, span), NULL, size, span) : NULL;
    if (range && is_error(range)) return range;
    const Expr *value = range ? select_over(context, name_of(context->flattener->compilation, "i"), range,
                                            default_record, &record, span)
                              : default_record(context, NULL, &record);
    return is_missing ? NULL : range || is_error(value) ? value : repeat_declared(context, variable, value);
}

const Expr *frame_default(const Context *context, FrameKind kind, Node *variable) {
    if (!node_expand(context->flattener, variable)) return build_error(context, variable->element->span);
    const Layer *binding = node_binding(variable);
    if (binding && !binding->record) {
        Context inner = *context;
        inner.scope = binding->scope;
        const Expr *value = expression_type(&inner, binding->modifier->value);
        const Expr *position =
            context->frame && context->frame->owner == variable->parent ? context->frame->position : NULL;
        return position && binding->rank > 0 && value->type->rank > variable->dimensions.count
                   ? select_item(context, value, position)
                   : value;
    }
    if (!node_is(variable, RESTRICTION_RECORD) || !nesting_enter(context->flattener, variable->element->span))
        return NULL;
    const Expr *value = default_records(context, kind, variable);
    context->flattener->nesting--;
    return value;
}

static const Expr *missing_value(const Context *context, Frame *frame, Node *variable) {
    const Type *type = frame_type(context, frame->kind, variable);
    if (frame->kind == FRAME_INITIAL && type->kind != TYPE_ERROR)
        return repeat_declared(context, variable,
                               build_zero(context, type_element(context, type), variable->element->span));
    frame->is_opaque[variable->position] = true;
    return opaque(context, variable, type);
}

const Expr *frame_value(const Context *context, Frame *frame, Node *variable) {
    int32_t position = variable->position;
    if (frame->values[position]) return frame->values[position];
    if (frame->is_waiting[position]) {
        /* As in `A[:, size(A, 1)]`. */
        const Type *type = variable->scalar;
        if (!type || variable->dimensions.count == 0)
            return typing_error(context, variable->element->span, "cyclic-definition",
                                "the default of '%s' depends on itself (MLS 12.4.4)", variable->name);
        FOR_EACH (i, variable->dimensions.count) type = type_array_of(context->arena, type, SIZE_UNKNOWN);
        return opaque(context, variable, type);
    }
    frame->is_waiting[position] = true;
    Context inner = *context;
    inner.frame = frame;
    inner.iterators = NULL;
    inner.end = NULL;
    bool is_known = frame->kind != FRAME_GENERIC || variable->prefix.variability == AST_CONSTANT;
    const Expr *value = is_known ? frame_default(&inner, frame->kind, variable) : NULL;
    if (!value) value = missing_value(&inner, frame, variable);
    /* An error in a trial has not been reported, so it must be met again. */
    frame->is_waiting[position] = false;
    if (!is_error(value)) frame->values[position] = value;
    return value;
}

/* MLS 12.6: the others are protected variables of the constructor. */
static bool is_constructor_input(const Node *field) {
    bool is_fixed = field->is_final || field->prefix.variability == AST_CONSTANT;
    return !field->is_protected && !(is_fixed && node_binding(field));
}

const Expr *frame_construct(const Context *context, Node *record, Arguments arguments, Span span) {
    Context inner = frame_open(context, FRAME_CALL, record);
    NodeList fields = record->components;
    Name *names = NEW_ARRAY(context->arena, Name, fields.count);
    const Expr **bound = NEW_ARRAY(context->arena, const Expr *, fields.count);
    int32_t count = 0;
    FOR_EACH (i, fields.count)
        if (is_constructor_input(fields.items[i])) names[count++] = fields.items[i]->name;
    if (!call_bind(context, record->name, arguments, names, count, bound, span)) return build_error(context, span);
    count = 0;
    FOR_EACH (i, fields.count)
        if (is_constructor_input(fields.items[i])) inner.frame->values[i] = bound[count++];
    const Expr *value = frame_record(&inner, span);
    if (value) return value;
    int32_t missing = 0;
    while (!inner.frame->is_opaque[missing]) missing++;
    return typing_error(context, span, "missing-argument",
                        "the field '%s' of '%s' has no default, so it needs a value (MLS 12.6)",
                        fields.items[missing]->name, record->name);
}
