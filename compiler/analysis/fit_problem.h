/* Inside a fit: the unknowns, the experiments, and the residuals between model and data. */
#ifndef SIMCC_ANALYSIS_FIT_PROBLEM_H
#define SIMCC_ANALYSIS_FIT_PROBLEM_H

#include "compiler/analysis/fit.h"
#include "compiler/analysis/matrix.h"

typedef struct {
    const char *name;
    SimAssignment target;
    double first_guess, low, high;
} Unknown;

typedef VECTOR(double) Numbers;

/* One data file. Its residuals go row by row through the measured columns, leaving out empty cells. */
typedef struct {
    SimTable table;
    SimSetup setup;
    SimInstance *s;
    SimInstance *probe; /* differentiates at the points of a run of `s`, without disturbing it */
    VECTOR(const SimTableColumn *) measured;
    int32_t *first_residuals; /* of each row, in the whole problem */
    Numbers step_ends;        /* of the latest run */
} FitExperiment;

typedef struct {
    const Subject *subject;
    VECTOR(Unknown) unknowns;
    VECTOR(FitExperiment *) experiments;
    int32_t residual_count;
    bool is_exact;             /* the latest Jacobian came from the sensitivity equations, not from differences */
    const SimInstance *failed; /* in the latest evaluation that failed; NULL if its run ended early */
} FitProblem;

/* It prints why if it fails. */
SimStatus fit_problem_read(const Subject *subject, const FitRequest *request, FitProblem *problem);

/* Initializes the experiment's instance with these values of the unknowns. */
bool fit_initialize(const FitProblem *problem, FitExperiment *experiment, const double *values);
/* Model less data. */
bool fit_residuals(FitProblem *problem, const double *values, double *residuals);
/* A row for each unknown, with the derivatives of the residuals. */
bool fit_jacobian(FitProblem *problem, const double *values, Matrix jacobian);

typedef struct {
    double *values;
    double *errors; /* INFINITY where the data do not determine the value */
    double rms;
    bool has_converged;
} Estimate;

/* It prints why if it fails; not converging is no failure here. */
SimStatus fit_estimate(FitProblem *problem, Estimate *estimate);

#endif
