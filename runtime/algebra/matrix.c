/* Chooses between dense and sparse factors. */
#include "runtime/algebra/matrix.h"
#include "runtime/core/private.h"

enum { LARGEST_SINGULAR = 2000 }; /* complete pivoting then takes seconds */
/* What an operation on sparse factors costs, relative to one on dense factors. */
static const double SPARSE_OVERHEAD = 3;

void sim_matrix_create(SimInstance *s, SimMatrix *matrix, SimSparse entries) {
    double n = entries.row_count;
    *matrix = (SimMatrix){.entries = entries, .cost = {n * n * n / 3 + 4 * n * n, n * n}};
    bool is_full = entries.starts[entries.row_count] * SPARSE_OVERHEAD > n * n;
    if (n > SIM_DENSE_SIZE && !is_full && s->solvers->sparse_lu) {
        matrix->library = s->solvers->sparse_lu;
        matrix->factors = matrix->library->create(s, &entries, &matrix->cost);
        matrix->cost.factor *= SPARSE_OVERHEAD;
        matrix->cost.solve *= SPARSE_OVERHEAD;
    } else {
        matrix->dense = sim_dense_create(s, entries.row_count);
    }
}

void sim_matrix_release(SimMatrix *matrix) {
    if (matrix->factors) matrix->library->release(matrix->factors);
    matrix->factors = NULL;
}

static void spread(SimMatrix *matrix) {
    const SimSparse *entries = &matrix->entries;
    size_t n = entries->row_count;
    double *dense = matrix->dense.entries;
    if ((size_t)entries->starts[n] < n * n) memset(dense, 0, n * n * sizeof *dense);
    for (size_t row = 0; row < n; row++) {
        for (int32_t k = entries->starts[row]; k < entries->starts[row + 1]; k++) {
            dense[entries->columns[k] * n + row] = entries->values[k];
        }
    }
}

bool sim_matrix_factor(SimInstance *s, SimMatrix *matrix) {
    matrix->is_dense = !matrix->factors;
    if (matrix->factors) {
        bool may_keep_pivots = matrix->has_pivots;
        matrix->has_pivots = false;
        return matrix->has_pivots = matrix->library->factor(s, matrix->factors, &matrix->entries, may_keep_pivots);
    }
    spread(matrix);
    return sim_dense_factor(&matrix->dense);
}

bool sim_matrix_factor_singular(SimInstance *s, SimMatrix *matrix) {
    if (matrix->entries.row_count > LARGEST_SINGULAR) return false;
    if (!matrix->dense.entries) matrix->dense = sim_dense_create(s, matrix->entries.row_count);
    matrix->is_dense = true;
    spread(matrix);
    sim_dense_factor_completely(&matrix->dense);
    return true;
}
