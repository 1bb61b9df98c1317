/* Euler's method and the classical Runge-Kutta method, as in the textbooks. Steps end on the grid start + i * step; an
 * event shortens one and the next returns to the grid. */
#include "runtime/integrators/iteration.h"

typedef struct {
    SimPath *path;
    double begin, size; /* of the last step */
    double *y_begin, *k[4];
} Fixed;

static void *create(SimPath *path) {
    Fixed *self = SIM_NEW(path->s, Fixed, 1);
    self->path = path;
    self->y_begin = SIM_NEW(path->s, double, path->size);
    for (int i = 0; i < 4; i++) self->k[i] = SIM_NEW(path->s, double, path->size);
    return self;
}

static void start(void *self, bool is_new_run) {
    SimInstance *s = ((Fixed *)self)->path->s;
    (void)is_new_run;
    double step = s->settings.step > 0 ? s->settings.step : s->settings.interval;
    if (!(step > 2 * sim_time_slack(s->v[SIM_TIME]))) {
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "a step of %.9g is lost in the rounding of time", step);
    }
    s->path.step = step;
}

/* Returns the time at which the step ends. */
static double begin_step(Fixed *self, double limit) {
    SimPath *path = self->path;
    const SimSettings *settings = &path->s->settings;
    double steps = (path->time - settings->start) / path->step, nearest = round(steps);
    double slack = sim_time_slack(fabs(path->time) + fabs(settings->start) + path->step);
    bool is_on_grid = fabs(sim_grid_time(settings, path->step, nearest) - path->time) <= slack;
    double end = sim_grid_time(settings, path->step, (is_on_grid ? nearest : floor(steps)) + 1);
    bool is_whole = is_on_grid && end <= limit + slack;
    if (end >= limit - slack) end = limit;
    self->begin = path->time;
    self->size = is_whole ? path->step : end - path->time;
    sim_copy(self->y_begin, path->y, path->size);
    sim_copy(self->k[0], path->slope, path->size);
    /* No step is ever rejected, so every stage counts. */
    path->s->phase = SIM_PHASE_ACCEPTED;
    return end;
}

static void checked_slope(SimPath *path, double time, const double *y, double *slope) {
    sim_path_slope(path, time, y, slope);
    sim_require_finite_slope(path->s);
}

static void end_step(SimPath *path, double end) {
    checked_slope(path, end, path->y, path->slope);
    path->time = end;
    path->is_evaluated = true;
}

static void euler_step(void *context, double limit) {
    Fixed *self = context;
    SimPath *path = self->path;
    double end = begin_step(self, limit);
    for (int32_t i = 0; i < path->size; i++) path->y[i] += self->size * self->k[0][i];
    end_step(path, end);
}

static void euler_interpolate(void *context, double time, double *y) {
    const Fixed *self = context;
    for (int32_t i = 0; i < self->path->size; i++) y[i] = self->y_begin[i] + (time - self->begin) * self->k[0][i];
}

static void rk4_step(void *context, double limit) {
    Fixed *self = context;
    SimPath *path = self->path;
    double end = begin_step(self, limit), h = self->size, *stage = sim_path_stage(path);
    double *const *k = self->k;
    for (int j = 1; j < 4; j++) {
        double reach = j < 3 ? h / 2 : h;
        for (int32_t i = 0; i < path->size; i++) stage[i] = path->y[i] + reach * k[j - 1][i];
        checked_slope(path, j < 3 ? path->time + reach : end, stage, k[j]);
    }
    for (int32_t i = 0; i < path->size; i++) path->y[i] += h / 6 * (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]);
    end_step(path, end);
}

/* The continuous extension of order three; Hairer, Norsett and Wanner, Solving ODEs I, II.6. */
static void rk4_interpolate(void *context, double time, double *y) {
    const Fixed *self = context;
    double *const *k = self->k;
    double u = (time - self->begin) / self->size, cubic = 2 * u * u * u / 3;
    double first = u - 1.5 * u * u + cubic, middle = u * u - cubic, last = cubic - u * u / 2;
    for (int32_t i = 0; i < self->path->size; i++) {
        y[i] = self->y_begin[i] + self->size * (first * k[0][i] + middle * (k[1][i] + k[2][i]) + last * k[3][i]);
    }
}

const SimMethod sim_euler = {"euler", create, start, euler_step, euler_interpolate, NULL};
const SimMethod sim_rk4 = {"rk4", create, start, rk4_step, rk4_interpolate, NULL};
