/* The `linearize` analysis. */
#ifndef SIMCC_ANALYSIS_LINEARIZE_H
#define SIMCC_ANALYSIS_LINEARIZE_H

#include "compiler/analysis/subject.h"

typedef struct {
    const char *point; /* "start", "steady", "nearest", a time, or NULL */
    SimWords inputs, outputs, files;
    bool wants_json;
} LinearizeRequest;

SimStatus linearize_report(const Subject *subject, const LinearizeRequest *request);

#endif
