/* The members of a node. Each is made on first use, from all that the class, its base classes and their modifiers say
 * about its name: MLS 7.1 (inheritance), 7.2.3 (merging), 7.3 (redeclaration) and 5.4 (inner and outer). */
#include "compiler/flatten/instance.h"
#include "compiler/flatten/restrictions.h"
#include "compiler/flatten/subtype.h"

#include <string.h>

Node *node_new(Flattener *flattener, Node *parent, const AstElement *element, Body *scope) {
    Node *node = NEW(flattener->arena, Node);
    node->name = element->name;
    node->parent = parent;
    node->depth = parent ? parent->depth + 1 : 0;
    node->is_class = element->kind == AST_CLASS;
    node->element = node->original = element;
    node->scope = node->original_scope = scope;
    node->count = node->size = node->is_class;
    node->is_broken = node->is_class && !syntax_complete_class(flattener->compilation, element->as.definition);
    flattener->node_count++;
    return node;
}

const Map *class_elements(Flattener *flattener, const AstClass *text) {
    Map *elements = map_get(&flattener->class_elements, text);
    if (elements) return elements;
    elements = NEW(flattener->arena, Map);
    map_put(flattener->arena, &flattener->class_elements, text, elements);
    if (text->span.begin) restrictions_check_class(flattener->compilation, text);
    FOR_EACH (i, text->elements.count) {
        const AstElement *element = text->elements.items[i];
        if (element->kind == AST_IMPORT) map_put(flattener->arena, elements, text, element);
        bool is_named = element->kind == AST_COMPONENT || element->kind == AST_CLASS;
        if (is_named && !map_get(elements, element->name)) map_put(flattener->arena, elements, element->name, element);
    }
    return elements;
}

static const AstElement *body_element(Flattener *flattener, const Body *body, Name name) {
    const AstElement *element = map_get(body->elements, name);
    return element || !body->text->folder ? element : library_member(flattener->library, body->text, name);
}

/* MLS 7.4: `extends Base(break name)`. */
static bool is_deselected(const Body *body, Name name) {
    const AstModification *modification = body->clause ? body->clause->as.base.modification : NULL;
    if (!modification) return false;
    FOR_EACH (i, modification->breaks.count)
        if (modification->breaks.items[i].name == name) return true;
    return false;
}

bool body_declares(Flattener *flattener, const Body *body, Name name) {
    if (body_element(flattener, body, name)) return true;
    FOR_EACH (i, body->bases.count) {
        const Body *base = body->bases.items[i];
        if (body_declares(flattener, base, name) && !is_deselected(base, name)) return true;
    }
    return false;
}

static bool is_class_extends(const AstElement *element) {
    return element->kind == AST_CLASS && element->as.definition->form == AST_EXTENDING_CLASS;
}

static bool is_original(const Entry *entry) {
    const AstElement *element = entry->declaration;
    return element && !entry->layer.modifier && !element->is_redeclare && !is_class_extends(element);
}

static bool is_redeclaration(const Entry *entry) {
    return entry->declaration && !is_original(entry);
}

/* An element that is inherited along two paths has everything said twice; the first redeclaration holds. */
static void add_entry(Flattener *flattener, const Body *body, Layer layer, const AstElement *declaration,
                      bool is_protected) {
    Entry entry = {layer, declaration, is_protected, body};
    FOR_EACH (i, flattener->entries.count) {
        const Entry *known = &flattener->entries.items[i];
        if (known->layer.modifier == entry.layer.modifier && known->declaration == entry.declaration) return;
        if (is_redeclaration(known) && is_redeclaration(&entry) && !body_is_part_of(body, known->body)) return;
    }
    PUSH(flattener->arena, flattener->entries, entry);
}

static void gather_modifiers(Flattener *flattener, const Body *body, Name name) {
    const Layer *binding = body->derived || body->node->is_class ? NULL : node_binding(body->node);
    FOR_EACH (i, body->layers.count) {
        const Layer *layer = &body->layers.items[i];
        if (binding && layer->modifier == binding->modifier) {
            Layer whole = *layer;
            if (!layer->record) whole.record = body->node;
            add_entry(flattener, body, whole, NULL, false);
        }
        if (layer->record) continue;
        for (const Modifier *child = modifier_child(layer->modifier, name); child; child = child->namesake)
            add_entry(flattener, body, layer_descend(layer, body->node, child), child->redeclaration, false);
    }
}

