/* Finding equilibria.
 * Method: follow the dynamics in pseudo-time with a Rosenbrock method whose steps grow without bound, then finish with
 * a damped Newton's method. */
#include "runtime/analysis/steady.h"

#include "runtime/analysis/search.h"
#include "runtime/io/names.h"

#include <fenv.h>

enum {
    MOST_NEWTON_STEPS = 200, /* a triple root gains only a factor of 2/3 in each */
    MOST_POLISHING_STEPS = 20,
    MOST_HALVINGS = 40,
    MOST_ROUGH_STEPS = 1500,
    MOST_FINE_STEPS = 100000,
    MOST_FINE_STATES = 100, /* beyond this, factors are also costly enough to be used again */
};

#define STEP_TOLERANCE 1e-11 /* of Newton's method, relative to a state's size */
#define ROUGH_TOLERANCE 1e-2 /* enough to end in the right basin */
#define FINE_TOLERANCE 1e-6  /* where the path decides which of a continuum of equilibria is reached */
#define LEAST_GROWTH 4       /* of the step, for which new factors pay */
#define LONGEST_STEP 1e20    /* in units of the first */

/* The largest component, each in units of its `scale`. */
static double norm(const SimSearch *search, const double *vector, const double *scale) {
    double largest = 0;
    for (int32_t i = 0; i < search->n; i++)
        largest = isnan(vector[i]) ? INFINITY : sim_larger(largest, fabs(vector[i]) / scale[i]);
    return largest;
}

static bool move(SimSearch *search, const double *step, double length) {
    for (int32_t i = 0; i < search->n; i++) search->x[i] = search->from[i] + length * step[i];
    return sim_evaluate(search->s, SIM_STAGE_DERIVATIVES);
}

/* Lets relations and discrete variables follow the states, and differentiates. */
static bool accept(SimSearch *search, bool *had_event) {
    const SimModel *model = sim_model(search->s);
    *had_event = false;
    if (model->crossings.count + model->state_sets.count > 0 && !sim_accept_point(search->s, had_event)) return false;
    if (*had_event) return sim_handle_event(search->s) && sim_search_find_conserved(search);
    return sim_search_differentiate(search) &&
           (sim_search_still_conserves(search) || sim_search_find_conserved(search));
}

/* ---- Newton's method. ---- */

static double newton_step(SimSearch *search, double *step) {
    sim_copy(search->right_side, search->f, search->n);
    sim_search_solve(search, true, step);
    return norm(search, step, search->size);
}

/* Far out on a tail such as that of exp(-x), a derivative and its slopes are zero only because they underflow. */
static bool underflows(SimSearch *search) {
    feclearexcept(FE_UNDERFLOW);
    return !move(search, search->step, 0) || fetestexcept(FE_UNDERFLOW);
}

/* A singular matrix gives small steps also where its equations conflict, so each of them must hold as well. */
static bool is_at_rest(SimSearch *search) {
    const double *sizes = search->is_singular ? search->reach : search->size;
    bool has_flat_row = false;
    for (int32_t i = 0; i < search->n; i++) {
        double terms = sim_search_term_size(search, i, sizes);
        if (!isfinite(terms) || fabs(search->slope[i]) > SIM_RESIDUAL_TOLERANCE * terms) return false;
        has_flat_row |= terms == 0;
    }
    return sim_search_is_anchored(search) && (!has_flat_row || !underflows(search));
}

/* Shortens the step until the next one, with the same matrix, would be shorter than this. */
static bool take_damped_step(SimSearch *search, double length) {
    for (int32_t halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        double part = ldexp(1, -halvings);
        if (move(search, search->step, part) && newton_step(search, search->second_step) < (1 - part / 4) * length)
            return true;
    }
    move(search, search->step, 0);
    return false;
}

