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
    int32_t step_limit;       /* ends a run with absurd values; 0 until one run has shown what is usual */
} FitExperiment;

typedef struct {
    const Subject *subject;
    VECTOR(Unknown) unknowns;
    VECTOR(FitExperiment *) experiments;
    int32_t residual_count;
    Numbers lateness;          /* of each residual: the part of its file's rows that come before it */
    double spread;             /* the data's sum of squares about the means of their columns */
    double work;               /* equations evaluated so far */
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
    bool has_converged, is_exact;
    bool is_poor; /* the residuals are large, and not noise */
} Estimate;

/* It prints why if it fails; not converging is no failure here. */
SimStatus fit_estimate(FitProblem *problem, Estimate *estimate);

#endif
