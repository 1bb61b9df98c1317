/* Static name lookup, MLS 5.3 and 13.2. Names are looked up in the instance tree, so they see redeclarations. */
#include "compiler/flatten/instance.h"
#include "runtime/io/nearest.h"

#include <string.h>

static Node *top_class(Flattener *flattener, Name name) {
    Node *node = map_get(&flattener->top_classes, name);
    if (node) return node;
    const AstElement *element = library_top(flattener->library, name);
    if (!element) return NULL;
    node = node_new(flattener, NULL, element, NULL);
    map_put(flattener->arena, &flattener->top_classes, name, node);
    return node;
}

static void offer_elements(Flattener *flattener, SimNearest *nearest, const Body *body) {
    FOR_EACH (i, body->text->elements.count)
        if (body->text->elements.items[i]->name) sim_nearest_offer(nearest, body->text->elements.items[i]->name);
    FOR_EACH (i, body->text->literals.count) sim_nearest_offer(nearest, body->text->literals.items[i].name);
    NameList stored = body->text->folder ? library_member_names(flattener->library, body->text) : (NameList){0};
    FOR_EACH (i, stored.count) sim_nearest_offer(nearest, stored.items[i]);
    FOR_EACH (i, body->bases.count) offer_elements(flattener, nearest, body->bases.items[i]);
}

void lookup_suggest(Flattener *flattener, Diagnostic *diagnostic, const Body *body, Name wanted, bool is_lexical) {
    static const char *const everywhere[] = {"time", "Real", "Integer", "Boolean", "String", "Modelica", "der",
                                             "sin",  "cos",  "exp",     "sqrt",    "abs",    "assert",   "reinit"};
    if (flattener->compilation->error_count > MOST_PRINTED_ERRORS) return;
    SimNearest nearest = {.wanted = wanted};
    for (; body; body = is_lexical ? body->enclosing : NULL) offer_elements(flattener, &nearest, body);
    if (is_lexical) {
        NameList top = library_member_names(flattener->library, NULL);
        FOR_EACH (i, top.count) sim_nearest_offer(&nearest, top.items[i]);
        FOR_EACH (i, COUNT_OF(everywhere)) sim_nearest_offer(&nearest, everywhere[i]);
    }
    static const char *const habits[][2] = {{"t", "the time is 'time'"},
                                            {"pi", "it is 'Modelica.Constants.pi'"},
                                            {"ln", "the natural logarithm is 'log'"},
                                            {"pow", "a power is written x^y"},
                                            {"SIunits", "that is from MSL 3; in MSL 4 it is 'Modelica.Units.SI'"}};
    /* Every name of one letter is near every other. */
    const char *hint = wanted[1] ? sim_nearest_hint(&nearest) : NULL;
    FOR_EACH (i, COUNT_OF(habits))
        if (strcmp(wanted, habits[i][0]) == 0) hint = habits[i][1];
    if (hint) diagnostic_add_detail(flattener->compilation, diagnostic, "%s", hint);
}

static bool imports(const Body *body, Name name) {
    FOR_EACH (i, body->text->elements.count)
        if (body->text->elements.items[i]->kind == AST_IMPORT && body->text->elements.items[i]->name == name)
            return true;
    return false;
}

/* Whether a search from `scope` ends before it reaches `outer`, which is NULL for the top level. */
static bool is_encapsulated_within(const Body *scope, const Body *outer) {
    for (; scope != outer; scope = scope->enclosing)
        if (scope->text->prefix.is_encapsulated) return true;
    return false;
}

static Node *report_unknown(Flattener *flattener, const Body *scope, const AstName *name) {
    const AstPart *part = &name->parts.items[0];
    if (library_has_failed(flattener->library) || flattener->is_abandoned) return NULL;
    /* It may be in a base class or an import that was not found. */
    for (const Body *body = scope; body; body = body->enclosing)
        if (body->node->is_broken || (imports(body, part->name) && !is_encapsulated_within(scope, body))) return NULL;
    if (library_explain_missing(flattener->library, part->name, part->span)) return NULL;
    Diagnostic *diagnostic =
        report_error(flattener->compilation, part->span, "unknown-name", "'%s' is not declared", part->name);
    lookup_suggest(flattener, diagnostic, scope, part->name, true);
    for (const Body *body = scope; body; body = body->enclosing) {
        if (!body->text->prefix.is_encapsulated || body->enclosing == NULL) continue;
        diagnostic_add_note(flattener->compilation, diagnostic, body->text->span,
                            "the search ends at this encapsulated class (MLS 5.3.1)");
        break;
    }
    return NULL;
}

