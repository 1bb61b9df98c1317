/* The matrix I - gamma J of the implicit methods, where J is the Jacobian of the derivatives by the states; and the
 * inlined right-hand side that all methods of the runtime use. */
#ifndef SIMCC_RUNTIME_INTEGRATORS_ITERATION_H
#define SIMCC_RUNTIME_INTEGRATORS_ITERATION_H

#include "runtime/algebra/krylov.h"
#include "runtime/algebra/tape.h"
#include "runtime/algebra/wide.h"
#include "runtime/core/private.h"

struct SimIteration {
    SimTape tape;
    SimMatrix matrix;
    SimKrylov *krylov; /* in place of the factors, or NULL */
    double *work[2];   /* as long as the extended system */
    int64_t solves;
};

void sim_iteration_create(SimPath *path);
/* For a method that can do with inexact solutions: from now on, iterate where that is much cheaper. */
void sim_iteration_allow_krylov(SimPath *path);
/* J at the point where the derivatives were last evaluated. */
void sim_iteration_update(SimPath *path);
/* False if the matrix is singular. */
bool sim_iteration_factor(SimPath *path, double gamma);
/* False if an iterative solution falls short. */
bool sim_iteration_solve(SimPath *path, double *right_side);
/* An estimate of the spectral radius of J; negative if there is none. */
double sim_iteration_radius(SimPath *path);

typedef struct {
    double radius;
    bool is_undamped; /* its eigenvalues lie at the imaginary axis */
} SimFastestMode;

/* Likewise at the path's end, from differences of slopes, which needs no matrix. Overwrites `v` and the path's slope.
 */
SimFastestMode sim_path_probe(SimPath *path, double least_radius);

/* For a few states, the call of memcpy would cost more than the right-hand side. Each is read singly, as it was
 * written, so that the processor can forward it from its store buffer. */
static inline void sim_path_copy(double *to, const double *from, int32_t size) {
    if (size > SIM_DENSE_SIZE) {
        sim_copy(to, from, size);
    } else {
        for (int32_t i = 0; i < size; i++) to[i] = ((const volatile double *)from)[i];
    }
}

/* The reciprocals of the tolerances at the states `y`. */
SIM_INLINE void sim_path_weights(const SimPath *path, const double *restrict y, double *restrict weights) {
    for (int32_t i = 0; i < path->size; i++) weights[i] = 1 / (path->absolute[i] + path->tolerance * fabs(y[i]));
}

/* Where a method may put the states of a stage, to spare a copy. */
static inline double *sim_path_stage(const SimPath *path) {
    return path->s->v + SIM_FIRST_STATE;
}

/* The slope at the states of sim_path_stage, valid until the next evaluation. */
static inline const double *sim_path_evaluate(SimPath *path, double time) {
    SimInstance *s = path->s;
    s->v[SIM_TIME] = time;
    if (s->input.read) sim_set_time(s, time);
    s->statistics.evaluations++;
    sim_call(s, s->code->derivatives);
    if (s->is_diagnosing) sim_require_finite_slope(s);
    return s->v + SIM_FIRST_STATE + path->size;
}

#endif
