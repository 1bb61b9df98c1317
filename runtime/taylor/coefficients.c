/* The recurrences for Taylor coefficients (Jorba and Zou, Experimental Mathematics 14(1), 2005), run from the table. */
#include "runtime/taylor/coefficients.h"

#include "runtime/taylor/series.h"

#include <math.h>

SimCoefficients sim_coefficients_create(SimInstance *s, int32_t order) {
    const SimModel *model = sim_model(s);
    SimCoefficients table = {.rows = model->series.rows,
                             .row_count = model->series.count,
                             .state_count = model->summary.state_count,
                             .order = order,
                             .numbers = SIM_NEW(s, double, (size_t)model->series.count *(size_t)(order + 1)),
                             .runs = SIM_NEW(s, SimSeriesRun, (size_t)model->series.count)};
    for (int32_t i = 0; i < table.row_count; i++) {
        int32_t operation = table.rows[i].operation;
        if (operation < SIM_SERIES_ADD && operation != SIM_SERIES_TIME) continue;
        if (i == 0 || table.rows[i - 1].operation != operation)
            table.runs[table.run_count++] = (SimSeriesRun){operation, i, i};
        table.runs[table.run_count - 1].end++;
    }
    return table;
}

static double value_of(SimSeriesOperation operation, double x, double y, double third) {
    switch (operation) {
    case SIM_VALUE_ADD: return x + y;
    case SIM_SERIES_ADD: return x + y * third;
    case SIM_VALUE_MULTIPLY:
    case SIM_SERIES_MULTIPLY:
    case SIM_SERIES_SQUARE: return x * y;
    case SIM_VALUE_DIVIDE:
    case SIM_SERIES_DIVIDE: return x / y;
    case SIM_VALUE_POWER: return pow(x, y);
    case SIM_VALUE_LESS: return x < y;
    case SIM_VALUE_EQUAL: return x == y;
    case SIM_VALUE_CHOOSE:
    case SIM_SERIES_CHOOSE: return third != 0 ? x : y;
    case SIM_VALUE_ABS: return fabs(x);
    case SIM_VALUE_SIGN: return (x > 0) - (x < 0);
    case SIM_VALUE_SQRT: return sqrt(x);
    case SIM_VALUE_SIN: return sin(x);
    case SIM_VALUE_COS: return cos(x);
    case SIM_VALUE_TAN: return tan(x);
    case SIM_VALUE_ASIN: return asin(x);
    case SIM_VALUE_ACOS: return acos(x);
    case SIM_VALUE_ATAN: return atan(x);
    case SIM_VALUE_ATAN2: return atan2(x, y);
    case SIM_VALUE_SINH: return sinh(x);
    case SIM_VALUE_COSH: return cosh(x);
    case SIM_VALUE_TANH: return tanh(x);
    case SIM_VALUE_EXP: return exp(x);
    case SIM_VALUE_LOG: return log(x);
    case SIM_VALUE_LOG10: return log10(x);
    case SIM_VALUE_FLOOR: return floor(x);
    case SIM_VALUE_TRUNCATE: return trunc(x);
    case SIM_VALUE_MIN: return x < y ? x : y;
    case SIM_VALUE_MAX: return x > y ? x : y;
    default: return third;
    }
}

void sim_coefficients_begin(const SimCoefficients *table, const double *v, const double *states) {
    for (int32_t i = 0; i < table->row_count; i++) {
        const SimSeriesStep *row = &table->rows[i];
        double *result = sim_coefficients_of(table, i);
        switch (row->operation) {
        case SIM_VALUE_NUMBER: *result = row->number; break;
        case SIM_VALUE_PLACE:
        case SIM_SERIES_INPUT: *result = sim_read(v, row->left); break;
        case SIM_SERIES_TIME: *result = v[SIM_TIME]; break;
        case SIM_SERIES_STATE: *result = states[i - 1]; break;
        default:
            *result = value_of((SimSeriesOperation)row->operation, *sim_coefficients_of(table, row->left),
                               *sim_coefficients_of(table, row->right), *sim_coefficients_of(table, row->third));
        }
    }
}

/* The sum of a[j] * b[k - j] for j from `first` up to but not including `end`, in two chains that overlap. */
static inline double convolve(const double *a, const double *b, int32_t first, int32_t end, int32_t k) {
    double even = 0, odd = 0;
    int32_t j = first;
    for (; j + 1 < end; j += 2) {
        even += a[j] * b[k - j];
        odd += a[j + 1] * b[k - j - 1];
    }
    return j < end ? even + odd + a[j] * b[k - j] : even + odd;
}

