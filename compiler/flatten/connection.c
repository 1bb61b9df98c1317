/* Connect equations, MLS 9: resolving the two sides, matching their elements, and handing the pairs of variables to the
 * connection sets. Pairs of overdetermined types wait until the connection graph is known. */
#include "compiler/connect/connect.h"
#include "compiler/flatten/builtin.h"
#include "compiler/flatten/expandable.h"

#include <string.h>

typedef struct {
    Node *node;
    int32_t occurrence;
    bool is_outside;
} Side;

typedef struct {
    Side left, right;
    Node *owner; /* with the occurrence below, where the connect equation is */
    int32_t occurrence;
    Span span;
    int32_t edge, extent; /* of an overdetermined pair: its number in the graph, and how many occurrences it covers */
} Link;

typedef struct Wiring {
    Connections *connections;
    VECTOR(Link) overdetermined;
    Buses *buses;
    bool has_sought_buses, is_resolved;
    Name constraint_name;
} Wiring;

Node *connection_constraint(Flattener *flattener, Node *node) {
    if (node->has_sought_constraint) return node->constraint;
    node->has_sought_constraint = true;
    if (node_is(node, RESTRICTION_CONNECTOR) && node->body->bases.count == 0) return NULL;
    Name name = flattener->wiring->constraint_name;
    Node *owner = body_declares(flattener, node->body, name) && node_expand(flattener, node->definition)
                      ? node->definition
                      : NULL;
    Node *function = owner ? node_member(flattener, owner, name) : NULL;
    return node->constraint = function && function->is_class ? node_class(flattener, function) : NULL;
}

int32_t connection_node_rank(Flattener *flattener, Node *node) {
    const TypedFunction *function = function_of(flattener, node->constraint);
    int32_t rank = function && function->inputs.count > 0 ? function->function.inputs.items[0]->type->rank : 0;
    return rank < node->dimensions.count ? rank : node->dimensions.count;
}

int32_t connection_node_extent(Flattener *flattener, Node *node, int32_t occurrence) {
    const Type *shape = node_shape_at(node, node_parent_occurrence(node, occurrence));
    int32_t extent = 1;
    FOR_EACH (i, shape->rank ? connection_node_rank(flattener, node) : 0)
        extent *= shape->dimensions[shape->rank - 1 - i].size;
    return extent;
}

Node *connection_flow_of(Flattener *flattener, Node *connector) {
    FOR_EACH (i, connector->components.count) {
        Node *member = connector->components.items[i];
        if (member->prefix.connection == AST_FLOW && node_shape(flattener, member) && member->scalar &&
            member->size == 1)
            return member;
    }
    return NULL;
}

/* -1 if there is none. */
static int32_t first_variable(const Node *node, int32_t occurrence) {
    if (node->scalar) return node->first_variable + occurrence;
    FOR_EACH (i, node->components.count) {
        const Node *field = node->components.items[i];
        if (!node_is_field(field, occurrence) || node_size_at(field, occurrence) == 0) continue;
        int32_t variable = first_variable(field, node_first_at(field, occurrence));
        if (variable >= 0) return variable;
    }
    return -1;
}

void connections_begin(Flattener *flattener) {
    Wiring *wiring = flattener->wiring = NEW(flattener->arena, Wiring);
    wiring->connections = connect_create(flattener->compilation, flattener->model);
    wiring->constraint_name = name_of(flattener->compilation, "equalityConstraint");
}

static void declare_streams(Flattener *flattener, Node *stream) {
    Node *connector = stream->parent;
    while (connector->prefix.connection == AST_STREAM) connector = connector->parent;
    const Node *flow = connection_flow_of(flattener, connector);
    FOR_EACH (i, flow ? stream->count : 0) {
        int32_t occurrence = place_occurrence((Place){stream, i, NULL}, connector);
        connect_declare_stream(flattener->wiring->connections, stream->first_variable + i,
                               flow->first_variable + occurrence);
    }
}

static const char *graph_operator(const AstStatement *ast) {
    const AstName *name =
        ast->kind == AST_CALL_STATEMENT && ast->as.call->kind == AST_CALL ? ast->as.call->as.call.function : NULL;
    return name && name->parts.count == 2 && strcmp(name->parts.items[0].name, "Connections") == 0
               ? name->parts.items[1].name
               : NULL;
}

