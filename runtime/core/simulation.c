/* The main loop: take a step, look for a state event inside it, write the rows that it covers, handle the event.
 * Rows are interpolated and leave no trace, so the solution does not depend on the output interval. */
#include "runtime/core/simulation.h"
#include "runtime/algebra/loops.h"

enum { PACE_STEPS = 1 << 20 };             /* steps over which the pace of a run is judged */
static const double HOPELESS_STEPS = 1e12; /* days of computing */

typedef struct {
    SimRows rows;
    double end;
    int64_t next_row, last_row; /* numbers of output points */
    double row_time;            /* of the next; INFINITY if there is none */
    double written_time;
    double pace_time;
} Run;

static double time_of_row(const SimSettings *settings, const Run *run, int64_t row) {
    if (row > run->last_row) return INFINITY;
    if (run->rows.times) return run->rows.times[row];
    if (row == run->last_row) return run->end;
    return row == 0 ? settings->start : sim_grid_time(settings, settings->interval, (double)row);
}

static void skip_row(const SimInstance *s, Run *run) {
    run->row_time = time_of_row(&s->settings, run, ++run->next_row);
}

static void skip_rows_through(const SimInstance *s, Run *run, double time) {
    while (run->row_time <= time + sim_time_slack(time)) skip_row(s, run);
}

static void plan_rows(const SimInstance *s, Run *run) {
    const SimSettings *settings = &s->settings;
    double intervals = settings->interval > 0 ? (settings->stop - settings->start) / settings->interval : 1;
    run->last_row =
        run->rows.times ? run->rows.time_count - 1 : (int64_t)sim_smaller(ceil(intervals * (1 - 1e-12)), 0x1p62);
    run->row_time = time_of_row(settings, run, 0);
    while (run->row_time < s->v[SIM_TIME] - sim_time_slack(s->v[SIM_TIME])) skip_row(s, run);
}

static void write_row(SimInstance *s, Run *run, SimRowKind kind, const double *v) {
    run->written_time = v[SIM_TIME];
    if (run->rows.write && !run->rows.write(run->rows.context, kind, v)) sim_interrupt(s);
}

/* A failed assertion explains more than the NaN that follows from it. */
static void visit_fully(SimInstance *s, double begin, double time, bool runs_checks) {
    sim_visit(s, begin, time, SIM_STAGE_OUTPUTS);
    if (runs_checks) sim_run_checks(s);
    sim_require_finite_variables(s, SIM_DYNAMIC_PROGRAM);
}

static void write_output_row(SimInstance *s, Run *run, double begin, double time) {
    visit_fully(s, begin, time, true);
    sim_check_bounds(s);
    write_row(s, run, SIM_ROW_OUTPUT, s->v);
    skip_row(s, run);
}

static void handle_event(SimInstance *s, Run *run, double begin, double time, bool is_located) {
    visit_fully(s, begin, time, false);
    sim_record_delays(s, false);
    sim_record_transports(s);
    write_row(s, run, SIM_ROW_BEFORE_EVENT, s->v);
    if (is_located) sim_watch_for_chatter(s);
    ++*(is_located ? &s->statistics.state_events : &s->statistics.time_events);
    sim_process_event(s, true);
    if (is_located) sim_watch_for_reset(s);
    write_row(s, run, SIM_ROW_AFTER_EVENT, s->v);
    skip_rows_through(s, run, time);
}

static void judge_pace(SimInstance *s, Run *run) {
    if (++s->statistics.steps % PACE_STEPS != 0) return;
    double covered = s->path.time - run->pace_time;
    run->pace_time = s->path.time;
    if (s->statistics.steps > PACE_STEPS && covered * HOPELESS_STEPS < sim_time_scale(s) * PACE_STEPS) {
        sim_path_fail(&s->path);
    }
}

static void take_step(SimInstance *s, Run *run, double limit) {
    SimPath *path = &s->path;
    double begin = path->time, bound = s->settings.max_step > 0 ? s->settings.max_step : sim_default_step_bound(s);
    if (s->model->delays.count > 0) bound = sim_smaller(bound, sim_delay_step_bound(s));
    path->longest_step = bound;
    int64_t rejected = s->statistics.rejected_steps;
    sim_recall_guesses(s, 1);
    s->phase = SIM_PHASE_TRIAL;
    s->method->step(s->method_state, limit);
    s->phase = SIM_PHASE_ACCEPTED;
    sim_remember_guesses(s);
    if (s->statistics.rejected_steps > rejected) sim_note_kink(s, path->time - begin);
    sim_update_tolerances(s);
    judge_pace(s, run);
}

typedef struct {
    double time;
    bool is_event, is_break;
} Limit;

/* Where the present smooth piece must end. */
static Limit next_limit(const SimInstance *s, const Run *run) {
    double event = s->progress.next_time_event, input = INFINITY;
    bool is_jump = false;
    if (s->input.next_break) input = s->input.next_break(s->input.context, s->progress.event_time, &is_jump);
    double time = sim_smaller(sim_smaller(event, input), run->end), reach = time + sim_time_slack(time);
    if (run->end <= reach) time = run->end;
    if (time == INFINITY) return (Limit){time, false, false};
    bool is_event = event <= time || (event <= reach && time == run->end && sim_has_sample_at(s, time));
    return (Limit){time, is_event || (is_jump && input <= time), input <= time};
}

