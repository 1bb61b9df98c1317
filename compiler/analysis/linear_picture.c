/* Bode, pole and step plots of a linearization. */
#include "compiler/analysis/linear.h"
#include "runtime/report/chart.h"

#include <math.h>

enum { POINT_COUNT = 601, MOST_CURVES = 12, PANEL_COUNT = 4 };

/* Of the eigenvalues that are not zero; all 1 if there are none. */
typedef struct {
    double slowest, fastest; /* magnitudes */
    double duration;         /* that shows the slowest mode settle, swing or run away */
} Scales;

static Scales find_scales(Roots eigenvalues) {
    Scales scales = {INFINITY, 0, 0};
    double until_runaway = INFINITY;
    FOR_EACH (i, eigenvalues.count) {
        double size = cabs(eigenvalues.items[i]), real = creal(eigenvalues.items[i]);
        if (size == 0) continue;
        scales.slowest = fmin(scales.slowest, size);
        scales.fastest = fmax(scales.fastest, size);
        scales.duration = fmax(scales.duration, fmin(6 / fabs(real), 20 * M_PI / size));
        if (real > 0) until_runaway = fmin(until_runaway, 4 / real);
    }
    scales.duration = fmin(scales.duration, until_runaway);
    return scales.fastest > 0 ? scales : (Scales){1, 1, 1};
}

/* The logarithm of the product of (i frequency - root), whose imaginary part changes continuously. */
static double complex log_product(Roots roots, double frequency) {
    double complex sum = 0;
    FOR_EACH (i, roots.count) {
        double complex factor = frequency * I - roots.items[i];
        sum += creal(roots.items[i]) > 0 ? clog(-factor) + M_PI * I : clog(factor);
    }
    return sum;
}

static void fill_bode(const LinearModel *linear, const Transfer *transfer, const double *frequencies, double *decibels,
                      double *degrees) {
    double turns = 0;
    FOR_EACH (i, POINT_COUNT) {
        double complex response = clog(transfer->gain) + log_product(transfer->zeros, frequencies[i]) -
                                  log_product(linear->eigenvalues, frequencies[i]);
        /* The phase starts between -225 and 135 degrees, so that a double integrator shows -180. */
        if (i == 0) turns = floor(cimag(response) / (2 * M_PI) + 0.625);
        decibels[i] = 20 * creal(response) / M_LN10;
        degrees[i] = 360 * (cimag(response) / (2 * M_PI) - turns);
    }
}

/* Exact at the points: the input is one more state, which stays at 1. */
static void fill_step(Arena *arena, const LinearModel *linear, const Transfer *transfer, double interval, double *y) {
    int32_t n = linear->a.rows;
    Arena *scratch = arena_scratch(arena);
    Matrix rates = matrix_create(scratch, n + 1, n + 1), x = matrix_create(scratch, n + 1, 1);
    FOR_EACH (i, n) {
        FOR_EACH (j, n) AT(rates, i, j) = interval * AT(linear->a, i, j);
        AT(rates, i, n) = interval * AT(linear->b, i, transfer->input);
    }
    Matrix advance = matrix_exponential(scratch, rates);
    x.entries[n] = 1;
    FOR_EACH (k, POINT_COUNT) {
        y[k] = AT(linear->d, transfer->output, transfer->input);
        FOR_EACH (j, n) y[k] += AT(linear->c, transfer->output, j) * x.entries[j];
        x = matrix_product(scratch, advance, x);
    }
    arena_release(scratch);
}

static SimSeries root_series(Arena *arena, const char *name, Roots roots, SimSeriesStyle style, int32_t colour) {
    double *x = NEW_ARRAY(arena, double, roots.count), *y = NEW_ARRAY(arena, double, roots.count);
    FOR_EACH (i, roots.count) {
        x[i] = creal(roots.items[i]);
        y[i] = cimag(roots.items[i]);
    }
    return (SimSeries){.name = name, .x = x, .y = y, .count = roots.count, .style = style, .colour = colour};
}

bool linear_draw(const Subject *subject, const LinearModel *linear, const char *path) {
    Arena *arena = subject->arena;
    Scales scales = find_scales(linear->eigenvalues);
    double lowest = floor(log10(scales.slowest)) - 1, highest = ceil(log10(scales.fastest)) + 1;
    double frequencies[POINT_COUNT], times[POINT_COUNT];
    FOR_EACH (i, POINT_COUNT) {
        frequencies[i] = pow(10, lowest + (highest - lowest) * i / (POINT_COUNT - 1));
        times[i] = scales.duration * i / (POINT_COUNT - 1);
    }

    SimSeries gains[MOST_CURVES], phases[MOST_CURVES], steps[MOST_CURVES], roots[MOST_CURVES + 1];
    roots[0] = root_series(arena, "poles", linear->eigenvalues, SIM_STYLE_CROSSES, 0);
    int32_t count = 0, root_count = 1;
    FOR_EACH (k, linear->transfers.count) {
        const Transfer *transfer = &linear->transfers.items[k];
        if (transfer->gain == 0 || count == MOST_CURVES) continue;
        const char *name = arena_printf(arena, "%s to %s", linear->inputs.names[transfer->input],
                                        linear->outputs.names[transfer->output]);
        Matrix curves = matrix_create(arena, 3, POINT_COUNT);
        fill_bode(linear, transfer, frequencies, &AT(curves, 0, 0), &AT(curves, 1, 0));
        fill_step(arena, linear, transfer, times[1], &AT(curves, 2, 0));
        gains[count] = phases[count] = steps[count] =
            (SimSeries){.name = name, .x = frequencies, .y = &AT(curves, 0, 0), .count = POINT_COUNT, .colour = count};
        phases[count].y = &AT(curves, 1, 0);
        steps[count].x = times;
        steps[count].y = &AT(curves, 2, 0);
        if (transfer->zeros.count > 0)
            roots[root_count++] =
                root_series(arena, arena_printf(arena, "zeros, %s", name), transfer->zeros, SIM_STYLE_CIRCLES, count);
        count++;
    }

    const char *frequency_label = arena_printf(arena, "frequency [rad/%s]", sim_time_unit(subject->model));
    const char *time_label = arena_printf(arena, "time [%s]", sim_time_unit(subject->model));
    const SimPanel panels[PANEL_COUNT] = {
        {"Bode plot", frequency_label, "gain [dB]", .is_x_logarithmic = true, .series = gains, .series_count = count},
        {NULL, frequency_label, "phase [deg]", .is_x_logarithmic = true, .series = phases, .series_count = count},
        {"Step response", time_label, NULL, .series = steps, .series_count = count},
        {"Poles and zeros", "real", "imaginary", .shows_origin = true, .series = roots, .series_count = root_count},
    };
    int32_t first = count > 0 ? 0 : PANEL_COUNT - 1;
    SimChart chart = {.title = sim_text(subject->model, subject->model->summary.name),
                      .subtitle = arena_printf(arena, "linearized at time %g", linear->time),
                      .panels = panels + first,
                      .panel_count = PANEL_COUNT - first};
    return sim_chart_save(path, &chart);
}
