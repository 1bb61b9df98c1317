/* Initialization, MLS 8.6: parameters, start values, the initial equations, and the events at the start time.
 * A model that uses homotopy() is followed from its simplified equations to the actual ones as a whole (MLS 3.7.4.4).
 */
#include "runtime/algebra/loops.h"
#include "runtime/io/names.h"

static const double FIRST_HOMOTOPY_STEP = 0.125, LARGEST_HOMOTOPY_STEP = 0.25, SMALLEST_HOMOTOPY_STEP = 1e-5;
enum { HOMOTOPY_ATTEMPTS = 400 };

static void check_divisors(SimInstance *s) {
    for (int32_t i = 0; i < s->model->divisors.count; i++) {
        const SimDivisor *divisor = &s->model->divisors.rows[i];
        if (s->v[divisor->place] != 0) continue;
        SimName name = sim_place_name(s->model, divisor->place);
        sim_begin_failure(s, SIM_GIVE_UP, divisor->site, divisor->scope,
                          "this equation was solved by dividing by %s, which is zero",
                          name.text[0] ? name.text : "an expression of parameters");
        int32_t step = sim_step_of(s, SIM_PARAMETER_PROGRAM, divisor->place);
        if (step >= 0) sim_note_operands(s, step);
        s->failure.zero_divisor = i;
        sim_fail_again(s);
    }
}

static void check_parameters(SimInstance *s) {
    const SimModel *model = s->model;
    SimRange steps = model->summary.programs[SIM_PARAMETER_PROGRAM];
    for (int32_t step = steps.first; step < steps.first + steps.count; step++) {
        int32_t place = model->steps.rows[step].target;
        if (!isnan(s->v[place]) || model->origins.rows[place].element < 0) continue;
        sim_fail_not_finite(s, SIM_PARAMETER_PROGRAM, place);
    }
}

static void compute_parameters(SimInstance *s) {
    s->epoch++;
    sim_call(s, s->code->parameters);
    check_divisors(s);
    sim_rescale_loops(s);
}

/* Returns whether there was any. */
static bool write_given(SimInstance *s, int flag, const double *values) {
    bool has_written = false;
    for (int32_t i = 0; i < s->given.count; i++) {
        int32_t place = s->given.places[i];
        if (!(s->given.flags[place] & flag)) continue;
        s->v[place] = values[place];
        has_written = true;
    }
    return has_written;
}

static void write_start(SimInstance *s, const SimStart *start) {
    if (s->given.flags[start->place] & SIM_GIVEN_VALUE) return;
    bool is_given = s->given.flags[start->named] & SIM_GIVEN_START;
    s->v[start->place] = is_given ? s->given.starts[start->named] : sim_read(s->v, start->source);
}

/* Loops among the parameters need their guesses before the starts that depend on parameters are known. */
static void write_starts(SimInstance *s, const uint8_t *is_settled) {
    for (int32_t i = 0; i < s->model->starts.count; i++) {
        const SimStart *start = &s->model->starts.rows[i];
        if (!is_settled || !is_settled[start->place]) write_start(s, start);
    }
}

void sim_renew_guesses(SimInstance *s, const int32_t *places, int32_t count) {
    const SimModel *model = s->model;
    if (!s->start_of) {
        s->start_of = SIM_NEW(s, int32_t, model->summary.value_count);
        for (int32_t i = 0; i < model->starts.count; i++) s->start_of[model->starts.rows[i].place] = i + 1;
    }
    for (int32_t i = 0; i < count; i++) {
        if (s->start_of[places[i]]) write_start(s, &model->starts.rows[s->start_of[places[i]] - 1]);
    }
}

static void forget_run(SimInstance *s) {
    s->phase = SIM_PHASE_INITIAL;
    if (s->extension.reset) s->extension.reset(s->extension.state);
    memset(s->v, 0, s->model->summary.value_count * sizeof *s->v);
    memset(s->warned, 0, s->model->sites.count + 1);
    s->statistics = (SimStatistics){.method = ""};
    s->setbacks = 0;
    s->largest_peak = 1;
    s->is_new_run = s->needs_start = true;
    sim_reset_events(s);
    sim_reset_loops(s);
}

