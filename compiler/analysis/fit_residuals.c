/* The residuals of a fit, and their derivatives by the unknowns.
 * Method: the sensitivities S = dx/dp obey S' = J S + df/dp, with the model's exact partial derivatives. They are
 * integrated along a second run, over the steps that the first one took, by the L-stable SDIRK method of order 4 with
 * five stages. That equation does not hold across an event whose time depends on the unknowns; a run that may have one
 * gets central differences. */
#include "compiler/analysis/fit_problem.h"

#include "compiler/native/instances.h"
#include "runtime/core/simulation.h"

#include <math.h>
#include <string.h>

#define STEP_ALLOWANCE 50 /* times the steps of the first run */

enum { STAGE_COUNT = 5 };
enum { MOST_SMOOTH_STATES = 200 }; /* beyond, a factorization for each stage costs more than further runs */

static const double nodes[STAGE_COUNT] = {1.0 / 4, 3.0 / 4, 11.0 / 20, 1.0 / 2, 1};
static const int32_t stages_by_time[STAGE_COUNT] = {0, 3, 2, 1, 4};
static const double coefficients[STAGE_COUNT][STAGE_COUNT] = {
    {1.0 / 4},
    {1.0 / 2, 1.0 / 4},
    {17.0 / 50, -1.0 / 25, 1.0 / 4},
    {371.0 / 1360, -137.0 / 2720, 15.0 / 544, 1.0 / 4},
    {25.0 / 24, -49.0 / 48, 125.0 / 16, -85.0 / 12, 1.0 / 4},
};

static bool initialize(const FitProblem *problem, const SimSetup *setup, const double *values, SimInstance *s) {
    FOR_EACH (i, problem->unknowns.count) {
        SimAssignment assignment = problem->unknowns.items[i].target;
        assignment.number = values[i];
        sim_assignment_apply(&assignment, s);
    }
    return sim_setup_initialize(setup, s);
}

bool fit_initialize(const FitProblem *problem, FitExperiment *experiment, const double *values) {
    return initialize(problem, &experiment->setup, values, experiment->s);
}

/* One run along the rows of a data file. */
typedef struct Pass {
    FitProblem *problem;
    FitExperiment *experiment;
    int32_t row;
    void (*measure)(struct Pass *pass, SimReference value, double datum, int32_t residual);
    double *residuals;
    struct Sensitivities *sensitivities;
} Pass;

static bool has_come(double instant, double time) {
    return instant <= time + 1e-12 * fabs(time);
}

static bool is_row_due(const Pass *pass, double time) {
    const SimTable *table = &pass->experiment->table;
    return pass->row < table->row_count && has_come(table->columns[0].values[pass->row], time);
}

/* At an event the data see the value after it, unless they repeat the time to give both. */
static void measure_due_rows(Pass *pass, SimRowKind kind, double time) {
    const FitExperiment *experiment = pass->experiment;
    const double *times = experiment->table.columns[0].values;
    int32_t count = experiment->table.row_count;
    for (; is_row_due(pass, time); pass->row++) {
        bool is_repeated = pass->row + 1 < count && times[pass->row + 1] == times[pass->row];
        if (kind == SIM_ROW_BEFORE_EVENT && !is_repeated) return;
        int32_t residual = experiment->first_residuals[pass->row];
        FOR_EACH (i, experiment->measured.count) {
            const SimTableColumn *column = experiment->measured.items[i];
            if (!isnan(column->values[pass->row]))
                pass->measure(pass, column->variable.value, column->values[pass->row], residual++);
        }
    }
}

static bool run_pass(Pass *pass, bool has_started, SimRows rows) {
    SimInstance *s = pass->experiment->s;
    bool has_run = has_started && sim_run(s, rows);
    pass->problem->work += (double)sim_statistics(s)->evaluations * sim_model(s)->summary.equation_count;
    pass->problem->failed = has_run ? NULL : s;
    return has_run && pass->row == pass->experiment->table.row_count;
}

