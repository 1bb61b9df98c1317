/* Bindings: the share of a modifier's value that falls to one element of an array of components (MLS 7.2.5) and to one
 * field of a record (7.2.3). */
#include "compiler/flatten/typing.h"

static const Expr *select_element(const Context *context, const Expr *value, Node *array, int32_t index) {
    if (is_error(value)) return value;
    int32_t occurrence = place_occurrence(context->place, array);
    if (occurrence == NO_OCCURRENCE) return build_error(context, value->span);
    int32_t size = node_shape_at(array, node_parent_occurrence(array, occurrence))->dimensions[index].size;
    if (array->irregularity && context->recording) context->recording->is_unique = true;
    int32_t given = value->type->rank > 0 ? value->type->dimensions[0].size : 0;
    if (value->type->rank == 0 || (given != size && given != SIZE_UNKNOWN))
        return typing_error(
            context, value->span, "size-mismatch",
            "this is %s, but dimension %d of '%s' needs a value for each of its %d elements (MLS 7.2.5)",
            type_text(context, value->type), index + 1, array->name, size);
    Slot *position =
        slot_new(context, SLOT_ELEMENT, array, type_scalar(TYPE_INTEGER), VARIABILITY_CONSTANT, value->span);
    position->index = index;
    Context inner = *context;
    inner.splitting = array;
    return select_item(&inner, value, &position->expr);
}

static bool reads_position(const Expr *expr) {
    if (expr && expr->kind == EXPR_SLOT) {
        const Slot *slot = (const Slot *)expr;
        FOR_EACH (i, slot->step_count)
            FOR_EACH (j, slot->steps[i].node->dimensions.count)
                if (reads_position(slot->steps[i].subscripts[j])) return true;
        return slot->kind == SLOT_ELEMENT;
    }
    FOR_EACH (i, expr ? expr_child_count(expr) : 0)
        if (reads_position(expr_child(expr, i))) return true;
    return false;
}

/* It is made as if it had been declared in `owner`, with a binding that has been typed already. */
static Node *holder_new(const Context *context, Node *owner, const char *role, const Expr *array) {
    Flattener *flattener = context->flattener;
    const char *text = arena_printf(context->arena, "'%s %d'", role, flattener->held_arrays.count + 1);
    AstElement *element =
        ast_element(context->arena, array->span, AST_COMPONENT, name_of(flattener->compilation, text));
    Node *node = node_new(flattener, owner, element, owner->body);
    node->is_protected = node->is_final = node->is_holder = true;
    node->expansion = FINISHED;
    node->definition = flattener->predefined[PREDEFINED_REAL];
    node->body = node->definition->body;
    node->scalar = type_element(context, array->type);
    node->variability = array->type->kind == TYPE_REAL && array->variability == VARIABILITY_DISCRETE
                            ? VARIABILITY_CONTINUOUS
                            : array->variability;
    node->given_shape = array->type;
    FOR_EACH (i, array->type->rank) PUSH(context->arena, node->dimensions, (DimensionText){0});
    Modifier binding = {.span = array->span, .value = ast_marker(context->arena, array->span, AST_COLON)};
    PUSH(context->arena, node->layers,
         (Layer){.modifier = COPY_ARRAY(context->arena, &binding, 1), .scope = owner->body});
    node->whole_binding = COPY_ARRAY(context->arena, (&(Variant){.expr = array}), 1);
    return node;
}

static const Expr *hold(const Context *context, Node *owner, const char *role, const Expr *value) {
    Flattener *flattener = context->flattener;
    Node *holder = map_get(&flattener->held_arrays, value);
    if (!holder) holder = holder_new(context, owner, role, value);
    map_put(context->arena, &flattener->held_arrays, value, holder);
    return node_shape(flattener, holder) ? slot_whole(context, holder, value->span) : NULL;
}

const Expr *binding_hold(const Context *context, const Expr *array) {
    const Recording *recording = context->recording;
    bool is_common = recording && !recording->is_unique && (recording->guards.count == 0 || !expr_is_varying(array));
    if (!is_common || array->type->kind > TYPE_ENUMERATION || reads_position(array)) return NULL;
    return hold(context, context->splitting->parent, "modifier", array);
}

/* Whether it may be computed at any time: it cannot fail, makes no event and reads no iterator. */
static bool is_harmless(const Expr *expr) {
    if (expr->kind == EXPR_SLOT) return ((const Slot *)expr)->kind == SLOT_VARIABLE && !expr_is_varying(expr);
    bool is_product = expr->kind == EXPR_BINARY &&
                      (expr->as.binary.op == BINARY_MULTIPLY || expr->as.binary.op == BINARY_MATRIX_PRODUCT);
    if (!is_product && expr->kind != EXPR_LITERAL && expr->kind != EXPR_SUM && expr->kind != EXPR_NEGATE) return false;
    FOR_EACH (i, expr_child_count(expr))
        if (!is_harmless(expr_child(expr, i))) return false;
    return true;
}

