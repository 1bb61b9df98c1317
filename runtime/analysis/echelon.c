/* Row echelon form by partial pivoting, with the multipliers stored below the pivots. Zeros are skipped, so a banded
 * matrix costs O(n^2). */
#include "runtime/analysis/echelon.h"

#include <math.h>
#include <stddef.h>

static double *row_at(const SimEchelon *matrix, int32_t position) {
    return matrix->entries + (size_t)matrix->rows[position] * (size_t)matrix->column_count;
}

static void scale_rows(SimEchelon *matrix) {
    for (int32_t i = 0; i < matrix->row_count; i++) {
        matrix->rows[i] = i;
        double *row = row_at(matrix, i), largest = 0;
        for (int32_t j = 0; j < matrix->column_count; j++) largest = fabs(row[j]) > largest ? fabs(row[j]) : largest;
        matrix->row_scales[i] = isnormal(largest) ? 1 / largest : 1;
        for (int32_t j = 0; j < matrix->column_count; j++) row[j] *= matrix->row_scales[i];
    }
}

static void eliminate_below(SimEchelon *matrix, int32_t column) {
    const double *pivot_row = row_at(matrix, matrix->rank);
    for (int32_t i = matrix->rank + 1; i < matrix->row_count; i++) {
        double *row = row_at(matrix, i);
        if (row[column] == 0) continue;
        double multiplier = row[column] /= pivot_row[column];
        for (int32_t j = column + 1; j < matrix->column_count; j++) row[j] -= multiplier * pivot_row[j];
    }
}

void sim_echelon_factor(SimEchelon *matrix, double negligible) {
    scale_rows(matrix);
    matrix->rank = 0;
    for (int32_t column = 0; column < matrix->column_count && matrix->rank < matrix->row_count; column++) {
        int32_t best = matrix->rank;
        for (int32_t i = best + 1; i < matrix->row_count; i++)
            if (fabs(row_at(matrix, i)[column]) > fabs(row_at(matrix, best)[column])) best = i;
        if (!(fabs(row_at(matrix, best)[column]) > negligible)) continue;
        int32_t pivot_row = matrix->rows[best];
        matrix->rows[best] = matrix->rows[matrix->rank];
        matrix->rows[matrix->rank] = pivot_row;
        eliminate_below(matrix, column);
        matrix->pivot_columns[matrix->rank++] = column;
    }
}

void sim_echelon_solve(const SimEchelon *matrix, double *right_side, double *solution) {
    const int32_t *rows = matrix->rows, *columns = matrix->pivot_columns;
    for (int32_t i = 0; i < matrix->rank; i++) {
        const double *row = row_at(matrix, i);
        double sum = right_side[rows[i]] * matrix->row_scales[rows[i]];
        for (int32_t k = 0; k < i; k++) sum -= row[columns[k]] * right_side[rows[k]];
        right_side[rows[i]] = sum;
    }
    for (int32_t j = 0; j < matrix->column_count; j++) solution[j] = 0;
    for (int32_t i = matrix->rank - 1; i >= 0; i--) {
        const double *row = row_at(matrix, i);
        double sum = right_side[rows[i]];
        for (int32_t j = columns[i] + 1; j < matrix->column_count; j++) sum -= row[j] * solution[j];
        solution[columns[i]] = sum / row[columns[i]];
    }
}

void sim_echelon_dependency(const SimEchelon *matrix, int32_t position, double *weights) {
    const int32_t *rows = matrix->rows, *columns = matrix->pivot_columns;
    for (int32_t i = 0; i < matrix->row_count; i++) weights[i] = 0;
    weights[rows[position]] = 1;
    for (int32_t k = 0; k < matrix->rank; k++) weights[rows[k]] = -row_at(matrix, position)[columns[k]];
    for (int32_t i = matrix->rank - 1; i > 0; i--) {
        if (weights[rows[i]] == 0) continue;
        for (int32_t k = 0; k < i; k++) weights[rows[k]] -= weights[rows[i]] * row_at(matrix, i)[columns[k]];
    }
    for (int32_t i = 0; i < matrix->row_count; i++) weights[i] *= matrix->row_scales[i];
}
