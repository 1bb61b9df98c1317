/* Elaborating expandable connectors, or *buses*, MLS 9.1.3.
 * Method: connect equations add elements to buses and make declared ones present, and connected buses share theirs,
 * until nothing changes. All occurrences of one node get the same elements; those that end up connected only to other
 * buses have their type's default value. */
#include "compiler/flatten/expandable.h"
#include "compiler/base/partition.h"
#include "compiler/flat/compose.h"

typedef struct {
    Context context;
    Variants *variants;
    const AstStatement *ast;
    bool is_dropped; /* a side is absent, or has had its error */
} Waiting;

/* How far a reference leads. */
typedef struct {
    const AstName *name;
    NodeList nodes;
    bool is_absent, touches_bus;
} Route;

typedef struct {
    int32_t rank;
    Dimension dimensions[MAX_RANK];
} Extent;

struct Buses {
    Flattener *flattener;
    Map holders; /* the buses, and the connectors around them */
    VECTOR(Waiting) waiting;
    bool has_changed;
};

Buses *expandable_begin(Flattener *flattener) {
    Buses buses = {.flattener = flattener};
    FOR_EACH (i, flattener->components.count) {
        Node *node = flattener->components.items[i];
        if (!node->kind.is_expandable) continue;
        for (; node_is(node, RESTRICTION_CONNECTOR); node = node->parent)
            map_put(flattener->arena, &buses.holders, node, node);
    }
    return buses.holders.count ? COPY_ARRAY(flattener->arena, &buses, 1) : NULL;
}

/* It ends early at a name that a bus does not have yet. */
static Route follow(const Buses *buses, const Context *context, const AstExpr *reference) {
    Flattener *flattener = buses->flattener;
    Route route = {.name = &reference->as.reference};
    Node *node = lookup_first(flattener, context->scope, route.name);
    for (int32_t next = 1;; next++) {
        route.is_absent = !node || node->is_class ||
                          (!route.touches_bus && (!node_shape(flattener, node) || node->count == 0)) ||
                          !node_expand(flattener, node);
        if (route.is_absent) return route;
        PUSH(flattener->arena, route.nodes, node);
        bool is_last = next == route.name->parts.count;
        route.touches_bus |= node->kind.is_expandable || (is_last && map_get(&buses->holders, node));
        if (is_last) return route;
        const AstPart *part = &route.name->parts.items[next];
        if (node->kind.is_expandable && !node_member(flattener, node, part->name)) return route;
        node = lookup_member(flattener, node, part);
    }
}

static bool is_complete(const Route *route) {
    return route->nodes.count == route->name->parts.count;
}

static const Iterator *copy_iterators(Arena *arena, const Iterator *iterator, int32_t *count) {
    if (!iterator) return NULL;
    Iterator *copy = COPY_ARRAY(arena, iterator, 1);
    copy->outer = copy_iterators(arena, iterator->outer, count);
    ++*count;
    return copy;
}

bool expandable_defer(Buses *buses, const Context *context, Variants *variants, const AstStatement *ast) {
    Route left = follow(buses, context, ast->as.sides.left), right = follow(buses, context, ast->as.sides.right);
    if (!left.touches_bus && !right.touches_bus) return false;
    Waiting waiting = {*context, variants, ast, left.is_absent || right.is_absent};
    int32_t depth = 0;
    waiting.context.iterators = copy_iterators(context->arena, context->iterators, &depth);
    waiting.context.place.loop = COPY_ARRAY(context->arena, context->place.loop, depth);
    PUSH(context->arena, buses->waiting, waiting);
    return true;
}

static void make_present(Buses *buses, Node *member) {
    if (!member->parent->kind.is_expandable || member->is_connected) return;
    member->is_connected = buses->has_changed = true;
    /* Connections decide the direction of a signal. */
    if (!member->scalar) return;
    member->causality = CAUSALITY_NONE;
    member->prefix.causality = AST_NO_CAUSALITY;
}

static bool is_signal(const Node *member) {
    return member->variability > VARIABILITY_PARAMETER;
}

static bool is_growing(const Node *node) {
    if (!node->parent->kind.is_expandable || !is_signal(node)) return false;
    FOR_EACH (i, node->dimensions.count)
        if (node->dimensions.items[i].size->kind == AST_COLON) return true;
    return false;
}

static void grow(Buses *buses, Node *member, Extent extent) {
    if (!is_growing(member) || extent.rank != member->dimensions.count) return;
    bool has_grown = !member->given_shape;
    FOR_EACH (i, member->given_shape ? extent.rank : 0) {
        Dimension known = member->given_shape->dimensions[i];
        has_grown |= extent.dimensions[i].size > known.size;
        if (extent.dimensions[i].size < known.size) extent.dimensions[i] = known;
    }
    if (!has_grown) return;
    member->given_shape =
        type_with_dimensions(buses->flattener->arena, type_scalar(TYPE_REAL), extent.rank, extent.dimensions);
    buses->has_changed = true;
}

