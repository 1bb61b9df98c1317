/* The attributes of the predefined types, MLS 4.8, and what a declaration says about units. */
#include "compiler/flatten/typing.h"
#include "runtime/io/nearest.h"

#include <string.h>

enum {
    ON_REAL = 1 << TYPE_REAL,
    ON_ORDERED = ON_REAL | 1 << TYPE_INTEGER | 1 << TYPE_ENUMERATION,
    ON_ALL = ON_ORDERED | 1 << TYPE_BOOLEAN | 1 << TYPE_STRING
};

static const struct {
    const char *name;
    int32_t kinds;
    TypeKind type; /* TYPE_ERROR for that of the variable */
} settings[SETTING_COUNT] = {
    [SETTING_START] = {"start", ON_ALL, TYPE_ERROR},
    [SETTING_MIN] = {"min", ON_ORDERED, TYPE_ERROR},
    [SETTING_MAX] = {"max", ON_ORDERED, TYPE_ERROR},
    [SETTING_NOMINAL] = {"nominal", ON_REAL, TYPE_ERROR},
    [SETTING_FIXED] = {"fixed", ON_ALL, TYPE_BOOLEAN},
    [SETTING_STATE_SELECT] = {"stateSelect", ON_REAL, TYPE_ENUMERATION},
    [SETTING_UNBOUNDED] = {"unbounded", ON_REAL, TYPE_BOOLEAN},
    [SETTING_UNIT] = {"unit", ON_REAL, TYPE_STRING},
    [SETTING_DISPLAY_UNIT] = {"displayUnit", ON_REAL, TYPE_STRING},
    [SETTING_QUANTITY] = {"quantity", ON_ALL, TYPE_STRING},
};

static void collect_one(Flattener *flattener, const Node *node, const Layer *layer, const Modifier *child,
                        AttributeSource *sources) {
    Setting setting = 0;
    while (setting < SETTING_COUNT &&
           (settings[setting].name[0] != child->name[0] || strcmp(settings[setting].name, child->name) != 0))
        setting++;
    if (setting == SETTING_COUNT || !(settings[setting].kinds & 1 << node->scalar->kind) || child->redeclaration ||
        child->children.count > 0) {
        Diagnostic *diagnostic = report_error(flattener->compilation, child->span, "unknown-attribute",
                                              "%s has no attribute '%s' that can be modified so (MLS 4.8)",
                                              type_name(node->scalar), child->name);
        SimNearest nearest = {.wanted = child->name};
        FOR_EACH (i, SETTING_COUNT)
            if (settings[i].kinds & 1 << node->scalar->kind) sim_nearest_offer(&nearest, settings[i].name);
        const char *hint = sim_nearest_hint(&nearest);
        if (hint) diagnostic_add_detail(flattener->compilation, diagnostic, "%s", hint);
        return;
    }
    AttributeSource *source = &sources[setting];
    const Modifier *outer = source->layer.modifier;
    if (outer && outer != child && child->is_final) modifier_report_final(flattener, outer, child->span, child->value);
    source->is_final |= child->is_final;
    if (!outer && (child->value || child->is_break)) source->layer = layer_descend(layer, node, child);
}

static void collect_layers(Flattener *flattener, const Node *owner, Layers layers, AttributeSource *sources) {
    FOR_EACH (i, layers.count) {
        const Layer *layer = &layers.items[i];
        FOR_EACH (j, layer->record ? 0 : layer->modifier->children.count)
            collect_one(flattener, owner, layer, layer->modifier->children.items[j], sources);
    }
}

void attributes_collect(Flattener *flattener, Node *node, AttributeSource sources[SETTING_COUNT]) {
    FOR_EACH (i, SETTING_COUNT) sources[i] = (AttributeSource){.node = node, .setting = (Setting)i};
    if (node->body->node != node) collect_layers(flattener, node, node->layers, sources);
    for (const Body *body = node->body; body; body = body_next(body))
        collect_layers(flattener, body->node, body->layers, sources);
    FOR_EACH (i, SETTING_COUNT)
        if (sources[i].layer.modifier && sources[i].layer.modifier->is_break) sources[i].layer.modifier = NULL;
}

static const Type *setting_type(const Flattener *flattener, const AttributeSource *source) {
    TypeKind kind = settings[source->setting].type;
    if (kind == TYPE_ENUMERATION) return flattener->predefined[PREDEFINED_STATE_SELECT]->scalar;
    return kind == TYPE_ERROR ? source->node->scalar : type_scalar(kind);
}

/* An attribute of an array type holds for each element of an array of that type. */
static const Expr *repeat_over(const Context *context, const Expr *value, const Type *shape) {
    const Expr *sizes[MAX_RANK];
    int32_t count = shape->rank - value->type->rank;
    FOR_EACH (i, count) sizes[i] = build_integer(context, shape->dimensions[i].size, value->span);
    return build_fill(context, value, (ExprList){count, sizes}, value->span);
}

