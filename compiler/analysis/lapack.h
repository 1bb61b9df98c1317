/* What LAPACK computes from dense matrices. Each function prints why if it fails. The entries must be finite. */
#ifndef SIMCC_ANALYSIS_LAPACK_H
#define SIMCC_ANALYSIS_LAPACK_H

#include "compiler/analysis/matrix.h"
#include "runtime/status.h"

/* Overwrites the matrix. */
SimStatus lapack_eigenvalues(Arena *arena, Matrix matrix, double *real, double *imaginary);
/* Of a symmetric matrix. Each row of `band` begins on the diagonal, and is overwritten. */
SimStatus lapack_band_eigenvalues(Arena *arena, Matrix band, double *values);
/* One singular value for each row, falling, and as a row of `vectors` the combination of rows that belongs to it.
 * There must be at least as many columns as rows. */
SimStatus lapack_singular_values(Arena *arena, Matrix matrix, double *values, Matrix *vectors);

#endif
