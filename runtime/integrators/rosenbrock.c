/* Rodas5P, the stiffly accurate, L-stable Rosenbrock method of orders 5 and 4 by Steinebach (BIT Numerical Mathematics
 * 63, 2023), with its interpolant of order 4. Stage i solves
 *     (I / (h gamma) - J) k_i = f(t + c_i h, y + sum a_ij k_j) + sum C_ij k_j / h + h d_i df/dt,
 * and the last stage is the error estimate. */
#include "runtime/integrators/iteration.h"

enum { STAGES = 8 };

static const double GAMMA = 0.21193756319429014;
static const double NODES[STAGES] = {
    0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716, 0.4288403609558664, 1, 1, 1};
static const double TIME_WEIGHTS[STAGES] = {0.21193756319429014, -0.42387512638858027, -0.3384627126235924,
                                            1.8046452872882734, 2.325825639765069};
/* The last two stages each add the one before to the states of the sixth. */
static const double COUPLINGS[STAGES - 2][STAGES] = {
    {0},
    {3.0},
    {2.849394379747939, 0.45842242204463923},
    {-6.954028509809101, 2.489845061869568, -10.358996098473584},
    {2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641},
    {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946}};
static const double CARRIES[STAGES][STAGES] = {
    {0},
    {-14.155112264123755},
    {-17.97296035885952, -2.859693295451294},
    {147.12150275711716, -1.41221402718213, 71.68940251302358},
    {165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306},
    {24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125, -0.6610691825249471},
    {30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783, -19.097331116725623,
     -28.087943162872662},
    {37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047, -40.06618937091002,
     -54.66780262877968, -9.48861652309627}};
static const double INTERPOLANT[3][STAGES] = {
    {25.948786856663858, -2.5579724845846235, 10.433815404888879, -2.3679251022685204, 0.524948541321073,
     1.1241088310450404, 0.4272876194431874, -0.17202221070155493},
    {-9.91568850695171, -0.9689944594115154, 3.0438037242978453, -24.495224566215796, 20.176138334709044,
     15.98066361424651, -6.789040303419874, -6.710236069923372},
    {11.419903575922262, 2.8879645146136994, 72.92137995996029, 80.12511834622643, -52.072871366152654,
     -59.78993625266729, -0.15582684282751913, 4.883087185713722}};

/* For a very stiff state the step's end is accurate however long the step, but its inside need not be. The highest term
 * of the interpolant peaks at this share of its coefficient, and bounds the interpolant's error by far. */
static const double INTERPOLANT_SHARE = 0.01;

typedef struct {
    SimPath *path;
    SimController controller;
    double begin, size; /* of the last step */
    double *y_begin, *time_slope, *k[STAGES];
    bool depends_on_time, has_jacobian, has_time_slope;
} Rosenbrock;

SIM_INLINE double weighted_sum(const Rosenbrock *self, const double *weights, int count, int32_t i) {
    double sum = 0;
#pragma GCC unroll 8
    for (int j = 0; j < count; j++) sum += weights[j] * self->k[j][i];
    return sum;
}

SIM_INLINE void run_stage(Rosenbrock *self, const SimAttempt *attempt, int stage) {
    SimPath *path = self->path;
    double h = attempt->step, *restrict y = sim_path_stage(path), *restrict k = self->k[stage];
    const double *slope = path->slope;
    for (int32_t i = 0; stage > 0 && i < path->size; i++) {
        y[i] = stage < STAGES - 2 ? path->y[i] + weighted_sum(self, COUPLINGS[stage % (STAGES - 2)], stage, i)
                                  : y[i] + self->k[stage - 1][i];
    }
    if (stage > 0) slope = sim_path_evaluate(path, NODES[stage] == 1 ? attempt->end : path->time + NODES[stage] * h);
    for (int32_t i = 0; i < path->size; i++) {
        k[i] = GAMMA * (h * (slope[i] + h * TIME_WEIGHTS[stage] * self->time_slope[i]) +
                        weighted_sum(self, CARRIES[stage], stage, i));
    }
    sim_iteration_solve(path, k);
}

