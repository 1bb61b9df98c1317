/* Tells state events that lead nowhere from a model that really switches fast.
 * An event is idle if it follows the last one within the rounding of time, or if its signal has not left the rounding
 * of its bound in between. Idle events first widen the signal's hysteresis, which cures mere noise; a long series of
 * them is chattering. Events whose intervals shrink geometrically are Zeno behaviour. Many models count on that series
 * ending in rounding and then change their mode, so it is an error only if the signal goes on through its bound. */
#include "runtime/core/private.h"

enum {
    IDLE_BEFORE_WIDENING = 8,
    IDLE_BEFORE_COARSENING = 200,
    IDLE_LIMIT = 1000,
    ZENO_ONSET = 3,
    ZENO_SERIES = 5,
    BURST_LENGTH = 200000, /* events over which the pace of a run is judged */
};

static const double IDLE_ROUNDINGS = 1000;
static const double EARLIEST_SHARE = 1e-2; /* of the run: earlier, time is finer than is of any use */
static const double AFFORDABLE_GAP = 1e-5; /* of the run: idle events this far apart do not keep it from ending */
static const double FIRST_NOISE = 1e-15, LARGEST_NOISE = 1e-10;
static const double ZENO_SHRINKAGE = 1e-3; /* of the intervals, before they count as piling up */
static const double LEVEL_RATIO = 1e-4, GEOMETRIC_SPREAD = 1e-3;
static const double ZENO_DEPTH = 1e-4;      /* beyond the bound, relative to the signal's peak */
static const double HOPELESS_EVENTS = 1e11; /* days of computing */

static _Noreturn void fail_at_watch(SimInstance *s, int32_t watch, double time, const char *message,
                                    const char *advice) {
    bool is_crossing = watch < s->model->crossings.count;
    sim_begin_failure(s, SIM_GIVE_UP, sim_watch_site(s, watch), is_crossing ? s->model->crossings.rows[watch].scope : 0,
                      "%s", message);
    s->failure.time = time;
    int32_t step = is_crossing ? sim_step_of(s, SIM_DYNAMIC_PROGRAM, s->model->crossings.rows[watch].held) : -1;
    if (step >= 0) sim_note_operands(s, step);
    sim_add_note(s, "%s", advice);
    sim_fail_again(s);
}

static _Noreturn void fail_for_zeno(SimInstance *s, int32_t watch, double time) {
    fail_at_watch(s, watch, time,
                  "Zeno behaviour: the events of this condition pile up, infinitely many in finite time",
                  "give the model a mode to enter when they become small, such as lying at rest");
}

static bool is_piling_up(const SimWatch *watch) {
    return watch->shrinking >= ZENO_SERIES && watch->gaps[0] + watch->gaps[1] < ZENO_SHRINKAGE * watch->longest_gap;
}

/* A relation changes twice per cycle, so each interval is compared with the one before the last. */
static void record_gap(SimWatch *watch, double time) {
    double gap = time - watch->last_time;
    double cycle = gap + watch->gaps[0], previous_cycle = watch->gaps[0] + watch->gaps[1];
    double ratio = cycle / previous_cycle;
    if (ratio < 1 - LEVEL_RATIO) {
        /* The first drop may only be that from a long quiet time to fast switching. */
        if (++watch->shrinking == ZENO_ONSET) watch->longest_gap = sim_smaller(watch->longest_gap, cycle);
        if (fabs(ratio - watch->ratios[1]) < GEOMETRIC_SPREAD * sim_smaller(ratio, 1 - ratio)) watch->geometric++;
    } else if (cycle > ZENO_SHRINKAGE * watch->longest_gap && !(ratio < 1 + LEVEL_RATIO && watch->shrinking > 0)) {
        watch->shrinking = watch->geometric = 0;
        watch->is_reset = false;
        watch->longest_gap = cycle;
    }
    watch->ratios[1] = watch->ratios[0];
    watch->ratios[0] = ratio;
    watch->gaps[1] = watch->gaps[0];
    watch->gaps[0] = gap;
    watch->last_time = time;
}

