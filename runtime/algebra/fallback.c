/* What is tried when Newton's method fails, in this order:
 *   1. a trust region (Levenberg-Marquardt) on finite differences, which copes with singular and infinite slopes;
 *   2. continuation along r(x) = (1 - lambda) r(start), which stays near the branch of the start values;
 *   3. both the first and Newton's method from other starts, further and further away.
 * Only Newton's method declares a solution. */
#include "runtime/algebra/loops.h"

enum {
    LARGEST_DENSE = 300, /* the trust region takes the cube of this per iteration */
    TRUST_ITERATIONS = 200,
    CONTINUATION_STEPS = 100,
    OTHER_STARTS = 24,
    NEARBY_STARTS = 4,
    SMALL_LOOP = 40,
};

static const double FIRST_DAMPING = 1e-3, LARGEST_DAMPING = 1e12, SLOWEST_DESCENT = 1e-6;
static const double SMALLEST_CONTINUATION = 1e-4;

/* Views of a solver's `work`. */
typedef struct {
    double *point, *residuals, *trial, *step, *row_scales, *column_scales, *best, *start_residuals;
} Work;

static Work work_of(const SimLoopSolver *solver) {
    double *at = solver->work;
    size_t n = solver->size;
    return (Work){at, at + n, at + 2 * n, at + 3 * n, at + 4 * n, at + 5 * n, at + 6 * n, at + 7 * n};
}

void sim_prepare_search(SimInstance *s, SimLoopSolver *solver) {
    if (solver->work) return;
    size_t n = solver->size;
    if (n <= LARGEST_DENSE) {
        solver->normal = sim_dense_create(s, solver->size);
        solver->jacobian = SIM_NEW(s, double, n *n);
    }
    solver->work = SIM_NEW(s, double, n * sizeof(Work) / sizeof(double *));
}

/* By columns, for steps relative to the unknowns' sizes. A column is zero where neither side can be evaluated. */
static void difference(SimInstance *s, SimLoopSolver *solver, const Work *work) {
    size_t n = solver->size;
    for (size_t j = 0; j < n; j++) {
        double *column = solver->jacobian + j * n, *unknown = &s->v[solver->unknowns[j]], step = sqrt(DBL_EPSILON);
        work->column_scales[j] = fabs(work->point[j]) + solver->nominals[j];
        *unknown = work->point[j] + step * work->column_scales[j];
        bool is_known = sim_try_residuals(s, solver, column);
        if (!is_known) {
            step = -step;
            *unknown = work->point[j] + step * work->column_scales[j];
            is_known = sim_try_residuals(s, solver, column);
        }
        *unknown = work->point[j];
        for (size_t i = 0; i < n; i++) column[i] = is_known ? (column[i] - work->residuals[i]) / step : 0;
    }
}

static void scale_rows(SimLoopSolver *solver, const Work *work, bool are_scales_new) {
    size_t n = solver->size;
    for (size_t i = 0; i < n; i++) {
        double largest = 1e-3 * fabs(work->residuals[i]);
        for (size_t j = 0; j < n; j++) largest = sim_larger(largest, fabs(solver->jacobian[j * n + i]));
        if (are_scales_new) work->row_scales[i] = largest > DBL_MIN ? 1 / largest : 1;
        for (size_t j = 0; j < n; j++) solver->jacobian[j * n + i] *= work->row_scales[i];
    }
}

static double squared_norm(const SimLoopSolver *solver, const Work *work, const double *residuals) {
    double sum = 0;
    for (int32_t i = 0; i < solver->size; i++)
        sum += residuals[i] * work->row_scales[i] * residuals[i] * work->row_scales[i];
    return sum;
}

