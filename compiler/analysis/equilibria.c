/* Finds one equilibrium or many, and prints them. Many are found by Newton's method from the corners of the states'
 * ranges and from points spread evenly inside them. A nonlinear loop may have several solutions for the same states, so
 * a second round spreads the starts of its unknowns too. */
#include "compiler/analysis/equilibria.h"

#include "compiler/analysis/linear.h"
#include "compiler/analysis/modes.h"
#include "compiler/native/instances.h"
#include "runtime/analysis/steady.h"
#include "runtime/io/columns.h"
#include "runtime/io/excerpt.h"

#include <math.h>

enum { MOST_GUESSES = 2000, FEWEST_GUESSES = 16, MOST_CORNER_STATES = 6, MOST_UNBOUNDED = 25 };
enum { MOST_COUPLED_STATES = 3000 }; /* whose Jacobian is written out even if it is dense */

#define SAME_POINT 1e-6   /* relative distance below which two equilibria are one */
#define LOOP_SLACKS 1e3   /* the same for the unknown of a loop, which may be steep in the states */
#define OPEN_RANGE 1e30   /* a bound beyond this is a library's way to say "none" */
#define OPEN_DECADES 1e4  /* how far, in sizes of the start value, guesses go where there is no bound */
#define SEARCH_EFFORT 2e7 /* guesses times n^3 */

typedef struct {
    SimEquilibrium kind;
    double *v;
    const SimVariable *states; /* the same for all: those chosen at the start */
    int32_t state_count;
    Roots eigenvalues;
    const char *unknown_because; /* why there are no eigenvalues, or NULL */
    double distance;             /* from the start */
} Equilibrium;

typedef struct {
    const Subject *subject;
    SimInstance *s;
    int32_t n;
    int32_t coordinate_count; /* the n states, then the unknowns of nonlinear loops; the arrays have one item each */
    SimVariable *states;
    double *start, *low, *high;
    VECTOR(Equilibrium) found;
} Survey;

/* A state of a set that is chosen during the run goes by the variable's own place. */
static SimVariable own_place(const SimModel *model, SimVariable state) {
    SimVariable own = state;
    if (state.element >= 0) sim_variable_of(model, state.element, state.order, &own);
    return own;
}

typedef VECTOR(SimVariable) Variables;

static void add_loop_unknowns(const Subject *subject, Variables *variables) {
    const SimModel *model = subject->model;
    int32_t first_step = model->summary.programs[SIM_DYNAMIC_PROGRAM].first;
    for (const SimLoop *loop = model->loops.rows; loop < model->loops.rows + model->loops.count; loop++)
        FOR_EACH (i, loop->flags & SIM_LOOP_IS_LINEAR || loop->steps.first < first_step ? 0 : loop->unknowns.count) {
            SimVariable unknown = sim_variable_at(model, model->indices.rows[loop->unknowns.first + i]);
            if (unknown.element >= 0 && unknown.order == 0) PUSH(subject->arena, *variables, unknown);
        }
}

static Survey begin_survey(const Subject *subject, SimInstance *s) {
    Arena *arena = subject->arena;
    int32_t n = subject->model->summary.state_count;
    Variables coordinates = {0};
    FOR_EACH (i, n) PUSH(arena, coordinates, subject_state(s, i));
    add_loop_unknowns(subject, &coordinates);
    Survey survey = {.subject = subject,
                     .s = s,
                     .n = n,
                     .coordinate_count = coordinates.count,
                     .states = coordinates.items,
                     .start = NEW_ARRAY(arena, double, coordinates.count),
                     .low = NEW_ARRAY(arena, double, coordinates.count),
                     .high = NEW_ARRAY(arena, double, coordinates.count)};
    FOR_EACH (i, coordinates.count) {
        survey.start[i] = sim_read(sim_values(s), survey.states[i].value);
        survey.low[i] = subject_bound(s, survey.states[i], SIM_MIN);
        survey.high[i] = subject_bound(s, survey.states[i], SIM_MAX);
    }
    return survey;
}

static double size_of(const Survey *survey, int32_t state) {
    return fabs(survey->start[state]) + sim_nominal(survey->s, abs(survey->states[state].value));
}

static double slack(const Survey *survey, int32_t state, double value) {
    return SAME_POINT * (fabs(value) + 0.01 * fmin(sim_nominal(survey->s, abs(survey->states[state].value)),
                                                   survey->high[state] - survey->low[state]));
}

