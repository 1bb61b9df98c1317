/* Newton's method with an exact Jacobian, damped by the natural monotonicity test: a step is good if the correction
 * that the same factors give at its end is smaller than the step (Deuflhard, Newton Methods for Nonlinear
 * Problems, 3.3). That needs no scale for the residuals. While corrections shrink fast, the factors are kept. */
#include "runtime/algebra/loops.h"

enum { MOST_ITERATIONS = 100, MOST_POLISHING_STEPS = 8 };

/* Corrections are measured against the unknown's size plus this share of its nominal value. */
static const double NOMINAL_SHARE = 1e-2;
/* The accuracy, relative to the integrator's, so that the integrator sees a smooth function; and its bounds. */
static const double ACCURACY = 1e-4, FINEST_ACCURACY = 1e-14, COARSEST_ACCURACY = 1e-9;
/* Where no step helps, a correction this small is put down to rounding. */
static const double STALLED_ACCURACY = 1e-6;
static const double FAST_CONTRACTION = 0.01;
/* The share of the promised decrease that a step must achieve. The second keeps it on the path that leads from the
 * start to its own root: a full step must then contract to a quarter, as Kantorovich's theorem asks. */
static const double ANY_DESCENT = 1e-4, CAUTIOUS_DESCENT = 0.75;
/* Corrections below this are not pursued even for a tiny unknown. */
static const double SMALLEST_POLISHED = 1e-20;

static void take_point(const SimInstance *s, SimLoopSolver *solver) {
    for (int32_t i = 0; i < solver->size; i++) {
        solver->point[i] = s->v[solver->unknowns[i]];
        solver->weights[i] = 1 / (fabs(solver->point[i]) + NOMINAL_SHARE * solver->nominals[i]);
    }
}

static double size_of(const SimLoopSolver *solver, const double *change) {
    double sum = 0;
    for (int32_t i = 0; i < solver->size; i++) sum += fabs(change[i]) * solver->weights[i];
    return sum;
}

static bool is_negligible(const SimLoopSolver *solver, const double *change, double accuracy) {
    for (int32_t i = 0; i < solver->size; i++) {
        if (fabs(change[i]) > accuracy * fabs(solver->point[i])) return false;
    }
    return true;
}

static bool are_zero(const double *values, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (values[i] != 0) return false;
    }
    return true;
}

/* Singular factors ignore some equations, so these must be seen to hold. */
static bool holds_every_equation(const SimLoopSolver *solver) {
    const SimSparse *entries = &solver->tape.result;
    for (int32_t i = 0; sim_matrix_is_deficient(&solver->matrix) && i < solver->size; i++) {
        double terms = 0;
        for (int32_t k = entries->starts[i]; k < entries->starts[i + 1]; k++) {
            int32_t column = entries->columns[k];
            terms += fabs(entries->values[k]) * (fabs(solver->point[column]) + solver->nominals[column]);
        }
        if (fabs(solver->residuals[i]) > COARSEST_ACCURACY * terms + FINEST_ACCURACY) return false;
    }
    return true;
}

static void correct(const SimLoopSolver *solver, double *correction) {
    for (int32_t i = 0; i < solver->size; i++) correction[i] = -solver->residuals[i];
    sim_matrix_solve(&solver->matrix, correction);
}

/* The size of the correction after a share of the step; infinite if there is none. */
static double try_step(SimInstance *s, SimLoopSolver *solver, double damping) {
    for (int32_t i = 0; i < solver->size; i++) s->v[solver->unknowns[i]] = solver->point[i] + damping * solver->step[i];
    s->statistics.loop_iterations++;
    if (!sim_try_residuals(s, solver, solver->residuals)) return INFINITY;
    correct(solver, solver->correction);
    double size = size_of(solver, solver->correction);
    return isnan(size) ? INFINITY : size;
}

static bool return_to_point(SimInstance *s, SimLoopSolver *solver) {
    sim_set_unknowns(s, solver, solver->point);
    return sim_try_residuals(s, solver, solver->residuals);
}

static void run_jacobian(SimInstance *s, void *solver) {
    sim_evaluate_loop_jacobian(s, solver);
}

static bool renew_step(SimInstance *s, SimLoopSolver *solver) {
    if (!sim_try(s, run_jacobian, solver)) {
        if (!s->failure.is_recoverable) sim_fail_again(s);
        return false;
    }
    if (!sim_factor_loop(s, solver)) return false;
    correct(solver, solver->step);
    return true;
}

static bool are_rounding_errors(const SimInstance *s, const SimLoopSolver *solver) {
    for (int32_t i = 0; i < solver->size; i++) {
        if (fabs(solver->residuals[i]) > FINEST_ACCURACY) return false;
        double largest = sim_larger(sim_largest_operand(s, solver, i), NOMINAL_SHARE * s->largest_peak);
        if (fabs(solver->residuals[i]) > FINEST_ACCURACY * largest) return false;
    }
    return true;
}