static void gather_entries(Flattener *flattener, Body *body, Name name, bool is_protected) {
    gather_modifiers(flattener, body, name);
    const AstElement *element = body_element(flattener, body, name);
    if (element) add_entry(flattener, body, (Layer){.scope = body}, element, is_protected || element->is_protected);
    FOR_EACH (i, body->bases.count) {
        Body *base = body->bases.items[i];
        if (body_declares(flattener, base, name) && !is_deselected(base, name))
            gather_entries(flattener, base, name, is_protected || (base->clause && base->clause->is_protected));
    }
}

/* Leaves the original declaration last, and only once. */
static void drop_duplicates(Flattener *flattener, const Body *body) {
    Entry original = {0};
    int32_t kept = 0;
    FOR_EACH (i, flattener->entries.count) {
        Entry entry = flattener->entries.items[i];
        if (!is_original(&entry))
            flattener->entries.items[kept++] = entry;
        else if (!original.declaration)
            original = entry;
        else
            subtype_check_duplicate(flattener, original.declaration, entry.declaration,
                                    original.body == body && body->text->prefix.restriction == RESTRICTION_PACKAGE);
    }
    if (original.declaration) flattener->entries.items[kept++] = original;
    flattener->entries.count = kept;
}

static const AstModification *own_modification(const AstElement *element) {
    if (element->kind == AST_COMPONENT) return element->as.component.modification;
    return element->as.definition->form == AST_SHORT_CLASS ? element->as.definition->base.modification : NULL;
}

/* Most elements have one or two layers, and a model may have a million elements. */
static void push_layer(Flattener *flattener, Node *node, Layer layer) {
    if (node->layers.capacity == 0) node->layers = (Layers){NEW(flattener->arena, Layer), 0, 1};
    PUSH(flattener->arena, node->layers, layer);
}

static void add_layer(Flattener *flattener, Node *node, const Entry *entry, const AstModification *modification,
                      bool is_constraint) {
    if (!modification) return;
    Layer layer = {.modifier = modifier_of(flattener, modification),
                   .scope = entry->layer.scope,
                   .rank = entry->layer.rank,
                   .is_inside = node->is_class,
                   .is_redeclared = entry->layer.modifier,
                   .is_constraint = is_constraint};
    push_layer(flattener, node, layer);
}

/* MLS 7.3: what a redeclaration leaves out, it keeps from the declaration that it replaces. */
static void inherit_prefixes(Node *node, const AstElement *element) {
    if (!node->is_inner && !node->is_outer) {
        node->is_inner = element->is_inner;
        node->is_outer = element->is_outer;
    }
    if (element->kind != AST_COMPONENT) return;
    AstTypePrefix prefix = element->as.component.prefix;
    if (!node->prefix.connection) node->prefix.connection = prefix.connection;
    if (!node->prefix.variability) node->prefix.variability = prefix.variability;
    if (!node->prefix.causality) node->prefix.causality = prefix.causality;
}

static void check_redeclaration(Flattener *flattener, const Entry *newer, const Entry *older, const Node *node) {
    Compilation *compilation = flattener->compilation;
    const AstElement *element = newer->declaration;
    const AstElement *replaced = older->declaration;
    Diagnostic *diagnostic = NULL;
    if (element->kind != replaced->kind)
        diagnostic = report_error(compilation, element->span, "illegal-redeclaration",
                                  "a class and a component cannot replace one another (MLS 7.3)");
    else if (!replaced->is_replaceable && element->kind == AST_CLASS)
        diagnostic = report_pedantic(compilation, element->span, "not-replaceable",
                                     "'%s' is not replaceable (MLS 7.3.3)", element->name);
    else if (!replaced->is_replaceable && element->kind == AST_COMPONENT &&
             LAST(element->as.component.type.parts).name != LAST(replaced->as.component.type.parts).name)
        diagnostic = (node->original->is_replaceable ? report_pedantic : report_error)(
            compilation, element->span, "not-replaceable",
            "'%s' is not replaceable, so its type cannot change (MLS 7.3.3)", element->name);
    else if (element->kind == AST_COMPONENT && replaced->as.component.prefix.variability == AST_CONSTANT)
        diagnostic = report_pedantic(compilation, element->span, "illegal-redeclaration",
                                     "the constant '%s' cannot be redeclared (MLS 7.3.3)", element->name);
    else if (!newer->layer.modifier && !older->layer.modifier && element->is_protected != older->is_protected &&
             newer->is_protected != older->is_protected)
        diagnostic =
            report_pedantic(compilation, element->span, "illegal-redeclaration",
                            "a redeclaration cannot move '%s' between public and protected (MLS 7.3.3)", element->name);
    if (diagnostic) diagnostic_add_note(compilation, diagnostic, replaced->span, "it is declared here");
}

