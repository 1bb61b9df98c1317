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
#include "runtime/core/private.h"

typedef struct {
    SimRange steps;
    const int32_t *seeds; /* places */
    int32_t seed_count;
    const SimReference *rows;
    int32_t row_count;
    bool is_loop;      /* the steps are those of one loop, which is not to be solved */
    bool has_diagonal; /* each row gets an entry there */
    bool may_extend;
} SimTapeRequest;

/* Positions in the tape's `values`. A weight is one number there, and the others are `width` numbers. */
typedef struct {
    int32_t derivatives, weight;
} SimTapeTerm;

typedef struct {
    int32_t sum;
    SimTapeTerm terms[2];
} SimTapeOperation;

/* A loop that is solved inside the tape. Each of its unknowns and residuals has `length` values, one after another. */
typedef struct {
    int32_t loop, length;
    int32_t unknowns, residuals;        /* in `values` */
    int32_t first, first_residual, end; /* operations */
} SimTapeLoop;

struct SimTape {
    SimSparse result;
    int32_t *diagonal; /* the position in each row, if asked for */
    double cost;       /* operations per evaluation */
    int32_t edge_count;
    const int32_t *added_places; /* of the further columns */

    int32_t width;  /* how many neighbouring columns an operation serves: 1 or SIM_LANES */
    double *values; /* each weight and its negative, then the derivatives */
    int32_t *weight_places;
    SimTapeOperation *operations;
    SimTapeLoop *loops;
    int32_t weight_count, operation_count, loop_count;
    int32_t *sources; /* in `values`, for each entry of the result */
};

void sim_tape_build(SimInstance *s, SimTape *tape, SimTapeRequest request);
/* The derivatives by the states. */
void sim_tape_build_for_states(SimInstance *s, SimTape *tape, bool may_extend);
/* Fills `result.values` from the weights in `v`. A weight that is not finite counts as zero, and gives false. */
bool sim_tape_evaluate(SimInstance *s, SimTape *tape);
/* Whether `v` holds other weights than at the last evaluation. Those inside loops that the tape solves are left out. */
bool sim_tape_is_stale(const SimInstance *s, const SimTape *tape);

#endif
