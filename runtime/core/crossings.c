/* Event-generating expressions (MLS 3.7.2, 8.5): their values at events, and the signals that watch them in between.
 * Sides that are exactly equal are compared exactly. Sides that differ by a rounding error leave the value as it was.
 */
#include "runtime/core/private.h"

static const double ROUNDING = 4 * DBL_EPSILON;

static double rounding_of(double left, double right) {
    double size = fabs(left) + fabs(right);
    return size < INFINITY ? ROUNDING * size : 0;
}

static bool is_in_doubt(const SimInstance *s, double left, double right) {
    if (s->phase == SIM_PHASE_INITIAL && s->event_band == 0) return false;
    if (left == right) return s->event_band > 0;
    return fabs(left - right) <= rounding_of(left, right) + s->event_band;
}

double sim_crossing(SimInstance *s, int kind, double left, double right, double held) {
    switch ((SimCrossingKind)kind) {
    case SIM_CROSSING_LESS: return is_in_doubt(s, left, right) ? held : left < right;
    case SIM_CROSSING_LESS_EQUAL: return is_in_doubt(s, left, right) ? held : left <= right;
    case SIM_CROSSING_FLOOR: return floor(left);
    case SIM_CROSSING_TRUNCATE: return trunc(left);
    case SIM_CROSSING_REACHED: return left >= right;
    case SIM_CROSSING_PASSED: return s->phase == SIM_PHASE_INITIAL ? left > right : left >= right;
    }
    return held;
}

static SimSignal relation_signal(bool includes_equal, double left, double right, bool holds) {
    SimSignal signal = {.value = left - right, .band = rounding_of(left, right)};
    signal.lower = holds ? -INFINITY : 0;
    signal.upper = holds ? 0 : INFINITY;
    if (holds != includes_equal) signal.closed_bounds = holds ? SIM_UPPER_BOUND : SIM_LOWER_BOUND;
    return signal;
}

static SimSignal rounding_signal(bool is_floor, double value, double held) {
    if (is_floor || held > 0) return (SimSignal){value, held, held + 1, 0, SIM_UPPER_BOUND};
    if (held < 0) return (SimSignal){value, held - 1, held, 0, SIM_LOWER_BOUND};
    return (SimSignal){value, -1, 1, 0, SIM_LOWER_BOUND | SIM_UPPER_BOUND};
}

SimSignal sim_signal(const SimInstance *s, int32_t watch) {
    if (watch >= s->model->crossings.count) return sim_delay_signal(s, watch - s->model->crossings.count);
    const SimCrossing *crossing = &s->model->crossings.rows[watch];
    if (crossing->kind >= SIM_CROSSING_REACHED) return (SimSignal){0, -INFINITY, INFINITY, 0, 0};
    double left = sim_read(s->v, crossing->left), held = s->v[crossing->held];
    SimSignal signal = crossing->kind >= SIM_CROSSING_FLOOR
                           ? rounding_signal(crossing->kind == SIM_CROSSING_FLOOR, left, held)
                           : relation_signal(crossing->kind == SIM_CROSSING_LESS_EQUAL, left,
                                             sim_read(s->v, crossing->right), held != 0);
    if (s->watches[watch].noise > 0) {
        signal.band += s->watches[watch].noise;
        signal.closed_bounds = 0;
    }
    /* An infinite side has no distance from a bound at infinity. */
    if (isinf(signal.value)) signal.value = copysign(DBL_MAX, signal.value);
    return signal;
}

bool sim_any_signal_is_due(const SimInstance *s) {
    for (int32_t i = 0; i < s->watch_count; i++) {
        SimSignal signal = sim_signal(s, i);
        if (sim_signal_is_due(&signal)) return true;
    }
    return false;
}

int32_t sim_watch_site(const SimInstance *s, int32_t watch) {
    int32_t delay = watch - s->model->crossings.count;
    return delay < 0 ? s->model->crossings.rows[watch].site : s->model->delays.rows[delay].site;
}

void sim_tolerate_disagreements(SimInstance *s) {
    for (int32_t i = 0; i < s->model->crossings.count; i++) {
        SimSignal signal = sim_signal(s, i);
        if (sim_signal_is_due(&signal)) s->watches[i].noise = 2 * s->event_band;
    }
    s->event_band = 0;
}

void sim_event_indicators(SimInstance *s, double *indicators) {
    for (int32_t i = 0; i < s->model->crossings.count; i++) {
        SimSignal signal = sim_signal(s, i);
        double size = fabs(sim_signal_margin(&signal) + signal.band);
        size = size < INFINITY ? sim_larger(size, DBL_MIN) : 1;
        indicators[i] = sim_signal_is_due(&signal) ? -size : size;
    }
}