static bool changes_anything(const Modifier *modifier) {
    return modifier->value || modifier->is_break || modifier->redeclaration || modifier->children.count > 0;
}

static void check_final(Flattener *flattener, const Entry *entries, int32_t index) {
    const Entry *inner = &entries[index];
    const AstModification *own = inner->declaration ? own_modification(inner->declaration) : NULL;
    const AstExpr *value = inner->declaration ? (own ? own->value : NULL) : inner->layer.modifier->value;
    Span span = inner->declaration ? inner->declaration->span : inner->layer.modifier->span;
    FOR_EACH (i, index) {
        const Entry *outer = &entries[i];
        if (outer->layer.record || !body_is_part_of(inner->body, outer->body)) continue;
        if (!outer->layer.modifier) {
            const AstElement *element = outer->declaration;
            Modifier stand_in = {.name = element->name, .span = element->span, .redeclaration = element};
            modifier_report_final(flattener, &stand_in, span, NULL);
        } else if (changes_anything(outer->layer.modifier)) {
            modifier_report_final(flattener, outer->layer.modifier, span, value);
        }
    }
}

static bool is_final_entry(const Entry *entry) {
    if (entry->layer.record) return false;
    return (entry->declaration && entry->declaration->is_final) ||
           (entry->layer.modifier && entry->layer.modifier->is_final);
}

/* MLS 7.3.2: of a replaced declaration only the modifiers of the constraining class remain. */
static void apply_declaration(Flattener *flattener, Node *node, const Entry *entry, bool is_last) {
    const AstElement *element = entry->declaration;
    bool is_effective = element == node->element;
    /* A short class applies its own modifiers, but they must also come before those of its constraint. */
    if (is_effective ? !node->is_class || !is_last || element->constraint : is_last && !element->constraint)
        add_layer(flattener, node, entry, own_modification(element), !is_effective);
    if (element->constraint) add_layer(flattener, node, entry, element->constraint->modification, true);
    inherit_prefixes(node, element);
}

static bool has_declaration(const Entry *entries, int32_t count) {
    FOR_EACH (i, count)
        if (entries[i].declaration) return true;
    return false;
}

static Node *member_from_entries(Flattener *flattener, Node *parent, const Entry *entries, int32_t count) {
    int32_t first = 0;
    int32_t last = count - 1;
    while (!entries[first].declaration) first++;
    while (!entries[last].declaration) last--;
    Node *node = node_new(flattener, parent, entries[first].declaration, entries[first].layer.scope);
    node->original = entries[last].declaration;
    node->original_scope = entries[last].layer.scope;
    node->is_protected = entries[last].is_protected;
    node->is_replaceable = node->element->is_replaceable;
    node->is_final = parent->is_final && !parent->is_class;
    const Entry *newer = NULL;
    FOR_EACH (i, count) {
        const Entry *entry = &entries[i];
        if (is_final_entry(entry)) {
            node->is_final = true;
            check_final(flattener, entries, i);
        }
        if (!entry->declaration) {
            if (!node->is_class || !entry->layer.record) push_layer(flattener, node, entry->layer);
            continue;
        }
        if (newer) check_redeclaration(flattener, newer, entry, node);
        newer = entry;
        if (i != first && i != last && entry->declaration->constraint && !node->narrowing) {
            node->narrowing = entry->declaration;
            node->narrowing_scope = entry->layer.scope;
        }
        apply_declaration(flattener, node, entry, i == last);
        if (i == first && is_class_extends(entry->declaration) && has_declaration(entry + 1, count - i - 1)) {
            node->previous = member_from_entries(flattener, parent, entry + 1, count - i - 1);
            int32_t next = i + 1;
            while (!entries[next].declaration) next++;
            check_redeclaration(flattener, entry, &entries[next], node);
            break;
        }
    }
    return node;
}

