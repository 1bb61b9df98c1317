/* Evaluation between events, and the guarantee that no result holds a value that is not finite. */
#include "runtime/algebra/wide.h"
#include "runtime/core/private.h"
#include "runtime/io/names.h"

enum { SHOWN = 1, FIXED = 2 };
enum { RUN_COST = 32 }; /* of looking at one more run of places, in places */

static void mark_declaration(const SimModel *model, const SimDeclaration *declaration, uint8_t *marks) {
    if (declaration->flags & SIM_IS_HIDDEN) return;
    int mark = declaration->variability >= SIM_DISCRETE ? SHOWN : FIXED;
    for (int32_t i = 0; i < declaration->elements.count; i++) {
        marks[sim_place_of(model->elements.rows[declaration->elements.first + i].value)] |= mark;
    }
}

static int32_t find_runs(const uint8_t *marks, int32_t count, SimRange *runs) {
    int32_t run_count = 0;
    for (int32_t place = SIM_FIRST_STATE; place < count; place++) {
        int32_t first = place;
        while (place < count && marks[place] == SHOWN) place++;
        if (place == first) continue;
        if (runs) runs[run_count] = (SimRange){first, place - first};
        run_count++;
    }
    return run_count;
}

void sim_find_named_places(SimInstance *s) {
    const SimModel *model = s->model;
    int32_t count = model->summary.value_count;
    uint8_t *marks = SIM_NEW(s, uint8_t, count + SIM_FIRST_STATE);
    memset(marks + SIM_FIRST_STATE, SHOWN, 2 * (size_t)model->summary.state_count);
    for (int32_t i = 0; i < model->declarations.count; i++)
        mark_declaration(model, &model->declarations.rows[i], marks);
    for (int32_t i = 0; i < model->derivatives.count; i++) {
        const SimDerivative *derivative = &model->derivatives.rows[i];
        if (derivative->is_of_state) marks[sim_place_of(derivative->value)] |= SHOWN;
    }
    s->named = SIM_NEW(s, SimRange, find_runs(marks, count, NULL));
    s->named_count = find_runs(marks, count, s->named);
    sim_release(s, marks);
}

/* Adding one to an exponent of all ones carries into the sign. Unlike isfinite, this vectorizes. */
SIM_WIDE static bool are_finite(const double *values, int32_t count) {
    const uint64_t exponent = UINT64_C(0x7ff) << 52, one = UINT64_C(1) << 52;
    uint64_t carries = 0;
    for (int32_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        carries |= (bits & exponent) + one;
    }
    return !(carries >> 63);
}

bool sim_are_finite(const double *values, int32_t count) {
    return are_finite(values, count);
}

static void require_finite(SimInstance *s, SimProgram program, SimRange places) {
    if (sim_are_finite(s->v + places.first, places.count)) return;
    int32_t place = places.first;
    while (isfinite(s->v[place])) place++;
    sim_fail_not_finite(s, program, place);
}

void sim_require_finite_slope(SimInstance *s) {
    require_finite(s, SIM_DYNAMIC_PROGRAM, (SimRange){SIM_FIRST_STATE + s->path.size, s->path.size});
}

void sim_require_finite_variables(SimInstance *s, SimProgram program) {
    int32_t count = s->model->summary.value_count;
    if (count / RUN_COST < s->named_count && are_finite(s->v, count)) return;
    for (int32_t i = 0; i < s->named_count; i++) require_finite(s, program, s->named[i]);
}

void sim_set_time(SimInstance *s, double time) {
    s->v[SIM_TIME] = time;
    if (s->input.read) s->input.read(s->input.context, s->progress.event_time, time, s->v);
}

void sim_run_stages(SimInstance *s, SimStage first, SimStage last) {
    s->phase = SIM_PHASE_ACCEPTED;
    if (first == SIM_STAGE_DERIVATIVES) {
        s->statistics.evaluations++;
        sim_call(s, s->code->derivatives);
        if (last != SIM_STAGE_OUTPUTS) sim_require_finite_slope(s);
    }
    if (first <= SIM_STAGE_CROSSINGS && last >= SIM_STAGE_CROSSINGS) sim_call(s, s->code->crossings);
    if (last == SIM_STAGE_OUTPUTS) sim_call(s, s->code->outputs);
}

static void evaluate(SimInstance *s, void *context) {
    SimStage stage = *(const SimStage *)context;
    s->needs_start = true;
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, stage);
    if (stage == SIM_STAGE_OUTPUTS) sim_require_finite_variables(s, SIM_DYNAMIC_PROGRAM);
}

bool sim_evaluate(SimInstance *s, SimStage stage) {
    return sim_guard(s, evaluate, &stage);
}

void sim_run_checks(SimInstance *s) {
    if (s->model->summary.flags & SIM_MODEL_HAS_CHECKS) sim_call(s, s->code->checks);
}

static void check_bound(SimInstance *s, const SimDeclaration *declaration, SimAttributeKind kind) {
    const SimModel *model = s->model;
    SimRange bounds = declaration->attributes[kind];
    for (int32_t i = 0; bounds.count > 0 && i < declaration->elements.count; i++) {
        int32_t element = declaration->elements.first + i;
        SimReference reference = model->elements.rows[element].value;
        double value = sim_read(s->v, reference);
        double bound = sim_read(s->v, model->indices.rows[bounds.first + (bounds.count > 1 ? i : 0)]);
        bool is_exact = declaration->variability != SIM_CONTINUOUS;
        double allowance = is_exact ? 0 : s->settings.tolerance * sim_larger(fabs(bound), 1);
        if (!((kind == SIM_MIN ? bound - value : value - bound) > allowance)) continue;
        sim_fail(s, SIM_GIVE_UP, sim_site_of(s, SIM_DYNAMIC_PROGRAM, sim_place_of(reference)),
                 "%s = %.9g is %s of %.9g", sim_element_name(model, element, 0).text, value,
                 kind == SIM_MIN ? "below its min" : "above its max", bound);
    }
}

void sim_check_bounds(SimInstance *s) {
    for (int32_t i = 0; s->settings.checks_bounds && i < s->model->declarations.count; i++) {
        check_bound(s, &s->model->declarations.rows[i], SIM_MIN);
        check_bound(s, &s->model->declarations.rows[i], SIM_MAX);
    }
}

static void accept_point(SimInstance *s, void *context) {
    bool *needs_event = context;
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_CROSSINGS);
    *needs_event = sim_any_signal_is_due(s) || sim_state_sets_are_poor(s);
    if (!*needs_event) sim_run_checks(s);
    sim_sweep_strings(s);
    sim_forget_before(s, s->progress.accepted_time);
    s->progress.accepted_time = s->v[SIM_TIME];
    sim_record_delays(s, false);
    sim_record_transports(s);
}

bool sim_accept_point(SimInstance *s, bool *needs_event) {
    return sim_guard(s, accept_point, needs_event);
}
