/* LU factorization of small square matrices, stored by columns. */
#ifndef SIMCC_RUNTIME_ALGEBRA_DENSE_H
#define SIMCC_RUNTIME_ALGEBRA_DENSE_H

#include "runtime/algebra/wide.h"
#include "runtime/core/services.h"

typedef struct {
    int32_t size, rank;
    double *entries; /* the matrix; then L and U, with the reciprocals of the pivots */
    double *row_scales, *column_scales, *work;
    int32_t *row_order, *column_swaps;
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

enum { SIM_DENSE_UNROLLED = 8 };

/* sim_dense_solve after sim_dense_factor, where the size is a constant `n` of at most SIM_DENSE_UNROLLED. The unknowns
 * then stay in registers. */
SIM_INLINE void sim_dense_solve_small(const SimDense *dense, double *right_side, int n) {
    const double *a = dense->entries;
    double x[SIM_DENSE_UNROLLED];
#pragma GCC unroll 8
    for (int i = 0; i < n; i++) {
        x[i] = right_side[n > 1 ? dense->row_order[i] : 0];
#pragma GCC unroll 8
        for (int k = 0; k < i; k++) x[i] -= x[k] * a[k * n + i];
    }
#pragma GCC unroll 8
    for (int i = n - 1; i >= 0; i--) {
#pragma GCC unroll 8
        for (int k = n - 1; k > i; k--) x[i] -= x[k] * a[k * n + i];
        right_side[i] = x[i] *= a[i * n + i];
    }
}

#endif
