/* The values of constants and parameters: how early each can be known, folding them, and values from the command line.
 */
#include "compiler/flatten/typing.h"

#include <string.h>

static void print_occurrence(Text *text, Flattener *flattener, Node *node, int32_t parent_occurrence) {
    Node *parent = node->parent;
    if (parent != flattener->root) {
        int32_t outer = node_parent_occurrence(parent, parent_occurrence);
        print_occurrence(text, flattener, parent, outer);
        flat_print_subscripts(text, node_shape_at(parent, outer), parent_occurrence - node_first_at(parent, outer));
        text_append_char(text, '.');
    }
    text_append(text, node->name);
}

static bool is_in_model(const Flattener *flattener, const Node *node) {
    while (node && !node->is_class && node != flattener->root) node = node->parent;
    return node == flattener->root;
}

static bool may_override(const Flattener *flattener, const Node *node) {
    return flattener->options->override && node->scalar && node->variability == VARIABILITY_PARAMETER &&
           !node->is_final && is_in_model(flattener, node);
}

/* `element` is -1 for the whole variable. */
static Value ask_override(Flattener *flattener, Node *node, int32_t parent_occurrence, int32_t element) {
    Text name = {.arena = flattener->arena};
    print_occurrence(&name, flattener, node, parent_occurrence);
    if (element >= 0) flat_print_subscripts(&name, node_shape_at(node, parent_occurrence), element);
    const UnitAttributes *units = attribute_units(flattener, node);
    return flattener->options->override(flattener->options->override_context, text_string(&name), node->scalar, units);
}

const Expr *value_override(const Context *context, Node *node) {
    if (!may_override(context->flattener, node) || context->place.occurrence < 0) return NULL;
    Value value = ask_override(context->flattener, node, context->place.occurrence, -1);
    if (node->parent->count > 1 && node->shaping != FINISHED && context->recording)
        context->recording->is_unique = true;
    if (!value.type) return NULL;
    const Expr *literal = expr_literal(context->arena, value, node->element->span);
    const Type *shape = node->shaping == FINISHED ? node_shape_at(node, context->place.occurrence) : NULL;
    if (shape ? sizes_agree(value.type, shape) : value.type->rank == node->dimensions.count) return literal;
    report_usage(context->flattener->compilation, node->element->span, "size-mismatch",
                 "the value that is given for '%s' is %s, which does not fit its declaration",
                 node_path(context->flattener, node), type_text(context, value.type));
    return build_error(context, node->element->span);
}

static bool is_listed(Flattener *flattener, Node *node) {
    if (!map_get(&flattener->folded_names, node->name) || !is_in_model(flattener, node)) return false;
    FOR_EACH (occurrence, node->parent->count) {
        Text text = {.arena = flattener->arena};
        print_occurrence(&text, flattener, node, occurrence);
        const char *name = text_string(&text);
        size_t length = strlen(name);
        FOR_EACH (i, flattener->options->folded.count) {
            const char *listed = flattener->options->folded.items[i];
            if (strncmp(listed, name, length) == 0 && (listed[length] == '\0' || listed[length] == '[')) return true;
        }
    }
    return false;
}

/* MLS 18.3: the outermost annotation holds, and that of a record holds for its fields. */
static bool asks_evaluation(Flattener *flattener, Node *node) {
    if (is_listed(flattener, node)) return true;
    for (; node->parent && node->variability == VARIABILITY_PARAMETER; node = node->parent) {
        const AstExpr *value = ast_find_value(node->element->description.annotation, "Evaluate");
        if (!value) value = ast_find_value(node->original->description.annotation, "Evaluate");
        for (const Body *body = node->body; body && !value; body = body_next(body))
            value = ast_find_value(body->text->description.annotation, "Evaluate");
        if (value && value->kind == AST_BOOLEAN) return value->as.number != 0;
    }
    return false;
}

