/* Gaussian elimination of a dense matrix that may be singular or not square. */
#ifndef SIMCC_ANALYSIS_ECHELON_H
#define SIMCC_ANALYSIS_ECHELON_H

#include <stdint.h>

/* The caller supplies the arrays, and fills `entries` row by row. */
typedef struct {
    int32_t row_count, column_count, rank;
    double *entries;
    int32_t *rows;          /* one per row: first the rows of the pivots in order, then the dependent ones */
    int32_t *pivot_columns; /* one per row */
    double *row_scales;     /* one per row */
} SimEchelon;

/* Each row is scaled to a largest entry of 1; a column has no pivot if all that is left of it is below `negligible`. */
void sim_echelon_factor(SimEchelon *matrix, double negligible);
/* Unknowns without a pivot become zero, and dependent rows are ignored. Overwrites `right_side`. */
void sim_echelon_solve(const SimEchelon *matrix, double *right_side, double *solution);
/* The combination of the original rows that vanishes and includes row `rows[position]`, for position >= rank. */
void sim_echelon_dependency(const SimEchelon *matrix, int32_t position, double *weights);

#endif
