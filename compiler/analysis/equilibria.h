/* The `steady` analysis: equilibria with their stability. */
#ifndef SIMCC_ANALYSIS_EQUILIBRIA_H
#define SIMCC_ANALYSIS_EQUILIBRIA_H

#include "compiler/analysis/subject.h"

typedef struct {
    bool wants_all, wants_nearest, wants_json;
    SimWords variables;
} SteadyRequest;

SimStatus equilibria_report(const Subject *subject, const SteadyRequest *request);

#endif