/* Sizes that are not known yet are zero. */
static Extent extent_of(const Buses *buses, Node *node) {
    Extent extent = {.rank = node->dimensions.count};
    const Type *shape = is_growing(node)                                        ? node->given_shape
                        : extent.rank > 0 && node_shape(buses->flattener, node) ? node_shape_at(node, 0)
                                                                                : NULL;
    FOR_EACH (i, shape ? extent.rank : 0) extent.dimensions[i] = shape->dimensions[i];
    return extent;
}

static Node *add_member(Buses *buses, Node *bus, AstPart part, const Node *like, int32_t rank) {
    Flattener *flattener = buses->flattener;
    AstElement *element = ast_element(flattener->arena, part.span, AST_COMPONENT, part.name);
    element->as.component.type = ast_name(flattener->arena, part.span, like->definition->name);
    int32_t class_rank = 0;
    for (const Body *body = like->body; body; body = body_next(body)) class_rank += body->text->dimensions.count;
    FOR_EACH (i, rank - class_rank)
        PUSH(flattener->arena, element->as.component.dimensions, ast_marker(flattener->arena, part.span, AST_COLON));
    Node *member = node_new(flattener, bus, element, bus->body);
    member->definition = like->definition;
    /* A connector's modifiers may decide the sizes inside it. */
    FOR_EACH (i, like->scalar || like->parent->count != 1 ? 0 : like->layers.count)
        if (like->layers.items[i].rank == 0 && !like->layers.items[i].modifier->value)
            PUSH(flattener->arena, member->layers, like->layers.items[i]);
    member->position = node_components(flattener, bus)->count;
    map_put(flattener->arena, &bus->members, part.name, member);
    PUSH(flattener->arena, bus->components, member);
    node_expand(flattener, member);
    make_present(buses, member);
    return member;
}

static bool keeps_dimension(const AstPart *part, int32_t index) {
    AstExprKind kind = index < part->subscripts.count ? part->subscripts.items[index]->kind : AST_COLON;
    return kind == AST_COLON || kind == AST_RANGE || kind == AST_ARRAY;
}

/* The dimensions of what a complete route names; false if it is absent at this place. */
static bool measure(const Buses *buses, const Context *context, const Route *route, Extent *extent) {
    *extent = (Extent){0};
    if (!route->touches_bus) {
        const Expr *expr = reference_type(context, route->name, USE_COMPONENT);
        if (!expr || is_error(expr) || expr->type->rank > MAX_RANK) return false;
        FOR_EACH (i, expr->type->rank) extent->dimensions[extent->rank++] = expr->type->dimensions[i];
        return true;
    }
    FOR_EACH (i, route->nodes.count) {
        const AstPart *part = &route->name->parts.items[i];
        FOR_EACH (j, route->nodes.items[i]->dimensions.count)
            if (keeps_dimension(part, j) && extent->rank < MAX_RANK)
                extent->dimensions[extent->rank++] = extent_of(buses, route->nodes.items[i]).dimensions[j];
    }
    return true;
}

static int32_t largest_subscript(const Context *context, const AstExpr *ast) {
    const Expr *subscript = expression_type(context, ast);
    bool is_known = subscript->type->kind == TYPE_INTEGER && structure_require(context, subscript, "this subscript");
    Value value = is_known ? structure_decide(context, subscript) : (Value){0};
    double largest = 0;
    FOR_EACH (i, value.type ? type_leaf_count(value.type) : 0)
        if (value.leaves[i].number > largest) largest = value.leaves[i].number;
    return largest > MAX_VARIABLES ? MAX_VARIABLES + 1 : (int32_t)largest;
}

/* The least dimensions of the last element of `route` with which it matches the other side. */
static Extent extent_needed(const Context *context, const Route *route, Extent other) {
    const AstPart *last = &LAST(route->name->parts);
    int32_t next = 0;
    FOR_EACH (i, route->name->parts.count - 1)
        FOR_EACH (j, route->nodes.items[i]->dimensions.count) next += keeps_dimension(&route->name->parts.items[i], j);
    Extent extent = {0};
    for (; extent.rank < MAX_RANK && (extent.rank < last->subscripts.count || next < other.rank); extent.rank++) {
        const AstExpr *subscript = extent.rank < last->subscripts.count ? last->subscripts.items[extent.rank] : NULL;
        if (subscript && subscript->kind != AST_COLON)
            extent.dimensions[extent.rank].size = largest_subscript(context, subscript);
        else if (next < other.rank)
            extent.dimensions[extent.rank] = other.dimensions[next];
        next += keeps_dimension(last, extent.rank);
    }
    return extent;
}

