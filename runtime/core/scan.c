/* Finds the first state event or failed check inside a step, and records the step for delays.
 * The signals are probed at a spacing of their own, which depends on neither the step size nor the output interval.
 * The parabola through the last three probes tells whether a signal may have turned near a bound in between; if so, the
 * spacing is halved. A due signal is located by the Illinois variant of regula falsi, with bisection as a safeguard. */
#include "runtime/algebra/loops.h"

enum {
    FEWEST_PROBES = 500,            /* in a run; the manual states this limit */
    FEWEST_TRANSPORT_PROBES = 4000, /* profiles are only linear between their points */
    FINEST_DIVISION = 4096,         /* of the widest spacing */
    PROBES_AFTER_EVENT = 32,        /* in the time between the last two events */
    BRINK_DOUBLINGS = 4,
};

/* A bend smaller than this, relative to the tolerance times the signal's peak, is taken for noise. */
static const double SMALLEST_BEND = 1e-2, ROUNDING_BEND = 1e-13;

static const double NEGLIGIBLE_RISK = 1.0 / 32;

typedef struct {
    double time;
    double *values;
    double *bands; /* of the signals that are due; negative for the others */
    SimScanResult result;
} Probe;

/* A watch that has bounds. They hold for a whole smooth piece. */
typedef struct {
    int32_t watch;
    SimReference left, right; /* of a crossing */
    double lower, upper;
} Live;

struct SimScanner {
    Probe older, last, next, trial;
    Live *live;
    int32_t live_count;
    int32_t known; /* how many of `last` and `older` lie in this smooth piece */
    double spacing;
    bool records;
    double begin; /* of the step */
};

void sim_create_scanner(SimInstance *s) {
    const SimModel *model = s->model;
    SimScanner *scanner = s->scanner = SIM_NEW(s, SimScanner, 1);
    scanner->live = SIM_NEW(s, Live, s->watch_count);
    for (int32_t i = 0; i < s->watch_count; i++) {
        SimCrossing crossing = i < model->crossings.count ? model->crossings.rows[i] : (SimCrossing){0};
        if (crossing.kind >= SIM_CROSSING_REACHED) continue;
        scanner->live[scanner->live_count++] =
            (Live){.watch = i, crossing.left, crossing.kind < SIM_CROSSING_FLOOR ? crossing.right : SIM_ZERO};
    }
    Probe *probes[] = {&scanner->older, &scanner->last, &scanner->next, &scanner->trial};
    for (int i = 0; i < 4; i++) {
        probes[i]->values = SIM_NEW(s, double, scanner->live_count);
        probes[i]->bands = SIM_NEW(s, double, scanner->live_count);
    }
    scanner->records = model->delays.count + model->transports.count > 0;
}

void sim_visit(SimInstance *s, double begin, double time, SimStage stage) {
    SimPath *path = &s->path;
    if (time == path->time && path->is_evaluated) {
        if (stage > SIM_STAGE_DERIVATIVES) sim_run_stages(s, SIM_STAGE_CROSSINGS, stage);
        return;
    }
    path->is_evaluated = false;
    if (time == path->time) {
        sim_copy(s->v + SIM_FIRST_STATE, path->y, path->size);
    } else {
        s->method->interpolate(s->method_state, time, s->v + SIM_FIRST_STATE);
    }
    sim_recall_guesses(s, time == path->time ? 1 : (time - begin) / (path->time - begin));
    sim_set_time(s, time);
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, stage);
    path->is_evaluated = time == path->time;
}

static double margin_of(const Live *live, double value) {
    return sim_smaller(value - live->lower, live->upper - value);
}

static void read_signals(SimInstance *s, Probe *probe) {
    const SimScanner *scanner = s->scanner;
    probe->result = SIM_SCAN_CLEAR;
    for (int32_t i = 0; i < scanner->live_count; i++) {
        const Live *live = &scanner->live[i];
        double value = probe->values[i] = sim_read(s->v, live->left) - sim_read(s->v, live->right);
        probe->bands[i] = -1;
        if (value > live->lower && value < live->upper && live->watch < s->model->crossings.count) continue;
        SimSignal signal = sim_signal(s, live->watch);
        probe->values[i] = signal.value;
        if (!sim_signal_is_due(&signal)) continue;
        probe->bands[i] = sim_signal_margin(&signal) < 0 ? signal.band : 0;
        probe->result = SIM_SCAN_EVENT;
    }
}

static void evaluate_probe(SimInstance *s, void *context) {
    Probe *probe = context;
    sim_visit(s, s->scanner->begin, probe->time, SIM_STAGE_CROSSINGS);
    read_signals(s, probe);
    bool locates_event = probe == &s->scanner->trial && s->scanner->next.result == SIM_SCAN_EVENT;
    if (probe->result == SIM_SCAN_CLEAR && !locates_event) sim_run_checks(s);
}