/* Goes on while the steps shrink, since a state may be far smaller than its nominal value. */
static bool polish(SimSearch *search, double length) {
    for (int32_t count = 0; count < MOST_POLISHING_STEPS; count++) {
        if (!move(search, search->step, 1)) return move(search, search->step, 0);
        if (length == 0 || !sim_search_differentiate(search)) break;
        sim_search_factor(search, 0);
        double next = newton_step(search, search->step);
        if (next > 0.75 * length) break;
        length = next;
    }
    return true;
}

static bool newton(SimSearch *search) {
    for (int32_t count = 0; count < MOST_NEWTON_STEPS; count++) {
        bool had_event = false;
        if (!accept(search, &had_event)) return false;
        sim_search_factor(search, 0);
        search->is_singular = search->matrix.rank < search->count;
        double length = newton_step(search, search->step);
        if (length <= STEP_TOLERANCE) return is_at_rest(search) && polish(search, length);
        /* Rounding in the derivatives, or the tolerance of a loop, may keep the steps from getting that small. */
        if (!take_damped_step(search, length)) return length < sqrt(STEP_TOLERANCE) && is_at_rest(search);
    }
    return false;
}

/* ---- Following the dynamics. ---- */

/* One step of the L-stable two-stage Rosenbrock method of order 2, which keeps that order with the factors of an
 * earlier Jacobian (Verwer et al., SIAM J. Sci. Comput. 20, 1999). Returns its error, relative to the states' peaks. */
static double rosenbrock_step(SimSearch *search, double h, bool may_keep_factors) {
    const double gamma = 1 + sqrt(0.5);
    double *first = search->step, *second = search->second_step;
    if (!may_keep_factors || search->shift != 1 / (gamma * h)) sim_search_factor(search, 1 / (gamma * h));
    for (int32_t i = 0; i < search->n; i++) search->right_side[i] = search->slope[i] / gamma;
    sim_search_solve(search, false, first);
    if (!move(search, first, 1)) return INFINITY;
    for (int32_t i = 0; i < search->n; i++) search->right_side[i] = (search->f[i] - 2 * first[i] / h) / gamma;
    sim_search_solve(search, false, second);
    for (int32_t i = 0; i < search->n; i++) {
        second[i] = (first[i] + second[i]) / 2;
        first[i] += second[i];
    }
    return move(search, first, 1) ? norm(search, second, search->peak) : INFINITY;
}

/* Measuring errors against the peak so far follows growth away from an unstable point, and lets a decay end early. */
static bool follow(SimSearch *search, double tolerance, int32_t most_steps) {
    double rate = norm(search, search->slope, search->reach);
    if (rate == 0) return true;
    for (int32_t i = 0; i < search->n; i++) {
        search->peak[i] = isnormal(search->from[i]) ? 0 : 1e-6 * search->reach[i];
        search->peak_terms[i] = 0;
        rate = fmax(rate, fabs(search->jacobian->values[search->tape->diagonal[i]]));
    }
    double h = 1e-3 / rate;
    bool is_large = search->n > MOST_FINE_STATES;
    for (int32_t count = 0; count < most_steps && h * rate < LONGEST_STEP; count++) {
        for (int32_t i = 0; i < search->n; i++) {
            search->peak[i] = sim_larger(search->peak[i], fabs(search->from[i]));
            search->peak_terms[i] = sim_larger(search->peak_terms[i], sim_search_term_size(search, i, search->reach));
        }
        double error = rosenbrock_step(search, h, is_large) / tolerance;
        bool had_event = false;
        if (error <= 1 && !accept(search, &had_event)) return false;
        double growth = had_event ? 0.1 : fmax(0.1, fmin(is_large ? 1000 : 8, 0.8 / sqrt(error)));
        if (!is_large || had_event || error > 1 || growth >= LEAST_GROWTH) h *= growth;
    }
    sim_copy(search->x, search->from, search->n);
    sim_copy(search->anchor, search->from, search->n);
    return true;
}

/* ---- Strategies. ---- */