const Expr *binding_hold_total(const Context *context, const Expr *total) {
    const Expr *array = expr_child(total, 0);
    Node *owner = context->place.node;
    if (!context->iterators || context->is_algorithm || context->function || context->frame || !context->recording ||
        owner->is_class || owner->scalar || owner->count != 1 || !is_scalar(total, TYPE_REAL) ||
        total->variability == VARIABILITY_DISCRETE || type_leaf_count(array->type) <= SHORT_ARRAY)
        return total;
    FOR_EACH (i, expr_child_count(total))
        if (!is_harmless(expr_child(total, i))) return total;
    const Expr *held = hold(context, owner, "total", total);
    return held ? held : total;
}

/* Takes away the last `count` dimensions of `array` and of the arrays around it. */
static const Expr *split_over(const Context *context, const Expr *value, Node *array, int32_t count) {
    if (count <= 0 || !array || array->is_class) return value;
    int32_t rank = array->dimensions.count;
    value = split_over(context, value, array->parent, count - rank);
    for (int32_t i = count < rank ? rank - count : 0; i < rank; i++) value = select_element(context, value, array, i);
    return value;
}

const Expr *binding_split(const Context *context, const Expr *value, Node *node, int32_t rank) {
    return split_over(context, value, node->parent, value->type->rank - rank);
}

static bool is_shaped(Flattener *flattener, Node *node) {
    if (node->shaping != FINISHED) return false;
    const NodeList *fields = node_components(flattener, node);
    FOR_EACH (i, node->count ? fields->count : 0)
        if (!is_shaped(flattener, fields->items[i])) return false;
    return true;
}

/* The type that a call whose sizes cannot be found is taken to have. */
static const Type *expected_type(const Context *context, Node *owner, const Layer *layer) {
    if (layer->rank > 0 || owner->shaping != FINISHED || owner->irregularity || owner->count == 0) return NULL;
    if (owner->scalar) return owner->shape;
    if (!is_shaped(context->flattener, owner)) return NULL;
    const Type *element = node_value_type(context, owner, 0);
    return element ? type_shaped(context, element, owner->shape) : NULL;
}

/* Typed once, however many elements and fields share it. */
static const Expr *whole_value(const Context *context, Node *owner, const Layer *layer) {
    bool is_shared = layer->record || layer->rank > 0 || owner->shaping != FINISHED;
    const Layer *binding = node_binding(owner);
    bool is_cached = binding && binding->modifier == layer->modifier;
    Variant *whole = is_cached ? owner->whole_binding : NULL;
    if (!whole || !recording_holds(context->flattener, &whole->recording, context->place)) {
        whole = NEW(context->arena, Variant);
        Context inner = context_at(context->flattener, layer->scope, context->place.node, context->place.occurrence);
        inner.recording = &whole->recording;
        inner.modifier_value = inner.expecting = layer->modifier->value;
        inner.expected = inner.expecting->kind == AST_CALL ? expected_type(&inner, owner, layer) : NULL;
        whole->expr = expression_type(&inner, layer->modifier->value);
        if (is_shared && is_cached) owner->whole_binding = whole;
    }
    if (context->recording) {
        context->recording->is_unique |= whole->recording.is_unique;
        FOR_EACH (i, whole->recording.guards.count)
            PUSH(context->arena, context->recording->guards, whole->recording.guards.items[i]);
    }
    return whole->expr;
}

static const Expr *owner_value(const Context *context, Node *owner, const Layer *layer) {
    const Expr *value = whole_value(context, owner, layer);
    if (is_error(value)) return value;
    int32_t extra = value->type->rank - owner->dimensions.count;
    if (extra > layer->rank) return value;
    if (extra >= 0 && extra < layer->rank && !layer->is_redeclared)
        report_pedantic(context->flattener->compilation, layer->modifier->span, "missing-each",
                        "'%s' is in an array, so its modifier needs 'each' or a value for each element (MLS 7.2.5)",
                        owner->name);
    return binding_split(context, value, owner, owner->dimensions.count);
}

static const Expr *field_value(const Context *context, Node *node, const Layer *layer) {
    if (node == layer->record) return owner_value(context, node, layer);
    Node *record = node->parent;
    const Expr *value = field_value(context, record, layer);
    if (is_error(value)) return value;
    int32_t index = value->type->kind == TYPE_RECORD ? record_field_index(value->type->as.record, node->name) : -1;
    if (index < 0 || value->type->rank != record->dimensions.count)
        return typing_error(context, value->span, "type-mismatch", "the value of '%s' must be %s %s, but this is %s",
                            record->name, record->dimensions.count ? "an array of" : "a", record->definition->name,
                            type_text(context, value->type));
    FOR_EACH (i, record->dimensions.count) value = select_element(context, value, record, i);
    return is_error(value) ? value : select_field(context, value, index, value->span);
}

