/* Left-looking elimination with partial pivoting, in time proportional to its arithmetic (Gilbert and Peierls, SIAM J.
 * Sci. Stat. Comput. 9, 1988). Unlike KLU it goes on past a column without a pivot, and so finds the rank. */
#include "runtime/analysis/echelon.h"
#include "runtime/core/private.h"

enum { WORD_BITS = 64 };

static const double NEGLIGIBLE_PIVOT = 1e-13; /* or more in a large matrix, where rounding errors add up */
static const double DIAGONAL_SHARE = 0.25;    /* of the largest candidate, from which the diagonal one is taken */

SimVectors sim_vectors_create(SimInstance *s, int32_t most) {
    return (SimVectors){
        .starts = SIM_NEW(s, int32_t, most + 1), .entries = SIM_NEW(s, SimEntry, most), .capacity = most};
}

void sim_vectors_grow(SimInstance *s, SimVectors *vectors) {
    if (vectors->capacity > SIM_MOST_ENTRIES / 2)
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "the factors of a sparse matrix are too large");
    vectors->entries = sim_reallocate(s, vectors->entries, 2 * (size_t)vectors->capacity, sizeof(SimEntry));
    vectors->capacity *= 2;
}

SimEchelon sim_echelon_create(SimInstance *s, int32_t size) {
    return (SimEchelon){.s = s,
                        .size = size,
                        .pivot_of = SIM_NEW(s, int32_t, size),
                        .row_scales = SIM_NEW(s, double, size),
                        .rows = SIM_NEW(s, int32_t, size),
                        .columns = SIM_NEW(s, int32_t, size),
                        .pivots = SIM_NEW(s, double, size),
                        .lower = sim_vectors_create(s, size),
                        .upper = sim_vectors_create(s, size),
                        .work = SIM_NEW(s, double, size),
                        .reached = SIM_NEW(s, int32_t, size),
                        .is_reached = SIM_NEW(s, uint8_t, size),
                        .pending = SIM_NEW(s, uint64_t, size / WORD_BITS + 1)};
}

/* By sums, so that a row of many entries is never the largest in a column, and does not spread its entries. */
static void scale_rows(SimEchelon *matrix, const SimVectors *columns) {
    double *scales = matrix->row_scales;
    memset(scales, 0, matrix->size * sizeof *scales);
    for (int32_t k = 0; k < columns->starts[columns->count]; k++)
        scales[columns->entries[k].index] += fabs(columns->entries[k].value);
    for (int32_t i = 0; i < matrix->size; i++) scales[i] = isnormal(scales[i]) ? 1 / scales[i] : 1;
}

typedef struct {
    int32_t row_count, pivot_count; /* reached, and pending */
    int32_t first_word;             /* of `pending` that may have a bit */
} Reach;

static inline void add_to_column(SimEchelon *matrix, Reach *reach, int32_t row, double value) {
    matrix->work[row] += value;
    if (matrix->is_reached[row]) return;
    matrix->is_reached[row] = true;
    int32_t pivot = matrix->pivot_of[row];
    if (pivot < 0) {
        matrix->reached[reach->row_count++] = row;
        return;
    }
    matrix->pending[pivot / WORD_BITS] |= UINT64_C(1) << pivot % WORD_BITS;
    reach->pivot_count++;
    if (pivot / WORD_BITS < reach->first_word) reach->first_word = pivot / WORD_BITS;
}

static double take_from_column(SimEchelon *matrix, int32_t row) {
    double value = matrix->work[row];
    matrix->work[row] = 0;
    matrix->is_reached[row] = false;
    return value;
}

/* Applies the pivots that the column reaches, in their order. Each can bring in only later ones. */
static void eliminate(SimEchelon *matrix, Reach *reach) {
    for (uint64_t *word = matrix->pending + reach->first_word; reach->pivot_count > 0; reach->pivot_count--) {
        while (*word == 0) word++;
        int32_t pivot = (int32_t)(word - matrix->pending) * WORD_BITS + __builtin_ctzll(*word);
        *word &= *word - 1;
        double value = take_from_column(matrix, matrix->rows[pivot]);
        if (value == 0) continue;
        sim_vectors_add(matrix->s, &matrix->upper, pivot, value);
        SIM_EACH_ENTRY (below, matrix->lower, pivot) add_to_column(matrix, reach, below->index, -value * below->value);
    }
}

