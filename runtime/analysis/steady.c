/* Finding equilibria.
 * Method: follow the dynamics in pseudo-time with a Rosenbrock method whose steps grow without bound, then finish with
 * a damped Newton's method. A conserved quantity w.x makes the Jacobian singular, so the equation that depends on the
 * others is replaced by w.x = const. The w are the left null vectors that the Jacobian and the derivatives share at
 * several points. */
#include "runtime/analysis/steady.h"

#include "runtime/analysis/echelon.h"
#include "runtime/core/services.h"
#include "runtime/io/names.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBE_COUNT = 3,
    MOST_NEWTON_STEPS = 200, /* a triple root gains only a factor of 2/3 in each */
    MOST_POLISHING_STEPS = 20,
    MOST_HALVINGS = 40,
    MOST_ROUGH_STEPS = 1500,
    MOST_FINE_STEPS = 100000,
    MOST_FINE_STATES = 100,
    VECTOR_COUNT = 12
};

#define NEGLIGIBLE_PIVOT 1e-13
#define STEP_TOLERANCE 1e-11    /* of Newton's method, relative to a state's size */
#define RESIDUAL_TOLERANCE 1e-9 /* of a derivative, relative to its terms */
#define ROUGH_TOLERANCE 1e-2    /* enough to end in the right basin */
#define FINE_TOLERANCE 1e-6     /* where the path decides which of a continuum of equilibria is reached */
#define LONGEST_STEP 1e20       /* in units of the first */

typedef struct {
    SimInstance *s;
    int32_t n;
    double *x, *f; /* in `v` */
    SimReference *states, *derivatives;
    double *jacobian;
    SimEchelon matrix;
    int32_t conserved_count;
    double *conserved;  /* a row of weights for each */
    int32_t *replaced;  /* the equation that each stands in for */
    double *anchor;     /* states at which the conserved quantities have their values */
    double *reach;      /* the size of each state at the start, or its nominal value */
    double *influence;  /* of each state on the derivatives; zero for one such as the angle of a free shaft */
    double *peak_terms; /* of each derivative along the path */
    double *size, *peak, *from, *slope, *right_side, *step, *second_step;
    bool is_linear, is_singular;
} Search;

static void copy(const Search *search, double *target, const double *source) {
    memcpy(target, source, sizeof(double) * (size_t)search->n);
}

static double dot(const Search *search, const double *left, const double *right) {
    double sum = 0;
    for (int32_t i = 0; i < search->n; i++) sum += left[i] * right[i];
    return sum;
}

/* The largest component, each in units of its `scale`. */
static double norm(const Search *search, const double *vector, const double *scale) {
    double largest = 0;
    for (int32_t i = 0; i < search->n; i++)
        largest = isnan(vector[i]) ? INFINITY : fmax(largest, fabs(vector[i]) / scale[i]);
    return largest;
}

static bool move(Search *search, const double *step, double length) {
    for (int32_t i = 0; i < search->n; i++) search->x[i] = search->from[i] + length * step[i];
    return sim_evaluate(search->s, SIM_STAGE_DERIVATIVES);
}

/* Makes the present point the one that `move` starts from, and differentiates there. */
static bool differentiate(Search *search) {
    if (!sim_evaluate(search->s, SIM_STAGE_DERIVATIVES)) return false;
    copy(search, search->from, search->x);
    copy(search, search->slope, search->f);
    for (int32_t i = 0; i < search->n; i++)
        search->size[i] = fabs(search->x[i]) + sim_nominal(search->s, search->states[i]);
    if (!sim_jacobian(search->s, search->derivatives, search->n, search->states, search->n, search->jacobian))
        return false;
    /* An infinite slope, as of sqrt(h) at an empty tank, is left to the step control. */
    for (int32_t i = 0; i < search->n * search->n; i++)
        if (!isfinite(search->jacobian[i])) search->jacobian[i] = 0;
    return true;
}

/* How large the terms of a derivative are, if the states have these sizes. */
static double term_size(const Search *search, int32_t equation, const double *sizes) {
    double sum = 0;
    for (int32_t j = 0; j < search->n; j++) sum += fabs(search->jacobian[equation * search->n + j]) * sizes[j];
    return sum;
}

/* ---- Conserved quantities. ---- */

