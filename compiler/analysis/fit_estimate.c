/* Least squares within bounds, and the standard errors of the result.
 * Method: MINPACK's Levenberg-Marquardt routine, which knows no bounds, sees the residuals at the nearest point within
 * them. It is restarted until no unknown is held at a bound that the gradient would take it away from.
 * Residuals that are not noise may mean a local minimum, as when an oscillation is out of step with the data. Then the
 * fit is tried again, also from scattered guesses, on a part of each experiment that grows to the whole. */
#include "compiler/analysis/fit_problem.h"
#include "compiler/analysis/lapack.h"
#include "compiler/analysis/loaded.h"

#include <cminpack.h>
#include <math.h>
#include <string.h>

static const SharedLibrary minpack = {"libcminpack.so.1", "libcminpack1"};

typedef __typeof__(lmder) Lmder;

enum { MOST_ROUNDS = 20, MOST_RETRIES = 8, EVALUATIONS_PER_UNKNOWN = 100, LMDER_OUT_OF_EVALUATIONS = 5 };

#define CONVERGENCE 1e-10     /* relative change of the sum of squares, or of the unknowns */
#define FIRST_STEP_FACTOR 1.0 /* times the size of the unknowns; MINPACK's usual 100 leaps to absurd models */
#define LEAST_FIRST_STEP 1e-6 /* of the residuals' length; MINPACK takes a gain below CONVERGENCE for the end */
#define FAILED_RESIDUAL 1e100 /* makes the optimizer step back from values at which the model does not run */
#define RANK_TOLERANCE 1e-5   /* of a singular value; above the error of the sensitivities */

#define RETRY_WORK 3e8 /* equations evaluated, after which no retry begins */
#define FIRST_HORIZON 0.125
#define GOOD_FIT 1e-8 /* parts of the data's spread that a fit leaves unexplained */
#define POOR_FIT 0.1

typedef struct {
    FitProblem *problem;
    double horizon; /* later residuals count as zero */
    bool has_converged;
    double *values, *residuals;
    Matrix jacobian;
    IntVector moving; /* the unknowns that this round may change */
} Optimizer;

static double within_bounds(const Unknown *unknown, double value) {
    return fmax(unknown->low, fmin(unknown->high, value));
}

static double dot(const double *left, const double *right, int32_t count) {
    double sum = 0;
    FOR_EACH (i, count) sum += left[i] * right[i];
    return sum;
}

static double squares_of(const Optimizer *self) {
    return dot(self->residuals, self->residuals, self->problem->residual_count);
}

static void place(Optimizer *self, const double *x) {
    FOR_EACH (i, self->moving.count) {
        int32_t p = self->moving.items[i];
        self->values[p] = within_bounds(&self->problem->unknowns.items[p], x[i]);
    }
}

static void cut_at_horizon(const Optimizer *self, double *row) {
    FOR_EACH (i, self->problem->residual_count)
        if (self->problem->lateness.items[i] > self->horizon) row[i] = 0;
}

static bool find_residuals(const Optimizer *self, double *residuals) {
    bool is_found = fit_residuals(self->problem, self->values, residuals);
    cut_at_horizon(self, residuals);
    return is_found;
}

static bool find_jacobian(const Optimizer *self) {
    bool is_found = fit_jacobian(self->problem, self->values, self->jacobian);
    FOR_EACH (p, self->jacobian.rows) cut_at_horizon(self, &AT(self->jacobian, p, 0));
    return is_found;
}

/* `request` is 1 for the residuals and 2 for their derivatives; a negative answer stops MINPACK. */
static int evaluate(void *context, int m, int n, const double *x, double *residuals, double *jacobian, int stride,
                    int request) {
    Optimizer *self = context;
    place(self, x);
    if (request == 1) {
        if (!find_residuals(self, residuals))
            FOR_EACH (i, m) residuals[i] = FAILED_RESIDUAL;
        return 0;
    }
    if (!find_jacobian(self)) return -1;
    FOR_EACH (j, n) {
        int32_t p = self->moving.items[j];
        FOR_EACH (i, m)
            jacobian[(size_t)j * (size_t)stride + i] = x[j] == self->values[p] ? AT(self->jacobian, p, i) : 0;
    }
    return 0;
}

/* MINPACK bounds its first step by this factor times the length of the unknowns, each scaled by its effect on the
 * residuals, or by the factor alone if that length is zero. A guess far too small must not make that step negligible.
 */
