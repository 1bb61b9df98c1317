/* Has a fit made, and shows it: the estimates, what they are worth, and the model over the data. */
#include "compiler/analysis/fit_problem.h"
#include "compiler/report/json.h"
#include "runtime/core/simulation.h"
#include "runtime/io/excerpt.h"
#include "runtime/report/chart.h"

#include <math.h>

enum { CURVE_INTERVALS = 500 };

static void warn_about_estimates(const FitProblem *problem, const Estimate *estimate) {
    if (estimate->is_poor)
        sim_print_message(
            SIM_WARNING,
            "the model does not follow the data: it may lack something, or need other first guesses with -p");
    FOR_EACH (p, problem->unknowns.count) {
        const Unknown *unknown = &problem->unknowns.items[p];
        double value = estimate->values[p];
        if (isinf(estimate->errors[p]))
            sim_print_message(SIM_WARNING,
                              "the data cannot determine '%s': it has no effect on them, or other free values can "
                              "make up for it",
                              unknown->name);
        else if (value == unknown->low || value == unknown->high)
            sim_print_message(SIM_WARNING, "'%s' is at its %s, %g", unknown->name,
                              value == unknown->low ? "min" : "max", value);
        else if (estimate->errors[p] > fabs(value))
            sim_print_message(SIM_WARNING, "the data hardly determine '%s': its standard error exceeds its value",
                              unknown->name);
    }
}

static void print_estimate(const FitProblem *problem, const Estimate *estimate) {
    printf("Fitted to %d measurements, with an rms error of %.4g\n", problem->residual_count, estimate->rms);
    FOR_EACH (p, problem->unknowns.count) {
        const Unknown *unknown = &problem->unknowns.items[p];
        printf("  %s = %.7g", unknown->name, estimate->values[p]);
        if (isfinite(estimate->errors[p])) printf(" +- %.3g", estimate->errors[p]);
        printf("%s%s\n", subject_unit_suffix(problem->subject, unknown->target.variable),
               isinf(estimate->errors[p]) ? ", not determined" : "");
    }
}

static void write_json(const FitProblem *problem, const Estimate *estimate) {
    Json *json = json_create(problem->subject->arena, stdout);
    json_open_object(json, NULL);
    json_open_object(json, "parameters");
    FOR_EACH (p, problem->unknowns.count) {
        json_open_object(json, problem->unknowns.items[p].name);
        json_number(json, "value", estimate->values[p]);
        json_number(json, "stderr", estimate->errors[p]);
        json_close_object(json);
    }
    json_close_object(json);
    json_number(json, "rms", estimate->rms);
    json_number(json, "measurements", problem->residual_count);
    json_boolean(json, "converged", estimate->has_converged);
    json_string(json, "sensitivities", estimate->is_exact ? "exact" : "differences");
    json_close_object(json);
}

typedef struct {
    Arena *arena;
    const FitExperiment *experiment;
    Numbers times, *values; /* the latter by measured column */
} Recording;

static bool record_row(void *context, SimRowKind kind, const double *v) {
    (void)kind;
    Recording *recording = context;
    PUSH(recording->arena, recording->times, v[SIM_TIME]);
    FOR_EACH (i, recording->experiment->measured.count)
        PUSH(recording->arena, recording->values[i],
             sim_read(v, recording->experiment->measured.items[i]->variable.value));
    return true;
}

typedef VECTOR(SimPanel) Panels;

static bool add_panels(const FitProblem *problem, FitExperiment *experiment, const double *values, Panels *panels) {
    const Subject *subject = problem->subject;
    Arena *arena = subject->arena;
    Recording recording = {arena, experiment, .values = NEW_ARRAY(arena, Numbers, experiment->measured.count)};
    SimSettings *settings = sim_settings(experiment->s);
    if (settings->step == 0) settings->step = settings->interval;
    if (settings->stop > settings->start) settings->interval = (settings->stop - settings->start) / CURVE_INTERVALS;
    if (!fit_initialize(problem, experiment, values) ||
        !sim_run(experiment->s, (SimRows){.context = &recording, .write = record_row}))
        return false;
    FOR_EACH (i, experiment->measured.count) {
        const SimTableColumn *column = experiment->measured.items[i];
        const SimSeries series[] = {
            {"measured", experiment->table.columns[0].values, column->values, NULL, experiment->table.row_count,
             SIM_STYLE_DOTS, 1},
            {"fitted", recording.times.items, recording.values[i].items, NULL, recording.times.count, SIM_STYLE_LINE,
             0},
        };
        PUSH(arena, *panels,
             (SimPanel){.title = experiment->table.path,
                        .x_label = arena_printf(arena, "time [%s]", sim_time_unit(subject->model)),
                        .y_label = subject_label(subject, column->variable),
                        .series = arena_copy(arena, series, sizeof series),
                        .series_count = COUNT_OF(series)});
    }
    return true;
}

static SimStatus draw(const FitProblem *problem, const Estimate *estimate, SimWords files) {
    const Subject *subject = problem->subject;
    Panels panels = {0};
    FOR_EACH (k, problem->experiments.count)
        if (!add_panels(problem, problem->experiments.items[k], estimate->values, &panels))
            return subject_report_failure(problem->experiments.items[k]->s);
    Text subtitle = {.arena = subject->arena};
    FOR_EACH (p, problem->unknowns.count)
        text_printf(&subtitle, "%s%s = %.5g", p > 0 ? ", " : "", problem->unknowns.items[p].name, estimate->values[p]);
    SimChart chart = {.title = sim_text(subject->model, subject->model->summary.name),
                      .subtitle = text_string(&subtitle),
                      .panels = panels.items,
                      .panel_count = panels.count};
    FOR_EACH (i, files.count)
        if (!sim_chart_save(files.items[i], &chart)) return SIM_WRONG_USAGE;
    return SIM_DONE;
}

SimStatus fit_report(const Subject *subject, const FitRequest *request) {
    FOR_EACH (i, request->files.count)
        if (!is_picture_path(request->files.items[i]) &&
            !sim_refuse("-o %s: 'fit' writes .svg and .html", request->files.items[i]))
            return SIM_WRONG_USAGE;
    FitProblem problem;
    Estimate estimate;
    SimStatus status = fit_problem_read(subject, request, &problem);
    if (status == SIM_DONE) status = fit_estimate(&problem, &estimate);
    if (status != SIM_DONE) return status;
    (request->wants_json ? write_json : print_estimate)(&problem, &estimate);
    fflush(stdout);
    warn_about_estimates(&problem, &estimate);
    if (request->files.count > 0) status = draw(&problem, &estimate, request->files);
    if (!estimate.has_converged) sim_refuse("the fit did not converge; -p sets other first guesses");
    return status == SIM_DONE && !estimate.has_converged ? SIM_FAILED : status;
}
