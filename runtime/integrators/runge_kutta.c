/* The explicit Runge-Kutta pair of orders 5 and 4 by Tsitouras (Computers & Mathematics with Applications 62, 2011),
 * with its free interpolant of order 4. The last stage is the first of the next step. The last two are at the same
 * time, so they also give the dominant rate of decay (Hairer and Wanner, Solving ODEs II, IV.2). */
#include "runtime/integrators/iteration.h"

enum { STAGES = 7 };

static const double NODES[STAGES] = {0, 0.161, 0.327, 0.9, 0.9800255409045097, 1, 1};
static const double COUPLINGS[STAGES][STAGES] = {
    {0},
    {0.161},
    {-0.008480655492356989, 0.335480655492357},
    {2.8971530571054935, -6.359448489975075, 4.3622954328695815},
    {5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525},
    {5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401, -0.028269050394068383},
    {0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081, 2.324710524099774}};
static const double ERROR_WEIGHTS[STAGES] = {-0.00178001105222577714, -0.0008164344596567469, 0.007880878010261995,
                                             -0.1447110071732629,     0.5823571654525552,     -0.45808210592918697,
                                             0.015151515151515152};
/* By stage, the coefficients of u, u^2, u^3 and u^4. */
static const double INTERPOLANT[STAGES][4] = {{1, -2.763706197274826, 2.9132554618219126, -1.0530884977290216},
                                              {0, 0.13169999999999998, -0.2234, 0.1017},
                                              {0, 3.9302962368947516, -5.941033872131505, 2.490627285651253},
                                              {0, -12.411077166933676, 30.33818863028232, -16.548102889244902},
                                              {0, 37.50931341651104, -88.1789048947664, 47.37952196281928},
                                              {0, -27.896526289197286, 65.09189467479366, -34.87065786149661},
                                              {0, 1.5, -4, 2.5}};

typedef struct {
    SimPath *path;
    SimController controller;
    double begin, size; /* of the last step */
    double *y_begin, *k[STAGES];
    bool has_stepped; /* so that the slope at the path's end is the last stage */
} RungeKutta;

/* The first `count` slopes with their factors. With a constant count, a loop over the states vectorizes. */
typedef struct {
    const double *slopes[STAGES];
    double factors[STAGES];
} Blend;

SIM_INLINE Blend blend_of(const RungeKutta *self, double h, const double *weights, int count) {
    Blend blend = {0};
#pragma GCC unroll 8
    for (int j = 0; j < count; j++) {
        blend.slopes[j] = self->k[j];
        blend.factors[j] = h * weights[j];
    }
    return blend;
}

SIM_INLINE double blend_at(const Blend *blend, int count, int32_t i) {
    double sum = blend->factors[0] * blend->slopes[0][i];
#pragma GCC unroll 8
    for (int j = 1; j < count; j++) sum += blend->factors[j] * blend->slopes[j][i];
    return sum;
}

SIM_INLINE void add_blend(double *restrict sum, const double *y, const Blend *blend, int count, int32_t size) {
    for (int32_t i = 0; i < size; i++) sum[i] = y[i] + blend_at(blend, count, i);
}

SIM_INLINE void store_blend(double *restrict sum, const Blend *blend, int count, int32_t size) {
    for (int32_t i = 0; i < size; i++) sum[i] = blend_at(blend, count, i);
}

/* Likewise, where the last slope is still `latest`, and is moved to `kept` on the way. */
SIM_INLINE void add_latest(double *restrict sum, const double *y, const Blend *blend, int count, const double *latest,
                           double *restrict kept, int32_t size) {
    for (int32_t i = 0; i < size; i++) {
        double slope = kept[i] = latest[i] + 0.0; /* a plain copy would become a pass of its own */
        sum[i] = y[i] + (blend_at(blend, count - 1, i) + blend->factors[count - 1] * slope);
    }
}

