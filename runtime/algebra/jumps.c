/* Between events, continuity picks the root of a loop. Where an event makes the solution jump, the last one is a poor
 * guide: when a short circuit is cleared, it leads to the root at zero voltage that a power load also allows. The root
 * that the run began with is then tried as a guess too. */
#include "runtime/algebra/loops.h"

/* Changes, relative to an unknown's size and nominal value. */
static const double JUMP = 0.5, UNMOVED = 1e-6;

static double change_of(const SimLoopSolver *solver, int32_t i, double from, double to) {
    return fabs(to - from) / (sim_smaller(fabs(from), fabs(to)) + solver->nominals[i]);
}

/* Whether the root in `v` is nearer to the initial one than `first`, and keeps what is not zero and has never
 * jumped, such as an angle that has wound up. */
static bool is_better(const SimInstance *s, const SimLoopSolver *solver, const double *first) {
    const double *initial = solver->initial_root;
    double gain = 0;
    for (int32_t i = 0; i < solver->size; i++) {
        double other = s->v[solver->unknowns[i]];
        bool is_kept = !solver->has_jumped[i] && change_of(solver, i, solver->start[i], first[i]) < UNMOVED &&
                       change_of(solver, i, 0, first[i]) > UNMOVED;
        if (is_kept && change_of(solver, i, first[i], other) > JUMP) return false;
        gain += change_of(solver, i, initial[i], first[i]) - change_of(solver, i, initial[i], other);
    }
    return gain > JUMP;
}

bool sim_review_jump(SimInstance *s, SimLoopSolver *solver) {
    if (s->phase != SIM_PHASE_EVENT || solver->size == 1) return true;
    if (s->v[SIM_TIME] == s->settings.start) {
        sim_get_unknowns(s, solver, solver->initial_root);
        memset(solver->has_jumped, 0, solver->size * sizeof *solver->has_jumped);
        return true;
    }
    bool has_jumped = false;
    for (int32_t i = 0; i < solver->size; i++) {
        double change = change_of(solver, i, solver->start[i], s->v[solver->unknowns[i]]);
        has_jumped |= change > JUMP;
        solver->has_jumped[i] |= change > UNMOVED;
    }
    if (!has_jumped) return true;
    double *first = solver->first_root;
    sim_get_unknowns(s, solver, first);
    sim_set_unknowns(s, solver, solver->initial_root);
    if (sim_newton(s, solver) && is_better(s, solver, first)) return true;
    sim_set_unknowns(s, solver, first);
    return sim_newton(s, solver);
}
