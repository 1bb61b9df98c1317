/* The event iteration of MLS 8.5 and appendix B, and the schedule of time events. */
#include "runtime/core/private.h"
#include "runtime/io/names.h"

enum {
    /* A change may travel through one pre() per pass, so the limit grows with the model. */
    SPARE_PASSES = 200,
    /* From here on, passes that keep changing are suspected of reacting to rounding errors. */
    PLAIN_PASSES = 20,
    LISTED_VARIABLES = 8
};

static const double FIRST_EVENT_BAND = 1e-15, WIDEST_EVENT_BAND = 1e-9;

void sim_create_events(SimInstance *s) {
    s->watch_count = s->model->crossings.count + s->model->delays.count;
    s->watches = SIM_NEW(s, SimWatch, s->watch_count);
    s->sample_counts = SIM_NEW(s, double, s->model->samples.count);
}

void sim_reset_events(SimInstance *s) {
    double start = s->settings.start;
    s->progress = (SimProgress){.event_time = start,
                                .accepted_time = start,
                                .next_time_event = INFINITY,
                                .burst_start = start,
                                .termination = -1,
                                .accumulating = -1};
    for (int32_t i = 0; i < s->watch_count; i++) s->watches[i] = (SimWatch){.last_time = start};
    memset(s->sample_counts, 0, s->model->samples.count * sizeof *s->sample_counts);
    s->event_band = 0;
}

void sim_terminate(SimInstance *s, double message) {
    if (s->progress.termination < 0) s->progress.termination = message;
}

const char *sim_termination(const SimInstance *s) {
    return s->progress.termination < 0 ? NULL : sim_string_text((SimInstance *)s, s->progress.termination);
}

/* A product, so that rounding errors do not add up. */
static double next_tick(const SimInstance *s, int32_t index) {
    const SimSample *sample = &s->model->samples.rows[index];
    return sim_read(s->v, sample->start) + s->sample_counts[index] * sim_read(s->v, sample->interval);
}

static bool has_come(double instant, double time) {
    return instant <= time + sim_time_slack(time);
}

/* Skips the ticks that lie before the present, as at a start time after the first. */
static void catch_up_samples(SimInstance *s) {
    double time = s->v[SIM_TIME];
    for (int32_t i = 0; i < s->model->samples.count; i++) {
        const SimSample *sample = &s->model->samples.rows[i];
        double start = sim_read(s->v, sample->start), interval = sim_read(s->v, sample->interval);
        if (!(interval > 2 * sim_time_slack(time)) || isnan(start)) {
            sim_fail(s, SIM_GIVE_UP, sample->site, "the interval of sample() is %.9g, but must be %s", interval,
                     interval > 0 ? "larger than the rounding error of time" : "positive");
        }
        if (has_come(time, next_tick(s, i))) continue;
        double ticks = (time - start) / interval;
        s->sample_counts[i] = ceil(ticks - sim_time_slack(ticks));
    }
}

bool sim_has_sample_at(const SimInstance *s, double time) {
    for (int32_t i = 0; i < s->model->samples.count; i++) {
        if (has_come(next_tick(s, i), time)) return true;
    }
    return false;
}

static bool activate_samples(SimInstance *s) {
    bool is_any = false;
    for (int32_t i = 0; i < s->model->samples.count; i++) {
        if (!has_come(next_tick(s, i), s->v[SIM_TIME])) continue;
        s->v[s->model->samples.rows[i].active] = 1;
        s->sample_counts[i]++;
        is_any = true;
    }
    return is_any;
}

static void deactivate_samples(SimInstance *s) {
    for (int32_t i = 0; i < s->model->samples.count; i++) s->v[s->model->samples.rows[i].active] = 0;
}

/* Of instants that differ only by rounding, the last is taken, so that all of them have come. */
static void consider(double *next, double instant, double time) {
    if (!(instant > time) || !isfinite(instant)) return;
    double slack = sim_time_slack(instant);
    if (instant < *next - slack || (instant > *next && instant <= *next + slack)) *next = instant;
}

static void schedule_time_event(SimInstance *s) {
    const SimModel *model = s->model;
    double time = s->v[SIM_TIME], next = INFINITY;
    for (int32_t i = 0; i < model->samples.count; i++) consider(&next, next_tick(s, i), time);
    for (int32_t i = 0; i < model->crossings.count; i++) {
        const SimCrossing *crossing = &model->crossings.rows[i];
        if (crossing->kind >= SIM_CROSSING_REACHED) consider(&next, sim_read(s->v, crossing->right), time);
    }
    if (model->delays.count > 0) consider(&next, sim_next_delayed_jump(s), time);
    s->progress.next_time_event = next;
}

double sim_next_time_event(const SimInstance *s) {
    return s->progress.next_time_event;
}

