/* The inside of Connections. Private to compiler/connect. */
#ifndef SIMCC_CONNECT_CONNECTIONS_H
#define SIMCC_CONNECT_CONNECTIONS_H

#include "compiler/connect/connect.h"
#include "compiler/flat/compose.h"

/* Completes the entry of `FlatModel.connections` that has the same place. */
typedef struct {
    int32_t scope;
    bool is_left_outside, is_right_outside;
} Join;

typedef struct {
    int32_t variable, flow;
    int32_t inflow; /* the variable for inStream; -1 until something needs it */
    bool is_mixed;  /* joined as an inside end */
} Stream;

/* The ends of one connection set, inside ones first, and its first connect equation. */
typedef struct {
    const int32_t *variables;
    int32_t count, inside_count;
    int32_t scope;
    Span span;
} ConnectionSet;

typedef enum { FORM_EQUALITY, FORM_ASSERTION, FORM_FLOW_SUM, FORM_MIXING } FormKind;

/* All that tells the templates of connection equations apart. It has no padding, so it can be a key. */
typedef struct {
    const Enumeration *enumeration;
    int32_t kind, type_kind;
    int32_t first, second; /* two variabilities; or the numbers of inside and outside ends */
} FormKey;

struct Connections {
    Compilation *compilation;
    FlatModel *model;
    Arena *scratch;
    VECTOR(Join) joins;
    IntVector bus_flows;
    KeyTable form_keys;
    VECTOR(const Template *) forms;
    KeyTable stream_keys;
    VECTOR(Stream) streams;
    struct Graph *graph;
};

/* equations.c. Each appends one equation. */
void connect_equate(Connections *connections, int32_t left, int32_t right, int32_t scope, Span span);
void connect_assert_equal(Connections *connections, int32_t left, int32_t right, int32_t scope, Span span);
void connect_sum_flows(Connections *connections, ConnectionSet set);
/* `sources.variables` is the variable to define, then a flow and the value that it carries for each end. */
void connect_mix(Connections *connections, ConnectionSet sources);

/* streams.c */
void connect_streams_of_set(Connections *connections, ConnectionSet set);
void connect_finish_streams(Connections *connections);

#endif
