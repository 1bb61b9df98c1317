/* Rules about the kinds of classes that need the expanded class: which may inherit from which (MLS 7.1.3), and which
 * components a class may have, with which prefixes (MLS 4.4.2.2, 4.6, 15.1). */
#include "compiler/flatten/subtype.h"

static bool has_components(const AstClass *text) {
    FOR_EACH (i, text->elements.count)
        if (text->elements.items[i]->kind == AST_COMPONENT) return true;
    return false;
}

/* Such as an icon. */
static bool is_empty(const Body *body) {
    FOR_EACH (i, body->bases.count)
        if (!is_empty(body->bases.items[i])) return false;
    bool is_predefined = !body->text->span.begin || body->text->form == AST_ENUMERATION_CLASS;
    return !is_predefined && !has_components(body->text) && body->text->sections.count == 0;
}

static bool may_inherit(AstClassPrefix derived, AstClassPrefix base) {
    AstRestriction kind = derived.restriction, base_kind = base.restriction;
    if (kind == base_kind || kind == RESTRICTION_CLASS || base_kind == RESTRICTION_CLASS) return true;
    if (kind == RESTRICTION_CONNECTOR) return base_kind == RESTRICTION_TYPE || base_kind == RESTRICTION_RECORD;
    if (kind == RESTRICTION_MODEL) return base_kind == RESTRICTION_BLOCK || base_kind == RESTRICTION_RECORD;
    return kind == RESTRICTION_BLOCK && base_kind == RESTRICTION_RECORD;
}

/* MLS 4.5.2: a simple type, an array class and a class with input or output allow nothing beside them. */
static bool stands_alone(const Body *base) {
    const AstClass *text = base->text;
    if (!text->span.begin || text->form == AST_ENUMERATION_CLASS || text->dimensions.count || text->causality)
        return true;
    return base->bases.count == 1 && stands_alone(base->bases.items[0]);
}

static bool has_company(const Body *body, const Body *base) {
    FOR_EACH (i, body->bases.count)
        if (body->bases.items[i] != base && !is_empty(body->bases.items[i])) return true;
    return has_components(body->text);
}

static bool holds_operator_record(const AstClass *text) {
    FOR_EACH (i, text->elements.count) {
        const AstElement *element = text->elements.items[i];
        if (element->kind == AST_CLASS && element->as.definition->prefix.is_operator &&
            element->as.definition->prefix.restriction == RESTRICTION_RECORD)
            return true;
    }
    return false;
}

static void check_extends_clause(Flattener *flattener, const Body *body, const Body *base) {
    Compilation *compilation = flattener->compilation;
    const AstName *name = &base->clause->as.base.type;
    AstClassPrefix kind = base->text->prefix;
    if (stands_alone(base) && has_company(body, base))
        report_error(compilation, name->span, "illegal-base",
                     "a class that extends a simple type, an array class or a class with input or output cannot have "
                     "other components (MLS 4.5.2)");
    else if (kind.is_operator && kind.restriction == RESTRICTION_RECORD)
        report_error(compilation, name->span, "illegal-base",
                     "an operator record can be extended only by a short class definition (MLS 4.6)");
    else if (kind.restriction == RESTRICTION_PACKAGE && holds_operator_record(base->text))
        report_error(compilation, name->span, "illegal-base",
                     "a class that encloses an operator record cannot be extended (MLS 4.6)");
    else if (base->origin->is_replaceable)
        report_pedantic(compilation, name->span, "illegal-base", "the base class '%s' is replaceable (MLS 7.1.4)",
                        base->origin->name);
    else if (base->origin->parent == body->node && base->origin->scope != body && name->parts.count == 1 &&
             base->origin->scope != body->enclosing && base->origin->scope->derived == body)
        report_error(compilation, name->span, "illegal-base", "the base class '%s' is itself inherited (MLS 5.6.1.4)",
                     base->origin->name);
}

static void check_base(Flattener *flattener, const Body *body, const Body *base) {
    AstClassPrefix derived_kind = body->text->prefix, base_kind = base->text->prefix;
    if (!may_inherit(derived_kind, base_kind)) {
        bool is_harmless = base->clause && is_empty(base);
        (is_harmless ? report_pedantic : report_error)(
            flattener->compilation, base->clause ? base->clause->span : body->text->span, "illegal-base",
            "this %s cannot inherit from the %s '%s' (MLS 7.1.3)", ast_restriction_text(derived_kind),
            ast_restriction_text(base_kind), base->text->name);
    } else if (base->clause) {
        check_extends_clause(flattener, body, base);
    }
}

