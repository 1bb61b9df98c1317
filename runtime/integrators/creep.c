#include "runtime/integrators/creep.h"
#include "runtime/core/private.h"

enum {
    FIRST_STEPS_TO_JUDGE = 500,
    MOST_RESCUE_STEPS = 120,
    PLAIN_RESCUE_STEPS = 20, /* at the run's own tolerance, since mere stiffness may be the cause */
    /* A rescue has helped once its steps are this much longer. If it has not, the next waits as much longer. */
    GAIN = 8
};

/* At each step of a rescue, down to a share of the run's tolerance. */
static const double TIGHTENING = 0.8, LEAST_SHARE = 1e-6, LEAST_TOLERANCE = 1e-13;

void sim_creep_start(SimCreep *creep, SimPath *path, bool is_new_run) {
    if (is_new_run) *creep = (SimCreep){.steps_to_judge = FIRST_STEPS_TO_JUDGE, .tolerance = path->tolerance};
    path->tolerance = creep->tolerance;
    sim_creep_open_stretch(creep, path);
}

void sim_creep_open_stretch(SimCreep *creep, const SimPath *path) {
    creep->time = path->time;
    creep->steps = 0;
}

bool sim_creep_is_found(SimCreep *creep, const SimPath *path, double pace) {
    if (++creep->steps < creep->steps_to_judge) return false;
    creep->step = (path->time - creep->time) / (double)creep->steps;
    sim_creep_open_stretch(creep, path);
    return creep->step * pace < sim_time_scale(path->s);
}

SimRescue sim_creep_review_rescue(SimCreep *creep, SimPath *path, bool has_stepped) {
    bool has_helped = path->time - creep->time > GAIN * MOST_RESCUE_STEPS * creep->step;
    if (has_stepped && !has_helped && ++creep->steps < MOST_RESCUE_STEPS) {
        double least = sim_larger(LEAST_SHARE * creep->tolerance, LEAST_TOLERANCE);
        if (creep->steps > PLAIN_RESCUE_STEPS && path->step < GAIN * creep->step && path->tolerance > least)
            path->tolerance *= TIGHTENING;
        return SIM_RESCUE_GOES_ON;
    }
    path->tolerance = creep->tolerance;
    creep->steps_to_judge = has_helped ? FIRST_STEPS_TO_JUDGE : GAIN * creep->steps_to_judge;
    return has_helped ? SIM_RESCUE_HELPED : SIM_RESCUE_IN_VAIN;
}
