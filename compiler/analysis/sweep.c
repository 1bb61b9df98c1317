/* Runs a sweep. Each thread has its own instance and takes the next run that nobody has; under mpirun, rank r has the
 * runs r, r + size, ... A run leaves its results in its own place, so their order owes nothing to the timing. Rows are
 * written as soon as all earlier ones are there. */
#include "compiler/analysis/batch.h"
#include "compiler/analysis/cluster.h"
#include "compiler/analysis/sweep_plan.h"
#include "compiler/report/json.h"
#include "runtime/core/simulation.h"
#include "runtime/io/escape.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/files.h"
#include "runtime/io/number.h"
#include "runtime/program/signals.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_KEPT_CURVES = 2000, MOST_DRAWN_VARIABLES = 8 };

#define SECONDS_BETWEEN_UPDATES 0.1

typedef struct {
    const char *path;
    FILE *stream;
} Sheet;

typedef struct {
    const Subject *subject;
    SweepPlan plan;
    Cluster cluster;
    bool needs_rows;                    /* more than the last */
    double *results;                    /* by run and report */
    char (*reasons)[SWEEP_REASON_SIZE]; /* by run; "" if it succeeded */
    SweepCurves curves;
    atomic_bool *is_done;
    atomic_int next_turn, done_count, failed_count;
    atomic_bool has_warned, is_abandoned, is_writing;
    VECTOR(Sheet) sheets;
    int32_t written_count;
} Sweep;

typedef struct {
    Sweep *sweep;
    SimInstance *s;
    pthread_t thread;
    int32_t run, next_point;
    double first_time, last_time; /* NAN before the first row */
    double *last_values;          /* of the reports, then of the curves */
} Runner;

/* ---- One run. ---- */

static void update_reports(Runner *runner, const double *v) {
    const SweepPlan *plan = &runner->sweep->plan;
    double *results = runner->sweep->results + (size_t)runner->run * (size_t)plan->reports.count;
    bool is_first = isnan(runner->last_time);
    FOR_EACH (i, plan->reports.count) {
        double value = sim_read(v, plan->reports.items[i].variable.value);
        double weight = v[SIM_TIME] > runner->first_time
                            ? (v[SIM_TIME] - runner->last_time) / (v[SIM_TIME] - runner->first_time)
                            : 0;
        switch (is_first ? REPORT_FINAL : plan->reports.items[i].kind) {
        case REPORT_FINAL: results[i] = value; break;
        case REPORT_MAX: results[i] = fmax(results[i], value); break;
        case REPORT_MIN: results[i] = fmin(results[i], value); break;
        case REPORT_MEAN: results[i] += weight * ((runner->last_values[i] + value) / 2 - results[i]); break;
        }
        runner->last_values[i] = value;
    }
}

static void update_curves(Runner *runner, const double *v) {
    const SweepCurves *curves = &runner->sweep->curves;
    double *last_values = runner->last_values + runner->sweep->plan.reports.count, time = v[SIM_TIME];
    for (; runner->next_point < SWEEP_CURVE_POINTS && curves->times[runner->next_point] <= time; runner->next_point++) {
        double back =
            time > runner->last_time ? (time - curves->times[runner->next_point]) / (time - runner->last_time) : 0;
        FOR_EACH (i, curves->variables.count)
            sweep_curve(curves, runner->run, i)[runner->next_point] =
                (1 - back) * sim_read(v, curves->variables.items[i].value) + back * last_values[i];
    }
    FOR_EACH (i, curves->variables.count) last_values[i] = sim_read(v, curves->variables.items[i].value);
}

static bool keeps_curves(const Runner *runner) {
    return runner->sweep->curves.points && runner->run % runner->sweep->curves.stride == 0;
}

static bool take_row(void *context, SimRowKind kind, const double *v) {
    (void)kind;
    Runner *runner = context;
    if (isnan(runner->first_time)) runner->first_time = v[SIM_TIME];
    update_reports(runner, v);
    if (keeps_curves(runner)) update_curves(runner, v);
    runner->last_time = v[SIM_TIME];
    return true;
}