bool connection_is(const AstStatement *ast) {
    return ast->kind == AST_CONNECT || graph_operator(ast);
}

static bool report_mismatch(Flattener *flattener, const Link *link, const char *fault) {
    Diagnostic *diagnostic = report_error(
        flattener->compilation, link->span, "connect-mismatch", "'%s' and '%s' cannot be connected: %s (MLS 9.3)",
        node_path(flattener, link->left.node), node_path(flattener, link->right.node), fault);
    diagnostic_add_note(flattener->compilation, diagnostic, link->left.node->element->span, "one is declared here");
    diagnostic_add_note(flattener->compilation, diagnostic, link->right.node->element->span, "and the other here");
    return false;
}

static const char *variable_fault(const Node *left, const Node *right) {
    if (!left->scalar || !right->scalar || left->scalar->kind != right->scalar->kind ||
        !elements_convert(left->scalar, right->scalar))
        return "their types differ";
    if (left->prefix.connection != right->prefix.connection)
        return "flow and stream variables connect only to their like";
    if (left->variability != right->variability &&
        (left->variability <= VARIABILITY_PARAMETER || right->variability <= VARIABILITY_PARAMETER))
        return "constants and parameters connect only to their like";
    if (!left->causality != !right->causality && !left->is_in_expandable && !right->is_in_expandable)
        return "only one of them is an input or an output";
    return NULL;
}

static bool join(Flattener *flattener, const Link *link);

/* The parameters of an expandable connector are its own, MLS 9.1.3. */
static bool is_matched(const Node *element, int32_t parent_occurrence) {
    return node_is_field(element, parent_occurrence) &&
           !(element->parent->kind.is_expandable && element->variability <= VARIABILITY_PARAMETER);
}

static bool join_elements(Flattener *flattener, const Link *link) {
    Side left = link->left;
    Side right = link->right;
    int32_t left_count = 0;
    int32_t right_count = 0;
    FOR_EACH (i, right.node->components.count)
        right_count += is_matched(right.node->components.items[i], right.occurrence);
    FOR_EACH (i, left.node->components.count) {
        Link inner = *link;
        Node *first = inner.left.node = left.node->components.items[i];
        if (!is_matched(first, left.occurrence)) continue;
        left_count++;
        Node *second = inner.right.node = map_get(&right.node->members, first->name);
        if (!second || second->is_class || !node_is_field(second, right.occurrence))
            return report_mismatch(flattener, link,
                                   arena_printf(flattener->arena, "only one has the element '%s'", first->name));
        if (!sizes_agree(node_shape_at(first, left.occurrence), node_shape_at(second, right.occurrence)))
            return report_mismatch(flattener, &inner, "their sizes differ");
        FOR_EACH (j, node_size_at(first, left.occurrence)) {
            inner.left.occurrence = node_first_at(first, left.occurrence) + j;
            inner.right.occurrence = node_first_at(second, right.occurrence) + j;
            if (!join(flattener, &inner)) return false;
        }
    }
    return left_count == right_count ||
           report_mismatch(flattener, link, "the second has elements that the first lacks");
}

static bool join_directly(Flattener *flattener, const Link *link) {
    const Node *left = link->left.node;
    const Node *right = link->right.node;
    if (!left->scalar && !right->scalar) return join_elements(flattener, link);
    const char *fault = variable_fault(left, right);
    if (fault) return report_mismatch(flattener, link, fault);
    connect_join(flattener->wiring->connections,
                 (ConnectEnd){left->first_variable + link->left.occurrence, link->left.is_outside},
                 (ConnectEnd){right->first_variable + link->right.occurrence, link->right.is_outside},
                 declare_scope(flattener, link->owner, link->occurrence), link->span);
    return true;
}

static void count_connection(Flattener *flattener, Side side) {
    if (!node_is(side.node, RESTRICTION_CONNECTOR)) return;
    if (!side.node->cardinalities) side.node->cardinalities = NEW_ARRAY(flattener->arena, int32_t, side.node->count);
    side.node->cardinalities[side.occurrence]++;
}

