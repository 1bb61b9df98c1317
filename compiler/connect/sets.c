/* Connection sets, MLS 9.2.
 * Input:  pairs of joined ends; a variable has two ends, one inside and one outside.
 * Output: an equality for each pair that merges two sets of potentials, and the equations of each other set.
 * Method: union-find over the ends, in nearly linear time. */
#include "compiler/base/partition.h"
#include "compiler/connect/connections.h"

#include <string.h>

enum { NONE = 0 }; /* the tables below hold an end plus one, so that untouched memory means none */

typedef struct {
    Connections *connections;
    Partition ends;
    bool *is_joined;  /* per end */
    int32_t *next;    /* per end: the one after it in its set of flows or streams */
    int32_t *sources; /* per set: the end that gives the signal */
    IntVector members;
} Sets;

Connections *connect_create(Compilation *compilation, FlatModel *model) {
    Connections *connections = NEW(compilation->arena, Connections);
    *connections =
        (Connections){.compilation = compilation, .model = model, .scratch = arena_scratch(compilation->arena)};
    return connections;
}

void connect_join(Connections *connections, ConnectEnd left, ConnectEnd right, int32_t scope, Span span) {
    PUSH(connections->compilation->arena, connections->model->connections,
         (Connection){left.variable, right.variable, span});
    PUSH(connections->scratch, connections->joins, (Join){scope, left.is_outside, right.is_outside});
}

void connect_declare_bus_flow(Connections *connections, int32_t flow) {
    PUSH(connections->scratch, connections->bus_flows, flow);
}

bool connect_has_own_input(const Connections *connections, int32_t number) {
    Connection pair = connections->model->connections.items[number];
    Join join = connections->joins.items[number];
    return (join.is_left_outside && flat_declaration_of(connections->model, pair.left)->causality == CAUSALITY_INPUT) ||
           (join.is_right_outside && flat_declaration_of(connections->model, pair.right)->causality == CAUSALITY_INPUT);
}

static int32_t end_of(int32_t variable, bool is_outside) {
    return 2 * variable + is_outside;
}

static const char *name_at(const Sets *sets, int32_t variable) {
    return flat_variable_name(sets->connections->scratch, sets->connections->model, variable);
}

static bool is_source(const FlatModel *model, int32_t end) {
    const Declaration *declaration = flat_declaration_of(model, end / 2);
    return end % 2 ? declaration->causality == CAUSALITY_INPUT && !declaration->is_protected
                   : declaration->causality == CAUSALITY_OUTPUT;
}

static int32_t source_in_set(const Sets *sets, int32_t end) {
    if (!sets->is_joined[end]) return is_source(sets->connections->model, end) ? end + 1 : NONE;
    return sets->sources[partition_find(sets->ends, end)];
}

static void check_quantities(const Sets *sets, Connection pair) {
    const UnitAttributes *left = flat_declaration_of(sets->connections->model, pair.left)->units;
    const UnitAttributes *right = flat_declaration_of(sets->connections->model, pair.right)->units;
    if (!left || !right || !left->quantity || !right->quantity || left->quantity == right->quantity) return;
    if (strcmp(left->quantity, right->quantity) != 0)
        report_pedantic(sets->connections->compilation, pair.span, "connect-quantity",
                        "this connects the quantities \"%s\" and \"%s\" (MLS 9.3)", left->quantity, right->quantity);
}

static void compare_parameters(const Sets *sets, Connection pair, int32_t scope) {
    const FlatModel *model = sets->connections->model;
    const Variable *left = &model->variables.items[pair.left], *right = &model->variables.items[pair.right];
    TypeKind kind = flat_declaration_of(model, pair.left)->type->kind;
    if (kind == TYPE_OBJECT) return;
    if (!left->is_folded || !right->is_folded)
        connect_assert_equal(sets->connections, pair.left, pair.right, scope, pair.span);
    else if (kind == TYPE_STRING ? strcmp(left->value.string, right->value.string) != 0
                                 : left->value.number != right->value.number)
        report_error(sets->connections->compilation, pair.span, "connect-values",
                     "'%s' and '%s' are connected, but have different values (MLS 9.3)", name_at(sets, pair.left),
                     name_at(sets, pair.right));
}

/* MLS 17.3.6: the outputs of states may be connected to each other. Any others then leave the model unbalanced. */
static bool has_state_machine(const FlatModel *model) {
    FOR_EACH (i, model->templates.count) {
        const Statement *first =
            model->templates.items[i]->body.count ? model->templates.items[i]->body.items[0] : NULL;
        if (first && first->kind == STATEMENT_CALL && first->as.call->kind == EXPR_BUILTIN &&
            first->as.call->as.builtin.which == BUILTIN_INITIAL_STATE)
            return true;
    }
    return false;
}

static bool is_summed(const Declaration *declaration) {
    return (declaration->is_flow || declaration->is_stream) && declaration->variability > VARIABILITY_PARAMETER;
}

