/* Whether one class can stand for another (MLS 6.4), and whether two declarations are the same (MLS 5.6.1.4).
 * Classes are compared by the elements that their texts declare, so that nothing is instantiated only to be checked. */
#include "compiler/flatten/subtype.h"

#include <string.h>

typedef struct {
    const AstElement *element;
    Body *scope;
} Declared;

static bool elements_equal(const AstElement *left, const AstElement *right);

static bool sizes_equal(AstExprList left, AstExprList right) {
    if (left.count != right.count) return false;
    FOR_EACH (i, left.count)
        if (!ast_expr_equal(left.items[i], right.items[i])) return false;
    return true;
}

static bool modifications_equal(const AstModification *left, const AstModification *right) {
    if (!left || !right) return left == right;
    if (left->arguments.count != right->arguments.count || !ast_expr_equal(left->value, right->value)) return false;
    FOR_EACH (i, left->arguments.count) {
        const AstArgument *one = &left->arguments.items[i], *other = &right->arguments.items[i];
        if (!ast_name_equal(&one->name, &other->name) || !modifications_equal(one->modification, other->modification) ||
            !elements_equal(one->element, other->element))
            return false;
    }
    return true;
}

/* Imports may spell one class in several ways, so only the last parts are compared. */
static bool types_equal(const AstName *left, const AstName *right) {
    if (left->parts.count == 0 || right->parts.count == 0) return left->parts.count == right->parts.count;
    return LAST(left->parts).name == LAST(right->parts).name;
}

static bool bases_equal(const AstBase *left, const AstBase *right) {
    return types_equal(&left->type, &right->type) && modifications_equal(left->modification, right->modification);
}

static bool classes_equal(const AstClass *left, const AstClass *right) {
    if (left->form != right->form || left->prefix.restriction != right->prefix.restriction ||
        left->elements.count != right->elements.count || left->sections.count != right->sections.count ||
        left->literals.count != right->literals.count)
        return false;
    FOR_EACH (i, left->elements.count)
        if (!elements_equal(left->elements.items[i], right->elements.items[i])) return false;
    FOR_EACH (i, left->literals.count)
        if (left->literals.items[i].name != right->literals.items[i].name) return false;
    return bases_equal(&left->base, &right->base) && sizes_equal(left->dimensions, right->dimensions);
}

static bool components_equal(const AstComponent *left, const AstComponent *right) {
    return types_equal(&left->type, &right->type) && memcmp(&left->prefix, &right->prefix, sizeof left->prefix) == 0 &&
           sizes_equal(left->dimensions, right->dimensions) &&
           sizes_equal(left->type_dimensions, right->type_dimensions) &&
           modifications_equal(left->modification, right->modification) &&
           ast_expr_equal(left->condition, right->condition);
}

static bool elements_equal(const AstElement *left, const AstElement *right) {
    if (left == right) return true;
    if (!left || !right || left->kind != right->kind || left->name != right->name) return false;
    switch (left->kind) {
    case AST_COMPONENT: return components_equal(&left->as.component, &right->as.component);
    case AST_CLASS: return classes_equal(left->as.definition, right->as.definition);
    case AST_EXTENDS: return bases_equal(&left->as.base, &right->as.base);
    case AST_IMPORT: return ast_name_equal(&left->as.imported, &right->as.imported);
    }
    UNREACHABLE();
}

static void complete_all(Compilation *compilation, const AstElement *element) {
    if (element->kind != AST_CLASS || !syntax_complete_class(compilation, element->as.definition)) return;
    FOR_EACH (i, element->as.definition->elements.count)
        complete_all(compilation, element->as.definition->elements.items[i]);
}