/* Of the first `count` coordinates, one that the instance has outside its bounds, or -1. */
static int32_t first_out_of_bounds(const Survey *survey, int32_t count) {
    FOR_EACH (i, count) {
        double value = sim_read(sim_values(survey->s), own_place(survey->subject->model, survey->states[i]).value);
        if (value < survey->low[i] - slack(survey, i, value) || value > survey->high[i] + slack(survey, i, value))
            return i;
    }
    return -1;
}

/* Of a continuum, the first point stands for all. */
static bool is_known(const Survey *survey, SimEquilibrium kind) {
    FOR_EACH (k, survey->found.count) {
        const Equilibrium *known = &survey->found.items[k];
        bool is_same = true;
        FOR_EACH (i, survey->coordinate_count) {
            double value = sim_read(known->v, known->states[i].value);
            is_same &= fabs(sim_read(sim_values(survey->s), known->states[i].value) - value) <=
                       (i < survey->n ? 1 : LOOP_SLACKS) * slack(survey, i, value);
        }
        if (is_same || (!kind.is_isolated && !known->kind.is_isolated)) return true;
    }
    return false;
}

/* An infinite slope does no harm where it is multiplied by zero. */
static bool has_infinite_slope(const Survey *survey) {
    double *tangents = NEW_ARRAY(survey->subject->arena, double, survey->subject->model->summary.value_count);
    FOR_EACH (i, survey->n) tangents[SIM_FIRST_STATE + i] = sqrt(i + 2);
    bool is_infinite = !sim_propagate(survey->s, SIM_DYNAMIC_PROGRAM, 1, tangents);
    FOR_EACH (i, survey->n) is_infinite |= !isfinite(tangents[SIM_FIRST_STATE + survey->n + i]);
    return is_infinite;
}

static SimStatus find_modes(const Survey *survey, Equilibrium *found) {
    bool is_finite;
    const SimSparse *jacobian = sim_state_jacobian(survey->s, survey->n > MOST_COUPLED_STATES, &is_finite);
    if (!jacobian) return subject_report_failure(survey->s);
    if (!is_finite && has_infinite_slope(survey)) {
        found->unknown_because = "a derivative has an infinite slope there";
        return SIM_DONE;
    }
    SimStatus status = jacobian->row_count > survey->n
                           ? SIM_DONE
                           : eigenvalues_of_sparse(survey->subject->arena, jacobian, &found->eigenvalues);
    if (found->eigenvalues.count < survey->n) found->unknown_because = "too many states act on each other";
    return status;
}

static SimStatus record(Survey *survey, SimEquilibrium kind) {
    const Subject *subject = survey->subject;
    SimVariable *states = NEW_ARRAY(subject->arena, SimVariable, survey->coordinate_count);
    FOR_EACH (i, survey->coordinate_count) states[i] = own_place(subject->model, survey->states[i]);
    Equilibrium found = {.kind = kind, .states = states, .state_count = survey->coordinate_count};
    found.v = COPY_ARRAY(subject->arena, sim_values(survey->s), subject->model->summary.value_count);
    /* Rounding leaves 1e-40 or so where the equilibrium is at zero. */
    FOR_EACH (place, subject->model->summary.value_count)
        if (fabs(found.v[place]) < 1e-25 && place >= SIM_FIRST_STATE && place < SIM_FIRST_STATE + 2 * survey->n)
            found.v[place] = 0;
    FOR_EACH (i, survey->coordinate_count)
        found.distance += fabs(sim_read(found.v, states[i].value) - survey->start[i]) / size_of(survey, i);
    SimStatus status = find_modes(survey, &found);
    PUSH(subject->arena, survey->found, found);
    return status;
}

/* ---- The search for many. ---- */

/* From 0 to 1 across the state's range. An open end is approached logarithmically. */
static double point_in_range(const Survey *survey, int32_t i, double part) {
    double low = survey->low[i], high = survey->high[i];
    double size = size_of(survey, i);
    double spread = asinh(10 * OPEN_DECADES);
    if (low > -OPEN_RANGE && high < OPEN_RANGE) return low + part * (high - low);
    if (low > -OPEN_RANGE) return low + 0.1 * size * sinh(part * spread);
    if (high < OPEN_RANGE) return high - 0.1 * size * sinh((1 - part) * spread);
    return 0.1 * size * sinh((2 * part - 1) * spread);
}

