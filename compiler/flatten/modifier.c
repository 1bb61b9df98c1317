/* Modifiers, MLS 7.2: their normal form, how they pass to members, and what they may change. */
#include "compiler/flatten/instance.h"

enum { FEW_CHILDREN = 16 }; /* which are quicker to search than to index */

static void merge_modification(Flattener *flattener, Modifier *into, const AstModification *modification);

Modifier *modifier_child(const Modifier *modifier, Name name) {
    FOR_EACH (i, modifier->children.count < FEW_CHILDREN ? modifier->children.count : FEW_CHILDREN)
        if (modifier->children.items[i]->name == name) return modifier->children.items[i];
    return map_get(&modifier->index, name);
}

static void report_duplicate(Flattener *flattener, const Modifier *earlier, Span span) {
    Diagnostic *diagnostic = report_error(flattener->compilation, span, "duplicate-modifier",
                                          "'%s' is modified twice in one modification (MLS 7.2.4)", earlier->name);
    diagnostic_add_note(flattener->compilation, diagnostic, earlier->span, "it is first modified here");
}

/* `each a.b` and `a.c` stay apart, because they split their values differently. */
static Modifier *child_named(Flattener *flattener, Modifier *parent, const AstPart *part, bool is_each) {
    Modifier *first = modifier_child(parent, part->name);
    if (first && first->is_each == is_each) return first;
    if (first && first->namesake) return first->namesake;
    Modifier *child = NEW(flattener->arena, Modifier);
    *child = (Modifier){.name = part->name, .span = part->span, .is_each = is_each};
    if (first) first->namesake = child;
    if (!first && parent->children.count >= FEW_CHILDREN) map_put(flattener->arena, &parent->index, child->name, child);
    PUSH(flattener->arena, parent->children, child);
    return child;
}

static void merge_argument(Flattener *flattener, Modifier *into, const AstArgument *argument) {
    Modifier *target = into;
    FOR_EACH (i, argument->name.parts.count)
        target = child_named(flattener, target, &argument->name.parts.items[i], i == 0 && argument->is_each);
    bool has_value = argument->modification && (argument->modification->value || argument->modification->is_break);
    if ((has_value && (target->value || target->is_break)) || (argument->element && target->redeclaration)) {
        report_duplicate(flattener, target, argument->span);
        return;
    }
    target->span = argument->span;
    target->is_final |= argument->is_final;
    if (argument->description) target->description = argument->description;
    if (argument->element) target->redeclaration = argument->element;
    if (argument->modification) merge_modification(flattener, target, argument->modification);
}

static void merge_modification(Flattener *flattener, Modifier *into, const AstModification *modification) {
    if (modification->value) into->value = modification->value;
    into->is_break |= modification->is_break;
    FOR_EACH (i, modification->arguments.count) merge_argument(flattener, into, &modification->arguments.items[i]);
}

const Modifier *modifier_of(Flattener *flattener, const AstModification *modification) {
    if (!modification) return NULL;
    Modifier *modifier = map_get(&flattener->modifiers, modification);
    if (modifier) return modifier;
    modifier = NEW(flattener->arena, Modifier);
    modifier->span = modification->span;
    merge_modification(flattener, modifier, modification);
    map_put(flattener->arena, &flattener->modifiers, modification, modifier);
    return modifier;
}

Layer layer_descend(const Layer *layer, const Node *node, const Modifier *child) {
    int32_t rank = child->is_each ? 0 : layer->rank + node->dimensions.count - layer->first_dimension;
    return (Layer){.modifier = child, .scope = layer->scope, .rank = rank, .is_redeclared = layer->is_redeclared};
}

const Layer *node_binding(const Node *node) {
    FOR_EACH (i, node->layers.count) {
        const Layer *layer = &node->layers.items[i];
        if (layer->modifier->is_break) return NULL;
        if (layer->modifier->value) return layer;
    }
    return NULL;
}

void modifier_report_final(Flattener *flattener, const Modifier *outer, Span inner, const AstExpr *final_value) {
    Compilation *compilation = flattener->compilation;
    bool is_repetition = final_value && outer->children.count == 0 && ast_expr_equal(outer->value, final_value);
    Diagnostic *diagnostic = (is_repetition ? report_pedantic : report_error)(
        compilation, outer->span, "final-modified", "'%s' is final, so it cannot be %s (MLS 7.2.6)", outer->name,
        outer->redeclaration ? "redeclared" : "modified");
    diagnostic_add_note(compilation, diagnostic, inner, "it is made final here");
}

static void check_target(Flattener *flattener, const Body *body, const Layer *layer, const Modifier *child) {
    Compilation *compilation = flattener->compilation;
    if (!body_declares(flattener, body, child->name)) {
        if (layer->is_constraint || library_has_failed(flattener->library)) return;
        Diagnostic *diagnostic = report_error(compilation, child->span, "unknown-name",
                                              "'%s' has no element '%s' to modify", body->text->name, child->name);
        lookup_suggest(flattener, diagnostic, body, child->name, false);
        return;
    }
    if (layer->is_inside || layer->is_constraint) return;
    if (node_member(flattener, body->node, child->name)->is_protected)
        report_error(compilation, child->span, "protected-access",
                     "'%s' is protected in '%s', so it cannot be modified from outside (MLS 4.1)", child->name,
                     body->text->name);
}

void modifier_check_targets(Flattener *flattener, const Body *body) {
    FOR_EACH (i, body->layers.count) {
        const Layer *layer = &body->layers.items[i];
        if (layer->record) continue;
        FOR_EACH (j, layer->modifier->children.count)
            check_target(flattener, body, layer, layer->modifier->children.items[j]);
    }
}