static bool is_fixed_everywhere(Flattener *flattener, AttributeSource *fixed) {
    bool is_varying = true;
    for (int32_t i = 0; fixed->layer.modifier && is_varying && i < fixed->node->parent->count; i++) {
        is_varying = false;
        Value value = attribute_evaluate(flattener, fixed, i, &is_varying);
        if (!value.type) return false;
        FOR_EACH (j, type_leaf_count(value.type))
            if (value.leaves[j].number == 0) return false;
    }
    return true;
}

static Fixity sources_fixity(Flattener *flattener, Node *node, Variants *variants, VariantMaker *make,
                             const void *source) {
    Fixity fixity = FIXITY_SETTLED;
    FOR_EACH (i, node->parent->count) {
        if (node_size_at(node, i) == 0) continue;
        Context context = context_at(flattener, node->scope, node->parent, i);
        Variant *variant = template_variant(&context, variants, make, source, NULL);
        if (!variant) return FIXITY_OPEN;
        if (!variant->fixity) variant->fixity = expr_fixity(flattener, variant->expr);
        if (variant->fixity > fixity) fixity = variant->fixity;
        if (!variant->recording.is_unique && variant->recording.guards.count == 0) break;
    }
    return fixity;
}

static Fixity variable_fixity(Flattener *flattener, Node *node) {
    if (node->variability > VARIABILITY_PARAMETER || node->scalar->kind == TYPE_OBJECT) return FIXITY_OPEN;
    AttributeSource sources[SETTING_COUNT];
    attributes_collect(flattener, node, sources);
    bool is_constant = node->variability == VARIABILITY_CONSTANT;
    if (!is_fixed_everywhere(flattener, &sources[SETTING_FIXED])) return FIXITY_OPEN;
    AttributeSource *start = &sources[SETTING_START];
    Fixity fixity = FIXITY_SETTLED;
    if (node_binding(node))
        fixity = sources_fixity(flattener, node, &node->bindings, binding_make, node);
    else if (start->layer.modifier)
        fixity = sources_fixity(flattener, node, &start->variants, attribute_make, start);
    else if (!is_constant &&
             !(may_override(flattener, node) && node->parent->count > 0 && ask_override(flattener, node, 0, -1).type))
        return FIXITY_OPEN;
    if (fixity > FIXITY_PARAMETRIC) return fixity;
    if (asks_evaluation(flattener, node)) return FIXITY_SETTLED;
    return is_constant || node->is_final ? fixity : FIXITY_PARAMETRIC;
}

static Fixity record_fixity(Flattener *flattener, Node *node) {
    Fixity fixity = FIXITY_SETTLED;
    FOR_EACH (i, node->components.count) {
        Node *field = node->components.items[i];
        Fixity own = field->is_outer || field->count == 0 ? FIXITY_SETTLED : node_fixity(flattener, field);
        if (own > fixity) fixity = own;
    }
    return fixity;
}

Fixity node_fixity(Flattener *flattener, Node *node) {
    if (node->fixity) return node->fixity;
    if (node->is_finding_fixity) {
        /* Elements may refer to one another, and a branch may never be taken. Evaluation finds true cycles. */
        node->is_circular = true;
        return FIXITY_PARAMETRIC;
    }
    if (!nesting_enter(flattener, node->element->span)) return FIXITY_OPEN;
    node->is_finding_fixity = true;
    node->fixity = node->scalar ? variable_fixity(flattener, node) : record_fixity(flattener, node);
    node->is_finding_fixity = false;
    flattener->nesting--;
    return node->fixity;
}

bool value_is_settled(Flattener *flattener, Node *node) {
    bool may_settle = node->variability == VARIABILITY_CONSTANT || node->is_final || asks_evaluation(flattener, node);
    if (!may_settle || node_fixity(flattener, node) != FIXITY_SETTLED || node->is_circular) return false;
    /* A medium's default enthalpy is not worth compiling its property functions twice. */
    return !node->parent->is_class || node->bindings.count == 0 || formula_suffices(LAST(node->bindings)->expr);
}