/* -1 if the column has no pivot. */
static int32_t choose_row(const SimEchelon *matrix, const Reach *reach, int32_t diagonal) {
    double largest = sim_larger(NEGLIGIBLE_PIVOT, matrix->size * DBL_EPSILON);
    int32_t best = -1;
    for (int32_t i = 0; i < reach->row_count; i++) {
        if (!(fabs(matrix->work[matrix->reached[i]]) > largest)) continue;
        best = matrix->reached[i];
        largest = fabs(matrix->work[best]);
    }
    return best >= 0 && diagonal >= 0 && fabs(matrix->work[diagonal]) >= DIAGONAL_SHARE * largest ? diagonal : best;
}

static void factor_column(SimEchelon *matrix, const SimVectors *columns, int32_t column, int32_t diagonal) {
    Reach reach = {.first_word = matrix->size / WORD_BITS};
    SIM_EACH_ENTRY (entry, *columns, column)
        add_to_column(matrix, &reach, entry->index, entry->value * matrix->row_scales[entry->index]);
    matrix->lower.count = matrix->upper.count = matrix->rank;
    sim_vectors_begin(&matrix->lower);
    sim_vectors_begin(&matrix->upper);
    eliminate(matrix, &reach);
    int32_t row = choose_row(matrix, &reach, diagonal);
    double pivot = row < 0 ? 0 : take_from_column(matrix, row);
    for (int32_t i = 0; i < reach.row_count; i++) {
        double value = take_from_column(matrix, matrix->reached[i]);
        if (row >= 0) sim_vectors_add(matrix->s, &matrix->lower, matrix->reached[i], value / pivot);
    }
    if (row < 0) return;
    matrix->rows[matrix->rank] = row;
    matrix->columns[matrix->rank] = column;
    matrix->pivots[matrix->rank] = pivot;
    matrix->pivot_of[row] = matrix->rank++;
}

void sim_echelon_factor(SimEchelon *matrix, const SimVectors *columns, const int32_t *diagonal) {
    scale_rows(matrix, columns);
    matrix->rank = 0;
    for (int32_t i = 0; i < matrix->size; i++) {
        matrix->pivot_of[i] = -1;
        take_from_column(matrix, i);
    }
    memset(matrix->pending, 0, (matrix->size / WORD_BITS + 1) * sizeof *matrix->pending);
    for (int32_t column = 0; column < columns->count && matrix->rank < matrix->size; column++)
        factor_column(matrix, columns, column, diagonal[column]);
}

void sim_echelon_solve(const SimEchelon *matrix, double *right_side, double *solution) {
    for (int32_t i = 0; i < matrix->size; i++) {
        right_side[i] *= matrix->row_scales[i];
        solution[i] = 0;
    }
    for (int32_t k = 0; k < matrix->rank; k++) {
        double value = right_side[matrix->rows[k]];
        SIM_EACH_ENTRY (below, matrix->lower, k) right_side[below->index] -= value * below->value;
    }
    for (int32_t k = matrix->rank - 1; k >= 0; k--) {
        double value = solution[matrix->columns[k]] = right_side[matrix->rows[k]] / matrix->pivots[k];
        SIM_EACH_ENTRY (above, matrix->upper, k) right_side[matrix->rows[above->index]] -= value * above->value;
    }
}

void sim_echelon_dependency(const SimEchelon *matrix, int32_t row, double *weights) {
    for (int32_t i = 0; i < matrix->size; i++) weights[i] = i == row;
    for (int32_t k = matrix->rank - 1; k >= 0; k--) {
        SIM_EACH_ENTRY (below, matrix->lower, k) weights[matrix->rows[k]] -= below->value * weights[below->index];
    }
    for (int32_t i = 0; i < matrix->size; i++) weights[i] *= matrix->row_scales[i];
}
