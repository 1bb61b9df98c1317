/* Integrating an instance through time, events included. */
#ifndef SIMCC_RUNTIME_CORE_SIMULATION_H
#define SIMCC_RUNTIME_CORE_SIMULATION_H

#include "runtime/core/instance.h"

typedef enum { SIM_ROW_OUTPUT, SIM_ROW_BEFORE_EVENT, SIM_ROW_AFTER_EVENT } SimRowKind;

typedef struct {
    void *context;
    /* `v` holds every variable, and none is NaN. False ends the run with `is_interrupted`. */
    bool (*write)(void *context, SimRowKind kind, const double *v);
    /* Ascending output times in place of the regular ones, or NULL. */
    const double *times;
    int64_t time_count;
} SimRows;

/* After sim_initialize: from the start to the stop time or terminate(), then sim_finish. There is a row at each output
 * point and two at each event; an output point that falls on an event has only those two. The start has one. */
bool sim_run(SimInstance *s, SimRows rows);

/* After sim_initialize: to `time` or terminate(), handling the events up to and at it. Leaves every variable up to
 * date. No step goes beyond `time`, so inputs may be set between calls. A fixed-step method allocates nothing after the
 * first call, which may be for the present time. */
bool sim_advance(SimInstance *s, double time);

#endif
