/* A model linearized at one point: x' = A x + B u, y = C x + D u, in deviations from that point. */
#ifndef SIMCC_ANALYSIS_LINEAR_H
#define SIMCC_ANALYSIS_LINEAR_H

#include "compiler/analysis/eigenvalues.h"
#include "compiler/analysis/subject.h"

typedef struct {
    VECTOR(SimVariable) variables;
    const char **names;
    double *values; /* at the point */
} Signals;

/* From one input to one output: gain * (s - zero)... / (s - eigenvalue)..., with nothing cancelled. */
typedef struct {
    int32_t input, output;
    double gain;
    Roots zeros;
} Transfer;

typedef struct {
    Signals states, inputs, outputs;
    double time;
    double *rates; /* the states' derivatives at the point */
    Matrix a, b, c, d;
    Roots eigenvalues;
    VECTOR(Transfer) transfers;
} LinearModel;

/* At the instance's present point, for the `variables` of the inputs and outputs; fills all up to `d`.
 * False leaves the reason in sim_failure. */
bool linear_compute(const Subject *subject, SimInstance *s, LinearModel *linear);
/* Names an entry that is not finite, or gives NULL. */
const char *linear_infinite_entry(const Subject *subject, const LinearModel *linear);
/* Whether time itself, rather than through the states, enters the equations. */
bool linear_depends_on_time(const SimModel *model);

/* Fills `transfers`. It prints why if it fails. */
SimStatus linear_find_transfers(Arena *arena, LinearModel *linear);
/* The roots.count + 1 coefficients of gain * (s - root)..., highest power first. */
double *polynomial_with_roots(Arena *arena, double gain, Roots roots);

/* For a person, or as JSON, on standard output. */
void linear_print(const Subject *subject, const LinearModel *linear);
void linear_write_json(const Subject *subject, const LinearModel *linear, bool is_equilibrium);
/* Whether the path ends in .m, .py or .mo. */
bool linear_can_export(const char *path);
/* Each returns false after printing why. */
bool linear_export(const Subject *subject, const LinearModel *linear, const char *path);
bool linear_draw(const Subject *subject, const LinearModel *linear, const char *path);

#endif
