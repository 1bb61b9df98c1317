/* Crout's elimination, row by row, without a search for pivots or for fill. */
#include "runtime/algebra/factors.h"
#include "runtime/core/private.h"

/* Column n stands for what lies beside the first and the last row. */
static void create_vectors(SimInstance *s, SimFactors *factors, int32_t n) {
    int32_t **orders[] = {&factors->row_order, &factors->column_order, &factors->blocks,
                          &factors->positions, &factors->lower.starts, &factors->upper.starts};
    double **numbers[] = {&factors->reciprocals, &factors->column_sizes, &factors->work, &factors->solution};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) *orders[i] = SIM_NEW(s, int32_t, n + 1);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) *numbers[i] = SIM_NEW(s, double, n + 1);
    factors->lower.row_count = factors->upper.row_count = n;
}

static void resize(SimInstance *s, SimSparse *part, int64_t count) {
    if (count > SIM_MOST_ENTRIES) sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "the factors of a sparse matrix are too large");
    part->columns = sim_reallocate(s, part->columns, count, sizeof *part->columns);
    part->values = sim_reallocate(s, part->values, count, sizeof *part->values);
}

/* Leaves out the diagonal and the entries beside it. */
static void append_far_columns(SimSparse *part, const SimSparse *from, int32_t row) {
    for (int32_t k = from->starts[row]; k < from->starts[row + 1]; k++) {
        int32_t column = from->columns[k];
        if (column < row - 1 || column > row + 1) part->columns[part->starts[row + 1]++] = column;
    }
}

void sim_factors_lay_out(SimInstance *s, SimFactors *factors, const SimPivots *pivots) {
    int32_t n = pivots->lower.row_count;
    SimSparse *lower = &factors->lower, *upper = &factors->upper;
    if (!factors->solution) create_vectors(s, factors, n);
    resize(s, lower, (int64_t)pivots->between.starts[n] + pivots->lower.starts[n] + n);
    resize(s, upper, (int64_t)pivots->upper.starts[n] + n);
    for (int32_t i = 0; i < n; i++) {
        factors->row_order[i] = pivots->row_order[i];
        factors->column_order[i] = pivots->column_order[i];
        factors->positions[pivots->column_order[i]] = i;
        factors->column_sizes[i] = pivots->column_sizes[i];
        lower->starts[i + 1] = lower->starts[i];
        upper->starts[i + 1] = upper->starts[i];
        append_far_columns(lower, &pivots->between, i);
        append_far_columns(lower, &pivots->lower, i);
        append_far_columns(upper, &pivots->upper, i);
        lower->columns[lower->starts[i + 1]++] = i > 0 ? i - 1 : n;
        upper->columns[upper->starts[i + 1]++] = i + 1;
    }
    factors->block_count = pivots->block_count;
    memcpy(factors->blocks, pivots->blocks, (pivots->block_count + 1) * sizeof *factors->blocks);
}

/* Moves a row out of `work`, which is all zeros between rows. */
static inline void take_row(const SimSparse *part, int32_t row, double *work, double factor) {
    for (int32_t k = part->starts[row]; k < part->starts[row + 1]; k++) {
        part->values[k] = factor * work[part->columns[k]];
        work[part->columns[k]] = 0;
    }
}

static inline void eliminate(const SimFactors *factors, int32_t row, int32_t first_of_block) {
    const SimSparse lower = factors->lower, upper = factors->upper;
    double *work = factors->work;
    for (int32_t k = lower.starts[row]; k < lower.starts[row + 1]; k++) {
        int32_t column = lower.columns[k];
        double multiplier = work[column];
        if (column < first_of_block || multiplier == 0) continue;
        for (int32_t m = upper.starts[column], end = upper.starts[column + 1]; m < end; m++)
            work[upper.columns[m]] -= multiplier * upper.values[m];
    }
}

double sim_factors_compute(SimFactors *factors, const SimSparse *matrix) {
    const SimSparse *upper = &factors->upper;
    double *work = factors->work, growth = 0;
    for (int32_t row = 0, block = 0; row < matrix->row_count; row++) {
        int32_t own = factors->row_order[row];
        block += row == factors->blocks[block + 1];
        for (int32_t k = matrix->starts[own]; k < matrix->starts[own + 1]; k++)
            work[factors->positions[matrix->columns[k]]] = matrix->values[k];
        eliminate(factors, row, factors->blocks[block]);
        double reciprocal = factors->reciprocals[row] = 1 / work[row];
        work[row] = 0;
        take_row(&factors->lower, row, work, reciprocal);
        take_row(upper, row, work, reciprocal);
        if (!isnormal(reciprocal)) {
            memset(work, 0, (matrix->row_count + 1) * sizeof *work);
            return INFINITY;
        }
        for (int32_t k = upper->starts[row]; k < upper->starts[row + 1]; k++) {
            double size = fabs(upper->values[k]) * factors->column_sizes[row],
                   scale = factors->column_sizes[upper->columns[k]];
            if (size > growth * scale) growth = size / scale;
        }
    }
    return growth;
}

/* Two sums, so that each addition need not wait for the last. */
static inline double less_product(double value, const SimSparse *part, int32_t row, const double *x, double neighbour) {
    int32_t k = part->starts[row], last = part->starts[row + 1] - 1;
    if (last - k > 3) {
        double other = 0;
        for (; k + 1 < last; k += 2) {
            value -= part->values[k] * x[part->columns[k]];
            other += part->values[k + 1] * x[part->columns[k + 1]];
        }
        value -= other;
    }
    for (; k < last; k++) value -= part->values[k] * x[part->columns[k]];
    return value - part->values[last] * neighbour;
}

void sim_factors_solve(const SimFactors *factors, double *right_side) {
    const SimFactors f = *factors;
    double *x = f.solution, below = 0;
    for (int32_t block = 0, i = 0; block < f.block_count; block++) {
        int32_t first = i, end = f.blocks[block + 1];
        for (; i < end; i++)
            x[i] = below = less_product(right_side[f.row_order[i]] * f.reciprocals[i], &f.lower, i, x, below);
        double above = below;
        for (int32_t j = end - 2; j >= first; j--) x[j] = above = less_product(x[j], &f.upper, j, x, above);
    }
    for (int32_t i = 0; i < f.lower.row_count; i++) right_side[f.column_order[i]] = x[i];
}
