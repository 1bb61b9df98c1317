/* A tape on its way to being built: the values that depend on the seeds, and on which. */
#ifndef SIMCC_RUNTIME_ALGEBRA_TAPE_GRAPH_H
#define SIMCC_RUNTIME_ALGEBRA_TAPE_GRAPH_H

#include "runtime/algebra/tape.h"

/* A seed has no edges, and its own column for a pattern. */
typedef struct {
    int32_t first_edge;
    SimRange pattern; /* in `patterns`: ascending columns */
} SimTapeNode;

typedef struct {
    int32_t node;
    SimReference weight;
} SimTapeEdge;

/* The nodes of a loop that is solved are its unknowns, its inner steps and its residuals. The first and the last kind
 * have one pattern. */
typedef struct {
    int32_t loop, unknowns, inner, residuals;
} SimTapeBlock;

typedef struct {
    int32_t node;
    int32_t column; /* that this row defines as the value of the node, or -1 */
    bool is_negated;
} SimTapeRow;

typedef struct {
    SimTapeNode *nodes; /* node 0 is a constant; a last one closes the table */
    SimTapeEdge *edges;
    SimTapeBlock *blocks;
    SimTapeRow *rows;
    int32_t *patterns;
    int32_t node_count, edge_count, block_count, row_count, column_count;
    int32_t diagonal_count; /* the first rows, which get an entry on the diagonal */
} SimTapeGraph;

/* Gives the tape its operations, and its result a pattern. */
void sim_tape_compile(SimInstance *s, const SimTapeGraph *graph, SimTape *tape);
/* Fails if a table of this many rows is too large. */
void sim_tape_check_size(SimInstance *s, int64_t count);

#endif
