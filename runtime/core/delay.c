/* delay(), MLS 3.7.4.1. The input is recorded along the solution, as densely as the tolerance demands, and read back by
 * cubic interpolation that never reaches across an event. A jump of the input comes out as an event: until then, the
 * output stays on the near side of it. */
#include "runtime/core/private.h"

enum { STENCIL = 4 };

/* Steps stay within the delay, so that they read only what is known, unless that would take more steps than this. */
static const double MOST_STEPS = 1e6;
/* Interpolation amid the stencil errs about this much less than extrapolation beyond it. */
static const double EXTRAPOLATION_EXCESS = 10;

typedef struct {
    double time, value;
    int32_t follows_event, follows_jump; /* the point before has the same time */
} Point;

struct SimHistory {
    Point *points;
    int32_t first, count, capacity; /* points before `first` are too old to matter */
    int32_t cursor;                 /* where the last look-up ended */
    double lower, upper;            /* the jumps on either side of the time that is being read */
    double peak;
};

static SimHistory *histories(SimInstance *s) {
    if (!s->histories) s->histories = SIM_NEW(s, SimHistory, s->model->delays.count);
    return s->histories;
}

void sim_reset_delays(SimInstance *s) {
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        SimHistory *history = &histories(s)[i];
        *history = (SimHistory){
            .points = history->points, .capacity = history->capacity, .lower = -INFINITY, .upper = INFINITY};
    }
}

static void reserve(SimInstance *s, SimHistory *history, int32_t count) {
    if (count <= history->capacity) return;
    history->points = sim_reallocate(s, history->points, 2 * (size_t)count + 1024, sizeof(Point));
    history->capacity = 2 * count + 1024;
}

void sim_forget_before(SimInstance *s, double time) {
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        SimHistory *history = &s->histories[i];
        double oldest = time - sim_read(s->v, s->model->delays.rows[i].longest);
        while (history->first + STENCIL < history->count && history->points[history->first + STENCIL].time < oldest)
            history->first++;
    }
    sim_drain_transports(s);
}

static void append(SimInstance *s, SimHistory *history, Point point) {
    if (history->count == history->capacity && history->first > history->count / 2) {
        history->count -= history->first;
        memmove(history->points, history->points + history->first, history->count * sizeof(Point));
        history->first = history->cursor = 0;
    }
    reserve(s, history, history->count + 1);
    history->points[history->count++] = point;
    history->peak = sim_larger(history->peak, fabs(point.value));
}

static void record(SimInstance *s, const SimDelay *delay, SimHistory *history, bool is_after_event) {
    Point point = {.time = s->v[SIM_TIME], .value = sim_read(s->v, delay->input)};
    double delay_time = sim_read(s->v, delay->delay_time), longest = sim_read(s->v, delay->longest);
    if (!(delay_time >= 0 && delay_time <= longest * (1 + s->settings.tolerance))) {
        sim_fail(s, SIM_GIVE_UP, delay->site, "the delay time %.9g is %s", delay_time,
                 delay_time > 0 ? "longer than delayMax" : "negative");
    }
    /* A host may go back in time. */
    while (history->count > history->first && history->points[history->count - 1].time > point.time) history->count--;
    if (history->count > history->first) {
        const Point *last = &history->points[history->count - 1];
        if (last->time == point.time && !is_after_event) return;
        if (last->time == point.time && last->follows_event) last = &history->points[--history->count - 1];
        double change = fabs(point.value - last->value);
        point.follows_event = is_after_event && last->time == point.time;
        point.follows_jump = point.follows_event && change > s->settings.tolerance * history->peak;
    }
    if (point.follows_jump && history->upper == INFINITY) history->upper = point.time;
    append(s, history, point);
}

void sim_record_delays(SimInstance *s, bool is_after_event) {
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        record(s, &s->model->delays.rows[i], &s->histories[i], is_after_event);
    }
}

/* The last point at or before `time`, or the first of all. */
static int32_t locate(SimHistory *history, double time) {
    int32_t at = history->cursor;
    if (at < history->first || at >= history->count) at = history->first;
    while (at + 1 < history->count && history->points[at + 1].time <= time) at++;
    while (at > history->first && history->points[at].time > time) at--;
    return history->cursor = at;
}