static void judge_pace(SimInstance *s, int32_t watch) {
    SimProgress *progress = &s->progress;
    if (++progress->burst_events < BURST_LENGTH) return;
    double time = s->v[SIM_TIME];
    if ((time - progress->burst_start) * HOPELESS_EVENTS < sim_time_scale(s) * BURST_LENGTH) {
        fail_at_watch(s, watch, time, "chattering: this condition switches so fast that the run would never end",
                      "give it a hysteresis, or a smooth transition");
    }
    progress->burst_events = 0;
    progress->burst_start = time;
}

/* First to cover rounding errors. If that does not help, to cover the integrator's own: two sides that move together,
 * as a signal and its running minimum do, are only known to stay together within the tolerance. */
static void widen_hysteresis(SimInstance *s, int32_t index) {
    SimWatch *watch = &s->watches[index];
    double widest = LARGEST_NOISE * sim_larger(1, watch->peak);
    if (s->progress.idle_events >= IDLE_BEFORE_COARSENING && index < s->model->crossings.count) {
        double size = sim_larger(fabs(sim_read(s->v, s->model->crossings.rows[index].left)), watch->peak);
        widest = sim_larger(widest, s->settings.tolerance * size);
    }
    watch->noise = sim_larger(watch->noise, sim_smaller(sim_larger(2 * watch->noise, FIRST_NOISE), widest));
}

void sim_watch_for_chatter(SimInstance *s) {
    SimProgress *progress = &s->progress;
    double time = s->v[SIM_TIME], gap = time - progress->event_time;
    double rounding = sim_time_slack(sim_larger(fabs(time), EARLIEST_SHARE * sim_time_scale(s)));
    bool is_instant = gap <= IDLE_ROUNDINGS * rounding, has_moved = false;
    int32_t culprit = -1;
    progress->accumulating = -1;
    progress->has_jumped = false;
    for (int32_t i = 0; i < s->watch_count; i++) {
        SimWatch *watch = &s->watches[i];
        if (!watch->is_due) continue;
        culprit = i;
        has_moved |= watch->excursion > IDLE_ROUNDINGS * sim_signal(s, i).band;
        watch->excursion = 0;
        record_gap(watch, time);
        if (is_piling_up(watch)) progress->accumulating = i;
        if (progress->idle_events >= IDLE_BEFORE_WIDENING) widen_hysteresis(s, i);
    }
    if (culprit < 0) return;
    progress->state_event_time = time;
    progress->event_gaps[1] = progress->event_gaps[0];
    progress->event_gaps[0] = gap;
    progress->idle_events = is_instant || !has_moved ? progress->idle_events + 1 : 0;
    if (gap > AFFORDABLE_GAP * sim_time_scale(s) && progress->idle_events > IDLE_BEFORE_COARSENING)
        progress->idle_events = IDLE_BEFORE_COARSENING;
    if (progress->idle_events >= IDLE_LIMIT) {
        if (progress->accumulating >= 0 && s->watches[progress->accumulating].geometric >= ZENO_SERIES)
            fail_for_zeno(s, progress->accumulating, time);
        fail_at_watch(s, culprit, time, "chattering: this condition switches back and forth while time stands still",
                      "each side drives the model to the other; give it a hysteresis, a smooth transition or a mode "
                      "for sliding");
    }
    judge_pace(s, culprit);
}

/* A limiter that resets a state to its bound ends its series by letting go, whereas a ball, which its reinit does not
 * move, falls through the floor. */
void sim_watch_for_reset(SimInstance *s) {
    for (int32_t i = 0; s->progress.has_jumped && i < s->watch_count; i++) {
        SimWatch *watch = &s->watches[i];
        if (!watch->is_due || watch->shrinking == 0) continue;
        SimSignal signal = sim_signal(s, i);
        watch->is_reset |= sim_signal_margin(&signal) > ZENO_DEPTH * watch->peak;
    }
}

void sim_watch_for_zeno(SimInstance *s) {
    int32_t index = s->progress.accumulating;
    if (index < 0 || s->watches[index].is_reset) return;
    const SimWatch *watch = &s->watches[index];
    /* Without a reinit, only an exact series down to the end tells Zeno behaviour from noise or a chirp. */
    bool is_exact = watch->geometric >= 2 * ZENO_SERIES &&
                    watch->gaps[0] + watch->gaps[1] < pow(ZENO_SHRINKAGE, 3) * watch->longest_gap;
    if ((s->progress.has_jumped || is_exact) && watch->excursion > ZENO_DEPTH * watch->peak)
        fail_for_zeno(s, index, watch->last_time);
}
