/* What every analysis works on: a loaded model, and what the command line says about running it. */
#ifndef SIMCC_ANALYSIS_SUBJECT_H
#define SIMCC_ANALYSIS_SUBJECT_H

#include "compiler/native/native.h"
#include "runtime/program/setup.h"

typedef struct {
    Arena *arena;
    SimPool *pool;
    const SimModel *model;
    const SimSetup *setup;
    Native *native;
    bool calls_external_code; /* which may keep state of its own, so only one thread may run it */
} Subject;

/* With `setup` applied. It is freed with the arena. */
SimInstance *subject_instance(const Subject *subject, const SimSetup *setup);
/* A copy of the subject's setup that may be added to. */
SimSetup subject_copy_setup(const Subject *subject);
/* Prints why the instance failed, and returns the exit status. */
SimStatus subject_report_failure(const SimInstance *s);

/* What state number `state` holds now; index reduction may choose it during the run. */
SimVariable subject_state(SimInstance *s, int32_t state);
const char *subject_name(const Subject *subject, SimVariable variable);
/* A blank and the unit, to follow a number; "" if the unit is none or 1. */
const char *subject_unit_suffix(const Subject *subject, SimVariable variable);
/* `h [m]`, or the bare name if there is no unit. */
const char *subject_label(const Subject *subject, SimVariable variable);
/* The variable's min or max after sim_prepare, or an infinity. */
double subject_bound(SimInstance *s, SimVariable variable, SimAttributeKind kind);

/* Refuses a model whose past matters beyond its states, and warns if samples are ignored. */
SimStatus subject_require_finite_state(const Subject *subject, const char *command);
/* Whether the path ends in .svg or .html. */
bool is_picture_path(const char *path);

#endif