/* The first `count` parts of a name that starts at the top level. */
static Node *lookup_global(Flattener *flattener, const AstName *name, int32_t count) {
    Node *node = top_class(flattener, name->parts.items[0].name);
    if (!node) return report_unknown(flattener, NULL, name);
    for (int32_t i = 1; node && i < count; i++) node = lookup_member(flattener, node, &name->parts.items[i]);
    return node;
}

static Node *imported_package(Flattener *flattener, const AstName *name, int32_t count) {
    Node *node = lookup_global(flattener, name, count);
    Node *package = node && node->is_class ? node_class(flattener, node) : NULL;
    if (package &&
        (node_is(package, RESTRICTION_PACKAGE) || (package->scalar && package->scalar->kind == TYPE_ENUMERATION)))
        return package;
    if (package || (node && !node->is_class))
        report_error(flattener->compilation, name->span, "illegal-import",
                     "only a package or its elements can be imported, and '%s' is not a package (MLS 13.2.2)",
                     node->name);
    return package;
}

/* Stands for a literal of an enumeration, which libraries import like a constant. NULL if there is none. */
static Node *literal_node(Flattener *flattener, Node *type, Name name) {
    FOR_EACH (i, type->scalar && type->scalar->kind == TYPE_ENUMERATION ? type->scalar->as.enumeration->count : 0) {
        if (type->scalar->as.enumeration->literals[i] != name) continue;
        Node *node = node_new(flattener, type, ast_element(flattener->arena, type->element->span, AST_COMPONENT, name),
                              type->body);
        node->prefix.variability = AST_CONSTANT;
        return node;
    }
    return NULL;
}

static Node *import_named(Flattener *flattener, const AstName *name) {
    Node *owner = name->parts.count > 1 ? lookup_global(flattener, name, name->parts.count - 1) : NULL;
    if (owner && owner->is_class && node_class(flattener, owner) && owner->scalar) {
        Node *literal = literal_node(flattener, owner, LAST(name->parts).name);
        if (literal) return literal;
    }
    Node *node = lookup_global(flattener, name, name->parts.count);
    if (node && name->parts.count > 1 &&
        !(node->is_class && node->element->as.definition->prefix.restriction == RESTRICTION_PACKAGE))
        imported_package(flattener, name, name->parts.count - 1);
    return node;
}

static Node *import_unqualified(Flattener *flattener, const Body *body, const AstPart *part) {
    Node *found = NULL;
    FOR_EACH (i, body->text->elements.count) {
        const AstElement *element = body->text->elements.items[i];
        if (element->kind != AST_IMPORT || element->name) continue;
        Node *package = imported_package(flattener, &element->as.imported, element->as.imported.parts.count);
        Node *member = package ? node_member(flattener, package, part->name) : NULL;
        if (package && !member) member = literal_node(flattener, package, part->name);
        if (!member || member->is_protected) continue;
        if (found && found != member)
            report_error(flattener->compilation, part->span, "ambiguous-import",
                         "'%s' is imported as both '%s' and '%s' (MLS 5.3.1)", part->name, node_path(flattener, found),
                         node_path(flattener, member));
        found = member;
    }
    return found;
}

static Node *lookup_imported(Flattener *flattener, const Body *body, const AstPart *part) {
    if (!map_get(body->elements, body->text)) return NULL;
    FOR_EACH (i, body->text->elements.count) {
        const AstElement *element = body->text->elements.items[i];
        if (element->kind == AST_IMPORT && element->name == part->name)
            return import_named(flattener, &element->as.imported);
    }
    return import_unqualified(flattener, body, part);
}

static bool is_settled(const Body *body) {
    for (; body; body = body->enclosing)
        if (body->node->expansion != FINISHED) return false;
    return true;
}

static void check_enclosed(Flattener *flattener, const Node *node, const AstPart *part) {
    if (node->is_class || node->prefix.variability == AST_CONSTANT) return;
    report_error(flattener->compilation, part->span, "not-constant",
                 "'%s' belongs to an enclosing class, so only a constant can be used here (MLS 5.3.1)", part->name);
}

/* MLS 7.3.1: without `redeclare`, `model extends A` leaves the base classes their own A. */
static Node *seen_from(const Body *scope, Node *node) {
    while (node->previous && !node->element->is_redeclare && node->scope->node == scope->node &&
           !body_is_part_of(node->scope, scope))
        node = node->previous;
    return node;
}

