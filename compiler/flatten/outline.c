/* Reading the top of the instance tree. */
#include "compiler/flatten/outline.h"

#include "compiler/flatten/instance.h"

/* The model, its components, their connectors. */
enum { OUTLINE_DEPTH = 2 };

static void add_texts(Arena *arena, Outline *outline, const Body *body) {
    FOR_EACH (i, body->bases.count) add_texts(arena, outline, body->bases.items[i]);
    PUSH(arena, outline->texts, body->text);
}

static bool is_part(Flattener *flattener, Node *node, int32_t depth) {
    if (node->is_class || (node->is_outer && !node->is_inner) || !node_expand(flattener, node)) return false;
    bool is_port = node_is(node, RESTRICTION_CONNECTOR) && (depth == 1 || !node->is_protected);
    bool is_component =
        !node->scalar && node->variability > VARIABILITY_PARAMETER && !node_is(node, RESTRICTION_RECORD);
    if (!is_port && !(depth == 1 && is_component)) return false;
    return node_shape(flattener, node) && node_shape_at(node, 0) != NULL;
}

static Outline *outline_of(Flattener *flattener, Node *node, int32_t depth) {
    Arena *arena = flattener->arena;
    Outline *outline = NEW(arena, Outline);
    *outline = (Outline){.name = node->name,
                         .class_name = node->definition ? node_path(flattener, node->definition) : "",
                         .annotation = (node->original ? node->original : node->element)->description.annotation,
                         .causality = node->causality,
                         .is_connector = node_is(node, RESTRICTION_CONNECTOR)};
    if (node->body) add_texts(arena, outline, node->body);
    if (depth == OUTLINE_DEPTH || node->scalar || outline->is_connector) return outline;
    const NodeList *members = node_components(flattener, node);
    FOR_EACH (i, members->count) {
        Node *member = members->items[i];
        const Layer *binding = node_binding(member);
        if (binding && !binding->record && binding->modifier && binding->modifier->value)
            map_put(arena, &outline->bindings, member->name, binding->modifier->value);
        if (!is_part(flattener, member, depth + 1)) continue;
        Outline *part = outline_of(flattener, member, depth + 1);
        PUSH(arena, outline->parts, part);
    }
    return outline;
}

const Outline *outline_create(Compilation *compilation, Library *library, const AstName *name,
                              const FlattenOptions *options) {
    Flattener *flattener = flattener_open(compilation, library, name, options);
    const Outline *outline = flattener ? outline_of(flattener, flattener->root, 0) : NULL;
    return compilation->error_count == 0 ? outline : NULL;
}
