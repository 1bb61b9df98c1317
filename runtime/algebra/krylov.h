/* An iterative solver, for matrices whose factors would fill in too much, such as those of three-dimensional grids. */
#ifndef SIMCC_RUNTIME_ALGEBRA_KRYLOV_H
#define SIMCC_RUNTIME_ALGEBRA_KRYLOV_H

#include "runtime/algebra/matrix.h"

typedef struct SimKrylov SimKrylov;

/* `diagonal` gives that entry's position in each row. NULL unless it parts the row's lower entries from its upper. */
SimKrylov *sim_krylov_create(SimInstance *s, const SimSparse *matrix, const int32_t *diagonal);
/* After the matrix has changed. False if a pivot vanishes. */
bool sim_krylov_prepare(SimKrylov *krylov);
/* Until the root mean square of the residuals times `weights` is below `tolerance`. False if that is not reached. */
bool sim_krylov_solve(SimKrylov *krylov, double *right_side, const double *weights, double tolerance);

#endif
