/* Rules that hold for the declared components as a whole: the size of connectors, and bindings that go round in a
 * circle. */
#include "compiler/flatten/typing.h"

typedef struct {
    int64_t potentials, flows;
} Balance;

static int32_t constraint_size(Flattener *flattener, Node *constraint) {
    const TypedFunction *function = function_of(flattener, constraint);
    return function ? type_leaf_count(function->results) : 0;
}

static void count_variables(Flattener *flattener, Node *node, int32_t occurrence, Balance *balance) {
    bool is_flow = node->prefix.connection == AST_FLOW;
    if (node->variability <= VARIABILITY_PARAMETER || (node->causality && !is_flow) ||
        node->prefix.connection == AST_STREAM)
        return;
    Node *constraint = connection_constraint(flattener, node);
    if (constraint) {
        if (occurrence % connection_node_extent(flattener, node, occurrence) == 0)
            balance->potentials += constraint_size(flattener, constraint);
    } else if (node->scalar) {
        ++*(is_flow ? &balance->flows : &balance->potentials);
    }
    FOR_EACH (i, constraint || node->kind.is_expandable ? 0 : node->components.count) {
        Node *field = node->components.items[i];
        FOR_EACH (j, node_is_field(field, occurrence) ? node_size_at(field, occurrence) : 0)
            count_variables(flattener, field, node_first_at(field, occurrence) + j, balance);
    }
}

void validity_check_connector(Flattener *flattener, Node *node) {
    if (!flattener->compilation->is_pedantic && !span_is_users(flattener->compilation, node->definition->element->span))
        return;
    Balance balance = {0};
    count_variables(flattener, node, 0, &balance);
    if (balance.potentials != balance.flows)
        report_pedantic(
            flattener->compilation, node->definition->element->span, "unbalanced-connector",
            "the connector '%s' has %lld potential and %lld flow variables; the numbers must be equal (MLS 9.3.1)",
            node->definition->name, (long long)balance.potentials, (long long)balance.flows);
}

/* Only single scalars are followed, and not into branches: elements of an array may well refer to one another. */
static void push_needs(Flattener *flattener, const Expr *expr, NodeList *stack) {
    if (!expr) return;
    const Slot *slot = expr->kind == EXPR_SLOT ? (const Slot *)expr : NULL;
    Node *target = slot && slot->kind == SLOT_VARIABLE ? slot_target(slot) : NULL;
    if (target && target->scalar && target->count == 1 && target->cycle_search != FINISHED) {
        if (target->cycle_search == NOT_STARTED)
            PUSH(flattener->arena, *stack, target);
        else
            report_error(flattener->compilation, expr->span, "cyclic-definition",
                         "the value of '%s' depends on itself (MLS 4.4.4)", node_path(flattener, target));
    }
    FOR_EACH (i, expr->kind == EXPR_IF ? 1 : expr_child_count(expr)) push_needs(flattener, expr_child(expr, i), stack);
}

NodeList validity_check_cycles(Flattener *flattener) {
    NodeList stack = {0};
    NodeList order = {0};
    FOR_EACH (i, flattener->variables.count) {
        PUSH(flattener->arena, stack, flattener->variables.items[i]);
        while (stack.count > 0) {
            Node *node = LAST(stack);
            bool is_fixed = node->is_declared && flattener->model->variables.items[node->first_variable].is_fixed;
            if (node->cycle_search == NOT_STARTED && node->count == 1 && node->bindings.count > 0 && is_fixed) {
                node->cycle_search = IN_PROGRESS;
                push_needs(flattener, LAST(node->bindings)->expr, &stack);
                continue;
            }
            if (node->cycle_search != FINISHED && node->is_declared) PUSH(flattener->arena, order, node);
            node->cycle_search = FINISHED;
            stack.count--;
        }
    }
    return order;
}