static double first_step_factor(const Optimizer *self) {
    double length = 0;
    FOR_EACH (i, self->moving.count) {
        int32_t p = self->moving.items[i];
        const double *row = &AT(self->jacobian, p, 0);
        double effect = sqrt(dot(row, row, self->jacobian.columns));
        length = hypot(length, self->values[p] * (effect > 0 ? effect : 1));
    }
    return fmax(FIRST_STEP_FACTOR, LEAST_FIRST_STEP * sqrt(squares_of(self)) / (length > 0 ? length : 1));
}

/* Returns MINPACK's `info`, and whether it ended beyond a bound. */
static int minimize(Optimizer *self, Lmder *solve, bool *has_met_bound) {
    Arena *scratch = arena_scratch(self->problem->subject->arena);
    int m = self->problem->residual_count, n = self->moving.count, evaluations = 0, jacobians = 0;
    Matrix work = matrix_create(scratch, 6, n), long_work = matrix_create(scratch, n + 1, m);
    double *x = &AT(work, 5, 0);
    FOR_EACH (i, n) x[i] = self->values[self->moving.items[i]];
    int info = solve(evaluate, self, m, n, x, self->residuals, long_work.entries, m, CONVERGENCE, CONVERGENCE, 0,
                     EVALUATIONS_PER_UNKNOWN * (n + 1), &AT(work, 0, 0), 1, first_step_factor(self), 0, &evaluations,
                     &jacobians, NEW_ARRAY(scratch, int, n), &AT(work, 1, 0), &AT(work, 2, 0), &AT(work, 3, 0),
                     &AT(work, 4, 0), &AT(long_work, n, 0));
    place(self, x);
    *has_met_bound = false;
    FOR_EACH (i, n) *has_met_bound |= x[i] != self->values[self->moving.items[i]];
    arena_release(scratch);
    return info;
}

/* Returns whether the choice has gained an unknown. */
static bool choose_moving(Optimizer *self) {
    Arena *arena = self->problem->subject->arena;
    IntVector before = self->moving;
    bool has_gained = false;
    self->moving = (IntVector){0};
    FOR_EACH (p, self->jacobian.rows) {
        const Unknown *unknown = &self->problem->unknowns.items[p];
        double slope = dot(&AT(self->jacobian, p, 0), self->residuals, self->jacobian.columns);
        if ((self->values[p] <= unknown->low && slope >= 0) || (self->values[p] >= unknown->high && slope <= 0))
            continue;
        PUSH(arena, self->moving, p);
        bool was_moving = false;
        FOR_EACH (i, before.count) was_moving |= before.items[i] == p;
        has_gained |= !was_moving;
    }
    return has_gained;
}

/* The diagonal of s^2 (J'J)^-1, from the singular values of J with its columns scaled to length 1. */
static SimStatus find_errors(const Optimizer *self, Estimate *estimate) {
    Arena *arena = self->problem->subject->arena;
    Matrix scaled = self->jacobian, vectors;
    int32_t count = scaled.rows, m = scaled.columns;
    double *lengths = NEW_ARRAY(arena, double, count), *singular = NEW_ARRAY(arena, double, count), largest_effect = 0;
    FOR_EACH (p, count) {
        lengths[p] = sqrt(dot(&AT(scaled, p, 0), &AT(scaled, p, 0), m));
        largest_effect = fmax(largest_effect, lengths[p] * fabs(self->values[p]));
    }
    FOR_EACH (p, count) {
        /* Rounding must not be scaled up into an effect. */
        double size = fmax(fabs(self->values[p]), fabs(self->problem->unknowns.items[p].first_guess));
        bool has_effect = isnormal(lengths[p]) && (size == 0 || lengths[p] * size > 1e-12 * largest_effect);
        FOR_EACH (i, m) AT(scaled, p, i) = has_effect ? AT(scaled, p, i) / lengths[p] : 0;
    }
    SimStatus status = lapack_singular_values(arena, scaled, singular, &vectors);
    if (status != SIM_DONE) return status;
    double squares = squares_of(self);
    estimate->rms = sqrt(squares / m);
    FOR_EACH (p, count) {
        double variance = 0;
        FOR_EACH (k, count)
            if (singular[k] > RANK_TOLERANCE)
                variance += pow(AT(vectors, k, p) / singular[k], 2);
            else if (fabs(AT(vectors, k, p)) > sqrt(RANK_TOLERANCE))
                variance = INFINITY;
        estimate->errors[p] = isinf(variance) ? INFINITY
                              : m > count     ? sqrt(variance * squares / (m - count)) / lengths[p]
                                              : NAN;
    }
    return SIM_DONE;
}