static bool join(Flattener *flattener, const Link *link) {
    Wiring *wiring = flattener->wiring;
    count_connection(flattener, link->left);
    count_connection(flattener, link->right);
    Node *node = link->left.node;
    if (wiring->is_resolved || !connection_constraint(flattener, node)) return join_directly(flattener, link);
    int32_t extent = connection_node_extent(flattener, node, link->left.occurrence);
    if (link->left.occurrence % extent != 0) return true;
    int32_t from = first_variable(node, link->left.occurrence);
    int32_t to = first_variable(link->right.node, link->right.occurrence);
    if (from < 0 || to < 0) return join_directly(flattener, link);
    Link waiting = *link;
    waiting.edge = connect_graph_edge(wiring->connections, from, to, link->span);
    waiting.extent = extent;
    PUSH(flattener->arena, wiring->overdetermined, waiting);
    return true;
}

/* MLS 9.1: `c`, `c.d` and so on for a connector c, or `m.c` and so on for another component m. */
static const Expr *type_side(const Context *context, const AstExpr *ast) {
    const Expr *side = reference_type(context, &ast->as.reference, USE_COMPONENT);
    if (!side || is_error(side)) return side;
    const Slot *slot = side->kind == EXPR_SLOT ? (const Slot *)side : NULL;
    const Node *node = slot && slot->kind == SLOT_VARIABLE ? slot_target(slot) : NULL;
    bool is_connector = node && (node_is(node, RESTRICTION_CONNECTOR) || node->is_in_expandable);
    bool is_within = false;
    int32_t others = 0;
    FOR_EACH (i, node ? slot->step_count : 0) {
        is_within |= node_is(slot->steps[i].node, RESTRICTION_CONNECTOR);
        others += !is_within;
    }
    if (!is_connector)
        return typing_error(context, ast->span, "not-a-connector",
                            "only connectors can be connected, and this is not one (MLS 9.3)");
    if (others > 1)
        report_pedantic(context->flattener->compilation, ast->span, "connect-form",
                        "a connector must belong to this class or to one of its components (MLS 9.1)");
    if (node->prefix.variability >= AST_PARAMETER && !node->is_in_expandable)
        return typing_error(context, ast->span, "illegal-connector",
                            "a connector cannot be a parameter or a constant (MLS 9.3)");
    return side;
}

static void make_connect(const Context *context, const void *source, Variant *variant) {
    const AstStatement *ast = source;
    /* MLS 4.4.5: with one side absent the equation is gone, so a subscript on the other may be out of range. */
    bool has_failed = false;
    Context trial = *context;
    trial.trial = &has_failed;
    const Expr *left = type_side(&trial, ast->as.sides.left);
    const Expr *right = type_side(&trial, ast->as.sides.right);
    if (!left || !right) return;
    if (has_failed) {
        left = type_side(context, ast->as.sides.left);
        right = type_side(context, ast->as.sides.right);
    }
    variant->is_broken = is_error(left) || is_error(right);
    if (variant->is_broken) return;
    variant->is_broken = !sizes_agree(left->type, right->type);
    if (variant->is_broken)
        typing_error(context, ast->span, "size-mismatch", "the two sides of this connection differ in size (MLS 9.3)");
    variant->sides[0] = (const Slot *)left;
    variant->sides[1] = (const Slot *)right;
}

/* MLS 7.4: `extends Base(break connect(a, b))`. */
static bool is_deselected(const Body *body, const AstStatement *ast) {
    for (; body->derived; body = body->derived) {
        const AstModification *modification = body->clause ? body->clause->as.base.modification : NULL;
        FOR_EACH (i, modification ? modification->breaks.count : 0) {
            const AstBreak *entry = &modification->breaks.items[i];
            const AstExpr *left = ast->as.sides.left;
            const AstExpr *right = ast->as.sides.right;
            if (entry->name ? entry->name == left->as.reference.parts.items[0].name ||
                                  entry->name == right->as.reference.parts.items[0].name
                            : (ast_expr_equal(entry->left, left) && ast_expr_equal(entry->right, right)) ||
                                  (ast_expr_equal(entry->left, right) && ast_expr_equal(entry->right, left)))
                return true;
        }
    }
    return false;
}

