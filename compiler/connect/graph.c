/* The overconstrained connection graph, MLS 9.4.
 * Input:  roots, potential roots, branches, which must stay, and edges from connect equations, which may be broken.
 * Output: a forest with one root in each tree.
 * Method: Kruskal's, with all roots merged beforehand and the branches taken first. */
#include "compiler/base/partition.h"
#include "compiler/connect/connections.h"

enum { GROUND = 0, DEFINITE = -1 }; /* the node that all roots are merged with; the priority of Connections.root */

typedef struct {
    int32_t variable;
    int32_t branch; /* one that begins here, else one that ends here; else -1 */
    int32_t depth;
    IntVector neighbours; /* in the forest */
    bool is_root;
} GraphNode;

typedef struct {
    int32_t from, to;
    Span span;
    bool is_broken, is_redundant;
} Edge;

typedef struct {
    int32_t node, priority;
    Span span;
} Root;

typedef struct Graph {
    KeyTable keys;
    VECTOR(GraphNode) nodes;
    VECTOR(Edge) branches, edges;
    VECTOR(Root) roots;
} Graph;

static int32_t add_node(Arena *arena, Graph *graph, int32_t variable) {
    int32_t node = key_intern(arena, &graph->keys, &variable, sizeof variable);
    if (node == graph->nodes.count) PUSH(arena, graph->nodes, (GraphNode){.variable = variable, .branch = -1});
    return node;
}

static int32_t node_for(Connections *connections, int32_t variable) {
    if (!connections->graph) {
        connections->graph = NEW(connections->scratch, Graph);
        add_node(connections->scratch, connections->graph, -1);
    }
    return add_node(connections->scratch, connections->graph, variable);
}

static Edge new_edge(Connections *connections, int32_t from, int32_t to, Span span) {
    Edge edge = {.from = node_for(connections, from), .span = span};
    edge.to = node_for(connections, to);
    return edge;
}

void connect_graph_branch(Connections *connections, int32_t from, int32_t to, Span span) {
    Edge branch = new_edge(connections, from, to, span);
    Graph *graph = connections->graph;
    graph->nodes.items[branch.from].branch = graph->branches.count;
    if (graph->nodes.items[branch.to].branch < 0) graph->nodes.items[branch.to].branch = graph->branches.count;
    PUSH(connections->scratch, graph->branches, branch);
}

int32_t connect_graph_edge(Connections *connections, int32_t left, int32_t right, Span span) {
    Edge edge = new_edge(connections, left, right, span);
    PUSH(connections->scratch, connections->graph->edges, edge);
    return connections->graph->edges.count - 1;
}

static void add_root(Connections *connections, int32_t variable, int32_t priority, Span span) {
    Root root = {node_for(connections, variable), priority, span};
    PUSH(connections->scratch, connections->graph->roots, root);
}

void connect_graph_root(Connections *connections, int32_t node, Span span) {
    add_root(connections, node, DEFINITE, span);
}

void connect_graph_potential_root(Connections *connections, int32_t node, int32_t priority, Span span) {
    if (priority < 0)
        report_error(connections->compilation, span, "connection-graph", "a priority cannot be negative (MLS 9.4.1)");
    add_root(connections, node, priority, span);
}

static const char *node_name(const Connections *connections, int32_t node) {
    const Declaration *declaration =
        flat_declaration_of(connections->model, connections->graph->nodes.items[node].variable);
    Text name = {.arena = connections->scratch};
    if (declaration->scope > 0)
        flat_print_scope(&name, connections->model, declaration->scope);
    else
        text_append(&name, declaration->name);
    return text_string(&name);
}