/* Inputs, delays and external functions have no weights for time, so a difference is the one way that serves all. */
static void differentiate_by_time(Rosenbrock *self, double h) {
    SimPath *path = self->path;
    double later = path->time + sim_smaller(sim_larger(1e-6 * h, sqrt(DBL_EPSILON * fabs(path->time) * h)), h);
    sim_path_slope(path, later, path->y, self->time_slope);
    for (int32_t i = 0; i < path->size; i++) {
        self->time_slope[i] = (self->time_slope[i] - path->slope[i]) / (later - path->time);
    }
}

static void attempt_step(SimInstance *s, void *context) {
    SimAttempt *attempt = context;
    Rosenbrock *self = attempt->method;
    SimPath *path = &s->path;
    attempt->error = INFINITY;
    if (self->depends_on_time && (!self->has_time_slope || path->failed_attempts > 1)) {
        differentiate_by_time(self, attempt->step);
        self->has_time_slope = true;
    }
    if (!sim_iteration_factor(path, GAMMA * attempt->step)) return;
    run_stage(self, attempt, 0);
    run_stage(self, attempt, 1);
    run_stage(self, attempt, 2);
    run_stage(self, attempt, 3);
    run_stage(self, attempt, 4);
    run_stage(self, attempt, 5);
    run_stage(self, attempt, 6);
    run_stage(self, attempt, 7);
    double *y = sim_path_stage(path), *highest = self->y_begin;
    for (int32_t i = 0; i < path->size; i++) {
        y[i] += self->k[STAGES - 1][i];
        highest[i] = INTERPOLANT_SHARE * weighted_sum(self, INTERPOLANT[2], STAGES, i);
    }
    double error = sim_larger(sim_path_norm(path, highest, y), sim_path_norm(path, self->k[STAGES - 1], y));
    if (error <= 1) {
        const double *slope = sim_path_evaluate(path, attempt->end);
        for (int32_t i = 0; i < path->size; i++) error += 0 * slope[i];
    }
    attempt->error = error;
}

static void *create(SimPath *path) {
    Rosenbrock *self = SIM_NEW(path->s, Rosenbrock, 1);
    self->path = path;
    self->controller.attempt = attempt_step;
    self->y_begin = SIM_NEW(path->s, double, path->size);
    self->time_slope = SIM_NEW(path->s, double, path->size);
    for (int i = 0; i < STAGES; i++) self->k[i] = SIM_NEW(path->s, double, path->size);
    sim_iteration_create(path);
    path->iteration->krylov = NULL;
    return self;
}

static void start(void *context, bool is_new_run) {
    Rosenbrock *self = context;
    if (is_new_run) {
        self->controller.previous_log_error = 0;
        self->depends_on_time = self->path->reads_time || self->path->s->input.read;
        memset(self->time_slope, 0, self->path->size * sizeof(double));
    }
    sim_iteration_update(self->path);
    self->has_jacobian = true;
}

/* The next Jacobian is taken at once, while `v` still holds the step's end. At a limit an event would waste it. */
static void step(void *context, double limit) {
    Rosenbrock *self = context;
    SimPath *path = self->path;
    if (!self->has_jacobian) {
        sim_path_slope(path, path->time, path->y, path->slope);
        sim_iteration_update(path);
    }
    self->has_time_slope = false;
    SimAttempt attempt = sim_control_step(path, &self->controller, self, limit);
    self->begin = path->time;
    self->size = attempt.step;
    sim_path_copy(self->y_begin, path->y, path->size);
    sim_path_copy(path->y, sim_path_stage(path), path->size);
    sim_path_copy(path->slope, sim_path_stage(path) + path->size, path->size);
    path->time = attempt.end;
    path->is_evaluated = true;
    self->has_jacobian = attempt.end < limit;
    if (self->has_jacobian) sim_iteration_update(path);
}

static void interpolate(void *context, double time, double *y) {
    const Rosenbrock *self = context;
    double u = (time - self->begin) / self->size, weights[STAGES];
    for (int j = 0; j < STAGES; j++) {
        weights[j] = (1 - u) * (INTERPOLANT[0][j] + u * (INTERPOLANT[1][j] + u * INTERPOLANT[2][j]));
    }
    for (int32_t i = 0; i < self->path->size; i++) {
        y[i] = self->y_begin[i] + u * (self->path->y[i] - self->y_begin[i] + weighted_sum(self, weights, STAGES, i));
    }
}

const SimMethod sim_rosenbrock = {"rosenbrock", create, start, step, interpolate, NULL};
