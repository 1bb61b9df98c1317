/* What all methods share: the error norm, the right-hand side, and saying why no step is left. */
#include "runtime/algebra/loops.h"
#include "runtime/integrators/iteration.h"
#include "runtime/io/names.h"

enum { FEW_STATES = 16 * SIM_LANES }; /* for which one running sum is the fastest */

/* A relation that only makes time events does not count. */
static bool reads_time(SimInstance *s) {
    const SimModel *model = s->model;
    SimRange steps = model->summary.programs[SIM_DYNAMIC_PROGRAM];
    uint8_t *is_held = SIM_NEW(s, uint8_t, model->summary.value_count);
    for (int32_t i = 0; i < model->crossings.count; i++) is_held[model->crossings.rows[i].held] = true;
    bool is_found = model->delays.count > 0;
    for (const SimStep *step = model->steps.rows + steps.first; step < model->steps.rows + steps.first + steps.count;
         step++) {
        for (int32_t k = step->first_operand; k < step[1].first_operand; k++) {
            is_found |= model->operands.rows[k] == SIM_TIME && !is_held[step->target];
        }
    }
    sim_release(s, is_held);
    return is_found;
}

void sim_create_path(SimInstance *s) {
    int32_t size = s->model->summary.state_count;
    s->path = (SimPath){.s = s,
                        .size = size,
                        .reads_time = size > 0 && reads_time(s),
                        .y = SIM_NEW(s, double, size),
                        .slope = SIM_NEW(s, double, size),
                        .absolute = SIM_NEW(s, double, size)};
    sim_create_scales(s);
}

static void release_method(SimInstance *s) {
    if (s->method && s->method->release) s->method->release(s->method_state);
    s->method = NULL;
}

void sim_release_path(SimInstance *s) {
    release_method(s);
    if (s->path.iteration) sim_matrix_release(&s->path.iteration->matrix);
}

double sim_time_scale(const SimInstance *s) {
    double span = s->settings.stop - s->settings.start;
    if (span > 0 && span < INFINITY) return span;
    return sim_larger(s->v[SIM_TIME] - s->settings.start,
                      s->settings.interval > 0 && s->settings.interval < INFINITY ? s->settings.interval : 1);
}

/* Dividing 3 by 10 gives 0.3, where multiplying it by 0.1 gives 0.30000000000000004. */
double sim_grid_time(const SimSettings *settings, double spacing, double count) {
    double rate = rint(1 / spacing), offset = settings->start * rate;
    if (fabs(rate * spacing - 1) <= DBL_EPSILON && offset == rint(offset)) return (offset + count) / rate;
    double span = settings->stop - settings->start, intervals = rint(span / spacing);
    bool fits = fabs(intervals * spacing - span) <= sim_time_slack(span) && intervals > 0;
    return settings->start + (fits ? count * span / intervals : count * spacing);
}

static void begin_run(SimInstance *s) {
    SimPath *path = &s->path;
    const SimMethod *method = s->settings.method ? s->settings.method : &sim_automatic;
    if (method != s->method) {
        release_method(s);
        s->method_state = method->create(path);
        s->method = method;
    }
    path->tolerance = sim_larger(s->settings.tolerance, 4 * DBL_EPSILON);
    path->step = 0;
    s->kinks = (SimKinks){.latest = NAN};
    if (path->iteration) path->iteration->matrix.has_pivots = false;
    s->statistics.method = method->name;
}

void sim_start_path(SimInstance *s) {
    SimPath *path = &s->path;
    path->time = s->v[SIM_TIME];
    path->failed_attempts = 0;
    sim_copy(path->y, s->v + SIM_FIRST_STATE, path->size);
    sim_copy(path->slope, s->v + SIM_FIRST_STATE + path->size, path->size);
    if (s->is_new_run) begin_run(s);
    sim_start_tolerances(s);
    sim_start_scan(s);
    sim_remember_guesses(s);
    sim_remember_guesses(s);
    s->method->start(s->method_state, s->is_new_run);
    s->is_new_run = s->needs_start = false;
}

void sim_path_slope(SimPath *path, double time, const double *y, double *slope) {
    SimInstance *s = path->s;
    double *states = s->v + SIM_FIRST_STATE;
    if (y != states) sim_copy(states, y, path->size);
    const double *result = sim_path_evaluate(path, time);
    sim_copy(slope, result, path->size);
}

SIM_INLINE double squared_error(const SimPath *path, const double *error, const double *y_new, int32_t i) {
    double relative = error[i] / (path->absolute[i] + path->tolerance * sim_larger(fabs(path->y[i]), fabs(y_new[i])));
    return relative * relative;
}

/* Each partial sum takes every so many states, so that the inner loop vectorizes. */
SIM_WIDE static double sum_in_lanes(const SimPath *path, const double *error, const double *y_new) {
    double sums[FEW_STATES] = {0}, sum = 0;
    for (int32_t first = 0; first < path->size; first += FEW_STATES) {
        int32_t count = path->size - first < FEW_STATES ? path->size - first : FEW_STATES;
        for (int32_t i = 0; i < count; i++) sums[i] += squared_error(path, error, y_new, first + i);
    }
    for (int32_t i = 0; i < FEW_STATES; i++) sum += sums[i];
    return sum;
}

double sim_path_norm(const SimPath *path, const double *error, const double *y_new) {
    double sum = 0;
    if (path->size > FEW_STATES) {
        sum = sum_in_lanes(path, error, y_new);
    } else {
        for (int32_t i = 0; i < path->size; i++) sum += squared_error(path, error, y_new, i);
    }
    return path->size > 0 ? sqrt(sum / path->size) : 0;
}

void sim_path_fail(SimPath *path) {
    SimInstance *s = path->s;
    sim_copy(s->v + SIM_FIRST_STATE, path->y, path->size);
    sim_recall_guesses(s, 1);
    sim_set_time(s, path->time);
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_DERIVATIVES);
    if (path->size == 0) sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "the steps are so small that the run would never end");
    const double *slope = s->v + SIM_FIRST_STATE + path->size;
    int32_t worst = 0;
    double fastest = 0;
    for (int32_t i = 0; i < path->size; i++) {
        double rate = fabs(slope[i]) / (path->absolute[i] + path->tolerance * fabs(path->y[i]));
        if (rate > fastest) worst = i;
        fastest = sim_larger(rate, fastest);
    }
    int32_t place = SIM_FIRST_STATE + worst, step = sim_step_of(s, SIM_DYNAMIC_PROGRAM, place + path->size);
    SimStep where = step < 0 ? (SimStep){.site = SIM_NO_SITE} : s->model->steps.rows[step];
    SimName name = sim_place_name(s->model, place);
    bool is_blowing_up =
        fabs(slope[worst]) * sim_time_scale(s) > 1e6 * (fabs(path->y[worst]) + s->scales.nominals[worst]);
    sim_begin_failure(
        s, SIM_RETRY, where.site, where.scope,
        is_blowing_up ? "the solution blows up: %s is %.9g and changes at a rate of %.9g"
                      : "the solver cannot go on, however small its steps: %s is %.9g and changes at a rate of %.9g",
        name.text[0] ? name.text : "a state", path->y[worst], slope[worst]);
    if (step >= 0) sim_note_operands(s, step);
    if (!is_blowing_up)
        sim_add_note(s, "an equation may be singular here, or may jump back and forth inside noEvent()");
    sim_fail_again(s);
}
