/* The compiler judges the chain of assignments in a torn loop near the start values. If it amplifies far more in the
 * run, the last bit of a tearing variable moves the end of the chain visibly, and a solver that looks at corrections
 * or at the amplified matrix sees nothing wrong. The residuals show it. */
#include "runtime/algebra/loops.h"

enum { LONG_CHAIN = 8 };

/* Residuals, relative to the largest operand of their equation plus SMALLEST_OPERAND. One below a share of the
 * tolerance is left. One beyond GROSS_RESIDUAL is too large for a correction of first order. */
static const double SMALLEST_OPERAND = 1e-2, SHARE_OF_TOLERANCE = 0.1, FINEST_RESIDUAL = 1e-11, GROSS_RESIDUAL = 1e-3;

static double worst_residual(const SimInstance *s, const SimLoopSolver *solver, double negligible) {
    double worst = 0;
    for (int32_t i = 0; i < solver->size; i++) {
        double residual = fabs(solver->residuals[i]);
        if (residual <= negligible * SMALLEST_OPERAND) continue;
        worst = sim_larger(worst, residual / (sim_largest_operand(s, solver, i) + SMALLEST_OPERAND));
    }
    return worst;
}

/* Makes the correction that the tearing variables are too coarse to hold, by adding its effect to each link. */
static void polish(SimInstance *s, SimLoopSolver *solver) {
    if (!s->chain_changes) s->chain_changes = SIM_NEW(s, double, s->model->summary.value_count);
    double *changes = s->chain_changes;
    SimRange links = {solver->row->steps.first, solver->row->steps.count - solver->size};
    sim_copy(solver->step, solver->residuals, solver->size);
    sim_matrix_solve(&solver->matrix, solver->step);
    for (int32_t i = 0; i < solver->size; i++) changes[solver->unknowns[i]] = -solver->step[i];
    sim_sweep_steps(s, links, changes);
    for (int32_t i = 0; i < solver->size + links.count; i++) {
        int32_t place =
            i < solver->size ? solver->unknowns[i] : s->model->steps.rows[links.first + i - solver->size].target;
        if (isfinite(changes[place])) s->v[place] += changes[place];
        changes[place] = 0;
    }
}

bool sim_settle_chain(SimInstance *s, SimLoopSolver *solver) {
    if (solver->row->steps.count <= solver->size + LONG_CHAIN) return true;
    double negligible = sim_larger(SHARE_OF_TOLERANCE * s->settings.tolerance, FINEST_RESIDUAL);
    double worst = worst_residual(s, solver, negligible);
    if (worst <= negligible) return true;
    if (!(solver->row->flags & SIM_LOOP_IS_LINEAR)) {
        /* Newton's method may have stopped short of the last bit. */
        sim_get_unknowns(s, solver, solver->offsets); /* which no continuation needs now */
        if (!sim_newton(s, solver)) {
            sim_set_unknowns(s, solver, solver->offsets);
            sim_try_residuals(s, solver, solver->residuals);
        }
        worst = worst_residual(s, solver, negligible);
        if (worst <= negligible) return true;
    }
    if (worst > GROSS_RESIDUAL) {
        sim_record_lost_digits(s, solver);
        return false;
    }
    polish(s, solver);
    return true;
}
