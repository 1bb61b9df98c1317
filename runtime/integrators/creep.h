/* At a steep kink, as where a flow through a valve dies away, a method can swing across it within the tolerance, in
 * tiny steps that never fail. A *rescue* by Rosenbrock's method, at ever tighter tolerances, lands on the kink. */
#ifndef SIMCC_RUNTIME_INTEGRATORS_CREEP_H
#define SIMCC_RUNTIME_INTEGRATORS_CREEP_H

#include "runtime/integrators/method.h"

typedef struct {
    double time;   /* where the present stretch of steps without an event or a change of method began */
    int64_t steps; /* in it */
    int64_t steps_to_judge;
    double step;      /* the mean of those that crept */
    double tolerance; /* of the run */
} SimCreep;

typedef enum { SIM_RESCUE_GOES_ON, SIM_RESCUE_HELPED, SIM_RESCUE_IN_VAIN } SimRescue;

/* Ends any rescue. */
void sim_creep_start(SimCreep *creep, SimPath *path, bool is_new_run);
void sim_creep_open_stretch(SimCreep *creep, const SimPath *path);
/* After each step: whether the run would take more than `pace` of the recent ones. */
bool sim_creep_is_found(SimCreep *creep, const SimPath *path, double pace);
/* After each step of a rescue. Sets the path's tolerance. */
SimRescue sim_creep_review_rescue(SimCreep *creep, SimPath *path, bool has_stepped);

#endif