/* True if the probe lies beyond an event or a fault. */
static bool take_probe(SimInstance *s, Probe *probe, double time) {
    probe->time = time;
    if (!sim_try(s, evaluate_probe, probe)) {
        if (!s->failure.is_recoverable) sim_fail_again(s);
        probe->result = SIM_SCAN_FAULT;
    }
    return probe->result != SIM_SCAN_CLEAR;
}

static void note_margins(SimInstance *s, const Probe *probe) {
    for (int32_t i = 0; i < s->scanner->live_count; i++) {
        SimWatch *watch = &s->watches[s->scanner->live[i].watch];
        double margin = margin_of(&s->scanner->live[i], probe->values[i]);
        if (!(margin > watch->excursion && margin < DBL_MAX)) continue;
        watch->excursion = margin;
        watch->peak = sim_larger(watch->peak, margin);
    }
}

static double widest_spacing(const SimInstance *s) {
    return sim_time_scale(s) / (s->model->transports.count > 0 ? FEWEST_TRANSPORT_PROBES : FEWEST_PROBES);
}

void sim_start_scan(SimInstance *s) {
    SimScanner *scanner = s->scanner;
    double gap = sim_larger(s->progress.event_gaps[0], s->progress.event_gaps[1]);
    if (s->is_new_run) scanner->spacing = widest_spacing(s) / FINEST_DIVISION;
    if (gap > 0 && s->progress.event_time == s->progress.state_event_time) {
        scanner->spacing = sim_smaller(scanner->spacing, gap / PROBES_AFTER_EVENT);
    }
    scanner->known = 1;
    scanner->last.time = s->v[SIM_TIME];
    for (int32_t i = 0; i < scanner->live_count; i++) {
        SimSignal signal = sim_signal(s, scanner->live[i].watch);
        scanner->last.values[i] = signal.value;
        scanner->live[i].lower = signal.lower;
        scanner->live[i].upper = signal.upper;
    }
}

static void swap(Probe *a, Probe *b) {
    Probe kept = *a;
    *a = *b;
    *b = kept;
}

/* Above 1 if a signal may have reached a bound and turned back between the last probe and the next. It grows with the
 * spacing: at least in proportion, at most with the square. */
static double risk_of_missing(const SimInstance *s) {
    const SimScanner *scanner = s->scanner;
    if (scanner->known < 2) return 0;
    double before = scanner->last.time - scanner->older.time, step = scanner->next.time - scanner->last.time;
    double stretch = step / before, share = step / (before + step), worst = NEGLIGIBLE_RISK;
    for (int32_t i = 0; i < scanner->live_count; i++) {
        const Live *live = &scanner->live[i];
        double last = scanner->last.values[i], next = scanner->next.values[i], rise = next - last;
        double trend = (last - scanner->older.values[i]) * stretch, bend = fabs(rise - trend) * share;
        double allowance = sim_larger(sim_smaller(margin_of(live, last), fabs(margin_of(live, next))), fabs(rise) / 2);
        /* It was heading past a bound, and may have turned as sharply as abs(x - a) does. */
        if (margin_of(live, last + trend) < 0 && margin_of(live, next) > 0)
            allowance = sim_smaller(allowance, bend / 2);
        if (!(bend > worst * allowance)) continue;
        const SimWatch *watch = &s->watches[live->watch];
        double noise = SMALLEST_BEND * s->settings.tolerance * watch->peak + watch->noise;
        allowance = sim_larger(allowance, noise + ROUNDING_BEND * (1 + fabs(s->v[sim_place_of(live->left)])));
        if (bend > worst * allowance && bend < INFINITY) worst = bend / allowance;
    }
    return worst;
}

/* The share of the way from `last` to `next` at which the first due signal leaves its bounds, by linear interpolation.
 * `bias` weighs the near end against the far one. */
static double first_root(const SimScanner *scanner, double bias) {
    double first = 1;
    for (int32_t i = 0; i < scanner->live_count; i++) {
        const Live *live = &scanner->live[i];
        double far = scanner->next.values[i], band = scanner->next.bands[i];
        if (band < 0) continue;
        double bound = far <= live->lower ? live->lower - band : live->upper + band;
        double inside = bias * fabs(scanner->last.values[i] - bound), share = inside / (inside + fabs(far - bound));
        first = sim_smaller(isnan(share) ? 0.5 : share, first);
    }
    return first;
}

/* Whether a signal has just arrived at a bound that it still has to pass. */
static bool is_on_brink(const SimScanner *scanner, const Probe *probe) {
    for (int32_t i = 0; i < scanner->live_count; i++) {
        double value = probe->values[i];
        if (probe->bands[i] < 0 && margin_of(&scanner->live[i], value) <= 0 && value != scanner->last.values[i])
            return true;
    }
    return false;
}