static SimStatus report_failed_run(const Optimizer *self) {
    const FitProblem *problem = self->problem;
    Text values = {.arena = problem->subject->arena};
    FOR_EACH (p, problem->unknowns.count)
        text_printf(&values, "%s%s = %g", p > 0 ? ", " : "", problem->unknowns.items[p].name, self->values[p]);
    sim_refuse("cannot fit: with %s the model %s", text_string(&values),
               !problem->failed                               ? "terminates before the data end"
               : sim_failure(problem->failed)->is_interrupted ? "needs too many steps"
                                                              : "does not run");
    return problem->failed ? subject_report_failure(problem->failed) : SIM_FAILED;
}

/* Leaves the residuals and the Jacobian of its result. False if the model does not run there. */
static bool descend(Optimizer *self, Lmder *solve) {
    bool has_met_bound = false;
    self->moving.count = 0;
    for (int round = 0, info = 1;; round++) {
        if (!find_residuals(self, self->residuals) || !find_jacobian(self)) return false;
        bool has_work = (choose_moving(self) || has_met_bound) && self->moving.count > 0;
        self->has_converged = !has_work && info > 0 && info != LMDER_OUT_OF_EVALUATIONS;
        if (!has_work || round == MOST_ROUNDS) return true;
        info = minimize(self, solve, &has_met_bound);
    }
}

/* Whether more than this part of the spread is unexplained, and residuals resemble those of the row before. */
static bool has_pattern(const Optimizer *self, double part) {
    const FitProblem *problem = self->problem;
    double resemblance = 0;
    FOR_EACH (k, problem->experiments.count) {
        const FitExperiment *experiment = problem->experiments.items[k];
        int32_t first = experiment->first_residuals[0], lag = experiment->measured.count;
        resemblance += dot(self->residuals + first, self->residuals + first + lag,
                           experiment->first_residuals[experiment->table.row_count - 1] - first - lag);
    }
    return squares_of(self) > part * problem->spread && resemblance > squares_of(self) / 3;
}

/* Attempt 0 has the first guesses; later ones have them scaled by factors between 1/10 and 10. */
static Optimizer begin_attempt(FitProblem *problem, int32_t attempt, double horizon) {
    Arena *arena = problem->subject->arena;
    int32_t count = problem->unknowns.count;
    Optimizer self = {.problem = problem,
                      .horizon = horizon,
                      .values = NEW_ARRAY(arena, double, count),
                      .residuals = NEW_ARRAY(arena, double, problem->residual_count),
                      .jacobian = matrix_create(arena, count, problem->residual_count)};
    FOR_EACH (p, count) {
        const Unknown *unknown = &problem->unknowns.items[p];
        double decades = 2 * fmod(0.5 + attempt * M_SQRT2 * sqrt(p + 1.5), 1) - 1;
        self.values[p] = within_bounds(unknown, unknown->first_guess * pow(10, decades));
    }
    return self;
}

static bool descend_gradually(Optimizer *self, Lmder *solve) {
    while (descend(self, solve)) {
        if (self->horizon >= 1) return true;
        self->horizon *= 2;
    }
    return false;
}

SimStatus fit_estimate(FitProblem *problem, Estimate *estimate) {
    Lmder *solve = (Lmder *)loaded_function(minpack, "lmder");
    if (!solve) return SIM_WRONG_USAGE;
    Optimizer best = begin_attempt(problem, 0, 1);
    if (!descend(&best, solve)) return report_failed_run(&best);
    bool is_exact = problem->is_exact;
    FOR_EACH (attempt, MOST_RETRIES) {
        bool is_doubtful =
            !best.has_converged || has_pattern(&best, GOOD_FIT) || squares_of(&best) > POOR_FIT * problem->spread;
        if (!is_doubtful || problem->work > RETRY_WORK) break;
        Optimizer other = begin_attempt(problem, attempt, FIRST_HORIZON);
        /* A gain within rounding would only move values that the data leave open. */
        if (!descend_gradually(&other, solve) || squares_of(&other) > 0.99 * squares_of(&best)) continue;
        best = other;
        is_exact = problem->is_exact;
    }
    *estimate = (Estimate){.values = best.values,
                           .errors = NEW_ARRAY(problem->subject->arena, double, problem->unknowns.count),
                           .has_converged = best.has_converged,
                           .is_exact = is_exact,
                           .is_poor = has_pattern(&best, POOR_FIT)};
    return find_errors(&best, estimate);
}
