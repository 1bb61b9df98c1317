/* Expanding a node: finding its class and that one's base classes, MLS 5.6.1 and 7.1. Members come later, on demand. */
#include "compiler/flatten/subtype.h"
#include "compiler/flatten/typing.h"

#include <string.h>

static Node *predefined_class(Flattener *flattener, const char *name, const char *const *literals, int32_t count) {
    AstClass *text = NEW(flattener->arena, AstClass);
    text->name = name_of(flattener->compilation, name);
    text->prefix.restriction = RESTRICTION_TYPE;
    text->form = count ? AST_ENUMERATION_CLASS : AST_LONG_CLASS;
    FOR_EACH (i, count)
        PUSH(flattener->arena, text->literals, (AstLiteral){.name = name_of(flattener->compilation, literals[i])});
    Node *node = node_new(flattener, NULL, ast_class_element(flattener->arena, text), NULL);
    map_put(flattener->arena, &flattener->top_classes, text->name, node);
    return node;
}

void predefined_create(Flattener *flattener) {
    static const char *const names[] = {"Real", "Integer", "Boolean", "String", "Clock", "ExternalObject"};
    static const TypeKind kinds[] = {TYPE_REAL, TYPE_INTEGER, TYPE_BOOLEAN, TYPE_STRING, TYPE_CLOCK};
    static const char *const selections[] = {"never", "avoid", "default", "prefer", "always"};
    static const char *const levels[] = {"error", "warning"};
    Node **predefined = flattener->predefined;
    FOR_EACH (i, COUNT_OF(names)) predefined[i] = predefined_class(flattener, names[i], NULL, 0);
    FOR_EACH (i, COUNT_OF(kinds)) predefined[i]->scalar = type_scalar(kinds[i]);
    predefined[PREDEFINED_STATE_SELECT] = predefined_class(flattener, "StateSelect", selections, COUNT_OF(selections));
    predefined[PREDEFINED_ASSERTION_LEVEL] = predefined_class(flattener, "AssertionLevel", levels, COUNT_OF(levels));
    FOR_EACH (i, PREDEFINED_COUNT) node_expand(flattener, predefined[i]);
}

bool nesting_enter(Flattener *flattener, Span span) {
    if (flattener->nesting >= MAX_NESTING && !flattener->is_abandoned) {
        report_error(flattener->compilation, span, "limit", "definitions depend on one another more than %d deep",
                     MAX_NESTING);
        flattener->is_abandoned = true;
    }
    flattener->nesting += !flattener->is_abandoned;
    return !flattener->is_abandoned;
}

const char *node_path(Flattener *flattener, Node *node) {
    if (!node->parent || (node->parent == flattener->root && !node->is_class)) return node->name;
    if (!node->path)
        node->path = arena_printf(flattener->arena, "%s.%s", node_path(flattener, node->parent), node->name);
    return node->path;
}

Node *node_of_user(Flattener *flattener, Node *node) {
    for (; node && node != flattener->root; node = node->parent)
        if (span_is_users(flattener->compilation, node->element->span)) return node;
    return NULL;
}

bool body_is_part_of(const Body *body, const Body *whole) {
    while (body && body != whole) body = body->derived;
    return body;
}

Body *body_next(const Body *body) {
    if (body->bases.count > 0) return body->bases.items[0];
    for (; body->derived; body = body->derived)
        FOR_EACH (i, body->derived->bases.count - 1)
            if (body->derived->bases.items[i] == body) return body->derived->bases.items[i + 1];
    return NULL;
}

static const Type *enumeration_type(Flattener *flattener, Node *origin, const AstClass *text) {
    Type *type = map_get(&flattener->enumerations, text);
    if (type) return type;
    Name *literals = NEW_ARRAY(flattener->arena, Name, text->literals.count);
    FOR_EACH (i, text->literals.count) literals[i] = text->literals.items[i].name;
    Enumeration *enumeration = NEW(flattener->arena, Enumeration);
    *enumeration = (Enumeration){node_path(flattener, origin), text->literals.count, literals};
    type = NEW(flattener->arena, Type);
    *type = (Type){.kind = TYPE_ENUMERATION, .as.enumeration = enumeration};
    map_put(flattener->arena, &flattener->enumerations, text, type);
    return type;
}

