/* The runs of a sweep as curves or, where they are many, as percentile bands. */
#include "compiler/analysis/matrix.h"
#include "compiler/analysis/sweep_plan.h"
#include "runtime/report/chart.h"

#include <math.h>

enum { MOST_NAMED_RUNS = 10, MOST_RANDOM_CURVES = 30, MOST_GRID_CURVES = 200 };

static const char *run_name(Arena *arena, const SweepPlan *plan, int32_t run) {
    Text name = {.arena = arena};
    FOR_EACH (i, plan->variations.count)
        text_printf(&name, "%s%s = %.4g", i > 0 ? ", " : "", plan->variations.items[i].name,
                    sweep_plan_value(plan, i, run));
    return text_string(&name);
}

static void add_curves(Arena *arena, const SweepPlan *plan, const SweepCurves *curves, int32_t variable,
                       SimPanel *panel) {
    bool is_named = plan->run_count <= MOST_NAMED_RUNS;
    SimSeries *series = NEW_ARRAY(arena, SimSeries, plan->run_count);
    FOR_EACH (run, plan->run_count)
        series[run] = (SimSeries){.name = is_named ? run_name(arena, plan, run) : NULL,
                                  .x = curves->times,
                                  .y = sweep_curve(curves, run, variable),
                                  .count = SWEEP_CURVE_POINTS,
                                  .style = is_named ? SIM_STYLE_LINE : SIM_STYLE_FAINT,
                                  .colour = is_named ? run : 0};
    panel->series = series;
    panel->series_count = plan->run_count;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static void add_bands(Arena *arena, const SweepPlan *plan, const SweepCurves *curves, int32_t variable,
                      SimPanel *panel) {
    static const double fractions[] = {0.05, 0.95, 0.25, 0.75, 0.5};
    Matrix percentiles = matrix_create(arena, COUNT_OF(fractions), SWEEP_CURVE_POINTS);
    double *values = NEW_ARRAY(arena, double, plan->run_count / curves->stride + 1);
    FOR_EACH (point, SWEEP_CURVE_POINTS) {
        int32_t count = 0;
        for (int32_t run = 0; run < plan->run_count; run += curves->stride) {
            values[count] = sweep_curve(curves, run, variable)[point];
            count += !isnan(values[count]);
        }
        qsort(values, (size_t)count, sizeof *values, ascending);
        FOR_EACH (i, percentiles.rows)
            AT(percentiles, i, point) = count > 0 ? values[lround(fractions[i] * (count - 1))] : NAN;
    }
    const double *times = curves->times;
    const SimSeries series[] = {
        {"5 to 95 %", times, &AT(percentiles, 0, 0), &AT(percentiles, 1, 0), SWEEP_CURVE_POINTS, SIM_STYLE_BAND, 0},
        {"25 to 75 %", times, &AT(percentiles, 2, 0), &AT(percentiles, 3, 0), SWEEP_CURVE_POINTS, SIM_STYLE_BAND, 0},
        {"median", times, &AT(percentiles, 4, 0), NULL, SWEEP_CURVE_POINTS, SIM_STYLE_LINE, 0},
    };
    panel->series = arena_copy(arena, series, sizeof series);
    panel->series_count = COUNT_OF(series);
}

bool sweep_draw(const Subject *subject, const SweepPlan *plan, const SweepCurves *curves, const char *path) {
    Arena *arena = subject->arena;
    bool is_banded = plan->run_count > (plan->is_random ? MOST_RANDOM_CURVES : MOST_GRID_CURVES);
    SimPanel *panels = NEW_ARRAY(arena, SimPanel, curves->variables.count);
    FOR_EACH (i, curves->variables.count) {
        panels[i].x_label = arena_printf(arena, "time [%s]", sim_time_unit(subject->model));
        panels[i].y_label = subject_label(subject, curves->variables.items[i]);
        (is_banded ? add_bands : add_curves)(arena, plan, curves, i, &panels[i]);
    }
    SimChart chart = {.title = sim_text(subject->model, subject->model->summary.name),
                      .subtitle = arena_printf(arena, "%d runs", plan->run_count),
                      .panels = panels,
                      .panel_count = curves->variables.count};
    return sim_chart_save(path, &chart);
}
