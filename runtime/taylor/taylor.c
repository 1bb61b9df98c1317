/* Integration by Taylor series, which are also the dense output.
 * The order follows from the tolerance and the step from the last two coefficients (Jorba and Zou, 2005). Those can
 * vanish by chance, and a series can run on past a root's branch point, so each step is also checked at its end: the
 * polynomial's slope must agree with the equations. With a fixed step this is the textbook method, without checks. */
#include "runtime/taylor/taylor.h"

#include "runtime/core/private.h"
#include "runtime/taylor/coefficients.h"
#include "runtime/taylor/series.h"

enum {
    HIGHEST_ORDER = 60, /* beyond it, cancellation between the terms costs more accuracy than they add */
    EXTRA_ORDERS = 4,   /* over the order with the fewest operations, since each step also has a fixed cost */
    UNIT_ATTEMPTS = 4
};

static const double SAFETY = 0.9;
static const double UNIT_SHRINK = 1e-6; /* when coefficients overflow */

typedef struct {
    SimPath *path;
    SimCoefficients table;
    int32_t *inputs; /* rows */
    double *input_slopes;
    int32_t input_count;
    double *polynomials; /* of the last step: for each order, all states */
    double begin, unit;  /* the polynomials are in (time - begin) / unit */
    double *y_new, *defects;
    bool has_begun; /* order 0 of the table is at the path's end */
} Taylor;

static void *create(SimPath *path) {
    SimInstance *s = path->s;
    const SimModel *model = sim_model(s);
    if (model->series.count == 0)
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "this program has no Taylor series; build it with --solver taylor");
    Taylor *taylor = SIM_NEW(s, Taylor, 1);
    taylor->path = path;
    taylor->inputs = SIM_NEW(s, int32_t, (size_t)model->series.count);
    for (int32_t i = 0; i < model->series.count; i++)
        if (model->series.rows[i].operation == SIM_SERIES_INPUT) taylor->inputs[taylor->input_count++] = i;
    taylor->input_slopes = SIM_NEW(s, double, (size_t)taylor->input_count);
    taylor->y_new = SIM_NEW(s, double, (size_t)path->size);
    taylor->defects = SIM_NEW(s, double, (size_t)path->size);
    return taylor;
}

static void start(void *self, bool is_new_run) {
    Taylor *taylor = self;
    SimInstance *s = taylor->path->s;
    int32_t order = sim_settings(s)->order;
    if (order > HIGHEST_ORDER)
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "the highest order of taylor is %d", HIGHEST_ORDER);
    if (order <= 0)
        order = (int32_t)ceil(-0.5 * log(fmax(fmin(taylor->path->tolerance, 0.1), DBL_EPSILON))) + EXTRA_ORDERS;
    if (order != taylor->table.order) {
        sim_release(s, taylor->table.numbers);
        sim_release(s, taylor->table.runs);
        taylor->table = sim_coefficients_create(s, order);
        taylor->polynomials =
            sim_reallocate(s, taylor->polynomials, (size_t)taylor->path->size * (size_t)(order + 1), sizeof(double));
    }
    if (is_new_run || taylor->unit == 0) taylor->unit = 1;
    taylor->has_begun = false;
}

static void begin_at(Taylor *taylor, double time, const double *y) {
    sim_set_time(taylor->path->s, time);
    sim_coefficients_begin(&taylor->table, sim_values(taylor->path->s), y);
}

/* Inputs are linear up to the limit. */
static void measure_inputs(Taylor *taylor, double limit) {
    SimPath *path = taylor->path;
    if (taylor->input_count == 0) return;
    double reach = isfinite(limit) ? limit - path->time : 1;
    sim_set_time(path->s, path->time + reach);
    for (int32_t i = 0; i < taylor->input_count; i++) {
        double later = sim_read(sim_values(path->s), taylor->table.rows[taylor->inputs[i]].left);
        taylor->input_slopes[i] = (later - *sim_coefficients_of(&taylor->table, taylor->inputs[i])) / reach;
    }
}

/* False if a coefficient is not finite. */
static bool try_expansion(Taylor *taylor) {
    const SimCoefficients *table = &taylor->table;
    for (int32_t i = 0; i < taylor->input_count; i++)
        sim_coefficients_of(table, taylor->inputs[i])[1] = taylor->input_slopes[i] * taylor->unit;
    sim_coefficients_continue(table, taylor->unit);
    double zero = 0;
    for (int32_t i = 0; i < table->state_count; i++) {
        const double *coefficients = sim_coefficients_of(table, i + 1);
        for (int32_t k = 0; k <= table->order; k++) taylor->polynomials[k * table->state_count + i] = coefficients[k];
        zero += 0 * coefficients[table->order] + 0 * coefficients[1];
    }
    return zero == 0;
}

