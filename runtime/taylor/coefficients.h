/* The Taylor coefficients of every row of a model's `series` table, about one point. */
#ifndef SIMCC_TAYLOR_COEFFICIENTS_H
#define SIMCC_TAYLOR_COEFFICIENTS_H

#include "runtime/core/services.h"

/* Rows from `first` on that have the same operation and can change in a step. */
typedef struct {
    int32_t operation, first, end;
} SimSeriesRun;

typedef struct {
    const SimSeriesStep *rows;
    int32_t row_count, state_count, order;
    double *numbers; /* order + 1 for each row */
    SimSeriesRun *runs;
    int32_t run_count;
} SimCoefficients;

SimCoefficients sim_coefficients_create(SimInstance *s, int32_t order);

static inline double *sim_coefficients_of(const SimCoefficients *table, int32_t row) {
    return table->numbers + (size_t)row * (size_t)(table->order + 1);
}

/* The derivative of a state in time, at order 0. */
static inline double sim_coefficients_slope(const SimCoefficients *table, int32_t state) {
    const SimSeriesStep *row = &table->rows[state + 1];
    return *sim_coefficients_of(table, row->right) * *sim_coefficients_of(table, row->third);
}

/* Order 0, with time, inputs, parameters and discrete variables from `v`. */
void sim_coefficients_begin(const SimCoefficients *table, const double *v, const double *states);
/* All further orders, in powers of time / `unit`. Order 1 of the inputs is the caller's to set. */
void sim_coefficients_continue(const SimCoefficients *table, double unit);

#endif
