#include "runtime/program/job.h"

#include "runtime/io/excerpt.h"
#include "runtime/io/number.h"
#include "runtime/program/outputs.h"
#include "runtime/program/signals.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

/* How often a long run brings its files and its progress bar up to date. */
#define SECONDS_BETWEEN_UPDATES 0.25

typedef struct {
    const SimJob *job;
    SimInstance *s;
    SimOutputs *outputs;
    const SimCode *code;
    int64_t row_count;
    double next_update;
    bool wants_progress, shows_progress;
    volatile sig_atomic_t is_writing;
} Run;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void show_progress(Run *run) {
    static const char bar[] = "##############################";
    const SimSettings *settings = sim_settings(run->s);
    double time = sim_values(run->s)[SIM_TIME], part = (time - settings->start) / (settings->stop - settings->start);
    if (!(part >= 0 && part <= 1)) return;
    int width = sizeof bar - 1;
    fprintf(stderr, "\r\033[K[%-*.*s] %3.0f %%  time %g", width, (int)(part * width), bar, 100 * part, time);
    run->shows_progress = true;
}

static void hide_progress(Run *run) {
    if (run->shows_progress) fputs("\r\033[K", stderr);
    run->shows_progress = false;
}

static void log_text(void *context, SimLogKind kind, const char *text) {
    (void)kind;
    hide_progress(context);
    fputs(text, stderr);
}

static bool flush(Run *run) {
    run->is_writing = true;
    bool is_written = sim_outputs_flush(run->outputs);
    run->is_writing = false;
    return is_written;
}

/* From a signal handler, while the model's own code is stuck or has crashed. The streams are then idle, and so safe to
 * use. */
static void salvage(void *context) {
    Run *run = context;
    if (!run->is_writing) sim_outputs_flush(run->outputs);
}

static bool between_steps(void *context, SimInstance *s) {
    Run *run = context;
    const SimCode *code = run->job->best_code ? run->job->best_code(run->job->context) : run->code;
    if (code != run->code) sim_set_code(s, run->code = code);
    double now = seconds_on(CLOCK_MONOTONIC_COARSE);
    if (now >= run->next_update) {
        run->next_update = now + SECONDS_BETWEEN_UPDATES;
        if (run->wants_progress) show_progress(run);
        if (run->row_count > 0 && !flush(run)) return false;
    }
    return !sim_is_interrupted();
}

static bool write_row(void *context, SimRowKind kind, const double *v) {
    Run *run = context;
    run->row_count++;
    if (run->job->inspect_row) run->job->inspect_row(run->job->context, kind, v);
    run->is_writing = true;
    bool is_written = sim_outputs_write(run->outputs, v);
    run->is_writing = false;
    return is_written && !sim_is_interrupted();
}

static void print_statistics(const Run *run, double seconds) {
    const SimStatistics *counts = sim_statistics(run->s);
    const SimSummary *summary = &sim_model(run->s)->summary;
    const struct {
        const char *name;
        int64_t count;
    } lines[] = {{"equations", summary->equation_count},
                 {"states", summary->state_count},
                 {"steps", counts->steps},
                 {"rejected steps", counts->rejected_steps},
                 {"evaluations", counts->evaluations},
                 {"jacobians", counts->jacobians},
                 {"factorizations", counts->factorizations},
                 {"loop iterations", counts->loop_iterations},
                 {"time events", counts->time_events},
                 {"state events", counts->state_events},
                 {"rows", run->row_count}};
    fprintf(stderr, "%-16s %12s\n", "solver", counts->method && *counts->method ? counts->method : "none");
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        fprintf(stderr, "%-16s %12" PRId64 "\n", lines[i].name, lines[i].count);
    fprintf(stderr, "%-16s %12.3f ms\n", "simulation", 1e3 * seconds);
}

static SimStatus report_end(SimInstance *s, bool is_done) {
    const SimFailure *failure = sim_failure(s);
    SimNumberText time = sim_number_text(sim_values(s)[SIM_TIME]);
    if (!is_done && !failure->is_interrupted) {
        fputs(failure->report, stderr);
        return failure->status;
    }
    if (!is_done && sim_is_interrupted())
        sim_print_message(SIM_NOTE, "interrupted at time %s; the rows so far are kept", time.text);
    else if (is_done && sim_termination(s))
        sim_print_message(SIM_NOTE, "the model ended the run at time %s: %s", time.text, sim_termination(s));
    return SIM_DONE;
}

SimStatus sim_job_run(const SimJob *job, SimInstance *s) {
    const SimSetup *setup = job->setup;
    SimWords paths = job->options->outputs;
    SimColumns *columns = SIM_POOL_NEW(setup->pool, SimColumns, 1);
    if (!sim_setup_check_complete(setup) || !sim_outputs_spare_inputs(paths, job->options, setup) ||
        !sim_columns_select(setup->pool, setup->model, "--vars", job->options->variables, columns))
        return SIM_WRONG_USAGE;
    double began = seconds_on(CLOCK_MONOTONIC);
    Run run = {.job = job,
               .s = s,
               .code = setup->model->code,
               .next_update = began + SECONDS_BETWEEN_UPDATES,
               .wants_progress =
                   isatty(STDERR_FILENO) && (paths.count == 0 ? isatty(STDOUT_FILENO) : paths.items[0][0] != '-')};
    run.outputs = sim_outputs_open(setup->pool, paths, columns, s);
    if (!run.outputs) return SIM_WRONG_USAGE;

    sim_set_hooks(s, (SimHooks){&run, log_text, between_steps});
    sim_signals_set_salvage(salvage, &run);
    sim_signals_defer();
    bool is_done = sim_setup_initialize(setup, s) && sim_run(s, (SimRows){.context = &run, .write = write_row});
    flush(&run);
    sim_signals_resume();
    sim_set_hooks(s, (SimHooks){0});
    hide_progress(&run);

    sim_signals_defer(); /* a picture is whole too */
    bool is_written = sim_outputs_close(run.outputs, job->equations);
    sim_signals_resume();
    SimStatus status = report_end(s, is_done);
    if (job->options->wants_statistics) print_statistics(&run, seconds_on(CLOCK_MONOTONIC) - began);
    return is_written ? status : SIM_WRONG_USAGE;
}
