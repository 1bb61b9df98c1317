/* Equilibria: states at which all derivatives vanish, with time and inputs held. */
#ifndef SIMCC_ANALYSIS_STEADY_H
#define SIMCC_ANALYSIS_STEADY_H

#include "runtime/core/instance.h"

typedef struct {
    int32_t conserved_count; /* linear combinations of the states that never change; they keep their initial values */
    bool is_isolated;        /* given those, no other equilibrium lies next to this one */
} SimEquilibrium;

/* Each begins with sim_initialize, and leaves the instance at the equilibrium with every variable up to date.
 * False leaves the reason in sim_failure. */

/* Where the model settles from its start or, if it does not, the one that Newton's method finds. */
bool sim_steady_settle(SimInstance *s, SimEquilibrium *equilibrium);
/* The one that Newton's method finds from these states, or from the initial ones if `guess` is NULL. */
bool sim_steady_near(SimInstance *s, const double *guess, SimEquilibrium *equilibrium);
/* sim_steady_settle, for a run that is to start there. */
bool sim_start_steady(SimInstance *s);

#endif