/* Fills one block of columns with the Jacobian and the derivatives at a point near `centre`, or else at it. */
static bool probe(Search *search, const double *centre, int32_t block) {
    int32_t n = search->n, width = search->matrix.column_count;
    for (int32_t i = 0; i < n; i++) {
        double scatter = fmod(0.6180339887498949 * (i + 1) * (block + 1), 1);
        search->x[i] = centre[i] + (block > 0 ? 0.02 * scatter * search->reach[i] : 0);
    }
    if (!differentiate(search)) {
        copy(search, search->x, centre);
        if (!differentiate(search)) return false;
    }
    for (int32_t i = 0; i < n; i++) {
        double *row = search->matrix.entries + (size_t)i * (size_t)width, *part = row + block * (n + 1);
        for (int32_t j = 0; j < n; j++) {
            part[j] = search->jacobian[i * n + j] * search->reach[j];
            search->is_linear &= part[j] == row[j];
            search->influence[j] += fabs(part[j]);
        }
        part[n] = search->slope[i];
    }
    return true;
}

static bool find_conserved(Search *search) {
    SimEchelon *matrix = &search->matrix;
    double *centre = search->second_step;
    copy(search, centre, search->x);
    matrix->column_count = PROBE_COUNT * (search->n + 1);
    search->is_linear = sim_model(search->s)->crossings.count == 0;
    for (int32_t block = 0; block < PROBE_COUNT; block++)
        if (!probe(search, centre, block)) return false;
    sim_echelon_factor(matrix, NEGLIGIBLE_PIVOT);
    search->conserved_count = search->n - matrix->rank;
    for (int32_t k = 0; k < search->conserved_count; k++) {
        search->replaced[k] = matrix->rows[matrix->rank + k];
        sim_echelon_dependency(matrix, matrix->rank + k, search->conserved + k * search->n);
    }
    copy(search, search->x, centre);
    return differentiate(search);
}

/* False once the states have left the region in which the quantities were conserved, as where a limit ends. */
static bool are_still_conserved(const Search *search) {
    for (int32_t k = 0; k < search->conserved_count; k++) {
        const double *weights = search->conserved + k * search->n;
        double terms = 0;
        for (int32_t i = 0; i < search->n; i++)
            if (weights[i] != 0) terms += fabs(weights[i]) * (term_size(search, i, search->size) + fabs(search->f[i]));
        if (fabs(dot(search, weights, search->f)) > RESIDUAL_TOLERANCE * terms) return false;
    }
    return true;
}

/* Lets relations and discrete variables follow the states, and differentiates. */
static bool accept(Search *search, bool *had_event) {
    const SimModel *model = sim_model(search->s);
    *had_event = false;
    if (model->crossings.count + model->state_sets.count > 0 && !sim_accept_point(search->s, had_event)) return false;
    if (*had_event) return sim_handle_event(search->s) && find_conserved(search);
    return differentiate(search) && (are_still_conserved(search) || find_conserved(search));
}

/* ---- Linear steps: (shift I - J) step = rates, with the conserved quantities in place of dependent rows. ---- */

static void factor(Search *search, double shift) {
    int32_t n = search->n;
    double *entries = search->matrix.entries;
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = 0; j < n; j++)
            entries[i * n + j] = ((i == j ? shift : 0) - search->jacobian[i * n + j]) * search->size[j];
    for (int32_t k = 0; k < search->conserved_count; k++)
        for (int32_t j = 0; j < n; j++)
            entries[search->replaced[k] * n + j] = search->conserved[k * n + j] * search->size[j];
    search->matrix.column_count = n;
    sim_echelon_factor(&search->matrix, NEGLIGIBLE_PIVOT);
}

/* Takes the rates from `right_side`. If `restores`, the step also brings the conserved quantities back. */
static void solve(Search *search, bool restores, double *step) {
    for (int32_t k = 0; k < search->conserved_count; k++) {
        const double *weights = search->conserved + k * search->n;
        search->right_side[search->replaced[k]] =
            restores ? dot(search, weights, search->anchor) - dot(search, weights, search->x) : 0;
    }
    sim_echelon_solve(&search->matrix, search->right_side, step);
    for (int32_t i = 0; i < search->n; i++) step[i] *= search->size[i];
}

/* ---- Newton's method. ---- */

static double newton_step(Search *search, double *step) {
    copy(search, search->right_side, search->f);
    solve(search, true, step);
    return norm(search, step, search->size);
}

/* Far out on a tail such as that of exp(-x), a derivative and its slopes are zero only because they underflow. */
static bool underflows(Search *search) {
    feclearexcept(FE_UNDERFLOW);
    return !move(search, search->step, 0) || fetestexcept(FE_UNDERFLOW);
}

/* A singular matrix gives small steps also where its equations conflict, so each of them must hold as well. */
static bool is_at_rest(Search *search) {
    const double *sizes = search->is_singular ? search->reach : search->size;
    bool has_flat_row = false;
    for (int32_t i = 0; i < search->n; i++) {
        double terms = term_size(search, i, sizes);
        if (!isfinite(terms) || fabs(search->slope[i]) > RESIDUAL_TOLERANCE * terms) return false;
        has_flat_row |= terms == 0;
    }
    for (int32_t k = 0; k < search->conserved_count; k++) {
        const double *weights = search->conserved + k * search->n;
        double terms = 0;
        for (int32_t i = 0; i < search->n; i++) terms += fabs(weights[i]) * search->size[i];
        if (fabs(dot(search, weights, search->from) - dot(search, weights, search->anchor)) >
            RESIDUAL_TOLERANCE * terms)
            return false;
    }
    return !has_flat_row || !underflows(search);
}

