/* The `sweep` analysis: many runs of one compiled model. */
#ifndef SIMCC_ANALYSIS_SWEEP_H
#define SIMCC_ANALYSIS_SWEEP_H

#include "compiler/analysis/subject.h"

/* As typed; NULL where not given. */
typedef struct {
    SimWords variations, reports, files;
    const char *samples, *seed, *jobs;
    bool wants_json;
} SweepRequest;

SimStatus sweep_report(const Subject *subject, const SweepRequest *request);

#endif