static bool is_changing(const double *v, const SimMemory *memory) {
    double value = sim_read(v, memory->value);
    return memory->is_discrete && v[memory->pre] != value && !(isnan(value) && isnan(v[memory->pre]));
}

/* True if a discrete one changed. */
static bool update_memories(SimInstance *s) {
    bool has_changed = false;
    for (int32_t i = 0; i < s->model->memories.count; i++) {
        const SimMemory *memory = &s->model->memories.rows[i];
        has_changed |= is_changing(s->v, memory);
        s->v[memory->pre] = sim_read(s->v, memory->value);
    }
    return has_changed;
}

static bool apply_reinits(SimInstance *s) {
    bool is_any = false;
    for (int32_t i = 0; i < s->model->reinits.count; i++) {
        const SimReinit *reinit = &s->model->reinits.rows[i];
        if (sim_read(s->v, reinit->active) == 0) continue;
        double value = sim_read(s->v, reinit->value);
        if (!isfinite(value)) sim_fail_not_finite(s, SIM_DYNAMIC_PROGRAM, sim_place_of(reinit->value));
        sim_write(s->v, reinit->state, value);
        is_any = true;
    }
    return is_any;
}

static _Noreturn void fail_to_settle(SimInstance *s, int32_t passes) {
    const SimModel *model = s->model;
    int32_t site = SIM_NO_SITE, listed = 0;
    for (int32_t i = 0; i < model->memories.count && site == SIM_NO_SITE; i++) {
        const SimMemory *memory = &model->memories.rows[i];
        if (is_changing(s->v, memory)) site = sim_site_of(s, SIM_DYNAMIC_PROGRAM, sim_place_of(memory->value));
    }
    sim_begin_failure(s, SIM_GIVE_UP, site, 0,
                      "the event iteration does not settle: values still change after %d passes", passes);
    for (int32_t i = 0; i < model->memories.count && listed < LISTED_VARIABLES; i++) {
        const SimMemory *memory = &model->memories.rows[i];
        int32_t place = sim_place_of(memory->value);
        if (!is_changing(s->v, memory) || model->origins.rows[place].element < 0) continue;
        sim_add_note(s, "%s changes from %.9g to %.9g", sim_place_name(model, place).text, s->v[memory->pre],
                     sim_read(s->v, memory->value));
        listed++;
    }
    sim_fail_again(s);
}

static void iterate(SimInstance *s, bool has_samples) {
    int32_t limit = SPARE_PASSES + 2 * s->model->memories.count;
    for (int32_t pass = 1;; pass++) {
        s->statistics.evaluations++;
        s->unsettled = -1;
        sim_call(s, s->code->event);
        if (s->unsettled >= 0 && pass >= PLAIN_PASSES) sim_fail_mixed(s, s->unsettled);
        if (pass == limit) fail_to_settle(s, pass);
        bool has_jumped = apply_reinits(s);
        s->progress.has_jumped |= has_jumped;
        if (!update_memories(s) && !has_jumped && !has_samples) break;
        if (has_samples) deactivate_samples(s);
        has_samples = false;
        if (pass >= PLAIN_PASSES) {
            s->event_band = sim_smaller(sim_larger(2 * s->event_band, FIRST_EVENT_BAND), WIDEST_EVENT_BAND);
        }
    }
    if (s->unsettled >= 0) sim_fail_mixed(s, s->unsettled);
}

void sim_process_event(SimInstance *s, bool with_samples) {
    s->phase = SIM_PHASE_EVENT;
    s->needs_start = true;
    s->has_new_values = false;
    s->progress.event_time = s->v[SIM_TIME];
    sim_set_time(s, s->v[SIM_TIME]);
    update_memories(s);
    catch_up_samples(s);
    s->event_band = 0;
    iterate(s, with_samples && activate_samples(s));
    sim_require_finite_variables(s, SIM_DYNAMIC_PROGRAM);
    s->phase = SIM_PHASE_ACCEPTED;
    if (sim_choose_states(s)) sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_OUTPUTS);
    if (s->event_band > 0) sim_tolerate_disagreements(s);
    sim_run_checks(s);
    sim_check_bounds(s);
    sim_record_delays(s, true);
    sim_record_transports(s);
    schedule_time_event(s);
}

static void handle_event(SimInstance *s, void *unused) {
    (void)unused;
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_OUTPUTS);
    sim_record_delays(s, false);
    sim_process_event(s, true);
}

bool sim_handle_event(SimInstance *s) {
    return sim_guard(s, handle_event, NULL);
}

static void finish(SimInstance *s, void *unused) {
    (void)unused;
    if (!(s->model->summary.flags & SIM_MODEL_USES_TERMINAL) || s->v[SIM_TERMINAL] != 0) return;
    s->v[SIM_TERMINAL] = 1;
    sim_process_event(s, false);
}

bool sim_finish(SimInstance *s) {
    return sim_guard(s, finish, NULL);
}