void subtype_check_duplicate(Flattener *flattener, const AstElement *kept, const AstElement *dropped,
                             bool is_own_of_package) {
    if (kept == dropped) return;
    complete_all(flattener->compilation, kept);
    complete_all(flattener->compilation, dropped);
    if (elements_equal(kept, dropped)) return;
    /* Libraries repeat a variable with other attributes, a replaceable class with another default, or the classes of
     * a package that they extend for its icon; the one that is kept holds. */
    bool is_harmless = kept->kind == AST_COMPONENT && dropped->kind == AST_COMPONENT &&
                       types_equal(&kept->as.component.type, &dropped->as.component.type);
    is_harmless |= kept->kind == AST_CLASS && dropped->kind == AST_CLASS &&
                   (is_own_of_package || (kept->is_replaceable && dropped->is_replaceable));
    Diagnostic *error = (is_harmless ? report_pedantic : report_error)(
        flattener->compilation, kept->span, "duplicate-name",
        "'%s' is also inherited, with a different declaration (MLS 5.6.1.4)", kept->name);
    diagnostic_add_note(flattener->compilation, error, dropped->span, "the inherited one is here");
}

/* The text that a chain of short class definitions ends in. */
static const AstClass *defining_text(const Node *node) {
    const Body *body = node->body;
    while (body->text->form == AST_SHORT_CLASS && body->bases.count > 0) body = body->bases.items[0];
    return body->text;
}

static bool inherits_text(const Node *node, const AstClass *text) {
    for (const Body *body = node->body; body; body = body_next(body))
        if (body->text == text) return true;
    return false;
}

static bool is_scalar_subtype(const Type *type, const Type *wanted) {
    if (!type || !wanted || type->kind != wanted->kind) return false;
    if (type->kind != TYPE_ENUMERATION || wanted->as.enumeration->count == 0) return true;
    const Enumeration *one = type->as.enumeration, *other = wanted->as.enumeration;
    return one->count == other->count && memcmp(one->literals, other->literals, sizeof(Name) * (size_t)one->count) == 0;
}

static const AstElement *declared_element(const Node *node, Name name) {
    for (const Body *body = node->body; body; body = body_next(body)) {
        const AstElement *element = map_get(body->elements, name);
        if (element) return element;
    }
    return NULL;
}

static const Node *predefined_type_of(const Flattener *flattener, const AstElement *element) {
    FOR_EACH (i, element->kind == AST_COMPONENT ? PREDEFINED_CLOCK : 0)
        if (LAST(element->as.component.type.parts).name == flattener->predefined[i]->name)
            return flattener->predefined[i];
    return NULL;
}

static const char *element_mismatch(Flattener *flattener, const Node *node, const AstElement *wanted) {
    if (!body_declares(flattener, node->body, wanted->name))
        return arena_printf(flattener->arena, "it has no element '%s'", wanted->name);
    const AstElement *element = declared_element(node, wanted->name);
    if (!element) return NULL;
    const Node *type = predefined_type_of(flattener, element), *wanted_type = predefined_type_of(flattener, wanted);
    if (element->kind == wanted->kind && (!type || !wanted_type || type == wanted_type)) return NULL;
    return arena_printf(flattener->arena, "its element '%s' has another type", wanted->name);
}

/* Why the class of `node` is not a subtype of that of `wanted`, dimensions aside; NULL if it is. */
static const char *mismatch(Flattener *flattener, const Node *node, const Node *wanted) {
    if (!node->body || !wanted->body || node->expansion != FINISHED || wanted->expansion != FINISHED ||
        inherits_text(node, defining_text(wanted)))
        return NULL;
    if (node->scalar || wanted->scalar)
        return is_scalar_subtype(node->scalar, wanted->scalar) ? NULL : "the types differ";
    for (const Body *body = wanted->body; body; body = body_next(body)) {
        if (inherits_text(node, body->text) || (body->clause && body->clause->is_protected)) continue;
        FOR_EACH (i, body->text->elements.count) {
            const AstElement *element = body->text->elements.items[i];
            if (element->is_protected || (element->kind != AST_COMPONENT && element->kind != AST_CLASS)) continue;
            const char *reason = element_mismatch(flattener, node, element);
            if (reason) return reason;
        }
    }
    return NULL;
}

/* MLS 7.3.2: without `constrainedby`, the class in the declaration is the constraint. */
static Node *constraining_class(Flattener *flattener, Node *node, Declared declared) {
    const AstElement *element = declared.element;
    const AstName *name = element->constraint                               ? &element->constraint->type
                          : element->kind == AST_COMPONENT                  ? &element->as.component.type
                          : element->as.definition->form == AST_SHORT_CLASS ? &element->as.definition->base.type
                                                                            : NULL;
    if (!name && element->as.definition->form == AST_EXTENDING_CLASS) return NULL;
    Node *found = name ? lookup_class(flattener, declared.scope, name)
                       : node_new(flattener, node->parent, element, declared.scope);
    return found ? node_class(flattener, found) : NULL;
}

