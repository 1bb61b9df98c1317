/* Stocks, flows and influences, read from the equations as written. A variable that is a term in the rates of two
 * stocks is one flow between them, and so is an expression that is written alike in both. A variable that the file
 * hides, such as a stage of a delay, passes its influences on. */
#include "compiler/report/stocks.h"

#include <string.h>

typedef struct {
    int32_t node;
    bool has_source, has_sink;
} Flow;

typedef struct {
    int32_t node; /* in the graph, plus one; 0 if it has none yet */
    bool is_stock, is_defined;
    IntVector reads;
    int32_t visited_for; /* the node whose influences were last traced through it, plus one */
} Quantity;

typedef struct {
    Arena *arena;
    const FlatModel *model;
    Graph graph;
    Quantity *quantities; /* by variable */
    KeyTable flow_names, edges;
    VECTOR(Flow) flows;
    VECTOR(IntVector) node_reads;
    const Operand *row;
} Drawing;

static int32_t add_node(Drawing *drawing, const char *name, const char *detail, GraphShape shape) {
    PUSH(drawing->arena, drawing->graph.nodes, (GraphNode){name, detail, shape});
    PUSH(drawing->arena, drawing->node_reads, (IntVector){0});
    return drawing->graph.nodes.count - 1;
}

static void add_edge(Drawing *drawing, int32_t from, int32_t to, GraphStroke stroke) {
    int32_t key[] = {from, to, (int32_t)stroke}, known = drawing->edges.keys.count;
    if (key_intern(drawing->arena, &drawing->edges, key, sizeof key) == known)
        PUSH(drawing->arena, drawing->graph.edges, (GraphEdge){.from = from, .to = to, .stroke = stroke});
}

static int32_t node_of(Drawing *drawing, int32_t variable) {
    Quantity *quantity = &drawing->quantities[variable];
    if (quantity->node) return quantity->node - 1;
    const Declaration *declaration = flat_declaration_of(drawing->model, variable);
    bool is_plain = declaration->scope == 0 && declaration->type->rank == 0;
    int32_t node =
        add_node(drawing, is_plain ? declaration->name : flat_variable_name(drawing->arena, drawing->model, variable),
                 declaration->units ? declaration->units->unit : NULL, quantity->is_stock ? GRAPH_BOX : GRAPH_PLAIN);
    quantity->node = node + 1;
    return node;
}

static bool is_hidden(const Drawing *drawing, int32_t variable) {
    const Declaration *declaration = flat_declaration_of(drawing->model, variable);
    return declaration->is_package_constant || (declaration->is_protected && strpbrk(declaration->name, "$/.("));
}

static bool is_derivative(const Expr *expr) {
    return expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_DER &&
           expr->as.builtin.arguments.items[0]->kind == EXPR_SLOT;
}

static const Expr *find_derivative(const Expr *expr) {
    if (!expr || is_derivative(expr)) return expr ? expr->as.builtin.arguments.items[0] : NULL;
    const Expr *found = NULL;
    for (int32_t i = 0; i < expr_child_count(expr) && !found; i++) found = find_derivative(expr_child(expr, i));
    return found;
}

static void collect_reads(Drawing *drawing, const Expr *expr, IntVector *reads) {
    if (!expr || is_derivative(expr)) return;
    FOR_EACH (i, expr->kind == EXPR_SLOT ? type_leaf_count(expr->type) : 0)
        if (drawing->row[expr->as.slot + i] >= 0) PUSH(drawing->arena, *reads, drawing->row[expr->as.slot + i]);
    FOR_EACH (i, expr_child_count(expr)) collect_reads(drawing, expr_child(expr, i), reads);
}

static bool is_zero(const Expr *expr) {
    return expr->kind == EXPR_LITERAL && type_is_number(expr->type) && expr->as.literal.leaves[0].number == 0;
}

