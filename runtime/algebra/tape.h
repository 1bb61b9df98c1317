/* A sparse Jacobian from the step tables. The generated code gives the weights, the partial derivatives of each step by
 * its operands. A tape combines them by the chain rule, keeping for each step only the seeds that reach it, and passes
 * through algebraic loops by the implicit function theorem.
 *
 * A large loop, or a sum of many states that many equations use, would make the Jacobian dense. A tape that may extend
 * keeps such values as further columns, each with a further row that says what determines it, so the result is always
 * about as large as the model. */
#ifndef SIMCC_RUNTIME_ALGEBRA_TAPE_H
#define SIMCC_RUNTIME_ALGEBRA_TAPE_H

#include "runtime/algebra/matrix.h"

typedef struct {
    SimRange steps;
    const int32_t *seeds; /* places */
    int32_t seed_count;
    const SimReference *rows;
    int32_t row_count;
    bool is_loop;       /* the steps are those of one loop, which is not to be solved */
    bool is_for_states; /* may extend, and each row gets an entry on the diagonal */
} SimTapeRequest;

/* The derivatives of one value: those by columns [pattern, pattern + count) of the tape's patterns. */
typedef struct {
    int32_t first_edge, pattern, count, values;
} SimTapeNode;

typedef struct {
    SimTapeNode from; /* a copy, to spare a look-up */
    int32_t weight;   /* a place */
    float sign;
} SimTapeEdge;

/* A loop that is solved inside the tape. Its nodes are the unknowns, the inner steps, and the residuals. */
typedef struct {
    int32_t loop, unknowns, inner, residuals;
} SimTapeLoop;

typedef struct {
    int32_t node;
    int32_t column; /* that this row defines as the value of the node, or -1 */
    double sign;
} SimTapeRow;

typedef struct {
    SimSparse result;
    int32_t *diagonal; /* the position in each row, if asked for */
    double cost;       /* operations per evaluation */

    SimTapeNode *nodes; /* node 0 is a constant; a last one closes the table */
    SimTapeEdge *edges;
    SimTapeLoop *loops;
    SimTapeRow *rows;
    int32_t node_count, loop_count;
    int32_t *patterns, *positions;
    double *values;
    int32_t width; /* with few seeds, each node has this many values, and all have the same pattern; else 0 */
} SimTape;

void sim_tape_build(SimInstance *s, SimTape *tape, SimTapeRequest request);
/* Fills `result.values` from the weights in `v`. A weight that is not finite counts as zero, and gives false. */
bool sim_tape_evaluate(SimInstance *s, SimTape *tape);

#endif