static void share_members(Buses *buses, Node *from, Node *to) {
    Flattener *flattener = buses->flattener;
    if (from->scalar || to->scalar || from == to || from->depth > MAX_INSTANCE_DEPTH) return;
    FOR_EACH (i, node_components(flattener, from)->count) {
        Node *member = from->components.items[i];
        if ((from->kind.is_expandable && !member->is_connected) || !node_expand(flattener, member) ||
            !is_signal(member))
            continue;
        Node *twin = node_member(flattener, to, member->name);
        if (!twin && from->kind.is_expandable && to->kind.is_expandable)
            twin = add_member(buses, to, (AstPart){.name = member->name, .span = member->element->span}, member,
                              member->dimensions.count);
        if (!twin || twin->is_class || !node_expand(flattener, twin)) continue;
        make_present(buses, twin);
        if (is_growing(twin)) grow(buses, twin, extent_of(buses, member));
        share_members(buses, member, twin);
    }
}

/* Lets the complete side `known` shape the side `route`. False if the equation turns out to be absent. */
static bool augment(Buses *buses, const Context *context, Route *route, const Route *known) {
    bool lacks_last = route->nodes.count == route->name->parts.count - 1;
    if (!is_complete(known) || (!lacks_last && !is_complete(route))) return true;
    Extent extent;
    if (!measure(buses, context, known, &extent)) return false;
    if (lacks_last || is_growing(LAST(route->nodes))) extent = extent_needed(context, route, extent);
    if (lacks_last) {
        Node *member = add_member(buses, LAST(route->nodes), LAST(route->name->parts), LAST(known->nodes), extent.rank);
        PUSH(context->arena, route->nodes, member);
    }
    grow(buses, LAST(route->nodes), extent);
    FOR_EACH (i, route->nodes.count) make_present(buses, route->nodes.items[i]);
    share_members(buses, LAST(known->nodes), LAST(route->nodes));
    return true;
}

static void apply(Buses *buses, Waiting *waiting) {
    const Context *context = &waiting->context;
    Route left = follow(buses, context, waiting->ast->as.sides.left),
          right = follow(buses, context, waiting->ast->as.sides.right);
    /* The side outside any bus comes first, since it may be absent. */
    Route *first = left.touches_bus ? &right : &left, *second = left.touches_bus ? &left : &right;
    waiting->is_dropped = left.is_absent || right.is_absent || !augment(buses, context, second, first) ||
                          !augment(buses, context, first, second);
}

/* Like other tools, takes an unknown `sub` in `bus.sub.x` for a bus. Returns whether there was one. */
static bool add_implied_bus(Buses *buses, const Waiting *waiting) {
    const AstExpr *sides[] = {waiting->ast->as.sides.left, waiting->ast->as.sides.right};
    FOR_EACH (i, COUNT_OF(sides)) {
        Route route = follow(buses, &waiting->context, sides[i]);
        if (route.is_absent || route.nodes.count >= route.name->parts.count - 1) continue;
        AstPart part = route.name->parts.items[route.nodes.count];
        if (part.subscripts.count > 0) continue;
        add_member(buses, LAST(route.nodes), part, LAST(route.nodes), 0);
        return true;
    }
    return false;
}

static void settle_members(Buses *buses) {
    Flattener *flattener = buses->flattener;
    int32_t count = buses->waiting.count, known_errors = flattener->compilation->error_count;
    for (bool is_forward = true;
         (buses->has_changed || is_forward) && flattener->compilation->error_count == known_errors;
         is_forward = !is_forward) {
        /* Sweeps alternate in direction, so signals cross a chain of buses in one or two. */
        buses->has_changed = false;
        FOR_EACH (i, count) {
            Waiting *waiting = &buses->waiting.items[is_forward ? i : count - 1 - i];
            if (!waiting->is_dropped) apply(buses, waiting);
        }
        for (int32_t i = 0; !buses->has_changed && i < count; i++)
            if (!buses->waiting.items[i].is_dropped) add_implied_bus(buses, &buses->waiting.items[i]);
    }
}

static void declare_members(Flattener *flattener) {
    /* The list grows by the buses inside buses. */
    FOR_EACH (i, flattener->components.count) {
        Node *bus = flattener->components.items[i];
        if (!bus->kind.is_expandable) continue;
        FOR_EACH (j, node_components(flattener, bus)->count) {
            Node *member = bus->components.items[j];
            member->is_connected |= member->prefix.variability >= AST_PARAMETER;
            if (!member->is_connected) continue;
            declare_component(flattener, member);
            if (is_signal(member) && node_binding(member))
                report_pedantic(flattener->compilation, node_binding(member)->modifier->span, "illegal-binding",
                                "a signal of an expandable connector gets its value from connections, not from a "
                                "binding (MLS 9.1.3)");
        }
        bus->is_elaborated = true;
    }
}