static void run_one(Runner *runner, int32_t run) {
    Sweep *sweep = runner->sweep;
    runner->run = run;
    runner->next_point = 0;
    runner->first_time = runner->last_time = NAN;
    FOR_EACH (i, keeps_curves(runner) ? sweep->curves.variables.count * SWEEP_CURVE_POINTS : 0)
        sweep_curve(&sweep->curves, run, 0)[i] = NAN;
    FOR_EACH (i, sweep->plan.variations.count) {
        SimAssignment assignment = sweep->plan.variations.items[i].target;
        assignment.number = sweep_plan_value(&sweep->plan, i, run);
        sim_assignment_apply(&assignment, runner->s);
    }
    SimRows rows = {.context = runner, .write = take_row};
    if (!sweep->needs_rows) {
        rows.times = &sim_settings(runner->s)->stop;
        rows.time_count = 1;
    }
    if (!sim_setup_initialize(sweep->subject->setup, runner->s) || !sim_run(runner->s, rows)) {
        if (sim_failure(runner->s)->is_interrupted) return;
        snprintf(sweep->reasons[run], SWEEP_REASON_SIZE, "%s", sim_failure(runner->s)->message);
        sweep->failed_count++;
    }
    sweep->is_done[run] = true;
    sweep->done_count++;
}

/* ---- Results. ---- */

static double result_of(const Sweep *sweep, int32_t run, int32_t report) {
    return *sweep->reasons[run] ? NAN : sweep->results[(size_t)run * (size_t)sweep->plan.reports.count + report];
}

static const char *status_of(const Sweep *sweep, int32_t run) {
    return *sweep->reasons[run] ? sweep->reasons[run] : "ok";
}

static void write_heading(const SweepPlan *plan, FILE *stream) {
    fputs("run", stream);
    FOR_EACH (i, plan->variations.count + plan->reports.count) {
        int32_t report = i - plan->variations.count;
        fputc(',', stream);
        sim_write_csv_text(stream, report < 0 ? plan->variations.items[i].name : plan->reports.items[report].heading);
    }
    fputs(",status\n", stream);
}

static void write_row(const Sweep *sweep, int32_t run, FILE *stream) {
    fprintf(stream, "%d,", run + 1);
    FOR_EACH (i, sweep->plan.variations.count + sweep->plan.reports.count) {
        int32_t report = i - sweep->plan.variations.count;
        double value = report < 0 ? sweep_plan_value(&sweep->plan, i, run) : result_of(sweep, run, report);
        if (!isnan(value)) fputs(sim_number_text(value).text, stream);
        fputc(',', stream);
    }
    sim_write_csv_text(stream, status_of(sweep, run));
    fputc('\n', stream);
}

/* Also from a signal handler, while a run is stuck or has crashed. */
static void write_finished_rows(void *context) {
    Sweep *sweep = context;
    if (atomic_exchange(&sweep->is_writing, true)) return;
    for (; sweep->written_count < sweep->plan.run_count && sweep->is_done[sweep->written_count]; sweep->written_count++)
        FOR_EACH (i, sweep->sheets.count) write_row(sweep, sweep->written_count, sweep->sheets.items[i].stream);
    FOR_EACH (i, sweep->sheets.count)
        if (fflush(sweep->sheets.items[i].stream) != 0) sweep->is_abandoned = true;
    sweep->is_writing = false;
}