SIM_INLINE void run_stage(RungeKutta *self, const SimAttempt *attempt, int stage) {
    SimPath *path = self->path;
    double *states = sim_path_stage(path);
    Blend blend = blend_of(self, attempt->step, COUPLINGS[stage], stage);
    if (stage == 1) {
        add_blend(states, path->y, &blend, stage, path->size);
    } else {
        add_latest(states, path->y, &blend, stage, states + path->size, self->k[stage - 1], path->size);
    }
    sim_path_evaluate(path, stage >= 5 ? attempt->end : path->time + NODES[stage] * attempt->step);
}

SIM_WIDE static void attempt_step(SimInstance *s, void *context) {
    SimAttempt *attempt = context;
    RungeKutta *self = attempt->method;
    SimPath *path = &s->path;
    run_stage(self, attempt, 1);
    run_stage(self, attempt, 2);
    run_stage(self, attempt, 3);
    run_stage(self, attempt, 4);
    run_stage(self, attempt, 5);
    run_stage(self, attempt, 6);
    sim_path_copy(self->k[STAGES - 1], sim_path_stage(path) + path->size, path->size);
    Blend error = blend_of(self, attempt->step, ERROR_WEIGHTS, STAGES);
    store_blend(self->y_begin, &error, STAGES, path->size);
    attempt->error = sim_path_norm(path, self->y_begin, sim_path_stage(path));
}

static void *create(SimPath *path) {
    RungeKutta *self = SIM_NEW(path->s, RungeKutta, 1);
    self->path = path;
    self->controller.attempt = attempt_step;
    self->y_begin = SIM_NEW(path->s, double, path->size);
    for (int i = 0; i < STAGES; i++) self->k[i] = SIM_NEW(path->s, double, path->size);
    return self;
}

static void start(void *context, bool is_new_run) {
    RungeKutta *self = context;
    sim_copy(self->k[0], self->path->slope, self->path->size);
    self->has_stepped = false;
    if (is_new_run) self->controller.previous_log_error = 0;
}

/* Overwrites the path's slope, which only `start` reads. */
SIM_WIDE static double stiffness(const RungeKutta *self) {
    const SimPath *path = self->path;
    double weights[STAGES], *restrict change = path->slope;
    for (int j = 0; j < STAGES; j++) weights[j] = COUPLINGS[6][j] - COUPLINGS[5][j];
    Blend apart = blend_of(self, 1, weights, STAGES - 1);
    store_blend(change, &apart, STAGES - 1, path->size);
    double states = sim_path_norm(path, change, path->y);
    for (int32_t i = 0; i < path->size; i++) change[i] = self->k[6][i] - self->k[5][i];
    return states > 0 ? sim_path_norm(path, change, path->y) / states : 0;
}

double sim_rk45_stiffness(void *context) {
    return stiffness(context);
}

static void exchange(double **a, double **b) {
    double *kept = *a;
    *a = *b;
    *b = kept;
}

static void step(void *context, double limit) {
    RungeKutta *self = context;
    SimPath *path = self->path;
    if (self->has_stepped) exchange(&self->k[0], &self->k[STAGES - 1]);
    self->has_stepped = false;
    SimAttempt attempt = sim_control_step(path, &self->controller, self, limit);
    self->has_stepped = true;
    self->begin = path->time;
    self->size = attempt.step;
    exchange(&self->y_begin, &path->y);
    sim_path_copy(path->y, sim_path_stage(path), path->size);
    path->time = attempt.end;
    path->is_evaluated = true;
}

SIM_WIDE static void interpolate(void *context, double time, double *y) {
    const RungeKutta *self = context;
    double u = (time - self->begin) / self->size, weights[STAGES];
    for (int j = 0; j < STAGES; j++) {
        const double *c = INTERPOLANT[j];
        weights[j] = u * (c[0] + u * (c[1] + u * (c[2] + u * c[3])));
    }
    Blend blend = blend_of(self, self->size, weights, STAGES);
    add_blend(y, self->y_begin, &blend, STAGES, self->path->size);
}

const SimMethod sim_rk45 = {"rk45", create, start, step, interpolate, NULL};
