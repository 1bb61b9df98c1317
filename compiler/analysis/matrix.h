/* Dense matrices. */
#ifndef SIMCC_ANALYSIS_MATRIX_H
#define SIMCC_ANALYSIS_MATRIX_H

#include "compiler/base/arena.h"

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

#endif