Node *lookup_in_scope(Flattener *flattener, Body *scope, const AstPart *part) {
    if (!scope) return NULL;
    /* A base class still declares a component that `break` has removed from the whole (MLS 7.4). */
    Node *member = body_declares(flattener, scope, part->name) ? node_member(flattener, scope->node, part->name) : NULL;
    if (member) return seen_from(scope, member);
    Node *node = map_get(&scope->found, part->name);
    if (node) return node;
    node = lookup_imported(flattener, scope, part);
    if (!node && !scope->text->prefix.is_encapsulated) {
        node = lookup_in_scope(flattener, scope->enclosing, part);
        if (node) check_enclosed(flattener, node, part);
    }
    if (node && scope->node->is_class && is_settled(scope)) map_put(flattener->arena, &scope->found, part->name, node);
    return node;
}

/* MLS 5.4: of the inner element, only what the outer one declares can be used. */
static void check_outer_member(Flattener *flattener, Node *outer, const AstPart *part) {
    Node *inner = node_inner(flattener, outer);
    if (outer->is_class || !node_expand(flattener, outer) || body_declares(flattener, outer->body, part->name)) return;
    if (node_expand(flattener, inner) && !inner->kind.is_expandable &&
        body_declares(flattener, inner->body, part->name))
        report_error(flattener->compilation, part->span, "unknown-name", "the outer '%s' has no element '%s' (MLS 5.4)",
                     outer->name, part->name);
}

Node *lookup_first(Flattener *flattener, Body *scope, const AstName *name) {
    const AstPart *part = &name->parts.items[0];
    if (name->is_global) return lookup_global(flattener, name, 1);
    FOR_EACH (i, scope && scope->text->is_translated ? 0 : PREDEFINED_CLOCK)
        if (part->name == flattener->predefined[i]->name) return flattener->predefined[i];
    Node *node = lookup_in_scope(flattener, scope, part);
    if (node && node->is_outer && name->parts.count > 1) check_outer_member(flattener, node, &name->parts.items[1]);
    if (node) return node_inner(flattener, node);
    FOR_EACH (i, PREDEFINED_COUNT)
        if (part->name == flattener->predefined[i]->name) return flattener->predefined[i];
    node = is_encapsulated_within(scope, NULL) ? NULL : top_class(flattener, part->name);
    return node ? node : report_unknown(flattener, scope, name);
}

static bool is_package_like(const Node *node) {
    for (const Body *body = node->body; body; body = body_next(body)) {
        if (body->text->sections.count > 0) return false;
        FOR_EACH (i, body->text->elements.count) {
            const AstElement *element = body->text->elements.items[i];
            if (element->kind == AST_COMPONENT && element->as.component.prefix.variability != AST_CONSTANT)
                return false;
        }
    }
    return true;
}

static void check_class_access(Flattener *flattener, const Node *owner, const Node *member, const AstPart *part) {
    Compilation *compilation = flattener->compilation;
    bool is_open = member->is_class && member->element->as.definition->prefix.is_encapsulated;
    if (!is_open && !node_is(owner, RESTRICTION_PACKAGE) && !is_package_like(owner))
        (member->is_class ? report_pedantic : report_error)(
            compilation, part->span, "not-a-package",
            "'%s' is not a package, so only its encapsulated classes can be named from outside (MLS 5.3.2)",
            owner->name);
    if (owner->is_partial && owner->expansion == FINISHED)
        report_pedantic(compilation, part->span, "partial-class",
                        "'%s' is partial, so its elements cannot be used (MLS 5.3.2)", owner->name);
}

Node *lookup_member(Flattener *flattener, Node *owner, const AstPart *part) {
    owner = owner->is_class ? node_class(flattener, owner) : node_expand(flattener, owner) ? owner : NULL;
    if (!owner) return NULL;
    Node *member = node_member(flattener, owner, part->name);
    if (!member) {
        if (library_has_failed(flattener->library)) return NULL;
        Diagnostic *diagnostic = report_error(flattener->compilation, part->span, "unknown-name",
                                              "'%s' has no element '%s'", node_path(flattener, owner), part->name);
        lookup_suggest(flattener, diagnostic, owner->body, part->name, false);
        return NULL;
    }
    if (member->is_protected)
        report_error(flattener->compilation, part->span, "protected-access",
                     "'%s' is protected in '%s', so it cannot follow a dot (MLS 4.1)", part->name, owner->name);
    if (owner->is_class) check_class_access(flattener, owner, member, part);
    return node_inner(flattener, member);
}

Node *lookup_class(Flattener *flattener, Body *scope, const AstName *name) {
    Node *node = lookup_first(flattener, scope, name);
    for (int32_t i = 1; node && node->is_class && i < name->parts.count; i++)
        node = lookup_member(flattener, node, &name->parts.items[i]);
    if (!node || node->is_class) return node;
    report_error(flattener->compilation, name->span, "not-a-class",
                 "'%s' is a component, but a class is needed here (MLS 5.3.2)", node->name);
    return NULL;
}