static void add_dimensions(Flattener *flattener, Node *node, AstExprList sizes, Body *scope) {
    FOR_EACH (i, sizes.count) PUSH(flattener->arena, node->dimensions, (DimensionText){sizes.items[i], scope});
}

static Body *body_new(Flattener *flattener, Node *node, Node *origin, Body *derived) {
    Body *body = NEW(flattener->arena, Body);
    body->text = origin->element->as.definition;
    body->elements = class_elements(flattener, body->text);
    body->node = node;
    body->origin = origin;
    body->enclosing = origin->scope;
    body->derived = derived;
    return body;
}

static void fill_body(Flattener *flattener, Body *body);

static bool inherits_itself(const Body *body, const Node *base) {
    for (; body; body = body->derived)
        if (body->origin == base) return true;
    return false;
}

static int32_t inheritance_depth(const Body *body) {
    return body ? 1 + inheritance_depth(body->derived) : 0;
}

static void add_base(Flattener *flattener, Body *body, Node *base, const AstElement *clause, Layer layer) {
    Span span = clause ? clause->span : body->text->span;
    if (base && inherits_itself(body, base)) {
        report_error(flattener->compilation, span, "cyclic-inheritance", "'%s' inherits from itself (MLS 7.1)",
                     base->name);
        base = NULL;
    }
    if (base && inheritance_depth(body) > MAX_INSTANCE_DEPTH) {
        report_error(flattener->compilation, span, "limit",
                     "base classes nest more than %d deep; does '%s' inherit from itself?", MAX_INSTANCE_DEPTH,
                     base->name);
        base = NULL;
    }
    if (body->node->base_count++ == MAX_BASES)
        report_error(flattener->compilation, body->node->element->span, "limit",
                     "a class has at most %d base classes, counting each path to one", MAX_BASES);
    if (!base || base->is_broken || body->node->base_count > MAX_BASES) {
        body->node->is_broken = true;
        return;
    }
    if (base == flattener->predefined[PREDEFINED_EXTERNAL_OBJECT]) {
        body->node->scalar = function_object_type(flattener, body->origin);
        return;
    }
    Body *inherited = body_new(flattener, body->node, base, body);
    inherited->clause = clause;
    layer.is_inside = true;
    if (layer.modifier) PUSH(flattener->arena, inherited->layers, layer);
    PUSH(flattener->arena, body->bases, inherited);
    fill_body(flattener, inherited);
}

static void add_causality(Flattener *flattener, Node *node, AstCausality causality) {
    if (!causality) return;
    if (node->prefix.causality && node->prefix.causality != causality)
        report_error(flattener->compilation, node->element->span, "prefix-conflict",
                     "'%s' is both an input and an output (MLS 4.4.2.2)", node->name);
    else if (node->prefix.causality)
        report_pedantic(flattener->compilation, node->element->span, "prefix-conflict",
                        "'%s' repeats the input or output prefix of its class (MLS 4.4.2.2)", node->name);
    node->prefix.causality = causality;
}

/* MLS 4.5.1: a short class opens no scope of its own. */
static void fill_short_class(Flattener *flattener, Body *body) {
    const AstClass *text = body->text;
    Node *node = body->node;
    Layer layer = {.modifier = modifier_of(flattener, text->base.modification),
                   .scope = body->enclosing,
                   .first_dimension = node->dimensions.count};
    add_dimensions(flattener, node, text->dimensions, body->enclosing);
    add_causality(flattener, node, text->causality);
    add_base(flattener, body, lookup_class(flattener, body->enclosing, &text->base.type), NULL, layer);
}

