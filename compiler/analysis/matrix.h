/* Dense matrices, and what LAPACK computes from them. */
#ifndef SIMCC_ANALYSIS_MATRIX_H
#define SIMCC_ANALYSIS_MATRIX_H

#include "compiler/base/arena.h"
#include "runtime/status.h"

#include <complex.h>

typedef struct {
    int32_t rows, columns;
    double *entries; /* row by row */
} Matrix;

#define AT(matrix, row, column) ((matrix).entries[(size_t)(row) * (size_t)(matrix).columns + (size_t)(column)])

/* Of zeros. */
Matrix matrix_create(Arena *arena, int32_t rows, int32_t columns);
Matrix matrix_block(Arena *arena, Matrix matrix, int32_t first_row, int32_t rows, int32_t first_column,
                    int32_t columns);
Matrix matrix_product(Arena *arena, Matrix left, Matrix right);
Matrix matrix_exponential(Arena *arena, Matrix matrix);

/* The roots of a real polynomial, by falling real part; a complex one is followed by its conjugate. */
typedef struct {
    double complex *items;
    int32_t count;
} Roots;

/* Each prints why if it fails. The entries must be finite. */

/* A real part that is mere rounding becomes exactly zero. */
SimStatus matrix_eigenvalues(Arena *arena, Matrix matrix, Roots *eigenvalues);
/* One singular value for each row, falling, and as a row of `vectors` the combination of rows that belongs to it.
 * There must be at least as many columns as rows. */
SimStatus matrix_singular_values(Arena *arena, Matrix matrix, double *values, Matrix *vectors);

#endif