/* Whether the last correction is within the tolerance of each unknown, and of each variable that may inherit it. */
static bool is_accurate(const SimInstance *s, const SimLoopSolver *solver) {
    double tolerance = s->settings.tolerance, largest = 0;
    if (!is_negligible(solver, solver->correction, tolerance)) return false;
    for (int32_t i = 0; solver->delicate_count > 0 && i < solver->size; i++)
        largest = sim_larger(largest, fabs(solver->correction[i]));
    for (int32_t i = 0; i < solver->delicate_count; i++)
        if (largest > tolerance * fabs(s->v[solver->delicate[i]])) return false;
    return true;
}

/* An unknown far below its nominal value may have no correct digit yet. It may also be zero, so this goes on only while
 * the corrections, of which the last had this size, shrink fast. */
static bool polish(SimInstance *s, SimLoopSolver *solver, double size) {
    for (int count = 0; count < MOST_POLISHING_STEPS; count++) {
        if (size < SMALLEST_POLISHED || is_accurate(s, solver)) break;
        take_point(s, solver);
        sim_copy(solver->step, solver->correction, solver->size);
        bool is_renewed = count > 0;
        double left = !is_renewed || renew_step(s, solver) ? try_step(s, solver, 1) : INFINITY;
        if (!(left < size)) return return_to_point(s, solver);
        if (is_renewed && left > size / 4) break;
        size = left;
    }
    return true;
}

/* A step far beyond the unknowns' own size may land near another root by luck. */
static double longest_damping(const SimLoopSolver *solver) {
    double damping = 1;
    for (int32_t i = 0; i < solver->size; i++)
        damping = sim_smaller(damping, (fabs(solver->point[i]) + solver->nominals[i]) / fabs(solver->step[i]));
    return damping;
}

static bool iterate(SimInstance *s, SimLoopSolver *solver, bool is_cautious, bool *has_reserve) {
    double descent = is_cautious ? CAUTIOUS_DESCENT : ANY_DESCENT;
    double accuracy =
        solver->size * sim_smaller(sim_larger(ACCURACY * s->settings.tolerance, FINEST_ACCURACY), COARSEST_ACCURACY);
    bool is_fresh = true, was_small = false;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (are_zero(solver->residuals, solver->size)) return true;
        take_point(s, solver);
        if (!*has_reserve && are_rounding_errors(s, solver)) {
            sim_copy(solver->reserve, solver->point, solver->size);
            *has_reserve = true;
        }
        if (is_fresh && !renew_step(s, solver)) return false;
        double size = size_of(solver, solver->step), damping = 1;
        if (!(size < INFINITY)) return false;
        double left = try_step(s, solver, 1);
        /* At a vertical tangent, corrections are small far from the solution; but then they do not stay small. */
        if (left <= accuracy && (left <= size / 2 || was_small || is_negligible(solver, solver->step, accuracy))) {
            return holds_every_equation(solver) && polish(s, solver, left);
        }
        was_small = left <= accuracy;
        if (!was_small && left >= size && !is_fresh) {
            is_fresh = true;
            if (!return_to_point(s, solver)) return false;
            continue;
        }
        if (is_cautious && !was_small) damping = longest_damping(solver);
        if (damping < 1) left = try_step(s, solver, damping);
        while (!was_small && !(left < size * (1 - damping * descent))) {
            if (damping * size <= accuracy || (size <= STALLED_ACCURACY && damping < 0.1)) {
                return size <= STALLED_ACCURACY && return_to_point(s, solver) && holds_every_equation(solver);
            }
            damping *= left > 10 * size ? 0.1 : 0.5;
            left = try_step(s, solver, damping);
        }
        is_fresh = damping < 1 || left > FAST_CONTRACTION * size;
        if (!is_fresh) sim_copy(solver->step, solver->correction, solver->size);
    }
    return false;
}

/* Where the Jacobian is nearly singular, corrections stay large even when nothing is left to correct. */
static bool solve(SimInstance *s, SimLoopSolver *solver, bool is_cautious) {
    if (!sim_try_residuals(s, solver, solver->residuals)) return false;
    bool has_reserve = false;
    if (iterate(s, solver, is_cautious, &has_reserve)) return true;
    if (!has_reserve) return false;
    sim_set_unknowns(s, solver, solver->reserve);
    return sim_try_residuals(s, solver, solver->residuals);
}

bool sim_newton(SimInstance *s, SimLoopSolver *solver) {
    return solve(s, solver, false);
}

bool sim_newton_cautiously(SimInstance *s, SimLoopSolver *solver) {
    if (solve(s, solver, true)) return true;
    sim_set_unknowns(s, solver, solver->start);
    return sim_newton(s, solver);
}
