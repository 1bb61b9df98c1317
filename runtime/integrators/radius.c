/* The spectral radius of the Jacobian, by the power method. The mean growth over several products also converges for a
 * complex pair. */
#include "runtime/algebra/loops.h"
#include "runtime/integrators/iteration.h"

enum { POWER_ITERATIONS = 16 };

/* Of a difference, relative to the states: far above rounding and the accuracy of loops. */
static const double DISPLACEMENT = 1e-7;

/* Of the angle between x and J J x, which is -1 for an undamped oscillation and 1 for a decay. */
static const double UNDAMPED_COSINE = -0.9;

/* The first product may fall short of the radius, but hardly by this much. */
static const double NEGLIGIBLE_SHARE = 1e-2;

typedef struct Power {
    void (*multiply)(SimPath *path, const struct Power *power); /* product = J x, or that of a similar matrix */
    double *x, *product;
    double least; /* a radius far below this is of no interest, and is given as zero */
} Power;

static double iterate(SimPath *path, const Power *power) {
    double *x = power->x, *product = power->product, log_growth = 0;
    for (int32_t i = 0; i < path->size; i++) x[i] = (i % 2 ? -1 : 1) * (1 + i % 7 * 0.1);
    for (int round = 0; round < POWER_ITERATIONS; round++) {
        double largest = 0;
        power->multiply(path, power);
        for (int32_t i = 0; i < path->size; i++) largest = sim_larger(fabs(product[i]), largest);
        if (!(largest > DBL_MIN && largest < INFINITY)) return largest == 0 ? 0 : -1;
        if (round == 0 && largest < NEGLIGIBLE_SHARE * power->least) return 0;
        for (int32_t i = 0; i < path->size; i++) x[i] = product[i] / largest;
        if (round >= POWER_ITERATIONS / 2) log_growth += log(largest);
    }
    return exp(log_growth / (POWER_ITERATIONS / 2.0));
}

static void multiply_by_entries(SimPath *path, const Power *power) {
    const SimSparse *jacobian = &path->iteration->tape.result;
    for (int32_t i = 0; i < path->size; i++) {
        double sum = 0;
        for (int32_t k = jacobian->starts[i]; k < jacobian->starts[i + 1]; k++)
            sum += jacobian->values[k] * power->x[jacobian->columns[k]];
        power->product[i] = sum;
    }
}

double sim_iteration_radius(SimPath *path) {
    const SimIteration *iteration = path->iteration;
    if (iteration->tape.result.row_count != path->size) return -1;
    return iterate(path, &(Power){multiply_by_entries, iteration->work[0], iteration->work[1], 0});
}

static double displacement_of(const SimPath *path, int32_t state) {
    return DISPLACEMENT * (path->absolute[state] / path->tolerance + fabs(path->y[state]));
}

static void multiply_by_difference(SimPath *path, const Power *power) {
    double *y = sim_path_stage(path);
    for (int32_t i = 0; i < path->size; i++) y[i] = path->y[i] + displacement_of(path, i) * power->x[i];
    const double *slope = sim_path_evaluate(path, path->time);
    for (int32_t i = 0; i < path->size; i++) power->product[i] = (slope[i] - path->slope[i]) / displacement_of(path, i);
}

/* After the iteration, which has left the fastest mode in `x`. */
static bool turns_about(SimPath *path, const Power *power, double radius, double *earlier) {
    sim_copy(earlier, power->x, path->size);
    for (int round = 0; round < 2; round++) {
        power->multiply(path, power);
        for (int32_t i = 0; i < path->size; i++) power->x[i] = power->product[i] / radius;
    }
    double across = 0, before = 0, after = 0;
    for (int32_t i = 0; i < path->size; i++) {
        across += earlier[i] * power->x[i];
        before += earlier[i] * earlier[i];
        after += power->x[i] * power->x[i];
    }
    return across < UNDAMPED_COSINE * sqrt(before * after);
}

typedef struct {
    double *vectors; /* three */
    double least;
    SimFastestMode mode;
} Probe;

static void probe(SimInstance *s, void *context) {
    Probe *self = context;
    size_t size = (size_t)s->path.size;
    Power power = {multiply_by_difference, self->vectors, self->vectors + size, self->least};
    sim_path_slope(&s->path, s->path.time, s->path.y, s->path.slope);
    double radius = iterate(&s->path, &power);
    self->mode =
        (SimFastestMode){radius, radius > 0 && turns_about(&s->path, &power, radius, self->vectors + 2 * size)};
}

SimFastestMode sim_path_probe(SimPath *path, double least_radius) {
    SimInstance *s = path->s;
    Probe self = {SIM_NEW(s, double, 3 * (size_t)path->size), least_radius, {-1, false}};
    bool has_failed = !sim_try(s, probe, &self);
    sim_release(s, self.vectors);
    if (has_failed && !s->failure.is_recoverable) sim_fail_again(s);
    sim_recall_guesses(s, 1);
    return self.mode;
}
