/* Gaussian elimination of a sparse matrix that may be singular, and may have more columns than rows. */
#ifndef SIMCC_RUNTIME_ANALYSIS_ECHELON_H
#define SIMCC_RUNTIME_ANALYSIS_ECHELON_H

#include "runtime/core/services.h"

typedef struct {
    int32_t index;
    double value;
} SimEntry;

/* Sparse vectors, one after another. */
typedef struct {
    int32_t count;
    int32_t *starts;
    SimEntry *entries;
    int32_t capacity;
} SimVectors;

/* For at most `most` vectors. */
SimVectors sim_vectors_create(SimInstance *s, int32_t most);
void sim_vectors_grow(SimInstance *s, SimVectors *vectors);

static inline void sim_vectors_begin(SimVectors *vectors) {
    vectors->count++;
    vectors->starts[vectors->count] = vectors->starts[vectors->count - 1];
}

/* To the last vector, unless it is zero. */
static inline void sim_vectors_add(SimInstance *s, SimVectors *vectors, int32_t index, double value) {
    if (value == 0) return;
    if (vectors->starts[vectors->count] == vectors->capacity) sim_vectors_grow(s, vectors);
    vectors->entries[vectors->starts[vectors->count]++] = (SimEntry){index, value};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `entry` is declared */
#define SIM_EACH_ENTRY(entry, vectors, which)                                                                          \
    for (const SimEntry *entry = (vectors).entries + (vectors).starts[which],                                          \
                        *entry##_end = (vectors).entries + (vectors).starts[(which) + 1];                              \
         (entry) < entry##_end; (entry)++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    SimInstance *s;
    int32_t size, rank;
    int32_t *pivot_of; /* by row; -1 for a dependent one */
    double *row_scales;
    /* By pivot: its row, column and value, the multipliers below it by row, and the entries above it by pivot. */
    int32_t *rows, *columns;
    double *pivots;
    SimVectors lower, upper;
    /* The column in hand: its values, the rows without a pivot that it reaches, and a bit for each pivot that it does.
     */
    double *work;
    int32_t *reached;
    uint8_t *is_reached;
    uint64_t *pending;
} SimEchelon;

SimEchelon sim_echelon_create(SimInstance *s, int32_t size);
/* Takes the columns in turn. Column k keeps the fill low if it has its pivot in row `diagonal[k]`, or that is -1. Rows
 * are scaled to a sum of 1, and a column has no pivot if all that is left of it is as small as rounding errors. */
void sim_echelon_factor(SimEchelon *matrix, const SimVectors *columns, const int32_t *diagonal);
/* Of a square matrix. Unknowns without a pivot become zero, and dependent rows are ignored. Overwrites `right_side`. */
void sim_echelon_solve(const SimEchelon *matrix, double *right_side, double *solution);
/* The combination of rows that vanishes and includes this dependent one. */
void sim_echelon_dependency(const SimEchelon *matrix, int32_t row, double *weights);

#endif