static Side side_of(const Slot *slot) {
    return (Side){slot_target(slot), 0, node_is(slot->steps[0].node, RESTRICTION_CONNECTOR)};
}

void connection_join(const Context *context, Variants *variants, const AstStatement *ast) {
    Flattener *flattener = context->flattener;
    const Variant *variant = template_variant(context, variants, make_connect, ast, NULL);
    if (!variant || !variant->sides[0]) return;
    IntVector *stack = &flattener->stack;
    int32_t bottom = stack->count;
    bool is_selected = slot_select(flattener, variant->sides[0], context->place, true);
    int32_t count = stack->count - bottom;
    is_selected = is_selected && slot_select(flattener, variant->sides[1], context->place, true) &&
                  stack->count == bottom + 2 * count;
    Link link = {side_of(variant->sides[0]), side_of(variant->sides[1]), context->place.node, context->place.occurrence,
                 .span = ast->span};
    for (int32_t i = 0; is_selected && i < count; i++) {
        link.left.occurrence = stack->items[bottom + i];
        link.right.occurrence = stack->items[bottom + count + i];
        is_selected = join(flattener, &link);
    }
    stack->count = bottom;
}

/* The key of the node of the connection graph that an argument names; -1 if there is none. */
static int32_t graph_node(const Context *context, const AstExpr *argument) {
    Flattener *flattener = context->flattener;
    const Expr *expr = argument->kind == AST_REFERENCE ? reference_type(context, &argument->as.reference, USE_COMPONENT)
                                                       : build_integer(context, 0, argument->span);
    if (!expr || is_error(expr)) return -1;
    const Slot *slot = expr->kind == EXPR_SLOT ? (const Slot *)expr : NULL;
    if (!slot || slot->kind != SLOT_VARIABLE || !connection_constraint(flattener, slot_target(slot))) {
        typing_error(context, argument->span, "not-overconstrained",
                     "this must be of a type that has the function 'equalityConstraint' (MLS 9.4)");
        return -1;
    }
    int32_t bottom = flattener->stack.count;
    bool is_found = slot_select(flattener, slot, context->place, true) && flattener->stack.count > bottom;
    flattener->stack.count = bottom;
    return is_found ? first_variable(slot_target(slot), flattener->stack.items[bottom]) : -1;
}

static void add_graph_operator(const Context *context, const AstStatement *ast, const char *name) {
    Connections *connections = context->flattener->wiring->connections;
    const AstArguments *arguments = ast->as.call->as.call.arguments;
    AstExprList given = arguments->positional;
    int32_t count = given.count + arguments->named.count;
    int32_t node = given.count > 0 ? graph_node(context, given.items[0]) : -1;
    if (strcmp(name, "root") == 0 && count == 1 && given.count == 1) {
        if (node >= 0) connect_graph_root(connections, node, ast->span);
    } else if (strcmp(name, "branch") == 0 && count == 2 && given.count == 2) {
        int32_t other = graph_node(context, given.items[1]);
        if (node >= 0 && other >= 0) connect_graph_branch(connections, node, other, ast->span);
    } else if (strcmp(name, "potentialRoot") == 0 && count <= 2 && given.count >= 1) {
        const AstExpr *text = count == 1 ? NULL : given.count == 2 ? given.items[1] : arguments->named.items[0].value;
        const Expr *priority =
            text ? expression_scalar(context, text, TYPE_INTEGER, "a priority") : build_integer(context, 0, ast->span);
        if (node >= 0 && structure_require(context, priority, "a priority"))
            connect_graph_potential_root(connections, node, structure_size(context, priority), ast->span);
    } else {
        typing_error(context, ast->span, "unknown-name",
                     "there is no operator 'Connections.%s' with these arguments (MLS 9.4.1)", name);
    }
}

static Buses *buses_of(Flattener *flattener) {
    Wiring *wiring = flattener->wiring;
    if (!wiring->has_sought_buses) wiring->buses = expandable_begin(flattener);
    wiring->has_sought_buses = true;
    return wiring->buses;
}