/* What corresponds to `node` in the record that the modifier names; NULL unless that is plain. */
static Slot *counterpart_of(const Context *context, Node *node, const Layer *layer) {
    if (node == layer->record) {
        const Expr *named = reference_type(context, &layer->modifier->value->as.reference, USE_COMPONENT);
        bool fits = named && named->kind == EXPR_SLOT && ((const Slot *)named)->kind == SLOT_VARIABLE &&
                    named->type->rank == layer->rank + node->dimensions.count;
        return fits ? (Slot *)named : NULL;
    }
    const Slot *record = counterpart_of(context, node->parent, layer);
    if (!record || !node_is(slot_target(record), RESTRICTION_RECORD)) return NULL;
    Node *field = node_member(context->flattener, slot_target(record), node->name);
    bool fits = field && !field->is_class && !field->is_outer && node_shape(context->flattener, field) &&
                field->dimensions.count == node->dimensions.count;
    return fits ? select_member(context, record, field) : NULL;
}

/* The argument for an Integer field, where the modifier calls a record constructor; else NULL. */
static const Expr *named_argument(const Context *context, Node *node, const Layer *layer) {
    const AstExpr *call = layer->modifier->value;
    if (node->parent != layer->record || layer->rank + node->parent->dimensions.count + node->dimensions.count > 0 ||
        !node->scalar || node->scalar->kind != TYPE_INTEGER)
        return NULL;
    const AstArguments *arguments = call->as.call.arguments;
    FOR_EACH (i, arguments->named.count) {
        if (arguments->named.items[i].name != node->name) continue;
        Node *callee = call_lookup(context, call->as.call.function);
        callee = callee && callee->is_class ? node_class(context->flattener, callee) : NULL;
        return callee && node_is(callee, RESTRICTION_RECORD) ? expression_type(context, arguments->named.items[i].value)
                                                             : NULL;
    }
    return NULL;
}

/* The sizes of some fields of a record's value may depend on other fields of the record, so where it can be done, only
 * the one field is typed. */
static const Expr *named_field(const Context *context, Node *node, const Layer *layer) {
    bool has_failed = false;
    Context inner = context_at(context->flattener, layer->scope, context->place.node, context->place.occurrence);
    inner.recording = context->recording;
    inner.trial = &has_failed;
    if (inner.function) return NULL;
    if (layer->modifier->value->kind == AST_CALL) {
        const Expr *argument = named_argument(&inner, node, layer);
        return has_failed ? NULL : argument;
    }
    if (layer->modifier->value->kind != AST_REFERENCE) return NULL;
    Slot *slot = counterpart_of(&inner, node, layer);
    if (!slot || has_failed || !slot_retype(&inner, slot)) return NULL;
    return binding_split(context, &slot->expr, node, node->dimensions.count);
}

const Expr *binding_select(const Context *context, Node *node, const Layer *layer) {
    if (!layer->record) return owner_value(context, node, layer);
    const Expr *named = named_field(context, node, layer);
    return named ? named : field_value(context, node, layer);
}

/* A constant or a parameter in a record of variables keeps its own value when the record is bound to something that
 * varies. */
static const Expr *own_value(const Context *context, Node *node, const Expr *value) {
    FOR_EACH (i, node->layers.count) {
        const Layer *layer = &node->layers.items[i];
        if (!layer->record && layer->modifier->value) return binding_select(context, node, layer);
    }
    return value;
}

static bool is_in_class(const Node *node) {
    while (node && !node->is_class) node = node->parent;
    return node;
}

void binding_make(const Context *context, const void *source, Variant *variant) {
    static const char *const names[] = {"constant", "parameter", "discrete-time", "continuous-time"};
    Node *node = (Node *)source;
    const Layer *layer = node_binding(node);
    const Expr *value = binding_select(context, node, layer);
    bool is_fixed = node->variability <= VARIABILITY_PARAMETER;
    if (is_fixed && layer->record && value->variability > node->variability) value = own_value(context, node, value);
    if (node->irregularity) variant->recording.is_unique = true;
    value =
        convert_or_report(context, value, node_shape_at(node, context->place.occurrence), "the value of", node->name);
    if (is_fixed && value->variability > node->variability)
        value = typing_error(context, value->span, "variability",
                             "'%s' is a %s, so its value cannot be a %s expression (MLS 3.8)", node->name,
                             names[node->variability], names[value->variability]);
    if (is_in_class(node) && !structure_is_common(context, value)) value = build_error(context, value->span);
    variant->expr = value;
}