static int32_t rank_of_class(const Node *node) {
    int32_t rank = 0;
    for (const Body *body = node->body; body; body = body_next(body)) rank += body->text->dimensions.count;
    return rank;
}

static void report_constraint(Flattener *flattener, Span span, Declared constraint, const char *reason) {
    const AstElement *element = constraint.element;
    /* Other tools do not hold a redeclaration to an implied constraint, and libraries rely on that. */
    Diagnostic *diagnostic = (element->constraint ? report_error : report_pedantic)(
        flattener->compilation, span, "not-a-subtype",
        "this class for '%s' is not a subtype of its constraining class: %s (MLS 7.3.2)", element->name, reason);
    if (element->span.begin != span.begin || element->constraint)
        diagnostic_add_note(flattener->compilation, diagnostic,
                            element->constraint ? element->constraint->type.span : element->span,
                            "the constraint is here");
}

/* Each constraint, from the original declaration on, binds the next one, and the last binds the class itself. */
static void check_constraints(Flattener *flattener, Node *node, const Node *actual) {
    const Node *wanted = NULL;
    Declared constraint = {0};
    if (node->original == node->element && !node->element->constraint) return;
    if (node->original->kind != node->element->kind) return;
    const Declared declarations[] = {
        {node->original, node->original_scope}, {node->narrowing, node->narrowing_scope}, {node->element, node->scope}};
    FOR_EACH (i, node->original == node->element ? 1 : COUNT_OF(declarations)) {
        Declared declared = declarations[i];
        if (!declared.element) continue;
        if (!declared.element->constraint &&
            (i > 0 || (node->is_class && inherits_text(actual, declared.element->as.definition))))
            continue;
        const Node *narrower = constraining_class(flattener, node, declared);
        if (!narrower) return;
        const char *reason = wanted ? mismatch(flattener, narrower, wanted) : NULL;
        if (reason) report_constraint(flattener, declared.element->constraint->type.span, constraint, reason);
        wanted = narrower;
        constraint = declared;
    }
    if (!wanted) return;
    const char *reason = mismatch(flattener, actual, wanted);
    int32_t own_rank = node->is_class ? node->element->as.definition->dimensions.count : 0;
    if (!reason && constraint.element->constraint && rank_of_class(actual) - own_rank != rank_of_class(wanted))
        reason = "the numbers of dimensions differ";
    if (reason) report_constraint(flattener, node->element->span, constraint, reason);
}

void subtype_check_node(Flattener *flattener, Node *node) {
    subtype_check_kinds(flattener, node);
    check_constraints(flattener, node, node);
}

void subtype_check_renaming(Flattener *flattener, Node *node) {
    check_constraints(flattener, node, node->target);
}

static const char *size_mismatch(const Node *outer, const Node *inner) {
    if (outer->dimensions.count != inner->dimensions.count) return "the numbers of dimensions differ";
    FOR_EACH (i, outer->dimensions.count) {
        const AstExpr *one = outer->dimensions.items[i].size, *other = inner->dimensions.items[i].size;
        if (one->kind == AST_INTEGER && other->kind == AST_INTEGER && one->as.number != other->as.number)
            return "the sizes differ";
    }
    return NULL;
}

void subtype_check_outer(Flattener *flattener, Node *outer, Node *inner) {
    if (outer == inner || !node_expand(flattener, outer) || !node_expand(flattener, inner)) return;
    const char *reason = mismatch(flattener, inner, outer);
    if (!reason) reason = size_mismatch(outer, inner);
    if (!reason) return;
    Diagnostic *error =
        report_error(flattener->compilation, outer->element->span, "not-a-subtype",
                     "the inner '%s' is not a subtype of this outer one: %s (MLS 5.4)", outer->name, reason);
    diagnostic_add_note(flattener->compilation, error, inner->element->span, "the inner one is here");
}