static void merge(Sets *sets, Connection pair, Join join) {
    const Declaration *declaration = flat_declaration_of(sets->connections->model, pair.left);
    int32_t left = end_of(pair.left, join.is_left_outside), right = end_of(pair.right, join.is_right_outside);
    int32_t left_source = source_in_set(sets, left), right_source = source_in_set(sets, right);
    sets->is_joined[left] = sets->is_joined[right] = true;
    bool is_new = partition_merge(sets->ends, left, right);
    if (left_source || right_source)
        sets->sources[partition_find(sets->ends, left)] = left_source ? left_source : right_source;
    if (!is_new) return;
    check_quantities(sets, pair);
    if (declaration->variability <= VARIABILITY_PARAMETER)
        compare_parameters(sets, pair, join.scope);
    else if (left_source && right_source && !has_state_machine(sets->connections->model))
        report_error(sets->connections->compilation, pair.span, "connect-sources",
                     "this connects two sources of one signal, '%s' and '%s' (MLS 9.3)",
                     name_at(sets, (left_source - 1) / 2), name_at(sets, (right_source - 1) / 2));
    else if (!is_summed(declaration))
        connect_equate(sets->connections, pair.left, pair.right, join.scope, pair.span);
}

/* Chains the ends of each set behind its least one. */
static void chain_ends(Sets *sets, int32_t variable_count) {
    for (int32_t end = 2 * variable_count - 1; end >= 0; end--) {
        int32_t first = sets->is_joined[end] ? partition_find(sets->ends, end) : end;
        if (first == end) continue;
        sets->next[end] = sets->next[first];
        sets->next[first] = end + 1;
    }
}

static void zero_if_open(const Sets *sets, int32_t flow, bool is_outside) {
    const Declaration *declaration = flat_declaration_of(sets->connections->model, flow);
    if (!sets->is_joined[end_of(flow, is_outside)])
        connect_sum_flows(sets->connections, (ConnectionSet){&flow, 1, 1, declaration->scope, declaration->span});
}

static void zero_open_flows(const Sets *sets) {
    const FlatModel *model = sets->connections->model;
    FOR_EACH (i, model->declarations.count) {
        const Declaration *declaration = model->declarations.items[i];
        if (!declaration->is_flow || !is_summed(declaration)) continue;
        FOR_EACH (element, type_element_count(declaration->type))
            zero_if_open(sets, declaration->first_variable + element, false);
    }
    const IntVector *bus_flows = &sets->connections->bus_flows;
    FOR_EACH (i, bus_flows->count)
        if (sets->is_joined[end_of(bus_flows->items[i], false)]) zero_if_open(sets, bus_flows->items[i], true);
}

static void collect_members(Sets *sets, int32_t first, bool is_outside) {
    for (int32_t end = first; end >= 0; end = sets->next[end] - 1)
        if (end % 2 == is_outside) PUSH(sets->connections->scratch, sets->members, end / 2);
}

/* Does nothing for a set that has been summed. */
static void sum_set(Sets *sets, Connection pair, Join join) {
    const Declaration *declaration = flat_declaration_of(sets->connections->model, pair.left);
    if (!is_summed(declaration)) return;
    int32_t first = partition_find(sets->ends, end_of(pair.left, join.is_left_outside));
    if (sets->next[first] < 0) return;
    ConnectionSet set = {.scope = join.scope, .span = pair.span};
    sets->members.count = 0;
    collect_members(sets, first, false);
    set.inside_count = sets->members.count;
    collect_members(sets, first, true);
    set.count = sets->members.count;
    set.variables = sets->members.items;
    sets->next[first] = -1;
    (declaration->is_flow ? connect_sum_flows : connect_streams_of_set)(sets->connections, set);
}

/* An outside end gives its set what enters it one level up, so that must have a variable before any set is mixed. */
static void require_inflows(Connections *connections, Connection pair, Join join) {
    const Declaration *declaration = flat_declaration_of(connections->model, pair.left);
    if (!declaration->is_stream || !is_summed(declaration)) return;
    if (join.is_left_outside) connect_in_stream(connections, pair.left);
    if (join.is_right_outside) connect_in_stream(connections, pair.right);
}

void connect_finish(Connections *connections) {
    const FlatModel *model = connections->model;
    FOR_EACH (i, connections->joins.count)
        require_inflows(connections, model->connections.items[i], connections->joins.items[i]);
    Arena *scratch = connections->scratch;
    int32_t variable_count = model->variables.count;
    Sets sets = {.connections = connections,
                 .ends = partition_create(scratch, 2 * variable_count),
                 .is_joined = NEW_ARRAY(scratch, bool, 2 * variable_count),
                 .next = NEW_ARRAY(scratch, int32_t, 2 * variable_count),
                 .sources = NEW_ARRAY(scratch, int32_t, 2 * variable_count)};
    FOR_EACH (i, connections->joins.count) merge(&sets, model->connections.items[i], connections->joins.items[i]);
    if (connections->joins.count > 0) chain_ends(&sets, variable_count);
    FOR_EACH (i, connections->joins.count) sum_set(&sets, model->connections.items[i], connections->joins.items[i]);
    zero_open_flows(&sets);
    connect_finish_streams(connections);
    arena_release(scratch);
}
