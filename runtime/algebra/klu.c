/* Sparse factors by KLU (Davis and Palamadai Natarajan, ACM TOMS 37(3), 2010). KLU reads columns, so it is given the
 * transpose. The ordering comes from CXSparse, because Debian's static AMD cannot go into a shared object. */
#include "runtime/algebra/matrix.h"
#include "runtime/core/private.h"

#include <btf.h>
#include <cs.h>
#include <klu.h>

/* Old pivots are kept until the spread of their sizes has grown by this factor. */
static const double PIVOT_DECAY = 1e-3;
/* A diagonal pivot must be this large in its column. KLU's default of 0.001 loses too much with ideal switches. */
static const double PIVOT_THRESHOLD = 0.01;

/* A copy of the factors, L U + F = R^-1 P A' Q, for solutions that need no division and no unpacking. */
typedef struct {
    SimSparse lower, upper, between; /* by columns; the first two without their diagonals */
    int32_t *row_order, *column_order, *blocks;
    double *scales, *pivots; /* reciprocals */
    double *work;
} Copy;

typedef struct {
    Copy copy;
    bool is_copied;
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
    double fresh_spread;
    int32_t size;
} Factors;

static _Noreturn void fail_for_memory(SimInstance *s) {
    sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "out of memory for the factors of a sparse matrix");
}

/* For each row of KLU's matrix, the column that puts an entry on the diagonal. */
static int *match_columns(SimInstance *s, const SimSparse *matrix) {
    int n = matrix->row_count;
    int *match = SIM_NEW(s, int, n), *work = SIM_NEW(s, int, 5 * (size_t)n), on_diagonal = 0;
    for (int i = 0; i < n; i++) {
        match[i] = i;
        for (int32_t k = matrix->starts[i]; k < matrix->starts[i + 1]; k++) on_diagonal += matrix->columns[k] == i;
    }
    double effort;
    if (on_diagonal < n && btf_maxtrans(n, n, matrix->starts, matrix->columns, 0, &effort, match, work) < n) {
        for (int i = 0; i < n; i++) match[i] = i;
    }
    sim_release(s, work);
    return match;
}

/* The fill of a Cholesky factor of the symmetrized pattern; `pattern` is its upper half. */
static SimMatrixCost estimate_cost(const cs_di *pattern) {
    SimMatrixCost cost = {0};
    int *parents = pattern ? cs_di_etree(pattern, 0) : NULL;
    int *postorder = parents ? cs_di_post(parents, pattern->n) : NULL;
    int *counts = postorder ? cs_di_counts(pattern, parents, postorder, 0) : NULL;
    for (int i = 0; counts && i < pattern->n; i++) {
        cost.factor += (double)counts[i] * (counts[i] + 2);
        cost.solve += 2.0 * counts[i];
    }
    cs_di_free(counts);
    cs_di_free(postorder);
    cs_di_free(parents);
    return cost;
}

/* From CXSparse's allocator; NULL if memory runs out. */
static int *order_for_little_fill(const SimSparse *matrix, const int *match, SimMatrixCost *cost) {
    int n = matrix->row_count;
    cs_di view = {.nzmax = matrix->starts[n], .m = n, .n = n, .p = matrix->starts, .i = matrix->columns, .nz = -1};
    cs_di *matched = cs_di_permute(&view, NULL, match, 0), *transposed = cs_di_transpose(matched, 0);
    cs_di *symmetric = cs_di_add(matched, transposed, 0, 0);
    int *order = cs_di_amd(1, matched), *inverse = cs_di_pinv(order, n);
    cs_di *ordered = inverse ? cs_di_symperm(symmetric, inverse, 0) : NULL;
    *cost = estimate_cost(ordered);
    cs_di_free(inverse);
    cs_di *made[] = {matched, transposed, symmetric, ordered};
    for (int i = 0; i < 4; i++) cs_di_spfree(made[i]);
    return order;
}

static void *create(SimInstance *s, const SimSparse *matrix, bool is_reused, SimMatrixCost *cost) {
    Factors *factors = SIM_NEW(s, Factors, 1);
    factors->is_copied = is_reused;
    int n = factors->size = matrix->row_count;
    int *match = match_columns(s, matrix), *columns = SIM_NEW(s, int, n);
    int *rows = order_for_little_fill(matrix, match, cost);
    if (!rows) fail_for_memory(s);
    for (int i = 0; i < n; i++) columns[i] = match[rows[i]];
    klu_defaults(&factors->common);
    factors->common.tol = PIVOT_THRESHOLD;
    factors->symbolic = klu_analyze_given(n, matrix->starts, matrix->columns, rows, columns, &factors->common);
    cs_di_free(rows);
    sim_release(s, columns);
    sim_release(s, match);
    if (!factors->symbolic) fail_for_memory(s);
    return factors;
}

static double pivot_spread(Factors *factors) {
    return klu_rcond(factors->symbolic, factors->numeric, &factors->common) ? factors->common.rcond : 0;
}

