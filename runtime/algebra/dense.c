/* Gaussian elimination. Pivots are chosen as if each row were scaled to a largest entry of one, because the rows of a
 * model have different units. Zeros are skipped, as most small matrices of models are still sparse. */
#include "runtime/algebra/dense.h"
#include "runtime/core/private.h"

/* A pivot this small, relative to the terms whose sum it is, is their rounding error. */
static const double CANCELLATION = 16 * DBL_EPSILON;
/* Likewise relative to the largest entry of an equilibrated matrix. */
static const double NEGLIGIBLE_PIVOT = 1e-14;

SimDense sim_dense_create(SimInstance *s, int32_t size) {
    return (SimDense){.size = size,
                      .entries = SIM_NEW(s, double, (size_t)size *size),
                      .row_scales = SIM_NEW(s, double, size),
                      .column_scales = SIM_NEW(s, double, size),
                      .work = SIM_NEW(s, double, size),
                      .row_order = SIM_NEW(s, int32_t, size),
                      .column_swaps = SIM_NEW(s, int32_t, size)};
}

static inline void exchange(double *a, double *b) {
    double kept = *a;
    *a = *b;
    *b = kept;
}

static inline void exchange_rows(SimDense *dense, size_t n, size_t row, size_t other) {
    int32_t kept = dense->row_order[row];
    dense->row_order[row] = dense->row_order[other];
    dense->row_order[other] = kept;
    for (size_t j = 0; j < n; j++) exchange(&dense->entries[j * n + row], &dense->entries[j * n + other]);
}

static inline void subtract_multiple(double *restrict from, const double *restrict column, double factor, size_t begin,
                                     size_t end) {
    for (size_t i = begin; i < end; i++) from[i] -= factor * column[i];
}

static inline void scale_rows(const double *restrict a, double *restrict scales, size_t n) {
    for (size_t i = 0; i < n; i++) scales[i] = 0;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++) scales[i] = sim_larger(scales[i], fabs(a[j * n + i]));
    }
    for (size_t i = 0; i < n; i++) scales[i] = scales[i] > DBL_MIN ? 1 / scales[i] : 1;
}

static inline void eliminate(double *a, size_t n, size_t k) {
    double *column = a + k * n, reciprocal = column[k] = 1 / column[k];
    for (size_t i = k + 1; i < n; i++) column[i] *= reciprocal;
    for (size_t j = k + 1; j < n; j++) {
        if (a[j * n + k] != 0) subtract_multiple(a + j * n, column, a[j * n + k], k + 1, n);
    }
}

SIM_INLINE bool factor(SimDense *dense, size_t n) {
    double *a = dense->entries, *scales = dense->row_scales;
    if (n > 1) scale_rows(a, scales, n);
    for (size_t k = 0; k < n; k++) dense->row_order[k] = (int32_t)k;
    for (size_t k = 0; k < n; k++) {
        const double *column = a + k * n;
        size_t pivot = k;
        double best = fabs(column[k]) * scales[k], terms = 0;
        for (size_t i = k + 1; i < n; i++) {
            double size = fabs(column[i]) * scales[i];
            if (size > best) pivot = i;
            best = sim_larger(size, best);
        }
        if (pivot != k) {
            exchange_rows(dense, n, k, pivot);
            exchange(&scales[k], &scales[pivot]);
        }
        for (size_t i = 0; i < k; i++) terms += fabs(a[i * n + k] * column[i]);
        if (!(fabs(column[k]) > CANCELLATION * terms + DBL_MIN && fabs(column[k]) < INFINITY)) return false;
        eliminate(a, n, k);
    }
    return true;
}

SIM_WIDE static bool factor_any(SimDense *dense) {
    return factor(dense, dense->size);
}

/* The constant sizes let the compiler unroll the commonest cases. */
bool sim_dense_factor(SimDense *dense) {
    dense->is_complete = false;
    dense->rank = dense->size;
    switch (dense->size) {
    case 1: return factor(dense, 1);
    case 2: return factor(dense, 2);
    case 3: return factor(dense, 3);
    case 4: return factor(dense, 4);
    default: return factor_any(dense);
    }
}