static void connect_waiting(const Buses *buses, const Waiting *waiting) {
    const Context *context = &waiting->context;
    Route left = follow(buses, context, waiting->ast->as.sides.left),
          right = follow(buses, context, waiting->ast->as.sides.right);
    if (left.is_absent || right.is_absent) return;
    if (!is_complete(&left) || !is_complete(&right))
        typing_error(context, waiting->ast->span, "undeclared-connectors",
                     "neither side of this is declared, or gets a type from another connect equation (MLS 9.1.3)");
    else if (LAST(left.nodes)->kind.is_expandable != LAST(right.nodes)->kind.is_expandable)
        typing_error(context, waiting->ast->span, "connect-mismatch",
                     "an expandable connector can only be connected to another one (MLS 9.1.3)");
    else
        connection_join(context, waiting->variants, waiting->ast);
}

/* What the variables of one signal are, over all levels of the model. */
enum { IS_DECLARED = 1 /* in a bus, so an equation may give it */, IS_READ = 2, MAY_BE_DRIVEN = 4 };

static uint8_t role_of(Flattener *flattener, const Node *node) {
    if (node->is_in_expandable && node_binding(node)) return MAY_BE_DRIVEN;
    if (node->is_in_expandable) return body_declares(flattener, node->parent->body, node->name) ? IS_DECLARED : 0;
    return node->causality == CAUSALITY_INPUT ? IS_READ : MAY_BE_DRIVEN;
}

static void finish_signal(Flattener *flattener, const Node *node, int32_t variable, uint8_t roles) {
    FlatModel *model = flattener->model;
    if (roles & MAY_BE_DRIVEN || (roles & IS_READ && roles & IS_DECLARED)) return;
    if (roles & IS_READ) {
        report_error(flattener->compilation, node->element->span, "undriven-signal",
                     "the bus signal '%s' is connected only to inputs, so nothing gives it a value (MLS 9.1.3)",
                     flat_variable_name(flattener->arena, model, variable));
        return;
    }
    Composer composer = {flattener->arena, node->element->span};
    const Statement *equation = compose_equation(composer, compose_slot(composer, 0, node->scalar, node->variability),
                                                 compose_default(composer, node->scalar));
    compose_use(composer, model,
                compose_template(composer, model, TEMPLATE_CONNECTION, compose_body(composer, equation), 1), &variable,
                flat_declaration_of(model, variable)->scope);
}

static void finish_signals(Flattener *flattener, Connections *connections) {
    const FlatModel *model = flattener->model;
    Arena *scratch = arena_scratch(flattener->arena);
    Partition signals = partition_create(scratch, model->variables.count);
    uint8_t *roles = NEW_ARRAY(scratch, uint8_t, model->variables.count);
    FOR_EACH (i, model->connections.count)
        partition_merge(signals, model->connections.items[i].left, model->connections.items[i].right);
    FOR_EACH (i, model->connections.count)
        if (connect_has_own_input(connections, i))
            roles[partition_find(signals, model->connections.items[i].left)] = MAY_BE_DRIVEN;
    FOR_EACH (i, flattener->variables.count) {
        const Node *node = flattener->variables.items[i];
        uint8_t role = role_of(flattener, node);
        FOR_EACH (j, node->count) roles[partition_find(signals, node->first_variable + j)] |= role;
    }
    FOR_EACH (i, flattener->variables.count) {
        const Node *node = flattener->variables.items[i];
        if (!node->is_in_expandable || !is_signal(node)) continue;
        FOR_EACH (j, node->count) {
            if (node->prefix.connection == AST_FLOW) connect_declare_bus_flow(connections, node->first_variable + j);
            if (node->prefix.connection) continue;
            uint8_t *known = &roles[partition_find(signals, node->first_variable + j)];
            finish_signal(flattener, node, node->first_variable + j, *known);
            *known = MAY_BE_DRIVEN;
        }
    }
    arena_release(scratch);
}

void expandable_elaborate(Buses *buses, Connections *connections) {
    Flattener *flattener = buses->flattener;
    int32_t known_errors = flattener->compilation->error_count;
    settle_members(buses);
    declare_members(flattener);
    for (int32_t i = 0; i < buses->waiting.count && flattener->compilation->error_count == known_errors; i++)
        if (!buses->waiting.items[i].is_dropped) connect_waiting(buses, &buses->waiting.items[i]);
    if (flattener->compilation->error_count == known_errors) finish_signals(flattener, connections);
}