void connection_add(const Context *context, Variants *variants, const AstStatement *ast) {
    Buses *buses = buses_of(context->flattener);
    if (ast->kind != AST_CONNECT)
        add_graph_operator(context, ast, graph_operator(ast));
    else if (!is_deselected(context->scope, ast) && !(buses && expandable_defer(buses, context, variants, ast)))
        connection_join(context, variants, ast);
}

static const Expr *pinned(const Context *context, Side side, int32_t extent, Span span) {
    const Type *element = node_value_type(context, side.node, side.occurrence);
    if (!element) return build_error(context, span);
    int32_t rank =
        connection_constraint(context->flattener, side.node) ? connection_node_rank(context->flattener, side.node) : 0;
    const Type *shape = node_shape_at(side.node, node_parent_occurrence(side.node, side.occurrence));
    Slot *slot = slot_new(
        context, SLOT_VARIABLE, side.node,
        type_with_dimensions(context->arena, element, rank, rank ? shape->dimensions + shape->rank - rank : NULL),
        VARIABILITY_CONTINUOUS, span);
    slot->pinned_count = extent;
    slot->index = side.occurrence;
    return &slot->expr;
}

/* MLS 9.4.3: `0 = equalityConstraint(left, right)`. */
static void make_constraint(const Context *context, const void *source, Variant *variant) {
    const Link *link = source;
    const TypedFunction *function = function_of(context->flattener, link->left.node->constraint);
    const Expr *arguments[] = {pinned(context, link->left, link->extent, link->span),
                               pinned(context, link->right, link->extent, link->span)};
    const Expr *residue =
        function ? call_function(context, function, (Arguments){2, arguments, NULL}, link->span) : NULL;
    if (!residue || is_error(residue) || type_leaf_count(residue->type) <= 0) return;
    Statement *equation = build_statement(context, STATEMENT_EQUATION, link->span);
    equation->as.sides.left = build_zero(context, residue->type, link->span);
    equation->as.sides.right = residue;
    variant->statements = (StatementList){1, COPY_ARRAY(context->arena, &equation, 1)};
}

void connections_resolve(Flattener *flattener) {
    Wiring *wiring = flattener->wiring;
    if (buses_of(flattener)) expandable_elaborate(wiring->buses, wiring->connections);
    FOR_EACH (i, flattener->variables.count)
        if (flattener->variables.items[i]->prefix.connection == AST_STREAM)
            declare_streams(flattener, flattener->variables.items[i]);
    connect_graph_solve(wiring->connections);
    wiring->is_resolved = true;
    FOR_EACH (i, wiring->overdetermined.count) {
        Link link = wiring->overdetermined.items[i];
        Context context = context_at(flattener, link.owner->body, link.owner, link.occurrence);
        if (connect_graph_is_redundant(wiring->connections, link.edge)) continue;
        if (connect_graph_is_broken(wiring->connections, link.edge)) {
            template_equation(&context, &(Variants){0}, make_constraint, &link,
                              (Template){.kind = TEMPLATE_CONNECTION, .span = link.span});
            continue;
        }
        for (int32_t j = 0; j < link.extent && join_directly(flattener, &link); j++) {
            link.left.occurrence++;
            link.right.occurrence++;
        }
    }
}

void connections_finish(Flattener *flattener) {
    connect_finish(flattener->wiring->connections);
}

double connection_query(Flattener *flattener, const Slot *slot, int32_t occurrence) {
    Connections *connections = flattener->wiring->connections;
    Node *node = slot_target(slot);
    if (slot->kind == SLOT_IN_STREAM) return connect_in_stream(connections, node->first_variable + occurrence);
    if (!flattener->wiring->is_resolved) {
        report_error(
            flattener->compilation, slot->expr.span, "cyclic-definition",
            "connections, sizes and conditions of components cannot depend on what is connected (MLS 3.7.4.3, 9.4.1)");
        return 0;
    }
    if (slot->kind == SLOT_CARDINALITY) return node->cardinalities ? node->cardinalities[occurrence] : 0;
    int32_t key = first_variable(node, occurrence);
    return slot->kind == SLOT_IS_ROOT ? connect_graph_is_root(connections, key)
                                      : connect_graph_is_rooted(connections, key, slot->expr.span);
}
