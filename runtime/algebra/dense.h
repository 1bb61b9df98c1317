/* LU factorization of small square matrices, stored by columns. */
#ifndef SIMCC_RUNTIME_ALGEBRA_DENSE_H
#define SIMCC_RUNTIME_ALGEBRA_DENSE_H

#include "runtime/core/services.h"

typedef struct {
    int32_t size, rank;
    double *entries; /* the matrix; then L and U, with the reciprocals of the pivots */
    double *row_scales, *column_scales;
    int32_t *row_swaps, *column_swaps;
    bool is_complete; /* factored by sim_dense_factor_completely */
} SimDense;

SimDense sim_dense_create(SimInstance *s, int32_t size);
/* Partial pivoting. False if a pivot is zero, not finite, or all that rounding has left of a difference. */
bool sim_dense_factor(SimDense *dense);
/* Complete pivoting, which finds the rank. A solution then has zero for each unknown that is left undetermined. */
void sim_dense_factor_completely(SimDense *dense);
void sim_dense_solve(const SimDense *dense, double *right_side);
/* One of the unknowns left undetermined, numbered from `rank` on. */
int32_t sim_dense_free_unknown(const SimDense *dense, int32_t position);

#endif