/* The corners, then the additive recurrence on the generalized golden ratio, which fills a box evenly. */
static void choose_guess(const Survey *survey, int32_t n, int32_t number, double *guess) {
    int32_t corner_count = n <= MOST_CORNER_STATES ? 1 << n : 2;
    double ratio = 2;
    FOR_EACH (i, 40) ratio = pow(1 + ratio, 1.0 / (n + 1));
    FOR_EACH (i, n) {
        double part = number < corner_count ? number >> (n <= MOST_CORNER_STATES ? i : 0) & 1
                                            : fmod(0.5 + (number - corner_count) * pow(ratio, -1 - i), 1);
        guess[i] = (survey->states[i].value < 0 ? -1 : 1) * point_in_range(survey, i, part);
    }
}

static int by_states(const void *left_item, const void *right_item) {
    const Equilibrium *left = left_item, *right = right_item;
    FOR_EACH (i, left->state_count) {
        double a = sim_read(left->v, left->states[i].value), b = sim_read(right->v, right->states[i].value);
        if (fabs(a - b) > SAME_POINT * fabs(a)) return a < b ? -1 : 1;
    }
    return 0;
}

static int by_distance(const void *left, const void *right) {
    double difference = ((const Equilibrium *)left)->distance - ((const Equilibrium *)right)->distance;
    return difference != 0 ? (difference > 0) - (difference < 0) : by_states(left, right);
}

/* An angle without bounds has no end of equilibria. */
static void keep_nearest(Survey *survey) {
    bool is_bounded = true;
    FOR_EACH (i, survey->coordinate_count) is_bounded &= survey->high[i] - survey->low[i] < OPEN_RANGE;
    if (is_bounded || survey->found.count <= MOST_UNBOUNDED) return;
    sim_print_message(
        SIM_WARNING,
        "of %d equilibria found, these are the %d nearest to the start; min and max on the variables narrow the search",
        survey->found.count, MOST_UNBOUNDED);
    qsort(survey->found.items, (size_t)survey->found.count, sizeof(Equilibrium), by_distance);
    survey->found.count = MOST_UNBOUNDED;
}

/* From `count` guesses for the first `varied` coordinates. */
static SimStatus search(Survey *survey, int32_t varied, int32_t count) {
    double *guess = NEW_ARRAY(survey->subject->arena, double, varied);
    for (int32_t number = -1; number < count; number++) {
        SimEquilibrium kind;
        if (number >= 0) choose_guess(survey, varied, number, guess);
        for (int32_t i = survey->n; number >= 0 && i < varied; i++)
            sim_set_start(survey->s, abs(survey->states[i].value), guess[i]);
        bool is_found = number < 0 ? sim_steady_settle(survey->s, &kind) : sim_steady_near(survey->s, guess, &kind);
        if (!is_found || is_known(survey, kind) || first_out_of_bounds(survey, varied) >= 0) continue;
        SimStatus status = record(survey, kind);
        if (status != SIM_DONE) return status;
    }
    return SIM_DONE;
}

static int32_t guess_count(int32_t varied) {
    return (int32_t)fmax(FEWEST_GUESSES, fmin(MOST_GUESSES, SEARCH_EFFORT / pow(varied, 3)));
}

static SimStatus find_all(Survey *survey) {
    int32_t count = guess_count(survey->n), all = survey->coordinate_count;
    instance_silence(survey->s);
    SimStatus status = survey->n > 0 ? search(survey, survey->n, count) : SIM_DONE;
    if (status == SIM_DONE && all > survey->n) status = search(survey, all, guess_count(all));
    if (status != SIM_DONE) return status;
    if (survey->found.count == 0) {
        sim_refuse("found no equilibrium within the states' min and max, from %d guesses", count);
        return SIM_FAILED;
    }
    keep_nearest(survey);
    qsort(survey->found.items, (size_t)survey->found.count, sizeof(Equilibrium), by_states);
    return SIM_DONE;
}

static SimStatus find_one(Survey *survey, bool wants_nearest) {
    SimEquilibrium kind;
    if (!(wants_nearest ? sim_steady_near(survey->s, NULL, &kind) : sim_steady_settle(survey->s, &kind)))
        return subject_report_failure(survey->s);
    int32_t outside = first_out_of_bounds(survey, survey->n);
    if (outside >= 0)
        sim_print_message(SIM_WARNING, "at this equilibrium %s is outside its min and max; --all searches within them",
                          subject_name(survey->subject, survey->states[outside]));
    return record(survey, kind);
}