static void finish_step(SimInstance *s, double begin, bool is_break) {
    const SimModel *model = s->model;
    double time = s->path.time;
    if (model->state_sets.count > 0) {
        sim_visit(s, begin, time, SIM_STAGE_DERIVATIVES);
        if (sim_choose_states(s)) s->needs_start = true;
    }
    if (is_break && !s->needs_start) sim_visit(s, begin, time, SIM_STAGE_DERIVATIVES);
    if (is_break) {
        s->progress.event_time = time;
        s->needs_start = true;
    }
    if (!s->needs_start) return;
    sim_set_time(s, time);
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_CROSSINGS);
    if (!sim_any_signal_is_due(s)) return;
    sim_run_stages(s, SIM_STAGE_OUTPUTS, SIM_STAGE_OUTPUTS);
    sim_process_event(s, false);
}

/* Repeats a failed evaluation, since writing the rows before it may have overwritten its message. */
static _Noreturn void fail_at(SimInstance *s, double begin, double time) {
    s->path.is_evaluated = false;
    sim_visit(s, begin, time, SIM_STAGE_CROSSINGS);
    sim_run_checks(s);
    sim_fail_again(s);
}

/* A state event that misses the stop time by accumulated rounding is on this side of it by chance. One that hits it,
 * as that of integer(time) does, is meant. */
static bool is_barely_before(double time, double stop) {
    return stop - time > sim_time_slack(stop) / 4 && stop - time < 100 * sim_time_slack(stop);
}

static void advance_once(SimInstance *s, Run *run) {
    if (s->needs_start) sim_start_path(s);
    Limit limit = next_limit(s, run);
    double begin = s->path.time, end;
    if (limit.time - begin <= 2 * sim_time_slack(begin)) {
        s->path.time = sim_larger(begin, limit.time);
        s->path.is_evaluated = false;
        begin = s->path.time;
    } else {
        take_step(s, run, limit.time);
    }
    SimScanResult found = sim_scan_step(s, begin, &end);
    if (found == SIM_SCAN_EVENT && run->rows.write && s->path.time == run->end && is_barely_before(end, run->end)) {
        found = SIM_SCAN_CLEAR;
        end = run->end;
    }
    bool is_located = found == SIM_SCAN_EVENT, is_at_limit = end >= limit.time;
    bool is_event = is_located || (is_at_limit && limit.is_event);
    double last_row_time = is_event || found == SIM_SCAN_FAULT ? end - sim_time_slack(end) : end;
    while (run->row_time <= last_row_time) write_output_row(s, run, begin, sim_larger(run->row_time, begin));
    if (found == SIM_SCAN_FAULT) fail_at(s, begin, end);
    if (is_event) {
        handle_event(s, run, begin, end, is_located);
    } else {
        finish_step(s, begin, is_at_limit && limit.is_break);
    }
    sim_sweep_strings(s);
    if (s->hooks.between_steps && !s->hooks.between_steps(s->hooks.context, s)) sim_interrupt(s);
}

/* Leaves every variable up to date at the end. */
static void integrate(SimInstance *s, Run *run) {
    run->pace_time = s->v[SIM_TIME];
    if (!(s->v[SIM_TIME] < run->end)) return;
    do {
        if (s->progress.termination >= 0) break;
        advance_once(s, run);
    } while ((s->needs_start ? s->v[SIM_TIME] : s->path.time) < run->end);
    if (s->needs_start) {
        sim_run_stages(s, SIM_STAGE_OUTPUTS, SIM_STAGE_OUTPUTS);
    } else {
        visit_fully(s, s->path.time, s->path.time, false);
    }
}

static void run_through(SimInstance *s, void *context) {
    Run *run = context;
    double start = s->v[SIM_TIME];
    plan_rows(s, run);
    if (run->row_time <= start + sim_time_slack(start)) write_row(s, run, SIM_ROW_OUTPUT, s->v);
    skip_rows_through(s, run, start);
    integrate(s, run);
    if (s->progress.termination >= 0 && run->written_time != s->v[SIM_TIME]) write_row(s, run, SIM_ROW_OUTPUT, s->v);
    if (!(s->model->summary.flags & SIM_MODEL_USES_TERMINAL)) return;
    if (!sim_finish(s)) sim_fail_again(s);
    write_row(s, run, SIM_ROW_AFTER_EVENT, s->v);
}

bool sim_run(SimInstance *s, SimRows rows) {
    return sim_guard(s, run_through, &(Run){.rows = rows, .end = s->settings.stop, .written_time = NAN});
}

/* The caller may have set inputs since the last call, and with them crossed a bound. */
static void advance(SimInstance *s, void *context) {
    Run *run = context;
    if (s->needs_start) {
        sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_OUTPUTS);
        bool has_events = (s->model->summary.flags & SIM_MODEL_HAS_EVENT_CODE) || s->watch_count > 0;
        if (has_events && s->has_new_values) sim_process_event(s, false);
        if (s->is_new_run) sim_start_path(s);
    }
    integrate(s, run);
}

bool sim_advance(SimInstance *s, double time) {
    return sim_guard(s, advance, &(Run){.end = time, .row_time = INFINITY, .last_row = -1});
}