static void fill_long_class(Flattener *flattener, Body *body) {
    const AstClass *text = body->text;
    Layer layer = {.scope = body, .first_dimension = body->node->dimensions.count};
    if (text->form == AST_EXTENDING_CLASS) {
        layer.modifier = modifier_of(flattener, text->base.modification);
        add_base(flattener, body, body->origin->previous, NULL, layer);
    }
    FOR_EACH (i, text->elements.count) {
        const AstElement *element = text->elements.items[i];
        if (element->kind != AST_EXTENDS) continue;
        layer.modifier = modifier_of(flattener, element->as.base.modification);
        add_base(flattener, body, lookup_class(flattener, body, &element->as.base.type), element, layer);
    }
}

static void fill_body(Flattener *flattener, Body *body) {
    Node *node = body->node;
    FOR_EACH (i, body->origin == node ? 0 : body->origin->layers.count) {
        Layer layer = body->origin->layers.items[i];
        layer.rank = 0;
        layer.first_dimension = node->dimensions.count;
        PUSH(flattener->arena, body->layers, layer);
    }
    if (!body->text->span.begin && body->origin->scalar) node->scalar = body->origin->scalar;
    switch (body->text->form) {
    case AST_LONG_CLASS:
    case AST_EXTENDING_CLASS: fill_long_class(flattener, body); return;
    case AST_SHORT_CLASS:
    case AST_DERIVATIVE_CLASS: fill_short_class(flattener, body); return;
    case AST_ENUMERATION_CLASS: node->scalar = enumeration_type(flattener, body->origin, body->text); return;
    }
}

/* MLS 4.5.1: a short class is partial if its base class is. */
static void settle_kind(Node *node) {
    node->kind = node->body->text->prefix;
    for (const Body *body = node->body; body; body = body->bases.count ? body->bases.items[0] : NULL) {
        AstClassPrefix prefix = body->text->prefix;
        node->is_partial |= prefix.is_partial;
        node->kind.is_expandable |= prefix.is_expandable;
        node->kind.is_impure |= prefix.is_impure;
        if (body->text->form != AST_SHORT_CLASS) break;
    }
}

static void settle_prefixes(Node *node) {
    static const Variability variabilities[] = {VARIABILITY_CONTINUOUS, VARIABILITY_DISCRETE, VARIABILITY_PARAMETER,
                                                VARIABILITY_CONSTANT};
    static const Causality causalities[] = {CAUSALITY_NONE, CAUSALITY_INPUT, CAUSALITY_OUTPUT};
    node->variability = variabilities[node->prefix.variability];
    node->causality = causalities[node->prefix.causality];
    const Node *parent = node->parent;
    if (parent && !parent->is_class) {
        if (parent->variability < node->variability) node->variability = parent->variability;
        node->is_in_expandable = parent->is_in_expandable || parent->kind.is_expandable;
        if (parent->causality) node->causality = parent->causality;
        if (parent->prefix.connection) node->prefix.connection = parent->prefix.connection;
    }
    if (node->scalar && node->scalar->kind != TYPE_REAL && node->variability == VARIABILITY_CONTINUOUS)
        node->variability = VARIABILITY_DISCRETE;
}

static Node *component_class(Flattener *flattener, Node *node) {
    const AstComponent *component = &node->element->as.component;
    bool keeps_dimensions =
        component->dimensions.count + component->type_dimensions.count == 0 && node->original->kind == AST_COMPONENT;
    const AstComponent *sized = keeps_dimensions ? &node->original->as.component : component;
    Body *scope = keeps_dimensions ? node->original_scope : node->scope;
    add_dimensions(flattener, node, sized->dimensions, scope);
    add_dimensions(flattener, node, sized->type_dimensions, scope);
    return node->definition ? node->definition : lookup_class(flattener, node->scope, &component->type);
}

static bool is_within_limits(Flattener *flattener, const Node *node) {
    if (flattener->is_abandoned) return false;
    if (node->depth > MAX_INSTANCE_DEPTH)
        report_error(flattener->compilation, node->element->span, "limit",
                     "components nest more than %d deep; does the class of '%s' contain itself?", MAX_INSTANCE_DEPTH,
                     node->name);
    else if (flattener->node_count > MAX_NODES)
        report_error(flattener->compilation, node->element->span, "limit",
                     "the model has more than %d separately declared elements", MAX_NODES);
    else
        return true;
    flattener->is_abandoned = true;
    return false;
}

