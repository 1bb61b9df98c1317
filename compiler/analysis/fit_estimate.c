/* Least squares within bounds, and the standard errors of the result.
 * Method: MINPACK's Levenberg-Marquardt routine, which knows no bounds, sees the residuals at the nearest point within
 * them. It is restarted until no unknown is held at a bound that the gradient would take it away from. */
#include "compiler/analysis/fit_problem.h"
#include "compiler/analysis/loaded.h"

#include <cminpack.h>
#include <math.h>
#include <string.h>

static const SharedLibrary minpack = {"libcminpack.so.1", "libcminpack1"};

enum { MOST_ROUNDS = 20, EVALUATIONS_PER_UNKNOWN = 100, LMDER_OUT_OF_EVALUATIONS = 5 };

#define CONVERGENCE 1e-10     /* relative change of the sum of squares, or of the unknowns */
#define FIRST_STEP_FACTOR 1.0 /* times the size of the unknowns; MINPACK's usual 100 leaps to absurd models */
#define FAILED_RESIDUAL 1e100 /* makes the optimizer step back from values at which the model does not run */
#define RANK_TOLERANCE 1e-5   /* of a singular value; above the error of the sensitivities */

typedef struct {
    FitProblem *problem;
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

static void place(Optimizer *self, const double *x) {
    FOR_EACH (i, self->moving.count) {
        int32_t p = self->moving.items[i];
        self->values[p] = within_bounds(&self->problem->unknowns.items[p], x[i]);
    }
}

/* `request` is 1 for the residuals and 2 for their derivatives; a negative answer stops MINPACK. */
static int evaluate(void *context, int m, int n, const double *x, double *residuals, double *jacobian, int stride,
                    int request) {
    Optimizer *self = context;
    place(self, x);
    if (request == 1) {
        if (!fit_residuals(self->problem, self->values, residuals))
            FOR_EACH (i, m) residuals[i] = FAILED_RESIDUAL;
        return 0;
    }
    if (!fit_jacobian(self->problem, self->values, self->jacobian)) return -1;
    FOR_EACH (j, n) {
        int32_t p = self->moving.items[j];
        FOR_EACH (i, m)
            jacobian[(size_t)j * (size_t)stride + i] = x[j] == self->values[p] ? AT(self->jacobian, p, i) : 0;
    }
    return 0;
}

/* Returns MINPACK's `info`, and whether it ended beyond a bound. */
static int minimize(Optimizer *self, __typeof__(lmder) *solve, bool *has_met_bound) {
    Arena *scratch = arena_scratch(self->problem->subject->arena);
    int m = self->problem->residual_count, n = self->moving.count, evaluations = 0, jacobians = 0;
    Matrix work = matrix_create(scratch, 6, n), long_work = matrix_create(scratch, n + 1, m);
    double *x = &AT(work, 5, 0);
    FOR_EACH (i, n) x[i] = self->values[self->moving.items[i]];
    int info = solve(evaluate, self, m, n, x, self->residuals, long_work.entries, m, CONVERGENCE, CONVERGENCE, 0,
                     EVALUATIONS_PER_UNKNOWN * (n + 1), &AT(work, 0, 0), 1, FIRST_STEP_FACTOR, 0, &evaluations,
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
        bool has_effect = lengths[p] > 0 && (size == 0 || lengths[p] * size > 1e-12 * largest_effect);
        FOR_EACH (i, m) AT(scaled, p, i) = has_effect ? AT(scaled, p, i) / lengths[p] : 0;
    }
    SimStatus status = matrix_singular_values(arena, scaled, singular, &vectors);
    if (status != SIM_DONE) return status;
    double squares = dot(self->residuals, self->residuals, m);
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
               problem->failed ? "does not run" : "terminates before the data end");
    return problem->failed ? subject_report_failure(problem->failed) : SIM_FAILED;
}

SimStatus fit_estimate(FitProblem *problem, Estimate *estimate) {
    __typeof__(lmder) *solve = (__typeof__(lmder) *)loaded_function(minpack, "lmder");
    if (!solve) return SIM_WRONG_USAGE;
    Arena *arena = problem->subject->arena;
    int32_t count = problem->unknowns.count;
    *estimate = (Estimate){.values = NEW_ARRAY(arena, double, count), .errors = NEW_ARRAY(arena, double, count)};
    Optimizer self = {.problem = problem,
                      .values = estimate->values,
                      .residuals = NEW_ARRAY(arena, double, problem->residual_count),
                      .jacobian = matrix_create(arena, count, problem->residual_count)};
    FOR_EACH (p, count)
        self.values[p] = within_bounds(&problem->unknowns.items[p], problem->unknowns.items[p].first_guess);
    bool has_met_bound = false;
    for (int round = 0, info = 1;; round++) {
        if (!fit_residuals(problem, self.values, self.residuals) || !fit_jacobian(problem, self.values, self.jacobian))
            return report_failed_run(&self);
        bool has_work = (choose_moving(&self) || has_met_bound) && self.moving.count > 0;
        bool is_stuck = info <= 0 || info == LMDER_OUT_OF_EVALUATIONS;
        estimate->has_converged = !has_work && !is_stuck;
        if (!has_work || round == MOST_ROUNDS) return find_errors(&self, estimate);
        info = minimize(&self, solve, &has_met_bound);
    }
}