/* Neville's scheme, on points around `at` that no event separates from it. */
static double interpolate(const SimHistory *history, int32_t at, double time, int32_t size) {
    const Point *points = history->points;
    int32_t low = at, high = at;
    while (high - low + 1 < size) {
        bool can_rise = high + 1 < history->count && !points[high + 1].follows_event;
        bool can_fall = low > history->first && !points[low].follows_event;
        if (can_rise && (high - at <= at - low + 1 || !can_fall)) {
            high++;
        } else if (can_fall) {
            low--;
        } else {
            break;
        }
    }
    double values[STENCIL] = {0};
    for (int32_t i = low; i <= high; i++) values[i - low] = points[i].value;
    for (int32_t span = 1; span <= high - low; span++) {
        for (int32_t i = 0; i + span <= high - low; i++) {
            double begin = points[low + i].time, end = points[low + i + span].time;
            values[i] += (values[i + 1] - values[i]) * ((time - begin) / (end - begin));
        }
    }
    return values[0];
}

static void pass_jumps(SimHistory *history, double now, double delay_time) {
    double time = now - delay_time + sim_time_slack(fabs(now) + delay_time);
    if (time < history->lower) history->lower = history->upper = -INFINITY;
    for (int32_t at = locate(history, history->upper); history->upper <= time;) {
        history->lower = history->upper;
        while (++at < history->count && !history->points[at].follows_jump) continue;
        history->upper = at < history->count ? history->points[at].time : INFINITY;
    }
}

double sim_delay(SimInstance *s, int delay, double delay_time) {
    SimHistory *history = &histories(s)[delay];
    if (history->count == 0) return sim_read(s->v, s->model->delays.rows[delay].input);
    double time = s->v[SIM_TIME] - delay_time;
    if (s->phase == SIM_PHASE_EVENT && (time < history->lower || history->upper < INFINITY)) {
        pass_jumps(history, s->v[SIM_TIME], delay_time);
    }
    time = sim_smaller(sim_larger(time, history->lower), history->upper);
    int32_t at = locate(history, time);
    if (time == history->upper && history->points[at].follows_jump && at > history->first) at--;
    if (time < history->points[at].time) return history->points[at].value;
    return interpolate(history, at, time, at + 1 < history->count ? STENCIL : STENCIL - 1);
}

double sim_delay_error(const SimInstance *s) {
    double worst = 0;
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        const SimHistory *history = &s->histories[i];
        double value = sim_read(s->v, s->model->delays.rows[i].input);
        double error = fabs(value - interpolate(history, history->count - 1, s->v[SIM_TIME], STENCIL));
        double scale = sim_larger(sim_larger(history->peak, fabs(value)), 1e-3);
        worst = sim_larger(error / (EXTRAPOLATION_EXCESS * s->settings.tolerance * scale), worst);
    }
    return worst;
}

double sim_delay_step_bound(const SimInstance *s) {
    double bound = INFINITY;
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        bound = sim_smaller(bound, sim_read(s->v, s->model->delays.rows[i].delay_time));
    }
    return sim_larger(bound, sim_time_scale(s) / (bound > 0 ? MOST_STEPS : sqrt(MOST_STEPS)));
}

static bool is_constant(const SimDelay *delay) {
    return delay->delay_time == delay->longest;
}

double sim_next_delayed_jump(const SimInstance *s) {
    double next = INFINITY;
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        const SimDelay *delay = &s->model->delays.rows[i];
        if (is_constant(delay)) next = sim_smaller(next, s->histories[i].upper + sim_read(s->v, delay->delay_time));
    }
    return next;
}

SimSignal sim_delay_signal(const SimInstance *s, int32_t delay) {
    const SimDelay *row = &s->model->delays.rows[delay];
    double time = s->v[SIM_TIME], delay_time = sim_read(s->v, row->delay_time);
    if (is_constant(row) && delay_time > sim_time_slack(time)) return (SimSignal){0, -INFINITY, INFINITY, 0, 0};
    const SimHistory *history = &s->histories[delay];
    return (SimSignal){time - delay_time, history->lower, history->upper, 2 * sim_time_slack(fabs(time) + delay_time),
                       0};
}

void sim_archive_delays(SimInstance *s, SimArchive *archive) {
    if (archive->from) sim_reset_delays(s);
    for (int32_t i = 0; i < s->model->delays.count; i++) {
        SimHistory *history = s->histories ? &s->histories[i] : &(SimHistory){.lower = -INFINITY, .upper = INFINITY};
        int32_t count = sim_archive_count(s, archive, history->count - history->first, sizeof(Point));
        if (archive->from) {
            reserve(s, history, count);
            history->count = count;
        }
        if (count > 0) sim_archive(s, archive, history->points + history->first, count * sizeof(Point));
        sim_archive(s, archive, &history->lower, sizeof(double));
        sim_archive(s, archive, &history->upper, sizeof(double));
        sim_archive(s, archive, &history->peak, sizeof(double));
    }
}