/* The same with the weights weight, weight + change, ... for j = 1 to k. */
static inline double convolve_weighted(const double *a, const double *b, int32_t k, double weight, double change) {
    double total = 0;
    for (int32_t j = k; j >= 1; j--) total += (weight + (j - 1) * change) * a[j] * b[k - j];
    return total;
}

static inline double power_coefficient(const double *x, const double *own, double exponent, int32_t k) {
    return convolve_weighted(x, own, k, exponent + 1 - k, exponent + 1) / (k * x[0]);
}

/* Where x starts as t^m, its power starts as t^(m * exponent), which is a series only for a natural exponent. */
static double power_of_zero(const double *x, const double *own, double exponent, int32_t k) {
    if (exponent < 0 || exponent != floor(exponent)) return NAN;
    int32_t m = 1;
    while (m < k && x[m] == 0) m++;
    if (exponent == 0 || k < m * exponent) return 0;
    int32_t first = m * (int32_t)exponent;
    return k == first ? pow(x[m], exponent) : power_coefficient(x + m, own + first, exponent, k - first);
}

static inline double coefficient(const SimCoefficients *table, SimSeriesOperation operation, int32_t i, int32_t k) {
    const SimSeriesStep *row = &table->rows[i];
    const double *x = sim_coefficients_of(table, row->left), *y = sim_coefficients_of(table, row->right);
    const double *own = sim_coefficients_of(table, i);
    switch (operation) {
    case SIM_SERIES_ADD: return x[k] + y[k] * *sim_coefficients_of(table, row->third);
    case SIM_SERIES_MULTIPLY: return convolve(x, y, 0, k + 1, k);
    case SIM_SERIES_SQUARE: return 2 * convolve(x, x, 0, (k + 1) / 2, k) + (k % 2 ? 0 : x[k / 2] * x[k / 2]);
    case SIM_SERIES_DIVIDE: return (x[k] - convolve(own, y, 0, k, k)) / y[0];
    case SIM_SERIES_POWER: return x[0] != 0 ? power_coefficient(x, own, y[0], k) : power_of_zero(x, own, y[0], k);
    case SIM_SERIES_CHAIN: return convolve_weighted(x, y, k, 1, 1) / k;
    default: return *sim_coefficients_of(table, row->third) != 0 ? x[k] : y[k];
    }
}

/* Inlined with a constant operation, so that each gets a loop of its own. */
static inline __attribute__((always_inline)) void fill(const SimCoefficients *table, SimSeriesOperation operation,
                                                       SimSeriesRun run, int32_t k) {
    for (int32_t i = run.first; i < run.end; i++)
        sim_coefficients_of(table, i)[k] = coefficient(table, operation, i, k);
}

void sim_coefficients_continue(const SimCoefficients *table, double unit) {
    for (int32_t k = 1;; k++) {
        double factor = unit / k;
        for (int32_t i = 1; i <= table->state_count; i++)
            sim_coefficients_of(table, i)[k] = sim_coefficients_of(table, table->rows[i].right)[k - 1] *
                                               *sim_coefficients_of(table, table->rows[i].third) * factor;
        if (k == table->order) return;
        for (int32_t i = 0; i < table->run_count; i++) {
            SimSeriesRun run = table->runs[i];
            switch (run.operation) {
            case SIM_SERIES_TIME: sim_coefficients_of(table, run.first)[1] = unit; break;
            case SIM_SERIES_ADD: fill(table, SIM_SERIES_ADD, run, k); break;
            case SIM_SERIES_MULTIPLY: fill(table, SIM_SERIES_MULTIPLY, run, k); break;
            case SIM_SERIES_SQUARE: fill(table, SIM_SERIES_SQUARE, run, k); break;
            case SIM_SERIES_DIVIDE: fill(table, SIM_SERIES_DIVIDE, run, k); break;
            case SIM_SERIES_POWER: fill(table, SIM_SERIES_POWER, run, k); break;
            case SIM_SERIES_CHAIN: fill(table, SIM_SERIES_CHAIN, run, k); break;
            default: fill(table, SIM_SERIES_CHOOSE, run, k);
            }
        }
    }
}
