/* Sparse LU factors whose pivots and pattern are given, for a matrix whose values change again and again. */
#ifndef SIMCC_RUNTIME_ALGEBRA_FACTORS_H
#define SIMCC_RUNTIME_ALGEBRA_FACTORS_H

#include "runtime/algebra/matrix.h"

/* Reordered, the matrix is block lower triangular, and each diagonal block is L U, where U has a unit diagonal. Rows
 * and columns below are those of that order. */
typedef struct {
    int32_t *row_order, *column_order; /* the matrix's own number for each */
    int32_t *blocks;                   /* the first row of each, and the size */
    int32_t block_count;
    double *column_sizes; /* by which pivots were judged */
    /* Only their patterns count, and they may include the diagonal. A row of `lower` is in an order of elimination. */
    SimSparse between, lower, upper;
} SimPivots;

/* Most rows need the unknown that was solved just before. So the last entry of each row is always the one beside the
 * diagonal, zero if need be, and that unknown can stay in a register. */
typedef struct {
    int32_t *row_order, *column_order, *blocks;
    int32_t block_count;
    SimSparse lower; /* with what lies between the blocks; each row is divided by its pivot */
    SimSparse upper;
    int32_t *positions;  /* for each column of the matrix, its number here */
    double *reciprocals; /* of the pivots */
    double *column_sizes, *work, *solution;
} SimFactors;

/* `factors` starts as zeros, and may be given other pivots later. */
void sim_factors_lay_out(SimInstance *s, SimFactors *factors, const SimPivots *pivots);
/* Returns the largest entry of U, with the columns scaled to their sizes; infinite if a pivot is zero or not finite. */
double sim_factors_compute(SimFactors *factors, const SimSparse *matrix);
void sim_factors_solve(const SimFactors *factors, double *right_side);

#endif
