/* One run from options to result files: what `simcc run` and a built executable have in common. */
#ifndef SIMCC_PROGRAM_JOB_H
#define SIMCC_PROGRAM_JOB_H

#include "runtime/core/simulation.h"
#include "runtime/program/setup.h"

typedef struct {
    const SimSetup *setup;
    const SimOptions *options;
    const char *equations; /* for a page, or NULL */
    /* Either function may be NULL. */
    void *context;
    const SimCode *(*best_code)(void *context);
    void (*inspect_row)(void *context, SimRowKind kind, const double *v);
} SimJob;

/* The instance has the setup applied. Prints whatever goes wrong. */
SimStatus sim_job_run(const SimJob *job, SimInstance *s);

#endif