static void prepare(SimInstance *s, void *unused) {
    (void)unused;
    const SimModel *model = s->model;
    forget_run(s);
    s->v[SIM_ONE] = s->v[SIM_HOMOTOPY] = 1;
    s->v[SIM_TIME] = s->settings.start;
    for (int32_t i = 0; i < model->presets.count; i++)
        s->v[model->presets.rows[i].place] = model->presets.rows[i].number;
    write_given(s, SIM_GIVEN_VALUE, s->given.values);
    uint8_t *is_settled = sim_mark_parameter_loops(s);
    if (is_settled) write_starts(s, NULL);
    compute_parameters(s);
    check_parameters(s);
    write_starts(s, is_settled);
    sim_release(s, is_settled);
    sim_set_time(s, s->settings.start);
}

bool sim_prepare(SimInstance *s) {
    return sim_guard(s, prepare, NULL);
}

static void solve_initial_equations(SimInstance *s, void *context) {
    s->v[SIM_HOMOTOPY] = *(const double *)context;
    s->search = NULL;
    sim_call(s, s->code->initialize);
}

static bool solves_at(SimInstance *s, double lambda) {
    if (sim_try(s, solve_initial_equations, &lambda)) return true;
    if (!s->failure.is_recoverable) sim_fail_again(s);
    return false;
}

/* Each solution is the guess for the next. Returns how far it got; negative if the simplified equations failed. */
static double follow_homotopy(SimInstance *s, double *solution) {
    size_t count = s->model->summary.value_count;
    if (!solves_at(s, 0)) return -1;
    sim_copy(solution, s->v, count);
    double lambda = 0, step = FIRST_HOMOTOPY_STEP;
    for (int attempt = 0; lambda < 1 && step >= SMALLEST_HOMOTOPY_STEP && attempt < HOMOTOPY_ATTEMPTS; attempt++) {
        double next = sim_smaller(1, lambda + step);
        if (solves_at(s, next)) {
            sim_copy(solution, s->v, count);
            lambda = next;
            step = sim_smaller(2 * step, LARGEST_HOMOTOPY_STEP);
        } else {
            sim_copy(s->v, solution, count);
            step /= 4;
        }
    }
    return lambda;
}

static double *copy_of_values(SimInstance *s, double **copy) {
    if (!*copy) *copy = SIM_NEW(s, double, s->model->summary.value_count);
    sim_copy(*copy, s->v, s->model->summary.value_count);
    return *copy;
}

static void solve_with_homotopy(SimInstance *s) {
    const double *starts = copy_of_values(s, &s->scratch[0]);
    double reached = follow_homotopy(s, copy_of_values(s, &s->scratch[1]));
    if (reached == 1 || (reached >= 0 && solves_at(s, 1))) return;
    sim_copy(s->v, starts, s->model->summary.value_count);
    sim_reset_loops(s);
    if (solves_at(s, 1)) return;
    if (reached < 0) {
        sim_add_note(s, "the simplified equations of homotopy() have no solution either");
    } else {
        sim_add_note(s, "following homotopy() from the simplified equations got no further than lambda = %.4g",
                     reached);
    }
    sim_fail_again(s);
}

static void solve_initial_program(SimInstance *s) {
    int32_t flags = s->model->summary.flags;
    bool has_branches = s->model->mixed.count > 0 || sim_has_nonlinear_loop(s, SIM_INITIAL_PROGRAM);
    if ((flags & SIM_MODEL_HAS_HOMOTOPY) && has_branches) {
        solve_with_homotopy(s);
    } else {
        sim_call(s, s->code->initialize);
    }
    sim_require_finite_variables(s, SIM_INITIAL_PROGRAM);
    if (flags & SIM_MODEL_HAS_SENSITIVITIES) {
        sim_call(s, s->code->initial_partials);
        copy_of_values(s, &s->initial_point);
    }
}

static void initialize(SimInstance *s, void *unused) {
    prepare(s, unused);
    solve_initial_program(s);
    sim_rescale_loops(s);
    sim_reset_delays(s);
    sim_reset_transports(s);
    sim_seed_state_sets(s);
    /* What changes in the first event is a jump, which a delay holds back like any other. */
    if (!write_given(s, SIM_GIVEN_STATE, s->given.states)) sim_record_delays(s, false);
    sim_process_event(s, false);
    sim_track_loops(s);
    if (sim_has_sample_at(s, s->settings.start) && !sim_termination(s)) {
        s->statistics.time_events++;
        sim_process_event(s, true);
    }
}

bool sim_initialize(SimInstance *s) {
    return sim_guard(s, initialize, NULL);
}