static void write_json(const Sweep *sweep) {
    const SweepPlan *plan = &sweep->plan;
    Json *json = json_create(sweep->subject->arena, stdout);
    json_open_object(json, NULL);
    json_open_array(json, "runs");
    FOR_EACH (run, sweep->written_count) {
        json_open_object(json, NULL);
        json_number(json, "run", run + 1);
        FOR_EACH (i, plan->variations.count)
            json_number(json, plan->variations.items[i].name, sweep_plan_value(plan, i, run));
        FOR_EACH (i, plan->reports.count) json_number(json, plan->reports.items[i].heading, result_of(sweep, run, i));
        json_string(json, "status", status_of(sweep, run));
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static SimStatus finish(Sweep *sweep, const SweepRequest *request) {
    write_finished_rows(sweep);
    bool is_written = true;
    FOR_EACH (i, sweep->sheets.count)
        is_written &= sim_file_close(sweep->sheets.items[i].stream, sweep->sheets.items[i].path);
    if (request->wants_json && !sweep->is_abandoned) write_json(sweep);
    if (sweep->written_count < sweep->plan.run_count) {
        if (!sweep->is_abandoned)
            sim_print_message(SIM_NOTE, "interrupted after %d of %d runs; their rows are kept", sweep->written_count,
                              sweep->plan.run_count);
        return is_written ? SIM_DONE : SIM_WRONG_USAGE;
    }
    FOR_EACH (i, request->files.count)
        if (is_picture_path(request->files.items[i]))
            is_written &= sweep_draw(sweep->subject, &sweep->plan, &sweep->curves, request->files.items[i]);
    int32_t failed_count = 0, first_failed = 0;
    FOR_EACH (run, sweep->plan.run_count)
        if (*sweep->reasons[run] && failed_count++ == 0) first_failed = run;
    if (failed_count > 0)
        sim_refuse("%d of %d runs failed; run %d: %s", failed_count, sweep->plan.run_count, first_failed + 1,
                   sweep->reasons[first_failed]);
    return !is_written ? SIM_WRONG_USAGE : failed_count > 0 ? SIM_FAILED : SIM_DONE;
}

/* ---- Many runs. ---- */

static bool run_next(Runner *runner) {
    Sweep *sweep = runner->sweep;
    int64_t run = (int64_t)sweep->next_turn++ * sweep->cluster.size + sweep->cluster.rank;
    if (run >= sweep->plan.run_count || sweep->is_abandoned || sim_is_interrupted()) return false;
    run_one(runner, (int32_t)run);
    return true;
}

static void *run_remaining(void *runner) {
    while (run_next(runner)) continue;
    return NULL;
}

/* Thousands of runs would repeat the same warning. */
static void log_first_warning(void *context, SimLogKind kind, const char *text) {
    const Runner *runner = context;
    if (kind == SIM_LOG_PRINT || !atomic_exchange(&runner->sweep->has_warned, true)) fputs(text, stderr);
}

static bool take_best_code(void *context, SimInstance *s) {
    const Runner *runner = context;
    sim_set_code(s, native_code(runner->sweep->subject->native));
    return !sim_is_interrupted();
}

static void run_all(Sweep *sweep, int32_t jobs) {
    const Subject *subject = sweep->subject;
    Runner **runners = NEW_ARRAY(subject->arena, Runner *, jobs);
    FOR_EACH (i, jobs) {
        Arena *own = arena_scratch(subject->arena); /* keeps the threads off each other's cache lines */
        runners[i] = NEW(own, Runner);
        *runners[i] = (Runner){.sweep = sweep, .s = subject_instance(subject, subject->setup)};
        runners[i]->last_values = NEW_ARRAY(own, double, sweep->plan.reports.count + sweep->curves.variables.count);
        sim_set_hooks(runners[i]->s, (SimHooks){runners[i], log_first_warning, take_best_code});
    }
    int32_t started = 1;
    while (started < jobs && pthread_create(&runners[started]->thread, NULL, run_remaining, runners[started]) == 0)
        started++;
    for (double updated = batch_clock(); run_next(runners[0]);) {
        if (batch_clock() < updated + SECONDS_BETWEEN_UPDATES) continue;
        updated = batch_clock();
        batch_hide_progress();
        write_finished_rows(sweep);
        batch_show_progress(sweep->done_count, sweep->plan.run_count, sweep->failed_count);
    }
    for (int32_t i = 1; i < started; i++) pthread_join(runners[i]->thread, NULL);
    batch_hide_progress();
}

static void plan_curves(Sweep *sweep) {
    SweepCurves *curves = &sweep->curves;
    FOR_EACH (i, sweep->plan.reports.count) {
        SimVariable variable = sweep->plan.reports.items[i].variable;
        bool is_new = curves->variables.count < MOST_DRAWN_VARIABLES;
        FOR_EACH (j, curves->variables.count) is_new &= curves->variables.items[j].value != variable.value;
        if (is_new) PUSH(sweep->subject->arena, curves->variables, variable);
    }
    const SimSettings *settings = &sweep->subject->setup->settings;
    FOR_EACH (i, SWEEP_CURVE_POINTS)
        curves->times[i] =
            fmin(settings->stop, settings->start + (settings->stop - settings->start) * i / (SWEEP_CURVE_POINTS - 1));
    curves->stride = (sweep->plan.run_count - 1) / MOST_KEPT_CURVES + 1;
    curves->points =
        NEW_ARRAY(sweep->subject->arena, double, MOST_KEPT_CURVES * curves->variables.count * SWEEP_CURVE_POINTS);
    sweep->needs_rows = true;
}

static bool open_sheet(Sweep *sweep, const char *path) {
    if (sweep->cluster.rank > 0) return true;
    Sheet sheet = {path, sim_file_create(path)};
    if (!sheet.stream) return false;
    write_heading(&sweep->plan, sheet.stream);
    PUSH(sweep->subject->arena, sweep->sheets, sheet);
    return true;
}

static bool prepare_outputs(Sweep *sweep, const SweepRequest *request) {
    FOR_EACH (i, request->files.count) {
        const char *path = request->files.items[i];
        if (!is_picture_path(path) && !sim_has_extension(path, ".csv") && strcmp(path, "-") != 0)
            return sim_refuse("-o %s: 'sweep' writes .csv, .svg and .html", path);
        if (sweep->cluster.rank == 0 && !sim_check_writable(sweep->subject->pool, path)) return false;
        if (is_picture_path(path) && !sweep->curves.points) plan_curves(sweep);
    }
    FOR_EACH (i, request->files.count)
        if (!is_picture_path(request->files.items[i]) && !open_sheet(sweep, request->files.items[i])) return false;
    return request->files.count > 0 || request->wants_json || open_sheet(sweep, "-");
}

static void merge_ranks(Sweep *sweep) {
    size_t run_count = (size_t)sweep->plan.run_count;
    const Cluster *cluster = &sweep->cluster;
    cluster_merge(cluster, sweep->results, sizeof(double) * run_count * (size_t)sweep->plan.reports.count);
    cluster_merge(cluster, sweep->reasons, SWEEP_REASON_SIZE * run_count);
    cluster_merge(cluster, sweep->is_done, sizeof(atomic_bool) * run_count);
    cluster_merge(cluster, sweep->curves.points,
                  sizeof(double) * MOST_KEPT_CURVES * SWEEP_CURVE_POINTS * (size_t)sweep->curves.variables.count);
    cluster_leave(cluster);
}

/* What is varied needs no other value. */
static bool check_complete(const Subject *subject, const SweepPlan *plan) {
    SimSetup setup = subject_copy_setup(subject);
    FOR_EACH (i, plan->variations.count)
        SIM_APPEND(setup.pool, setup.assignments, setup.assignment_count, plan->variations.items[i].target);
    return sim_setup_check_complete(&setup);
}

SimStatus sweep_report(const Subject *subject, const SweepRequest *request) {
    Sweep sweep = {.subject = subject};
    int32_t jobs = 1;
    if (!sweep_plan_read(subject, request, &sweep.plan) || !check_complete(subject, &sweep.plan) ||
        !batch_read_jobs(request->jobs, &jobs) || !cluster_join(&sweep.cluster) || !prepare_outputs(&sweep, request))
        return SIM_WRONG_USAGE;
    if (subject->calls_external_code || (sweep.cluster.is_joined && !request->jobs)) jobs = 1;
    int32_t run_count = sweep.plan.run_count;
    FOR_EACH (i, sweep.plan.reports.count) sweep.needs_rows |= sweep.plan.reports.items[i].kind != REPORT_FINAL;
    sweep.results = NEW_ARRAY(subject->arena, double, (size_t)run_count *(size_t)sweep.plan.reports.count);
    sweep.reasons = arena_allocate(subject->arena, (size_t)run_count * SWEEP_REASON_SIZE);
    sweep.is_done = NEW_ARRAY(subject->arena, atomic_bool, run_count);
    sim_signals_set_salvage(write_finished_rows, &sweep);
    sim_signals_defer();
    run_all(&sweep, jobs < run_count ? jobs : run_count);
    sim_signals_resume();
    merge_ranks(&sweep);
    return sweep.cluster.rank == 0 ? finish(&sweep, request) : SIM_DONE;
}
