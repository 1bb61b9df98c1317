/* Inside a sweep: which runs there are, and what they gave. */
#ifndef SIMCC_ANALYSIS_SWEEP_PLAN_H
#define SIMCC_ANALYSIS_SWEEP_PLAN_H

#include "compiler/analysis/sweep.h"

typedef enum { VARY_GRID, VARY_UNIFORM, VARY_NORMAL, VARY_LOGNORMAL } VariationKind;

typedef struct {
    const char *name;
    SimAssignment target;
    VariationKind kind;
    VECTOR(double) values; /* of a grid, or the two arguments of a distribution */
    int32_t stride;        /* of a grid: runs between one value and the next */
} Variation;

typedef enum { REPORT_FINAL, REPORT_MAX, REPORT_MIN, REPORT_MEAN } ReportKind;

typedef struct {
    const char *heading;
    ReportKind kind;
    SimVariable variable;
} Report;

typedef struct {
    VECTOR(Variation) variations;
    VECTOR(Report) reports;
    int32_t run_count;
    uint64_t seed;
    bool is_random;
} SweepPlan;

/* False after printing why not. */
bool sweep_plan_read(const Subject *subject, const SweepRequest *request, SweepPlan *plan);
/* It depends on nothing but the plan and its arguments, so any thread or machine gets the same. */
double sweep_plan_value(const SweepPlan *plan, int32_t variation, int32_t run);

enum { SWEEP_REASON_SIZE = 200, SWEEP_CURVE_POINTS = 301 };

typedef struct {
    VECTOR(SimVariable) variables;
    int32_t stride; /* every so many runs keep their curves */
    double times[SWEEP_CURVE_POINTS];
    double *points; /* by kept run, variable and time; NAN past the end of a run */
} SweepCurves;

static inline double *sweep_curve(const SweepCurves *curves, int32_t run, int32_t variable) {
    return curves->points + (size_t)(run / curves->stride * curves->variables.count + variable) * SWEEP_CURVE_POINTS;
}

/* False after printing why not. */
bool sweep_draw(const Subject *subject, const SweepPlan *plan, const SweepCurves *curves, const char *path);

#endif
