/* From connected variables to equations: connection sets (MLS 9.2), the overconstrained connection graph (MLS 9.4)
 * and streams (MLS 15). Flattening matches the connectors and names pairs of scalar variables. */
#ifndef SIMCC_CONNECT_CONNECT_H
#define SIMCC_CONNECT_CONNECT_H

#include "compiler/flat/flat.h"

typedef struct Connections Connections;

typedef struct {
    int32_t variable;
    bool is_outside; /* its connector belongs to the class of the connect equation, not to one of its components */
} ConnectEnd;

Connections *connect_create(Compilation *compilation, FlatModel *model);
/* The two have the same type and prefixes. `scope` is that of the connect equation. */
void connect_join(Connections *connections, ConnectEnd left, ConnectEnd right, int32_t scope, Span span);
/* Whether the pair `FlatModel.connections[number]` has an input of the connecting class at one end. */
bool connect_has_own_input(const Connections *connections, int32_t number);
/* MLS 9.2: a flow in an expandable connector is also zero if it is never joined as an outside end. */
void connect_declare_bus_flow(Connections *connections, int32_t flow);
/* For every stream variable, with the flow variable of its connector. */
void connect_declare_stream(Connections *connections, int32_t stream, int32_t flow);
/* A protected variable that equals inStream(stream), made on first use, before or after the joins. */
int32_t connect_in_stream(Connections *connections, int32_t stream);
/* Appends the equations: equalities, sums of flows, zero for each flow that is never joined as an inside end, mixing
 * of streams, and assertions that connected parameters are equal. Reads the attributes of flows, so it comes last. */
void connect_finish(Connections *connections);

/* A node of the overconstrained graph is named by the first variable of its record or type. */
void connect_graph_branch(Connections *connections, int32_t from, int32_t to, Span span);
void connect_graph_root(Connections *connections, int32_t node, Span span);
void connect_graph_potential_root(Connections *connections, int32_t node, int32_t priority, Span span);
/* An edge from a connect equation, which may be broken. Returns its number. */
int32_t connect_graph_edge(Connections *connections, int32_t left, int32_t right, Span span);
/* Chooses the roots and the spanning trees, for the questions below. */
void connect_graph_solve(Connections *connections);
/* A broken edge needs equalityConstraint in place of equalities. */
bool connect_graph_is_broken(const Connections *connections, int32_t edge);
/* An edge that repeats what other connect equations say needs no equation at all for its nodes. */
bool connect_graph_is_redundant(const Connections *connections, int32_t edge);
bool connect_graph_is_root(const Connections *connections, int32_t node);
bool connect_graph_is_rooted(const Connections *connections, int32_t node, Span span);

#endif