static void add_flow(Drawing *drawing, int32_t stock, const Expr *term, bool is_outflow) {
    Operand variable = term->kind == EXPR_SLOT && term->type->rank == 0 ? drawing->row[term->as.slot] : -1;
    Text name = {.arena = drawing->arena};
    flat_print_expr(&name, drawing->model, term, drawing->row);
    int32_t number = key_intern(drawing->arena, &drawing->flow_names, name.bytes.items, (size_t)name.bytes.count);
    if (number == drawing->flows.count) {
        bool is_named = variable >= 0 && !drawing->quantities[variable].is_stock;
        int32_t node = is_named ? node_of(drawing, variable) : add_node(drawing, text_string(&name), NULL, GRAPH_OVAL);
        drawing->graph.nodes.items[node].shape = GRAPH_OVAL;
        if (!is_named) collect_reads(drawing, term, &drawing->node_reads.items[node]);
        PUSH(drawing->arena, drawing->flows, (Flow){.node = node});
    }
    Flow *flow = &drawing->flows.items[number];
    *(is_outflow ? &flow->has_source : &flow->has_sink) = true;
    int32_t node = node_of(drawing, stock);
    add_edge(drawing, is_outflow ? node : flow->node, is_outflow ? flow->node : node, GRAPH_THICK_ARROW);
}

static void add_flows(Drawing *drawing, int32_t stock, const Expr *rate, bool is_outflow) {
    if (rate->kind == EXPR_SUM) {
        FOR_EACH (i, rate->as.sum.terms.count)
            add_flows(drawing, stock, rate->as.sum.terms.items[i], is_outflow != rate->as.sum.is_subtracted[i]);
    } else if (rate->kind == EXPR_NEGATE) {
        add_flows(drawing, stock, rate->as.operand, !is_outflow);
    } else if (rate->kind == EXPR_IF && is_zero(rate->as.choice.then)) {
        add_flows(drawing, stock, rate->as.choice.otherwise, is_outflow); /* a stock that stops at a limit */
    } else if (!is_zero(rate) && !find_derivative(rate)) {
        add_flow(drawing, stock, rate, is_outflow);
    }
}

/* The variable that an equation without der most likely defines: a whole side, else the first that is still open. */
static int32_t defined_by(Drawing *drawing, const Statement *equation, IntVector reads) {
    const Expr *sides[] = {equation->as.sides.left, equation->as.sides.right};
    FOR_EACH (i, 2 + reads.count) {
        Operand variable = i >= 2                                                     ? reads.items[i - 2]
                           : sides[i]->kind == EXPR_SLOT && sides[i]->type->rank == 0 ? drawing->row[sides[i]->as.slot]
                                                                                      : -1;
        if (variable < 0 || flat_declaration_of(drawing->model, variable)->variability <= VARIABILITY_PARAMETER)
            continue;
        if (!drawing->quantities[variable].is_stock && !drawing->quantities[variable].is_defined) return variable;
    }
    return -1;
}

static void add_equation(Drawing *drawing, const Statement *equation) {
    const Expr *left = equation->as.sides.left, *right = equation->as.sides.right;
    const Expr *on_left = find_derivative(left), *states = on_left ? on_left : find_derivative(right);
    IntVector reads = {0};
    collect_reads(drawing, left, &reads);
    collect_reads(drawing, right, &reads);
    if (!states) {
        int32_t variable = defined_by(drawing, equation, reads);
        if (variable < 0) return;
        drawing->quantities[variable].is_defined = true;
        vector_append(drawing->arena, &drawing->quantities[variable].reads, reads.items, reads.count);
        return;
    }
    FOR_EACH (i, type_leaf_count(states->type)) {
        Operand stock = drawing->row[states->as.slot + i];
        if (stock >= 0 && is_hidden(drawing, stock)) drawing->quantities[stock].reads = reads;
        if (stock < 0 || is_hidden(drawing, stock)) continue;
        add_flows(drawing, stock, on_left ? right : left, false);
        const Expr *own = on_left ? left : right;
        if (own->kind == EXPR_SUM)
            add_flows(drawing, stock, own, true);
        else
            collect_reads(drawing, own, &drawing->quantities[stock].reads); /* such as the C of C*der(T) */
    }
}