static void equilibrate(SimDense *dense) {
    size_t n = dense->size;
    scale_rows(dense->entries, dense->row_scales, n);
    for (size_t j = 0; j < n; j++) {
        double *column = dense->entries + j * n, largest = 0;
        for (size_t i = 0; i < n; i++) largest = sim_larger(fabs(column[i] *= dense->row_scales[i]), largest);
        dense->column_scales[j] = largest > DBL_MIN ? 1 / largest : 1;
        for (size_t i = 0; i < n; i++) column[i] *= dense->column_scales[j];
    }
}

void sim_dense_factor_completely(SimDense *dense) {
    size_t n = dense->size, k = 0;
    double *a = dense->entries;
    equilibrate(dense);
    for (size_t i = 0; i < n; i++) dense->row_order[i] = (int32_t)i;
    for (; k < n; k++) {
        size_t row = k, column = k;
        for (size_t j = k; j < n; j++) {
            for (size_t i = k; i < n; i++) {
                if (!(fabs(a[j * n + i]) > fabs(a[column * n + row]))) continue;
                row = i;
                column = j;
            }
        }
        if (!(fabs(a[column * n + row]) > NEGLIGIBLE_PIVOT)) break;

        dense->column_swaps[k] = (int32_t)column;
        exchange_rows(dense, n, k, row);
        for (size_t i = 0; i < n; i++) exchange(&a[k * n + i], &a[column * n + i]);
        eliminate(a, n, k);
    }
    dense->is_complete = true;
    dense->rank = (int32_t)k;
}

/* By rows, so that a sum stays in a register. */
static void substitute(const SimDense *dense, double *right_side) {
    const double *a = dense->entries;
    double *x = dense->work;
    size_t n = dense->size, rank = dense->rank;
    for (size_t i = 0; i < rank; i++) {
        double sum = right_side[dense->row_order[i]];
        for (size_t k = 0; k < i; k++) sum -= x[k] * a[k * n + i];
        x[i] = sum;
    }
    for (size_t i = rank; i-- > 0;) {
        double sum = x[i];
        for (size_t k = rank - 1; k > i; k--) sum -= right_side[k] * a[k * n + i];
        right_side[i] = sum * a[i * n + i];
    }
}

static void solve_completely(const SimDense *dense, double *x) {
    for (int32_t i = 0; i < dense->size; i++) x[i] *= dense->row_scales[i];
    substitute(dense, x);
    for (int32_t i = dense->rank; i < dense->size; i++) x[i] = 0;
    for (int32_t k = dense->rank - 1; k >= 0; k--) exchange(&x[k], &x[dense->column_swaps[k]]);
    for (int32_t i = 0; i < dense->size; i++) x[i] *= dense->column_scales[i];
}

void sim_dense_solve(const SimDense *dense, double *right_side) {
    switch (dense->is_complete ? 0 : dense->size) {
    case 0: solve_completely(dense, right_side); break;
    case 1: sim_dense_solve_small(dense, right_side, 1); break;
    case 2: sim_dense_solve_small(dense, right_side, 2); break;
    case 3: sim_dense_solve_small(dense, right_side, 3); break;
    case 4: sim_dense_solve_small(dense, right_side, 4); break;
    case 5: sim_dense_solve_small(dense, right_side, 5); break;
    case 6: sim_dense_solve_small(dense, right_side, 6); break;
    case 7: sim_dense_solve_small(dense, right_side, 7); break;
    case 8: sim_dense_solve_small(dense, right_side, 8); break;
    default: substitute(dense, right_side);
    }
}

int32_t sim_dense_free_unknown(const SimDense *dense, int32_t position) {
    for (int32_t k = dense->rank - 1; k >= 0; k--) {
        if (position == dense->column_swaps[k]) position = k;
    }
    return position;
}