/* A variable has no members for its modifiers to change, so it uses the bodies of its type. */
static bool share_bodies(Flattener *flattener, Node *node, Node *type) {
    const AstClass *text = type->element->as.definition;
    AstRestriction restriction = text->prefix.restriction;
    if (restriction != RESTRICTION_TYPE && (restriction != RESTRICTION_CONNECTOR || text->form != AST_SHORT_CLASS))
        return false;
    if (!node_expand(flattener, type) || type->expansion != FINISHED || !type->scalar) return false;
    node->body = type->body;
    node->scalar = type->scalar;
    FOR_EACH (i, type->dimensions.count) PUSH(flattener->arena, node->dimensions, type->dimensions.items[i]);
    add_causality(flattener, node, type->prefix.causality);
    return true;
}

static void expand(Flattener *flattener, Node *node) {
    Node *origin = node->is_class ? node : component_class(flattener, node);
    if (!origin || (origin->is_broken && origin != node)) {
        node->is_broken = true;
        return;
    }
    /* Expanding a class checks it against its constraint. */
    if (origin->element->constraint || origin->element != origin->original) node_expand(flattener, origin);
    node->definition = origin;
    if (node->is_class || !share_bodies(flattener, node, origin)) {
        node->body = body_new(flattener, node, origin, NULL);
        FOR_EACH (i, node->layers.count) PUSH(flattener->arena, node->body->layers, node->layers.items[i]);
        fill_body(flattener, node->body);
    }
    settle_kind(node);
    settle_prefixes(node);
    if (node->dimensions.count <= MAX_RANK) return;
    report_error(flattener->compilation, node->element->span, "limit", "an array has at most %d dimensions", MAX_RANK);
    node->is_broken = true;
}

bool node_expand(Flattener *flattener, Node *node) {
    if (node->expansion != NOT_STARTED) return !node->is_broken && node->body;
    if (node->is_broken || !is_within_limits(flattener, node) || !nesting_enter(flattener, node->element->span)) {
        node->is_broken = true;
        return false;
    }
    node->expansion = IN_PROGRESS;
    expand(flattener, node);
    node->expansion = FINISHED;
    if (!node->is_broken && !node->scalar)
        for (const Body *body = node->body; body; body = body_next(body)) modifier_check_targets(flattener, body);
    if (!node->is_broken) subtype_check_node(flattener, node);
    flattener->nesting--;
    return !node->is_broken;
}

/* Every component of a fluid model renames the medium; they all share one instance of it. */
static bool merely_renames(const Node *node) {
    const AstClass *text = node->element->as.definition;
    AstRestriction restriction = text->prefix.restriction;
    if (text->form != AST_SHORT_CLASS || (restriction != RESTRICTION_PACKAGE && restriction != RESTRICTION_FUNCTION))
        return false;
    FOR_EACH (i, node->layers.count)
        if (node->layers.items[i].modifier->children.count > 0) return false;
    return !node->is_outer && (!text->base.modification || text->base.modification->arguments.count == 0);
}

Node *node_class(Flattener *flattener, Node *node) {
    if (node->target && !node->is_outer) return node->target;
    if (node->expansion != NOT_STARTED || !merely_renames(node)) return node_expand(flattener, node) ? node : NULL;
    if (node->is_broken || !nesting_enter(flattener, node->element->span)) return NULL;
    const AstClass *text = node->element->as.definition;
    Node *base = lookup_class(flattener, node->scope, &text->base.type);
    if (base == node)
        node_expand(flattener, node);
    else if (base)
        node->target = node_class(flattener, base);
    node->is_broken = !node->target;
    if (node->target) subtype_check_renaming(flattener, node);
    flattener->nesting--;
    return node->target;
}