static void expand(Taylor *taylor) {
    SimPath *path = taylor->path;
    taylor->begin = path->time;
    for (int32_t i = 0; i < UNIT_ATTEMPTS; i++) {
        if (try_expansion(taylor)) return;
        taylor->unit *= UNIT_SHRINK;
    }
    sim_fail(path->s, SIM_GIVE_UP, SIM_NO_SITE,
             "the solution has no Taylor series here, as at a root or a power of zero; use another solver");
}

static void interpolate(void *self, double time, double *y) {
    const Taylor *taylor = self;
    int32_t size = taylor->path->size;
    double x = (time - taylor->begin) / taylor->unit;
    sim_copy(y, taylor->polynomials + taylor->table.order * size, size);
    for (int32_t k = taylor->table.order - 1; k >= 0; k--)
        for (int32_t i = 0; i < size; i++) y[i] = y[i] * x + taylor->polynomials[k * size + i];
}

static double proposed_step(const Taylor *taylor) {
    const SimPath *path = taylor->path;
    double step = INFINITY;
    for (int32_t k = taylor->table.order; k >= taylor->table.order - 1 && k > 0; k--) {
        double largest = 0;
        for (int32_t i = 0; i < path->size; i++)
            largest = sim_larger(largest, fabs(taylor->polynomials[k * path->size + i]) /
                                              (path->absolute[i] + path->tolerance * fabs(path->y[i])));
        if (largest > 0) step = sim_smaller(step, SAFETY * taylor->unit * pow(largest, -1.0 / k));
    }
    return step;
}

/* A slope that is wrong by d at the end has made an error of about d * step / (order + 1). */
static bool is_accurate(Taylor *taylor, double end) {
    const SimPath *path = taylor->path;
    int32_t order = taylor->table.order, size = path->size;
    double step = end - taylor->begin, x = step / taylor->unit, *defects = taylor->defects;
    interpolate(taylor, end, taylor->y_new);
    begin_at(taylor, end, taylor->y_new);
    for (int32_t i = 0; i < size; i++) defects[i] = 0;
    for (int32_t k = order; k > 0; k--)
        for (int32_t i = 0; i < size; i++) defects[i] = defects[i] * x + k * taylor->polynomials[k * size + i];
    for (int32_t i = 0; i < size; i++)
        defects[i] = (defects[i] * x - step * sim_coefficients_slope(&taylor->table, i)) / (order + 1);
    return size == 0 || sim_path_norm(path, defects, taylor->y_new) <= 1;
}

static double adaptive_end(Taylor *taylor, double limit) {
    SimPath *path = taylor->path;
    double step = sim_smaller(sim_smaller(proposed_step(taylor), path->longest_step), limit - path->time);
    if (step == INFINITY) step = 2 * taylor->unit;
    for (;; step /= 2) {
        double end = step >= limit - path->time ? limit : path->time + step;
        if (end != limit && sim_path_is_stuck(path, step)) sim_path_fail(path);
        if (is_accurate(taylor, end)) return end;
        path->s->statistics.rejected_steps++;
    }
}

static double fixed_end(const SimPath *path, double limit) {
    const SimSettings *settings = sim_settings(path->s);
    double count = floor((path->time + sim_time_slack(path->time) - settings->start) / settings->step) + 1;
    double end = settings->start + count * settings->step;
    return end + sim_time_slack(end) < limit ? end : limit;
}

static void step(void *self, double limit) {
    Taylor *taylor = self;
    SimPath *path = taylor->path;
    bool is_fixed = sim_settings(path->s)->step > 0;
    if (taylor->has_begun) taylor->unit = path->time - taylor->begin;
    if (!taylor->has_begun || is_fixed) begin_at(taylor, path->time, path->y);
    measure_inputs(taylor, limit);
    expand(taylor);
    double end = is_fixed ? fixed_end(path, limit) : adaptive_end(taylor, limit);
    if (is_fixed) interpolate(taylor, end, taylor->y_new);
    sim_copy(path->y, taylor->y_new, path->size);
    path->time = end;
    path->is_evaluated = false;
    path->s->statistics.evaluations++;
    taylor->has_begun = true;
}

const SimMethod sim_taylor = {"taylor", create, start, step, interpolate, NULL};