static Value missing_value(const Context *context, Node *node, bool *is_varying) {
    Flattener *flattener = context->flattener;
    AttributeSource sources[SETTING_COUNT];
    attributes_collect(flattener, node, sources);
    bool is_field = !node->parent->is_class && node_is(node->parent, RESTRICTION_RECORD);
    bool is_constant = node->variability == VARIABILITY_CONSTANT;
    if (is_constant)
        (is_field ? report_pedantic : report_error)(flattener->compilation, node->element->span, "no-value",
                                                    "the constant '%s' has no value (MLS 4.4.4)",
                                                    node_path(flattener, node));
    if (sources[SETTING_START].layer.modifier)
        return attribute_evaluate(flattener, &sources[SETTING_START], context->place.occurrence, is_varying);
    if (is_constant && is_field)
        return (Value){node->scalar, build_zero(context, node->scalar, (Span){0})->as.literal.leaves};
    if (!is_constant)
        report_error(flattener->compilation, node->element->span, "no-value",
                     "the value of '%s' is needed before simulation, but it has none", node_path(flattener, node));
    return (Value){0};
}

static Value find_value(Flattener *flattener, Node *node, int32_t parent_occurrence, bool *is_varying) {
    Context context = context_at(flattener, node->scope, node->parent, parent_occurrence);
    const Expr *given = value_override(&context, node);
    *is_varying = node->irregularity || (node->parent->count > 1 && may_override(flattener, node));
    if (given) return structure_evaluate(flattener, given, context.place, false, is_varying);
    if (!node_binding(node)) return missing_value(&context, node, is_varying);
    const Variant *variant = template_variant(&context, &node->bindings, binding_make, node, NULL);
    if (!variant) return (Value){0};
    *is_varying |= variant->recording.is_unique || variant->recording.guards.count > 0;
    Value value = structure_evaluate(flattener, variant->expr, context.place, false, is_varying);
    const Type *shape = node_shape_at(node, parent_occurrence);
    if (!value.type || sizes_agree(value.type, shape)) return value;
    typing_error(&context, variant->expr->span, "size-mismatch", "the value of '%s' must be %s, but this is %s",
                 node->name, type_text(&context, shape), type_text(&context, value.type));
    return (Value){0};
}

static void store_value(Flattener *flattener, Node *node, int32_t parent_occurrence, Value value) {
    Leaf *leaves = node->values + node_first_at(node, parent_occurrence);
    bool asks_elements = node->dimensions.count > 0 && may_override(flattener, node);
    FOR_EACH (i, node_size_at(node, parent_occurrence)) {
        Value given = asks_elements ? ask_override(flattener, node, parent_occurrence, i) : (Value){0};
        leaves[i] = given.type ? given.leaves[0] : value.leaves[value.type->rank ? i : 0];
    }
    node->evaluated_count += node->evaluations[parent_occurrence] != FINISHED;
    node->evaluations[parent_occurrence] = FINISHED;
}

bool value_evaluate(Flattener *flattener, Node *node, int32_t parent_occurrence) {
    if (!node->values) {
        node->values = NEW_ARRAY(flattener->arena, Leaf, node->count);
        node->evaluations = NEW_ARRAY(flattener->arena, uint8_t, node->parent->count);
    }
    uint8_t *progress = &node->evaluations[parent_occurrence];
    if (*progress == IN_PROGRESS)
        report_error(flattener->compilation, node->element->span, "cyclic-definition",
                     "the value of '%s' depends on itself (MLS 4.4.4)", node_path(flattener, node));
    if (*progress != NOT_STARTED) return *progress == FINISHED;
    if (!nesting_enter(flattener, node->element->span)) return false;
    *progress = IN_PROGRESS;
    bool is_varying = false;
    Value value = find_value(flattener, node, parent_occurrence, &is_varying);
    flattener->nesting--;
    *progress = FAILED;
    if (!value.type) return false;
    store_value(flattener, node, parent_occurrence, value);
    node->is_uniform = !is_varying || node->parent->count == 1;
    if (!is_varying)
        FOR_EACH (i, node->parent->count)
            if (i != parent_occurrence) store_value(flattener, node, i, value);
    return true;
}
