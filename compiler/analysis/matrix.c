/* Dense matrices. */
#include "compiler/analysis/matrix.h"

#include <math.h>

Matrix matrix_create(Arena *arena, int32_t rows, int32_t columns) {
    return (Matrix){rows, columns, NEW_ARRAY(arena, double, (size_t)rows *(size_t)columns)};
}

Matrix matrix_block(Arena *arena, Matrix matrix, int32_t first_row, int32_t rows, int32_t first_column,
                    int32_t columns) {
    Matrix block = matrix_create(arena, rows, columns);
    FOR_EACH (i, rows)
        FOR_EACH (j, columns) AT(block, i, j) = AT(matrix, first_row + i, first_column + j) + 0.0; /* never -0 */
    return block;
}

Matrix matrix_product(Arena *arena, Matrix left, Matrix right) {
    Matrix product = matrix_create(arena, left.rows, right.columns);
    FOR_EACH (i, left.rows)
        FOR_EACH (k, left.columns) {
            if (AT(left, i, k) == 0) continue;
            FOR_EACH (j, right.columns) AT(product, i, j) += AT(left, i, k) * AT(right, k, j);
        }
    return product;
}

/* By scaling and squaring: the Taylor series of the matrix over 2^k, whose norm is at most 1/2, squared k times. */
Matrix matrix_exponential(Arena *arena, Matrix matrix) {
    enum { SERIES_ORDER = 14 };
    int32_t n = matrix.rows;
    double largest = 0;
    FOR_EACH (i, n * n) largest = fmax(largest, fabs(matrix.entries[i]));
    int32_t squarings = (int32_t)fmax(0, ceil(log2(2 * n * largest)));
    Matrix sum = matrix_create(arena, n, n);
    for (int32_t order = SERIES_ORDER + 1; order > 0; order--) {
        sum = matrix_product(arena, matrix, sum);
        FOR_EACH (i, n * n) sum.entries[i] = ldexp(sum.entries[i], -squarings) / order;
        FOR_EACH (i, n) AT(sum, i, i) += 1;
    }
    FOR_EACH (i, squarings) sum = matrix_product(arena, sum, sum);
    return sum;
}