static void add_statements(Drawing *drawing, StatementList list) {
    FOR_EACH (i, list.count) {
        const Statement *statement = list.items[i];
        if (statement->kind == STATEMENT_EQUATION || statement->kind == STATEMENT_ASSIGNMENT)
            add_equation(drawing, statement);
        FOR_EACH (j, statement->kind == STATEMENT_IF || statement->kind == STATEMENT_WHEN ? statement->as.branches.count
                                                                                          : 0)
            add_statements(drawing, statement->as.branches.items[j].body);
    }
}

static bool mark_stocks(void *context, const Expr *expr) {
    Drawing *drawing = context;
    const Expr *states = is_derivative(expr) ? expr_child(expr, 0) : NULL;
    FOR_EACH (i, states ? type_leaf_count(states->type) : 0)
        if (drawing->row[states->as.slot + i] >= 0)
            drawing->quantities[drawing->row[states->as.slot + i]].is_stock = true;
    FOR_EACH (i, expr_child_count(expr))
        if (expr_child(expr, i)) mark_stocks(drawing, expr_child(expr, i));
    return true;
}

static void add_influences(Drawing *drawing, int32_t node, IntVector reads) {
    IntVector pending = {0};
    vector_append(drawing->arena, &pending, reads.items, reads.count);
    FOR_EACH (i, pending.count) {
        Quantity *read = &drawing->quantities[pending.items[i]];
        if (read->visited_for == node + 1) continue;
        read->visited_for = node + 1;
        if (is_hidden(drawing, pending.items[i]))
            vector_append(drawing->arena, &pending, read->reads.items, read->reads.count);
        else if (node_of(drawing, pending.items[i]) != node)
            add_edge(drawing, node_of(drawing, pending.items[i]), node, GRAPH_ARROW);
    }
}

/* What the model does not follow comes from a cloud and goes to one. */
static void add_clouds(Drawing *drawing) {
    int32_t count = 0;
    FOR_EACH (i, drawing->flows.count) {
        Flow flow = drawing->flows.items[i];
        if (flow.has_source && flow.has_sink) continue;
        const char *name = arena_printf(drawing->arena, "(%s %d)", flow.has_source ? "sink" : "source", ++count);
        int32_t cloud = add_node(drawing, name, NULL, GRAPH_PLAIN);
        add_edge(drawing, flow.has_source ? flow.node : cloud, flow.has_source ? cloud : flow.node, GRAPH_THICK_ARROW);
    }
}

Graph stocks_graph(Arena *arena, const FlatModel *model) {
    Drawing drawing = {
        arena, model, {.title = model->name}, .quantities = NEW_ARRAY(arena, Quantity, model->variables.count)};
    FOR_EACH (round, 2)
        FOR_EACH (i, model->equations.count) {
            const Equation *equation = &model->equations.items[i];
            drawing.row = model->operands.items + equation->row;
            if (equation->form->is_initial) continue;
            if (round == 0) statements_visit(equation->form->body, mark_stocks, &drawing);
            if (round == 1) add_statements(&drawing, equation->form->body);
        }
    FOR_EACH (variable, model->variables.count) {
        Formula binding = flat_declaration_of(model, variable)->binding;
        drawing.row = model->operands.items + binding.row;
        if (binding.expr && binding.expr->type->rank == 0)
            collect_reads(&drawing, binding.expr, &drawing.quantities[variable].reads);
    }
    FOR_EACH (variable, model->variables.count)
        if (!is_hidden(&drawing, variable))
            add_influences(&drawing, node_of(&drawing, variable), drawing.quantities[variable].reads);
    FOR_EACH (node, drawing.node_reads.count) add_influences(&drawing, node, drawing.node_reads.items[node]);
    add_clouds(&drawing);
    return drawing.graph;
}