static bool compute_factors(SimInstance *s, Factors *factors, const SimSparse *matrix) {
    bool may_reuse = factors->numeric && s->phase != SIM_PHASE_INITIAL && s->phase != SIM_PHASE_EVENT;
    if (may_reuse &&
        klu_refactor(matrix->starts, matrix->columns, matrix->values, factors->symbolic, factors->numeric,
                     &factors->common) &&
        pivot_spread(factors) > PIVOT_DECAY * factors->fresh_spread) {
        return true;
    }
    klu_free_numeric(&factors->numeric, &factors->common);
    factors->numeric = klu_factor(matrix->starts, matrix->columns, matrix->values, factors->symbolic, &factors->common);
    if (factors->common.status < KLU_OK) fail_for_memory(s);
    if (!factors->numeric) return false;
    factors->fresh_spread = pivot_spread(factors);
    return factors->fresh_spread > 0;
}

static void resize(SimInstance *s, SimSparse *part, int32_t size, int32_t count) {
    part->row_count = size;
    part->starts = sim_reallocate(s, part->starts, size + 1, sizeof *part->starts);
    part->columns = sim_reallocate(s, part->columns, count, sizeof *part->columns);
    part->values = sim_reallocate(s, part->values, count, sizeof *part->values);
}

static void take_out_diagonal(SimSparse *part, double *reciprocals) {
    int32_t kept = 0, k = 0;
    for (int32_t i = 0; i < part->row_count; i++) {
        for (; k < part->starts[i + 1]; k++) {
            if (part->columns[k] == i) {
                if (reciprocals) reciprocals[i] = 1 / part->values[k];
            } else if (part->values[k] != 0) {
                part->columns[kept] = part->columns[k];
                part->values[kept++] = part->values[k];
            }
        }
        part->starts[i + 1] = kept;
    }
}

static bool copy_factors(SimInstance *s, Factors *factors) {
    Copy *copy = &factors->copy;
    int32_t n = factors->size;
    if (!copy->work) {
        int32_t *orders = SIM_NEW(s, int32_t, 3 * (size_t)n + 1);
        double *numbers = SIM_NEW(s, double, 3 * (size_t)n);
        *copy = (Copy){.row_order = orders, orders + n, orders + 2 * n, numbers, numbers + n, numbers + 2 * n};
    }
    SimSparse *lower = &copy->lower, *upper = &copy->upper, *between = &copy->between;
    resize(s, lower, n, factors->numeric->lnz);
    resize(s, upper, n, factors->numeric->unz);
    resize(s, between, n, factors->numeric->nzoff);
    if (!klu_extract(factors->numeric, factors->symbolic, lower->starts, lower->columns, lower->values, upper->starts,
                     upper->columns, upper->values, between->starts, between->columns, between->values, copy->row_order,
                     copy->column_order, copy->scales, copy->blocks, &factors->common)) {
        return false;
    }
    take_out_diagonal(lower, NULL);
    take_out_diagonal(upper, copy->pivots);
    for (int32_t i = 0; i < n; i++) copy->scales[i] = 1 / copy->scales[i];
    return true;
}

static bool factor(SimInstance *s, void *self, const SimSparse *matrix) {
    Factors *factors = self;
    return compute_factors(s, factors, matrix) && (!factors->is_copied || copy_factors(s, factors));
}

/* Two sums, so that each addition need not wait for the last. */
static inline double less_product(double value, const SimSparse *part, int32_t i, const double *x) {
    int32_t k = part->starts[i], end = part->starts[i + 1];
    if (end - k > 3) {
        double other = 0;
        for (; k + 1 < end; k += 2) {
            value -= part->values[k] * x[part->columns[k]];
            other += part->values[k + 1] * x[part->columns[k + 1]];
        }
        value -= other;
    }
    for (; k < end; k++) value -= part->values[k] * x[part->columns[k]];
    return value;
}

static void solve_with_copy(const Copy *copy, int32_t block_count, double *right_side) {
    double *x = copy->work;
    for (int32_t block = 0; block < block_count; block++) {
        int32_t first = copy->blocks[block], end = copy->blocks[block + 1];
        for (int32_t i = first; i < end; i++) {
            double value = less_product(right_side[copy->column_order[i]], &copy->between, i, x);
            x[i] = less_product(value, &copy->upper, i, x) * copy->pivots[i];
        }
        for (int32_t i = end - 2; i >= first; i--) x[i] = less_product(x[i], &copy->lower, i, x);
    }
    for (int32_t i = 0; i < copy->lower.row_count; i++) right_side[copy->row_order[i]] = x[i] * copy->scales[i];
}

static void solve(void *self, double *right_side) {
    Factors *factors = self;
    if (factors->is_copied) {
        solve_with_copy(&factors->copy, factors->symbolic->nblocks, right_side);
    } else {
        klu_tsolve(factors->symbolic, factors->numeric, factors->size, 1, right_side, &factors->common);
    }
}

static void release(void *self) {
    Factors *factors = self;
    klu_free_numeric(&factors->numeric, &factors->common);
    klu_free_symbolic(&factors->symbolic, &factors->common);
}

const SimSparseLu sim_klu = {create, factor, solve, release};