/* Shortens the step until the next one, with the same matrix, would be shorter than this. */
static bool take_damped_step(Search *search, double length) {
    for (int32_t halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        double part = ldexp(1, -halvings);
        if (move(search, search->step, part) && newton_step(search, search->second_step) < (1 - part / 4) * length)
            return true;
    }
    move(search, search->step, 0);
    return false;
}

/* Goes on while the steps shrink, since a state may be far smaller than its nominal value. */
static bool polish(Search *search, double length) {
    for (int32_t count = 0; count < MOST_POLISHING_STEPS; count++) {
        if (!move(search, search->step, 1)) return move(search, search->step, 0);
        if (length == 0 || !differentiate(search)) break;
        factor(search, 0);
        double next = newton_step(search, search->step);
        if (next > 0.75 * length) break;
        length = next;
    }
    return true;
}

static bool newton(Search *search) {
    for (int32_t count = 0; count < MOST_NEWTON_STEPS; count++) {
        bool had_event = false;
        if (!accept(search, &had_event)) return false;
        factor(search, 0);
        search->is_singular = search->matrix.rank < search->n;
        double length = newton_step(search, search->step);
        if (length <= STEP_TOLERANCE) return is_at_rest(search) && polish(search, length);
        /* Rounding in the derivatives, or the tolerance of a loop, may keep the steps from getting that small. */
        if (!take_damped_step(search, length)) return length < sqrt(STEP_TOLERANCE) && is_at_rest(search);
    }
    return false;
}

/* ---- Following the dynamics. ---- */

/* One step of the L-stable two-stage Rosenbrock method of order 2. Returns its error, relative to the states' peaks. */
static double rosenbrock_step(Search *search, double h) {
    const double gamma = 1 + sqrt(0.5);
    double *first = search->step, *second = search->second_step;
    factor(search, 1 / (gamma * h));
    for (int32_t i = 0; i < search->n; i++) search->right_side[i] = search->slope[i] / gamma;
    solve(search, false, first);
    if (!move(search, first, 1)) return INFINITY;
    for (int32_t i = 0; i < search->n; i++) search->right_side[i] = (search->f[i] - 2 * first[i] / h) / gamma;
    solve(search, false, second);
    for (int32_t i = 0; i < search->n; i++) {
        second[i] = (first[i] + second[i]) / 2;
        first[i] += second[i];
    }
    return move(search, first, 1) ? norm(search, second, search->peak) : INFINITY;
}

/* Measuring errors against the peak so far follows growth away from an unstable point, and lets a decay end early. */
static bool follow(Search *search, double tolerance, int32_t most_steps) {
    double rate = norm(search, search->slope, search->reach);
    if (rate == 0) return true;
    for (int32_t i = 0; i < search->n; i++) {
        search->peak[i] = isnormal(search->from[i]) ? 0 : 1e-6 * search->reach[i];
        search->peak_terms[i] = 0;
        rate = fmax(rate, fabs(search->jacobian[i * search->n + i]));
    }
    double h = 1e-3 / rate;
    for (int32_t count = 0; count < most_steps && h * rate < LONGEST_STEP; count++) {
        for (int32_t i = 0; i < search->n; i++) {
            search->peak[i] = fmax(search->peak[i], fabs(search->from[i]));
            search->peak_terms[i] = fmax(search->peak_terms[i], term_size(search, i, search->reach));
        }
        double error = rosenbrock_step(search, h) / tolerance;
        bool had_event = false;
        if (error <= 1 && !accept(search, &had_event)) return false;
        h *= had_event ? 0.1 : fmax(0.1, fmin(8, 0.8 / sqrt(error)));
    }
    copy(search, search->x, search->from);
    copy(search, search->anchor, search->from);
    return true;
}

/* ---- Strategies. ---- */

static bool begin(Search *search) {
    if (!sim_initialize(search->s)) return false;
    copy(search, search->anchor, search->x);
    for (int32_t i = 0; i < search->n; i++)
        search->reach[i] = fabs(search->x[i]) + sim_nominal(search->s, search->states[i]);
    return find_conserved(search);
}

