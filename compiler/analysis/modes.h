/* What the eigenvalues of a model mean. */
#ifndef SIMCC_ANALYSIS_MODES_H
#define SIMCC_ANALYSIS_MODES_H

#include "compiler/analysis/eigenvalues.h"
#include "compiler/analysis/subject.h"
#include "compiler/report/json.h"

typedef enum { STABLE, MARGINAL, UNSTABLE } Stability;

/* Leaves out the `conserved_count` eigenvalues nearest to zero. */
Stability modes_stability(Roots eigenvalues, int32_t conserved_count);
const char *modes_stability_text(Stability stability);
/* A table with each mode's time constant, natural frequency and damping. */
void modes_print(const Subject *subject, Roots eigenvalues);
/* The key "eigenvalues" and its value. */
void modes_write_json(Json *json, Roots eigenvalues);

#endif