/* ---- Residuals. ---- */

static void store_residual(Pass *pass, SimReference value, double datum, int32_t residual) {
    pass->residuals[residual] = sim_read(sim_values(pass->experiment->s), value) - datum;
}

static bool take_residual_row(void *pass, SimRowKind kind, const double *v) {
    measure_due_rows(pass, kind, v[SIM_TIME]);
    return true;
}

static bool note_step(void *context, SimInstance *s) {
    Pass *pass = context;
    const Subject *subject = pass->problem->subject;
    sim_set_code(s, native_code(subject->native));
    PUSH(subject->arena, pass->experiment->step_ends, sim_values(s)[SIM_TIME]);
    return pass->experiment->step_ends.count != pass->experiment->step_limit;
}

static bool experiment_residuals(FitProblem *problem, FitExperiment *experiment, const double *values,
                                 double *residuals) {
    Pass pass = {.problem = problem, .experiment = experiment, .measure = store_residual, .residuals = residuals};
    experiment->step_ends.count = 0;
    sim_set_hooks(experiment->s, (SimHooks){&pass, instance_ignore_text, note_step});
    SimRows rows = {&pass, take_residual_row, experiment->table.columns[0].values, experiment->table.row_count};
    bool is_done = run_pass(&pass, fit_initialize(problem, experiment, values), rows);
    instance_silence(experiment->s);
    if (experiment->step_limit == 0)
        experiment->step_limit = (int32_t)fmin(INT32_MAX, STEP_ALLOWANCE * (experiment->step_ends.count + 1000.0));
    return is_done;
}

bool fit_residuals(FitProblem *problem, const double *values, double *residuals) {
    FOR_EACH (k, problem->experiments.count)
        if (!experiment_residuals(problem, problem->experiments.items[k], values, residuals)) return false;
    return true;
}

/* ---- Sensitivities. The tangents have a direction for each unknown. ---- */

typedef struct Sensitivities {
    SimInstance *probe;
    int32_t n, unknown_count;
    Numbers times; /* the start, then the stages of each step in order of time */
    int32_t next_time;
    Matrix tangents;
    Matrix points; /* `v` at each stage */
    Matrix slopes[STAGE_COUNT], states, jacobian;
} Sensitivities;

static Numbers stage_times(Arena *arena, const FitExperiment *experiment) {
    const double *data = experiment->table.columns[0].values, *ends = experiment->step_ends.items;
    Numbers times = {0};
    PUSH(arena, times, experiment->setup.settings.start);
    for (int32_t row = 0, step = 0; row < experiment->table.row_count;) {
        bool is_step = step < experiment->step_ends.count && ends[step] < data[row];
        double from = LAST(times), to = is_step ? ends[step++] : data[row++];
        FOR_EACH (i, to > from ? STAGE_COUNT : 0)
            PUSH(arena, times, fmax(from, to - (1 - nodes[stages_by_time[i]]) * (to - from)));
    }
    return times;
}

/* With the sensitivities of the states that the first `count` slopes of a stage lead to. */
static bool propagate(Sensitivities *self, const double *v, double h, int32_t stage, int32_t count) {
    memcpy(sim_values(self->probe), v, sizeof *v * (size_t)self->tangents.rows);
    FOR_EACH (p, self->unknown_count) {
        FOR_EACH (i, self->n) {
            double sum = AT(self->states, p, i);
            FOR_EACH (k, count) sum += h * coefficients[stage][k] * AT(self->slopes[k], p, i);
            AT(self->tangents, SIM_FIRST_STATE + i, p) = sum;
        }
    }
    return sim_propagate(self->probe, SIM_DYNAMIC_PROGRAM, self->unknown_count, self->tangents.entries);
}