/* At exactly v = 0, `v > 0` has changed and `v < 0` has not. A moment later they make one event, as they mostly do. */
static void pass_brink(SimInstance *s, double precision) {
    SimScanner *scanner = s->scanner;
    if (scanner->next.result != SIM_SCAN_EVENT || !is_on_brink(scanner, &scanner->next)) return;
    for (int doublings = 0; doublings < BRINK_DOUBLINGS; doublings++) {
        double time = scanner->next.time + ldexp(precision, doublings);
        if (time >= s->path.time) return;
        take_probe(s, &scanner->trial, time);
        if (scanner->trial.result != SIM_SCAN_EVENT) return;
        if (is_on_brink(scanner, &scanner->trial)) continue;
        swap(&scanner->trial, &scanner->next);
        return;
    }
}

/* Narrows `last`, where nothing is due, and `next`, where something is, down to the rounding of time. */
static void locate(SimInstance *s) {
    SimScanner *scanner = s->scanner;
    double bias = 1, earlier_width = INFINITY;
    double precision =
        sim_larger(sim_time_slack(scanner->next.time), sim_time_slack(scanner->next.time - scanner->last.time));
    bool was_due = false;
    for (int round = 0; scanner->next.time - scanner->last.time > precision; round++) {
        double width = scanner->next.time - scanner->last.time;
        double offset = width * (scanner->next.result == SIM_SCAN_EVENT ? first_root(scanner, bias) : 0.5);
        if (round % 4 == 3) {
            if (width > earlier_width / 4) offset = width / 2;
            earlier_width = width;
        }
        offset = sim_smaller(sim_larger(offset, precision / 2), width - precision / 2);
        bool is_due = take_probe(s, &scanner->trial, scanner->last.time + offset);
        if (!is_due) note_margins(s, &scanner->trial);
        swap(&scanner->trial, is_due ? &scanner->next : &scanner->last);
        bias = round > 0 && is_due == was_due ? bias * (is_due ? 0.5 : 2) : 1;
        was_due = is_due;
    }
    pass_brink(s, precision);
    for (int32_t i = 0; i < scanner->live_count; i++) {
        s->watches[scanner->live[i].watch].is_due = scanner->next.bands[i] >= 0;
    }
}

static void accept_probe(SimInstance *s) {
    SimScanner *scanner = s->scanner;
    note_margins(s, &scanner->next);
    sim_watch_for_zeno(s);
    swap(&scanner->older, &scanner->last);
    swap(&scanner->last, &scanner->next);
    scanner->known = 2;
    if (!scanner->records) return;
    sim_record_delays(s, false);
    sim_record_transports(s);
}

/* Divides what is left of the step evenly. A delay needs several points of each piece to interpolate. */
static double next_probe_time(const SimScanner *scanner, double end, double spacing) {
    double left = end - scanner->last.time;
    if (left <= 16 * sim_time_slack(end)) return end;
    if (scanner->known < 2 && scanner->records) spacing = sim_smaller(spacing, left / 4);
    spacing = sim_larger(spacing, 4 * sim_time_slack(end));
    return left <= 1.01 * spacing ? end : scanner->last.time + left / ceil(left / spacing);
}

SimScanResult sim_scan_step(SimInstance *s, double begin, double *end) {
    SimScanner *scanner = s->scanner;
    *end = s->path.time;
    bool has_checks = s->model->summary.flags & SIM_MODEL_HAS_CHECKS;
    if (scanner->live_count == 0 && !scanner->records && !has_checks) return SIM_SCAN_CLEAR;
    if (scanner->records) sim_forget_before(s, begin);
    scanner->begin = begin;
    double widest = widest_spacing(s), finest = widest / FINEST_DIVISION;
    while (scanner->last.time < *end) {
        double time = next_probe_time(scanner, *end, scanner->spacing), step = time - scanner->last.time;
        bool is_beyond = take_probe(s, &scanner->next, time);
        double risk = scanner->next.result == SIM_SCAN_FAULT
                          ? 0
                          : sim_larger(risk_of_missing(s), scanner->records ? sqrt(sim_delay_error(s)) : 0);
        if (risk > 1 && step > finest && scanner->spacing > finest) {
            scanner->spacing = sim_smaller(step, scanner->spacing) / 2;
            continue;
        }
        if (is_beyond) {
            locate(s);
            *end = scanner->next.time;
            return scanner->next.result;
        }
        accept_probe(s);
        double growth = risk <= NEGLIGIBLE_RISK ? 4 : risk < 0.25 ? 2 : 1;
        scanner->spacing = sim_smaller(sim_larger(scanner->spacing, growth * step), widest);
    }
    return SIM_SCAN_CLEAR;
}