Node *node_member(Flattener *flattener, Node *node, Name name) {
    Node *member = map_get(&node->members, name);
    if (member || !node->body || !body_declares(flattener, node->body, name)) return member;
    flattener->entries.count = 0;
    gather_entries(flattener, node->body, name, false);
    drop_duplicates(flattener, node->body);
    member = member_from_entries(flattener, node, flattener->entries.items, flattener->entries.count);
    if (!is_original(&LAST(flattener->entries)) && node->expansion == FINISHED) {
        report_error(flattener->compilation, member->original->span, "illegal-redeclaration",
                     "no base class has an element '%s' to replace (MLS 7.3)", name);
        member->is_broken = true;
    }
    map_put(flattener->arena, &node->members, name, member);
    return member;
}

static void list_components(Flattener *flattener, Node *node, const Body *body) {
    int32_t next_base = 0;
    while (next_base < body->bases.count && !body->bases.items[next_base]->clause)
        list_components(flattener, node, body->bases.items[next_base++]);
    FOR_EACH (i, body->text->elements.count) {
        const AstElement *element = body->text->elements.items[i];
        if (next_base < body->bases.count && body->bases.items[next_base]->clause == element)
            list_components(flattener, node, body->bases.items[next_base++]);
        Node *member = element->kind == AST_COMPONENT ? node_member(flattener, node, element->name) : NULL;
        if (!member || member->is_class || member->is_listed) continue;
        member->is_listed = true;
        member->position = node->components.count;
        PUSH(flattener->arena, node->components, member);
    }
}

const NodeList *node_components(Flattener *flattener, Node *node) {
    if (!node->has_listed_components && node->body && !node->scalar) list_components(flattener, node, node->body);
    node->has_listed_components = true;
    return &node->components;
}

static void report_missing_inner(Flattener *flattener, Node *outer, Node *inner) {
    Diagnostic *diagnostic =
        report_warning(flattener->compilation, flattener->model->span, "missing-inner",
                       "there is no 'inner %s' for '%s', so one with default values is added (MLS 5.4)", outer->name,
                       node_path(flattener, outer));
    const AstExpr *message = ast_find_value(inner->body->text->description.annotation, "missingInnerMessage");
    if (message && message->kind == AST_STRING)
        diagnostic_add_detail(flattener->compilation, diagnostic, "%s",
                              message->as.string + strspn(message->as.string, " \r\n"));
}

static Node *default_inner(Flattener *flattener, Node *outer) {
    Node *inner = map_get(&flattener->default_inners, outer->name);
    if (inner) return inner;
    inner = node_new(flattener, flattener->root, outer->element, outer->scope);
    inner->prefix = outer->prefix;
    inner->is_inner = true;
    map_put(flattener->arena, &flattener->default_inners, outer->name, inner);
    if (!node_expand(flattener, inner)) return inner;
    Node *rival = node_member(flattener, flattener->root, outer->name);
    if (inner->is_partial || (rival && !rival->is_outer)) {
        report_error(flattener->compilation, outer->element->span, "missing-inner",
                     "there is no 'inner %s', and none can be added because %s (MLS 5.4)", outer->name,
                     inner->is_partial ? "its class is partial" : "the model has another element of that name");
        inner->is_broken = true;
        return inner;
    }
    report_missing_inner(flattener, outer, inner);
    node_components(flattener, flattener->root);
    if (!inner->is_class) PUSH(flattener->arena, flattener->root->components, inner);
    return inner;
}

Node *node_inner(Flattener *flattener, Node *node) {
    if (!node->is_outer) return node;
    if (node->target) return node->target;
    for (Node *owner = node->parent ? node->parent->parent : NULL; owner && !node->target; owner = owner->parent) {
        Node *candidate = node_member(flattener, owner, node->name);
        if (candidate && candidate->is_inner)
            node->target = node_passes_through(candidate) ? node_inner(flattener, candidate) : candidate;
    }
    if (!node->target) node->target = node->is_inner ? node : default_inner(flattener, node);
    if (!node->is_inner && node->layers.count > 0)
        report_error(flattener->compilation, node->layers.items[0].modifier->span, "outer-modified",
                     "the outer element '%s' cannot be modified (MLS 5.4)", node->name);
    return node->target;
}