/* After sim_initialize. */
static bool begin(SimSearch *search) {
    sim_copy(search->anchor, search->x, search->n);
    for (int32_t i = 0; i < search->n; i++) {
        search->nominals[i] = sim_nominal(search->s, SIM_FIRST_STATE + i);
        search->reach[i] = fabs(search->x[i]) + search->nominals[i];
    }
    return sim_search_find_conserved(search);
}

static bool begin_again(SimSearch *search) {
    return sim_initialize(search->s) && begin(search);
}

/* Where the matrix is singular, or a state has lost all that acted on it, as a temperature does when the flow stops. */
static bool depends_on_path(const SimSearch *search) {
    for (int32_t i = 0; i < search->n; i++)
        if (sim_search_term_size(search, i, search->reach) < SIM_RESIDUAL_TOLERANCE * search->peak_terms[i])
            return true;
    return search->is_singular;
}

static bool settle(SimSearch *search) {
    if (!search->is_linear && follow(search, ROUGH_TOLERANCE, MOST_ROUGH_STEPS) && newton(search)) {
        if (!depends_on_path(search) || search->n > MOST_FINE_STATES) return true;
        if (begin_again(search) && follow(search, FINE_TOLERANCE, MOST_FINE_STEPS) && newton(search)) return true;
    }
    return begin_again(search) && newton(search);
}

static _Noreturn void fail_to_converge(const SimSearch *search) {
    SimInstance *s = search->s;
    for (int32_t i = 0; i < search->n; i++)
        if (search->influence[i] == 0 && search->is_singular)
            sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE,
                     "found no equilibrium: no derivative depends on %s, so nothing holds it back",
                     sim_place_name(sim_model(s), SIM_FIRST_STATE + i).text);
    int32_t worst = 0;
    for (int32_t i = 1; i < search->n; i++)
        if (fabs(search->slope[i]) / search->reach[i] > fabs(search->slope[worst]) / search->reach[worst]) worst = i;
    sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "found no equilibrium: the search ended with %s = %g where %s = %g",
             sim_place_name(sim_model(s), SIM_FIRST_STATE + search->n + worst).text, search->slope[worst],
             sim_place_name(sim_model(s), SIM_FIRST_STATE + worst).text, search->from[worst]);
}

typedef struct {
    bool settles;
    const double *guess;
    SimEquilibrium *equilibrium;
} Request;

static void find(SimInstance *s, void *context) {
    const Request *request = context;
    *request->equilibrium = (SimEquilibrium){.is_isolated = true};
    if (s->path.size > 0 && s->model->delays.count + s->model->transports.count > 0)
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "cannot search for an equilibrium: the model has delays");
    if (!sim_initialize(s)) sim_fail_again(s);
    if (s->path.size == 0) return;
    SimSearch *search = sim_search_of(s);
    search->is_singular = false;
    memset(search->influence, 0, search->n * sizeof *search->influence);
    if (!begin(search)) sim_fail_again(s);
    if (request->guess) sim_copy(search->x, request->guess, search->n);
    if (!(request->settles ? settle(search) : newton(search))) fail_to_converge(search);
    bool needs_event = false;
    if (!sim_accept_point(s, &needs_event) || !sim_handle_event(s)) sim_fail_again(s);
    *request->equilibrium = (SimEquilibrium){search->conserved.count, .is_isolated = !search->is_singular};
}

bool sim_steady_settle(SimInstance *s, SimEquilibrium *equilibrium) {
    return sim_guard(s, find, &(Request){true, NULL, equilibrium});
}

bool sim_steady_near(SimInstance *s, const double *guess, SimEquilibrium *equilibrium) {
    return sim_guard(s, find, &(Request){false, guess, equilibrium});
}

bool sim_start_steady(SimInstance *s) {
    SimEquilibrium equilibrium;
    return sim_steady_settle(s, &equilibrium);
}