/* Solves (J'J + damping I) step = -J'r, and returns the squared norm of the residuals there. */
static double try_damping(SimInstance *s, SimLoopSolver *solver, const Work *work, double damping) {
    size_t n = solver->size;
    for (size_t j = 0; j < n; j++) {
        const double *column = solver->jacobian + j * n;
        work->step[j] = 0;
        for (size_t i = 0; i < n; i++) work->step[j] -= column[i] * work->residuals[i] * work->row_scales[i];
        for (size_t k = 0; k <= j; k++) {
            double sum = k == j ? damping : 0;
            for (size_t i = 0; i < n; i++) sum += column[i] * solver->jacobian[k * n + i];
            solver->normal.entries[j * n + k] = solver->normal.entries[k * n + j] = sum;
        }
    }
    if (!sim_dense_factor(&solver->normal)) return INFINITY;
    sim_dense_solve(&solver->normal, work->step);
    for (size_t j = 0; j < n; j++) s->v[solver->unknowns[j]] = work->point[j] + work->step[j] * work->column_scales[j];
    s->statistics.loop_iterations++;
    return sim_try_residuals(s, solver, work->trial) ? squared_norm(solver, work, work->trial) : INFINITY;
}

/* Leaves the lowest point that it finds in `work.point`. */
static bool descend(SimInstance *s, SimLoopSolver *solver, const Work *work) {
    sim_get_unknowns(s, solver, work->point);
    if (!solver->jacobian || !sim_try_residuals(s, solver, work->residuals)) return false;
    double damping = FIRST_DAMPING;
    for (int iteration = 0; iteration < TRUST_ITERATIONS; iteration++) {
        difference(s, solver, work);
        scale_rows(solver, work, iteration % 20 == 0);
        double norm = squared_norm(solver, work, work->residuals), trial = INFINITY;
        while (damping < LARGEST_DAMPING && !((trial = try_damping(s, solver, work, damping)) < norm)) damping *= 8;
        if (!(trial < norm)) break;
        sim_get_unknowns(s, solver, work->point);
        sim_copy(work->residuals, work->trial, solver->size);
        damping = sim_larger(damping / 10, DBL_EPSILON);
        if (trial > norm * (1 - SLOWEST_DESCENT) || trial < DBL_EPSILON * DBL_EPSILON) break;
    }
    sim_set_unknowns(s, solver, work->point);
    return sim_newton(s, solver);
}

static bool continue_from_start(SimInstance *s, SimLoopSolver *solver, const Work *work) {
    sim_copy(work->point, solver->start, solver->size);
    sim_set_unknowns(s, solver, work->point);
    if (!sim_try_residuals(s, solver, work->start_residuals)) return false;
    double lambda = 0, step = 0.1;
    solver->has_offsets = true;
    for (int i = 0; i < CONTINUATION_STEPS && lambda < 1 && step > SMALLEST_CONTINUATION; i++) {
        double next = sim_smaller(lambda + step, 1);
        for (int32_t j = 0; j < solver->size; j++) solver->offsets[j] = (1 - next) * work->start_residuals[j];
        if (sim_newton(s, solver)) {
            sim_get_unknowns(s, solver, work->point);
            lambda = next;
            step *= 2;
        } else {
            sim_set_unknowns(s, solver, work->point);
            step /= 4;
        }
    }
    solver->has_offsets = false;
    return lambda == 1;
}

/* The additive sequence of the golden ratio spreads evenly, and needs no state. Most variables are positive, so the
 * starts move up first, then down, then either way. */
static void move_start(SimInstance *s, const SimLoopSolver *solver, int attempt) {
    double reach = pow(10, floor(attempt / 4.0) - 2);
    for (int32_t i = 0; i < solver->size; i++) {
        double share = fmod((attempt * solver->size + i + 1) * 0.6180339887498949, 1);
        double shift = attempt % 4 == 0 ? share : attempt % 4 == 1 ? -share : 2 * share - 1;
        s->v[solver->unknowns[i]] = solver->start[i] + reach * shift * (fabs(solver->start[i]) + solver->nominals[i]);
    }
}

bool sim_search_harder(SimInstance *s, SimLoopSolver *solver) {
    sim_prepare_search(s, solver);
    Work work = work_of(solver);
    if (descend(s, solver, &work)) return true;
    sim_copy(work.best, work.point, solver->size);
    if (continue_from_start(s, solver, &work)) return true;
    int attempts = solver->size <= SMALL_LOOP ? OTHER_STARTS : NEARBY_STARTS;
    for (int attempt = 0; attempt < attempts; attempt++) {
        move_start(s, solver, attempt);
        if (sim_newton(s, solver)) return true;
        move_start(s, solver, attempt);
        if (solver->size <= SMALL_LOOP && descend(s, solver, &work)) return true;
    }
    sim_set_unknowns(s, solver, work.best);
    return false;
}
