/* Where the nonlinear loops start from during integration; see loops.h. */
#include "runtime/algebra/loops.h"

void sim_track_loops(SimInstance *s) {
    if (!sim_has_nonlinear_loop(s, SIM_DYNAMIC_PROGRAM)) return;
    s->is_tracking = true;
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_DERIVATIVES);
    s->is_tracking = false;
    sim_run_stages(s, SIM_STAGE_CROSSINGS, SIM_STAGE_OUTPUTS);
    if (s->tracked) return;
    size_t count = 0;
    for (int32_t i = 0; i < s->model->loops.count; i++) count += s->loops[i].is_tracked ? s->loops[i].size : 0;
    for (int i = 0; i < 2; i++) s->guesses[i] = SIM_NEW(s, double, count);
    s->tracked = SIM_NEW(s, int32_t, count);
    for (int32_t i = 0; i < s->model->loops.count; i++) {
        const SimLoopSolver *solver = &s->loops[i];
        for (int32_t j = 0; solver->is_tracked && j < solver->size; j++)
            s->tracked[s->tracked_count++] = solver->unknowns[j];
    }
}

void sim_remember_guesses(SimInstance *s) {
    if (s->setbacks > 0) s->setbacks--;
    for (int32_t i = 0; i < s->tracked_count; i++) {
        s->guesses[0][i] = s->guesses[1][i];
        s->guesses[1][i] = s->v[s->tracked[i]];
    }
}

void sim_recall_guesses(SimInstance *s, double share_of_step) {
    for (int32_t i = 0; i < s->tracked_count; i++) {
        s->v[s->tracked[i]] = s->guesses[1][i] + (1 - share_of_step) * (s->guesses[0][i] - s->guesses[1][i]);
    }
}