/* ---- Output. ---- */

/* By default the states, then the other variables. */
static Variables shown_variables(const Survey *survey, const SimColumns *columns) {
    Arena *arena = survey->subject->arena;
    int32_t state_count = columns->is_default ? survey->n : 0;
    Variables shown = {0};
    bool *is_state = NEW_ARRAY(arena, bool, survey->subject->model->elements.count);
    FOR_EACH (i, state_count) {
        SimVariable state = survey->found.items[0].states[i];
        PUSH(arena, shown, state);
        if (state.element >= 0 && state.order == 0) is_state[state.element] = true;
    }
    FOR_EACH (k, columns->count) {
        SimVariable variable = columns->items[k];
        bool is_left_out = columns->is_default && (variable.order > 0 || is_state[variable.element]);
        if (!is_left_out) PUSH(arena, shown, variable);
    }
    return shown;
}

static Stability stability_of(const Equilibrium *equilibrium) {
    return modes_stability(equilibrium->eigenvalues, equilibrium->kind.conserved_count);
}

static void print_equilibrium(const Subject *subject, const Equilibrium *equilibrium, Variables shown) {
    if (equilibrium->unknown_because)
        printf("stability unknown, since %s\n", equilibrium->unknown_because);
    else
        printf("%s\n", modes_stability_text(stability_of(equilibrium)));
    FOR_EACH (i, shown.count) {
        printf("  %s = %.9g%s\n", subject_name(subject, shown.items[i]),
               sim_read(equilibrium->v, shown.items[i].value) + 0.0, subject_unit_suffix(subject, shown.items[i]));
    }
    int32_t conserved_count = equilibrium->kind.conserved_count;
    if (conserved_count == 1) printf("One quantity is conserved, and keeps its initial value.\n");
    if (conserved_count > 1) printf("%d quantities are conserved, and keep their initial values.\n", conserved_count);
    if (!equilibrium->kind.is_isolated) printf("It is one of a continuum of equilibria.\n");
    modes_print(subject, equilibrium->eigenvalues);
}

static void write_json(const Survey *survey, Variables shown) {
    Json *json = json_create(survey->subject->arena, stdout);
    json_open_object(json, NULL);
    json_open_array(json, "equilibria");
    FOR_EACH (k, survey->found.count) {
        const Equilibrium *equilibrium = &survey->found.items[k];
        json_open_object(json, NULL);
        json_open_object(json, "values");
        FOR_EACH (i, shown.count)
            json_number(json, subject_name(survey->subject, shown.items[i]),
                        sim_read(equilibrium->v, shown.items[i].value) + 0.0);
        json_close_object(json);
        if (equilibrium->unknown_because)
            json_null(json, "stable");
        else
            json_boolean(json, "stable", stability_of(equilibrium) == STABLE);
        json_number(json, "conserved", equilibrium->kind.conserved_count);
        json_boolean(json, "isolated", equilibrium->kind.is_isolated);
        modes_write_json(json, equilibrium->eigenvalues);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

SimStatus equilibria_report(const Subject *subject, const SteadyRequest *request) {
    SimColumns columns;
    if (!sim_columns_select(subject->pool, subject->model, "--vars", request->variables, &columns))
        return SIM_WRONG_USAGE;
    SimStatus status = subject_require_finite_state(subject, "steady");
    if (status != SIM_DONE) return status;
    SimInstance *s = subject_instance(subject, subject->setup);
    if (!sim_initialize(s)) return subject_report_failure(s);
    Survey survey = begin_survey(subject, s);
    status = request->wants_all && survey.coordinate_count > 0 ? find_all(&survey)
                                                               : find_one(&survey, request->wants_nearest);
    if (status != SIM_DONE) return status;
    if (linear_depends_on_time(subject->model))
        sim_print_message(SIM_NOTE, "the model depends on time, which is held at %g; --start sets it",
                          sim_settings(s)->start);
    Variables shown = shown_variables(&survey, &columns);
    if (request->wants_json) write_json(&survey, shown);
    FOR_EACH (k, request->wants_json ? 0 : survey.found.count) {
        if (survey.found.count == 1)
            printf("Equilibrium: ");
        else
            printf("%sEquilibrium %d of %d: ", k > 0 ? "\n" : "", k + 1, survey.found.count);
        print_equilibrium(subject, &survey.found.items[k], shown);
    }
    return SIM_DONE;
}