static void check_stream_connector(Flattener *flattener, const Node *stream) {
    int32_t flow_count = 0;
    bool is_scalar = true;
    for (const Body *body = stream->parent->body; body; body = body_next(body)) {
        FOR_EACH (i, body->text->elements.count) {
            const AstElement *element = body->text->elements.items[i];
            if (element->kind != AST_COMPONENT || element->as.component.prefix.connection != AST_FLOW) continue;
            flow_count += !element->is_redeclare;
            is_scalar &= element->as.component.dimensions.count + element->as.component.type_dimensions.count == 0;
        }
    }
    if (flow_count != 1 || !is_scalar)
        report_error(flattener->compilation, stream->element->span, "stream-restriction",
                     "a connector with a stream variable must have exactly one scalar flow variable (MLS 15.1)");
}

static void check_prefixes(Flattener *flattener, const Node *node) {
    Compilation *compilation = flattener->compilation;
    AstTypePrefix own = node->element->as.component.prefix;
    Span span = node->element->span;
    const Node *owner = node->parent->is_class ? NULL : node->parent;
    bool has_prefix = own.connection || own.variability || own.causality;
    if (has_prefix && (node_is(node, RESTRICTION_MODEL) || node_is(node, RESTRICTION_BLOCK)))
        report_error(compilation, span, "illegal-prefix",
                     "'%s' is a %s; only types, records and connectors take a prefix such as parameter, input or flow "
                     "(MLS 4.4.2.2)",
                     node->name, ast_restriction_text(node->kind));
    else if (owner && own.connection && owner->prefix.connection)
        report_error(compilation, owner->element->span, "prefix-conflict",
                     "'%s' cannot be flow or stream, because its element '%s' is (MLS 4.4.2.2)", owner->name,
                     node->name);
    else if (owner && node->prefix.causality && owner->causality && !node_is(owner, RESTRICTION_FUNCTION))
        report_error(compilation, owner->element->span, "prefix-conflict",
                     "'%s' cannot be input or output, because its element '%s' is (MLS 4.4.2.2)", owner->name,
                     node->name);
    else if (node->prefix.connection && node->scalar && node->scalar->kind != TYPE_REAL)
        report_error(compilation, span, "illegal-prefix", "a flow or stream variable must be Real (MLS 4.4.2.2)");
    else if (own.variability >= AST_PARAMETER && node_is(node, RESTRICTION_CONNECTOR))
        (node->scalar ? report_pedantic : report_error)(compilation, span, "illegal-prefix",
                                                        "a connector cannot be a parameter or a constant (MLS 9.3)");
    else if (own.connection == AST_STREAM)
        check_stream_connector(flattener, node);
}

static void check_direction_in_block(Flattener *flattener, const Node *variable) {
    if (!variable->scalar || variable->causality || variable->variability <= VARIABILITY_PARAMETER) return;
    const Node *connector = variable;
    while (node_is(connector->parent, RESTRICTION_CONNECTOR) && connector->parent->parent) {
        if (connector->parent->kind.is_expandable) return;
        connector = connector->parent;
    }
    if (node_is(connector, RESTRICTION_CONNECTOR) && !connector->is_protected &&
        node_is(connector->parent, RESTRICTION_BLOCK))
        report_pedantic(
            flattener->compilation, connector->element->span, "class-restriction",
            "each variable in a connector of a block must be an input or an output, and '%s' is neither (MLS 4.6)",
            variable->name);
}

static void check_component_kind(Flattener *flattener, const Node *node) {
    const Node *owner = node->parent;
    bool has_behaviour = node_is(node, RESTRICTION_MODEL) || node_is(node, RESTRICTION_BLOCK);
    bool holds_data = node_is(owner, RESTRICTION_RECORD) || node_is(owner, RESTRICTION_CONNECTOR);
    if (has_behaviour && (holds_data || node_is(owner, RESTRICTION_FUNCTION)))
        report_error(flattener->compilation, node->element->span, "class-restriction",
                     "a %s cannot be a component of this %s (MLS %s)", ast_restriction_text(node->kind),
                     ast_restriction_text(owner->kind), holds_data ? "4.6" : "12.2");
    else
        check_direction_in_block(flattener, node);
}

void subtype_check_kinds(Flattener *flattener, const Node *node) {
    for (const Body *body = node->body; body; body = body_next(body))
        FOR_EACH (i, body->bases.count) check_base(flattener, body, body->bases.items[i]);
    if (node->is_class || !node->parent || node->element->kind != AST_COMPONENT) return;
    check_prefixes(flattener, node);
    check_component_kind(flattener, node);
}