void attribute_make(const Context *context, const void *source, Variant *variant) {
    const AttributeSource *attribute = source;
    const Layer *layer = &attribute->layer;
    Node *node = attribute->node;
    Context inner = *context;
    inner.scope = layer->scope;
    const Expr *value = expression_type(&inner, layer->modifier->value);
    const Type *shape = node_shape_at(node, context->place.occurrence);
    if (!is_error(value) && value->type->rank < layer->rank && !layer->is_redeclared && type_element_count(shape) > 0)
        report_pedantic(context->flattener->compilation, layer->modifier->span, "missing-each",
                        "this attribute of an array needs 'each' or a value for each element (MLS 7.2.5)");
    if (value->type->rank <= layer->rank) value = binding_split(context, value, node, shape->rank);
    if (value->type->rank > 0 && value->type->rank < shape->rank) value = repeat_over(context, value, shape);
    if (node->irregularity) variant->recording.is_unique = true;
    const Type *type = setting_type(context->flattener, attribute);
    const char *name = settings[attribute->setting].name;
    if (value->type->rank > 0) type = type_shaped(context, type, shape);
    value = convert_or_report(context, value, type, "the attribute", name);
    if (value->variability > VARIABILITY_PARAMETER)
        value = typing_error(context, value->span, "variability",
                             "the attribute '%s' must be a parameter expression (MLS 4.8)", name);
    variant->expr = value;
}

Formula attribute_formula(const Context *context, AttributeSource *source) {
    const AstExpr *value = source->layer.modifier->value;
    bool is_number = value->kind == AST_REAL || value->kind == AST_INTEGER;
    /* Most are plain numbers, which need no template. */
    if (is_number && source->node->scalar->kind == TYPE_REAL && source->layer.rank == 0 &&
        source->node->parent->count == 1)
        return (Formula){expression_type(context, value), 0, 0};
    return template_formula(context, &source->variants, attribute_make, source);
}

Value attribute_evaluate(Flattener *flattener, AttributeSource *source, int32_t parent_occurrence, bool *is_varying) {
    Context context = context_at(flattener, source->layer.scope, source->node->parent, parent_occurrence);
    const Variant *variant = template_variant(&context, &source->variants, attribute_make, source, NULL);
    if (!variant || !structure_require(&context, variant->expr, "this attribute")) return (Value){0};
    *is_varying |= variant->recording.is_unique || variant->recording.guards.count > 0;
    return structure_evaluate(flattener, variant->expr, context.place, false, is_varying);
}

static const char *literal_text(const AttributeSource *source) {
    const AstExpr *value = source->layer.modifier ? source->layer.modifier->value : NULL;
    return value && value->kind == AST_STRING && value->as.string[0] ? value->as.string : NULL;
}

static bool is_computed(const AttributeSource *source) {
    return source->layer.modifier && source->layer.modifier->value->kind != AST_STRING;
}

static void read_annotation(UnitAttributes *units, const AstModification *annotation) {
    if (!annotation) return;
    const AstExpr *absolute = ast_find_value(annotation, "absoluteValue");
    if (absolute && absolute->kind == AST_BOOLEAN && !units->is_absolute && !units->is_relative) {
        units->is_absolute = absolute->as.number != 0;
        units->is_relative = !units->is_absolute;
    }
    units->is_unchecked |= is_unit_unchecked(NULL, annotation);
}

static void set_unit(Flattener *flattener, UnitAttributes *units, Value value) {
    int32_t count = value.type ? type_leaf_count(value.type) : 0;
    const char **elements = NEW_ARRAY(flattener->arena, const char *, count);
    bool is_uniform = true;
    FOR_EACH (i, count) {
        elements[i] = value.leaves[i].string[0] ? value.leaves[i].string : NULL;
        is_uniform &= strcmp(value.leaves[i].string, value.leaves[0].string) == 0;
    }
    if (!is_uniform) units->element_units = elements;
    if (is_uniform && count > 0) units->unit = elements[0];
}

const UnitAttributes *attribute_units_at(Flattener *flattener, AttributeSource *sources, int32_t parent_occurrence,
                                         bool *is_varying) {
    Node *node = sources->node;
    AttributeSource *unit = &sources[SETTING_UNIT];
    AttributeSource *display_unit = &sources[SETTING_DISPLAY_UNIT];
    UnitAttributes units = {.unit = literal_text(unit),
                            .display_unit = literal_text(display_unit),
                            .quantity = literal_text(&sources[SETTING_QUANTITY]),
                            .span = unit->layer.modifier ? unit->layer.modifier->value->span : (Span){0}};
    if (is_computed(unit) && parent_occurrence != NO_OCCURRENCE)
        set_unit(flattener, &units, attribute_evaluate(flattener, unit, parent_occurrence, is_varying));
    if (is_computed(display_unit) && parent_occurrence != NO_OCCURRENCE) {
        UnitAttributes shown = {0};
        set_unit(flattener, &shown, attribute_evaluate(flattener, display_unit, parent_occurrence, is_varying));
        units.display_unit = shown.unit;
    }
    read_annotation(&units, node->element->description.annotation);
    for (const Body *body = node->body; body; body = body_next(body))
        read_annotation(&units, body->text->description.annotation);
    bool says_anything = units.unit || units.element_units || units.display_unit || units.quantity ||
                         units.is_absolute || units.is_relative || units.is_unchecked;
    flattener->model->has_units |= units.unit || units.element_units;
    return says_anything ? COPY_ARRAY(flattener->arena, &units, 1) : NULL;
}

const UnitAttributes *attribute_units(Flattener *flattener, Node *node) {
    if (node->units || !node->scalar) return node->units;
    AttributeSource sources[SETTING_COUNT];
    attributes_collect(flattener, node, sources);
    bool is_placed = node->shaping == FINISHED && node->count > 0 && node->parent->count == 1;
    bool is_varying = false;
    node->units = attribute_units_at(flattener, sources, is_placed ? 0 : NO_OCCURRENCE, &is_varying);
    return node->units;
}
