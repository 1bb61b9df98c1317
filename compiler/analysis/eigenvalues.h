/* The eigenvalues of real matrices. */
#ifndef SIMCC_ANALYSIS_EIGENVALUES_H
#define SIMCC_ANALYSIS_EIGENVALUES_H

#include "compiler/analysis/matrix.h"
#include "runtime/core/instance.h"

#include <complex.h>

/* The roots of a real polynomial, by falling real part; a complex one is followed by its conjugate. */
typedef struct {
    double complex *items;
    int32_t count;
} Roots;

/* The rows of a dense matrix whose eigenvalues take a minute. */
enum { LARGEST_DENSE_MATRIX = 2000 };

/* Each prints why if it fails.  A real part that is mere rounding becomes exactly zero. */

/* Gives none if they would take too long, which does not happen up to LARGEST_DENSE_MATRIX rows. */
SimStatus eigenvalues_of_sparse(Arena *arena, const SimSparse *matrix, Roots *eigenvalues);
SimStatus eigenvalues_of_dense(Arena *arena, Matrix matrix, Roots *eigenvalues);

#endif