/* Every definite root, and in each part of the graph that has none, the first of the lowest priority number. */
static void choose_roots(const Connections *connections, Graph *graph) {
    Partition parts = partition_create(connections->scratch, graph->nodes.count);
    FOR_EACH (i, graph->branches.count)
        partition_merge(parts, graph->branches.items[i].from, graph->branches.items[i].to);
    FOR_EACH (i, graph->edges.count) partition_merge(parts, graph->edges.items[i].from, graph->edges.items[i].to);
    const Root **best = NEW_ARRAY(connections->scratch, const Root *, graph->nodes.count);
    FOR_EACH (i, graph->roots.count) {
        const Root *root = &graph->roots.items[i], **known = &best[partition_find(parts, root->node)];
        if (!*known || root->priority < (*known)->priority) *known = root;
        graph->nodes.items[root->node].is_root |= root->priority == DEFINITE;
    }
    FOR_EACH (i, graph->nodes.count)
        if (best[i]) graph->nodes.items[best[i]->node].is_root = true;
    FOR_EACH (i, graph->branches.count) {
        Edge branch = graph->branches.items[i];
        if (best[partition_find(parts, branch.from)]) continue;
        report_error(connections->compilation, branch.span, "connection-graph",
                     "'%s' is not connected to any Connections.root or Connections.potentialRoot (MLS 9.4.2)",
                     node_name(connections, branch.from));
        return;
    }
}

static bool add_to_forest(Arena *arena, Graph *graph, Partition trees, Edge edge) {
    if (!partition_merge(trees, edge.from, edge.to)) return false;
    PUSH(arena, graph->nodes.items[edge.from].neighbours, edge.to);
    PUSH(arena, graph->nodes.items[edge.to].neighbours, edge.from);
    return true;
}

static void span_forest(const Connections *connections, Graph *graph) {
    Arena *arena = connections->scratch;
    Partition trees = partition_create(arena, graph->nodes.count), sets = partition_create(arena, graph->nodes.count);
    FOR_EACH (i, graph->nodes.count)
        if (graph->nodes.items[i].is_root) add_to_forest(arena, graph, trees, (Edge){.from = GROUND, .to = i});
    FOR_EACH (i, graph->branches.count) {
        Edge branch = graph->branches.items[i];
        if (!add_to_forest(arena, graph, trees, branch))
            report_error(connections->compilation, branch.span, "connection-graph",
                         "the branch from '%s' to '%s' closes a loop of branches, or joins two roots (MLS 9.4.2)",
                         node_name(connections, branch.from), node_name(connections, branch.to));
    }
    FOR_EACH (i, graph->edges.count) {
        Edge *edge = &graph->edges.items[i];
        edge->is_redundant = !partition_merge(sets, edge->from, edge->to);
        edge->is_broken = !edge->is_redundant && !add_to_forest(arena, graph, trees, *edge);
    }
}

static void measure_depths(Arena *arena, Graph *graph) {
    IntVector queue = {0};
    PUSH(arena, queue, GROUND);
    graph->nodes.items[GROUND].depth = 1;
    FOR_EACH (next, queue.count) {
        const GraphNode *node = &graph->nodes.items[queue.items[next]];
        FOR_EACH (i, node->neighbours.count) {
            GraphNode *neighbour = &graph->nodes.items[node->neighbours.items[i]];
            if (neighbour->depth > 0) continue;
            neighbour->depth = node->depth + 1;
            PUSH(arena, queue, node->neighbours.items[i]);
        }
    }
}

void connect_graph_solve(Connections *connections) {
    if (!connections->graph) return;
    choose_roots(connections, connections->graph);
    span_forest(connections, connections->graph);
    measure_depths(connections->scratch, connections->graph);
}

bool connect_graph_is_broken(const Connections *connections, int32_t edge) {
    return connections->graph->edges.items[edge].is_broken;
}

bool connect_graph_is_redundant(const Connections *connections, int32_t edge) {
    return connections->graph->edges.items[edge].is_redundant;
}

static const GraphNode *find_node(const Connections *connections, int32_t variable) {
    int32_t node = connections->graph ? key_find(&connections->graph->keys, &variable, sizeof variable) : -1;
    return node < 0 ? NULL : &connections->graph->nodes.items[node];
}

bool connect_graph_is_root(const Connections *connections, int32_t node) {
    const GraphNode *found = find_node(connections, node);
    return found && found->is_root;
}

bool connect_graph_is_rooted(const Connections *connections, int32_t node, Span span) {
    const GraphNode *found = find_node(connections, node);
    if (!found || found->branch < 0) {
        report_error(connections->compilation, span, "connection-graph",
                     "the argument of 'rooted' must be an end of a Connections.branch (MLS 9.4.1)");
        return false;
    }
    const GraphNode *nodes = connections->graph->nodes.items;
    Edge branch = connections->graph->branches.items[found->branch];
    return found->depth < nodes[found == &nodes[branch.from] ? branch.to : branch.from].depth;
}