/* Where the matrix is singular, or a state has lost all that acted on it, as a temperature does when the flow stops. */
static bool depends_on_path(const Search *search) {
    for (int32_t i = 0; i < search->n; i++)
        if (term_size(search, i, search->reach) < RESIDUAL_TOLERANCE * search->peak_terms[i]) return true;
    return search->is_singular;
}

static bool settle(Search *search) {
    if (!search->is_linear && follow(search, ROUGH_TOLERANCE, MOST_ROUGH_STEPS) && newton(search)) {
        if (!depends_on_path(search) || search->n > MOST_FINE_STATES) return true;
        if (begin(search) && follow(search, FINE_TOLERANCE, MOST_FINE_STEPS) && newton(search)) return true;
    }
    return begin(search) && newton(search);
}

static void fail_to_converge(SimInstance *s, void *context) {
    const Search *search = context;
    for (int32_t i = 0; i < search->n; i++)
        if (search->influence[i] == 0 && search->is_singular)
            sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE,
                     "found no equilibrium: no derivative depends on %s, so nothing holds it back",
                     sim_place_name(sim_model(s), search->states[i]).text);
    int32_t worst = 0;
    for (int32_t i = 1; i < search->n; i++)
        if (fabs(search->slope[i]) / search->reach[i] > fabs(search->slope[worst]) / search->reach[worst]) worst = i;
    sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "found no equilibrium: the search ended with %s = %g where %s = %g",
             sim_place_name(sim_model(s), search->derivatives[worst]).text, search->slope[worst],
             sim_place_name(sim_model(s), search->states[worst]).text, search->from[worst]);
}

static void fail_for(SimInstance *s, void *reason) {
    sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "cannot search for an equilibrium: %s", (const char *)reason);
}

static void lay_out(Search *search, double *numbers, int32_t *integers) {
    int32_t n = search->n;
    double **vectors[VECTOR_COUNT] = {&search->anchor,      &search->reach,      &search->size,
                                      &search->peak,        &search->influence,  &search->peak_terms,
                                      &search->from,        &search->slope,      &search->step,
                                      &search->second_step, &search->right_side, &search->matrix.row_scales};
    for (int32_t i = 0; i < VECTOR_COUNT; i++) *vectors[i] = numbers + i * n;
    search->jacobian = numbers + VECTOR_COUNT * n;
    search->conserved = search->jacobian + n * n;
    search->matrix.entries = search->conserved + n * n;
    search->matrix.row_count = n;
    search->states = integers;
    search->derivatives = integers + n;
    search->replaced = integers + 2 * n;
    search->matrix.rows = integers + 3 * n;
    search->matrix.pivot_columns = integers + 4 * n;
    for (int32_t i = 0; i < 2 * n; i++) integers[i] = SIM_FIRST_STATE + i;
    search->x = sim_values(search->s) + SIM_FIRST_STATE;
    search->f = search->x + n;
}

static bool search_from(Search *search, bool settles, const double *guess) {
    if (!begin(search)) return false;
    if (guess) copy(search, search->x, guess);
    if (!(settles ? settle(search) : newton(search))) return sim_guard(search->s, fail_to_converge, search);
    bool needs_event = false;
    return sim_accept_point(search->s, &needs_event) && sim_handle_event(search->s);
}

static bool find(SimInstance *s, bool settles, const double *guess, SimEquilibrium *equilibrium) {
    const SimModel *model = sim_model(s);
    Search search = {.s = s, .n = model->summary.state_count};
    *equilibrium = (SimEquilibrium){.is_isolated = true};
    if (search.n == 0) return sim_initialize(s);
    if (search.n > SIM_STEADY_MOST_STATES) return sim_guard(s, fail_for, "the model has more than 2000 states");
    if (model->delays.count + model->transports.count > 0) return sim_guard(s, fail_for, "the model has delays");
    size_t n = (size_t)search.n;
    double *numbers = calloc(n * (VECTOR_COUNT + 2 * n + PROBE_COUNT * (n + 1)), sizeof *numbers);
    int32_t *integers = calloc(5 * n, sizeof *integers);
    if (numbers && integers) lay_out(&search, numbers, integers);
    bool is_found = search.x ? search_from(&search, settles, guess) : sim_guard(s, fail_for, "out of memory");
    *equilibrium = (SimEquilibrium){.conserved_count = search.conserved_count, .is_isolated = !search.is_singular};
    free(numbers);
    free(integers);
    return is_found;
}

bool sim_steady_settle(SimInstance *s, SimEquilibrium *equilibrium) {
    return find(s, true, NULL, equilibrium);
}

bool sim_steady_near(SimInstance *s, const double *guess, SimEquilibrium *equilibrium) {
    return find(s, false, guess, equilibrium);
}

bool sim_start_steady(SimInstance *s) {
    SimEquilibrium equilibrium;
    return sim_steady_settle(s, &equilibrium);
}
