/* The spectral radius of the Jacobian, by the power method. The mean growth over several products also converges for a
 * complex pair. */
#include "runtime/algebra/loops.h"
#include "runtime/integrators/iteration.h"

enum { POWER_ITERATIONS = 16 };

/* Of a difference, relative to the states: far above rounding and the accuracy of loops. */
static const double DISPLACEMENT = 1e-7;

typedef struct Power {
    void (*multiply)(SimPath *path, const struct Power *power); /* product = J x, or that of a similar matrix */
    double *x, *product;
    double radius;
} Power;

static double iterate(SimPath *path, const Power *power) {
    double *x = power->x, *product = power->product, log_growth = 0;
    for (int32_t i = 0; i < path->size; i++) x[i] = (i % 2 ? -1 : 1) * (1 + i % 7 * 0.1);
    for (int round = 0; round < POWER_ITERATIONS; round++) {
        double largest = 0;
        power->multiply(path, power);
        for (int32_t i = 0; i < path->size; i++) largest = sim_larger(fabs(product[i]), largest);
        if (!(largest > DBL_MIN && largest < INFINITY)) return largest == 0 ? 0 : -1;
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

static void probe(SimInstance *s, void *context) {
    Power *power = context;
    sim_path_slope(&s->path, s->path.time, s->path.y, s->path.slope);
    power->radius = iterate(&s->path, power);
}

double sim_path_probe_radius(SimPath *path) {
    SimInstance *s = path->s;
    double *vectors = SIM_NEW(s, double, 2 * (size_t)path->size);
    Power power = {multiply_by_difference, vectors, vectors + path->size, -1};
    bool has_failed = !sim_try(s, probe, &power);
    sim_release(s, vectors);
    if (has_failed && !s->failure.is_recoverable) sim_fail_again(s);
    sim_recall_guesses(s, 1);
    return power.radius;
}