static bool take_step(Sensitivities *self, double h) {
    FOR_EACH (stage, STAGE_COUNT) {
        Matrix slopes = self->slopes[stage];
        if (!propagate(self, &AT(self->points, stage, 0), h, stage, stage)) return false;
        FOR_EACH (p, self->unknown_count)
            FOR_EACH (i, self->n) AT(slopes, p, i) = AT(self->tangents, SIM_FIRST_STATE + self->n + i, p);
        if (!sim_solve_implicit(self->probe, h * coefficients[stage][stage], slopes.rows, slopes.entries)) return false;
    }
    FOR_EACH (stage, STAGE_COUNT)
        FOR_EACH (i, self->unknown_count * self->n)
            self->states.entries[i] += h * coefficients[STAGE_COUNT - 1][stage] * self->slopes[stage].entries[i];
    return true;
}

static void store_derivatives(Pass *pass, SimReference value, double datum, int32_t residual) {
    (void)datum;
    const Sensitivities *self = pass->sensitivities;
    FOR_EACH (p, self->unknown_count)
        AT(self->jacobian, p, residual) = (value < 0 ? -1 : 1) * AT(self->tangents, abs(value), p);
}

static bool moves_time_event(const SimModel *model, Matrix tangents) {
    FOR_EACH (i, model->crossings.count) {
        const SimCrossing *crossing = &model->crossings.rows[i];
        FOR_EACH (j, crossing->kind >= SIM_CROSSING_REACHED ? tangents.columns : 0)
            if (AT(tangents, abs(crossing->right), j) != 0) return true;
    }
    return false;
}

static bool take_sensitivity_row(void *context, SimRowKind kind, const double *v) {
    Pass *pass = context;
    Sensitivities *self = pass->sensitivities;
    double time = v[SIM_TIME], *times = self->times.items;
    for (; self->next_time < self->times.count && has_come(times[self->next_time], time); self->next_time++) {
        int32_t stage = stages_by_time[(self->next_time - 1) % STAGE_COUNT];
        memcpy(&AT(self->points, stage, 0), v, sizeof *v * (size_t)self->points.columns);
        if (stage == STAGE_COUNT - 1 && !take_step(self, times[self->next_time] - times[self->next_time - STAGE_COUNT]))
            return false;
    }
    if (is_row_due(pass, time) && !propagate(self, v, 0, 0, 0)) return false;
    measure_due_rows(pass, kind, time);
    return true;
}

static bool begin_sensitivities(const FitProblem *problem, Sensitivities *self) {
    Matrix tangents = self->tangents;
    FOR_EACH (p, self->unknown_count) {
        SimReference value = problem->unknowns.items[p].target.variable.value;
        AT(tangents, abs(value), p) = value < 0 ? -1 : 1;
    }
    FOR_EACH (program, SIM_PROGRAM_COUNT)
        if (!sim_propagate(self->probe, (SimProgram)program, tangents.columns, tangents.entries)) return false;
    FOR_EACH (i, self->n)
        FOR_EACH (p, self->unknown_count) AT(self->states, p, i) = AT(tangents, SIM_FIRST_STATE + i, p);
    return !moves_time_event(sim_model(self->probe), tangents);
}

static bool integrate(FitProblem *problem, FitExperiment *experiment, const double *values, Matrix jacobian,
                      Arena *arena) {
    const SimSummary *summary = &problem->subject->model->summary;
    int32_t n = summary->state_count, count = problem->unknowns.count;
    Sensitivities self = {.probe = experiment->probe,
                          .n = n,
                          .unknown_count = count,
                          .times = stage_times(arena, experiment),
                          .next_time = 1,
                          .tangents = matrix_create(arena, summary->value_count, count),
                          .points = matrix_create(arena, STAGE_COUNT, summary->value_count),
                          .states = matrix_create(arena, count, n),
                          .jacobian = jacobian};
    FOR_EACH (stage, STAGE_COUNT) self.slopes[stage] = matrix_create(arena, count, n);
    sim_set_code(self.probe, native_code(problem->subject->native));
    Pass pass = {.problem = problem, .experiment = experiment, .measure = store_derivatives, .sensitivities = &self};
    instance_silence(experiment->probe);
    bool has_started = fit_initialize(problem, experiment, values) &&
                       initialize(problem, &experiment->setup, values, experiment->probe) &&
                       begin_sensitivities(problem, &self);
    return run_pass(&pass, has_started, (SimRows){&pass, take_sensitivity_row, self.times.items, self.times.count});
}

