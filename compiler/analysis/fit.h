/* The `fit` analysis: parameters that bring a model nearest to measurements. */
#ifndef SIMCC_ANALYSIS_FIT_H
#define SIMCC_ANALYSIS_FIT_H

#include "compiler/analysis/subject.h"

typedef struct {
    SimWords data, free_names, files;
    bool has_start, has_tolerance; /* from the command line */
    bool wants_json;
} FitRequest;

SimStatus fit_report(const Subject *subject, const FitRequest *request);

#endif
