/* Sparse factors. KLU (Davis and Palamadai Natarajan, ACM TOMS 37(3), 2010) chooses the pivots and finds the fill, and
 * factors.c uses both for as long as they are good. KLU reads columns, so it is given the transpose. The ordering comes
 * from CXSparse, because Debian's static AMD cannot go into a shared object. */
#include "runtime/algebra/factors.h"
#include "runtime/core/private.h"

#include <btf.h>
#include <cs.h>
#include <klu.h>

/* A diagonal pivot must be this large in its column. KLU's default of 0.001 loses too much with ideal switches. */
static const double PIVOT_THRESHOLD = 0.01;

/* Old pivots are kept until one is a hundred times smaller than that. */
static const double LARGEST_GROWTH = 1e4;

typedef struct {
    SimFactors factors;
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric; /* only while pivots are chosen */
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

static void *create(SimInstance *s, const SimSparse *matrix, SimMatrixCost *cost) {
    Factors *factors = SIM_NEW(s, Factors, 1);
    int n = matrix->row_count;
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

/* klu_extract gives no pattern without its values. */
static SimSparse create_part(SimInstance *s, int32_t size, int32_t count) {
    return (SimSparse){size, SIM_NEW(s, int32_t, size + 1), SIM_NEW(s, int32_t, count), SIM_NEW(s, double, count)};
}

static void release_pivots(SimInstance *s, const SimPivots *pivots) {
    const SimSparse *parts[] = {&pivots->between, &pivots->lower, &pivots->upper};
    for (size_t i = 0; i < sizeof parts / sizeof(SimSparse *); i++) {
        sim_release(s, parts[i]->starts);
        sim_release(s, parts[i]->columns);
        sim_release(s, parts[i]->values);
    }
    sim_release(s, pivots->row_order);
    sim_release(s, pivots->column_sizes);
}

/* Of the transpose, L is our upper factor, U our lower one, and the order of the rows that of our columns. */
static bool choose_pivots(SimInstance *s, Factors *self, const SimSparse *matrix) {
    klu_free_numeric(&self->numeric, &self->common);
    self->numeric = klu_factor(matrix->starts, matrix->columns, matrix->values, self->symbolic, &self->common);
    if (self->common.status < KLU_OK) fail_for_memory(s);
    if (!self->numeric) return false;
    int32_t n = matrix->row_count, *orders = SIM_NEW(s, int32_t, 3 * (size_t)n + 1);
    SimPivots p = {.row_order = orders,
                   .column_order = orders + n,
                   .blocks = orders + 2 * n,
                   .block_count = self->symbolic->nblocks,
                   .column_sizes = SIM_NEW(s, double, n),
                   .between = create_part(s, n, self->numeric->nzoff),
                   .lower = create_part(s, n, self->numeric->unz),
                   .upper = create_part(s, n, self->numeric->lnz)};
    klu_extract(self->numeric, self->symbolic, p.upper.starts, p.upper.columns, p.upper.values, p.lower.starts,
                p.lower.columns, p.lower.values, p.between.starts, p.between.columns, p.between.values, p.column_order,
                p.row_order, p.column_sizes, p.blocks, &self->common);
    klu_free_numeric(&self->numeric, &self->common);
    sim_factors_lay_out(s, &self->factors, &p);
    release_pivots(s, &p);
    return true;
}

static bool factor(SimInstance *s, void *context, const SimSparse *matrix, bool may_keep_pivots) {
    Factors *self = context;
    if (may_keep_pivots && sim_factors_compute(&self->factors, matrix) <= LARGEST_GROWTH) return true;
    return choose_pivots(s, self, matrix) && sim_factors_compute(&self->factors, matrix) < INFINITY;
}

static void solve(void *self, double *right_side) {
    sim_factors_solve(&((Factors *)self)->factors, right_side);
}

static void release(void *self) {
    Factors *factors = self;
    klu_free_numeric(&factors->numeric, &factors->common);
    klu_free_symbolic(&factors->symbolic, &factors->common);
}

static void order_alone(SimInstance *s, const SimSparse *matrix, int32_t *order) {
    int *rows = order_for_little_fill(matrix, NULL, &(SimMatrixCost){0});
    if (!rows) fail_for_memory(s);
    memcpy(order, rows, matrix->row_count * sizeof *order);
    cs_di_free(rows);
}

const SimSparseLu sim_klu = {create, factor, solve, release, order_alone};