/* The partial derivatives leave out discrete variables, which matters where a Real remembers something. */
static bool has_real_memory(const SimModel *model) {
    FOR_EACH (i, model->memories.count) {
        int32_t element = model->origins.rows[abs(model->memories.rows[i].value)].element;
        if (element >= 0 && sim_declaration_of(model, element)->type == SIM_REAL) return true;
    }
    return false;
}

/* A method that the user chose, such as Euler's, may give results far from those of the equations. */
static bool may_be_smooth(const Subject *subject) {
    const SimModel *model = subject->model;
    int32_t obstacles = model->samples.count + model->reinits.count + model->delays.count + model->transports.count +
                        model->state_sets.count;
    return obstacles == 0 && !has_real_memory(model) && model->summary.state_count <= MOST_SMOOTH_STATES &&
           !subject->setup->starts_steady &&
           subject->setup->settings.method == sim_method_named(&sim_all_solvers, "auto");
}

static bool exact_jacobian(FitProblem *problem, const double *values, Matrix jacobian, Arena *arena) {
    if (!fit_residuals(problem, values, NEW_ARRAY(arena, double, jacobian.columns))) return false;
    FOR_EACH (k, problem->experiments.count)
        if (sim_statistics(problem->experiments.items[k]->s)->state_events > 0 ||
            !integrate(problem, problem->experiments.items[k], values, jacobian, arena))
            return false;
    FOR_EACH (i, jacobian.rows * jacobian.columns)
        if (!isfinite(jacobian.entries[i])) return false;
    return true;
}

/* ---- Differences. ---- */

/* At `value` if that is within the bounds and the model runs there, else where the unknown is. Returns which. */
static double residuals_beside(FitProblem *problem, double *values, int32_t p, double value, double *residuals) {
    double own = values[p];
    values[p] = value;
    bool is_done = value >= problem->unknowns.items[p].low && value <= problem->unknowns.items[p].high &&
                   fit_residuals(problem, values, residuals);
    values[p] = own;
    return is_done ? value : fit_residuals(problem, values, residuals) ? own : NAN;
}

static bool difference_jacobian(FitProblem *problem, const double *given, Matrix jacobian, Arena *arena) {
    double *values = COPY_ARRAY(arena, given, jacobian.rows), *below = NEW_ARRAY(arena, double, jacobian.columns);
    double relative_step = 0.1 * cbrt(problem->experiments.items[0]->setup.settings.tolerance);
    FOR_EACH (p, jacobian.rows) {
        double size = fmax(fabs(values[p]), 1e-3 * fabs(problem->unknowns.items[p].first_guess));
        double step = relative_step * (size > 0 ? size : 1);
        double high = residuals_beside(problem, values, p, values[p] + step, &AT(jacobian, p, 0));
        double width = high - residuals_beside(problem, values, p, values[p] - step, below);
        if (isnan(width)) return false;
        FOR_EACH (i, jacobian.columns) AT(jacobian, p, i) = width > 0 ? (AT(jacobian, p, i) - below[i]) / width : 0;
    }
    return true;
}

/* Differences also serve where a partial derivative is infinite, as that of sqrt(h) when a tank starts empty. */
bool fit_jacobian(FitProblem *problem, const double *values, Matrix jacobian) {
    Arena *scratch = arena_scratch(problem->subject->arena);
    problem->is_exact = may_be_smooth(problem->subject) && exact_jacobian(problem, values, jacobian, scratch);
    bool is_done = problem->is_exact || difference_jacobian(problem, values, jacobian, scratch);
    arena_release(scratch);
    return is_done;
}
